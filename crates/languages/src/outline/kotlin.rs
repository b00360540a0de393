//! What Kotlin's grammar needs help with, and its annotations.

use crowfly_facts::{Builder, Decorator, ExprId, Span};
use tree_sitter::Node;

use crate::kit::{FrontEnd, Item, Spelled, Spelling, unescape, unquote};

/// `text` with a `;` for the space in `{ fun f() = 1 }`. The grammar wants each member terminated, and
/// takes an object on one line for an expression.
pub(super) fn with_terminators(text: &str) -> Vec<u8> {
    let mut shown = text.as_bytes().to_vec();
    for space in memchr::memmem::find_iter(text.as_bytes(), " }") {
        if text[..space].ends_with(|last: char| !last.is_whitespace() && !"{;,\\".contains(last)) {
            shown[space] = b';';
        }
    }
    shown
}

/// `@a.GetMapping("/x", method = [GET])`. What its name means is not known at this tier.
pub(super) fn annotation(node: Node<'_>, text: &str, out: &mut Builder) -> Option<Decorator> {
    let last = children(node).pop()?;
    let (name, list) = match children(last)[..] {
        [name, list] if last.kind() == "constructor_invocation" => (name, Some(list)),
        _ => (last, None),
    };
    let word = children(name).into_iter().rfind(|it| it.kind() == "type_identifier")?;
    let arguments = list.map(children).unwrap_or_default().into_iter().filter_map(|argument| {
        let parts = children(argument);
        let key = parts.first().filter(|it| parts.len() > 1 && it.kind() == "simple_identifier");
        Some(Item::named(key.map(|it| it.byte_range().into()), Value { node: *parts.last()?, text }))
    });
    Some(Decorator {
        name: out.intern(&text[word.byte_range()]),
        expression: ExprId::UNKNOWN,
        span: node.byte_range().into(),
        arguments: Recorder { out, text }.record_items(arguments),
    })
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

struct Recorder<'b, 't> {
    out: &'b mut Builder,
    text: &'t str,
}

impl<'t> FrontEnd<'t> for Recorder<'_, 't> {
    fn builder(&mut self) -> &mut Builder {
        self.out
    }

    fn text(&self) -> &'t str {
        self.text
    }
}

#[derive(Clone, Copy)]
struct Value<'t> {
    node: Node<'t>,
    text: &'t str,
}

impl Spelled for Value<'_> {
    fn extent(self) -> Span {
        self.node.byte_range().into()
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        let parts = children(self.node).into_iter().map(|node| Self { node, ..*self });
        let source = &self.text[self.node.byte_range()];
        match self.node.kind() {
            "string_literal" if parts.clone().all(|it| it.node.kind() == "string_content") => {
                Spelling::String(unquote(source))
            }
            "string_literal" => {
                Spelling::Joined(parts.filter(|it| !it.node.kind().starts_with("interpolation_")).collect())
            }
            "string_content" => Spelling::String(unescape(source)),
            "collection_literal" => Spelling::List(parts.map(Item::plain).collect()),
            "additive_expression" if let [left, right] = Vec::from_iter(parts.clone())[..] => {
                Spelling::Sum(left, right)
            }
            _ => Spelling::Other,
        }
    }
}
