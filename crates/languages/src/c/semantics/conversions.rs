//! The ranks of C++'s implicit conversion sequences: `[over.best.ics]`.

use crate::c::{CONSTRUCTOR, POINTER};
use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Assignable, Signature, Type, Types};
use crowfly_resolve::{Symbol, narrow_context};

/// How good a conversion is, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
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
pub(super) struct Ranks {
    pub(super) best: Rank,
    pub(super) worst: Rank,
}

pub(super) const UNKNOWN: Ranks = between(Rank::Exact, Rank::Impossible);
pub(super) const IMPOSSIBLE: Ranks = surely(Rank::Impossible);
const PERHAPS_DEFINED: Ranks = between(Rank::Defined, Rank::Impossible);
/// What an unscoped enumeration is called among the builtin types.
const ENUM: &str = "enum";

const fn between(best: Rank, worst: Rank) -> Ranks {
    Ranks { best, worst }
}

pub(super) const fn surely(rank: Rank) -> Ranks {
    between(rank, rank)
}

/// What a builtin pointer points at.
pub(super) fn pointee<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>) -> Option<Type<'p>> {
    let Type::Instance(class, bindings) = cx.expand(subject) else { return None };
    let target = || bindings.iter().next().map_or(Type::Unknown, |(_, target)| cx.expand(target));
    (Some(class) == cx.builtin_class(Some(POINTER))).then(target)
}

/// The conversion between two different builtin types: `[conv.prom]`, `[conv.fpprom]`, `[conv.bool]`.
fn arithmetic(from: &str, to: &str) -> Option<Rank> {
    let is_number = |name: &str| name.starts_with('$') && name != POINTER;
    match (from, to) {
        ("$bool" | "$char" | "$schar" | "$uchar" | "$short" | "$ushort" | ENUM, "$int")
        | ("$float", "$double") => Some(Rank::Promotion),
        (POINTER, "$bool") => Some(Rank::Standard),
        _ => ((is_number(from) || from == ENUM) && is_number(to)).then_some(Rank::Standard),
    }
}

pub(super) struct Conversions<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(Conversions: Types);

