//! Whether the code around a value suits the type that it has now.
//! Where its [surroundings](super::surroundings) are not plain, that is unsure.

use crowfly_facts::{Expr, Flags, Kind, Reference, Role, Span};
use crowfly_resolve::fitting::{MemberType, Operand};
use crowfly_resolve::semantics::{self, Assignable};
use crowfly_resolve::{FileId, Symbol};

use super::declared::Declared;
use super::members::Member;
use super::tokens::{chain_start, code_after};
use super::uses::extent;
use super::{Check, Checker, Finding, Reason, Status};
use crate::Site;

/// How many variables that take their type from a value are followed.
const MAX_FOLLOWED: usize = 200;

/// Something that is passed, stored or returned.
pub(super) enum Value {
    /// A name or a call whose declaration writes its type.
    Declared(Declared),
    Other(Operand),
}

/// A type in the earlier tree, and the one that takes its place in the present tree.
#[derive(Clone, Copy)]
pub(super) struct Retyped<'d> {
    pub(super) was: &'d Declared,
    pub(super) is: &'d Declared,
}

impl<'a> Checker<'_, 'a> {
    /// A use of a field, a variable or a property, or a call of an accessor that was generated for it.
    pub(super) fn check_data_use(
        &self,
        member: &Member,
        file: FileId,
        reference: &'a Reference,
        further: &mut Vec<Check>,
    ) -> Finding {
        let retyped = Retyped { was: &member.was.result, is: &member.to.result };
        let stored = reference.call.and_then(|id| self.argument(semantics::Site { file, id }, 0));
        let is_accessor = self.after.view.facts(file)[reference.name] != *self.after.view.name(member.new)
            || self.after.resolver.fitting().dialect(file).overloads_are_symbols;
        let finding = match stored {
            Some(value) if is_accessor => Finding::of(self.stores(retyped, &value), Reason::Write),
            _ => self.check_access(retyped, file, reference, further),
        };
        if self.edits.is_line_edited(Site { file, offset: reference.offset }) {
            finding.trusted()
        } else {
            finding
        }
    }

    pub(super) fn check_access(
        &self,
        retyped: Retyped<'_>,
        file: FileId,
        reference: &Reference,
        further: &mut Vec<Check>,
    ) -> Finding {
        let view = self.after.view;
        let is_key =
            matches!(view.facts(file)[reference.expression], Expr::Key { .. } | Expr::Keyword { .. });
        if reference.role != Role::Write && !is_key {
            return self.check_read(retyped, file, extent(view, file, reference), further);
        }
        let rest = code_after(view, file, reference.end());
        let value = match rest.strip_prefix(['=', ':']) {
            Some(value) => self.whole_value(file, self.offset_of(file, value.trim_start())),
            None => None,
        };
        let fits = match value.or_else(|| self.assigned(file, reference)) {
            _ if retyped.is.includes(retyped.was) && (is_key || rest.starts_with('=')) => Assignable::Yes,
            Some(value) => self.stores(retyped, &value),
            None => Assignable::Maybe,
        };
        Finding::of(fits, Reason::Write)
    }

    pub(super) fn stores(&self, retyped: Retyped<'_>, value: &Value) -> Assignable {
        match self.passes(value, retyped.is) {
            _ if retyped.is.includes(retyped.was) => Assignable::Yes,
            Assignable::Yes
                if matches!(value, Value::Other(_)) && !retyped.is.has_marks_of(&retyped.was.marks) =>
            {
                Assignable::Maybe
            }
            answer => answer,
        }
    }

    /// The value that facts keep for a key, a keyword or a plain assignment.
    fn assigned(&self, file: FileId, reference: &Reference) -> Option<Value> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let id = match facts[reference.expression] {
            Expr::Keyword { call, name } => {
                let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call] else {
                    return None;
                };
                facts[arguments].iter().find(|it| it.kind == crowfly_facts::ArgumentKind::Named(name))?.value
            }
            Expr::Key { .. } => {
                let named = facts.named(&facts[reference.name]).iter().map(|&id| &facts[id]);
                named.clone().find(|it| it.offset == reference.offset && it.kind == Kind::Field)?.value?
            }
            _ if !code_after(view, file, reference.end()).starts_with('=') => return None,
            _ => facts.expressions().find_map(|(_, it)| match *it {
                Expr::Assigned { target, value } if target == reference.expression => Some(value),
                _ => None,
            })?,
        };
        Some(Value::Other(Operand::Value(semantics::Site { file, id })))
    }

    /// Judges what is done with the value whose last token or call is at `span`.
    pub(super) fn check_read(
        &self,
        retyped: Retyped<'_>,
        file: FileId,
        span: Span,
        further: &mut Vec<Check>,
    ) -> Finding {
        let view = self.after.view;
        let start = chain_start(view, file, span.start);
        let fits = if retyped.was.includes(retyped.is) || self.is_discarded(file, Span::new(start, span.end))
        {
            Assignable::Yes
        } else if let Some(member) = self.member_after(file, span.end) {
            self.has_member(retyped, &view.facts(file)[member.name])
        } else if self.unpacks_otherwise(retyped, file, Span::new(start, span.end)) {
            Assignable::No
        } else {
            match &self.destinations(file, span)[..] {
                [] => Assignable::Maybe,
                [only] if only.arms.is_empty() => self.follow(retyped, only.symbol, further),
                _ if retyped.is.values == 0 && retyped.was.values > 0 => Assignable::No,
                all => {
                    let fits = Assignable::of_best(all.iter().map(|it| self.passes_declared(retyped.is, it)));
                    // A stub lists only some overloads and simplifies their types, and a variadic parameter
                    // may take a collection.
                    let is_variadic =
                        |it: &Declared| view.definition(it.symbol).flags.contains(Flags::VARIADIC);
                    match all.iter().all(|it| view.is_ours(it.symbol)) {
                        true if all.iter().any(is_variadic) => fits.max(Assignable::Maybe),
                        true => fits,
                        false => Assignable::Maybe,
                    }
                }
            }
        };
        let finding = Finding::of(fits, Reason::Read);
        if self.edits.is_line_edited(Site { file, offset: span.start }) { finding.trusted() } else { finding }
    }

    /// Checks the uses of a local variable that takes its type from the value. It is sure only if all of them are.
    fn follow(&self, retyped: Retyped<'_>, variable: Symbol, further: &mut Vec<Check>) -> Assignable {
        let (view, file) = (self.after.view, variable.file);
        let (facts, definition) = (view.facts(file), view.definition(variable));
        let is_followed = further.iter().any(|it| it.of == variable);
        let holder =
            facts.enclosing(definition.offset).filter(|_| facts.is_local(variable.id) && !is_followed);
        let Some(holder) = holder.filter(|_| {
            matches!(definition.kind, Kind::Variable | Kind::Constant) && further.len() < MAX_FOLLOWED
        }) else {
            return Assignable::Maybe;
        };
        let mut fits = Assignable::Yes;
        for reference in
            facts.references_in(facts[holder].span).iter().filter(|it| it.name == definition.name)
        {
            if reference.offset > definition.offset
                && self.after.resolver.resolve(file, reference).targets.contains(&variable)
            {
                let position = further.len();
                further.push(Finding::done(Reason::Read).at(file, reference.span(), variable));
                let mut finding = self.check_access(retyped, file, reference, further);
                if self.edits.is_line_edited(Site { file, offset: reference.offset }) {
                    finding = finding.trusted();
                }
                // Where types are dynamic, the variable may have been given another value since.
                if self.after.resolver.fitting().dialect(file).dynamic {
                    finding = finding.at_most(Status::Unsure);
                }
                further[position] = finding.at(file, reference.span(), variable);
                if finding.status > Status::Done {
                    fits = Assignable::Maybe;
                }
            }
        }
        fits
    }

    fn has_member(&self, retyped: Retyped<'_>, name: &'a str) -> Assignable {
        let was = self.before.resolver.fitting().member(retyped.was.operand(), name);
        match self.after.resolver.fitting().member(retyped.is.operand(), name) {
            MemberType::Missing if matches!(was, MemberType::Known(_)) => Assignable::No,
            is @ MemberType::Known(_) if is == was && retyped.was.has_marks_of(&retyped.is.marks) => {
                Assignable::Yes
            }
            _ => Assignable::Maybe,
        }
    }

    /// The type that a symbol of the present tree has, or will have.
    pub(super) fn declared(&self, symbol: Symbol) -> Declared {
        self.future.get(&symbol).cloned().unwrap_or_else(|| Declared::of(self.after, symbol))
    }

    pub(super) fn passes(&self, value: &Value, wanted: &Declared) -> Assignable {
        match value {
            _ if wanted.arms.is_empty() => Assignable::Yes,
            Value::Declared(given) => self.passes_declared(given, wanted),
            Value::Other(given) => match self.after.resolver.fitting().passes(*given, wanted.operand()) {
                Assignable::Yes if !wanted.has_marks_of(&[]) => Assignable::Maybe,
                answer => answer,
            },
        }
    }

    pub(super) fn passes_declared(&self, given: &Declared, wanted: &Declared) -> Assignable {
        let is_read_whole = |it: &Declared| self.after.view.definition(it.symbol).kind != Kind::Variable;
        match self.after.resolver.fitting().passes(given.operand(), wanted.operand()) {
            _ if wanted.includes(given) => Assignable::Yes,
            _ if given.differs_by_pointer(wanted) && is_read_whole(given) && is_read_whole(wanted) => {
                Assignable::No
            }
            Assignable::Yes if !wanted.has_marks_of(&given.marks) => Assignable::Maybe,
            answer => answer,
        }
    }
}
