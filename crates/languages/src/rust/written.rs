//! How values and attributes are written.

use crowfly_facts::{Decorator, ExprId, Namespaces, Span};

use super::grammar::{Field, Node, Syntax};
use super::lowering::Lowering;
use crate::kit::{FrontEnd, Item, Spelled, Spelling, unquote};

#[derive(Clone, Copy)]
pub(super) enum Part<'t> {
    Value(Node<'t>),
    /// What stands between two commas in an attribute or a macro, which the grammar does not parse.
    Tokens {
        span: Span,
        last: Option<Node<'t>>,
    },
}

impl Lowering<'_> {
    /// An attribute's path makes no reference: most are the compiler's, or a derive macro's.
    pub(super) fn attribute(&mut self, item: Node<'_>) -> Option<Decorator> {
        let attribute = item.first()?;
        let mut words =
            attribute.first()?.text().split("::").map(str::trim).filter(|it| !it.is_empty()).peekable();
        let (mut expression, mut name) = (ExprId::UNKNOWN, None);
        while let Some(word) = words.next() {
            let namespaces = if words.peek().is_some() { Namespaces::TYPE } else { Namespaces::MACRO };
            expression = match name.replace(self.builder.intern(word)) {
                Some(_) => self.builder.member(expression, word, namespaces),
                None => self.builder.name(word, namespaces),
            };
        }
        let mut arguments = attribute.field(Field::Arguments).map(token_items).unwrap_or_default();
        arguments.extend(attribute.field(Field::Value).map(element));
        Some(Decorator {
            name: name?,
            expression,
            span: self.span(item.span()),
            arguments: self.record_items(arguments),
        })
    }
}

pub(super) fn element(value: Node<'_>) -> Item<Part<'_>> {
    Item::plain(Part::Value(value))
}

/// Splits tokens at their commas. Keywords such as `default` have no nodes, so it goes by the text.
fn token_items(tree: Node<'_>) -> Vec<Item<Part<'_>>> {
    let (mut items, mut start, mut last) = (Vec::new(), tree.start() + 1, None);
    for token in tree.children_and_tokens().map(Some).chain([None]) {
        if token.is_some_and(|it| it.kind() != Syntax::Comma) {
            last = token;
            continue;
        }
        let end = token.map_or(tree.span().end.saturating_sub(1), Node::start);
        let text =
            tree.text().get((start - tree.start()) as usize..end.saturating_sub(tree.start()) as usize);
        items.extend(text.and_then(|text| token_item(text, end, last.take())));
        start = end + 1;
    }
    items
}

/// The item whose `text` ends at the byte `end`. `key = value` and `key(values)` have a key.
fn token_item<'t>(text: &str, end: u32, last: Option<Node<'t>>) -> Option<Item<Part<'t>>> {
    let mut text = text.trim_start();
    while let Some(comment) = text.strip_prefix("//") {
        text = comment.split_once('\n')?.1.trim_start();
    }
    let span = |rest: &str| {
        let start = end - rest.len() as u32;
        Span::new(start, start + rest.trim_end().len() as u32)
    };
    let after_word = text.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
    let value = match after_word.trim_start().strip_prefix('=') {
        _ if after_word.len() == text.len() => None,
        Some(value) if !value.starts_with(['=', '>']) => Some(value.trim_start()),
        _ if after_word.starts_with('(') && last.is_some_and(|it| it.span() == span(after_word)) => {
            Some(after_word)
        }
        _ => None,
    };
    let key = value.map(|_| Span::new(span(text).start, span(after_word).start));
    (!text.is_empty()).then(|| Item::named(key, Part::Tokens { span: span(value.unwrap_or(text)), last }))
}

fn entry(initialiser: Node<'_>) -> Item<Part<'_>> {
    let (key, value) = match initialiser.kind() {
        Syntax::FieldInitializer => (initialiser.field(Field::Field), initialiser.field(Field::Value)),
        Syntax::ShorthandFieldInitializer => (initialiser.child(Syntax::Identifier), None),
        _ => (None, None),
    };
    Item::named(key.map(Node::span), Part::Value(value.unwrap_or(initialiser)))
}

fn values(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    list.children().filter(|it| it.kind() != Syntax::AttributeItem)
}

impl Spelled for Part<'_> {
    fn extent(self) -> Span {
        match self {
            Self::Value(node) => node.span(),
            Self::Tokens { span, .. } => span,
        }
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        use Syntax::*;
        let node = match *self {
            Self::Value(node) => node,
            Self::Tokens { span, last: Some(last) } if span == last.span() => last,
            Self::Tokens { .. } => return Spelling::Other,
        };
        let spelling = match node.kind() {
            StringLiteral | RawStringLiteral => Some(Spelling::String(unquote(node.text()))),
            ArrayExpression | TupleExpression if node.field(Field::Length).is_none() => {
                Some(Spelling::List(values(node).map(element).collect()))
            }
            TokenTree => Some(Spelling::List(token_items(node))),
            MacroInvocation => {
                let list =
                    node.child(TokenTree).filter(|it| it.text().starts_with('[') && !it.has(Semicolon));
                list.map(|list| Spelling::List(token_items(list)))
            }
            StructExpression => {
                node.field(Field::Body).map(|body| Spelling::Object(values(body).map(entry).collect()))
            }
            BaseFieldInitializer => Some(Spelling::Spread),
            CallExpression => Some(Spelling::Call),
            ParenthesizedExpression | ReferenceExpression => {
                node.children().last().map(|inner| Spelling::Around(Self::Value(inner)))
            }
            _ => None,
        };
        spelling.unwrap_or(Spelling::Other)
    }
}
