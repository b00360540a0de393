//! The vocabulary shared by every language: what one source file says, in isolation.
//!
//! Every identifier token is a [`Definition`] or a [`Reference`]. A reference points at an
//! [`Expr`] that tells how its name is reached; a definition points at its declared type and its
//! initialiser. Beside those, calls, decorators and initialisers are kept as they are [`Written`].
//! Nothing here refers to another file, parses text or does I/O.

mod builder;
mod definition;
mod deltas;
mod directives;
mod expression;
mod file;
mod flags;
mod flow;
mod ids;
mod keys;
mod links;
mod reference;
mod relocation;
mod scope;
mod specifier;
mod written;

pub use builder::Builder;
pub use definition::{Definition, Kind, Template};
pub use directives::{Branch, Directives, Include};
pub use expression::{Argument, ArgumentKind, Expr, Test};
pub use file::{FileFacts, Problem};
pub use flags::Flags;
pub use flow::{FlowMark, FlowState};
pub use ids::{DefId, ExprId, List, NameId, ScopeId, Span, StringId, WrittenId};
pub use keys::KeyKind;
pub use links::{LinkKind, Offer, Relation, RelationKind};
pub use reference::{Form, Reference, Role};
pub use scope::{Glob, Namespaces, Scope, ScopeKind, Spaces, Visibility};
pub use specifier::{Anchor, Specifier, SpecifierId};
pub use written::{CallSite, Decorator, MAX_ITEMS, MAX_STRING_BYTES, Shape, StringLiteral, Written};

/// The name under which a module exports its unnamed default.
pub const DEFAULT_EXPORT: &str = "default";
/// The name of an export that stands for the module as a whole, as in `module.exports = Timer`.
pub const WHOLE_EXPORT: &str = "export=";
/// The member that answers for any name a type lacks: an index signature.
pub const ANY_MEMBER: &str = "[]";
/// The member that answers for any position, but for no name: a numeric index signature.
pub const ANY_POSITION: &str = "[0]";
/// The name of an extension that applies to every type within its bounds: a blanket impl.
pub const ANY_TYPE: &str = "*";
