//! C++ overload resolution: the best viable function, `[over.match.best]`.
//!
//! A function is better than another if no argument needs a worse conversion for it, and one needs a
//! better. Given `f(int)` and `f(double)`, `f('a')` runs the first: a promotion beats a conversion.

use super::conversions::{Conversions, IMPOSSIBLE, Rank, Ranks, UNKNOWN, pointee, surely};
use super::qualifiers::Qualifiers;
use super::signatures::is_same_function;
use crowfly_facts::Flags;
use crowfly_resolve::narrow_context;
use crowfly_resolve::semantics::without_hidden;
use crowfly_resolve::semantics::{Argument, Call, Candidate, Overloading, Signature, Type, Types};

pub(super) struct BestViableFunction<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(BestViableFunction: Types);

/// A function that can take the arguments: `[over.match.viable]`.
pub(super) struct Viable<'p> {
    /// For each argument, the type that takes it and how well.
    takes: Vec<(Type<'p>, Ranks)>,
    is_template: bool,
}

impl Viable<'_> {
    /// How many of its parameters take any type.
    fn openness(&self) -> usize {
        self.takes.iter().filter(|(it, _)| matches!(it, Type::Variable(_))).count()
    }
}

impl<'p> Overloading<'p> for BestViableFunction<'_, 'p> {
    type Rank = Viable<'p>;

    fn shortlist(&self, all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        without_hidden(self.by_arity(all, call), |nearer, further| self.hides(nearer, further))
    }

    fn candidates(
        &self,
        overloads: &[Signature<'p>],
        arguments: &[Argument<'p>],
    ) -> Vec<Candidate<Viable<'p>>> {
        let viable = |(overload, it)| Some(Candidate { overload, rank: self.viable(it, arguments)? });
        overloads.iter().enumerate().filter_map(viable).collect()
    }

    fn is_better(&self, winner: &Candidate<Viable<'p>>, loser: &Candidate<Viable<'p>>) -> bool {
        let (winner, loser) = (&winner.rank, &loser.rank);
        let mut is_better = false;
        for ((ours, Ranks { worst, .. }), (theirs, Ranks { best, .. })) in
            winner.takes.iter().zip(&loser.takes)
        {
            if ours == theirs && *ours != Type::Unknown {
                continue;
            }
            if worst > best {
                return false;
            }
            is_better |= worst < best || *best == Rank::Standard && self.is_nearer_base(ours, theirs);
        }
        is_better || loser.is_template && (!winner.is_template || winner.openness() < loser.openness())
    }

    fn break_tie(&self, tied: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        match call {
            Call::Written(cx, site) => Qualifiers { cx }.by_qualifiers(tied, site),
            Call::Implied(_) => tied,
        }
    }
}

impl<'p> BestViableFunction<'_, 'p> {
    /// A function may be declared twice. A class's overloads hide those of its bases
    /// (`[class.member.lookup]`), unless a `using` brings those in (`[namespace.udecl]`).
    fn hides(&self, nearer: &Signature<'p>, further: &Signature<'p>) -> bool {
        let class = self.member_of(nearer.symbol);
        if class == self.member_of(further.symbol) {
            return is_same_function(self, nearer.symbol, further.symbol);
        }
        !class.is_some_and(|it| self.has_flag(it, Flags::USES_BASE_MEMBERS))
            || self.has_same_parameters(nearer, further)
    }

    fn viable(&self, signature: &Signature<'p>, arguments: &[Argument<'p>]) -> Option<Viable<'p>> {
        let bindings = self.call_bindings(signature);
        let take = |argument: &Argument<'p>| match self.parameter_for(signature, argument.slot) {
            Some(parameter) if self.definition(parameter).declared.is_none() => {
                Some((Type::Never, surely(Rank::Untyped)))
            }
            Some(parameter) => {
                let expected = self.expand(&self.parameter_type(parameter, &bindings));
                let ranks = Conversions { cx: self }.ranks(&self.expand(&argument.value), &expected);
                (ranks != IMPOSSIBLE).then_some((expected, ranks))
            }
            None => Some((Type::Unknown, UNKNOWN)),
        };
        let takes = arguments.iter().map(take).collect::<Option<_>>()?;
        Some(Viable { takes, is_template: !self.type_parameters(signature.symbol).is_empty() })
    }

    /// Ranks two standard conversions: `[over.ics.rank]`.
    fn is_nearer_base(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        let target = |it: &Type<'p>| pointee(self, it).unwrap_or_else(|| it.clone());
        match (target(ours), target(theirs)) {
            (Type::Instance(ours, _), Type::Instance(theirs, _))
                if self.is_ours(ours) && self.is_ours(theirs) =>
            {
                self.inherits(ours, theirs)
            }
            // Any pointer is better than a truth value, and a class better than `void`.
            (target, other) => {
                pointee(self, ours).is_some()
                    && (pointee(self, theirs).is_none() || other == Type::Null && target != other)
            }
        }
    }
}
