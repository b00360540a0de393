//! Mending a file in mid-edit or mid-merge, in a language with braces, so that the damage stays local.
//!
//! One bracket or quote too many or too few misplaces all that follows it. Indentation shows which one
//! it is. The mended text has every token at its old offset; a caller keeps it only if it parses better.

use std::ops::Range;

const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
/// More than this is no edit in progress, and not worth a second parse.
const MOST_UNCLOSED: usize = 32;

/// What a single quote starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Apostrophe {
    Character,
    String,
}

/// A bracket, or the first token of a line.
#[derive(Clone, Copy)]
struct Mark {
    offset: usize,
    byte: u8,
    /// That of its line; for a brace, the least of its statement's lines.
    indent: usize,
    starts_line: bool,
    /// The end of the token before it.
    gap_start: usize,
}

/// The text without conflict markers, and with its brackets and quotes paired. None if it needs nothing.
pub(crate) fn mended(text: &[u8], apostrophe: Apostrophe) -> Option<Vec<u8>> {
    let mut bytes = without_conflict_markers(text);
    let marks = marks(&mut bytes, apostrophe);
    let count = |wanted| marks.iter().filter(|it| it.byte == wanted).count();
    let surplus = |closer| count(closer).saturating_sub(count(opener_of(closer)));
    let mut surplus_braces = surplus(b'}');
    // For each mark that opens a bracket, the position of the one that closes it.
    let (mut closers, mut open) = (vec![None; marks.len()], Vec::<usize>::new());
    for (position, mark) in marks.iter().enumerate() {
        match mark.byte {
            b'(' | b'[' | b'{' => open.push(position),
            b')' | b']' | b'}' => {
                let is_aligned =
                    |it: &Mark| !mark.starts_line || mark.byte != b'}' || it.indent <= mark.indent;
                let is_partner =
                    |&it: &usize| marks[it].byte == opener_of(mark.byte) && is_aligned(&marks[it]);
                // A bracket is closed near its opening, and no other bracket reaches out of a block.
                let reach = open
                    .iter()
                    .rev()
                    .take(8)
                    .take_while(|&&it| mark.byte == b'}' || marks[it].byte != b'{')
                    .count();
                let depth = open.iter().rev().take(reach).position(is_partner).map(|it| open.len() - 1 - it);
                let is_early = |depth: usize| {
                    mark.byte == b'}' && mark.starts_line && marks[open[depth]].indent < mark.indent
                };
                match depth.filter(|&depth| surplus_braces == 0 || !is_early(depth)) {
                    Some(depth) => {
                        closers[open[depth]] = Some(position);
                        open.truncate(depth);
                    }
                    None => {
                        surplus_braces = surplus_braces.saturating_sub((mark.byte == b'}').into());
                        bytes[mark.offset] = b' ';
                    }
                }
            }
            _ => {}
        }
    }
    let is_unclosed = |&it: &usize| b"([{".contains(&marks[it].byte) && closers[it].is_none();
    let unclosed: Vec<usize> = (0..marks.len()).rev().filter(is_unclosed).collect();
    if unclosed.len() > MOST_UNCLOSED {
        return None;
    }
    for position in unclosed {
        close(&mut bytes, &marks[position..], |inner| closers[position + inner].map(|it| it - position));
    }
    (bytes != text).then_some(bytes)
}

pub(crate) fn without_conflict_markers(text: &[u8]) -> Vec<u8> {
    let mut bytes = text.to_vec();
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker.as_bytes())) {
            line.fill(b' ');
        }
    }
    bytes
}

