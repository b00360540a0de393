//! The names that unparsed tokens may bind themselves, as in `let total = $sum; total + 1`.
//!
//! Such tokens need not be Rust, so this proves no binding. It finds where a name is in doubt, and errs
//! towards too much.

use crowfly_facts::{Namespaces, Span};

use super::grammar::{Node, Syntax};
use super::lowering::{PATH_VALUE, word};
use super::macros::{declared_kind, text_before};
use super::tentative::Tokens;
use crate::syntax::deeper;
use crate::words::is_letter;

/// The operators that must not be taken for their first character.
const LONG_MARKS: [&str; 9] = ["::", "=>", "==", "!=", "<=", ">=", "||", "&&", ".."];
/// How many tokens of a pattern, or of the way to its scope, are looked at.
const HORIZON: usize = 512;

/// A name that may mean something of the tokens' own. Its positions are those of the tree.
pub(super) struct TokenBinding {
    name: String,
    namespaces: Namespaces,
    offset: u32,
    reach: Span,
}

impl TokenBinding {
    pub(super) fn may_hide(&self, name: &str, namespaces: Namespaces, offset: u32) -> bool {
        (self.offset == offset || self.reach.contains(offset))
            && self.name == name
            && self.namespaces.intersects(namespaces)
    }
}

/// A token, or brackets with all that they hold. Keywords and operators have no node.
#[derive(Clone, Copy)]
struct Piece<'t> {
    text: &'t str,
    start: u32,
    node: Option<Node<'t>>,
}

impl Piece<'_> {
    fn opens_with(&self, bracket: char) -> bool {
        self.node.is_some_and(|it| it.kind() == Syntax::TokenTree) && self.text.starts_with(bracket)
    }

    fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }
}

/// A pattern, and the tokens that may see its variables.
struct Binder<'a, 't> {
    pattern: &'a [Piece<'t>],
    reach: Span,
}

/// Adds the bindings in a token tree. The items among a call's arguments are defined for good elsewhere.
pub(super) fn collect(tree: Node<'_>, tokens: Tokens, found: &mut Vec<TokenBinding>) {
    let pieces = pieces(tree);
    for (at, piece) in pieces.iter().enumerate() {
        match piece.node {
            Some(inner) if inner.kind() == Syntax::TokenTree => deeper(|| collect(inner, tokens, found)),
            Some(name) if name.kind() == Syntax::Identifier && tokens == Tokens::Body => {
                found.extend(declared_kind(text_before(tree, name)).map(|kind| TokenBinding {
                    name: word(name).0.to_owned(),
                    namespaces: if kind.is_class() { Namespaces::TYPE | PATH_VALUE } else { PATH_VALUE },
                    offset: piece.start,
                    reach: tree.span(),
                }));
            }
            _ => {}
        }
        if let Some(Binder { pattern, reach }) = binder(&pieces, at, tree.span().end) {
            variables(pattern, reach, found);
        }
    }
}

