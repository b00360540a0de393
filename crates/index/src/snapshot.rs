//! One unchanging state of a tree.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crowfly_facts::{FileFacts, KeyKind};
use crowfly_languages::{FAMILIES, Format, Tier};
use crowfly_resolve::installed::{Installation, Installed};
use crowfly_resolve::{FileId, Project, RootKind, Rules, SourceRoot, UnreadManifest};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::attributes::Attributes;
use crate::expansions::{self, Saving};
use crate::installed::Dependencies;
use crate::keys::{self, KeyTable};
use crate::omitted::Omitted;
use crate::probes::Probes;
use crate::reader::{Reader, Text};
use crate::record::Record;
use crate::roots::Roots;
use crate::store::Store;
use crate::words::{BitSlicedFilters, Needle};
use crate::{Skip, Terms, Trouble, Unread};

/// Room for every [`KeyKind`].
const KEY_KINDS: usize = KeyKind::SharesImports as usize + 1;
/// Slicing the filters costs about as much as this many searches without that.
const SEARCHES_BEFORE_SLICING: usize = 16;

/// One state of a tree. Text and facts are loaded when first needed; if a file has changed by then,
/// it reads as empty and the snapshot [is outdated](Self::is_outdated).
pub struct Snapshot {
    reader: Arc<Reader>,
    store: Arc<Store>,
    /// The workspace's files and the stubs, by path.
    records: Vec<Arc<Record>>,
    /// Skipped source of which the words are known.
    minified: Vec<Arc<Record>>,
    pub(crate) dependencies: Arc<Dependencies>,
    probes: Probes,
    /// By family.
    rules: Vec<OnceLock<Box<dyn Rules>>>,
    pub(crate) unread: OnceLock<Vec<Unread>>,
    unread_manifests: Vec<OnceLock<Vec<UnreadManifest>>>,
    key_tables: [Arc<OnceLock<KeyTable>>; KEY_KINDS],
    /// With the files that it leaves out.
    sliced: OnceLock<(BitSlicedFilters, Vec<FileId>)>,
    searches: AtomicUsize,
    /// The memory that the facts loaded through this snapshot and its forerunners take, roughly.
    loaded_bytes: AtomicUsize,
    no_facts: FileFacts,
    outdated: Arc<Mutex<FxHashSet<String>>>,
    /// The texts that came from git or a draft, and are not on disk.
    unsaved_texts: FxHashMap<String, String>,
}

impl Snapshot {
    pub(crate) fn new(
        reader: Arc<Reader>,
        store: Arc<Store>,
        mut records: Vec<Arc<Record>>,
        omitted: Arc<Omitted>,
        dependencies: Arc<Dependencies>,
    ) -> Self {
        records.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        let mut minified: Vec<_> = records.extract_if(.., |it| it.summary.skip.is_some()).collect();
        minified.retain(|it| !it.words.is_empty());
        Self {
            minified,
            probes: Probes::new(Arc::clone(&reader), omitted),
            dependencies,
            reader,
            store,
            records,
            unread: OnceLock::new(),
            unread_manifests: FAMILIES.iter().map(|_| OnceLock::new()).collect(),
            rules: FAMILIES.iter().map(|_| OnceLock::new()).collect(),
            key_tables: Default::default(),
            sliced: OnceLock::new(),
            searches: AtomicUsize::new(0),
            loaded_bytes: AtomicUsize::new(0),
            no_facts: FileFacts::default(),
            outdated: Arc::default(),
            unsaved_texts: FxHashMap::default(),
        }
    }

    /// Adds what the macros of one file declare in another.
    pub(crate) fn expanded(mut self, earlier: Option<&Self>, saving: Saving) -> Self {
        let expanded = expansions::records(&self, earlier, saving);
        if !expanded.is_empty() {
            expanded.into_iter().for_each(|(file, record)| self.records[file.0 as usize] = record);
            self.rules.fill_with(OnceLock::new);
            self.key_tables = Default::default();
        }
        self
    }

