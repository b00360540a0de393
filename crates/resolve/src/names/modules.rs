//! Looking names up in modules, and through the globs by which they import each other.

use crate::memo::with_stack;
use crowfly_facts::{
    DefId, Expr, Flags, Kind, NameId, Namespaces, ScopeId, ScopeKind, SpecifierId, Visibility,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::context::Evaluator;
use crate::meaning::{Hit, Meaning};
use crate::types::{Site, Type};
use crate::{Evidence, FileId, Imported, Module, Symbol, narrow_context};

const FEW_SCOPES: usize = 8;

/// One name being searched for through modules that may import each other.
struct ExportSearch<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
    name: &'p str,
    namespaces: Namespaces,
    /// Each scope with the narrowest visibility of the globs that were followed from it.
    visited: SmallVec<[(FileId, ScopeId, Visibility); FEW_SCOPES]>,
    /// The same for those after the first few.
    further: FxHashMap<(FileId, ScopeId), Visibility>,
    /// What the name means if no module has it: a glob led out of sight.
    otherwise: Option<Meaning<'p>>,
    /// It has followed a glob of the workspace, which gets nothing that an installed package keeps to itself.
    is_for_workspace: bool,
}

narrow_context!(ExportSearch: Evaluator);

/// How a module's names are asked for. A glob does not get private ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Via {
    Name,
    /// With its source.
    Glob(Site),
}

impl<'p> Evaluator<'_, 'p> {
    /// A name that `scope` has through its globs or, in a type, through `this`.
    pub(super) fn imported_name(
        &self,
        file: FileId,
        scope: ScopeId,
        name: NameId,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        self.memoise(
            &self.state.memos.imported_names,
            (file, scope, name, namespaces),
            Meaning::default,
            || {
                let facts = self.facts(file);
                if let (ScopeKind::Members, Some(id)) = (facts[scope].kind, facts[scope].owner) {
                    return self.implicit_member(Symbol { file, id }, &facts[name], namespaces);
                }
                let mut search = ExportSearch::new(self, &facts[name], namespaces);
                search.visited.push((file, scope, Visibility::Module));
                search.in_globs(file, scope, Visibility::Module).or(search.otherwise).unwrap_or_default()
            },
        )
    }

    /// Where an import specifier of `file` leads.
    pub fn import_target(&self, file: FileId, specifier: SpecifierId) -> Imported {
        let mut imports = self.state.memos.imports.borrow_mut();
        let find = || self.language.rules.import(self.project, file, self.facts(file).specifier(specifier));
        imports.entry((file, specifier)).or_insert_with(find).clone()
    }

    /// The module that an import specifier of `file` names.
    pub(crate) fn import(&self, file: FileId, specifier: SpecifierId) -> Meaning<'p> {
        self.import_target(file, specifier).meaning(file, "")
    }

    /// What a file itself exports under `name`, leaving its globs aside.
    pub fn own_export(&self, file: FileId, name: &'p str) -> Option<Meaning<'p>> {
        ExportSearch::new(self, name, Namespaces::all()).among_own(file, self.facts(file).exports, Via::Name)
    }

    /// What a module exports under `name` to the file `from`.
    pub(crate) fn export(
        &self,
        module: &Module,
        from: FileId,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        if let Module::Perhaps(modules) = module {
            let exports: Meaning = modules.iter().map(|it| self.export(it, from, name, namespaces)).collect();
            // It does not matter which of several modules is meant if they all give the same.
            let agree = |pair: &[Hit]| match pair {
                [Hit::Unnamed(Type::Module(left, _)), Hit::Unnamed(Type::Module(right, _))] => left == right,
                _ => false,
            };
            let is_agreed = modules.len() > 1 && exports.hits.windows(2).all(agree);
            return if is_agreed { exports } else { self.perhaps(exports) };
        }
        let cx = self.in_language_of(from);
        let mut search = ExportSearch::new(&cx, name, namespaces);
        let exported = search.in_module(module, from, Via::Name);
        if let Some(found) =
            exported.or_else(|| cx.semantics().missing_export(&cx, module, from, name, namespaces))
        {
            return found;
        }
        match (cx.language.rules.submodule(self.project, from, module, name), module) {
            (Imported::Unknown, &Module::File(file)) if self.project.source_root(file).is_stub => {
                Meaning::foreign(name)
            }
            (Imported::Unknown, _) => search.otherwise.unwrap_or_else(|| Meaning::unknown(name)),
            (imported, _) => imported.meaning(from, name),
        }
    }

    /// What was found in modules that may not be the ones imported. Their submodules may not be either.
    fn perhaps(&self, mut exports: Meaning<'p>) -> Meaning<'p> {
        for hit in &mut exports.hits {
            if let Hit::Unnamed(Type::Module(module, _)) = hit {
                *module = Module::Perhaps(module.alternatives().into());
            }
        }
        self.unproven(exports, Evidence::Guessed)
    }

    /// What a namespace has under `name`, if anything.
    pub(crate) fn namespace_member(
        &self,
        namespace: Symbol,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let mut search = ExportSearch::new(self, name, namespaces);
        search.in_namespace(namespace, Via::Name).or(search.otherwise).unwrap_or_else(|| {
            let is_closed = self.is_stub(namespace) || self.is_installed(namespace) && !self.dialect.dynamic;
            if is_closed { Meaning::foreign(name) } else { Meaning::unknown(name) }
        })
    }
}

impl Imported {
    /// What `name` means in the file `from`, if it leads here.
    pub(super) fn meaning(self, from: FileId, name: &str) -> Meaning<'_> {
        match self {
            Self::Module(module) => Hit::Unnamed(Type::Module(module, from)).into(),
            Self::External => Meaning::foreign(name),
            Self::Unknown => Meaning::unknown(name),
        }
    }
}

