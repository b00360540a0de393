//! The tokens of one statement, and a cursor that steps over what parentheses hold.

use std::ops::Range;

use sqlparser::dialect::GenericDialect;
use sqlparser::tokenizer::{Token as Lexeme, Tokenizer};

/// Parentheses that nest deeper are no person's, and walks over them recurse.
const MAX_DEPTH: usize = 48;

pub(super) struct Token {
    pub(super) lexeme: Lexeme,
    /// Its bytes in the query's text, without the quotes of a name.
    pub(super) range: Range<usize>,
    /// How many tokens it spans: all up to its partner for an opening parenthesis, and otherwise one.
    width: usize,
}

impl Token {
    /// The name that it may be.
    pub(super) fn name(&self) -> Option<&str> {
        match &self.lexeme {
            Lexeme::Word(word) if !word.value.is_empty() => Some(&word.value),
            _ => None,
        }
    }

    /// Whether it is one of some keywords, which spaces separate.
    pub(super) fn is(&self, keywords: &str) -> bool {
        matches!(&self.lexeme, Lexeme::Word(word)
            if word.quote_style.is_none() && keywords.split(' ').any(|it| it.eq_ignore_ascii_case(&word.value)))
    }
}

/// The tokens of a [plain](super::plain) statement that starts at `start`, up to the first that is faulty.
pub(super) fn tokenize(statement: &str, start: usize) -> Vec<Token> {
    let mut lexemes = Vec::new();
    _ = Tokenizer::new(&GenericDialect, statement).tokenize_with_location_into_buf(&mut lexemes);
    let mut letters = statement.chars();
    let (mut tokens, mut open, mut end) = (Vec::<Token>::new(), Vec::new(), start);
    for lexeme in lexemes {
        let count = lexeme.span.end.column.saturating_sub(lexeme.span.start.column) as usize;
        let start = end;
        end += letters.by_ref().take(count).map(char::len_utf8).sum::<usize>();
        let mut range = start..end;
        match &lexeme.token {
            Lexeme::Whitespace(_) => continue,
            Lexeme::Word(word) if word.quote_style.is_some() => range = start + 1..end - 1,
            Lexeme::LParen if open.len() == MAX_DEPTH => break,
            Lexeme::LParen => open.push(tokens.len()),
            Lexeme::RParen => {
                let count = tokens.len();
                open.pop().into_iter().for_each(|it: usize| tokens[it].width = count + 1 - it);
            }
            _ => {}
        }
        tokens.push(Token { lexeme: lexeme.token, range, width: 1 });
    }
    for first in open.into_iter().rev() {
        tokens.push(Token { lexeme: Lexeme::RParen, range: end..end, width: 1 });
        tokens[first].width = tokens.len() - first;
    }
    tokens
}

/// A run of tokens, which is read from its front.
#[derive(Clone, Copy, Default)]
pub(super) struct Tokens<'t>(pub(super) &'t [Token]);

impl<'t> Tokens<'t> {
    pub(super) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn starts_with(self, keywords: &str) -> bool {
        self.0.first().is_some_and(|it| it.is(keywords))
    }

    /// What is left after one token, or one pair of parentheses.
    pub(super) fn skipped(self) -> Self {
        Self(self.0.first().and_then(|it| self.0.get(it.width..)).unwrap_or_default())
    }

    /// Takes one of some keywords.
    pub(super) fn eat(&mut self, keywords: &str) -> bool {
        let is_there = self.starts_with(keywords);
        if is_there {
            *self = self.skipped();
        }
        is_there
    }

    /// Takes any number of them.
    pub(super) fn eat_all(&mut self, keywords: &str) {
        while self.eat(keywords) {}
    }

    pub(super) fn eat_lexeme(&mut self, lexeme: &Lexeme) -> bool {
        let is_there = self.0.first().is_some_and(|it| it.lexeme == *lexeme);
        if is_there {
            *self = self.skipped();
        }
        is_there
    }

    pub(super) fn name(&mut self) -> Option<&'t Token> {
        let name = self.0.first().filter(|it| it.name().is_some())?;
        *self = self.skipped();
        Some(name)
    }

    /// Takes `a.b.c`. A part may be a hole or a star.
    pub(super) fn path(&mut self) -> Vec<&'t Token> {
        let mut parts = Vec::new();
        while let Some(part) = self.0.first()
            && matches!(part.lexeme, Lexeme::Word(_) | Lexeme::Placeholder(_) | Lexeme::Mul)
        {
            parts.push(part);
            *self = self.skipped();
            if !self.eat_lexeme(&Lexeme::Period) {
                break;
            }
        }
        parts
    }

    /// Takes a pair of parentheses, and gives what they hold.
    pub(super) fn group(&mut self) -> Option<Self> {
        let open = self.0.first().filter(|it| it.lexeme == Lexeme::LParen)?;
        let inside = Self(self.0.get(1..open.width - 1)?);
        *self = self.skipped();
        Some(inside)
    }

    /// What is left at each token that no parentheses hold.
    pub(super) fn rests(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| Some(it.skipped())).take_while(|it| !it.is_empty())
    }

    /// What comes before one of its [rests](Self::rests).
    pub(super) fn before(self, rest: Self) -> Self {
        Self(&self.0[..self.0.len() - rest.0.len()])
    }

    /// Cuts it before each rest that `starts` accepts, given the token before that.
    pub(super) fn cut(self, mut starts: impl FnMut(&Token, Self) -> bool) -> Vec<Self> {
        let (mut parts, mut current) = (Vec::new(), self);
        for rest in self.rests().skip(1) {
            if self.before(rest).0.last().is_some_and(|previous| starts(previous, rest)) {
                parts.push(current.before(rest));
                current = rest;
            }
        }
        parts.push(current);
        parts
    }

    /// What its commas separate.
    pub(super) fn items(self) -> Vec<Self> {
        let mut items = self.cut(|_, rest| rest.0[0].lexeme == Lexeme::Comma);
        items.iter_mut().for_each(|it| _ = it.eat_lexeme(&Lexeme::Comma));
        items.retain(|it| !it.is_empty());
        items
    }

    /// Whether it is a query, perhaps in parentheses.
    pub(super) fn is_query(self) -> bool {
        let first = self.0.iter().find(|it| it.lexeme != Lexeme::LParen);
        first.is_some_and(|it| it.is("select with"))
    }
}
