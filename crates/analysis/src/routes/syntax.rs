//! Each framework's way to spell a path, as one regular expression.

use crowfly_frameworks::routes::Syntax;

use crate::constants::HOLE;

/// Marks a segment that may be left out.
pub(super) const OPTIONAL: char = '\u{1}';
pub(super) const SEGMENT: &str = "[^/]+";
pub(super) const ANY_REST: &str = ".*";
pub(super) const SOME_REST: &str = ".+";

/// What a named converter or constraint takes. Any other takes one segment.
fn converter(name: &str) -> &'static str {
    match name {
        "int" | "long" | "number" => "-?[0-9]+",
        "float" | "double" | "decimal" => r"-?[0-9]+(?:\.[0-9]+)?",
        "uuid" | "guid" => "[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}",
        "slug" => "[-a-zA-Z0-9_]+",
        "alpha" => "[a-zA-Z]+",
        "bool" => "(?i:true|false)",
        "path" => SOME_REST,
        _ => SEGMENT,
    }
}

/// The regular expression of a path. Its holes stay.
pub(super) fn expression(path: &str, syntax: Syntax) -> String {
    let (mut out, mut rest) = (String::new(), path);
    while let Some(first) = rest.chars().next() {
        let parameter = match syntax {
            Syntax::Regex => return path.to_owned(),
            Syntax::Angles => angles(rest),
            Syntax::Braces | Syntax::Subtrees => braces(rest, out.is_empty() || out.ends_with('/')),
            Syntax::Colons => colons(rest),
            Syntax::Parentheses => {
                return expression(&path.replace('(', "{").replace(')', "}"), Syntax::Colons);
            }
            Syntax::Brackets => brackets(rest),
        };
        let (part, after) = parameter.unwrap_or_else(|| {
            let (own, after) = rest.split_at(first.len_utf8());
            (if first == HOLE { own.to_owned() } else { regex::escape(own) }, after)
        });
        out.push_str(&part);
        rest = after;
    }
    out
}

/// What stands between the bracket that a text starts with and its partner, and the text after that.
fn enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let (inner, mut depth) = (text.strip_prefix(open)?, 1);
    let end = inner.find(|it| {
        depth += i32::from(it == open) - i32::from(it == close);
        depth == 0
    })?;
    Some((&inner[..end], &inner[end + 1..]))
}

fn after_word(text: &str) -> &str {
    text.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_')
}

fn group(expression: &str) -> String {
    match expression.trim_start_matches('^').trim_end_matches('$') {
        rest @ (ANY_REST | SOME_REST) => rest.to_owned(),
        inner => format!("(?:{inner})"),
    }
}

fn angles(text: &str) -> Option<(String, &str)> {
    // Rocket lists the parameters of the query too.
    if text.starts_with('?') {
        return Some((String::new(), ""));
    }
    let (inner, after) = enclosed(text, '<', '>')?;
    let part = match inner.rsplit_once(':') {
        _ if inner.ends_with("..") => ANY_REST.to_owned(),
        Some((kind, _)) => match kind.strip_prefix("any").and_then(|it| enclosed(it, '(', ')')) {
            Some((words, _)) => group(&words.replace([' ', '"', '\''], "").replace(',', "|")),
            None => converter(kind.split('(').next().unwrap_or(kind)).to_owned(),
        },
        None => SEGMENT.to_owned(),
    };
    Some((part, after))
}

fn braces(text: &str, starts_segment: bool) -> Option<(String, &str)> {
    if let Some(after) = text.strip_prefix('*') {
        let after = after_word(after.trim_start_matches('*'));
        return Some((
            if after.is_empty() || text.starts_with("**") { ANY_REST } else { "[^/]*" }.to_owned(),
            after,
        ));
    }
    // axum wrote `:id` before it wrote `{id}`.
    if let Some(name) = text.strip_prefix(':').filter(|_| starts_segment) {
        return Some((SEGMENT.to_owned(), after_word(name)));
    }
    let (inner, after) = enclosed(text, '{', '}')?;
    let (name, constraint) = inner.split_once(':').unwrap_or((inner, ""));
    let (word, tail) = constraint.split_at(constraint.len() - after_word(constraint).len());
    let is_named = constraint.is_empty()
        || !word.is_empty() && (tail.is_empty() || tail.starts_with([':', '(', '?', '=']));
    let part = match name {
        "$" => String::new(),
        _ if name.starts_with('*') || name.ends_with("...") || after == "*" || word == "path" => {
            return Some((ANY_REST.to_owned(), after.trim_start_matches('*')));
        }
        _ if !is_named => group(constraint),
        _ if inner.ends_with('?') || inner.contains('=') => format!("{}{OPTIONAL}", converter(word)),
        _ => converter(word).to_owned(),
    };
    Some((part, after))
}

fn colons(text: &str) -> Option<(String, &str)> {
    if let Some(name) = text.strip_prefix('*').or_else(|| text.strip_prefix("(.*)")) {
        return Some((ANY_REST.to_owned(), after_word(name)));
    }
    if let Some((inner, after)) = enclosed(text, '{', '}').filter(|it| it.0.matches('{').count() < 4) {
        let (has_segments, inner) =
            (inner.contains('/') || inner.starts_with('*'), expression(inner, Syntax::Colons));
        let part = if has_segments { optional(&inner) } else { format!("(?:{inner})?") };
        return Some((part, after));
    }
    let name = text.strip_prefix(':')?;
    let after = Some(after_word(name)).filter(|it| it.len() < name.len())?;
    // Hono's constraint is in braces, which after a parameter of Express hold an optional part.
    let in_braces = enclosed(after, '{', '}').filter(|it| !it.0.contains(':') && !it.0.starts_with('/'));
    let (part, after) = match enclosed(after, '(', ')').or(in_braces) {
        Some(("*", after)) => (ANY_REST.to_owned(), after),
        Some((constraint, after)) => (group(constraint), after),
        None => (SEGMENT.to_owned(), after),
    };
    Some(match after.split_at_checked(1) {
        Some(("?", after)) => (optional(&part), after),
        Some(("*", after)) => (ANY_REST.to_owned(), after),
        Some(("+", after)) => (SOME_REST.to_owned(), after),
        _ => (part, after),
    })
}

/// Marks each segment of an expression as one that may be left out.
pub(super) fn optional(expression: &str) -> String {
    let marked = |it: &str| if it.is_empty() { String::new() } else { format!("{it}{OPTIONAL}") };
    Vec::from_iter(expression.split('/').map(marked)).join("/")
}

fn brackets(text: &str) -> Option<(String, &str)> {
    let (inner, after) = enclosed(text, '[', ']')?;
    let part = match inner {
        _ if inner.starts_with("[...") => ANY_REST.to_owned(),
        _ if inner.starts_with("...") => SOME_REST.to_owned(),
        _ if inner.starts_with('[') => optional(SEGMENT),
        _ => SEGMENT.to_owned(),
    };
    Some((part, after))
}
