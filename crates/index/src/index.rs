//! Bringing what is known of a tree up to date.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crowfly_languages::{FAMILIES, language_of};
use crowfly_resolve::PRELUDE_ROOT;
use encoding_rs::{Encoding, UTF_8};
use xxhash_rust::xxh3::xxh3_64;

use crate::attributes::Attributes;
use crate::expansions::Saving;
use crate::ignore_file::IGNORE_FILES;
use crate::installed::{Dependencies, SharedFacts};
use crate::loaded::{Loaded, MOST_LOADED_BYTES};
use crate::omitted::Omitted;
use crate::reader::Reader;
use crate::restless::Restless;
use crate::root::{canonical, worktrees};
use crate::roots::Roots;
use crate::snapshot::Shared;
use crate::stamp::Stamp;
use crate::store::{Known, Store};
use crate::stubs::Stub;
use crate::tree::Tree;
use crate::update::Update;
use crate::walk::Listing;
use crate::watch::{Listener, Verdict, Watch};
use crate::{Error, Snapshot, caches};

/// The stack of a thread that lowers or resolves, both of which recurse. Untouched stack costs address space only.
#[doc(hidden)]
pub const STACK_BYTES: usize = 256 << 20;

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
    shared: Arc<Shared>,
    store: Store,
    cache: Option<PathBuf>,
    /// By path.
    known: Vec<Known>,
    restless: Restless,
    trees: Vec<Tree>,
    installed: Arc<SharedFacts>,
    latest: Option<Arc<Snapshot>>,
    /// A digest of the versions that the latest snapshot has.
    digest: u64,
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
        let cache = options.cache.as_deref();
        cache.inspect(|it| caches::prune(it));
        let writer = xxh3_64([env!("CROWFLY_CODE_STAMP"), encoding.name()].concat().as_bytes());
        let store = Store::open(cache, &root, || worktrees(&root), writer);
        let own_cache = cache.map(|it| caches::folder_of(it, &root));
        let others = others.iter().filter_map(|it| canonical(it).ok().or(std::path::absolute(it).ok()));
        let roots = Roots::new(root, others.collect());
        let trees =
            roots.all().map(|(folder, prefix)| Tree::new(folder, prefix, own_cache.clone())).collect();
        let (reader, status) = (Arc::new(Reader { roots, encoding }), Arc::clone(&store.status));
        Ok(Self {
            shared: Arc::new(Shared { reader, status, loaded: Loaded::default() }),
            store,
            cache: cache.and_then(|cache| canonical(cache).ok()),
            known: Vec::new(),
            restless: Restless::default(),
            trees,
            installed: Arc::new(SharedFacts::new(cache, writer)),
            latest: None,
            digest: 0,
        })
    }

    /// The folder that paths are relative to.
    pub fn root(&self) -> &Path {
        self.shared.reader.root()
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
        if let Some(latest) = self.latest.as_mut().filter(|it| it.loaded_bytes() > MOST_LOADED_BYTES) {
            *latest = Arc::new(latest.fork());
        }
        // A new snapshot reads afresh whatever has changed outside the sweep.
        if let Some(latest) = self.latest.take_if(|it| !it.is_outdated() && it.has_changed_outside()) {
            self.latest = Some(self.snapshot(Arc::clone(latest.omitted()), Some(&latest)));
        }
        match (self.verdict(), &self.latest) {
            (Verdict::Unchanged, Some(latest)) if self.is_sound(latest) && !latest.has_unreadable() => {
                Ok(Arc::clone(latest))
            }
            _ => self.sweep(progress),
        }
    }

    fn is_sound(&self, snapshot: &Snapshot) -> bool {
        !snapshot.is_outdated() && !self.store.has_damage()
    }

    fn verdict(&mut self) -> Verdict {
        let matters = |path: &str| {
            self.known.binary_search_by_key(&path, Known::path).is_ok()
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
        let is_sound = latest.as_ref().is_some_and(|it| self.is_sound(it));
        let list = || {
            let mut listings = self.trees.iter_mut().map(|tree| tree.sweep(self.cache.as_deref()));
            listings.try_fold(Listing::default(), |all, listing| Ok::<_, Error>(all.merge(listing?)))
        };
        let (listing, ()) = rayon::join(list, || self.store.update(&mut self.known));
        let Listing { files, mut omitted, .. } = listing?;
        self.update(files, latest.as_deref(), &mut omitted, progress);
        let skips = self.known.iter().filter_map(|it| Some((it.record.summary.skip.clone()?, it.path())));
        omitted.skipped.extend(skips.map(|(skip, path)| (path.to_owned(), skip)));
        omitted.sort();
        let omitted = Arc::new(omitted);
        let digest = self.known.iter().fold(0, |digest: u64, it| digest.wrapping_add(it.record.version));
        let is_same = std::mem::replace(&mut self.digest, digest) == digest;
        let snapshot = match latest {
            Some(latest) if is_sound && is_same && *latest.omitted() == omitted => latest,
            earlier => self.snapshot(omitted, earlier.as_deref()),
        };
        self.latest = Some(Arc::clone(&snapshot));
        Ok(snapshot)
    }

    /// Makes what is known that of `files` and their stubs, and saves it.
    fn update(
        &mut self,
        files: Vec<(String, Option<Stamp>)>,
        latest: Option<&Snapshot>,
        omitted: &mut Omitted,
        progress: &mut dyn FnMut(Progress),
    ) {
        // A snapshot can find that a file differs although its stamp does not.
        let doubted = latest.map(Snapshot::outdated_paths).unwrap_or_default();
        if !doubted.is_empty() {
            self.restless.prolong();
        }
        let attributes = Attributes::read(self.root(), files.iter().map(|(path, _)| path.as_str()));
        let mut known = std::mem::take(&mut self.known);
        let old_stubs = known.drain(stubs_in(&known)).collect();
        let (reader, store, restless) = (&*self.shared.reader, &mut self.store, &mut self.restless);
        let (loaded, skipped) = (&self.shared.loaded, &mut omitted.skipped);
        let mut update = Update { reader, loaded, store, restless, doubted, skipped };
        known = update.run(known, files, &attributes, progress);
        // Only now is it known which languages the tree has.
        let stubs = update.run(old_stubs, stubs_for(&known), &Attributes::default(), &mut |_| {});
        known.splice(stubs_in(&known), stubs);
        self.store.save(&mut known);
        self.restless.retain(known.iter().map(|it| it.record.version));
        self.known = known;
    }

    fn snapshot(&self, omitted: Arc<Omitted>, earlier: Option<&Snapshot>) -> Arc<Snapshot> {
        let records = self.known.iter().map(|known| Arc::clone(&known.record)).collect();
        // An installed file that differs although its stamp does not is among the outdated ones.
        let dependencies = match earlier.filter(|it| !it.is_outdated()) {
            Some(earlier) => earlier.dependencies().renewed(),
            None => Dependencies::new(Arc::clone(&self.shared.reader), Arc::clone(&self.installed)),
        };
        let (shared, held) = (Arc::clone(&self.shared), self.restless.texts.clone());
        Arc::new(
            Snapshot::new(shared, records, omitted, Arc::new(dependencies), held)
                .expanded(earlier, Saving::On),
        )
    }
}

