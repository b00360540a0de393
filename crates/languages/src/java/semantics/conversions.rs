//! Java's conversions in an invocation context (§5.3): widening, boxing, and the subtyping of arrays.

use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Program, Type, Types};

struct Primitive {
    name: &'static str,
    /// §5.1.7.
    boxed: &'static str,
    /// §5.1.2.
    widens_to: &'static [&'static str],
}

const PRIMITIVES: &[Primitive] = &[
    Primitive { name: "boolean", boxed: "Boolean", widens_to: &[] },
    Primitive { name: "byte", boxed: "Byte", widens_to: &["short", "int", "long", "float", "double"] },
    Primitive { name: "char", boxed: "Character", widens_to: &["int", "long", "float", "double"] },
    Primitive { name: "short", boxed: "Short", widens_to: &["int", "long", "float", "double"] },
    Primitive { name: "int", boxed: "Integer", widens_to: &["long", "float", "double"] },
    Primitive { name: "long", boxed: "Long", widens_to: &["float", "double"] },
    Primitive { name: "float", boxed: "Float", widens_to: &["double"] },
    Primitive { name: "double", boxed: "Double", widens_to: &[] },
];

/// What needs boxing or unboxing is [`Assignable::Converted`].
pub(super) fn assignable<'p>(cx: &Types<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
    if let Some(converts) = cx.builtin_pair(actual, declared).and_then(|(from, to)| conversion(from, to)) {
        return converts;
    }
    match (actual, declared) {
        (Type::Null, _) if is_primitive(cx, declared) => Assignable::No,
        (_, Type::Variable(_)) if is_primitive(cx, actual) => {
            cx.plain_assignable(actual, declared).min(Assignable::Converted)
        }
        (Type::Instance(ours, given), Type::Instance(theirs, wanted))
            if ours == theirs && is_array(cx, *ours) =>
        {
            Assignable::of_all(
                given.pairs(wanted).map(|(ours, theirs)| elements_assignable(cx, ours, theirs)),
            )
        }
        _ => cx.plain_assignable(actual, declared),
    }
}

pub(super) fn is_array(cx: &Types<'_, '_>, class: Symbol) -> bool {
    Some(class) == cx.builtin_class(cx.dialect.tuple_class)
}

/// §4.10.3: arrays are covariant in objects, but not in primitives.
fn elements_assignable<'p>(cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> Assignable {
    match cx.assignable(ours, theirs) {
        Assignable::Maybe => Assignable::Maybe,
        _ if is_primitive(cx, ours) || is_primitive(cx, theirs) => Assignable::when(ours == theirs),
        answer => Assignable::when(answer > Assignable::No),
    }
}

fn is_primitive(cx: &Program<'_, '_>, subject: &Type<'_>) -> bool {
    matches!(*subject, Type::Instance(class, _) if PRIMITIVES.iter().any(|it| it.name == cx.name(class)) && cx.is_builtin(class))
}

fn conversion(from: &str, to: &str) -> Option<Assignable> {
    let primitive = PRIMITIVES.iter().find(|it| it.name == from || it.boxed == from)?;
    let widens = primitive.widens_to.contains(&to);
    if from == primitive.boxed {
        return (to == primitive.name || widens).then_some(Assignable::Converted);
    }
    let is_number = !matches!(primitive.name, "boolean" | "char");
    let is_supertype = matches!(to, "Object" | "Comparable" | "Serializable") || is_number && to == "Number";
    if widens {
        Some(Assignable::Yes)
    } else {
        (to == primitive.boxed || is_supertype).then_some(Assignable::Converted)
    }
}
