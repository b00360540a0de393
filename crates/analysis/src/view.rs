//! A snapshot as one question sees it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crowfly_facts::{Definition, Expr, FileFacts, Flags, KeyKind, Kind, Reference, Shape};
use crowfly_index::Snapshot;
use crowfly_languages::Tier;
use crowfly_resolve::{FileId, Project, Resolver, Symbol};
use elsa::sync::FrozenMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::category::Categories;
use crate::gaps::Log;
use crate::imports::KeysByName;
use crate::source::Source;

/// A snapshot with the texts that one question has read, each read once.
pub struct View<'s> {
    /// The files and their facts.
    pub snapshot: &'s Snapshot,
    sources: Arc<Sources>,
    /// Whether its [forks](Self::fork) share its texts.
    holds_texts: bool,
    pub(crate) log: Arc<Log>,
    pub(crate) categories: OnceLock<Arc<Categories>>,
    pub(crate) import_keys: OnceLock<KeysByName>,
}

const PAGE: usize = 64;

struct Sources {
    /// In pages, so that a question about few files costs the same in a huge tree.
    pages: Vec<OnceLock<Box<Page>>>,
    dependencies: FrozenMap<FileId, Box<Source>>,
}

type Page = [OnceLock<Source>; PAGE];

/// A byte of a file, most often the first of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// The file.
    pub file: FileId,
    /// In bytes of the decoded text.
    pub offset: u32,
}

/// A site as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place<'s> {
    /// Relative to the root.
    pub path: &'s str,
    /// From 1.
    pub line: u32,
    /// From 1, in Unicode scalar values.
    pub column: u32,
}

/// Some lines in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineSpan {
    /// The first of them.
    pub first: u32,
    /// The last of them, which may be the first.
    pub last: u32,
}

/// `path:line`, which is also a selector.
impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)
    }
}

