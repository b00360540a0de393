//! The implementations and literals that lack a member which their type newly requires.

use std::collections::BTreeSet;

use crowfly_facts::{Expr, Flags, Kind, Reference, Role, Span};
use crowfly_resolve::{FileId, Meeting, Party, Project, Symbol};

use super::constructors::{is_generated, takes_fields};
use super::contract::{Contract, header};
use super::creations::is_positional;
use super::declared::Declared;
use super::matching::Versions;
use super::requirements::{Requirement, has_modifier, is_final_and_blank, is_required, lineage, own_members};
use super::tokens::{braces_around, code_after, spells};
use super::uses::reference_at;
use super::{Check, Checker, Finding, Reason, Status};
use crate::usages::Finder;
use crate::{Site, View};

impl Checker<'_, '_> {
    pub(super) fn check_requirement(
        &self,
        requirement: &Requirement,
        earlier: &mut Finder<'_, '_>,
        present: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let (after, view) = (self.after, self.after.view);
        let mut members = Vec::new();
        for &member in &requirement.gained {
            match view.definition(member).kind {
                Kind::Variant => self.check_matches(member, present, checks),
                Kind::Constructor | Kind::Class | Kind::Struct => {
                    self.check_first_constructor(requirement, member, checks)
                }
                _ if is_final_and_blank(view, member) => self.check_assignments(member, checks),
                _ if has_modifier(view, member, "required") => {
                    self.check_creations(requirement.new, member, present, checks)
                }
                _ if is_positional(view, member) => {
                    self.check_positional_literals(member, member, present, checks)
                }
                _ => members.push(member),
            }
        }
        let Some(&first) = members.first() else { return };
        let mut note = |place: Symbol, member: Symbol, finding: Finding| {
            let check = finding.at(place.file, shown_of(self, place), member);
            checks.push(Check { site: view.site_of(place), ..check });
        };
        let definition = view.definition(requirement.new);
        if definition.kind == Kind::Trait {
            for block in self.impls_of(requirement.new, present) {
                members
                    .iter()
                    .for_each(|&it| note(block, it, self.impl_has(block, it, requirement, present)));
            }
            return;
        }
        let dialect = after.resolver.fitting().dialect(first.file);
        let is_structural =
            (dialect.structural_interfaces || dialect.dynamic) && definition.kind != Kind::Class;
        let mut given = if is_structural { self.given_for(requirement, earlier) } else { BTreeSet::new() };
        let mut types = BTreeSet::from_iter(after.subtypes(requirement.new));
        types.extend(self.before.subtypes(requirement.old).into_iter().filter_map(|it| self.counterpart(it)));
        types.insert(requirement.new);
        if definition.kind == Kind::TypeAlias {
            let classes = self.impls_of(requirement.new, present);
            given.extend(classes.into_iter().filter(|&it| self.is_concrete(it)));
        }
        types.retain(|&it| self.is_concrete(it));
        types.extend(&given);
        let mut keys = Vec::new();
        if dialect.dynamic {
            let fields = lineage(after, requirement.new).into_iter().flat_map(|it| own_members(view, it));
            keys.extend(present.find(&Vec::from_iter(fields)).exact.concat().into_iter().map(|it| it.site));
            keys.retain(|&site| reference_at(view, site).is_some_and(|it| is_key(view, site.file, it)));
            keys.retain(|&site| self.literal_at(site).map(|it| types.insert(it)).is_none());
        }
        for class in types {
            let is_bound = match view.definition(class).kind {
                Kind::Object if dialect.dynamic => self.is_declared_as(class, requirement.new),
                _ => given.contains(&class) || lineage(after, class).contains(&requirement.new),
            };
            let certainty = if is_bound && !delegates(view, class) { Status::ToEdit } else { Status::Unsure };
            members.iter().for_each(|&it| note(class, it, self.has(class, it).at_most(certainty)));
        }
        // A lambda supplies one method only.
        if !dialect.dynamic {
            for method in own_members(self.before.view, requirement.old) {
                let references = self.method_references(method, earlier);
                let lambdas = self.given_as(method, earlier).into_iter().chain(references);
                let lambdas =
                    lambdas.filter(|&it| self.before.view.definition(it).flags.contains(Flags::UNSPELLED));
                lambdas
                    .filter_map(|it| self.counterpart(it))
                    .for_each(|it| note(it, first, Finding::unsure(Reason::MissingMember)));
            }
        }
        // The keys that are left are those of mappings, which define nothing.
        for site in keys {
            let Some(span) = braces_around(view, site.file, site.offset) else { continue };
            for &member in members.iter().filter(|&&it| !spells(view, site.file, span, view.name(it))) {
                checks.push(Finding::unsure(Reason::MissingMember).at(site.file, span, member));
            }
        }
    }

