//! Java, with the members that records generate.

mod build_tools;
mod calls;
mod declarations;
mod expressions;
mod generated;
mod grammar;
mod imports;
mod lower;
mod modifiers;
mod naming;
mod quick;
mod rules;
mod semantics;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod written;

pub(crate) use self::modifiers::TEST_ANNOTATIONS;
pub(crate) use self::rules::JavaRules;
pub(crate) use self::semantics::function_type;
use crate::{Family, Language};

macro_rules! preludes {
    ($($name:literal),*) => {
        &[$((concat!("java/", $name, ".java"), include_str!(concat!("prelude/", $name, ".java")))),*]
    };
}

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("java", &["java"])],
    lower: lower::lower,
    lower_declarations: None,
    rules: || Box::new(JavaRules::default()),
    naming: Some(&naming::NAMING),
    preludes: preludes![
        "annotation",
        "atomic",
        "builtins",
        "charset",
        "concurrent",
        "file",
        "function",
        "io",
        "lang",
        "math",
        "net",
        "nio",
        "ref",
        "reflect",
        "regex",
        "stream",
        "time",
        "util"
    ],
};

/// The member name of every constructor.
const CONSTRUCTOR: &str = "<init>";
