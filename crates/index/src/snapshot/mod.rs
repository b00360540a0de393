//! One unchanging state of a tree.

mod lookup;
mod pins;
mod project;
mod respelling;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crowfly_facts::{FileFacts, KeyKind};
use crowfly_languages::{FAMILIES, Format, Tier};
use crowfly_resolve::installed::Installation;
use crowfly_resolve::{FileId, Rules, UnreadManifest};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::lookup::Lookup;
use self::pins::Pins;
use self::respelling::FilesByFoldedPath;
use crate::attributes::Attributes;
use crate::expansions::{self, Saving};
use crate::installed::Dependencies;
use crate::keys::{self, KEY_KINDS};
use crate::loaded::Loaded;
use crate::omitted::Omitted;
use crate::probes::Probes;
use crate::reader::{Reader, Text};
use crate::record::Record;
use crate::restless::Held;
use crate::roots::Roots;
use crate::store::{Batch, Damage, Status};
use crate::words::Needle;
use crate::{Control, Skip, Terms, Trouble, Unread};

const MOST_REMEMBERED: usize = 4096;

/// One state of a tree. Text and facts are loaded when first needed; if a file has changed by then, or the
/// cache is damaged, that part reads as empty and the snapshot [is outdated](Self::is_outdated).
pub struct Snapshot {
    state: Arc<State>,
    pins: Pins,
    control: Arc<Control>,
    /// The paths of the held texts that have been read, by the version of their record.
    held_read: Arc<Mutex<FxHashMap<u64, String>>>,
}

/// What all snapshots of one index have in common.
pub(crate) struct Shared {
    pub(crate) reader: Arc<Reader>,
    pub(crate) status: Arc<Status>,
    pub(crate) loaded: Loaded,
}

/// What a snapshot has in common with its forks.
struct State {
    shared: Arc<Shared>,
    /// The workspace's files and the stubs, by path.
    records: Vec<Arc<Record>>,
    /// Skipped source of which the words are known.
    minified: Vec<Arc<Record>>,
    lookup: Lookup,
    by_folded_path: OnceLock<FilesByFoldedPath>,
    keys: [OnceLock<FilesByKey>; KEY_KINDS],
    dependencies: Arc<Dependencies>,
    probes: Probes,
    /// By family.
    rules: Vec<OnceLock<Box<dyn Rules>>>,
    unread: OnceLock<Vec<Unread>>,
    unread_manifests: Vec<OnceLock<Vec<UnreadManifest>>>,
    no_facts: Arc<FileFacts>,
    remembered: Remembered,
    doubts: Arc<Doubts>,
    /// By the version of their record.
    held: FxHashMap<u64, Arc<Held>>,
    /// The texts that came from git or a draft, and are not on disk.
    unsaved_texts: FxHashMap<String, String>,
}

type Remembered = Mutex<FxHashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>>;
type FilesByKey = Vec<(String, Vec<FileId>)>;

/// What has turned out to be wrong with a snapshot. Its rules may have taken that in, so it holds for every fork.
#[derive(Default)]
struct Doubts {
    changed_paths: Mutex<FxHashSet<String>>,
    has_damage: AtomicBool,
}

impl State {
    /// `records` are by path.
    fn new(
        shared: Arc<Shared>,
        mut records: Vec<Arc<Record>>,
        omitted: Arc<Omitted>,
        dependencies: Arc<Dependencies>,
    ) -> Self {
        let mut minified: Vec<_> = records.extract_if(.., |it| it.summary.skip.is_some()).collect();
        minified.retain(|it| it.is_minified_source());
        Self {
            lookup: Lookup::new(&records, &minified),
            probes: Probes::new(Arc::clone(&shared.reader), omitted),
            shared,
            records,
            minified,
            by_folded_path: OnceLock::new(),
            keys: Default::default(),
            dependencies,
            rules: FAMILIES.iter().map(|_| OnceLock::new()).collect(),
            unread: OnceLock::new(),
            unread_manifests: FAMILIES.iter().map(|_| OnceLock::new()).collect(),
            no_facts: Arc::default(),
            remembered: Mutex::default(),
            doubts: Arc::default(),
            held: FxHashMap::default(),
            unsaved_texts: FxHashMap::default(),
        }
    }
}

impl Snapshot {
    /// `records` are by path.
    pub(crate) fn new(
        shared: Arc<Shared>,
        records: Vec<Arc<Record>>,
        omitted: Arc<Omitted>,
        dependencies: Arc<Dependencies>,
        held: FxHashMap<u64, Arc<Held>>,
    ) -> Self {
        let state = State { held, ..State::new(shared, records, omitted, dependencies) };
        Self {
            pins: Pins::new(state.records.len()),
            state: Arc::new(state),
            control: Arc::default(),
            held_read: Arc::default(),
        }
    }

