//! Whether two declarations are of one function: `[over.load]`.

use crowfly_facts::Flags;
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Program, Signature, Type, Types};

/// Whether two declarations of one name are of one function. Only overloads can differ.
pub(super) fn is_same_function(cx: &Types<'_, '_>, left: Symbol, right: Symbol) -> bool {
    left == right
        || !(cx.has_flag(left, Flags::MANGLED) && cx.has_flag(right, Flags::MANGLED))
        || has_same_qualifiers(cx, left, right)
            && cx.has_same_parameters(&Signature::of(left), &Signature::of(right))
}

/// Whether two functions agree in what is `const`, and in which parameters take a temporary.
pub(super) fn has_same_qualifiers(cx: &Program<'_, '_>, left: Symbol, right: Symbol) -> bool {
    let of_parameters = |function: Symbol| {
        let facts = cx.facts(function.file);
        facts[facts[function.id].parameters]
            .iter()
            .map(|&id| facts[id].flags & (Flags::READ_ONLY | Flags::TEMPORARY))
    };
    cx.has_flag(left, Flags::READ_ONLY_RECEIVER) == cx.has_flag(right, Flags::READ_ONLY_RECEIVER)
        && of_parameters(left).eq(of_parameters(right))
}

/// Nothing is erased, and each declaration of a template has type parameters of its own.
pub(super) fn is_same_type<'p>(cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
    match (ours, theirs) {
        (Type::Parameter(left), Type::Parameter(right)) => cx.name(*left) == cx.name(*right),
        (Type::Unknown, Type::Unknown) => true,
        (Type::Unknown | Type::Parameter(_), _) | (_, Type::Unknown | Type::Parameter(_)) => false,
        _ => cx.is_plainly_same_type(ours, theirs),
    }
}
