//! The uses of what changed and is still there.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::changes::{Change, ChangeKind};
use super::mappings;
use crate::links::MessageId;
use crate::usages::{self, Crowds, Estimate, Finder, Use};
use crate::{Analysis, Verdict, View, bodies};

/// The possible uses of no more symbols than this are estimated, as a large change has hundreds.
const MOST_ESTIMATED: usize = 40;
/// Where the bodies of so many names have changed, at most so many files are searched, each counted for each name.
/// That is a hundred pages of uses, of which none needs an edit.
const LEAST_NAMES: usize = 100;
const MOST_SEARCHED: usize = 2500;

/// A use outside the change of something that changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Affected {
    /// In the present tree.
    pub usage: Use,
    /// What it uses, in the present tree.
    pub of: Symbol,
    /// Whether more than the body changed, so that the use may need an edit.
    pub is_at_risk: bool,
    /// What the token sends, if that is how it comes to the symbol.
    pub link: Option<MessageId>,
}

impl Affected {
    /// Whether the use is proven.
    pub fn is_exact(&self) -> bool {
        self.usage.verdict == Verdict::Exact
    }
}

/// The changed bodies whose uses are not searched for, so that the rest take no more than [`MOST_SEARCHED`]. They
/// are those with the commonest names.
pub(super) fn too_common(finder: &Finder<'_, '_>, view: &View<'_>, changes: &[Change]) -> BTreeSet<Symbol> {
    let mut by_name: BTreeMap<&str, Vec<Symbol>> = BTreeMap::new();
    for symbol in changes.iter().filter(|it| it.kind == ChangeKind::Body).filter_map(|it| it.new) {
        by_name.entry(view.name(symbol)).or_default().push(symbol);
    }
    if by_name.len() < LEAST_NAMES {
        return BTreeSet::new();
    }
    let mut groups = Vec::from_iter(by_name.into_values().map(|it| (finder.files(it[0]).len(), it)));
    groups.sort();
    let mut spent = 0;
    let left = groups.into_iter().skip_while(|(cost, _)| {
        spent += cost;
        spent <= MOST_SEARCHED
    });
    left.flat_map(|(_, symbols)| symbols).collect()
}

/// The uses of edited symbols, together with the `redirected` uses of those that are gone.
pub(super) fn find(
    after: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    changes: &[Change],
    redirected: &[Affected],
    unsearched: &BTreeSet<Symbol>,
) -> Vec<Affected> {
    let edited = changes.iter().filter(|it| matches!(it.kind, ChangeKind::Signature | ChangeKind::Body));
    let edited = edited.filter(|it| it.new.is_some_and(|it| !unsearched.contains(&it)));
    let symbols = Vec::from_iter(edited.clone().filter_map(|it| it.new));
    finder.prefetch(&symbols);
    let mut crowds = Crowds::among(after.view, &symbols);
    let mut affected = redirected.to_vec();
    affected.extend(mappings::affected(after, changes));
    let mut room = MOST_ESTIMATED;
    for change in edited {
        let Some(of) = change.new else { continue };
        let ((mut found, is_shared), is_at_risk) =
            (finder.find_one_of(of, &mut crowds), change.kind == ChangeKind::Signature);
        if room > 0 && !is_shared && !found.possible.is_empty() {
            room -= 1;
            usages::estimate(after, &[of], &mut found.possible);
        }
        // A call that a new signature cannot take may be just what the change broke.
        for usage in found.possible.iter_mut().filter(|it| is_at_risk && it.estimate.is_unlikely()) {
            usage.estimate = Estimate::Open;
        }
        found.add_links(after, &[of]);
        affected.extend(found.links.iter().map(|it| {
            let usage = Use { verdict: it.verdict(), ..Use::exact(it.site, Role::Call) };
            Affected { usage, of, is_at_risk, link: Some(it.message) }
        }));
        let uses = found.uses().filter(|it| it.role != Role::Import);
        affected.extend(uses.map(|&usage| Affected { usage, of, is_at_risk, link: None }));
    }
    let touched: BTreeSet<Symbol> =
        changes.iter().filter(|it| it.kind != ChangeKind::Moved).filter_map(|it| it.new).collect();
    // An edit elsewhere in a caller is no reason to trust its call of a new signature.
    let is_inside =
        |it: &Affected| bodies::user(after, it.usage.site).is_some_and(|user| touched.contains(&user));
    affected.retain(|it| it.is_at_risk || !is_inside(it));
    let is_test = |it: &Affected| after.view.is_test_file(it.usage.site.file);
    affected.sort_by_cached_key(|it| {
        (
            !it.is_exact(),
            !it.is_at_risk,
            it.usage.estimate.order(),
            it.link.is_some(),
            is_test(it),
            it.usage.site,
        )
    });
    // A use of several changed symbols counts once, for the likeliest.
    let mut seen = BTreeSet::new();
    affected.retain(|it| seen.insert((it.is_exact(), it.is_at_risk, it.usage.site)));
    affected
}
