//! The places that create a type which asks for more than it did, though no signature has changed.

use std::collections::BTreeSet;

use crowfly_facts::{Flags, Kind, Role, Span};
use crowfly_resolve::Symbol;

use super::contract::{Contract, function_of};
use super::edits::Fate;
use super::requirements::{Requirement, own_members};
use super::tokens::{braces_around, code_after, spells};
use super::uses::{extent, reference_at};
use super::{Check, Checker, Finding, Reason};
use crate::View;
use crate::usages::{self, Finder};

/// What a call of a type runs, without what it inherits. A record is its own constructor.
pub(super) fn constructors(view: &View<'_>, class: Symbol) -> Vec<Symbol> {
    let mut found = own_members(view, class);
    found.retain(|&it| view.definition(it).kind == Kind::Constructor);
    if found.is_empty() && view.definition(class).kind.is_class() {
        found.extend(function_of(view, class));
    }
    found
}

impl Checker<'_, '_> {
    /// A type's first constructor takes the place of the one that was implied or inherited.
    pub(super) fn check_first_constructor(
        &self,
        class: &Requirement,
        first: Symbol,
        checks: &mut Vec<Check>,
    ) {
        let (before, view) = (self.before, self.after.view);
        let contracts =
            Vec::from_iter(constructors(view, class.new).into_iter().map(|it| Contract::of(self.after, it)));
        let takes_none = contracts.iter().any(|it| it.bind(&[]).is_ok());
        let dialect = self.after.resolver.fitting().dialect(class.new.file);
        let mut heirs = before.subtypes(class.old);
        heirs.retain(|&it| constructors(before.view, it).is_empty() && dialect.dynamic);
        heirs.push(class.old);
        for usage in Finder::new(before, usages::Options::default()).find(&heirs).uses() {
            let Fate::Kept(site) = self.edits.fate(usage.site) else { continue };
            let Some(reference) = reference_at(view, site) else { continue };
            let span = extent(view, site.file, reference);
            let is_open = match reference.role {
                _ if reference.call.is_some() => {
                    !contracts.iter().any(|it| self.takes(it, site.file, reference))
                }
                Role::Inherit => !takes_none && dialect.overloads_are_symbols && !self.calls_base(site),
                _ => !takes_none && super::constructors::is_passed_on(view, site.file, reference),
            };
            if is_open {
                checks.push(Finding::unsure(Reason::MissingArgument).at(site.file, span, first));
            }
        }
    }

    /// Whether the class that names a base at a site has had a constructor written or edited.
    fn calls_base(&self, base: crate::Site) -> bool {
        let view = self.after.view;
        let own = view.enclosing(base).map(|it| constructors(view, it)).unwrap_or_default();
        !own.is_empty() && own.iter().all(|&it| self.edits.is_edited(it.file, view.definition(it).span))
    }

    /// Each creation must set a member that is marked `required`. The `finder` is of the present tree.
    pub(super) fn check_creations(
        &self,
        class: Symbol,
        member: Symbol,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let view = self.after.view;
        let classes = self.after.subtypes(class).into_iter().chain([class]);
        let makers = Vec::from_iter(classes.flat_map(|it| constructors(view, it).into_iter().chain([it])));
        let found = finder.find(&makers);
        for site in BTreeSet::from_iter(found.uses().filter(|it| it.role == Role::Call).map(|it| it.site)) {
            let Some(reference) = reference_at(view, site) else { continue };
            let call = extent(view, site.file, reference);
            let rest = code_after(view, site.file, call.end);
            let braces = rest
                .strip_prefix('{')
                .and_then(|it| braces_around(view, site.file, self.offset_of(site.file, it)));
            let span = Span::new(call.start, braces.map_or(call.end, |it| it.end));
            let sets_it = spells(view, site.file, span, view.name(member));
            let finding = Finding::unsure(Reason::MissingMember);
            checks.push(if sets_it { finding.trusted() } else { finding }.at(site.file, span, member));
        }
    }
}

/// Whether a literal without keys has to list a field.
pub(super) fn is_positional(view: &View<'_>, field: Symbol) -> bool {
    let facts = view.facts(field.file);
    facts[field.id].kind == Kind::Field
        && !facts[field.id].flags.contains(Flags::STATIC)
        && facts
            .member_of(field.id)
            .is_some_and(|it| facts[it].kind == Kind::Struct && facts[it].parameters.is_empty())
}
