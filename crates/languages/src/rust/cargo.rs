//! What the `Cargo.toml` files of a project say about its crates.

use crowfly_resolve::{FileId, Project};
use toml::{Table, Value};

use crate::paths;

pub(super) struct Packages {
    all: Vec<Package>,
    /// The packages that some manifest's `[patch]` table or `[workspace.dependencies]` gives a path for.
    local: Vec<String>,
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

struct Dependency {
    key: String,
    package: String,
    has_path: bool,
}

impl Packages {
    pub(super) fn read(project: &dyn Project) -> Self {
        let mut packages = Self { all: Vec::new(), local: Vec::new() };
        for file in paths::files_named(project, "Cargo.toml") {
            let Some(manifest) = project.text(file).and_then(|text| text.parse::<Table>().ok()) else {
                continue;
            };
            let manifest = Value::Table(manifest);
            let shared = manifest.get("workspace").and_then(|it| it.get("dependencies"));
            let overrides = dependencies(tables(manifest.get("patch")).chain(shared));
            packages.local.extend(overrides.into_iter().filter(|it| it.has_path).map(|it| it.package));
            packages.all.extend(Package::read(project, paths::folder(project.path(file)), &manifest));
        }
        packages
    }

    /// The package that a source file belongs to.
    pub(super) fn around(&self, path: &str) -> Option<&Package> {
        paths::ancestors(path).find_map(|folder| self.all.iter().find(|package| package.folder == folder))
    }

    /// The root file of the library that the file at `path` knows as `name`, if it is in the project.
    pub(super) fn library(&self, path: &str, name: &str) -> Option<FileId> {
        let own = self.around(path)?;
        if own.library_name == name {
            return own.library;
        }
        own.dependencies.iter().filter(|it| it.has_path || self.local.contains(&it.package)).find_map(
            |dependency| {
                let named = self.all.iter().filter(|package| package.name == dependency.package);
                let package =
                    named.max_by_key(|package| paths::shared_depth(path, &format!("{}/", package.folder)))?;
                let known_as = if dependency.key == dependency.package {
                    package.library_name.clone()
                } else {
                    dependency.key.replace('-', "_")
                };
                package.library.filter(|_| known_as == name)
            },
        )
    }

    /// The root files of the project's libraries that the file at `path` can use.
    pub(super) fn libraries(&self, path: &str) -> Vec<FileId> {
        let Some(own) = self.around(path) else { return Vec::new() };
        let is_used = |package: &&Package| {
            package.name == own.name || own.dependencies.iter().any(|it| it.package == package.name)
        };
        self.all.iter().filter(is_used).filter_map(|package| package.library).collect()
    }
}

impl Package {
    fn read(project: &dyn Project, folder: &str, manifest: &Value) -> Option<Self> {
        let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = text("package", "name")?;
        let sections = std::iter::once(manifest).chain(tables(manifest.get("target")));
        let lists = sections.flat_map(|it| {
            ["dependencies", "dev-dependencies", "build-dependencies"].map(|kind| it.get(kind))
        });
        Some(Self {
            folder: folder.to_owned(),
            name: name.to_owned(),
            library_name: text("lib", "name").unwrap_or(name).replace('-', "_"),
            library: paths::join(folder, text("lib", "path").unwrap_or("src/lib.rs"))
                .and_then(|path| project.file(&path)),
            dependencies: dependencies(lists.flatten()),
            is_first_edition: manifest
                .get("package")?
                .get("edition")
                .is_none_or(|it| it.as_str() == Some("2015")),
        })
    }
}

fn tables(parent: Option<&Value>) -> impl Iterator<Item = &Value> {
    parent.and_then(Value::as_table).into_iter().flat_map(Table::values)
}

fn dependencies<'a>(lists: impl Iterator<Item = &'a Value>) -> Vec<Dependency> {
    let entries = lists.filter_map(Value::as_table).flatten();
    entries
        .map(|(key, entry)| Dependency {
            key: key.clone(),
            package: entry.get("package").and_then(Value::as_str).unwrap_or(key).to_owned(),
            has_path: entry.get("path").is_some(),
        })
        .collect()
}
