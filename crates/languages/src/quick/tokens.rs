//! The tokens of a text.

use crowfly_facts::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort<G> {
    /// An identifier, or a word that is a keyword only in some places.
    Name,
    Literal(G),
    /// A keyword or a sign.
    Fixed,
    /// A sign that is a node wherever it stands.
    Sign(G),
    End,
}

pub(crate) struct Token<'t, G> {
    pub(crate) text: &'t str,
    pub(crate) start: u32,
    pub(crate) sort: Sort<G>,
    /// For a `(`, how many tokens further its `)` is, if the language looks that far.
    pub(crate) to_partner: u32,
}

impl<G> Token<'_, G> {
    pub(crate) fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }
}

pub(crate) struct Scanned<'t, G> {
    pub(crate) text: &'t str,
    pub(crate) tokens: Vec<Token<'t, G>>,
    pub(crate) comments: Vec<Span>,
}

impl<'t, G> Scanned<'t, G> {
    /// Has no tokens yet. None if the text has a character that the grammars treat apart.
    pub(crate) fn new(text: &'t str) -> Option<Self> {
        let is_plain = memchr::memchr2(0, b'\r', text.as_bytes()).is_none();
        is_plain.then(|| Self { text, tokens: Vec::with_capacity(text.len() / 8), comments: Vec::new() })
    }

    pub(crate) fn push(&mut self, start: usize, length: usize, sort: Sort<G>) {
        self.tokens.push(Token {
            text: &self.text[start..start + length],
            start: start as u32,
            sort,
            to_partner: 0,
        });
    }
}

/// The length of the comment that some text starts with.
pub(crate) fn comment(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] => Some(memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
        [b'/', b'*', inner @ ..] => {
            memchr::memchr_iter(b'/', inner).find(|&it| inner[..it].ends_with(b"*")).map(|it| it + 3)
        }
        _ => None,
    }
}

/// All that may belong to the number that some text starts with. Its language says whether that is a valid one.
pub(crate) fn numeral(rest: &str, is_in_word: impl Fn(u8) -> bool) -> &str {
    let (bytes, is_hex) = (rest.as_bytes(), rest.starts_with("0x") || rest.starts_with("0X"));
    let goes_on = |&at: &usize| {
        is_in_word(bytes[at])
            || bytes[at] == b'.'
            || !is_hex && matches!(bytes[at - 1..=at], [b'e' | b'E', b'+' | b'-'])
    };
    &rest[..(1..bytes.len()).find(|at| !goes_on(at)).unwrap_or(bytes.len())]
}
