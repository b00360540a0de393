//! Java's tokens, as far as they are everyday ones (JLS 3).

use crowfly_facts::Span;

use crate::java::grammar::Syntax;
use crate::quick::{self, Scanned, comment, numeral};

pub(super) type Sort = quick::Sort<Syntax>;

/// Each `>` stands alone, as two may end two lists of types.
pub(super) fn of(text: &str) -> Option<Scanned<'_, Syntax>> {
    let (mut found, mut open) = (Scanned::new(text)?, Vec::new());
    let (bytes, mut start) = (text.as_bytes(), 0);
    while let Some(gap) = bytes[start..].iter().position(|it| !matches!(it, b' ' | b'\t' | b'\n')) {
        start += gap;
        let rest = &bytes[start..];
        if let Some(length) = comment(rest) {
            found.comments.push(Span::from(start..start + length));
            start += length;
            continue;
        }
        let (length, sort) = token(&text[start..])?;
        match rest[0] {
            b'(' => open.push(found.tokens.len()),
            b')' => {
                let partner = open.pop()?;
                found.tokens[partner].to_partner = (found.tokens.len() - partner) as u32;
            }
            _ => {}
        }
        found.push(start, length, sort);
        start += length;
    }
    Some(found)
}

fn token(rest: &str) -> Option<(usize, Sort)> {
    let fixed = |length| Some((length, Sort::Fixed));
    match rest.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(rest),
        [first, ..] if is_in_word(*first) => word(rest),
        [b'"', b'"', b'"', b'\n', ..] => {
            quoted(rest, 4, "\"\"\"").map(|it| (it, Sort::Literal(Syntax::StringLiteral)))
        }
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', ..] | [b'/', b'*', ..] => None,
        [b'"', ..] => quoted(rest, 1, "\"").map(|it| (it, Sort::Literal(Syntax::StringLiteral))),
        [b'\'', ..] => quoted(rest, 1, "'").map(|it| (it, Sort::Literal(Syntax::CharacterLiteral))),
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] => fixed(3),
        [b'-', b'>', ..] => fixed(2),
        [first @ (b'+' | b'-' | b'&' | b'|' | b':' | b'<'), second, ..] if first == second => fixed(2),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'=' | b'!', b'=', ..] => fixed(2),
        [first, ..] if b"(){}[];,.@=<>!~?:+-*/&|^%".contains(first) => fixed(1),
        _ => None,
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

#[rustfmt::skip]
fn word(rest: &str) -> Option<(usize, Sort)> {
    let length = rest.bytes().take_while(|&it| is_in_word(it)).count();
    let sort = match &rest[..length] {
        "_" | "const" | "goto" => return None,
        "non" if rest.starts_with("non-sealed") => return Some(("non-sealed".len(), Sort::Fixed)),
        "true" => Sort::Literal(Syntax::True),
        "false" => Sort::Literal(Syntax::False),
        "null" => Sort::Literal(Syntax::NullLiteral),
        "abstract" | "assert" | "boolean" | "break" | "byte" | "case" | "catch" | "char" | "class" | "continue"
        | "default" | "do" | "double" | "else" | "enum" | "extends" | "final" | "finally" | "float" | "for" | "if"
        | "implements" | "import" | "instanceof" | "int" | "interface" | "long" | "native" | "new" | "package"
        | "private" | "protected" | "public" | "return" | "short" | "static" | "strictfp" | "super" | "switch"
        | "synchronized" | "this" | "throw" | "throws" | "transient" | "try" | "void" | "volatile" | "while" => Sort::Fixed,
        _ => Sort::Name,
    };
    Some((length, sort))
}

fn number(rest: &str) -> Option<(usize, Sort)> {
    let text = numeral(rest, is_in_word);
    let are_digits = |text: &str, radix| {
        !text.is_empty()
            && text.trim_matches('_') == text
            && text.chars().all(|it| it == '_' || it.is_digit(radix))
    };
    let whole = text.strip_suffix(['l', 'L']).unwrap_or(text);
    let kind = match whole.as_bytes() {
        [b'0', b'x' | b'X', ..] => are_digits(&whole[2..], 16).then_some(Syntax::HexIntegerLiteral)?,
        [b'0', b'b' | b'B', ..] => are_digits(&whole[2..], 2).then_some(Syntax::BinaryIntegerLiteral)?,
        [b'0', _, ..] if are_digits(whole, 10) => {
            are_digits(whole, 8).then_some(Syntax::OctalIntegerLiteral)?
        }
        _ if are_digits(whole, 10) => Syntax::DecimalIntegerLiteral,
        _ => text
            .strip_suffix(['f', 'F', 'd', 'D'])
            .unwrap_or(text)
            .parse::<f64>()
            .ok()
            .map(|_| Syntax::DecimalFloatingPointLiteral)?,
    };
    Some((text.len(), Sort::Literal(kind)))
}

/// The length of a string or a character whose content starts at `at`.
fn quoted(rest: &str, mut at: usize, closer: &str) -> Option<usize> {
    let (bytes, is_block) = (rest.as_bytes(), closer.len() > 1);
    loop {
        at += memchr::memchr3(closer.as_bytes()[0], b'\\', b'\n', &bytes[at..])?;
        at += match &bytes[at..] {
            [b'\\', b'u', digits @ ..] => {
                let digits = digits.get(..4)?;
                (digits.iter().all(u8::is_ascii_hexdigit) && !digits.eq_ignore_ascii_case(b"005c"))
                    .then_some(6)?
            }
            [b'\\', b'b' | b's' | b't' | b'n' | b'f' | b'r' | b'"' | b'\'' | b'\\' | b'0'..=b'7', ..] => 2,
            [b'\\', b'\n', ..] if is_block => 2,
            from if from.starts_with(closer.as_bytes()) => return Some(at + closer.len()),
            [b'"' | b'\n', ..] if is_block => 1,
            _ => return None,
        };
    }
}
