//! Installed packages, whose files join a snapshot when an import leads to them.
//!
//! They are in no listing and no segment, so no search sees them and no answer depends on
//! which have joined so far. For the same reason a file's handle comes from its path, not from its turn.
//! No watcher covers them: every look is remembered, and repeated before the next answer unless it lies within
//! a [sealed](Places::is_sealed) package.

mod files;
mod folders;
mod places;
mod shared;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crowfly_languages::language_of;
use crowfly_resolve::FileId;
use crowfly_resolve::installed::{Installed, Installer, Location};

use self::files::{Files, JOINED};
use self::folders::{Folders, child};
use self::places::Places;
pub(crate) use self::shared::SharedFacts;
use crate::reader::Reader;
use crate::record::Record;
use crate::words::Needle;

/// What one snapshot has seen of the installed packages.
pub(crate) struct Dependencies {
    places: Places,
    folders: Folders,
    files: Arc<Files>,
}

impl Dependencies {
    pub(crate) fn new(reader: Arc<Reader>, shared: Arc<SharedFacts>) -> Self {
        Self::with(Arc::new(Files::new(reader, shared)))
    }

    fn with(files: Arc<Files>) -> Self {
        let (places, folders) =
            (Places::new(Arc::clone(&files.reader)), Folders::new(Arc::clone(&files.reader)));
        Self { places, folders, files }
    }

    /// Those of a later snapshot. It looks into folders afresh, and reads no file twice that has not changed.
    pub(crate) fn renewed(&self) -> Self {
        if self.files.are_unchanged(|_| true) {
            Self::with(Arc::clone(&self.files))
        } else {
            Self::new(Arc::clone(&self.files.reader), Arc::clone(&self.files.shared))
        }
    }

    /// Whether the handle is one that [`Self::join`] gave.
    pub(crate) fn owns(file: FileId) -> bool {
        file.0 & JOINED != 0
    }

    pub(crate) fn record(&self, file: FileId) -> Option<&Record> {
        self.files.records.get(&file)
    }

    /// The file at a [located](Self::locate) path. None if it is not installed source.
    pub(crate) fn join(&self, path: &str) -> Option<FileId> {
        self.may_read(path).then(|| self.files.join(path))?
    }

    /// Whether each look would find the same again.
    pub(crate) fn are_unchanged(&self) -> bool {
        // The folders come first: only while they hold is no link on the way to a file.
        let is_open = |path: &str| !self.places.is_sealed(path);
        if self.folders.are_untouched(is_open) {
            self.files.are_unchanged(is_open)
        } else {
            self.folders.are_unchanged() && self.files.are_unchanged(|_| true)
        }
    }

    fn may_read(&self, path: &str) -> bool {
        self.places.is_installed(&self.folders, path)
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
        let path = self.places.relative(&found.path);
        self.places.may_be_seen(&self.folders, &path).then(|| Location::new(path, found.is_folder))
    }

    fn names(&self, folder: &str) -> Arc<[String]> {
        let folder = self.locate(folder).filter(|it| it.is_folder);
        folder.map(|it| self.folders.names(&self.places.absolute(&it.path))).unwrap_or_default()
    }

    fn text(&self, path: &str) -> Option<Arc<str>> {
        let path = self.locate(path)?.path;
        self.may_read(&path).then(|| self.files.text(&path))?
    }

    fn sources_with_word(&self, folder: &str, word: &str) -> Vec<String> {
        let folder = self.locate(folder).filter(|it| self.may_read(&it.path));
        let Some(Location { path: folder, .. }) = folder else { return Vec::new() };
        let (needle, names) = (Needle::new(word), self.names(&folder));
        // A link is never opened, so these paths need not be located.
        let paths = names.iter().filter(|name| language_of(name).is_some()).map(|name| child(&folder, name));
        paths.filter(|path| needle.may_be_in(&self.files.words(path))).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
