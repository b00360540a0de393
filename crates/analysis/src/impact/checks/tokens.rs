//! Just enough reading of source for what facts do not keep: marks such as `*`, and what stands beside a use.

use crowfly_facts::Span;
use crowfly_resolve::FileId;

use crate::View;

/// A word or a sign.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    pub(super) offset: u32,
    /// How many brackets are open around it. A bracket is outside its own pair.
    pub(super) depth: usize,
}

/// The signs that hold a bracket or `=` and are neither.
const DIGRAPHS: [&str; 5] = ["->", "=>", "<-", "==", "::"];

pub(super) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Whether some source has a name as a whole word.
pub(super) fn spells(view: &View<'_>, file: FileId, span: Span, name: &str) -> bool {
    view.source(file).slice(span.range()).split(|it| !is_word(it)).any(|it| it == name)
}

/// The tokens of a declaration, without its comments. Angle brackets count as brackets.
pub(super) fn tokens<'t>(view: &'t View<'_>, file: FileId, span: Span) -> Vec<Token<'t>> {
    let (mut rest, mut found, mut depth) =
        (view.source(file).slice(span.range()).trim_start(), Vec::new(), 0);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if is_word(first) => rest.len() - rest.trim_start_matches(is_word).len(),
            _ if DIGRAPHS.iter().any(|it| rest.starts_with(it)) => 2,
            _ => first.len_utf8(),
        };
        let (text, offset) = (&rest[..length], span.end - rest.len() as u32);
        rest = rest[length..].trim_start();
        if !view.facts(file).in_comment(offset) {
            depth -= usize::from(depth > 0 && matches!(text, ")" | "]" | "}" | ">"));
            found.push(Token { text, offset, depth });
            depth += usize::from(matches!(text, "(" | "[" | "{" | "<"));
        }
    }
    found
}

/// The code before a byte, without the white space and comments at its end.
pub(super) fn code_before<'t>(view: &'t View<'_>, file: FileId, offset: u32) -> &'t str {
    let (source, comments) = (view.source(file), &view.facts(file).comments);
    let mut text = source.slice(0..offset as usize).trim_end();
    for comment in comments[..comments.partition_point(|it| it.start < offset)].iter().rev() {
        if (comment.end as usize) < text.len() {
            break;
        }
        text = source.slice(0..comment.start as usize).trim_end();
    }
    text
}

/// The code from a byte on, without the white space and comments at its start.
pub(super) fn code_after<'t>(view: &'t View<'_>, file: FileId, offset: u32) -> &'t str {
    let (all, comments) = (&view.source(file).text, &view.facts(file).comments);
    let from = |offset: u32| all.get(offset as usize..).unwrap_or_default().trim_start();
    let mut text = from(offset);
    for comment in &comments[comments.partition_point(|it| it.start < offset)..] {
        if comment.start as usize != all.len() - text.len() {
            break;
        }
        text = from(comment.end);
    }
    text
}

/// The signs that reach a member.
pub(super) const ACCESSES: [&str; 5] = ["?.", "!.", "->", "::", "."];

/// Where the chain of members and calls begins that leads to the token at `offset`.
pub(super) fn chain_start(view: &View<'_>, file: FileId, mut offset: u32) -> u32 {
    loop {
        let before = code_before(view, file, offset);
        let Some(receiver) = ACCESSES.iter().find_map(|it| before.strip_suffix(it)) else { return offset };
        // An arrow between spaces is a lambda's.
        if receiver.ends_with(' ') && before.ends_with('>') || receiver.ends_with('.') {
            return offset;
        }
        let mut text = code_before(view, file, receiver.len() as u32);
        while text.ends_with([')', ']']) {
            let mut depth = 0;
            let Some(open) = text.rfind(|it| {
                depth += i32::from(matches!(it, ')' | ']')) - i32::from(matches!(it, '(' | '['));
                depth == 0
            }) else {
                return offset;
            };
            text = &text[..open];
        }
        offset = text.trim_end_matches(is_word).len() as u32;
    }
}

/// The text before a keyword that ends it.
pub(super) fn before_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let rest = text.strip_suffix(word)?;
    (!rest.ends_with(is_word)).then_some(rest)
}

/// The innermost pair of braces around a byte.
pub(super) fn braces_around(view: &View<'_>, file: FileId, offset: u32) -> Option<Span> {
    let (before, rest) = view.source(file).text.split_at_checked(offset as usize)?;
    let unmatched = |wanted: char, other: char| {
        let mut depth = 1;
        move |it: char| {
            depth += i32::from(it == other) - i32::from(it == wanted);
            depth == 0
        }
    };
    let (start, length) = (before.rfind(unmatched('{', '}'))?, rest.find(unmatched('}', '{'))?);
    Some(Span::new(start as u32, offset + length as u32 + 1))
}
