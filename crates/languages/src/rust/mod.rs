//! Rust, on tree-sitter.

mod cargo;
mod declarations;
mod diesel;
mod expansion;
mod expressions;
mod format_strings;
mod functions;
mod grammar;
mod installed_tree;
mod items;
mod lexer;
mod library_macros;
mod lowering;
mod macros;
mod naming;
mod paths;
mod patterns;
mod rules;
mod semantics;
mod tentative;
mod token_bindings;
mod tree;
mod types;
mod written;

use crate::{Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("rust", &["rs"])],
    lower: lowering::lower,
    lower_declarations: Some(|path, text| lowering::lower(path, &declarations::only(text))),
    rules: || Box::<rules::RustRules>::default(),
    naming: Some(&naming::NAMING),
    preludes: &[(rules::PRELUDE, include_str!("prelude/std.rs.txt"))],
};
