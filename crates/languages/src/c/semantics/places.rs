//! Joining declarations with the definitions that they declare: `[basic.link]`, `[basic.def.odr]`.

use super::declarations::Path;
use super::signatures::is_same_function;
use super::{Linkage, MAX_NAMESAKES};
use crate::c::includes::IncludeScope;
use crowfly_facts::{Flags, KeyKind, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Type, prefer};

impl<'p> Linkage<'_, 'p> {
    /// The places of a symbol, with its definition first.
    pub(super) fn linked_places(&self, symbol: Symbol) -> Vec<Symbol> {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        if facts.named_in(definition.scope, definition.name).len() > MAX_NAMESAKES
            && definition.kind != Kind::Module
        {
            return vec![symbol];
        }
        if facts.is_local(symbol.id) || definition.flags.intersects(Flags::TEST | Flags::UNSPELLED) {
            return self.siblings(symbol);
        }
        if let Some(named) = self.named_by_argument(symbol) {
            let mut places = self.linked_places(named);
            if !places.contains(&symbol) {
                places.push(symbol);
            }
            return places;
        }
        let mut places = match (self.linked_path(symbol), self.class_of(symbol)) {
            (Some(path), _) => self.places_in_namespace(symbol, &path),
            (None, Some(class)) => self.places_in_class(symbol, class),
            (None, None) => Vec::new(),
        };
        places.push(symbol);
        places.sort_by_key(|&it| (self.has_flag(it, Flags::FORWARD) || self.repeats_tag(it), it));
        places.dedup();
        places
    }

    /// The place that lookups find, for a member that is defined outside its class.
    pub(super) fn declaration(&self, member: Symbol) -> Symbol {
        if !self.definition(member).namespaces.is_empty() {
            return member;
        }
        self.linked_places(member)
            .into_iter()
            .find(|&it| !self.definition(it).namespaces.is_empty())
            .unwrap_or(member)
    }

    /// The path of a symbol's namespace, also if its definition names that as a qualifier.
    fn linked_path(&self, symbol: Symbol) -> Option<Path<'p>> {
        self.path_of(symbol).or_else(|| {
            let holder = self.member_of(symbol).filter(|&it| self.definition(it).kind == Kind::Extension)?;
            Some(self.inner_path(self.as_namespace(&self.self_type(holder))?))
        })
    }

    fn places_in_class(&self, symbol: Symbol, class: Symbol) -> Vec<Symbol> {
        let mut places = self.named_in_class(class, self.name(symbol));
        places.retain(|&it| self.is_same_kind(symbol, it));
        if !self.definition(symbol).kind.is_function() {
            return places;
        }
        // A function without overloads needs no comparison, which could only go wrong.
        let declared = places.iter().filter(|&&it| !self.definition(it).namespaces.is_empty()).count();
        places.retain(|&it| {
            declared == 1 && !self.has_flag(it, Flags::TEST) || is_same_function(self, symbol, it)
        });
        places
    }

    /// The definitions of a name in a class's body and outside it.
    pub(super) fn named_in_class(&self, class: Symbol, name: &str) -> Vec<Symbol> {
        let mro = self.mro(class);
        let holders = mro.ancestors.iter().filter(|it| it.class == class).map(|it| it.holder);
        let named_in = |holder: Symbol| {
            let facts = self.facts(holder.file);
            let named = facts.named_in(facts[holder.id].members?, facts.find_name(name)?);
            Some(named.iter().map(move |&id| holder.with(id)))
        };
        holders.filter_map(named_in).flatten().collect()
    }

    fn is_same_kind(&self, left: Symbol, right: Symbol) -> bool {
        let sort = |it: Symbol| match self.definition(it).kind {
            Kind::Method | Kind::Constructor => Kind::Function,
            Kind::Field => Kind::Variable,
            kind if kind.is_class() || self.repeats_tag(it) => Kind::Class,
            kind => kind,
        };
        let is_specialisation = |it: Symbol| self.has_flag(it, Flags::SPECIALISATION);
        // `extern COMMAND(dim);` does not show what it declares.
        let may_be_function = |it: Symbol| {
            self.definition(it).flags.contains(Flags::TENTATIVE | Flags::FORWARD)
                && sort(it) == Kind::Variable
        };
        let suits = |one, other| sort(one) == Kind::Function && may_be_function(other);
        left == right
            || suits(left, right)
            || suits(right, left)
            || sort(left) == sort(right) && !is_specialisation(left) && !is_specialisation(right)
    }

    fn places_in_namespace(&self, symbol: Symbol, path: &Path<'p>) -> Vec<Symbol> {
        let (name, definition) = (self.name(symbol), self.definition(symbol));
        let is_type = definition.kind.is_class() || self.repeats_tag(symbol);
        let is_shared = is_type
            || definition.kind == Kind::Module
            || matches!(definition.kind, Kind::Function | Kind::Method | Kind::Variable | Kind::Field);
        // A function that a macro heads has no linkage that we know of, unless the macro shows its name.
        if definition.namespaces.is_empty()
            && definition.flags.contains(Flags::CALLED_IMPLICITLY)
            && !definition.flags.contains(Flags::MANGLED)
            || self.has_its_name(symbol) != Some(true)
        {
            return Vec::new();
        }
        let is_confined = self.has_flag(symbol, Flags::INTERNAL_LINKAGE)
            && !self.rules.is_included(self.project, symbol.file);
        let files = match is_shared {
            true if is_confined => self.visible_files(symbol.file, IncludeScope::Own, KeyKind::Defines, name),
            true => self.files_with_key(KeyKind::Defines, name),
            false => vec![symbol.file],
        };
        let named = files
            .into_iter()
            .filter(|&file| self.project.source_root(file).is_workspace())
            .flat_map(|file| self.named(file, name));
        let mut all: Vec<Symbol> = named
            .filter(|&it| {
                self.is_same_kind(symbol, it)
                    && self.linked_path(it).as_ref() == Some(path)
                    && !self.has_flag(it, Flags::TEST)
                    && self.has_its_name(it) == Some(true)
            })
            .collect();
        if !is_shared || definition.kind == Kind::Module {
            return all;
        }
        if definition.kind.is_function() {
            all.retain(|&it| is_same_function(self, symbol, it));
        }
        let is_declaration = |it: Symbol| self.has_flag(it, Flags::FORWARD) || self.repeats_tag(it);
        let (declarations, definitions): (Vec<Symbol>, Vec<Symbol>) =
            all.iter().partition(|&&it| is_declaration(it));
        let mut places = match is_declaration(symbol) {
            true => self.declared_by(symbol, &definitions),
            false => definitions.iter().copied().filter(|it| it.file == symbol.file).collect(),
        };
        let joins = |&it: &Symbol| match self.declared_by(it, &definitions) {
            _ if it.file == symbol.file => true,
            found if found.is_empty() => {
                places.is_empty()
                    && !self.has_flag(it, Flags::INTERNAL_LINKAGE)
                    && !self.has_flag(symbol, Flags::INTERNAL_LINKAGE)
            }
            found => found.iter().any(|it| places.contains(it)),
        };
        let joined: Vec<Symbol> = declarations.iter().copied().filter(joins).collect();
        // The definitions of what one header declares are its variants, one for each build.
        for &header in joined.iter().filter(|it| !is_type && self.rules.is_included(self.project, it.file)) {
            let variants = self.declared_by(header, &definitions).into_iter();
            places.extend(
                variants.filter(|&it| self.has_external_linkage(it) && self.sees(it.file, header.file)),
            );
        }
        places.extend(joined);
        places
    }

    /// Which of some definitions a declaration is of: its own file's, else those in files that see
    /// it or that it sees, else any that the linker could choose.
    fn declared_by(&self, declaration: Symbol, definitions: &[Symbol]) -> Vec<Symbol> {
        let is_near =
            |it: &Symbol| self.sees(it.file, declaration.file) || self.sees(declaration.file, it.file);
        let is_private = |it: Symbol| self.has_flag(it, Flags::INTERNAL_LINKAGE);
        let mut found = definitions.to_vec();
        found.retain(|it| match (is_private(declaration), is_private(*it)) {
            (false, false) => true,
            (true, _) => is_near(it),
            (false, true) => it.file == declaration.file,
        });
        if found.len() > 1 {
            prefer(&mut found, |it| it.file == declaration.file);
            prefer(&mut found, is_near);
            // A type that other files can use is defined in one that they include.
            prefer(&mut found, |it| {
                self.definition(*it).kind.is_class() && self.rules.is_included(self.project, it.file)
            });
        }
        found
    }

    /// The definitions of a type that is only declared here.
    pub(super) fn completions(&self, declaration: Symbol) -> Vec<Symbol> {
        let name = self.name(declaration);
        let mut all = match (
            self.path_of(declaration),
            self.member_of(declaration).map(|it| self.expand(&self.self_type(it))),
        ) {
            (Some(path), _) => {
                let all = self.declared_anywhere(name);
                all.iter()
                    .copied()
                    .filter(|&it| {
                        self.path_of(it).as_ref() == Some(&path)
                            && self.definition(it).namespaces == Namespaces::TYPE
                    })
                    .collect()
            }
            (None, Some(Type::Instance(class, _))) => self.named_in_class(class, name),
            _ => self
                .facts(declaration.file)
                .named(name)
                .iter()
                .map(|&id| declaration.with(id))
                .filter(|&it| self.definition(it).scope == self.definition(declaration).scope)
                .collect(),
        };
        all.retain(|&it| self.is_complete_type(it));
        if all.len() > 1 {
            all.sort_by_key(|&it| (it.file, !self.is_built(it.file, it)));
        }
        self.declared_by(declaration, &all)
    }
}
