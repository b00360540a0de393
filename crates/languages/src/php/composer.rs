//! Where Composer's autoloader looks for a class: <https://getcomposer.org/doc/04-schema.md#autoload>.

use std::sync::{Arc, OnceLock};

use crowfly_resolve::installed::{Installation, Package};
use crowfly_resolve::{FileId, Project, UnreadManifest};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::{files, json, paths};

const MANIFEST: &str = "composer.json";

/// The rules of one package. Prefixes have dots, and paths start at the workspace's root.
#[derive(Default)]
struct Autoload {
    /// Each prefix with the folder that stands for it.
    psr4: Vec<(String, String)>,
    /// Each prefix with the folder that holds its first name.
    psr0: Vec<(String, String)>,
    classmap: Vec<String>,
    files: Vec<String>,
}

impl Autoload {
    fn add(&mut self, folder: &str, rules: &Value) {
        let paths = |value: &Value| {
            Vec::from_iter(json::strings(value).into_iter().filter_map(|it| paths::join(folder, it)))
        };
        for (key, list) in [("psr-4", &mut self.psr4), ("psr-0", &mut self.psr0)] {
            for (prefix, folders) in rules[key].as_object().into_iter().flatten() {
                list.extend(paths(folders).into_iter().map(|it| (prefix.replace('\\', "."), it)));
            }
        }
        self.classmap.extend(paths(&rules["classmap"]));
        self.files.extend(paths(&rules["files"]));
    }

    /// The files that the prefixes give a class, in the order of search.
    fn paths_of(&self, class: &str) -> Vec<String> {
        let file = |folder: &str, name: &str| paths::join(folder, &format!("{}.php", name.replace('.', "/")));
        let mut by_prefix = Vec::from_iter(self.psr4.iter().filter(|it| class.starts_with(&it.0)));
        by_prefix.sort_by_key(|it| std::cmp::Reverse(it.0.len()));
        let (namespace, name) = class.split_at(class.rfind('.').unwrap_or(0));
        let older = self.psr0.iter().filter(|it| class.starts_with(&it.0));
        let older = older.filter_map(|it| file(&it.1, &[namespace, &name.replace('_', "/")].concat()));
        by_prefix.into_iter().filter_map(|it| file(&it.1, &class[it.0.len()..])).chain(older).collect()
    }

    fn lists(&self, path: &str) -> bool {
        self.files.iter().chain(&self.classmap).any(|it| it == path || paths::is_under(path, it))
    }
}

/// A folder with a `composer.json`.
pub(super) struct Root {
    pub(super) folder: String,
    autoload: Autoload,
    vendor_folder: String,
    vendor: OnceLock<Vendor>,
}

/// What `composer install` has put in place.
#[derive(Default)]
struct Vendor {
    autoload: Autoload,
    /// Each package with its folder.
    packages: Vec<(String, Package)>,
    classmap: OnceLock<FxHashMap<String, String>>,
    /// For each name that follows `function`, the positions of its files among those that are always loaded.
    functions: OnceLock<FxHashMap<String, Vec<usize>>>,
}

#[derive(Default)]
pub(super) struct Composer {
    roots: FxHashMap<String, Root>,
    pub(super) unread: Vec<UnreadManifest>,
}

impl Composer {
    pub(super) fn read(project: &dyn Project) -> Self {
        let mut all = Self::default();
        for file in files::named(project, MANIFEST).into_iter().filter(|&it| !is_vendored(project.path(it))) {
            let (path, folder) = (project.path(file), paths::folder(project.path(file)));
            let Some(manifest) = project.text(file).and_then(|it| serde_json::from_str::<Value>(&it).ok())
            else {
                all.unread
                    .push(UnreadManifest { path: path.to_owned(), reason: "not valid JSON".to_owned() });
                continue;
            };
            let mut autoload = Autoload::default();
            ["autoload", "autoload-dev"].into_iter().for_each(|key| autoload.add(folder, &manifest[key]));
            let vendor = manifest["config"]["vendor-dir"].as_str().unwrap_or("vendor");
            let vendor_folder = paths::join(folder, vendor).unwrap_or_default();
            let root = Root { folder: folder.to_owned(), autoload, vendor_folder, vendor: OnceLock::new() };
            all.roots.insert(folder.to_owned(), root);
        }
        all
    }

