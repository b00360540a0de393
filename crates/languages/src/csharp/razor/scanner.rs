//! The state of translating one file, and its smallest steps.

use std::ops::Range;

use super::generated::Generated;

pub(super) struct Scanner<'t> {
    pub(super) text: &'t str,
    pub(super) position: usize,
    /// How many blocks of markup are open.
    pub(super) depth: usize,
    pub(super) is_component: bool,
    /// Whether other files take over its directives.
    pub(super) is_imports: bool,
    /// The statements that render it, or the members of the `@code` that is being read.
    pub(super) code: Generated,
    pub(super) class: Class<'t>,
    pub(super) notes: Notes,
}

/// What directives add to the file's class.
#[derive(Default)]
pub(super) struct Class<'t> {
    pub(super) namespace: Option<&'t str>,
    pub(super) usings: Generated,
    pub(super) attributes: Generated,
    /// Each after a comma, as are the interfaces.
    pub(super) type_parameters: Generated,
    pub(super) constraints: Generated,
    pub(super) base: Option<Range<usize>>,
    pub(super) interfaces: Generated,
    pub(super) model: Option<Range<usize>>,
    pub(super) members: Generated,
}

/// What C# cannot say of a file.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) comments: Vec<Range<usize>>,
    pub(super) components: Vec<ComponentTag>,
    pub(super) plain_values: Vec<PlainValue>,
    /// The names of partial views and layouts.
    pub(super) views: Vec<Range<usize>>,
}

/// A tag with a capital. Each range is the last word of a name.
pub(super) struct ComponentTag {
    pub(super) name: Range<usize>,
    pub(super) closing: Option<Range<usize>>,
    /// The position of the tag just around it, of which it may be a parameter.
    pub(super) parent: Option<usize>,
}

/// An attribute's value without `@`. It is text if its parameter is a string, and else code.
pub(super) struct PlainValue {
    pub(super) parameter: usize,
    pub(super) value: Range<usize>,
}

pub(super) fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn starts_word(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
}

impl<'t> Scanner<'t> {
    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    pub(super) fn take(&mut self, length: usize) -> Range<usize> {
        self.position += length;
        self.position - length..self.position
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> Range<usize> {
        self.take(self.rest().find(|it| !belongs(it)).unwrap_or(self.rest().len()))
    }

    /// Steps over `end`, or to the end of the file.
    pub(super) fn skip_past(&mut self, end: &str) {
        self.take(self.rest().find(end).map_or(self.rest().len(), |at| at + end.len()));
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        self.rest().starts_with(prefix) && !self.take(prefix.len()).is_empty()
    }

    /// The word that comes next, after any space.
    pub(super) fn next_word(&self) -> &'t str {
        self.rest().trim_start().split(|it| !is_letter(it)).next().unwrap_or_default()
    }

    /// Steps over a comment, if one that is written so starts here.
    pub(super) fn comment(&mut self, opening: &str, closing: &str) -> bool {
        let (start, is_there) = (self.position, self.eat(opening));
        if is_there {
            self.skip_past(closing);
            self.notes.comments.push(start..self.position);
        }
        is_there
    }

    pub(super) fn write(&mut self, words: &str) {
        self.code.write(words);
    }

    pub(super) fn copy(&mut self, range: Range<usize>) {
        self.code.copy(self.text, range);
    }

    /// Copies what `read` steps over.
    pub(super) fn copying<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let (start, result) = (self.position, read(self));
        self.copy(start..self.position);
        result
    }
}
