//! Throwaway copies of the project.
//!
//! Each is a clone that borrows the project's objects. A worktree of the project's own repository would let
//! an agent change the user's branches and stashes, and would stay registered there after a crash.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use crowfly_git::Git;
use tempfile::TempDir;

use crate::table;

pub(super) struct Repository {
    top: PathBuf,
    /// The project's folder below the top.
    prefix: String,
    pub(super) git_folder: PathBuf,
}

/// Dropping it deletes it.
pub(super) struct Worktree {
    /// It holds the worktree, and beside it the run's own files.
    pub(super) scratch: TempDir,
    /// Where the agent starts.
    pub(super) folder: PathBuf,
}

impl Repository {
    pub(super) fn around(project: &Path) -> Result<Self> {
        let ask = |option| git(project, &["rev-parse", option]);
        let top = ask("--show-toplevel")
            .map_err(|why| anyhow!("{why}. Run this in a git repository, or give --root"))?;
        Ok(Self {
            top: top.into(),
            prefix: ask("--show-prefix")?,
            git_folder: ask("--absolute-git-dir")?.into(),
        })
    }

    pub(super) fn commit(&self, revision: &str) -> Result<String> {
        git(&self.top, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
            .with_context(|| {
                format!(
                    "{} has no commit {revision}. Run this in a clone of the project that the tasks are for",
                    self.top.display()
                )
            })
    }

    pub(super) fn has_changes(&self) -> Result<bool> {
        Ok(!git(&self.top, &["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"])?
            .is_empty())
    }

    pub(super) fn worktree(&self, commit: &str, within: &Path) -> Result<Worktree> {
        let scratch = tempfile::Builder::new().prefix("run-").tempdir_in(within)?;
        let top = scratch.path().join("project");
        let source = self.top.to_string_lossy();
        git(
            scratch.path(),
            &["clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", "--", &source, "project"],
        )?;
        git(&top, &["checkout", "--quiet", "--detach", commit])?;
        git(&top, &["remote", "remove", "origin"])?;
        let folder = top.join(&self.prefix);
        ensure!(folder.is_dir(), "the commit has no folder {}. Commit it first", self.prefix);
        Ok(Worktree { scratch, folder })
    }
}

/// An empty folder for one trial's worktrees. Its name is always the same, so what a killed trial left goes now.
pub(super) fn yard(results: &Path) -> Result<TempDir> {
    let name = format!("trial-{:016x}", xxhash_rust::xxh3::xxh3_64(results.as_os_str().as_encoded_bytes()));
    // If anything stays, making the folder fails.
    let _ = fs::remove_dir_all(std::env::temp_dir().join(&name));
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
        .prefix(&name)
        .rand_bytes(0)
        .tempdir()
        .map_err(|why| anyhow!("cannot make a temporary folder: {why}"))
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    Git::new(folder).text(arguments).map_err(|why| anyhow!(table::shortened(&why.to_string(), 300)))
}
