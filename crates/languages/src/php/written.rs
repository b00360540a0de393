//! How PHP spells strings, lists and maps.

use crowfly_facts::Span;
use php_ast::{BinaryOp, ByteStr, ExprKind, StringPart};

use super::Expression;
use crate::kit::{Item, Key, Spelled, Spelling};

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Value(&'a Expression<'a>),
    /// A piece of the interpolated string that starts there. The parser does not keep its own place.
    Text(&'a ByteStr<'a, 'a>, u32),
    Spread(php_ast::Span),
}

impl Node<'_> {
    pub(super) fn span_of(span: php_ast::Span) -> Span {
        Span::new(span.start, span.end)
    }
}

impl<'a> Spelled for Node<'a> {
    fn extent(self) -> Span {
        match self {
            Self::Value(value) => Self::span_of(value.span),
            Self::Text(_, start) => Span::new(start, start),
            Self::Spread(span) => Self::span_of(span),
        }
    }

    fn spelling(&self) -> Spelling<'_, Self> {
        let value = match *self {
            Self::Value(value) => value,
            Self::Text(text, _) => return Spelling::String(text.to_string_lossy()),
            Self::Spread(_) => return Spelling::Spread,
        };
        match &value.kind {
            ExprKind::String(text) => Spelling::String(text.to_string_lossy()),
            ExprKind::Nowdoc { value, .. } => Spelling::String((*value).into()),
            ExprKind::Heredoc { parts, .. } if let [StringPart::Literal(text)] = &parts[..] => {
                Spelling::String(text.to_string_lossy())
            }
            ExprKind::InterpolatedString(parts) | ExprKind::Heredoc { parts, .. } => {
                let piece = |part: &'a StringPart<'a, 'a>| match part {
                    StringPart::Literal(text) => Some(Self::Text(text, value.span.start)),
                    StringPart::Expr(code) => Some(Self::Value(code)),
                    _ => None,
                };
                Spelling::Joined(parts.iter().filter_map(piece).collect())
            }
            ExprKind::Binary(binary) if binary.op == BinaryOp::Concat => {
                Spelling::Sum(Self::Value(binary.left), Self::Value(binary.right))
            }
            ExprKind::Array(elements) => {
                let item = |it: &'a php_ast::ArrayElement<'a, 'a>| Item {
                    key: it.key.as_ref().map(|key| Key::Value(Self::Value(key))),
                    value: if it.is_spread() { Self::Spread(it.span) } else { Self::Value(it.value()) },
                };
                Spelling::list_or_object(elements.iter().map(item).collect())
            }
            ExprKind::Parenthesized(inner) => Spelling::Around(Self::Value(inner)),
            ExprKind::FunctionCall(_)
            | ExprKind::MethodCall(_)
            | ExprKind::NullsafeMethodCall(_)
            | ExprKind::StaticMethodCall(_)
            | ExprKind::New(_) => Spelling::Call,
            _ => Spelling::Other,
        }
    }
}
