//! One resolver for every language: what does this reference refer to?
//!
//! Nothing is resolved ahead of time. A [`Resolver`] evaluates the expressions of
//! [`crowfly_facts`] on demand, and its answers never depend on the order of questions. It does no
//! I/O and names no language: files come from a [`Project`], module systems from [`Rules`].

mod annotations;
mod api;
mod applicability;
mod calls;
mod candidates;
mod conversions;
mod evaluator;
mod extension_methods;
mod hierarchy;
mod identity;
mod inference;
mod lineage;
mod linkage;
mod meaning;
mod members;
mod memo;
mod names;
mod narrowing;
mod operators;
mod overloads;
mod partial;
mod project;
mod ranking;
mod references;
mod resolution;
mod rules;
mod signatures;
mod substitution;
mod types;
mod values;

pub use api::Resolver;
pub use linkage::SHARES_IMPORTS;
pub use project::{FileId, PRELUDE_ROOT, Project, Symbol};
pub use resolution::{Certainty, Resolution};
pub use rules::{Conversion, Dialect, Imported, Inheritance, Module, Ranking, Rules, Sight};
