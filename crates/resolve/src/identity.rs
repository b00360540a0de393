//! What makes one symbol: its places, its names, and the words that its uses spell.

use crowfly_facts::{DEFAULT_EXPORT, Expr, Flags, KeyKind, Kind, WHOLE_EXPORT};
use rustc_hash::FxHashSet;

use crate::evaluator::Evaluator;
use crate::types::{Site, Type};
use crate::{FileId, Imported, Module, Symbol};

impl<'p> Evaluator<'p> {
    /// The places of a symbol within its own scope.
    pub(crate) fn siblings(&self, symbol: Symbol) -> Vec<Symbol> {
        let mut places: Vec<Symbol> =
            self.siblings_in_file(symbol.file, symbol.id).into_iter().map(|id| symbol.with(id)).collect();
        let is_static = self.has_flag(symbol, Flags::STATIC);
        places.retain(|&it| {
            it == symbol
                || self.definition(it).kind != Kind::Alias && self.has_flag(it, Flags::STATIC) == is_static
        });
        places.sort_by_key(|&place| self.has_flag(place, Flags::ASSIGNED));
        places
    }

    pub(crate) fn places(&self, symbol: Symbol) -> Vec<Symbol> {
        if self.dialect.has_linkage {
            return self.linked_places(symbol);
        }
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        let mut places = self.siblings(symbol);
        if self.dialect.overloads_are_symbols && definition.kind.is_function() {
            return places;
        }
        if let Some(class) = self.class_of(symbol) {
            self.add_member_places(symbol, class, &mut places);
        } else if let Some(package) = facts.package.filter(|_| definition.scope == facts.exports) {
            for file in
                self.rules.package_files(self.project, symbol.file, &facts[package], self.name(symbol))
            {
                let other = self.facts(file);
                let variants = other.named(self.name(symbol)).iter().filter(|&&id| {
                    file != symbol.file
                        && other[id].scope == other.exports
                        && other[id].kind == definition.kind
                });
                places.extend(variants.map(|&id| Symbol { file, id }));
            }
            places.sort();
        }
        places
    }

    /// Adds the places in other parts of the class and, for an attribute that is only assigned, in its bases.
    fn add_member_places(&self, symbol: Symbol, class: Symbol, places: &mut Vec<Symbol>) {
        let implements = |member: Symbol| {
            let holder = self.member_of(member).map(|holder| self.definition(holder));
            holder.is_some_and(|it| it.kind == Kind::Extension && !it.bases.is_empty())
        };
        if implements(symbol) {
            return;
        }
        let is_static = self.has_flag(symbol, Flags::STATIC);
        for ancestor in self.lineage(class).ancestors.iter().filter(|it| !self.is_prelude(it.holder)) {
            let is_assigned = places.iter().all(|&place| self.has_flag(place, Flags::ASSIGNED));
            let mut more =
                self.own_members(ancestor.holder, self.name(symbol), self.definition(symbol).spaces);
            more.retain(|it| {
                !places.contains(it) && !implements(*it) && self.has_flag(*it, Flags::STATIC) == is_static
            });
            more.sort_by_key(|&place| self.has_flag(place, Flags::ASSIGNED));
            if ancestor.class == class {
                places.extend(more);
                places.sort_by_key(|&place| (self.has_flag(place, Flags::ASSIGNED), place));
            } else if is_assigned {
                places.splice(0..0, more);
            }
        }
    }

    pub(crate) fn owner(&self, symbol: Symbol) -> Option<Symbol> {
        let facts = self.facts(symbol.file);
        let mut owners = facts.scope_chain(facts[symbol.id].scope).filter_map(|scope| facts[scope].owner);
        let named =
            owners.find(|&id| id != symbol.id && !facts[facts[id].name].is_empty()).map(|id| symbol.with(id));
        let literal = self.member_of(symbol).filter(|&it| self.name(it).is_empty());
        let holder =
            literal.and_then(|it| facts.enclosing(self.definition(it).offset)).filter(|&id| id != symbol.id);
        let owner = holder.map(|id| symbol.with(id)).or(named)?;
        match self.expand(&self.self_type(owner)).arms()[0] {
            Type::Instance(class, _) if !self.is_prelude(class) => Some(class),
            _ => Some(owner),
        }
    }

    pub(crate) fn display_name(&self, symbol: Symbol) -> String {
        let chain = std::iter::successors(Some(symbol), |&inner| self.owner(inner)).take(32);
        let mut names: Vec<&str> = chain.map(|it| self.spelled_name(it)).collect();
        names.reverse();
        names.join(self.dialect.separator)
    }

