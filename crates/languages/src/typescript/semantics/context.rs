//! TypeScript's "Contextual Typing": the types that a call expects of its arguments.
//!
//! A lambda with untyped parameters takes them from the call, which infers from its arguments in turn. The
//! compiler goes from left to right, also within a literal. So for each lambda the call is inferred up to a
//! *horizon*, with the results of the lambdas before it alone:
//!
//! ```ts
//! watch({ load: (signal) => order, show: (it) => it.amount })
//! ```

use crowfly_facts::{ArgumentKind, DefId, Expr, ExprId, FileFacts, Kind, Namespaces, Test};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{
    Assignable, Callee, Evaluator, Hit, Program, Signature, Site, Slot, Type, Types,
};

use super::calls::{declared_at, learn_arguments, learn_expected};
use super::inference::Inference;
use super::operators::Operators;

/// A place among the arguments of a call.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    call: Site,
    /// The expected types that are this expression or a later one are still to be worked out.
    first: ExprId,
    /// The literal whose keys are asked about. Neither it nor one around it can say what it should be.
    literal: Option<DefId>,
}

impl Horizon {
    /// Whether it comes before a function that takes the type of a parameter from the call.
    pub(super) fn is_before(self, cx: &Program<'_, '_>, function: Symbol) -> bool {
        let facts = cx.facts(function.file);
        let waits = |value: ExprId| {
            let offered = match facts[value] {
                Expr::FirstKnown(values) => facts[values].first().map_or(Expr::Unknown, |&it| facts[it]),
                only => only,
            };
            matches!(offered, Expr::ParameterType { function, .. }
                if function >= self.first && expecting_call(facts, function) == Some(self.call.id))
        };
        function.file == self.call.file
            && facts[facts[function.id].parameters].iter().any(|&it| facts[it].value.is_some_and(waits))
    }

    /// Whether a value is such a function, or a literal that holds one.
    pub(super) fn hides<'p>(self, cx: &Program<'_, 'p>, value: &Type<'p>) -> bool {
        match value {
            Type::Function(signatures) => signatures.iter().any(|it| self.is_before(cx, it.symbol)),
            Type::Tuple(parts) | Type::Union(parts) | Type::Intersection(parts) => {
                parts.iter().any(|it| self.hides(cx, it))
            }
            Type::Instance(array, elements) if cx.is_builtin(*array) => {
                elements.iter().any(|(_, it)| self.hides(cx, it))
            }
            Type::Instance(object, _) if object.file == self.call.file => {
                let is_around = |literal| {
                    cx.definition(*object)
                        .span
                        .range()
                        .contains(&(cx.definition(object.with(literal)).span.start as usize))
                };
                cx.definition(*object).kind == Kind::Object && self.literal.is_some_and(is_around)
                    || self.hides_part(cx, *object)
            }
            _ => false,
        }
    }

    fn hides_part(self, cx: &Program<'_, '_>, part: Symbol) -> bool {
        let definition = cx.definition(part);
        let inner = |it| cx.nested(|| self.hides_part(cx, it)) == Some(true);
        match (definition.kind, definition.value.map(|it| cx.expression(part.site(it)))) {
            (Kind::Object, _) => cx.members_of(part).any(inner),
            (Kind::Field, Some(Expr::Definition(id))) => inner(part.with(id)),
            (Kind::Field, Some(Expr::Tuple(parts))) => cx.facts(part.file)[parts].iter().any(
                |&it| matches!(cx.expression(part.site(it)), Expr::Definition(id) if inner(part.with(id))),
            ),
            _ => self.is_before(cx, part),
        }
    }
}

/// The call whose argument has the `expected` value as a part.
fn expecting_call(facts: &FileFacts, mut expected: ExprId) -> Option<ExprId> {
    loop {
        expected = match facts[expected] {
            Expr::ArgumentType { call, .. } => return Some(call),
            Expr::Member { base, .. }
            | Expr::Part { base, .. }
            | Expr::Narrow { base, .. }
            | Expr::ReturnType(base) => base,
            _ => return None,
        };
    }
}

/// The type of one parameter of a lambda that is `expected` to be a function.
pub(super) fn parameter_type<'p>(cx: &Evaluator<'_, 'p>, expected: Site, position: usize) -> Type<'p> {
    let of_arm = |arm: &Type<'p>| match arm {
        Type::Unknown | Type::Foreign(_) => Some(Type::Unknown),
        Type::Never => Some(Type::Never),
        _ => cx
            .callback_signatures(arm)
            .iter()
            .find_map(|it| declared_at(cx, it, position, None, |it| cx.forget_variables(it))),
    };
    let function = cx.expand(&expected_before(cx, expected, expected.id, None));
    let found: Vec<Type> = function.arms().iter().filter_map(of_arm).collect();
    if found.is_empty() { Type::Unknown } else { Type::union(found) }
}

/// What is `expected` of a literal within an argument, with what the rest of that argument says.
pub(super) fn expected_by_siblings<'p>(cx: &Evaluator<'_, 'p>, expected: Site) -> Option<Type<'p>> {
    let facts = cx.facts(expected.file);
    let Expr::Narrow { base, test: Test::Admits(literal), .. } = facts[expected.id] else { return None };
    let (Expr::Member { .. } | Expr::Part { .. }, Expr::Definition(literal)) = (facts[base], facts[literal])
    else {
        return None;
    };
    expecting_call(facts, base)?;
    Some(expected_before(cx, expected, expected.id, Some(literal)))
}

