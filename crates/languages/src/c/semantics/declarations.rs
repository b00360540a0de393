//! Finding the declarations of a name in namespaces, and choosing among them.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use crowfly_facts::{DefId, Expr, ExprId, Flags, KeyKind, Kind, Namespaces, ScopeId, ScopeKind};
use crowfly_resolve::semantics::{Defined, Hit, Meaning, prefer};
use crowfly_resolve::{Evidence, FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Linkage;
use super::signatures::is_same_function;
use crate::c::includes::IncludeScope;

/// The names of a namespace and of those around it, outermost first.
pub(super) type Path<'p> = SmallVec<[&'p str; 4]>;

/// A call of a function with more overloads than this may mean any of them.
const MAX_OVERLOADS: usize = 128;

type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// A scope of a namespace that has `using` declarations or directives.
pub(super) struct ImportScope<'p> {
    pub(super) path: Path<'p>,
    pub(super) file: FileId,
    pub(super) scope: ScopeId,
}

/// What has been read from keys and facts alone, and so cannot take part in a cycle.
#[derive(Default)]
pub(super) struct Declarations<'p> {
    visible: Cache<(FileId, IncludeScope, &'p str), Rc<[Symbol]>>,
    anywhere: Cache<&'p str, Rc<[Symbol]>>,
    built: Cache<(FileId, Symbol), bool>,
    inclusions: Cache<(FileId, FileId), Option<ExprId>>,
    import_scopes: Cache<(FileId, IncludeScope), Rc<[ImportScope<'p>]>>,
}

impl<'p> Linkage<'_, 'p> {
    /// The files that `from` sees and that have a key.
    pub(super) fn visible_files(
        &self,
        from: FileId,
        within: IncludeScope,
        kind: KeyKind,
        key: &str,
    ) -> Vec<FileId> {
        let having = self.project.files_with_key(kind, key);
        if having.is_empty() {
            return Vec::new();
        }
        let seen = self.rules.visible_files(self.project, from, within);
        let (few, many) = if seen.len() < having.len() { (seen, having) } else { (having, seen) };
        few.iter().copied().filter(|file| many.binary_search(file).is_ok()).collect()
    }

    pub(super) fn sees(&self, from: FileId, file: FileId) -> bool {
        from == file
            || self.rules.is_included(self.project, file)
                && self
                    .rules
                    .visible_files(self.project, from, IncludeScope::Own)
                    .binary_search(&file)
                    .is_ok()
    }

    /// The declarations of a name in any namespace that a file sees, the likeliest to be meant first.
    pub(super) fn visible_declarations(
        &self,
        from: FileId,
        within: IncludeScope,
        name: &'p str,
    ) -> Rc<[Symbol]> {
        let find = || {
            let mut found = self.declared_in(self.visible_files(from, within, KeyKind::Defines, name), name);
            if found.len() > 1 {
                let here = self.project.path(from).bytes();
                // Namespaces and prototypes are alike wherever they stand.
                let mut variants = found.iter().filter(|&&it| {
                    self.definition(it).kind != Kind::Module && !self.has_flag(it, Flags::FORWARD)
                });
                let is_spread = variants.next().is_some_and(|first| variants.any(|it| it.file != first.file));
                let nearness = |it: Symbol| {
                    here.clone().zip(self.project.path(it.file).bytes()).take_while(|(a, b)| a == b).count()
                };
                found.sort_by_cached_key(|&it| {
                    let is_left_out = is_spread && self.inclusion(from, it.file).is_none();
                    (!self.is_built(from, it), is_left_out, it.file != from, Reverse(nearness(it)))
                });
            }
            found.into()
        };
        self.declarations.visible.borrow_mut().entry((from, within, name)).or_insert_with(find).clone()
    }

    pub(super) fn declared_anywhere(&self, name: &'p str) -> Rc<[Symbol]> {
        let find = || self.declared_in(self.files_with_key(KeyKind::Defines, name), name).into();
        self.declarations.anywhere.borrow_mut().entry(name).or_insert_with(find).clone()
    }

    fn declared_in(&self, files: Vec<FileId>, name: &str) -> Vec<Symbol> {
        files
            .into_iter()
            .flat_map(|file| self.named(file, name))
            .filter(|&it| {
                !matches!(self.definition(it).kind, Kind::Alias | Kind::Extension)
                    && self.namespace_scope(it).is_some()
            })
            .collect()
    }

    pub(super) fn import_scopes(&self, from: FileId, within: IncludeScope) -> Rc<[ImportScope<'p>]> {
        let find = || {
            let files = self.visible_files(from, within, KeyKind::SharesImports, "");
            let shared = |file| self.facts(file).directives.shared_imports.iter().map(move |&it| (file, it));
            files
                .into_iter()
                .flat_map(shared)
                .map(|(file, scope)| ImportScope { path: self.scope_path(file, scope), file, scope })
                .collect()
        };
        self.declarations.import_scopes.borrow_mut().entry((from, within)).or_insert_with(find).clone()
    }

    pub(super) fn is_built(&self, from: FileId, symbol: Symbol) -> bool {
        let ask = || self.rules.is_built(self.project, from, symbol.file, self.definition(symbol).offset);
        *self.declarations.built.borrow_mut().entry((from, symbol)).or_insert_with(ask)
    }

    pub(super) fn inclusion(&self, from: FileId, file: FileId) -> Option<ExprId> {
        let ask = || self.rules.inclusion(self.project, from, file);
        *self.declarations.inclusions.borrow_mut().entry((from, file)).or_insert_with(ask)
    }

    /// The namespace scope whose name it is. An enumeration that is not final is no scope.
    fn namespace_scope(&self, symbol: Symbol) -> Option<ScopeId> {
        let facts = self.facts(symbol.file);
        let is_open = |&id: &DefId| facts[id].kind == Kind::Enum && !facts[id].flags.contains(Flags::SCOPED);
        let scope = facts[facts.member_of(symbol.id).filter(is_open).unwrap_or(symbol.id)].scope;
        (facts[scope].kind == ScopeKind::Module).then_some(scope)
    }

    /// The path of the namespace that a symbol is directly in, if it is in one.
    pub(super) fn path_of(&self, symbol: Symbol) -> Option<Path<'p>> {
        self.namespace_scope(symbol).map(|scope| self.scope_path(symbol.file, scope))
    }

    pub(super) fn scope_path(&self, file: FileId, scope: ScopeId) -> Path<'p> {
        let facts = self.facts(file);
        let mut path: Path = facts
            .scope_chain(scope)
            .filter_map(|it| facts[it].owner)
            .map(|id| &facts[facts[id].name])
            .collect();
        path.reverse();
        path
    }

    /// The path of a namespace's members. One without a scope stands for the namespace around it.
    pub(super) fn inner_path(&self, namespace: Symbol) -> Path<'p> {
        let definition = self.definition(namespace);
        self.scope_path(namespace.file, definition.members.unwrap_or(definition.scope))
    }

    pub(super) fn has_external_linkage(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        matches!(definition.kind, Kind::Function | Kind::Method | Kind::Variable | Kind::Field)
            && !definition.flags.contains(Flags::INTERNAL_LINKAGE)
    }

    pub(super) fn is_complete_type(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        definition.kind.is_class() && !definition.flags.intersects(Flags::FORWARD | Flags::SPECIALISATION)
    }

    /// Whether it is the alias in `typedef struct point point`.
    pub(super) fn repeats_tag(&self, symbol: Symbol) -> bool {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        let is_plain = |&it: &ExprId| !matches!(facts[it], Expr::Member { .. });
        definition.kind == Kind::TypeAlias
            && definition.declared.filter(is_plain).and_then(|it| facts.last_name(it))
                == Some(definition.name)
    }

    /// What the declarations of one name in one namespace come to.
    pub(super) fn select(&self, from: FileId, mut found: Vec<Symbol>, namespaces: Namespaces) -> Meaning<'p> {
        let kind = |it: &Symbol| self.definition(*it).kind;
        if found.iter().any(|it| kind(it) == Kind::Module) {
            let mut paths = FxHashSet::default();
            found.retain(|it| kind(it) == Kind::Module && paths.insert(self.inner_path(*it)));
            return Meaning::of(found);
        }
        if namespaces == Namespaces::TYPE {
            found.retain(|it| kind(it) != Kind::TypeAlias);
        }
        let is_doubted = found.iter().any(|&it| !self.is_ours(it))
            && !found.iter().any(|&it| self.is_ours(it) && self.is_built(from, it));
        prefer(&mut found, |it| self.is_ours(*it));
        prefer(&mut found, |it| !kind(it).is_class() && kind(it) != Kind::TypeAlias);
        prefer(&mut found, |it| {
            kind(it) == Kind::TypeAlias && !self.repeats_tag(*it) && self.is_built(from, *it)
                || !kind(it).is_class() && kind(it) != Kind::TypeAlias
        });
        let Some(&first) = found.first() else { return Meaning::default() };
        let meaning = if found.iter().all(|it| kind(it).is_function()) {
            self.one_of_functions(from, found)
        } else if found.iter().all(|it| kind(it).is_class() || self.repeats_tag(*it))
            && found.iter().any(|it| kind(it).is_class())
        {
            self.visible_type(found)
        } else {
            Meaning::of(found)
        };
        if is_doubted && self.is_ours(first) { self.unproven(meaning, Evidence::Guessed) } else { meaning }
    }

    fn one_of_functions(&self, from: FileId, mut found: Vec<Symbol>) -> Meaning<'p> {
        if found.len() > MAX_OVERLOADS {
            return Meaning::unknown(self.name(found[0]));
        }
        let is_one = |found: &[Symbol]| found[1..].iter().all(|&it| is_same_function(self, found[0], it));
        if !is_one(&found) {
            prefer(&mut found, |&it| self.is_built(from, it));
        }
        if is_one(&found) {
            return Meaning::of(found);
        }
        Meaning::rivals(found.into_iter().map(|it| Hit::Defined(Defined::plain([it]))))
    }

    fn visible_type(&self, mut found: Vec<Symbol>) -> Meaning<'p> {
        prefer(&mut found, |&it| self.definition(it).kind.is_class());
        if found.iter().any(|&it| self.is_complete_type(it)) {
            found.retain(|&it| self.is_complete_type(it));
            return Meaning { evidence: Evidence::Proven, ..self.one_of_types(found) };
        }
        let definitions = self.completions(found[0]);
        self.one_of_types(if definitions.is_empty() { vec![found[0]] } else { definitions })
    }

    /// A type with a definition for each platform has the members of any of them.
    pub(super) fn one_of_types(&self, definitions: Vec<Symbol>) -> Meaning<'p> {
        let by_file = definitions.chunk_by(|left, right| left.file == right.file);
        let hits: SmallVec<_> =
            by_file.map(|places| Hit::Defined(Defined::plain(places.iter().copied()))).collect();
        let evidence = if hits.len() > 1 { Evidence::Guessed } else { Evidence::Proven };
        self.unproven(Meaning { hits, ..Meaning::default() }, evidence)
    }
}
