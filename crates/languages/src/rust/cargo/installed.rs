//! The installed crates that the project's lock files lead to. Each is looked for when a path first names it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use crowfly_resolve::installed::{Installation, Installer};
use crowfly_resolve::{FileId, Project};

use super::lock::{Lock, Locked};
use super::manifest::{self, Dependency, MANIFEST, Manifest};
use super::store::{self, Stored};
use crate::cache::Cache;
use crate::paths;

/// Without a lock file Cargo has chosen no versions, so nothing counts as installed.
pub(in crate::rust) struct Crates {
    /// The folders that may have a lock file, ascending.
    lock_folders: Vec<String>,
    locks: OnceLock<Vec<Lock>>,
    /// By the folder of the lock, and the name, version and source of the package.
    stored: Cache<[String; 4], Option<Arc<Stored>>>,
    by_folder: Cache<String, Option<Arc<Crate>>>,
}

/// An installed package.
pub(in crate::rust) struct Crate {
    pub(in crate::rust) folder: String,
    pub(in crate::rust) name: String,
    pub(in crate::rust) version: Option<String>,
    pub(in crate::rust) library_name: String,
    /// The path of its root. A library of procedural macros has nothing that could be named.
    pub(in crate::rust) library: Option<String>,
    pub(in crate::rust) is_first_edition: bool,
    dependencies: Vec<Dependency>,
}

/// A package, as one lock file has it.
#[derive(Clone, Copy)]
pub(super) struct User<'l> {
    lock: &'l Lock,
    package: &'l Locked,
}

impl Crates {
    pub(super) fn new(lock_folders: Vec<String>) -> Self {
        Self { lock_folders, locks: OnceLock::new(), stored: Cache::default(), by_folder: Cache::default() }
    }

    /// The package that an installed file is part of.
    pub(in crate::rust) fn of_file(&self, project: &dyn Project, file: FileId) -> Option<Arc<Crate>> {
        paths::ancestors(project.path(file)).find_map(|folder| self.at(project, folder))
    }

    /// The crate that the code of an installed one knows as `name`.
    pub(in crate::rust) fn used_by(
        &self,
        project: &dyn Project,
        own: &Crate,
        name: &str,
    ) -> Option<Arc<Crate>> {
        let mut users = self.users(project, &own.name);
        let user = users.find(|&it| self.stored(project, it).is_some_and(|it| it.folder == own.folder))?;
        self.known_as(project, user, &own.dependencies, name)
    }

    /// A package of the project, by the nearest lock file that has it.
    pub(super) fn user(&self, project: &dyn Project, name: &str, folder: &str) -> Option<User<'_>> {
        let users = self.users(project, name).filter(|it| it.package.source.is_empty());
        users.min_by_key(|it| {
            paths::prefixes(folder).position(|around| around == it.lock.folder).unwrap_or(usize::MAX)
        })
    }

    /// The one of some dependencies that code knows as `name`. A library need not be named as its package is.
    pub(super) fn known_as(
        &self,
        project: &dyn Project,
        user: User<'_>,
        dependencies: &[Dependency],
        name: &str,
    ) -> Option<Arc<Crate>> {
        let installed = |dependency: &Dependency| {
            let package = user.lock.given(user.package, dependency)?;
            self.at(project, &self.stored(project, User { package, ..user })?.folder)
        };
        let mut keyed = dependencies.iter().filter(|it| it.name == name).peekable();
        if keyed.peek().is_some() || name.starts_with(char::is_uppercase) {
            return keyed.find_map(installed);
        }
        dependencies
            .iter()
            .filter(|it| !it.is_renamed)
            .filter_map(installed)
            .find(|it| it.library_name == name)
    }

    pub(in crate::rust) fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        let mut stores: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
        for lock in self.locks(project) {
            for stored in
                lock.packages.iter().filter_map(|package| self.stored(project, User { lock, package }))
            {
                stores.entry((stored.store.clone(), stored.kind)).or_default().insert(stored.folder.clone());
            }
        }
        stores
            .into_iter()
            .map(|((folder, kind), all)| Installation { folder, kind, packages: all.len() })
            .collect()
    }

    fn locks(&self, project: &dyn Project) -> &[Lock] {
        let read = |folder: &String| {
            Some(Lock::read(folder, &project.manifest(&paths::join(folder, "Cargo.lock")?)?))
        };
        self.locks.get_or_init(|| self.lock_folders.iter().filter_map(read).collect())
    }

    fn users<'l>(&'l self, project: &dyn Project, name: &str) -> impl Iterator<Item = User<'l>> {
        self.locks(project)
            .iter()
            .flat_map(move |lock| lock.named(name).iter().map(move |package| User { lock, package }))
    }

    fn stored(&self, project: &dyn Project, User { lock, package }: User<'_>) -> Option<Arc<Stored>> {
        let key = [&lock.folder, &package.name, &package.version, &package.source].map(String::clone);
        self.stored.get(key, || store::find(project, lock, package).map(Arc::new))
    }

    fn at(&self, project: &dyn Project, folder: &str) -> Option<Arc<Crate>> {
        self.by_folder.get(folder.to_owned(), || Crate::read(project, folder).map(Arc::new))
    }
}

impl Crate {
    fn read(project: &dyn Project, folder: &str) -> Option<Self> {
        let toml_in =
            |folder: &str| manifest::parse(&project.installed().text(&paths::join(folder, MANIFEST)?)?);
        let toml = toml_in(folder)?;
        let manifest = Manifest { folder, toml: &toml };
        // Only in a git checkout may a package still inherit from its workspace.
        let checkouts = project.installed().folders(Installer::CargoGit);
        let around =
            paths::prefixes(folder).take_while(|it| checkouts.iter().any(|all| paths::is_under(it, all)));
        let root =
            around.filter_map(|it| Some((it, toml_in(it)?))).find(|(_, it)| it.get("workspace").is_some());
        let workspace = root.as_ref().map(|(folder, toml)| Manifest { folder, toml });
        let inherited_version = || workspace?.text(&["workspace", "package", "version"]);
        let is_macros = ["proc-macro", "proc_macro"]
            .iter()
            .any(|it| manifest.get(&["lib", it]).is_some_and(|it| it.as_bool() == Some(true)));
        Some(Self {
            folder: folder.to_owned(),
            name: manifest.text(&["package", "name"])?.to_owned(),
            version: manifest.text(&["package", "version"]).or_else(inherited_version).map(str::to_owned),
            library_name: manifest.library_name()?,
            library: manifest.library_path().filter(|_| !is_macros),
            is_first_edition: manifest.is_first_edition(),
            dependencies: manifest.dependencies(workspace),
        })
    }

    pub(in crate::rust) fn root(&self, project: &dyn Project) -> Option<FileId> {
        project.dependency_file(self.library.as_ref()?)
    }
}
