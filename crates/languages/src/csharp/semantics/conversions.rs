//! C#'s implicit conversions (§10.2): of numbers and constants, to nullable types, of functions to
//! delegates, and those that a type declares.

use crate::csharp::IMPLICIT_OPERATOR;
use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Assignable, Bindings, Invocation, Signature, Type, Types};
use crowfly_resolve::{Symbol, narrow_context};

/// The builtin type that lets a value type be null. Around any other type it means nothing.
const NULLABLE: &str = "Nullable";

/// A type of whole number.
#[derive(Clone, Copy)]
struct Integer {
    bits: u8,
    is_signed: bool,
}

fn integer(name: &str) -> Option<Integer> {
    let bits = match name {
        "SByte" | "Byte" => 8,
        "Int16" | "UInt16" | "Char" => 16,
        "Int32" | "UInt32" => 32,
        "Int64" | "UInt64" => 64,
        _ => return None,
    };
    Some(Integer { bits, is_signed: name == "SByte" || name.starts_with("Int") })
}

/// §10.2.3: whether every value of one builtin type converts to another.
pub(super) fn widens(from: &str, to: &str) -> bool {
    match (integer(from), integer(to)) {
        (Some(ours), Some(theirs)) => {
            to != "Char"
                && (ours.bits < theirs.bits || from == "Char" && to == "UInt16")
                && (theirs.is_signed || !ours.is_signed)
        }
        (Some(_), None) => matches!(to, "Single" | "Double" | "Decimal"),
        _ => (from, to) == ("Single", "Double"),
    }
}

/// §10.2.11: whether a small constant converts, though other values of its type do not.
pub(super) fn narrows_constant(from: &str, to: &str) -> bool {
    integer(from).is_some_and(|it| it.is_signed)
        && to != "Char"
        && integer(to).is_some_and(|it| from == "Int32" || !it.is_signed)
}

pub(super) struct Conversions<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(Conversions: Types);

