//! From offsets in a file's text back to its bytes.
//!
//! Facts count in the decoded text, which is UTF-8 without a byte order mark and has `\n` for every CRLF.
//! An edit must leave every other byte as it is, so it cannot just encode the changed text.

use std::borrow::Cow;

use crowfly_facts::Span;
use crowfly_resolve::{FileId, Project};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::Snapshot;
use crate::reader::{self, Text};

/// A file as it is on disk.
pub struct Original {
    bytes: Vec<u8>,
    decoded: Text,
}

/// How the lines of a file end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnds {
    /// All in `\n`, or there is only one line.
    Lf,
    /// All in `\r\n`.
    CrLf,
    /// Some in each.
    Mixed,
}

impl Snapshot {
    /// Reads a file of the tree. None if it no longer has the text that its facts are of.
    pub fn original(&self, file: FileId) -> Option<Original> {
        let bytes = reader::read_bytes(&self.root().join(self.path(file))).ok()?;
        let decoded = self.decode(&bytes);
        (self.text(file)? == decoded.text).then_some(Original { bytes, decoded })
    }
}

impl Original {
    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text that facts count in.
    pub fn text(&self) -> &str {
        &self.decoded.text
    }

    /// The name of its encoding: that of its byte order mark, or else the project's.
    pub fn encoding(&self) -> &'static str {
        self.decoded.encoding.name()
    }

    /// Whether it starts with a byte order mark.
    pub fn has_byte_order_mark(&self) -> bool {
        Encoding::for_bom(&self.bytes).is_some()
    }

    /// How its lines end.
    pub fn line_ends(&self) -> LineEnds {
        match self.decoded.carriage_returns {
            0 => LineEnds::Lf,
            count if count == self.text().matches('\n').count() => LineEnds::CrLf,
            _ => LineEnds::Mixed,
        }
    }

    /// Its bytes with each span of the text replaced, and every other byte kept.
    ///
    /// None if the spans are out of order, overlap or split a character, or if the encoding lacks a new one.
    pub fn edited(&self, edits: &[(Span, &str)]) -> Option<Vec<u8>> {
        let encoding = self.decoded.encoding;
        let offsets = self.byte_offsets(edits.iter().flat_map(|(span, _)| [span.start, span.end]))?;
        let line_end = if self.line_ends() == LineEnds::CrLf { "\r\n" } else { "\n" };
        let (mut bytes, mut text) = (Vec::with_capacity(self.bytes.len()), String::new());
        let (mut bytes_done, mut text_done) = (0, 0);
        for (&(span, new), place) in edits.iter().zip(offsets.chunks_exact(2)) {
            bytes.extend_from_slice(&self.bytes[bytes_done..place[0]]);
            bytes.extend_from_slice(&encode(encoding, &new.replace('\n', line_end)));
            text.extend([self.text().get(text_done..span.start as usize)?, new]);
            (bytes_done, text_done) = (place[1], span.end as usize);
        }
        bytes.extend_from_slice(&self.bytes[bytes_done..]);
        text += self.text().get(text_done..)?;
        (reader::decode(encoding, &bytes).text == text).then_some(bytes)
    }

    /// Where in the bytes some ascending offsets of the text are. The decoder is fed byte by byte,
    /// since only it knows how long a character is.
    fn byte_offsets(&self, offsets: impl Iterator<Item = u32>) -> Option<Vec<usize>> {
        let mut decoder = self.decoded.encoding.new_decoder_without_bom_handling();
        let mut position = Encoding::for_bom(&self.bytes).map_or(0, |(_, length)| length);
        let (mut length, mut is_after_return, mut piece) = (0, false, String::with_capacity(32));
        let mut found = Vec::new();
        for offset in offsets.map(|offset| offset as usize) {
            // A `\r` counts for the whole CRLF, so its `\n` is read before stopping.
            let is_in_line_end = |length: usize, is_after_return| {
                is_after_return && self.text().as_bytes().get(length - 1) == Some(&b'\n')
            };
            while length < offset || is_in_line_end(length, is_after_return) {
                piece.clear();
                let is_last = position + 1 == self.bytes.len();
                _ = decoder.decode_to_string(self.bytes.get(position..=position)?, &mut piece, is_last);
                position += 1;
                for letter in piece.chars() {
                    length += if is_after_return && letter == '\n' { 0 } else { letter.len_utf8() };
                    is_after_return = letter == '\r';
                }
            }
            if length != offset {
                return None;
            }
            found.push(position);
        }
        Some(found)
    }
}

