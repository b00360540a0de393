//! The facts that were used lately, kept decoded for the next question.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crowfly_facts::FileFacts;
use rustc_hash::FxHashMap;

/// Past this, the quarter that has waited longest is let go. Whoever is using some keeps them.
pub(crate) const MOST_LOADED_BYTES: usize = 224 << 20;

#[derive(Default)]
pub(crate) struct Loaded(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// By the version of their record, each with the time of its last use.
    all: FxHashMap<u64, (Arc<FileFacts>, u64)>,
    bytes: usize,
    clock: u64,
}

impl Loaded {
    pub(crate) fn get(
        &self,
        version: u64,
        load: impl FnOnce() -> Option<FileFacts>,
    ) -> Option<Arc<FileFacts>> {
        if let Some(facts) = self.entries().touch(version) {
            return Some(facts);
        }
        let facts = Arc::new(load()?);
        let mut entries = self.entries();
        let clock = entries.clock;
        if entries.all.insert(version, (Arc::clone(&facts), clock)).is_none() {
            entries.bytes += facts.bytes();
        }
        let evicted = entries.evict();
        // Freeing takes a while, and others are waiting.
        drop(entries);
        drop(evicted);
        Some(facts)
    }

    /// Makes room at once, as a file that has been edited is seldom asked about as it was.
    pub(crate) fn forget(&self, version: u64) {
        let mut entries = self.entries();
        if let Some((facts, _)) = entries.all.remove(&version) {
            entries.bytes -= facts.bytes();
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entries {
    fn touch(&mut self, version: u64) -> Option<Arc<FileFacts>> {
        self.clock += 1;
        let (facts, used) = self.all.get_mut(&version)?;
        *used = self.clock;
        Some(Arc::clone(facts))
    }

    fn evict(&mut self) -> Vec<Arc<FileFacts>> {
        let mut evicted = Vec::new();
        if self.bytes > MOST_LOADED_BYTES {
            let mut by_age = Vec::from_iter(self.all.iter().map(|(&version, &(_, used))| (used, version)));
            by_age.sort_unstable();
            for (_, version) in by_age {
                if self.bytes > MOST_LOADED_BYTES / 4 * 3
                    && let Some((facts, _)) = self.all.remove(&version)
                {
                    self.bytes -= facts.bytes();
                    evicted.push(facts);
                }
            }
        }
        evicted
    }
}
