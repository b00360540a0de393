//! Uses that led somewhere before the change and lead nowhere now.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{Flags, Kind, NameId, Reference, Role};
use crowfly_resolve::{Certainty, FileId, Project, Symbol};
use rustc_hash::FxHashSet;

use super::affected::Affected;
use super::changes::{Change, ChangeKind};
use super::{FilePair, removed_files};
use crate::usages::{self, Finder, Use};
use crate::{Analysis, Site, Verdict, View};

/// How sure it is that something in the present tree is broken, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DanglingKind {
    /// It was proven to use the symbol.
    Exact,
    /// It overrode the symbol, and now overrides nothing.
    Override,
    /// It may have used the symbol.
    Possible,
    /// A string or a file that is not source spells a name that nothing defines any more.
    Mention,
}

/// A site of the present tree, that has lost its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dangling {
    /// What tied it to the symbol.
    pub kind: DanglingKind,
    /// In the present tree.
    pub site: Site,
    /// None for an override or a mention.
    pub role: Option<Role>,
    /// What it led to.
    pub lost: Lost,
}

/// What a dangling site has lost, in the earlier tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lost {
    /// A symbol that it used.
    Symbol(Symbol),
    /// A file that it imports.
    File(FileId),
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) dangling: Vec<Dangling>,
    /// Mentions of the name of what is gone, where another symbol has that name too.
    pub(super) undecided: Vec<Dangling>,
    /// Uses of what is gone that reach another symbol now.
    pub(super) redirected: Vec<Affected>,
}

pub(super) struct Trees<'i, 'a> {
    pub(super) before: &'i Analysis<'a>,
    pub(super) after: &'i Analysis<'a>,
    pub(super) files: &'i [FilePair],
    /// Those of the earlier tree.
    changed: FxHashSet<FileId>,
}

/// What became of a symbol whose uses are checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Gone,
    Moved,
    Kept,
}

/// What a file used to import under a name that it no longer binds.
struct Dropped {
    file: FileId,
    name: NameId,
    target: Symbol,
    /// Whether other files could get it from there.
    is_exported: bool,
}

/// `files` are all that differ, and `asked` those that the question is about.
pub(super) fn find<'a>(
    before: &Analysis<'a>,
    after: &Analysis<'a>,
    asked: &[FilePair],
    files: &[FilePair],
    changes: &[Change],
) -> Outcome {
    let trees = Trees { before, after, files, changed: files.iter().filter_map(|it| it.old).collect() };
    let (passed_on, private): (Vec<Dropped>, Vec<Dropped>) =
        trees.no_longer_imported(asked).into_iter().partition(|it| it.is_exported);
    let subjects = trees.subjects(&passed_on, changes);
    let (mut finder, mut outcome) = (Finder::new(before, usages::Options::ACCOUNTING), Outcome::default());
    finder.prefetch(&Vec::from_iter(subjects.keys().copied()));
    for (&symbol, &fate) in &subjects {
        if after.view.is_late(|| format!("what has lost {}", before.view.name(symbol))) {
            continue;
        }
        let found = finder.find(&[symbol]);
        let others = found.others.iter().map(|it| it.site).filter(|it| trees.changed.contains(&it.file));
        let others =
            BTreeSet::from_iter(others.map(|it| (before.view.path(it.file), line_of(before.view, it))));
        for old in found.uses().filter(|it| fate != Fate::Kept || it.verdict == Verdict::Exact) {
            trees.follow(symbol, fate, old, &others, &mut outcome);
        }
        if fate == Fate::Gone {
            let at = |kind| move |site| Dangling { kind, site, role: None, lost: Lost::Symbol(symbol) };
            outcome.dangling.extend(trees.unproven_namesakes(symbol, &found));
            outcome.dangling.extend(trees.unstored(symbol));
            outcome.dangling.extend(trees.through_generated(symbol));
            outcome.dangling.extend(trees.orphans(symbol).into_iter().map(at(DanglingKind::Override)));
            let list = if trees.is_extinct(symbol) { &mut outcome.dangling } else { &mut outcome.undecided };
            list.extend(trees.mentions(symbol, &found).into_iter().map(at(DanglingKind::Mention)));
        }
    }
    for dropped in private.iter().filter(|it| !subjects.contains_key(&it.target)) {
        trees.follow_within_file(dropped, &mut outcome);
    }
    let removed = asked.iter().filter(|it| it.new.is_none()).filter_map(|it| it.old).collect();
    let users: BTreeSet<FileId> =
        outcome.dangling.iter().filter(|it| it.role.is_some()).map(|it| it.site.file).collect();
    let imports = removed_files::find(before, after, &removed).into_iter();
    outcome.dangling.extend(imports.filter(|it| !users.contains(&it.site.file)));
    let mut seen = BTreeSet::new();
    for list in [&mut outcome.dangling, &mut outcome.undecided] {
        list.sort_by_key(|it| (it.kind, it.site));
        list.retain(|it| seen.insert(it.site));
    }
    outcome
}

