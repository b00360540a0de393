//! Reading facts, and keeping work within limits.

use std::hash::Hash;

use crate::RootKind;
use crate::memo::with_stack;
use crowfly_facts::{Definition, Expr, FileFacts, Flags, KeyKind, Namespaces};
use smallvec::SmallVec;

use crate::context::Program;
use crate::memo::Memo;
use crate::types::Site;
use crate::{FileId, Symbol};

/// How deep walks over types may go where no memo guards them against recursive types.
const MAX_NESTING: u32 = 48;

impl<'p> Program<'_, 'p> {
    /// The facts of a file.
    #[inline]
    pub fn facts(&self, file: FileId) -> &'p FileFacts {
        self.project.facts(file)
    }

    /// What a symbol's file says of it.
    #[inline]
    pub fn definition(&self, symbol: Symbol) -> &'p Definition {
        &self.facts(symbol.file)[symbol.id]
    }

    /// The expression at a site.
    #[inline]
    pub fn expression(&self, site: Site) -> Expr {
        self.facts(site.file)[site.id]
    }

    /// The name that a symbol is defined under.
    #[inline]
    pub fn name(&self, symbol: Symbol) -> &'p str {
        &self.facts(symbol.file)[self.definition(symbol).name]
    }

    /// Whether a symbol has any of `flags`.
    #[inline]
    pub fn has_flag(&self, symbol: Symbol, flags: Flags) -> bool {
        self.definition(symbol).flags.intersects(flags)
    }

    /// Whether a symbol is the workspace's own, rather than a dependency's or a builtin.
    #[inline]
    pub fn is_ours(&self, symbol: Symbol) -> bool {
        self.project.source_root(symbol.file).is_workspace()
    }

    /// Whether a symbol is declared by a stub, which may leave out members, bases and overloads.
    pub fn is_stub(&self, symbol: Symbol) -> bool {
        self.project.source_root(symbol.file).is_stub
    }

    /// Whether a symbol is declared by an installed package.
    pub fn is_installed(&self, symbol: Symbol) -> bool {
        self.project.source_root(symbol.file).is_installed()
    }

    /// Whether a symbol is the standard library's.
    pub fn is_builtin(&self, symbol: Symbol) -> bool {
        self.project.source_root(symbol.file).kind == RootKind::Builtin
    }

    /// The type, object or extension that has `symbol` as a member.
    pub fn member_of(&self, symbol: Symbol) -> Option<Symbol> {
        self.facts(symbol.file).member_of(symbol.id).map(|id| symbol.with(id))
    }

    /// The definitions of `name` in the holder's own member scope.
    pub fn own_members(&self, holder: Symbol, name: &str, namespaces: Namespaces) -> SmallVec<[Symbol; 2]> {
        let facts = self.facts(holder.file);
        let Some((scope, name)) =
            self.definition(holder).members.and_then(|scope| Some((scope, facts.find_name(name)?)))
        else {
            return SmallVec::new();
        };
        let namespaces = namespaces.in_sight();
        let named =
            facts.named_in(scope, name).iter().filter(|&&id| facts[id].namespaces.intersects(namespaces));
        named.map(|&id| holder.with(id)).collect()
    }

    /// Every definition in the holder's own member scope.
    pub fn members_of(&self, holder: Symbol) -> impl Iterator<Item = Symbol> + use<'p> {
        let facts = self.facts(holder.file);
        let members = facts[holder.id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
        members.iter().filter(|&&id| !facts[id].namespaces.is_empty()).map(move |&id| holder.with(id))
    }

    /// The written definition that uses of a generated one are reported under.
    pub fn written(&self, symbol: Symbol) -> Symbol {
        let own = || symbol.with(self.definition(symbol).stands_for.unwrap_or(symbol.id));
        self.template(symbol).unwrap_or_else(own)
    }

    /// The files of this family that have a key.
    pub fn files_with_key(&self, kind: KeyKind, key: &str) -> Vec<FileId> {
        let files = self.project.files_with_key(kind, key);
        files.iter().copied().filter(|&file| self.is_in_family(file)).collect()
    }

    pub(crate) fn is_in_family(&self, file: FileId) -> bool {
        self.project.rules(file).is_some_and(|rules| rules.dialect().family == self.dialect.family)
    }

    /// The definitions of a name in any scope of a file.
    pub fn named(&self, file: FileId, name: &str) -> impl Iterator<Item = Symbol> + use<'p> {
        self.facts(file).named(name).iter().map(move |&id| Symbol { file, id })
    }

    /// Runs one step of a walk over types that may be recursive; none once it is too deep or long.
    pub fn nested<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        let outer = self.state.nesting.get();
        if outer >= MAX_NESTING || !self.state.tracker.step() {
            return None;
        }
        self.state.nesting.set(outer + 1);
        let result = with_stack(step);
        self.state.nesting.set(outer);
        Some(result)
    }

    /// The result for `key`, computed at most once. A computation that needs itself gets `fallback`.
    pub fn memoise<K: Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        fallback: impl FnOnce() -> V,
        compute: impl FnOnce() -> V,
    ) -> V {
        // Nesting starts anew, so that a result is the same whoever asks.
        let outer = self.state.nesting.replace(0);
        let value = self.state.tracker.memoise(memo, key, fallback, compute);
        self.state.nesting.set(outer);
        value
    }

    /// Runs one part of a search within limits of its own; none if it ran into them. The search then
    /// goes on, and is reported as cut short.
    pub fn ask<T>(&self, question: impl FnOnce() -> T) -> Option<T> {
        self.state.tracker.ask(question)
    }
}
