//! From a language's syntax to [`Written`] values. A front end only says what each node is.

use std::borrow::Cow;

use crowfly_facts::{List, MAX_ITEMS, Shape, Span, Written};

use super::FrontEnd;

/// Lists and objects that lie deeper are data, and their shape is not kept.
const MAX_DEPTH: usize = 16;

/// A node of a syntax tree that is a value.
pub(crate) trait Spelled: Copy {
    fn extent(self) -> Span;

    fn spelling(&self) -> Spelling<'_, Self>;
}

/// What one node is. See [`Shape`] for most.
pub(crate) enum Spelling<'n, N> {
    Other,
    /// With its value.
    String(Cow<'n, str>),
    /// `left + right`.
    Sum(N, N),
    /// The pieces of an interpolated string.
    Joined(Vec<N>),
    List(Vec<Item<N>>),
    Object(Vec<Item<N>>),
    Call,
    Spread,
    /// Parentheses or the like around another node.
    Around(N),
}

impl<N> Spelling<'_, N> {
    /// Braces that serve for lists and maps alike.
    pub(crate) fn list_or_object(items: Vec<Item<N>>) -> Self {
        if items.iter().any(|item| item.key.is_some()) { Self::Object(items) } else { Self::List(items) }
    }
}

/// An argument, an element or an entry.
#[derive(Clone, Copy)]
pub(crate) struct Item<N> {
    pub(crate) key: Option<Key<N>>,
    pub(crate) value: N,
}

#[derive(Clone, Copy)]
pub(crate) enum Key<N> {
    /// A bare word, which stands for its own text.
    Word(Span),
    Value(N),
}

impl<N> Item<N> {
    pub(crate) fn plain(value: N) -> Self {
        Self { key: None, value }
    }

    pub(crate) fn named(word: Option<Span>, value: N) -> Self {
        Self { key: word.map(Key::Word), value }
    }
}

pub(super) fn items<'t, N: Spelled>(
    front: &mut impl FrontEnd<'t>,
    items: impl IntoIterator<Item = Item<N>>,
    depth: usize,
) -> List<Written> {
    let items: Vec<Written> = items.into_iter().map(|it| item(front, it, depth)).collect();
    front.builder().items(items)
}

pub(super) fn item<'t, N: Spelled>(front: &mut impl FrontEnd<'t>, item: Item<N>, depth: usize) -> Written {
    let key = item.key.map(|key| {
        let key = match key {
            Key::Value(node) => value(front, node, depth),
            Key::Word(span) => {
                let span = front.locate(span);
                let word = front.text().get(span.range()).unwrap_or_default();
                Written { span, key: None, shape: front.builder().string(word, Some(0)) }
            }
        };
        front.builder().key(key)
    });
    Written { key, ..value(front, item.value, depth) }
}

fn value<'t, N: Spelled>(front: &mut impl FrontEnd<'t>, node: N, depth: usize) -> Written {
    let span = front.locate(node.extent());
    let fits = |count: usize| depth < MAX_DEPTH && count <= MAX_ITEMS;
    let shape = match node.spelling() {
        Spelling::Around(inner) if depth < MAX_DEPTH => return value(front, inner, depth + 1),
        Spelling::String(text) => {
            let source = front.text().get(span.range()).unwrap_or_default();
            front.builder().string(&text, verbatim_from(source, &text))
        }
        Spelling::Sum(left, right) if depth < MAX_DEPTH => match operands(left, right) {
            Some(parts) => Shape::Joined(items(front, parts.into_iter().map(Item::plain), depth + 1)),
            None => Shape::Other,
        },
        Spelling::Joined(parts) if fits(parts.len()) => {
            Shape::Joined(items(front, parts.into_iter().map(Item::plain), depth + 1))
        }
        Spelling::List(elements) if fits(elements.len()) => Shape::List(items(front, elements, depth + 1)),
        Spelling::Object(entries) if fits(entries.len()) => Shape::Object(items(front, entries, depth + 1)),
        Spelling::Call => Shape::Call,
        Spelling::Spread => Shape::Spread,
        Spelling::Other => match front.text().get(span.range()) {
            Some("true" | "True") => Shape::Boolean(true),
            Some("false" | "False") => Shape::Boolean(false),
            _ => Shape::Other,
        },
        _ => Shape::Other,
    };
    Written { span, key: None, shape }
}

/// All of `a + b + c`, which parses as `(a + b) + c`, unless they are too many.
fn operands<N: Spelled>(mut left: N, right: N) -> Option<Vec<N>> {
    let mut parts = vec![right];
    while let Spelling::Sum(first, second) = left.spelling() {
        parts.push(second);
        left = first;
        if parts.len() >= MAX_ITEMS {
            return None;
        }
    }
    parts.push(left);
    parts.reverse();
    Some(parts)
}

/// The length of a string's prefix and opening quotes, if `source` goes on with exactly its value.
fn verbatim_from(source: &str, value: &str) -> Option<u8> {
    if source == value {
        return Some(0);
    }
    let quote = source.bytes().position(|byte| matches!(byte, b'"' | b'\'' | b'`'))?;
    let is_triple = source[quote..].starts_with("\"\"\"") || source[quote..].starts_with("\'\'\'");
    let start = quote + if is_triple { 3 } else { 1 };
    let closing = source[start..].strip_prefix(value)?;
    if closing.trim_end_matches('#') == &source[quote..start] { u8::try_from(start).ok() } else { None }
}
