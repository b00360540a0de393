//! Python, on ruff's parser.

mod annotations;
mod classes;
mod conditions;
mod containers;
mod declarations;
mod environment;
mod expressions;
mod functions;
mod imports;
mod layout;
mod lowering;
mod manifests;
mod naming;
mod nesting;
mod notebook;
mod parse;
mod public_names;
mod quoted_names;
mod rules;
mod search;
mod semantics;
mod sites;
mod standard;
mod statements;
mod targets;
mod typed_dicts;
mod untyped;
mod written;

use crate::{Extent, Family, Language};

macro_rules! preludes {
    ($($module:literal),*) => {
        &[$((concat!("python/", $module, ".pyi"), include_str!(concat!("prelude/", $module, ".pyi")))),*]
    };
}

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("python", &["py", "pyi", "pyw", "ipynb"])],
    lower: |path, text| match is_notebook(path) {
        true => notebook::lower(path, text),
        false => lowering::lower(path, text, Extent::Whole),
    },
    lower_declarations: Some(|path, text| lowering::lower(path, text, Extent::Declarations)),
    rules: || Box::<rules::PythonRules>::default(),
    naming: Some(&naming::NAMING),
    preludes: preludes!["builtins", "collections", "library", "markers", "typing"],
};

/// Whether the file's code stands in the strings of a JSON document, among data.
pub fn is_notebook(path: &str) -> bool {
    path.ends_with(".ipynb")
}
