//! The words by which a file is found.
//!
//! A *part* is a run of ASCII letters and digits, or one character beyond ASCII. A file is listed under every
//! part of its text, and under every pair of parts that only underscores separate. So a search finds `amount` in
//! `amount__gt`, and `net_amount` in `old_net_amount`, and never misses a whole word.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a part or a pair.
pub(crate) type Word = u32;

/// The words of a file's text, and of the names that it uses without spelling them, each once.
pub(crate) fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Vec<Word> {
    let mut words = FxHashSet::default();
    for text in texts {
        words.reserve(text.len().min(1 << 18) / 32);
        visit(text, |word, _| _ = words.insert(word));
    }
    words.into_iter().collect()
}

/// The words that a file has if it contains some name.
pub(crate) struct Needle(pub(crate) Vec<Word>);

impl Needle {
    pub(crate) fn new(name: &str) -> Self {
        let (mut parts, mut pairs) = (Vec::new(), Vec::new());
        visit(name, |word, sort| if sort == Sort::Pair { pairs.push(word) } else { parts.push(word) });
        // A pair is rarer than its parts, and implies them.
        Self(if pairs.is_empty() { parts } else { pairs })
    }

    /// `words` ascend.
    pub(crate) fn may_be_in(&self, words: &[Word]) -> bool {
        self.0.iter().all(|it| words.binary_search(it).is_ok())
    }
}

#[derive(PartialEq, Eq)]
enum Sort {
    Part,
    Pair,
}

fn visit(text: &str, mut visit: impl FnMut(Word, Sort)) {
    let bytes = text.as_bytes();
    let mut visit = |hash: u64, sort| visit((hash >> 32) as Word, sort);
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
            visit(part, Sort::Part);
            if let Some(previous) = previous.replace(part) {
                visit(previous.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ part, Sort::Pair);
            }
        } else if bytes[start] != b'_' {
            previous = None;
            if !bytes[start].is_ascii() {
                position = text.ceil_char_boundary(position);
                visit(xxh3_64(&bytes[start..position]), Sort::Part);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Needle, of};

    #[test]
    fn finds_whole_words_and_parts_of_longer_names() {
        let mut words = of(["old_net_amount = rows$.filter(price__gt=1)  # （金额）größe\n__init__"]);
        words.sort_unstable();
        for name in
            ["old_net_amount", "net_amount", "amount", "price", "rows$", "金额", "größe", "__init__", "_"]
        {
            assert!(Needle::new(name).may_be_in(&words), "{name}");
        }
        for name in ["Amount", "amoun", "old_amount", "数量"] {
            assert!(!Needle::new(name).may_be_in(&words), "{name}");
        }
    }
}
