//! Valid code that the grammar takes for an error, and what it is shown instead.

use memchr::memmem::find_iter;

use crate::words::{is_letter, parenthesised_length};

/// Changes `shown`, a copy of `text`, without moving anything.
pub(super) fn disguise(text: &str, shown: &mut [u8]) {
    let words = |word: &'static str| {
        let starts = find_iter(text.as_bytes(), word).filter(|&start| !text[..start].ends_with(is_letter));
        starts.map(move |start| (start, &text[start + word.len()..]))
    };
    // `async` is an ordinary name unless a function follows.
    for (start, rest) in words("async") {
        if rest.trim_start().starts_with(|it| ",;:?.=&|^)]}!".contains(it)) || rest.starts_with(" is ") {
            shown[start] = b'A';
        }
    }
    // A range variable may be called `_`.
    for (start, _) in words("from _ in").chain(words("join _ in")) {
        shown[start + "from ".len()] = b'x';
    }
    // The type in `is (int, int?)[] pairs` passes for a positional pattern, which has the same names.
    for (_, rest) in words("is ").chain(words("not ")) {
        let Some(length) = parenthesised_length(rest).filter(|&it| rest[it..].starts_with("[]")) else {
            continue;
        };
        let tuple = &mut shown[text.len() - rest.len()..][..length + "[]".len()];
        tuple.iter_mut().filter(|it| b"?[]".contains(it)).for_each(|it| *it = b' ');
    }
}
