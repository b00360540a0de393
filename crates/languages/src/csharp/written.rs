//! How values are written.

use crowfly_facts::Span;

use super::expressions::operands;
use super::grammar::{Field, Node, Syntax};
use crate::kit::{Item, Key, Spelled, Spelling, unescape, unquote};

/// The arguments of a call or an attribute. `name: value` and `Name = value` both have a key.
pub(super) fn arguments(list: Option<Node<'_>>) -> impl Iterator<Item = Item<Node<'_>>> {
    list.into_iter().flat_map(Node::children).map(|argument| {
        let value = operands(argument).last().unwrap_or(argument);
        match argument.field(Field::Name) {
            None if argument.kind() == Syntax::AttributeArgument => entry(value),
            name => Item::named(name.map(Node::span), value),
        }
    })
}

/// One item between braces or brackets.
fn entry(node: Node<'_>) -> Item<Node<'_>> {
    match (node.kind(), node.field(Field::Left), node.field(Field::Right)) {
        (Syntax::AssignmentExpression, Some(key), Some(value)) if key.kind() == Syntax::Identifier => {
            Item::named(Some(key.span()), value)
        }
        // `[key] = value`
        (Syntax::AssignmentExpression, Some(index), Some(value)) => {
            Item { key: Some(Key::Value(index.first().and_then(Node::first).unwrap_or(index))), value }
        }
        _ => Item::plain(node),
    }
}

fn entries(braces: Node<'_>) -> Spelling<'_, Node<'_>> {
    Spelling::list_or_object(operands(braces).map(entry).collect())
}

/// `new { Name = value }`, whose names and values are siblings.
fn anonymous_object(node: Node<'_>) -> Spelling<'_, Node<'_>> {
    let mut parts =
        node.children_and_tokens().filter(|it| it.is_named() || it.kind() == Syntax::Assign).peekable();
    let entries = std::iter::from_fn(|| {
        let first = parts.next()?;
        match parts.next_if(|it| it.kind() == Syntax::Assign) {
            Some(_) => Some(Item::named(Some(first.span()), parts.next()?)),
            None => Some(entry(first)),
        }
    });
    Spelling::Object(entries.collect())
}

impl Spelled for Node<'_> {
    fn extent(self) -> Span {
        self.span()
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        use Syntax::*;
        let spelling = match self.kind() {
            StringLiteral | VerbatimStringLiteral | RawStringLiteral => {
                Some(Spelling::String(unquote(self.text())))
            }
            InterpolatedStringExpression => {
                let pieces = self
                    .children()
                    .filter(|it| matches!(it.kind(), StringContent | EscapeSequence | Interpolation));
                Some(Spelling::Joined(pieces.collect()))
            }
            StringContent if self.text().contains("{{") || self.text().contains("}}") => {
                Some(Spelling::String(self.text().replace("{{", "{").replace("}}", "}").into()))
            }
            StringContent => Some(Spelling::String(self.text().into())),
            EscapeSequence => Some(Spelling::String(unescape(self.text()))),
            Interpolation => operands(*self).find(|it| it.kind() != InterpolationBrace).map(Spelling::Around),
            BinaryExpression if self.has(Plus) => self
                .field(Field::Left)
                .zip(self.field(Field::Right))
                .map(|(left, right)| Spelling::Sum(left, right)),
            InitializerExpression | CollectionExpression => Some(entries(*self)),
            ArrayCreationExpression | ImplicitArrayCreationExpression => {
                self.child(InitializerExpression).map(entries)
            }
            ObjectCreationExpression | ImplicitObjectCreationExpression => {
                let has_arguments = self.child(ArgumentList).and_then(Node::first).is_some();
                match self.child(InitializerExpression) {
                    Some(braces) if !has_arguments => Some(entries(braces)),
                    _ => Some(Spelling::Call),
                }
            }
            AnonymousObjectCreationExpression => Some(anonymous_object(*self)),
            InvocationExpression => Some(Spelling::Call),
            SpreadElement => Some(Spelling::Spread),
            ParenthesizedExpression | CollectionElement | ExpressionElement => {
                self.first().map(Spelling::Around)
            }
            CastExpression => self.field(Field::Value).map(Spelling::Around),
            _ => None,
        };
        spelling.unwrap_or(Spelling::Other)
    }
}
