//! A *segment*: all that was indexed of some files, in one file that never changes and is read in pieces.
//!
//! It is a row of [blobs](crate::blob), and then a *directory* of where each starts:
//!
//! | Blobs | One for |
//! |---|---|
//! | Facts | each file |
//! | Columns | each 64 files and each kind of key, and one more for their terms |
//! | Words, keys | each bucket of their [postings](super::postings) |
//!
//! Pieces are read by position and not through a memory map. A map would turn a truncated file into a
//! crash, and would let bytes change after their checksum has passed.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use super::postings::{Row, Table};
use crate::keys::{self, KEY_KINDS, Keys};
use crate::words::{Needle, Word};
use crate::{blob, checked_file};

const CHUNK_ROWS: usize = 64;
const TERMS_COLUMN: usize = KEY_KINDS;
const COLUMNS: usize = KEY_KINDS + 1;
/// A word may find a file too many. A key may not, so it keeps more of its hash.
const WORD_BYTES: u8 = 4;
const KEY_BYTES: u8 = 6;
/// The resolver asks for many keys, so their buckets stay in memory unless they are more than a megabyte.
const MOST_KEPT_BUCKETS: usize = 1024;

/// What a segment holds of one file.
#[derive(Default)]
pub(crate) struct Content {
    /// [Packed](blob::pack_facts). Empty if it has none, or they are made when they are needed.
    pub(crate) facts: Vec<u8>,
    pub(crate) keys: Keys,
    /// [Packed](crate::terms::pack).
    pub(crate) terms: Vec<u8>,
    pub(crate) words: Vec<Word>,
    /// The length of the file's text.
    pub(crate) weight: u64,
}

/// What it takes to read a segment. The catalog has it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Layout {
    /// Random. It seeds the checksums, so that no other segment passes for this one.
    pub(super) id: u64,
    pub(super) rows: usize,
    /// That of all its files.
    pub(super) weight: u64,
    words: Table,
    keys: Table,
    directory: u64,
    length: u64,
}

pub(crate) struct Segment {
    pub(super) layout: Layout,
    source: Source,
    directory: OnceLock<Option<Vec<u64>>>,
    chunks: Vec<OnceLock<Option<Chunk>>>,
    key_buckets: OnceLock<Vec<OnceLock<Option<Vec<u8>>>>>,
    is_damaged: AtomicBool,
}

enum Source {
    File(File, PathBuf),
    Memory(Vec<u8>),
}

/// A piece of a segment could not be read.
pub(crate) struct Damage;

/// One column of some rows: where each cell ends, and then the cells.
struct Chunk(Vec<u8>);

impl Chunk {
    fn of<'c>(cells: impl Iterator<Item = &'c [u8]>) -> Self {
        let mut bytes = vec![0; CHUNK_ROWS * 4];
        for (row, cell) in cells.enumerate() {
            bytes.extend_from_slice(cell);
            let end = bytes.len() as u32;
            bytes[row * 4..][..4].copy_from_slice(&end.to_le_bytes());
        }
        Self(bytes)
    }

    fn cell(&self, row: usize) -> Option<&[u8]> {
        let end = |row: usize| Some(u32::from_le_bytes(*self.0.as_chunks().0.get(row)?) as usize);
        self.0.get(row.checked_sub(1).map_or(Some(CHUNK_ROWS * 4), end)?..end(row)?)
    }
}

impl Layout {
    fn chunk_count(self) -> usize {
        self.rows.div_ceil(CHUNK_ROWS) * COLUMNS
    }

    fn first_word_bucket(self) -> usize {
        self.rows + self.chunk_count()
    }

    fn first_key_bucket(self) -> usize {
        self.first_word_bucket() + self.words.buckets()
    }
}

