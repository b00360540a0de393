//! Where packages get installed, and so what may be read outside the sweep.
//!
//! Only the root and the process's environment decide this. Nothing that a project holds can add a place.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crowfly_resolve::installed::Installer;

use super::folders::{Folders, child, slashed};
use crate::credentials::has_credential_path;
use crate::reader::Reader;
use crate::roots::below;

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

/// The places of one workspace. The paths that it is asked about have no links, and are absolute only if
/// they lie in none of its roots.
pub(super) struct Places {
    reader: Arc<Reader>,
    root: String,
    found: [OnceLock<Vec<String>>; INSTALLERS.len()],
}

impl Places {
    pub(super) fn new(reader: Arc<Reader>) -> Self {
        Self { root: slashed(reader.root()), reader, found: Default::default() }
    }

    pub(super) fn root(&self) -> &str {
        &self.root
    }

    /// The absolute paths of those of an installer's folders that exist.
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
        Path::new(path).is_relative() || self.installers_of(folders, path).next().is_some()
    }

    /// Whether a file is a package's, and may be read.
    pub(super) fn is_installed(&self, folders: &Folders, path: &str) -> bool {
        let passes = |path: &str, names: &[&str]| path.split('/').any(|it| names.contains(&it));
        let is_kept = |installer| match installer {
            Installer::ActivePython | Installer::PythonEnvironments => passes(path, &[SITE_PACKAGES]),
            _ => true,
        };
        let is_in_workspace =
            Path::new(path).is_relative() && passes(self.reader.roots.split(path).1, &PACKAGE_FOLDERS);
        (is_in_workspace || self.installers_of(folders, path).any(is_kept)) && !has_credential_path(path)
    }

    /// Whether an absolute path lies within a package of a store that keeps each version apart. Unpacking ends
    /// by changing the package's own folder, so nothing in it need be checked while that stays as it is.
    pub(super) fn is_sealed(&self, path: &str) -> bool {
        let within = |installer: Installer| {
            self.found[installer as usize].get().into_iter().flatten().filter_map(|it| below(it, path))
        };
        let mut cargo = within(Installer::CargoRegistry).chain(within(Installer::CargoGit));
        cargo.any(|it| it.split('/').count() > 2)
            || within(Installer::Go).any(|it| it.split_once('@').is_some_and(|(_, rest)| rest.contains('/')))
    }

    /// An absolute path as languages know it.
    pub(super) fn relative(&self, path: &str) -> String {
        match below(&self.root, path) {
            Some(inner) => inner.to_owned(),
            None if self.reader.roots.others().is_empty() => path.to_owned(),
            None => self.reader.roots.path_of(Path::new(path)).unwrap_or_else(|| path.to_owned()),
        }
    }

    pub(super) fn absolute(&self, path: &str) -> String {
        match self.reader.roots.split(path) {
            (folder, "") => slashed(folder),
            _ if Path::new(path).is_absolute() => path.to_owned(),
            (folder, inner) => child(&slashed(folder), inner),
        }
    }

    fn installers_of(&self, folders: &Folders, path: &str) -> impl Iterator<Item = Installer> {
        let path = self.absolute(path);
        let holds = move |&it: &Installer| self.of(folders, it).iter().any(|it| below(it, &path).is_some());
        INSTALLERS.into_iter().filter(holds)
    }
}

/// Where an installer keeps packages, as its manual says.
fn usual_folders(installer: Installer, root: &Path) -> Vec<PathBuf> {
    let variable = |name: &str| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let within = |base: Option<PathBuf>, path: &str| Some(base?.join(path));
    let home = |path: &str| within(env::home_dir(), path);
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
