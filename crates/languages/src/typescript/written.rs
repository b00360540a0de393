//! How values are written.

use crowfly_facts::Span;
use oxc_ast::ast::{self, BinaryOperator, ChainElement, Expression, ObjectPropertyKind, PropertyKey};
use oxc_span::GetSpan;

use crate::kit::{Item, Key, Spelled, Spelling};

#[derive(Clone, Copy)]
pub(super) enum Part<'n, 'a> {
    Value(&'n Expression<'a>),
    /// A piece of a template.
    Text(&'n ast::TemplateElement<'a>),
    Spread(ast::Span),
    /// What an array leaves out between two commas.
    Hole(ast::Span),
}

/// A span of the parser's, which is yet to be located.
pub(super) fn extent(span: ast::Span) -> Span {
    Span::new(span.start, span.end)
}

pub(super) fn argument<'n, 'a>(argument: &'n ast::Argument<'a>) -> Item<Part<'n, 'a>> {
    Item::plain(argument.as_expression().map_or_else(|| Part::Spread(argument.span()), Part::Value))
}

fn element<'n, 'a>(element: &'n ast::ArrayExpressionElement<'a>) -> Item<Part<'n, 'a>> {
    Item::plain(match element.as_expression() {
        Some(value) => Part::Value(value),
        None if element.is_spread() => Part::Spread(element.span()),
        None => Part::Hole(element.span()),
    })
}

fn entry<'n, 'a>(entry: &'n ObjectPropertyKind<'a>) -> Item<Part<'n, 'a>> {
    let ObjectPropertyKind::ObjectProperty(property) = entry else {
        return Item::plain(Part::Spread(entry.span()));
    };
    let key = match &property.key {
        PropertyKey::StaticIdentifier(_) | PropertyKey::PrivateIdentifier(_) => {
            Key::Word(extent(property.key.span()))
        }
        key => Key::Value(Part::Value(key.to_expression())),
    };
    Item { key: Some(key), value: Part::Value(&property.value) }
}

fn pieces<'n, 'a>(template: &'n ast::TemplateLiteral<'a>) -> Vec<Part<'n, 'a>> {
    let (mut pieces, mut values) = (Vec::new(), template.expressions.iter());
    for text in &template.quasis {
        pieces.extend((!text.value.raw.is_empty()).then_some(Part::Text(text)));
        pieces.extend(values.next().map(Part::Value));
    }
    pieces
}

fn text<'n>(piece: &'n ast::TemplateElement) -> &'n str {
    piece.value.cooked.as_ref().unwrap_or(&piece.value.raw)
}

impl Spelled for Part<'_, '_> {
    fn extent(self) -> Span {
        extent(match self {
            Self::Value(value) => value.span(),
            Self::Text(piece) => piece.span,
            Self::Spread(span) | Self::Hole(span) => span,
        })
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        let value = match *self {
            Self::Value(value) => value,
            Self::Text(piece) => return Spelling::String(text(piece).into()),
            Self::Spread(_) => return Spelling::Spread,
            Self::Hole(_) => return Spelling::Other,
        };
        match value {
            Expression::StringLiteral(it) => Spelling::String(it.value.as_str().into()),
            Expression::TemplateLiteral(it) => match &it.quasis[..] {
                [only] => Spelling::String(text(only).into()),
                _ => Spelling::Joined(pieces(it)),
            },
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                Spelling::Sum(Self::Value(&it.left), Self::Value(&it.right))
            }
            Expression::ArrayExpression(it) => Spelling::List(it.elements.iter().map(element).collect()),
            Expression::ObjectExpression(it) => Spelling::Object(it.properties.iter().map(entry).collect()),
            Expression::CallExpression(_) | Expression::NewExpression(_) => Spelling::Call,
            Expression::ChainExpression(it) if matches!(it.expression, ChainElement::CallExpression(_)) => {
                Spelling::Call
            }
            _ => match value.get_inner_expression() {
                inner if std::ptr::eq(inner, value) => Spelling::Other,
                inner => Spelling::Around(Self::Value(inner)),
            },
        }
    }
}
