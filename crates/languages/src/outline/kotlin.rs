//! What Kotlin's grammar needs help with.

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
