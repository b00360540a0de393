//! Which files may contain a name: one Bloom filter for each file.
//!
//! A *part* is a run of ASCII letters and digits, or one character beyond ASCII. A filter holds every
//! part of its text, and every pair of parts that only underscores separate. So it finds `amount` in
//! `amount__gt`, and `net_amount` in `old_net_amount`, and never misses a whole word.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// Together these make about one file in four hundred a false candidate.
const BITS_PER_TERM: usize = 13;
const PROBES: u32 = 6;

/// The filter for a text.
pub(crate) fn filter(text: &str) -> Vec<u8> {
    let mut terms = FxHashSet::with_capacity_and_hasher(text.len().min(1 << 18) / 32, Default::default());
    for_each_term(text, |term| {
        terms.insert(term);
    });
    let mut filter = vec![0; (terms.len() * BITS_PER_TERM).div_ceil(8).max(8)];
    for term in terms {
        for (byte, mask) in probes(term, filter.len()) {
            filter[byte] |= mask;
        }
    }
    filter
}

/// A name to look for.
pub(crate) struct Needle(Vec<u64>);

impl Needle {
    pub(crate) fn new(name: &str) -> Self {
        let mut terms = Vec::new();
        for_each_term(name, |term| terms.push(term));
        // Pairs come after their parts and are rarer, so they rule a file out sooner.
        terms.reverse();
        Self(terms)
    }

    pub(crate) fn may_be_in(&self, filter: &[u8]) -> bool {
        let has = |&term: &u64| probes(term, filter.len()).all(|(byte, mask)| filter[byte] & mask != 0);
        !filter.is_empty() && self.0.iter().all(has)
    }
}

fn probes(term: u64, bytes: usize) -> impl Iterator<Item = (usize, u8)> {
    let (start, step) = (term as u32, (term >> 32) as u32);
    (0..PROBES).map(move |probe| {
        let bit = (u64::from(start.wrapping_add(probe.wrapping_mul(step))) * (bytes as u64 * 8)) >> 32;
        (bit as usize / 8, 1 << (bit % 8))
    })
}

fn for_each_term(text: &str, mut visit: impl FnMut(u64)) {
    let bytes = text.as_bytes();
    let mut previous: Option<u64> = None;
    let mut position = 0;
    while position < bytes.len() {
        let start = position;
        position += 1;
        if bytes[start].is_ascii_alphanumeric() {
            while position < bytes.len() && bytes[position].is_ascii_alphanumeric() {
                position += 1;
            }
            let part = xxh3_64(&bytes[start..position]);
            visit(part);
            if let Some(previous) = previous.replace(part) {
                visit(previous.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ part);
            }
        } else if bytes[start] != b'_' {
            previous = None;
            if !bytes[start].is_ascii() {
                position = text.ceil_char_boundary(position);
                visit(xxh3_64(&bytes[start..position]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Needle, filter};

    #[test]
    fn finds_whole_words_and_parts_of_longer_names() {
        let filter = filter("old_net_amount = rows$.filter(price__gt=1)  # （金额）größe\n__init__");
        for name in
            ["old_net_amount", "net_amount", "amount", "price", "rows$", "金额", "größe", "__init__", "_"]
        {
            assert!(Needle::new(name).may_be_in(&filter), "{name}");
        }
        for name in ["Amount", "amoun", "old_amount", "数量"] {
            assert!(!Needle::new(name).may_be_in(&filter), "{name}");
        }
    }
}
