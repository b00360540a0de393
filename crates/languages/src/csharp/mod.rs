//! C#.
//!
//! Namespaces are packages, and a file may add to several. Three kinds of name have a space of their
//! own: generic types by their number of parameters, attributes, and extension methods.

mod assemblies;
mod calls;
mod directives;
mod disguises;
mod expressions;
mod grammar;
mod implicit_calls;
mod initialisers;
mod lower;
mod members;
mod modifiers;
mod msbuild;
mod namespaces;
mod naming;
mod patterns;
mod project_file;
mod queries;
mod razor;
mod rules;
mod semantics;
mod statements;
#[cfg(test)]
mod tests;
mod type_declarations;
mod types;
mod written;

pub(crate) use self::razor::FORMAT as RAZOR;
use crowfly_facts::Namespaces;

use crate::{Family, GLOBAL_USINGS, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("c#", &["cs", "csx"])],
    lower: lower::lower,
    lower_declarations: None,
    rules: || Box::new(rules::CSharpRules::default()),
    naming: Some(&naming::NAMING),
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

/// The package of the files with top-level statements.
const TOP_LEVEL_STATEMENTS: &str = ":statements";
/// With an assembly's name, the package of the files that name it in `InternalsVisibleTo`.
const FRIEND: &str = ":friend:";
/// The class that top-level statements are a part of.
const PROGRAM: &str = "Program";

/// Types with this many type parameters, or more, share one of the [`Namespaces`].
const MANY_TYPE_PARAMETERS: usize = 6;

/// What a name may be where a value is wanted: a variable or a group of methods.
const VALUE: Namespaces = Namespaces::VALUE.union(Namespaces::METHOD);
/// What the word before a dot may be.
const QUALIFIER: Namespaces = Namespaces::VALUE.union(Namespaces::TYPE);
