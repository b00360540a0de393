//! A query that is put together from pieces of a file.

use std::ops::Range;

use crowfly_facts::Span;

/// The text of a query, which knows where the file spells each part of it.
#[derive(Clone, Debug, Default)]
pub struct Text {
    text: String,
    /// Where each piece starts, ascending, with its offset in the file if it is written there.
    pieces: Vec<(usize, Option<u32>)>,
}

impl Text {
    /// Adds what the file has at `offset`.
    pub fn push(&mut self, piece: &str, offset: u32) {
        self.add(piece, Some(offset));
    }

    /// Adds what the file only implies, such as the `WHERE` of a mapper's `<where>`.
    pub fn push_implied(&mut self, piece: &str) {
        self.add(piece, None);
    }

    /// Adds a part that is only known at run time. A word that touches it is unknown too.
    pub fn push_hole(&mut self) {
        self.push_implied("${}");
    }

    /// Adds a part of another text.
    pub fn push_part(&mut self, other: &Self, part: Range<usize>) {
        let mut start = part.start;
        while start < part.end {
            let next = other.pieces.partition_point(|&(it, _)| it <= start);
            let end = other.pieces.get(next).map_or(part.end, |&(it, _)| it.min(part.end));
            self.add(&other.text[start..end], other.offset(start));
            start = end;
        }
    }

    /// All of it.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where the file spells a part, if it does so in one piece.
    pub fn locate(&self, part: Range<usize>) -> Option<Span> {
        let (start, last) = (self.offset(part.start)?, self.offset(part.end.checked_sub(1)?)?);
        (last.checked_sub(start)? as usize + 1 == part.len()).then(|| Span::new(start, last + 1))
    }

    /// The parts of the file that it has.
    pub fn pieces(&self) -> impl Iterator<Item = Span> {
        let ends = self.pieces.iter().skip(1).map(|it| it.0).chain([self.text.len()]);
        let pieces = self.pieces.iter().zip(ends);
        pieces.filter_map(|(&(start, offset), end)| Some(Span::new(offset?, offset? + (end - start) as u32)))
    }

    fn offset(&self, position: usize) -> Option<u32> {
        let &(start, offset) =
            self.pieces[..self.pieces.partition_point(|&(it, _)| it <= position)].last()?;
        Some(offset? + (position - start) as u32)
    }

    fn add(&mut self, piece: &str, offset: Option<u32>) {
        if !piece.is_empty() {
            self.pieces.push((self.text.len(), offset));
            self.text.push_str(piece);
        }
    }
}