impl<'s> View<'s> {
    /// Reads nothing yet.
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let pages = (0..snapshot.file_count().div_ceil(PAGE)).map(|_| OnceLock::new()).collect();
        Self {
            snapshot,
            sources: Arc::new(Sources { pages, dependencies: FrozenMap::new() }),
            holds_texts: false,
            log: Arc::default(),
            categories: OnceLock::new(),
            import_keys: OnceLock::new(),
        }
    }

    /// Another snapshot, as the same question sees it.
    pub fn of<'o>(&self, snapshot: &'o Snapshot) -> View<'o> {
        View { log: Arc::clone(&self.log), ..View::new(snapshot) }
    }

    /// Reads the text of every source file now, so that no later change to one matters.
    pub fn holding_texts(snapshot: &'s Snapshot) -> Self {
        let view = Self { holds_texts: true, ..Self::new(snapshot) };
        Vec::from_iter(view.source_files()).par_iter().for_each(|&file| _ = view.source(file));
        view
    }

    /// The same question's view of a fork of its snapshot.
    pub(crate) fn fork<'o>(&self, snapshot: &'o Snapshot) -> View<'o> {
        let view = self.of(snapshot);
        if self.holds_texts { View { sources: Arc::clone(&self.sources), ..view } } else { view }
    }

    /// A resolver that knows nothing yet. Each thread needs its own.
    pub fn resolver(&self) -> Resolver<'s> {
        Resolver::new(self.snapshot)
    }

    /// The text of a file; empty if it has changed since the snapshot.
    pub fn source(&self, file: FileId) -> &Source {
        let read = || Source::new(self.path(file), self.snapshot.text(file).unwrap_or_default());
        let Some(page) = self.sources.pages.get(file.0 as usize / PAGE) else {
            return self.sources.dependencies.insert_with(file, || Box::new(read()));
        };
        page.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]))[file.0 as usize % PAGE]
            .get_or_init(read)
    }

    /// The facts of a file.
    pub fn facts(&self, file: FileId) -> &'s FileFacts {
        self.snapshot.facts(file)
    }

    /// The path of a file, relative to the root.
    pub fn path(&self, file: FileId) -> &'s str {
        self.snapshot.path(file)
    }

    /// What the facts say of one place of a symbol.
    pub fn definition(&self, symbol: Symbol) -> &'s Definition {
        &self.facts(symbol.file)[symbol.id]
    }

    /// The name that the symbol is filed under, without its owners.
    pub fn name(&self, symbol: Symbol) -> &'s str {
        &self.facts(symbol.file)[self.definition(symbol).name]
    }

    /// The last name of the type that a definition is declared with: `Order` for `shop.Order`.
    pub(crate) fn declared_name(&self, symbol: Symbol) -> Option<&'s str> {
        let facts = self.facts(symbol.file);
        Some(&facts[facts.last_name(facts[symbol.id].declared?)?])
    }

    /// The word at the symbol's name token, which for a constructor may not be the name it is filed under.
    pub fn spelled_name(&self, symbol: Symbol) -> &str {
        let (name, definition) = (self.name(symbol), self.definition(symbol));
        if definition.kind != Kind::Constructor || definition.flags.contains(Flags::UNSPELLED) {
            return name;
        }
        let token = self.source(symbol.file).text.get(definition.offset as usize..).unwrap_or_default();
        token.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$').next().unwrap_or(name)
    }

    /// The references that start within some bytes of a file.
    pub(crate) fn references_in(&self, file: FileId, bytes: Range<usize>) -> &'s [Reference] {
        let all = &self.facts(file).references;
        let from = &all[all.partition_point(|it| (it.offset as usize) < bytes.start)..];
        &from[..from.partition_point(|it| (it.offset as usize) < bytes.end)]
    }

    /// Whether a symbol has the whole name of its file, as a template does.
    pub fn is_named_as_its_file(&self, symbol: Symbol) -> bool {
        self.path(symbol.file).rsplit('/').next() == Some(self.name(symbol))
    }

    /// The files of the tree that are in a known language or format.
    pub fn source_files(&self) -> impl Iterator<Item = FileId> {
        self.snapshot.files().filter(|&file| self.snapshot.family(file).is_some())
    }

    /// At least every file that has one of some words, ascending.
    pub(crate) fn files_with_any(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<FileId> {
        let each = words.into_iter().flat_map(|it| self.snapshot.files_that_may_contain(it.as_ref()));
        let mut files = Vec::from_iter(each);
        files.sort_unstable();
        files.dedup();
        files
    }

    /// What a type declares in its own body.
    pub(crate) fn declared_in(&self, owner: Symbol) -> impl Iterator<Item = Symbol> + use<'s> {
        let facts = self.facts(owner.file);
        let ids = facts[owner.id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
        ids.iter().map(move |&id| Symbol { id, ..owner })
    }

    /// The function itself, or the one that a variable holds.
    pub(crate) fn held_function(&self, symbol: Symbol) -> Symbol {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        match definition.value.map(|it| facts[it]) {
            Some(Expr::Definition(id)) if !definition.kind.is_function() => Symbol { id, ..symbol },
            _ => symbol,
        }
    }

    /// Whether the file's language has no proven uses, so that possible ones are the best there are.
    pub(crate) fn is_outline(&self, file: FileId) -> bool {
        self.snapshot.tier(file) == Some(Tier::Outline)
    }

    /// Whether the symbol is the workspace's own, rather than a dependency's or a builtin.
    pub fn is_ours(&self, symbol: Symbol) -> bool {
        self.snapshot.source_root(symbol.file).is_workspace()
    }

    /// The line and column of a site.
    pub fn place(&self, Site { file, offset }: Site) -> Place<'s> {
        let source = self.source(file);
        Place { path: self.path(file), line: source.line(offset), column: source.column(offset) }
    }

    /// The line and column of the symbol's name.
    pub fn place_of(&self, symbol: Symbol) -> Place<'s> {
        self.place(self.site_of(symbol))
    }

    /// Where the symbol's name is.
    pub fn site_of(&self, symbol: Symbol) -> Site {
        Site { file: symbol.file, offset: self.definition(symbol).offset }
    }

    /// The first and last line of the whole declaration.
    pub fn lines_of(&self, symbol: Symbol) -> LineSpan {
        let (source, Definition { span, offset, .. }) = (self.source(symbol.file), self.definition(symbol));
        LineSpan {
            first: source.line(span.start.min(*offset)),
            last: source.line(span.end.saturating_sub(1).max(*offset)),
        }
    }

    /// The innermost symbol around a byte of a file.
    pub fn enclosing(&self, Site { file, offset }: Site) -> Option<Symbol> {
        self.facts(file).enclosing(offset).map(|id| Symbol { file, id })
    }

    /// The places in the tree that define a symbol of this name.
    pub fn symbols_named(&self, name: &str) -> Vec<Symbol> {
        let files = self.snapshot.files_with_key(KeyKind::Defines, name);
        let mut symbols = Vec::new();
        for &file in files.iter().filter(|&&it| self.snapshot.source_root(it).is_workspace()) {
            let facts = self.facts(file);
            let named =
                facts.named(name).iter().filter(|&&id| facts.is_symbol(id) || facts[id].stands_for.is_some());
            symbols.extend(named.map(|&id| Symbol { file, id }));
        }
        symbols
    }

    /// The symbols of a file that no function holds, in the order of the text. A field that methods
    /// assign is there once.
    pub fn symbols_in(&self, file: FileId) -> Vec<Symbol> {
        let facts = self.facts(file);
        let mut definitions: Vec<_> =
            facts.definitions().filter(|&(id, _)| facts.is_symbol(id) && !facts.is_local(id)).collect();
        definitions.sort_by_key(|(_, it)| it.offset);
        let mut seen = FxHashSet::default();
        definitions.retain(|(_, it)| seen.insert((it.scope, it.name)) || !it.flags.contains(Flags::ASSIGNED));
        definitions.into_iter().map(|(id, _)| Symbol { file, id }).collect()
    }

    /// What stands before the dot in `order.lines().amount`; empty for a bare name.
    pub fn receiver_at(&self, site: Site) -> &str {
        let source = self.source(site.file);
        let end = source.text.floor_char_boundary(site.offset as usize);
        let Some(before) =
            source.shown(source.text.ceil_char_boundary(end.saturating_sub(40))..end).strip_suffix('.')
        else {
            return "";
        };
        let before = before.trim_end_matches(['?', '!']);
        let head = before
            .trim_end_matches("()")
            .trim_end_matches(|it: char| it.is_alphanumeric() || "_$.".contains(it));
        before[head.len()..].trim_start_matches('.')
    }

    /// Whether using it runs code: it is callable, or a property.
    pub fn has_calls(&self, symbol: Symbol) -> bool {
        self.is_callable(symbol) || self.definition(symbol).kind == Kind::Property
    }

    /// The same, or it is a variable whose value holds a function, as in `save = retrying(() => …)`.
    pub fn runs_code(&self, symbol: Symbol) -> bool {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        let holds_function = || {
            let later = facts.definitions().map(|(_, it)| it);
            later.filter(|it| definition.span.contains(it.span.start)).any(|it| it.kind.is_function())
        };
        self.has_calls(symbol)
            || matches!(definition.kind, Kind::Variable | Kind::Constant | Kind::Field)
                && facts.initialiser(symbol.id).is_some_and(|it| it.shape == Shape::Call)
                && holds_function()
    }

    /// Whether calling is what one does with it.
    pub fn is_callable(&self, symbol: Symbol) -> bool {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        let value = definition.value.map(|value| facts[value]);
        definition.kind.is_function()
            || matches!(value, Some(Expr::Definition(id)) if facts[id].kind.is_function())
    }
}
