//! Finding the files of a snapshot by their words and keys, in whichever segments hold them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crowfly_resolve::FileId;
use rustc_hash::FxHashMap;

use crate::keys;
use crate::record::Record;
use crate::store::{Damage, Row, Segment};
use crate::words::Needle;

/// Threads seldom wait for each other with so many locks.
const SHARDS: usize = 32;
const MOST_REMEMBERED_PER_SHARD: usize = 1 << 13;

/// What a row of a segment is to a snapshot.
#[derive(Clone, Copy)]
enum Slot {
    /// Another version, or a file that is skipped.
    Unused,
    File(FileId),
    /// A file whose keys are not those of its row.
    Expanded(FileId),
    Stub(FileId),
    /// By its position among the minified files.
    Minified(u32),
}

pub(super) struct Lookup {
    segments: Vec<(Arc<Segment>, Vec<Slot>)>,
    expanded: Vec<(FileId, Arc<Record>)>,
    /// The hash of each key of those with its file, ascending.
    expanded_keys: OnceLock<Vec<(u64, FileId)>>,
    remembered: [Mutex<FxHashMap<u64, Arc<[FileId]>>>; SHARDS],
}

impl Lookup {
    pub(super) fn new(records: &[Arc<Record>], minified: &[Arc<Record>]) -> Self {
        let (mut segments, mut expanded) = (FxHashMap::default(), Vec::new());
        let mut add = |record: &Record, slot| {
            let Some(place) = &record.place else { return };
            let new = || (Arc::clone(&place.segment), vec![Slot::Unused; place.segment.rows()]);
            segments.entry(place.segment.id()).or_insert_with(new).1[usize::from(place.row)] = slot;
        };
        for (file, record) in (0..).map(FileId).zip(records) {
            if record.own.is_some() {
                expanded.push((file, Arc::clone(record)));
                add(record, Slot::Expanded(file));
            } else {
                add(record, if record.root.is_workspace() { Slot::File(file) } else { Slot::Stub(file) });
            }
        }
        minified.iter().zip(0..).for_each(|(record, position)| add(record, Slot::Minified(position)));
        let (expanded_keys, remembered) = Default::default();
        Self { segments: segments.into_values().collect(), expanded, expanded_keys, remembered }
    }

    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.segments.iter().map(|(segment, _)| &**segment)
    }

    pub(super) fn files_with_words(&self, needle: &Needle) -> Result<Vec<FileId>, Damage> {
        let file = |slot| if let Slot::File(file) | Slot::Expanded(file) = slot { Some(file) } else { None };
        self.find(|it| it.rows_with_words(needle), file)
    }

    pub(super) fn minified_with_words(&self, needle: &Needle) -> Result<Vec<u32>, Damage> {
        let position = |slot| if let Slot::Minified(position) = slot { Some(position) } else { None };
        self.find(|it| it.rows_with_words(needle), position)
    }

    pub(super) fn files_with_key(&self, hash: u64) -> Result<Arc<[FileId]>, Damage> {
        let remembered =
            || self.remembered[hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        // The map must not see the bits that chose it.
        let key = hash.rotate_right(SHARDS.ilog2());
        if let Some(files) = remembered().get(&key) {
            return Ok(Arc::clone(files));
        }
        let mut files = self.find(|it| it.rows_with_key(hash), Slot::with_stored_keys)?;
        let pairs = self.expanded_keys();
        let more = pairs[pairs.partition_point(|it| it.0 < hash)..].iter().take_while(|it| it.0 == hash);
        files.extend(more.map(|it| it.1));
        files.sort_unstable();
        let files = if files.is_empty() { Arc::default() } else { Arc::<[FileId]>::from(files) };
        let mut remembered = remembered();
        if remembered.len() >= MOST_REMEMBERED_PER_SHARD {
            remembered.clear();
        }
        remembered.insert(key, Arc::clone(&files));
        Ok(files)
    }

    /// How many parts [`scan_keys`](Self::scan_keys) has.
    pub(super) fn parts(&self) -> usize {
        self.segments.len() + 1
    }

    /// Visits the keys of one kind in one part of the files, in no order.
    pub(super) fn scan_keys(
        &self,
        part: usize,
        kind: usize,
        mut visit: impl FnMut(FileId, &str),
    ) -> Result<(), Damage> {
        let mut visit = |file, text: &str| keys::unpack(text).for_each(|key| visit(file, key));
        match self.segments.get(part) {
            Some((segment, slots)) => segment.scan_keys(kind, |row, text| {
                slots[usize::from(row)].with_stored_keys().into_iter().for_each(|file| visit(file, text));
            }),
            None => {
                self.expanded.iter().try_for_each(|(file, it)| it.keys(kind).map(|text| visit(*file, text)))
            }
        }
    }

    fn expanded_keys(&self) -> &[(u64, FileId)] {
        self.expanded_keys.get_or_init(|| {
            let owns = self.expanded.iter().filter_map(|(file, it)| Some((*file, it.own.as_ref()?)));
            let mut pairs = Vec::from_iter(
                owns.flat_map(|(file, own)| keys::hashes(&own.keys).map(move |it| (it, file))),
            );
            pairs.sort_unstable();
            pairs
        })
    }

    fn find<T: Ord>(
        &self,
        rows: impl Fn(&Segment) -> Result<Vec<Row>, Damage>,
        wanted: impl Fn(Slot) -> Option<T>,
    ) -> Result<Vec<T>, Damage> {
        let mut found = Vec::new();
        for (segment, slots) in &self.segments {
            found.extend(rows(segment)?.into_iter().filter_map(|row| wanted(*slots.get(usize::from(row))?)));
        }
        found.sort();
        Ok(found)
    }
}

impl Slot {
    fn with_stored_keys(self) -> Option<FileId> {
        if let Self::File(file) | Self::Stub(file) = self { Some(file) } else { None }
    }
}
