//! Which constructor a function such as `make_unique` runs.

use crowfly_resolve::Evidence;
use crowfly_resolve::semantics::{
    Argument, Callee, Evaluator, Foreign, Meaning, Overloading, Signature, Site, Type,
};

use super::overloads::BestViableFunction;

/// What is left of a class's written `constructors` for a `call`. `[class.copy.ctor]`: a copy or a
/// move may run one that the compiler declares.
pub(super) fn forwarded<'p>(cx: &Evaluator<'_, 'p>, call: Site, constructors: Meaning<'p>) -> Meaning<'p> {
    if !constructors.places().any(|it| cx.is_ours(it)) {
        return Meaning::default();
    }
    let (callees, arguments) = (cx.callees(call), cx.arguments(call));
    let [Callee::Known(chosen)] = &callees[..] else { return Meaning::default() };
    let only = match &arguments[..] {
        [only] => Some(cx.expand(&only.value)),
        _ => None,
    };
    let suits = |signature: &Signature<'p>| {
        let is_copy = only.as_ref().is_some_and(|it| is_own_class(cx, signature, it));
        cx.takes_count(signature, &arguments)
            && !BestViableFunction { cx }.best(std::slice::from_ref(signature), &arguments).is_empty()
            && (!is_copy || takes_own_class(cx, signature, &arguments[0]))
    };
    match only {
        _ if !chosen.iter().any(suits) => Meaning::default(),
        Some(Type::Unknown | Type::Parameter(_) | Type::Foreign(Foreign { carries: true, .. })) => {
            cx.unproven(constructors, Evidence::Inferred)
        }
        _ => constructors,
    }
}

fn is_own_class<'p>(cx: &Evaluator<'_, 'p>, constructor: &Signature<'p>, subject: &Type<'p>) -> bool {
    match (cx.apparent(subject), cx.class_of(constructor.symbol)) {
        (Type::Instance(class, _), Some(own)) => cx.inherits(class, own),
        _ => false,
    }
}

fn takes_own_class<'p>(cx: &Evaluator<'_, 'p>, constructor: &Signature<'p>, argument: &Argument<'p>) -> bool {
    let declared = |parameter| cx.expand(&cx.parameter_type(parameter, &constructor.bindings));
    cx.parameter_for(constructor, argument.slot)
        .is_some_and(|it| is_own_class(cx, constructor, &declared(it)))
}
