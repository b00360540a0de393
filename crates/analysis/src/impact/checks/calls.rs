//! Whether a use of a function suits the parameters that it has now.

use crowfly_facts::{ArgumentKind, CallSite, Expr, ExprId, Flags, Kind, Reference, Role};
use crowfly_resolve::FileId;
use crowfly_resolve::fitting::Operand;
use crowfly_resolve::semantics::{self, Assignable, Slot};

use super::contract::{Contract, Misfit, Parameter};
use super::matching::Versions;
use super::members::Member;
use super::uses::extent;
use super::values::{Retyped, Value};
use super::{Check, Checker, Finding, Reason, Status};
use crate::Site;

impl<'a> Checker<'_, 'a> {
    /// `further` gets the checks of the variables that the result goes into.
    pub(super) fn check_function_use(
        &self,
        member: &Member,
        file: FileId,
        reference: &'a Reference,
        further: &mut Vec<Check>,
    ) -> Finding {
        let (view, span) = (self.after.view, extent(self.after.view, file, reference));
        let is_line_edited = self.edits.is_line_edited(Site { file, offset: reference.offset });
        let is_spelled = reference.call.is_some_and(|it| view.facts(file).call(it).is_some());
        let is_edited = if is_spelled { self.edits.is_edited(file, span) } else { is_line_edited };
        let mut finding = match reference.call {
            Some(call) if member.to.parameters.is_some() => {
                let call = semantics::Site { file, id: call };
                if is_edited { self.check_edited_call(member, call) } else { self.check_call(member, call) }
            }
            _ => self.check_callback(member, file, reference),
        };
        // A result that only gains an annotation is what it was. Its `return`s are checked instead.
        if reference.call.is_some()
            && member.from.result != member.to.result
            && !member.from.result.arms.is_empty()
        {
            let retyped = Retyped { was: &member.was.result, is: &member.to.result };
            finding = finding.or_worse(self.check_read(retyped, file, span, further));
        }
        if member.from.modifiers != member.to.modifiers && !is_line_edited {
            finding = finding.or_worse(Finding::unsure(Reason::Modifiers));
        }
        if is_edited { finding.trusted() } else { finding }
    }

    /// The same for a call that does not spell the member.
    pub(super) fn check_call_at(
        &self,
        member: &Member,
        file: FileId,
        call: &CallSite,
        further: &mut Vec<Check>,
    ) -> Finding {
        let site = semantics::Site { file, id: call.expression };
        let is_edited = self.edits.is_edited(file, call.span);
        let mut finding =
            if is_edited { self.check_edited_call(member, site) } else { self.check_call(member, site) };
        if member.from.result != member.to.result {
            let retyped = Retyped { was: &member.was.result, is: &member.to.result };
            finding = finding.or_worse(self.check_read(retyped, file, call.span, further));
        }
        if is_edited { finding.trusted() } else { finding }
    }

    /// Whether a call cannot have meant the member, as it did not suit that before either.
    pub(super) fn is_ruled_out(&self, member: &Member, file: FileId, reference: &Reference) -> bool {
        let fitting = self.after.resolver.fitting();
        let Some(id) = reference.call else { return false };
        let slots = fitting.slots(semantics::Site { file, id });
        let never_suits = |it: &Contract| it.bind(&slots).is_err_and(|it| it != Misfit::Spread);
        !fitting.dialect(file).surplus_arguments && never_suits(&member.was) && never_suits(&member.to)
    }

    /// Whether nothing speaks against a call's running a function.
    pub(super) fn takes(&self, contract: &Contract, file: FileId, reference: &Reference) -> bool {
        let Some(call) = reference.call.map(|id| semantics::Site { file, id }) else { return false };
        let passes = |(index, filled): (usize, Option<usize>)| {
            filled.is_none_or(|it| {
                self.check_argument(call, index, &contract.parameters()[it]) > Assignable::No
            })
        };
        match contract.bind(&self.after.resolver.fitting().slots(call)) {
            Ok(filled) => filled.into_iter().enumerate().all(passes),
            Err(misfit) => misfit == Misfit::Spread,
        }
    }

    fn check_call(&self, member: &Member, call: semantics::Site) -> Finding {
        let (old, new) = (&member.from, &member.to);
        let slots = self.after.resolver.fitting().slots(call);
        if new.takes_all_of(old) && !slots.contains(&Some(Slot::Last)) {
            return Finding::done(Reason::MissingArgument);
        }
        let (was, is) = match (member.was.bind(&slots).and(old.bind(&slots)), new.bind(&slots)) {
            (Ok(was), Ok(is)) => (was, is),
            (Ok(_), Err(misfit)) => return finding_of(misfit),
            // What did not suit before either is not understood.
            (Err(_), Err(misfit)) => return finding_of(misfit).at_most(Status::Unsure),
            (Err(_), Ok(_)) => return self.check_edited_call(member, call),
        };
        let mut finding = Finding::done(Reason::ArgumentType);
        for (index, (was, is)) in was.into_iter().zip(is).enumerate() {
            let Some((was, is)) = was.zip(is) else { continue };
            let (earlier, parameter) = (&old.parameters()[was], &new.parameters()[is]);
            if earlier.declared != parameter.declared && !parameter.declared.includes(&earlier.declared) {
                let mut fits = self.check_argument(call, index, parameter);
                let is_opaque = matches!(self.argument(call, index), Some(Value::Other(_)));
                if is_opaque && !parameter.declared.has_marks_of(&earlier.declared.marks) {
                    fits = fits.min(Assignable::Maybe);
                }
                finding = finding.or_worse(Finding::of(fits, Reason::ArgumentType));
            }
            if new.successor(old, was) != Some(is) {
                finding = finding.or_worse(Finding::unsure(Reason::Displaced));
            }
        }
        finding
    }

    /// An edited call is held to the types that are new. The others are as they were, whatever we make of them.
    fn check_edited_call(&self, member: &Member, call: semantics::Site) -> Finding {
        let filled = match member.to.bind(&self.after.resolver.fitting().slots(call)) {
            Ok(filled) => filled,
            Err(misfit) => return finding_of(misfit),
        };
        let fits = filled.into_iter().enumerate().filter_map(|(index, position)| {
            let parameter = &member.to.parameters()[position?];
            let is_new =
                member.from.parameters().get(position?).is_none_or(|it| it.declared != parameter.declared);
            is_new.then(|| self.check_argument(call, index, parameter))
        });
        Finding::of(Assignable::of_all(fits), Reason::ArgumentType)
    }

    fn check_argument(&self, call: semantics::Site, index: usize, parameter: &Parameter) -> Assignable {
        match self.argument(call, index).map(|it| self.passes(&it, &parameter.declared)) {
            // A collection may stand for all that a variadic parameter takes.
            Some(Assignable::No) if parameter.flags.contains(Flags::VARIADIC) => Assignable::Maybe,
            answer => answer.unwrap_or(Assignable::Maybe),
        }
    }

    pub(super) fn argument(&self, call: semantics::Site, index: usize) -> Option<Value> {
        let facts = self.after.view.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return None;
        };
        let is_forwarded = facts[arguments].iter().any(|it| it.kind == ArgumentKind::Forwarded);
        let argument =
            facts[arguments].get(index).filter(|it| !is_forwarded && it.value != ExprId::UNKNOWN)?;
        let written = facts.call(call.id).and_then(|it| facts[it.arguments].get(index));
        let named = written.and_then(|it| self.whole_value(call.file, it.span.start));
        Some(match named {
            Some(declared @ Value::Declared(_)) => declared,
            _ => Value::Other(Operand::Value(call.with(argument.value))),
        })
    }

    /// A function that is passed or stored must suit the type that takes it.
    fn check_callback(&self, member: &Member, file: FileId, reference: &Reference) -> Finding {
        let (old, new, fitting) = (&member.from, &member.to, self.after.resolver.fitting());
        let types = |it: &Contract| Vec::from_iter(it.parameters().iter().map(|it| it.declared.clone()));
        let takes_all = fitting.dialect(file).dynamic && new.takes_all_of(old) || types(old) == types(new);
        if takes_all && old.result == new.result {
            return Finding::done(Reason::Callback);
        }
        let wanted = self.destinations(file, reference.span());
        let callbacks = match &wanted[..] {
            [only] if reference.role == Role::Read => fitting.callbacks(only.operand()),
            _ => Vec::new(),
        };
        let [callback] = callbacks[..] else { return Finding::unsure(Reason::Callback) };
        // A method that is reached through its type may take the instance first.
        let is_method = self.after.view.definition(member.new).kind == Kind::Method;
        let expected = Contract::of(self.after, callback);
        let finding = self
            .matches(Versions { was: &member.was, is: new }, Versions { was: &member.was, is: &expected });
        let is_firm = !is_method || expected.parameters().len() == member.was.parameters().len();
        let status =
            if is_firm && self.after.view.is_ours(callback) { finding.status } else { Status::Unsure };
        Finding { status, reason: Reason::Callback }
    }
}

fn finding_of(misfit: Misfit) -> Finding {
    match misfit {
        Misfit::Missing => Finding::to_edit(Reason::MissingArgument),
        Misfit::Surplus => Finding::to_edit(Reason::SurplusArgument),
        Misfit::Keyword => Finding::to_edit(Reason::Keyword),
        Misfit::Spread => Finding::unsure(Reason::Spread),
    }
}
