//! Whether a value can be given where a type is declared.
//!
//! Where overloads are symbols, the answer decides what a reference means, so types are held to
//! what they declare. Elsewhere it only picks a result type, and less is ruled out.

use crowfly_facts::{Flags, Kind, Namespaces};

use crate::calls::signatures::Invocation;
use crate::context::Types;
use crate::types::{Bindings, Foreign, Signature, Type};
use crate::{Symbol, narrow_context};

/// Whether a value suits a declared type, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assignable {
    /// It surely does not.
    No,
    /// Too little is known to say.
    Maybe,
    /// Through a conversion of last resort.
    Converted,
    /// It surely does.
    Yes,
}

impl Assignable {
    /// Yes or no.
    pub fn when(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    /// Maybe or no.
    pub fn maybe_when(may_hold: bool) -> Self {
        if may_hold { Self::Maybe } else { Self::No }
    }

    /// The worst of some answers. It reads no further than the first no.
    pub fn of_all(answers: impl IntoIterator<Item = Self>) -> Self {
        let mut worst = Self::Yes;
        for answer in answers {
            worst = worst.min(answer);
            if worst == Self::No {
                break;
            }
        }
        worst
    }

    /// The best of some answers.
    pub fn of_best(answers: impl IntoIterator<Item = Self>) -> Self {
        answers.into_iter().max().unwrap_or(Self::No)
    }

    /// The answer, unless it is no.
    pub fn unless_no(self) -> Option<Self> {
        (self > Self::No).then_some(self)
    }
}

impl<'p> Types<'_, 'p> {
    /// Whether a value of type `actual` suits the type `declared`.
    pub fn assignable(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        if actual == declared && !matches!(actual, Type::Unknown | Type::Foreign(_)) {
            return Assignable::Yes;
        }
        let step =
            || self.semantics().assignable(&self.evaluator(), &self.expand(actual), &self.expand(declared));
        self.nested(step).unwrap_or(Assignable::Maybe)
    }

    /// The default of [`TypeRules::assignable`](crate::semantics::TypeRules::assignable).
    pub fn plain_assignable(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        Assignability { cx: self }.of_expanded(actual, declared)
    }

    /// The names of two builtin classes, for a language's table of conversions between them.
    pub fn builtin_pair(&self, actual: &Type<'p>, declared: &Type<'p>) -> Option<(&'p str, &'p str)> {
        let (&Type::Instance(ours, _), &Type::Instance(theirs, _)) = (actual, declared) else { return None };
        (self.is_builtin(ours) && self.is_builtin(theirs)).then(|| (self.name(ours), self.name(theirs)))
    }

    /// Like [`Self::assignable`], and also compares the literal members that tell the arms of a union apart.
    pub fn conformance(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        let of_arm = |arm: &Type<'p>| match (self.assignable(actual, arm), arm) {
            (Assignable::No, _) => Assignable::No,
            (_, Type::Instance(class, _)) if self.contradicts(actual, arm, *class) => Assignable::No,
            (answer, Type::Intersection(parts)) => {
                let of_part =
                    |part| self.nested(|| self.conformance(actual, part)).unwrap_or(Assignable::Maybe);
                answer.min(Assignable::of_all(parts.iter().map(of_part)))
            }
            (answer, _) => answer,
        };
        match self.expand(actual) {
            Type::Union(_) => self.assignable(actual, declared),
            _ => self.expand(declared).arms().iter().map(of_arm).max().unwrap_or(Assignable::No),
        }
    }

    fn contradicts(&self, actual: &Type<'p>, declared: &Type<'p>, class: Symbol) -> bool {
        let mut fields = self.members_of(class).filter(|&it| self.definition(it).kind == Kind::Field);
        self.is_ours(class) && fields.any(|field| self.tags_differ(actual, declared, self.name(field)))
    }

    /// Whether both types allow only literals for the member `name`, and none in common.
    pub fn tags_differ(&self, actual: &Type<'p>, declared: &Type<'p>, name: &'p str) -> bool {
        let Some(wanted) = self.tag(declared, name) else { return false };
        self.tag(actual, name)
            .is_some_and(|given| !given.arms().iter().any(|arm| wanted.arms().contains(arm)))
    }

    /// The type of the member `name`, if it allows only literals. One part of an intersection is enough for that.
    pub(crate) fn tag(&self, subject: &Type<'p>, name: &'p str) -> Option<Type<'p>> {
        if let Type::Intersection(parts) = self.expand(subject) {
            return parts.iter().find_map(|part| self.nested(|| self.tag(part, name))?);
        }
        let tag = self.expand(&self.value_of(&self.member(subject, name, Namespaces::VALUE)));
        tag.arms().iter().all(|arm| matches!(arm, Type::Literal(..))).then_some(tag)
    }

    /// Whether a type is satisfied by any other that has its members.
    pub(crate) fn is_structural(&self, class: Symbol) -> bool {
        matches!(self.definition(class).kind, Kind::Interface | Kind::Object)
            && self.in_language_of(class.file).dialect.structural_interfaces
    }
}

