//! Splitting text into words, and names into parts.

/// A run of more bytes than this is data, not a name in source code.
pub const LONGEST_WORD: usize = 80;

fn is_unspaced(character: char) -> bool {
    character >= '\u{2e80}' && character.is_alphanumeric()
}

/// Visits each word of a text with its offset: a name, or two characters of a script without spaces.
/// Words past [`LONGEST_WORD`] are left out.
pub fn for_each_word<'t>(text: &'t str, mut visit: impl FnMut(usize, &'t str)) {
    scan(text, |offset, word| {
        if word.len() <= LONGEST_WORD {
            visit(offset, word);
        }
    });
}

/// Visits each [part](parts_of) of each word of a text with its offset, however long the word is.
pub fn for_each_part<'t>(text: &'t str, mut visit: impl FnMut(usize, &'t str)) {
    scan(text, |_, word| {
        parts_of(word).for_each(|part| visit(part.as_ptr().addr() - text.as_ptr().addr(), part));
    });
}

fn scan<'t>(text: &'t str, mut visit: impl FnMut(usize, &'t str)) {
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
            visit(start, &text[start..position]);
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

#[cfg(test)]
mod tests {
    use super::{for_each_part, for_each_word, parts_of};

    #[test]
    fn names_split_at_underscores_case_and_digits() {
        assert_eq!(
            Vec::from_iter(parts_of("__parseHTTPDate_v2URLs")),
            ["parse", "HTTP", "Date", "v", "2", "URLs"]
        );
    }

    #[test]
    fn a_very_long_word_still_has_parts() {
        let text = format!("é getURL_{}", "x".repeat(80));
        let (mut words, mut parts) = (Vec::new(), Vec::new());
        for_each_word(&text, |_, word| words.push(word));
        for_each_part(&text, |offset, part| parts.push((offset, part.len())));
        assert_eq!(words, ["é"]);
        assert_eq!(parts, [(0, 2), (3, 3), (6, 3), (10, 80)]);
    }

    #[test]
    fn scripts_without_spaces_are_read_in_pairs() {
        let mut words = Vec::new();
        for_each_word("größe=计算金额total，税", |_, word| words.push(word));
        assert_eq!(words, ["größe", "计算", "算金", "金额", "total", "税"]);
    }
}
