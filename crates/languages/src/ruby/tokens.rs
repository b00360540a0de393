//! The places and names of Prism's nodes.

use crowfly_facts::{Namespaces, Span};
use ruby_prism::{ConstantId, Location, Node};

pub(super) fn span(location: &Location<'_>) -> Span {
    Span::new(location.start(), location.end())
}

pub(super) fn extent(node: &Node<'_>) -> Span {
    span(&node.location())
}

pub(super) fn word<'n>(name: &ConstantId<'n>) -> &'n str {
    std::str::from_utf8(name.as_slice()).unwrap_or_default()
}

/// A name that the source spells byte for byte.
#[derive(Clone, Copy)]
pub(super) struct Token<'n> {
    pub(super) text: &'n str,
    pub(super) offset: u32,
}

impl<'n> Token<'n> {
    pub(super) fn at(location: &Location<'n>) -> Self {
        Self { text: std::str::from_utf8(location.as_slice()).unwrap_or_default(), offset: location.start() }
    }

    /// A name that starts a longer token, as in `total:`.
    pub(super) fn starting(name: &ConstantId<'n>, token: &Location<'_>) -> Self {
        Self { text: word(name), offset: token.start() }
    }

    /// The text of a symbol.
    pub(super) fn symbol(node: &Node<'n>) -> Option<Self> {
        Some(Self::at(&node.as_symbol_node()?.content_loc())).filter(|it| !it.text.is_empty())
    }

    /// The text of a symbol or a string.
    pub(super) fn literal(node: &Node<'n>) -> Option<Self> {
        let string = || Some(Self::at(&node.as_string_node()?.content_loc()));
        Self::symbol(node).or_else(string).filter(|it| !it.text.is_empty())
    }

    pub(super) fn without_sigil(self) -> Self {
        let text = self.text.trim_start_matches(['@', '$']);
        Self { text, offset: self.offset + (self.text.len() - text.len()) as u32 }
    }

    /// Whether it is a word, and no operator.
    pub(super) fn is_word(self) -> bool {
        let bare = self.text.trim_end_matches(['?', '!', '=']);
        bare.starts_with(|it: char| !it.is_ascii_digit())
            && bare.chars().all(|it| it == '_' || it.is_ascii_alphanumeric() || !it.is_ascii())
    }

    /// The name that a method is filed under, and its namespace.
    pub(super) fn as_method(self) -> (Self, Namespaces) {
        match self.text.strip_suffix('=').filter(|_| self.is_word()) {
            Some(text) => (Self { text, ..self }, super::WRITER),
            None => (self, super::READER),
        }
    }

    pub(super) fn span(self) -> Span {
        Span::new(self.offset, self.offset + self.text.len() as u32)
    }
}
