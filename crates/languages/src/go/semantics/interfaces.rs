//! "Implementing an interface": a Go type does so by having its methods, without naming it.

use std::sync::Arc;

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Assignable, Hierarchy, Reach, Signature, Type};
use crowfly_resolve::{Symbol, narrow_context};
use rustc_hash::FxHashSet;

pub(super) struct Interfaces<'e, 'p> {
    pub(super) cx: &'e Hierarchy<'e, 'p>,
}

narrow_context!(Interfaces: Hierarchy);

impl Interfaces<'_, '_> {
    /// The named types that have every method of an interface.
    pub(super) fn implementers(&self, contract: Symbol) -> Vec<Symbol> {
        let required = self.methods(contract);
        let namesakes = required.iter().map(|&method| self.concrete_namesakes(method));
        let rarest = namesakes.min_by_key(Vec::len).unwrap_or_default();
        let mut found = self.owners_and_embedders(rarest);
        found.retain(|&it| {
            self.definition(it).kind != Kind::Interface && self.implements(it, contract) == Assignable::Yes
        });
        found
    }

    /// The named interfaces of the project whose every method a type has.
    pub(super) fn implemented(&self, class: Symbol) -> Vec<Symbol> {
        let declared = self.methods(class).into_iter().flat_map(|method| self.required_namesakes(method));
        let mut found = self.owners_and_embedders(declared.collect());
        found.retain(|&it| {
            self.definition(it).kind == Kind::Interface && self.implements(class, it) == Assignable::Yes
        });
        found
    }

    /// The methods of interfaces that a method answers for.
    pub(super) fn satisfied(&self, method: Symbol) -> Vec<Symbol> {
        let mut found = self.required_namesakes(method);
        found.retain(|&required| self.satisfies(method, required));
        found
    }

    /// The methods that answer for the method of an interface.
    pub(super) fn satisfiers(&self, required: Symbol) -> Vec<Symbol> {
        let mut found = self.concrete_namesakes(required);
        found.retain(|&method| self.satisfies(method, required) && self.places(method)[0] == method);
        found
    }

    /// The method's own type need not implement the interface if one that embeds it does.
    fn satisfies(&self, method: Symbol, required: Symbol) -> bool {
        let (Some(class), Some(contract)) = (self.class_of(method), self.member_of(required)) else {
            return false;
        };
        let inherits_it = |embedder: Symbol| {
            self.nearest_method(embedder, self.name(method))
                .is_some_and(|it| self.class_of(it) == Some(class))
                && self.implements(embedder, contract) > Assignable::No
        };
        self.has_flag(required, Flags::ABSTRACT)
            && !self.has_flag(method, Flags::ABSTRACT)
            && self.ask(|| self.has_same_signature(method, required)).unwrap_or(true)
            && (self.implements(class, contract) > Assignable::No
                || self.declared_subtypes(class).into_iter().any(inherits_it))
    }

    /// An embedded type of a library may have any method.
    fn implements(&self, class: Symbol, contract: Symbol) -> Assignable {
        let has = |required: Symbol| match self.nearest_method(class, self.name(required)) {
            Some(method) => Assignable::when(self.has_same_signature(method, required)),
            None if self.foreign_bases(class).next().is_some() => Assignable::Maybe,
            None => Assignable::No,
        };
        self.ask(|| Assignable::of_all(self.methods(contract).into_iter().map(has)))
            .unwrap_or(Assignable::Maybe)
    }

    fn has_same_signature(&self, ours: Symbol, theirs: Symbol) -> bool {
        let result = |it: Symbol| {
            self.definition(it).declared.map_or(Type::Unknown, |id| self.annotation(it.site(id)))
        };
        self.definition(ours).kind == Kind::Method
            && self.has_same_parameters(&Signature::of(ours), &Signature::of(theirs))
            && self.is_same_type(&result(ours), &result(theirs))
    }

    /// The methods that a type has or inherits.
    fn methods(&self, class: Symbol) -> Vec<Symbol> {
        let mro = self.mro(class);
        let members = mro.ancestors.iter().flat_map(|it| self.members_of(it.holder));
        members.filter(|&it| self.definition(it).kind == Kind::Method).collect()
    }

    fn nearest_method(&self, class: Symbol, name: &str) -> Option<Symbol> {
        let mro = self.mro(class);
        mro.ancestors
            .iter()
            .find_map(|it| self.own_members(it.holder, name, Namespaces::all()).first().copied())
    }

    /// The methods of the project's interfaces that have the name of `method`.
    fn required_namesakes(&self, method: Symbol) -> Vec<Symbol> {
        self.namesakes(method).iter().copied().filter(|&it| self.has_flag(it, Flags::ABSTRACT)).collect()
    }

    /// The methods of its other types that have.
    fn concrete_namesakes(&self, method: Symbol) -> Vec<Symbol> {
        self.namesakes(method).iter().copied().filter(|&it| !self.has_flag(it, Flags::ABSTRACT)).collect()
    }

    fn namesakes(&self, method: Symbol) -> Arc<[Symbol]> {
        self.candidates(self.name(method), self.definition(method).namespaces, Reach::Member)
    }

    fn owners_and_embedders(&self, methods: Vec<Symbol>) -> Vec<Symbol> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<Symbol> =
            methods.into_iter().filter_map(|it| self.ask(|| self.class_of(it))?).collect();
        found.retain(|&owner| seen.insert(owner));
        let embedders: Vec<Symbol> = found.iter().flat_map(|&owner| self.declared_subtypes(owner)).collect();
        found.extend(embedders.into_iter().filter(|&embedder| seen.insert(embedder)));
        found.retain(|&it| self.facts(it.file).is_symbol(it.id));
        found
    }
}
