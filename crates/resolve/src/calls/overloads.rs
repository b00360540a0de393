//! The skeleton of overload resolution, which every language fills in.
//!
//! 1. **Shortlist** by the shape of the call alone. Most calls end here, before any argument is
//!    evaluated. That matters, since the type of a lambda waits for this very choice.
//! 2. Find the **candidates**: each way that a signature is applicable to the arguments' types.
//! 3. **Rank** them in pairs. One drops out only if another is better whatever the unknown types
//!    turn out to be.
//!
//! Several may be left, and then the call is ambiguous. If none is applicable the whole shortlist
//! stays, since our knowledge is likelier to be at fault than the code.

use crate::Symbol;
use crate::calls::Argument;
use crate::context::{Evaluator, Types};
use crate::types::assignability::Assignable;
use crate::types::substitution::replace_variables;
use crate::types::{Bindings, Signature, Site, Type};

/// Comparing every pair takes too long beyond this many, and the call stays ambiguous.
pub const MAX_CANDIDATES: usize = 64;

/// The call that overloads are chosen for.
#[derive(Clone, Copy)]
pub enum Call<'a, 'p> {
    /// The one at a site.
    Written(&'a Evaluator<'a, 'p>, Site),
    /// One that the code only implies, with these arguments.
    Implied(&'a [Argument<'p>]),
}

impl<'p> Call<'_, 'p> {
    /// Its arguments.
    pub fn arguments(self) -> Vec<Argument<'p>> {
        match self {
            Self::Written(cx, site) => cx.arguments(site),
            Self::Implied(arguments) => arguments.to_vec(),
        }
    }

    /// Its arguments, without evaluating any.
    pub fn shape(self) -> Vec<Argument<'p>> {
        match self {
            Self::Written(cx, site) => cx.some_arguments(site, |_| false),
            Self::Implied(arguments) => arguments.to_vec(),
        }
    }

    /// Where it is written.
    pub fn site(self) -> Option<Site> {
        match self {
            Self::Written(_, site) => Some(site),
            Self::Implied(_) => None,
        }
    }
}

/// One way that a signature is applicable to a call.
pub struct Candidate<T> {
    /// The position of the signature among the overloads.
    pub overload: usize,
    /// What the language ranks it by.
    pub rank: T,
}

/// A language's applicability and ranking of overloads.
pub trait Overloading<'p> {
    /// What a candidate is ranked by.
    type Rank;

    /// Drops the overloads that the shape of the call rules out, unless that is all of them.
    fn shortlist(&self, all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>>;

    /// The ways that the overloads are applicable, in the order of the overloads.
    fn candidates(
        &self,
        overloads: &[Signature<'p>],
        arguments: &[Argument<'p>],
    ) -> Vec<Candidate<Self::Rank>>;

    /// Whether `winner` applies whenever `loser` does, and is then preferred.
    fn is_better(&self, winner: &Candidate<Self::Rank>, loser: &Candidate<Self::Rank>) -> bool;

    /// Narrows the overloads that the types of the arguments could not tell apart.
    fn break_tie(&self, tied: Vec<Signature<'p>>, _call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        tied
    }

    /// The overloads that a call may run.
    fn resolve(&self, all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        let shortlist = self.shortlist(all, call);
        if shortlist.len() <= 1 {
            return shortlist;
        }
        let best = self.best(&shortlist, &call.arguments());
        let left = if best.is_empty() { shortlist } else { best };
        if left.len() > 1 { self.break_tie(left, call) } else { left }
    }

    /// The overloads that are applicable and that no other beats.
    fn best(&self, overloads: &[Signature<'p>], arguments: &[Argument<'p>]) -> Vec<Signature<'p>> {
        let candidates = self.candidates(overloads, arguments);
        let is_beaten = |loser: &Candidate<Self::Rank>| {
            candidates.len() <= MAX_CANDIDATES
                && candidates
                    .iter()
                    .any(|winner| !std::ptr::eq(winner, loser) && self.is_better(winner, loser))
        };
        let mut best: Vec<usize> =
            candidates.iter().filter(|it| !is_beaten(it)).map(|it| it.overload).collect();
        best.dedup();
        best.into_iter().map(|position| overloads[position].clone()).collect()
    }
}

/// Keeps only the preferred items, if there are any.
pub fn prefer<T>(items: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&is_preferred) {
        items.retain(is_preferred);
    }
}

/// Overloads come nearest first. Drops each that a nearer one `hides`.
pub fn without_hidden<'p>(
    all: Vec<Signature<'p>>,
    hides: impl Fn(&Signature<'p>, &Signature<'p>) -> bool,
) -> Vec<Signature<'p>> {
    if all.len() > MAX_CANDIDATES {
        return all;
    }
    let mut kept: Vec<Signature> = Vec::new();
    for further in all {
        if !kept.iter().any(|nearer| hides(nearer, &further)) {
            kept.push(further);
        }
    }
    kept
}

