//! C and C++.
//!
//! One reader serves both, and it is our own: text that has not been preprocessed fits no grammar,
//! because macros stand in declarations, `#if` cuts through them, and macro bodies hold code too.
//!
//! Pointers and arrays are one generic type of the prelude, whose members are its target's. References
//! are transparent. Constness is a flag of a definition, not part of a type.

mod calls;
mod classes;
mod commands;
mod conditions;
mod databases;
mod declarations;
mod declarators;
mod directives;
mod expressions;
mod forwarding;
mod includes;
mod lookahead;
mod lower;
mod macro_heads;
mod macros;
mod modules;
mod names;
mod naming;
mod options;
mod platform;
mod rules;
mod scopes;
mod search;
mod semantics;
mod source;
mod specifiers;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod written;

use crowfly_facts::Namespaces;

use crate::{Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[
        #[cfg(feature = "c")]
        Language::typed("C", &["c"]),
        #[cfg(feature = "cpp")]
        Language::typed("C++", CPP_EXTENSIONS),
        Language::typed("C or C++ header", &["h", "inc"]),
    ],
    lower: lower::lower,
    lower_declarations: None,
    rules: || Box::new(rules::CRules::default()),
    naming: Some(&naming::NAMING),
    preludes: &[
        ("c/builtins.hpp", include_str!("prelude/builtins.hpp")),
        ("c/libc.h", include_str!("prelude/libc.h")),
        ("c/std.hpp", STANDARD_LIBRARY),
    ],
};

const STANDARD_LIBRARY: &str = include_str!("prelude/std.hpp");

const CPP_EXTENSIONS: &[&str] = &[
    "cc", "cpp", "cxx", "c++", "C", "hh", "hpp", "hxx", "h++", "H", "inl", "ipp", "tcc", "tpp", "cppm",
    "ccm", "cxxm", "c++m", "ixx", "mpp", "cu", "cuh",
];

const CONSTRUCTOR: &str = "<init>";
/// The prelude's type of pointers and arrays, and its member for what they point at.
const POINTER: &str = "$Pointer";
const ELEMENT: &str = "$element";
/// The prelude's type of a number whose exact type is not worked out.
const NUMBER: &str = "$Number";

/// A macro without parameters may stand for anything. One with them needs its parentheses.
const OBJECT_MACRO: Namespaces = VALUE_NAME.union(Namespaces::MACRO);

/// What a name may be in each position. After `struct` it is `Namespaces::TYPE` alone, which no `typedef` answers.
const TYPE_NAME: Namespaces = Namespaces::TYPE.union(Namespaces::MACRO);
const VALUE_NAME: Namespaces = Namespaces::TYPE.union(Namespaces::VALUE);
const CALLEE: Namespaces = VALUE_NAME.union(Namespaces::FUNCTION_MACRO);
const MACRO_NAME: Namespaces = Namespaces::MACRO.union(Namespaces::FUNCTION_MACRO);

/// Joins two words in a macro's body. With the fixed word before or after it, it is the package of the files
/// whose macros declare types by such names.
const PASTE: &str = "##";

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_c_source(path: &str) -> bool {
    extension(path) == "c"
}

fn is_cpp_by_name(path: &str) -> bool {
    CPP_EXTENSIONS.contains(&extension(path))
}

/// Whether a file of this name is compiled, rather than included.
fn is_unit(path: &str) -> bool {
    matches!(extension(path), "c" | "cc" | "cpp" | "cxx" | "c++" | "C" | "cu")
}
