//! The queries in a program's strings.
//!
//! Facts keep neither long strings nor all of them, so the source is searched for a quote and a verb. The
//! literal is then read on through `+` and `.append`, with a hole for each part that is no string.
//!
//! ```text
//! "SELECT a FROM t " + joins() + " WHERE b = ${b}"        SELECT a FROM t ${} WHERE b = ${}
//! ```

use crowfly_facts::{FileFacts, Span};

use super::plain::is_word_byte;
use super::text::Text;
use super::{Vocabulary, lower_queries};

/// Each verb that starts a query, with a word that must follow it.
const SHAPES: [(&str, &str); 7] = [
    ("select", "from"),
    ("insert", "into"),
    ("update", "set"),
    ("delete", "from"),
    ("replace", "into"),
    ("with", "select"),
    ("from", "from"),
];
const MAX_QUERY_BYTES: usize = 64 << 10;
/// The longest interpolation, operand or indentation that is stepped over.
const MAX_GAP: usize = 512;

/// The strings of one source file.
#[derive(Clone, Copy)]
pub struct Strings<'s> {
    source: &'s str,
    /// Java has no interpolation.
    is_java: bool,
    /// Any string of Rust may span lines.
    is_rust: bool,
}

/// A string, or several that are joined.
pub struct Query {
    /// Its value.
    pub text: Text,
    /// From its first quote to its last.
    pub span: Span,
}

impl<'s> Strings<'s> {
    /// Those of the file at a path.
    pub fn new(path: &str, source: &'s str) -> Self {
        Self { source, is_java: path.ends_with(".java"), is_rust: path.ends_with(".rs") }
    }

    /// Adds the tables and columns in the queries that no framework has read.
    pub fn lower(self, facts: FileFacts) -> FileFacts {
        let mut queries = self.queries(&facts);
        queries.retain(|it| verb(it.text.as_str().as_bytes()).is_none_or(|(verb, _)| verb != "from"));
        if queries.is_empty() {
            return facts;
        }
        let mut out = facts.reopen();
        queries.iter().for_each(|it| _ = lower_queries(&mut out, &it.text, Vocabulary::Tables));
        out.finish()
    }

    /// The strings that have the shape of a query, and no references yet.
    pub fn queries(self, facts: &FileFacts) -> Vec<Query> {
        let (bytes, mut found, mut end) = (self.source.as_bytes(), Vec::new(), 0);
        for last_quote in memchr::memchr3_iter(b'"', b'\'', b'`', bytes) {
            let Some((_, needed)) = verb(&bytes[last_quote + 1..]) else { continue };
            let is_triple = bytes[..last_quote].ends_with(&[bytes[last_quote]; 2]);
            let start = last_quote - if is_triple { 2 } else { 0 };
            if start < end || facts.in_comment(start as u32) {
                continue;
            }
            // If the quote closes a string, what follows it is code, which has references.
            let Some(query) = self.at(start as u32) else { continue };
            if query.text.pieces().all(|it| facts.references_in(it).is_empty()) {
                end = query.span.end as usize;
                found.extend(is_shaped_like_one(query.text.as_str(), needed).then_some(query));
            }
        }
        found
    }

    /// The string whose quote is at an offset, with all that is joined to its end.
    pub fn at(self, offset: u32) -> Option<Query> {
        let mut text = Text::default();
        let mut end = self.literal(offset as usize, &mut text)?;
        while text.as_str().len() < MAX_QUERY_BYTES
            && let Some(next) = self.next_literal(end, &mut text)
            && let Some(after) = self.literal(next, &mut text)
        {
            end = after;
        }
        Some(Query { text, span: Span::new(offset, end as u32) })
    }

