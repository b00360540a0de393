//! What the quick parsers share. Each is a short way to the tree that tree-sitter's grammar gives for everyday code.
//!
//! tree-sitter takes two thirds of the time that indexing a file does, and most of that pays for recovering from
//! errors. A quick parser descends by the same grammar and recovers from nothing. At an error, or at anything rare or
//! ambiguous, it gives up and leaves the file to tree-sitter. The tests hold both to the very same tree.

#[cfg(test)]
pub(crate) mod comparing;
mod tokens;

use crowfly_facts::{Builder, Span};

pub(crate) use self::tokens::{Scanned, Sort, Token, comment, numeral};
use crate::syntax::{Finished, Grammar, Tree, deeper};

/// Deeper code is left to tree-sitter, whose limits then apply.
const MAX_DEPTH: usize = 200;
/// So is code that has each token read more often than this, as it is tried for a type and then for a value.
const MAX_READINGS: usize = 8;

/// A language adds a method for each rule of its grammar. One that gives none has met something that it does not know.
pub(crate) struct Parser<'t, G: Grammar> {
    /// The last is the end.
    pub(crate) tokens: Vec<Token<'t, G>>,
    pub(crate) next: usize,
    pub(crate) nodes: Vec<Finished<G>>,
    depth: usize,
    fuel: usize,
}

/// Where a node begins.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) token: usize,
    pub(crate) node: usize,
}

pub(crate) type Parsed = Option<()>;

impl<'t, G: Grammar> Parser<'t, G> {
    /// The tree of a text that is nothing but items. Its comments are recorded.
    pub(crate) fn tree(
        Scanned { text, mut tokens, comments }: Scanned<'t, G>,
        builder: &mut Builder,
        mut item: impl FnMut(&mut Self) -> Parsed,
    ) -> Option<Tree<'t, G>> {
        let start = comments.first().map_or(u32::MAX, |it| it.start).min(tokens.first()?.start);
        tokens.push(Token { text: "", start: text.len() as u32, sort: Sort::End, to_partner: 0 });
        let (nodes, fuel) = (Vec::with_capacity(tokens.len()), tokens.len() * MAX_READINGS);
        let mut parser = Self { tokens, next: 0, nodes, depth: 0, fuel };
        while parser.peek(0).sort != Sort::End {
            item(&mut parser)?;
        }
        let (span, size) = (Span::new(start, text.len() as u32), parser.nodes.len() as u32 + 1);
        parser.nodes.push(Finished { kind: G::OTHER, field: None, named: true, span, size });
        Tree::from_postorder(text, &parser.nodes, comments, builder)
    }

    pub(crate) fn peek(&self, ahead: usize) -> &Token<'t, G> {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub(crate) fn text(&self, ahead: usize) -> &'t str {
        self.peek(ahead).text
    }

    pub(crate) fn at(&self, text: &str) -> bool {
        self.text(0) == text
    }

    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let is_there = self.at(text);
        match self.peek(0).sort {
            Sort::Sign(kind) if is_there => self.sign(kind, 1).is_some(),
            _ => {
                self.next += usize::from(is_there);
                is_there
            }
        }
    }

    pub(crate) fn expect(&mut self, text: &str) -> Parsed {
        self.eat(text).then_some(())
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { token: self.next, node: self.nodes.len() }
    }

    /// Makes a node of all that has been read since the mark.
    pub(crate) fn close(&mut self, mark: Mark, kind: G) -> Parsed {
        let span =
            Span::new(self.tokens[mark.token].start, self.tokens.get(self.next.checked_sub(1)?)?.end());
        let size = (self.nodes.len() - mark.node) as u32 + 1;
        self.nodes.push(Finished { kind, field: None, named: true, span, size });
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// Makes a node of what `read` reads.
    pub(crate) fn node(&mut self, kind: G, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let mark = self.mark();
        self.nested(read)?;
        self.close(mark, kind)
    }

    pub(crate) fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            self.fuel = 0;
            return None;
        }
        self.depth += 1;
        let parsed = deeper(|| read(self));
        self.depth -= 1;
        parsed
    }

    /// Makes a node of the next token.
    pub(crate) fn leaf(&mut self, kind: G) -> Parsed {
        let mark = self.mark();
        self.next += 1;
        self.close(mark, kind)
    }

    /// The same for a keyword or a sign that lowering looks at, which may be several tokens.
    pub(crate) fn sign(&mut self, kind: G, tokens: usize) -> Parsed {
        self.next += tokens - 1;
        let start = self.tokens[self.next + 1 - tokens].start;
        self.leaf(kind)?;
        let node = self.nodes.last_mut()?;
        (node.named, node.span.start) = (false, start);
        Some(())
    }

    /// Puts the last node in a field of its parent.
    pub(crate) fn fill(&mut self, field: G::Field) -> Parsed {
        self.nodes.last_mut()?.field = Some(field);
        Some(())
    }

    pub(crate) fn field(&mut self, field: G::Field, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        read(self)?;
        self.fill(field)
    }

    /// Reads nothing unless `read` succeeds.
    pub(crate) fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> bool {
        let mark = self.mark();
        read(self).is_some() || {
            self.back_to(mark);
            false
        }
    }

    /// Whether `read` would succeed.
    pub(crate) fn sees(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> bool {
        let mark = self.mark();
        let is_there = read(self).is_some();
        self.back_to(mark);
        is_there
    }

    pub(crate) fn back_to(&mut self, mark: Mark) {
        self.next = mark.token;
        self.nodes.truncate(mark.node);
    }

    /// One item or more, with a sign between them.
    pub(crate) fn separated(&mut self, sign: &str, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.eat(sign) {
            item(self)?;
        }
        Some(())
    }

    /// Any items in braces.
    pub(crate) fn braced(&mut self, kind: G, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.node(kind, |it| {
            it.expect("{")?;
            while !it.eat("}") {
                item(it)?;
            }
            Some(())
        })
    }

    /// The same with a comma after each, which the last may lack.
    pub(crate) fn initializer(&mut self, kind: G, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.braced(kind, |it| item(it).filter(|()| it.eat(",") || it.at("}")))
    }

    pub(crate) fn is_name(&self, ahead: usize) -> bool {
        self.peek(ahead).sort == Sort::Name
    }

    /// Makes a node of the next token, which must be a name.
    pub(crate) fn word(&mut self, kind: G) -> Parsed {
        self.is_name(0).then(|| self.leaf(kind))?
    }
}
