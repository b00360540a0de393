//! Looking names up in scopes and modules.

use crowfly_facts::{
    DEFAULT_EXPORT, DefId, Expr, ExprId, Flags, Kind, NameId, ScopeId, ScopeKind, Spaces, WHOLE_EXPORT,
};
use smallvec::SmallVec;

use crate::evaluator::Evaluator;
use crate::meaning::{Access, Defined, Hit, Meaning};
use crate::types::{Bindings, Site, Type};
use crate::{FileId, Imported, Module, Symbol};

/// One name being searched for through modules that may import each other.
struct Search<'p> {
    name: &'p str,
    spaces: Spaces,
    visited: SmallVec<[(FileId, ScopeId); 8]>,
    /// What the name means if no module has it: a glob led out of sight.
    otherwise: Option<Meaning<'p>>,
}

impl<'p> Search<'p> {
    fn new(name: &'p str, spaces: Spaces) -> Self {
        Self { name, spaces, visited: SmallVec::new(), otherwise: None }
    }
}

impl<'p> Evaluator<'p> {
    /// What the expression at `site` names.
    pub(crate) fn meaning(&self, site: Site) -> Meaning<'p> {
        self.memoise(&self.memos.meanings, site, Meaning::default, || {
            let facts = self.facts(site.file);
            match facts[site.id] {
                Expr::Name { name, scope, spaces } if self.dialect.has_linkage => {
                    self.linked_name(site, name, scope, spaces)
                }
                Expr::Member { base, name, spaces } if self.dialect.has_linkage => {
                    self.linked_member(site, base, &facts[name], spaces)
                }
                Expr::Keyword { call, name } if self.dialect.has_linkage => {
                    self.member_as_argument(site.with(call), &facts[name])
                }
                Expr::Name { name, scope, spaces } => self.bare_name(site, name, scope, spaces),
                Expr::Member { base, name, spaces } => match self.expression(site.with(base)) {
                    Expr::Super(owner) => {
                        self.super_member(Symbol { file: site.file, id: owner }, &facts[name], spaces)
                    }
                    _ => self.member(&self.value(site.with(base)), &facts[name], spaces),
                },
                Expr::Key { expected, name } => self.key(&self.value(site.with(expected)), &facts[name]),
                Expr::Keyword { call, name } => self.keyword(site.with(call), &facts[name]),
                Expr::Constructor(class) => self.constructors(&self.annotation(site.with(class))),
                Expr::Module(specifier) => self.import(site.file, specifier),
                Expr::Builtin(name) => self.builtin(&facts[name]),
                Expr::Definition(id) => {
                    self.follow_aliases(site.file, self.siblings_in_file(site.file, id), Spaces::all())
                }
                Expr::Apply { base, .. } | Expr::Flow { declared: base, .. } => self.meaning(site.with(base)),
                Expr::FirstKnown(parts) => {
                    let is_something = |it: &Meaning| it.hits[..] != [Hit::Unnamed(Type::Null)];
                    facts[parts]
                        .iter()
                        .map(|&id| self.meaning(site.with(id)))
                        .find(is_something)
                        .unwrap_or_default()
                }
                _ => Hit::Unnamed(self.value(site)).into(),
            }
        })
    }

    /// The definitions that share a scope and a name with `id`, and so are places of one symbol.
    pub(crate) fn siblings_in_file(&self, file: FileId, id: DefId) -> SmallVec<[DefId; 2]> {
        let facts = self.facts(file);
        let own = &facts[id];
        let stands_alone = own.spaces.is_empty()
            || self.dialect.has_linkage && own.kind.is_class()
            || own.flags.contains(Flags::SHADOWS)
            || self.dialect.overloads_are_symbols && own.kind.is_function();
        if stands_alone {
            return smallvec::smallvec![id];
        }
        let same = facts.named_in(own.scope, own.name).iter().copied();
        same.filter(|&other| {
            facts[other].spaces.intersects(own.spaces)
                && !(facts[other].flags ^ own.flags).contains(Flags::STATIC)
        })
        .collect()
    }

    fn bare_name(&self, site: Site, name: NameId, scope: ScopeId, spaces: Spaces) -> Meaning<'p> {
        let facts = self.facts(site.file);
        let mut otherwise = None;
        for scope in facts.scope_chain(scope) {
            let inherits = facts[scope].kind == ScopeKind::Members && self.dialect.implicit_this;
            if !inherits {
                let own = self.follow_aliases(site.file, self.visible(site, scope, name, spaces), spaces);
                if !own.hits.is_empty() {
                    return own;
                }
            }
            if inherits || facts.globs_of(scope).next().is_some() {
                let imported = self.imported_name(site.file, scope, name, spaces);
                if imported.is_found() {
                    return imported;
                }
                if imported.hits.iter().any(|hit| matches!(hit, Hit::Unknown(_))) {
                    otherwise = Some(imported);
                }
            }
        }
        match self.rules.unbound(self.project, site.file, &facts[name]) {
            Imported::External => otherwise.unwrap_or_else(|| Meaning::foreign(&facts[name])),
            imported => self.imported(site.file, imported, &facts[name]),
        }
    }

    /// The definitions of one scope that the bare name at `site` can see.
    pub(crate) fn visible(
        &self,
        site: Site,
        scope: ScopeId,
        name: NameId,
        spaces: Spaces,
    ) -> SmallVec<[DefId; 2]> {
        let facts = self.facts(site.file);
        let mut visible = SmallVec::new();
        for &id in facts.named_in(scope, name).iter().rev() {
            let definition = &facts[id];
            let is_hidden = definition.flags.contains(Flags::ASSIGNED)
                || definition.visible_from.is_some_and(|first| site.id < first)
                || definition.kind == Kind::Alias
                    && definition.value.is_some_and(|it| self.starts_at(site, it));
            if definition.spaces.intersects(spaces) && !is_hidden {
                visible.push(id);
                if definition.flags.contains(Flags::SHADOWS) {
                    break;
                }
            }
        }
        visible.reverse();
        visible
    }

    /// Whether `path` begins with the name at `site`. In `use log::log` the alias is not its own start.
    fn starts_at(&self, site: Site, mut path: ExprId) -> bool {
        while let Expr::Member { base, .. } = self.expression(site.with(path)) {
            path = base;
        }
        path == site.id
    }

    /// A name that `scope` has through its globs or, in a type, through `this`.
    fn imported_name(&self, file: FileId, scope: ScopeId, name: NameId, spaces: Spaces) -> Meaning<'p> {
        self.memoise(&self.memos.imported_names, (file, scope, name, spaces), Meaning::default, || {
            let facts = self.facts(file);
            if let (ScopeKind::Members, Some(id)) = (facts[scope].kind, facts[scope].owner) {
                return self.implicit_member(Symbol { file, id }, &facts[name], spaces);
            }
            let mut search = Search::new(&facts[name], spaces);
            search.visited.push((file, scope));
            self.search_globs(file, scope, &mut search).or(search.otherwise).unwrap_or_default()
        })
    }

    fn search_globs(&self, file: FileId, scope: ScopeId, search: &mut Search<'p>) -> Option<Meaning<'p>> {
        let mut rivals = Meaning::default();
        let spaces = search.spaces;
        for glob in self.facts(file).globs_of(scope).filter(|glob| glob.spaces.intersects(spaces)) {
            search.spaces = spaces & glob.spaces;
            let found = match self.value(Site { file, id: glob.source }) {
                Type::Module(module, from) => self.search_module(&module, from, search, true),
                Type::Instance(symbol, _) if self.definition(symbol).kind == Kind::Module => {
                    self.search_namespace(symbol, search, true)
                }
                Type::Unknown => {
                    search.otherwise = Some(Meaning::unknown(search.name));
                    None
                }
                Type::Foreign(_) => {
                    search.otherwise.get_or_insert_with(|| Meaning::foreign(search.name));
                    None
                }
                source => Some(self.member(&source, search.name, search.spaces))
                    .filter(|it| it.is_found() && !it.defined().any(|it| self.comes_with_trait(it.symbol()))),
            };
            search.spaces = spaces;
            match found {
                Some(found) if found.are_rivals => rivals.extend(found),
                Some(found) => return Some(found),
                None => {}
            }
        }
        rivals.is_found().then_some(rivals)
    }

    fn comes_with_trait(&self, member: Symbol) -> bool {
        self.member_of(member)
            .is_some_and(|holder| matches!(self.definition(holder).kind, Kind::Trait | Kind::Extension))
    }

    fn search_module(
        &self,
        module: &Module,
        from: FileId,
        search: &mut Search<'p>,
        by_glob: bool,
    ) -> Option<Meaning<'p>> {
        let scopes = match module {
            Module::File(file) => {
                return self.search_scope(*file, self.facts(*file).exports, search, by_glob);
            }
            Module::Package(package) => self.rules.package_scopes(self.project, from, package, search.name),
        };
        let exports =
            scopes.into_iter().filter_map(|(file, scope)| match scope == self.facts(file).exports {
                true => self.own_names(file, scope, search, by_glob),
                false => self.search_scope(file, scope, search, by_glob),
            });
        Some(exports.collect::<Meaning>()).filter(|found| !found.hits.is_empty())
    }

    fn search_namespace(
        &self,
        namespace: Symbol,
        search: &mut Search<'p>,
        by_glob: bool,
    ) -> Option<Meaning<'p>> {
        let facts = self.facts(namespace.file);
        let mut scopes = self
            .siblings_in_file(namespace.file, namespace.id)
            .into_iter()
            .filter_map(|id| facts[id].members);
        scopes.find_map(|scope| self.search_scope(namespace.file, scope, search, by_glob))
    }

    fn search_scope(
        &self,
        file: FileId,
        scope: ScopeId,
        search: &mut Search<'p>,
        by_glob: bool,
    ) -> Option<Meaning<'p>> {
        if search.visited.contains(&(file, scope)) {
            return None;
        }
        search.visited.push((file, scope));
        self.own_names(file, scope, search, by_glob).or_else(|| {
            stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, || self.search_globs(file, scope, search))
        })
    }

    fn own_names(
        &self,
        file: FileId,
        scope: ScopeId,
        search: &Search<'p>,
        by_glob: bool,
    ) -> Option<Meaning<'p>> {
        let facts = self.facts(file);
        let is_offered = |&id: &DefId| {
            facts[id].spaces.intersects(search.spaces)
                && !(by_glob && facts[id].flags.contains(Flags::PRIVATE))
        };
        let own = facts.named_in(scope, facts.find_name(search.name)?).iter().copied().filter(is_offered);
        Some(self.follow_aliases(file, own.collect(), search.spaces)).filter(|found| !found.hits.is_empty())
    }

    /// What definitions of one name mean, once imports among them are replaced by their originals.
    pub(crate) fn follow_aliases(
        &self,
        file: FileId,
        ids: SmallVec<[DefId; 2]>,
        spaces: Spaces,
    ) -> Meaning<'p> {
        let facts = self.facts(file);
        let own = ids.iter().filter(|&&id| facts[id].kind != Kind::Alias).map(|&id| Symbol { file, id });
        let mut meaning =
            self.split_overloads(own.collect(), &Bindings::default(), Access::Plain).unwrap_or_default();
        for alias in ids.iter().map(|&id| &facts[id]).filter(|it| it.kind == Kind::Alias) {
            let mut original = self.meaning(Site { file, id: alias.value.unwrap_or(ExprId::UNKNOWN) });
            original.hits.retain(|hit| match hit {
                Hit::Defined(defined) => {
                    defined.places.retain(|place| self.occupies(*place, spaces));
                    !defined.places.is_empty()
                }
                _ => true,
            });
            meaning.extend(original);
        }
        let is_outside = |hit: &Hit| match hit {
            Hit::Defined(defined) => self.is_prelude(defined.symbol()),
            hit => matches!(hit, Hit::Unnamed(Type::Foreign(_))),
        };
        // An import of a type and a variable of its name are two things, not alternatives.
        let may_clash =
            self.dialect.dynamic && ids.len() > 1 && ids.iter().all(|&id| facts[id].spaces == Spaces::all());
        meaning.is_optional |= may_clash && meaning.hits.iter().any(is_outside);
        if meaning.defined().next().is_some() && !self.dialect.dynamic {
            let keeps_modules = spaces.contains(Spaces::TYPE | Spaces::VALUE);
            meaning.hits.retain(|hit| matches!(hit, Hit::Defined(_)) || keeps_modules && hit.is_found());
        }
        meaning
    }

    fn occupies(&self, symbol: Symbol, spaces: Spaces) -> bool {
        let own = self.definition(symbol).spaces;
        own.is_empty() || own.intersects(spaces)
    }

    /// One hit for the places of a symbol, or one for each where they are rival overloads.
    pub(crate) fn split_overloads(
        &self,
        places: SmallVec<[Symbol; 2]>,
        bindings: &Bindings<'p>,
        access: Access,
    ) -> Option<Meaning<'p>> {
        let hit = |places| Hit::Defined(Defined { places, bindings: bindings.clone(), access });
        let is_declared_type =
            |&it: &Symbol| self.definition(it).kind.is_class() && self.has_flag(it, Flags::ABSTRACT);
        if self.dialect.has_linkage && places.first().is_some_and(is_declared_type) {
            let definitions = self.completions(places[0]);
            return Some(hit(if definitions.is_empty() { places } else { definitions.into() }).into());
        }
        let has_overloads = self.dialect.overloads_are_symbols
            && places.iter().any(|&place| self.definition(place).kind.is_function());
        if has_overloads {
            let hits = places.into_iter().map(|place| hit(smallvec::smallvec![place])).collect();
            return Some(Meaning { hits, are_rivals: true, ..Meaning::default() });
        }
        (!places.is_empty()).then(|| hit(places).into())
    }

    /// Where an import specifier of `file` leads.
    pub(crate) fn import_target(&self, file: FileId, specifier: NameId) -> Imported {
        let mut imports = self.memos.imports.borrow_mut();
        let find = || self.rules.import(self.project, file, &self.facts(file)[specifier]);
        imports.entry((file, specifier)).or_insert_with(find).clone()
    }

    fn import(&self, file: FileId, specifier: NameId) -> Meaning<'p> {
        let imported = self.import_target(file, specifier);
        if let Imported::Module(module @ Module::File(_)) = &imported
            && let Some(whole) = self.whole_export(module)
            && whole.defined().any(|it| self.facts(it.symbol().file).is_symbol(it.symbol().id))
        {
            return whole;
        }
        self.imported(file, imported, "")
    }

    fn imported(&self, from: FileId, imported: Imported, name: &'p str) -> Meaning<'p> {
        match imported {
            Imported::Module(module) => Hit::Unnamed(Type::Module(module, from)).into(),
            Imported::External => Meaning::foreign(name),
            Imported::Unknown => Meaning::unknown(name),
        }
    }

    /// The module that `specifier` names as a value, with its named exports even if it has a whole one.
    pub(crate) fn module_value(&self, file: FileId, specifier: NameId) -> Type<'p> {
        self.value_of(&self.imported(file, self.import_target(file, specifier), ""))
    }

    /// What a module stands for as a whole, if it says so.
    pub(crate) fn whole_export(&self, module: &Module) -> Option<Meaning<'p>> {
        let &Module::File(file) = module else { return None };
        self.own_names(file, self.facts(file).exports, &Search::new(WHOLE_EXPORT, Spaces::all()), false)
    }

    /// What a module exports under `name`.
    pub(crate) fn export(&self, module: &Module, from: FileId, name: &'p str, spaces: Spaces) -> Meaning<'p> {
        let mut search = Search::new(name, spaces);
        if let Some(found) = self.search_module(module, from, &mut search, false) {
            return found;
        }
        if let Some(whole) = self.whole_export(module) {
            let member = self.member(&self.value_of(&whole), name, spaces);
            return if name == DEFAULT_EXPORT && !member.is_found() { whole } else { member };
        }
        match (self.rules.submodule(self.project, from, module, name), module) {
            (Imported::Unknown, &Module::File(file)) if self.project.is_prelude(file) => {
                Meaning::foreign(name)
            }
            (Imported::Unknown, Module::File(_)) if name == DEFAULT_EXPORT && self.dialect.dynamic => {
                Hit::Unnamed(Type::Module(module.clone(), from)).into()
            }
            (Imported::Unknown, _) => search.otherwise.unwrap_or_else(|| Meaning::unknown(name)),
            (imported, _) => self.imported(from, imported, name),
        }
    }

    /// What a namespace has under `name`, if anything.
    pub(crate) fn namespace_member(&self, namespace: Symbol, name: &'p str, spaces: Spaces) -> Meaning<'p> {
        let mut search = Search::new(name, spaces);
        self.search_namespace(namespace, &mut search, false).or(search.otherwise).unwrap_or_else(|| {
            if self.is_prelude(namespace) { Meaning::foreign(name) } else { Meaning::unknown(name) }
        })
    }
}
