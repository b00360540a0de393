//! The languages that crowfly reads.
//!
//! Each family has one folder with three things: a **lowering** from syntax to facts, which sees
//! one file at a time; the [`Rules`] of its module system; and a **prelude**, stubs of its standard
//! library written in the language itself. What belongs to other libraries is in `crowfly-frameworks`.

#![cfg_attr(not(feature = "default"), allow(unused, reason = "shared code outlives the grammars left out"))]

#[cfg(any(feature = "c", feature = "cpp"))]
mod c;
mod cache;
#[cfg(feature = "csharp")]
mod csharp;
mod detection;
mod files;
mod formats;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
mod json;
mod kit;
#[cfg(feature = "kotlin")]
mod kotlin;
mod limits;
mod mending;
mod naming;
mod neighbours;
mod outline;
mod packages;
mod path_set;
mod paths;
#[cfg(feature = "php")]
mod php;
mod python;
#[cfg(any(feature = "go", feature = "java"))]
mod quick;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
pub mod sql;
mod syntax;
mod ties;
mod typescript;
#[cfg(any(feature = "csharp", feature = "java"))]
mod unbound;
#[cfg(any(feature = "csharp", feature = "java"))]
mod visibility;
mod words;
#[cfg(any(feature = "csharp", feature = "java"))]
mod xml;

use crowfly_facts::FileFacts;
use crowfly_resolve::Rules;
pub use detection::{heeds_attribute, language_of, read_as, with_extension};
pub use formats::{FORMATS, Format, Layer, format_of};
pub use formats::{mapper, protobuf};
pub use limits::Refusal;
pub use naming::{Expansion, Naming, Shorthand};
pub use python::is_notebook;
#[doc(hidden)]
pub use words::lists;

/// The package of what C#'s `global using` brings into every file of a project.
pub const GLOBAL_USINGS: &str = ":global";

/// Every family of languages.
pub static FAMILIES: &[&Family] = &[
    #[cfg(any(feature = "c", feature = "cpp"))]
    &c::FAMILY,
    #[cfg(feature = "csharp")]
    &csharp::FAMILY,
    #[cfg(feature = "go")]
    &go::FAMILY,
    #[cfg(feature = "java")]
    &java::FAMILY,
    #[cfg(feature = "kotlin")]
    &kotlin::FAMILY,
    #[cfg(feature = "php")]
    &php::FAMILY,
    &protobuf::FAMILY,
    &python::FAMILY,
    #[cfg(feature = "ruby")]
    &ruby::FAMILY,
    #[cfg(feature = "rust")]
    &rust::FAMILY,
    &sql::FAMILY,
    &typescript::FAMILY,
    #[cfg(feature = "bash")]
    &outline::BASH,
    #[cfg(feature = "dart")]
    &outline::DART,
    #[cfg(feature = "elixir")]
    &outline::ELIXIR,
    #[cfg(feature = "lua")]
    &outline::LUA,
    #[cfg(feature = "objective-c")]
    &outline::OBJECTIVE_C,
    #[cfg(feature = "scala")]
    &outline::SCALA,
    #[cfg(feature = "swift")]
    &outline::SWIFT,
    #[cfg(feature = "terraform")]
    &outline::TERRAFORM,
];

/// Languages that share a front end and a module system, as TypeScript and JavaScript do.
pub struct Family {
    /// Its languages.
    pub languages: &'static [Language],
    /// Turns the text of the file at a path into facts. It steps over what it cannot read.
    pub lower: fn(path: &str, text: &str) -> FileFacts,
    /// The same for an installed file, if the family can leave out all but its declarations.
    pub lower_declarations: Option<fn(path: &str, text: &str) -> FileFacts>,
    /// Makes rules for one state of a project.
    pub rules: fn() -> Box<dyn Rules>,
    /// Its rules for names. A family without types has none, and nothing in it can be renamed.
    pub naming: Option<&'static Naming>,
    /// Paths below [`PRELUDE_ROOT`](crowfly_resolve::PRELUDE_ROOT), each with its text.
    pub preludes: &'static [(&'static str, &'static str)],
}

/// How much of a file is lowered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// Not the code in its functions.
    Declarations,
}

/// One language.
pub struct Language {
    /// Its name in answers.
    pub name: &'static str,
    /// The endings of its files' names, without the dot.
    pub extensions: &'static [&'static str],
    /// How much crowfly can prove about it.
    pub tier: Tier,
}

impl Language {
    const fn typed(name: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { name, extensions, tier: Tier::Typed }
    }
}

/// How much crowfly can prove about a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Uses are resolved through scopes, imports and types.
    Typed,
    /// Definitions are known. Uses are matched by name, so none is better than possible.
    Outline,
}

impl Tier {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Typed => "typed",
            Self::Outline => "outline",
        }
    }
}
