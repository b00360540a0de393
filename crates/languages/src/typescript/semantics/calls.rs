//! What a call runs and gives: the Handbook's "Function Overloads" and "Generic Functions".

use crowfly_facts::Flags;
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{
    Argument, Assignable, Call, Callee, Candidate, Evaluator, Overloading, Signature, Site, Slot, Type,
    Types, replace_variables,
};

use super::inference::{Inference, Priority};
use super::operators::Operators;
use super::relation::Relation;

/// Overloads are tried in the order that they are written, and the last takes what no other does.
pub(super) struct InOrder<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

impl<'p> Overloading<'p> for InOrder<'_, 'p> {
    type Rank = ();

    fn shortlist(&self, all: Vec<Signature<'p>>, call: Call<'_, 'p>) -> Vec<Signature<'p>> {
        self.cx.by_arity(all, call)
    }

    fn candidates(&self, overloads: &[Signature<'p>], arguments: &[Argument<'p>]) -> Vec<Candidate<()>> {
        let first = overloads.iter().position(|it| self.may_take(it, arguments));
        Vec::from_iter(
            first.or(overloads.len().checked_sub(1)).map(|overload| Candidate { overload, rank: () }),
        )
    }

    fn is_better(&self, winner: &Candidate<()>, loser: &Candidate<()>) -> bool {
        winner.overload < loser.overload
    }
}

impl<'p> InOrder<'_, 'p> {
    fn may_take(&self, signature: &Signature<'p>, arguments: &[Argument<'p>]) -> bool {
        let cx = self.cx;
        let bindings = cx.call_bindings(signature);
        let bound = |variable| {
            cx.bases(variable).next().map(|it| cx.forget_variables(&cx.substitute(&it, &bindings)))
        };
        let spread =
            |(pattern, actual): (Type<'p>, Type<'p>)| match (Operators { cx }.variadic(&pattern), &actual) {
                (Some(variadic), Type::Tuple(parts)) if let Some(pairs) = variadic.pairs(parts) => pairs,
                _ => vec![(pattern, actual)],
            };
        pairs(cx, signature, arguments).into_iter().flat_map(spread).all(|(ref pattern, ref actual)| {
            // Within an operator, a bound would not stand for all that the variable may be.
            let has_operator = pattern.any(&mut |it| matches!(it, Type::Deferred(..) | Type::Alias(..)));
            let wanted = match has_operator {
                true => cx.forget_variables(pattern),
                false => replace_variables(pattern, &|it| bound(it).unwrap_or(Type::Unknown)),
            };
            Relation::of_arguments(cx).relate(actual, &wanted) > Assignable::No
        })
    }
}

/// The type of each parameter, with variables, and that of what it is given.
fn pairs<'p>(
    cx: &Types<'_, 'p>,
    signature: &Signature<'p>,
    arguments: &[Argument<'p>],
) -> Vec<(Type<'p>, Type<'p>)> {
    let bindings = cx.call_bindings(signature);
    let mut pairs = Vec::new();
    for (position, argument) in arguments.iter().enumerate() {
        let Some(parameter) = cx.parameter_for(signature, argument.slot) else { continue };
        if takes_tuple(cx, parameter) && arguments.iter().all(|it| it.slot != Slot::Anywhere) {
            let rest = Type::tuple(arguments[position..].iter().map(|it| it.value.clone()));
            pairs.push((cx.whole_parameter_type(parameter, &bindings), rest));
            break;
        }
        pairs.push((cx.parameter_type(parameter, &bindings), argument.value.clone()));
    }
    pairs
}

/// Whether it is a rest parameter that is not written as an array.
pub(super) fn takes_tuple(cx: &Types<'_, '_>, parameter: Symbol) -> bool {
    let is_operator = |id| matches!(cx.expression(parameter.site(id)), crowfly_facts::Expr::Indexed { .. });
    cx.has_flag(parameter, Flags::VARIADIC) && cx.definition(parameter).declared.is_some_and(is_operator)
}

