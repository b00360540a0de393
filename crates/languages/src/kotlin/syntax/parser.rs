//! The parser's state: a position among the tokens, and a stack of the nodes that have no parent yet.

use crowfly_facts::Span;

use super::tokens::{Token, TokenKind, is_hard_keyword, lex};
use super::tree::{Entry, Syntax, Tree};
use crate::limits::{MAX_LEVELS, Refusal, refuse};
use crate::syntax::deeper;

/// No decision looks at more tokens, which keeps parsing linear.
pub(super) const MAX_LOOKAHEAD: usize = 256;

pub(super) struct Parser<'t> {
    tree: Tree<'t>,
    tokens: Vec<Token>,
    pub(super) position: usize,
    stack: Vec<u32>,
    depth: usize,
    /// False after `by` in a list of supertypes, where a brace starts the class's body.
    pub(super) takes_lambda: bool,
}

/// Where a node starts.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    stack: usize,
    offset: u32,
}

impl<'t> Parser<'t> {
    pub(super) fn file(text: &'t str, is_script: bool) -> Tree<'t> {
        let (tokens, comments) = lex(text);
        let tree = Tree { text, comments, ..Tree::default() };
        let mut parser = Self { tree, tokens, position: 0, stack: Vec::new(), depth: 0, takes_lambda: true };
        parser.node(Syntax::File, |it| it.top_level(is_script));
        parser.tree
    }

    pub(super) fn token_at(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    pub(super) fn token(&self) -> Token {
        self.token_at(self.position)
    }

    pub(super) fn text_at(&self, position: usize) -> &'t str {
        &self.tree.text[self.token_at(position).span.range()]
    }

    pub(super) fn peek(&self, ahead: usize) -> &'t str {
        self.text_at(self.position + ahead)
    }

    pub(super) fn at(&self, text: &str) -> bool {
        self.peek(0) == text
    }

    /// Like [`Self::at`], for a token that only goes on with the line before it.
    pub(super) fn goes_on_with(&self, text: &str) -> bool {
        self.at(text) && !self.token().starts_line
    }

    pub(super) fn is_name(&self, position: usize) -> bool {
        self.token_at(position).kind == TokenKind::Word && !is_hard_keyword(self.text_at(position))
    }

    pub(super) fn at_name(&self) -> bool {
        self.is_name(self.position)
    }

    /// Whether a token follows the one before it without a space.
    pub(super) fn is_attached(&self, position: usize) -> bool {
        position > 0 && self.token_at(position - 1).span.end == self.token_at(position).span.start
    }

    /// Whether the next two tokens spell one operator.
    pub(super) fn at_pair(&self, first: &str, second: &str) -> bool {
        self.at(first) && self.peek(1) == second && self.is_attached(self.position + 1)
    }

    /// The position after a token or, if it opens a bracket, after all that is in it.
    pub(super) fn after(&self, position: usize) -> usize {
        self.token_at(position).closer.map_or(position, |it| it as usize) + 1
    }

    /// Whether the end of the file or of a block is next.
    pub(super) fn at_end(&self) -> bool {
        self.token().kind == TokenKind::End || self.at("}")
    }

    pub(super) fn advance(&mut self) {
        self.position += usize::from(self.token().kind != TokenKind::End);
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_there = self.at(text);
        self.position += usize::from(is_there);
        is_there
    }

    pub(super) fn expect(&mut self, text: &str) {
        if !self.eat(text) {
            self.error();
        }
    }

    pub(super) fn error(&mut self) {
        let offset = self.token().span.start;
        self.tree.error.get_or_insert(offset);
        self.tree.damage += 1;
    }

    /// Steps over a token that fits nowhere.
    pub(super) fn skip(&mut self) {
        self.error();
        if self.at_name() {
            let span = self.word_span();
            self.tree.skipped.push(span);
        }
        self.advance();
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { stack: self.stack.len(), offset: self.token().span.start }
    }

    /// Makes a node of all that was read since `mark`. The same mark can then start its parent.
    pub(super) fn finish(&mut self, mark: Mark, kind: Syntax) {
        let end = self.position.checked_sub(1).map_or(0, |it| self.tokens[it].span.end);
        self.add(mark.stack, kind, Span::new(mark.offset.min(end), end));
    }

    fn add(&mut self, stack: usize, kind: Syntax, span: Span) {
        let tree = &mut self.tree;
        let height =
            self.stack[stack..].iter().map(|&it| tree.entries[it as usize].height).max().unwrap_or(0) + 1;
        if height as usize > MAX_LEVELS {
            refuse(Refusal::TooDeep);
        }
        let first = tree.children.len();
        tree.children.extend(self.stack.drain(stack..));
        self.stack.push(tree.entries.len() as u32);
        tree.entries.push(Entry { kind, span, children: (first..tree.children.len()).into(), height });
    }

    pub(super) fn node(&mut self, kind: Syntax, read: impl FnOnce(&mut Self)) {
        let mark = self.mark();
        self.nested(read);
        self.finish(mark, kind);
    }

    /// Runs a step that may lead back to itself.
    pub(super) fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.depth > 2 * MAX_LEVELS {
            refuse(Refusal::TooDeep);
        }
        deeper(|| read(self));
        self.depth -= 1;
    }

    /// A node without children.
    pub(super) fn leaf(&mut self, kind: Syntax, span: Span) {
        self.add(self.stack.len(), kind, span);
    }

    /// Makes a node of the next token.
    pub(super) fn take(&mut self, kind: Syntax) {
        self.leaf(kind, self.word_span());
        self.advance();
    }

    fn word_span(&self) -> Span {
        let Token { kind, span, .. } = self.token();
        let backticks = u32::from(kind == TokenKind::Word && self.peek(0).starts_with('`'));
        Span::new(span.start + backticks, span.end - backticks)
    }

    pub(super) fn name(&mut self) {
        if self.at_name() { self.take(Syntax::Word) } else { self.missing() }
    }

    pub(super) fn missing(&mut self) {
        self.error();
        self.node(Syntax::Missing, |_| {});
    }

    /// The kind of the node that was read last.
    pub(super) fn last_kind(&self) -> Option<Syntax> {
        self.stack.last().map(|&it| self.tree.entries[it as usize].kind)
    }

    /// Reads what is between the bracket `opener` and its closer.
    pub(super) fn bracketed(&mut self, opener: &str, read: impl FnOnce(&mut Self)) {
        let closer = self.token().closer;
        if !self.eat(opener) {
            return self.error();
        }
        let outer = std::mem::replace(&mut self.takes_lambda, true);
        read(self);
        self.takes_lambda = outer;
        let Some(closer) = closer.map(|it| it as usize) else { return self.error() };
        while self.position < closer {
            self.skip();
        }
        self.position = self.position.max(closer + 1);
    }

    /// Reads the items in a bracket, which commas separate.
    pub(super) fn list(&mut self, opener: &str, mut item: impl FnMut(&mut Self)) {
        let closer = self.token().closer.map(|it| it as usize);
        self.bracketed(opener, |this| {
            while closer.is_none_or(|it| this.position < it) && !this.at_end() {
                let start = this.position;
                item(this);
                if this.eat(",") || closer.is_some_and(|it| this.position >= it) {
                    continue;
                }
                if closer.is_none() {
                    return;
                }
                if this.position == start { this.skip() } else { this.error() }
            }
        });
    }
}
