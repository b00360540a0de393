//! Uses that led somewhere before the change and lead nowhere now.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{Flags, KeyKind, Kind, Reference, Role};
use crowfly_resolve::{FileId, Project, Symbol};

use super::FilePair;
use super::affected::Affected;
use super::changes::{Change, ChangeKind};
use crate::usages::{self, Finder, MentionKind, Use};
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

/// A site of the present tree, with the symbol of the earlier one that it has lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dangling {
    /// What tied it to the symbol.
    pub kind: DanglingKind,
    /// In the present tree.
    pub site: Site,
    /// None for an override or a mention.
    pub role: Option<Role>,
    /// In the earlier tree.
    pub lost: Symbol,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) dangling: Vec<Dangling>,
    /// Uses of what is gone that reach another symbol now.
    pub(super) redirected: Vec<Affected>,
}

struct Trees<'i, 'a> {
    before: &'i Analysis<'a>,
    after: &'i Analysis<'a>,
    files: &'i [FilePair],
}

/// `files` are all that differ, and `asked` those that the question is about.
pub(super) fn find<'a>(
    before: &Analysis<'a>,
    after: &Analysis<'a>,
    asked: &[FilePair],
    files: &[FilePair],
    changes: &[Change],
) -> Outcome {
    let trees = Trees { before, after, files };
    let added: BTreeSet<&str> = changes
        .iter()
        .filter(|it| it.kind == ChangeKind::Added)
        .filter_map(|it| Some(after.view.name(it.new?)))
        .collect();
    let gone: BTreeSet<Symbol> =
        changes.iter().filter(|it| it.kind <= ChangeKind::Renamed).filter_map(|it| it.old).collect();
    // The members of a renamed type are still there, and mending the uses of the type mends theirs.
    let went_with_owner = |&it: &Symbol| {
        before.resolver.owner(it).is_some_and(|owner| gone.contains(&owner))
            && added.contains(before.view.name(it))
    };
    let is_member = |it: Symbol| before.view.facts(it.file).member_of(it.id).is_some();
    let at_risk = changes.iter().filter(|it| {
        it.kind <= ChangeKind::Signature && !(it.kind == ChangeKind::Moved && it.old.is_some_and(is_member))
    });
    let mut subjects: BTreeSet<Symbol> =
        at_risk.filter_map(|it| it.old).filter(|it| !went_with_owner(it)).collect();
    subjects.extend(trees.no_longer_imported(asked));
    let subjects = Vec::from_iter(subjects);
    let (mut finder, mut outcome) = (Finder::new(before, usages::Options::ACCOUNTING), Outcome::default());
    finder.prefetch(&subjects);
    for lost in subjects {
        let (found, is_gone) = (finder.find(&[lost]), gone.contains(&lost));
        for old in found.uses().filter(|it| is_gone || it.verdict == Verdict::Exact) {
            let kind =
                if old.verdict == Verdict::Exact { DanglingKind::Exact } else { DanglingKind::Possible };
            for (file, reference) in trees.now(old.site) {
                let (site, role) = (Site { file, offset: reference.offset }, reference.role);
                let resolution = after.resolver.resolve(file, reference);
                let target = resolution.targets.first().filter(|&&it| after.view.is_ours(it));
                match target {
                    Some(&target) if is_gone && trees.is_other_half(lost, target, file) => {
                        outcome.dangling.push(Dangling { kind, site, role: Some(role), lost });
                    }
                    Some(&target) if resolution.certainty.is_proven() => {
                        let is_redirected = is_gone && after.view.facts(target.file).is_symbol(target.id);
                        outcome.redirected.extend(is_redirected.then(|| Affected {
                            usage: Use::exact(site, role),
                            of: after.canonical(target),
                            is_at_risk: true,
                        }));
                    }
                    // A symbol that is still there may only have become harder to prove.
                    _ if !is_gone
                        && role != Role::Import
                        && !trees.is_bare(site)
                        && !resolution.targets.is_empty() => {}
                    _ if old.verdict.via().is_some() => {}
                    _ => outcome.dangling.push(Dangling { kind, site, role: Some(role), lost }),
                }
            }
        }
        if is_gone {
            let is_extinct =
                after.view.snapshot.files_with_key(KeyKind::Defines, before.view.name(lost)).is_empty();
            let mentions = found.mentions.iter().filter(|it| it.kind == MentionKind::Text && is_extinct);
            let mentions =
                mentions.filter_map(|it| trees.unchanged(it.site)).map(|site| (site, DanglingKind::Mention));
            let orphans = trees.orphans(lost).into_iter().map(|site| (site, DanglingKind::Override));
            outcome.dangling.extend(orphans.chain(mentions).map(|(site, kind)| Dangling {
                kind,
                site,
                role: None,
                lost,
            }));
        }
    }
    outcome.dangling.sort_by_key(|it| (it.kind, it.site));
    let mut seen = BTreeSet::new();
    outcome.dangling.retain(|it| seen.insert(it.site));
    outcome
}

