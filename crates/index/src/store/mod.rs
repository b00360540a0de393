//! The files that carry an index from one process to the next.
//!
//! | File | Has |
//! |---|---|
//! | `index-WRITER` | The *base*: a [catalog] of the whole tree |
//! | `index-WRITER.overlay` | A catalog of the files that have changed since. Once it is long, a new base replaces both |
//! | `index-WRITER.ID` | A [segment], with all else that is known of some files |
//!
//! Opening reads only the catalogs. Every file is written whole and then renamed into place, and each entry is true
//! of the version that it names, whoever wrote it and whenever. So processes need no locks. They take over each other's
//! entries, and whatever one of them loses to another, to a kill or to damage is indexed again.

mod batch;
mod catalog;
mod merging;
mod postings;
mod segment;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io};

use rustc_hash::FxHashMap;

pub(crate) use self::batch::Batch;
pub(crate) use self::postings::Row;
pub(crate) use self::segment::{Content, Damage, Segment};
use crate::caches;
use crate::checked_file::UNFINISHED;
use crate::record::Record;
use crate::stamp::{Glance, Stamp, glance};

const PREFIX: &str = "index-";
const OVERLAY: &str = "overlay";
/// A new base is written when more entries than this, and than this share of all, differ from it.
const MOST_DIFFERENCES: usize = 32;
const MOST_DIFFERING_SHARE: usize = 16;
/// Until then a file that no catalog names may be one that another process is about to name.
const ORPHAN_AGE: Duration = Duration::from_secs(10 * 60);

/// A record with the stamp that its file had when it was last compared.
#[derive(Clone)]
pub(crate) struct Known {
    pub(crate) stamp: Option<Stamp>,
    pub(crate) record: Arc<Record>,
    is_in_base: bool,
}

impl Known {
    pub(crate) fn new(stamp: Option<Stamp>, record: Arc<Record>) -> Self {
        Self { stamp, record, is_in_base: false }
    }

    pub(crate) fn path(&self) -> &str {
        &self.record.path
    }
}

/// Where the content of a record is.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) segment: Arc<Segment>,
    pub(crate) row: Row,
}

/// The base of a store, and whether it can be written.
#[derive(Default)]
pub(crate) struct Status {
    pub(crate) path: PathBuf,
    failure: Mutex<Option<String>>,
}

impl Status {
    /// Why nothing is being saved, if so.
    pub(crate) fn failure(&self) -> MutexGuard<'_, Option<String>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct Store {
    pub(crate) status: Arc<Status>,
    /// The tree's. None if there is no cache folder.
    root: Option<PathBuf>,
    writer: u64,
    /// Those that this process has read or written, and not yet removed.
    segments: FxHashMap<u64, Arc<Segment>>,
    /// The catalogs as they were when last read or written.
    seen: [Glance; 2],
    /// How many entries the base has, if there is one.
    base_length: Option<usize>,
    /// Whether something is known that no catalog says.
    pub(crate) has_news: bool,
}

impl Store {
    /// Reads nothing yet. A new store starts from the newest among the caches of `siblings`.
    pub(crate) fn open(
        cache: Option<&Path>,
        root: &Path,
        siblings: impl FnOnce() -> Vec<PathBuf>,
        writer: u64,
    ) -> Self {
        let Some(cache) = cache else {
            let failure = Some("there is no cache folder".to_owned()).into();
            return Self { status: Arc::new(Status { failure, ..Status::default() }), ..Self::default() };
        };
        let (folder, name) = (caches::folder_of(cache, root), format!("{PREFIX}{writer:016x}"));
        let status = Arc::new(Status { path: folder.join(&name), ..Status::default() });
        let store = Self { status, root: Some(root.to_owned()), writer, ..Self::default() };
        if store.write(|| tempfile::tempfile_in(&folder)).is_some() && !store.status.path.exists() {
            // One that is in use elsewhere may refuse; it goes next time.
            files_in(&folder, PREFIX)
                .filter(|it| !is_named(it, &name))
                .for_each(|it| _ = fs::remove_file(it));
            let folders = siblings().into_iter().map(|it| caches::folder_of(cache, &it));
            let newest = folders.filter_map(|it| Some((glance(&it.join(&name))?.1, it))).max();
            // Its stamps fit no file here, so each is compared by content. What cannot be linked is indexed.
            for file in newest.iter().flat_map(|(_, sibling)| files_in(sibling, &name)) {
                let _ = fs::hard_link(&file, folder.join(file.file_name().unwrap_or_default()));
            }
        }
        store
    }

