//! Implicit conversions, where overloads are ranked by them: to nullable types, of constants, of
//! functions to callable types, and those that a type declares.

use crowfly_facts::{Flags, Kind, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::overloads::Fit;
use crate::types::{Bindings, Signature, Type};

impl<'p> Evaluator<'p> {
    /// Whether a value of type `actual` can be passed as `declared`: no, maybe or yes.
    pub(crate) fn converts(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        match self.converts_by_standard(actual, declared) {
            Fit::No => self.converts_by_declaration(actual, declared),
            fit => fit,
        }
    }

    /// Like [`Self::converts`], without the conversions that types declare.
    pub(crate) fn converts_by_standard(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        let step = || self.converts_expanded(&self.expand(actual), &self.expand(declared));
        self.nested(step).unwrap_or(Fit::Maybe)
    }

    fn converts_expanded(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        if let Some(inner) = self.nullable_of(declared) {
            return match (actual, self.nullable_of(actual)) {
                (Type::Null, _) => Fit::Yes,
                (Type::Instance(..) | Type::Literal(..), None) if inner.has_variables() => Fit::No,
                (_, given) => self.converts_by_standard(given.unwrap_or(actual), inner),
            };
        }
        match (actual, declared) {
            (Type::Union(arms), _) => {
                let fits: Vec<Fit> = arms.iter().map(|arm| self.converts(arm, declared)).collect();
                if fits.iter().all(|&fit| fit == fits[0]) { fits[0] } else { Fit::Maybe }
            }
            (Type::Null, Type::Foreign(_)) => Fit::Maybe,
            // A prelude leaves out some supertypes and conversions.
            (Type::Instance(class, _), Type::Foreign(_)) if self.is_prelude(*class) => {
                self.fit(actual, declared).max(Fit::Maybe)
            }
            (Type::Null, _) => Fit::when(!self.is_value_type(declared)),
            (Type::Function(given), Type::Instance(class, _)) => {
                self.converts_function(given, declared, *class)
            }
            (Type::Literal(ours, text), Type::Instance(theirs, _))
                if self.holds_constant(*ours, text, *theirs) =>
            {
                Fit::Yes
            }
            (Type::Parameter(ours), Type::Parameter(theirs)) if ours != theirs => {
                Fit::of_all([self.fit(&self.bound(*ours), declared), Fit::Maybe])
            }
            (Type::Instance(..) | Type::Literal(..), Type::Parameter(it)) if self.is_type_parameter(*it) => {
                Fit::No
            }
            (Type::Tuple(_), Type::Instance(class, _)) if self.definition(*class).kind == Kind::Object => {
                Fit::Maybe
            }
            (Type::Instance(ours, _), Type::Instance(theirs, _))
                if [ours, theirs].iter().all(|&&it| self.definition(it).kind == Kind::Object) =>
            {
                if ours == theirs { Fit::Yes } else { Fit::Maybe }
            }
            (_, Type::Instance(class, wanted)) if !wanted.is_empty() => match self.fit(actual, declared) {
                Fit::Yes => self.converts_type_arguments(actual, *class, wanted),
                fit => fit,
            },
            _ => self.fit(actual, declared),
        }
    }

    fn is_type_parameter(&self, symbol: Symbol) -> bool {
        self.definition(symbol).kind == Kind::TypeParameter
    }

    /// A small whole number suits any type that widens to its own, or beside it. Zero suits an enum.
    fn holds_constant(&self, class: Symbol, text: &str, wanted: Symbol) -> bool {
        text == "0" && self.definition(wanted).kind == Kind::Enum
            || self.is_prelude(wanted) && self.rules.narrows_constant(self.name(class), self.name(wanted))
    }

    /// Only the arguments of interfaces, callable types and arrays vary, and only among reference types.
    fn converts_type_arguments(&self, actual: &Type<'p>, class: Symbol, wanted: &Bindings<'p>) -> Fit {
        let Some(given) = self.upcast(actual, class) else { return Fit::Yes };
        let pairs = wanted
            .iter()
            .filter_map(|(parameter, theirs)| Some((*parameter, given.get(*parameter)?, theirs)));
        Fit::of_all(pairs.map(|(parameter, ours, theirs)| {
            let (to, from) =
                (self.converts_by_standard(ours, theirs), self.converts_by_standard(theirs, ours));
            let varies = !self.is_value_type(ours) && !self.is_value_type(theirs);
            match self.definition(parameter).flags {
                _ if theirs.has_variables() => to,
                flags if varies && flags.contains(Flags::COVARIANT) => to,
                flags if varies && flags.contains(Flags::CONTRAVARIANT) => from,
                _ => to.min(from),
            }
        }))
    }

    fn converts_function(&self, given: &[Signature<'p>], declared: &Type<'p>, class: Symbol) -> Fit {
        let expected = self.signatures_of(declared, false);
        let Some(expected) = expected.first() else {
            // A function has a type of its own, which the supertypes of callable types take.
            let callable = self.builtin_class(self.dialect.function_class);
            return if callable.is_some_and(|it| self.inherits(it, class)) { Fit::Maybe } else { Fit::No };
        };
        let count = self.parameters(expected).count();
        let takes = |it: &Signature<'p>| {
            self.parameters(it).count() == count || self.has_flag(it.symbol, Flags::VARIADIC)
        };
        if given.iter().any(takes) { self.fit(&Type::Function(given.into()), declared) } else { Fit::No }
    }

    fn converts_by_declaration(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        let Some(ranking) = self.dialect.ranking else { return Fit::No };
        let holders =
            [actual, declared].into_iter().filter(|it| matches!(self.apparent(it), Type::Instance(..)));
        let methods =
            holders.map(|it| self.member(it, ranking.converter, Spaces::METHOD)).filter(|it| it.is_found());
        let fit_of = |it: Signature<'p>| {
            let Some(parameter) = self.parameter_at(&it, 0) else { return Fit::No };
            let takes = self.converts_by_standard(actual, &self.parameter_type(parameter, &it.bindings));
            takes.min(self.converts_by_standard(&self.plain_result(&it), declared))
        };
        methods
            .flat_map(|it| self.signatures_of(&self.value_of(&it), false))
            .map(fit_of)
            .max()
            .unwrap_or(Fit::No)
    }

    /// The value type that `subject` is the nullable form of.
    fn nullable_of<'t>(&self, subject: &'t Type<'p>) -> Option<&'t Type<'p>> {
        let (Type::Instance(class, bindings), Some(ranking)) = (subject, self.dialect.ranking) else {
            return None;
        };
        let is_nullable = self.name(*class) == ranking.nullable_class && self.is_prelude(*class);
        bindings.iter().next().map(|(_, inner)| inner).filter(|_| is_nullable)
    }

    /// `Order?` is just `Order` unless that is a value type.
    pub(crate) fn without_idle_nullable(&self, subject: Type<'p>) -> Type<'p> {
        self.nullable_of(&subject).filter(|inner| !self.is_value_type(inner)).cloned().unwrap_or(subject)
    }

    pub(crate) fn is_value_type(&self, subject: &Type<'p>) -> bool {
        match self.expand(subject) {
            Type::Instance(class, _) | Type::Literal(class, _) => {
                matches!(self.definition(class).kind, Kind::Struct | Kind::Enum)
                    || self.has_flag(class, Flags::VALUE_TYPE)
            }
            Type::Parameter(parameter) => self.has_flag(parameter, Flags::VALUE_TYPE),
            Type::Tuple(_) => true,
            _ => false,
        }
    }
}
