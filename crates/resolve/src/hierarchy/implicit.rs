//! Interfaces that a type implements by having their methods, without naming them.

use crowfly_facts::{Flags, Kind, Spaces};
use rustc_hash::FxHashSet;

use crate::Symbol;
use crate::candidates::Reach;
use crate::evaluator::Evaluator;
use crate::overloads::Fit;
use crate::types::Bindings;

impl<'p> Evaluator<'p> {
    /// The named types that have every method of an interface.
    pub(super) fn implementers(&self, contract: Symbol) -> Vec<Symbol> {
        let required = self.methods(contract);
        let namesakes = required.iter().map(|&method| self.namesakes(method, false));
        let rarest = namesakes.min_by_key(Vec::len).unwrap_or_default();
        let mut found = self.owners_and_embedders(rarest);
        found.retain(|&it| {
            self.definition(it).kind != Kind::Interface && self.implements(it, contract) == Fit::Yes
        });
        found
    }

    /// The named interfaces of the project whose every method a type has.
    pub(super) fn implemented(&self, class: Symbol) -> Vec<Symbol> {
        let declared = self.methods(class).into_iter().flat_map(|method| self.namesakes(method, true));
        let mut found = self.owners_and_embedders(declared.collect());
        found.retain(|&it| {
            self.definition(it).kind == Kind::Interface && self.implements(class, it) == Fit::Yes
        });
        found
    }

    /// The methods of interfaces that a method answers for.
    pub(super) fn satisfied(&self, method: Symbol) -> Vec<Symbol> {
        let mut found = self.namesakes(method, true);
        found.retain(|&required| self.satisfies(method, required));
        found
    }

    /// The methods that answer for the method of an interface.
    pub(super) fn satisfiers(&self, required: Symbol) -> Vec<Symbol> {
        let mut found = self.namesakes(required, false);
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
                && self.implements(embedder, contract) > Fit::No
        };
        self.has_flag(required, Flags::ABSTRACT)
            && !self.has_flag(method, Flags::ABSTRACT)
            && self.tracker.ask(|| self.has_same_signature(method, required)).unwrap_or(true)
            && (self.implements(class, contract) > Fit::No
                || self.declared_subtypes(class).into_iter().any(inherits_it))
    }

    /// An embedded type of a library may have any method.
    fn implements(&self, class: Symbol, contract: Symbol) -> Fit {
        let fit = |required: Symbol| match self.nearest_method(class, self.name(required)) {
            Some(method) => Fit::when(self.has_same_signature(method, required)),
            None if self.foreign_bases(class).next().is_some() => Fit::Maybe,
            None => Fit::No,
        };
        self.tracker.ask(|| Fit::of_all(self.methods(contract).into_iter().map(fit))).unwrap_or(Fit::Maybe)
    }

    fn has_same_signature(&self, ours: Symbol, theirs: Symbol) -> bool {
        let unbound = Bindings::default();
        self.definition(ours).kind == Kind::Method
            && self.has_same_parameters((ours, &unbound), (theirs, &unbound))
            && self.has_same_result(ours, theirs)
    }

    /// The methods that a type has or inherits.
    fn methods(&self, class: Symbol) -> Vec<Symbol> {
        let lineage = self.lineage(class);
        let members = lineage.ancestors.iter().flat_map(|it| self.members_of(it.holder));
        members.filter(|&it| self.definition(it).kind == Kind::Method).collect()
    }

    fn nearest_method(&self, class: Symbol, name: &str) -> Option<Symbol> {
        let lineage = self.lineage(class);
        lineage
            .ancestors
            .iter()
            .find_map(|it| self.own_members(it.holder, name, Spaces::all()).first().copied())
    }

    /// The project's methods of the same name: those of interfaces, or the others.
    fn namesakes(&self, method: Symbol, are_abstract: bool) -> Vec<Symbol> {
        let named = self.candidates(self.name(method), self.definition(method).spaces, Reach::Member);
        named.iter().copied().filter(|&it| self.has_flag(it, Flags::ABSTRACT) == are_abstract).collect()
    }

    fn owners_and_embedders(&self, methods: Vec<Symbol>) -> Vec<Symbol> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<Symbol> =
            methods.into_iter().filter_map(|it| self.tracker.ask(|| self.class_of(it))?).collect();
        found.retain(|&owner| seen.insert(owner));
        let embedders: Vec<Symbol> = found.iter().flat_map(|&owner| self.declared_subtypes(owner)).collect();
        found.extend(embedders.into_iter().filter(|&embedder| seen.insert(embedder)));
        found.retain(|&it| self.facts(it.file).is_symbol(it.id));
        found
    }
}
