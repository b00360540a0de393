//! Files outside the workspace, which join a snapshot when an import leads to them.
//!
//! They are in no listing, key table or word filter, so no search sees them and no answer depends on
//! which have joined so far. For the same reason a file's handle comes from its path, not from its turn.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crowfly_resolve::FileId;
use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::reader::Reader;
use crate::record::Record;
use crate::stamp::Witness;

/// Set in the handle of a dependency's file, which so sorts after the workspace's.
const JOINED: u32 = 1 << 31;

/// The dependencies' files that have been asked for.
#[derive(Default)]
pub(crate) struct Dependencies {
    records: FrozenMap<FileId, Box<Record>>,
    sought: Mutex<FxHashMap<String, Sought>>,
}

/// A path that was asked for. One that gave no file is watched too, as an install may bring it.
struct Sought {
    file: Option<FileId>,
    witness: Witness,
}

impl Dependencies {
    /// Whether the handle is one that [`Self::join`] gave.
    pub(crate) fn owns(file: FileId) -> bool {
        file.0 & JOINED != 0
    }

    pub(crate) fn record(&self, file: FileId) -> Option<&Record> {
        self.records.get(&file)
    }

    /// The file at `path`, read once for each snapshot. None if it is missing or cannot be indexed.
    pub(crate) fn join(&self, reader: &Reader, path: &str) -> Option<FileId> {
        if let Some(sought) = self.sought().get(path) {
            return sought.file;
        }
        // Not under the lock, so that threads can parse different files at once.
        let witness = Witness::of(reader.root.join(Path::new(path)));
        let record = reader.read(path).ok().and_then(|text| Record::of_dependency(path.to_owned(), &text));
        let mut all = self.sought();
        let sought = all.entry(path.to_owned());
        sought.or_insert_with(|| Sought { file: record.map(|it| self.add(it)), witness }).file
    }

    /// Whether asking for the same paths again is sure to give the same.
    pub(crate) fn are_unchanged(&self) -> bool {
        self.sought().values().all(|it| it.witness.is_unchanged())
    }

    fn add(&self, record: Record) -> FileId {
        let mut file = FileId(xxh3_64(record.path.as_bytes()) as u32 | JOINED);
        while self.records.get(&file).is_some() {
            file = FileId(file.0.wrapping_add(1) | JOINED);
        }
        self.records.insert(file, Box::new(record));
        file
    }

    fn sought(&self) -> MutexGuard<'_, FxHashMap<String, Sought>> {
        self.sought.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
