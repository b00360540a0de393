//! Where a project starts, and where its cache lives.

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::skip::is_manifest;
use crate::{Error, Options};

/// The root for work that starts in `folder`: the git worktree around it, else the nearest folder
/// with an index or a manifest. Never the home folder or the top of the file system.
pub fn find_root(folder: &Path, options: &Options) -> Result<PathBuf, Error> {
    let folder = canonical(folder)?;
    let home = dirs::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let candidates =
        || folder.ancestors().take_while(|&it| it.parent().is_some() && Some(it) != home.as_deref());
    let has_index =
        |root: &Path| options.cache.as_ref().is_some_and(|cache| cache_folder(cache, root).is_dir());
    let root = candidates()
        .find(|it| it.join(".git").exists())
        .or_else(|| candidates().find(|it| has_index(it) || has_manifest(it)));
    root.map(Path::to_owned).ok_or_else(|| Error::NoProject(folder.clone()))
}

/// Whether both folders are the tops of worktrees of one git repository.
pub fn same_repository(left: &Path, right: &Path) -> bool {
    common_git_folder(left).is_some_and(|common| Some(common) == common_git_folder(right))
}

pub(crate) fn canonical(folder: &Path) -> Result<PathBuf, Error> {
    dunce::canonicalize(folder).map_err(|cause| Error::Root { path: folder.to_owned(), cause })
}

/// The folder within `cache` that belongs to `root`.
pub(crate) fn cache_folder(cache: &Path, root: &Path) -> PathBuf {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().take(40).collect();
    cache.join(format!("{name}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())))
}

/// The git folder that all worktrees of the repository at `top` share.
pub(crate) fn common_git_folder(top: &Path) -> Option<PathBuf> {
    let own = git_folder(top)?;
    let common = fs::read_to_string(own.join("commondir")).unwrap_or_default();
    dunce::canonicalize(own.join(common.trim())).ok()
}

/// Whether `top` is a worktree added to a repository, rather than a clone or a submodule.
pub(crate) fn is_added_worktree(top: &Path) -> bool {
    git_folder(top).is_some_and(|own| own.join("commondir").is_file())
}

fn git_folder(top: &Path) -> Option<PathBuf> {
    let marker = top.join(".git");
    if !marker.is_file() {
        return marker.is_dir().then_some(marker);
    }
    Some(top.join(fs::read_to_string(marker).ok()?.strip_prefix("gitdir:")?.trim()))
}

fn has_manifest(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_str().is_some_and(is_manifest))
}
