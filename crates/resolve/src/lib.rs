//! One resolver for every language: what does this reference refer to?
//!
//! Nothing is resolved ahead of time. A [`Resolver`] evaluates the expressions of
//! [`crowfly_facts`] on demand, and its answers never depend on the order of questions. It does no
//! I/O and names no language: files come from a [`Project`], module systems from [`Rules`].

mod api;
mod project;
mod resolution;
mod rules;

pub use api::Resolver;
pub use project::{FileId, PRELUDE_ROOT, Project, Symbol};
pub use resolution::{Certainty, Resolution};
pub use rules::{Conversion, Dialect, Imported, Inheritance, Module, Rules};
