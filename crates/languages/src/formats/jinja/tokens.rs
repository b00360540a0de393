//! The tokens within a tag.

/// One token, with its offset in the file.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) kind: TokenKind,
    /// For a string, what is between its quotes.
    pub(super) text: &'t str,
    pub(super) offset: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name,
    Number,
    String,
    Mark,
}

impl Token<'_> {
    pub(super) fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::String && self.text == text
    }

    pub(super) fn end(&self) -> u32 {
        self.offset + self.text.len() as u32
    }
}

/// The tokens of `code`, which starts at `offset`.
pub(super) fn of(code: &str, offset: usize) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = code[start..].chars().next() {
        let rest = &code[start..];
        let word = || rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        let (kind, inner, length) = match first {
            '"' | '\'' => {
                let end = rest[1..].find(first).map_or(rest.len(), |it| it + 1);
                (TokenKind::String, 1..end, (end + 1).min(rest.len()))
            }
            '0'..='9' => (TokenKind::Number, 0..word(), word()),
            _ if first.is_alphabetic() || first == '_' => (TokenKind::Name, 0..word(), word()),
            '=' | '!' | '<' | '>' if rest[1..].starts_with('=') => (TokenKind::Mark, 0..2, 2),
            _ => (TokenKind::Mark, 0..first.len_utf8(), first.len_utf8()),
        };
        if !first.is_whitespace() {
            tokens.push(Token { kind, offset: (offset + start + inner.start) as u32, text: &rest[inner] });
        }
        start += length;
    }
    tokens
}
