//! A file as one run of tokens with matching brackets, apart from its directives.
//!
//! Every branch of an `#if` is read, one after the other. Where that would upset the brackets, only the
//! first is, and the words of the others become possible uses.

use crowfly_facts::Span;

use super::tokens::{Class, Lexer, Token};

pub(super) struct Source<'t> {
    pub(super) code: Vec<Token<'t>>,
    /// The tokens of the branches that are not read.
    pub(super) set_aside: Vec<Token<'t>>,
    /// Each directive, from its `#`.
    pub(super) directives: Vec<Span>,
    pub(super) comments: Vec<Span>,
}

/// An `#if` whose `#endif` is still to come.
#[derive(Default)]
struct Conditional {
    /// The position in `code` at which the current branch starts.
    start: usize,
    /// How many brackets were open there.
    depth: isize,
    is_never_built: bool,
    /// An earlier branch opened or closed brackets for all of them.
    is_settled: bool,
}

impl<'t> Source<'t> {
    pub(super) fn read(text: &'t str) -> Self {
        let mut lexer = Lexer::new(text, (0..text.len()).into());
        let (mut code, mut set_aside, mut directives) = (Vec::new(), Vec::new(), Vec::new());
        let (mut open, mut depth) = (Vec::<Conditional>::new(), 0);
        while let Some(token) = lexer.next() {
            if !(token.starts_line && token.text == "#") {
                depth += isize::from(is_opener(token.text)) - isize::from(is_closer(token.text));
                code.push(token);
                continue;
            }
            let (Some(name), first) = (lexer.next_in_line(), lexer.next_in_line()) else { continue };
            let last = std::iter::from_fn(|| lexer.next_in_line()).last();
            directives.push(Span::new(token.start, last.or(first).unwrap_or(name).end()));
            let is_never_built = last.is_none() && first.is_some_and(|it| it.text == "0");
            let mut is_settled = false;
            if matches!(name.text, "elif" | "elifdef" | "elifndef" | "else" | "endif") {
                let Some(ended) = open.pop() else { continue };
                let is_uneven = depth != ended.depth;
                is_settled = ended.is_settled || is_uneven && !ended.is_never_built;
                if ended.is_never_built || ended.is_settled && is_uneven {
                    set_aside.extend(code.drain(ended.start..));
                    depth = ended.depth;
                }
            }
            if name.text.starts_with("if") || name.text.starts_with("el") {
                open.push(Conditional { start: code.len(), depth, is_never_built, is_settled });
            }
        }
        Self { code, set_aside, directives, comments: lexer.comments }
    }

    /// Whether the code has something that only C++ has.
    pub(super) fn shows_cpp(&self) -> bool {
        let shows = |run: &[Token<'_>]| match (run[0].text, run[1].class, run[2].text) {
            ("namespace" | "class", Class::Word, "{" | ";" | ":") | ("struct", Class::Word, ":") => true,
            ("class" | "using" | "virtual" | "explicit" | "constexpr", Class::Word, _) => true,
            (_, _, "::") => {
                run[1].class == Class::Word && run[1].end() == run[2].start && run[1].text != "gnu"
            }
            (first, ..) => matches!(
                (first, run[1].text),
                ("template", "<")
                    | ("namespace", "{")
                    | ("public" | "private", ":")
                    | ("operator", "==" | "<" | "(")
            ),
        };
        self.code.windows(3).any(shows)
    }
}

pub(super) fn is_opener(text: &str) -> bool {
    matches!(text.as_bytes(), [b'(' | b'[' | b'{'])
}

pub(super) fn is_closer(text: &str) -> bool {
    matches!(text.as_bytes(), [b')' | b']' | b'}'])
}

/// Finds the partner of each bracket, and returns the offset of the first that has none. A brace
/// closes whatever was left open within it.
pub(super) fn pair_brackets(tokens: &mut [Token<'_>]) -> Option<u32> {
    let (mut open, mut unpaired) = (Vec::<usize>::new(), Vec::new());
    for at in 0..tokens.len() {
        let opener = match tokens[at].text.as_bytes() {
            [b'(' | b'[' | b'{'] => {
                open.push(at);
                continue;
            }
            [b')'] => "(",
            [b']'] => "[",
            [b'}'] => "{",
            _ => continue,
        };
        while let Some(inner) = open.pop_if(|inner| opener == "{" && tokens[*inner].text != opener) {
            tokens[inner].partner = at as u32;
            unpaired.push(inner);
        }
        match open.pop_if(|inner| tokens[*inner].text == opener) {
            Some(inner) => (tokens[inner].partner, tokens[at].partner) = (at as u32, inner as u32),
            None => unpaired.push(at),
        }
    }
    for &inner in &open {
        tokens[inner].partner = tokens.len() as u32;
    }
    unpaired.into_iter().chain(open).min().map(|at| tokens[at].start)
}