impl<'p> Conversions<'_, 'p> {
    /// Whether a value of type `actual` can be passed as `declared`: no, maybe or yes.
    pub(super) fn converts(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        match self.converts_by_standard(actual, declared) {
            Assignable::No => self.converts_by_declaration(actual, declared),
            answer => answer,
        }
    }

    /// Like [`Self::converts`], without the conversions that types declare.
    pub(super) fn converts_by_standard(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        let step = || self.converts_expanded(&self.expand(actual), &self.expand(declared));
        self.nested(step).unwrap_or(Assignable::Maybe)
    }

    fn converts_expanded(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        if let Some(inner) = self.nullable_of(declared) {
            return match (actual, self.nullable_of(actual)) {
                (Type::Null, _) => Assignable::Yes,
                (Type::Instance(..) | Type::Literal(..), None) if inner.has_variables() => Assignable::No,
                (_, given) => self.converts_by_standard(given.unwrap_or(actual), inner),
            };
        }
        match (actual, declared) {
            (Type::Union(arms), _) => {
                let answers: Vec<Assignable> = arms.iter().map(|arm| self.converts(arm, declared)).collect();
                if answers.iter().all(|&it| it == answers[0]) { answers[0] } else { Assignable::Maybe }
            }
            (Type::Null, Type::Foreign(_)) => Assignable::Maybe,
            // A stub leaves out some supertypes and conversions.
            (Type::Instance(class, _), Type::Foreign(_)) if self.is_stub(*class) => {
                self.assignable(actual, declared).max(Assignable::Maybe)
            }
            (Type::Null, _) => Assignable::when(!self.is_value_type(declared)),
            (Type::Function(given), Type::Instance(class, _)) => {
                self.converts_function(given, declared, *class)
            }
            (Type::Literal(ours, text), Type::Instance(theirs, _))
                if self.holds_constant(*ours, text, *theirs) =>
            {
                Assignable::Yes
            }
            (Type::Parameter(ours), Type::Parameter(theirs)) if ours != theirs => {
                Assignable::of_all([self.assignable(&self.bound(*ours), declared), Assignable::Maybe])
            }
            (Type::Instance(..) | Type::Literal(..), Type::Parameter(it)) if self.is_type_parameter(*it) => {
                Assignable::No
            }
            (Type::Tuple(_), Type::Instance(class, _)) if self.definition(*class).kind == Kind::Object => {
                Assignable::Maybe
            }
            (Type::Instance(ours, _), Type::Instance(theirs, _))
                if [ours, theirs].iter().all(|&&it| self.definition(it).kind == Kind::Object) =>
            {
                if ours == theirs { Assignable::Yes } else { Assignable::Maybe }
            }
            (_, Type::Instance(class, wanted)) if !wanted.is_empty() => {
                match self.assignable(actual, declared) {
                    Assignable::Yes => self.converts_type_arguments(actual, *class, wanted),
                    answer => answer,
                }
            }
            _ => self.assignable(actual, declared),
        }
    }

    fn is_type_parameter(&self, symbol: Symbol) -> bool {
        self.definition(symbol).kind == Kind::TypeParameter
    }

    /// A small whole number suits any type that widens to its own, or beside it. Zero suits an enum.
    fn holds_constant(&self, class: Symbol, text: &str, wanted: Symbol) -> bool {
        text == "0" && self.definition(wanted).kind == Kind::Enum
            || self.is_builtin(wanted) && narrows_constant(self.name(class), self.name(wanted))
    }

    /// Only the arguments of interfaces, callable types and arrays vary, and only among reference types.
    fn converts_type_arguments(&self, actual: &Type<'p>, class: Symbol, wanted: &Bindings<'p>) -> Assignable {
        let Some(given) = self.upcast(actual, class) else { return Assignable::Yes };
        let pairs = wanted
            .iter()
            .filter_map(|(parameter, theirs)| Some((*parameter, given.get(*parameter)?, theirs)));
        Assignable::of_all(pairs.map(|(parameter, ours, theirs)| {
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

    fn converts_function(&self, given: &[Signature<'p>], declared: &Type<'p>, class: Symbol) -> Assignable {
        let expected = self.signatures_of(declared, Invocation::Call);
        let Some(expected) = expected.first() else {
            // A function has a type of its own, which the supertypes of callable types take.
            let callable = self.builtin_class(self.dialect.function_class);
            return if callable.is_some_and(|it| self.inherits(it, class)) {
                Assignable::Maybe
            } else {
                Assignable::No
            };
        };
        let count = self.parameters(expected).count();
        let takes = |it: &Signature<'p>| {
            self.parameters(it).count() == count || self.has_flag(it.symbol, Flags::ANY_PARAMETERS)
        };
        if given.iter().any(takes) {
            self.assignable(&Type::Function(given.into()), declared)
        } else {
            Assignable::No
        }
    }

    /// §10.5.4: through an `implicit operator` of either type.
    fn converts_by_declaration(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        let holders =
            [actual, declared].into_iter().filter(|it| matches!(self.apparent(it), Type::Instance(..)));
        let methods = holders
            .map(|it| self.member(it, IMPLICIT_OPERATOR, Namespaces::METHOD))
            .filter(|it| it.is_found());
        let through = |it: Signature<'p>| {
            let Some(parameter) = self.parameter_at(&it, 0) else { return Assignable::No };
            let takes = self.converts_by_standard(actual, &self.parameter_type(parameter, &it.bindings));
            takes.min(self.converts_by_standard(&self.plain_result(&it), declared))
        };
        methods
            .flat_map(|it| self.signatures_of(&self.value_of(&it), Invocation::Call))
            .map(through)
            .max()
            .unwrap_or(Assignable::No)
    }

    /// The value type that `subject` is the nullable form of.
    fn nullable_of<'t>(&self, subject: &'t Type<'p>) -> Option<&'t Type<'p>> {
        let Type::Instance(class, bindings) = subject else {
            return None;
        };
        let is_nullable = self.name(*class) == NULLABLE && self.is_builtin(*class);
        bindings.iter().next().map(|(_, inner)| inner).filter(|_| is_nullable)
    }

    /// `Order?` is just `Order` unless that is a value type.
    pub(super) fn without_idle_nullable(&self, subject: Type<'p>) -> Type<'p> {
        self.nullable_of(&subject).filter(|inner| !self.is_value_type(inner)).cloned().unwrap_or(subject)
    }

    pub(super) fn is_value_type(&self, subject: &Type<'p>) -> bool {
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
