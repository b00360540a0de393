//! The cache folder: one folder in it for each root, which names that root in a file, and one that all share.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, checked_file};

const ROOT_FILE: &str = "root";
/// Asking after a root on a dead network mount can block for minutes.
const PRUNING_PATIENCE: Duration = Duration::from_millis(200);

/// The cache of one root.
#[derive(Debug)]
pub struct Cache {
    /// The root that it belongs to.
    pub root: PathBuf,
    folder: PathBuf,
}

impl Cache {
    /// The caches in the folder `cache`, by root. Whatever else is there is not ours to list or remove.
    pub fn all(cache: &Path) -> Vec<Self> {
        let folders = fs::read_dir(cache).into_iter().flatten().flatten().map(|entry| entry.path());
        let named = folders.filter_map(|folder| {
            let name = Some(folder.join(ROOT_FILE)).filter(|name| name.is_file())?;
            Some(Self { root: fs::read_to_string(name).ok()?.into(), folder })
        });
        let mut all: Vec<Self> = named.filter(|it| folder_of(cache, &it.root) == it.folder).collect();
        all.sort_unstable_by(|left, right| left.root.cmp(&right.root));
        all
    }

    /// What is saved of installed packages for all roots, if anything is. Its root is empty.
    pub fn shared(cache: &Path) -> Option<Self> {
        let folder = shared_folder(cache);
        folder.is_dir().then(|| Self { root: PathBuf::new(), folder })
    }

    /// Removes it, and returns how many bytes that freed. A process that is using it loses only time.
    pub fn remove(&self) -> Result<u64, Error> {
        let remove = || -> io::Result<u64> {
            let mut freed = 0;
            // The name goes last, so that a removal that was cut short is finished later.
            for entry in fs::read_dir(&self.folder)?.flatten().filter(|entry| entry.file_name() != ROOT_FILE)
            {
                if let Some(metadata) = entry.metadata().ok().filter(fs::Metadata::is_file) {
                    fs::remove_file(entry.path())?;
                    freed += metadata.len();
                }
            }
            fs::remove_dir_all(&self.folder).map(|()| freed)
        };
        remove().map_err(|cause| Error::Removal { path: self.folder.clone(), cause })
    }
}

/// The folder within `cache` that belongs to `root`.
pub(crate) fn folder_of(cache: &Path, root: &Path) -> PathBuf {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().take(40).collect();
    cache.join(format!("{name}-{:016x}", xxh3_64(root.to_string_lossy().as_bytes())))
}

/// Makes the folder of `root` if it is missing, for its owner alone.
pub(crate) fn create(folder: &Path, root: &Path) -> io::Result<()> {
    let (name, root) = (folder.join(ROOT_FILE), root.to_string_lossy());
    if fs::read_to_string(&name).is_ok_and(|named| named == root) {
        return Ok(());
    }
    create_private(folder)?;
    checked_file::replace(&name, root.as_bytes()).map(drop)
}

pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)
}

/// The folder within `cache` that has the facts of installed files.
pub(crate) fn shared_folder(cache: &Path) -> PathBuf {
    cache.join("crowfly-dependencies")
}

/// Removes the caches of the roots that no longer exist.
pub(crate) fn prune(cache: &Path) {
    let (cache, (finished, wait)) = (cache.to_owned(), mpsc::channel::<()>());
    thread::spawn(move || {
        let _finished = finished;
        // A name with a replacement character is not the root's true name.
        let is_gone = |root: &Path| {
            !root.to_string_lossy().contains(char::REPLACEMENT_CHARACTER)
                && root.try_exists().is_ok_and(|it| !it)
        };
        for vanished in Cache::all(&cache).into_iter().filter(|it| is_gone(&it.root)) {
            // One that cannot go now is tried again next time.
            let _ = vanished.remove();
        }
    });
    let _ = wait.recv_timeout(PRUNING_PATIENCE);
}
