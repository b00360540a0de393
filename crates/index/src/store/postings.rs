//! An inverted index: for each hash, the rows that have it.
//!
//! The first bits of a hash choose a *bucket*, which is a blob of its own, so a lookup reads a few hundred
//! bytes. In a bucket each hash is followed by its rows, as the distance of each from the one before.

use serde::{Deserialize, Serialize};

const PAIRS_PER_BUCKET: usize = 128;
/// Pairs are first dealt into at most this many bits' worth of heaps, which the processor's cache can hold.
const HEAP_BITS: u8 = 8;

/// The position of a file in a segment.
pub(crate) type Row = u16;

/// How a table spreads its hashes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Table {
    /// How many of a hash's first bytes count. At most six.
    width: u8,
    bucket_bits: u8,
}

impl Table {
    pub(super) fn new(width: u8, pairs: usize) -> Self {
        Self { width, bucket_bits: (pairs / PAIRS_PER_BUCKET).next_power_of_two().ilog2() as u8 }
    }

    pub(super) fn buckets(self) -> usize {
        1 << self.bucket_bits
    }

    pub(super) fn bucket_of(self, hash: u64) -> usize {
        first_bits(hash, self.bucket_bits)
    }

    /// Hands each bucket to `write`, in order.
    pub(super) fn build(self, pairs: impl Iterator<Item = (u64, Row)>, mut write: impl FnMut(&[u8])) {
        let heap_bits = self.bucket_bits.min(HEAP_BITS);
        let buckets_per_heap = self.buckets() >> heap_bits;
        let heap = |_| Vec::with_capacity(buckets_per_heap * PAIRS_PER_BUCKET);
        let mut heaps: Vec<Vec<u64>> = (0..1 << heap_bits).map(heap).collect();
        pairs
            .for_each(|(hash, row)| heaps[first_bits(hash, heap_bits)].push(self.cut(hash) | u64::from(row)));
        let (mut bytes, mut steps) = (Vec::new(), Vec::new());
        for (position, mut heap) in heaps.into_iter().enumerate() {
            heap.sort_unstable();
            let mut runs = heap.chunk_by(|&left, &right| self.cut(left ^ right) == 0).peekable();
            for bucket in position * buckets_per_heap..(position + 1) * buckets_per_heap {
                bytes.clear();
                while let Some(run) = runs.next_if(|run| self.bucket_of(run[0]) == bucket) {
                    steps.clear();
                    run.iter().fold(0, |last, &pair| {
                        push_number(&mut steps, usize::from(pair as Row - last));
                        pair as Row
                    });
                    bytes.extend_from_slice(&run[0].to_be_bytes()[..self.width.into()]);
                    push_number(&mut bytes, steps.len());
                    bytes.extend_from_slice(&steps);
                }
                write(&bytes);
            }
        }
    }

    /// The rows of a hash in its bucket, ascending.
    pub(super) fn find(self, bucket: &[u8], hash: u64) -> Vec<Row> {
        let found = self.entries(bucket).find(|&(it, _)| it == self.cut(hash));
        let mut rows = found.map(|(_, rows)| Vec::from_iter(rows)).unwrap_or_default();
        // Two keys of one file may share a hash.
        rows.dedup();
        rows
    }

    /// Each hash of a bucket, with its rows.
    pub(super) fn entries(self, mut bucket: &[u8]) -> impl Iterator<Item = (u64, impl Iterator<Item = Row>)> {
        std::iter::from_fn(move || {
            let hash = bucket
                .split_off(..self.width.into())?
                .iter()
                .rfold(0, |hash, &it| hash >> 8 | u64::from(it) << 56);
            let length = take_number(&mut bucket)?;
            let (mut steps, mut row): (_, Row) = (bucket.split_off(..length)?, 0);
            let rows = std::iter::from_fn(move || {
                row = row.wrapping_add(take_number(&mut steps)? as Row);
                Some(row)
            });
            Some((hash, rows))
        })
    }

    fn cut(self, hash: u64) -> u64 {
        hash & !(u64::MAX >> (8 * self.width))
    }
}

fn first_bits(hash: u64, count: u8) -> usize {
    hash.unbounded_shr(64 - u32::from(count)) as usize
}

/// LEB128.
fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().position(|&it| it < 0x80)? + 1;
    Some(bytes.split_off(..length)?.iter().rfold(0, |number, &it| number << 7 | usize::from(it & 0x7f)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hash_gives_its_rows() {
        let hash = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for (width, last) in [(4, 3), (6, 900), (4, Row::MAX)] {
            let has = |number: u64, row: Row| u64::from(row) % (number * number) == 0;
            let rows = |number| (0..=last).filter(move |&row| has(number, row));
            let pairs = || (1..60).flat_map(|number| rows(number).map(move |row| (hash(number), row)));
            let (table, mut buckets) = (Table::new(width, pairs().count()), Vec::new());
            table.build(pairs(), |bucket| buckets.push(bucket.to_vec()));
            assert_eq!(buckets.len(), table.buckets());
            let find = |number| table.find(&buckets[table.bucket_of(hash(number))], hash(number));
            (1..60).for_each(|number| assert_eq!(find(number), Vec::from_iter(rows(number))));
            assert!(find(60).is_empty());
        }
    }
}
