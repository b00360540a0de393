//! Java overload resolution (§15.12.2): three phases of applicability, then the most specific method.
//!
//! Given `f(long)`, `f(Integer)` and `f(int...)`, `f(1)` runs the first, which needs neither boxing
//! nor variable arity.

use crowfly_resolve::semantics::without_hidden;
use std::cmp::Ordering;

use crowfly_facts::Flags;
use crowfly_resolve::semantics::{
    Argument, Assignable, Call, Candidate, Match, Overloading, Signature, Type, Types, Variadic, prefer,
};
use crowfly_resolve::{FileId, Symbol, narrow_context};

pub(super) struct MostSpecificMethod<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(MostSpecificMethod: Types);

/// A method that is applicable in an earlier phase wins, however specific the others are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    /// §15.12.2.2.
    Strict,
    /// §15.12.2.3: with boxing.
    Loose,
    /// §15.12.2.4.
    VariableArity,
}

pub(super) struct Applicable<'p> {
    phase: Phase,
    /// With variable arity it expects one more argument than there are, since §15.12.2.5 compares that too.
    matched: Match<'p>,
    /// For each argument, whether it is a lambda or method reference.
    are_functions: Vec<bool>,
}

impl<'p> Overloading<'p> for MostSpecificMethod<'_, 'p> {
    type Rank = Applicable<'p>;

    /// §15.12.2.1: the potentially applicable methods.
    fn shortlist(&self, mut all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        if let Some(site) = call.site() {
            prefer(&mut all, |it| self.is_accessible(it.symbol, site.file));
        }
        without_hidden(self.by_arity(all, call), |nearer, further| {
            self.member_of(nearer.symbol) != self.member_of(further.symbol)
                && self.has_same_parameters(nearer, further)
        })
    }

    fn candidates(
        &self,
        overloads: &[Signature<'p>],
        arguments: &[Argument<'p>],
    ) -> Vec<Candidate<Applicable<'p>>> {
        let mut candidates = Vec::new();
        for (overload, signature) in overloads.iter().enumerate() {
            let is_variadic = self.parameters(signature).any(|it| self.has_flag(it, Flags::VARIADIC));
            let is_fixed = !is_variadic || self.parameters(signature).count() == arguments.len();
            let ways = [is_fixed.then_some(Variadic::Whole), is_variadic.then_some(Variadic::Spread)];
            let applicable = ways.into_iter().filter_map(|way| self.applicable(signature, arguments, way?));
            candidates.extend(applicable.map(|rank| Candidate { overload, rank }));
        }
        candidates
    }

    fn is_better(&self, winner: &Candidate<Applicable<'p>>, loser: &Candidate<Applicable<'p>>) -> bool {
        let (winner, loser) = (&winner.rank, &loser.rank);
        winner.matched.applies_with(&loser.matched)
            && match winner.phase.cmp(&loser.phase) {
                Ordering::Equal => {
                    self.is_as_specific_as(winner, loser) && !self.is_as_specific_as(loser, winner)
                }
                order => order == Ordering::Less,
            }
    }
}

impl<'p> MostSpecificMethod<'_, 'p> {
    /// §6.6.1.
    fn is_accessible(&self, method: Symbol, from: FileId) -> bool {
        let package = |file| self.facts(file).package.map(|package| &self.facts(file)[package]);
        method.file == from
            || !self.has_flag(method, Flags::PRIVATE)
                && (!self.has_flag(method, Flags::PACKAGE_PRIVATE) || package(method.file) == package(from))
    }

    fn applicable(
        &self,
        signature: &Signature<'p>,
        arguments: &[Argument<'p>],
        variadic: Variadic,
    ) -> Option<Applicable<'p>> {
        let mut matched = self.match_arguments(signature, arguments, variadic)?;
        let phase = match variadic {
            Variadic::Spread => {
                let last = self.parameters(signature).last();
                matched
                    .expected
                    .extend(last.map(|it| self.parameter_type(it, &self.call_bindings(signature))));
                Phase::VariableArity
            }
            Variadic::Whole if matched.assignable.contains(&Assignable::Converted) => Phase::Loose,
            Variadic::Whole => Phase::Strict,
        };
        let are_functions = arguments.iter().map(|it| matches!(it.value, Type::Function(_))).collect();
        Some(Applicable { phase, matched, are_functions })
    }

    /// §15.12.2.5. For a lambda, a function type that keeps the result beats one that drops it.
    fn is_as_specific_as(&self, ours: &Applicable<'p>, theirs: &Applicable<'p>) -> bool {
        let drops_result =
            |declared| self.callback_signatures(declared).first().map(|it| self.returns_nothing(it));
        let mut pairs = ours.matched.expected.iter().zip(&theirs.matched.expected).enumerate();
        pairs.all(|(index, (left, right))| {
            self.is_as_specific(left, right)
                || ours.are_functions.get(index) == Some(&true)
                    && drops_result(left) == Some(false)
                    && drops_result(right) == Some(true)
        })
    }
}
