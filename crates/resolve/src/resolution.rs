//! The answer for one reference.

use std::sync::Arc;

use crate::Symbol;

/// How sure a [`Resolution`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Proven by scope, import or type.
    Exact,
    /// Proven, to something that lives within a function.
    Local,
    /// Not proven; the targets are the candidates.
    Possible,
    /// Proven to be nothing that the project defines.
    External,
}

impl Certainty {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Local => "local",
            Self::Possible => "possible",
            Self::External => "external",
        }
    }

    /// Whether the targets are what the reference means, rather than candidates.
    pub fn is_proven(self) -> bool {
        matches!(self, Self::Exact | Self::Local)
    }
}

/// What a reference refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolution {
    /// How sure it is.
    pub certainty: Certainty,
    /// The first is the answer. The others are equally right: further places of the symbol, the
    /// arms of a union, the constructor of a class. An external reference has the library's
    /// definition here, if that is known.
    pub targets: Arc<[Symbol]>,
    /// Symbols that a proven reference may also mean, because part of its receiver is unknown.
    pub also_possible: Arc<[Symbol]>,
    /// The token is itself the first place of its target, as the first `self.x = 1` is. It counts
    /// as a definition, not as a use.
    pub defines: bool,
}
