//! The outline tier: languages that have a tags query instead of a lowering.
//!
//! The query finds definitions and the tokens that use something. A use may mean any definition of
//! its name, so it is always `possible`. `docs/languages.md` lists the captures.

#[cfg(feature = "bash")]
mod bash;
mod lower;
#[cfg(feature = "objective-c")]
mod objective_c;
mod rules;
mod semantics;
mod tags;

use crowfly_resolve::Dialect;

use crate::{Family, Language, Tier};

/// Declares the family of one language, whose query is `queries/<name>.scm`.
macro_rules! outline {
    ($family:ident, $name:literal, $grammar:expr, $extensions:expr, neighbours: $neighbours:expr $(, shown: $shown:expr)?) => {
        #[cfg(feature = $name)]
        pub(crate) static $family: Family = {
            static QUERY: tags::TagsQuery =
                tags::TagsQuery::new(|| $grammar.into(), include_str!(concat!("queries/", $name, ".scm")))
                    $(.showing($shown))?;
            static DIALECT: Dialect = Dialect {
                family: $name,
                neighbours: $neighbours,
                dynamic: true,
                ..Dialect::PLAIN
            };
            Family {
                languages: &[Language { name: $name, extensions: $extensions, tier: Tier::Outline }],
                lower: |_, text| lower::lower(&QUERY, text),
                lower_declarations: None,
                rules: || Box::new(rules::OutlineRules::new(&DIALECT)),
                naming: None,
                preludes: &[],
            }
        };
    };
}

outline!(BASH, "bash", tree_sitter_bash::LANGUAGE, &["sh", "bash"], neighbours: &[], shown: bash::with_separators);
outline!(DART, "dart", tree_sitter_dart::LANGUAGE, &["dart"], neighbours: &[]);
outline!(ELIXIR, "elixir", tree_sitter_elixir::LANGUAGE, &["ex", "exs"], neighbours: &[]);
outline!(LUA, "lua", tree_sitter_lua::LANGUAGE, &["lua"], neighbours: &[]);
outline!(OBJECTIVE_C, "objective-c", tree_sitter_objc::LANGUAGE, &["m", "mm"], neighbours: &["c", "swift"],
    shown: objective_c::without_macros);
outline!(SCALA, "scala", tree_sitter_scala::LANGUAGE, &["scala", "sc", "sbt"], neighbours: &["java"]);
outline!(SWIFT, "swift", tree_sitter_swift::LANGUAGE, &["swift"], neighbours: &["objective-c"]);
outline!(TERRAFORM, "terraform", tree_sitter_hcl::LANGUAGE, &["tf", "tofu"], neighbours: &[]);