    pub(crate) fn shared_record(&self, file: FileId) -> &Arc<Record> {
        &self.records[file.0 as usize]
    }

    /// Takes over the key tables of an earlier state that still hold, as they do after most edits.
    pub(crate) fn after(mut self, earlier: &Self) -> Self {
        let differing =
            || self.records.iter().zip(&earlier.records).filter(|(new, old)| !Arc::ptr_eq(new, old));
        if self.records.len() == earlier.records.len() {
            for kind in 0..KEY_KINDS {
                let keys = |record: &'_ Record| keys::section(&record.summary.keys, kind).to_owned();
                if differing().all(|(new, old)| keys(new) == keys(old)) {
                    self.key_tables[kind] = Arc::clone(&earlier.key_tables[kind]);
                }
            }
        }
        let kept = self.records.iter().filter_map(|record| record.facts.get());
        Self { loaded_bytes: kept.map(|facts| facts.bytes()).sum::<usize>().into(), ..self }
    }

    pub(crate) fn loaded_bytes(&self) -> usize {
        self.loaded_bytes.load(Ordering::Relaxed)
    }

    /// This tree without the files at `paths`, and with `texts`. Either is outdated if the other is.
    pub(crate) fn replacing(&self, paths: &BTreeSet<String>, texts: Vec<(String, Text)>) -> Self {
        let kept = self.records.iter().filter(|record| !paths.contains(&record.path));
        let kept = kept.map(|record| Arc::clone(record.expansion.as_ref().map_or(record, |it| &it.stored)));
        let attributes = Attributes::read(self.root(), self.records.iter().map(|it| it.path.as_str()));
        let record =
            |(path, text): &(String, Text)| Record::of_text(path.clone(), text, attributes.language(path)).0;
        let mut records: Vec<Arc<Record>> = texts.par_iter().map(record).map(Arc::new).collect();
        records.retain(|record| record.summary.skip.is_none());
        records.extend(kept.chain(self.minified.iter().cloned()));
        Self {
            outdated: Arc::clone(&self.outdated),
            unsaved_texts: texts.into_iter().map(|(path, text)| (path, text.text)).collect(),
            ..Self::new(
                Arc::clone(&self.reader),
                Arc::clone(&self.store),
                records,
                Arc::clone(self.omitted()),
                Arc::clone(&self.dependencies),
            )
        }
        .expanded(Some(self), Saving::Off)
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Text {
        self.reader.decode(bytes)
    }

    /// What a source file of the tree is about.
    pub fn terms(&self, file: FileId) -> Option<Terms<'_>> {
        Terms::unpack(&self.record(file).terms)
    }

    /// The folder that paths are relative to.
    pub fn root(&self) -> &Path {
        self.reader.root()
    }

    pub(crate) fn roots(&self) -> &Roots {
        &self.reader.roots
    }

    /// The file that holds the cache, or why nothing is being saved.
    pub fn cache(&self) -> Result<&Path, String> {
        self.store.failure().map_or_else(|| Ok(self.store.path().unwrap_or(Path::new(""))), Err)
    }

    /// One more than the highest [`FileId`] of the workspace and the stubs.
    pub fn file_count(&self) -> usize {
        self.records.len()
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
        self.record(file).summary.trouble.as_ref()
    }

    /// What no ignore rule covers but is left out all the same, by path. A folder's ends in `/`.
    pub fn skipped(&self) -> &[(String, Skip)] {
        &self.omitted().skipped
    }

    pub(crate) fn omitted(&self) -> &Arc<Omitted> {
        &self.probes.omitted
    }

    /// The families of languages that the tree has, by their position in `FAMILIES`.
    pub fn families(&self) -> BTreeSet<usize> {
        self.records.iter().filter(|it| it.root.is_workspace()).filter_map(|it| it.family).collect()
    }

