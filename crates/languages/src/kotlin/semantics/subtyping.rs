//! Subtyping (§2.3), the least upper bound (§2.4), and what a smart cast leaves (§14.1).
//!
//! Nullability is not kept, so a primitive and the class that boxes it are one type.

use crowfly_facts::Flags;
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Bindings, Foreign, Signature, Type, Types};

use super::{Kotlin, receiver_of, value_parameters};
use crate::words::lists;

/// Each primitive with the class that boxes it.
const PRIMITIVES: [(&str, &str); 8] = [
    ("boolean", "Boolean"),
    ("byte", "Byte"),
    ("char", "Character"),
    ("double", "Double"),
    ("float", "Float"),
    ("int", "Integer"),
    ("long", "Long"),
    ("short", "Short"),
];

/// A library's value.
pub(super) fn opaque(name: &str, carries: bool) -> Type<'_> {
    Type::Foreign(Foreign { name, is_path: false, carries, is_attribute: false })
}

fn primitive<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>) -> Option<(&'static str, &'static str)> {
    let &Type::Instance(class, _) = subject else { return None };
    let name = cx.is_builtin(class).then(|| cx.name(class))?;
    PRIMITIVES.into_iter().find(|it| it.0 == name || it.1 == name)
}

pub(super) fn primitive_name<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>) -> Option<&'static str> {
    primitive(cx, subject).map(|it| it.0)
}

pub(super) fn unboxed<'p>(cx: &Types<'_, 'p>, subject: Type<'p>) -> Type<'p> {
    primitive(cx, &subject).map_or(subject, |it| cx.literal(it.0, ""))
}

pub(super) fn boxed<'p>(cx: &Types<'_, 'p>, subject: Type<'p>) -> Type<'p> {
    primitive(cx, &subject).map_or(subject, |it| cx.literal(it.1, ""))
}

/// How many values a function takes, its receiver among them.
fn arity(cx: &Types<'_, '_>, function: Symbol) -> usize {
    cx.facts(function.file)[cx.definition(function).parameters].len()
}

/// Signatures are compared as the JVM does, which leaves only arrays their type arguments.
pub(super) fn is_same_type<'p>(cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
    match (&unboxed(cx, ours.clone()), &unboxed(cx, theirs.clone())) {
        (Type::Instance(left, _), Type::Instance(right, _))
            if cx.is_same_class(*left, *right) && cx.name(*left) != "$Array" =>
        {
            true
        }
        (Type::Function(left), Type::Function(right)) => left
            .iter()
            .zip(right.iter())
            .all(|(left, right)| arity(cx, left.symbol) == arity(cx, right.symbol)),
        (Type::Function(_), Type::Foreign(other)) | (Type::Foreign(other), Type::Function(_)) => {
            other.name.starts_with("Function")
        }
        (ours, theirs) => cx.is_plainly_same_type(ours, theirs),
    }
}

