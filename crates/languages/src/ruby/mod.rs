//! Ruby, on its own parser Prism, with ERB templates and RBS signatures.
//!
//! Every call is a member of its receiver, which is `self` if none is written. A class and its singleton class
//! share one scope, in which the singleton's members are static. `@total`, `total` and `total=` are all filed
//! under `total`, each in a namespace of its own.

mod blocks;
mod calls;
mod classes;
mod control;
mod erb;
mod expressions;
mod lowering;
mod macros;
mod makers;
mod methods;
mod naming;
mod rbs;
mod rules;
mod semantics;
mod sorbet;
mod specs;
mod tokens;
mod variables;
mod written;

use crowfly_facts::Namespaces;

use crate::{Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[
        Language::typed("ruby", &["rb", "rake", "gemspec", "ru", "jbuilder", "builder"]),
        Language::typed("erb", &["erb"]),
        Language::typed("rbs", &["rbs"]),
    ],
    lower: |path, text| match path.rsplit_once('.') {
        Some((_, "erb")) => erb::lower(text),
        Some((_, "rbs")) => rbs::lower(text),
        _ => lowering::Lowering::new(text).program(text.as_bytes()),
    },
    lower_declarations: None,
    rules: || Box::new(rules::RubyRules),
    naming: Some(&naming::NAMING),
    preludes: &[("ruby/core.rbs", include_str!("prelude/core.rbs"))],
};

/// Classes, modules and other constants.
const CONSTANT: Namespaces = Namespaces::TYPE;
/// Methods that are no setters.
const READER: Namespaces = Namespaces::METHOD;
/// Setters.
const WRITER: Namespaces = Namespaces::VALUE;
/// Variables with a sigil, and the attributes and methods that stand for one.
const VARIABLE: Namespaces = Namespaces::FIELD;
/// The name of the parameter, and of the argument, that is a method's block.
const BLOCK: &str = "&";
const CONSTRUCTOR: &str = "initialize";

/// A way in which a class takes a module's methods. Those of `include` are among its bases. Each of the others is
/// the base of an extension among its members, which has this label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mixing {
    Include,
    Prepend,
    Extend,
    /// A module extends whatever includes it.
    PassOn,
}

impl Mixing {
    fn named(method: &str) -> Option<Self> {
        [Self::Include, Self::Prepend, Self::Extend].into_iter().find(|it| it.label()[1..] == *method)
    }

    fn label(self) -> &'static str {
        match self {
            Self::Include => " include",
            Self::Prepend => " prepend",
            Self::Extend => " extend",
            Self::PassOn => " pass on",
        }
    }
}
