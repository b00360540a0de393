//! The neutral core of resolution: what does this reference refer to?
//!
//! Nothing is resolved ahead of time. A [`Resolver`] evaluates the expressions of
//! [`crowfly_facts`] on demand, and its answers never depend on the order of questions.
//!
//! The crate does no I/O and holds no rule that only one language has. Files come from a
//! [`Project`]. Each language brings its [`Rules`], which find modules and supply its [`semantics`].
//!
//! [`Resolver`], [`Project`] and what they return are a stable API. [`Rules`], [`Dialect`] and
//! [`semantics`] only wire crowfly's own languages in, and may change in any release.

mod api;
mod calls;
mod context;
mod dialect;
mod evidence;
mod explanation;
mod expressions;
#[doc(hidden)]
pub mod fitting;
mod hierarchy;
mod identity;
#[doc(hidden)]
pub mod installed;
mod libraries;
#[doc(hidden)]
pub mod macros;
mod meaning;
mod members;
mod memo;
mod names;
mod program;
mod project;
mod references;
mod resolution;
mod roots;
mod rules;
pub mod semantics;
mod spellings;
mod stand_ins;
mod types;
#[doc(hidden)]
pub mod untyped;

pub use api::{Resolver, Search, Searched};
pub use dialect::Dialect;
pub use evidence::{Evidence, Verdict};
pub use explanation::{Explanation, Outcome, Step, StepKind};
pub use project::{FileId, Project, Symbol};
pub use resolution::{Certainty, Resolution};
pub use roots::{PRELUDE_ROOT, RootKind, SourceRoot};
pub use rules::{Imported, Module, Rules, UnreadManifest};
pub use stand_ins::{Meeting, Party, StandIn};
