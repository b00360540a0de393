//! ts-pattern: the value that a branch is given.

use crowfly_facts::{CallSite, Expr, ExprId, FileFacts};
use rustc_hash::FxHashSet;

use crate::spelled::called;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["typescript", "javascript"],
    stubs: &[Stub { path: "typescript/libraries/ts-pattern.d.ts", text: include_str!("pattern.d.ts") }],
    extend,
    ..Framework::EMPTY
};

/// After `P.select` a branch is given what was selected. The stub cannot say what that is, so it is unknown.
fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name("ts-pattern") {
        return facts;
    }
    let calls: FxHashSet<ExprId> =
        facts.calls().iter().filter(|it| selects(&facts, it)).map(|it| it.expression).collect();
    let is_expected =
        |it: &Expr| matches!(*it, Expr::ArgumentType { call, index } if index > 0 && calls.contains(&call));
    let expected: Vec<ExprId> = facts.expressions().filter(|it| is_expected(it.1)).map(|it| it.0).collect();
    let mut builder = facts.reopen();
    expected.into_iter().for_each(|it| _ = builder.fill(it, Expr::Unknown));
    builder.finish()
}

fn selects(facts: &FileFacts, call: &CallSite) -> bool {
    let [pattern, _, ..] = &facts[call.arguments] else { return false };
    called(facts, call) == Some("with")
        && facts.references_in(pattern.span).iter().any(|it| &facts[it.name] == "select")
}
