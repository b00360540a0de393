//! What does my change break?
//!
//! The earlier tree is a snapshot of its own, so every question can be asked of both.

mod changes;
mod dangling;
mod json;
mod reach;
mod text;

use std::collections::BTreeSet;

use crowfly_facts::Role;
use crowfly_resolve::{FileId, Project, Symbol};

use self::changes::{Change, How};
use self::dangling::{Dangling, Evidence};
use self::reach::{Distance, Node, Tests};
use crate::hits::Reach;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style};
use crate::standing::Standing;
use crate::usage::{Search, Use};
use crate::view::View;
use crate::{Answer, Error, Format};

/// A use outside the change of something that changed.
struct Affected {
    usage: Use,
    of: Symbol,
    is_exact: bool,
    /// Whether more than the body changed, so that the use may need an edit.
    is_at_risk: bool,
}

struct Report<'i, 'a> {
    before: &'i Inquiry<'a>,
    after: &'i Inquiry<'a>,
    /// What the tree is compared with.
    base: String,
    file_count: usize,
    /// Without the members of what was added or removed whole.
    changes: Vec<Change>,
    /// The files whose code outside any symbol changed.
    top_levels: Vec<FileId>,
    /// The changed files that are not source.
    other_paths: Vec<&'a str>,
    dangling: Vec<Dangling>,
    affected: Vec<Affected>,
    tests: Vec<Tests>,
    is_capped: bool,
}

pub(crate) fn answer(inquiry: &Inquiry<'_>, base: Option<&str>, only_tests: bool) -> Result<Answer, Error> {
    let revision = inquiry.view.snapshot.compare(base)?;
    let (old_view, new_view) = (View::new(&revision.before), View::new(inquiry.view.snapshot));
    // `path` narrows the change. What it breaks may be anywhere.
    let (before, after) = (inquiry.unnarrowed(&old_view), inquiry.unnarrowed(&new_view));
    let paths = revision.changed.iter().map(String::as_str).filter(|path| inquiry.filter.admits_path(path));
    let (sources, other_paths): (Vec<&str>, Vec<&str>) = paths.partition(|path| {
        [&old_view, &new_view]
            .iter()
            .any(|view| view.snapshot.file(path).is_some_and(|file| view.snapshot.language(file).is_some()))
    });
    let both = |path: &str| (old_view.snapshot.file(path), new_view.snapshot.file(path));
    let files: Vec<_> = sources.iter().map(|path| both(path)).collect();
    let (mut changes, top_levels) = changes::compare(&before, &after, &files);
    let all_files: Vec<_> = revision.changed.iter().map(|path| both(path)).collect();
    let outcome = dangling::find(&before, &after, &files, &all_files, &changes);
    let mut search = Search::new(&after, Reach::References);
    let affected = affected(&after, &mut search, &changes, &outcome.redirected);
    let starts = starts(&after, &files, &changes, &top_levels, &outcome);
    let (tests, is_capped) = reach::tests(&after, &mut search, starts);
    fold_members(&before, &after, &mut changes);
    let base = match (&revision.commit, base) {
        (None, _) => "an empty repository".to_owned(),
        (Some(_), None) => "HEAD".to_owned(),
        (Some(commit), Some(base)) => {
            format!("{}, the merge base with {base}", &commit[..commit.len().min(8)])
        }
    };
    let (file_count, dangling) = (sources.len() + other_paths.len(), outcome.dangling);
    let report = Report {
        before: &before,
        after: &after,
        base,
        file_count,
        changes,
        top_levels,
        other_paths,
        dangling,
        affected,
        tests,
        is_capped,
    };
    if only_tests {
        let mut page = Page::default();
        report.tests.iter().for_each(|it| page.line(Style::Plain, new_view.path(it.file)));
        return Ok(Answer::new(page, !report.tests.is_empty()));
    }
    let page = match inquiry.request.format {
        Format::Json => json::page(&report),
        _ => inquiry.compose(&[()], |(), budget| text::page(&report, budget)),
    };
    Ok(Answer::new(page, file_count > 0))
}