    pub(crate) fn has_damage(&self) -> bool {
        self.segments.values().any(|it| it.is_damaged())
    }

    /// Takes from `known` what is damaged, and adds what the catalogs say if they have changed. It is by path.
    pub(crate) fn update(&mut self, known: &mut Vec<Known>) {
        if self.has_damage() {
            // Damage seldom comes alone, and each piece that is found later costs a question another attempt.
            self.segments.retain(|_, it| !it.is_damaged() && it.check().is_ok());
            known.retain(|it| it.record.place.as_ref().is_some_and(|it| !it.segment.is_damaged()));
        }
        let seen = self.catalogs().map(|it| glance(&it));
        if self.root.is_none() || std::mem::replace(&mut self.seen, seen) == seen {
            return;
        }
        let [base, overlay] =
            self.catalogs().map(|path| catalog::read(&path, self.writer, |it| self.segment(it)));
        self.base_length = base.as_ref().map(|(_, length)| *length);
        let [mut base, overlay] = [base, overlay].map(|it| it.unwrap_or_default().0);
        base.iter_mut().for_each(|it| it.is_in_base = true);
        let saved = merged(base, overlay, |_, newer| newer);
        known.iter_mut().for_each(|it| it.is_in_base = false);
        // Where two processes have indexed the same, they settle on one copy.
        *known = merged(saved, std::mem::take(known), |saved, own| match own.stamp {
            _ if saved.record.version != own.record.version => own,
            Some(_) if own.stamp != saved.stamp => Known::new(own.stamp, saved.record),
            _ => saved,
        });
    }

    /// Saves a batch as a segment. If that fails, it stays in memory.
    pub(crate) fn add(&mut self, batch: &mut Batch) -> Vec<Known> {
        batch.finish(|segment| {
            let segment =
                Arc::new(self.write(|| segment.save(&self.path_of(segment.id()))).unwrap_or(segment));
            self.segments.insert(segment.id(), Arc::clone(&segment));
            self.has_news = true;
            segment
        })
    }

    /// Saves what is known so far, for the next process to go on from.
    pub(crate) fn save_overlay(&mut self, known: &[Known]) {
        let [_, overlay] = self.catalogs();
        let mut differing = Vec::from_iter(known.iter().filter(|it| !it.is_in_base));
        differing.sort_by_key(|it| it.path());
        self.write(|| catalog::write(&overlay, self.writer, differing.into_iter()));
        self.seen[1] = glance(&overlay);
    }

    /// Saves the whole tree, which is by path, and removes what it no longer needs.
    pub(crate) fn save(&mut self, known: &mut [Known]) {
        if !self.has_news && !self.needs_base(known) {
            return;
        }
        self.adopt(known);
        self.merge(known);
        self.has_news = false;
        let used = merging::usages(known);
        // Another process may have removed a segment, and one that could not be written may be by now.
        let mut missing = used.values().filter(|it| !self.path_of(it.segment.id()).exists());
        if missing.all(|it| self.write(|| it.segment.save(&self.path_of(it.segment.id()))).is_some()) {
            if self.needs_base(known) { self.save_base(known) } else { self.save_overlay(known) }
        }
        let unused =
            Vec::from_iter(self.segments.extract_if(|id, _| !used.contains_key(id)).map(|(id, _)| id));
        if self.root.is_some() && self.status.failure().is_none() {
            self.remove(&unused);
        }
    }

    /// Takes the copies that another process has saved meanwhile, and no file that `known` lacks.
    fn adopt(&mut self, known: &mut [Known]) {
        if self.catalogs().map(|it| glance(&it)) == self.seen {
            return;
        }
        let mut all = known.to_vec();
        self.update(&mut all);
        for own in known {
            if let Ok(position) = all.binary_search_by_key(&own.path(), Known::path) {
                *own = all[position].clone();
            }
        }
    }

