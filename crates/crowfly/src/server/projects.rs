//! Which project a call is about, wherever the client has started the server.
//!
//! The first of these decides: `--root`, the folder that the client names in the environment, the client's
//! roots, the working folder. Without any, each call must name its project.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Result, bail, ensure};
use crowfly_agents::WORKSPACE_VARIABLE;
use crowfly_index::{Options, find_root, same_repository};

use crate::backend::Backend;
use crate::commands;

/// Each has an index in memory. The one that was asked least recently is let go.
const MOST_OPEN: usize = 4;

/// What a call's `root` may name, besides the default project and its worktrees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Nothing: the caller may be on another machine.
    None,
    /// A project among the client's folders, or any if nothing says which is open.
    Client,
    Any,
}

pub(super) struct Projects {
    given: Vec<PathBuf>,
    named: Option<PathBuf>,
    /// Kept once it is found, since the working folder may be deleted and made again.
    around: OnceLock<PathBuf>,
    reach: Reach,
    options: Options,
    /// By their roots, the latest to be asked last.
    open: Mutex<Vec<(Vec<PathBuf>, Backend)>>,
}

impl Projects {
    pub(super) fn new(given: Vec<PathBuf>, reach: Reach) -> Self {
        // A client that does not know its variable leaves `${workspaceFolder}`, which is no absolute path.
        let named = env::var_os(WORKSPACE_VARIABLE).and_then(|it| existing(it.as_ref()));
        let options = Options::from_environment();
        Self { given, named, around: OnceLock::new(), reach, options, open: Mutex::default() }
    }

    /// Whether the client's roots could make a difference.
    pub(super) fn wants_roots(&self) -> bool {
        self.given.is_empty() && self.reach != Reach::None
    }

    /// Starts to index the default project, if there is one.
    pub(super) fn warm_up(&self, roots: &[PathBuf]) {
        let _ = self.backend(roots, None);
    }

    /// What answers a call whose `root` is `wanted`, from a client with these roots.
    pub(super) fn backend(&self, roots: &[PathBuf], wanted: Option<&str>) -> Result<Backend> {
        let graph = self.graph(roots, wanted)?;
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let backend = match open.iter().position(|(it, _)| *it == graph) {
            Some(position) => open.remove(position).1,
            None => Backend::start(commands::workspace(graph.clone())),
        };
        open.push((graph, backend.clone()));
        if open.len() > MOST_OPEN {
            open.remove(0);
        }
        Ok(backend)
    }

    /// The default project, if it is only the working folder's and the client may have started us anywhere.
    pub(super) fn guess(&self, roots: &[PathBuf]) -> Option<&Path> {
        let is_untold = self.given.is_empty() && self.named.is_none() && roots.is_empty();
        self.around().filter(|_| self.reach == Reach::Any && is_untold)
    }

    fn graph(&self, roots: &[PathBuf], wanted: Option<&str>) -> Result<Vec<PathBuf>> {
        let folders: Vec<PathBuf> =
            self.named.iter().cloned().chain(roots.iter().filter_map(|it| existing(it))).collect();
        let graph = if self.given.is_empty() { self.default_graph(&folders) } else { self.given.clone() };
        let may_reach = |project: &PathBuf| match self.reach {
            Reach::None => false,
            Reach::Client if folders.is_empty() => graph.is_empty(),
            Reach::Client => {
                self.given.is_empty()
                    && folders.iter().any(|it| project.starts_with(it) || it.starts_with(project))
            }
            Reach::Any => true,
        };
        let is_served = |project: &PathBuf| {
            graph.iter().any(|it| project.starts_with(it) || same_repository(it, project))
        };
        let project = wanted.map(Path::new).filter(|it| it.is_absolute()).and_then(|it| self.project_of(it));
        if let Some(other) = project.filter(|it| !is_served(it) && may_reach(it)) {
            return Ok(vec![other]);
        }
        if graph.is_empty() {
            let here = env::current_dir().unwrap_or_default();
            let folder = folders.first().unwrap_or(&here).display();
            ensure!(
                self.reach != Reach::None,
                "{folder} is not in a project. Start the server in one, or with --root DIR"
            );
            match wanted {
                Some(wanted) if folders.is_empty() => {
                    bail!(
                        "root {wanted:?} is not in a project. Give the absolute path of a git worktree, or of a folder with a manifest"
                    )
                }
                Some(wanted) => bail!(
                    "root {wanted:?} is not served. Give the absolute path of a project within {folder}"
                ),
                None => bail!(
                    "{folder} is not in a project. Give the project's absolute path as root, in this call and each later one"
                ),
            }
        }
        Ok(graph)
    }

    /// An editor's folders form one graph. A client that runs in a project has its others only at hand.
    fn default_graph(&self, folders: &[PathBuf]) -> Vec<PathBuf> {
        let mut projects: Vec<PathBuf> = Vec::new();
        for project in folders.iter().filter_map(|it| self.project_of(it)) {
            if !projects.contains(&project) {
                projects.push(project);
            }
        }
        let is_confirmed =
            |around: &Path| self.named.is_none() && projects.iter().any(|it| around.starts_with(it));
        match self.around() {
            Some(around) if projects.is_empty() || is_confirmed(around) => vec![around.to_owned()],
            _ => projects,
        }
    }

    fn around(&self) -> Option<&Path> {
        if self.around.get().is_none() {
            let _ = self.around.set(self.project_of(".".as_ref())?);
        }
        self.around.get().map(PathBuf::as_path)
    }

    fn project_of(&self, folder: &Path) -> Option<PathBuf> {
        find_root(folder, &self.options).ok()
    }
}

/// The real path, if it is absolute or starts with `~`.
fn existing(path: &Path) -> Option<PathBuf> {
    let path = match path.strip_prefix("~") {
        Ok(rest) => env::home_dir()?.join(rest),
        Err(_) => path.to_owned(),
    };
    dunce::canonicalize(&path).ok().filter(|_| path.is_absolute())
}