    /// The manifests of some families that could not be followed, by path.
    pub fn unread_manifests(&self, families: BTreeSet<usize>) -> Vec<&UnreadManifest> {
        let unread = families.into_iter().flat_map(|family| {
            self.unread_manifests[family].get_or_init(|| self.rules_of(family).unread_manifests(self))
        });
        BTreeSet::from_iter(unread).into_iter().collect()
    }

    /// The folders in which the workspace's languages find installed packages, by path.
    #[doc(hidden)]
    pub fn installations(&self) -> BTreeSet<Installation> {
        self.families().into_iter().flat_map(|family| self.rules_of(family).installations(self)).collect()
    }

    pub(crate) fn rules_of(&self, family: usize) -> &dyn Rules {
        self.rules[family].get_or_init(FAMILIES[family].rules).as_ref()
    }

    /// Whether something could not be read, which may pass without any change to it.
    pub(crate) fn has_unreadable(&self) -> bool {
        self.skipped().iter().any(|(_, skip)| matches!(skip, Skip::Unreadable(_)))
    }

    /// Whether something that was asked for, and that no sweep covers, has since been made, changed or removed.
    pub(crate) fn has_changed_outside(&self) -> bool {
        !self.dependencies.are_unchanged() || !self.probes.are_unchanged()
    }

    /// The paths of the minified source files that may contain `name`, with as few errors as
    /// [`files_that_may_contain`](Self::files_that_may_contain) makes.
    pub fn minified_that_may_contain(&self, name: &str) -> impl Iterator<Item = &str> {
        let needle = Needle::new(name);
        self.minified.iter().filter(move |it| needle.may_be_in(&it.words)).map(|it| it.path.as_str())
    }

    /// The text of a minified source file.
    pub fn minified_text(&self, path: &str) -> Option<String> {
        self.text_of(self.minified.iter().find(|it| it.path == path)?)
    }

    /// The files of the tree that may contain `name`, as a whole word or between the underscores of a
    /// longer one, ascending. None that does is missing; a few that do not may be there.
    pub fn files_that_may_contain(&self, name: &str) -> Vec<FileId> {
        let needle = Needle::new(name);
        if self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_BEFORE_SLICING {
            return self
                .numbered()
                .filter(|(_, it)| needle.may_be_in(&it.words))
                .map(|(file, _)| file)
                .collect();
        }
        let (sliced, rest) = self
            .sliced
            .get_or_init(|| BitSlicedFilters::new(self.numbered().map(|(file, it)| (file, &it.words[..]))));
        let mut files = sliced.find(&needle);
        files.extend(rest.iter().filter(|&&file| needle.may_be_in(&self.record(file).words)));
        files.sort_unstable();
        files
    }

    /// The names of the symbols that a file defines, without loading its facts.
    pub fn defined_names(&self, file: FileId) -> impl Iterator<Item = &str> {
        keys::unpack(&self.record(file).summary.keys, KeyKind::Defines)
    }

    /// Whether a file turned out to have changed since the snapshot was made. What was worked out
    /// from it must then be thrown away, and the question asked again after a refresh.
    pub fn is_outdated(&self) -> bool {
        !self.outdated().is_empty()
    }

    pub(crate) fn outdated_paths(&self) -> FxHashSet<String> {
        self.outdated().clone()
    }

    fn outdated(&self) -> MutexGuard<'_, FxHashSet<String>> {
        self.outdated.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, file: FileId) -> &Record {
        match self.records.get(file.0 as usize) {
            Some(record) => record,
            None => self.dependencies.record(file).expect("a handle belongs to the snapshot that gave it"),
        }
    }

    fn text_of(&self, record: &Record) -> Option<String> {
        if let Some(text) = self.unsaved_texts.get(&record.path) {
            return Some(text.clone());
        }
        let text = self.reader.read(&record.path).ok().filter(|text| text.hash == record.summary.hash);
        if text.is_none() {
            self.outdated().insert(record.path.clone());
        }
        text.map(|text| text.text)
    }

    fn numbered(&self) -> impl Iterator<Item = (FileId, &Record)> {
        (0..).map(FileId).zip(self.records.iter().map(Arc::as_ref))
    }
}

