//! Keeping an answer within a number of tokens.

use crate::page::{Page, Style};

/// The budget of an answer unless one is given.
pub const DEFAULT_TOKENS: usize = 2000;
/// The same for a search by words and for a flow, whose answers are source.
pub const EXPLORE_TOKENS: usize = 4000;
/// The same for a rename. A reader greps for whatever it leaves unshown, which costs more.
pub const RENAME_TOKENS: usize = 4000;
/// The largest budget: clients warn of results from 10,000 tokens on.
pub const MAX_TOKENS: usize = 9000;
/// The smallest budget, which still has room for a symbol and for what was left out.
pub const MIN_TOKENS: usize = 300;

/// A number of tokens, or no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget(pub(crate) Option<usize>);

impl Budget {
    pub(crate) fn fits(self, page: &Page) -> bool {
        self.0.is_none_or(|tokens| estimate(page.text()) <= tokens)
    }

    /// Whether it is worth rendering something that takes at least this many tokens.
    pub(crate) fn may_fit(self, least: usize) -> bool {
        self.0.is_none_or(|tokens| least <= tokens)
    }

    pub(crate) fn after(self, page: &Page) -> Self {
        Self(self.0.map(|tokens| tokens.saturating_sub(estimate(page.text()))))
    }

    pub(crate) fn share(self, parts: usize) -> Self {
        Self(self.0.map(|tokens| tokens / parts.max(1)))
    }

    /// A bound for `longest` where the number of items is not known: each takes at least a token.
    pub(crate) fn open_ended(self) -> usize {
        self.0.unwrap_or(usize::MAX / 2)
    }

    /// The page with as many of `total` items as fit. It has at least one, so that paging advances.
    pub(crate) fn longest(self, total: usize, render: impl Fn(usize) -> Page) -> Page {
        // Doubling first keeps the work in proportion to the page, not to the list.
        let mut fitting = if self.0.is_some() { total.min(1) } else { total };
        let mut too_many = total + 1;
        while fitting + 1 < too_many {
            let count = if too_many > total { total.min(fitting * 2) } else { fitting.midpoint(too_many) };
            if self.fits(&render(count)) { fitting = count } else { too_many = count }
        }
        // The whole list needs no word on what is left, so it may fit where all but a few do not.
        let whole = (fitting < total && total <= fitting * 2).then(|| render(total));
        whole.filter(|page| self.fits(page)).unwrap_or_else(|| render(fitting))
    }

    /// Cuts whole lines from the end: the last resort, for when even one item is too long.
    pub(crate) fn cut(self, page: &mut Page) {
        const NOTICE: &str = "Cut short to fit the budget: raise max_tokens.";
        let Some(tokens) = self.0.filter(|_| !self.fits(page)) else { return };
        let mut spent = estimate(NOTICE) + 1;
        let kept = page.text().split_inclusive('\n').take_while(|line| {
            spent += estimate(line);
            spent <= tokens
        });
        page.truncate(kept.map(str::len).sum());
        page.line(Style::Note, NOTICE);
    }
}

/// Lays one page over several lists in a row. An empty list counts as one item, so that it is shown.
pub(crate) struct Cursor {
    start: usize,
    end: usize,
    passed: usize,
}

impl Cursor {
    pub(crate) fn new(offset: usize, count: usize) -> Self {
        Self { start: offset, end: offset.saturating_add(count), passed: 0 }
    }

    /// The offset and count within the next list, if the page reaches it.
    pub(crate) fn take(&mut self, items: usize) -> Option<(usize, usize)> {
        let first = self.passed;
        self.passed += items.max(1);
        let (from, to) = (self.start.max(first), self.end.min(self.passed));
        (from < to).then(|| (from - first, to - from))
    }

    /// Where the next page starts, once a list has gone past this one.
    pub(crate) fn next_offset(&self) -> Option<usize> {
        (self.passed > self.end).then_some(self.end)
    }
}

/// A count on the high side of what tokenizers make of code: they split at changes of case and of
/// character class, and join a space to the word after it but not to a number.
pub(crate) fn estimate(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut tokens, mut position) = (0, 0);
    while let Some(&first) = bytes.get(position) {
        let run =
            |belongs: fn(&u8) -> bool| 1 + bytes[position + 1..].iter().take_while(|it| belongs(it)).count();
        let next = bytes.get(position + 1).copied().unwrap_or(0);
        let (length, bytes_per_token) = match first {
            b' ' if next.is_ascii_graphic() && !next.is_ascii_digit() => {
                position += 1;
                continue;
            }
            b' ' | b'\t' => (run(|byte| matches!(byte, b' ' | b'\t')), 8),
            b'A'..=b'Z' if !next.is_ascii_lowercase() => (run(u8::is_ascii_uppercase), 2),
            b'A'..=b'Z' | b'a'..=b'z' => (run(u8::is_ascii_lowercase), 6),
            b'0'..=b'9' => (run(u8::is_ascii_digit), 2),
            0x80.. => (run(|byte| !byte.is_ascii()), 2),
            _ => (1, 1),
        };
        tokens +=
            length.div_ceil(bytes_per_token) + usize::from(is_abbreviated(&bytes[position..][..length]));
        position += length;
    }
    // Room for rare words that look like any other.
    tokens + tokens / 20
}

/// Whether a word starts as no English one does, as `gcstate`, and so is not in a tokenizer's vocabulary.
fn is_abbreviated(word: &[u8]) -> bool {
    let is_none_of = |letter: &u8, letters: &[u8]| letter.is_ascii_lowercase() && !letters.contains(letter);
    matches!(word, [first, second, _, _, ..] if is_none_of(first, b"aeiouys") && is_none_of(second, b"aeiouyhlrw"))
}