fn affected(
    after: &Inquiry<'_>,
    search: &mut Search<'_, '_>,
    changes: &[Change],
    redirected: &[(Use, Symbol)],
) -> Vec<Affected> {
    let edited = changes.iter().filter(|it| matches!(it.how, How::Signature | How::Body));
    let edited: Vec<(Symbol, bool)> =
        edited.filter_map(|it| Some((it.new?, it.how == How::Signature))).collect();
    search.prepare(&edited.iter().map(|it| it.0).collect::<Vec<_>>());
    let mut affected: Vec<Affected> = redirected
        .iter()
        .map(|&(usage, of)| Affected { usage, of, is_exact: true, is_at_risk: true })
        .collect();
    for (of, is_at_risk) in edited {
        let usage = search.usage(&[of]);
        let uses =
            usage.exact[0].iter().map(|it| (it, true)).chain(usage.possible.iter().map(|it| (it, false)));
        let uses = uses.filter(|(it, _)| it.role != Role::Import);
        affected.extend(uses.map(|(&usage, is_exact)| Affected { usage, of, is_exact, is_at_risk }));
    }
    let touched: BTreeSet<Symbol> =
        changes.iter().filter(|it| it.how != How::Moved).filter_map(|it| it.new).collect();
    // An edit elsewhere in a caller is no reason to trust its call of a new signature.
    let is_inside = |it: &Affected| {
        after
            .view
            .enclosing(it.usage.site.file, it.usage.site.offset)
            .is_some_and(|user| touched.contains(&user))
    };
    affected.retain(|it| it.is_at_risk || !is_inside(it));
    let is_test = |it: &Affected| Standing::of_path(after.view, it.usage.site.file) == Standing::Test;
    affected.sort_by_cached_key(|it| (!it.is_exact, !it.is_at_risk, is_test(it), it.usage.site));
    affected.dedup_by_key(|it| it.usage.site);
    affected
}

/// Where the search for tests begins.
fn starts(
    after: &Inquiry<'_>,
    files: &[(Option<FileId>, Option<FileId>)],
    changes: &[Change],
    top_levels: &[FileId],
    outcome: &dangling::Outcome,
) -> Vec<(Node, Distance)> {
    let new_tests = files
        .iter()
        .filter(|it| it.0.is_none())
        .filter_map(|it| it.1)
        .filter(|&it| Standing::of_path(after.view, it) == Standing::Test);
    let whole_files = top_levels.iter().copied().chain(new_tests).map(Node::File);
    let changed = changes.iter().filter_map(|it| it.new).map(Node::Symbol).chain(whole_files);
    let broken = outcome.dangling.iter().map(|it| (it.site, it.evidence >= Evidence::Possible));
    let users = broken.chain(outcome.redirected.iter().map(|(it, _)| (it.site, false)));
    let users = users.map(|(site, is_guess)| (Node::around(after, site), Distance::default().next(is_guess)));
    changed.map(|node| (node, Distance::default())).chain(users).collect()
}

/// Leaves out the members that came, went or moved with their owner.
fn fold_members(before: &Inquiry<'_>, after: &Inquiry<'_>, changes: &mut Vec<Change>) {
    let is_whole = |it: &&Change| !matches!(it.how, How::Signature | How::Body);
    let old: BTreeSet<Symbol> = changes.iter().filter(is_whole).filter_map(|it| it.old).collect();
    let new: BTreeSet<Symbol> = changes.iter().filter(is_whole).filter_map(|it| it.new).collect();
    changes.retain(|change| match (change.old, change.new) {
        _ if !is_whole(&change) => true,
        (Some(symbol), _) => before.resolver.owner(symbol).is_none_or(|owner| !old.contains(&owner)),
        (None, symbol) => {
            symbol.and_then(|it| after.resolver.owner(it)).is_none_or(|owner| !new.contains(&owner))
        }
    });
}

impl<'a> Report<'_, 'a> {
    /// The symbol as it is now, else as it was, with the tree that has it.
    fn latest(&self, change: &Change) -> Option<(&Inquiry<'a>, Symbol)> {
        change.new.map(|it| (self.after, it)).or(change.old.map(|it| (self.before, it)))
    }

    /// The length of the longest list. A page takes the same window of each.
    fn len(&self) -> usize {
        [
            self.changes.len(),
            self.top_levels.len(),
            self.dangling.len(),
            self.affected.len(),
            self.tests.len(),
        ]
        .into_iter()
        .max()
        .unwrap_or(0)
    }
}
