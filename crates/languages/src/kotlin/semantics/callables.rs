//! The ways in which one declaration may answer a query: as a function, a constructor, a property, or a value
//! whose `invoke` is called. §11.2.2.

use std::ops::ControlFlow;

use crowfly_facts::{Expr, Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, Defined, Hit, Invocation, Meaning, Signature, Site, Type,
};
use crowfly_resolve::{Evidence, Symbol};

use super::applicability::{Fit, Misfit, Passed};
use super::receivers::{Receiver, ReceiverKind};
use super::subtyping::opaque;
use super::tower::{Query, Tower, Usage};
use super::{Kotlin, is_classifier, receiver_of};
use crate::kotlin::{CALLABLE, CONSTRUCTOR};

const INVOKE: &str = "invoke";

#[derive(Clone)]
pub(super) struct Candidate<'p> {
    /// What the token means.
    pub(super) named: Hit<'p>,
    /// What the call runs. Its bindings give the receiver parameter the type of the receiver.
    pub(super) signature: Option<Signature<'p>>,
    pub(super) fit: Fit<'p>,
    pub(super) evidence: Evidence,
}

impl<'p> Candidate<'p> {
    fn new(named: &Defined<'p>, signature: Option<Signature<'p>>, fit: Fit<'p>) -> Self {
        Self { named: Hit::Defined(named.clone()), signature, fit, evidence: Evidence::Proven }
    }

    pub(super) fn symbol(&self) -> Option<Symbol> {
        if let Hit::Defined(defined) = &self.named { Some(defined.symbol()) } else { None }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let called = |it: &Self| it.signature.as_ref().map(|it| it.symbol);
        self.symbol() == other.symbol() && called(self) == called(other)
    }
}

