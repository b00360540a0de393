//! Choosing among overloads by the number and types of arguments.

use crowfly_facts::{Flags, Kind};

use crate::calls::{Passed, Slot};
use crate::evaluator::Evaluator;
use crate::types::{Signature, Type};
use crate::{Conversion, Inheritance, Symbol};

/// How well a value suits a declared type, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    /// Too little is known to say.
    Maybe,
    /// Through a conversion of last resort.
    Boxed,
    Yes,
}

impl Fit {
    fn when(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl<'p> Evaluator<'p> {
    /// The signatures that the arguments may select; more than one if they cannot tell.
    pub(crate) fn choose_overloads(
        &self,
        all: Vec<Signature<'p>>,
        arguments: &[Passed<'p>],
    ) -> Vec<Signature<'p>> {
        let countable: Vec<&Signature> = all.iter().filter(|it| self.takes_count(it, arguments)).collect();
        if let [only] = countable[..] {
            return vec![only.clone()];
        }
        let rated = countable.iter().map(|&it| (it, self.fit_arguments(it, arguments)));
        let fitting: Vec<(&Signature, Fit)> = rated.filter(|(_, fit)| *fit > Fit::No).collect();
        let are_symbols = self.dialect.overloads_are_symbols || !self.dialect.dynamic;
        match (fitting.first(), are_symbols) {
            (Some((first, _)), false) => vec![(*first).clone()],
            (None, false) => countable.last().copied().or(all.last()).cloned().into_iter().collect(),
            (None, true) if countable.is_empty() => all,
            (None, true) => countable.into_iter().cloned().collect(),
            (Some(_), true) => self.most_specific(&fitting, arguments),
        }
    }

    /// Drops each signature that one which surely fits is better than.
    fn most_specific(
        &self,
        fitting: &[(&Signature<'p>, Fit)],
        arguments: &[Passed<'p>],
    ) -> Vec<Signature<'p>> {
        let phase = |(signature, fit): (&Signature<'p>, Fit)| {
            (self.parameters(signature).any(|it| self.has_flag(it, Flags::VARIADIC)), fit == Fit::Boxed)
        };
        let beats = |winner: usize, loser: usize| {
            let (ours, theirs) = (fitting[winner], fitting[loser]);
            let is_narrower = self.is_as_specific(ours.0, theirs.0, arguments);
            let is_wider = self.is_as_specific(theirs.0, ours.0, arguments);
            match () {
                // The same parameters further up the lineage are overridden.
                () if is_narrower && is_wider && phase(ours).0 == phase(theirs).0 => winner < loser,
                () if ours.1 == Fit::Maybe => false,
                () if phase(ours) != phase(theirs) => phase(ours) < phase(theirs),
                () => is_narrower,
            }
        };
        let unbeaten =
            (0..fitting.len()).filter(|&it| !(0..fitting.len()).any(|other| other != it && beats(other, it)));
        let chosen: Vec<Signature> = unbeaten.map(|index| fitting[index].0.clone()).collect();
        if chosen.is_empty() { fitting.iter().map(|(it, _)| (*it).clone()).collect() } else { chosen }
    }

    fn is_as_specific(&self, ours: &Signature<'p>, theirs: &Signature<'p>, arguments: &[Passed<'p>]) -> bool {
        arguments.iter().all(|argument| {
            match (self.expected(ours, argument.slot), self.expected(theirs, argument.slot)) {
                (Some(ours), Some(theirs)) => {
                    ours == theirs || self.fit(&self.erased(&ours), &theirs) == Fit::Yes
                }
                _ => false,
            }
        })
    }

    fn erased(&self, declared: &Type<'p>) -> Type<'p> {
        match declared {
            Type::Variable(variable) => self.bound(*variable),
            _ => declared.clone(),
        }
    }

    fn expected(&self, signature: &Signature<'p>, slot: Slot<'p>) -> Option<Type<'p>> {
        Some(self.parameter_type(self.parameter_for(signature, slot)?, &self.call_bindings(signature)))
    }

    /// Whether every argument has a parameter, and every required parameter an argument.
    pub(crate) fn takes_count(&self, signature: &Signature<'p>, arguments: &[Passed<'p>]) -> bool {
        if arguments.iter().any(|it| it.slot == Slot::Anywhere) {
            return true;
        }
        let filled: Option<Vec<Symbol>> =
            arguments.iter().map(|it| self.parameter_for(signature, it.slot)).collect();
        let mut required =
            self.parameters(signature).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
        filled.is_some_and(|filled| required.all(|parameter| filled.contains(&parameter)))
    }

    fn fit_arguments(&self, signature: &Signature<'p>, arguments: &[Passed<'p>]) -> Fit {
        let fit = |argument: &Passed<'p>| {
            let Some(parameter) = self.parameter_for(signature, argument.slot) else { return Fit::Maybe };
            let one =
                self.fit(&argument.value, &self.parameter_type(parameter, &self.call_bindings(signature)));
            match self.definition(parameter).value.filter(|_| self.has_flag(parameter, Flags::VARIADIC)) {
                Some(all) if !self.dialect.dynamic => {
                    one.max(self.fit(&argument.value, &self.value(parameter.site(all))))
                }
                _ => one,
            }
        };
        arguments.iter().map(fit).min().unwrap_or(Fit::Yes)
    }

    /// How well a value of type `actual` suits the type `declared`.
    pub(crate) fn fit(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        if actual == declared && *actual != Type::Unknown {
            return Fit::Yes;
        }
        self.nested(|| self.fit_expanded(&self.expand(actual), &self.expand(declared))).unwrap_or(Fit::Maybe)
    }

    fn fit_expanded(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        match (actual, declared) {
            (_, Type::Variable(variable)) => {
                self.bases(*variable).map(|it| self.fit(actual, &it)).min().unwrap_or(Fit::Yes)
            }
            (_, Type::Instance(class, _)) if Some(*class) == self.builtin_class(self.dialect.root_class) => {
                Fit::Yes
            }
            (Type::Unknown | Type::Never | Type::Variable(_), _) | (_, Type::Unknown) => Fit::Maybe,
            (Type::Null, Type::Null) => Fit::Yes,
            (Type::Null, _) => Fit::Maybe,
            (_, Type::Null | Type::Never) => Fit::No,
            (Type::Union(arms), _) => {
                let fits = arms.iter().map(|arm| self.fit(arm, declared));
                let (worst, best) =
                    fits.fold((Fit::Yes, Fit::No), |(worst, best), fit| (worst.min(fit), best.max(fit)));
                if worst == Fit::No { best.min(Fit::Maybe) } else { worst }
            }
            (_, Type::Union(arms)) => arms.iter().map(|arm| self.fit(actual, arm)).max().unwrap_or(Fit::No),
            (_, Type::Intersection(parts)) => {
                parts.iter().map(|part| self.fit(actual, part)).min().unwrap_or(Fit::Yes)
            }
            (Type::Intersection(parts), _) => {
                parts.iter().map(|part| self.fit(part, declared)).max().unwrap_or(Fit::No)
            }
            (Type::Literal(..), Type::Literal(..)) => Fit::when(actual == declared),
            (Type::Instance(class, _), Type::Literal(literal, _)) if class == literal => Fit::Maybe,
            (Type::Foreign(ours), Type::Foreign(theirs))
                if ours.name == theirs.name && !ours.name.is_empty() =>
            {
                Fit::Yes
            }
            (Type::Foreign(_), Type::Instance(class, _))
                if !self.is_prelude(*class) && !self.is_structural(*class) =>
            {
                Fit::No
            }
            (Type::Foreign(_), _) | (_, Type::Parameter(_)) => Fit::Maybe,
            (Type::Function(_), _) => self.fit_function(actual, declared),
            (Type::Class(ours), Type::Class(theirs)) => self.fit(ours, theirs),
            (Type::Class(_), _) => Fit::Maybe,
            (Type::Tuple(ours), Type::Tuple(theirs)) if ours.len() == theirs.len() => ours
                .iter()
                .zip(theirs.iter())
                .map(|(ours, theirs)| self.fit(ours, theirs))
                .min()
                .unwrap_or(Fit::Yes),
            (Type::Parameter(_) | Type::Literal(..) | Type::Tuple(_), _) => {
                self.fit(&self.apparent(actual), declared)
            }
            (Type::Instance(ours, _), Type::Instance(theirs, _)) => self.fit_class(*ours, *theirs),
            (Type::Instance(ours, _), Type::Foreign(_)) => {
                if self.lineage(*ours).has_foreign_base || self.dialect.dynamic {
                    Fit::Maybe
                } else {
                    Fit::No
                }
            }
            (Type::Instance(..), Type::Function(_)) => {
                Fit::when(!self.signatures_of(actual, false).is_empty())
            }
            (Type::Instance(..), Type::Tuple(_)) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    fn fit_function(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        let expected = self.callback_signatures(declared);
        let (Some(expected), Type::Function(given)) = (expected.first(), actual) else {
            return if matches!(declared, Type::Foreign(_)) { Fit::Maybe } else { Fit::No };
        };
        let is_guard = |it: &Signature| self.has_flag(it.symbol, Flags::TYPE_GUARD);
        let is_lambda = |it: &Signature| self.definition(it.symbol).spaces.is_empty();
        let arity = self.parameters(expected).count();
        Fit::when(given.iter().any(|it| {
            (is_guard(it) || !is_guard(expected))
                && (self.dialect.dynamic || !is_lambda(it) || self.parameters(it).count() == arity)
        }))
    }

    fn fit_class(&self, ours: Symbol, theirs: Symbol) -> Fit {
        if self.inherits(ours, theirs) {
            return Fit::Yes;
        }
        let lineage = self.lineage(ours);
        let are_builtin = self.is_prelude(ours) && self.is_prelude(theirs);
        match self.rules.conversion(self.name(ours), self.name(theirs)).filter(|_| are_builtin) {
            Some(Conversion::Widening) => Fit::Yes,
            Some(Conversion::Boxing) => Fit::Boxed,
            None if lineage.has_unknown_base => Fit::Maybe,
            None if self.is_structural(theirs) => self.fit_members(ours, theirs),
            None if lineage.has_foreign_base && self.is_prelude(theirs) && !are_builtin => Fit::Maybe,
            None => Fit::No,
        }
    }

    fn is_structural(&self, class: Symbol) -> bool {
        matches!(self.definition(class).kind, Kind::Interface | Kind::Object)
            && (self.dialect.dynamic || self.dialect.inheritance == Inheritance::Embedding)
    }

    /// Whether a class has every member that an interface requires, going by names.
    fn fit_members(&self, ours: Symbol, contract: Symbol) -> Fit {
        let lineage = self.lineage(ours);
        let has = |name| {
            lineage
                .ancestors
                .iter()
                .any(|it| !self.own_members(it.holder, name, crowfly_facts::Spaces::all()).is_empty())
        };
        let mut required =
            self.members_of(contract).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::UNSPELLED));
        match required.all(|member| has(self.name(member))) {
            true => Fit::Yes,
            false if lineage.has_foreign_base && !self.is_prelude(ours) => Fit::Maybe,
            false => Fit::No,
        }
    }
}
