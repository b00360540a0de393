//! Where a project starts, and which worktrees belong together.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::skip::is_manifest;
use crate::{Error, Options};

/// The root for work that starts in `folder`: the git worktree around it, else the nearest folder
/// with an index or a manifest. Never the home folder or the top of the file system.
pub fn find_root(folder: &Path, options: &Options) -> Result<PathBuf, Error> {
    let folder = canonical(folder)?;
    let home = env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let candidates =
        || folder.ancestors().take_while(|&it| it.parent().is_some() && Some(it) != home.as_deref());

    let root = candidates()
        .find(|it| it.join(".git").exists())
        .or_else(|| candidates().find(|it| options.has_index(it) || has_manifest(it)));
    root.map(Path::to_owned).ok_or_else(|| Error::NoProject(folder.clone()))
}

/// Whether both folders are the tops of worktrees of one git repository.
pub fn same_repository(left: &Path, right: &Path) -> bool {
    common_git_folder(left).is_some_and(|common| Some(common) == common_git_folder(right))
}

pub(crate) fn canonical(folder: &Path) -> Result<PathBuf, Error> {
    dunce::canonicalize(folder).map_err(|cause| Error::Root { path: folder.to_owned(), cause })
}

/// The tops of all worktrees of the repository at `top`.
pub(crate) fn worktrees(top: &Path) -> Vec<PathBuf> {
    let Some(common) = common_git_folder(top) else { return Vec::new() };
    let added = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
    let markers = added.filter_map(|entry| Some(entry.path().join(line_of(&entry.path().join("gitdir"))?)));
    markers.chain([common.clone()]).filter_map(|marker| dunce::canonicalize(marker.parent()?).ok()).collect()
}

/// For a worktree that was added to a repository: the first worktree, or the repository if it is bare.
pub fn main_worktree(top: &Path) -> Option<PathBuf> {
    let common = common_git_folder(top).filter(|_| is_added_worktree(top))?;
    Some(if common.ends_with(".git") { common.parent()?.to_owned() } else { common })
}

/// The git folder that all worktrees of the repository at `top` share.
pub(crate) fn common_git_folder(top: &Path) -> Option<PathBuf> {
    let own = git_folder(top)?;
    dunce::canonicalize(own.join(line_of(&own.join("commondir")).unwrap_or_default())).ok()
}

/// Whether `top` is a worktree added to a repository, rather than a clone or a submodule.
pub(crate) fn is_added_worktree(top: &Path) -> bool {
    git_folder(top).is_some_and(|own| own.join("commondir").is_file())
}

pub(crate) fn git_folder(top: &Path) -> Option<PathBuf> {
    let marker = top.join(".git");
    if marker.is_dir() {
        return Some(marker);
    }
    Some(top.join(line_of(&marker)?.strip_prefix("gitdir:")?.trim()))
}

/// One of git's one-line files. Opening a pipe in its place would block.
fn line_of(file: &Path) -> Option<String> {
    file.is_file().then(|| fs::read_to_string(file).ok())?.map(|line| line.trim().to_owned())
}

fn has_manifest(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_str().is_some_and(is_manifest))
}
