//! The folders that clients' files are relative to.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The user's home, and where they are working.
pub struct Machine {
    pub(crate) home: PathBuf,
    /// The top of the project, or the working folder outside any.
    pub(crate) project: PathBuf,
    pub(crate) is_in_project: bool,
    /// The same for all worktrees of a repository. Claude Code keeps the local scope there.
    pub(crate) main_worktree: PathBuf,
    pub(crate) working_folder: PathBuf,
}

/// What a [`Place`] is relative to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Project,
    /// The project itself, if its repository is bare.
    MainWorktree,
    Home,
    /// The folder that an environment variable names, else this one in the home folder.
    Movable(&'static str, &'static str),
}

/// A path below a base, with `/`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place(pub(crate) Base, pub(crate) &'static str);

impl Machine {
    /// This process's surroundings, in `project` if there is one. An added worktree has a `main_worktree`.
    pub fn new(project: Option<&Path>, main_worktree: Option<PathBuf>) -> Result<Self> {
        let home = env::home_dir().context("there is no home folder. Set HOME")?;
        let here = dunce::canonicalize(".").context("the working folder is gone. Change to another")?;
        let is_in_project = project.is_some();
        let project = match project {
            Some(folder) => dunce::canonicalize(folder)
                .with_context(|| format!("cannot open {}. Check --root", folder.display()))?,
            None => here.clone(),
        };
        let working_folder = if here.starts_with(&project) { here } else { project.clone() };
        let main_worktree = main_worktree.unwrap_or_else(|| project.clone());
        Ok(Self { home, project, is_in_project, main_worktree, working_folder })
    }

    pub(crate) fn path(&self, Place(base, path): Place) -> PathBuf {
        let join =
            |base: PathBuf, path: &str| path.split_terminator('/').fold(base, |it, name| it.join(name));
        let base = match base {
            Base::MainWorktree if self.main_worktree.join(".git").exists() => self.main_worktree.clone(),
            Base::Project | Base::MainWorktree => self.project.clone(),
            Base::Home => self.home.clone(),
            Base::Movable(name, usual) => {
                let moved = env::var_os(name).filter(|value| !value.is_empty());
                moved.map_or_else(|| join(self.home.clone(), usual), PathBuf::from)
            }
        };
        join(base, path)
    }

    /// A path as the user would write it.
    pub(crate) fn shown(&self, path: &Path) -> String {
        let short = path.strip_prefix(&self.project).ok().filter(|_| !self.home.starts_with(&self.project));
        let short = short
            .map(Path::to_owned)
            .or_else(|| Some(Path::new("~").join(path.strip_prefix(&self.home).ok()?)));
        short.as_deref().unwrap_or(path).display().to_string()
    }

    /// The project as Claude Code spells it in its keys.
    pub(crate) fn project_key(&self) -> String {
        self.main_worktree.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
