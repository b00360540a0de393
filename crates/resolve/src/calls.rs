//! Calls: which signature they run, what they give, and what they expect.

use std::rc::Rc;

use crowfly_facts::{ArgumentKind, Expr, Flags, Kind, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::inference::Inference;
use crate::meaning::{Access, Defined, Hit, Meaning};
use crate::types::{Bindings, Foreign, Signature, Site, Type};

/// What a call runs, for one arm of its callee.
#[derive(Clone, Debug)]
pub(crate) enum Callee<'p> {
    /// One of these signatures; several only where the arguments cannot tell overloads apart.
    Known(Vec<Signature<'p>>),
    /// Something without a signature, which gives this type.
    Opaque(Type<'p>),
}

/// One argument of a call.
#[derive(Clone, Debug)]
pub(crate) struct Passed<'p> {
    pub(crate) slot: Slot<'p>,
    pub(crate) value: Type<'p>,
}

/// How an argument finds its parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot<'p> {
    Position(usize),
    Name(&'p str),
    /// A spread, or an argument after one.
    Anywhere,
}

impl<'p> Evaluator<'p> {
    pub(crate) fn arguments(&self, call: Site) -> Vec<Passed<'p>> {
        self.some_arguments(call, |_| true)
    }

    /// The arguments that are not wanted stay unknown, because their types may be waiting for this call.
    pub(crate) fn some_arguments(&self, call: Site, is_wanted: impl Fn(usize) -> bool) -> Vec<Passed<'p>> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return Vec::new();
        };
        let mut passed = Vec::new();
        for (index, argument) in facts[arguments].iter().enumerate() {
            let value = || self.value(call.with(argument.value));
            match argument.kind {
                ArgumentKind::Expected => {}
                ArgumentKind::Forwarded => passed.extend(self.forwarded(&value())),
                _ => {
                    let value = if is_wanted(index) { value() } else { Type::Unknown };
                    passed.push(Passed { slot: self.slot(call, index), value });
                }
            }
        }
        passed
    }

    fn forwarded(&self, callback: &Type<'p>) -> Vec<Passed<'p>> {
        let Some(signature) = self.callback_signatures(callback).into_iter().next() else {
            return vec![Passed { slot: Slot::Anywhere, value: Type::Unknown }];
        };
        let types = self.parameters(&signature).map(|it| self.parameter_type(it, &signature.bindings));
        types.enumerate().map(|(index, value)| Passed { slot: Slot::Position(index), value }).collect()
    }

    fn expected_result(&self, call: Site) -> Option<Type<'p>> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return None;
        };
        let expected = facts[arguments].last().filter(|it| it.kind == ArgumentKind::Expected)?;
        Some(self.expand(&self.value(call.with(expected.value))))
    }

    /// Solves what the arguments left open from the type that the result is expected to have.
    fn infer_from_expected(&self, call: Site, result: &Type<'p>, inference: &mut Inference<'p>) {
        if !result.any(&mut |inner| matches!(inner, Type::Variable(it) if inference.get(*it).is_none())) {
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

    pub(crate) fn callees(&self, call: Site) -> Rc<[Callee<'p>]> {
        self.memoise(&self.memos.callees, call, Rc::default, || {
            let (callee, is_new) = match self.expression(call) {
                Expr::Call { callee, .. } => (callee, false),
                Expr::New { class, .. } => (class, true),
                _ => return Rc::from([Callee::Opaque(Type::Unknown)]),
            };
            if let Some(extension) = self.extension_call(call) {
                return Rc::from([extension.callee()]);
            }
            let callee = self.expand(&self.value(call.with(callee)));
            let mut found: Vec<Callee> =
                callee.arms().iter().filter_map(|arm| self.callee(arm, is_new, call)).collect();
            if found.is_empty() {
                found.push(Callee::Opaque(Type::Unknown));
            }
            found.into()
        })
    }

    fn callee(&self, arm: &Type<'p>, is_new: bool, call: Site) -> Option<Callee<'p>> {
        match arm {
            Type::Unknown | Type::Never => return Some(Callee::Opaque(arm.clone())),
            Type::Foreign(foreign) => return Some(Callee::Opaque(self.foreign_call(*foreign, is_new, call))),
            _ => {}
        }
        let signatures = self.signatures_of(arm, is_new);
        match (signatures.len(), arm) {
            (0, Type::Class(instance)) => Some(Callee::Opaque(self.forget_variables(instance))),
            (0, _) => None,
            (1, _) => Some(Callee::Known(signatures)),
            _ if self.dialect.ranking.is_some() => Some(Callee::Known(self.rank_overloads(signatures, call))),
            _ => {
                let rivals = self
                    .countable(self.accessible(signatures, call.file), &self.some_arguments(call, |_| false));
                Some(Callee::Known(match rivals.len() {
                    1 => rivals,
                    _ => self.by_qualifiers(self.choose_overloads(rivals, &self.arguments(call)), call),
                }))
            }
        }
    }

    fn foreign_call(&self, callee: Foreign<'p>, is_new: bool, call: Site) -> Type<'p> {
        let carries =
            || callee.carries || self.arguments(call).iter().any(|it| self.carries_project(&it.value));
        let is_class = self.dialect.dynamic && callee.is_path && callee.name.starts_with(char::is_uppercase);
        match is_new || is_class {
            true => Foreign::instance(callee.name, carries()),
            false => self.foreign_result(self.dialect.dynamic || carries()),
        }
    }

    pub(crate) fn call_result(&self, call: Site) -> Type<'p> {
        if let Some(expanded) = self.expanded_call(call) {
            return expanded;
        }
        let callees = self.callees(call);
        Type::union(callees.iter().map(|callee| {
            match callee {
                Callee::Opaque(result) => result.clone(),
                Callee::Known(signatures) => Type::union(
                    signatures
                        .iter()
                        .map(|signature| self.result(signature, Some(call), || self.arguments(call))),
                ),
            }
        }))
    }

    /// What calling a value with positional arguments of these types gives.
    pub(crate) fn result_with(&self, callee: &Type<'p>, arguments: &[Type<'p>]) -> Type<'p> {
        let positional = arguments.iter().cloned().enumerate();
        let arguments: Vec<Passed> =
            positional.map(|(index, value)| Passed { slot: Slot::Position(index), value }).collect();
        let chosen = self.choose_overloads(self.signatures_of(callee, false), &arguments);
        chosen.first().map_or(Type::Unknown, |signature| self.result(signature, None, || arguments))
    }

    fn result(
        &self,
        signature: &Signature<'p>,
        call: Option<Site>,
        arguments: impl FnOnce() -> Vec<Passed<'p>>,
    ) -> Type<'p> {
        let bindings = self.call_bindings(signature);
        let result = self.return_type(signature, &bindings);
        if !result.has_variables() {
            return result;
        }
        let mut inference = self.infer(signature, &bindings, &arguments(), None);
        if let Some(call) = call {
            self.infer_from_expected(call, &result, &mut inference);
        }
        self.solve(&result, &inference, &bindings)
    }

    /// The signature's bindings, with a variable for each type parameter that is left to infer.
    pub(crate) fn call_bindings(&self, signature: &Signature<'p>) -> Bindings<'p> {
        signature.bindings.and(self.variables(signature.symbol).iter().cloned())
    }

    /// Infers variables from the arguments. Functions go last, because their parameters may be
    /// typed by the others; for the argument at `wanted`, only the functions before it count.
    pub(crate) fn infer(
        &self,
        signature: &Signature<'p>,
        bindings: &Bindings<'p>,
        arguments: &[Passed<'p>],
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
                    let is_alone = arguments.len() == self.parameters(signature).count();
                    let pattern = self.taken_as(parameter, bindings, &argument.value, is_alone);
                    self.unify(&pattern, &argument.value, &mut inference);
                }
            }
        }
        inference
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
            let is_static =
                self.has_flag(signature.symbol, Flags::STATIC) && !self.is_extension_method(signature.symbol);
            let receiver = if is_static { Type::class(receiver.clone()) } else { receiver.clone() };
            self.unify(&self.parameter_type(parameter, bindings), &receiver, inference);
        }
    }

    pub(crate) fn parameter_for(&self, signature: &Signature<'p>, slot: Slot<'p>) -> Option<Symbol> {
        match slot {
            Slot::Position(position) => self.parameter_at(signature, position),
            Slot::Name(name) => self.parameter_named(signature, name).or_else(|| {
                let rest = Flags::VARIADIC | Flags::KEYWORD;
                self.parameters(signature).find(|&it| self.definition(it).flags.contains(rest))
            }),
            Slot::Anywhere => None,
        }
    }

    fn parameter_named(&self, signature: &Signature<'p>, name: &str) -> Option<Symbol> {
        self.parameters(signature).find(|&it| self.name(it) == name && !self.has_flag(it, Flags::VARIADIC))
    }

    /// The type that a call expects for one of its arguments.
    pub(crate) fn argument_type(&self, call: Site, index: usize) -> Type<'p> {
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

    fn slot(&self, call: Site, index: usize) -> Slot<'p> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return Slot::Anywhere;
        };
        // Spreads are looked for only nearby, which keeps a call with thousands of arguments linear.
        let before = facts[arguments].iter().take(index + 1).skip(index.saturating_sub(64));
        match before.clone().next_back().map(|argument| argument.kind) {
            Some(ArgumentKind::Named(name)) => Slot::Name(&facts[name]),
            _ if before.clone().any(|argument| argument.kind == ArgumentKind::Spread) => Slot::Anywhere,
            _ => Slot::Position(index),
        }
    }

    fn foreign_argument_type(&self, call: Site, index: usize) -> Type<'p> {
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

    /// The method that `Trait::method(value)` runs, where the value or the expected result says whose it is.
    pub(crate) fn implementation(&self, meaning: &Meaning<'p>, call: Site) -> Option<Meaning<'p>> {
        let [Hit::Defined(method)] = &meaning.hits[..] else { return None };
        let contract =
            self.member_of(method.symbol()).filter(|&it| self.definition(it).kind == Kind::Trait)?;
        if method.access != Access::Class
            || !matches!(method.bindings.get(contract), Some(Type::Instance(it, _)) if *it == contract)
        {
            return None;
        }
        let subject = match self.has_flag(method.symbol(), Flags::STATIC) {
            true => self.expected_result(call)?,
            false => self.arguments(call).into_iter().next()?.value,
        };
        let Type::Instance(class, _) = self.apparent(&subject) else { return None };
        let lineage = self.lineage(class);
        let holders = lineage
            .ancestors
            .iter()
            .map(|it| it.holder)
            .filter(|&it| self.definition(it).kind == Kind::Extension && self.inherits(it, contract));
        let own =
            holders.flat_map(|holder| self.own_members(holder, self.name(method.symbol()), Spaces::METHOD));
        let hits = own.map(|it| Hit::Defined(Defined::plain([it]))).collect();
        Some(Meaning { hits, are_rivals: true, ..Meaning::default() }).filter(Meaning::is_found)
    }

    /// Whether it calls a library's function, or a method of a library's object that holds none of ours.
    fn is_library_call(&self, call: Site) -> bool {
        let Expr::Call { callee, .. } = self.expression(call) else { return false };
        let receiver = match self.expression(call.with(callee)) {
            Expr::Member { base, .. } => self.expand(&self.value(call.with(base))),
            _ => Type::Unknown,
        };
        self.foreign_callee(call).is_some()
            || matches!(receiver, Type::Foreign(Foreign { carries: false, .. }))
    }

    /// The parameter or field that a keyword argument fills.
    pub(crate) fn keyword(&self, call: Site, name: &'p str) -> Meaning<'p> {
        let callees = self.callees(call);
        let of_callee = |callee: &Callee<'p>| match callee {
            Callee::Known(signatures) => signatures.iter().map(|it| self.keyword_of(it, name)).collect(),
            Callee::Opaque(_) if self.is_library_call(call) => Meaning::foreign(name),
            Callee::Opaque(_) => Meaning::unknown(name),
        };
        callees.iter().map(of_callee).collect()
    }

    fn keyword_of(&self, signature: &Signature<'p>, name: &'p str) -> Meaning<'p> {
        if let Some(parameter) = self.parameter_named(signature, name) {
            return Hit::Defined(Defined::plain([parameter])).into();
        }
        let Some(instance) = &signature.constructs else {
            return if self.is_prelude(signature.symbol) {
                Meaning::foreign(name)
            } else {
                Meaning::unknown(name)
            };
        };
        let field = self.member(instance, name, Spaces::VALUE);
        let is_field = field.defined().any(|it| self.definition(it.symbol()).kind == Kind::Field);
        match self.definition(signature.symbol).kind.is_class() {
            // Without a written constructor, a record or a library's base fills the fields.
            true if is_field => field,
            _ if field.is_found() => Meaning::unknown(name),
            _ => Meaning::foreign(name),
        }
    }
}
