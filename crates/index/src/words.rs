//! Which files may contain a name: one Bloom filter for each file.
//!
//! A *part* is a run of ASCII letters and digits, or one character beyond ASCII. A filter holds every
//! part of its text, and every pair of parts that only underscores separate. So it finds `amount` in
//! `amount__gt`, and `net_amount` in `old_net_amount`, and never misses a whole word.

use crowfly_resolve::FileId;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// Together these make about one file in four hundred a false candidate.
const BITS_PER_TERM: usize = 12;
const PROBES: u32 = 6;

/// The filter for a file's text, and for the names that it uses without spelling them.
pub(crate) fn filter<'t>(texts: impl IntoIterator<Item = &'t str>) -> Vec<u8> {
    let mut terms = FxHashSet::default();
    for text in texts {
        terms.reserve(text.len().min(1 << 18) / 32);
        for_each_term(text, |term| {
            terms.insert(term);
        });
    }
    let least = (terms.len() * BITS_PER_TERM).div_ceil(8).max(8);
    // Few sizes, four for each doubling, so that many filters share a size and can be sliced together.
    let mut filter = vec![0; least.next_multiple_of(1 << (least.ilog2() - 2))];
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

/// The filters of many files, interleaved so that one read probes a whole group.
pub(crate) struct BitSlicedFilters(Vec<Group>);

const GROUP: usize = 64;

/// Files whose filters have one size. A row has the same byte of each.
struct Group {
    files: Vec<FileId>,
    rows: Vec<[u8; GROUP]>,
}

impl BitSlicedFilters {
    /// Returns the files that are not worth a group, too.
    pub(crate) fn new<'f>(filters: impl Iterator<Item = (FileId, &'f [u8])>) -> (Self, Vec<FileId>) {
        let mut filters: Vec<_> = filters.filter(|(_, filter)| !filter.is_empty()).collect();
        filters.sort_by_key(|(_, filter)| filter.len());
        let (mut groups, mut rest) = (Vec::new(), Vec::new());
        for members in
            filters.chunk_by(|left, right| left.1.len() == right.1.len()).flat_map(|it| it.chunks(GROUP))
        {
            let files = members.iter().map(|&(file, _)| file);
            if members.len() < GROUP / 2 {
                rest.extend(files);
                continue;
            }
            let mut rows = vec![[0; GROUP]; members[0].1.len()];
            for (column, (_, filter)) in members.iter().enumerate() {
                rows.iter_mut().zip(*filter).for_each(|(row, &byte)| row[column] = byte);
            }
            groups.push(Group { files: files.collect(), rows });
        }
        (Self(groups), rest)
    }

    /// The files whose filters may have the name, in no order.
    pub(crate) fn find(&self, needle: &Needle) -> Vec<FileId> {
        let mut found = Vec::new();
        for Group { files, rows } in &self.0 {
            let mut passed = [true; GROUP];
            let any_pass = needle.0.iter().all(|&term| {
                for (byte, mask) in probes(term, rows.len()) {
                    passed.iter_mut().zip(&rows[byte]).for_each(|(passes, it)| *passes &= it & mask != 0);
                }
                passed != [false; GROUP]
            });
            if any_pass {
                found.extend(files.iter().zip(passed).filter(|&(_, passes)| passes).map(|(&file, _)| file));
            }
        }
        found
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
    use super::{BitSlicedFilters, FileId, Needle, filter};

    #[test]
    fn sliced_filters_find_what_each_does_alone() {
        let text = |file: u32| {
            (0..file % 7 * 3).map(|it| format!("a{}_b{} ", it * file % 50, it)).collect::<String>()
        };
        let filters: Vec<_> = (0..500).map(|file| (FileId(file), filter([&*text(file)]))).collect();
        let (sliced, rest) = BitSlicedFilters::new(filters.iter().map(|(file, it)| (*file, &it[..])));
        assert!(rest.len() < 200);
        for needle in ["a7", "a0_b0", "a14_b2", "absent", "_"].map(Needle::new) {
            let mut found = sliced.find(&needle);
            found.sort_unstable();
            let having = filters.iter().filter(|(file, it)| !rest.contains(file) && needle.may_be_in(it));
            assert_eq!(found, having.map(|it| it.0).collect::<Vec<_>>());
        }
    }

    #[test]
    fn finds_whole_words_and_parts_of_longer_names() {
        let filter = filter(["old_net_amount = rows$.filter(price__gt=1)  # （金额）größe\n__init__"]);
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
