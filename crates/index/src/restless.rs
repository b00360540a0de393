//! Files that change while they are being asked about, such as a growing log.
//!
//! An answer reads its lines from the files, and starts again if one differs from what was indexed. That would never
//! end for a file that keeps changing. So after the first time, the text of whatever changes is *held* in memory.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::stamp::{Glance, glance};

/// How long after the last sign of such a file texts are held.
const DURATION: Duration = Duration::from_secs(60);
const MOST_BYTES: usize = 128 << 20;

/// The text of a file as it was indexed.
pub(crate) struct Held {
    pub(crate) text: String,
    /// Taken before the text was read.
    seen: Glance,
}

impl Held {
    /// Whether the file has been written since.
    pub(crate) fn is_behind(&self, file: &Path) -> bool {
        self.seen != glance(file)
    }
}

#[derive(Default)]
pub(crate) struct Restless {
    since: Option<Instant>,
    /// By the version of their record.
    pub(crate) texts: FxHashMap<u64, Arc<Held>>,
    bytes: usize,
}

impl Restless {
    /// Starts holding texts, or goes on for longer.
    pub(crate) fn prolong(&mut self) {
        self.since = Some(Instant::now());
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.since.is_some_and(|it| it.elapsed() < DURATION)
    }

    pub(crate) fn hold(&mut self, version: u64, text: String, seen: Glance) {
        if self.bytes + text.len() <= MOST_BYTES {
            self.bytes += text.len();
            self.texts.insert(version, Arc::new(Held { text, seen }));
        }
    }

    /// Lets go of all but the current versions, and of those too once the time is over.
    pub(crate) fn retain(&mut self, current: impl Iterator<Item = u64>) {
        let mut earlier = std::mem::take(&mut self.texts);
        if self.is_holding() {
            self.texts.extend(current.filter_map(|it| earlier.remove_entry(&it)));
        }
        self.bytes = self.texts.values().map(|it| it.text.len()).sum();
    }
}
