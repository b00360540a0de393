//! The installed files that have been read. They outlive a snapshot for as long as none changes.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crowfly_languages::{FAMILIES, language_of};
use crowfly_resolve::FileId;
use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::lock;
use super::shared::SharedFacts;
use crate::credentials::has_credential_text;
use crate::reader::{Reader, Text};
use crate::record::Record;
use crate::stamp::Witness;
use crate::words::{self, Word};

/// Set in the handle of a dependency's file, which so sorts after the workspace's.
pub(super) const JOINED: u32 = 1 << 31;
/// Between questions, all is let go once the facts pass this.
const MOST_BYTES: usize = 192 << 20;

/// Every path that is given here has no links, and may be read.
pub(super) struct Files {
    pub(super) reader: Arc<Reader>,
    pub(super) shared: Arc<SharedFacts>,
    pub(super) records: FrozenMap<FileId, Box<Record>>,
    joined: Memo<Option<FileId>>,
    texts: Memo<Option<Arc<str>>>,
    words: Memo<Arc<[Word]>>,
    /// Each file with the hash of what it had.
    read: Mutex<FxHashMap<String, (Witness, Option<u64>)>>,
    bytes: AtomicUsize,
    has_changed: AtomicBool,
}

impl Files {
    pub(super) fn new(reader: Arc<Reader>, shared: Arc<SharedFacts>) -> Self {
        Self {
            reader,
            shared,
            records: FrozenMap::new(),
            joined: Memo::default(),
            texts: Memo::default(),
            words: Memo::default(),
            read: Mutex::default(),
            bytes: AtomicUsize::new(0),
            has_changed: AtomicBool::new(false),
        }
    }

    /// None if it is not source, or cannot be lowered.
    pub(super) fn join(&self, path: &str) -> Option<FileId> {
        let (family, _) = language_of(path)?;
        self.joined.get(path, || {
            let text = self.read(path)?;
            let lower = || {
                let is_secret = has_credential_text(path, &text.text);
                (!is_secret).then(|| FAMILIES[family].declarations(path, &text.text).ok())?
            };
            let facts = self.shared.get(path, &text, lower)?;
            self.bytes.fetch_add(facts.bytes(), Ordering::Relaxed);
            Some(self.add(Record::of_dependency(path.to_owned(), text.hash, facts)))
        })
    }

    pub(super) fn text(&self, path: &str) -> Option<Arc<str>> {
        self.texts.get(path, || Some(self.read(path)?.text.into()))
    }

    /// A file's words, ascending.
    pub(super) fn words(&self, path: &str) -> Arc<[Word]> {
        self.words.get(path, || {
            let mut words = self.read(path).map(|it| words::of([&*it.text])).unwrap_or_default();
            words.sort_unstable();
            words.into()
        })
    }

    /// Whether reading each that is `chosen` again would give the same.
    pub(super) fn are_unchanged(&self, chosen: impl Fn(&str) -> bool) -> bool {
        let is_same = |(path, (witness, hash)): (&String, &mut (Witness, Option<u64>))| {
            !chosen(path) || witness.is_unchanged() || {
                *witness = Witness::of(self.reader.root().join(path));
                self.reader.read(path).ok().map(|it| it.hash) == *hash
            }
        };
        let are_unchanged = self.can_be_kept() && lock(&self.read).iter_mut().all(is_same);
        self.has_changed.fetch_or(!are_unchanged, Ordering::Relaxed);
        are_unchanged
    }

    /// Whether they are not known to have changed, and are not too many.
    fn can_be_kept(&self) -> bool {
        !self.has_changed.load(Ordering::Relaxed) && self.bytes.load(Ordering::Relaxed) <= MOST_BYTES
    }

    fn read(&self, path: &str) -> Option<Text> {
        let witness = Witness::of(self.reader.root().join(path));
        let text = self.reader.read(path).ok();
        lock(&self.read).entry(path.to_owned()).or_insert((witness, text.as_ref().map(|it| it.hash)));
        text
    }

    fn add(&self, record: Record) -> FileId {
        // Under a lock, so that two paths with one hash cannot take the same handle.
        let _alone = lock(&self.read);
        let mut file = FileId(xxh3_64(record.path.as_bytes()) as u32 | JOINED);
        while self.records.get(&file).is_some() {
            file = FileId(file.0.wrapping_add(1) | JOINED);
        }
        self.records.insert(file, Box::new(record));
        file
    }
}

/// What has been worked out for each path. Threads can work on different paths at once.
struct Memo<T>(Mutex<FxHashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, path: &str, work: impl FnOnce() -> T) -> T {
        let known = lock(&self.0).get(path).cloned();
        let cell = known.unwrap_or_else(|| Arc::clone(lock(&self.0).entry(path.to_owned()).or_default()));
        cell.get_or_init(work).clone()
    }
}
