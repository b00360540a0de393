//! What makes one symbol: its places, its owner and its name.

use std::rc::Rc;

use crowfly_facts::{DEFAULT_EXPORT, DefId, Flags, Kind};
use smallvec::SmallVec;

use crate::context::{Evaluator, Program, Types};
use crate::types::Type;
use crate::{FileId, Symbol};

/// How many owners a name is qualified by.
const MAX_OWNERS: usize = 32;

impl<'p> Evaluator<'_, 'p> {
    /// Every place of a symbol. The first identifies it.
    pub fn places(&self, symbol: Symbol) -> Vec<Symbol> {
        let cx = self.in_language_of(symbol.file);
        cx.semantics().places(&cx, symbol)
    }

    /// The default of [`SymbolIdentity::places`](crate::semantics::SymbolIdentity::places).
    pub fn plain_places(&self, symbol: Symbol) -> Vec<Symbol> {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        let mut places = self.siblings(symbol);
        if self.dialect.overloads_are_symbols && definition.kind.is_function() {
            return places;
        }
        if let Some(class) = self.class_of(symbol) {
            self.add_member_places(symbol, class, &mut places);
        } else if let Some(package) = facts.package.filter(|_| definition.scope == facts.exports) {
            for file in self.language.rules.package_files(
                self.project,
                symbol.file,
                &facts[package],
                self.name(symbol),
            ) {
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
        for ancestor in self.mro(class).ancestors.iter().filter(|it| self.is_ours(it.holder)) {
            let is_assigned = places.iter().all(|&place| self.has_flag(place, Flags::ASSIGNED));
            let mut more =
                self.own_members(ancestor.holder, self.name(symbol), self.definition(symbol).namespaces);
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
}

impl<'p> Program<'_, 'p> {
    /// The definitions that share a scope and a name with `id`, and so are places of one symbol.
    pub(crate) fn siblings_in_file(&self, file: FileId, id: DefId) -> SmallVec<[DefId; 2]> {
        let facts = self.facts(file);
        let own = &facts[id];
        let stands_alone = own.namespaces.is_empty()
            || self.semantics().stands_alone(own)
            || own.flags.contains(Flags::SHADOWS)
            || self.dialect.overloads_are_symbols && own.kind.is_function();
        if stands_alone {
            return smallvec::smallvec![id];
        }
        let same = facts.named_in(own.scope, own.name).iter().copied();
        same.filter(|&other| {
            facts[other].namespaces.intersects(own.namespaces)
                && !(facts[other].flags ^ own.flags).contains(Flags::STATIC)
        })
        .collect()
    }

    /// The places of a symbol within its own scope.
    pub fn siblings(&self, symbol: Symbol) -> Vec<Symbol> {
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
}

impl<'p> Types<'_, 'p> {
    /// All parts of a symbol that is written in several.
    pub(crate) fn parts(&self, symbol: Symbol) -> Option<Rc<[Symbol]>> {
        let cx = self.in_language_of(symbol.file);
        cx.semantics().parts(&cx, symbol)
    }

    /// The part that stands for a whole type or method.
    pub fn first_part(&self, symbol: Symbol) -> Symbol {
        self.parts(symbol).map_or(symbol, |parts| parts[0])
    }

    /// Whether two definitions declare one class: merged declarations, or variants for two platforms.
    pub fn is_same_class(&self, left: Symbol, right: Symbol) -> bool {
        if left == right {
            return true;
        }
        let (ours, theirs) = (self.definition(left), self.definition(right));
        left.file == right.file
            && (ours.scope, ours.name) == (theirs.scope, theirs.name)
            && (ours.namespaces.intersects(theirs.namespaces)
                || self.dialect.dynamic && !ours.namespaces.is_empty())
            || self.parts(left).is_some_and(|parts| parts.contains(&right))
    }

    /// The type that has `member`, looking through an extension.
    pub fn class_of(&self, member: Symbol) -> Option<Symbol> {
        let owner = self.member_of(member)?;
        match self.expand(&self.self_type(owner)).arms()[0] {
            Type::Instance(class, _) => Some(class),
            _ => Some(owner),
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
            Type::Instance(class, _) if self.is_ours(class) => Some(class),
            _ => Some(owner),
        }
    }

    pub(crate) fn display_name(&self, symbol: Symbol) -> String {
        let chain = std::iter::successors(Some(symbol), |&inner| self.owner(inner)).take(MAX_OWNERS);
        let mut names: Vec<&str> = chain.map(|it| self.spelled_name(it)).collect();
        names.reverse();
        names.join(self.dialect.separator)
    }

    pub(crate) fn qualified_name(&self, symbol: Symbol) -> String {
        let module = match self.facts(symbol.file).package_of(symbol.id) {
            Some((namespace, _)) => namespace.to_owned(),
            None => self.language.rules.module_name(self.project, symbol.file),
        };
        let separator = if module.is_empty() { "" } else { self.dialect.separator };
        format!("{module}{separator}{}", self.display_name(symbol))
    }
}
