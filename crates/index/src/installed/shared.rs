//! The facts of installed files, saved once for all projects.
//!
//! An entry is named by a hash of its file's path and content, so it is true whoever wrote it. One that
//! is missing or damaged is made again.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use crowfly_facts::FileFacts;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::reader::Text;
use crate::{blob, caches, checked_file};

/// An entry is removed this long after it was written, as its version may no longer be installed anywhere.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(crate) struct SharedFacts {
    /// None if nothing is saved.
    folder: Option<PathBuf>,
    /// What the names of this build's entries start with.
    writer: String,
    tidied: Once,
}

impl SharedFacts {
    pub(crate) fn new(cache: Option<&Path>, writer: u64) -> Self {
        Self {
            folder: cache.map(caches::shared_folder),
            writer: format!("{writer:016x}-"),
            tidied: Once::new(),
        }
    }

    /// The saved facts of this version of a file, or else what `lower` gives.
    pub(super) fn get(
        &self,
        path: &str,
        text: &Text,
        lower: impl FnOnce() -> Option<FileFacts>,
    ) -> Option<FileFacts> {
        let Some(folder) = &self.folder else { return lower() };
        let entry =
            folder.join(format!("{}{:032x}", self.writer, xxh3_128_with_seed(path.as_bytes(), text.hash)));
        checked_file::read(&entry, text.hash).and_then(|it| blob::unpack_facts(&it)).or_else(|| {
            let facts = lower()?;
            self.tidied.call_once(|| self.tidy(folder));
            let _ = checked_file::write(&entry, text.hash, &blob::pack_facts(&facts));
            Some(facts)
        })
    }

    /// Makes the folder, and removes what is old or another build's.
    fn tidy(&self, folder: &Path) {
        let _ = caches::create_private(folder);
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
            if age > Some(LIFETIME) || !entry.file_name().to_string_lossy().starts_with(&self.writer) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