    /// The same state, for one question that `control` can stop. Internal.
    #[doc(hidden)]
    pub fn under(&self, control: Arc<Control>) -> Self {
        Self { control, held_read: Arc::default(), ..self.fork() }
    }

    /// The same state with the same handles. The facts that are loaded through it are let go with it. Internal.
    #[doc(hidden)]
    pub fn fork(&self) -> Self {
        self.with(Arc::clone(&self.state))
    }

    fn with(&self, state: Arc<State>) -> Self {
        let (control, held_read) = (Arc::clone(&self.control), Arc::clone(&self.held_read));
        Self { pins: Pins::new(state.records.len()), state, control, held_read }
    }

    /// Whether the question should begin no further search. Internal.
    #[doc(hidden)]
    pub fn is_late(&self) -> bool {
        self.control.is_late(self.loaded_bytes())
    }

    /// Roughly the memory of the facts that it keeps alive.
    pub(crate) fn loaded_bytes(&self) -> usize {
        self.pins.bytes()
    }

    /// What `make` gives for this state and key, which later questions get too unless this one is late. Questions
    /// that need it at once each work it out, so that none waits for another. Internal.
    #[doc(hidden)]
    pub fn remembered<T: Any + Send + Sync>(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = lock(&self.state.remembered).get(&key).cloned();
        known.and_then(|it| it.downcast().ok()).unwrap_or_else(|| {
            let made = Arc::new(make());
            let mut all = lock(&self.state.remembered);
            if all.len() >= MOST_REMEMBERED {
                all.clear();
            }
            all.extend((!self.is_late()).then(|| (key, made.clone() as _)));
            made
        })
    }

    /// Adds what the macros of one file declare in another.
    pub(crate) fn expanded(mut self, earlier: Option<&Self>, saving: Saving) -> Self {
        let expanded = expansions::records(&self, earlier, saving);
        if let Some(state) = Arc::get_mut(&mut self.state).filter(|_| !expanded.is_empty()) {
            expanded.into_iter().for_each(|(file, record)| state.records[file.0 as usize] = record);
            state.rules.fill_with(OnceLock::new);
            (state.lookup, state.keys) = (Lookup::new(&state.records, &state.minified), Default::default());
            self.pins = Pins::new(state.records.len());
        }
        self
    }

    pub(crate) fn shared_record(&self, file: FileId) -> &Arc<Record> {
        &self.state.records[file.0 as usize]
    }

    /// This tree without the files at `paths`, and with `texts`. Either is outdated if the other is.
    pub(crate) fn replacing(&self, paths: &BTreeSet<String>, texts: Vec<(String, Text)>) -> Self {
        let state = &*self.state;
        let kept = state.records.iter().filter(|record| !paths.contains(&record.path));
        let kept = kept.map(|record| Arc::clone(record.expansion().map_or(record, |it| &it.stored)));
        let mut records = Vec::from_iter(kept.chain(state.minified.iter().cloned()));
        let attributes = Attributes::read(self.root(), state.records.iter().map(|it| it.path.as_str()));
        let index = |(path, text): &(String, Text)| {
            self.checkpoint();
            Record::of_text(path.clone(), text, attributes.language(path))
        };
        let indexed: Vec<_> = texts.par_iter().map(index).collect();
        let (mut batch, mut added) = (Batch::default(), Vec::new());
        for (record, content) in indexed.into_iter().filter(|(record, _)| record.summary.skip.is_none()) {
            batch.push(None, record, content);
            if batch.is_full() {
                added.extend(batch.finish(Arc::new));
            }
        }
        records.extend(added.into_iter().chain(batch.finish(Arc::new)).map(|it| it.record));
        records.sort_by(|left, right| left.path.cmp(&right.path));
        let (omitted, dependencies) = (Arc::clone(self.omitted()), Arc::clone(&state.dependencies));
        let state = State {
            doubts: Arc::clone(&state.doubts),
            held: state.held.clone(),
            unsaved_texts: texts.into_iter().map(|(path, text)| (path, text.text)).collect(),
            ..State::new(Arc::clone(&state.shared), records, omitted, dependencies)
        };
        self.with(Arc::new(state)).expanded(Some(self), Saving::Off)
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Text {
        self.reader().decode(bytes)
    }

    fn reader(&self) -> &Reader {
        &self.state.shared.reader
    }

    pub(crate) fn dependencies(&self) -> &Dependencies {
        &self.state.dependencies
    }

    /// The source that any answer may lack, by path. A minified file matters only to the words that it
    /// has: see [`minified_that_may_contain`](Self::minified_that_may_contain).
    pub fn unread(&self) -> &[Unread] {
        self.state.unread.get_or_init(|| self.list_unread())
    }

    /// What a source file of the tree is about.
    pub fn terms(&self, file: FileId) -> Option<Terms<'_>> {
        Terms::unpack(self.intact(self.record(file).terms()))
    }

