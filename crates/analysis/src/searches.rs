//! The resolver's searches. One that is cut short is noted in the view, so that the answer can name it.

use crowfly_facts::{Expr, LinkKind};
use crowfly_resolve::{FileId, Searched, Symbol};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::family::relations;

/// What a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sought {
    /// The other names that a symbol is used under.
    Spellings,
    /// A type's members, inherited ones included.
    Members,
    /// What a type extends.
    Supertypes,
    /// What extends a type.
    Subtypes,
    /// What a member overrides.
    Overridden,
    /// What overrides a member.
    Overriders,
    /// The files that import a file.
    Importers,
}

/// A search that ran into the resolver's limits, so that results may be missing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CutShort {
    /// What it looked for.
    pub sought: Sought,
    /// The name of the symbol, or the path of the file, that it started from.
    pub subject: String,
}

/// See [`crowfly_resolve::Search`] for what each finds.
impl Analysis<'_> {
    pub(crate) fn spellings(&self, symbol: Symbol) -> Vec<String> {
        let mut spellings = self.noted(Sought::Spellings, symbol, self.resolver.search().spellings(symbol));
        // A template's filter or tag may be registered under another name.
        let (facts, start) = (self.view.facts(symbol.file), LinkKind::Component.key("filter "));
        let own = facts.offers.iter().filter(|it| facts[it.target] == Expr::Definition(symbol.id));
        let names = Vec::from_iter(
            own.filter_map(|it| facts[it.key].strip_prefix(&start))
                .filter(|name| !spellings.iter().any(|it| it == name)),
        );
        spellings.extend(names.into_iter().map(str::to_owned));
        spellings
    }

    /// The members of this name that a type has or inherits.
    pub fn member(&self, owner: Symbol, name: &str) -> Vec<Symbol> {
        self.noted(Sought::Members, owner, self.resolver.search().member(owner, name))
    }

    /// The columns of this name in the table that stores a class. A model may have no field for one.
    pub fn column(&self, class: Symbol, name: &str) -> Vec<Symbol> {
        relations::table_of(self, class).map(|table| self.member(table, name)).unwrap_or_default()
    }

    pub(crate) fn supertypes(&self, symbol: Symbol) -> Vec<Symbol> {
        self.noted(Sought::Supertypes, symbol, self.resolver.search().supertypes(symbol))
    }

    /// A class and all its ancestors, nearest first.
    pub(crate) fn with_supertypes(&self, class: Symbol) -> Vec<Symbol> {
        let (mut found, mut seen, mut next) = (vec![class], FxHashSet::from_iter([class]), 0);
        while let Some(&current) = found.get(next) {
            found.extend(self.supertypes(current).into_iter().filter(|&it| seen.insert(it)));
            next += 1;
        }
        found
    }

    pub(crate) fn subtypes(&self, symbol: Symbol) -> Vec<Symbol> {
        self.noted(Sought::Subtypes, symbol, self.resolver.search().subtypes(symbol))
    }

    pub(crate) fn overridden(&self, symbol: Symbol) -> Vec<Symbol> {
        self.remembered(Sought::Overridden, symbol, || self.resolver.search().overridden(symbol))
    }

    pub(crate) fn overriders(&self, symbol: Symbol) -> Vec<Symbol> {
        self.remembered(Sought::Overriders, symbol, || self.resolver.search().overriders(symbol))
    }

    pub(crate) fn has_foreign_base(&self, symbol: Symbol) -> bool {
        self.noted(Sought::Overridden, symbol, self.resolver.search().has_foreign_base(symbol))
    }

    /// The files that import `file` or a name from it, or load it by a pattern.
    pub fn importers(&self, file: FileId) -> Vec<FileId> {
        self.view.note_language_of(file);
        let searched = self.resolver.search().importers(file);
        if searched.is_cut_short {
            self.view.note(CutShort { sought: Sought::Importers, subject: self.view.path(file).to_owned() });
        }
        let mut importers = [searched.found, crate::pattern_imports::importers(self, file)].concat();
        importers.sort_unstable();
        importers.dedup();
        importers
    }

    fn remembered(
        &self,
        sought: Sought,
        symbol: Symbol,
        search: impl FnOnce() -> Searched<Vec<Symbol>>,
    ) -> Vec<Symbol> {
        let mut known = self.overrides.borrow_mut();
        known.entry((sought, symbol)).or_insert_with(|| self.noted(sought, symbol, search())).clone()
    }

    fn noted<T>(&self, sought: Sought, symbol: Symbol, searched: Searched<T>) -> T {
        if searched.is_cut_short {
            self.view.note(CutShort { sought, subject: self.resolver.display_name(symbol) });
        }
        searched.found
    }
}
