//! Reads the Prisma Schema Language, which has one entry a line:
//!
//! ```prisma
//! model Tree {                                                 a block
//!   grove Grove @relation(fields: [groveId], references: [id])   an entry, with an attribute
//!   @@index([groveId])                                         an attribute of the block
//! }
//! ```

use std::iter::Peekable;

use crowfly_facts::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Word,
    /// Its text is without the quotes.
    String,
    Comment,
    /// Any other character, or the end of a line.
    Mark,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub(super) sort: Sort,
    pub(super) text: &'s str,
    pub(super) offset: u32,
}

impl Token<'_> {
    pub(super) fn span(self) -> Span {
        Span::new(self.offset, self.offset + self.text.len() as u32)
    }

    fn is(self, mark: &str) -> bool {
        self.sort == Sort::Mark && self.text == mark
    }
}

pub(super) struct Schema<'s> {
    pub(super) blocks: Vec<Block<'s>>,
    pub(super) comments: Vec<Token<'s>>,
}

pub(super) struct Block<'s> {
    pub(super) keyword: &'s str,
    pub(super) name: Token<'s>,
    pub(super) span: Span,
    pub(super) entries: Vec<Entry<'s>>,
    pub(super) attributes: Vec<Attribute<'s>>,
}

impl<'s> Block<'s> {
    /// The string that a generator or a data source gives a key.
    pub(super) fn setting(&self, key: &str) -> Option<&'s str> {
        let value = self.entries.iter().find(|it| it.name.text == key)?.value?;
        (value.sort == Sort::String).then_some(value.text)
    }
}

/// A field, a value of an enum, or a setting.
pub(super) struct Entry<'s> {
    pub(super) name: Token<'s>,
    /// A field's type, or the start of a setting's value.
    pub(super) value: Option<Token<'s>>,
    pub(super) is_list: bool,
    pub(super) span: Span,
    pub(super) attributes: Vec<Attribute<'s>>,
}

pub(super) struct Attribute<'s> {
    pub(super) name: &'s str,
    /// The words and strings in its parentheses, each with the label of its argument. A function's own
    /// arguments are left out.
    pub(super) items: Vec<(&'s str, Token<'s>)>,
}

impl<'s> Attribute<'s> {
    /// The items of the argument that has this label, or none.
    pub(super) fn main(&self, label: &str) -> impl Iterator<Item = Token<'s>> {
        self.items.iter().filter(move |it| it.0.is_empty() || it.0 == label).map(|it| it.1)
    }

    pub(super) fn labelled(&self, label: &str) -> impl Iterator<Item = Token<'s>> {
        self.items.iter().filter(move |it| it.0 == label).map(|it| it.1)
    }
}

pub(super) fn parse(text: &str) -> Schema<'_> {
    let (comments, code): (Vec<Token>, Vec<Token>) = tokens(text).partition(|it| it.sort == Sort::Comment);
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_open = false;
    for line in lines(&code) {
        let mut rest = line;
        if let [keyword, name, brace, after @ ..] = line
            && name.sort == Sort::Word
            && brace.is("{")
        {
            let (span, (entries, attributes)) = (keyword.span(), Default::default());
            blocks.push(Block { keyword: keyword.text, name: *name, span, entries, attributes });
            (is_open, rest) = (true, after);
        }
        let (Some(block), Some(last)) = (blocks.last_mut().filter(|_| is_open), line.last()) else {
            continue;
        };
        block.span.end = last.span().end;
        is_open = !last.is("}");
        match &rest[..rest.len().saturating_sub(usize::from(!is_open))] {
            all @ [first, ..] if first.is("@") => block.attributes.extend(attributes(all)),
            all => block.entries.extend(entry(all)),
        }
    }
    Schema { blocks, comments }
}

/// A line goes on after a comma or an opening bracket, and before a closing one.
fn lines<'t, 's>(code: &'t [Token<'s>]) -> impl Iterator<Item = &'t [Token<'s>]> {
    let mut start = 0;
    (0..=code.len()).filter_map(move |end| {
        let is_any = |at: Option<usize>, marks: &[&str]| {
            at.and_then(|at| code.get(at)).is_some_and(|it| marks.iter().any(|mark| it.is(mark)))
        };
        let goes_on = is_any(end.checked_sub(1), &[",", "(", "["]) || is_any(Some(end + 1), &[")", "]"]);
        let is_end = end == code.len() || code[end].is("\n") && !goes_on;
        is_end.then(|| &code[std::mem::replace(&mut start, end + 1)..end])
    })
}

fn entry<'s>(line: &[Token<'s>]) -> Option<Entry<'s>> {
    let (name, last) = (*line.first().filter(|it| it.sort == Sort::Word)?, line.last()?);
    let (head, tail) = line.split_at(line.iter().position(|it| it.is("@")).unwrap_or(line.len()));
    Some(Entry {
        name,
        value: head[1..].iter().copied().find(|it| it.sort != Sort::Mark),
        is_list: head.iter().any(|it| it.is("[")),
        span: Span::new(name.offset, last.span().end),
        attributes: attributes(tail).collect(),
    })
}

fn attributes<'s>(line: &[Token<'s>]) -> impl Iterator<Item = Attribute<'s>> {
    line.split(|it| it.is("@")).filter_map(|tokens| {
        let name = tokens.first()?.text;
        Some(Attribute { name, items: items(tokens.iter().copied().peekable()) })
    })
}

fn items<'s>(mut tokens: Peekable<impl Iterator<Item = Token<'s>>>) -> Vec<(&'s str, Token<'s>)> {
    let (mut items, mut label, mut parentheses, mut is_in_list) = (Vec::new(), "", 0, false);
    while let Some(token) = tokens.next() {
        match (token.sort, token.text) {
            (Sort::Mark, "(") => parentheses += 1,
            (Sort::Mark, ")") => parentheses -= 1,
            _ if parentheses != 1 => {}
            (Sort::Mark, "[" | "]") => is_in_list = token.is("["),
            (Sort::Mark, ",") if !is_in_list => label = "",
            (Sort::Mark, _) => {}
            _ if tokens.peek().is_some_and(|it| it.is(":")) => label = token.text,
            _ => items.push((label, token)),
        }
    }
    items
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start_matches(|it: char| it.is_whitespace() && it != '\n');
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let (sort, length) = match first {
            '"' => (Sort::String, string_length(rest)),
            '/' if rest.starts_with("//") => (Sort::Comment, rest.find(['\r', '\n']).unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => (Sort::Comment, rest.find("*/").map_or(rest.len(), |it| it + 2)),
            _ if is_letter(first) => (Sort::Word, rest.find(|it| !is_letter(it)).unwrap_or(rest.len())),
            _ => (Sort::Mark, first.len_utf8()),
        };
        let is_quoted = sort == Sort::String;
        position = start + length + usize::from(is_quoted && rest[length..].starts_with('"'));
        let skipped = usize::from(is_quoted);
        Some(Token { sort, text: &rest[skipped..length], offset: (start + skipped) as u32 })
    })
}

/// Up to the closing quote, or the end of the line if there is none.
fn string_length(rest: &str) -> usize {
    let mut is_escaped = false;
    let is_end = |&(_, letter): &(usize, char)| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        letter == '\n' || letter == '"' && !was_escaped
    };
    rest.char_indices().skip(1).find(is_end).map_or(rest.len(), |(at, _)| at)
}
