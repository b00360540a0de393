//! Bringing what is known of a tree up to date.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{env, io, thread};

use crowfly_languages::{FAMILIES, language_of};
use crowfly_resolve::PRELUDE_ROOT;
use encoding_rs::{Encoding, UTF_8};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::attributes::Attributes;
use crate::expansions::Saving;
use crate::ignore_file::IGNORE_FILES;
use crate::installed::{Dependencies, SharedFacts};
use crate::omitted::Omitted;
use crate::reader::Reader;
use crate::record::Record;
use crate::root::{canonical, worktrees};
use crate::roots::Roots;
use crate::stamp::Stamp;
use crate::store::{Change, Known, Place, Store};
use crate::stubs::Stub;
use crate::tree::Tree;
use crate::walk::Listing;
use crate::watch::{Listener, Verdict, Watch};
use crate::{Error, Skip, Snapshot, caches};

/// Parsers and the resolver recurse. Untouched stack costs address space only.
const STACK_BYTES: usize = 256 << 20;
/// The size of one transaction: what a crash can lose, what another process may have to wait for,
/// and what the write-ahead log must hold.
const BATCH_FILES: usize = 256;
const BATCH_BYTES: usize = 4 << 20;
/// Between questions, facts past this are let go. They come back from the store as needed.
const MOST_LOADED_BYTES: usize = 256 << 20;

/// Where caches go and how files are read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The folder that holds the cache of each root. Without one, nothing is saved.
    pub cache: Option<PathBuf>,
    /// The label of the encoding of files without a byte order mark. UTF-8 if there is none.
    pub encoding: Option<String>,
}

impl Options {
    /// What `CROWFLY_CACHE_DIR` and `CROWFLY_ENCODING` say, else the user's cache folder and UTF-8.
    pub fn from_environment() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        Self {
            cache: variable("CROWFLY_CACHE_DIR")
                .map(PathBuf::from)
                .or_else(|| Some(dirs::cache_dir()?.join("crowfly"))),
            encoding: variable("CROWFLY_ENCODING").map(|label| label.to_string_lossy().into_owned()),
        }
    }

    /// Whether anything has begun to index the tree at `root`.
    pub fn has_index(&self, root: &Path) -> bool {
        self.cache.as_ref().is_some_and(|cache| caches::folder_of(cache, root).is_dir())
    }
}

/// How far a refresh has come with the files that it must read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Files read so far.
    pub done: usize,
    /// Files to read in all.
    pub total: usize,
    /// Those of `done` that are indexed with a new content.
    pub indexed: usize,
}

/// The index of one tree, or of several as one.
pub struct Index {
    reader: Arc<Reader>,
    store: Arc<Store>,
    cache: Option<PathBuf>,
    known: FxHashMap<String, Known>,
    trees: Vec<Tree>,
    shared: Arc<SharedFacts>,
    latest: Option<Arc<Snapshot>>,
}

impl Index {
    /// Opens the index of the tree at `root` without looking at the tree. The first call also gives
    /// rayon's global pool the large stacks that lowering and resolving need.
    pub fn open(root: &Path, options: &Options) -> Result<Self, Error> {
        Self::open_with(root, &[], options)
    }

