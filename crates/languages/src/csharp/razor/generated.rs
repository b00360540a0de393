//! C# that is pieced together from a file's code and our own words.

use std::ops::Range;

use crowfly_facts::Span;

#[derive(Default)]
pub(super) struct Generated {
    pub(super) text: String,
    /// Ascending.
    copies: Vec<Copied>,
}

struct Copied {
    /// Where it starts in the generated text.
    start: usize,
    original: Range<usize>,
}

impl Generated {
    pub(super) fn write(&mut self, words: &str) -> &mut Self {
        self.text.push_str(words);
        self
    }

    pub(super) fn copy(&mut self, file: &str, original: Range<usize>) -> &mut Self {
        let start = self.text.len();
        self.text.push_str(&file[original.clone()]);
        self.copies.extend((!original.is_empty()).then_some(Copied { start, original }));
        self
    }

    pub(super) fn append(&mut self, other: Self) -> &mut Self {
        let shift = self.text.len();
        self.copies.extend(other.copies.into_iter().map(|it| Copied { start: it.start + shift, ..it }));
        self.write(&other.text)
    }

    /// Where the copied parts of a span are in the file. None if it has only our words.
    pub(super) fn original(&self, span: Span) -> Option<Span> {
        let Range { start, end } = span.range();
        let from = &self.copies[self.copies.partition_point(|it| it.start + it.original.len() <= start)..];
        let within = &from[..from.partition_point(|it| it.start < end)];
        let (first, last) = (within.first()?, within.last()?);
        let start = first.original.start + start.saturating_sub(first.start);
        Some(Span::from(start..(last.original.start + end - last.start).min(last.original.end).max(start)))
    }
}
