//! Calls: which signature they run, what they give, and what they expect.

mod arguments;
mod identical;
mod keywords;
pub(crate) mod overloads;
pub(crate) mod signatures;

pub use arguments::{Argument, Slot};

use std::rc::Rc;

use crowfly_facts::{Expr, Flags};

use self::overloads::Call;
use self::signatures::Invocation;
use crate::Symbol;
use crate::context::{Evaluator, Types};
use crate::explanation::Traced;
use crate::types::assignability::Assignable;
use crate::types::inference::Inference;
use crate::types::{Bindings, Foreign, Signature, Site, Type};

/// What a call runs, for one arm of its callee.
#[derive(Clone, Debug)]
pub enum Callee<'p> {
    /// One of these signatures; several only where the arguments cannot tell overloads apart.
    Known(Vec<Signature<'p>>),
    /// Something without a signature, which gives this type.
    Opaque(Type<'p>),
}

impl<'p> Evaluator<'_, 'p> {
    /// What the call at a site runs, for each arm of its callee.
    pub fn callees(&self, call: Site) -> Rc<[Callee<'p>]> {
        self.memoise(&self.state.memos.callees, call, Rc::default, || {
            let cx = self.in_language_of(call.file);
            let callees = cx.semantics().callees(&cx, call);
            self.trace(call, || Traced::Call(callees.clone()));
            callees
        })
    }

    /// The default of [`CallRules::callees`](crate::semantics::CallRules::callees).
    pub fn plain_callees(&self, call: Site) -> Rc<[Callee<'p>]> {
        let (callee, invocation) = match self.expression(call) {
            Expr::Call { callee, .. } => (callee, Invocation::Call),
            Expr::New { class, .. } => (class, Invocation::New),
            _ => return Rc::from([Callee::Opaque(Type::Unknown)]),
        };
        let callee = self.expand(&self.value(call.with(callee)));
        let mut found: Vec<Callee> =
            callee.arms().iter().filter_map(|arm| self.callee(arm, invocation, call)).collect();
        if found.is_empty() {
            found.push(Callee::Opaque(Type::Unknown));
        }
        found.into()
    }

    fn callee(&self, arm: &Type<'p>, invocation: Invocation, call: Site) -> Option<Callee<'p>> {
        match arm {
            Type::Unknown | Type::Never => return Some(Callee::Opaque(arm.clone())),
            _ if self.is_read_by_calling(arm) => return Some(Callee::Opaque(arm.clone())),
            Type::Foreign(foreign) => {
                return Some(Callee::Opaque(self.foreign_call(*foreign, invocation, call)));
            }
            _ => {}
        }
        let signatures = self.signatures_of(arm, invocation);
        match (signatures.len(), arm) {
            (0, Type::Class(instance)) => Some(Callee::Opaque(self.forget_variables(instance))),
            (0, _) => None,
            (1, _) => Some(Callee::Known(signatures)),
            _ => Some(Callee::Known(self.semantics().choose_overloads(
                self,
                self.without_outmatched(signatures, call),
                Call::Written(self, call),
            ))),
        }
    }

    /// Whether calling a value gives that very value.
    pub(crate) fn is_read_by_calling(&self, callee: &Type<'p>) -> bool {
        !matches!(callee, Type::Function(_)) && self.semantics().reads_by_calling()
    }

    fn foreign_call(&self, callee: Foreign<'p>, invocation: Invocation, call: Site) -> Type<'p> {
        let carries =
            || callee.carries || self.arguments(call).iter().any(|it| self.carries_project(&it.value));
        match invocation == Invocation::New {
            true => Foreign::instance(callee.name, carries()),
            false => self.foreign_result(self.dialect.dynamic || carries()),
        }
    }

    pub(crate) fn call_result(&self, call: Site) -> Type<'p> {
        let callees = self.callees(call);
        Type::union(callees.iter().map(|callee| match callee {
            Callee::Opaque(result) => result.clone(),
            Callee::Known(signatures) => Type::union(
                signatures.iter().map(|signature| self.result(signature, Call::Written(self, call))),
            ),
        }))
    }

    /// Solves what the arguments left open from the type that the result is expected to have.
    fn infer_from_expected(&self, call: Site, result: &Type<'p>, inference: &mut Inference<'p>) {
        if !inference.leaves_open(result) {
            return;
        }
        let Some(expected) = self.expected_result(call) else { return };
        let result = match &expected {
            Type::Instance(class, _) => self.upcast(result, *class).map(|it| Type::Instance(*class, it)),
            _ => None,
        }
        .unwrap_or_else(|| result.clone());
        self.unify(&result, &expected, inference);
    }

    /// The type that a call expects for one of its arguments.
    pub fn argument_type(&self, call: Site, index: usize) -> Type<'p> {
        let expected = |signature: &Signature<'p>| {
            let bindings = self.call_bindings(signature);
            let Some(parameter) = self.parameter_for(signature, self.slot(call, index)) else {
                return Type::Unknown;
            };
            let declared = self.parameter_type(parameter, &bindings);
            if !declared.has_variables() {
                return declared;
            }
            let others = self.some_arguments(call, |other| other != index);
            let mut inference = self.infer(signature, &bindings, &others, Some(index));
            if self.definition(signature.symbol).declared.is_some() || signature.constructs.is_some() {
                self.infer_from_expected(call, &self.return_type(signature, &bindings), &mut inference);
            }
            self.solve(&declared, &inference, &bindings)
        };
        let callees = self.callees(call);
        Type::union(callees.iter().map(|callee| match callee {
            Callee::Known(signatures) => Type::union(signatures.iter().map(expected)),
            Callee::Opaque(_) => self.foreign_argument_type(call, index),
        }))
    }

    /// What a callee without a signature expects for one of its arguments.
    pub fn foreign_argument_type(&self, call: Site, index: usize) -> Type<'p> {
        let Some(foreign) = self.foreign_callee(call) else { return Type::Unknown };
        let arguments = self.some_arguments(call, |other| other != index).into_iter().enumerate();
        let others = arguments.filter(|&(position, _)| position != index).map(|(_, other)| other.value);
        let mut sources = others.chain(self.expected_result(call));
        Foreign::instance("", foreign.carries || sources.any(|it| self.carries_project(&it)))
    }

    fn foreign_callee(&self, call: Site) -> Option<Foreign<'p>> {
        let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = self.expression(call) else {
            return None;
        };
        match self.expand(&self.value(call.with(callee))) {
            Type::Foreign(foreign) => Some(foreign),
            _ => None,
        }
    }
}

