//! Reading the arguments of a call from its text, where facts do not keep what is needed.

use std::ops::Range;

use crowfly_resolve::FileId;

use crate::View;

/// A call that is longer than this is not read.
const LONGEST: usize = 1 << 16;

/// What stands between one bracket and its partner.
pub(crate) struct Bracketed {
    /// The parts between commas, without the space around them.
    pub(crate) parts: Vec<Range<usize>>,
    /// The byte after the closing bracket.
    pub(crate) end: usize,
}

/// The brackets that open at the byte `start`, if any do.
pub(crate) fn bracketed(view: &View<'_>, file: FileId, start: usize) -> Option<Bracketed> {
    let (text, facts) = (&view.source(file).text, view.facts(file));
    let bytes = text.as_bytes();
    bytes.get(start).filter(|byte| matches!(byte, b'(' | b'['))?;
    let (mut parts, mut part, mut depth, mut position) = (Vec::new(), None::<Range<usize>>, 0, start);
    while position < bytes.len().min(start + LONGEST) {
        let (at, byte) = (position, bytes[position]);
        position += 1;
        if byte.is_ascii_whitespace() || facts.in_comment(at as u32) {
            continue;
        }
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b'"' | b'\'' | b'`' => position = string_end(bytes, at).unwrap_or(position),
            _ => {}
        }
        if depth == 0 || depth == 1 && byte == b',' {
            parts.extend(part.take());
        } else if at > start {
            part.get_or_insert(at..at).end = position;
        }
        if depth == 0 {
            return Some(Bracketed { parts, end: position });
        }
    }
    None
}

/// The content of the first string in a piece of source.
pub(crate) fn first_string(text: &str) -> Option<&str> {
    let start = text.find(['"', '\'', '`'])?;
    text.get(start + 1..string_end(text.as_bytes(), start)? - 1)
}

/// The byte after the string that opens at `start`. A quote that its line does not close opens none.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut position = start + 1;
    loop {
        match *bytes.get(position)? {
            byte if byte == bytes[start] => return Some(position + 1),
            b'\n' if bytes[start] != b'`' => return None,
            b'\\' => position += 2,
            _ => position += 1,
        }
    }
}
