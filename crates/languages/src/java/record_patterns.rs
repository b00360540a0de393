//! The grammar knows `Circle(var radius)` as a pattern, but not `Shape.Circle(var radius)`. So it
//! is shown such a name as one word, which lowering takes apart again.

use std::borrow::Cow;

use crowfly_facts::{ExprId, Namespaces, Role};

use super::grammar::Node;
use super::lower::Lowering;

const MAX_PATTERN_LENGTH: usize = 1000;

/// The text with `_` for each dot in the name of a record pattern.
pub(super) fn joined(text: &str) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(text.as_bytes());
    for keyword in ["case", "instanceof"] {
        for start in memchr::memmem::find_iter(text.as_bytes(), keyword) {
            let (before, after) = (&text.as_bytes()[..start], start + keyword.len());
            let is_keyword = !before.last().is_some_and(|&byte| is_word(byte) || byte == b'.')
                && bytes.get(after).is_some_and(u8::is_ascii_whitespace);
            if is_keyword {
                join_names(&mut bytes, after);
            }
        }
    }
    bytes
}

/// Follows the pattern that may start at `start` up to its closing parenthesis.
fn join_names(bytes: &mut Cow<'_, [u8]>, start: usize) {
    let (mut name, mut depth) = (start..start, 0);
    for position in (start..bytes.len()).take(MAX_PATTERN_LENGTH) {
        match bytes[position] {
            byte if is_word(byte) || byte == b'.' => {
                if name.end != position {
                    if depth == 0 && !name.is_empty() {
                        return;
                    }
                    name.start = position;
                }
                name.end = position + 1;
            }
            b'(' => {
                // The keyword may be a word of a comment, so nothing but a capitalised name will do.
                let last_word = bytes[name.clone()].rsplit(|&byte| byte == b'.').next().unwrap_or_default();
                if !last_word.first().is_some_and(u8::is_ascii_uppercase) {
                    return;
                }
                for dot in name.clone() {
                    if bytes[dot] == b'.' {
                        bytes.to_mut()[dot] = b'_';
                    }
                }
                depth += 1;
            }
            b')' if depth > 1 => depth -= 1,
            b' ' => {}
            b',' | b'<' | b'>' | b'?' | b'[' | b']' | b'\t' | b'\r' | b'\n' if depth > 0 => {}
            _ => return,
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

impl<'t> Lowering<'t> {
    /// The type of a pattern, whose name may have been joined.
    pub(super) fn pattern_type(&mut self, written: Node<'t>) -> ExprId {
        if written.first().is_some() || !written.text().contains('.') {
            return self.type_expression(written, Role::Type);
        }
        let (mut offset, mut named) = (written.start(), None);
        for word in written.text().split('.') {
            let expression = match named {
                Some(base) => self.out.member(base, word, Namespaces::TYPE),
                None => self.out.name(word, Namespaces::TYPE),
            };
            self.out.refer(word, offset, Role::Type, expression, None);
            offset += word.len() as u32 + 1;
            named = Some(expression);
        }
        named.unwrap_or(ExprId::UNKNOWN)
    }
}