impl<'p> Types<'_, 'p> {
    /// What calling a value with positional arguments of these types gives.
    pub fn result_with(&self, callee: &Type<'p>, arguments: &[Type<'p>]) -> Type<'p> {
        let arguments = Argument::positional(arguments.iter().cloned());
        let call = Call::Implied(&arguments);
        let chosen =
            self.semantics().choose_overloads(self, self.signatures_of(callee, Invocation::Call), call);
        chosen.first().map_or(Type::Unknown, |signature| self.result(signature, call))
    }

    fn result(&self, signature: &Signature<'p>, call: Call<'_, 'p>) -> Type<'p> {
        let bindings = self.call_bindings(signature);
        let result = self.return_type(signature, &bindings);
        if !result.has_variables() {
            return result;
        }
        let mut inference = self.infer(signature, &bindings, &call.arguments(), None);
        if let Call::Written(cx, site) = call {
            cx.infer_from_expected(site, &result, &mut inference);
        }
        self.solve(&result, &inference, &bindings)
    }

    /// The signature's bindings, with a variable for each type parameter that is left to infer.
    pub fn call_bindings(&self, signature: &Signature<'p>) -> Bindings<'p> {
        signature.bindings.and(self.variables(signature.symbol).iter().cloned())
    }

    /// Infers variables from the arguments. Functions go last, because their parameters may be
    /// typed by the others; for the argument at `wanted`, only the functions before it count.
    pub fn infer(
        &self,
        signature: &Signature<'p>,
        bindings: &Bindings<'p>,
        arguments: &[Argument<'p>],
        wanted: Option<usize>,
    ) -> Inference<'p> {
        let mut inference = Inference::new(bindings.clone());
        self.infer_from_receiver(signature, bindings, &mut inference);
        for functions in [false, true] {
            for (index, argument) in arguments.iter().enumerate() {
                let is_skipped = wanted.is_some_and(|wanted| index == wanted || functions && index > wanted);
                if matches!(argument.value, Type::Function(_)) == functions
                    && !is_skipped
                    && let Some(parameter) = self.parameter_for(signature, argument.slot)
                {
                    let pattern = match arguments.len() == self.parameters(signature).count() {
                        true => self.taken_as(parameter, bindings, &argument.value),
                        false => self.parameter_type(parameter, bindings),
                    };
                    self.unify(&pattern, &argument.value, &mut inference);
                }
            }
        }
        inference
    }

    /// The type that a parameter takes its only argument as. An array is the whole of a variadic parameter.
    fn taken_as(&self, parameter: Symbol, bindings: &Bindings<'p>, value: &Type<'p>) -> Type<'p> {
        if self.dialect.overloads_are_symbols
            && self.has_flag(parameter, Flags::VARIADIC)
            && !value.is_vague()
        {
            let whole = self.whole_parameter_type(parameter, bindings);
            if self.assignable(value, &whole) > Assignable::No {
                return whole;
            }
        }
        self.parameter_type(parameter, bindings)
    }

    /// A receiver with a declared type, `self: T`, says what `T` is.
    fn infer_from_receiver(
        &self,
        signature: &Signature<'p>,
        bindings: &Bindings<'p>,
        inference: &mut Inference<'p>,
    ) {
        let facts = self.facts(signature.symbol.file);
        let first = facts[facts[signature.symbol.id].parameters].first().map(|&id| signature.symbol.with(id));
        if let Some(parameter) = first.filter(|&it| signature.is_bound && self.has_flag(it, Flags::RECEIVER))
            && let Some(receiver) = self.member_of(signature.symbol).and_then(|owner| bindings.get(owner))
        {
            let takes_class = self.semantics().receives_class(self, signature.symbol);
            let receiver = if takes_class { Type::class(receiver.clone()) } else { receiver.clone() };
            self.unify(&self.parameter_type(parameter, bindings), &receiver, inference);
        }
    }
}
