//! zod: the types that its schemas infer, and the keys that it takes as strings.
//!
//! ```ts
//! z.discriminatedUnion("kind", […])
//! Crate.refine(isLight, { path: ["kilos"] })
//! ```

use crowfly_facts::{CallSite, FileFacts, Namespaces, Role, Shape};

use crate::spelled::{Spelled, called, spelled_strings};
use crate::{Framework, Stub};

const VERSIONS: &str = include_str!("versions.d.ts");

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["typescript", "javascript", "vue", "svelte", "astro"],
    stubs: &[
        Stub { path: "typescript/libraries/zod.d.ts", text: include_str!("zod.d.ts") },
        Stub { path: "typescript/libraries/zod-form-data.d.ts", text: include_str!("form-data.d.ts") },
        Stub { path: "typescript/libraries/zod/v3.d.ts", text: VERSIONS },
        Stub { path: "typescript/libraries/zod/v4.d.ts", text: VERSIONS },
        Stub { path: "typescript/libraries/zod/mini.d.ts", text: VERSIONS },
        Stub { path: "typescript/libraries/zod/v4-mini.d.ts", text: VERSIONS },
    ],
    extend,
    ..Framework::EMPTY
};

/// The member of a schema that has the type of what it gives. A namesake of zod's functions has none.
const OUTPUT: &str = "_output";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name("discriminatedUnion") && !facts.has_name("refine") {
        return facts;
    }
    let paths: Vec<_> =
        facts.calls().iter().filter_map(|it| Some((it.expression, path_in(&facts, it)?))).collect();
    let mut builder = facts.reopen();
    for (schema, path) in paths {
        let mut reached = builder.member(schema, OUTPUT, Namespaces::VALUE);
        for Spelled { text, offset } in path {
            reached = builder.member(reached, &text, Namespaces::VALUE);
            builder.refer_if_found(&text, offset, Role::Read, reached);
        }
    }
    builder.finish()
}

/// The keys that a call names, each within the one before it.
fn path_in(facts: &FileFacts, call: &CallSite) -> Option<Vec<Spelled>> {
    let path = match (called(facts, call)?, &facts[call.arguments]) {
        ("discriminatedUnion", [key, ..]) => key,
        ("refine", [_, problem]) if let Shape::Object(entries) = problem.shape => {
            facts.keyed(entries, "path")?
        }
        _ => return None,
    };
    Some(spelled_strings(facts, path).collect())
}
