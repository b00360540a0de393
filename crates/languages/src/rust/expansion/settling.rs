//! Making facts about a file's tokens of those about an expansion's.
//!
//! | A token from | Defines | Refers |
//! |---|---|---|
//! | the arguments | as any token does | once for each place that it is put in |
//! | the body of a macro of this file | a symbol for each expansion | to what it means in all expansions |
//! | the body of another file's macro | something unspelled, whose uses go to that token | not here |
//! | `paste!` | something unspelled, whose uses go to what the argument defines | not at all |
//!
//! No file sees all expansions of a macro that other files invoke, so its body is still read by itself.

use crowfly_facts::{DefId, Expr, Flags, Reference, Span, Template};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source_map::{Origin, Source};
use crate::rust::lowering::Lowering;

/// How many of the places that a token is put in count. One of a body that has more is read by itself.
const MAX_READINGS: usize = 512;

#[derive(Default)]
pub(super) struct Unsettled {
    /// What the outermost expansion has defined, with where each name is from.
    pub(super) definitions: Vec<(DefId, Origin)>,
    /// The definitions of those of the file's macros that other files expand.
    pub(super) exported: Vec<Span>,
    /// The tokens in the bodies of the file's macros that have come to define something.
    defining: FxHashSet<u32>,
    /// What tokens of those bodies refer to in each expansion.
    references: Vec<Reference>,
}

impl Unsettled {
    fn is_exported(&self, offset: u32) -> bool {
        self.exported.iter().any(|it| it.contains(offset))
    }
}

impl Lowering<'_> {
    pub(super) fn settle_definitions(&mut self) {
        let unsettled = &mut self.expansions.unsettled;
        let defined = std::mem::take(&mut unsettled.definitions);
        let facts = self.builder.facts();
        let is_real = |id| facts.is_symbol(id) && !facts[id].flags.contains(Flags::TENTATIVE);
        let by_argument = defined.iter().rev().filter(|(id, origin)| origin.is_argument() && is_real(*id));
        let by_argument = FxHashMap::from_iter(by_argument.map(|&(id, origin)| (origin.offset, id)));
        for (id, origin) in defined {
            let is_symbol = self.builder.facts().is_symbol(id);
            let is_tentative = self.builder[id].flags.contains(Flags::TENTATIVE);
            match origin.source {
                _ if origin.is_argument() && !(is_tentative && by_argument.contains_key(&origin.offset)) => {
                    continue;
                }
                _ if is_tentative => {}
                Source::Here if is_symbol || !unsettled.is_exported(origin.offset) => {
                    unsettled.defining.insert(origin.offset);
                    continue;
                }
                Source::Imported(position) if is_symbol => {
                    let path = self.builder.intern(&self.expansions.macros.imported[position].path);
                    self.builder.set_template(id, Template { path, offset: origin.offset });
                }
                Source::Pasted if is_symbol => {
                    self.builder[id].stands_for = by_argument.get(&origin.offset).copied()
                }
                _ => {}
            }
            self.builder[id].flags |= Flags::UNSPELLED;
        }
    }

    /// Sorts the references from `first` on by where they are spelled. Where it is known what an argument does,
    /// it no longer counts that some other macro may do anything with it.
    pub(super) fn settle_references(&mut self, first: usize, invocation: Span) {
        let mut made = self.builder.references_mut().split_off(first);
        let (facts, unsettled) = (self.builder.facts(), &mut self.expansions.unsettled);
        made.retain(|it| {
            it.offset != invocation.start
                && self.file.text().get(it.span().range()) == Some(&facts[it.name])
                && (invocation.contains(it.offset) || !unsettled.is_exported(it.offset))
        });
        unsettled.references.extend(made.extract_if(.., |it| !invocation.contains(it.offset)));
        let is_loose = |expression| matches!(facts[expression], Expr::FirstKnown(_));
        let firm =
            FxHashSet::from_iter(made.iter().filter(|it| !is_loose(it.expression)).map(|it| it.offset));
        made.retain(|it| !is_loose(it.expression) || !firm.contains(&it.offset));
        made.sort_by_key(|it| it.offset);
        let tokens = made.chunk_by(|left, right| left.offset == right.offset);
        self.builder.references_mut().extend(tokens.flat_map(|it| it.iter().take(MAX_READINGS)).cloned());
    }

    /// Replaces what was guessed of the tokens in macros' bodies by what their expansions have shown.
    pub(in crate::rust) fn settle_bodies(&mut self) {
        let mut unsettled = std::mem::take(&mut self.expansions.unsettled);
        if unsettled.defining.is_empty() && unsettled.references.is_empty() {
            return;
        }
        unsettled.references.sort_by_key(|it| it.offset);
        let mut settled = Vec::new();
        for readings in unsettled.references.chunk_by(|left, right| left.offset == right.offset) {
            settled.extend(self.merged(readings, unsettled.defining.contains(&readings[0].offset)));
        }
        let known = FxHashSet::from_iter(settled.iter().map(|it| it.offset));
        let references = self.builder.references_mut();
        references.retain(|it| !known.contains(&it.offset) && !unsettled.defining.contains(&it.offset));
        references.append(&mut settled);
        let guessed = self.builder.facts().definitions().filter(|(_, it)| {
            it.flags.contains(Flags::TENTATIVE)
                && unsettled.defining.contains(&it.offset)
                && !unsettled.is_exported(it.offset)
        });
        for id in Vec::from_iter(guessed.map(|(id, _)| id)) {
            self.builder[id].flags |= Flags::UNSPELLED;
        }
    }

    /// One reference for all that a token does, unless it has two jobs. None if it is better read by itself.
    fn merged(&mut self, readings: &[Reference], is_defining: bool) -> Vec<Reference> {
        let facts = self.builder.facts();
        let count =
            |test: fn(&Expr) -> bool| readings.iter().filter(|it| test(&facts[it.expression])).count();
        let members = count(|it| matches!(it, Expr::Member { .. }));
        let names = count(|it| matches!(it, Expr::Name { .. } | Expr::Definition(_) | Expr::Module(_)));
        if is_defining || readings.len() == 1 {
            return readings.to_vec();
        } else if members + names < readings.len() || readings.len() > MAX_READINGS {
            return Vec::new();
        } else if members > 0 && names > 0 {
            return readings.to_vec();
        }
        let all = self.builder.expressions(readings.iter().map(|it| it.expression));
        vec![Reference { expression: self.builder.add(Expr::Union(all)), ..readings[0].clone() }]
    }
}
