//! The words that the uses of a symbol may spell, found by following the imports that rename it.

use std::rc::Rc;

use crowfly_facts::{DefId, Expr, Flags, KeyKind, Kind, Specifier, WHOLE_EXPORT};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Evaluator;
use crate::hierarchy::Hierarchy;
use crate::meaning::Hit;
use crate::types::{Site, Type};
use crate::{FileId, Imported, Module, Symbol, narrow_context};

pub(crate) struct Spellings<'e, 'p> {
    pub(crate) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Spellings: Evaluator);

/// The definitions of one file that give something another name.
#[derive(Default)]
pub(crate) struct Renamers<'p> {
    /// By the last name of what they stand for.
    by_original: FxHashMap<&'p str, Vec<DefId>>,
    /// Those with a name that the importer chooses, on either side.
    special: Vec<DefId>,
    /// The generated members of each written one.
    generated: FxHashMap<DefId, Vec<DefId>>,
}

impl<'p> Spellings<'_, 'p> {
    pub(crate) fn spellings(&self, symbol: Symbol) -> Vec<String> {
        let mut sought = self.places(symbol);
        let mut words = vec![self.spelled_name(symbol)];
        for place in sought.clone() {
            let renamers = self.renamers(place.file);
            sought.extend(renamers.generated.get(&place.id).into_iter().flatten().map(|&id| place.with(id)));
        }
        if self.dialect.constructors.contains(&self.name(symbol))
            && let Some(class) = self.class_of(symbol)
        {
            sought.push(class);
            if !self.dialect.overloads_are_symbols {
                sought.extend(Hierarchy { cx: self }.subtypes(class));
            }
            words.extend(self.dialect.constructor_words);
        }
        // A generated name with a space is out of reach of ordinary lookup, and its uses spell its last word.
        words.extend(sought.iter().filter_map(|&it| self.spelled_name(it).rsplit(' ').next()));
        words.extend(self.renames(&sought));
        let respellings = self.language.rules.respellings(self.project, self.name(symbol));
        let mut seen = FxHashSet::default();
        words
            .into_iter()
            .chain(respellings.iter().map(String::as_str))
            .filter(|word| seen.insert(*word))
            .map(str::to_owned)
            .collect()
    }

    /// The other names that imports and exports give to any of `symbols`, transitively.
    pub(crate) fn renames(&self, symbols: &[Symbol]) -> Vec<&'p str> {
        let mut pending: Vec<FileId> = symbols.iter().map(|it| it.file).collect();
        let mut names: FxHashSet<&str> = FxHashSet::default();
        for &symbol in symbols.iter().filter(|&&it| !self.name(it).is_empty()) {
            if names.insert(self.name(symbol)) {
                pending.extend(self.files_with_key(KeyKind::Renames, self.name(symbol)));
            }
        }
        // An import may rename a name that a framework gives the symbol.
        let respellings = |&it: &Symbol| self.language.rules.respellings(self.project, self.name(it));
        for word in symbols.first().map(respellings).unwrap_or_default() {
            for file in self.files_with_key(KeyKind::Renames, &word) {
                names.extend(self.facts(file).find_name(&word).map(|it| &self.facts(file)[it]));
                pending.push(file);
            }
        }
        let mut renames = Vec::new();
        let mut visited = FxHashSet::default();
        let mut sought = symbols.to_vec();
        while let Some(file) = pending.pop() {
            if !visited.insert(file) {
                continue;
            }
            for alias in self.aliases_of(file, &sought, &names) {
                let name = self.name(alias);
                // Lookups stop at such a variable, so what leads to it is sought as well.
                if self.has_flag(alias, Flags::FORWARDS) && !sought.contains(&alias) {
                    sought.push(alias);
                    pending.extend(visited.drain());
                }
                if self.semantics().is_named_by_importer(name) {
                    pending.extend(self.importers(file));
                    // An import may spell such a name too, if it is a word.
                    renames.extend(
                        (name.chars().all(char::is_alphabetic) && names.insert(name)).then_some(name),
                    );
                } else if names.insert(name) {
                    let renamers = self.files_with_key(KeyKind::Renames, name);
                    // One that was visited may have a variable that forwards the new name.
                    renamers.iter().for_each(|it| _ = visited.remove(it));
                    pending.extend(renamers);
                    renames.push(name);
                }
            }
        }
        renames.sort_unstable();
        renames
    }

    /// The file's aliases that give one of `symbols` another name, and the variables that forward calls to one.
    fn aliases_of(&self, file: FileId, symbols: &[Symbol], names: &FxHashSet<&str>) -> Vec<Symbol> {
        let facts = self.facts(file);
        let is_callable =
            |&it: &Symbol| self.definition(it).kind.is_function() || self.definition(it).kind.is_class();
        let forwards = if symbols.iter().any(is_callable) { Flags::FORWARDS } else { Flags::empty() };
        let leads_there = |id| {
            let meaning = self.ask(|| self.meaning(Site { file, id })).unwrap_or_default();
            let may_be_named = |hit: &Hit| symbols.iter().any(|&it| *hit == Hit::Unknown(self.name(it)));
            meaning.places().any(|place| symbols.contains(&place)) || meaning.hits.iter().any(may_be_named)
        };
        // Following an alias is costly, so only those are followed whose words can lead there.
        let renamers = self.renamers(file);
        let mut ids = Vec::from_iter(
            names
                .iter()
                .filter_map(|it| renamers.by_original.get(it))
                .flatten()
                .chain(&renamers.special)
                .copied(),
        );
        ids.sort_unstable();
        ids.retain(|&id| {
            (facts[id].kind == Kind::Alias || facts[id].flags.intersects(forwards))
                && facts[id].value.is_some_and(leads_there)
        });
        ids.into_iter().map(|id| Symbol { file, id }).collect()
    }

    fn renamers(&self, file: FileId) -> Rc<Renamers<'p>> {
        let find = || {
            let (facts, mut found) = (self.facts(file), Renamers::default());
            for (id, it) in facts.indirect_definitions() {
                if let Some(written) = it.stands_for {
                    found.generated.entry(written).or_default().push(id);
                }
                let Some(value) = it.value else { continue };
                let (own, original) =
                    (&facts[it.name], facts.last_name(value).map_or(WHOLE_EXPORT, |it| &facts[it]));
                if [own, original]
                    .iter()
                    .any(|it| self.in_language_of(file).semantics().is_named_by_importer(it))
                {
                    found.special.push(id);
                } else if own != original || it.kind != Kind::Alias {
                    found.by_original.entry(original).or_default().push(id);
                }
            }
            Rc::new(found)
        };
        Rc::clone(self.state.memos.renamers.borrow_mut().entry(file).or_insert_with(find))
    }

    pub(crate) fn importers(&self, target: FileId) -> Vec<FileId> {
        let facts = self.facts(target);
        let package = facts.package.map(|package| &facts[package]);
        let module = self.language.rules.module_name(self.project, target);
        let last_name = module.rsplit(self.dialect.separator).next().unwrap_or_default();
        let is_target = |file: FileId, module: &Module| match module {
            Module::File(found) if *found == target => true,
            Module::Package(found) if Some(&**found) == package => self.takes_from(file, target),
            parent => {
                let child = self.language.rules.submodule(self.project, file, parent, last_name);
                matches!(child, Imported::Module(it) if it.alternatives().contains(&Module::File(target)))
                    && self.names_submodule(file, last_name, target)
            }
        };
        let leads_there = |file: FileId, specifier: Specifier<'_>| {
            let imported = self.language.rules.import(self.project, file, specifier);
            matches!(imported, Imported::Module(it) if it.alternatives().iter().any(|it| is_target(file, it)))
        };
        let mut importers = Vec::new();
        for (key, files) in self.project.keys(KeyKind::Imports) {
            let others = files.into_iter().filter(|&file| file != target && self.is_in_family(file));
            importers.extend(others.filter(|&file| {
                self.project.source_root(file).is_workspace() && leads_there(file, Specifier::from_key(&key))
            }));
        }
        importers.sort_unstable();
        importers.dedup();
        importers
    }

    /// Whether a file that imports the package of `target` names something that `target` exports.
    fn takes_from(&self, file: FileId, target: FileId) -> bool {
        let (facts, exporter) = (self.facts(file), self.facts(target));
        let exports = exporter.definitions_in(exporter.exports).iter().filter(|&&id| exporter.is_symbol(id));
        exports.into_iter().any(|&id| facts.find_name(&exporter[exporter[id].name]).is_some())
    }

    /// Whether `file` reaches `target` as a member of another module: `from shop import orders`.
    fn names_submodule(&self, file: FileId, name: &str, target: FileId) -> bool {
        let facts = self.facts(file);
        let Some(name) = facts.find_name(name) else { return false };
        let mut members =
            facts.expressions().filter(|(_, it)| matches!(**it, Expr::Member { name: it, .. } if it == name));
        members.any(|(id, _)| {
            let value = self.ask(|| self.value(Site { file, id }));
            matches!(value, Some(Type::Module(it, _)) if it.alternatives().contains(&Module::File(target)))
        })
    }
}
