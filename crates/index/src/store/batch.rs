//! Indexed files on their way into a segment.

use std::sync::Arc;

use super::segment::{Content, Segment};
use super::{Known, Place};
use crate::record::Record;
use crate::stamp::Stamp;

/// A batch is what a kill can lose, and each is one more read for every lookup. So they start light, and grow
/// with what has been done: quickly up to the usual weight, and slowly from there.
const LEAST_WEIGHT: u64 = 4 << 20;
const USUAL_WEIGHT: u64 = 32 << 20;
const MOST_WEIGHT: u64 = 96 << 20;
const SLOW_GROWTH: u64 = 16;
const MOST_FILES: usize = 1 << 15;

#[derive(Default)]
pub(crate) struct Batch {
    files: Vec<(Option<Stamp>, Record, Content)>,
    weight: u64,
    /// The weight of the earlier batches.
    done: u64,
}

impl Batch {
    pub(crate) fn push(&mut self, stamp: Option<Stamp>, record: Record, content: Content) {
        self.weight += content.weight;
        self.files.push((stamp, record, content));
    }

    pub(crate) fn is_full(&self) -> bool {
        let usual = self.done.clamp(LEAST_WEIGHT, USUAL_WEIGHT);
        self.files.len() >= MOST_FILES || self.weight >= usual.max(self.done / SLOW_GROWTH).min(MOST_WEIGHT)
    }

    /// Makes a segment of the files so far, which `keep` may put somewhere other than memory.
    pub(crate) fn finish(&mut self, keep: impl FnOnce(Segment) -> Arc<Segment>) -> Vec<Known> {
        if self.files.is_empty() {
            return Vec::new();
        }
        self.done += std::mem::take(&mut self.weight);
        // Neighbours share words and are asked for together.
        self.files.sort_by_cached_key(|(_, record, _)| record.path.clone());
        let (records, contents): (Vec<_>, Vec<_>) =
            self.files.drain(..).map(|(stamp, record, content)| ((stamp, record), content)).unzip();
        let segment = keep(Segment::of(&contents));
        let known = |((stamp, record), row)| {
            Known::new(
                stamp,
                Arc::new(Record { place: Some(Place { segment: Arc::clone(&segment), row }), ..record }),
            )
        };
        records.into_iter().zip(0..).map(known).collect()
    }
}
