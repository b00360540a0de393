//! What the arguments of a route, a group or a mount say.

use crowfly_facts::{FileFacts, List, Shape, Written};
use crowfly_frameworks::routes::{METHODS, Position, Slot, Syntax, Verb, method_named};
use crowfly_resolve::FileId;

use super::code;
use super::loops::Row;
use super::pattern::Piece;
use crate::Analysis;
use crate::constants::{self, HOLE, Value};

/// The arguments of one call or decorator.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'i, 'a> {
    analysis: &'i Analysis<'a>,
    file: FileId,
    facts: &'a FileFacts,
    all: &'a [Written],
    row: Option<Row<'a>>,
}

impl<'i, 'a> Arguments<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>, file: FileId, list: List<Written>) -> Self {
        let facts = analysis.view.facts(file);
        Self { analysis, file, facts, all: &facts[list], row: None }
    }

    pub(super) fn in_round(self, row: Option<Row<'a>>) -> Self {
        Self { row, ..self }
    }

    fn filled(self, written: &'a Written) -> Value<'a> {
        let value = Value { file: self.file, written };
        self.row.map_or(value, |it| it.fill(self.analysis, value))
    }

    pub(super) fn positional(self) -> Vec<Value<'a>> {
        let plain = self.all.iter().filter(|it| it.key.is_none());
        plain.map(|it| self.filled(it)).collect()
    }

    pub(super) fn values(self, slot: Slot) -> Vec<Value<'a>> {
        let (positional, keyed) = (self.positional(), self.keyed(slot));
        let is_options = |it: &Value<'a>| {
            !slot.keywords.is_empty()
                && matches!(resolved(self.analysis, *it).written.shape, Shape::Object(_))
        };
        let mut placed = match slot.position {
            _ if !keyed.is_empty() => return keyed,
            Position::None => Vec::new(),
            Position::At(position) => Vec::from_iter(positional.get(position).copied()),
            Position::From(position) => positional.into_iter().skip(position).collect(),
            Position::Last => Vec::from_iter(positional.last().copied()),
            Position::Leading => {
                Vec::from_iter(positional.first().copied().filter(|&it| is_path(self.analysis, it)))
            }
        };
        placed.retain(|it| !is_options(it));
        placed
    }

    pub(super) fn value(self, slot: Slot) -> Option<Value<'a>> {
        self.values(slot).into_iter().next()
    }

    /// The text of an argument, if all of it is known.
    pub(super) fn text(self, slot: Slot) -> Option<String> {
        Some(text(self.analysis, self.value(slot)?)).filter(|it| !it.contains(HOLE))
    }

    /// An argument, or each of its items.
    pub(super) fn items(self, slot: Slot) -> Vec<Value<'a>> {
        self.values(slot).into_iter().flat_map(|it| items(self.analysis, it)).collect()
    }

    /// The paths that a verb is given, each of which makes a route or a prefix of its own.
    pub(super) fn paths(self, verb: &Verb, syntax: Syntax) -> Vec<Piece> {
        let piece = |value: Value<'a>| match regex_literal(self.analysis, value) {
            Some(source) => Piece::new(source.replace("\\/", "/"), Syntax::Regex),
            None => Piece::new(text(self.analysis, value), verb.syntax.unwrap_or(syntax)),
        };
        let given = self.items(verb.path).into_iter().filter(|&it| !is_null(self.analysis, it));
        given.map(piece).collect()
    }

    /// The methods of a route that is declared under `name`. Empty for all, or if they cannot be read.
    pub(super) fn methods(self, verb: &Verb, name: &str) -> Vec<&'static str> {
        if let Some(method) = verb.method_of(name) {
            return vec![method];
        }
        let given = self.items(verb.methods);
        if given.is_empty() {
            return verb.implied.to_vec();
        }
        let named = Vec::from_iter(given.into_iter().filter_map(|it| method(self.analysis, it)));
        METHODS.into_iter().filter(|it| named.contains(it)).collect()
    }

    /// The arguments with one of a slot's keywords, or else such entries of an object among them.
    fn keyed(self, slot: Slot) -> Vec<Value<'a>> {
        if slot.keywords.is_empty() {
            return Vec::new();
        }
        let has_key = |it: &&Written| self.facts.key(it).is_some_and(|key| slot.keywords.contains(&key));
        let own = self.all.iter().filter(has_key).map(|it| self.filled(it));
        let mut found = Vec::from_iter(own);
        // In Python a dictionary is data, and never holds the options.
        if found.is_empty() && self.analysis.view.snapshot.language(self.file) != Some("python") {
            let of_object = |it| slot.keywords.iter().find_map(|key| entry(self.analysis, it, key));
            found.extend(self.positional().into_iter().find_map(of_object));
        }
        found
    }
}