/// How a variadic parameter takes its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variadic {
    /// As one collection.
    Whole,
    /// One by one.
    Spread,
}

/// How the arguments of a call meet the parameters of a signature, for ranking by assignability.
#[derive(Clone, Default)]
pub struct Match<'p> {
    /// For each argument, the type of its parameter.
    pub expected: Vec<Type<'p>>,
    /// For each argument, whether it is assignable to that. None is surely not.
    pub assignable: Vec<Assignable>,
}

impl Match<'_> {
    /// Whether it applies whenever `other` does.
    pub fn applies_with(&self, other: &Self) -> bool {
        let pairs = self.expected.iter().zip(&other.expected);
        pairs
            .zip(&self.assignable)
            .all(|((ours, theirs), &it)| it > Assignable::Maybe || ours == theirs && *ours != Type::Unknown)
    }
}

impl<'p> Types<'_, 'p> {
    /// Keeps the overloads that take as many arguments as the call has, unless that is none.
    pub fn by_arity(&self, mut all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        let shape = call.shape();
        prefer(&mut all, |it| self.takes_count(it, &shape));
        all
    }

    /// The type that a parameter has for an argument.
    pub fn expected_by(&self, parameter: Symbol, bindings: &Bindings<'p>, variadic: Variadic) -> Type<'p> {
        match variadic {
            Variadic::Whole => self.whole_parameter_type(parameter, bindings),
            Variadic::Spread => self.parameter_type(parameter, bindings),
        }
    }

    /// Pairs arguments with parameters; none if an argument is surely not assignable.
    pub fn match_arguments(
        &self,
        signature: &Signature<'p>,
        arguments: &[Argument<'p>],
        variadic: Variadic,
    ) -> Option<Match<'p>> {
        let bindings = self.call_bindings(signature);
        let mut matched = Match::default();
        for argument in arguments {
            let parameter = self.parameter_for(signature, argument.slot);
            let expected = parameter.map_or(Type::Unknown, |it| self.expected_by(it, &bindings, variadic));
            matched.assignable.push(self.assignable(&argument.value, &expected).unless_no()?);
            matched.expected.push(expected);
        }
        Some(matched)
    }

    /// Whether all that a parameter of type `ours` takes, one of type `theirs` takes too.
    pub fn is_as_specific(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        ours == theirs
            || self.assignable(&replace_variables(ours, &Type::Parameter), theirs) == Assignable::Yes
    }
}

/// The default where types are dynamic: overloads are tried in the order that they are written, and
/// the last takes what no other does.
pub(crate) struct FirstMatch<'e, 'p> {
    pub(crate) cx: &'e Types<'e, 'p>,
}

impl<'p> Overloading<'p> for FirstMatch<'_, 'p> {
    type Rank = ();

    fn shortlist(&self, all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        self.cx.by_arity(all, call)
    }

    fn candidates(&self, overloads: &[Signature<'p>], arguments: &[Argument<'p>]) -> Vec<Candidate<()>> {
        let first = overloads
            .iter()
            .position(|it| self.cx.match_arguments(it, arguments, Variadic::Spread).is_some());
        Vec::from_iter(
            first.or(overloads.len().checked_sub(1)).map(|overload| Candidate { overload, rank: () }),
        )
    }

    fn is_better(&self, winner: &Candidate<()>, loser: &Candidate<()>) -> bool {
        winner.overload < loser.overload
    }
}

/// The default where types are static: the most specific parameters win. Equal ones are variants of
/// one function, and the first speaks for all.
pub(crate) struct MostSpecific<'e, 'p> {
    pub(crate) cx: &'e Types<'e, 'p>,
}

impl<'p> Overloading<'p> for MostSpecific<'_, 'p> {
    type Rank = Match<'p>;

    fn shortlist(&self, all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        self.cx.by_arity(all, call)
    }

    fn candidates(
        &self,
        overloads: &[Signature<'p>],
        arguments: &[Argument<'p>],
    ) -> Vec<Candidate<Match<'p>>> {
        let ranks = overloads.iter().map(|it| self.cx.match_arguments(it, arguments, Variadic::Spread));
        ranks.enumerate().filter_map(|(overload, rank)| Some(Candidate { overload, rank: rank? })).collect()
    }

    fn is_better(&self, winner: &Candidate<Match<'p>>, loser: &Candidate<Match<'p>>) -> bool {
        let is_as_specific = |ours: &Match<'p>, theirs: &Match<'p>| {
            ours.expected
                .iter()
                .zip(&theirs.expected)
                .all(|(ours, theirs)| self.cx.is_as_specific(ours, theirs))
        };
        winner.rank.applies_with(&loser.rank)
            && is_as_specific(&winner.rank, &loser.rank)
            && (winner.overload < loser.overload || !is_as_specific(&loser.rank, &winner.rank))
    }
}