impl<'p> Tower<'_, 'p> {
    /// A function or a constructor that is called, or a variable that is read.
    pub(super) fn first_choices(
        &self,
        defined: &Defined<'p>,
        receiver: Option<&Receiver<'p>>,
    ) -> Vec<Candidate<'p>> {
        let definition = self.definition(defined.symbol());
        let is_wanted = definition.namespaces.intersects(self.query.namespaces) || self.is_getter(defined);
        if receiver.is_some() != receiver_of(self, defined.symbol()).is_some()
            || !is_wanted && !definition.namespaces.is_empty()
        {
            return Vec::new();
        }
        match self.query.usage {
            Usage::Read if is_classifier(definition) => Vec::new(),
            Usage::Call(call) | Usage::Reference(call) if is_classifier(definition) => {
                let all = self.constructors(&self.constructed(defined, call), call).into_iter();
                all.map(|it| self.called(defined, it, None)).collect()
            }
            Usage::Call(call) | Usage::Reference(call) if definition.kind.is_function() => {
                let written = self.written_arguments(defined.symbol(), call);
                let signature =
                    Signature::new(defined.symbol(), written.and(defined.bindings.iter().cloned()));
                let mut candidate = self.called(defined, signature, receiver);
                let count = self.written_types(call).map(|it| self.type_arguments(it).count());
                if count.is_some_and(|it| it != self.type_parameters(defined.symbol()).len())
                    && !self.is_stub(defined.symbol())
                {
                    candidate.fit.misfit = candidate.fit.misfit.max(Some(Misfit::Shape));
                }
                vec![candidate]
            }
            Usage::Call(_) => Vec::new(),
            Usage::Read | Usage::Reference(_) => vec![self.read(defined, receiver)],
        }
    }

    /// A value that is invoked, or a class that is read.
    pub(super) fn second_choices(
        &self,
        defined: &Defined<'p>,
        receiver: Option<&Receiver<'p>>,
    ) -> Vec<Candidate<'p>> {
        let (definition, is_extension) =
            (self.definition(defined.symbol()), receiver_of(self, defined.symbol()).is_some());
        match self.query.usage {
            Usage::Read if is_classifier(definition) && self.query.namespaces.contains(Namespaces::TYPE) => {
                vec![Candidate::new(defined, None, Fit::default())]
            }
            Usage::Call(_) if !definition.kind.is_function() && (receiver.is_some() || !is_extension) => {
                let read = self.read(defined, receiver.filter(|_| is_extension));
                let Hit::Defined(variable) = &read.named else { return Vec::new() };
                if read.fit.misfit.is_some() || self.query.name == INVOKE && definition.kind.is_class() {
                    return Vec::new();
                }
                let value = self.as_operand(self.value_of(&Hit::Defined(variable.clone()).into()));
                let mut all = self.invocations(variable, &value, receiver.filter(|_| !is_extension));
                all.iter_mut().for_each(|it| it.fit.receiver = it.fit.receiver.min(read.fit.receiver));
                all
            }
            _ => Vec::new(),
        }
    }

    /// Whether it is a method of Java's that is read as a property.
    fn is_getter(&self, defined: &Defined<'p>) -> bool {
        defined.access == Access::Instance && self.is_java_accessor(defined.symbol(), 0)
    }

    fn read(&self, defined: &Defined<'p>, receiver: Option<&Receiver<'p>>) -> Candidate<'p> {
        let signature = Signature::new(defined.symbol(), defined.bindings.clone());
        let Some(receiver) = receiver else { return Candidate::new(defined, None, Fit::default()) };
        let (signature, fit) = self.applied(signature, Some(receiver), None);
        Candidate::new(
            &Defined { bindings: self.solved_by_receiver(&signature), ..defined.clone() },
            None,
            fit,
        )
    }

    fn called(
        &self,
        named: &Defined<'p>,
        signature: Signature<'p>,
        receiver: Option<&Receiver<'p>>,
    ) -> Candidate<'p> {
        let (signature, fit) = self.applied(signature, receiver, self.arguments.as_deref());
        Candidate::new(named, Some(signature), fit)
    }

    /// A stub's extension counts only where it surely applies. Elsewhere a library's own is likelier.
    fn applied(
        &self,
        mut signature: Signature<'p>,
        receiver: Option<&Receiver<'p>>,
        arguments: Option<&[Passed<'p>]>,
    ) -> (Signature<'p>, Fit<'p>) {
        let mut fit = self.fit(&signature, receiver.map(|it| &it.value), arguments);
        if let Some((receiver, parameter)) = receiver.zip(receiver_of(self, signature.symbol)) {
            signature.bindings = signature.bindings.and([(parameter, receiver.value.clone())]);
            if receiver.kind == ReceiverKind::Unseen {
                fit.receiver = fit.receiver.min(Assignable::Maybe);
            }
            if fit.receiver == Assignable::Maybe && self.is_stub(signature.symbol) {
                fit.misfit = Some(Misfit::Receiver);
            }
            fit.is_on_library = self.is_opaque(&receiver.value);
        }
        (signature, fit)
    }

    /// The calls of a value. `receiver` is what stands before the dot of one that has a receiver.
    fn invocations(
        &self,
        named: &Defined<'p>,
        value: &Type<'p>,
        receiver: Option<&Receiver<'p>>,
    ) -> Vec<Candidate<'p>> {
        let is_class = is_classifier(self.definition(named.symbol()));
        let unknown = |misfit| {
            let fit = Fit { receiver: Assignable::Maybe, misfit, ..Fit::default() };
            if is_class || receiver.is_some() { Vec::new() } else { vec![Candidate::new(named, None, fit)] }
        };
        if let Type::Function(signatures) = self.apparent(value) {
            let suitable =
                signatures.iter().filter(|it| receiver.is_none() || receiver_of(self, it.symbol).is_some());
            return suitable.map(|it| self.called(named, it.clone(), receiver)).collect();
        }
        if value.is_vague() {
            return unknown(None)
                .into_iter()
                .map(|it| Candidate { fit: Fit { is_unread: true, ..it.fit }, ..it })
                .collect();
        }
        let operators = self.operators_of(value).into_iter().filter(|_| receiver.is_none());
        let mut all =
            Vec::from_iter(operators.map(|it| Candidate { named: Hit::Defined(named.clone()), ..it }));
        if all.is_empty()
            && (self.is_opaque(value) || matches!(value, Type::Instance(class, _) if self.is_ours(*class)))
        {
            all = unknown(Some(Misfit::Unseen));
        }
        all
    }

    /// The `invoke`s of a value that suit the call, or else those that do not.
    pub(super) fn operators_of(&self, value: &Type<'p>) -> Vec<Candidate<'p>> {
        if self.query.name == INVOKE
            && self.query.base.is_some()
            && self.query.namespaces == Namespaces::METHOD
        {
            return Vec::new();
        }
        let query =
            Query { name: INVOKE, namespaces: Namespaces::METHOD, base: Some(self.query.site), ..self.query };
        let mut tower = Tower::new(self.cx, query);
        _ = self.nested(|| tower.on_value(value.clone()));
        let rejected = tower.rejected.into_iter().filter(|it| it.1 != Misfit::Receiver).map(|it| it.0);
        if tower.applicable.is_empty() { rejected.collect() } else { tower.applicable }
    }

    /// `action.invoke()`, on a function or on a type that has one as its base.
    pub(super) fn call_of_function(&mut self, value: &Type<'p>) -> ControlFlow<()> {
        if self.query.name != INVOKE || self.query.usage == Usage::Read {
            return ControlFlow::Continue(());
        }
        let mut signatures = self.signatures_of(value, Invocation::Call);
        signatures.retain(|it| {
            self.definition(it.symbol).namespaces.is_empty() || matches!(value, Type::Function(_))
        });
        let candidate = |this: &Self, signature: Signature<'p>| {
            let fit = this.fit(&signature, None, this.arguments.as_deref());
            Candidate {
                named: Hit::Unnamed(opaque("", false)),
                signature: Some(signature),
                fit,
                evidence: Evidence::Proven,
            }
        };
        self.choose(|this| signatures.into_iter().map(|it| candidate(this, it)).collect(), Evidence::Proven)
    }
}