/// Learns from the arguments. Functions go last, as a generic one is instantiated by the others.
pub(super) fn learn_arguments<'p>(
    inference: &mut Inference<'_, 'p>,
    signature: &Signature<'p>,
    arguments: &[Argument<'p>],
) {
    let mut pairs = pairs(inference, signature, arguments);
    // A variable that is given null is assigned something else later.
    pairs.retain(|(_, actual)| !matches!(actual, Type::Null | Type::Never));
    pairs.sort_by_key(|(_, actual)| matches!(actual, Type::Function(_)));
    pairs.iter().for_each(|(pattern, actual)| inference.learn(pattern, actual));
    let spread = arguments.iter().position(|it| it.slot == Slot::Anywhere);
    for parameter in inference.parameters(signature).skip(spread.unwrap_or(usize::MAX)) {
        let pattern = inference.whole_parameter_type(parameter, &inference.call_bindings(signature));
        inference.learn(&pattern, &Type::Unknown);
    }
}

/// Learns from the type that the call's `result` should have.
pub(super) fn learn_expected<'p>(
    cx: &Evaluator<'_, 'p>,
    inference: &mut Inference<'_, 'p>,
    call: Site,
    result: &Type<'p>,
) {
    if let Some(expected) = cx.expected_result(call) {
        inference.at(Priority::Expected, |inference| inference.learn(result, &expected));
    }
}

/// The type of the call or construction at a site.
pub(super) fn result<'p>(cx: &Evaluator<'_, 'p>, call: Site) -> Type<'p> {
    let of_signature = |signature: &Signature<'p>| {
        let bindings = cx.call_bindings(signature);
        let result = cx.return_type(signature, &bindings);
        if !result.has_variables() {
            return result;
        }
        let mut inference = Inference::new(cx, bindings);
        learn_arguments(&mut inference, signature, &cx.arguments(call));
        if inference.leaves_open(&result) {
            learn_expected(cx, &mut inference, call, &result);
        }
        inference.solve(&result)
    };
    Type::union(cx.callees(call).iter().map(|callee| match callee {
        Callee::Opaque(result) => result.clone(),
        Callee::Known(signatures) => Type::union(signatures.iter().map(of_signature)),
    }))
}

/// A signature with the type arguments that some arguments give it.
pub(super) fn instantiated<'p>(
    cx: &Types<'_, 'p>,
    signature: &Signature<'p>,
    arguments: impl FnOnce() -> Vec<Argument<'p>>,
) -> Signature<'p> {
    let bindings = cx.call_bindings(signature);
    if !bindings.iter().any(|(_, bound)| matches!(bound, Type::Variable(_))) {
        return signature.clone();
    }
    let mut inference = Inference::new(cx, bindings.clone());
    learn_arguments(&mut inference, signature, &arguments());
    let constructs = signature.constructs.as_ref().map(|it| inference.solve(it));
    Signature { bindings: bindings.map(|it| inference.solve(it)), constructs, ..signature.clone() }
}

/// The type that a signature declares for the argument at a position, of `count` if that is known.
pub(super) fn declared_at<'p>(
    cx: &Types<'_, 'p>,
    signature: &Signature<'p>,
    position: usize,
    count: Option<usize>,
    solve: impl Fn(&Type<'p>) -> Type<'p>,
) -> Option<Type<'p>> {
    let parameter = cx.parameter_at(signature, position)?;
    if !takes_tuple(cx, parameter) {
        return Some(solve(&cx.parameter_type(parameter, &signature.bindings)));
    }
    let before = cx.parameters(signature).count() - 1;
    let list = solve(&cx.whole_parameter_type(parameter, &signature.bindings));
    Some(Operators { cx }.element_at(
        &list,
        position.saturating_sub(before),
        count.map(|it| it.saturating_sub(before)),
    ))
}
