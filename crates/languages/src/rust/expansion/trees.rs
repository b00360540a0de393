//! Token trees, which are what macros take and give.

use std::rc::Rc;

use super::source_map::{Origin, Source};
use crate::rust::lexer::{self, Lexeme};

/// Nothing is expanded whose brackets nest deeper, so no walk over trees can overflow the stack.
const MAX_NESTING: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub(super) kind: Lexeme,
    pub(super) text: Rc<str>,
    pub(super) origin: Origin,
}

#[derive(Clone, Debug)]
pub(super) enum Tree {
    Leaf(Leaf),
    /// The opening bracket, what it holds, and the closing one.
    Group(Leaf, Rc<[Tree]>, Leaf),
}

impl Leaf {
    /// A token that no file has, in the company of the one at `origin`.
    pub(super) fn made_up(kind: Lexeme, text: &str, origin: Origin) -> Self {
        Self { kind, text: text.into(), origin: Origin { source: Source::Nowhere, ..origin } }
    }
}

impl Tree {
    pub(super) fn made_up([open, close]: [&str; 2], inside: Vec<Self>, origin: Origin) -> Self {
        Self::Group(
            Leaf::made_up(Lexeme::Open, open, origin),
            inside.into(),
            Leaf::made_up(Lexeme::Close, close, origin),
        )
    }

    /// The token itself, or the opening bracket.
    pub(super) fn first(&self) -> &Leaf {
        match self {
            Self::Leaf(first) | Self::Group(first, ..) => first,
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.first().text
    }

    pub(super) fn kind(&self) -> Lexeme {
        self.first().kind
    }

    pub(super) fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    pub(super) fn inside(&self) -> Option<&[Self]> {
        match self {
            Self::Leaf(_) => None,
            Self::Group(_, inside, _) => Some(inside),
        }
    }

    pub(super) fn for_each_leaf(&self, visit: &mut impl FnMut(&Leaf)) {
        visit(self.first());
        if let Self::Group(_, inside, close) = self {
            inside.iter().for_each(|it| it.for_each_leaf(visit));
            visit(close);
        }
    }
}

/// The trees of a text, with a doc comment as the attribute that it stands for. None if brackets do not pair.
pub(super) fn parse(text: &str, origin: &dyn Fn(usize) -> Origin) -> Option<Vec<Tree>> {
    let (mut trees, mut open) = (Vec::<Tree>::new(), Vec::new());
    for token in lexer::tokens(text) {
        let leaf = || Leaf { kind: token.kind, text: token.text.into(), origin: origin(token.start) };
        match token.kind {
            Lexeme::Comment if token.is_doc() => trees.extend(doc_attribute(origin(token.start))),
            Lexeme::Comment => {}
            Lexeme::Open if open.len() == MAX_NESTING => return None,
            Lexeme::Open => open.push((leaf(), std::mem::take(&mut trees))),
            Lexeme::Close => {
                let (opener, outer) = open.pop()?;
                let inside = std::mem::replace(&mut trees, outer);
                trees.push(Tree::Group(opener, inside.into(), leaf()));
            }
            _ if token.text == "crate"
                && let Some(dollar) = trees.pop_if(|it| it.is("$")) =>
            {
                trees.push(Tree::Leaf(Leaf {
                    text: "$crate".into(),
                    origin: dollar.first().origin,
                    ..leaf()
                }));
            }
            _ => trees.push(Tree::Leaf(leaf())),
        }
    }
    open.is_empty().then_some(trees)
}

fn doc_attribute(origin: Origin) -> [Tree; 2] {
    let leaf = |kind, text| Tree::Leaf(Leaf::made_up(kind, text, origin));
    let inside =
        vec![leaf(Lexeme::Word, "doc"), leaf(Lexeme::Punctuation, "="), leaf(Lexeme::Literal, "\"\"")];
    [leaf(Lexeme::Punctuation, "#"), Tree::made_up(["[", "]"], inside, origin)]
}

/// What follows the brackets of a repetition: its separator if it has one, and whether it is `*`, `+` or `?`.
pub(super) fn repetition(after: &[Tree]) -> Option<(Option<&Leaf>, &str)> {
    let is_operator = |it: &Tree| matches!(it.text(), "*" | "+" | "?");
    match after {
        [operator, ..] if is_operator(operator) => Some((None, operator.text())),
        [separator, operator, ..] if is_operator(operator) => {
            Some((Some(separator.first()), operator.text()))
        }
        _ => None,
    }
}
