//! How values are written.

use crowfly_facts::Span;

use super::grammar::{Field, Node, Syntax};
use crate::kit::{Item, Spelled, Spelling, unquote};

/// The arguments of a call or an annotation.
pub(super) fn arguments(call: Node<'_>) -> impl Iterator<Item = Item<Node<'_>>> {
    call.fields(Field::Arguments).flat_map(Node::children).map(|argument| match argument.kind() {
        Syntax::ElementValuePair => Item::named(
            argument.field(Field::Key).map(Node::span),
            argument.field(Field::Value).unwrap_or(argument),
        ),
        _ => Item::plain(argument),
    })
}

impl Spelled for Node<'_> {
    fn extent(self) -> Span {
        self.span()
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        use Syntax::*;
        let elements = |list: Self| Spelling::List(list.children().map(Item::plain).collect());
        let spelling = match self.kind() {
            StringLiteral => Some(Spelling::String(unquote(self.text()))),
            BinaryExpression if self.has(Plus) => self
                .field(Field::Left)
                .zip(self.field(Field::Right))
                .map(|(left, right)| Spelling::Sum(left, right)),
            ArrayInitializer | ElementValueArrayInitializer => Some(elements(*self)),
            ArrayCreationExpression => self.field(Field::Value).map(elements),
            MethodInvocation | ObjectCreationExpression | Annotation | MarkerAnnotation => {
                Some(Spelling::Call)
            }
            ParenthesizedExpression => self.first().map(Spelling::Around),
            CastExpression => self.field(Field::Value).map(Spelling::Around),
            _ => None,
        };
        spelling.unwrap_or(Spelling::Other)
    }
}