    /// Adds one literal, and gives the byte after it.
    fn literal(self, start: usize, text: &mut Text) -> Option<usize> {
        let bytes = self.source.as_bytes();
        let (before, quote) = (&bytes[..start], *bytes.get(start).filter(|it| b"\"'`".contains(it))?);
        let opening = &bytes[start..start + if bytes[start..].starts_with(&[quote; 3]) { 3 } else { 1 }];
        let closing = if before.ends_with(b"r#") { b"\"#" } else { opening };
        let is_verbatim = before.ends_with(b"@") || before.ends_with(b"@$");
        let has_lines = self.is_rust || is_verbatim || quote == b'`' || opening.len() == 3;
        let (mut from, mut at) = (start + opening.len(), start + opening.len());
        while at - start < MAX_QUERY_BYTES {
            let (length, value) = match &bytes[at..] {
                [b'"', b'"', ..] if is_verbatim => (2, "\""),
                rest if rest.starts_with(closing) => {
                    text.push(&self.source[from..at], from as u32);
                    return Some(at + closing.len());
                }
                [] => return None,
                [b'\n', ..] if !has_lines => return None,
                [b'\\', b'"' | b'\'' | b'`', ..] if !is_verbatim => (2, &self.source[at + 1..at + 2]),
                [b'\\', next, ..] if !is_verbatim && next.is_ascii() => (2, " "),
                rest @ [b'{', ..]
                    if !self.is_java
                        && let Some(length) = bracketed(rest) =>
                {
                    (length, "{}")
                }
                _ => {
                    at += 1;
                    continue;
                }
            };
            text.push(&self.source[from..at], from as u32);
            text.push_implied(value);
            at += length;
            from = at;
        }
        None
    }

    /// The quote of the next literal that is joined to the one before `end`.
    fn next_literal(self, mut end: usize, text: &mut Text) -> Option<usize> {
        loop {
            let rest = without_space(self.source.get(end..)?);
            let appended = || without_space(rest.strip_prefix(')')?).strip_prefix(".append(");
            let joined = rest.strip_prefix('+').or_else(appended).map(without_space);
            let operand = joined.unwrap_or(rest);
            let prefix = operand.bytes().take(2).take_while(|it| b"fr$@".contains(it)).count();
            if operand[prefix..].starts_with(['"', '\'', '`']) {
                return Some(self.source.len() - operand.len() + prefix);
            }
            end = self.source.len() - operand.len() + operand_length(joined?.as_bytes())?;
            // `"FROM t" + clauses` is commoner than `"FROM t" + number`.
            text.push_implied(if text.as_str().ends_with('_') { "" } else { " " });
            text.push_hole();
        }
    }
}

/// The shape whose verb some text starts with.
fn verb(text: &[u8]) -> Option<(&'static str, &'static str)> {
    let start = text.iter().take(MAX_GAP).position(|&it| !it.is_ascii_whitespace() && it != b'\\')?;
    let text = &text[start..];
    SHAPES.into_iter().find(|(verb, _)| {
        text[0] | 0x20 == verb.as_bytes()[0]
            && text.get(verb.len()).is_some_and(|&it| it.is_ascii_whitespace() || it == b'\\')
            && text[..verb.len()].eq_ignore_ascii_case(verb.as_bytes())
    })
}

/// A sentence such as "delete from cart" has neither capitals nor the signs that a query has.
fn is_shaped_like_one(text: &str, needed: &str) -> bool {
    let mut words = text.split(|it: char| it.is_ascii() && !is_word_byte(it as u8));
    let Some(word) = words.find(|it| it.eq_ignore_ascii_case(needed)) else { return false };
    let has_path = || text.split('.').skip(1).any(|it| it.starts_with(char::is_alphabetic));
    !word.contains(char::is_lowercase) || text.contains(['*', '=', '?', '(', '_', '<', '>']) || has_path()
}

fn without_space(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        if !text.starts_with("//") && !text.starts_with("# ") && !text.starts_with('\\') {
            return text;
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
}

/// The length of a bracket with all up to its partner.
fn bracketed(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
        depth == 0
    };
    Some(text.iter().take(MAX_GAP).position(closes)? + 1)
}

/// The length of a name, a call or an expression in parentheses.
fn operand_length(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    loop {
        length += match *text.get(length)? {
            b'(' | b'[' => bracketed(&text[length..])?,
            byte if is_word_byte(byte) || byte == b'.' => 1,
            _ => return Some(length).filter(|&it| it > 0),
        };
    }
}