impl<'a> Trees<'_, 'a> {
    /// The symbols of the earlier tree whose uses may have broken.
    fn subjects(&self, passed_on: &[Dropped], changes: &[Change]) -> BTreeMap<Symbol, Fate> {
        let (before, after) = (self.before, self.after);
        let added = changes.iter().filter(|it| it.kind == ChangeKind::Added);
        let added: BTreeSet<&str> = added.filter_map(|it| Some(after.view.name(it.new?))).collect();
        let gone: BTreeSet<Symbol> =
            changes.iter().filter(|it| it.kind <= ChangeKind::Renamed).filter_map(|it| it.old).collect();
        // The members of a renamed type are still there, and mending the uses of the type mends theirs.
        let went_with_owner = |it: Symbol| {
            before.resolver.owner(it).is_some_and(|owner| gone.contains(&owner))
                && added.contains(before.view.name(it))
        };
        let fate = |change: &Change| {
            let symbol = change.old.filter(|&it| !went_with_owner(it))?;
            let is_member = before.view.facts(symbol.file).member_of(symbol.id).is_some();
            match change.kind {
                ChangeKind::Removed | ChangeKind::Renamed => Some((symbol, Fate::Gone)),
                ChangeKind::Moved if !is_member => Some((symbol, Fate::Moved)),
                ChangeKind::Signature => Some((symbol, Fate::Kept)),
                _ => None,
            }
        };
        let dropped = passed_on.iter().map(|it| (it.target, Fate::Kept));
        dropped.chain(changes.iter().filter_map(fate)).collect()
    }

    /// Adds what has become of one earlier use of a symbol. `others` are the lines of changed files, each with its
    /// path, on which the name meant something else.
    fn follow(
        &self,
        symbol: Symbol,
        fate: Fate,
        old: &Use,
        others: &BTreeSet<(&str, &str)>,
        outcome: &mut Outcome,
    ) {
        let after = self.after;
        let kind = if old.verdict == Verdict::Exact { DanglingKind::Exact } else { DanglingKind::Possible };
        for (file, reference) in self.now(old.site, symbol) {
            let (site, role) = (Site { file, offset: reference.offset }, reference.role);
            let line = line_of(after.view, site);
            if others.contains(&(after.view.path(file), line)) && line != line_of(self.before.view, old.site)
            {
                continue;
            }
            let dangling = |kind| Dangling { kind, site, role: Some(role), lost: Lost::Symbol(symbol) };
            let resolution = after.resolver.resolve(file, reference);
            let kind = match self.imports_anew(old.site.file, file, reference.name) {
                true if resolution.certainty == Certainty::External => continue,
                true => DanglingKind::Possible,
                false => kind,
            };
            let has_candidates =
                role != Role::Import && !self.is_bare(site) && !resolution.targets.is_empty();
            match resolution.targets.first().copied().filter(|&it| after.view.is_ours(it)) {
                // An assignment to a field that is gone makes a new one.
                Some(target)
                    if fate == Fate::Gone
                        && (resolution.defines || self.is_other_half(symbol, target, file)) =>
                {
                    outcome.dangling.push(dangling(kind));
                }
                Some(target) if resolution.certainty.is_proven() => {
                    if fate == Fate::Gone && after.view.facts(target.file).is_symbol(target.id) {
                        let (usage, of) = (Use::exact(site, role), after.canonical(target));
                        outcome.redirected.push(Affected { usage, of, is_at_risk: true, link: None });
                    }
                }
                _ if old.verdict.via().is_some() => {}
                // A symbol that is still there may only have become harder to prove.
                _ if has_candidates && fate == Fate::Kept => {}
                _ if has_candidates && fate == Fate::Moved => {
                    outcome.dangling.push(dangling(DanglingKind::Possible))
                }
                _ => outcome.dangling.push(dangling(kind)),
            }
        }
    }

    /// Whether a new file imports a name in a way that a file which is gone did not. It is then no proof that the
    /// one has become the other.
    fn imports_anew(&self, gone: FileId, file: FileId, name: NameId) -> bool {
        let (before, after) = (self.before.view, self.after.view);
        let mut imports =
            after.facts(file).references.iter().filter(|it| it.role == Role::Import && it.name == name);
        before.path(gone) != after.path(file)
            && imports.any(|it| {
                !before.source(gone).text.contains(line_of(after, Site { file, offset: it.offset }))
            })
    }

    /// Whether `target` is just what is left of `lost`, where a function has a prototype and a body: a use
    /// in the file `user` still finds it, but no longer builds.
    fn is_other_half(&self, lost: Symbol, target: Symbol, user: FileId) -> bool {
        let is_prototype =
            |tree: &Analysis<'_>, it| tree.view.definition(it).flags.intersects(Flags::WITHOUT_BODY);
        let (before, after) = (self.before, self.after);
        let serves = |&place: &Symbol| match is_prototype(before, lost) {
            true => is_prototype(after, place) || place.file == user && after.resolver.owner(place).is_none(),
            false => !is_prototype(after, place),
        };
        before.resolver.display_name(lost) == after.resolver.display_name(target)
            && !after.resolver.places(target).iter().any(serves)
    }

    /// The same site in the present tree, if its file has not changed.
    pub(super) fn unchanged(&self, site: Site) -> Option<Site> {
        let path = (!self.changed.contains(&site.file)).then(|| self.before.view.path(site.file))?;
        Some(Site { file: self.after.view.snapshot.file(path)?, ..site })
    }

    /// The references of the present tree that are written as the one at an earlier site was. In a file
    /// that changed those are all with its name and receiver, and a file that is gone may have moved.
    fn now(&self, old: Site, symbol: Symbol) -> Vec<(FileId, &'a Reference)> {
        let (before, after) = (self.before.view, self.after.view);
        let token = |site: Site| site.offset as usize..site.offset as usize + 1;
        // A shorthand has two references, of which only one is meant.
        let (all, resolver) = (before.references_in(old.file, token(old)), &self.before.resolver);
        let is_meant =
            |it: &Reference| all.len() == 1 || resolver.resolve(old.file, it).targets.contains(&symbol);
        let position = all.iter().position(is_meant).unwrap_or(0);
        if let Some(site) = self.unchanged(old) {
            return Vec::from_iter(
                after.references_in(site.file, token(site)).get(position).map(|it| (site.file, it)),
            );
        }
        let Some(reference) = all.get(position) else { return Vec::new() };
        let name = &before.facts(old.file)[reference.name];
        let same_path = after.snapshot.file(before.path(old.file));
        let fresh = || self.files.iter().filter(|it| it.old.is_none()).filter_map(|it| it.new).collect();
        let mut found = Vec::new();
        for file in same_path.map_or_else(fresh, |file| vec![file]) {
            let (facts, Some(name)) = (after.facts(file), after.facts(file).find_name(name)) else {
                continue;
            };
            let is_alike = |it: &&Reference| {
                let new = Site { file, offset: it.offset };
                // All strings look alike, so only its line says that one is the same.
                it.name == name
                    && self.is_alike(old, new)
                    && (!facts.may_be_text(it) || line_of(after, new) == line_of(before, old))
            };
            found.extend(facts.references.iter().filter(is_alike).map(|it| (file, it)));
        }
        found
    }

    /// Whether a token of the earlier tree and one of the present tree have the same receiver.
    pub(super) fn is_alike(&self, old: Site, new: Site) -> bool {
        let (before, after) = (self.before.view, self.after.view);
        after.receiver_at(new) == before.receiver_at(old) && is_bare(after, new) == is_bare(before, old)
    }

    pub(super) fn is_bare(&self, site: Site) -> bool {
        is_bare(self.after.view, site)
    }

    fn no_longer_imported(&self, files: &[FilePair]) -> Vec<Dropped> {
        let (before, after, mut found) = (self.before.view, self.after.view, Vec::new());
        for &FilePair { old, new } in files {
            let Some(file) = old else { continue };
            let facts = before.facts(file);
            let aliases = facts.definitions().filter(|(_, it)| it.kind == Kind::Alias);
            let dropped = aliases
                .filter(|(_, it)| new.is_none_or(|new| after.facts(new).named(&facts[it.name]).is_empty()));
            for (_, alias) in dropped {
                let original = alias.value.and_then(|it| facts.last_name(it));
                let imports =
                    facts.references.iter().filter(|it| it.role == Role::Import && Some(it.name) == original);
                // Only what comes before the exports is out of every other file's sight. A file that is gone may have moved.
                let is_exported =
                    new.is_none() || facts.scope_chain(facts.exports).skip(1).all(|it| it != alias.scope);
                let targets = imports.filter_map(|it| self.before.proven_target(file, it));
                found.extend(targets.map(|target| Dropped { file, name: alias.name, target, is_exported }));
            }
        }
        found
    }

    /// Adds what has become of the uses of an import in its own file.
    fn follow_within_file(&self, &Dropped { file, name, target, .. }: &Dropped, outcome: &mut Outcome) {
        let (before, view) = (self.before, self.before.view);
        let is_use = |it: &&Reference| {
            let resolution = before.resolver.resolve(file, it);
            resolution.certainty.is_proven()
                && resolution.targets.iter().any(|&it| before.canonical(it) == target)
        };
        let (uses, others): (Vec<_>, Vec<_>) =
            view.facts(file).references.iter().filter(|it| it.name == name).partition(is_use);
        let site = |it: &Reference| Site { file, offset: it.offset };
        let others = others.into_iter().map(|it| (view.path(file), line_of(view, site(it)))).collect();
        for reference in uses {
            self.follow(target, Fate::Kept, &Use::exact(site(reference), reference.role), &others, outcome);
        }
    }

    /// The members that overrode a symbol and have nothing left to override.
    fn orphans(&self, lost: Symbol) -> Vec<Site> {
        let (before, after) = (self.before, self.after);
        let names: BTreeMap<String, &str> = before
            .overriders(lost)
            .into_iter()
            .map(|it| (before.resolver.display_name(it), before.view.path(it.file)))
            .collect();
        let mut sites = Vec::new();
        for (name, file) in
            names.iter().filter_map(|(name, path)| Some((name, after.view.snapshot.file(path)?)))
        {
            let namesakes =
                after.view.facts(file).named(before.view.name(lost)).iter().map(|&id| Symbol { file, id });
            let orphans = namesakes
                .filter(|&it| after.resolver.display_name(it) == *name && after.overridden(it).is_empty());
            sites.extend(orphans.map(|it| after.view.site_of(it)));
        }
        sites
    }
}

/// Whether no receiver stands before the token.
fn is_bare(view: &View<'_>, site: Site) -> bool {
    !view.source(site.file).slice(0..site.offset as usize).ends_with(['.', '>', ':'])
}

fn line_of<'v>(view: &'v View<'_>, site: Site) -> &'v str {
    let source = view.source(site.file);
    source.slice(source.line_range(source.line(site.offset))).trim()
}
