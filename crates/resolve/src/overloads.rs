//! Choosing among overloads by the number and types of arguments.

mod conversions;
mod fit;

use crowfly_facts::{Flags, Kind};

use crate::calls::{Callee, Passed, Slot};
use crate::evaluator::Evaluator;
use crate::types::{Bindings, Signature, Site, Type};
use crate::{FileId, Symbol};

pub(crate) use fit::Fit;

/// Comparing every pair takes too long beyond this many, and the call stays ambiguous.
const MAX_RIVALS: usize = 64;

/// One way that a signature could take a call's arguments.
struct Reading<'a, 'p> {
    signature: &'a Signature<'p>,
    /// The type for each argument and, if the last parameter is spread, for one more.
    expected: Vec<Type<'p>>,
    fits: Vec<Fit>,
    /// The last parameter takes arguments one by one, rather than as one collection.
    is_spread: bool,
}

impl Reading<'_, '_> {
    /// An overload of an earlier phase wins, however specific the others are.
    fn phase(&self) -> (bool, bool) {
        (self.is_spread, !self.is_spread && self.fits.contains(&Fit::Boxed))
    }
}

impl<'p> Evaluator<'p> {
    /// Drops the overloads that the file `from` may not call, unless that is all of them.
    pub(crate) fn accessible(&self, mut all: Vec<Signature<'p>>, from: FileId) -> Vec<Signature<'p>> {
        let package = |file| self.facts(file).package.map(|package| &self.facts(file)[package]);
        let is_accessible = |it: &Signature| {
            it.symbol.file == from
                || !self.has_flag(it.symbol, Flags::PRIVATE)
                    && (!self.has_flag(it.symbol, Flags::PACKAGE_PRIVATE)
                        || package(it.symbol.file) == package(from))
        };
        if self.dialect.overloads_are_symbols && !self.dialect.has_linkage && all.iter().any(is_accessible) {
            all.retain(is_accessible);
        }
        all
    }

    /// Whether a call does not suit the only method that it could mean, whose class inherits from a
    /// library that may have another of the name.
    pub(crate) fn may_call_unseen_overload(&self, method: Symbol, call: Site) -> bool {
        let is_open = self.dialect.overloads_are_symbols
            && !self.dialect.has_linkage
            && self.definition(method).kind == Kind::Method
            && !self.is_prelude(method)
            && self.has_foreign_base(method);
        let suits = |callee: &Callee<'p>| {
            let Callee::Known(signatures) = callee else { return true };
            let arguments = self.arguments(call);
            signatures
                .iter()
                .any(|it| self.takes_count(it, &arguments) && self.readings(it, &arguments).next().is_some())
        };
        is_open && !self.callees(call).iter().any(suits)
    }

    /// The signatures that the arguments may select; more than one if they cannot tell.
    pub(crate) fn choose_overloads(
        &self,
        all: Vec<Signature<'p>>,
        arguments: &[Passed<'p>],
    ) -> Vec<Signature<'p>> {
        let rivals = self.countable(all, arguments);
        if rivals.len() <= 1 {
            return rivals;
        }
        if self.dialect.pointer_class.is_some() {
            return self.best_converting(rivals, arguments);
        }
        if self.dialect.dynamic && !self.dialect.overloads_are_symbols {
            let first = rivals.iter().find(|it| self.reading(it, arguments, true).is_some());
            return first.or(rivals.last()).cloned().into_iter().collect();
        }
        let readings: Vec<Reading> = rivals.iter().flat_map(|it| self.readings(it, arguments)).collect();
        let chosen: Vec<Signature> = self.unbeaten(&readings, arguments).into_iter().cloned().collect();
        if chosen.is_empty() { rivals } else { chosen }
    }

    /// The signatures that take this many arguments, unless that is none, and are not overridden.
    pub(crate) fn countable(
        &self,
        mut all: Vec<Signature<'p>>,
        arguments: &[Passed<'p>],
    ) -> Vec<Signature<'p>> {
        prefer(&mut all, |it| self.takes_count(it, arguments));
        if self.dialect.has_linkage && all.len() <= MAX_RIVALS {
            self.without_hidden_or_repeated(all)
        } else if self.dialect.overloads_are_symbols && all.len() <= MAX_RIVALS {
            self.without_overridden(all)
        } else {
            all
        }
    }

    /// With linkage, a class's overloads hide those of its bases, and a function may be declared twice.
    fn without_hidden_or_repeated(&self, all: Vec<Signature<'p>>) -> Vec<Signature<'p>> {
        let mut kept: Vec<Signature> = Vec::new();
        for further in all {
            let hides = |nearer: &Signature<'p>| {
                let (ours, theirs) = (self.member_of(nearer.symbol), self.member_of(further.symbol));
                let inherits = |class| {
                    self.has_flag(class, Flags::OPTIONAL)
                        && !self.has_same_types(
                            (nearer.symbol, &nearer.bindings),
                            (further.symbol, &further.bindings),
                        )
                };
                match ours == theirs {
                    true => self.is_same_function(nearer.symbol, further.symbol),
                    false => !ours.is_some_and(inherits),
                }
            };
            if !kept.iter().any(hides) {
                kept.push(further);
            }
        }
        kept
    }

    /// Signatures come nearest first, so one that repeats an earlier one's parameters is overridden.
    fn without_overridden(&self, all: Vec<Signature<'p>>) -> Vec<Signature<'p>> {
        let mut kept: Vec<Signature> = Vec::new();
        for further in all {
            let overrides = |nearer: &Signature<'p>| {
                self.member_of(nearer.symbol) != self.member_of(further.symbol)
                    && self.has_same_parameters(
                        (nearer.symbol, &nearer.bindings),
                        (further.symbol, &further.bindings),
                    )
            };
            if !kept.iter().any(overrides) {
                kept.push(further);
            }
        }
        kept
    }

