//! Which file is a module of which, by `mod` declarations and `include!`.
//!
//! A declared module's path starts with the inline modules around it: `a/b` is `mod b;` inside `mod a { }`.

use crowfly_facts::{Anchor, Expr, KeyKind, Kind, ScopeId, Specifier};
use crowfly_resolve::{FileId, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cargo::Packages;
use crate::{files, paths};

/// Modules that declare each other never reach a root.
const MAX_DEPTH: usize = 64;

pub(super) struct ModuleTree {
    /// The files whose modules lie beside them, and not in a folder of their name.
    folder_owners: FxHashSet<FileId>,
    /// Sorted. A file has several if several crates compile it.
    declarations: FxHashMap<FileId, Vec<Declaration>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Declaration {
    pub(super) parent: FileId,
    /// The modules on the way from the parent. Empty for a file that is included at its top level.
    pub(super) path: String,
    /// The scope that `include!` pastes the file into.
    pub(super) included_in: Option<ScopeId>,
}

impl ModuleTree {
    pub(super) fn new(project: &dyn Project, packages: &Packages) -> Self {
        let mut tree = Self { folder_owners: FxHashSet::default(), declarations: FxHashMap::default() };
        let sources = project.files_under("").into_iter().filter(|&file| project.path(file).ends_with(".rs"));
        tree.folder_owners.extend(sources.filter(|&it| {
            paths::file_name(project.path(it)) == "mod.rs" || packages.is_crate_root(project, it)
        }));
        let mut keys = project.keys(KeyKind::Imports);
        // A file that is named by its path owns its folder, which decides where its own modules are.
        keys.sort_by_key(|(key, _)| Specifier::from_key(key).anchor == Anchor::Child);
        for (key, parents) in keys {
            for parent in parents.into_iter().filter(|&it| project.path(it).ends_with(".rs")) {
                tree.declare(project, parent, Specifier::from_key(&key));
            }
        }
        tree.declarations.values_mut().for_each(|it| it.sort());
        tree
    }

    fn declare(&mut self, project: &dyn Project, parent: FileId, specifier: Specifier<'_>) {
        let Some(child) = self.declared(project, parent, specifier) else { return };
        let named = |path: &str| Declaration { parent, path: path.to_owned(), included_in: None };
        let declaration = match specifier.anchor {
            Anchor::Child => Some(named(specifier.path)),
            Anchor::Root => inclusion(project, parent, specifier),
            _ => Some(named(paths::file_name(project.path(child)).trim_end_matches(".rs"))),
        };
        self.folder_owners.extend((specifier.anchor != Anchor::Child).then_some(child));
        if let Some(declaration) = declaration {
            self.declarations.entry(child).or_default().push(declaration);
        }
    }

    /// The file that a `mod` declaration or an `include!` in `from` leads to.
    pub(super) fn declared(
        &self,
        project: &dyn Project,
        from: FileId,
        specifier: Specifier<'_>,
    ) -> Option<FileId> {
        let places = places(project.path(from), self.folder_owners.contains(&from), specifier);
        places.iter().find_map(|it| files::at(project, it).filter(|&found| found != from))
    }

    pub(super) fn declarations(&self, file: FileId) -> &[Declaration] {
        self.declarations.get(&file).map_or(&[], Vec::as_slice)
    }

    /// The first declaration of `file`, then that of the declaring file, and so on up to a root.
    pub(super) fn way_up(&self, file: FileId) -> impl Iterator<Item = &Declaration> {
        std::iter::successors(self.declarations(file).first(), |it| self.declarations(it.parent).first())
            .take(MAX_DEPTH)
    }

    /// The root of the first crate that compiles `file`.
    pub(super) fn root(&self, file: FileId) -> FileId {
        self.way_up(file).last().map_or(file, |it| it.parent)
    }

    /// The root of each crate that compiles `file`.
    pub(super) fn roots(&self, file: FileId) -> Vec<FileId> {
        let (mut pending, mut seen, mut roots) = (vec![file], FxHashSet::default(), Vec::new());
        while let Some(file) = pending.pop() {
            roots.extend(self.declarations(file).is_empty().then_some(file));
            pending.extend(self.declarations(file).iter().map(|it| it.parent).filter(|&it| seen.insert(it)));
        }
        roots.sort_unstable();
        roots
    }

    /// The files that `super` may mean at the top level of `file`; none if it may be an inline module.
    pub(super) fn parents(&self, file: FileId) -> Option<Vec<FileId>> {
        let is_pasted = |it: &&Declaration| it.path.is_empty();
        let whole = self.way_up(file).take_while(is_pasted).last().map_or(file, |it| it.parent);
        let parent =
            |it: &Declaration| (it.included_in.is_none() && !it.path.contains('/')).then_some(it.parent);
        self.declarations(whole).iter().map(parent).collect()
    }
}

/// "Module source filenames": the paths that a `mod` declaration or an `include!` in the file at `from` may
/// mean, in the order of search.
pub(super) fn places(from: &str, owns_folder: bool, specifier: Specifier<'_>) -> Vec<String> {
    let (folder, own_folder, name) = (paths::folder(from), from.trim_end_matches(".rs"), specifier.path);
    let module = |base| [format!("{name}.rs"), format!("{name}/mod.rs")].map(|it| paths::join(base, &it));
    let places = match specifier.anchor {
        Anchor::Root => vec![Some(name.to_owned())],
        Anchor::Folder => vec![paths::join(folder, name), paths::join(own_folder, name)],
        Anchor::Child if owns_folder => module(folder).into(),
        // Without a manifest, any file may be a crate's root.
        Anchor::Child => [module(own_folder), module(folder)].concat(),
        _ => Vec::new(),
    };
    places.into_iter().flatten().collect()
}

/// The folder in which the modules of the file at `path` lie, unless an attribute says otherwise.
pub(super) fn usual_folder(path: &str) -> &str {
    match paths::file_name(path) {
        "mod.rs" | "lib.rs" | "main.rs" => paths::folder(path),
        _ => path.trim_end_matches(".rs"),
    }
}

/// Where `parent` includes a file, which is lowered as a glob.
fn inclusion(project: &dyn Project, parent: FileId, specifier: Specifier<'_>) -> Option<Declaration> {
    let facts = project.facts(parent);
    let inline =
        facts.definitions().filter(|(_, it)| it.kind == Kind::Module).filter_map(|(_, it)| it.members);
    let mut globs = std::iter::once(facts.exports).chain(inline).flat_map(|scope| facts.globs_of(scope));
    let glob =
        globs.find(|it| matches!(facts[it.source], Expr::Module(id) if facts.specifier(id) == specifier))?;
    let path = facts[glob.scope].owner.map_or("", |id| &facts[facts[id].name]).to_owned();
    Some(Declaration { parent, path, included_in: Some(glob.scope) })
}
