//! Names in C#.

use crate::{Expansion, Naming, Shorthand};

/// The specification's 6.4.4, without the contextual keywords.
pub(super) const KEYWORDS: &str = "\
    abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
    double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface \
    internal is lock long namespace new null object operator out override params private protected public readonly \
    ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

pub(super) static NAMING: Naming = Naming {
    keywords: KEYWORDS,
    is_fixed: |name| matches!(name, "Main" | "GetEnumerator" | "GetAsyncEnumerator" | "GetAwaiter"),
    has_keyword_arguments: true,
    expand,
    ..Naming::PLAIN
};

/// `new { order.Id }` is `new { Id = order.Id }`, and `(order.Id, 1)` is `(Id: order.Id, 1)`.
fn expand(Shorthand { text, token, .. }: Shorthand<'_>) -> Expansion {
    let (mut depth, mut item, mut joint) = (0, None, " = ");
    for (offset, letter) in text[..token.start].char_indices().rev() {
        match letter {
            ')' | ']' | '}' => depth += 1,
            '(' | '[' | '{' if depth > 0 => depth -= 1,
            ',' if depth == 0 => item = item.or(Some(offset + 1)),
            '(' | '[' | '{' => {
                item = item.or(Some(offset + 1));
                joint = if letter == '(' { ": " } else { joint };
                break;
            }
            _ => {}
        }
    }
    let before = &text[item.unwrap_or(token.start)..token.start];
    Expansion { start: token.start - before.trim_start().len(), joint, end: "" }
}
