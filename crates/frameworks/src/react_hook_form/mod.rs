//! React Hook Form: the types of a form's values, and the paths in strings that name them.
//!
//! ```tsx
//! form.setValue("address.city", "")
//! <Controller control={form.control} name="address.city" />
//! ```
//!
//! A path is looked up in a member that only the stub's types have, so a namesake of these calls finds nothing.

use crowfly_facts::{CallSite, DefId, Expr, ExprId, FileFacts, Kind, Namespaces, Role};

use crate::spelled::{Spelled, called, lists, spelled_strings};
use crate::{Framework, Stub};

const RESOLVER: &str = include_str!("zod.d.ts");

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["typescript", "javascript"],
    stubs: &[
        Stub { path: "typescript/libraries/react-hook-form.d.ts", text: include_str!("form.d.ts") },
        Stub { path: "typescript/libraries/@hookform/resolvers/zod.d.ts", text: RESOLVER },
    ],
    extend,
    ..Framework::EMPTY
};

/// The methods whose first argument is a path, or a list of them.
const METHODS: &str = "register unregister watch getValues setValue resetField setError clearErrors setFocus \
    trigger getFieldState";
const VALUES: &str = "__values";
/// How many bytes `name="…"` and `name: "…"` have besides their text.
const AROUND_NAME: [usize; 2] = [7, 8];

/// What knows the type of the form.
enum Source {
    FirstParameter(ExprId),
    Control(ExprId),
}

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !["react-hook-form", "form", "control"].iter().any(|it| facts.has_name(it)) {
        return facts;
    }
    let objects = facts.has_name("control").then(|| facts.definitions()).into_iter().flatten();
    let controlled = objects.filter_map(|(id, _)| controlled_path(&facts, id));
    let paths: Vec<_> =
        facts.calls().iter().flat_map(|it| passed_paths(&facts, it)).chain(controlled).collect();
    if paths.is_empty() {
        return facts;
    }
    let mut builder = facts.reopen();
    for (source, Spelled { text, mut offset }) in paths {
        let holder = match source {
            Source::FirstParameter(call) => builder.add(Expr::ArgumentType { call, index: 0 }),
            Source::Control(control) => control,
        };
        let mut reached = builder.member(holder, VALUES, Namespaces::VALUE);
        for name in text.split('.') {
            if name.starts_with(char::is_numeric) {
                reached = builder.call_member(reached, "at", &[]);
            } else if !name.is_empty() {
                reached = builder.member(reached, name, Namespaces::VALUE);
                builder.refer_if_found(name, offset, Role::Read, reached);
            }
            offset += name.len() as u32 + 1;
        }
    }
    builder.finish()
}

fn passed_paths(facts: &FileFacts, call: &CallSite) -> Vec<(Source, Spelled)> {
    let Some(first) = facts[call.arguments].first() else { return Vec::new() };
    let takes_path = called(facts, call).is_some_and(|it| lists(METHODS, it));
    let paths = takes_path.then(|| spelled_strings(facts, first)).into_iter().flatten();
    paths.map(|it| (Source::FirstParameter(call.expression), it)).collect()
}

/// The `name` of a literal or an element that also has a `control`.
fn controlled_path(facts: &FileFacts, object: DefId) -> Option<(Source, Spelled)> {
    let members = facts[object].members.filter(|_| facts[object].kind == Kind::Object)?;
    let member = |name| Some(&facts[*facts.named_in(members, facts.find_name(name)?).first()?]);
    let (control, name) = (member("control")?.value?, member("name")?);
    let Expr::Literal { text, .. } = facts[name.value?] else { return None };
    let text = facts[text].to_owned();
    AROUND_NAME.contains(&name.span.range().len().checked_sub(text.len())?).then(|| {
        let offset = name.span.end - 1 - text.len() as u32;
        (Source::Control(control), Spelled { text, offset })
    })
}
