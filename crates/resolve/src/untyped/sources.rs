//! The searches for what other code passes to a function or stores in a member.

use std::rc::Rc;

use crowfly_facts::{Expr, Kind, Reference};

use super::Pass;
use super::places::Store;
use crate::calls::Callee;
use crate::types::{Signature, Site};
use crate::{FileId, Symbol};

/// A word that more files have is looked for in only so many of them, the nearest first.
const MAX_FILES: usize = 8;
const MAX_CALLERS: usize = 24;
/// How many subclasses are searched for calls of an inherited constructor.
const MAX_HEIRS: usize = 4;

/// One call of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Caller {
    pub(super) function: Symbol,
    pub(super) call: Site,
    /// The receiver parameter takes no argument.
    pub(super) is_bound: bool,
}

impl<'p> Pass<'_, 'p> {
    /// Some calls of a function.
    pub(super) fn callers(&self, function: Symbol) -> Rc<[Caller]> {
        self.memoise(&self.memos.callers, function, Rc::default, || {
            let mut mentions = Vec::new();
            match self.class_of(function).filter(|_| self.definition(function).kind == Kind::Constructor) {
                None => mentions.extend(self.mentions(self.name(function), function.file)),
                Some(class) => {
                    mentions.extend(self.mentions(self.name(class), class.file));
                    for &heir in self.subclasses(class).iter().take(MAX_HEIRS) {
                        mentions.extend(self.constructions(heir, function));
                    }
                }
            }
            let calls = mentions.into_iter().filter_map(|(file, it)| Some(Site { file, id: it.call? }));
            calls
                .take(MAX_CALLERS * 4)
                .filter_map(|call| self.as_caller(call, function))
                .take(MAX_CALLERS)
                .collect()
        })
    }

    /// The references by which a subclass may run the constructor of its base.
    fn constructions(&self, heir: Symbol, constructor: Symbol) -> Vec<(FileId, &'p Reference)> {
        let (facts, name) = (self.facts(heir.file), self.name(constructor));
        if self.nearest(heir, name) == Some(constructor) {
            return self.mentions(self.name(heir), heir.file);
        }
        let within = facts.references_in(self.definition(heir).span).iter();
        let chained = within.filter(|it| {
            &facts[it.name] == name || self.dialect.constructor_words.contains(&&facts[it.name])
        });
        chained.map(|it| (heir.file, it)).collect()
    }

    fn as_caller(&self, call: Site, function: Symbol) -> Option<Caller> {
        let owner = self.class_of(function);
        let may_run = |signature: &&Signature<'p>| {
            signature.symbol == function
                || self.definition(function).kind == Kind::Method
                    && owner
                        .zip(self.class_of(signature.symbol))
                        .is_some_and(|(own, base)| self.inherits(own, base))
        };
        let is_bound = self.callees(call).iter().find_map(|callee| match callee {
            Callee::Known(signatures) => signatures.iter().find(may_run).map(|it| it.is_bound),
            Callee::Opaque(_) => {
                let Expr::Call { callee, .. } = self.expression(call) else { return None };
                let shortlist = self.shortlist(call.with(callee), Some(call));
                shortlist.chosen.iter().any(|it| it.member == function).then_some(true)
            }
        })?;
        Some(Caller { function, call, is_bound })
    }

    /// What a call passes for a parameter.
    pub(super) fn argument(&self, caller: Caller, parameter: Symbol) -> Option<Site> {
        let facts = self.facts(caller.call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[caller.call.id] else {
            return None;
        };
        let signature = Signature { is_bound: caller.is_bound, ..Signature::of(caller.function) };
        let slots = self.some_arguments(caller.call, |_| false);
        let position =
            slots.iter().position(|it| self.parameter_for(&signature, it.slot) == Some(parameter))?;
        Some(caller.call.with(facts[arguments].get(position)?.value))
    }

    /// Some assignments to members of this name, on any receiver.
    pub(super) fn writes(&self, name: &'p str) -> Rc<[Store]> {
        self.memoise(&self.memos.writes, name, Rc::default, || {
            let mut files = self.survey.files_with_word(name);
            files.retain(|&it| self.is_in_family(it));
            files.sort_by_cached_key(|&it| self.is_aside(it));
            let mut found = Vec::new();
            for file in files.into_iter().take(MAX_FILES) {
                let facts = self.facts(file);
                let Some(wanted) = facts.find_name(name) else { continue };
                found.extend(facts.expressions().filter_map(|(_, expression)| {
                    let Expr::Assigned { target, value } = *expression else { return None };
                    let target = Site { file, id: target };
                    matches!(facts[target.id], Expr::Member { name, .. } if name == wanted).then_some(Store {
                        target,
                        value: target.with(value),
                        is_many: false,
                    })
                }));
            }
            found.into_iter().take(MAX_CALLERS).collect()
        })
    }

    /// The references that spell a word, in the files that are nearest to `home`.
    fn mentions(&self, word: &str, home: FileId) -> Vec<(FileId, &'p Reference)> {
        let mut files = if word.is_empty() { Vec::new() } else { self.survey.files_with_word(word) };
        files.retain(|&it| self.is_in_family(it));
        files.sort_by_cached_key(|&it| (it != home, self.is_aside(it), it.0.abs_diff(home.0)));
        let in_file = |file: FileId| {
            let facts = self.facts(file);
            let name = facts.find_name(word);
            facts.references.iter().filter(move |it| Some(it.name) == name).map(move |it| (file, it))
        };
        files.into_iter().take(MAX_FILES).flat_map(in_file).collect()
    }
}
