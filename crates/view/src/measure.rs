//! How much room words take. They are set in a monospaced font, so that follows from their columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The widest of the usual monospaced fonts has columns of this share of its size.
const COLUMN: f64 = 0.605;

/// The size in pixels, which the stylesheet has too, and the most columns of one kind of words.
#[derive(Clone, Copy)]
pub(crate) struct Type {
    size: f64,
    columns: usize,
}

pub(crate) const TITLE: Type = Type { size: 13.0, columns: 42 };
pub(crate) const DETAIL: Type = Type { size: 11.0, columns: 34 };
pub(crate) const LABEL: Type = Type { size: 11.0, columns: 32 };

/// Words that fit their room.
pub(crate) struct Text {
    pub(crate) shown: String,
    pub(crate) width: f64,
}

impl Type {
    /// Names differ at both ends, so a long one loses its middle.
    pub(crate) fn fit(self, text: &str) -> Text {
        let shown = if text.width() <= self.columns {
            text.to_owned()
        } else {
            let start = String::from_iter(within(text.chars(), self.columns * 2 / 5));
            let end = Vec::from_iter(within(text.chars().rev(), self.columns - start.width() - 1));
            format!("{start}…{}", String::from_iter(end.into_iter().rev()))
        };
        Text { width: (shown.width() as f64 * self.size * COLUMN).ceil(), shown }
    }

    /// One line, or two for a longer text. It breaks near its middle, at a space if both halves then fit.
    pub(crate) fn wrap(self, text: &str) -> Vec<Text> {
        let breaks =
            text.match_indices([' ', '/', '.', ':', '_']).map(|(at, _)| at + 1).filter(|&at| at < text.len());
        let longer = |at: usize| text[..at].width().max(text[at..].width());
        match breaks.min_by_key(|&at| (longer(at).max(self.columns), !text[..at].ends_with(' '), longer(at)))
        {
            Some(at) if text.width() > self.columns => {
                vec![self.fit(text[..at].trim_end()), self.fit(&text[at..])]
            }
            _ => vec![self.fit(text)],
        }
    }
}

fn within(characters: impl Iterator<Item = char>, columns: usize) -> impl Iterator<Item = char> {
    let mut taken = 0;
    characters.take_while(move |it| {
        taken += it.width().unwrap_or(1);
        taken <= columns
    })
}