    fn readings<'a>(
        &self,
        signature: &'a Signature<'p>,
        arguments: &[Passed<'p>],
    ) -> impl Iterator<Item = Reading<'a, 'p>> + use<'a, 'p> {
        let is_variadic = self.parameters(signature).any(|it| self.has_flag(it, Flags::VARIADIC));
        let is_fixed = !is_variadic || self.parameters(signature).count() == arguments.len();
        let reading =
            |applies: bool, is_spread| applies.then(|| self.reading(signature, arguments, is_spread))?;
        reading(is_fixed, false).into_iter().chain(reading(is_variadic, true))
    }

    /// None if an argument surely does not fit.
    fn reading<'a>(
        &self,
        signature: &'a Signature<'p>,
        arguments: &[Passed<'p>],
        is_spread: bool,
    ) -> Option<Reading<'a, 'p>> {
        let bindings = self.call_bindings(signature);
        let taken_by = |parameter: Symbol| match is_spread {
            true => self.parameter_type(parameter, &bindings),
            false => self.whole_parameter_type(parameter, &bindings),
        };
        let mut reading = Reading { signature, expected: Vec::new(), fits: Vec::new(), is_spread };
        for argument in arguments {
            let parameter = self.parameter_for(signature, argument.slot);
            let expected = parameter.map_or(Type::Unknown, taken_by);
            reading.fits.push(Some(self.fit(&argument.value, &expected)).filter(|&fit| fit > Fit::No)?);
            reading.expected.push(expected);
        }
        reading.expected.extend(self.parameters(signature).last().filter(|_| is_spread).map(taken_by));
        Some(reading)
    }

    /// The type that a parameter takes a value as. An array that has a variadic parameter to itself
    /// is the whole of it.
    pub(crate) fn taken_as(
        &self,
        parameter: Symbol,
        bindings: &Bindings<'p>,
        value: &Type<'p>,
        is_alone: bool,
    ) -> Type<'p> {
        if is_alone
            && self.dialect.overloads_are_symbols
            && self.has_flag(parameter, Flags::VARIADIC)
            && !value.is_vague()
        {
            let whole = self.whole_parameter_type(parameter, bindings);
            if self.fit(value, &whole) > Fit::No {
                return whole;
            }
        }
        self.parameter_type(parameter, bindings)
    }

    fn unbeaten<'a>(&self, readings: &[Reading<'a, 'p>], arguments: &[Passed<'p>]) -> Vec<&'a Signature<'p>> {
        let is_beaten = |loser: &Reading<'a, 'p>| {
            readings.len() <= MAX_RIVALS && readings.iter().any(|winner| self.beats(winner, loser, arguments))
        };
        let mut chosen: Vec<&Signature> =
            readings.iter().filter(|it| !is_beaten(it)).map(|it| it.signature).collect();
        chosen.dedup_by_key(|it| std::ptr::from_ref(*it));
        chosen
    }

    /// Whether `winner` applies whenever `loser` does, and is then preferred.
    fn beats(&self, winner: &Reading<'_, 'p>, loser: &Reading<'_, 'p>, arguments: &[Passed<'p>]) -> bool {
        let is_sure = |(index, &fit): (usize, &Fit)| {
            let expected = &winner.expected[index];
            fit > Fit::Maybe || *expected == loser.expected[index] && *expected != Type::Unknown
        };
        if std::ptr::eq(winner, loser) || !winner.fits.iter().enumerate().all(is_sure) {
            return false;
        }
        if winner.phase() != loser.phase() {
            return winner.phase() < loser.phase();
        }
        // Where overloads are not symbols, equal ones are variants, and the first speaks for all.
        let is_earlier =
            !self.dialect.overloads_are_symbols && std::ptr::from_ref(winner) < std::ptr::from_ref(loser);
        self.is_as_specific(winner, loser, arguments)
            && (is_earlier || !self.is_as_specific(loser, winner, arguments))
    }

    fn is_as_specific(
        &self,
        ours: &Reading<'_, 'p>,
        theirs: &Reading<'_, 'p>,
        arguments: &[Passed<'p>],
    ) -> bool {
        ours.expected.iter().zip(&theirs.expected).enumerate().all(|(index, (ours, theirs))| {
            let is_callback = arguments.get(index).is_some_and(|it| matches!(it.value, Type::Function(_)));
            ours == theirs
                || self.fit(&self.erased(ours), theirs) == Fit::Yes
                || is_callback
                    && self.wants_result(ours) == Some(true)
                    && self.wants_result(theirs) == Some(false)
        })
    }

    fn erased(&self, declared: &Type<'p>) -> Type<'p> {
        crate::substitution::replace_variables(declared, &Type::Parameter)
    }

    /// Whether every argument has a parameter, and every required parameter an argument.
    fn takes_count(&self, signature: &Signature<'p>, arguments: &[Passed<'p>]) -> bool {
        if arguments.iter().any(|it| it.slot == Slot::Anywhere) {
            return true;
        }
        let filled: Option<Vec<Symbol>> =
            arguments.iter().map(|it| self.parameter_for(signature, it.slot)).collect();
        let mut required =
            self.parameters(signature).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
        filled.is_some_and(|filled| required.all(|parameter| filled.contains(&parameter)))
    }
}

/// Keeps only the preferred items, if there are any.
pub(crate) fn prefer<T>(items: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&is_preferred) {
        items.retain(is_preferred);
    }
}
