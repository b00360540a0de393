//! The ways that a value can be called, and the types that go in and out.

use crowfly_facts::{ExprId, Flags, Kind, Namespaces};

use crate::Symbol;
use crate::context::Types;
use crate::meaning::{Hit, Meaning};
use crate::types::{Bindings, Foreign, Signature, Type};

/// What is done with a value that has signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation {
    /// It is called.
    Call,
    /// It is instantiated, as with `new`.
    New,
}

impl<'p> Types<'_, 'p> {
    /// The signatures that invoking a value chooses among.
    pub fn signatures_of(&self, callee: &Type<'p>, invocation: Invocation) -> Vec<Signature<'p>> {
        let is_new = invocation == Invocation::New;
        let through =
            |inner: &Type<'p>| self.nested(|| self.signatures_of(inner, invocation)).unwrap_or_default();
        match self.expand(callee) {
            Type::Function(signatures) => {
                let constructs = |it: &Signature| {
                    let makes_instance = is_new && self.definition(it.symbol).declared.is_none();
                    makes_instance.then(|| Type::Instance(it.symbol, Bindings::default()))
                };
                signatures.iter().map(|it| Signature { constructs: constructs(it), ..it.clone() }).collect()
            }
            Type::Class(instance) => self.constructor_signatures(&instance),
            Type::Module(module, _) => {
                let whole = self.semantics().whole_export(&self.evaluator(), &module);
                whole.map(|whole| through(&self.value_of(&whole))).unwrap_or_default()
            }
            parameter @ Type::Parameter(_) => through(&self.apparent(&parameter)),
            Type::Intersection(parts) | Type::Union(parts) => parts.iter().flat_map(through).collect(),
            instance @ Type::Instance(class, _) => {
                let dialect = self.in_language_of(class.file).dialect;
                let names = if is_new { dialect.constructors } else { dialect.call_member.as_slice() };
                let member = names
                    .iter()
                    .map(|name| self.member(&instance, name, Namespaces::all()))
                    .find(Meaning::is_found);
                match member {
                    Some(member) => self
                        .nested(|| self.signatures_of(&self.value_of(&member), Invocation::Call))
                        .unwrap_or_default(),
                    None => self
                        .function_base(class, &instance)
                        .or_else(|| self.dereferenced(&instance))
                        .map(|base| through(&base))
                        .unwrap_or_default(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// The function type that a named type is declared as: `type Handler func(Context)`.
    fn function_base(&self, class: Symbol, instance: &Type<'p>) -> Option<Type<'p>> {
        let base = self
            .bases(class)
            .map(|base| self.expand(&base))
            .find(|base| matches!(base, Type::Function(_)))?;
        Some(self.substitute(&base, &self.upcast(instance, class)?))
    }

    /// The constructors that instantiating a type runs.
    pub(crate) fn constructors(&self, instance: &Type<'p>) -> Meaning<'p> {
        let class = match self.apparent(instance) {
            Type::Instance(class, _) => Some(class),
            _ => None,
        };
        let cx = class.map_or(self.evaluator(), |it| self.in_language_of(it.file));
        let root = cx.builtin_class(cx.dialect.root_class);
        let is_usable = |constructor: Symbol| match (self.member_of(constructor), class) {
            (owner, _) if owner == root => false,
            (Some(owner), Some(class)) if self.is_same_class(owner, class) => true,
            (_, Some(class)) => cx.semantics().inherits_constructors(&cx, class),
            (_, None) => !cx.dialect.overloads_are_symbols,
        };
        let usable = |name| {
            let mut found = self.member(instance, name, Namespaces::all());
            found.hits.retain(|hit| matches!(hit, Hit::Defined(it) if is_usable(it.symbol())));
            found.if_found()
        };
        cx.dialect.constructors.iter().copied().find_map(usable).unwrap_or_default()
    }

    fn constructor_signatures(&self, instance: &Type<'p>) -> Vec<Signature<'p>> {
        let constructs = Some(instance.clone());
        match (self.value_of(&self.constructors(instance)), self.apparent(instance)) {
            (Type::Function(signatures), _) => signatures
                .iter()
                .map(|it| Signature { constructs: constructs.clone(), ..it.clone() })
                .collect(),
            (_, Type::Instance(symbol, bindings)) => {
                vec![Signature { symbol, bindings, is_bound: true, constructs }]
            }
            _ => Vec::new(),
        }
    }

    /// The signatures that a function must have to be passed as `expected`.
    pub fn callback_signatures(&self, expected: &Type<'p>) -> Vec<Signature<'p>> {
        let signatures = self.signatures_of(expected, Invocation::Call);
        if signatures.is_empty() { self.semantics().callback_signatures(self, expected) } else { signatures }
    }

    /// The parameters that a call's arguments fill.
    pub fn parameters(&self, signature: &Signature<'p>) -> impl Iterator<Item = Symbol> + Clone + use<'p> {
        let (symbol, facts) = (signature.symbol, self.facts(signature.symbol.file));
        let all = &facts[facts[symbol.id].parameters];
        let has_receiver = all.first().is_some_and(|&id| facts[id].flags.contains(Flags::RECEIVER));
        // A method that is reached through its class takes the instance first, even if it declares none.
        let is_unbound = !signature.is_bound && !has_receiver && self.dialect.implicit_this;
        let instance = self.member_of(symbol).filter(|_| is_unbound && facts[symbol.id].kind == Kind::Method);
        instance.into_iter().chain(
            all[usize::from(has_receiver && signature.is_bound)..].iter().map(move |&id| symbol.with(id)),
        )
    }

    /// The parameter that the positional argument at `position` fills.
    pub fn parameter_at(&self, signature: &Signature<'p>, position: usize) -> Option<Symbol> {
        let mut positional =
            self.parameters(signature).filter(|&it| !self.has_flag(it, Flags::KEYWORD)).enumerate();
        positional
            .find(|&(index, it)| index == position || self.has_flag(it, Flags::VARIADIC))
            .map(|(_, it)| it)
    }

    /// The type that a parameter declares for one argument.
    pub fn parameter_type(&self, parameter: Symbol, bindings: &Bindings<'p>) -> Type<'p> {
        if self.definition(parameter).kind.is_class() {
            return self.substitute(&self.self_type(parameter), bindings);
        }
        let declared = self.definition(parameter).declared;
        declared.map_or(Type::Unknown, |id| self.substitute(&self.annotation(parameter.site(id)), bindings))
    }

    /// The type of a parameter as its function sees it: a collection, if it is variadic.
    pub fn whole_parameter_type(&self, parameter: Symbol, bindings: &Bindings<'p>) -> Type<'p> {
        match self.definition(parameter).value.filter(|_| self.has_flag(parameter, Flags::VARIADIC)) {
            Some(collection) => {
                self.substitute(&self.evaluator().value(parameter.site(collection)), bindings)
            }
            None => self.parameter_type(parameter, bindings),
        }
    }

    /// What a signature returns, with `bindings` for its type parameters.
    pub fn return_type(&self, signature: &Signature<'p>, bindings: &Bindings<'p>) -> Type<'p> {
        let (symbol, definition) = (signature.symbol, self.definition(signature.symbol));
        let declared = definition.declared.filter(|_| !definition.kind.is_class());
        let own = match (declared, &signature.constructs) {
            _ if definition.flags.contains(Flags::TYPE_GUARD) => {
                return Foreign::instance("", false);
            }
            (Some(declared), _) => self.annotation(symbol.site(declared)),
            (None, Some(instance)) => return instance.clone(),
            (None, None) => {
                definition.value.map_or(Type::Unknown, |value| self.evaluator().value(symbol.site(value)))
            }
        };
        self.substitute(&own, bindings)
    }

    /// Whether a signature declares that it has no result.
    pub fn returns_nothing(&self, signature: &Signature<'p>) -> bool {
        self.definition(signature.symbol).declared == Some(ExprId::NULL)
    }

    /// What a signature returns when nothing is known of the arguments.
    pub fn plain_result(&self, signature: &Signature<'p>) -> Type<'p> {
        let bindings = self.complete(signature.symbol, &signature.bindings);
        self.forget_variables(&self.return_type(signature, &bindings))
    }

    /// What calling a value gives when nothing is known of the arguments.
    pub(crate) fn result_without_arguments(&self, callee: &Type<'p>) -> Type<'p> {
        self.across_callbacks(callee, |signature| Some(self.plain_result(signature)))
    }

    /// The type of one positional parameter of a callable value.
    pub(crate) fn parameter_type_of(&self, callee: &Type<'p>, position: usize) -> Type<'p> {
        self.across_callbacks(callee, |signature| {
            let parameter = self.parameter_at(signature, position)?;
            Some(self.forget_variables(&self.parameter_type(parameter, &signature.bindings)))
        })
    }

    /// The union of what `read` says of each arm of `callee` that can be called.
    fn across_callbacks(
        &self,
        callee: &Type<'p>,
        read: impl Fn(&Signature<'p>) -> Option<Type<'p>>,
    ) -> Type<'p> {
        let callee = self.expand(callee);
        let of_arm = |arm: &Type<'p>| match arm {
            Type::Foreign(foreign) => Some(self.foreign_result(foreign.carries)),
            Type::Unknown | Type::Never => Some(arm.clone()),
            _ => self.callback_signatures(arm).iter().find_map(&read),
        };
        let found: Vec<Type> = callee.arms().iter().filter_map(of_arm).collect();
        if found.is_empty() { Type::Unknown } else { Type::union(found) }
    }
}
