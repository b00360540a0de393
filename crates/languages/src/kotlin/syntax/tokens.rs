//! Tokens, with their brackets paired. A string is its quotes and the code that it interpolates.

use crowfly_facts::Span;

/// Marks of several characters, the longest first. `>`, `?` and a second `!` stand alone, as in `List<T>=`.
const MARKS: [&str; 18] = [
    "===", "!==", "..<", "==", "!=", "<=", "&&", "||", "++", "--", "->", "::", "..", "+=", "-=", "*=", "/=",
    "%=",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// An identifier or a keyword.
    Word,
    /// A number or a character.
    Literal,
    Mark,
    OpeningQuote,
    /// Empty if the string is not closed.
    ClosingQuote,
    /// The dollars before a name or a brace within a string.
    Dollars,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
    /// A line break that counts stands before it. None counts within parentheses and square brackets.
    pub(super) starts_line: bool,
    /// The position of the bracket that closes it.
    pub(super) closer: Option<u32>,
}

/// What the text at some point is within.
#[derive(Clone, Copy)]
enum Open {
    /// With the position of its token.
    Bracket(u8, usize),
    String {
        is_raw: bool,
        dollars: usize,
    },
}

struct Lexer<'t> {
    text: &'t str,
    offset: usize,
    tokens: Vec<Token>,
    comments: Vec<Span>,
    open: Vec<Open>,
    starts_line: bool,
}

/// Whether a word can never be a name.
pub(super) fn is_hard_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "break"
            | "class"
            | "continue"
            | "do"
            | "else"
            | "false"
            | "for"
            | "fun"
            | "if"
            | "in"
            | "interface"
            | "is"
            | "null"
            | "object"
            | "package"
            | "return"
            | "super"
            | "this"
            | "throw"
            | "true"
            | "try"
            | "typealias"
            | "val"
            | "var"
            | "when"
            | "while"
    )
}

/// The tokens of a text, of which the last is its end, and its comments.
pub(super) fn lex(text: &str) -> (Vec<Token>, Vec<Span>) {
    let (tokens, comments, open) = Default::default();
    let mut lexer = Lexer { text, offset: 0, tokens, comments, open, starts_line: true };
    while lexer.offset < text.len() {
        match lexer.open.last() {
            Some(&Open::String { is_raw, dollars }) => lexer.within_string(is_raw, dollars),
            _ => lexer.within_code(),
        }
    }
    lexer.starts_line = true;
    lexer.push(TokenKind::End, 0);
    join_lines(text, &mut lexer.tokens);
    (lexer.tokens, lexer.comments)
}

fn join_lines(text: &str, tokens: &mut [Token]) {
    let mut around: Vec<(u32, bool)> = Vec::new();
    for (position, token) in tokens.iter_mut().enumerate() {
        token.starts_line &= around.last().is_none_or(|&(_, is_brace)| is_brace);
        around.pop_if(|&mut (closer, _)| closer as usize == position);
        around.extend(token.closer.map(|it| (it, text.as_bytes()[token.span.start as usize] == b'{')));
    }
}

