//! The seams at which a language supplies its own rules. Internal: it may change in any release.
//!
//! A language implements six traits on one type. Every method has a default, the rule that most
//! languages share, so an empty `impl` is a valid start. Where a default calls a method of the
//! context, a language can call that too, and handle only the cases in which it differs.
//!
//! | Trait | Decides | Whose rule applies |
//! |---|---|---|
//! | [`NameLookup`] | what a name or an import means | the file that has the name, or the module |
//! | [`SymbolIdentity`] | which declarations are one symbol | the declaring file |
//! | [`MemberLookup`] | where a type gets members from | the file that declares the type |
//! | [`TypeRules`] | the types of expressions, and what is assignable | the file that has the expression or symbol |
//! | [`CallRules`] | which overload a call runs | the calling file |
//! | [`Overriding`] | subtypes and overrides | the declaring file |

mod calls;
mod identity;
mod members;
mod names;
mod overriding;
mod types;

pub use calls::CallRules;
pub use identity::SymbolIdentity;
pub use members::MemberLookup;
pub use names::NameLookup;
pub use overriding::Overriding;
pub use types::TypeRules;

pub use crate::calls::overloads::{
    Call, Candidate, MAX_CANDIDATES, Match, Overloading, Variadic, prefer, without_hidden,
};
pub use crate::calls::signatures::Invocation;
pub use crate::calls::{Argument, Callee, Slot};
pub use crate::context::{Evaluator, Program, Types};
pub use crate::hierarchy::{Hierarchy, add_new};
pub use crate::meaning::{Access, Defined, Hit, Meaning};
pub use crate::members::MemberQuery;
pub use crate::members::mro::{Ancestor, Mro, without_repeats};
pub use crate::memo::Memo;
pub use crate::references::candidates::{Doubt, Reach};
pub use crate::references::expansions::{Expanded, WordSearch};
pub use crate::types::assignability::Assignable;
pub use crate::types::inference::Inference;
pub use crate::types::substitution::replace_variables;
pub use crate::types::{Bindings, Foreign, Signature, Site, Type};

/// The rules of one language, for one resolver. It may hold memos of its own.
pub trait Semantics<'p>:
    NameLookup<'p> + SymbolIdentity<'p> + MemberLookup<'p> + TypeRules<'p> + CallRules<'p> + Overriding<'p>
{
}

impl<'p, T> Semantics<'p> for T where
    T: NameLookup<'p>
        + SymbolIdentity<'p>
        + MemberLookup<'p>
        + TypeRules<'p>
        + CallRules<'p>
        + Overriding<'p>
{
}

/// The default at every seam.
pub(crate) struct Plain;

impl NameLookup<'_> for Plain {}
impl SymbolIdentity<'_> for Plain {}
impl MemberLookup<'_> for Plain {}
impl TypeRules<'_> for Plain {}
impl CallRules<'_> for Plain {}
impl Overriding<'_> for Plain {}
