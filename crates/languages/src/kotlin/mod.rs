//! Kotlin, in one graph with Java.
//!
//! Kotlin's basic types are those of Java's prelude under other names, so values pass between the two
//! languages unchanged. What Java sees of a Kotlin declaration is [generated](jvm) beside it.

mod calls;
mod classes;
mod control;
mod expressions;
mod functions;
mod imports;
mod jvm;
mod labels;
mod lambdas;
mod lower;
mod modifiers;
mod naming;
mod properties;
mod rules;
mod semantics;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod written;

use crowfly_facts::Namespaces;

use crate::{Family, Language};

/// The operations that lists, arrays and sequences share are written once, for the aliases of each file.
macro_rules! prelude {
    ($name:literal $(+ $shared:literal)*) => {
        (
            concat!("kotlin/", $name, ".kt"),
            concat!(include_str!(concat!("prelude/", $name, ".kt")), $(include_str!(concat!("prelude/", $shared, ".kt"))),*),
        )
    };
}

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("kotlin", &["kt", "kts"])],
    lower: lower::lower,
    lower_declarations: None,
    rules: || Box::new(rules::KotlinRules::default()),
    naming: Some(&naming::NAMING),
    preludes: &[
        prelude!("arrays" + "operations"),
        prelude!("builtins"),
        prelude!("collections" + "operations"),
        prelude!("io"),
        prelude!("math"),
        prelude!("members"),
        prelude!("properties"),
        prelude!("ranges"),
        prelude!("reflect"),
        prelude!("sequences" + "operations"),
        prelude!("test"),
        prelude!("text"),
        prelude!("time"),
    ],
};

/// The member name of every constructor, as in Java.
const CONSTRUCTOR: &str = "<init>";

/// The name under which an extension or a lambda defines its receiver.
const THIS: &str = "this";
/// Defined in a scope of its own around a name where a smart cast has narrowed `this`.
const CAST_THIS: &str = "$this";
/// Defined around the arguments of a superclass's constructor, where the instance does not exist yet.
const NO_THIS: &str = "$static";
/// The member of a function type that is its receiver.
const RECEIVER: &str = "$receiver";

/// What a name may be that is read.
const READABLE: Namespaces = Namespaces::VALUE.union(Namespaces::TYPE);
/// What a name may be that is called.
const CALLABLE: Namespaces = READABLE.union(Namespaces::METHOD);
/// What an import brings.
const IMPORTED: Namespaces = CALLABLE.union(Namespaces::EXTENSION);
