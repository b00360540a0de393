//! What the `Cargo.toml` files of a project say about its crates. Chapters are those of the Cargo Book.

mod installed;
mod lock;
mod manifest;
mod store;

use std::collections::{BTreeMap, BTreeSet};

use crowfly_resolve::{FileId, Imported, Module, Project, UnreadManifest};
use rustc_hash::FxHashMap;
use toml::Value;

pub(super) use self::installed::{Crate, Crates};
use self::manifest::{Dependency, MANIFEST, Manifest, Source};
use crate::{files, paths};

/// "Cargo Targets": the folders in which each file, and each subfolder's `main.rs`, is a crate.
const TARGET_FOLDERS: [&str; 4] = ["src/bin", "examples", "tests", "benches"];

/// Each manifest by its folder; none if it could not be read.
type Manifests = BTreeMap<String, Option<Value>>;

pub(super) struct Packages {
    /// None where the manifest could not be read.
    by_folder: FxHashMap<String, Option<Package>>,
    /// The folder of the package that names each of these crate roots.
    named_roots: FxHashMap<FileId, String>,
    pub(super) unread: Vec<UnreadManifest>,
    pub(super) installed: Crates,
}

pub(super) struct Package {
    folder: String,
    name: String,
    pub(super) library_name: String,
    library: Option<FileId>,
    dependencies: Vec<Dependency>,
    /// In the 2015 edition, a `use` path starts at the crate's root.
    pub(super) is_first_edition: bool,
}

impl Packages {
    pub(super) fn read(project: &dyn Project) -> Self {
        let (mut by_folder, mut named_roots, mut unread) =
            (FxHashMap::default(), FxHashMap::default(), Vec::new());
        let mut manifests = Manifests::new();
        for path in files::named(project, MANIFEST).into_iter().map(|file| project.path(file)) {
            let toml = project.manifest(path).and_then(|text| manifest::parse(&text));
            if toml.is_none() {
                unread.push(UnreadManifest { path: path.to_owned(), reason: "not valid TOML".to_owned() });
                by_folder.insert(paths::folder(path).to_owned(), None);
            }
            manifests.insert(paths::folder(path).to_owned(), toml);
        }
        for (folder, toml) in &manifests {
            let Some(manifest) = toml.as_ref().map(|toml| Manifest { folder, toml }) else { continue };
            if let Some(package) = Package::read(project, manifest, workspace_of(manifest, &manifests)) {
                let roots = manifest.target_paths().filter_map(|path| project.file(&path));
                named_roots.extend(roots.map(|root| (root, folder.clone())));
                by_folder.insert(folder.clone(), Some(package));
            }
        }
        let installed = Crates::new(manifests.into_keys().collect());
        let mut packages = Self { by_folder, named_roots, unread, installed };
        packages.join_roots(project.other_roots());
        packages
    }

    /// Leads a dependency that leaves its root to the package of that name in another root.
    fn join_roots(&mut self, other_roots: &[String]) {
        if other_roots.is_empty() {
            return;
        }
        let root_of = |folder: &str| {
            paths::prefixes(folder).find_map(|it| other_roots.iter().position(|root| root == it))
        };
        let mut providers: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for package in self.by_folder.values().flatten().filter(|it| it.library.is_some()) {
            providers.entry(package.name.clone()).or_default().push(package.folder.clone());
        }
        let folders = BTreeSet::from_iter(self.by_folder.keys().cloned());
        for package in self.by_folder.values_mut().flatten() {
            for dependency in &mut package.dependencies {
                let all = providers.get(&dependency.package).into_iter().flatten();
                let others = Vec::from_iter(all.filter(|it| root_of(it) != root_of(&package.folder)));
                dependency.source = match (&dependency.source, &others[..]) {
                    (Source::Folder(folder), _) if folders.contains(folder) => continue,
                    (Source::Unknown, _) | (_, []) => continue,
                    (_, [only]) => Source::Folder((*only).clone()),
                    _ => Source::Unknown,
                };
            }
        }
    }

