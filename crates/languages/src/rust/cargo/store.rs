//! Where Cargo has put the packages of a lock file ("Cargo Home", `cargo vendor`).

use crowfly_resolve::Project;
use crowfly_resolve::installed::{Installed, Installer};

use super::lock::{Lock, Locked};
use super::manifest::{self, MANIFEST, Manifest};
use crate::paths;

/// How many folders of a git checkout are searched for a package.
const MAX_CHECKOUT_FOLDERS: usize = 512;

/// Where one package is.
pub(super) struct Stored {
    pub(super) folder: String,
    /// The folder that holds it and its like.
    pub(super) store: String,
    pub(super) kind: &'static str,
}

pub(super) fn find(project: &dyn Project, lock: &Lock, package: &Locked) -> Option<Stored> {
    let (scheme, address) = package.source.split_once('+')?;
    vendored(project, lock, package).or_else(|| match scheme {
        "git" => checked_out(project.installed(), package, address),
        _ => in_registry(project.installed(), package, address),
    })
}

/// The newest version of a name has a folder without its number. What the workspace tracks is not installed.
fn vendored(project: &dyn Project, lock: &Lock, package: &Locked) -> Option<Stored> {
    let store = paths::join(&lock.folder, "vendor")?;
    let names = [format!("{}-{}", package.name, package.version), package.name.clone()];
    let folder = names.into_iter().map(|name| format!("{store}/{name}")).find(|folder| {
        project.file(&format!("{folder}/{MANIFEST}")).is_none()
            && states(project.installed(), folder, "version", &package.version)
    })?;
    Some(Stored { folder: project.installed().locate(&folder)?.path, store, kind: "Cargo vendor folder" })
}

/// A registry's folder is named after its host, unless a mirror stands in for it.
fn in_registry(installed: &dyn Installed, package: &Locked, address: &str) -> Option<Stored> {
    let host = address.split('/').nth(2).unwrap_or_default();
    let home = installed.folders(Installer::CargoRegistry).pop()?;
    let mut registries = installed.names(&home).to_vec();
    registries.sort_by_key(|it| !it.starts_with(host));
    registries.iter().find_map(|registry| {
        let store = format!("{home}/{registry}");
        let folder = installed.locate(&format!("{store}/{}-{}", package.name, package.version))?.path;
        Some(Stored { folder, store, kind: "Cargo registry" })
    })
}

/// A checkout is `REPOSITORY-HASH/SHORT_COMMIT`, and may have the package in any folder.
fn checked_out(installed: &dyn Installed, package: &Locked, address: &str) -> Option<Stored> {
    let (url, commit) = address.rsplit_once('#')?;
    let repository = paths::file_name(url.split('?').next()?.trim_end_matches('/')).trim_end_matches(".git");
    let store = installed.folders(Installer::CargoGit).pop()?;
    let mut folders = Vec::new();
    for clone in installed.names(&store).iter() {
        if clone.rsplit_once('-').is_some_and(|(name, _)| name.eq_ignore_ascii_case(repository)) {
            let commits = installed.names(&format!("{store}/{clone}"));
            let wanted = commits.iter().filter(|it| commit.starts_with(it.as_str()));
            folders.extend(wanted.map(|it| format!("{store}/{clone}/{it}")));
        }
    }
    for next in 0..MAX_CHECKOUT_FOLDERS {
        let folder = folders.get(next)?.clone();
        if states(installed, &folder, "name", &package.name) {
            return Some(Stored { folder, store, kind: "Cargo git checkouts" });
        }
        let names = installed.names(&folder);
        let inner =
            names.iter().filter(|it| !it.starts_with('.') && !matches!(it.as_str(), "src" | "target"));
        let inner = inner.filter_map(|name| installed.locate(&format!("{folder}/{name}")));
        folders.extend(inner.filter(|it| it.is_folder).map(|it| it.path));
    }
    None
}

/// Whether the package in a folder has this value for a key.
fn states(installed: &dyn Installed, folder: &str, key: &str, value: &str) -> bool {
    let text = installed.text(&format!("{folder}/{MANIFEST}")).filter(|it| it.contains(value));
    let toml = text.and_then(|it| manifest::parse(&it));
    toml.is_some_and(|toml| Manifest { folder, toml: &toml }.text(&["package", key]) == Some(value))
}
