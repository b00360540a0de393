//! Whether a column or a table that is no relative of the subjects may be one all the same.
//!
//! Most mappings go by a convention that no file states. So the column `status` is set aside for a field
//! `status` only if the field is proven to have another column, or the column to store another field.

use std::cell::RefCell;

use crowfly_facts::{Kind, Span};
use crowfly_resolve::Symbol;
use rustc_hash::FxHashMap;

use crate::family::relations::{is_field, stored_in};
use crate::family::{Member, Tie};
use crate::{Analysis, Site};

pub(super) struct Columns<'i, 'a> {
    analysis: &'i Analysis<'a>,
    has_unmapped_field: bool,
    has_class: bool,
    are_taken: RefCell<FxHashMap<Symbol, bool>>,
}

impl<'i, 'a> Columns<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>, subjects: &[Symbol], relatives: &[Member]) -> Self {
        let kind = |symbol| analysis.view.definition(symbol).kind;
        let is_mapped = relatives.iter().any(|it| it.tie == Tie::Column && kind(it.symbol) == Kind::Column);
        Self {
            analysis,
            has_unmapped_field: !is_mapped && subjects.iter().any(|&it| is_field(kind(it))),
            has_class: subjects.iter().any(|&it| kind(it).is_class() && kind(it) != Kind::Table),
            are_taken: RefCell::default(),
        }
    }

    /// Whether a symbol is a column or a table that may store a subject.
    pub(super) fn may_store(&self, symbol: Symbol) -> bool {
        match self.analysis.view.definition(symbol).kind {
            Kind::Table => self.has_class,
            Kind::Column if self.has_unmapped_field => {
                let is_taken = || !stored_in(self.analysis, self.analysis.canonical(symbol)).is_empty();
                !*self.are_taken.borrow_mut().entry(symbol).or_insert_with(is_taken)
            }
            _ => false,
        }
    }

    /// The column that a token defines or is proven to name.
    pub(super) fn at(&self, Site { file, offset }: Site, word: &str) -> Option<Symbol> {
        let (view, facts) = (self.analysis.view, self.analysis.view.facts(file));
        let defined = facts.named(word).iter().filter(|&&id| facts[id].offset == offset);
        let references = facts.references_in(Span::new(offset, offset + 1)).iter();
        let named = references.filter_map(|it| self.analysis.proven_target(file, it));
        defined
            .map(|&id| Symbol { file, id })
            .chain(named)
            .find(|&it| view.definition(it).kind == Kind::Column)
    }
}
