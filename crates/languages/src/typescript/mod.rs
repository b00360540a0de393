//! TypeScript and JavaScript, also within components, parsed by oxc.
//!
//! A file has three outer scopes. The root imports the globals: the prelude, script files and
//! `declare global` blocks. The top level lies inside it, and the exports inside that.

mod ambient;
mod angular;
mod assignments;
mod automatic_imports;
mod calls;
mod classes;
mod commonjs;
mod components;
mod conditions;
mod declarations;
mod expressions;
mod functions;
mod globals;
mod jsdoc;
mod jsx;
mod literals;
mod lowering;
mod manifests;
mod modules;
mod naming;
mod nesting;
mod parse;
mod patterns;
mod prototypes;
mod resolution;
mod rules;
mod semantics;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod untyped;
mod written;

pub(crate) use self::angular::FORMAT as ANGULAR;
use crowfly_resolve::Dialect;

use crate::{Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[
        Language::typed("typescript", &["ts", "tsx", "mts", "cts"]),
        Language::typed("javascript", &["js", "jsx", "mjs", "cjs"]),
        Language::typed("vue", &["vue"]),
        Language::typed("svelte", &["svelte"]),
        Language::typed("astro", &["astro"]),
        Language::typed("mdx", &["mdx"]),
    ],
    lower: parse::lower,
    lower_declarations: None,
    rules: || Box::new(rules::NodeRules::default()),
    naming: Some(&naming::NAMING),
    preludes: &[
        (CORE_PRELUDE, include_str!("prelude/core.d.ts")),
        (WEB_PRELUDE, include_str!("prelude/web.d.ts")),
        (EVENTS_PRELUDE, include_str!("prelude/events.d.ts")),
    ],
};

static DIALECT: Dialect = Dialect {
    family: "typescript",
    builtins: &[CORE_PRELUDE, WEB_PRELUDE],
    dynamic: true,
    structural_interfaces: true,
    line_ends_statement: true,
    surplus_arguments: true,
    untyped: Some(&untyped::UNTYPED),
    root_class: Some("Object"),
    tuple_class: Some("Array"),

    function_class: Some("Function"),
    constructors: &[CONSTRUCTOR],
    call_member: Some(CALL_SIGNATURE),
    ..Dialect::PLAIN
};

const CORE_PRELUDE: &str = "typescript/core.d.ts";
const WEB_PRELUDE: &str = "typescript/web.d.ts";
const EVENTS_PRELUDE: &str = "typescript/events.d.ts";

const CONSTRUCTOR: &str = "constructor";
const CALL_SIGNATURE: &str = "()";
/// The prelude's name for the type `object`.
const NON_PRIMITIVE: &str = "__NonPrimitive";

/// The package of everything that is visible without an import.
const GLOBALS: &str = ":globals";

fn is_source(path: &str) -> bool {
    let is_known = |extension| FAMILY.languages.iter().any(|it| it.extensions.contains(&extension));
    path.rsplit_once('.').is_some_and(|(_, extension)| is_known(extension))
}

fn is_javascript(path: &str) -> bool {
    ![".ts", ".tsx", ".mts", ".cts"].iter().any(|ending| path.ends_with(ending))
}

fn is_declaration_file(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending))
}
