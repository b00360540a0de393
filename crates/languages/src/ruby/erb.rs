//! ERB templates. What stands outside the tags is blanked, and the rest is Ruby at its true offsets.

use crowfly_facts::{FileFacts, Span};

use super::lowering::Lowering;

pub(super) fn lower(text: &str) -> FileFacts {
    let (mut lowering, mut code) = (Lowering::new(text), vec![b' '; text.len()]);
    let mut position = 0;
    while let Some(open) = text[position..].find("<%").map(|it| position + it) {
        let start = open + 2;
        // `<%%` writes a tag, which is then text.
        if text[start..].starts_with('%') {
            position = start;
            continue;
        }
        let end = text[start..].find("%>").map_or(text.len(), |it| start + it);
        position = (end + 2).min(text.len());
        let inside = text[start..end].trim_start_matches(['=', '-']);
        let (start, inside) = (end - inside.len(), inside.trim_end_matches(['-', '=']));
        if text[open..].starts_with("<%#") {
            lowering.out.comment(Span::from(open..position));
            continue;
        }
        code[start..start + inside.len()].copy_from_slice(inside.as_bytes());
        // A line break ends both a statement and a comment. Lines are counted in the real text.
        if let Some(byte) = code.get_mut(end) {
            *byte = b'\n';
        }
    }
    lowering.program(&code)
}
