//! How values are written.

use crowfly_facts::Span;
use ruff_python_ast::{self as ast, FStringPart, InterpolatedStringElement};

use super::lowering::span;
use crate::kit::{Item, Key, Spelled, Spelling};

#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Value(&'a ast::Expr),
    /// A piece of an f-string, with its value.
    Text(Span, &'a str),
    /// What follows `**`.
    Unpacked(&'a ast::Expr),
}

pub(super) fn arguments(list: &ast::Arguments) -> Vec<Item<Part<'_>>> {
    let named = list.keywords.iter().map(|keyword| match &keyword.arg {
        Some(name) => Item::named(Some(span(name)), Part::Value(&keyword.value)),
        None => Item::plain(Part::Unpacked(&keyword.value)),
    });
    let mut all: Vec<_> = list.args.iter().map(element).chain(named).collect();
    all.sort_by_key(|item| item.value.extent().start);
    all
}

fn element(value: &ast::Expr) -> Item<Part<'_>> {
    Item::plain(Part::Value(value))
}

fn entry(entry: &ast::DictItem) -> Item<Part<'_>> {
    match &entry.key {
        Some(key) => Item { key: Some(Key::Value(Part::Value(key))), value: Part::Value(&entry.value) },
        None => Item::plain(Part::Unpacked(&entry.value)),
    }
}

fn pieces(string: &ast::ExprFString) -> Vec<Part<'_>> {
    let mut pieces = Vec::new();
    for part in &string.value {
        match part {
            FStringPart::Literal(text) => pieces.push(Part::Text(span(text), &text.value)),
            FStringPart::FString(part) => pieces.extend(part.elements.iter().map(|element| match element {
                InterpolatedStringElement::Literal(text) => Part::Text(span(text), &text.value),
                InterpolatedStringElement::Interpolation(code) => Part::Value(&code.expression),
            })),
        }
    }
    pieces
}

/// The pieces of `"/a/%s/" % name`. None if a placeholder is more than one letter, or takes no value in turn.
fn formatted(format: &ast::ExprBinOp) -> Option<Vec<Part<'_>>> {
    let template = format.left.as_string_literal_expr()?;
    let values = format.right.as_tuple_expr().map_or(std::slice::from_ref(&*format.right), |it| &it.elts);
    let mut texts = template.value.to_str().split('%');
    let mut pieces = vec![Part::Text(span(template), texts.next()?)];
    for value in values {
        let text = texts.next()?.strip_prefix(['s', 'd'])?;
        pieces.extend([Part::Value(value), Part::Text(span(template), text)]);
    }
    texts.next().is_none().then_some(pieces)
}

impl Spelled for Part<'_> {
    fn extent(self) -> Span {
        match self {
            Self::Value(value) | Self::Unpacked(value) => span(value),
            Self::Text(span, _) => span,
        }
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        let value = match *self {
            Self::Value(value) => value,
            Self::Text(_, text) => return Spelling::String(text.into()),
            Self::Unpacked(_) => return Spelling::Spread,
        };
        match value {
            ast::Expr::StringLiteral(string) => Spelling::String(string.value.to_str().into()),
            ast::Expr::FString(string) => match pieces(string) {
                pieces if let [Part::Text(_, text)] = pieces[..] => Spelling::String(text.into()),
                pieces => Spelling::Joined(pieces),
            },
            ast::Expr::BinOp(sum) if sum.op == ast::Operator::Add => {
                Spelling::Sum(Self::Value(&sum.left), Self::Value(&sum.right))
            }
            ast::Expr::BinOp(format) if format.op == ast::Operator::Mod => {
                formatted(format).map_or(Spelling::Other, Spelling::Joined)
            }
            ast::Expr::List(ast::ExprList { elts, .. })
            | ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::Set(ast::ExprSet { elts, .. }) => Spelling::List(elts.iter().map(element).collect()),
            ast::Expr::Dict(dict) => Spelling::Object(dict.iter().map(entry).collect()),
            ast::Expr::Call(_) => Spelling::Call,
            ast::Expr::Starred(_) => Spelling::Spread,
            _ => Spelling::Other,
        }
    }
}