impl Project for Snapshot {
    fn facts(&self, file: FileId) -> &FileFacts {
        let record = self.record(file);
        if let Some(facts) = record.facts.get() {
            return facts;
        }
        // Once a file has read as empty it must stay so here, or its handles would change meaning.
        if record.family.is_none() || self.outdated().contains(&record.path) {
            return &self.no_facts;
        }
        match self.store.facts(record).or_else(|| record.lower(&self.text(file)?).ok()?) {
            Some(facts) => record.facts.get_or_init(|| {
                self.loaded_bytes.fetch_add(facts.bytes(), Ordering::Relaxed);
                Box::new(facts)
            }),
            None => &self.no_facts,
        }
    }

    fn path(&self, file: FileId) -> &str {
        &self.record(file).path
    }

    fn source_root(&self, file: FileId) -> SourceRoot {
        if Dependencies::owns(file) {
            SourceRoot::complete(RootKind::Dependency)
        } else {
            self.record(file).root
        }
    }

    fn is_prelude(&self, file: FileId) -> bool {
        self.source_root(file).is_stub
    }

    fn dependency_file(&self, path: &str) -> Option<FileId> {
        self.file(path).or_else(|| {
            let path = self.dependencies.locate(path)?.path;
            self.file(&path).or_else(|| self.dependencies.join(&path))
        })
    }

    fn other_roots(&self) -> &[String] {
        self.roots().others()
    }

    fn installed(&self) -> &dyn Installed {
        &*self.dependencies
    }

    fn file(&self, path: &str) -> Option<FileId> {
        let position = self.records.binary_search_by(|record| record.path.as_str().cmp(path));
        position.ok().map(|position| FileId(position as u32))
    }

    fn files_under(&self, prefix: &str) -> Vec<FileId> {
        let start = self.records.partition_point(|record| record.path.as_str() < prefix);
        let count = self.records[start..].partition_point(|record| record.path.starts_with(prefix));
        (start as u32..(start + count) as u32).map(FileId).collect()
    }

    fn files_with_key(&self, kind: KeyKind, key: &str) -> Arc<[FileId]> {
        self.key_tables[kind as usize].get_or_init(|| KeyTable::new(&self.records, kind)).get(key)
    }

    fn keys(&self, kind: KeyKind) -> Vec<(String, Vec<FileId>)> {
        let mut files_by_key: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for (file, record) in self.numbered() {
            keys::unpack(&record.summary.keys, kind)
                .for_each(|key| files_by_key.entry(key).or_default().push(file));
        }
        let mut all: Vec<_> = files_by_key.into_iter().map(|(key, files)| (key.to_owned(), files)).collect();
        all.sort_unstable();
        all
    }

    fn keys_of(&self, file: FileId, kind: KeyKind) -> Vec<&str> {
        keys::unpack(&self.record(file).summary.keys, kind).collect()
    }

    fn text(&self, file: FileId) -> Option<String> {
        self.text_of(self.record(file))
    }

    fn rules(&self, file: FileId) -> Option<&dyn Rules> {
        Some(self.rules_of(self.record(file).family?))
    }

    fn manifest(&self, path: &str) -> Option<String> {
        if let Some(file) = self.file(path) {
            return self.text(file);
        }
        let destination = self.probes.follow(path)?;
        match self.file(&destination.path) {
            Some(file) => self.text(file),
            None => self.probes.text(&destination),
        }
    }

    fn subfolders(&self, folder: &str) -> Vec<String> {
        self.probes.subfolders(folder)
    }

    fn link_target(&self, path: &str) -> Option<String> {
        let destination = self.probes.follow(path)?;
        destination.is_through_link.then_some(destination.path)
    }
}
