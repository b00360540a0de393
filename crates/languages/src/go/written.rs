//! How values and struct tags are written.

use crowfly_facts::{Decorator, ExprId, Span, Written};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::{Item, Key, Spelled, Spelling, unescape, unquote};

impl<'t> Lowering<'t> {
    /// Each `key:"value"` of a field's tag, as a decorator with one argument.
    pub(super) fn tags(&mut self, field: Node<'t>) -> Vec<Decorator> {
        let Some(tag) = field.field(Field::Tag) else { return Vec::new() };
        let (content, mut tags) = (unquote(tag.text()), Vec::new());
        // With escapes, no part of the content has a place of its own.
        let is_verbatim = content.len() + 2 == tag.text().len();
        let locate = |start: usize, end: usize| match is_verbatim {
            true => Span::new(tag.start() + 1 + start as u32, tag.start() + 1 + end as u32),
            false => tag.span(),
        };
        let mut at = 0;
        while let Some((key, rest)) = content[at..].split_once(":\"")
            && let Some(length) = closing_quote(rest)
        {
            let (name, quote) = (key.trim_start(), at + key.len() + 1);
            let (value, end) = (unescape(&rest[..length]), quote + length + 2);
            let shape = self.out.string(&value, (is_verbatim && value.len() == length).then_some(1));
            tags.push(Decorator {
                name: self.out.intern(name),
                expression: ExprId::UNKNOWN,
                span: locate(quote - 1 - name.len(), end),
                arguments: self.out.items([Written { span: locate(quote, end), key: None, shape }]),
            });
            at = end;
        }
        tags
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

/// A key that is a word is taken for a field's name, though it may be a constant.
fn entry(element: Node<'_>) -> Item<Node<'_>> {
    let key = element.field(Field::Key).and_then(Node::first).map(|key| match key.kind() {
        Syntax::Identifier => Key::Word(key.span()),
        _ => Key::Value(key),
    });
    let value = element.field(Field::Value).unwrap_or(element);
    Item {
        key,
        value: if value.kind() == Syntax::LiteralElement { value.first().unwrap_or(value) } else { value },
    }
}

impl Spelled for Node<'_> {
    fn extent(self) -> Span {
        self.span()
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        use Syntax::*;
        let entries = |braces: Self| Spelling::list_or_object(braces.children().map(entry).collect());
        let spelling = match self.kind() {
            InterpretedStringLiteral | RawStringLiteral => Some(Spelling::String(unquote(self.text()))),
            BinaryExpression if self.has(Plus) => self
                .field(Field::Left)
                .zip(self.field(Field::Right))
                .map(|(left, right)| Spelling::Sum(left, right)),
            CompositeLiteral => self.field(Field::Body).map(entries),
            LiteralValue => Some(entries(*self)),
            CallExpression | TypeConversionExpression => Some(Spelling::Call),
            VariadicArgument => Some(Spelling::Spread),
            ParenthesizedExpression => self.first().map(Spelling::Around),
            UnaryExpression if self.has(Address) => self.field(Field::Operand).map(Spelling::Around),
            _ => None,
        };
        spelling.unwrap_or(Spelling::Other)
    }
}
