//! How values are written.

use std::borrow::Cow;

use crowfly_facts::Span;

use super::syntax::{Node, Syntax};
use crate::kit::{Item, Spelled, Spelling, unescape};
use crate::words::lists;

/// The arguments of a call or an annotation, a trailing lambda last.
pub(super) fn arguments(call: Node<'_>) -> impl Iterator<Item = Item<Node<'_>>> {
    let written = call.all(Syntax::Arguments).flat_map(Node::children).map(|argument| {
        let value = argument.last().filter(|_| argument.child(Syntax::Star).is_none());
        Item::named(argument.child(Syntax::Label).map(Node::span), value.unwrap_or(argument))
    });
    written.chain(call.within(Syntax::Trailing).map(Item::plain))
}

impl Spelled for Node<'_> {
    fn extent(self) -> Span {
        self.span()
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        let callee = || self.first().filter(|it| it.kind() == Syntax::Word).map_or("", Node::text);
        match (self.kind(), self.parts()) {
            (Syntax::String, _) => string(*self),
            (Syntax::Text, _) => Spelling::String(unescape(self.text())),
            (Syntax::Binary, Some([left, _, right])) if self.keyword() == "+" => Spelling::Sum(left, right),
            (Syntax::List, _) => Spelling::List(arguments(*self).collect()),
            (Syntax::Call, _) if lists("arrayOf listOf setOf", callee()) => {
                Spelling::List(arguments(*self).collect())
            }
            (Syntax::Call, _) if let Some(text) = trimmed(*self) => Spelling::Around(text),
            (Syntax::Call | Syntax::Infix, _) => Spelling::Call,
            (Syntax::Argument, _) => Spelling::Spread,
            (Syntax::As, Some([value, _, _])) => Spelling::Around(value),
            (Syntax::Parenthesised | Syntax::Labelled, _) => {
                self.last().map_or(Spelling::Other, Spelling::Around)
            }
            _ => Spelling::Other,
        }
    }
}

fn string(node: Node<'_>) -> Spelling<'_, Node<'_>> {
    let is_raw = node.text().ends_with("\"\"\"");
    match node.parts() {
        _ if node.first().is_none() => Spelling::String(Cow::Borrowed("")),
        Some([text]) if text.kind() == Syntax::Text => {
            Spelling::String(if is_raw { text.text().into() } else { unescape(text.text()) })
        }
        _ => Spelling::Joined(node.children().collect()),
    }
}

/// The string in `"""…""".trimIndent()`.
fn trimmed(call: Node<'_>) -> Option<Node<'_>> {
    let [text, name] = call.first().filter(|it| it.kind() == Syntax::Member)?.parts()?;
    (text.kind() == Syntax::String && name.text() == "trimIndent").then_some(text)
}
