//! How deep oxc will recurse on a text, estimated without parsing it.

use memchr::{memchr, memmem};

const MAX_BRACKETS: usize = 2_000;
const MAX_LEVELS: usize = 100_000;
const BYTES_PER_LEVEL: usize = 4 * 1024;
const BASE_BYTES: usize = 256 * 1024;

/// The bytes of stack that are enough to parse `text`; none if it nests beyond reason.
///
/// Any token may open a level (`!!x`, `a = b = c`, `else if`), which lasts until its bracket closes
/// or its statement or list item ends. Tags are counted apart, because their text may hold anything.
pub(super) fn stack_needed(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut open: Vec<usize> = Vec::new();
    let (mut levels, mut peak, mut tags, mut position) = (0, 0, 0_usize, 0);
    while let Some(&byte) = bytes.get(position) {
        position += 1;
        let rest = &bytes[position..];
        match (byte, rest.first()) {
            (b' ' | b'\t' | b'\r' | b'\n', _) => continue,
            (b'/', Some(b'/')) => position += memchr(b'\n', rest).unwrap_or(rest.len()),
            (b'/', Some(b'*')) => position += memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
            (b'"' | b'\'', _) => position += string_length(rest, byte),
            (b'(' | b'[' | b'{', _) if open.len() == MAX_BRACKETS => return None,
            (b'(' | b'[' | b'{', _) => open.push(levels),
            (b')' | b']' | b'}', _) => levels = open.pop().unwrap_or(levels),
            (b'<', Some(b'/')) | (b'/', Some(b'>')) => tags = tags.saturating_sub(1),
            (b'<', _) => tags += 1,
            _ if is_word(byte) => position += rest.iter().take_while(|&&next| is_word(next)).count(),
            _ => {}
        }
        let ends_item = matches!((byte, rest.first()), (b';' | b',', _) | (b'}', Some(b'\n' | b'\r')));
        if ends_item && !rest.trim_ascii_start().starts_with(b"else") {
            levels = open.last().copied().unwrap_or(0);
        }
        levels += 1;
        peak = peak.max(levels + tags);
    }
    (peak <= MAX_LEVELS).then_some(BASE_BYTES + peak * BYTES_PER_LEVEL)
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Stops at the end of the line, so an apostrophe in a template, a pattern or a tag hides little.
pub(super) fn string_length(rest: &[u8], quote: u8) -> usize {
    let mut length = 0;
    while let Some(&byte) = rest.get(length) {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == quote || byte == b'\n' {
            break;
        }
    }
    length
}
