//! C#.
//!
//! Namespaces are packages, and a file may add to several. Three kinds of name have a space of their
//! own: generic types by their number of parameters, attributes, and extension methods.

mod calls;
mod directives;
mod expressions;
mod grammar;
mod initialisers;
mod lower;
mod members;
mod modifiers;
mod namespaces;
mod patterns;
mod projects;
mod queries;
mod rules;
mod semantics;
mod statements;
#[cfg(test)]
mod tests;
mod type_declarations;
mod types;
mod written;

use crowfly_facts::Namespaces;

use crate::{Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("c#", &["cs", "csx"])],
    lower: lower::lower,
    rules: || Box::new(rules::CSharpRules::default()),
    preludes: &[
        (SYSTEM_PRELUDE, include_str!("prelude/system.cs")),
        ("csharp/collections.cs", include_str!("prelude/collections.cs")),
        ("csharp/linq.cs", include_str!("prelude/linq.cs")),
        ("csharp/runtime.cs", include_str!("prelude/runtime.cs")),
    ],
};

const SYSTEM_PRELUDE: &str = "csharp/system.cs";

/// The member name of every instance constructor.
const CONSTRUCTOR: &str = "<init>";
const INDEXER: &str = "this";
const IMPLICIT_OPERATOR: &str = "implicit operator";
/// The method that runs when a delegate is called.
const INVOKE: &str = "Invoke";

/// The package of what `global using` brings into every file of a project.
const GLOBAL_USINGS: &str = ":global";

/// What a name may be where a value is wanted: a variable or a group of methods.
const VALUE: Namespaces = Namespaces::VALUE.union(Namespaces::METHOD);
/// What the word before a dot may be.
const QUALIFIER: Namespaces = Namespaces::VALUE.union(Namespaces::TYPE);
