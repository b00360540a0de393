//! Shows the Bash grammar a semicolon in `for name do`, which needs none.

pub(super) fn with_separators(text: &str) -> Vec<u8> {
    let mut shown = text.as_bytes().to_vec();
    for end in memchr::memmem::find_iter(text.as_bytes(), " do") {
        let before = text[..end].trim_end_matches(crate::words::is_letter);
        if before.len() < end
            && before.ends_with("for ")
            && !text[end + " do".len()..].starts_with(crate::words::is_letter)
        {
            shown[end] = b';';
        }
    }
    shown
}