    /// The folder that paths are relative to.
    pub fn root(&self) -> &Path {
        self.reader().root()
    }

    pub(crate) fn roots(&self) -> &Roots {
        &self.reader().roots
    }

    /// The file that holds the cache, or why nothing is being saved.
    pub fn cache(&self) -> Result<&Path, String> {
        let status = &self.state.shared.status;
        status.failure().clone().map_or(Ok(&status.path), Err)
    }

    /// One more than the highest [`FileId`] of the workspace and the stubs.
    pub fn file_count(&self) -> usize {
        self.state.records.len()
    }

    /// The files of the workspace, ascending.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.numbered().filter(|(_, record)| record.root.is_workspace()).map(|(file, _)| file)
    }

    /// The name of the file's language, if it is source.
    pub fn language(&self, file: FileId) -> Option<&'static str> {
        self.record(file).language.map(|language| language.name)
    }

    /// How much can be proven about the file, if it is source.
    #[doc(hidden)]
    pub fn tier(&self, file: FileId) -> Option<Tier> {
        self.record(file).language.map(|language| language.tier)
    }

    /// The name of the file's language or format, if it has facts.
    pub fn syntax(&self, file: FileId) -> Option<&'static str> {
        self.language(file).or_else(|| Some(self.format(file)?.name))
    }

    /// The format of a file that is not source, if it has one.
    pub fn format(&self, file: FileId) -> Option<&'static Format> {
        self.record(file).format()
    }

    /// The position in `FAMILIES` of the family whose rules resolve the file.
    pub fn family(&self, file: FileId) -> Option<usize> {
        self.record(file).family
    }

    /// The first thing in the file that could not be read.
    pub fn trouble(&self, file: FileId) -> Option<&Trouble> {
        self.record(file).summary.trouble.as_deref()
    }

    /// What no ignore rule covers but is left out all the same, by path. A folder's ends in `/`.
    pub fn skipped(&self) -> &[(String, Skip)] {
        &self.omitted().skipped
    }

    pub(crate) fn omitted(&self) -> &Arc<Omitted> {
        &self.state.probes.omitted
    }

    /// The families of languages that the tree has, by their position in `FAMILIES`.
    pub fn families(&self) -> BTreeSet<usize> {
        self.state.records.iter().filter(|it| it.root.is_workspace()).filter_map(|it| it.family).collect()
    }

    /// The manifests of some families that could not be followed, by path.
    pub fn unread_manifests(&self, families: BTreeSet<usize>) -> Vec<&UnreadManifest> {
        let unread = families.into_iter().flat_map(|family| {
            self.state.unread_manifests[family].get_or_init(|| self.rules_of(family).unread_manifests(self))
        });
        BTreeSet::from_iter(unread).into_iter().collect()
    }

    /// The folders in which the workspace's languages find installed packages, by path.
    #[doc(hidden)]
    pub fn installations(&self) -> BTreeSet<Installation> {
        self.families().into_iter().flat_map(|family| self.rules_of(family).installations(self)).collect()
    }

    pub(crate) fn rules_of(&self, family: usize) -> &dyn Rules {
        self.state.rules[family].get_or_init(FAMILIES[family].rules).as_ref()
    }

    /// Whether something could not be read, which may pass without any change to it.
    pub(crate) fn has_unreadable(&self) -> bool {
        self.skipped().iter().any(|(_, skip)| matches!(skip, Skip::Unreadable(_)))
    }

    /// Whether something that was asked for, and that no sweep covers, has since been made, changed or removed.
    pub(crate) fn has_changed_outside(&self) -> bool {
        !self.dependencies().are_unchanged() || !self.state.probes.are_unchanged()
    }

    /// The paths of the minified source files that may contain `name`, with as few errors as
    /// [`files_that_may_contain`](Self::files_that_may_contain) makes.
    pub fn minified_that_may_contain(&self, name: &str) -> impl Iterator<Item = &str> {
        let State { minified, lookup, .. } = &*self.state;
        let find = || self.intact(lookup.minified_with_words(&Needle::new(name)));
        let positions = if minified.is_empty() { Vec::new() } else { find() };
        positions.into_iter().map(|it| minified[it as usize].path.as_str())
    }

    /// The text of a minified source file.
    pub fn minified_text(&self, path: &str) -> Option<String> {
        self.text_of(self.state.minified.iter().find(|it| it.path == path)?)
    }

    /// The files of the tree that may contain `name`, as a whole word or between the underscores of a
    /// longer one, ascending. None that does is missing; a few that do not may be there.
    pub fn files_that_may_contain(&self, name: &str) -> Vec<FileId> {
        self.intact(self.state.lookup.files_with_words(&Needle::new(name)))
    }

    /// The names of the symbols that a file defines, without loading its facts.
    pub fn defined_names(&self, file: FileId) -> impl Iterator<Item = &str> {
        keys::unpack(self.intact(self.record(file).keys(KeyKind::Defines as usize)))
    }

    /// What `choose` makes of each name that a file of the workspace defines, in no order. Unlike
    /// [`defined_names`](Self::defined_names), it keeps none of them in memory. Internal.
    #[doc(hidden)]
    pub fn scan_defined_names<T: Send>(&self, choose: impl Fn(&str) -> Option<T> + Sync) -> Vec<T> {
        let scan = |part| {
            let mut chosen = Vec::new();
            self.intact(self.state.lookup.scan_keys(part, KeyKind::Defines as usize, |file, name| {
                self.checkpoint();
                if self.record(file).root.is_workspace() {
                    chosen.extend(choose(name));
                }
            }));
            chosen
        };
        (0..self.state.lookup.parts()).into_par_iter().flat_map_iter(scan).collect()
    }

    /// The length of a file's text. Internal.
    #[doc(hidden)]
    pub fn length(&self, file: FileId) -> usize {
        self.record(file).summary.length as usize
    }

    /// The files that were read as they were indexed, and have been written since. By path. Internal.
    #[doc(hidden)]
    pub fn restless(&self) -> Vec<String> {
        let is_behind = |(version, path): &(&u64, &String)| {
            self.state.held.get(version).is_some_and(|it| it.is_behind(&self.root().join(path)))
        };
        let mut paths = Vec::from_iter(lock(&self.held_read).iter().filter(is_behind).map(|it| it.1.clone()));
        paths.sort_unstable();
        paths
    }

    /// Reads the whole cache, so that any damage shows now. Internal.
    #[doc(hidden)]
    pub fn check(&self) {
        Vec::from_iter(self.state.lookup.segments()).par_iter().for_each(|it| self.intact(it.check()));
    }

    /// Whether a file turned out to have changed since the snapshot was made, or the cache to be damaged. What was
    /// worked out from it must then be thrown away, and the question asked again after a refresh.
    pub fn is_outdated(&self) -> bool {
        let Doubts { changed_paths, has_damage } = &*self.state.doubts;
        has_damage.load(Ordering::Relaxed) || !lock(changed_paths).is_empty()
    }

    pub(crate) fn outdated_paths(&self) -> FxHashSet<String> {
        lock(&self.state.doubts.changed_paths).clone()
    }

    #[inline]
    fn checkpoint(&self) {
        self.control.checkpoint();
    }

    fn intact<T: Default>(&self, read: Result<T, Damage>) -> T {
        self.checkpoint();
        read.unwrap_or_else(|Damage| {
            self.state.doubts.has_damage.store(true, Ordering::Relaxed);
            T::default()
        })
    }

    fn record(&self, file: FileId) -> &Record {
        match self.state.records.get(file.0 as usize) {
            Some(record) => record,
            None => self.dependencies().record(file).expect("a handle belongs to the snapshot that gave it"),
        }
    }

    fn text_of(&self, record: &Record) -> Option<String> {
        self.checkpoint();
        if let Some(text) = self.state.unsaved_texts.get(&record.path) {
            return Some(text.clone());
        }
        if let Some(held) = self.state.held.get(&record.version) {
            lock(&self.held_read).insert(record.version, record.path.clone());
            return Some(held.text.clone());
        }
        let text = self.reader().read(&record.path).ok().filter(|text| text.hash == record.summary.hash);
        if text.is_none() {
            lock(&self.state.doubts.changed_paths).insert(record.path.clone());
        }
        text.map(|text| text.text)
    }

    fn numbered(&self) -> impl Iterator<Item = (FileId, &Record)> {
        (0..).map(FileId).zip(self.state.records.iter().map(Arc::as_ref))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