    /// The same with the files of `others` in the workspace too, under their paths from `root`. A folder
    /// that overlaps an earlier one, or is on another drive, is left out.
    pub fn open_with(root: &Path, others: &[PathBuf], options: &Options) -> Result<Self, Error> {
        // It fails only if the pool is running already.
        let _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
        let root = canonical(root)?;
        let encoding = match &options.encoding {
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| Error::Encoding(label.clone()))?,
            None => UTF_8,
        };
        let store_place =
            options.cache.as_deref().ok_or("there is no cache folder".to_owned()).and_then(|cache| {
                caches::prune(cache);
                let folder = caches::folder_of(cache, &root);
                caches::create(&folder, &root).map_err(|error| error.to_string())?;
                let siblings = worktrees(&root).iter().map(|top| caches::folder_of(cache, top)).collect();
                Ok(Place { folder, siblings })
            });
        let (store, known) = Store::open(store_place, encoding.name());
        let others = others.iter().filter_map(|it| canonical(it).ok().or(std::path::absolute(it).ok()));
        let roots = Roots::new(root, others.collect());
        Ok(Self {
            trees: roots.all().map(|(folder, prefix)| Tree::new(folder, prefix)).collect(),
            shared: Arc::new(SharedFacts::new(options.cache.as_deref(), encoding.name())),
            reader: Arc::new(Reader { roots, encoding }),
            store: Arc::new(store),
            cache: options.cache.as_deref().and_then(|cache| canonical(cache).ok()),
            known: known.into_iter().map(|known| (known.record.path.clone(), known)).collect(),
            latest: None,
        })
    }

    /// The folder that paths are relative to.
    pub fn root(&self) -> &Path {
        self.reader.root()
    }

    /// From the next refresh on, tells `listener` when the tree may have changed.
    pub fn watch(&mut self, listener: Listener) {
        let cookies =
            self.cache.as_deref().map(|cache| caches::folder_of(cache, self.root()).join("cookies"));
        for tree in &mut self.trees {
            tree.watch = Some(Watch::new(tree.folder.clone(), cookies.clone(), Arc::clone(&listener)));
        }
    }

    /// Whether the listener is told of changes. It is not if the system has run out of watches.
    pub fn is_watched(&self) -> bool {
        self.trees.iter().all(|tree| tree.watch.as_ref().is_some_and(|watch| !watch.is_refused()))
    }

    /// Refreshes, but only if the watcher has seen a change that matters. For work in the background.
    pub fn catch_up(&mut self, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
        if self.verdict() == Verdict::Changed {
            self.sweep(progress)?;
        }
        Ok(())
    }

    /// The tree as it is now: every write that finished before this call is in the snapshot. While
    /// nothing changes it is the same snapshot, with all that it has loaded.
    pub fn refresh(&mut self, progress: &mut dyn FnMut(Progress)) -> Result<Arc<Snapshot>, Error> {
        if let Some(latest) =
            self.latest.take_if(|it| it.loaded_bytes() > MOST_LOADED_BYTES && !it.is_outdated())
        {
            let loaded = self.known.values_mut().filter(|known| known.record.facts.get().is_some());
            loaded.for_each(|known| known.record = Arc::new(known.record.without_facts()));
            self.latest = Some(self.snapshot(Arc::clone(latest.omitted()), Some(&latest)));
        }
        // A new snapshot reads afresh whatever has changed outside the sweep.
        if let Some(latest) = self.latest.take_if(|it| !it.is_outdated() && it.has_changed_outside()) {
            self.latest = Some(self.snapshot(Arc::clone(latest.omitted()), Some(&latest)));
        }
        match (self.verdict(), &self.latest) {
            (Verdict::Unchanged, Some(latest)) if !latest.is_outdated() && !latest.has_unreadable() => {
                Ok(Arc::clone(latest))
            }
            _ => self.sweep(progress),
        }
    }

    fn verdict(&mut self) -> Verdict {
        let matters = |path: &str| {
            self.known.contains_key(path)
                || self.latest.as_ref().is_some_and(|latest| latest.omitted().skip(path).is_some())
                || IGNORE_FILES.iter().any(|name| path.ends_with(name))
        };
        let verdict = self.trees.iter_mut().map(|tree| tree.verdict(matters)).max();
        match verdict {
            Some(verdict) if self.latest.is_some() || self.trees[0].watch.is_none() => verdict,
            _ => Verdict::Changed,
        }
    }

    fn sweep(&mut self, progress: &mut dyn FnMut(Progress)) -> Result<Arc<Snapshot>, Error> {
        // Taken out, so that a sweep that fails leaves nothing that could pass for current.
        let latest = self.latest.take();
        let mut listing = Listing::default();
        for tree in &mut self.trees {
            listing = listing.merge(tree.sweep(self.cache.as_deref())?);
        }
        let Listing { files, mut omitted, .. } = listing;
        let attributes = Attributes::read(self.root(), files.iter().map(|(path, _)| path.as_str()));
        // A snapshot can find that a file differs although its stamp does not.
        let doubted = latest.as_ref().map(|it| it.outdated_paths()).unwrap_or_default();
        let mut changed = self.forget_all_but(&files, |record| record.root.is_workspace());
        changed |= self.read(self.suspects(files, &attributes, &doubted), &mut omitted.skipped, progress);
        // Only now is it known which languages the tree has.
        let stubs = self.stubs();
        changed |= self.forget_all_but(&stubs, |record| !record.root.is_workspace());
        changed |= self.read(
            self.suspects(stubs, &Attributes::default(), &doubted),
            &mut omitted.skipped,
            &mut |_| {},
        );
        omitted.skipped.extend(
            self.known
                .iter()
                .filter_map(|(path, it)| Some((it.record.summary.skip.clone()?, path)))
                .map(|(skip, path)| (path.clone(), skip)),
        );
        omitted.sort();
        let omitted = Arc::new(omitted);
        let snapshot = match latest {
            Some(latest) if !changed && doubted.is_empty() && *latest.omitted() == omitted => latest,
            earlier => self.snapshot(omitted, earlier.as_deref()),
        };
        self.latest = Some(Arc::clone(&snapshot));
        Ok(snapshot)
    }

    fn snapshot(&self, omitted: Arc<Omitted>, earlier: Option<&Snapshot>) -> Arc<Snapshot> {
        let records = self.known.values().map(|known| Arc::clone(&known.record)).collect();
        let (reader, store) = (Arc::clone(&self.reader), Arc::clone(&self.store));
        // An installed file that differs although its stamp does not is among the outdated ones.
        let dependencies = match earlier.filter(|it| !it.is_outdated()) {
            Some(earlier) => earlier.dependencies.renewed(),
            None => Dependencies::new(Arc::clone(&reader), Arc::clone(&self.shared)),
        };
        let snapshot = Snapshot::new(reader, store, records, omitted, Arc::new(dependencies))
            .expanded(earlier, Saving::On);
        Arc::new(match earlier {
            Some(earlier) => snapshot.after(earlier),
            None => snapshot,
        })
    }

    /// The files that may differ from what is known of them.
    fn suspects(
        &self,
        files: Vec<(String, Option<Stamp>)>,
        attributes: &Attributes,
        doubted: &FxHashSet<String>,
    ) -> Vec<Suspect> {
        let suspect = |(path, stamp): (String, Option<Stamp>)| {
            let attribute = attributes.language(&path);
            let old = self.known.get(&path).filter(|it| it.record.summary.attribute.as_deref() == attribute);
            let is_same =
                stamp.is_some() && old.is_some_and(|it| it.stamp == stamp) && !doubted.contains(&path);
            (!is_same).then(|| Suspect {
                attribute: attribute.map(str::to_owned),
                old: old.cloned(),
                path,
                stamp,
            })
        };
        files.into_iter().filter_map(suspect).collect()
    }

    /// The stubs of the languages that the tree has.
    fn stubs(&self) -> Vec<(String, Option<Stamp>)> {
        let sources = self
            .known
            .values()
            .map(|it| &it.record)
            .filter(|it| it.root.is_workspace() && it.language.is_some());
        let mut families: BTreeSet<usize> = sources.filter_map(|it| it.family).collect();
        // Kotlin has builtins in Java's prelude, and so needs all of Java's stubs.
        let builtins = families.iter().flat_map(|&it| (FAMILIES[it].rules)().dialect().builtins);
        families.extend(Vec::from_iter(builtins.filter_map(|it| Some(language_of(it)?.0))));
        let stubs = Stub::all().filter(|stub| families.contains(&stub.family));
        stubs.map(|stub| ([PRELUDE_ROOT, stub.name].concat(), Some(Stamp::FIXED))).collect()
    }

    /// Forgets the records of one sort that are not among `files`. Returns whether there were any.
    fn forget_all_but(&mut self, files: &[(String, Option<Stamp>)], is_of_sort: fn(&Record) -> bool) -> bool {
        let present: FxHashSet<&str> = files.iter().map(|(path, _)| path.as_str()).collect();
        let gone =
            self.known.extract_if(|path, it| is_of_sort(&it.record) && !present.contains(path.as_str()));
        let removals: Vec<Change> = gone.map(|(path, _)| Change::Remove(path)).collect();
        if !removals.is_empty() {
            self.store.write(&removals);
        }
        !removals.is_empty()
    }

    /// Reads files in parallel while this thread saves them. Returns whether any content differs.
    fn read(
        &mut self,
        files: Vec<Suspect>,
        skipped: &mut Vec<(String, Skip)>,
        progress: &mut dyn FnMut(Progress),
    ) -> bool {
        if files.is_empty() {
            return false;
        }
        let mut state = Progress { done: 0, total: files.len(), indexed: 0 };
        let (sender, receiver) = mpsc::sync_channel(BATCH_FILES);
        let reader = &*self.reader;
        let mut changed = false;
        thread::scope(|scope| {
            scope.spawn(move || {
                files.into_par_iter().with_max_len(16).for_each_with(sender, |sender, file| {
                    // The receiver outlives this thread.
                    let _ = sender.send(examine(reader, file));
                });
            });
            let (mut batch, mut batch_bytes) = (Vec::new(), 0);
            for outcome in receiver {
                state.done += 1;
                if let Outcome::New(Known { record, .. }, _) = &outcome {
                    changed = true;
                    state.indexed += usize::from(record.root.is_workspace() && record.summary.skip.is_none());
                }
                match outcome {
                    Outcome::Same => {}
                    Outcome::Touched(known) => batch.push(remember(&mut self.known, known, None)),
                    Outcome::New(known, facts) => {
                        batch_bytes += facts.as_ref().map_or(0, Vec::len);
                        batch.push(remember(&mut self.known, known, facts));
                    }
                    Outcome::Failed(path, error) => {
                        changed |= self.known.remove(&path).is_some();
                        if error.kind() != io::ErrorKind::NotFound {
                            skipped.push((path, Skip::Unreadable(error.kind().to_string())));
                        }
                    }
                }
                let is_full = batch.len() == BATCH_FILES || batch_bytes > BATCH_BYTES;
                if is_full || state.done == state.total && !batch.is_empty() {
                    self.store.write(&std::mem::take(&mut batch));
                    batch_bytes = 0;
                }
                progress(state);
            }
        });
        changed
    }
}

