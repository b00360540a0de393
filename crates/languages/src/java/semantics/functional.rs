//! Java's functional interfaces (§9.8), and the lambdas and method references that are passed as them.

use std::rc::Rc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Argument, Assignable, Evaluator, Invocation, Signature, Type, Types};

/// §9.9: an interface with one abstract method has that method's signature.
pub(crate) fn function_type<'p>(cx: &Types<'_, 'p>, expected: &Type<'p>) -> Vec<Signature<'p>> {
    let Type::Instance(class, _) = cx.apparent(expected) else { return Vec::new() };
    let Some(name) = single_abstract_method(cx, class) else { return Vec::new() };
    let mut signatures =
        cx.signatures_of(&cx.value_of(&cx.member(expected, name, Namespaces::all())), Invocation::Call);
    signatures.retain(|it| cx.has_flag(it.symbol, Flags::ABSTRACT));
    signatures
}

fn single_abstract_method<'p>(cx: &Types<'_, 'p>, class: Symbol) -> Option<&'p str> {
    if cx.definition(class).kind != Kind::Interface {
        return None;
    }
    let root = cx.builtin_class(cx.dialect.root_class);
    let is_universal =
        |name| root.is_some_and(|root| !cx.own_members(root, name, Namespaces::all()).is_empty());
    cx.mro(class).ancestors.iter().find_map(|ancestor| {
        let mut members = cx.members_of(ancestor.holder);
        let method = members.find(|&it| cx.has_flag(it, Flags::ABSTRACT) && !is_universal(cx.name(it)))?;
        Some(cx.name(method))
    })
}

/// Whether a lambda or method reference can be passed as `declared`.
pub(super) fn assignable<'p>(
    cx: &Evaluator<'_, 'p>,
    given: &Rc<[Signature<'p>]>,
    declared: &Type<'p>,
) -> Assignable {
    let plain = cx.plain_assignable(&Type::Function(given.clone()), declared);
    let expected = || cx.callback_signatures(declared).into_iter().next();
    let is_reference = |it: &Signature| cx.has_flag(it.symbol, Flags::ANY_PARAMETERS);
    match (plain, &given[..], declared) {
        (Assignable::Yes, [only], _)
            if is_reference(only)
                && let Some(expected) = expected() =>
        {
            reference_assignable(cx, only, &expected)
        }
        // A library's interface may have the abstract method.
        (Assignable::No, _, &Type::Instance(class, _)) if cx.definition(class).kind == Kind::Interface => {
            Assignable::maybe_when(expected().is_none() && cx.foreign_bases(class).next().is_some())
        }
        _ => plain,
    }
}

/// §15.13.2: a method reference suits a function type whose parameters the method takes.
fn reference_assignable<'p>(
    cx: &Evaluator<'_, 'p>,
    reference: &Signature<'p>,
    expected: &Signature<'p>,
) -> Assignable {
    let Some(call) = cx.definition(reference.symbol).value.map(|it| reference.symbol.site(it)) else {
        return Assignable::Yes;
    };
    let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = cx.expression(call) else {
        return Assignable::Yes;
    };
    let callees = cx.signatures_of(&cx.value(call.with(callee)), Invocation::Call);
    if callees.is_empty() {
        return Assignable::Maybe;
    }
    let arguments = Argument::positional(cx.parameters(expected).map(|_| Type::Unknown));
    let suits = |it: &Signature<'p>| {
        cx.takes_count(it, &arguments) && (cx.returns_nothing(expected) || !cx.returns_nothing(it))
    };
    match callees.iter().any(suits) {
        true => Assignable::Yes,
        // A stub lists only some overloads.
        false => Assignable::maybe_when(cx.is_stub(callees[0].symbol)),
    }
}
