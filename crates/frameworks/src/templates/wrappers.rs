//! The project's own functions that lie between a view's variables and the call that renders them.
//!
//! ```text
//! def mail(name, ctx): render_to_string(f"{name}.txt", ctx)    the name is a pattern
//! def welcome(ctx): mail("welcome", ctx)                       welcome.txt gets what `welcome` is passed
//! welcome(ctx)                                                 in any file
//! ```

use crowfly_facts::{CallSite, DefId, FileFacts, Kind, Shape, Written};

use super::{Context, Rendering};
use crate::spelled::{self, callee, word};

/// What a dict of variables is commonly called.
pub(super) const CONTEXT_NAMES: [&str; 2] = ["ctx", "context"];

/// The function that a value is a parameter of, with that parameter.
pub(super) fn parameter(facts: &FileFacts, value: &Written) -> Option<(DefId, DefId)> {
    let [name] = facts.references_in(value.span) else { return None };
    let &[parameter] = spelled::bindings(facts, name.expression) else { return None };
    let function =
        facts[facts[parameter].scope].owner.filter(|_| facts[parameter].kind == Kind::Parameter)?;
    Some((function, parameter))
}

/// The name under which the variables that a function is passed are offered.
pub(super) fn passed_to(function: &str) -> String {
    format!("passed to {function}")
}

/// Offers a dict of variables to the function that it is passed to. Only a dict that is named as contexts are
/// is worth that, since most functions render nothing.
pub(super) fn passed(facts: &FileFacts, call: &CallSite) -> Option<Rendering> {
    let is_context = |value: &&Written| {
        let is_named =
            matches!(facts.references_in(value.span), [it] if CONTEXT_NAMES.contains(&&facts[it.name]));
        let is_dict =
            |&it: &DefId| facts.initialiser(it).is_some_and(|it| matches!(it.shape, Shape::Object(_)));
        is_named && spelled::variable(facts, value).iter().any(is_dict)
    };
    let context = Context::given(facts, Some(facts[call.arguments].iter().find(is_context)?));
    let taker = callee(facts, call);
    Some(Rendering { template: passed_to(word(facts, taker)), offset: None, context, taker: Some(taker) })
}

/// What the calls in this file render through a function that builds the name of a template from a parameter.
pub(super) fn expanded(facts: &FileFacts, template: &Written, context: &Written) -> Vec<Rendering> {
    let (Shape::Joined(pieces), Some((function, variables))) = (template.shape, parameter(facts, context))
    else {
        return Vec::new();
    };
    let rendering = |call: &CallSite| {
        let given = |parameter: DefId| {
            let position = facts[facts[function].parameters].iter().position(|&it| it == parameter)?;
            spelled::argument(facts, call, position, &facts[facts[parameter].name])
        };
        let text = |piece: &Written| {
            facts.string(piece).or_else(|| facts.string(given(parameter(facts, piece)?.1)?))
        };
        let template = facts[pieces].iter().map(text).collect::<Option<String>>()?;
        Some(Rendering {
            template,
            offset: None,
            context: Context::given(facts, given(variables)),
            taker: None,
        })
    };
    let calls = facts.calls().iter().filter(|it| spelled::bindings(facts, callee(facts, it)) == [function]);
    calls.filter_map(rendering).collect()
}
