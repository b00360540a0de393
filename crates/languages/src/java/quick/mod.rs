//! A quick way to the tree that tree-sitter's grammar gives for everyday Java.
//!
//! tree-sitter takes two thirds of the time that indexing a file does, and most of that pays for recovering from
//! errors. This parser descends by the same grammar and recovers from nothing. At an error, or at anything rare or
//! ambiguous, it gives up and leaves the file to tree-sitter. The tests hold both to the very same tree.

mod declarations;
mod expressions;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use crowfly_facts::{Builder, Span};

use self::tokens::{Sort, Token};
use super::grammar::{Field, Syntax, Tree};
use crate::syntax::Finished;

/// Deeper code is left to tree-sitter, whose limits then apply.
const MAX_DEPTH: usize = 200;
/// So is code that has each token read more often than this, as it is tried for a type and then for a value.
const MAX_READINGS: usize = 8;

pub(super) fn parse<'t>(text: &'t str, builder: &mut Builder) -> Option<Tree<'t>> {
    let (tokens, comments) = tokens::of(text)?;
    let start = comments.first().map_or(u32::MAX, |it| it.start).min(tokens.first()?.start);
    let (nodes, fuel) = (Vec::with_capacity(tokens.len()), tokens.len() * MAX_READINGS);
    let mut parser = Parser { tokens, next: 0, nodes, depth: 0, fuel };
    while parser.peek(0).sort != Sort::End {
        parser.top_level()?;
    }
    let (span, size) = (Span::new(start, text.len() as u32), parser.nodes.len() as u32 + 1);
    parser.nodes.push(Finished { kind: Syntax::Other, field: None, named: true, span, size });
    Tree::from_postorder(text, &parser.nodes, comments, builder)
}

/// A method that gives none has met something that it does not know.
struct Parser<'t> {
    /// The last is the end.
    tokens: Vec<Token<'t>>,
    next: usize,
    nodes: Vec<Finished<Syntax>>,
    depth: usize,
    fuel: usize,
}

/// Where a node begins.
#[derive(Clone, Copy)]
struct Mark {
    token: usize,
    node: usize,
}

type Parsed = Option<()>;

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> &Token<'t> {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn text(&self, ahead: usize) -> &'t str {
        self.peek(ahead).text
    }

    fn at(&self, text: &str) -> bool {
        self.text(0) == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.at(text);
        self.next += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, text: &str) -> Parsed {
        self.eat(text).then_some(())
    }

    fn mark(&self) -> Mark {
        Mark { token: self.next, node: self.nodes.len() }
    }

    /// Makes a node of all that has been read since the mark.
    fn close(&mut self, mark: Mark, kind: Syntax) -> Parsed {
        let span =
            Span::new(self.tokens[mark.token].start, self.tokens.get(self.next.checked_sub(1)?)?.end());
        let size = (self.nodes.len() - mark.node) as u32 + 1;
        self.nodes.push(Finished { kind, field: None, named: true, span, size });
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// Makes a node of what `read` reads.
    fn node(&mut self, kind: Syntax, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let mark = self.mark();
        self.nested(read)?;
        self.close(mark, kind)
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            self.fuel = 0;
            return None;
        }
        self.depth += 1;
        let parsed = crate::syntax::deeper(|| read(self));
        self.depth -= 1;
        parsed
    }

    /// Makes a node of the next token.
    fn leaf(&mut self, kind: Syntax) -> Parsed {
        let mark = self.mark();
        self.next += 1;
        self.close(mark, kind)
    }

    /// The same for a keyword or a sign that lowering looks at, which may be several tokens.
    fn sign(&mut self, kind: Syntax, tokens: usize) -> Parsed {
        self.next += tokens - 1;
        let start = self.tokens[self.next + 1 - tokens].start;
        self.leaf(kind)?;
        let node = self.nodes.last_mut()?;
        (node.named, node.span.start) = (false, start);
        Some(())
    }

    /// Puts the last node in a field of its parent.
    fn fill(&mut self, field: Field) -> Parsed {
        self.nodes.last_mut()?.field = Some(field);
        Some(())
    }

    fn field(&mut self, field: Field, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        read(self)?;
        self.fill(field)
    }

    /// Reads nothing unless `read` succeeds.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> bool {
        let mark = self.mark();
        read(self).is_some() || {
            self.back_to(mark);
            false
        }
    }

    /// Whether `read` would succeed.
    fn sees(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> bool {
        let mark = self.mark();
        let is_there = read(self).is_some();
        self.back_to(mark);
        is_there
    }

    fn back_to(&mut self, mark: Mark) {
        self.next = mark.token;
        self.nodes.truncate(mark.node);
    }

    /// One item or more, with a sign between them.
    fn separated(&mut self, sign: &str, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.eat(sign) {
            item(self)?;
        }
        Some(())
    }

    /// Any items in parentheses.
    fn list(&mut self, kind: Syntax, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.node(kind, |it| {
            it.expect("(")?;
            if !it.at(")") {
                it.separated(",", item)?;
            }
            it.expect(")")
        })
    }

    /// Any items in braces.
    fn braced(&mut self, kind: Syntax, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.node(kind, |it| {
            it.expect("{")?;
            while !it.eat("}") {
                item(it)?;
            }
            Some(())
        })
    }

    /// The same with a comma after each, which the last may lack.
    fn initializer(&mut self, kind: Syntax, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.braced(kind, |it| item(it).filter(|()| it.eat(",") || it.at("}")))
    }

    fn is_name(&self, ahead: usize) -> bool {
        self.peek(ahead).sort == Sort::Name
    }

    fn identifier(&mut self) -> Parsed {
        self.is_name(0).then(|| self.leaf(Syntax::Identifier))?
    }

    fn name(&mut self) -> Parsed {
        self.field(Field::Name, Self::identifier)
    }
}