/// `encoding_rs` reads UTF-16 but does not write it.
fn encode<'t>(encoding: &'static Encoding, text: &'t str) -> Cow<'t, [u8]> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, UTF_8, WINDOWS_1252};

    use super::*;

    fn original(encoding: &'static Encoding, bytes: &[u8]) -> Original {
        Original { bytes: bytes.to_vec(), decoded: reader::decode(encoding, bytes) }
    }

    fn renamed(file: &Original, new: &str) -> Option<Vec<u8>> {
        let spans = file.text().match_indices("old").map(|(at, _)| (Span::from(at..at + 3), new));
        file.edited(&Vec::from_iter(spans))
    }

    #[test]
    fn an_edit_keeps_every_other_byte() {
        let cases: [(&Encoding, &[u8], &[u8], LineEnds); 7] = [
            (UTF_8, b"old\n\xc3\xa9 old", b"fresh\n\xc3\xa9 fresh", LineEnds::Lf),
            (UTF_8, b"\xef\xbb\xbfold\r\nold\r\n", b"\xef\xbb\xbffresh\r\nfresh\r\n", LineEnds::CrLf),
            (UTF_8, b"a\r\nb\n\rold\r\r\nold", b"a\r\nb\n\rfresh\r\r\nfresh", LineEnds::Mixed),
            (UTF_8, b"# \xe9t\xe9 \nold", b"# \xe9t\xe9 \nfresh", LineEnds::Lf),
            (WINDOWS_1252, b"\xe9old\xe9", b"\xe9fresh\xe9", LineEnds::Lf),
            (GBK, b"\xd6\xd0old\r\n\xce\xc4", b"\xd6\xd0fresh\r\n\xce\xc4", LineEnds::CrLf),
            (UTF_8, b"\xff\xfe\r\0\n\0o\0l\0d\0", b"\xff\xfe\r\0\n\0f\0r\0e\0s\0h\0", LineEnds::CrLf),
        ];
        for (encoding, before, after, line_ends) in cases {
            let file = original(encoding, before);
            assert_eq!(renamed(&file, "fresh").as_deref(), Some(after), "{:?}", file.text());
            assert_eq!(file.line_ends(), line_ends, "{:?}", file.text());
        }
    }

    #[test]
    fn a_byte_order_mark_decides_the_encoding() {
        let file = original(GBK, b"\xfe\xff\0o\0l\0d");
        assert_eq!((file.encoding(), file.has_byte_order_mark(), file.text()), ("UTF-16BE", true, "old"));
        assert!(!original(GBK, b"old").has_byte_order_mark());
    }

    #[test]
    fn new_lines_end_as_the_others_do() {
        assert_eq!(renamed(&original(UTF_8, b"old\r\n"), "a\nb").unwrap(), b"a\r\nb\r\n");
    }

    #[test]
    fn edits_that_cannot_be_made_are_refused() {
        assert_eq!(renamed(&original(WINDOWS_1252, b"old"), "名"), None);
        let file = original(UTF_8, "é old".as_bytes());
        for spans in [&[(1, 2)][..], &[(3, 6), (4, 5)], &[(3, 7)], &[(5, 4)]] {
            let edits = Vec::from_iter(spans.iter().map(|&(start, end)| (Span::new(start, end), "x")));
            assert_eq!(file.edited(&edits), None, "{spans:?}");
        }
    }
}
