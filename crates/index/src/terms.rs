//! What a source file is about: its words as a search by meaning counts them.
//!
//! A *term* is the hash of a stem. `parseHttpDates` has the terms of `parse`, `http` and `date`, and
//! one for the whole name, which `parse_http_date` shares. A file keeps that last one only for the
//! names that it defines, which halves its terms. Scripts without spaces have a term for each pair of
//! neighbouring characters.

use crowfly_facts::FileFacts;
use crowfly_text::{LONGEST_WORD, for_each_word, parts_of, stem_bytes};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Status and error codes are searched for; the numbers in tables of data are not.
const LONGEST_NUMBER: usize = 5;
/// An entry is a term, then how many defined names have it, then how often the text has it.
const NAME_BITS: u32 = 3;
const TEXT_BITS: u32 = 5;

/// A word, whatever its case and ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// The term of a word, or of a whole name whose parts are run together.
    pub fn of(word: &str) -> Self {
        let mut buffer = [0; LONGEST_WORD];
        let mut length = 0;
        let mut push = |byte| {
            if let Some(slot) = buffer.get_mut(length) {
                *slot = byte;
                length += 1;
            }
        };
        if word.is_ascii() {
            word.bytes().filter(|&byte| byte != b'_').for_each(|byte| push(byte.to_ascii_lowercase()));
        } else {
            word.to_lowercase().bytes().filter(|&byte| byte != b'_').for_each(push);
        }
        Self((xxh3_64(stem_bytes(&buffer[..length])) >> (32 + NAME_BITS + TEXT_BITS)) as u32)
    }
}

/// Visits the terms of a word's parts, and `with_whole` that of the whole if it has several.
pub fn for_each_term(word: &str, with_whole: bool, mut visit: impl FnMut(Term)) {
    if word.len() > LONGEST_NUMBER && word.starts_with(|first: char| first.is_ascii_digit()) {
        return;
    }
    let mut count = 0;
    for part in parts_of(word) {
        count += 1;
        if part.len() > 1 {
            visit(Term::of(part));
        }
    }
    if with_whole && count > 1 {
        visit(Term::of(word));
    }
}

/// The length of the text in words, then an entry for each term, ascending. Each takes four bytes.
pub(crate) fn pack(text: &str, facts: &FileFacts) -> Vec<u8> {
    let mut words: FxHashMap<&str, (u32, u32)> =
        FxHashMap::with_capacity_and_hasher(text.len().min(1 << 18) / 48, Default::default());
    let mut length = 0_u32;
    for_each_word(text, |_, word| {
        length += 1;
        words.entry(word).or_default().1 += 1;
    });
    for (_, definition) in facts.definitions().filter(|&(id, _)| facts.is_symbol(id)) {
        for_each_word(&facts[definition.name], |_, word| words.entry(word).or_default().0 += 1);
    }
    let mut counts = Vec::with_capacity(words.len() * 3);
    for (word, (in_names, in_text)) in words {
        for_each_term(word, in_names > 0, |term| counts.push((term, in_names, in_text)));
    }
    counts.sort_unstable_by_key(|it| it.0);
    let entries = counts.chunk_by(|left, right| left.0 == right.0).map(|run| {
        let in_names = run.iter().map(|it| it.1).sum::<u32>().min((1 << NAME_BITS) - 1);
        let in_text = run.iter().map(|it| it.2).sum::<u32>().min((1 << TEXT_BITS) - 1);
        (run[0].0.0 << NAME_BITS | in_names) << TEXT_BITS | in_text
    });
    let entries: Vec<[u8; 4]> = std::iter::once(length).chain(entries).map(u32::to_le_bytes).collect();
    entries.into_flattened()
}

/// The terms of one source file.
#[derive(Clone, Copy)]
pub struct Terms<'s> {
    /// The number of words in the file.
    pub length: u32,
    entries: &'s [[u8; 4]],
}

/// How often a file has a term. Both counts stop where more would say nothing new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frequency {
    /// In the names of the symbols that it defines.
    pub in_names: u8,
    /// Anywhere: code, comments and strings.
    pub in_text: u8,
}

impl<'s> Terms<'s> {
    pub(crate) fn unpack(packed: &'s [u8]) -> Option<Self> {
        let (length, entries) = packed.as_chunks().0.split_first()?;
        Some(Self { length: u32::from_le_bytes(*length), entries })
    }

    /// How often the file has the term.
    pub fn frequency(self, term: Term) -> Frequency {
        let term_of = |entry: &[u8; 4]| u32::from_le_bytes(*entry) >> (NAME_BITS + TEXT_BITS);
        let Ok(position) = self.entries.binary_search_by_key(&term.0, term_of) else {
            return Frequency::default();
        };
        let counts = self.entries[position][0];
        Frequency { in_names: counts >> TEXT_BITS, in_text: counts & ((1 << TEXT_BITS) - 1) }
    }
}

#[cfg(test)]
mod tests {
    use super::Term;

    #[test]
    fn case_endings_and_underscores_make_no_difference() {
        for (left, right) in [
            ("validator", "Validation"),
            ("queries", "query"),
            ("classes", "class"),
            ("mapping", "maps"),
            ("order_by", "OrderBy"),
        ] {
            assert_eq!(Term::of(left), Term::of(right), "{left}");
        }
        assert_ne!(Term::of("user"), Term::of("use"));
    }
}
