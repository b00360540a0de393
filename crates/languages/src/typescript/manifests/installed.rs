//! The packages in `node_modules`, found as Node's "Loading from `node_modules` folders" has it.

use std::sync::Arc;

use crowfly_resolve::Project;
use crowfly_resolve::installed::{self, Installation, Installer};

use super::package::{Package, split_package};
use super::workspaces::Packages;
use crate::cache::Cache;
use crate::paths;

const FOLDER: &str = "node_modules";

/// The manifests of installed packages that have been read so far, by folder.
#[derive(Default)]
pub(in crate::typescript) struct NodeModules(Cache<String, Option<Arc<Package>>>);

impl NodeModules {
    /// The installed package that has its manifest in a folder.
    pub(in crate::typescript) fn in_folder(
        &self,
        project: &dyn Project,
        folder: &str,
    ) -> Option<Arc<Package>> {
        self.0.get(folder.to_owned(), || {
            let text = project.installed().text(&paths::join(folder, "package.json")?)?;
            Some(Arc::new(Package::new(folder, serde_json::from_str(&text).ok())))
        })
    }

    /// The package that an installed file belongs to.
    pub(in crate::typescript) fn around(&self, project: &dyn Project, path: &str) -> Option<Arc<Package>> {
        let (outer, inner) = path.rsplit_once("node_modules/")?;
        self.in_folder(project, &format!("{outer}{FOLDER}/{}", split_package(inner).0))
    }

    pub(in crate::typescript) fn package_of(
        &self,
        project: &dyn Project,
        path: &str,
    ) -> Option<installed::Package> {
        let name = split_package(path.rsplit_once("node_modules/")?.1).0.to_owned();
        let version = self.around(project, path).and_then(|it| it.field("version").map(str::to_owned));
        Some(installed::Package { name, version })
    }
}

/// The `node_modules` folders that the file `from` imports from, nearest first.
pub(in crate::typescript) fn folders_for(project: &dyn Project, from: &str) -> Vec<String> {
    let installed = project.installed();
    let around = paths::ancestors(from).filter(|it| paths::file_name(it) != FOLDER);
    let own = around.filter_map(|it| installed.locate(&paths::join(it, FOLDER)?)).map(|it| it.path);
    let mut folders: Vec<String> = own.collect();
    let above: Vec<String> =
        installed.folders(Installer::Node).into_iter().filter(|it| !folders.contains(it)).collect();
    folders.extend(above);
    folders
}

/// The `node_modules` folders that the workspace's packages import from.
pub(in crate::typescript) fn installations(project: &dyn Project, packages: &Packages) -> Vec<Installation> {
    let manifests = packages.by_folder.keys().filter_map(|it| paths::join(it, "package.json"));
    let mut folders: Vec<String> = manifests.flat_map(|it| folders_for(project, &it)).collect();
    folders.sort();
    folders.dedup();
    let count = |folder: &str| {
        let in_entry = |name: &String| match name.chars().next() {
            Some('.') => 0,
            Some('@') => project.installed().names(&format!("{folder}/{name}")).len(),
            _ => 1,
        };
        project.installed().names(folder).iter().map(in_entry).sum()
    };
    let found =
        folders.into_iter().map(|folder| Installation { packages: count(&folder), folder, kind: FOLDER });
    found.filter(|it| it.packages > 0).collect()
}
