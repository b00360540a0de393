//! Text under construction, with what each piece is so that a terminal can colour it.

use std::fmt::Display;
use std::ops::Range;

use serde_json::Value;

use crate::{Notation, Request};

/// What a piece of a [`Page`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Source or prose.
    Plain,
    /// The head of a section.
    Heading,
    /// A path.
    Path,
    /// A line number.
    Number,
    /// A symbol's name.
    Name,
    /// A remark about the answer.
    Note,
}

/// The text of an answer. Control characters from files and their names are escaped.
#[derive(Clone, Debug, Default)]
pub struct Page {
    text: String,
    pieces: Vec<(Style, Range<usize>)>,
}

impl Page {
    /// One line of plain text.
    pub fn of_line(content: impl Display) -> Self {
        let mut page = Self::default();
        page.line(Style::Plain, content);
        page
    }

    /// The plain text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text piece by piece.
    pub fn pieces(&self) -> impl Iterator<Item = (Style, &str)> {
        self.pieces.iter().map(|(style, range)| (*style, &self.text[range.clone()]))
    }

    /// One line of JSON.
    pub fn of_json(value: &Value) -> Self {
        let text = escape_json_controls(format!("{value}\n"));
        Self { pieces: vec![(Style::Plain, 0..text.len())], text }
    }

    pub(crate) fn put(&mut self, style: Style, content: impl Display) -> &mut Self {
        let start = self.text.len();
        for character in content.to_string().chars() {
            if character.is_control() && character != '\t' {
                self.text.extend(character.escape_default());
            } else {
                self.text.push(character);
            }
        }
        self.pieces.push((style, start..self.text.len()));
        self
    }

    pub(crate) fn plain(&mut self, content: impl Display) -> &mut Self {
        self.put(Style::Plain, content)
    }

    pub(crate) fn end_line(&mut self) {
        self.pieces.push((Style::Plain, self.text.len()..self.text.len() + 1));
        self.text.push('\n');
    }

    pub(crate) fn line(&mut self, style: Style, content: impl Display) {
        self.put(style, content).end_line();
    }

    pub(crate) fn next(&mut self, notation: &dyn Notation, request: &Request) {
        self.put(Style::Heading, "Next: ").plain(notation.request(request)).end_line();
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        self.pieces.extend(
            other.pieces.iter().map(|(style, range)| (*style, range.start + shift..range.end + shift)),
        );
        self.text.push_str(&other.text);
    }

    /// The text up to `length`, which is the start of a line.
    pub(crate) fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.pieces.retain(|(_, range)| range.end <= length);
    }
}

/// JSON may hold DEL and the C1 controls as they are, but a terminal obeys them.
pub(crate) fn escape_json_controls(json: String) -> String {
    if memchr::memchr2(0x7f, 0xc2, json.as_bytes()).is_none() {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => escaped.push_str(&format!("\\u{:04x}", character as u32)),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `1 read`, `2 reads`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `most` of `items`, and how many more there are.
pub(crate) fn some_of(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let listed = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}

/// Each distinct item with how often it occurs, commonest first.
pub(crate) fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
