//! The seam for subtypes and overrides.

use crate::Symbol;
use crate::context::Program;
use crate::hierarchy::Hierarchy;

/// How types and their members relate. The default goes by the bases that a type names.
pub trait Overriding<'p> {
    /// The types of the project that a type directly extends or implements.
    fn supertypes(&self, cx: &Hierarchy<'_, 'p>, class: Symbol) -> Vec<Symbol> {
        cx.declared_supertypes(class)
    }

    /// The types that extend or implement a type, nearest first.
    fn subtypes(&self, cx: &Hierarchy<'_, 'p>, class: Symbol) -> Vec<Symbol> {
        cx.declared_subtypes(class)
    }

    /// The members that a member overrides or implements, nearest first.
    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        cx.plain_overridden(member)
    }

    /// The members that override or implement a member.
    fn overriders(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        cx.plain_overriders(member)
    }

    /// Of the inherited members with the signature of `member`, nearest first, those that it
    /// overrides rather than hides.
    fn keep_overridden(&self, _cx: &Program<'_, 'p>, _member: Symbol, inherited: Vec<Symbol>) -> Vec<Symbol> {
        inherited
    }
}
