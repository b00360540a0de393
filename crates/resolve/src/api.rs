//! The resolver's questions. Their bodies are not written yet.
#![allow(unused_variables, dead_code)]

use crowfly_facts::Reference;

use crate::{FileId, Project, Resolution, Symbol};

/// Answers questions about one state of a project, remembering what it works out. It is cheap to
/// make and not `Sync`: give each thread its own.
pub struct Resolver<'p> {
    project: &'p dyn Project,
}

impl<'p> Resolver<'p> {
    /// A resolver that knows nothing yet.
    pub fn new(project: &'p dyn Project) -> Self { Self { project } }
    /// What a reference of `file` refers to.
    pub fn resolve(&self, file: FileId, reference: &Reference) -> Resolution { unimplemented!() }
    /// One resolution for each token of a file that is a use, by offset. The two references of a
    /// shorthand token are merged, and tokens that only define or that name a whole module are left out.
    pub fn resolve_file(&self, file: FileId) -> Vec<(&'p Reference, Resolution)> { unimplemented!() }
    /// Every place of the symbol that `symbol` is one place of. The first identifies the symbol. A
    /// reference uses the symbol if any of its targets is among these.
    pub fn places(&self, symbol: Symbol) -> Vec<Symbol> { unimplemented!() }
    /// Every word that a use of the symbol may spell: its name first, then its renames, generated
    /// accessors, and for a constructor the names of its classes and `super` or `this`.
    pub fn spellings(&self, symbol: Symbol) -> Vec<String> { unimplemented!() }
    /// The type, namespace or function that holds the symbol.
    pub fn owner(&self, symbol: Symbol) -> Option<Symbol> { unimplemented!() }
    /// The symbol's name after those of its owners: `Order.amount`.
    pub fn display_name(&self, symbol: Symbol) -> String { unimplemented!() }
    /// The display name after the name of its module: `shop.orders.Order.amount`.
    pub fn qualified_name(&self, symbol: Symbol) -> String { unimplemented!() }
    /// The members of this name that a type has or inherits, overloads included.
    pub fn member(&self, owner: Symbol, name: &str) -> Vec<Symbol> { unimplemented!() }
    /// The types of the project that a type directly extends or implements.
    pub fn supertypes(&self, symbol: Symbol) -> Vec<Symbol> { unimplemented!() }
    /// The types that extend or implement a type, directly or not, nearest first.
    pub fn subtypes(&self, symbol: Symbol) -> Vec<Symbol> { unimplemented!() }
    /// The members that a member overrides or implements, nearest first, the prelude's included.
    /// A call of any of them may arrive at it.
    pub fn overridden(&self, symbol: Symbol) -> Vec<Symbol> { unimplemented!() }
    /// The members that override or implement a member.
    pub fn overriders(&self, symbol: Symbol) -> Vec<Symbol> { unimplemented!() }
    /// Whether a member's type inherits from something outside the project, which may call it.
    pub fn has_foreign_base(&self, symbol: Symbol) -> bool { unimplemented!() }
    /// The files that import `file`, or a name from it.
    pub fn importers(&self, file: FileId) -> Vec<FileId> { unimplemented!() }
}