impl<'a> Trees<'_, 'a> {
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
    fn unchanged(&self, site: Site) -> Option<Site> {
        let file = self.after.view.snapshot.file(self.before.view.path(site.file))?;
        self.files.iter().all(|it| it.old != Some(site.file)).then_some(Site { file, ..site })
    }

    /// The references of the present tree that are written as the one at an earlier site was. In a file
    /// that changed those are all with its name and receiver, and a file that is gone may have moved.
    fn now(&self, old: Site) -> Vec<(FileId, &'a Reference)> {
        let (before, after) = (self.before.view, self.after.view);
        let token = |site: Site| site.offset as usize..site.offset as usize + 1;
        if let Some(site) = self.unchanged(old) {
            return after
                .references_in(site.file, token(site))
                .iter()
                .take(1)
                .map(|it| (site.file, it))
                .collect();
        }
        let Some(reference) = before.references_in(old.file, token(old)).first() else { return Vec::new() };
        let name = &before.facts(old.file)[reference.name];
        let same_path = after.snapshot.file(before.path(old.file));
        let fresh = || self.files.iter().filter(|it| it.old.is_none()).filter_map(|it| it.new).collect();
        let mut found = Vec::new();
        for file in same_path.map_or_else(fresh, |file| vec![file]) {
            let (facts, Some(name)) = (after.facts(file), after.facts(file).find_name(name)) else {
                continue;
            };
            let is_alike = |it: &&Reference| {
                let site = Site { file, offset: it.offset };
                it.name == name
                    && after.receiver_at(site) == before.receiver_at(old)
                    && self.is_bare(site) == is_bare(before, old)
            };
            found.extend(facts.references.iter().filter(is_alike).map(|it| (file, it)));
        }
        found
    }

    fn is_bare(&self, site: Site) -> bool {
        is_bare(self.after.view, site)
    }

    /// What changed files used to import or pass on under a name that they no longer bind.
    fn no_longer_imported(&self, files: &[FilePair]) -> Vec<Symbol> {
        let (before, after, mut symbols) = (self.before.view, self.after.view, Vec::new());
        for &FilePair { old, new } in files {
            let Some(file) = old else { continue };
            let facts = before.facts(file);
            let aliases = facts.definitions().filter(|(_, it)| it.kind == Kind::Alias);
            let dropped = aliases
                .filter(|(_, it)| new.is_none_or(|new| after.facts(new).named(&facts[it.name]).is_empty()));
            let names: BTreeSet<_> = dropped.filter_map(|(_, it)| facts.last_name(it.value?)).collect();
            let imports =
                facts.references.iter().filter(|it| it.role == Role::Import && names.contains(&it.name));
            symbols.extend(imports.filter_map(|it| self.before.proven_target(file, it)));
        }
        symbols
    }

    /// The members that overrode a symbol and have nothing left to override.
    fn orphans(&self, lost: Symbol) -> Vec<Site> {
        let (before, after) = (self.before, self.after);
        let names: BTreeMap<String, &str> = before
            .resolver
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
