//! Where each token of an expansion was written.

use crowfly_facts::Span;

use super::trees::{Leaf, Tree};
use crate::rust::lexer::Lexeme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    pub(super) source: Source,
    /// Its first byte in the source's file.
    pub(super) offset: u32,
    /// The expansion whose macro has it in its body; zero for an argument. See "Hygiene".
    pub(super) mark: u32,
    /// The fragment that it was captured in, which later matchers cannot take apart; zero for none.
    pub(super) fragment: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// The file that is being lowered.
    Here,
    /// The file of one of its imported macros.
    Imported(usize),
    /// `paste!` made it from the argument at the offset.
    Pasted,
    /// No file has it.
    Nowhere,
}

impl Origin {
    pub(super) fn new(source: Source, offset: u32) -> Self {
        Self { source, offset, mark: 0, fragment: 0 }
    }

    /// Whether it was written in the arguments of the outermost invocation.
    pub(super) fn is_argument(self) -> bool {
        self.source == Source::Here && self.mark == 0
    }
}

/// The tokens of an expansion, by their place in its text.
pub(super) struct SourceMap {
    tokens: Vec<(Span, Origin)>,
    /// Stands for every token that this file does not have: the start of the outermost invocation.
    pub(super) anchor: u32,
}

impl SourceMap {
    /// Writes tokens out, as close together as they would be written by hand.
    pub(super) fn write(trees: &[Tree], anchor: u32) -> (String, Self) {
        let (mut text, mut tokens, mut last) = (String::new(), Vec::new(), Lexeme::Open);
        let mut write = |leaf: &Leaf| {
            let is_word = |kind| matches!(kind, Lexeme::Word | Lexeme::Lifetime | Lexeme::Literal);
            let would_join = match leaf.kind {
                Lexeme::Punctuation => {
                    last == Lexeme::Punctuation || &*leaf.text == "#" || last == Lexeme::Literal
                }
                kind => is_word(kind) && is_word(last),
            };
            text.extend(would_join.then_some(' '));
            tokens.push((Span::from(text.len()..text.len() + leaf.text.len()), leaf.origin));
            text.push_str(&leaf.text);
            last = leaf.kind;
        };
        trees.iter().for_each(|it| it.for_each_leaf(&mut write));
        (text, Self { tokens, anchor })
    }

    /// The origin of the token at an offset of the text.
    pub(super) fn origin(&self, offset: u32) -> Origin {
        self.tokens.get(self.position(offset)).map_or(Origin::new(Source::Nowhere, 0), |it| it.1)
    }

    /// Whether the token at an offset was written with the one before it, in this file.
    pub(super) fn follows_neighbour(&self, offset: u32) -> bool {
        let position = self.position(offset);
        let pair = position.checked_sub(1).and_then(|before| self.tokens.get(before..=position));
        pair.is_some_and(|pair| {
            pair.iter().all(|it| it.1.source == Source::Here && it.1.mark == pair[0].1.mark)
        })
    }

    /// Where in the file an offset of the text is.
    pub(super) fn offset(&self, offset: u32) -> u32 {
        match self.tokens.get(self.position(offset)) {
            Some((span, Origin { source: Source::Here, offset: start, .. })) => {
                start + offset.clamp(span.start, span.end) - span.start
            }
            Some((_, Origin { source: Source::Pasted, offset, .. })) => *offset,
            _ => self.anchor,
        }
    }

    /// The part of the file that holds those tokens of a span that were written with the one at `with`.
    pub(super) fn span(&self, span: Span, with: u32) -> Span {
        let (mark, start) = (self.origin(with).mark, self.offset(with));
        let within = self.tokens[self.position(span.start)..].iter().take_while(|it| it.0.start < span.end);
        let written = within.filter(|(_, origin)| origin.source == Source::Here && origin.mark == mark);
        written.fold(Span::new(start, start), |hull, (token, origin)| {
            let at = |offset: u32| origin.offset + offset.clamp(token.start, token.end) - token.start;
            Span::new(hull.start.min(at(span.start)), hull.end.max(at(span.end)))
        })
    }

    fn position(&self, offset: u32) -> usize {
        self.tokens.partition_point(|it| it.0.start <= offset).saturating_sub(1)
    }
}
