//! Words: those of code that no parser has read, of a name, and of a list.

use std::ops::Range;

use crowfly_facts::{Builder, ExprId, Namespaces, Role};

/// Whether a character may be part of a name.
pub(crate) fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The words within `range`, each with its offset.
pub(crate) fn words(text: &str, range: Range<usize>) -> impl Iterator<Item = (&str, usize)> {
    let parts = text.get(range).unwrap_or_default().split(|letter| !is_letter(letter));
    let words = parts.filter(|part| part.starts_with(|first: char| !first.is_numeric()));
    words.map(move |word| (word, word.as_ptr().addr() - text.as_ptr().addr()))
}

/// Whether a list of names, with a space between them, has this one.
pub fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

/// The word with its first letter in upper case, if that is ASCII.
pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().iter().map(char::to_ascii_uppercase).chain(letters).collect()
}

/// The length of the parentheses that `rest` starts with, if they close soon.
pub(crate) fn parenthesised_length(rest: &str) -> Option<usize> {
    const LONGEST: usize = 1000;
    let mut depth = 1;
    let closes = |byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    rest.strip_prefix('(')?.bytes().take(LONGEST).position(closes).map(|inside| inside + 2)
}

/// Whether an element of HTML has no closing tag.
pub(crate) fn is_void_element(name: &str) -> bool {
    lists("area base br col embed hr img input link meta param source track wbr", name)
}

/// The starts and ends of a name that stop between its words: `Order` and `Impl` in `OrderImpl`. A
/// generator or a macro makes a name by adding to one that it is given.
pub(crate) fn affixes(name: &str) -> impl Iterator<Item = &str> {
    let breaks =
        name.char_indices().filter(|&(at, letter)| at > 0 && (letter.is_uppercase() || letter == '_'));
    let parts = breaks.flat_map(|(at, _)| [&name[..at], name[at..].trim_start_matches('_')]);
    parts.filter(|it| !it.is_empty())
}

/// Makes each word within `range` a possible use of whatever has that name.
pub(crate) fn refer_to_all(builder: &mut Builder, text: &str, range: Range<usize>) {
    for (word, offset) in words(text, range) {
        let role = if text[offset + word.len()..].starts_with('(') { Role::Call } else { Role::Read };
        let anything = builder.member(ExprId::UNKNOWN, word, Namespaces::all());
        builder.refer(word, offset as u32, role, anything, None);
    }
}
