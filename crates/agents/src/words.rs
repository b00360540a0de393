//! The words of names and descriptions, in a form that can be compared.

const COMMON: &str = "a about all an and any are as at be by can could do does for from has have how i if in into is \
    it its me my need of on or our please should so some that the their them then there these this those to want \
    was we what which will with would you your";

/// The parts of `getFileInfo`, `get_file-info` or a sentence, in lower case.
pub(crate) fn parts(text: &str) -> Vec<String> {
    let (mut parts, mut previous) = (Vec::<String>::new(), ' ');
    for character in text.chars() {
        if character.is_alphanumeric() {
            // Scripts without spaces give a part for each character.
            let is_apart = !previous.is_alphanumeric() || character.max(previous) >= '\u{2e80}';
            match parts.last_mut() {
                Some(part) if !(is_apart || previous.is_lowercase() && character.is_uppercase()) => {
                    part.extend(character.to_lowercase());
                }
                _ => parts.push(character.to_lowercase().collect()),
            }
        }
        previous = character;
    }
    parts
}

/// The stems of the parts that carry meaning.
pub(crate) fn stems(text: &str) -> Vec<String> {
    static SKIPPED: std::sync::LazyLock<std::collections::HashSet<&str>> =
        std::sync::LazyLock::new(|| COMMON.split(' ').collect());
    parts(text).iter().filter(|part| !SKIPPED.contains(part.as_str())).map(|it| stem(it).to_owned()).collect()
}

/// Whether `word` is among the space-separated `words`.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

fn stem(word: &str) -> &str {
    let steps: [(&[&str], usize); 3] = [(&["s"], 3), (&["ing", "ed", "ion"], 3), (&["ie", "e", "y", "i"], 3)];
    let word = steps.iter().fold(word, |word, (endings, shortest)| {
        endings.iter().filter_map(|it| word.strip_suffix(it)).find(|it| it.len() >= *shortest).unwrap_or(word)
    });
    match word.as_bytes() {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() => &word[..word.len() - 1],
        _ => word,
    }
}
