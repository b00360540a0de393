//! The words of names and descriptions, in a form that can be compared.

use crowfly_text::{for_each_part, stem};

const COMMON: &str = "a about all an and any are as at be by can could do does for from has have how i if in into is \
    it its me my need of on or our please should so some that the their them then there these this those to want \
    was we what which will with would you your";

/// The parts of `getFileInfo`, `get_file-info` or a sentence, in lower case. Digits stay with their
/// letters, because `s3` and `k8s` are the names of products here.
pub(crate) fn parts(text: &str) -> Vec<String> {
    let mut parts = Vec::<String>::new();
    for_each_part(text, |offset, part| {
        let continues = match (text[..offset].bytes().next_back(), part.as_bytes()) {
            (Some(before), [b'0'..=b'9', ..]) => before.is_ascii_alphabetic(),
            (Some(before), [b'a'..=b'z', ..]) => before.is_ascii_digit(),
            _ => false,
        };
        match parts.last_mut() {
            Some(last) if continues => last.push_str(&part.to_lowercase()),
            _ => parts.push(part.to_lowercase()),
        }
    });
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

#[cfg(test)]
mod tests {
    use super::{parts, stems};

    #[test]
    fn names_and_sentences_can_be_compared() {
        assert_eq!(
            parts("listS3Buckets k8s-getHTTPLog_2"),
            ["list", "s3", "buckets", "k8s", "get", "http", "log", "2"]
        );
        assert_eq!(stems("Please list all the directories"), stems("list_directory"));
    }
}
