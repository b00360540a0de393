//! The values of string literals, for the parsers that give only their text.

use std::borrow::Cow;
use std::iter::Peekable;
use std::str::Chars;

/// The value of a literal of Java, C#, Go, Rust, C or C++. Its prefix and quotes say how it is read.
pub(crate) fn unquote(literal: &str) -> Cow<'_, str> {
    let Some(open) = literal.bytes().position(|byte| matches!(byte, b'"' | b'`')) else {
        return literal.into();
    };
    let (prefix, quote) = (&literal[..open], char::from(literal.as_bytes()[open]));
    let inside = &literal[open + 1..];
    let inside = &inside[..inside.rfind(quote).unwrap_or(inside.len())];
    match prefix {
        _ if quote == '`' || prefix.contains('r') => inside.into(),
        "@" => inside.replace("\"\"", "\"").into(),
        // `R"tag(…)tag"`
        _ if prefix.ends_with('R') => {
            let content = inside.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')'));
            content.map_or(inside, |(content, _)| content).into()
        }
        _ if inside.starts_with("\"\"") => text_block(inside.trim_matches('"')),
        _ => unescape(inside),
    }
}

/// What stands between triple quotes, without the first line break and the common indentation.
fn text_block(inside: &str) -> Cow<'_, str> {
    let Some((_, body)) = inside.split_once('\n') else { return inside.into() };
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let last = body.rsplit('\n').next();
    let common = body.lines().filter(|line| !line.trim().is_empty()).chain(last).map(indentation).min();
    let lines = body.split('\n').map(|line| &line[indentation(line).min(common.unwrap_or(0))..]);
    Vec::from_iter(lines).join("\n").into()
}

/// Reads the escapes that C's descendants share.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let (mut value, mut letters) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(letter) = letters.next() {
        if letter == '\\' {
            value.extend(escaped(&mut letters));
        } else {
            value.push(letter);
        }
    }
    value.into()
}

/// The character that the letters after a backslash stand for. A line break stands for none.
fn escaped(letters: &mut Peekable<Chars<'_>>) -> Option<char> {
    if letters.peek()?.is_digit(8) {
        return Some(code_point(letters, 8, 3));
    }
    Some(match letters.next()? {
        '\n' => {
            while letters.next_if(|it| it.is_whitespace()).is_some() {}
            return None;
        }
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        'x' => code_point(letters, 16, 2),
        'u' if letters.next_if_eq(&'{').is_some() => {
            let letter = code_point(letters, 16, 6);
            letters.next_if_eq(&'}');
            letter
        }
        'u' => code_point(letters, 16, 4),
        'U' => code_point(letters, 16, 8),
        other => other,
    })
}

fn code_point(letters: &mut Peekable<Chars<'_>>, radix: u32, most_digits: usize) -> char {
    let digits = std::iter::from_fn(|| letters.next_if(|it| it.is_digit(radix))?.to_digit(radix));
    let code = digits.take(most_digits).fold(0, |code, digit| code * radix + digit);
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}
