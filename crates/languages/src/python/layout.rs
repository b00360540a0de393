//! The folders of a project that matter to imports.

use crowfly_resolve::{FileId, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{files, paths};

#[derive(Default)]
pub(super) struct Layout {
    /// Those with Python files anywhere below them.
    pub(super) with_code: FxHashSet<String>,
    /// Those with an `__init__` file.
    packages: FxHashSet<String>,
    /// For each name that could be a top-level one, the folders that hold a module or a folder of that name.
    homes: FxHashMap<String, Vec<String>>,
}

/// What a path without an extension is to an import.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Entry {
    /// A module, or a package's `__init__`.
    Regular(FileId),
    /// A folder without `__init__`, which PEP 420 makes a portion of a namespace package.
    Portion(String),
}

impl Layout {
    pub(super) fn of(project: &dyn Project) -> Self {
        let modules: Vec<&str> =
            files::in_workspace(project).filter_map(|it| without_extension(project.path(it))).collect();
        let mut layout = Self::default();
        let mut folders = Vec::new();
        for module in &modules {
            for folder in paths::ancestors(module) {
                if !layout.with_code.insert(folder.to_owned()) {
                    break;
                }
                folders.push(folder);
            }
            layout.packages.extend(module.strip_suffix("/__init__").map(str::to_owned));
        }
        // The folder of another root is no module.
        folders.retain(|it| !paths::is_outside(it) || !files::root_of(project, paths::folder(it)).is_empty());
        for path in
            modules.into_iter().chain(folders).filter(|it| !layout.packages.contains(paths::folder(it)))
        {
            layout
                .homes
                .entry(paths::file_name(path).to_owned())
                .or_default()
                .push(paths::folder(path).to_owned());
        }
        for homes in layout.homes.values_mut() {
            homes.sort_unstable();
            homes.dedup();
        }
        layout
    }

    /// Whether a folder has code and is neither a package nor a link, so that it can be among the [homes](Self::homes).
    pub(super) fn is_plain(&self, folder: &str) -> bool {
        self.with_code.contains(folder) && !self.is_package(folder)
    }

    pub(super) fn is_package(&self, folder: &str) -> bool {
        self.packages.contains(folder)
    }

    /// The folders from which `name` could be imported, were they on the search path; ascending.
    pub(super) fn homes(&self, name: &str) -> &[String] {
        self.homes.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn entry(&self, project: &dyn Project, path: &str) -> Option<Entry> {
        let endings = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
        let names = endings.map(|ending| [path, ending].concat());
        let names = || names.iter().map(|name| name.trim_start_matches('/'));
        let file = names().find_map(|name| project.file(name));
        let file = file.or_else(|| names().find_map(|name| project.file(&project.link_target(name)?)));
        file.map(Entry::Regular).or_else(|| {
            let folder = project.link_target(path).unwrap_or_else(|| path.to_owned());
            self.with_code.contains(&folder).then_some(Entry::Portion(folder))
        })
    }

    /// The entry that a dotted name leads to from a folder.
    pub(super) fn entry_in(&self, project: &dyn Project, folder: &str, dotted: &str) -> Option<Entry> {
        self.entry(project, &paths::join(folder, &dotted.replace('.', "/"))?)
    }
}

pub(super) fn without_extension(path: &str) -> Option<&str> {
    path.strip_suffix(".py").or_else(|| path.strip_suffix(".pyi"))
}

/// The folder of the package whose `__init__` this is.
pub(super) fn package_folder(path: &str) -> Option<&str> {
    (paths::file_name(without_extension(path)?) == "__init__").then(|| paths::folder(path))
}
