//! What the arguments of a request come to, also where they pass through the project's own functions.
//!
//! ```text
//! function load(path) { return fetch(`/api${path}`); }        load("/hives") asks for /api/hives
//! ```

use std::cell::Cell;

use crowfly_facts::{CallSite, DefId, Expr, FileFacts, Flags, Kind, Reference, Role, Span, Written};
use crowfly_frameworks::clients;
use crowfly_resolve::{FileId, Symbol};

use crate::constants::{self, HOLE, Value};
use crate::{Analysis, Site, trail};

/// Stands on both sides of a route's name, where a text has that route's URL.
pub(super) const NAMED: char = '\u{fffb}';
/// The most parameters and calls that are followed for one text.
const MOST_STEPS: u8 = 24;

/// The parameters of the functions that a call has been followed into, each with its argument.
#[derive(Clone)]
pub(super) struct Values<'i, 'a> {
    pub(super) analysis: &'i Analysis<'a>,
    given: Vec<(Symbol, Value<'a>)>,
}

impl<'i, 'a> Values<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>) -> Self {
        Self { analysis, given: Vec::new() }
    }

    /// The values within the function that a call runs.
    pub(super) fn entering(&self, function: Symbol, file: FileId, call: &CallSite) -> Self {
        let (caller, callee) = (self.analysis.view.facts(file), self.analysis.view.facts(function.file));
        let mut positional = caller[call.arguments].iter().filter(|it| it.key.is_none());
        let mut inner = self.clone();
        for &id in &callee[callee[function.id].parameters] {
            if !callee[id].flags.intersects(Flags::RECEIVER | Flags::VARIADIC) {
                let written =
                    caller.keyed(call.arguments, &callee[callee[id].name]).or_else(|| positional.next());
                inner
                    .given
                    .extend(written.map(|written| (Symbol { id, ..function }, Value { file, written })));
            }
        }
        inner
    }

    /// The text of a value, with a [`HOLE`] for what is not known.
    pub(super) fn text(&self, value: Value<'a>) -> String {
        self.text_within(value, &Cell::new(MOST_STEPS))
    }

    /// What a name stands for, or else the value itself.
    pub(super) fn meant(&self, value: Value<'a>) -> Value<'a> {
        let constant = |it: Value<'a>| constants::value(self.analysis, it.file, it.written);
        let values = std::iter::successors(Some(constant(value)), |&it| Some(constant(self.held(it)?)));
        values.take(MOST_STEPS.into()).last().unwrap_or(value)
    }

    /// Whether a value is a parameter that no argument is known for.
    pub(super) fn is_parameter(&self, value: Value<'a>) -> bool {
        let Value { file, written } = self.meant(value);
        let symbol = constants::symbol(self.analysis, file, written);
        symbol.is_some_and(|it| self.analysis.view.definition(it).kind == Kind::Parameter)
    }

    fn text_within(&self, value: Value<'a>, room: &Cell<u8>) -> String {
        let fill = |part: Value<'a>| {
            room.set(room.get().checked_sub(1)?);
            match self.analysis.view.facts(part.file).call_in(part.written) {
                Some(call) => self.result(part.file, call, room),
                None => Some(self.text_within(self.held(part)?, room)),
            }
        };
        let mut text =
            Vec::from_iter(constants::text_with(self.analysis, value.file, value.written, &fill).chars());
        text.dedup_by(|left, right| (*left, *right) == (HOLE, HOLE));
        text.into_iter().collect()
    }

    /// What a name holds though it is no constant: a parameter's argument, or what its function last assigned.
    fn held(&self, Value { file, written }: Value<'a>) -> Option<Value<'a>> {
        let (view, reference) = (self.analysis.view, constants::name(self.analysis, file, written)?);
        let (facts, symbol) = (view.facts(file), constants::symbol(self.analysis, file, written)?);
        if let Some(&(_, value)) = self.given.iter().rfind(|it| it.0 == symbol) {
            return Some(value);
        }
        let user = view.definition(view.enclosing(Site { file, offset: reference.offset })?).span;
        let mut places = self.analysis.resolver.places(symbol);
        places.retain(|it| it.file == file);
        let earlier = places
            .iter()
            .map(|it| it.id)
            .filter(|&it| user.contains(facts[it].offset) && facts[it].span.end <= reference.offset);
        // Elsewhere in a class of tests, a field has what the method that sets them up gave it.
        let set_up = || {
            let mut fixtures = places.iter().filter(|&&it| {
                let setter = view.enclosing(view.site_of(it));
                setter.is_none_or(|it| !view.definition(it).flags.contains(Flags::TEST))
            });
            fixtures.next().filter(|_| fixtures.next().is_none()).map(|it| it.id)
        };
        let last = earlier.max_by_key(|&it| facts[it].offset);
        let since = Span::new(last.map_or(user.start, |it| facts[it].span.end), reference.offset);
        let is_changed =
            facts.references_in(since).iter().any(|it| it.name == reference.name && it.role == Role::Write);
        let is_set_up = || view.facts(symbol.file)[symbol.id].flags.contains(Flags::ASSIGNED);
        let written = facts.initialiser(last.or_else(|| set_up().filter(|_| is_set_up()))?)?;
        (!is_changed).then_some(Value { file, written })
    }

    /// The text that a call gives.
    fn result(&self, file: FileId, call: &'a CallSite, room: &Cell<u8>) -> Option<String> {
        let (view, facts) = (self.analysis.view, self.analysis.view.facts(file));
        let callee = trail::callee_token(facts, call)?;
        let name = &facts[callee.name];
        let mut texts =
            facts[call.arguments].iter().map(|written| self.text_within(Value { file, written }, room));
        if let Some(function) = function(self.analysis, file, callee) {
            if let Some(written) = sole_result(view.facts(function.file), function.id) {
                return Some(
                    self.entering(function, file, call)
                        .text_within(Value { file: function.file, written }, room),
                );
            }
        } else if clients::of(view.snapshot.language(file)?).any(|it| it.reversers.contains(&name)) {
            return texts.next().filter(|it| !it.contains(HOLE)).map(|it| format!("{NAMED}{it}{NAMED}"));
        } else if matches!(name, "format" | "formatted" | "Format" | "Sprintf") {
            let receiver = view.source(file).slice(call.span.start as usize..callee.offset as usize);
            let quoted = receiver.strip_suffix("\".").and_then(|it| it.strip_prefix('"'));
            let template = quoted.map(str::to_owned).or_else(|| texts.next())?;
            return Some(filled(&template, texts));
        }
        // Such as `urljoin(base, "/hives")`, which may put anything before it. A request gives no URL.
        if super::requests::verb(name).is_some_and(|it| it.eq_ignore_ascii_case(name)) {
            return None;
        }
        texts.find(|it| it.trim_start_matches(HOLE).starts_with('/')).map(|path| format!("{HOLE}{path}"))
    }
}

/// The workspace's function that a call is proven to run, which a variable may hold.
pub(super) fn function(analysis: &Analysis<'_>, file: FileId, callee: &Reference) -> Option<Symbol> {
    let symbol = analysis.proven_target(file, callee).filter(|&it| analysis.view.is_callable(it))?;
    Some(analysis.view.held_function(symbol))
}

/// The string that a function returns, if it returns nothing else.
fn sole_result(facts: &FileFacts, function: DefId) -> Option<&Written> {
    let has_several = facts[function].value.is_some_and(|it| matches!(facts[it], Expr::Union(_)));
    match facts.returned_in(facts[function].span) {
        [only] if !has_several => Some(only),
        _ => None,
    }
}

/// A template with texts in the places of its `%s` and `{}`.
fn filled(template: &str, mut texts: impl Iterator<Item = String>) -> String {
    let (mut result, mut characters) = (String::new(), template.chars());
    while let Some(character) = characters.next() {
        match character {
            '%' => _ = characters.find(char::is_ascii_alphabetic),
            '{' => _ = characters.find(|&it| it == '}'),
            _ => {
                result.push(character);
                continue;
            }
        }
        result.push_str(&texts.next().unwrap_or_else(|| HOLE.to_string()));
    }
    result
}
