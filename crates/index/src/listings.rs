//! The names that folders had when they were last read, so that a sweep need not read them again.
//!
//! Adding, removing or renaming an entry changes the stamp of its folder. Git's untracked cache relies on the same.
//! Only local Linux disks are trusted with this, as others may report a folder's times late or not at all.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::checked_file;
use crate::stamp::{Stamp, identity, identity_of};
use crate::watch::is_on_local_disk;

/// The table is written again once so many folders, and this share of all, are missing from it.
const LEAST_MISSING: usize = 64;
const LEAST_MISSING_SHARE: usize = 64;

/// A hash of a folder's path and stamp.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Key(#[serde(with = "postcard::fixint::le")] u64);

/// A folder that a sweep met, with its names if they had to be read.
pub(crate) type Met = (Key, Option<String>);

#[derive(Default)]
pub(crate) struct Listings {
    /// Where the table is saved, and the device of the root. None if folders are always read.
    home: Option<(PathBuf, u64)>,
    table: Table,
}

#[derive(Default, Serialize, Deserialize)]
struct Table {
    /// Ascending, each with the end of its names.
    keys: Vec<(Key, usize)>,
    names: String,
}

impl Listings {
    pub(crate) fn load(root: &Path, cache: Option<&Path>) -> Self {
        let file =
            cache.map(|it| it.join(format!("folders-{:016x}", xxh3_64(root.to_string_lossy().as_bytes()))));
        let home = file.zip(identity(root).filter(|_| is_on_local_disk(root)).map(|(device, _)| device));
        let table = home.as_ref().and_then(|(file, _)| checked_file::load(file, seed()));
        Self { home, table: table.unwrap_or_default() }
    }

    /// To be called before the folder is read. None if its stamp proves nothing.
    pub(crate) fn key(&self, folder: &Path, now: SystemTime) -> Option<Key> {
        let (_, device) = self.home.as_ref()?;
        let metadata =
            fs::metadata(folder).ok().filter(|it| identity_of(it).is_some_and(|it| it.0 == *device))?;
        Some(Key(xxh3_64_with_seed(folder.as_os_str().as_encoded_bytes(), Stamp::of(&metadata, now)?.0)))
    }

    pub(crate) fn names(&self, key: Key) -> Option<&str> {
        let Table { keys, names } = &self.table;
        let position = keys.binary_search_by_key(&key, |it| it.0).ok()?;
        names.get(position.checked_sub(1).map_or(0, |it| keys[it].1)..keys[position].1)
    }

    pub(crate) fn learn(&mut self, mut met: Vec<Met>) {
        let missing = met.iter().filter(|(_, names)| names.is_some()).count();
        let Some((file, _)) = &self.home else { return };
        if missing < LEAST_MISSING.max(met.len() / LEAST_MISSING_SHARE) {
            return;
        }
        met.sort_unstable_by_key(|it| it.0);
        let mut table = Table::default();
        for (key, names) in &met {
            if let Some(names) = names.as_deref().or_else(|| self.names(*key)) {
                table.names.push_str(names);
                table.keys.push((*key, table.names.len()));
            }
        }
        // Without it, the next process reads every folder.
        let _ = checked_file::save(file, seed(), &table);
        self.table = table;
    }
}

fn seed() -> u64 {
    xxh3_64(env!("CROWFLY_CODE_STAMP").as_bytes())
}
