//! Rust's "Tokens", for the work that comes before parsing or does without it.

/// The operators of several characters, longest first.
const OPERATORS: [&str; 24] = [
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "..", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lexeme {
    /// An identifier or a keyword.
    Word,
    Lifetime,
    Literal,
    Punctuation,
    Open,
    Close,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub(super) kind: Lexeme,
    pub(super) text: &'t str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a comment that documents the next item.
    pub(super) fn is_doc(&self) -> bool {
        let starts = |with, but| self.text.starts_with(with) && !self.text.starts_with(but);
        self.kind == Lexeme::Comment && (starts("///", "////") || starts("/**", "/**/"))
    }
}

/// By how much a token changes the depth in angle brackets, if it stands in a type.
pub(super) fn angles(token: &str) -> i32 {
    match token {
        "<" => 1,
        "<<" => 2,
        ">" | ">=" => -1,
        ">>" | ">>=" => -2,
        _ => 0,
    }
}

/// The tokens of any text. One that is never closed runs to the end.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (start, (kind, length)) = (text.len() - rest.len(), first_token(rest)?);
        let (token, after) = rest.split_at_checked(length)?;
        rest = after;
        Some(Token { kind, text: token, start })
    })
}

fn first_token(text: &str) -> Option<(Lexeme, usize)> {
    let first = text.chars().next()?;
    Some(match first {
        '(' | '[' | '{' => (Lexeme::Open, 1),
        ')' | ']' | '}' => (Lexeme::Close, 1),
        ',' | ';' => (Lexeme::Punctuation, 1),
        '/' if text.starts_with("//") => (Lexeme::Comment, text.find('\n').unwrap_or(text.len())),
        '/' if text.starts_with("/*") => (Lexeme::Comment, block_comment(text.as_bytes())),
        '"' => (Lexeme::Literal, quoted(text.as_bytes())),
        '\'' => match word(&text[1..]) {
            name if name > 0 && !text[1 + name..].starts_with('\'') => (Lexeme::Lifetime, 1 + name),
            _ => (Lexeme::Literal, quoted(text.as_bytes())),
        },
        '0'..='9' => (Lexeme::Literal, number(text)),
        _ if first.is_alphabetic() || first == '_' => word_or_prefixed(text),
        _ => {
            let operator = OPERATORS.iter().find(|it| text.starts_with(**it));
            (Lexeme::Punctuation, operator.map_or(first.len_utf8(), |it| it.len()))
        }
    })
}

fn word(text: &str) -> usize {
    text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())
}

/// A word, a raw identifier, or a literal such as `b'a'` and `r#"a"#`.
fn word_or_prefixed(text: &str) -> (Lexeme, usize) {
    let (prefix, rest) = text.split_at(word(text));
    match prefix {
        "b" | "c" if rest.starts_with(['"', '\'']) => (Lexeme::Literal, 1 + quoted(rest.as_bytes())),
        "r" | "br" | "cr" if rest.starts_with(['"', '#']) => {
            let (hashes, after) = rest.split_at(rest.len() - rest.trim_start_matches('#').len());
            let Some(content) = after.strip_prefix('"') else {
                return (Lexeme::Word, text.len() - after.len() + word(after));
            };
            let end = content.find(&format!("\"{hashes}")).map_or(content.len(), |it| it + 1 + hashes.len());
            (Lexeme::Literal, text.len() - content.len() + end)
        }
        _ => (Lexeme::Word, prefix.len()),
    }
}

fn number(text: &str) -> usize {
    let whole = word(text);
    let fraction =
        text[whole..].strip_prefix('.').filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    whole + fraction.map_or(0, |it| 1 + word(it))
}

/// The length of a literal that ends with the byte that it starts with.
fn quoted(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        if byte == text[0] {
            return at + 1;
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}

fn block_comment(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = text.get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_literals_and_comments_are_no_tokens() {
        let expected = [
            "r#fn",
            "'a",
            "'}'",
            r"'\''",
            "b'{'",
            r##"r#"}"{"#"##,
            "/* /* } */ */",
            "1.5",
            "..=",
            "é",
            "\"{",
        ];
        assert_eq!(Vec::from_iter(tokens(&expected.join(" ")).map(|it| it.text)), expected);
    }
}
