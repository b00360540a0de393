//! Reads the tokens of a tag's body.

use crate::php::variables::split_name;

/// A place in the body of a tag.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a str,
    /// Where the body ends in the file.
    end: u32,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, offset: u32) -> Self {
        Self { rest: text, end: offset + text.len() as u32 }
    }

    /// Without white space, and without the stars that start lines.
    pub(super) fn trimmed(self) -> &'a str {
        let rest = self.rest.trim_start_matches([' ', '\t']);
        if rest.starts_with(['\r', '\n']) {
            rest.trim_start_matches(|it: char| it.is_whitespace() || it == '*')
        } else {
            rest
        }
    }

    /// Where the next token starts.
    pub(super) fn offset(self) -> u32 {
        self.end - self.trimmed().len() as u32
    }

    pub(super) fn end_of_previous(self) -> u32 {
        self.end - self.rest.len() as u32
    }

    pub(super) fn is_at(self, mark: &str) -> bool {
        self.trimmed().starts_with(mark)
    }

    pub(super) fn eat(&mut self, mark: &str) -> bool {
        self.trimmed().strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    /// Takes a mark that no space stands before.
    pub(super) fn eat_attached(&mut self, mark: &str) -> bool {
        self.rest.starts_with(mark) && self.eat(mark)
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        split_name(self.trimmed()).0 == word && self.eat(word)
    }

    pub(super) fn word(&mut self) -> Option<(&'a str, u32)> {
        let (offset, (word, rest)) = (self.offset(), split_name(self.trimmed()));
        (!word.is_empty()).then_some((word, offset)).inspect(|_| self.rest = rest)
    }

    /// A name with any backslashes and hyphens in it.
    pub(super) fn path(&mut self) -> &'a str {
        let text = self.trimmed();
        let is_part = |it: u8| it.is_ascii_alphanumeric() || b"_\\-".contains(&it) || !it.is_ascii();
        let (path, rest) = text.split_at(text.bytes().take_while(|&it| is_part(it)).count());
        self.rest = rest;
        path
    }

    pub(super) fn is_at_call(mut self) -> bool {
        self.word().is_some_and(|it| !["callable", "Closure"].contains(&it.0)) && self.rest.starts_with('(')
    }

    /// Goes on to the next of `marks` that no bracket encloses.
    pub(super) fn skip_to(&mut self, marks: &[u8]) {
        let (mut depth, mut previous) = (0_usize, b' ');
        let end = self.rest.bytes().position(|byte| {
            let is_arrow = std::mem::replace(&mut previous, byte) == b'=' && byte == b'>';
            let is_end = depth == 0 && marks.contains(&byte) && !is_arrow;
            match byte {
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b')' | b']' | b'}' | b'>' if !is_arrow => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_end
        });
        self.rest = &self.rest[end.unwrap_or(self.rest.len())..];
    }

    /// The variable that a tag is about: the first outside brackets on the line where its type ends.
    pub(super) fn variable(mut self) -> Option<&'a str> {
        self.skip_to(b"$\n");
        if self.eat_attached("$this") {
            self.skip_to(b"$\n");
        }
        self.eat_attached("$").then(|| self.word()).flatten().map(|it| it.0)
    }
}
