//! The accessors and constructors that follow a retyped field.

use crowfly_facts::Kind;
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::Assignable;

use super::declared::Declared;
use super::members::{Member, Search};
use super::{Finding, Reason};
use crate::Site;
use crate::family::{self, Tie};

/// How long an accessor may be to count as short.
const MOST_LINES: u32 = 4;

impl Search<'_, '_, '_> {
    /// The accessors and constructor parameters that had the type of a field.
    pub(super) fn check_accessors(&mut self, field: &Member) {
        let before = self.checker.before;
        if field.was.parameters.is_some() || before.view.definition(field.old).kind != Kind::Field {
            return;
        }
        for relative in family::of(before, field.old).members {
            let (function, parameter) = match relative.tie {
                Tie::Accessor => (Some(relative.symbol), None),
                Tie::Parameter => {
                    (family::function_of(before, relative.symbol), Some(before.view.name(relative.symbol)))
                }
                _ => continue,
            };
            let Some(old) = function.filter(|&it| !before.view.definition(it).kind.is_class()) else {
                continue;
            };
            let known = self.positions.get(&old).copied();
            let Some(mut other) = known.map(|it| self.found.members[it].clone()).or_else(|| self.member(old))
            else {
                continue;
            };
            let fits = self.retype(&mut other, field, parameter);
            let Some(fits) = fits else {
                if other.has_changed() && self.followers.insert(other.new) {
                    self.note(&other, field.leader, Finding::done(Reason::Accessor));
                }
                continue;
            };
            // One that converts may be meant to keep its type, and then its body says so.
            let span = self.checker.after.view.definition(other.new).span;
            if fits > Assignable::No
                && relative.tie == Tie::Accessor
                && self.checker.edits.is_edited(other.new.file, span)
                || self.converts(&other, field)
            {
                self.note(&other, field.leader, Finding::done(Reason::Accessor));
                continue;
            }
            let finding = Finding::of(fits.min(Assignable::Maybe), Reason::Accessor);
            self.note(&other, field.leader, finding);
            // Its body may be edited instead of its type, so a short one is shown.
            let source = self.checker.after.view.source(other.new.file);
            if let Some(check) = self.found.checks.last_mut()
                && relative.tie == Tie::Accessor
                && source.line(span.end) < source.line(check.span.start) + MOST_LINES
            {
                check.span.end = span.end;
            }
            other = Member { leader: field.leader, certainty: finding.status, ..other };
            match known {
                Some(position) => self.found.members[position] = other,
                None => self.add(other),
            }
        }
    }

    /// Whether a function that kept its types has had a line edited on which it uses the field.
    fn converts(&self, function: &Member, field: &Member) -> bool {
        let (view, file) = (self.checker.after.view, function.new.file);
        let references = view.facts(file).references_in(view.definition(function.new).span).iter();
        let mut uses = references.filter(|it| &view.facts(file)[it.name] == view.name(field.new));
        uses.any(|it| {
            let site = Site { file, offset: it.offset };
            // The line of a signature or of the field itself has other reasons to be edited.
            let is_on = |it: Symbol| it.file == file && view.place(site).line == view.place_of(it).line;
            let is_explained = function.has_changed() && is_on(function.new) || is_on(field.new);
            self.checker.edits.is_line_edited(site) && !is_explained
        })
    }

    /// Gives a field's type to the result or parameter that still has its earlier one, and says whether the
    /// function would work without that. None if it has no such type.
    fn retype(&self, function: &mut Member, field: &Member, parameter: Option<&str>) -> Option<Assignable> {
        let (old, new) = (&field.was.result, &field.is.result);
        // A getter may lend what the field owns.
        let is_old = |it: &Declared| it.arms == old.arms && it != new && (old.arms != new.arms || it == old);
        let mut parameters = function.to.parameters.iter_mut().flatten();
        if let Some(taken) =
            parameters.find(|it| parameter.is_none_or(|name| it.name == name) && is_old(&it.declared))
        {
            let earlier = std::mem::replace(&mut taken.declared, new.clone());
            return Some(self.checker.passes_declared(&earlier, new));
        }
        (parameter.is_none() && is_old(&function.to.result)).then(|| {
            let earlier = std::mem::replace(&mut function.to.result, new.clone());
            self.checker.passes_declared(new, &earlier)
        })
    }
}
