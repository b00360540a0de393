//! Which segments are worth writing again as one, now that edits have left them small or mostly outdated.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Known;
use super::segment::Segment;

/// A segment is small under this weight, or under this share of the whole.
const LEAST_WEIGHT: u64 = 2 << 20;
const LEAST_SHARE: u64 = 64;
/// Each segment costs every lookup one read.
const MOST_SMALL: usize = 8;

/// A segment, and how many of its rows are current.
pub(super) struct Usage {
    pub(super) segment: Arc<Segment>,
    current: usize,
}

impl Usage {
    fn weight(&self) -> u64 {
        self.segment.layout.weight * self.current as u64 / self.segment.rows() as u64
    }
}

/// The segments of some files, by id.
pub(super) fn usages(known: &[Known]) -> FxHashMap<u64, Usage> {
    let mut usages = FxHashMap::default();
    for segment in known.iter().filter_map(|it| Some(&it.record.place.as_ref()?.segment)) {
        let new = || Usage { segment: Arc::clone(segment), current: 0 };
        usages.entry(segment.id()).or_insert_with(new).current += 1;
    }
    usages
}

pub(super) fn chosen(known: &[Known]) -> Vec<Arc<Segment>> {
    let all = usages(known);
    let least = LEAST_WEIGHT.max(all.values().map(Usage::weight).sum::<u64>() / LEAST_SHARE);
    let (mut chosen, mut small): (Vec<Usage>, Vec<Usage>) =
        all.into_values().partition(|it| it.current * 2 < it.segment.rows());
    small.retain(|it| it.weight() < least);
    if small.len() > MOST_SMALL {
        small.sort_by_key(Usage::weight);
        // One that outweighs the rest waits, or every few edits would copy it again.
        let outweighs = |all: &[Usage]| {
            all.last().map(Usage::weight) > Some(all.iter().map(Usage::weight).sum::<u64>() / 2)
        };
        while small.len() > MOST_SMALL / 2 && outweighs(&small) {
            small.pop();
        }
        chosen.append(&mut small);
    }
    chosen.into_iter().map(|it| it.segment).collect()
}
