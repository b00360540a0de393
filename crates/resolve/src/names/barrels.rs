//! Scopes with many globs, such as a barrel file, in which trying each for every name would take quadratic time.

use std::rc::Rc;

use crowfly_facts::{Glob, ScopeId, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Evaluator;
use crate::types::{Site, Type};
use crate::{FileId, Module};

const LEAST_GLOBS: usize = 24;
/// Making the table costs as much as a few searches, and one question may need no more.
const SEARCHES_BEFORE_TABLE: usize = 4;
/// A glob that leads to more files than this is tried for every name.
const MOST_FILES: usize = 256;

/// What is known of one such scope.
#[derive(Default)]
pub(crate) struct Barrel<'p> {
    searches: usize,
    table: Option<Rc<Table<'p>>>,
}

/// Positions among the globs of a scope, ascending.
#[derive(Default)]
struct Table<'p> {
    /// Those that lead to a file which has the name.
    by_name: FxHashMap<&'p str, Vec<usize>>,
    /// Those that may bring any name.
    open: Vec<usize>,
}

impl<'p> Evaluator<'_, 'p> {
    /// At least the globs of a scope that can bring a name, in their order.
    pub(super) fn globs_for(
        &self,
        file: FileId,
        scope: ScopeId,
        name: &str,
    ) -> impl Iterator<Item = &'p Glob> + use<'p> {
        let globs = self.facts(file).globs_in(scope);
        let table = (globs.len() >= LEAST_GLOBS).then(|| self.barrel(file, scope)).flatten();
        let chosen = table.map(|it| {
            let mut chosen = [it.by_name.get(name).map_or(&[][..], Vec::as_slice), &it.open].concat();
            chosen.sort_unstable();
            chosen
        });
        let all = if chosen.is_none() { globs } else { &[] };
        all.iter().chain(chosen.into_iter().flatten().map(move |it| &globs[it]))
    }

    fn barrel(&self, file: FileId, scope: ScopeId) -> Option<Rc<Table<'p>>> {
        let barrels = &self.state.memos.barrels;
        {
            let mut barrels = barrels.borrow_mut();
            let barrel = barrels.entry((file, scope)).or_default();
            barrel.searches += 1;
            // The searches that making it needs go without it. An installed file is read only when a search gets to it.
            if barrel.searches != SEARCHES_BEFORE_TABLE || !self.project.source_root(file).is_workspace() {
                return barrel.table.clone();
            }
        }
        let mut table = Table::default();
        for (position, glob) in self.facts(file).globs_in(scope).iter().enumerate() {
            let Some(files) = self.files_behind(Site { file, id: glob.source }) else {
                table.open.push(position);
                continue;
            };
            for facts in files.into_iter().map(|it| self.facts(it)) {
                for &id in facts.definitions_in(facts.exports) {
                    let positions = table.by_name.entry(&facts[facts[id].name]).or_default();
                    positions.extend((positions.last() != Some(&position)).then_some(position));
                }
            }
        }
        Some(Rc::clone(barrels.borrow_mut().entry((file, scope)).or_default().table.insert(Rc::new(table))))
    }

    /// The files whose exports are all that a glob can bring, if it leads to nothing else.
    fn files_behind(&self, source: Site) -> Option<FxHashSet<FileId>> {
        let (mut files, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![source]);
        while let Some(next) = pending.pop() {
            let Type::Module(Module::File(file), _) = self.value(next) else { return None };
            files.insert(file);
            if file == source.file
                || files.len() > MOST_FILES
                || self.project.source_root(file).is_installed()
            {
                return None;
            }
            let facts = self.facts(file);
            let sees_all = self.semantics().may_import_from_within(self, next, file);
            let globs =
                facts.globs_of(facts.exports).filter(|it| sees_all || it.visibility > Visibility::Module);
            pending.extend(globs.map(|it| Site { file, id: it.source }).filter(|&it| seen.insert(it)));
        }
        Some(files)
    }
}
