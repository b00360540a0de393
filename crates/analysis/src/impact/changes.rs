//! What differs between two versions of a file, symbol by symbol.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{Expr, ExprId, FileFacts, Kind};
use crowfly_resolve::{FileId, Symbol};

use super::FilePair;
use super::contents::{Version, contents};
use crate::Analysis;

/// How a symbol changed, from what breaks most to what breaks least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// It is gone.
    Removed,
    /// It has another name and the same code.
    Renamed,
    /// It is in another file.
    Moved,
    /// Its parameters or type differ.
    Signature,
    /// Only its body or value differs.
    Body,
    /// It is new.
    Added,
}

/// One symbol in the earlier tree, the present one or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// How it changed.
    pub kind: ChangeKind,
    /// In the earlier tree; none if it was added.
    pub old: Option<Symbol>,
    /// In the present tree; none if it was removed.
    pub new: Option<Symbol>,
}

/// What differs between two versions of some files.
pub(super) struct Diff {
    pub(super) changes: Vec<Change>,
    /// The present files whose code outside any symbol changed.
    pub(super) top_levels: Vec<FileId>,
    /// The present mappers in which a statement changed.
    pub(super) mappers: Vec<FileId>,
}

pub(super) fn compare(before: &Analysis<'_>, after: &Analysis<'_>, files: &[FilePair]) -> Diff {
    let (mut changes, mut top_levels, mut removed, mut added) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let read = |tree: &Analysis<'_>, side: fn(&FilePair) -> Option<FileId>| {
        let present = Vec::from_iter(files.iter().filter_map(side));
        tree.map_files(&present, |&it| it, |view, resolver, &it| contents(view, resolver, it)).into_iter()
    };
    let (mut olds, mut news) = (read(before, |it| it.old), read(after, |it| it.new));
    for &FilePair { old: old_file, new: new_file } in files {
        let old = old_file.and_then(|_| olds.next()).unwrap_or_default();
        let new = new_file.and_then(|_| news.next()).unwrap_or_default();
        if let Some((old_file, new_file)) = old_file.zip(new_file)
            && (old.top_level != new.top_level
                || is_rebound(before.view.facts(old_file), after.view.facts(new_file)))
        {
            top_levels.push(new_file);
        }
        let (mut old, mut new) = (old.symbols, new.symbols);
        // Overloads share a name, so those that kept their signature find each other first.
        for (old, new) in pair(&mut old, &mut new, |it| (it.name.clone(), it.signature.clone())) {
            changes.extend((old.code != new.code).then(|| changed(ChangeKind::Body, &old, &new)));
        }
        changes.extend(
            pair(&mut old, &mut new, |it| it.name.clone())
                .iter()
                .map(|(old, new)| changed(ChangeKind::Signature, old, new)),
        );
        removed.append(&mut old);
        added.append(&mut new);
    }
    let moved = pair(&mut removed, &mut added, |it| (it.name.clone(), it.signature.clone()));
    changes.extend(moved.iter().map(|(old, new)| changed(ChangeKind::Moved, old, new)));
    let nameless = |analysis: &Analysis<'_>, it: &Version| {
        let name = analysis.view.spelled_name(it.symbol);
        let owner = it.name.strip_suffix(name).unwrap_or_default().to_owned();
        (analysis.view.path(it.symbol.file).to_owned(), owner, without_word(&it.code, name))
    };
    let mut by_code = BTreeMap::new();
    added
        .iter()
        .enumerate()
        .rev()
        .for_each(|(position, it)| _ = by_code.insert(nameless(after, it), position));
    let mut renamed = BTreeSet::new();
    for old in &removed {
        let new = by_code.remove(&nameless(before, old)).inspect(|&position| _ = renamed.insert(position));
        let kind = if new.is_some() { ChangeKind::Renamed } else { ChangeKind::Removed };
        changes.push(Change { kind, old: Some(old.symbol), new: new.map(|position| added[position].symbol) });
    }
    let fresh = added.iter().enumerate().filter(|(position, _)| !renamed.contains(position));
    changes.extend(fresh.map(|(_, it)| Change { kind: ChangeKind::Added, old: None, new: Some(it.symbol) }));
    changes.sort_by_key(|it| (it.kind, it.new.or(it.old)));
    Diff { changes, top_levels, mappers: Vec::new() }
}

/// Leaves out the members that came, went or moved with their owner.
pub(super) fn fold_members(before: &Analysis<'_>, after: &Analysis<'_>, changes: &mut Vec<Change>) {
    let is_whole = |it: &&Change| !matches!(it.kind, ChangeKind::Signature | ChangeKind::Body);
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

/// Whether a name that the file still uses or passes on is imported from elsewhere now, or no longer.
fn is_rebound(old: &FileFacts, new: &FileFacts) -> bool {
    let (old_imports, new_imports) = (imports(old), imports(new));
    let is_unbound =
        |name| new.named(name).is_empty() && new.references.iter().any(|it| &new[it.name] == name);
    old_imports
        .iter()
        .any(|(&name, origin)| new_imports.get(name).map_or_else(|| is_unbound(name), |it| it != origin))
}

/// Each imported name with the names that lead to its original, as written.
fn imports(facts: &FileFacts) -> BTreeMap<&str, Vec<Cow<'_, str>>> {
    let mut imports: BTreeMap<&str, Vec<Cow<'_, str>>> = BTreeMap::new();
    for (_, alias) in facts.definitions().filter(|(_, it)| it.kind == Kind::Alias) {
        let base = |&id: &ExprId| if let Expr::Member { base, .. } = facts[id] { Some(base) } else { None };
        let names = std::iter::successors(alias.value, base).filter_map(|id| match facts[id] {
            Expr::Member { name, .. } | Expr::Name { name, .. } => Some(Cow::Borrowed(&facts[name])),
            Expr::Module(id) => Some(facts.specifier(id).key()),
            _ => None,
        });
        imports.entry(&facts[alias.name]).or_default().extend(names);
    }
    imports
}

fn changed(kind: ChangeKind, old: &Version, new: &Version) -> Change {
    Change { kind, old: Some(old.symbol), new: Some(new.symbol) }
}

/// Takes from both lists the versions that have the same key.
fn pair<K: Ord>(
    old: &mut Vec<Version>,
    new: &mut Vec<Version>,
    key: impl Fn(&Version) -> K,
) -> Vec<(Version, Version)> {
    let mut waiting: BTreeMap<K, Vec<Version>> = BTreeMap::new();
    new.drain(..).rev().for_each(|it| waiting.entry(key(&it)).or_default().push(it));
    let mut pairs = Vec::new();
    for version in std::mem::take(old) {
        match waiting.get_mut(&key(&version)).and_then(Vec::pop) {
            Some(partner) => pairs.push((version, partner)),
            None => old.push(version),
        }
    }
    new.extend(waiting.into_values().flatten());
    new.sort_by_key(|it| it.symbol);
    pairs
}

fn without_word(code: &str, word: &str) -> String {
    code.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_')
        .map(|piece| {
            piece
                .strip_prefix(word)
                .filter(|rest| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_'))
                .unwrap_or(piece)
        })
        .collect()
}