/// Closes the bracket that `marks` start with, in the white space where its indented lines end.
fn close(bytes: &mut [u8], marks: &[Mark], closer_of: impl Fn(usize) -> Option<usize>) {
    let (opener, mut position) = (marks[0], 1);
    while let Some(mark) = marks.get(position)
        && !(mark.starts_line && mark.indent <= opener.indent || opener.byte == b'(' && mark.byte == b'{')
    {
        position = closer_of(position).unwrap_or(position) + 1;
    }
    // What is open at the end of the file misplaces nothing.
    let Some(next) = marks.get(position) else { return };
    let gap = (next.gap_start..next.offset).take_while(|&at| bytes[at] != b'/');
    // Some languages need the line break as much as the bracket, so a brace takes its place only at need.
    let usable =
        gap.filter(|&at| bytes[at].is_ascii_whitespace() && (bytes[at] != b'\n' || opener.byte == b'{'));
    match usable.min_by_key(|&at| bytes[at] == b'\n') {
        Some(at) => bytes[at] = if opener.byte == b'(' { b')' } else { opener.byte + 2 },
        None => bytes[opener.offset] = b' ',
    }
}

fn opener_of(closer: u8) -> u8 {
    if closer == b')' { b'(' } else { closer - 2 }
}

/// Also blanks each quote that nothing closes.
fn marks(bytes: &mut [u8], apostrophe: Apostrophe) -> Vec<Mark> {
    let (mut marks, mut offset, mut line_start) = (Vec::new(), 0, Some(0));
    let (mut indent, mut statement_indent, mut gap_start) = (0, None::<usize>, 0);
    while let Some(&byte) = bytes.get(offset) {
        let rest = &bytes[offset..];
        let past = |from: usize, end: &[u8]| {
            memchr::memmem::find(&rest[from..], end).map_or(rest.len(), |it| from + it + end.len())
        };
        let length = match rest {
            [b'/', b'/', ..] | [b'#', b'a'..=b'z', ..] if byte == b'/' || line_start == Some(offset) => {
                past(0, b"\n").max(2) - 1
            }
            [b'/', b'*', ..] => past(2, b"*/"),
            _ if byte.is_ascii_whitespace() => {
                line_start = if byte == b'\n' { Some(offset + 1) } else { line_start };
                1
            }
            _ => {
                let starts_line = line_start.take().inspect(|start| indent = offset - start).is_some();
                let least = statement_indent.map_or(indent, |it| it.min(indent));
                statement_indent = (!b"{};".contains(&byte)).then_some(least);
                if starts_line || b"()[]{}".contains(&byte) {
                    marks.push(Mark {
                        offset,
                        byte,
                        indent: if byte == b'{' { least } else { indent },
                        starts_line,
                        gap_start,
                    });
                }
                let length = match rest {
                    [b'"', b'"', b'"', ..] => past(3, b"\"\"\""),
                    [b'`', ..] => past(1, b"`"),
                    [b'\'', b'\\', _, ..] | [b'\'', _, b'\'', ..] if apostrophe == Apostrophe::Character => {
                        past(2 + usize::from(rest[1] == b'\\'), b"'")
                    }
                    [b'"' | b'\'', ..] if byte == b'"' || apostrophe == Apostrophe::String => {
                        string_length(rest).unwrap_or_else(|| {
                            bytes[offset] = b' ';
                            1
                        })
                    }
                    _ => 1,
                };
                gap_start = offset + length;
                length
            }
        };
        offset += length;
    }
    marks
}

/// A string may run over several lines only if the quote that ends it is the odd one of its line too.
fn string_length(text: &[u8]) -> Option<usize> {
    let quotes_in = |range: Range<usize>| {
        let mut is_escaped = false;
        range.filter(move |&at| {
            let is_quote = text[at] == text[0] && !is_escaped;
            is_escaped = text[at] == b'\\' && !is_escaped;
            is_quote
        })
    };
    let end = quotes_in(1..text.len()).next()?;
    let Some(line) = memchr::memrchr(b'\n', &text[..end]) else { return Some(end + 1) };
    let line_end = memchr::memchr(b'\n', &text[end..]).map_or(text.len(), |it| end + it);
    (text[0] == b'"' && quotes_in(line..line_end).count() % 2 == 1).then_some(end + 1)
}
