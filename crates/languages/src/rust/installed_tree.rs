//! The modules of installed crates. No key leads to their files, so the tree is walked by its paths, and
//! only the files on the way are read.

use std::sync::Arc;

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::{FileId, Project};

use super::cargo::Crate;
use super::{declarations, tree};
use crate::cache::Cache;
use crate::paths;

/// In a crate with more files, which only generators write, impls are sought just beside their type.
const MAX_SEARCHED_FILES: usize = 1000;

#[derive(Default)]
pub(super) struct InstalledTree {
    /// The folders of each crate's source, if it is small enough to search.
    folders: Cache<String, Option<Arc<[String]>>>,
    implementers: Cache<(FileId, String), Vec<FileId>>,
}

/// The file that a `mod` declaration or an `include!` in `from` leads to.
pub(super) fn declared(
    project: &dyn Project,
    own: &Crate,
    from: FileId,
    specifier: Specifier<'_>,
) -> Option<FileId> {
    let places = places(own, project.path(from), specifier);
    places.iter().find_map(|it| project.dependency_file(it).filter(|&found| found != from))
}

fn places(own: &Crate, from: &str, specifier: Specifier<'_>) -> Vec<String> {
    tree::places(from, paths::file_name(from) == "mod.rs" || own.library.as_deref() == Some(from), specifier)
}

/// The file that `super` means at the top level of `file`: the one that declares it, among the modules of
/// the folders around it.
pub(super) fn parent(project: &dyn Project, own: &Crate, file: FileId) -> Option<FileId> {
    let path = project.path(file);
    let folders = paths::ancestors(path).take_while(|it| paths::is_under(it, &own.folder));
    let owners =
        folders.flat_map(|it| [format!("{it}/mod.rs"), format!("{it}.rs")]).chain(own.library.clone());
    let declares = |&owner: &FileId| {
        let specifiers = project.keys_of(owner, KeyKind::Imports).into_iter().map(Specifier::from_key);
        specifiers
            .filter(|it| it.anchor == Anchor::Folder || it.anchor == Anchor::Child && !it.path.contains('/'))
            .any(|it| places(own, project.path(owner), it).iter().any(|it| it == path))
    };
    owners.filter(|it| it != path).filter_map(|it| project.dependency_file(&it)).find(declares)
}

/// The path of the file's module, going by its folders.
pub(super) fn module_name(own: &Crate, path: &str) -> String {
    let root = own.library.as_deref().unwrap_or_default();
    let below = path.strip_prefix(paths::folder(root)).filter(|_| path != root).unwrap_or_default();
    format!(
        "{}{}",
        own.library_name,
        below.trim_end_matches(".rs").trim_end_matches("/mod").replace('/', "::")
    )
}

impl InstalledTree {
    /// The files of its crate that may have an impl of, or for, what `file` declares as `name`.
    pub(super) fn implementers(
        &self,
        project: &dyn Project,
        own: &Crate,
        file: FileId,
        name: &str,
    ) -> Vec<FileId> {
        self.implementers.get((file, name.to_owned()), || {
            let (installed, path) = (project.installed(), project.path(file));
            let beside = || [paths::folder(path), path.trim_end_matches(".rs")].map(str::to_owned).into();
            let folders =
                self.folders.get(own.folder.clone(), || source_folders(project, own)).unwrap_or_else(beside);
            let mentions = folders.iter().flat_map(|it| installed.sources_with_word(it, name));
            let others = mentions.filter(|it| {
                it != path
                    && it.ends_with(".rs")
                    && installed.text(it).is_some_and(|it| declarations::has_impl(&it, name))
            });
            std::iter::once(file).chain(others.filter_map(|it| project.dependency_file(&it))).collect()
        })
    }
}

fn source_folders(project: &dyn Project, own: &Crate) -> Option<Arc<[String]>> {
    let mut folders = vec![paths::folder(own.library.as_deref()?).to_owned()];
    let (mut next, mut files) = (0, 0);
    while let Some(folder) = folders.get(next).cloned() {
        let names = project.installed().names(&folder);
        (next, files) = (next + 1, files + names.len());
        if files > MAX_SEARCHED_FILES {
            return None;
        }
        let inner = names
            .iter()
            .filter(|it| !it.contains('.') && !matches!(it.as_str(), "tests" | "examples" | "benches"));
        folders.extend(inner.map(|name| format!("{folder}/{name}")));
    }
    Some(folders.into())
}