    /// The roots around a file, nearest first.
    pub(super) fn around<'c>(&'c self, path: &str) -> Vec<&'c Root> {
        paths::ancestors(path).filter_map(|it| self.roots.get(it)).collect()
    }

    pub(super) fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        let installation = |root: &Root| {
            let packages = root.vendor(project).packages.len();
            (packages > 0).then(|| Installation {
                folder: root.vendor_folder.clone(),
                kind: "Composer packages",
                packages,
            })
        };
        let mut found = Vec::from_iter(self.roots.values().filter_map(installation));
        found.sort_unstable();
        found
    }

    pub(super) fn package_of(&self, project: &dyn Project, path: &str) -> Option<Package> {
        let mut packages = self.around(path).into_iter().flat_map(|it| &it.vendor(project).packages);
        packages.find(|it| paths::is_under(path, &it.0)).map(|it| it.1.clone())
    }
}

/// Whether a path lies among installed packages, which a project may also have committed.
pub(super) fn is_vendored(path: &str) -> bool {
    paths::ancestors(path).any(|it| paths::file_name(it) == "vendor")
}

impl Root {
    /// Whether its own rules load `class` from the file at `path`.
    pub(super) fn loads(&self, class: &str, path: &str) -> bool {
        self.autoload.lists(path) || self.autoload.paths_of(class).iter().any(|it| it == path)
    }

    /// Whether a class of this name would be its own.
    pub(super) fn claims(&self, class: &str) -> bool {
        self.autoload
            .psr4
            .iter()
            .chain(&self.autoload.psr0)
            .any(|it| !it.0.is_empty() && class.starts_with(&it.0))
    }

    /// The installed files that may declare a class.
    pub(super) fn installed_class(&self, project: &dyn Project, class: &str) -> Vec<FileId> {
        let vendor = self.vendor(project);
        let found = Vec::from_iter(
            vendor.autoload.paths_of(class).iter().filter_map(|it| project.dependency_file(it)),
        );
        if !found.is_empty() || vendor.autoload.classmap.is_empty() {
            return found;
        }
        let classmap = vendor.classmap.get_or_init(|| self.classmap(project));
        Vec::from_iter(classmap.get(class).and_then(|it| project.dependency_file(it)))
    }

    /// The installed files that are always loaded and may declare a function.
    pub(super) fn installed_function(&self, project: &dyn Project, name: &str) -> Vec<FileId> {
        let vendor = self.vendor(project);
        let functions = vendor.functions.get_or_init(|| {
            let mut functions: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (position, path) in vendor.autoload.files.iter().enumerate() {
                let Some(text) = project.installed().text(path) else { continue };
                for (name, _) in text.split("function ").skip(1).filter_map(|it| it.split_once('(')) {
                    functions.entry(name.to_owned()).or_default().push(position);
                }
            }
            functions
        });
        let positions = functions.get(name).into_iter().flatten();
        positions.filter_map(|&it| project.dependency_file(&vendor.autoload.files[it])).collect()
    }

    fn generated(&self, project: &dyn Project, name: &str) -> Option<Arc<str>> {
        project.installed().text(&format!("{}/composer/{name}", self.vendor_folder))
    }

    fn vendor(&self, project: &dyn Project) -> &Vendor {
        self.vendor.get_or_init(|| {
            let list = self
                .generated(project, "installed.json")
                .and_then(|it| serde_json::from_str::<Value>(&it).ok());
            let (list, mut vendor) = (list.unwrap_or_default(), Vendor::default());
            // Composer 1 wrote the bare list.
            for package in list.get("packages").unwrap_or(&list).as_array().into_iter().flatten() {
                let Some(name) = package["name"].as_str() else { continue };
                let place =
                    package["install-path"].as_str().map_or_else(|| format!("../{name}"), str::to_owned);
                let Some(folder) = paths::join(&format!("{}/composer", self.vendor_folder), &place) else {
                    continue;
                };
                vendor.autoload.add(&folder, &package["autoload"]);
                let version = package["version"].as_str().map(|it| it.trim_start_matches('v').to_owned());
                vendor.packages.push((folder, Package { name: name.to_owned(), version }));
            }
            vendor
        })
    }

    /// Its lines look like `'Acme\\Kiln' => $vendorDir . '/acme/kiln/Kiln.php',`.
    fn classmap(&self, project: &dyn Project) -> FxHashMap<String, String> {
        let entry = |line: &str| {
            let (class, path) = line.trim().strip_prefix('\'')?.split_once("' => $vendorDir . '")?;
            Some((class.replace("\\\\", "."), [&self.vendor_folder, path.strip_suffix("',")?].concat()))
        };
        self.generated(project, "autoload_classmap.php")
            .unwrap_or_default()
            .lines()
            .filter_map(entry)
            .collect()
    }
}
