//! The properties that the Criteria API names: `root.join("boat").get("name")`.
//!
//! The stub of `Root<X>` has a member `$entity` of type `X`, so a `get` of anything else finds nothing.

use crowfly_facts::{Builder, ExprId, FileFacts, Namespaces, Role};
use crowfly_languages::sql::element_of;
use rustc_hash::FxHashMap;

use crate::Stub;
use crate::annotations::Word;
use crate::spelled::method_call;

macro_rules! stub {
    ($root:literal) => {
        Stub {
            path: concat!("java/libraries/", $root, "-criteria.java"),
            text: concat!("package ", $root, ".persistence.criteria;\n", include_str!("criteria.java")),
        }
    };
}

pub(super) const STUBS: &[Stub] = &[stub!("jakarta"), stub!("javax")];

struct Step {
    call: ExprId,
    receiver: ExprId,
    property: Word,
}

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    if !facts.has_name("Specification") && !facts.has_name("criteria") {
        return facts;
    }
    let steps = facts.calls().iter().filter_map(|call| {
        let (receiver, name) = method_call(&facts, call)?;
        let property = Word::of(&facts, facts[call.arguments].first()?)?;
        matches!(name, "get" | "join" | "fetch").then_some(Step { call: call.expression, receiver, property })
    });
    let steps = Vec::from_iter(steps);
    if steps.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    follow(&mut out, steps);
    out.finish()
}

/// Each step comes after the one that is its receiver.
fn follow(out: &mut Builder, steps: Vec<Step>) {
    let mut values = FxHashMap::default();
    for Step { call, receiver, property } in steps {
        let known = values.get(&receiver).copied();
        let owner = known.unwrap_or_else(|| out.member(receiver, "$entity", Namespaces::VALUE));
        let value = property.refer_to_path(out, Role::Read, owner);
        let element = element_of(out, value);
        values.insert(call, out.first_known([element, value]));
    }
}
