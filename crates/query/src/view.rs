//! A snapshot as one question sees it.

use std::sync::OnceLock;

use crowfly_facts::{Definition, FileFacts};
use crowfly_index::Snapshot;
use crowfly_resolve::{FileId, Project, Resolver, Symbol};
use serde::Serialize;

use crate::source::Source;

/// A snapshot with the texts that one question has read, each read once.
pub struct View<'s> {
    pub(crate) snapshot: &'s Snapshot,
    sources: Vec<OnceLock<Box<Source>>>,
}

/// A position as answers give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Place<'s> {
    pub(crate) path: &'s str,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl<'s> View<'s> {
    /// A view that has read nothing.
    pub fn new(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, sources: (0..snapshot.file_count()).map(|_| OnceLock::new()).collect() }
    }

    pub(crate) fn resolver(&self) -> Resolver<'s> {
        Resolver::new(self.snapshot)
    }

    pub(crate) fn source(&self, file: FileId) -> &Source {
        self.sources[file.0 as usize]
            .get_or_init(|| Box::new(Source::new(self.snapshot.text(file).unwrap_or_default())))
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
}
