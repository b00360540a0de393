//! The ways that a value can be called, and the types that go in and out.

use crowfly_facts::{Flags, Kind, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::meaning::Meaning;
use crate::types::{Bindings, Signature, Type};

impl<'p> Evaluator<'p> {
    /// The signatures that calling a value, or with `is_new` instantiating it, chooses among.
    pub(crate) fn signatures_of(&self, callee: &Type<'p>, is_new: bool) -> Vec<Signature<'p>> {
        let through =
            |inner: &Type<'p>| self.nested(|| self.signatures_of(inner, is_new)).unwrap_or_default();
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
                self.whole_export(&module).map(|whole| through(&self.value_of(&whole))).unwrap_or_default()
            }
            parameter @ Type::Parameter(_) => through(&self.apparent(&parameter)),
            Type::Intersection(parts) | Type::Union(parts) => parts.iter().flat_map(through).collect(),
            instance @ Type::Instance(class, _) => {
                let names =
                    if is_new { self.dialect.constructors } else { self.dialect.call_member.as_slice() };
                let member = names
                    .iter()
                    .map(|name| self.member(&instance, name, Spaces::all()))
                    .find(Meaning::is_found);
                match member {
                    Some(member) => {
                        self.nested(|| self.signatures_of(&self.value_of(&member), false)).unwrap_or_default()
                    }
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
        let found = self.dialect.constructors.iter().map(|name| self.member(instance, name, Spaces::all()));
        let root = self.builtin_class(self.dialect.root_class);
        let own_class = match self.apparent(instance) {
            Type::Instance(class, _) => Some(class),
            _ => None,
        };
        let is_usable = |symbol: Symbol| match self.member_of(symbol) {
            owner if owner == root => false,
            owner if self.dialect.overloads_are_symbols => {
                owner.zip(own_class).is_some_and(|(owner, class)| self.is_same_class(owner, class))
            }
            // A record's implicit constructor hides the ones that it inherits.
            owner => owner == own_class || own_class.is_none_or(|class| !self.has_flag(class, Flags::RECORD)),
        };
        found
            .map(|mut meaning| {
                meaning
                    .hits
                    .retain(|hit| matches!(hit, crate::meaning::Hit::Defined(it) if is_usable(it.symbol())));
                meaning
            })
            .find(Meaning::is_found)
            .unwrap_or_default()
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

    /// The signatures of a value that a function is passed as: an interface with one abstract
    /// method has that method's.
    pub(crate) fn callback_signatures(&self, expected: &Type<'p>) -> Vec<Signature<'p>> {
        let signatures = self.signatures_of(expected, false);
        if !signatures.is_empty() || self.dialect.dynamic {
            return signatures;
        }
        let Type::Instance(class, _) = self.apparent(expected) else { return signatures };
        let method =
            self.single_abstract_method(class).map(|name| self.member(expected, name, Spaces::all()));
        let mut signatures =
            method.map(|it| self.signatures_of(&self.value_of(&it), false)).unwrap_or_default();
        signatures.retain(|it| self.has_flag(it.symbol, Flags::ABSTRACT));
        signatures
    }

    fn single_abstract_method(&self, class: Symbol) -> Option<&'p str> {
        if self.definition(class).kind != Kind::Interface {
            return None;
        }
        let root = self.builtin_class(self.dialect.root_class);
        let is_universal =
            |name| root.is_some_and(|root| !self.own_members(root, name, Spaces::all()).is_empty());
        self.lineage(class).ancestors.iter().find_map(|ancestor| {
            let mut members = self.members_of(ancestor.holder);
            let method =
                members.find(|&it| self.has_flag(it, Flags::ABSTRACT) && !is_universal(self.name(it)))?;
            Some(self.name(method))
        })
    }

    /// Every definition in the holder's own member scope.
    pub(crate) fn members_of(&self, holder: Symbol) -> impl Iterator<Item = Symbol> + use<'p> {
        let facts = self.facts(holder.file);
        let members = facts[holder.id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
        members.iter().filter(|&&id| !facts[id].spaces.is_empty()).map(move |&id| holder.with(id))
    }

    /// The parameters that a call's arguments fill.
    pub(crate) fn parameters(
        &self,
        signature: &Signature<'p>,
    ) -> impl Iterator<Item = Symbol> + Clone + use<'p> {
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
    pub(crate) fn parameter_at(&self, signature: &Signature<'p>, position: usize) -> Option<Symbol> {
        let mut positional =
            self.parameters(signature).filter(|&it| !self.has_flag(it, Flags::KEYWORD)).enumerate();
        positional
            .find(|&(index, it)| index == position || self.has_flag(it, Flags::VARIADIC))
            .map(|(_, it)| it)
    }

    /// The type that a parameter declares for one argument.
    pub(crate) fn parameter_type(&self, parameter: Symbol, bindings: &Bindings<'p>) -> Type<'p> {
        if self.definition(parameter).kind.is_class() {
            return self.substitute(&self.self_type(parameter), bindings);
        }
        let declared = self.definition(parameter).declared;
        declared.map_or(Type::Unknown, |id| self.substitute(&self.annotation(parameter.site(id)), bindings))
    }

    /// What a signature returns, with `bindings` for its type parameters.
    pub(crate) fn return_type(&self, signature: &Signature<'p>, bindings: &Bindings<'p>) -> Type<'p> {
        let (symbol, definition) = (signature.symbol, self.definition(signature.symbol));
        let declared = definition.declared.filter(|_| !definition.kind.is_class());
        let own = match (declared, &signature.constructs) {
            _ if definition.flags.contains(Flags::TYPE_GUARD) => {
                return crate::types::Foreign::instance("", false);
            }
            (Some(declared), _) => self.annotation(symbol.site(declared)),
            (None, Some(instance)) => return instance.clone(),
            (None, None) => definition.value.map_or(Type::Unknown, |value| self.value(symbol.site(value))),
        };
        self.substitute(&own, bindings)
    }

    /// What a signature returns when nothing is known of the arguments.
    pub(crate) fn plain_result(&self, signature: &Signature<'p>) -> Type<'p> {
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
