//! Installed packages, whose files join a snapshot when an import leads to them.
//!
//! They are in no listing, key table or word filter, so no search sees them and no answer depends on
//! which have joined so far. For the same reason a file's handle comes from its path, not from its turn.
//! No watcher covers them: every look is remembered, and repeated before the next answer.

mod folders;
mod places;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crowfly_languages::language_of;
use crowfly_resolve::FileId;
use crowfly_resolve::installed::{Installed, Installer, Location};
use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use self::folders::{Folders, child};
use self::places::Places;
use crate::reader::{Reader, Text};
use crate::record::Record;
use crate::stamp::Witness;
use crate::words::{self, Needle};

/// Set in the handle of a dependency's file, which so sorts after the workspace's.
const JOINED: u32 = 1 << 31;
/// Between questions, all is let go once the facts pass this.
const MOST_BYTES: usize = 192 << 20;

/// What has been seen of the installed packages.
pub(crate) struct Dependencies {
    reader: Arc<Reader>,
    places: Places,
    folders: Folders,
    records: FrozenMap<FileId, Box<Record>>,
    files: Memo<Option<FileId>>,
    texts: Memo<Option<Arc<str>>>,
    words: Memo<Arc<[u8]>>,
    /// The files that have been read, each with the hash of what it had.
    read: Mutex<FxHashMap<String, (Witness, Option<u64>)>>,
    bytes: AtomicUsize,
    has_changed: AtomicBool,
}

impl Dependencies {
    pub(crate) fn new(reader: Arc<Reader>) -> Self {
        Self {
            places: Places::new(&reader.root),
            reader,
            folders: Folders::default(),
            records: FrozenMap::new(),
            files: Memo::default(),
            texts: Memo::default(),
            words: Memo::default(),
            read: Mutex::default(),
            bytes: AtomicUsize::new(0),
            has_changed: AtomicBool::new(false),
        }
    }

    /// Whether the handle is one that [`Self::join`] gave.
    pub(crate) fn owns(file: FileId) -> bool {
        file.0 & JOINED != 0
    }

    pub(crate) fn record(&self, file: FileId) -> Option<&Record> {
        self.records.get(&file)
    }

    /// The file at a [located](Self::locate) path. None if it is not installed source.
    pub(crate) fn join(&self, path: &str) -> Option<FileId> {
        language_of(path)?;
        self.files.get(path, || Some(self.add(Record::of_dependency(path.to_owned(), &self.read(path)?)?)))
    }

    /// Whether each look would find the same again.
    pub(crate) fn are_unchanged(&self) -> bool {
        let is_same = |(path, (witness, hash)): (&String, &mut (Witness, Option<u64>))| {
            witness.is_unchanged() || {
                *witness = Witness::of(self.reader.root.join(path));
                self.reader.read(path).ok().map(|it| it.hash) == *hash
            }
        };
        // The folders come first: only while they hold is no link on the way to a file.
        let are_unchanged =
            self.can_be_kept() && self.folders.are_unchanged() && lock(&self.read).iter_mut().all(is_same);
        self.has_changed.fetch_or(!are_unchanged, Ordering::Relaxed);
        are_unchanged
    }

    /// Whether a later snapshot may go on with these.
    pub(crate) fn can_be_kept(&self) -> bool {
        !self.has_changed.load(Ordering::Relaxed) && self.bytes.load(Ordering::Relaxed) <= MOST_BYTES
    }

    fn may_read(&self, path: &str) -> bool {
        self.places.is_installed(&self.folders, &self.places.absolute(path))
    }

    /// Reads a located file, and remembers to look at it again.
    fn read(&self, path: &str) -> Option<Text> {
        if !self.may_read(path) {
            return None;
        }
        let witness = Witness::of(self.reader.root.join(path));
        let text = self.reader.read(path).ok();
        lock(&self.read).entry(path.to_owned()).or_insert((witness, text.as_ref().map(|it| it.hash)));
        text
    }

    fn add(&self, record: Record) -> FileId {
        self.bytes.fetch_add(record.facts.get().map_or(0, |facts| facts.bytes()), Ordering::Relaxed);
        // Under a lock, so that two paths with one hash cannot take the same handle.
        let _alone = lock(&self.read);
        let mut file = FileId(xxh3_64(record.path.as_bytes()) as u32 | JOINED);
        while self.records.get(&file).is_some() {
            file = FileId(file.0.wrapping_add(1) | JOINED);
        }
        self.records.insert(file, Box::new(record));
        file
    }

    fn words_of(&self, path: &str) -> Arc<[u8]> {
        self.words.get(path, || {
            // A package in such a store is never rewritten, and its folder is looked at again.
            let text = match self.places.is_immutable(&self.folders, path) && self.may_read(path) {
                true => self.reader.read(path).ok(),
                false => self.read(path),
            };
            text.map(|it| words::filter([&*it.text]).into()).unwrap_or_default()
        })
    }
}

impl Installed for Dependencies {
    fn absolute(&self, path: &str) -> String {
        self.places.absolute(path)
    }

    fn folders(&self, installer: Installer) -> Vec<String> {
        self.places.of(&self.folders, installer).iter().map(|it| self.places.relative(it)).collect()
    }

    fn locate(&self, path: &str) -> Option<Location> {
        let found = self.folders.follow(self.places.root(), path)?;
        let is_seen = self.places.may_be_seen(&self.folders, &found.path);
        is_seen.then(|| Location::new(self.places.relative(&found.path), found.is_folder))
    }

    fn names(&self, folder: &str) -> Arc<[String]> {
        let folder = self.locate(folder).filter(|it| it.is_folder);
        folder.map(|it| self.folders.names(&self.places.absolute(&it.path))).unwrap_or_default()
    }

    fn text(&self, path: &str) -> Option<Arc<str>> {
        let path = self.locate(path)?.path;
        self.texts.get(&path, || Some(self.read(&path)?.text.into()))
    }

    fn sources_with_word(&self, folder: &str, word: &str) -> Vec<String> {
        let Some(folder) = self.locate(folder) else { return Vec::new() };
        let (needle, names) = (Needle::new(word), self.names(&folder.path));
        let sources = names.iter().filter(|name| language_of(name).is_some());
        // A link is never opened, so these paths need not be located.
        let paths = sources.map(|name| child(&folder.path, name));
        paths.filter(|path| needle.may_be_in(&self.words_of(path))).collect()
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
