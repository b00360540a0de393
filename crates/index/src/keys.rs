//! The keys of one file, packed, and the table that finds files by them.

use std::sync::Arc;

use crowfly_facts::{FileFacts, KeyKind};
use crowfly_resolve::FileId;
use xxhash_rust::xxh3::xxh3_64;

use crate::record::Record;

const END_OF_KEY: char = '\0';
const END_OF_KIND: char = '\u{1}';

/// One text, kind after kind, so that loading a file's keys is one copy.
pub(crate) fn pack(facts: &FileFacts) -> String {
    let (mut packed, mut kinds_done) = (String::new(), 0);
    for (kind, key) in facts.keys().into_iter().filter(|(_, key)| !key.contains([END_OF_KEY, END_OF_KIND])) {
        packed.extend((kinds_done..kind as usize).map(|_| END_OF_KIND));
        kinds_done = kind as usize;
        packed.push_str(key);
        packed.push(END_OF_KEY);
    }
    packed.push(END_OF_KIND);
    packed.shrink_to_fit();
    packed
}

/// The part of packed keys that has those of one kind.
pub(crate) fn section(packed: &str, kind: usize) -> &str {
    pieces(packed, END_OF_KIND).nth(kind).unwrap_or_default()
}

/// The keys of one kind among packed ones.
pub(crate) fn unpack(packed: &str, kind: KeyKind) -> impl Iterator<Item = &str> {
    pieces(section(packed, kind as usize), END_OF_KEY)
}

fn pieces(text: &str, terminator: char) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr_iter(terminator as u8, text.as_bytes())
        .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The files that have each key of one kind: the key's hash with a file, ascending.
pub(crate) struct KeyTable(Vec<(u64, FileId)>);

impl KeyTable {
    /// It uses no other thread, since those may be waiting for this very table.
    pub(crate) fn new(records: &[Arc<Record>], kind: KeyKind) -> Self {
        let mut pairs = Vec::new();
        for (file, record) in (0..).map(FileId).zip(records) {
            pairs.extend(unpack(&record.summary.keys, kind).map(|key| (xxh3_64(key.as_bytes()), file)));
        }
        pairs.sort_unstable_by_key(|&(hash, file)| u128::from(hash) << 32 | u128::from(file.0));
        pairs.shrink_to_fit();
        Self(pairs)
    }

    pub(crate) fn get(&self, key: &str) -> Arc<[FileId]> {
        let hash = xxh3_64(key.as_bytes());
        let from = &self.0[self.0.partition_point(|it| it.0 < hash)..];
        let count = from.iter().take_while(|it| it.0 == hash).count();
        if count == 0 { Arc::default() } else { from[..count].iter().map(|it| it.1).collect() }
    }
}