impl<'p> Conversions<'_, 'p> {
    /// How well a value of type `actual` passes as `expected`.
    pub(super) fn ranks(&self, actual: &Type<'p>, expected: &Type<'p>) -> Ranks {
        match self.standard_ranks(actual, expected) {
            IMPOSSIBLE => self.ranks_by_definition(&self.apparent(actual), expected),
            ranks => ranks,
        }
    }

    /// Whether it passes at all. C, unlike C++, also converts from `void *` and to an enumeration.
    pub(super) fn passes(&self, actual: &Type<'p>, expected: &Type<'p>) -> Assignable {
        let is_enum = matches!(*expected, Type::Instance(class, _)
            if self.definition(class).kind == Kind::Enum && !self.has_flag(class, Flags::SCOPED));
        match self.ranks(actual, expected) {
            IMPOSSIBLE => Assignable::maybe_when(is_enum || pointee(self, actual) == Some(Type::Null)),
            Ranks { worst: Rank::Impossible, .. } => Assignable::Maybe,
            _ => Assignable::Yes,
        }
    }

    /// The same without conversions that types define, of which a sequence may have only one.
    fn standard_ranks(&self, actual: &Type<'p>, expected: &Type<'p>) -> Ranks {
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
            (Type::Literal(_, "0") | Type::Null, _) if pointee(self, expected).is_some() => {
                return surely(Rank::Standard);
            }
            (Type::Parameter(ours), Type::Parameter(theirs)) if ours == theirs => return surely(Rank::Exact),
            (Type::Parameter(owner), _) if self.definition(*owner).kind == Kind::TypeParameter => {
                return UNKNOWN;
            }
            _ => self.apparent(actual),
        };
        match (&actual, expected) {
            (Type::Instance(ours, _), Type::Instance(theirs, _)) => {
                self.ranks_of_classes((&actual, *ours), (expected, *theirs))
            }
            (Type::Foreign(ours), Type::Foreign(theirs))
                if ours.name == theirs.name && !ours.name.is_empty() && !ours.carries =>
            {
                surely(Rank::Exact)
            }
            (Type::Foreign(_), Type::Instance(theirs, _)) if self.is_ours(*theirs) => IMPOSSIBLE,
            (Type::Instance(ours, _), Type::Foreign(_))
                if self.is_ours(*ours) && !self.mro(*ours).has_foreign_base =>
            {
                PERHAPS_DEFINED
            }
            (Type::Function(_), Type::Function(_)) => between(Rank::Exact, Rank::Defined),
            (Type::Function(_) | Type::Null, Type::Instance(..))
            | (Type::Instance(..), Type::Function(_)) => IMPOSSIBLE,
            _ => UNKNOWN,
        }
    }

    fn ranks_of_classes(
        &self,
        (actual, ours): (&Type<'p>, Symbol),
        (expected, theirs): (&Type<'p>, Symbol),
    ) -> Ranks {
        if let (Some(from), Some(to)) = (pointee(self, actual), pointee(self, expected)) {
            return self.ranks_of_targets(&from, &to);
        }
        let name = |class: Symbol| match self.definition(class) {
            it if it.kind == Kind::Enum && !it.flags.contains(Flags::SCOPED) => ENUM,
            _ if self.is_builtin(class) => self.name(class),
            _ => "",
        };
        match arithmetic(name(ours), name(theirs)) {
            _ if self.is_same_class(ours, theirs) => self.ranks_of_arguments(actual, expected),
            // A number whose exact type is not worked out may need no conversion at all.
            Some(Rank::Standard) if self.has_flag(ours, Flags::FORWARD) => {
                between(Rank::Exact, Rank::Standard)
            }
            Some(rank) => surely(rank),
            None if self.inherits(ours, theirs) => surely(Rank::Standard),
            None if self.mro(ours).has_unknown_base => between(Rank::Standard, Rank::Impossible),
            None => IMPOSSIBLE,
        }
    }

    /// How well one instance of a template passes as another.
    fn ranks_of_arguments(&self, actual: &Type<'p>, expected: &Type<'p>) -> Ranks {
        let (Type::Instance(_, given), Type::Instance(_, wanted)) = (actual, expected) else {
            return UNKNOWN;
        };
        let pairs = given.pairs(wanted).map(|(ours, theirs)| (self.expand(ours), self.expand(theirs)));
        let ranks = pairs.map(|(ours, theirs)| {
            match self.nested(|| self.ranks_of_targets(&ours, &theirs)).unwrap_or(UNKNOWN) {
                Ranks { worst: Rank::Exact, .. } => surely(Rank::Exact),
                Ranks { best: Rank::Exact, .. } => UNKNOWN,
                _ => IMPOSSIBLE,
            }
        });
        ranks.fold(surely(Rank::Exact), |all, one| between(all.best.max(one.best), all.worst.max(one.worst)))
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
            (Type::Instance(ours, _), Type::Instance(..)) if self.mro(*ours).has_unknown_base => UNKNOWN,
            (Type::Instance(..) | Type::Null, Type::Instance(..)) => IMPOSSIBLE,
            (Type::Foreign(ours), Type::Foreign(theirs)) if ours.name == theirs.name => surely(Rank::Exact),
            (Type::Foreign(_), Type::Instance(theirs, _)) if self.is_ours(*theirs) => IMPOSSIBLE,
            _ => UNKNOWN,
        }
    }

    /// How well a value converts through its own class's functions or the constructors of `expected`.
    fn ranks_by_definition(&self, actual: &Type<'p>, expected: &Type<'p>) -> Ranks {
        if let Type::Instance(class, _) = actual
            && self.is_ours(*class)
        {
            let mro = self.mro(*class);
            let mut members = mro.ancestors.iter().flat_map(|it| self.members_of(it.holder));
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
        let constructors = self.own_members(*class, CONSTRUCTOR, Namespaces::VALUE).into_iter();
        let of_constructor = |symbol: Symbol| {
            let signature = Signature::new(symbol, bindings.clone());
            let mut parameters = self.parameters(&signature);
            let first = parameters.next().filter(|_| !self.has_flag(symbol, Flags::EXPLICIT))?;
            let taken = self.expand(&self.parameter_type(first, &self.call_bindings(&signature)));
            let is_copy = matches!(taken, Type::Instance(it, _) if it == *class);
            let takes_one = parameters.all(|it| self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
            (takes_one && !is_copy).then(|| self.standard_ranks(actual, &taken))
        };
        match constructors
            .filter_map(of_constructor)
            .reduce(|all, one| between(all.best.min(one.best), all.worst.min(one.worst)))
        {
            Some(Ranks { worst, .. }) if worst < Rank::Impossible => surely(Rank::Defined),
            Some(Ranks { best, .. }) if best < Rank::Impossible => PERHAPS_DEFINED,
            _ if matches!(actual, Type::Foreign(_)) => PERHAPS_DEFINED,
            _ => IMPOSSIBLE,
        }
    }
}
