//! The tokens of RBS.

use super::super::tokens::Token;

/// A position within a part of a file.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    /// The file's text, up to the end of the part.
    text: &'t str,
    position: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, position: usize) -> Self {
        Self { text, position }
    }

    /// The end of the last token.
    pub(super) fn offset(self) -> u32 {
        self.position as u32
    }

    /// The text from the next token on.
    pub(super) fn rest(mut self) -> &'t str {
        loop {
            let rest = self.text[self.position..].trim_start();
            if !rest.starts_with('#') {
                return rest;
            }
            self.position = self.text.len() - rest.len() + rest.find('\n').unwrap_or(rest.len());
        }
    }

    /// Takes so many bytes from the next token on.
    pub(super) fn take(&mut self, length: usize) -> Token<'t> {
        let rest = self.rest();
        let (start, text) = (self.text.len() - rest.len(), &rest[..rest.ceil_char_boundary(length)]);
        self.position = start + text.len();
        Token { text, offset: start as u32 }
    }

    pub(super) fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.rest().starts_with(mark);
        if is_next {
            self.take(mark.len());
        }
        is_next
    }

    /// Takes a mark that follows the last token at once.
    pub(super) fn eat_attached(&mut self, mark: &str) -> bool {
        self.text[self.position..].starts_with(mark) && self.eat(mark)
    }

    pub(super) fn word(&mut self) -> Option<Token<'t>> {
        let rest = self.rest();
        let length = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        (length > 0).then(|| self.take(length))
    }

    pub(super) fn eat_word(&mut self, wanted: &str) -> bool {
        let mut after = *self;
        let is_next = after.word().is_some_and(|it| it.text == wanted);
        if is_next {
            *self = after;
        }
        is_next
    }

    /// The name of a method, which ends at a colon or a space.
    pub(super) fn method_name(&mut self) -> Token<'t> {
        let is_quoted = self.rest().get(1..).is_some_and(|it| !it.starts_with(':')) && self.eat("`");
        let rest = self.rest();
        let first = rest.ceil_char_boundary(1);
        let name =
            self.take(rest[first..].find([':', ' ', '\n', '\r', '`']).map_or(rest.len(), |it| first + it));
        if is_quoted {
            self.eat("`");
        }
        name
    }

    /// The name before a colon that is no `::`, as in a keyword parameter.
    pub(super) fn label(&mut self) -> Option<Token<'t>> {
        let mut after = *self;
        let name = after.word()?;
        after.eat_attached("?");
        (!after.eat_attached("::") && after.eat_attached(":")).then(|| *self = after)?;
        Some(name)
    }

    /// Takes a text up to and with `end`, and gives what stood before that.
    pub(super) fn until(&mut self, end: char) -> &'t str {
        let rest = &self.text[self.position..];
        let length = rest.find(end).unwrap_or(rest.len());
        self.position = (self.position + length + 1).min(self.text.len());
        &rest[..length]
    }

    /// Steps over annotations such as `%a{pure}`.
    pub(super) fn annotations(&mut self) {
        while self.eat("%a") {
            let open = self.take(1).text;
            let pairs = [("(", ')'), ("[", ']'), ("<", '>'), ("|", '|')];
            self.until(pairs.iter().find(|it| it.0 == open).map_or('}', |it| it.1));
        }
    }
}