impl<'p> Kotlin<'_, 'p> {
    /// The type arguments that a call spells for a function or a class.
    fn written_arguments(&self, symbol: Symbol, call: Site) -> Bindings<'p> {
        self.written_types(call).map(|it| self.bind_arguments(symbol, it)).unwrap_or_default()
    }

    /// The `Apply` of a call that has type arguments.
    fn written_types(&self, call: Site) -> Option<Site> {
        let Expr::Call { callee, .. } = self.expression(call) else { return None };
        Some(call.with(callee)).filter(|&it| matches!(self.expression(it), Expr::Apply { .. }))
    }

    /// The instance that calling a class or an alias makes, with a variable for each open type argument.
    fn constructed(&self, class: &Defined<'p>, call: Site) -> Type<'p> {
        let symbol = self.first_part(class.symbol());
        let written = Signature::new(symbol, self.written_arguments(symbol, call));
        self.expand(&self.named_type(symbol, self.call_bindings(&written), &class.bindings))
    }

    /// The signatures that make an instance. A class that declares none is its own.
    pub(super) fn constructors(&self, instance: &Type<'p>, call: Site) -> Vec<Signature<'p>> {
        let Type::Instance(class, bindings) = instance else { return Vec::new() };
        if self.has_flag(*class, Flags::SINGLETON) || self.definition(*class).kind == Kind::TypeParameter {
            return Vec::new();
        }
        let open = Signature::new(*class, bindings.clone());
        let instance = Type::Instance(*class, self.call_bindings(&open));
        let mut all = self.members(&instance, CONSTRUCTOR, CALLABLE, call.file);
        all.retain(|it| self.member_of(it.symbol()).is_some_and(|it| self.is_same_class(it, *class)));
        if all.is_empty() {
            all.push(Defined { bindings: self.call_bindings(&open), ..Defined::plain([*class]) });
        }
        let signature = |it: Defined<'p>| Signature {
            constructs: Some(instance.clone()),
            ..Signature::new(it.symbol(), it.bindings)
        };
        all.into_iter().map(signature).collect()
    }

    /// The constructors that a call may run which names no function: of a supertype, an entry or an annotation.
    pub(super) fn chosen_constructors(&self, class: Site, call: Site) -> Vec<Signature<'p>> {
        let arguments = self.passed(call);
        let candidate = |it: Signature<'p>| {
            let fit = self.fit(&it, None, Some(&arguments));
            Candidate::new(&Defined::plain([it.symbol]), Some(it), fit)
        };
        let all = self.constructors(&self.annotation(class), call).into_iter().map(candidate);
        let (fitting, others): (Vec<_>, Vec<_>) = all.partition(|it| it.fit.misfit.is_none());
        let chosen = if fitting.is_empty() { others } else { self.most_specific(fitting) };
        chosen.into_iter().filter_map(|it| it.signature).collect()
    }

    /// What `this(…)` or `super(…)` means.
    pub(super) fn delegated_to(&self, site: Site, class: Site) -> Meaning<'p> {
        let chosen = self.call_after(site).map(|it| self.chosen_constructors(class, it)).unwrap_or_default();
        let hits = chosen.into_iter().map(|it| Hit::Defined(Defined::plain([it.symbol])));
        Meaning::rivals(hits).if_any().unwrap_or_else(|| Meaning::foreign(""))
    }
}