impl Segment {
    /// A segment in memory. There must be no more files than [`Row`] can count.
    pub(crate) fn of(contents: &[Content]) -> Self {
        let id = RandomState::new().hash_one(std::process::id());
        let rows = || (0..=Row::MAX).zip(contents);
        let word_count = contents.iter().map(|it| it.words.len()).sum();
        let key_pairs =
            Vec::from_iter(rows().flat_map(|(row, it)| keys::hashes(&it.keys).map(move |it| (it, row))));
        let (words, keys) = (Table::new(WORD_BYTES, word_count), Table::new(KEY_BYTES, key_pairs.len()));

        let size = contents.iter().map(|it| it.facts.len() + it.terms.len()).sum::<usize>() + word_count * 4;
        let (mut bytes, mut starts) = (Vec::with_capacity(size), Vec::new());
        let mut write = |payload: &[u8]| {
            let start = bytes.len() as u64;
            starts.extend(start.to_le_bytes());
            blob::seal(&mut bytes, payload, id ^ start);
        };
        contents.iter().for_each(|it| write(&it.facts));
        for chunk in contents.chunks(CHUNK_ROWS) {
            for kind in 0..KEY_KINDS {
                write(&blob::compress(Chunk::of(chunk.iter().map(|it| it.keys[kind].as_bytes())).0));
            }
            write(&Chunk::of(chunk.iter().map(|it| &*it.terms)).0);
        }
        words.build(
            rows().flat_map(|(row, it)| it.words.iter().map(move |&it| (hash_of(it), row))),
            &mut write,
        );
        keys.build(key_pairs.into_iter(), &mut write);

        let directory = bytes.len() as u64;
        blob::seal(&mut bytes, &starts, id ^ directory);
        let (weight, length) = (contents.iter().map(|it| it.weight).sum(), bytes.len() as u64);
        Self::new(
            Layout { id, rows: contents.len(), weight, words, keys, directory, length },
            Source::Memory(bytes),
        )
    }

    /// Reads nothing yet.
    pub(super) fn open(layout: Layout, path: PathBuf) -> Option<Self> {
        let file =
            File::open(&path).ok().filter(|it| it.metadata().is_ok_and(|it| it.len() == layout.length))?;
        Some(Self::new(layout, Source::File(file, path)))
    }

    fn new(layout: Layout, source: Source) -> Self {
        let chunks = (0..layout.chunk_count()).map(|_| OnceLock::new()).collect();
        Self {
            layout,
            source,
            directory: OnceLock::new(),
            chunks,
            key_buckets: OnceLock::new(),
            is_damaged: AtomicBool::new(false),
        }
    }

    /// Writes it to a file, and gives the segment that reads from there.
    pub(super) fn save(&self, path: &Path) -> io::Result<Self> {
        let file = match &self.source {
            Source::Memory(bytes) => checked_file::replace(path, bytes)?,
            Source::File(..) => checked_file::replace(path, &self.read(0..self.layout.length)?)?,
        };
        Ok(Self::new(self.layout, Source::File(file, path.to_owned())))
    }

    pub(crate) fn id(&self) -> u64 {
        self.layout.id
    }

    pub(crate) fn rows(&self) -> usize {
        self.layout.rows
    }

    /// Whether some piece has turned out to be unreadable.
    pub(crate) fn is_damaged(&self) -> bool {
        self.is_damaged.load(Ordering::Relaxed)
    }

    /// Reads every piece.
    pub(crate) fn check(&self) -> Result<(), Damage> {
        (0..self.layout.first_key_bucket() + self.layout.keys.buckets())
            .try_for_each(|it| self.blob(it).map(drop))
    }

    pub(crate) fn facts(&self, row: Row) -> Result<Vec<u8>, Damage> {
        self.blob(row.into())
    }

    /// The [packed](keys::pack) keys of one kind.
    pub(crate) fn keys(&self, row: Row, kind: usize) -> Result<&str, Damage> {
        str::from_utf8(self.cell(row, kind)?).map_err(|_| self.damage())
    }

    pub(crate) fn terms(&self, row: Row) -> Result<&[u8], Damage> {
        self.cell(row, TERMS_COLUMN)
    }

    /// Visits the keys of one kind of every row, and keeps none of them in memory.
    pub(crate) fn scan_keys(&self, kind: usize, mut visit: impl FnMut(Row, &str)) -> Result<(), Damage> {
        for first in (0..self.rows()).step_by(CHUNK_ROWS) {
            let chunk = self.chunk(first / CHUNK_ROWS * COLUMNS + kind).ok_or_else(|| self.damage())?;
            for row in first..self.rows().min(first + CHUNK_ROWS) {
                let text = chunk.cell(row - first).and_then(|it| str::from_utf8(it).ok());
                visit(row as Row, text.ok_or_else(|| self.damage())?);
            }
        }
        Ok(())
    }