    fn needs_base(&self, known: &[Known]) -> bool {
        let same = known.iter().filter(|it| it.is_in_base).count();
        let most = MOST_DIFFERENCES.max(known.len() / MOST_DIFFERING_SHARE);
        self.base_length.is_none_or(|length| length.max(known.len()) - same > most)
    }

    fn save_base(&mut self, known: &mut [Known]) {
        let [base, overlay] = self.catalogs();
        if self.write(|| catalog::write(&base, self.writer, known.iter())).is_some() {
            let _ = fs::remove_file(overlay);
            known.iter_mut().for_each(|it| it.is_in_base = true);
            (self.base_length, self.seen) = (Some(known.len()), [glance(&base), None]);
        }
    }

    fn merge(&mut self, known: &mut [Known]) {
        let (mut batch, mut moved) = (Batch::default(), Vec::new());
        for segment in merging::chosen(known) {
            let Ok(mut contents) = segment.contents() else { continue };
            for Known { stamp, record, .. } in &*known {
                if let Some(place) = record.place.as_ref().filter(|it| it.segment.id() == segment.id()) {
                    let content = std::mem::take(&mut contents[usize::from(place.row)]);
                    batch.push(*stamp, Record::new(record.path.clone(), record.summary.clone()), content);
                }
                if batch.is_full() {
                    moved.extend(self.add(&mut batch));
                }
            }
        }
        for new in moved.into_iter().chain(self.add(&mut batch)) {
            if let Ok(position) = known.binary_search_by_key(&new.path(), Known::path) {
                known[position] = new;
            }
        }
    }

    /// Removes some segments, and what processes that were killed or overtaken have left.
    fn remove(&self, unused: &[u64]) {
        unused.iter().for_each(|&id| _ = fs::remove_file(self.path_of(id)));
        let kept = Vec::from_iter(self.segments.keys().map(|&id| self.path_of(id)).chain(self.catalogs()));
        let is_old = |path: &Path| glance(path).and_then(|(_, it)| it.elapsed().ok()) > Some(ORPHAN_AGE);
        let files =
            files_in(&self.folder(), "").filter(|it| is_named(it, PREFIX) || is_named(it, UNFINISHED));
        files.filter(|it| !kept.contains(it) && is_old(it)).for_each(|it| _ = fs::remove_file(it));
    }

    fn segment(&mut self, layout: segment::Layout) -> Option<Arc<Segment>> {
        if !self.segments.contains_key(&layout.id) {
            self.segments.insert(layout.id, Arc::new(Segment::open(layout, self.path_of(layout.id))?));
        }
        self.segments.get(&layout.id).cloned()
    }

    /// Runs a write and notes how it went. `clean` may have removed the folder.
    fn write<T>(&self, write: impl FnOnce() -> io::Result<T>) -> Option<T> {
        let outcome = caches::create(&self.folder(), self.root.as_ref()?).and_then(|()| write());
        *self.status.failure() = outcome.as_ref().err().map(|it| it.kind().to_string());
        outcome.ok()
    }

    fn folder(&self) -> PathBuf {
        self.status.path.with_file_name("")
    }

    fn catalogs(&self) -> [PathBuf; 2] {
        [self.status.path.clone(), self.status.path.with_extension(OVERLAY)]
    }

    fn path_of(&self, segment: u64) -> PathBuf {
        self.status.path.with_extension(format!("{segment:016x}"))
    }
}

/// Two lists that are by path as one. `choose` settles a path that both have.
fn merged(left: Vec<Known>, right: Vec<Known>, choose: impl Fn(Known, Known) -> Known) -> Vec<Known> {
    if right.is_empty() {
        return left;
    }
    let (mut all, mut left) = (Vec::with_capacity(left.len() + right.len()), left.into_iter().peekable());
    for next in right {
        all.extend(std::iter::from_fn(|| left.next_if(|it| it.path() < next.path())));
        all.push(match left.next_if(|it| it.path() == next.path()) {
            Some(other) => choose(other, next),
            None => next,
        });
    }
    all.extend(left);
    all
}

fn files_in<'s>(folder: &Path, start: &'s str) -> impl Iterator<Item = PathBuf> + use<'s> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .filter(move |it| is_named(it, start))
}

fn is_named(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(start))
}
