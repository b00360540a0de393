//! The keys of one file, packed, and the table that finds files by them.

use std::sync::Arc;

use crowfly_facts::{FileFacts, KeyKind};
use crowfly_resolve::FileId;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Each key is a letter for its kind, its text and a NUL, so that loading a file's keys is one copy.
pub(crate) fn pack(facts: &FileFacts) -> String {
    let mut packed = String::new();
    for (kind, key) in facts.keys().into_iter().filter(|(_, key)| !key.contains('\0')) {
        packed.push(letter(kind));
        packed.push_str(key);
        packed.push('\0');
    }
    packed
}

/// The keys of one kind among packed ones.
pub(crate) fn unpack(packed: &str, kind: KeyKind) -> impl Iterator<Item = &str> {
    packed.split_terminator('\0').filter_map(move |key| key.strip_prefix(letter(kind)))
}

fn letter(kind: KeyKind) -> char {
    char::from(b'a' + kind as u8)
}

/// The files that have each key of one kind.
pub(crate) struct KeyTable {
    files: FxHashMap<u64, Arc<[FileId]>>,
    none: Arc<[FileId]>,
}

impl KeyTable {
    pub(crate) fn new<'a>(keys: impl Iterator<Item = (&'a str, FileId)>) -> Self {
        let mut pairs: Vec<(u64, FileId)> = keys.map(|(key, file)| (xxh3_64(key.as_bytes()), file)).collect();
        pairs.sort_unstable();
        let runs = pairs.chunk_by(|left, right| left.0 == right.0);
        let files = runs.map(|run| (run[0].0, run.iter().map(|&(_, file)| file).collect())).collect();
        Self { files, none: Arc::default() }
    }

    pub(crate) fn get(&self, key: &str) -> Arc<[FileId]> {
        Arc::clone(self.files.get(&xxh3_64(key.as_bytes())).unwrap_or(&self.none))
    }
}
