//! What Rust's macros declare. A macro may use a name in ways that leave no reference.

use crowfly_facts::Span;
use crowfly_resolve::FileId;

use crate::View;

/// The arguments of a file's outermost invocations, ascending. Empty in any other language.
pub(super) fn invocations(view: &View<'_>, file: FileId) -> Vec<Span> {
    if view.snapshot.language(file) != Some("rust") {
        return Vec::new();
    }
    let (text, facts) = (&view.source(file).text, view.facts(file));
    let mut spans: Vec<Span> = Vec::new();
    for (at, _) in text.match_indices('!') {
        let is_invocation = text[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_')
            && text[at + 1..].trim_start().starts_with(['(', '[', '{']);
        if is_invocation
            && spans.last().is_none_or(|it| it.end as usize <= at)
            && !facts.in_comment(at as u32)
        {
            spans.push(Span::from(at..at + bracketed_length(&text[at..])));
        }
    }
    spans
}

/// The bytes up to where the first bracket closes. Those in strings count too, which seldom matters.
fn bracketed_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let closes = |byte: u8| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => return false,
        }
        depth == 0
    };
    text.bytes().position(closes).unwrap_or(text.len())
}
