//! Why a tree cannot be indexed.

use std::io;
use std::path::PathBuf;

/// Why a tree cannot be indexed. Trouble with one file or with the cache is never an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The root cannot be listed.
    #[error("cannot read the folder {}: {cause}. Give the project's folder as the root", path.display())]
    Root {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Nothing marks a folder around the working one as a project.
    #[error(
        "{} is not in a project: no git worktree or manifest encloses it. Start in one, or pass --root DIR",
        .0.display()
    )]
    NoProject(PathBuf),
    /// A cache cannot be removed.
    #[error("cannot remove {}: {cause}. Close the programs that use it, or remove it by hand", path.display())]
    Removal {
        /// The cache's folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The encoding has no such name.
    #[error("CROWFLY_ENCODING={0} names no encoding. Use a label such as utf-8, gbk, shift_jis or latin1")]
    Encoding(String),
}