    /// The rows that have every word of a needle, ascending.
    pub(crate) fn rows_with_words(&self, needle: &Needle) -> Result<Vec<Row>, Damage> {
        let find = |&word| self.find(self.layout.words, self.layout.first_word_bucket(), hash_of(word));
        let Some((first, others)) = needle.0.split_first() else {
            return Ok((0..=Row::MAX).take(self.rows()).collect());
        };
        let mut rows = find(first)?;
        for word in others {
            if rows.is_empty() {
                break;
            }
            let having = find(word)?;
            rows.retain(|it| having.binary_search(it).is_ok());
        }
        Ok(rows)
    }

    /// The rows that have the key with this [hash](keys::hash), ascending.
    pub(crate) fn rows_with_key(&self, hash: u64) -> Result<Vec<Row>, Damage> {
        let (table, first) = (self.layout.keys, self.layout.first_key_bucket());
        if table.buckets() > MOST_KEPT_BUCKETS {
            return self.find(table, first, hash);
        }
        let (kept, position) =
            (self.key_buckets.get_or_init(|| vec![OnceLock::new(); table.buckets()]), table.bucket_of(hash));
        let bucket = kept[position].get_or_init(|| self.blob(first + position).ok());
        Ok(table.find(bucket.as_ref().ok_or(Damage)?, hash))
    }

    /// All that it was made from.
    pub(super) fn contents(&self) -> Result<Vec<Content>, Damage> {
        let weight = self.layout.weight / self.rows().max(1) as u64;
        let content = |row| {
            let (facts, terms) = (self.facts(row)?, self.terms(row)?.to_vec());
            Ok(Content { facts, terms, weight, ..Content::default() })
        };
        let mut contents = (0..=Row::MAX).take(self.rows()).map(content).collect::<Result<Vec<_>, _>>()?;
        for kind in 0..KEY_KINDS {
            self.scan_keys(kind, |row, text| contents[usize::from(row)].keys[kind] = text.to_owned())?;
        }
        for bucket in self.layout.first_word_bucket()..self.layout.first_key_bucket() {
            for (hash, rows) in self.layout.words.entries(&self.blob(bucket)?) {
                rows.for_each(|row| contents[usize::from(row)].words.push((hash >> 32) as Word));
            }
        }
        Ok(contents)
    }

    fn find(&self, table: Table, first_bucket: usize, hash: u64) -> Result<Vec<Row>, Damage> {
        Ok(table.find(&self.blob(first_bucket + table.bucket_of(hash))?, hash))
    }

    fn cell(&self, row: Row, column: usize) -> Result<&[u8], Damage> {
        let position = usize::from(row) / CHUNK_ROWS * COLUMNS + column;
        let chunk = self.chunks[position].get_or_init(|| self.chunk(position)).as_ref();
        chunk.and_then(|it| it.cell(usize::from(row) % CHUNK_ROWS)).ok_or_else(|| self.damage())
    }

    fn chunk(&self, position: usize) -> Option<Chunk> {
        let payload = self.blob(self.rows() + position).ok()?;
        if position % COLUMNS == TERMS_COLUMN { Some(payload) } else { blob::decompress(&payload) }.map(Chunk)
    }

    fn blob(&self, position: usize) -> Result<Vec<u8>, Damage> {
        let Layout { id, directory, length, .. } = self.layout;
        let payload = |place: Range<u64>| blob::unseal(self.read(place.clone()).ok()?, id ^ place.start);
        let starts = self.directory.get_or_init(|| {
            let starts = payload(directory..length)?;
            Some(starts.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).chain([directory]).collect())
        });
        let place = starts.as_ref().and_then(|it| Some(*it.get(position)?..*it.get(position + 1)?));
        place.and_then(payload).ok_or_else(|| self.damage())
    }

    fn read(&self, place: Range<u64>) -> io::Result<Vec<u8>> {
        match &self.source {
            Source::Memory(bytes) => Ok(bytes[place.start as usize..place.end as usize].to_vec()),
            Source::File(file, _) => {
                let mut bytes = vec![0; (place.end - place.start) as usize];
                read_at(file, &mut bytes, place.start).map(|()| bytes)
            }
        }
    }

    /// Removes its file too, so that the next process indexes these files again even if this one ends first.
    fn damage(&self) -> Damage {
        if let (false, Source::File(_, path)) = (self.is_damaged.swap(true, Ordering::Relaxed), &self.source)
        {
            let _ = fs::remove_file(path);
        }
        Damage
    }
}

fn hash_of(word: Word) -> u64 {
    u64::from(word) << 32
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, start)
}

/// A read of a file is short only at its end, and then the checksum fails.
#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
    std::os::windows::fs::FileExt::seek_read(file, bytes, start).map(drop)
}
