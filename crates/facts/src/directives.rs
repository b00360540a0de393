//! Conditional compilation and textual inclusion, for languages with a preprocessor.

use serde::{Deserialize, Serialize};

use crate::{ExprId, NameId, ScopeId, Span, SpecifierId};

/// What a file's directives say. Empty in most languages.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Directives {
    /// The branches of `#if`, by where they start.
    pub branches: Vec<Branch>,
    /// Each `#include`, by offset.
    pub includes: Vec<Include>,
    /// The scopes, ascending, whose aliases and globs also serve the files that include this one.
    pub shared_imports: Vec<ScopeId>,
}

/// The text that one `#if`, `#elif` or `#else` governs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Branch {
    /// From its directive up to the next of the same group.
    pub span: Span,
    /// Its condition, as `#if` would spell it.
    pub condition: NameId,
    /// The position of the branch around it.
    pub parent: Option<usize>,
    /// The position of the branch before it in its group.
    pub previous: Option<usize>,
}

/// A directive that puts another file's text in its place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Include {
    /// The file that it asks for.
    pub specifier: SpecifierId,
    /// Where it starts.
    pub offset: u32,
    /// The first expression after it.
    pub next: ExprId,
}