    fn is_concrete(&self, class: Symbol) -> bool {
        let definition = self.after.view.definition(class);
        !matches!(definition.kind, Kind::Interface | Kind::Trait | Kind::TypeParameter | Kind::TypeAlias)
            && !definition.flags.intersects(Flags::ABSTRACT | Flags::RECORD)
            && !own_members(self.after.view, class).into_iter().any(|it| is_required(self.after, it))
    }

    /// The present types and literals that the code gives for a type without their naming it.
    fn given_for(&self, requirement: &Requirement, earlier: &mut Finder<'_, '_>) -> BTreeSet<Symbol> {
        let (after, view, mut found) = (self.after, self.after.view, BTreeSet::new());
        let mut wanted = after.subtypes(requirement.new);
        wanted.retain(|&it| view.definition(it).kind == Kind::Interface);
        wanted.push(requirement.new);
        let literals = own_members(view, requirement.new).into_iter();
        wanted.extend(literals.filter_map(|it| Some(it.with(view.facts(it.file).member_of(it.id)?))));
        let files = self.files_with_type(requirement.old, earlier).into_iter();
        for file in files.filter_map(|it| view.snapshot.file(self.before.view.path(it))) {
            let literals = view
                .facts(file)
                .definitions()
                .filter(|(_, it)| it.kind == Kind::Object && it.members.is_none());
            found.extend(
                literals
                    .map(|(id, _)| Symbol { file, id })
                    .filter(|&it| self.is_declared_as(it, requirement.new)),
            );
            for pair in after.resolver.stand_ins(file) {
                if let (Party::Ours(given), Party::Ours(expected)) = (pair.given, pair.expected)
                    && pair.meeting == Meeting::Whole
                    && wanted.contains(&expected)
                    && !wanted.contains(&given)
                {
                    found.insert(given);
                }
            }
        }
        found
    }

    /// The object literal that has a key.
    fn literal_at(&self, key: Site) -> Option<Symbol> {
        let around = self.after.view.facts(key.file).definitions();
        let around = around.filter(|(_, it)| it.kind == Kind::Object && it.span.contains(key.offset));
        around.min_by_key(|(_, it)| it.span.range().len()).map(|(id, _)| Symbol { file: key.file, id })
    }

    /// Whether a literal goes whole into just that type, and so not into one such as `Partial<T>`.
    fn is_declared_as(&self, literal: Symbol, class: Symbol) -> bool {
        let (view, span) = (self.after.view, self.after.view.definition(literal).span);
        !view.source(literal.file).slice(span.range()).contains("...")
            && matches!(&self.destinations(literal.file, span)[..], [only] if only.arms == [view.name(class)])
    }

    /// Whether a type has, or inherits, something that answers for a required member.
    fn has(&self, class: Symbol, member: Symbol) -> Finding {
        let (after, view) = (self.after, self.after.view);
        let (lineage, kind) = (lineage(after, class), view.definition(class).kind);
        let mut found = Vec::from_iter(lineage.iter().flat_map(|&it| after.member(it, view.name(member))));
        // A literal may spread a value of the type, and a struct may embed the interface.
        let is_dynamic = after.resolver.fitting().dialect(class.file).dynamic;
        let is_structural = after.resolver.fitting().dialect(class.file).structural_interfaces;
        let may_borrow = if is_dynamic { kind != Kind::Class } else { is_structural };
        found.retain(|&it| may_borrow || !is_required(after, it));
        found.extend(after.overriders(member).into_iter().filter(|&it| {
            !is_required(after, it) && after.resolver.owner(it).is_some_and(|it| lineage.contains(&it))
        }));
        let best = found.into_iter().map(|it| self.answers_for(it, member)).min_by_key(|it| it.status);
        let has_library_base = lineage.iter().any(|&it| {
            let definition = view.definition(it);
            definition.kind != Kind::Interface
                && view.facts(it.file)[definition.bases].len() > after.supertypes(it).len()
        });
        // Where no keyword marks a class as abstract, one that is extended may be.
        let may_be_abstract = (is_dynamic || view.definition(member).flags.contains(Flags::VIRTUAL))
            && kind != Kind::Object
            && !after.subtypes(class).is_empty();
        let certainty = if has_library_base || may_be_abstract { Status::Unsure } else { Status::ToEdit };
        best.unwrap_or(Finding::to_edit(Reason::MissingMember)).at_most(certainty)
    }

