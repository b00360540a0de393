//! The declarations that have changed, and those of their families that have yet to follow.

use std::collections::BTreeSet;

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;
use rustc_hash::FxHashMap;

use super::constructors::{is_generated, takes_fields, written};
use super::contract::{Contract, function_of, header};
use super::declared::Declared;
use super::edits::squeezed;
use super::matching::Versions;
use super::{Check, Checker, Finding, Reason, Status};
use crate::View;
use crate::impact::FilePair;
use crate::usages::{self, Finder};

/// A declaration whose uses are checked.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) old: Symbol,
    pub(super) new: Symbol,
    pub(super) was: Contract,
    pub(super) is: Contract,
    /// The changed declaration that it follows, or itself. In the present tree.
    pub(super) leader: Symbol,
    /// The change that it has made, or has yet to make.
    pub(super) from: Contract,
    pub(super) to: Contract,
    /// How sure it is that it has, or will have, the contract `to`. No use is worse off than this.
    pub(super) certainty: Status,
}

impl Member {
    pub(super) fn has_changed(&self) -> bool {
        self.was != self.is
    }

    fn versions(&self) -> Versions<'_> {
        Versions { was: &self.was, is: &self.is }
    }

    /// Its result and parameters, with the types that they will have.
    pub(super) fn future(&self) -> Vec<(Symbol, Declared)> {
        if self.is == self.to {
            return Vec::new();
        }
        let parameters = self.is.parameters().iter().enumerate().filter_map(|(position, it)| {
            let successor = &self.to.parameters()[self.to.successor(&self.from, position)?];
            (self.from.parameters()[position].declared != successor.declared)
                .then(|| (it.declared.symbol, successor.declared.clone()))
        });
        let result =
            (self.from.result != self.to.result).then(|| (self.is.result.symbol, self.to.result.clone()));
        parameters.chain(result).collect()
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) members: Vec<Member>,
    pub(super) leaders: Vec<Symbol>,
    /// Those of the declarations.
    pub(super) checks: Vec<Check>,
}

/// How another declaration stands to a member.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Base,
    Override,
    /// The same function for another platform, or what may stand in for it.
    Variant,
}

pub(super) struct Search<'c, 'i, 'a> {
    pub(super) checker: &'c Checker<'i, 'a>,
    finder: Finder<'i, 'a>,
    pub(super) found: Found,
    /// The position of each member, by its earlier symbol.
    pub(super) positions: FxHashMap<Symbol, usize>,
    /// The changed declarations that follow another.
    pub(super) followers: BTreeSet<Symbol>,
}

pub(super) fn find(checker: &Checker<'_, '_>, asked: &[FilePair]) -> Found {
    let finder = Finder::new(checker.before, usages::Options::default());
    let mut search = Search {
        checker,
        finder,
        found: Found::default(),
        positions: FxHashMap::default(),
        followers: BTreeSet::new(),
    };
    for file in asked.iter().filter(|it| it.new.is_some()).filter_map(|it| it.old) {
        for (id, _) in checker.before.view.facts(file).definitions() {
            let old = Symbol { file, id };
            if let Some(member) = search.may_have_changed(old).then(|| search.member(old)).flatten()
                && member.has_changed()
                && !search.is_only_annotated(&member)
            {
                search.add(member);
            }
        }
    }
    let (changed, mut next) = (search.found.members.len(), 0);
    while let Some(member) = search.found.members.get(next).cloned() {
        let is_written = !is_generated(checker.after.view, member.new);
        if is_written {
            search.check_relatives(&member);
        }
        if is_written && member.has_changed() {
            search.check_library_base(&member);
            search.check_accessors(&member);
        }
        next += 1;
    }
    let Search { mut found, followers, .. } = search;
    let changed = found.members[..changed].iter().map(|it| written(checker.after, it.new));
    // A record changes with its fields.
    let owners: BTreeSet<Symbol> = changed
        .clone()
        .filter(|&it| checker.after.view.definition(it).kind == Kind::Field)
        .filter_map(|it| checker.after.resolver.owner(it))
        .collect();
    found.leaders = changed.clone().filter(|it| !followers.contains(it) && !owners.contains(it)).collect();
    found.leaders.dedup();
    if found.leaders.is_empty() {
        found.leaders.extend(changed.take(1));
    }
    found
}

