//! What does a change break?
//!
//! The earlier tree is a snapshot of its own, so every question can be asked of both. A symbol or site
//! means something in only one of the two, and each field says in which.

mod affected;
mod changes;
mod checks;
mod contents;
mod dangling;
mod leftovers;
mod mappings;
mod reach;
mod removed_files;
mod requests;
mod statements;

use std::collections::BTreeSet;

use crowfly_resolve::{FileId, Project, Symbol};

pub use self::affected::Affected;
use self::changes::Diff;
pub use self::changes::{Change, ChangeKind};
pub use self::checks::{Check, Checks, Reason, Status};
pub use self::dangling::{Dangling, DanglingKind, Lost};
use self::reach::Start;
pub use self::reach::{Distance, Node, Test, TestFile, Unfollowed};
use crate::usages::{self, Finder};
use crate::{Analysis, Bounded, PathFilter, Verdict, View};

/// What to follow, and how far.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The changed files that count. What they break may be anywhere.
    pub changes_in: PathFilter,
    /// Whether the searches for uses and tests go on however long they take.
    pub is_exhaustive: bool,
}

/// What changed, and what follows from that.
#[derive(Clone, Debug)]
pub struct Impact {
    /// How many changed files count, source or not.
    pub file_count: usize,
    /// What breaks most comes first. The members of what came, went or moved whole are left out.
    pub changes: Vec<Change>,
    /// The present files whose code outside any symbol changed.
    pub top_levels: Vec<FileId>,
    /// The present mappers in which a statement changed. Its method is among the changes.
    pub mappers: Vec<FileId>,
    /// The changed files that are not source, which are not followed.
    pub other_paths: Vec<String>,
    /// Surest first.
    pub dangling: Vec<Dangling>,
    /// The mentions of a name that is gone from one symbol, which may mean another of that name.
    pub undecided: Vec<Dangling>,
    /// Whether the search for what dangles had [gaps](View::gaps).
    pub has_gaps: bool,
    /// What is still to be edited after a change of signatures or types, and what is done.
    pub checks: Checks,
    /// Proven uses first, and among those the ones at risk.
    pub affected: Vec<Affected>,
    /// The changed bodies whose uses are missing from those, in a very large change.
    pub unsearched: BTreeSet<Symbol>,
    /// Nearest first.
    pub tests: Bounded<TestFile>,
    /// Why more tests are named than are known to reach the change.
    pub unfollowed: Unfollowed,
}

/// One path in the earlier tree and the present one.
#[derive(Clone, Copy)]
struct FilePair {
    old: Option<FileId>,
    new: Option<FileId>,
}

/// Compares two trees. `changed` has every path whose text differs, or that only one of them has.
pub fn find<'a>(
    before: &Analysis<'a>,
    after: &Analysis<'a>,
    changed: &[String],
    options: &Options,
) -> Impact {
    let is_source_in = |view: &View<'_>, path| {
        view.snapshot.file(path).is_some_and(|file| view.snapshot.family(file).is_some())
    };
    let paths = changed.iter().map(String::as_str).filter(|path| options.changes_in.matches(path));
    let (sources, other_paths): (Vec<&str>, Vec<&str>) =
        paths.partition(|path| is_source_in(before.view, path) || is_source_in(after.view, path));
    let pair =
        |path: &str| FilePair { old: before.view.snapshot.file(path), new: after.view.snapshot.file(path) };
    let files: Vec<FilePair> = sources.iter().map(|path| pair(path)).collect();
    let all_files: Vec<FilePair> = changed.iter().map(|path| pair(path)).collect();

    let mut diff = changes::compare(before, after, &files);
    let bodiless = statements::compare(before, after, &files, &mut diff);
    let mut outcome = dangling::find(before, after, &files, &all_files, &diff.changes);
    outcome.dangling.splice(0..0, bodiless);
    let mut rerouted = if files.is_empty() {
        requests::Outcome::default()
    } else {
        requests::compare(before, after, &options.changes_in)
    };
    outcome.dangling.append(&mut rerouted.dangling);
    outcome.dangling.sort_by_key(|it| it.kind);
    let mut checks = checks::find(before, after, &files, &all_files);
    checks.open.retain(|it| outcome.dangling.iter().all(|dangling| dangling.site != it.site));
    let has_gaps = !after.view.gaps().is_empty();
    let mut finder = Finder::new(after, usages::Options::default());
    let unsearched = if options.is_exhaustive {
        BTreeSet::new()
    } else {
        affected::too_common(&finder, after.view, &diff.changes)
    };
    let affected = affected::find(after, &mut finder, &diff.changes, &outcome.redirected, &unsearched);
    let mut starts = starts(after, &files, &diff, &outcome);
    let distance = Distance::default().next(Verdict::Exact);
    starts.extend(rerouted.redirected.iter().map(|&it| Start { node: Node::around(after, it), distance }));
    let (tests, unfollowed) = reach::tests(after, &mut finder, starts, options);
    changes::fold_members(before, after, &mut diff.changes);
    Impact {
        file_count: sources.len() + other_paths.len(),
        changes: diff.changes,
        top_levels: diff.top_levels,
        mappers: diff.mappers,
        other_paths: other_paths.into_iter().map(str::to_owned).collect(),
        dangling: outcome.dangling,
        undecided: outcome.undecided,
        has_gaps,
        checks,
        affected,
        unsearched,
        tests,
        unfollowed,
    }
}

/// Where the search for tests begins.
fn starts(after: &Analysis<'_>, files: &[FilePair], diff: &Diff, outcome: &dangling::Outcome) -> Vec<Start> {
    let new_files = files.iter().filter(|it| it.old.is_none()).filter_map(|it| it.new);
    let new_tests = new_files.filter(|&it| after.view.is_test_file(it));
    let whole_files = diff.top_levels.iter().copied().chain(new_tests).map(Node::File);
    let changed = diff.changes.iter().filter_map(|it| it.new).map(Node::Symbol).chain(whole_files);
    let user = |site, verdict| Start {
        node: Node::around(after, site),
        distance: Distance::default().next(verdict),
    };
    let broken = outcome.dangling.iter().map(|it| match it.kind {
        DanglingKind::Exact | DanglingKind::Override => user(it.site, Verdict::Exact),
        DanglingKind::Possible | DanglingKind::Mention => user(it.site, Verdict::Possible),
    });
    let redirected = outcome.redirected.iter().map(|it| user(it.usage.site, Verdict::Exact));
    changed
        .map(|node| Start { node, distance: Distance::default() })
        .chain(broken)
        .chain(redirected)
        .collect()
}
