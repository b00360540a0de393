//! A snapshot as one question sees it.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use crowfly_facts::{Definition, Expr, FileFacts, Flags, Kind, Reference};
use crowfly_index::Snapshot;
use crowfly_languages::{Tier, language_of};
use crowfly_resolve::{FileId, Project, Resolver, Symbol};
use serde::Serialize;

use crate::source::Source;

/// A snapshot with the texts that one question has read, each read once.
pub(crate) struct View<'s> {
    pub(crate) snapshot: &'s Snapshot,
    /// In pages, so that a question about few files costs the same in a huge tree.
    sources: Vec<OnceLock<Box<[OnceLock<Source>; PAGE]>>>,
}

const PAGE: usize = 64;

/// A position as answers give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Place<'s> {
    pub(crate) path: &'s str,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// `path:line`, which is also a selector.
impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)
    }
}

impl<'s> View<'s> {
    pub(crate) fn new(snapshot: &'s Snapshot) -> Self {
        Self {
            snapshot,
            sources: (0..snapshot.file_count().div_ceil(PAGE)).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(crate) fn resolver(&self) -> Resolver<'s> {
        Resolver::new(self.snapshot)
    }

    pub(crate) fn source(&self, file: FileId) -> &Source {
        let page =
            self.sources[file.0 as usize / PAGE].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[file.0 as usize % PAGE].get_or_init(|| Source::new(self.snapshot.text(file).unwrap_or_default()))
    }

    pub(crate) fn facts(&self, file: FileId) -> &'s FileFacts {
        self.snapshot.facts(file)
    }

    pub(crate) fn path(&self, file: FileId) -> &'s str {
        self.snapshot.path(file)
    }

    pub(crate) fn definition(&self, symbol: Symbol) -> &'s Definition {
        &self.facts(symbol.file)[symbol.id]
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &'s str {
        &self.facts(symbol.file)[self.definition(symbol).name]
    }

    /// The word at the symbol's name token, which for a constructor may not be the name it is filed under.
    pub(crate) fn spelled_name(&self, symbol: Symbol) -> &str {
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

    pub(crate) fn source_files(&self) -> impl Iterator<Item = FileId> {
        self.snapshot.files().filter(|&file| self.snapshot.language(file).is_some())
    }

    /// Whether the file's language has no proven uses, so that possible ones are the best there are.
    pub(crate) fn is_outline(&self, file: FileId) -> bool {
        language_of(self.path(file)).is_some_and(|(_, language)| language.tier == Tier::Outline)
    }

    /// Whether the symbol belongs to the tree and not to a prelude.
    pub(crate) fn is_ours(&self, symbol: Symbol) -> bool {
        !self.snapshot.is_prelude(symbol.file)
    }

    pub(crate) fn place(&self, file: FileId, offset: u32) -> Place<'s> {
        let source = self.source(file);
        Place { path: self.path(file), line: source.line(offset), column: source.column(offset) }
    }

    pub(crate) fn place_of(&self, symbol: Symbol) -> Place<'s> {
        self.place(symbol.file, self.definition(symbol).offset)
    }

    /// The first and last line of the whole declaration.
    pub(crate) fn lines_of(&self, symbol: Symbol) -> (u32, u32) {
        let (source, Definition { span, offset, .. }) = (self.source(symbol.file), self.definition(symbol));
        (source.line(span.start.min(*offset)), source.line(span.end.saturating_sub(1).max(*offset)))
    }

    /// The innermost symbol around a byte of a file.
    pub(crate) fn enclosing(&self, file: FileId, offset: u32) -> Option<Symbol> {
        self.facts(file).enclosing(offset).map(|id| Symbol { file, id })
    }

    /// The declaration before its name: annotations, modifiers and type.
    pub(crate) fn head(&self, symbol: Symbol) -> &str {
        let definition = self.definition(symbol);
        self.source(symbol.file).slice(definition.span.start as usize..definition.offset as usize)
    }

    /// Whether the declaration says that it overrides, which holds even if its base is not known.
    pub(crate) fn says_override(&self, symbol: Symbol) -> bool {
        let signature = self.source(symbol.file).slice(self.definition(symbol).signature.range());
        // C++ says it after the parameters.
        let tail = signature.rsplit_once(')').map_or("", |(_, tail)| tail);
        let mut words = [self.head(symbol), tail]
            .into_iter()
            .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
        words.any(|word| matches!(word, "override" | "Override"))
    }

    /// Whether calling is what one does with it.
    pub(crate) fn is_callable(&self, symbol: Symbol) -> bool {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        let value = definition.value.map(|value| facts[value]);
        definition.kind.is_function()
            || matches!(value, Some(Expr::Definition(id)) if facts[id].kind.is_function())
    }
}