/// The value that a name stands for, or else the value itself.
pub(super) fn resolved<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> Value<'a> {
    constants::value(analysis, value.file, value.written)
}

pub(super) fn entry<'a>(analysis: &Analysis<'a>, object: Value<'a>, key: &str) -> Option<Value<'a>> {
    let Value { file, written } = resolved(analysis, object);
    let Shape::Object(entries) = written.shape else { return None };
    Some(Value { file, written: analysis.view.facts(file).keyed(entries, key)? })
}

/// The items of a list. Anything else is its only item.
pub(super) fn items<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> Vec<Value<'a>> {
    let Value { file, written } = resolved(analysis, value);
    match written.shape {
        Shape::List(items) => {
            analysis.view.facts(file)[items].iter().map(|written| Value { file, written }).collect()
        }
        _ => vec![value],
    }
}

pub(super) fn source<'i>(analysis: &'i Analysis<'_>, value: Value<'_>) -> &'i str {
    analysis.view.source(value.file).slice(value.written.span.range())
}

/// The last word of a name such as `RequestMethod.PUT`.
pub(super) fn last_word<'i>(analysis: &'i Analysis<'_>, value: Value<'_>) -> &'i str {
    source(analysis, value).rsplit(['.', ':']).next().unwrap_or_default()
}

pub(super) fn is_false<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> bool {
    source(analysis, resolved(analysis, value)).eq_ignore_ascii_case("false")
}

fn is_null(analysis: &Analysis<'_>, value: Value<'_>) -> bool {
    value.written.shape == Shape::Other && ["None", "null", "undefined"].contains(&source(analysis, value))
}

/// The text of a path, with holes.
pub(super) fn text<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> String {
    let fill = |part: Value<'a>| {
        let spelled = || concatenated(analysis, part).or_else(|| name_as_text(analysis, part));
        empty_default(analysis, part).or_else(spelled)
    };
    constants::text_with(analysis, value.file, value.written, &fill)
}

/// A prefix that starts out empty, and that only some deployments change, counts as empty.
fn empty_default<'a>(analysis: &Analysis<'a>, part: Value<'a>) -> Option<String> {
    let first = *analysis.resolver.places(constants::symbol(analysis, part.file, part.written)?).first()?;
    let facts = analysis.view.facts(first.file);
    let is_empty = facts.string(facts.initialiser(first.id)?)?.is_empty();
    (is_empty && !facts.is_local(first.id)).then(String::new)
}

/// Rust's `[base, "/api"].concat()`.
fn concatenated(analysis: &Analysis<'_>, part: Value<'_>) -> Option<String> {
    let list = source(analysis, part).strip_prefix('[')?.strip_suffix("].concat()")?;
    let piece = |item: &str| {
        let string = item.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        string.map_or(HOLE.to_string(), str::to_owned)
    };
    Some(list.split(',').map(piece).collect())
}

/// C#'s `nameof(Orders.Show)`.
fn name_as_text(analysis: &Analysis<'_>, part: Value<'_>) -> Option<String> {
    let name = source(analysis, part).strip_prefix("nameof(")?.strip_suffix(')')?;
    name.rsplit('.').next().map(str::to_owned)
}

fn regex_literal<'i, 'a>(analysis: &'i Analysis<'a>, value: Value<'a>) -> Option<&'i str> {
    let value = Some(resolved(analysis, value)).filter(|it| it.written.shape == Shape::Other)?;
    Some(source(analysis, value).strip_prefix('/')?.rsplit_once('/')?.0)
}

/// Whether an argument that may be a path or a handler is a path.
fn is_path<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> bool {
    let Some(&first) = items(analysis, value).first() else { return false };
    let Value { file, written } = resolved(analysis, first);
    let is_named_so = || {
        let word = last_word(analysis, first).to_ascii_lowercase();
        code::inline_function(analysis, file, written.span).is_none()
            && ["path", "prefix", "url", "base", "root", "endpoint"].iter().any(|it| word.ends_with(it))
    };
    matches!(written.shape, Shape::String(_) | Shape::Joined(_))
        || regex_literal(analysis, first).is_some()
        || is_named_so()
}

/// The method in `"put"`, `RequestMethod.PUT` or `http.MethodPut`.
pub(super) fn method<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> Option<&'static str> {
    let value = resolved(analysis, value);
    let string = analysis.view.facts(value.file).string(value.written);
    method_named(string.unwrap_or_else(|| last_word(analysis, value).trim_start_matches("Method")))
}