    fn answers_for(&self, ours: Symbol, member: Symbol) -> Finding {
        let (own, base) = (Contract::of(self.after, ours), Contract::of(self.after, member));
        // Neither had to suit the other before, so every part counts as changed.
        let result = Declared { arms: Vec::new(), marks: Vec::new(), ..base.result.clone() };
        let was = &Contract { parameters: None, result, modifiers: Vec::new() };
        let finding = self.matches(Versions { was, is: &own }, Versions { was, is: &base });
        let is_edited = self.edits.is_line_edited(self.after.view.site_of(ours));
        Finding { reason: Reason::MissingMember, ..if is_edited { finding.trusted() } else { finding } }
    }

    /// The blocks and classes that name a type as their base. The `finder` is of the present tree.
    fn impls_of(&self, contract: Symbol, finder: &mut Finder<'_, '_>) -> Vec<Symbol> {
        let block_at = |Site { file, offset }: Site| {
            let all = self.after.view.facts(file).definitions();
            let around = all.filter(|(_, it)| {
                it.span.contains(offset) && (it.kind == Kind::Extension || it.kind.is_class())
            });
            around.min_by_key(|(_, it)| it.span.range().len()).map(|(id, _)| Symbol { file, id })
        };
        let found = finder.find(&[contract]);
        found.uses().filter(|it| it.role == Role::Inherit).filter_map(|it| block_at(it.site)).collect()
    }

    fn impl_has(
        &self,
        block: Symbol,
        member: Symbol,
        requirement: &Requirement,
        finder: &mut Finder<'_, '_>,
    ) -> Finding {
        let view = self.after.view;
        if let Some(base) = self.after.resolver.owner(member).filter(|&it| it != requirement.new) {
            let has_impl =
                self.impls_of(base, finder).into_iter().any(|it| view.name(it) == view.name(block));
            let finding = Finding::unsure(Reason::MissingMember);
            return if has_impl { finding.trusted() } else { finding };
        }
        match own_members(view, block).into_iter().find(|&it| view.name(it) == view.name(member)) {
            Some(ours) => self.answers_for(ours, member),
            None => Finding::to_edit(Reason::MissingMember),
        }
    }

    /// Each written constructor must assign a final field, or run another.
    fn check_assignments(&self, field: Symbol, checks: &mut Vec<Check>) {
        let (view, facts) = (self.after.view, self.after.view.facts(field.file));
        let siblings = facts.definitions_in(facts[field.id].scope).iter().map(|&id| field.with(id));
        let mut places = Vec::from_iter(siblings.filter(|&it| view.definition(it).kind == Kind::Constructor));
        if places.is_empty() {
            places.extend(self.after.resolver.owner(field));
        }
        for place in places.into_iter().filter(|&it| !is_generated(view, it) && !takes_fields(view, it)) {
            let assigns = facts.references_in(view.definition(place).span).iter().any(|it| {
                it.name == facts[field.id].name && it.role == Role::Write
                    || it.call.is_some() && &facts[it.name] == "this"
            });
            let finding = Finding::unsure(Reason::MissingMember);
            let check =
                if assigns { finding.trusted() } else { finding }.at(place.file, header(view, place), field);
            checks.push(Check { site: view.site_of(place), ..check });
        }
    }
}

/// Whether a reference is the key of a literal, bare or in quotes.
fn is_key(view: &View<'_>, file: FileId, reference: &Reference) -> bool {
    let quoted = code_after(view, file, reference.end()).strip_prefix(['"', '\'']);
    matches!(view.facts(file)[reference.expression], Expr::Key { .. })
        || reference.role == Role::Write && quoted.is_some_and(|it| it.trim_start().starts_with(':'))
}

/// What shows a place: a literal whole, and else its header.
fn shown_of(checker: &Checker<'_, '_>, place: Symbol) -> Span {
    let (view, definition) = (checker.after.view, checker.after.view.definition(place));
    if definition.kind == Kind::Object { definition.span } else { header(view, place) }
}

/// Whether Kotlin's `by` may give a class the members that it does not declare.
fn delegates(view: &View<'_>, class: Symbol) -> bool {
    view.snapshot.language(class.file) == Some("kotlin")
        && spells(view, class.file, header(view, class), "by")
}