struct Assignability<'e, 'p> {
    cx: &'e Types<'e, 'p>,
}

narrow_context!(Assignability: Types);

impl<'p> Assignability<'_, 'p> {
    fn of_expanded(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        let is_strict = self.dialect.overloads_are_symbols;
        match (actual, declared) {
            (_, Type::Variable(variable)) => self.to_variable(actual, *variable),
            (_, Type::Instance(class, _)) if Some(*class) == self.builtin_class(self.dialect.root_class) => {
                self.to_root(actual)
            }
            (Type::Unknown | Type::Never | Type::Variable(_), _) | (_, Type::Unknown) => Assignable::Maybe,
            (Type::Null, Type::Null) => Assignable::Yes,
            (Type::Null, _) if is_strict => Assignable::Yes,
            (Type::Null, _) => Assignable::Maybe,
            (_, Type::Null | Type::Never) => Assignable::No,
            (Type::Union(arms), _) => {
                let answers = arms.iter().map(|arm| self.assignable(arm, declared));
                let (worst, best) = answers.fold((Assignable::Yes, Assignable::No), |(worst, best), it| {
                    (worst.min(it), best.max(it))
                });
                if worst == Assignable::No { best.min(Assignable::Maybe) } else { worst }
            }
            (_, Type::Union(arms)) => {
                Assignable::of_best(arms.iter().map(|arm| self.assignable(actual, arm)))
            }
            (_, Type::Intersection(parts)) => {
                Assignable::of_all(parts.iter().map(|part| self.assignable(actual, part)))
            }
            (Type::Intersection(parts), _) => {
                Assignable::of_best(parts.iter().map(|part| self.assignable(part, declared)))
            }
            (Type::Literal(..), Type::Literal(..)) => Assignable::when(actual == declared),
            (Type::Instance(class, _), Type::Literal(literal, _)) if class == literal => Assignable::Maybe,
            (Type::Foreign(ours), _) => self.of_foreign(*ours, declared),
            (_, Type::Parameter(_)) => Assignable::Maybe,
            (Type::Function(given), _) => self.of_function(given, declared),
            (Type::Class(ours), Type::Class(theirs)) => self.assignable(ours, theirs),
            (Type::Class(_), _) => Assignable::Maybe,
            (Type::Tuple(ours), Type::Tuple(theirs)) if ours.len() == theirs.len() => Assignable::of_all(
                ours.iter().zip(theirs.iter()).map(|(ours, theirs)| self.assignable(ours, theirs)),
            ),
            (Type::Parameter(_) | Type::Literal(..) | Type::Tuple(_), _) => {
                self.assignable(&self.apparent(actual), declared)
            }
            (Type::Instance(ours, _), Type::Instance(theirs, wanted)) => {
                match self.of_class(*ours, *theirs) {
                    Assignable::Yes if is_strict && !wanted.is_empty() => {
                        self.of_type_arguments(actual, *theirs, wanted)
                    }
                    answer => answer,
                }
            }
            (Type::Instance(ours, _), Type::Foreign(theirs)) if is_strict => Assignable::of_best(
                self.foreign_bases(*ours).map(|base| self.assignable(&base, &Type::Foreign(*theirs))),
            ),
            (Type::Instance(ours, _), Type::Foreign(_)) => {
                Assignable::maybe_when(self.mro(*ours).has_foreign_base || self.dialect.dynamic)
            }
            (Type::Instance(..), Type::Function(_)) => {
                Assignable::when(!self.signatures_of(actual, Invocation::Call).is_empty())
            }
            (Type::Instance(..), Type::Tuple(_)) => Assignable::Maybe,
            _ => Assignable::No,
        }
    }

    fn to_variable(&self, actual: &Type<'p>, variable: Symbol) -> Assignable {
        let bounds = self.bases(variable).map(|bound| match bound {
            // A bound's arguments mention parameters that are not inferred yet.
            Type::Instance(class, _) if self.dialect.overloads_are_symbols => {
                Type::Instance(class, Bindings::default())
            }
            Type::Parameter(other) if self.dialect.overloads_are_symbols => Type::Variable(other),
            _ => bound,
        });
        Assignable::of_all(bounds.map(|bound| self.assignable(actual, &bound))).min(self.to_root(actual))
    }

    /// A lambda takes its type from a callback parameter, which the root class is not.
    fn to_root(&self, actual: &Type<'p>) -> Assignable {
        Assignable::when(!(matches!(actual, Type::Function(_)) && self.dialect.overloads_are_symbols))
    }

    /// A library's value is never one of the project's classes, and if the name of its type is
    /// known, it is no builtin that cannot be extended.
    fn of_foreign(&self, ours: Foreign<'p>, declared: &Type<'p>) -> Assignable {
        match declared {
            Type::Foreign(theirs) if ours.name == theirs.name && !ours.name.is_empty() => Assignable::Yes,
            Type::Instance(class, _) if self.is_ours(*class) => {
                Assignable::maybe_when(self.is_structural(*class))
            }
            Type::Instance(class, _) if !ours.is_path && !ours.name.is_empty() => {
                Assignable::maybe_when(!self.has_flag(*class, Flags::FINAL))
            }
            _ => Assignable::Maybe,
        }
    }

    fn of_class(&self, ours: Symbol, theirs: Symbol) -> Assignable {
        let mro = self.mro(ours);
        if self.inherits(ours, theirs) {
            Assignable::Yes
        } else if self.has_flag(theirs, Flags::FINAL) {
            Assignable::No
        } else if mro.has_unknown_base {
            Assignable::Maybe
        } else if self.is_structural(theirs) {
            self.by_members(ours, theirs)
        } else if self.is_ours(theirs) || !self.is_ours(ours) {
            Assignable::No
        } else if self.dialect.overloads_are_symbols {
            Assignable::maybe_when(self.foreign_bases(ours).next().is_some())
        } else {
            Assignable::maybe_when(mro.has_foreign_base)
        }
    }

    /// Facts keep no wildcards, so only unrelated type arguments rule a value out.
    fn of_type_arguments(&self, actual: &Type<'p>, class: Symbol, wanted: &Bindings<'p>) -> Assignable {
        let Some(given) = self.upcast(actual, class) else { return Assignable::Yes };
        let are_related = |ours, theirs| {
            self.assignable(ours, theirs) > Assignable::No || self.assignable(theirs, ours) > Assignable::No
        };
        Assignable::when(given.pairs(wanted).all(|(ours, theirs)| are_related(ours, theirs)))
    }

    /// Whether a class has every member that an interface requires, going by names.
    fn by_members(&self, ours: Symbol, contract: Symbol) -> Assignable {
        let mro = self.mro(ours);
        let has = |name| {
            mro.ancestors.iter().any(|it| !self.own_members(it.holder, name, Namespaces::all()).is_empty())
        };
        let mut required =
            self.members_of(contract).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::UNSPELLED));
        match required.all(|member| has(self.name(member))) {
            true => Assignable::Yes,
            false => Assignable::maybe_when(mro.has_foreign_base && self.is_ours(ours)),
        }
    }

    fn of_function(&self, given: &[Signature<'p>], declared: &Type<'p>) -> Assignable {
        let expected = self.callback_signatures(declared);
        let Some(expected) = expected.first() else {
            return Assignable::maybe_when(matches!(declared, Type::Foreign(_)));
        };
        let is_guard = |it: &Signature| self.has_flag(it.symbol, Flags::TYPE_GUARD);
        let suitable = given.iter().filter(|it| is_guard(it) || !is_guard(expected));
        Assignable::of_best(suitable.map(|it| self.of_signature(it, expected)))
    }

    fn of_signature(&self, given: &Signature<'p>, expected: &Signature<'p>) -> Assignable {
        let is_lambda = self.definition(given.symbol).namespaces.is_empty();
        if self.dialect.dynamic || !is_lambda || self.has_flag(given.symbol, Flags::ANY_PARAMETERS) {
            Assignable::Yes
        } else if self.parameters(given).count() != self.parameters(expected).count() {
            Assignable::No
        } else if self.dialect.overloads_are_symbols {
            self.of_lambda_result(given, expected)
        } else {
            Assignable::Yes
        }
    }

    /// The body can be asked what it gives only if no parameter waits for this very choice.
    fn of_lambda_result(&self, lambda: &Signature<'p>, expected: &Signature<'p>) -> Assignable {
        let has_value = self.definition(lambda.symbol).value.is_some();
        let may_discard = self.has_flag(lambda.symbol, Flags::DISCARDABLE_RESULT);
        if self.returns_nothing(expected) {
            return Assignable::when(!has_value || may_discard);
        }
        if !may_discard || self.parameters(lambda).any(|it| self.definition(it).declared.is_none()) {
            return Assignable::when(has_value);
        }
        match self.plain_result(lambda) {
            Type::Null => Assignable::No,
            Type::Unknown | Type::Never | Type::Foreign(Foreign { name: "", .. }) => Assignable::Maybe,
            _ => Assignable::Yes,
        }
    }
}
