//! What a framework reaches without any code naming it, so that it is not unused.
//!
//! Paths and names are globs, in which `{a,b}` is a choice and `*` stays within one folder.

/// One habit of a framework.
pub struct Convention {
    /// The packages or modules of the framework, of which a project must use one. Empty if it needs none.
    pub libraries: &'static [&'static str],
    /// What it does.
    pub rule: Rule,
}

/// What a [`Convention`] goes by.
pub enum Rule {
    /// It loads the files at some paths, and takes some of their exports. `default` is a name like any other.
    Exports {
        /// From any folder on.
        paths: &'static str,
        /// Of the exports.
        names: &'static str,
    },
    /// It looks members up by name, on classes that need no base.
    Members {
        /// From any folder on.
        paths: &'static str,
        /// Of the members.
        names: &'static str,
    },
    /// It searches the project for the subtypes of these types of its own, and of no others.
    Subtypes(&'static str),
    /// It implements the types that have these decorators, and calls their members from each other.
    Implements(&'static str),
    /// These decorators register nothing. Any other may.
    PassiveDecorators(&'static str),
}

impl Convention {
    pub(crate) const fn exports(
        libraries: &'static [&'static str],
        paths: &'static str,
        names: &'static str,
    ) -> Self {
        Self { libraries, rule: Rule::Exports { paths, names } }
    }

    pub(crate) const fn members(
        libraries: &'static [&'static str],
        paths: &'static str,
        names: &'static str,
    ) -> Self {
        Self { libraries, rule: Rule::Members { paths, names } }
    }

    pub(crate) const fn subtypes(libraries: &'static [&'static str], bases: &'static str) -> Self {
        Self { libraries, rule: Rule::Subtypes(bases) }
    }

    pub(crate) const fn implements(libraries: &'static [&'static str], decorators: &'static str) -> Self {
        Self { libraries, rule: Rule::Implements(decorators) }
    }

    pub(crate) const fn passive(libraries: &'static [&'static str], decorators: &'static str) -> Self {
        Self { libraries, rule: Rule::PassiveDecorators(decorators) }
    }
}
