//! The uses of what changed and is still there.

use std::collections::BTreeSet;

use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::changes::{Change, ChangeKind};
use super::mappings;
use crate::links::MessageId;
use crate::usages::{self, Estimate, Finder, Use};
use crate::{Analysis, Verdict, bodies};

/// The possible uses of no more symbols than this are estimated, as a large change has hundreds.
const MOST_ESTIMATED: usize = 40;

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

/// The uses of edited symbols, together with the `redirected` uses of those that are gone.
pub(super) fn find(
    after: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    changes: &[Change],
    redirected: &[Affected],
) -> Vec<Affected> {
    let edited = changes.iter().filter(|it| matches!(it.kind, ChangeKind::Signature | ChangeKind::Body));
    finder.prefetch(&Vec::from_iter(edited.clone().filter_map(|it| it.new)));
    let mut affected = redirected.to_vec();
    affected.extend(mappings::affected(after, changes));
    let mut room = MOST_ESTIMATED;
    for change in edited {
        let Some(of) = change.new else { continue };
        let (mut found, is_at_risk) = (finder.find(&[of]), change.kind == ChangeKind::Signature);
        if room > 0 && !found.possible.is_empty() {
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