    /// The symbol's name as the source spells it.
    pub(crate) fn spelled_name(&self, symbol: Symbol) -> &'p str {
        let name = self.name(symbol);
        let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        match self.member_of(symbol) {
            Some(class) if self.definition(symbol).kind == Kind::Constructor && !is_word => self.name(class),
            _ if name.is_empty() => DEFAULT_EXPORT,
            _ => name,
        }
    }

    pub(crate) fn spellings(&self, symbol: Symbol) -> Vec<String> {
        let mut sought = self.places(symbol);
        let mut words = vec![self.spelled_name(symbol)];
        for place in sought.clone() {
            let generated =
                self.facts(place.file).definitions().filter(|(_, it)| it.stands_for == Some(place.id));
            sought.extend(generated.map(|(id, _)| place.with(id)));
        }
        if self.dialect.constructors.contains(&self.name(symbol))
            && let Some(class) = self.class_of(symbol)
        {
            sought.push(class);
            if !self.dialect.overloads_are_symbols {
                sought.extend(self.subtypes(class));
            }
            words.extend(self.dialect.constructor_words);
        }
        // A generated name with a space is out of reach of ordinary lookup, and its uses spell its last word.
        words.extend(sought.iter().filter_map(|&it| self.spelled_name(it).rsplit(' ').next()));
        words.extend(self.renames(&sought));
        let mut seen = FxHashSet::default();
        words.into_iter().filter(|word| seen.insert(*word)).map(str::to_owned).collect()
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
        let mut renames = Vec::new();
        let mut visited = FxHashSet::default();
        while let Some(file) = pending.pop() {
            if !visited.insert(file) {
                continue;
            }
            for name in self.aliases_of(file, symbols) {
                if name == DEFAULT_EXPORT || name == WHOLE_EXPORT {
                    pending.extend(self.importers(file));
                    renames.extend((name == DEFAULT_EXPORT && names.insert(name)).then_some(name));
                } else if names.insert(name) {
                    pending.extend(self.files_with_key(KeyKind::Renames, name));
                    renames.push(name);
                }
            }
        }
        renames.sort_unstable();
        renames
    }

    /// The names of the file's aliases that lead to one of `symbols`.
    fn aliases_of(&self, file: FileId, symbols: &[Symbol]) -> Vec<&'p str> {
        let facts = self.facts(file);
        let aliases = facts.definitions().filter(|(_, it)| it.kind == Kind::Alias);
        let leads_there = |id| {
            let meaning = self.tracker.ask(|| self.meaning(Site { file, id })).unwrap_or_default();
            meaning.defined().flat_map(|it| &it.places).any(|place| symbols.contains(place))
        };
        let renaming = aliases.filter(|(_, it)| {
            let is_special = matches!(&facts[it.name], DEFAULT_EXPORT | WHOLE_EXPORT);
            it.value.is_some_and(|value| {
                (is_special || facts.last_name(value) != Some(it.name)) && leads_there(value)
            })
        });
        renaming.map(|(_, alias)| &facts[alias.name]).collect()
    }

    pub(crate) fn importers(&self, target: FileId) -> Vec<FileId> {
        let facts = self.facts(target);
        let package = facts.package.map(|package| &facts[package]);
        let module = self.rules.module_name(self.project, target);
        let last_name = module.rsplit(self.dialect.separator).next().unwrap_or_default();
        let leads_there =
            |file: FileId, specifier: &str| match self.rules.import(self.project, file, specifier) {
                Imported::Module(Module::File(found)) if found == target => true,
                Imported::Module(Module::Package(found)) if Some(&*found) == package => {
                    self.takes_from(file, target)
                }
                Imported::Module(parent) => {
                    let child = self.rules.submodule(self.project, file, &parent, last_name);
                    child == Imported::Module(Module::File(target))
                        && self.names_submodule(file, last_name, target)
                }
                _ => false,
            };
        let mut importers = Vec::new();
        for (specifier, files) in self.project.keys(KeyKind::Imports) {
            let others = files.into_iter().filter(|&file| file != target && self.is_in_family(file));
            importers.extend(
                others.filter(|&file| !self.project.is_prelude(file) && leads_there(file, &specifier)),
            );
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
            let value = self.tracker.ask(|| self.value(Site { file, id }));
            matches!(value, Some(Type::Module(Module::File(found), _)) if found == target)
        })
    }
}
