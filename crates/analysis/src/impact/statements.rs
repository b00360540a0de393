//! A mapper's statements, each of which is the body of a method in another file.

use std::collections::BTreeMap;

use crowfly_resolve::{FileId, Symbol};

use super::FilePair;
use super::changes::{Change, ChangeKind, Diff};
use super::dangling::{Dangling, DanglingKind, Lost};
use crate::{Analysis, bodies};

/// The words of each statement, by the name of its method.
fn texts<'i>(analysis: &'i Analysis<'_>, file: Option<FileId>) -> BTreeMap<String, (Symbol, Vec<&'i str>)> {
    let mut texts: BTreeMap<String, (Symbol, Vec<&str>)> = BTreeMap::new();
    let Some(file) = file else { return texts };
    for (method, span) in bodies::statements(analysis, file) {
        let (_, words) =
            texts.entry(analysis.resolver.qualified_name(method)).or_insert((method, Vec::new()));
        words.extend(analysis.view.source(file).slice(span.range()).split_whitespace());
    }
    texts
}

/// Adds the methods whose statements differ to a diff, and gives those that have lost theirs.
pub(super) fn compare(
    before: &Analysis<'_>,
    after: &Analysis<'_>,
    files: &[FilePair],
    diff: &mut Diff,
) -> Vec<Dangling> {
    let now: BTreeMap<_, _> = files.iter().flat_map(|it| texts(after, it.new)).collect();
    let mut dangling = Vec::new();
    for pair in files {
        for (name, (old, words)) in texts(before, pair.old) {
            let new = match now.get(&name) {
                Some((_, same)) if *same == words => continue,
                Some(&(new, _)) => new,
                None => {
                    let mut namesakes = after.view.symbols_named(before.view.name(old)).into_iter();
                    let Some(new) = namesakes.find(|&it| after.resolver.qualified_name(it) == name) else {
                        continue;
                    };
                    // An annotation may have taken the statement's place.
                    if after.view.facts(new.file).decorators(new.id).next().is_none() {
                        let (kind, site) = (DanglingKind::Exact, after.view.site_of(new));
                        dangling.push(Dangling { kind, site, role: None, lost: Lost::Symbol(old) });
                    }
                    new
                }
            };
            if diff.changes.iter().all(|it| it.new != Some(new)) {
                diff.changes.push(Change { kind: ChangeKind::Body, old: Some(old), new: Some(new) });
            }
            diff.top_levels.retain(|&it| Some(it) != pair.new);
            diff.mappers.extend(pair.new);
        }
    }
    diff.mappers.dedup();
    diff.changes.sort_by_key(|it| (it.kind, it.new.or(it.old)));
    dangling
}
