//! What a source file is about: its words as a search by meaning counts them.
//!
//! A *term* is the hash of a stem. `parseHttpDates` has the terms of `parse`, `http` and `date`, and
//! one for the whole name, which `parse_http_date` shares. A file keeps that last one only for the
//! names that it defines, which halves its terms. Scripts without spaces have a term for each pair of
//! neighbouring characters.

use crowfly_facts::FileFacts;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// A longer run of letters is data, not a name.
const LONGEST_WORD: usize = 80;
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
        Self((xxh3_64(stem(&buffer[..length])) >> (32 + NAME_BITS + TEXT_BITS)) as u32)
    }
}

/// Takes off English endings, so that `validator`, `validated` and `validation` meet. Every distinct
/// word of every file passes here, which rules out a full stemmer.
fn stem(mut word: &[u8]) -> &[u8] {
    const ENDINGS: [&[&[u8]]; 3] =
        [&[b"s"], &[b"ing", b"ed", b"ion", b"er", b"or"], &[b"ie", b"e", b"y", b"i"]];
    for (step, endings) in ENDINGS.into_iter().enumerate() {
        let shortest = if step == 1 { 4 } else { 3 };
        let mut stems = endings.iter().filter_map(|ending| word.strip_suffix(*ending));
        word = stems.find(|stem| stem.len() >= shortest).unwrap_or(word);
    }
    match word {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() => &word[..word.len() - 1],
        _ => word,
    }
}

fn is_unspaced(character: char) -> bool {
    character >= '\u{2e80}' && character.is_alphanumeric()
}

/// Visits each word of a text with its offset: a name, or two characters of a script without spaces.
pub fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(usize, &'t str)) {
    let bytes = text.as_bytes();
    let is_ascii_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut position = 0;
    while let Some(gap) = bytes[position..].iter().position(|byte| is_ascii_word(byte) || !byte.is_ascii()) {
        let start = position + gap;
        position = start + bytes[start..].iter().take_while(|byte| is_ascii_word(byte)).count();
        if bytes.get(position).is_some_and(|byte| !byte.is_ascii()) {
            let rest = &text[position..];
            let is_letter = |it: char| it == '_' || it.is_alphanumeric() && !is_unspaced(it);
            position += rest.len() - rest.trim_start_matches(is_letter).len();
        }
        if position > start {
            if position - start <= LONGEST_WORD {
                visit(start, &text[start..position]);
            }
            continue;
        }
        position = text.ceil_char_boundary(start + 1);
        if text[start..].starts_with(is_unspaced) {
            if text[position..].starts_with(is_unspaced) {
                visit(start, &text[start..text.ceil_char_boundary(position + 1)]);
            } else if !text[..start].ends_with(is_unspaced) {
                visit(start, &text[start..position]);
            }
        }
    }
}

/// The parts of a name, split at underscores, changes of case and digits.
pub fn parts_of(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches('_');
        let bytes = rest.as_bytes();
        let is_boundary = |&at: &usize| {
            let (before, here) = (bytes[at - 1], bytes[at]);
            // The `s` of `URLs` starts no word.
            let starts_word = || match bytes[at + 1..] {
                [b's'] | [b's', b'_' | b'A'..=b'Z', ..] => false,
                [next, ..] => next.is_ascii_lowercase(),
                [] => false,
            };
            here == b'_'
                || before.is_ascii_digit() != here.is_ascii_digit()
                || here.is_ascii_uppercase() && (!before.is_ascii_uppercase() || starts_word())
        };
        let (part, after) = rest.split_at((1..bytes.len()).find(is_boundary).unwrap_or(bytes.len()));
        rest = after;
        (!part.is_empty()).then_some(part)
    })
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
    use super::{Term, for_each_word, parts_of};

    #[test]
    fn names_split_and_endings_meet() {
        assert_eq!(
            Vec::from_iter(parts_of("__parseHTTPDate_v2URLs")),
            ["parse", "HTTP", "Date", "v", "2", "URLs"]
        );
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

    #[test]
    fn scripts_without_spaces_are_read_in_pairs() {
        let mut words = Vec::new();
        for_each_word("größe=计算金额total，税", |_, word| words.push(word));
        assert_eq!(words, ["größe", "计算", "算金", "金额", "total", "税"]);
    }
}
