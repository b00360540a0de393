//! What a language may see of the packages that are installed for a project.
//!
//! A path here has `/`. It is relative to the root, or absolute if it lies outside. Each look is made
//! once, and repeated before the next answer, so an install or an upgrade shows at once.

use std::fmt;
use std::sync::Arc;

/// A tool that keeps packages outside the projects that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Installer {
    /// `registry/src` in Cargo's home, which has a folder for each registry.
    CargoRegistry,
    /// `git/checkouts` in Cargo's home.
    CargoGit,
    /// Go's module cache.
    Go,
    /// The `node_modules` folders above the root, nearest first.
    Node,
    /// pnpm's store, into which a `node_modules` may link.
    Pnpm,
    /// The Python environments that the process's variables name.
    ActivePython,
    /// The folders in which Poetry, Pipenv and virtualenvwrapper keep an environment for each project.
    PythonEnvironments,
}

/// A file or folder that exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Its path, without links, `.` or `..`.
    pub path: String,
    /// Whether it is a folder.
    pub is_folder: bool,
}

impl Location {
    /// What is at a path that has no links.
    pub fn new(path: String, is_folder: bool) -> Self {
        Self { path, is_folder }
    }
}

/// The installed packages. Only what lies in a `node_modules`, `site-packages` or `vendor` of the
/// workspace, or in one of an [`Installer`]'s folders, can be read, wherever a path or a link points.
pub trait Installed: Sync {
    /// A path as an absolute one.
    fn absolute(&self, path: &str) -> String;

    /// Those of an installer's folders that exist.
    fn folders(&self, installer: Installer) -> Vec<String>;

    /// Where a path leads. None if nothing is there, or it is outside the workspace and not installed.
    fn locate(&self, path: &str) -> Option<Location>;

    /// The names in a folder, ascending.
    fn names(&self, folder: &str) -> Arc<[String]>;

    /// The text of an installed file, such as a package's manifest.
    fn text(&self, path: &str) -> Option<Arc<str>>;

    /// The source files directly in an installed folder that may have a whole word, ascending. It reads
    /// each file once, and parses none.
    fn sources_with_word(&self, folder: &str, word: &str) -> Vec<String>;
}

/// A project for which nothing is installed.
pub(crate) struct Nothing;

impl Installed for Nothing {
    fn absolute(&self, path: &str) -> String {
        path.to_owned()
    }

    fn folders(&self, _installer: Installer) -> Vec<String> {
        Vec::new()
    }

    fn locate(&self, _path: &str) -> Option<Location> {
        None
    }

    fn names(&self, _folder: &str) -> Arc<[String]> {
        Arc::default()
    }

    fn text(&self, _path: &str) -> Option<Arc<str>> {
        None
    }

    fn sources_with_word(&self, _folder: &str, _word: &str) -> Vec<String> {
        Vec::new()
    }
}

/// A folder in which a language found packages for the project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Installation {
    /// Its path.
    pub folder: String,
    /// What it is, such as `Python environment`.
    pub kind: &'static str,
    /// How many of its packages the project can reach.
    pub packages: usize,
}

/// The installed package that a file belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    /// The name that it is installed by.
    pub name: String,
    /// Its version, if it states one.
    pub version: Option<String>,
}

impl fmt::Display for Package {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(formatter, "{} {version}", self.name),
            None => formatter.write_str(&self.name),
        }
    }
}