    /// The package of the crate that starts at the file `root`.
    pub(super) fn of_crate(&self, project: &dyn Project, root: FileId) -> Option<&Package> {
        let named = self.named_roots.get(&root).map(String::as_str);
        named
            .into_iter()
            .chain(paths::ancestors(project.path(root)))
            .find_map(|it| self.by_folder.get(it))?
            .as_ref()
    }

    /// Whether Cargo builds a crate from this file.
    pub(super) fn is_crate_root(&self, project: &dyn Project, file: FileId) -> bool {
        let is_found_by_layout = |package: &Package| {
            let path =
                project.path(file).strip_prefix(&package.folder).unwrap_or_default().trim_start_matches('/');
            let folder = paths::folder(path);
            matches!(path, "src/lib.rs" | "src/main.rs" | "build.rs")
                || TARGET_FOLDERS.contains(&folder)
                || paths::file_name(path) == "main.rs" && TARGET_FOLDERS.contains(&paths::folder(folder))
        };
        self.named_roots.contains_key(&file) || self.of_crate(project, file).is_some_and(is_found_by_layout)
    }

    /// The crate that code of the package `own` knows as `name`.
    pub(super) fn extern_crate(&self, own: &Package, name: &str) -> Imported {
        let library = |package: &Package| {
            package.library.map_or(Imported::Unknown, |it| Imported::Module(Module::File(it)))
        };
        let named = |dependency: &Dependency| match (&dependency.source, self.target(dependency)) {
            (_, Some(package)) => {
                let known_as = if dependency.is_renamed { &dependency.name } else { &package.library_name };
                (known_as == name).then(|| library(package))
            }
            (Source::Outside, _) => (dependency.name == name).then_some(Imported::External),
            _ => None,
        };
        // A package may depend on a release of itself, and need not have a library.
        let own_library = (own.library_name == name && own.library.is_some()).then(|| library(own));
        own_library.or_else(|| own.dependencies.iter().find_map(named)).unwrap_or(Imported::Unknown)
    }

    /// The root of the installed crate that code of the package `own` knows as `name`.
    pub(super) fn installed_crate(&self, project: &dyn Project, own: &Package, name: &str) -> Option<FileId> {
        let user = self.installed.user(project, &own.name, &own.folder)?;
        self.installed.known_as(project, user, &own.dependencies, name)?.root(project)
    }

    /// The root files of the project's libraries that the package `own` can use.
    pub(super) fn libraries(&self, own: &Package) -> Vec<FileId> {
        let used = own.dependencies.iter().filter_map(|it| self.target(it));
        std::iter::once(own).chain(used).filter_map(|package| package.library).collect()
    }

    fn target(&self, dependency: &Dependency) -> Option<&Package> {
        let Source::Folder(folder) = &dependency.source else { return None };
        self.by_folder.get(folder)?.as_ref()
    }
}

impl Package {
    fn read(project: &dyn Project, manifest: Manifest<'_>, workspace: Option<Manifest<'_>>) -> Option<Self> {
        let mut dependencies = manifest.dependencies(workspace);
        for dependency in &mut dependencies {
            if let Source::Folder(folder) = &mut dependency.source
                && let Some(target) = project.link_target(folder)
            {
                *folder = target;
            }
        }
        Some(Self {
            folder: manifest.folder.to_owned(),
            name: manifest.text(&["package", "name"])?.to_owned(),
            library_name: manifest.library_name()?,
            library: manifest.library_path().and_then(|path| project.file(&path)),
            dependencies,
            is_first_edition: manifest.is_first_edition(),
        })
    }
}

/// "Workspaces": the one that `package.workspace` names, or else the nearest around the package.
fn workspace_of<'m>(manifest: Manifest<'m>, all: &'m Manifests) -> Option<Manifest<'m>> {
    let named = manifest.text(&["package", "workspace"]).and_then(|it| paths::join(manifest.folder, it));
    let around = named.as_deref().into_iter().chain(paths::prefixes(manifest.folder));
    let (folder, toml) = around
        .filter_map(|folder| all.get_key_value(folder))
        .find(|(_, toml)| toml.as_ref().is_none_or(|it| it.get("workspace").is_some()))?;
    Some(Manifest { folder, toml: toml.as_ref()? })
}