/// What the keyword or operator at `at` binds, within brackets that close at `end`.
fn binder<'a, 't>(pieces: &'a [Piece<'t>], at: usize, end: u32) -> Option<Binder<'a, 't>> {
    let (before, after) = (&pieces[at.saturating_sub(HORIZON)..at], &pieces[at + 1..]);
    let after = &after[..after.len().min(HORIZON)];
    let find = |marks: &[&str]| after.iter().position(|it| marks.contains(&it.text));
    let block_from = |start: usize| after[start..].iter().find(|it| it.opens_with('{'));
    match pieces[at].text {
        "let" => {
            let length = find(&["=", ":", ";"])?;
            let is_condition = before.last().is_some_and(|it| matches!(it.text, "if" | "while" | "&&"));
            let start = if is_condition { length } else { find(&[";"]).unwrap_or(length) };
            Some(Binder { pattern: &after[..length], reach: Span::new(after[start].start, end) })
        }
        "for" => {
            let length = find(&["in"])?;
            let start = block_from(length).unwrap_or(&after[length]).start;
            Some(Binder { pattern: &after[..length], reach: Span::new(start, end) })
        }
        "|" if before
            .last()
            .is_none_or(|it| it.node.is_none() || it.opens_with('{') || it.text == "move") =>
        {
            let length = find(&["|"])?;
            Some(Binder { pattern: &after[..length], reach: Span::new(after[length].start, end) })
        }
        "fn" => {
            let list = after.iter().position(|it| it.opens_with('('))?;
            let body = block_from(list);
            // The bounds of type parameters may have parentheses too.
            let length = after.iter().take_while(|it| body.is_none_or(|body| it.start < body.start)).count();
            let reach = Span::new(after[list].end(), body.map_or(end, Piece::end));
            Some(Binder { pattern: after.get(list..length)?, reach })
        }
        "=>" => {
            let mut start =
                before.iter().rposition(|it| matches!(it.text, "," | ";" | "=>")).map_or(0, |it| it + 1);
            start += usize::from(before.get(start)?.opens_with('{'));
            let guard =
                before[start..].iter().position(|it| it.text == "if").map_or(before.len(), |it| start + it);
            let next_arm = find(&["=>"]).map_or(end, |it| after[it].start);
            let reach = Span::new(before.get(guard).unwrap_or(&pieces[at]).start, next_arm);
            Some(Binder { pattern: &before[start..guard], reach })
        }
        _ => None,
    }
}

/// Variables are lower case by convention, and are no part of a path or a call.
fn variables(pattern: &[Piece<'_>], reach: Span, found: &mut Vec<TokenBinding>) {
    for (at, piece) in pattern.iter().enumerate() {
        let is_continued = |it: &Piece<'_>| matches!(it.text, "::" | "." | "!") || it.opens_with('(');
        let is_alone = !pattern.get(at + 1).is_some_and(is_continued)
            && !pattern[..at].last().is_some_and(|it| matches!(it.text, "::" | "." | "'"));
        match piece.node {
            Some(inner) if inner.kind() == Syntax::TokenTree => {
                deeper(|| variables(&pieces(inner), reach, found))
            }
            Some(name) if name.kind() == Syntax::Identifier && is_alone => {
                let name = word(name).0;
                found.extend((!name.starts_with(char::is_uppercase)).then(|| TokenBinding {
                    name: name.to_owned(),
                    namespaces: PATH_VALUE,
                    offset: piece.start,
                    reach,
                }));
            }
            _ => {}
        }
    }
}

/// What stands between a tree's brackets. A repetition, `$(…)*`, opens no scope and is spliced in.
fn pieces(tree: Node<'_>) -> Vec<Piece<'_>> {
    let (mut all, mut done) = (Vec::new(), tree.start() + 1);
    let between = |from: u32, to: u32| {
        marks(
            tree.text().get((from - tree.start()) as usize..(to - tree.start()) as usize).unwrap_or_default(),
            from,
        )
    };
    for child in tree.children() {
        all.extend(between(done, child.start()));
        match child.kind() {
            Syntax::TokenRepetition => all.extend(deeper(|| pieces(child))),
            Syntax::MutableSpecifier => {}
            _ if child.text().starts_with('/') => {}
            _ => all.push(Piece { text: child.text(), start: child.start(), node: Some(child) }),
        }
        done = child.span().end;
    }
    all.extend(between(done, tree.span().end.saturating_sub(1).max(done)));
    all
}

/// The keywords and operators of a text that starts at `offset`.
fn marks(text: &str, offset: u32) -> Vec<Piece<'_>> {
    let (mut all, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match () {
            () if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            () if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |it| it + 2),
            () if is_letter(first) => rest.find(|it| !is_letter(it)).unwrap_or(rest.len()),
            () if LONG_MARKS.iter().any(|it| rest.starts_with(it)) => 2,
            () => first.len_utf8(),
        };
        if first != '/' || length == 1 {
            all.push(Piece {
                text: &rest[..length],
                start: offset + (text.len() - rest.len()) as u32,
                node: None,
            });
        }
        rest = rest[length..].trim_start();
    }
    all
}