impl<'e, 'p> ExportSearch<'e, 'p> {
    fn new(cx: &'e Evaluator<'e, 'p>, name: &'p str, namespaces: Namespaces) -> Self {
        Self {
            cx,
            name,
            namespaces,
            visited: SmallVec::new(),
            further: FxHashMap::default(),
            otherwise: None,
            is_for_workspace: false,
        }
    }

    fn in_globs(&mut self, file: FileId, scope: ScopeId, narrowest: Visibility) -> Option<Meaning<'p>> {
        let mut rivals = Meaning::default();
        let namespaces = self.namespaces;
        self.is_for_workspace |= self.project.source_root(file).is_workspace();
        let globs = self.globs_for(file, scope, self.name).filter(|glob| glob.visibility >= narrowest);
        for glob in globs.filter(|glob| glob.namespaces.intersects(namespaces)) {
            self.namespaces = namespaces & glob.namespaces;
            let found = self.in_glob(Site { file, id: glob.source });
            self.namespaces = namespaces;
            match found {
                Some(found) if found.are_rivals => rivals.extend(found),
                Some(found) => return Some(found),
                None => {}
            }
        }
        rivals.if_found()
    }

    fn sees_private(&self, file: FileId) -> bool {
        !(self.is_for_workspace && self.project.source_root(file).is_installed())
    }

    fn in_glob(&mut self, source: Site) -> Option<Meaning<'p>> {
        let via = Via::Glob(source);
        if self.needs_this_search(source) {
            return None;
        }
        match self.value(source) {
            Type::Module(module, from) => self.in_module(&module, from, via),
            Type::Instance(symbol, _) if self.definition(symbol).kind == Kind::Module => {
                self.in_namespace(symbol, via)
            }
            Type::Unknown => {
                self.otherwise = Some(Meaning::unknown(self.name));
                None
            }
            Type::Foreign(_) => {
                self.otherwise.get_or_insert_with(|| Meaning::foreign(self.name));
                None
            }
            source => self.semantics().glob_member(self, &source, self.name, self.namespaces),
        }
    }

    /// Whether a path leads through the very name that is sought. Following it would start the search again, and
    /// from there once more for each other glob of that path.
    fn needs_this_search(&self, mut path: Site) -> bool {
        let (facts, Some(&(file, scope, _))) = (self.facts(path.file), self.visited.first()) else {
            return false;
        };
        while let Expr::Member { base, name, namespaces } = facts[path.id] {
            path = path.with(base);
            if namespaces.contains(self.namespaces)
                && &facts[name] == self.name
                && scope == self.facts(file).exports
                && matches!(self.value(path), Type::Module(Module::File(it), _) if it == file)
            {
                return true;
            }
        }
        false
    }

    fn in_module(&mut self, module: &Module, from: FileId, via: Via) -> Option<Meaning<'p>> {
        let scopes = match module {
            Module::File(file) => return self.in_scope(*file, self.facts(*file).exports, via),
            Module::Package(package) => {
                self.language.rules.package_scopes(self.project, from, package, self.name)
            }
            Module::Perhaps(modules) => {
                let exports: Meaning =
                    modules.iter().filter_map(|it| self.in_module(it, from, via)).collect();
                return self.perhaps(exports).if_any();
            }
        };
        let exports =
            scopes.into_iter().filter_map(|(file, scope)| match scope == self.facts(file).exports {
                true => self.among_own(file, scope, via),
                false => self.in_scope(file, scope, via),
            });
        exports.collect::<Meaning>().if_any()
    }

    fn in_namespace(&mut self, namespace: Symbol, via: Via) -> Option<Meaning<'p>> {
        let facts = self.facts(namespace.file);
        let mut scopes = self
            .siblings_in_file(namespace.file, namespace.id)
            .into_iter()
            .filter_map(|id| facts[id].members);
        scopes.find_map(|scope| self.in_scope(namespace.file, scope, via))
    }

    fn in_scope(&mut self, file: FileId, scope: ScopeId, via: Via) -> Option<Meaning<'p>> {
        let narrowest = match via {
            _ if !self.sees_private(file) => Visibility::Public,
            Via::Glob(source) if !self.semantics().may_import_from_within(self, source, file) => {
                Visibility::Package
            }
            _ => Visibility::Module,
        };
        if self.visited.iter().any(|it| (it.0, it.1) == (file, scope) && it.2 <= narrowest)
            || self.further.get(&(file, scope)).is_some_and(|&it| it <= narrowest)
        {
            return None;
        }
        if self.visited.len() < FEW_SCOPES {
            self.visited.push((file, scope, narrowest));
        } else {
            self.further.insert((file, scope), narrowest);
        }
        self.among_own(file, scope, via).or_else(|| with_stack(|| self.in_globs(file, scope, narrowest)))
    }

    fn among_own(&self, file: FileId, scope: ScopeId, via: Via) -> Option<Meaning<'p>> {
        let facts = self.facts(file);
        let is_offered = |&id: &DefId| {
            facts[id].namespaces.intersects(self.namespaces)
                && !(via != Via::Name && facts[id].flags.contains(Flags::PRIVATE))
                && (!facts[id].flags.contains(Flags::ASSEMBLY_PRIVATE) || self.sees_private(file))
        };
        let own = facts.named_in(scope, facts.find_name(self.name)?).iter().copied().filter(is_offered);
        self.follow_aliases(file, own.collect(), self.namespaces).if_any()
    }
}
