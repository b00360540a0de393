//! A route's whole path, as it is shown and as segments to match.

use std::sync::OnceLock;

use crowfly_frameworks::routes::{Joint, Syntax};
use regex::{Regex, RegexBuilder};

use super::syntax::{self, ANY_REST, OPTIONAL, SEGMENT, SOME_REST};
use crate::constants::HOLE;

const LARGEST_REGEX_BYTES: usize = 1 << 20;

/// A path or a prefix as one declaration spells it. It may have holes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) syntax: Syntax,
    /// Whether a request may leave it out, as a test leaves out the path that an application is deployed at.
    pub(super) is_optional: bool,
}

impl Piece {
    pub(super) fn new(text: impl Into<String>, syntax: Syntax) -> Self {
        Self { text: text.into(), syntax, is_optional: false }
    }

    /// Without the anchors of a regular expression.
    fn body(&self) -> &str {
        if self.syntax != Syntax::Regex {
            return &self.text;
        }
        self.text.trim_start_matches('^').trim_end_matches('$').trim_end_matches("\\Z")
    }

    /// Whether, as the last piece, it takes all paths that start with it.
    fn is_open(&self) -> bool {
        match self.syntax {
            Syntax::Regex => !["$", "\\Z", ANY_REST].iter().any(|it| self.text.ends_with(it)),
            Syntax::Subtrees => self.text.ends_with('/'),
            _ => false,
        }
    }
}

pub(super) struct Pattern {
    pub(super) text: String,
    pub(super) segments: Vec<Segment>,
    /// Whether a prefix that is not known may stand before it.
    pub(super) is_loose: bool,
}

pub(super) struct Segment {
    pub(super) takes: Takes,
    pub(super) is_optional: bool,
}

/// What a segment of a route takes of a request's path.
pub(super) enum Takes {
    Fixed(String),
    /// One segment that fits an expression.
    Fitting(Expression),
    One,
    /// Segments that together fit an expression.
    Several(Expression),
    /// At least so many segments.
    Rest(usize),
    /// What a part takes that only the running program knows.
    Unknown,
}

/// A regular expression that is compiled when a request first gets as far as it.
pub(super) struct Expression {
    source: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Expression {
    /// None if it uses what the `regex` crate lacks, such as a lookahead.
    pub(super) fn matches(&self, text: &str) -> Option<bool> {
        let compile = || {
            RegexBuilder::new(&format!("^(?:{})$", self.source)).size_limit(LARGEST_REGEX_BYTES).build().ok()
        };
        Some(self.compiled.get_or_init(compile).as_ref()?.is_match(text))
    }
}

impl Pattern {
    pub(super) fn new(pieces: &[Piece], joint: Joint, is_loose: bool) -> Self {
        let (mut text, mut expression) = (String::new(), String::new());
        for piece in pieces {
            let mut own = syntax::expression(piece.body(), piece.syntax);
            if piece.is_optional {
                own = syntax::optional(&own);
            }
            join(&mut text, piece.body(), joint);
            join(&mut expression, &own, joint);
        }
        if pieces.last().is_some_and(Piece::is_open) {
            expression.push_str(ANY_REST);
        }
        let is_unknown = |it| it == HOLE || it == '/';
        let known = text.trim_start_matches(is_unknown);
        if known.is_empty() && pieces.last().is_some_and(|it| it.text.contains(HOLE)) {
            let segments = vec![Segment { takes: Takes::Unknown, is_optional: false }];
            return Self { text: "/…".to_owned(), segments, is_loose: true };
        }
        Self {
            is_loose: is_loose || text[..text.len() - known.len()].contains(HOLE),
            text: format!("/{}", known.replace(HOLE, "…")),
            segments: split(expression.trim_start_matches(is_unknown)).map(segment).collect(),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        !self.is_loose && !self.text.contains('…')
    }

    pub(super) fn fixed(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().filter_map(|it| match &it.takes {
            Takes::Fixed(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

fn join(path: &mut String, next: &str, joint: Joint) {
    let adds_nothing = next.is_empty() || joint == Joint::Slash && next == "/";
    if joint == Joint::Bare {
        path.push_str(next);
    } else if !adds_nothing {
        path.truncate(path.trim_end_matches('/').len());
        path.push('/');
        path.push_str(next.trim_start_matches('/'));
    }
}

/// Splits at the slashes outside brackets, as `(?P<name>[^/]+)` has one inside.
fn split(expression: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_escaped, mut in_class) = (0, false, false);
    let is_separator = move |character| {
        match character {
            _ if is_escaped => {}
            '[' | ']' => in_class = character == '[',
            '(' | ')' if !in_class => depth += if character == '(' { 1 } else { -1 },
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
        character == '/' && depth <= 0 && !in_class
    };
    // What `/?` leaves is no segment, as a slash at the end is optional anyway.
    expression.split(is_separator).filter(|it| !it.is_empty() && *it != "?")
}

fn segment(marked: &str) -> Segment {
    let source = marked.replace(OPTIONAL, "");
    let expression = || Expression { source: source.replace(HOLE, ANY_REST), compiled: OnceLock::new() };
    let takes = match without_group(&source) {
        SEGMENT => Takes::One,
        ANY_REST => Takes::Rest(0),
        SOME_REST => Takes::Rest(1),
        _ if source.chars().all(|it| it == HOLE) => Takes::Unknown,
        _ if may_take_slash(&source) => Takes::Several(expression()),
        _ => literal(&source).map_or_else(|| Takes::Fitting(expression()), Takes::Fixed),
    };
    Segment { takes, is_optional: marked.ends_with(OPTIONAL) }
}

/// `x` for `(x)` or `(?P<name>x)`.
fn without_group(source: &str) -> &str {
    let Some(inner) = source.strip_prefix('(').and_then(|it| it.strip_suffix(')')) else { return source };
    inner.strip_prefix("?P<").and_then(|it| it.split_once('>')).map_or(inner, |it| it.1)
}

fn may_take_slash(source: &str) -> bool {
    let source = source.replace("\\.", "").replace("[^/", "[");
    source.contains(['/', HOLE]) || source.contains(ANY_REST) || source.contains(SOME_REST)
}

/// The one text that an expression takes. A bare dot is nearly always meant as a dot.
fn literal(source: &str) -> Option<String> {
    let (mut text, mut characters) = (String::new(), source.chars());
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => characters.next().filter(|it| !it.is_alphanumeric())?,
            _ if "()[]{}|?*+".contains(character) => return None,
            _ => character,
        });
    }
    Some(text)
}
