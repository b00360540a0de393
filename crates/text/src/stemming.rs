//! A light stemmer for English. Every distinct word of every file passes here, which rules out a full one.

/// A lower-case word without its endings, so that `validator`, `validated` and `validation` meet.
pub fn stem(word: &str) -> &str {
    // Only ASCII is taken off, so the stem ends between characters.
    &word[..stem_bytes(word.as_bytes()).len()]
}

/// [`stem`] for UTF-8 that may have been cut short.
pub fn stem_bytes(mut word: &[u8]) -> &[u8] {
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

#[cfg(test)]
mod tests {
    use super::stem;

    #[test]
    fn endings_go_unless_too_little_would_stay() {
        let words =
            ["validator", "validation", "queries", "query", "mapping", "maps", "user", "use", "cafés"];
        assert_eq!(
            words.map(stem),
            ["validat", "validat", "quer", "quer", "map", "map", "user", "use", "café"]
        );
    }
}