impl Search<'_, '_, '_> {
    fn may_have_changed(&self, old: Symbol) -> bool {
        let (view, edits) = (self.checker.before.view, &self.checker.edits);
        let (facts, definition) = (view.facts(old.file), view.definition(old));
        // Such a constructor takes the fields of its class, wherever those are written.
        let is_primary = definition.kind == Kind::Constructor && definition.flags.contains(Flags::UNSPELLED);
        if is_generated(view, old) || is_primary || takes_fields(view, old) {
            return true;
        }
        let has_contract = match definition.kind {
            _ if !facts.is_symbol(old.id) || view.is_outline(old.file) => false,
            Kind::Field | Kind::Property => true,
            Kind::Variable | Kind::Constant if !facts.is_local(old.id) => true,
            _ => function_of(view, old).is_some(),
        };
        // A record's fields are its parameters.
        let span = || {
            if definition.kind.is_class() || definition.kind == Kind::Variant {
                definition.span
            } else {
                header(view, old)
            }
        };
        has_contract && edits.touches(old.file, span())
    }

    /// Whether a variable or field that had no written type has gained one, and kept its value.
    fn is_only_annotated(&self, member: &Member) -> bool {
        let value = |view: &View<'_>, it: Symbol| {
            view.source(it.file)
                .slice(header(view, it).range())
                .split_once('=')
                .map(|(_, value)| squeezed(value))
        };
        member.is.parameters.is_none()
            && member.was.parameters.is_none()
            && member.was.result.arms.is_empty()
            && value(self.checker.before.view, member.old) == value(self.checker.after.view, member.new)
    }

    pub(super) fn member(&self, old: Symbol) -> Option<Member> {
        let new = self.checker.counterpart(old)?;
        let (was, is) = (Contract::of(self.checker.before, old), Contract::of(self.checker.after, new));
        Some(Member {
            old,
            new,
            leader: new,
            from: was.clone(),
            to: is.clone(),
            was,
            is,
            certainty: Status::ToEdit,
        })
    }

    pub(super) fn add(&mut self, member: Member) {
        self.positions.insert(member.old, self.found.members.len());
        self.found.members.push(member);
    }

    pub(super) fn note(&mut self, member: &Member, leader: Symbol, finding: Finding) {
        let view = self.checker.after.view;
        let check = finding.at(member.new.file, header(view, member.new), leader);
        self.found.checks.push(Check { site: view.site_of(member.new), ..check });
    }

    /// The declarations of the earlier tree that had to agree with one.
    fn relatives(&mut self, old: Symbol) -> Vec<(Symbol, Relation)> {
        let (before, view) = (self.checker.before, self.checker.before.view);
        let mut found = Vec::new();
        if view.definition(old).kind.is_class() {
            return found;
        }
        let is_prototype = |it: Symbol| view.definition(it).flags.contains(Flags::FORWARD);
        if !before.resolver.fitting().dialect(old.file).dynamic && view.definition(old).kind != Kind::Macro {
            found.extend(before.resolver.places(old).into_iter().map(|it| match is_prototype(it) {
                true => (it, Relation::Base),
                false => (it, if is_prototype(old) { Relation::Override } else { Relation::Variant }),
            }));
        }
        // An override that has a prototype answers for its base through that.
        let declared =
            |it: Symbol| before.resolver.places(it).into_iter().find(|&it| is_prototype(it)).unwrap_or(it);
        if declared(old) == old {
            found.extend(before.overridden(old).into_iter().map(|it| (declared(it), Relation::Base)));
            found.extend(before.overriders(old).into_iter().map(|it| (declared(it), Relation::Override)));
        }
        if function_of(view, old).is_some() {
            let givens = self.checker.given_as(old, &mut self.finder);
            found.extend(givens.into_iter().map(|it| (it, Relation::Override)));
            let mut stand_ins = self.checker.stand_ins(old);
            stand_ins.retain(|it| found.iter().all(|(known, _)| known != it));
            found.extend(stand_ins.into_iter().map(|it| (it, Relation::Variant)));
        }
        found.retain(|&(it, _)| it != old && view.is_ours(it) && view.definition(it).stands_for.is_none());
        found
    }

    fn check_relatives(&mut self, member: &Member) {
        for (old, relation) in self.relatives(member.old) {
            let known = self.positions.get(&old).map(|&it| self.found.members[it].clone());
            let is_known = known.is_some();
            let Some(other) = known.or_else(|| self.member(old)) else { continue };
            // Two that have both changed are compared once, from the base.
            if is_known && !(member.has_changed() && other.has_changed() && relation != Relation::Base) {
                continue;
            }
            let model = Versions { was: &member.from, is: &member.to };
            let mut finding = match relation {
                Relation::Base => self.checker.matches(model, other.versions()),
                _ => self.checker.matches(other.versions(), model),
            };
            if finding.reason == Reason::IgnoresParameter && relation == Relation::Base {
                finding = Finding::unsure(Reason::Signature);
            } else if finding.reason == Reason::IgnoresParameter && !self.may_ignore_parameters(other.new) {
                finding = Finding::to_edit(Reason::Signature);
            }
            finding = finding.at_most(if relation == Relation::Variant {
                Status::Unsure
            } else {
                member.certainty
            });
            if other.has_changed() {
                if finding.reason != Reason::IgnoresParameter {
                    finding = finding.trusted();
                }
                if relation != Relation::Variant || member.new < other.new || self.checker.is_test(other.new)
                {
                    self.followers.insert(other.new);
                }
            } else if relation == Relation::Override && self.has_new_overload(&other, member) {
                finding = finding.at_most(Status::Unsure);
            }
            self.note(&other, member.leader, finding);
            // What takes any arguments mostly passes them on to its base.
            let forwards = self.checker.after.resolver.fitting().dialect(other.new.file).dynamic
                && other.is.parameters().iter().any(|it| it.flags.contains(Flags::VARIADIC));
            if !is_known && other.has_changed() {
                self.add(other);
            } else if !is_known && (finding.status > Status::Done || forwards) {
                let (from, to, leader) = (member.from.clone(), member.to.clone(), member.leader);
                self.add(Member { from, to, leader, certainty: finding.status.max(Status::Unsure), ..other });
            }
        }
    }

    fn may_ignore_parameters(&self, function: Symbol) -> bool {
        self.checker.after.resolver.fitting().dialect(function.file).surplus_arguments
    }

    /// Whether an overload beside `other` overrides the member in its stead, so that it may be meant to stay.
    fn has_new_overload(&self, other: &Member, member: &Member) -> bool {
        let (after, facts) = (self.checker.after, self.checker.after.view.facts(other.new.file));
        let definition = &facts[other.new.id];
        let overloads =
            facts.named_in(definition.scope, definition.name).iter().map(|&id| other.new.with(id));
        !definition.flags.contains(Flags::OVERRIDE)
            && overloads.filter(|&it| it != other.new).any(|it| after.overridden(it).contains(&member.new))
    }

    /// A base outside the workspace cannot follow.
    fn check_library_base(&mut self, member: &Member) {
        let (before, after) = (self.checker.before, self.checker.after);
        let bases = before.overridden(member.old);
        let is_marked = after.view.definition(member.new).flags.contains(Flags::OVERRIDE);
        let had_one = bases.iter().any(|&it| !before.view.is_ours(it)) || bases.is_empty() && is_marked;
        let types = |it: &Contract| Vec::from_iter(it.parameters().iter().map(|it| it.declared.clone()));
        if had_one && (types(&member.was) != types(&member.is) || member.was.result != member.is.result) {
            self.note(member, member.leader, Finding::unsure(Reason::LibraryBase));
        }
    }
}
