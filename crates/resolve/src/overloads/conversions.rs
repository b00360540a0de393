//! Choosing among overloads where each argument is ranked by the conversion that it needs.

use crowfly_facts::{Flags, Kind, Spaces};

use super::MAX_RIVALS;
use crate::calls::Passed;
use crate::evaluator::Evaluator;
use crate::types::{Signature, Type};
use crate::{Conversion, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    Promotion,
    Standard,
    /// Through a constructor or a conversion function.
    Defined,
    /// Into the parameters that a function does not list.
    Untyped,
    Impossible,
}

/// The best and the worst that a conversion may be, given what is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ranks(Rank, Rank);

const UNKNOWN: Ranks = Ranks(Rank::Exact, Rank::Impossible);
const IMPOSSIBLE: Ranks = surely(Rank::Impossible);
const PERHAPS_DEFINED: Ranks = Ranks(Rank::Defined, Rank::Impossible);

const fn surely(rank: Rank) -> Ranks {
    Ranks(rank, rank)
}

struct Offer<'a, 'p> {
    signature: &'a Signature<'p>,
    /// For each argument, the type that takes it and how well.
    takes: Vec<(Type<'p>, Ranks)>,
}

impl<'p> Evaluator<'p> {
    pub(super) fn best_converting(
        &self,
        rivals: Vec<Signature<'p>>,
        arguments: &[Passed<'p>],
    ) -> Vec<Signature<'p>> {
        let offers: Vec<Offer> = rivals.iter().filter_map(|it| self.offer(it, arguments)).collect();
        let is_beaten = |loser: &Offer<'_, 'p>| {
            offers.len() <= MAX_RIVALS && offers.iter().any(|winner| self.has_better_ranks(winner, loser))
        };
        let best: Vec<Signature> =
            offers.iter().filter(|it| !is_beaten(it)).map(|it| it.signature.clone()).collect();
        if best.is_empty() { rivals } else { best }
    }

