//! Go's tokens, as far as they are everyday ones. A line break that ends a statement is one too.

use std::ops::Range;

use crowfly_facts::Span;

use crate::go::grammar::Syntax;
use crate::quick::{self, Scanned, Token, comment, numeral};

pub(super) type Sort = quick::Sort<Syntax>;

pub(super) fn of(text: &str) -> Option<Scanned<'_, Syntax>> {
    let (mut found, bytes, mut start) = (Scanned::new(text)?, text.as_bytes(), 0);
    while let Some(gap) = bytes[start..].iter().position(|it| !matches!(it, b' ' | b'\t')) {
        start += gap;
        let (rest, may_end) = (&bytes[start..], || found.tokens.last().is_some_and(may_end_statement));
        if rest[0] == b'\n' {
            // The grammar takes the last of several.
            if !rest.starts_with(b"\n\n") && may_end() {
                found.push(start, 1, Sort::Fixed);
            }
            start += 1;
        } else if let Some(length) = comment(rest) {
            // To Go such a comment ends the statement, and to the grammar it does not.
            if may_end() && rest[..length].contains(&b'\n') {
                return None;
            }
            found.comments.push(Span::from(start..start + length));
            start += length;
        } else {
            let (length, sort) = token(&text[start..])?;
            found.push(start, length, sort);
            start += length;
        }
    }
    Some(found)
}

fn may_end_statement(token: &Token<'_, Syntax>) -> bool {
    matches!(token.sort, Sort::Name | Sort::Literal(_))
        || matches!(
            token.text,
            ")" | "]" | "}" | "++" | "--" | "break" | "continue" | "fallthrough" | "return"
        )
}

fn token(rest: &str) -> Option<(usize, Sort)> {
    let literal = |kind| move |length| (length, Sort::Literal(kind));
    let length = match rest.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return number(rest),
        [first, ..] if is_in_word(*first) => return Some(word(rest)),
        [b'`', inner @ ..] => {
            return memchr::memchr(b'`', inner).map(|it| it + 2).map(literal(Syntax::RawStringLiteral));
        }
        [b'"', ..] => return string(rest, |_| ()).map(literal(Syntax::InterpretedStringLiteral)),
        [b'\'', ..] => return rune(rest).map(literal(Syntax::RuneLiteral)),
        [b'/', b'*', ..] => return None,
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'&', b'^', b'=', ..] => {
            3
        }
        [b'<', b'-', ..] | [b'&', b'^', ..] => 2,
        [first @ (b'+' | b'-' | b'&' | b'|' | b'<' | b'>'), second, ..] if first == second => 2,
        [first, b'=', ..] if b"+-*/%&|^<>=!:".contains(first) => 2,
        [first, ..] if b"(){}[];,.=<>!~:+-*/&|^%".contains(first) => 1,
        _ => return None,
    };
    Some((length, kept(&rest[..length]).map_or(Sort::Fixed, Sort::Sign)))
}

/// The signs that the grammar lists.
fn kept(sign: &str) -> Option<Syntax> {
    Some(match sign {
        "(" => Syntax::Open,
        ":=" => Syntax::Declare,
        "<-" => Syntax::Receive,
        "&&" => Syntax::And,
        "||" => Syntax::Or,
        "==" => Syntax::Equal,
        "!=" => Syntax::NotEqual,
        "<" => Syntax::Less,
        "<=" => Syntax::LessOrEqual,
        ">" => Syntax::Greater,
        ">=" => Syntax::GreaterOrEqual,
        "<<" => Syntax::ShiftLeft,
        ">>" => Syntax::ShiftRight,
        "+" => Syntax::Plus,
        "&" => Syntax::Address,
        _ => return None,
    })
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[rustfmt::skip]
fn word(rest: &str) -> (usize, Sort) {
    let length = rest.bytes().take_while(|&it| is_in_word(it)).count();
    let sort = match &rest[..length] {
        "break" | "case" | "chan" | "const" | "continue" | "default" | "defer" | "else" | "fallthrough" | "for"
        | "func" | "go" | "goto" | "if" | "import" | "interface" | "map" | "package" | "range" | "return"
        | "select" | "struct" | "switch" | "type" | "var" => Sort::Fixed,
        _ => Sort::Name,
    };
    (length, sort)
}

fn number(rest: &str) -> Option<(usize, Sort)> {
    let text = numeral(rest, is_in_word);
    let real = text.strip_suffix('i').unwrap_or(text);
    let (digits, radix) = match real.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&real[2..], 16),
        [b'0', b'o' | b'O', ..] => (&real[2..], 8),
        [b'0', b'b' | b'B', ..] => (&real[2..], 2),
        [b'0', ..] => (real, 8),
        _ => (real, 10),
    };
    let is_integer = digits.split('_').all(|run| !run.is_empty() && run.chars().all(|it| it.is_digit(radix)));
    let is_float = || real.contains(['.', 'e', 'E']) && real.parse::<f64>().is_ok();
    let kind = if is_integer { Syntax::IntLiteral } else { is_float().then_some(Syntax::FloatLiteral)? };
    Some((text.len(), Sort::Literal(if real == text { kind } else { Syntax::ImaginaryLiteral })))
}

/// The length of the string in double quotes that `rest` starts with. `part` gets its escapes and the text between them.
pub(super) fn string(rest: &str, mut part: impl FnMut(Range<usize>)) -> Option<usize> {
    let (bytes, mut at) = (rest.as_bytes(), 1);
    loop {
        let length = match (memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..])?, &bytes[at..]) {
            (_, [b'"', ..]) => return Some(at + 1),
            (0, from) => escape(from)?,
            (length, _) => length,
        };
        part(at..at + length);
        at += length;
    }
}

fn rune(rest: &str) -> Option<usize> {
    let length = match rest[1..].chars().next()? {
        '\'' | '\n' => return None,
        '\\' => escape(&rest.as_bytes()[1..])?,
        other => other.len_utf8(),
    };
    rest[1 + length..].starts_with('\'').then_some(length + 2)
}

fn escape(from: &[u8]) -> Option<usize> {
    let hex = |count: usize| from.get(2..2 + count)?.iter().all(u8::is_ascii_hexdigit).then_some(2 + count);
    match from {
        [b'\\', b'x', ..] => hex(2),
        [b'\\', b'u', ..] => hex(4),
        [b'\\', b'U', ..] => hex(8),
        [b'\\', b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] => Some(4),
        [b'\\', letter, ..] if b"abfnrtv\\'\"".contains(letter) => Some(2),
        _ => None,
    }
}