impl<'p> Kotlin<'_, 'p> {
    /// Whether nothing can be said of a value's members.
    pub(super) fn is_unknown(&self, subject: &Type<'p>) -> bool {
        self.parts_of(subject).iter().any(|part| match part {
            Type::Instance(class, _) => self.mro(*class).has_unknown_base,
            other => other.is_vague() || matches!(other, Type::Union(_)),
        })
    }

    /// Whether a value has members of a library without facts.
    pub(super) fn is_opaque(&self, subject: &Type<'p>) -> bool {
        self.parts_of(subject).iter().any(|part| match part {
            Type::Instance(class, _) => {
                self.mro(*class).has_foreign_base && self.foreign_bases(*class).next().is_some()
            }
            other => matches!(other, Type::Foreign(_)),
        })
    }

    fn is_root(&self, subject: &Type<'p>) -> bool {
        matches!(subject, Type::Instance(class, _) if Some(*class) == self.builtin_class(self.dialect.root_class))
    }

    pub(super) fn is_subtype(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        match (actual, declared) {
            _ if self.is_root(declared) => Assignable::Yes,
            (_, Type::Variable(variable)) => {
                let bounds = self.bases(*variable).map(|bound| match bound {
                    Type::Instance(class, _) => Type::Instance(class, Bindings::default()),
                    Type::Parameter(other) => Type::Variable(other),
                    other => other,
                });
                Assignable::of_all(bounds.map(|it| self.assignable(actual, &it)))
            }
            (Type::Null, _) => Assignable::Yes,
            (Type::Function(given), Type::Function(_) | Type::Instance(..)) => {
                self.of_function(given, declared)
            }
            (Type::Instance(..), Type::Instance(class, wanted)) => self.of_instance(actual, *class, wanted),
            _ => self.plain_assignable(actual, declared),
        }
    }

    fn of_instance(&self, actual: &Type<'p>, class: Symbol, wanted: &Bindings<'p>) -> Assignable {
        let raw = Type::Instance(class, Bindings::default());
        if let (Some(ours), Some(theirs)) = (primitive_name(self, actual), primitive_name(self, &raw)) {
            let is_boxed = !matches!(actual, Type::Instance(own, _) if *own == class);
            return Assignable::when(ours == theirs).min(if is_boxed {
                Assignable::Converted
            } else {
                Assignable::Yes
            });
        }
        let Some(given) = self.supertype_arguments(actual, class) else {
            // An `actual typealias` may make an `expect` class any other.
            let is_expected = |it: &Type<'p>| matches!(it, Type::Instance(class, _) if self.has_flag(*class, Flags::FORWARD) && self.is_aliased(*class));
            let plain = self.plain_assignable(&boxed(self, actual.clone()), &raw);
            return plain.max(Assignable::maybe_when(is_expected(actual) || is_expected(&raw)));
        };
        // Facts keep no variance, so a supertype as an argument may do as well.
        let of_argument = |(ours, theirs): (&Type<'p>, &Type<'p>)| match self.assignable(ours, theirs) {
            _ if *theirs == Type::Unknown => Assignable::Yes,
            Assignable::No => self.assignable(theirs, ours).min(Assignable::Maybe),
            Assignable::Converted => Assignable::Yes,
            other => other,
        };
        Assignable::of_all(given.pairs(wanted).map(of_argument))
    }

    fn is_aliased(&self, class: Symbol) -> bool {
        self.own.counterparts(self, class).iter().any(|&it| !self.definition(it).kind.is_class())
    }

    /// The type arguments that a value has as an instance of `class`.
    pub(super) fn supertype_arguments(&self, subject: &Type<'p>, class: Symbol) -> Option<Bindings<'p>> {
        self.upcast(&boxed(self, self.apparent(subject)), class)
    }

    /// A lambda that names no parameters has one or none. One for a functional interface is converted.
    fn of_function(&self, given: &[Signature<'p>], declared: &Type<'p>) -> Assignable {
        let (Some(given), Some(expected)) = (given.first(), self.function_of(declared)) else {
            let is_function = matches!(declared, Type::Instance(class, _) if lists("Function KCallable KFunction KProperty KProperty0 KProperty1", self.name(*class)));
            return Assignable::maybe_when(is_function || self.is_opaque(declared));
        };
        let (wanted, mut own) =
            (value_parameters(self, expected.symbol).len(), value_parameters(self, given.symbol));
        let is_lambda =
            self.definition(given.symbol).declared.is_none() && receiver_of(self, given.symbol).is_none();
        let suits = if self.has_flag(given.symbol, Flags::ANY_PARAMETERS) {
            Assignable::Yes
        } else if is_lambda && own.len() == 1 && own.all(|it| self.has_flag(it, Flags::OPTIONAL)) {
            [Assignable::Yes, Assignable::Converted].get(wanted).copied().unwrap_or(Assignable::No)
        } else if is_lambda && value_parameters(self, given.symbol).len() == wanted {
            Assignable::Yes
        } else {
            Assignable::when(arity(self, given.symbol) == arity(self, expected.symbol))
        };
        if matches!(declared, Type::Function(_)) { suits } else { suits.min(Assignable::Converted) }
    }

    /// The type of a value that is any of these.
    pub(super) fn common(&self, types: impl IntoIterator<Item = Type<'p>>) -> Type<'p> {
        let whole = Type::union(types.into_iter().map(|it| unboxed(self, it)));
        let Type::Union(arms) = &whole else { return whole };
        let takes_all = |wide: &&Type<'p>| {
            !wide.is_vague()
                && arms.iter().all(|it| it == *wide || self.assignable(it, wide) == Assignable::Yes)
        };
        let is_partly_unknown = |it: &&Type<'p>| it.any(&mut |it| *it == Type::Unknown);
        if let Some(widest) = arms.iter().filter(takes_all).min_by_key(is_partly_unknown) {
            return widest.clone();
        }
        let numbers = Vec::from_iter(arms.iter().filter_map(|it| primitive_name(self, it)));
        if numbers.len() == arms.len() && numbers.contains(&"int") {
            return arms
                .iter()
                .find(|it| primitive_name(self, it) != Some("int"))
                .cloned()
                .unwrap_or(Type::Unknown);
        }
        if arms.iter().all(|it| {
            matches!(it, Type::Foreign(_)) || matches!(it, Type::Instance(class, _) if self.is_stub(*class))
        }) && arms.iter().any(|it| matches!(it, Type::Foreign(_)))
        {
            return opaque("", arms.iter().any(|it| self.carries_project(it)));
        }
        self.nested(|| self.common_supertypes(arms)).flatten().unwrap_or(Type::Unknown)
    }

    /// The nearest classes that all have. None if one is no instance.
    fn common_supertypes(&self, arms: &[Type<'p>]) -> Option<Type<'p>> {
        let classes = |arm: &Type<'p>| {
            let parts = self.parts_of(arm).into_iter();
            Vec::from_iter(
                parts.filter_map(|it| if let Type::Instance(class, _) = it { Some(class) } else { None }),
            )
        };
        if arms.iter().any(|it| classes(it).is_empty()) {
            return None;
        }
        let mut nearest: Vec<(Symbol, Type<'p>)> = Vec::new();
        for class in classes(&arms[0])
            .into_iter()
            .flat_map(|it| Vec::from_iter(self.mro(it).ancestors.iter().map(|it| it.class)))
        {
            let each: Option<Vec<Bindings<'p>>> =
                arms.iter().map(|it| self.supertype_arguments(it, class)).collect();
            let Some(each) = each.filter(|_| !nearest.iter().any(|it| self.inherits(it.0, class))) else {
                continue;
            };
            // `Comparable<Self>` would ask for the very type that is being worked out.
            let argument =
                |parameter| match Vec::from_iter(each.iter().filter_map(|it| it.get(parameter).cloned())) {
                    given if given.iter().any(|it| arms.contains(it)) => Type::Unknown,
                    given => self.common(given),
                };
            let bindings = self.type_parameters(class).into_iter().map(|it| (it, argument(it))).collect();
            nearest.push((class, Type::Instance(class, bindings)));
        }
        let library = arms.iter().all(|it| self.is_opaque(it)).then(|| opaque("", true));
        Some(Type::intersection(nearest.into_iter().map(|it| it.1).chain(library)))
    }

    /// What a value is once it is known to be a `target`. In `is Success` the type arguments are the value's own.
    pub(super) fn smart_cast(&self, subject: Type<'p>, target: Type<'p>) -> Type<'p> {
        let target = self.with_arguments_of(&subject, target);
        if target.is_vague() {
            Type::Unknown
        } else if matches!(target, Type::Instance(class, _) if self.has_flag(class, Flags::FINAL)) {
            target
        } else if subject.is_vague() {
            Type::intersection([target, Type::Unknown])
        } else if self.assignable(&target, &subject) == Assignable::Yes && !self.is_root(&target) {
            target
        } else if self.assignable(&subject, &target) == Assignable::Yes {
            subject
        } else {
            Type::intersection([target, subject])
        }
    }
}