impl<'t> Lexer<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let (span, starts_line) = ((self.offset..self.offset + length).into(), self.starts_line);
        self.tokens.push(Token { kind, span, starts_line, closer: None });
        self.offset += length;
        self.starts_line = false;
    }

    fn within_code(&mut self) {
        let rest = self.rest();
        let dollars = rest.bytes().take_while(|&it| it == b'$').count();
        match *rest.as_bytes() {
            [b'/', b'/', ..] => self.comment(rest.find('\n').unwrap_or(rest.len())),
            [b'#', b'!', ..] if self.offset == 0 => self.comment(rest.find('\n').unwrap_or(rest.len())),
            [b'/', b'*', ..] => self.comment(block_comment(rest.as_bytes())),
            [first, ..] if first.is_ascii_whitespace() => {
                self.starts_line |= first == b'\n' || first == b'\r';
                self.offset += 1;
            }
            [first @ (b'(' | b'[' | b'{'), ..] => {
                self.open.push(Open::Bracket(first, self.tokens.len()));
                self.push(TokenKind::Mark, 1);
            }
            [first @ (b')' | b']' | b'}'), ..] => self.close(first),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.push(TokenKind::Literal, number(rest.as_bytes()))
            }
            [b'\'', ..] if let Some(length) = character(rest) => self.push(TokenKind::Literal, length),
            _ if rest[dollars..].starts_with('"') => {
                let is_raw = rest[dollars..].starts_with("\"\"\"");
                self.open.push(Open::String { is_raw, dollars: dollars.max(1) });
                self.push(TokenKind::OpeningQuote, dollars + if is_raw { 3 } else { 1 });
            }
            _ if let Some(length) = word(rest, "_$") => self.push(TokenKind::Word, length),
            _ => self.mark(),
        }
    }

    fn mark(&mut self) {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else { return };
        match MARKS.iter().find(|&it| rest.starts_with(it)) {
            Some(mark) => self.push(TokenKind::Mark, mark.len()),
            None if first.is_whitespace() || first == '\u{feff}' => self.offset += first.len_utf8(),
            None => self.push(TokenKind::Mark, first.len_utf8()),
        }
    }

    fn comment(&mut self, length: usize) {
        self.comments.push((self.offset..self.offset + length).into());
        self.offset += length;
    }

    /// A brace also ends the other brackets that are open within it.
    fn close(&mut self, closer: u8) {
        while closer == b'}' && self.open.pop_if(|it| matches!(it, Open::Bracket(b'(' | b'[', _))).is_some() {
        }
        let opener = if closer == b')' { b'(' } else { closer - 2 };
        if let Some(Open::Bracket(_, position)) =
            self.open.pop_if(|it| matches!(it, Open::Bracket(it, _) if *it == opener))
        {
            self.tokens[position].closer = Some(self.tokens.len() as u32);
        }
        self.push(TokenKind::Mark, 1);
    }

    fn within_string(&mut self, is_raw: bool, dollars: usize) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.offset) {
            let run = || bytes[self.offset..].iter().take_while(|&&it| it == byte).count();
            match byte {
                b'\\' if !is_raw && bytes.get(self.offset + 1).is_some_and(u8::is_ascii_graphic) => {
                    self.offset += 2
                }
                b'"' | b'\n' if !is_raw => return self.end_string(usize::from(byte == b'"')),
                b'"' if run() >= 3 => {
                    self.offset += run() - 3;
                    return self.end_string(3);
                }
                b'$' => {
                    let count = run();
                    self.offset += count;
                    if count >= dollars && self.interpolation(dollars) {
                        return;
                    }
                }
                _ => self.offset += 1,
            }
        }
    }

    fn end_string(&mut self, quotes: usize) {
        self.open.pop();
        self.push(TokenKind::ClosingQuote, quotes);
    }

    /// Reads what follows some dollars, if it is a name or a brace.
    fn interpolation(&mut self, dollars: usize) -> bool {
        let name = word(self.rest(), "_").filter(|&length| {
            let name = &self.rest()[..length];
            name == "this" || !(is_hard_keyword(name) || name.starts_with('`') && name.contains('"'))
        });
        if name.is_none() && !self.rest().starts_with('{') {
            return false;
        }
        self.offset -= dollars;
        self.push(TokenKind::Dollars, dollars);
        match name {
            Some(length) => self.push(TokenKind::Word, length),
            None => self.within_code(),
        }
        true
    }
}

/// The length of the word that a text starts with. `more` are the letters besides Unicode's.
fn word(text: &str, more: &str) -> Option<usize> {
    if let Some(quoted) = text.strip_prefix('`') {
        let end = quoted.find(['`', '\n'])?;
        return (end > 0 && quoted[end..].starts_with('`')).then_some(end + 2);
    }
    let is_letter = |it: char| it.is_alphanumeric() || more.contains(it);
    let length = text.find(|it| !is_letter(it)).unwrap_or(text.len());
    (length > 0 && !text.starts_with(|it: char| it.is_ascii_digit())).then_some(length)
}

fn number(text: &[u8]) -> usize {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let goes_on = |at: usize| match text[at] {
        b'.' => text.get(at + 1).is_some_and(u8::is_ascii_digit) && text[at - 1] != b'.',
        b'+' | b'-' => !is_hexadecimal && matches!(text[at - 1], b'e' | b'E'),
        other => other.is_ascii_alphanumeric() || other == b'_',
    };
    (1..text.len()).find(|&at| !goes_on(at)).unwrap_or(text.len())
}

fn character(text: &str) -> Option<usize> {
    let skipped = if text[1..].starts_with('\\') { 3 } else { 2 };
    let mut letters = text.char_indices().skip(skipped).take(5);
    letters.find(|&(_, it)| it == '\'').map(|(at, _)| at + 1)
}

/// Such comments nest.
fn block_comment(text: &[u8]) -> usize {
    let (mut length, mut depth) = (2, 1_u32);
    while depth > 0 && length < text.len() {
        length += match text[length..] {
            [b'/', b'*', ..] => {
                depth += 1;
                2
            }
            [b'*', b'/', ..] => {
                depth -= 1;
                2
            }
            _ => 1,
        };
    }
    length
}