/// The `expected` value, with all that the arguments say up to the expression `horizon`.
fn expected_before<'p>(
    cx: &Evaluator<'_, 'p>,
    expected: Site,
    horizon: ExprId,
    literal: Option<DefId>,
) -> Type<'p> {
    let facts = cx.facts(expected.file);
    let outer =
        |id| cx.nested(|| expected_before(cx, expected.with(id), horizon, literal)).unwrap_or(Type::Unknown);
    match facts[expected.id] {
        _ if expecting_call(facts, expected.id).is_none() => cx.value(expected),
        Expr::ArgumentType { call, index } => argument_type(
            cx,
            Horizon { call: expected.with(call), first: horizon, literal },
            index.into(),
            Own::Counted,
        ),
        Expr::Member { base, name, namespaces } => {
            cx.value_of(&cx.member(&outer(base), &facts[name], namespaces))
        }
        Expr::Narrow { base, test: Test::Admits(literal), .. } => {
            admitting(cx, &outer(base), &cx.value(expected.with(literal)))
        }
        Expr::Part { base, index, .. } => {
            Operators { cx }.element_at(&outer(base), index.unsigned_abs().into(), None)
        }
        _ => cx.value(expected),
    }
}

/// The value of the [`Expr::ArgumentType`] at a site.
pub(super) fn expected_argument<'p>(
    cx: &Evaluator<'_, 'p>,
    site: Site,
    call: ExprId,
    index: usize,
) -> Type<'p> {
    argument_type(cx, Horizon { call: site.with(call), first: site.id, literal: None }, index, Own::Ignored)
}

/// Whether an argument has a say in what is expected of it. The keys of a literal would then be their own targets.
#[derive(Clone, Copy, PartialEq)]
enum Own {
    Counted,
    Ignored,
}

fn argument_type<'p>(cx: &Evaluator<'_, 'p>, horizon: Horizon, index: usize, own: Own) -> Type<'p> {
    let call = horizon.call;
    let shape = cx.some_arguments(call, |_| false);
    let is_known = |other: usize| match other.cmp(&index) {
        std::cmp::Ordering::Less => true,
        std::cmp::Ordering::Equal => own == Own::Counted,
        std::cmp::Ordering::Greater => !asks_for_type(cx, call, other),
    };
    let of_signature = |signature: &Signature<'p>| {
        let open = Signature { bindings: cx.call_bindings(signature), ..signature.clone() };
        let solve = |declared: &Type<'p>| {
            if !declared.has_variables() {
                return declared.clone();
            }
            let mut arguments = cx.some_arguments(call, is_known);
            for (_, argument) in arguments.iter_mut().enumerate().filter(|(other, _)| !is_known(*other)) {
                argument.value = Type::Never;
            }
            let mut inference = Inference::new(cx, open.bindings.clone());
            inference.horizon = Some(horizon);
            learn_arguments(&mut inference, signature, &arguments);
            let has_result =
                cx.definition(signature.symbol).declared.is_some() || signature.constructs.is_some();
            if has_result && inference.leaves_open(declared) {
                learn_expected(cx, &mut inference, call, &cx.return_type(signature, &open.bindings));
            }
            inference.solve(declared)
        };
        match shape.get(index).map(|it| it.slot) {
            Some(Slot::Position(position)) => declared_at(cx, &open, position, Some(shape.len()), solve),
            _ => None,
        }
    };
    Type::union(cx.callees(call).iter().map(|callee| match callee {
        Callee::Known(signatures) => {
            Type::union(signatures.iter().map(|it| of_signature(it).unwrap_or(Type::Unknown)))
        }
        Callee::Opaque(_) => cx.foreign_argument_type(call, index),
    }))
}

/// Whether an argument is a call that may take its type from the one that it is passed to.
fn asks_for_type(cx: &Program<'_, '_>, call: Site, index: usize) -> bool {
    let facts = cx.facts(call.file);
    let arguments = |id: ExprId| match facts[id] {
        Expr::Call { arguments, .. } | Expr::New { arguments, .. } => &facts[arguments],
        _ => &[],
    };
    let inner = arguments(call.id).get(index).and_then(|it| arguments(it.value).last());
    inner.is_some_and(|it| it.kind == ArgumentKind::Expected)
}

/// "Discriminated unions": the arms of an expected type that an object literal can be, going by its
/// names and its literal values.
pub(super) fn admitting<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>, literal: &Type<'p>) -> Type<'p> {
    let Type::Instance(object, _) = *literal else { return subject.clone() };
    let names = || cx.members_of(object).map(|member| cx.name(member));
    let has = |arm: &Type<'p>, name| {
        !cx.member(arm, name, Namespaces::VALUE).hits.iter().all(|hit| matches!(hit, Hit::Missing { .. }))
    };
    let covering = cx.keep_arms(subject, |arm| names().all(|name| has(arm, name)));
    let agreeing = cx.keep_arms(&covering, |arm| !names().any(|name| cx.tags_differ(literal, arm, name)));
    cx.keep_arms(&agreeing, |arm| cx.assignable(literal, arm) > Assignable::No)
}