/// Where the stubs are, or belong, in a list by path.
fn stubs_in(known: &[Known]) -> std::ops::Range<usize> {
    let start = known.partition_point(|it| it.path() < PRELUDE_ROOT);
    start..start + known[start..].partition_point(|it| it.path().starts_with(PRELUDE_ROOT))
}

/// The stubs of the languages that some files have.
fn stubs_for(files: &[Known]) -> Vec<(String, Option<Stamp>)> {
    let sources = files.iter().map(|it| &it.record).filter(|it| it.language.is_some());
    let mut families = BTreeSet::new();
    families.extend(sources.filter_map(|it| it.family));
    // Kotlin has builtins in Java's prelude, and so needs all of Java's stubs.
    let builtins = families.iter().flat_map(|&it| (FAMILIES[it].rules)().dialect().builtins);
    families.extend(Vec::from_iter(builtins.filter_map(|it| Some(language_of(it)?.0))));
    let stubs = Stub::all().filter(|stub| families.contains(&stub.family));
    stubs.map(|stub| ([PRELUDE_ROOT, stub.name].concat(), Some(Stamp::FIXED))).collect()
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
        assert!(!defines_c(&old));
        assert!(old.text(old.file("a.ts").unwrap()).is_none() && old.is_outdated());
    }
}