/// A file that has to be read.
struct Suspect {
    path: String,
    stamp: Option<Stamp>,
    /// Its `linguist-language`.
    attribute: Option<String>,
    /// What is known of it under that attribute.
    old: Option<Known>,
}

enum Outcome {
    Same,
    /// The same content under another stamp.
    Touched(Known),
    New(Known, Option<Vec<u8>>),
    Failed(String, io::Error),
}

fn examine(reader: &Reader, Suspect { path, stamp, attribute, old }: Suspect) -> Outcome {
    let text = match reader.read(&path) {
        Ok(text) => text,
        Err(error) => return Outcome::Failed(path, error),
    };
    match old.filter(|old| old.record.summary.hash == text.hash) {
        Some(old) if old.stamp == stamp => Outcome::Same,
        Some(old) => Outcome::Touched(Known { stamp, ..old }),
        None => {
            let (record, facts) = Record::of_text(path, &text, attribute.as_deref());
            Outcome::New(Known { stamp, record: Arc::new(record) }, facts)
        }
    }
}

fn remember(all: &mut FxHashMap<String, Known>, known: Known, facts: Option<Vec<u8>>) -> Change {
    all.insert(known.record.path.clone(), known.clone());
    Change::Put(known, facts)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crowfly_resolve::Project;
    use tempfile::TempDir;

    use super::*;

    /// The snapshot, and how many files were indexed for it.
    fn refresh(index: &mut Index) -> (Arc<Snapshot>, usize) {
        let mut indexed = 0;
        (index.refresh(&mut |progress| indexed = progress.indexed).unwrap(), indexed)
    }

    fn two_files() -> (TempDir, impl Fn() -> Index) {
        let tree = TempDir::new().unwrap();
        fs::write(tree.path().join("a.ts"), "let a;").unwrap();
        fs::write(tree.path().join("b.ts"), "let b;").unwrap();
        let root = tree.path().to_owned();
        let options = Options { cache: Some(root.join("cache")), encoding: None };
        (tree, move || Index::open(&root, &options).unwrap())
    }

    #[test]
    fn an_edit_costs_one_file_in_this_process_and_the_next() {
        let (tree, open) = two_files();
        let mut index = open();
        let (first, _) = refresh(&mut index);
        assert_eq!(first.files().count(), 2);
        assert!(Arc::ptr_eq(&first, &refresh(&mut index).0));
        fs::write(tree.path().join("a.ts"), "let c;").unwrap();
        assert_eq!(refresh(&mut index).1, 1);
        assert_eq!(refresh(&mut open()).1, 0);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_watched_tree_is_swept_only_after_a_change_that_matters() {
        let (tree, open) = two_files();
        fs::write(tree.path().join(".gitignore"), "*.log").unwrap();
        fs::write(tree.path().join("a.log"), "").unwrap();
        let mut index = open();
        index.watch(Arc::new(|| {}));
        refresh(&mut index);
        refresh(&mut index);
        fs::write(tree.path().join("a.log"), "ignored").unwrap();
        assert_eq!(index.verdict(), Verdict::Unchanged);
        fs::write(tree.path().join("a.ts"), "let c;").unwrap();
        assert_eq!(index.verdict(), Verdict::Changed);
    }

    #[test]
    fn a_snapshot_never_takes_the_facts_of_a_newer_version() {
        let (tree, open) = two_files();
        let (old, _) = refresh(&mut open());
        fs::write(tree.path().join("a.ts"), "let c;").unwrap();
        let (new, _) = refresh(&mut open());
        let defines_c = |it: &Snapshot| !it.facts(it.file("a.ts").unwrap()).named("c").is_empty();
        assert!(defines_c(&new) && !new.is_outdated());
        assert!(!defines_c(&old) && old.is_outdated());
    }
}
