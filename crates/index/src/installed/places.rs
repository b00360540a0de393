//! Where packages get installed, and so what may be read outside the sweep.
//!
//! Only the root and the process's environment decide this. Nothing that a project holds can add a place.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crowfly_resolve::installed::Installer;

use super::folders::{Folders, child, slashed};
use crate::credentials::has_credential_path;

const INSTALLERS: [Installer; 7] = [
    Installer::CargoRegistry,
    Installer::CargoGit,
    Installer::Go,
    Installer::Node,
    Installer::Pnpm,
    Installer::ActivePython,
    Installer::PythonEnvironments,
];
const SITE_PACKAGES: &str = "site-packages";
/// The folders of a workspace that hold what is installed.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", SITE_PACKAGES, "vendor"];

/// The places of one root. Its paths are absolute and have no links.
pub(super) struct Places {
    root: String,
    found: [OnceLock<Vec<String>>; INSTALLERS.len()],
}

impl Places {
    pub(super) fn new(root: &Path) -> Self {
        Self { root: slashed(root), found: Default::default() }
    }

    pub(super) fn root(&self) -> &str {
        &self.root
    }

    /// The folders of an installer that exist.
    pub(super) fn of(&self, folders: &Folders, installer: Installer) -> &[String] {
        self.found[installer as usize].get_or_init(|| {
            let usual = usual_folders(installer, Path::new(&self.root));
            let found = usual.iter().filter_map(|it| folders.follow(&self.root, it.to_str()?));
            // A link in the place of a `node_modules` may be the project's doing.
            let is_true = |path: &str| installer != Installer::Node || path.ends_with("/node_modules");
            found.filter(|it| it.is_folder && is_true(&it.path)).map(|it| it.path).collect()
        })
    }

    /// Whether a language may learn that a path exists, and the names in it.
    pub(super) fn may_be_seen(&self, folders: &Folders, path: &str) -> bool {
        below(&self.root, path).is_some() || self.installers_of(folders, path).next().is_some()
    }

    /// Whether a file is a package's, and may be read.
    pub(super) fn is_installed(&self, folders: &Folders, path: &str) -> bool {
        let passes = |path: &str, names: &[&str]| path.split('/').any(|it| names.contains(&it));
        let is_kept = |installer| match installer {
            Installer::ActivePython | Installer::PythonEnvironments => passes(path, &[SITE_PACKAGES]),
            _ => true,
        };
        let is_in_workspace = below(&self.root, path).is_some_and(|it| passes(it, &PACKAGE_FOLDERS));
        (is_in_workspace || self.installers_of(folders, path).any(is_kept)) && !has_credential_path(path)
    }

    /// Whether a file is in a store that keeps each version of a package apart, and checks it.
    pub(super) fn is_immutable(&self, folders: &Folders, path: &str) -> bool {
        self.installers_of(folders, path)
            .any(|it| matches!(it, Installer::CargoRegistry | Installer::CargoGit | Installer::Go))
    }

    /// The path as languages know it: relative if it is within the root.
    pub(super) fn relative(&self, path: &str) -> String {
        below(&self.root, path).unwrap_or(path).to_owned()
    }

    pub(super) fn absolute(&self, path: &str) -> String {
        match path {
            "" => self.root.clone(),
            _ if Path::new(path).is_absolute() => path.to_owned(),
            _ => child(&self.root, path),
        }
    }

    fn installers_of(&self, folders: &Folders, path: &str) -> impl Iterator<Item = Installer> {
        let holds = move |&it: &Installer| self.of(folders, it).iter().any(|it| below(it, path).is_some());
        INSTALLERS.into_iter().filter(holds)
    }
}

/// What follows `folder` in `path`, if that is the folder or lies in it.
fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Where an installer keeps packages, as its manual says.
fn usual_folders(installer: Installer, root: &Path) -> Vec<PathBuf> {
    let variable = |name: &str| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let within = |base: Option<PathBuf>, path: &str| Some(base?.join(path));
    let home = |path: &str| within(dirs::home_dir(), path);
    let cargo = || variable("CARGO_HOME").or_else(|| home(".cargo"));
    let folders = match installer {
        Installer::CargoRegistry => vec![within(cargo(), "registry/src")],
        Installer::CargoGit => vec![within(cargo(), "git/checkouts")],
        Installer::Go => {
            let first_path = variable("GOPATH").and_then(|it| env::split_paths(&it).next());
            vec![variable("GOMODCACHE").or_else(|| within(first_path.or_else(|| home("go")), "pkg/mod"))]
        }
        Installer::Node => root.ancestors().skip(1).map(|it| Some(it.join("node_modules"))).collect(),
        Installer::Pnpm => vec![
            within(variable("PNPM_HOME"), "store"),
            within(dirs::data_local_dir(), "pnpm/store"),
            home("Library/pnpm/store"),
        ],
        Installer::ActivePython => {
            ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX"].map(variable).into()
        }
        Installer::PythonEnvironments => vec![
            variable("POETRY_VIRTUALENVS_PATH"),
            within(variable("POETRY_CACHE_DIR"), "virtualenvs"),
            within(dirs::cache_dir(), "pypoetry/virtualenvs"),
            within(dirs::cache_dir(), "pypoetry/Cache/virtualenvs"),
            variable("WORKON_HOME"),
            home(".local/share/virtualenvs"),
            home(".virtualenvs"),
        ],
    };
    folders.into_iter().flatten().collect()
}