    fn offer<'a>(&self, signature: &'a Signature<'p>, arguments: &[Passed<'p>]) -> Option<Offer<'a, 'p>> {
        let bindings = self.call_bindings(signature);
        let take = |argument: &Passed<'p>| match self.parameter_for(signature, argument.slot) {
            Some(parameter) if self.definition(parameter).declared.is_none() => {
                Some((Type::Never, surely(Rank::Untyped)))
            }
            Some(parameter) => {
                let expected = self.expand(&self.parameter_type(parameter, &bindings));
                let ranks = self.ranks(&self.expand(&argument.value), &expected, true);
                (ranks != IMPOSSIBLE).then_some((expected, ranks))
            }
            None => Some((Type::Unknown, UNKNOWN)),
        };
        Some(Offer { signature, takes: arguments.iter().map(take).collect::<Option<_>>()? })
    }

    fn has_better_ranks(&self, winner: &Offer<'_, 'p>, loser: &Offer<'_, 'p>) -> bool {
        let mut is_better = false;
        for ((ours, Ranks(_, worst)), (theirs, Ranks(best, _))) in winner.takes.iter().zip(&loser.takes) {
            if ours == theirs && *ours != Type::Unknown {
                continue;
            }
            if worst > best {
                return false;
            }
            is_better |=
                worst < best || worst == best && *best == Rank::Standard && self.is_nearer_base(ours, theirs);
        }
        let openness = |offer: &Offer<'_, 'p>| {
            offer.takes.iter().filter(|(it, _)| matches!(it, Type::Variable(_))).count()
        };
        let is_template = |offer: &Offer<'_, 'p>| !self.type_parameters(offer.signature.symbol).is_empty();
        is_better || is_template(loser) && (!is_template(winner) || openness(winner) < openness(loser))
    }

    fn is_nearer_base(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        let target = |it: &Type<'p>| self.pointee(it).unwrap_or_else(|| it.clone());
        match (target(ours), target(theirs)) {
            (Type::Instance(ours, _), Type::Instance(theirs, _))
                if !self.is_prelude(ours) && !self.is_prelude(theirs) =>
            {
                self.inherits(ours, theirs)
            }
            // Any pointer is better than a truth value, and a class better than `void`.
            (target, other) => {
                self.pointee(ours).is_some()
                    && (self.pointee(theirs).is_none() || other == Type::Null && target != other)
            }
        }
    }

    /// What a builtin pointer points at.
    pub(crate) fn pointee(&self, subject: &Type<'p>) -> Option<Type<'p>> {
        let Type::Instance(class, bindings) = self.expand(subject) else { return None };
        let target = || bindings.iter().next().map_or(Type::Unknown, |(_, target)| self.expand(target));
        (Some(class) == self.builtin_class(self.dialect.pointer_class)).then(target)
    }

    fn ranks(&self, actual: &Type<'p>, expected: &Type<'p>, may_construct: bool) -> Ranks {
        let actual = match (actual, expected) {
            (_, Type::Variable(variable)) => {
                // A template with further parameters may be switched off by them.
                let facts = self.facts(variable.file);
                let owner = facts[facts[variable.id].scope].owner;
                let is_plain = owner.is_some_and(|id| {
                    facts[facts[id].type_parameters]
                        .iter()
                        .all(|&it| !facts[facts[it].name].is_empty() && facts[it].declared.is_none())
                });
                return if is_plain { surely(Rank::Exact) } else { UNKNOWN };
            }
            (Type::Literal(_, "0") | Type::Null, _) if self.pointee(expected).is_some() => {
                return surely(Rank::Standard);
            }
            (Type::Parameter(ours), Type::Parameter(theirs)) if ours == theirs => return surely(Rank::Exact),
            (Type::Parameter(owner), _) if self.definition(*owner).kind == Kind::TypeParameter => {
                return UNKNOWN;
            }
            _ => self.apparent(actual),
        };
        let direct = match (&actual, expected) {
            (Type::Instance(ours, _), Type::Instance(theirs, _)) => {
                self.ranks_of_classes((&actual, *ours), (expected, *theirs))
            }
            (Type::Foreign(ours), Type::Foreign(theirs))
                if ours.name == theirs.name && !ours.name.is_empty() && !ours.carries =>
            {
                surely(Rank::Exact)
            }
            (Type::Foreign(_), Type::Instance(theirs, _)) if !self.is_prelude(*theirs) => IMPOSSIBLE,
            (Type::Instance(ours, _), Type::Foreign(_))
                if !self.is_prelude(*ours) && !self.lineage(*ours).has_foreign_base =>
            {
                PERHAPS_DEFINED
            }
            (Type::Function(_), Type::Function(_)) => Ranks(Rank::Exact, Rank::Defined),
            (Type::Function(_) | Type::Null, Type::Instance(..))
            | (Type::Instance(..), Type::Function(_)) => IMPOSSIBLE,
            _ => UNKNOWN,
        };
        if direct == IMPOSSIBLE && may_construct {
            self.ranks_by_definition(&actual, expected)
        } else {
            direct
        }
    }

    fn ranks_of_classes(
        &self,
        (actual, ours): (&Type<'p>, Symbol),
        (expected, theirs): (&Type<'p>, Symbol),
    ) -> Ranks {
        if let (Some(from), Some(to)) = (self.pointee(actual), self.pointee(expected)) {
            return self.ranks_of_targets(&from, &to);
        }
        let name = |class: Symbol| match self.definition(class) {
            it if it.kind == Kind::Enum && !it.flags.contains(Flags::FINAL) => "enum",
            _ if self.is_prelude(class) => self.name(class),
            _ => "",
        };
        match self.rules.conversion(name(ours), name(theirs)) {
            _ if self.is_same_class(ours, theirs) => self.ranks_of_arguments(actual, expected),
            Some(Conversion::Widening) => surely(Rank::Promotion),
            Some(Conversion::Boxing) if self.has_flag(ours, Flags::ABSTRACT) => {
                Ranks(Rank::Exact, Rank::Standard)
            }
            Some(Conversion::Boxing) => surely(Rank::Standard),
            None if self.inherits(ours, theirs) => surely(Rank::Standard),
            None if self.lineage(ours).has_unknown_base => Ranks(Rank::Standard, Rank::Impossible),
            None => IMPOSSIBLE,
        }
    }

    /// How well one instance of a template passes as another.
    fn ranks_of_arguments(&self, actual: &Type<'p>, expected: &Type<'p>) -> Ranks {
        let (Type::Instance(_, given), Type::Instance(_, wanted)) = (actual, expected) else {
            return UNKNOWN;
        };
        let pairs = wanted.iter().filter_map(|(parameter, theirs)| {
            Some((self.expand(given.get(*parameter)?), self.expand(theirs)))
        });
        let ranks = pairs.map(|(ours, theirs)| {
            match self.nested(|| self.ranks_of_targets(&ours, &theirs)).unwrap_or(UNKNOWN) {
                Ranks(Rank::Exact, Rank::Exact) => surely(Rank::Exact),
                Ranks(Rank::Exact, _) => UNKNOWN,
                _ => IMPOSSIBLE,
            }
        });
        ranks.fold(surely(Rank::Exact), |all, one| Ranks(all.0.max(one.0), all.1.max(one.1)))
    }

    /// How well a pointer to one type passes as a pointer to another.
    fn ranks_of_targets(&self, from: &Type<'p>, to: &Type<'p>) -> Ranks {
        let from = match from {
            Type::Parameter(owner) if from != to && self.definition(*owner).kind != Kind::TypeParameter => {
                &self.apparent(from)
            }
            _ => from,
        };
        match (from, to) {
            (_, Type::Variable(_)) | (Type::Null, Type::Null) => surely(Rank::Exact),
            (Type::Parameter(_), _) if from == to => surely(Rank::Exact),
            (Type::Instance(..) | Type::Foreign(_), Type::Null) => surely(Rank::Standard),
            (Type::Instance(ours, _), Type::Instance(theirs, _)) if self.is_same_class(*ours, *theirs) => {
                self.ranks_of_arguments(from, to)
            }
            (Type::Instance(ours, _), Type::Instance(theirs, _)) if self.inherits(*ours, *theirs) => {
                surely(Rank::Standard)
            }
            (Type::Instance(ours, _), Type::Instance(..)) if self.lineage(*ours).has_unknown_base => UNKNOWN,
            (Type::Instance(..) | Type::Null, Type::Instance(..)) => IMPOSSIBLE,
            (Type::Foreign(ours), Type::Foreign(theirs)) if ours.name == theirs.name => surely(Rank::Exact),
            (Type::Foreign(_), Type::Instance(theirs, _)) if !self.is_prelude(*theirs) => IMPOSSIBLE,
            _ => UNKNOWN,
        }
    }

    /// How well a value converts through its own class's functions or the constructors of `expected`.
    fn ranks_by_definition(&self, actual: &Type<'p>, expected: &Type<'p>) -> Ranks {
        if let Type::Instance(class, _) = actual
            && !self.is_prelude(*class)
        {
            let lineage = self.lineage(*class);
            let mut members = lineage.ancestors.iter().flat_map(|it| self.members_of(it.holder));
            let converts = |it: Symbol| {
                self.name(it).starts_with("operator ")
                    && !self.name(it).starts_with("operator new")
                    && !self.name(it).starts_with("operator delete")
            };
            if members.any(converts) {
                return PERHAPS_DEFINED;
            }
        }
        let Type::Instance(class, bindings) = expected else { return IMPOSSIBLE };
        let constructors =
            self.dialect.constructors.iter().flat_map(|name| self.own_members(*class, name, Spaces::VALUE));
        let of_constructor = |symbol: Symbol| {
            let signature =
                Signature { symbol, bindings: bindings.clone(), is_bound: true, constructs: None };
            let mut parameters = self.parameters(&signature);
            let first = parameters.next().filter(|_| !self.has_flag(symbol, Flags::EXPLICIT))?;
            let taken = self.expand(&self.parameter_type(first, &self.call_bindings(&signature)));
            let is_copy = matches!(taken, Type::Instance(it, _) if it == *class);
            let takes_one = parameters.all(|it| self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
            (takes_one && !is_copy).then(|| self.ranks(actual, &taken, false))
        };
        match constructors
            .filter_map(of_constructor)
            .reduce(|all, one| Ranks(all.0.min(one.0), all.1.min(one.1)))
        {
            Some(Ranks(_, worst)) if worst < Rank::Impossible => surely(Rank::Defined),
            Some(Ranks(best, _)) if best < Rank::Impossible => PERHAPS_DEFINED,
            _ if matches!(actual, Type::Foreign(_)) => PERHAPS_DEFINED,
            _ => IMPOSSIBLE,
        }
    }
}
