//! What a token in a macro's body means, judged by every place that expands the macro.
//!
//! This is a second pass over finished results. No evaluation depends on it.

use crowfly_facts::{Kind, Reference, ScopeId};

use super::Judge;
use crate::context::Program;
use crate::evidence::Findings;
use crate::hierarchy::add_new;
use crate::meaning::Meaning;
use crate::types::Site;
use crate::{Certainty, Evidence, FileId, Symbol, Verdict};

/// Gives every file that may contain a word.
pub type WordSearch<'a> = &'a dyn Fn(&str) -> Vec<FileId>;

/// What a token means in one expansion.
#[derive(PartialEq)]
pub struct Expanded<'p> {
    /// What the lookup found there.
    pub meaning: Meaning<'p>,
    /// The place is proven to expand this macro. One that only may proves nothing, but must not disagree.
    pub is_certain: bool,
}

impl Program<'_, '_> {
    /// The macro of a file's own scope whose definition holds an offset.
    pub fn macro_around(&self, file: FileId, offset: u32) -> Option<Symbol> {
        let facts = self.facts(file);
        let mut all = facts.definitions_in(ScopeId::ROOT).iter().copied();
        all.find(|&id| facts[id].kind == Kind::Macro && facts[id].span.contains(offset))
            .map(|id| Symbol { file, id })
    }
}

impl Judge<'_, '_> {
    /// None if the expansions add nothing to the plain verdict. They prove only what each of them proves.
    pub(crate) fn judge_expansions(
        &self,
        file: FileId,
        reference: &Reference,
        search: WordSearch<'_>,
    ) -> Option<Verdict> {
        let site = Site { file, id: reference.expression };
        self.macro_around(file, reference.offset)?;
        let alone = self.judge(file, reference).verdict.resolution;
        let may_differ = match (alone.certainty, alone.targets.first()) {
            // A variable of the expanding function may hide one of the file.
            (Certainty::Exact, Some(&target)) => self.definition(target).kind == Kind::Variable,
            (Certainty::Possible, _) | (Certainty::External, None) => true,
            _ => false,
        };
        let mut expansions =
            may_differ.then(|| self.semantics().expanded_meanings(self, file, reference, search))?;
        expansions.first()?;
        expansions.sort_by_key(|it| !it.is_certain);
        let (mut ours, mut has_external, mut is_open) = (Vec::new(), false, false);
        for Expanded { meaning, is_certain } in expansions {
            let found = self.ask(|| self.findings(site, reference, &meaning))?.verdict().resolution;
            // Several hits are overloads, or the arms of a type that is not known for sure.
            is_open |= meaning.hits.len() != 1
                || found.certainty == Certainty::Possible
                || !found.also_possible.is_empty();
            if found.certainty == Certainty::External {
                is_open |= !is_certain && !has_external;
                has_external = true;
            } else {
                is_open |= !is_certain && !found.targets.iter().all(|it| ours.contains(it));
                add_new(&mut ours, found.targets.iter().copied());
            }
        }
        if is_open && (alone.certainty.is_proven() || ours.is_empty()) {
            return None;
        } else if is_open {
            add_new(&mut ours, alone.targets.iter().copied());
        }
        let findings = if is_open || has_external && !ours.is_empty() {
            // A token that must go on naming something of a library's cannot follow a symbol of ours.
            Findings { candidates: ours.into(), evidence: Evidence::Guessed, ..Findings::default() }
        } else {
            let is_local = ours.iter().all(|it| self.facts(it.file).is_local(it.id));
            Findings { ours, is_local, ..Findings::default() }
        };
        Some(findings.verdict())
    }
}
