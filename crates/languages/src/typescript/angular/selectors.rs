//! The keys under which classes are offered to templates. See <https://angular.dev/guide/components/selectors>.

use crowfly_facts::{Builder, ExprId, LinkKind};

/// Keeps these keys apart from those of other frameworks.
const PREFIX: &str = "angular ";
/// Ends the key of a selector that asks for more than the key says, such as `[a][b]` or `[a]:not(b)`.
const PARTLY: &str = " and more";

/// What a template has, and a class may be offered for.
#[derive(Clone, Copy)]
pub(super) enum Sought<'a> {
    Element(&'a str),
    /// `tag` is empty for a selector that takes any.
    Attribute {
        tag: &'a str,
        name: &'a str,
    },
    Pipe(&'a str),
    /// A directive's `exportAs`.
    Export(&'a str),
}

impl<'a> Sought<'a> {
    fn name(self) -> String {
        match self {
            Self::Element(tag) => format!("{PREFIX}{tag}"),
            Self::Attribute { tag, name } => format!("{PREFIX}{tag}[{name}]"),
            Self::Pipe(name) => format!("{PREFIX}|{name}"),
            Self::Export(name) => format!("{PREFIX}#{name}"),
        }
    }

    /// What a link of this name seeks, if it is a template's.
    pub(super) fn of_link(name: &'a str) -> Option<Self> {
        let name = name.strip_prefix(PREFIX)?;
        let attribute =
            || name.strip_suffix(']')?.split_once('[').map(|(tag, name)| Self::Attribute { tag, name });
        let marked =
            name.strip_prefix('|').map(Self::Pipe).or_else(|| name.strip_prefix('#').map(Self::Export));
        Some(marked.or_else(attribute).unwrap_or(Self::Element(name)))
    }

    /// The word by which a template spells it.
    pub(super) fn word(self) -> &'a str {
        let (Self::Element(word)
        | Self::Attribute { name: word, .. }
        | Self::Pipe(word)
        | Self::Export(word)) = self;
        word
    }

    pub(super) fn link(self, out: &mut Builder) -> ExprId {
        out.link(LinkKind::Component, &self.name())
    }

    pub(super) fn offer(self, out: &mut Builder, matching: Match, class: ExprId) {
        out.offer(LinkKind::Component, &(self.name() + matching.ending()), class);
    }

    /// The keys of the selectors that it matches so far.
    pub(super) fn keys(self, matching: Match) -> impl Iterator<Item = String> {
        let for_any_tag = match self {
            Self::Attribute { name, .. } => Some(Self::Attribute { tag: "", name }),
            _ => None,
        };
        [self]
            .into_iter()
            .chain(for_any_tag)
            .map(move |it| LinkKind::Component.key(&(it.name() + matching.ending())))
    }
}

/// How much of a selector its key says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    Whole,
    Part,
}

impl Match {
    fn ending(self) -> &'static str {
        if self == Self::Part { PARTLY } else { "" }
    }
}

/// What each alternative of a selector is offered for: its last attribute, or else its tag.
pub(super) fn alternatives(selector: &str) -> impl Iterator<Item = (Sought<'_>, Match)> {
    fn split_name(text: &str) -> (&str, &str) {
        text.split_at(
            text.find(|it: char| !it.is_alphanumeric() && !"-_$".contains(it)).unwrap_or(text.len()),
        )
    }
    selector.split(',').map(str::trim).filter_map(|alternative| {
        let required = alternative.split(":not(").next().unwrap_or_default();
        let (tag, rest) = split_name(required);
        let (sought, is_whole) = match rest.rsplit_once('[') {
            Some((before, last)) => {
                let (name, after) = split_name(last);
                (Sought::Attribute { tag, name }, before.is_empty() && after == "]")
            }
            None if !tag.is_empty() => (Sought::Element(tag), rest.is_empty()),
            None => return None,
        };
        let matching = if is_whole && required == alternative { Match::Whole } else { Match::Part };
        Some((sought, matching))
    })
}
