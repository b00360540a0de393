//! What the arguments of a route, a group or a mount say.

use crowfly_facts::{FileFacts, List, Shape, Span, Written};
use crowfly_frameworks::routes::{Keywords, METHODS};

/// The arguments of one call or decorator.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    facts: &'a FileFacts,
    pub(super) all: &'a [Written],
    keywords: Keywords,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(facts: &'a FileFacts, list: List<Written>, keywords: Keywords) -> Self {
        Self { facts, all: &facts[list], keywords }
    }

    /// The first string that is no HTTP method, without the method in `"GET /x"`.
    pub(super) fn path(self) -> Option<String> {
        let mut strings = self.positional_or(self.keywords.path).filter_map(|it| self.text(it));
        let path = strings.find(|it| !METHODS.contains(&it.as_str()))?;
        match path.split_once(' ') {
            Some((method, rest)) if METHODS.contains(&method) => Some(rest.to_owned()),
            _ => Some(path),
        }
    }

    pub(super) fn prefix(self) -> Option<String> {
        self.keyed(self.keywords.prefix).find_map(|it| self.text(it))
    }

    /// The argument that names or is the handler.
    pub(super) fn handler(self) -> Option<&'a Written> {
        self.positional_or(self.keywords.handler).last()
    }

    /// Whether a keyword gives the methods, though perhaps by a constant.
    pub(super) fn has_methods(self) -> bool {
        self.keyed(self.keywords.methods).next().is_some()
    }

    /// The methods in `methods=["put"]`, `method = RequestMethod.PUT`, `"PUT"`, `"PUT /x"` and `http.MethodPut`.
    pub(super) fn methods(self) -> Vec<&'static str> {
        let facts = self.facts;
        let names = |value: &Written| facts.references_in(value.span).iter().map(|it| &facts[it.name]);
        let mut words = Vec::new();
        for value in self.keyed(self.keywords.methods) {
            let strings = items(facts, value).iter().filter_map(|it| facts.string(it));
            words.extend(strings.chain(names(value)).map(str::to_ascii_uppercase));
        }
        if let Some(first) = self.all.first().filter(|it| it.key.is_none()) {
            words.extend(self.text(first).and_then(|it| it.split(' ').next().map(str::to_owned)));
            words
                .extend(names(first).filter_map(|it| it.strip_prefix("Method")).map(str::to_ascii_uppercase));
        }
        METHODS.into_iter().filter(|method| words.iter().any(|it| it == method)).collect()
    }

    fn keyed(self, keywords: &'static [&'static str]) -> impl Iterator<Item = &'a Written> {
        self.all.iter().filter(move |it| self.facts.key(it).is_some_and(|key| keywords.contains(&key)))
    }

    fn positional_or(self, keywords: &'static [&'static str]) -> impl Iterator<Item = &'a Written> {
        self.all.iter().filter(move |it| self.facts.key(it).is_none_or(|key| keywords.contains(&key)))
    }

    /// A string, the first of a list, or the one that starts a sum. An interpolation is shown as `{name}`.
    fn text(self, value: &Written) -> Option<String> {
        let facts = self.facts;
        let value = items(facts, value).first()?;
        let Shape::Joined(pieces) = value.shape else { return facts.string(value).map(str::to_owned) };
        let first = facts[pieces].first()?;
        // Only the pieces of an interpolated string start after a quote.
        if first.span.start == value.span.start {
            return self.text(first);
        }
        let piece = |piece: &Written| match facts.string(piece) {
            Some(text) => text.to_owned(),
            None => {
                let names = facts.references_in(piece.span).iter().map(|it| &facts[it.name]);
                format!("{{{}}}", Vec::from_iter(names).join("."))
            }
        };
        Some(facts[pieces].iter().map(piece).collect())
    }
}

/// The items of a list. Anything else is its only item.
fn items<'a>(facts: &'a FileFacts, value: &'a Written) -> &'a [Written] {
    match value.shape {
        Shape::List(items) => &facts[items],
        _ => std::slice::from_ref(value),
    }
}

/// The string that a call within `span` starts with, as in `include("a.urls")` and `require("./a").router`.
pub(super) fn module_named_in(facts: &FileFacts, span: Span) -> Option<&str> {
    let first_items =
        facts.calls_in(span).iter().filter_map(|call| items(facts, facts[call.arguments].first()?).first());
    facts.string(first_items.filter(|it| facts.string(it).is_some()).min_by_key(|it| it.span.start)?)
}
