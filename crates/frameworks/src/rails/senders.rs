//! Calls that reach a method which they do not name in the usual way: a job's, an action in its test, a fixture's.

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Kind, Namespaces, Role, ScopeId, Span};

use super::inflection::{class_name, singular};
use crate::sends::{Send, constant, is_test};
use crate::spelled::lists;

const ENQUEUERS: &str = "perform_later perform_now perform_async perform_in perform_at perform_inline";
const VERBS: &str = "get post put patch delete head";

pub(super) fn extend(path: &str, facts: FileFacts) -> FileFacts {
    let is_test = is_test(path);
    let mut calls =
        Send::all(&facts, |it| lists(ENQUEUERS, it) || is_test && (lists(VERBS, it) || it.ends_with('s')));
    calls.retain(|it| lists(ENQUEUERS, &it.name) || it.class.is_some() && it.first().is_some());
    if calls.is_empty() {
        return facts;
    }
    let token = |call: &Send| {
        facts.references_in(call.span).iter().find(|it| it.call == Some(call.call)).map(|it| it.offset)
    };
    let tokens = Vec::from_iter(calls.iter().map(token));
    let mut out = facts.reopen();
    for (call, token) in calls.iter().zip(tokens) {
        match (call.class, token) {
            (_, Some(token)) if lists(ENQUEUERS, &call.name) => perform(&mut out, call, token),
            (Some(class), _) if lists(VERBS, &call.name) => _ = action(&mut out, class, call),
            _ if call.arguments.len() == 1 => fixture(&mut out, call),
            _ => {}
        }
    }
    out.finish()
}

/// `ReceiptJob.perform_later` calls `perform`.
fn perform(out: &mut Builder, call: &Send, token: u32) {
    let job = out.add(Expr::Instance(call.receiver));
    let method = out.member(job, "perform", Namespaces::METHOD);
    let run = call_with_anything(out, method);
    out.refer_implicitly("perform", Span::new(token + 1, token + 2), method, Some(run));
}

fn call_with_anything(out: &mut Builder, callee: ExprId) -> ExprId {
    let arguments = out.arguments([crowfly_facts::Argument {
        kind: crowfly_facts::ArgumentKind::Spread,
        value: ExprId::UNKNOWN,
    }]);
    out.add(Expr::Call { callee, arguments })
}

/// `get :show` in the test of a controller.
fn action(out: &mut Builder, test: DefId, call: &Send) -> Option<()> {
    let name = call.first().filter(|it| !it.text.contains('/'))?;
    let facts = out.facts();
    let qualifier = facts
        .member_of(test)
        .filter(|&it| facts[it].kind == Kind::Extension)
        .and_then(|it| facts[it].declared);
    let controller = match (facts[facts[test].name].strip_suffix("Test").map(str::to_owned), qualifier) {
        (Some(tested), Some(qualifier)) => out.member(qualifier, &tested, Namespaces::TYPE),
        (Some(tested), None) => constant(out, out[test].scope, &tested),
        (None, _) => out.call_member(call.receiver, "described_class", &[]),
    };
    let controller = out.add(Expr::Instance(controller));
    let method = out.member(controller, &name.text, Namespaces::METHOD);
    let (lookup, run) = (out.add(Expr::IfFound(method)), out.call(method, &[]));
    out.refer(&name.text, name.offset, Role::Call, lookup, Some(run));
    Some(())
}

/// `users(:ada)` finds a `User`.
fn fixture(out: &mut Builder, call: &Send) {
    let model = constant(out, ScopeId::ROOT, &class_name(&singular(&call.name)));
    let find = out.member(model, "find", Namespaces::METHOD);
    call.fall_back_on(out, find);
}
