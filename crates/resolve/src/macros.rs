//! Macros that one file defines and another expands.
//!
//! What such a macro declares belongs in the facts of the file that invokes it, which then no longer follow
//! from that file alone. So a snapshot lowers the file again, from its text and its [`Macros`].

use std::collections::BTreeSet;

use crowfly_facts::{Flags, KeyKind};

use crate::Symbol;
use crate::context::Program;

/// All that lowering a file needs to know of other files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Macros {
    /// Those of other files that it invokes, directly or not. Each has a name of its own.
    pub imported: Vec<ImportedMacro>,
    /// The names of those of its own that other files invoke.
    pub exported: BTreeSet<String>,
}

/// The definition of a macro.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImportedMacro {
    /// Its name.
    pub name: String,
    /// The path of its file.
    pub path: String,
    /// Where `text` starts in that file.
    pub offset: u32,
    /// Its source.
    pub text: String,
}

impl Program<'_, '_> {
    /// The definition in the body of another file's macro that this one is an expansion of.
    pub(crate) fn template(&self, symbol: Symbol) -> Option<Symbol> {
        let facts = self.facts(symbol.file);
        let template = facts.template(symbol.id)?;
        let mut named = self.named(self.project.file(&facts[template.path])?, self.name(symbol));
        named.find(|&it| self.definition(it).offset == template.offset && self.has_flag(it, Flags::TENTATIVE))
    }

    /// The definitions of a name that are expansions of a template, each with that template.
    pub(crate) fn expansions_named(&self, name: &str) -> Vec<(Symbol, Symbol)> {
        let named =
            self.files_with_key(KeyKind::Defines, name).into_iter().flat_map(|file| self.named(file, name));
        named.filter_map(|it| Some((it, self.template(it)?))).collect()
    }
}
