//! Paths that are made of the names of a class and its method, as ASP.NET makes them.

use crowfly_facts::{Flags, Kind};
use crowfly_frameworks::routes::{Conventional, Names, Slot};
use crowfly_resolve::{FileId, Symbol};

use super::code::{self, Call};
use super::controllers::{Method, Reader};
use super::handlers::lineage;
use super::pattern::Piece;
use super::tree::{Entry, Place};
use crate::constants::HOLE;

/// The patterns that the workspace's applications give for the methods without a path.
pub(super) struct Patterns<'i, 'a> {
    reader: Reader<'i, 'a>,
    all: Vec<(FileId, String)>,
}

/// Each token with its value, if the method has one.
type Tokens = [(&'static str, Option<String>); 3];

impl<'i, 'a> Patterns<'i, 'a> {
    pub(super) fn none(reader: Reader<'i, 'a>) -> Self {
        Self { reader, all: Vec::new() }
    }

    pub(super) fn read(reader: Reader<'i, 'a>) -> Self {
        let (analysis, mut patterns) = (reader.analysis, Self::none(reader));
        let Some(rules) = &reader.rules.conventional else { return patterns };
        for verb in rules.patterns {
            let Names::Listed(names) = verb.names else { continue };
            for name in names {
                let files = analysis.view.snapshot.files_that_may_contain(name).into_iter();
                let calls = files
                    .filter(|&it| !analysis.view.is_test_file(it))
                    .flat_map(|it| Call::all(analysis, it));
                for call in calls.filter(|it| it.name() == *name) {
                    let given = call.arguments(analysis).paths(verb, reader.style.syntax).pop();
                    patterns
                        .all
                        .push((call.file, given.map_or(rules.default_pattern.to_owned(), |it| it.text)));
                }
            }
        }
        patterns
    }

    /// Whether a class may have routes though none of its methods is decorated.
    pub(super) fn may_serve(reader: Reader<'_, '_>, class: Symbol) -> bool {
        let view = reader.analysis.view;
        let is_named_so = |it: &Conventional| view.name(class).ends_with(it.class_ending);
        let is_derived = || {
            let lineage = lineage(reader.analysis, class);
            lineage.iter().any(|&Symbol { file, id }| {
                let facts = view.facts(file);
                let is_library_base = |&it: &_| {
                    code::name_of(facts, it).contains("Controller")
                        && code::symbol(reader.analysis, file, it).is_none()
                };
                facts[facts[id].bases].iter().any(is_library_base)
            })
        };
        reader.rules.conventional.as_ref().is_some_and(is_named_so) && is_derived()
    }

    /// Whether a method without decorators is a route.
    pub(super) fn is_action(&self, method: Method) -> bool {
        let (Some(rules), view) = (&self.reader.rules.conventional, self.reader.analysis.view) else {
            return false;
        };
        let definition = view.definition(method.function);
        let signature = view
            .source(method.function.file)
            .slice(definition.span.start as usize..definition.offset as usize);
        definition.kind == Kind::Method
            && !definition.flags.intersects(Flags::STATIC | Flags::OVERRIDE | Flags::ABSTRACT)
            && signature.split_whitespace().any(|it| it == "public")
            && self.reader.arguments_of(method.function, rules.exempt).is_none()
            && Self::may_serve(self.reader, method.class)
    }

    /// The entry at each place, with the tokens filled in. One without any path gets those of the patterns.
    pub(super) fn apply(
        &self,
        method: Method,
        lineage: &[Symbol],
        entry: Entry,
        places: Vec<Place>,
    ) -> Vec<(Entry, Place)> {
        let Some(rules) = &self.reader.rules.conventional else {
            return places.into_iter().map(|it| (entry.clone(), it)).collect();
        };
        let (tokens, mut found) = (self.tokens(rules, method, lineage), Vec::new());
        for mut place in places {
            let mut entry = entry.clone();
            if place.prefix.is_empty() && entry.path.is_empty() {
                let with_path =
                    |it| Entry { path: vec![Piece::new(it, entry.style.syntax)], ..entry.clone() };
                found.extend(
                    self.paths(rules, method, &tokens).into_iter().map(|it| (with_path(it), place.clone())),
                );
                continue;
            }
            for piece in place.prefix.iter_mut().chain(&mut entry.path) {
                piece.text = filled(piece.text.trim_start_matches('~'), &tokens);
            }
            found.push((entry, place));
        }
        found
    }

    fn tokens(&self, rules: &Conventional, method: Method, lineage: &[Symbol]) -> Tokens {
        let (view, [area, class, action]) = (self.reader.analysis.view, rules.tokens);
        let given = |symbol, decorator| self.reader.arguments_of(symbol, decorator)?.text(Slot::FIRST);
        let own = view.name(method.function).trim_end_matches(rules.method_ending).to_owned();
        [
            (area.0, lineage.iter().find_map(|&it| given(it, area.1))),
            (class.0, Some(view.name(method.class).trim_end_matches(rules.class_ending).to_lowercase())),
            (action.0, given(method.declared, action.1).or(Some(own))),
        ]
    }

    /// Where no pattern is found, the default one stands under an unknown prefix.
    fn paths(&self, rules: &Conventional, method: Method, tokens: &Tokens) -> Vec<String> {
        let near = code::nearest(self.reader.analysis, method.class.file, &self.all, |it| it.0);
        let mut paths = Vec::from_iter(near.into_iter().flat_map(|it| instances(&it.1, tokens)));
        if paths.is_empty() {
            let area = tokens[0].1.as_ref().map_or(String::new(), |it| format!("{it}/"));
            let standard = instances(
                rules.default_pattern,
                &[(tokens[0].0, None), tokens[1].clone(), tokens[2].clone()],
            );
            paths.extend(standard.into_iter().take(1).map(|it| format!("{HOLE}{area}{it}")));
        }
        paths.dedup();
        paths
    }
}

/// `[controller]` in any case.
fn filled(template: &str, tokens: &Tokens) -> String {
    let value = |name: &str| tokens.iter().find(|it| it.0.eq_ignore_ascii_case(name))?.1.as_deref();
    let part = |part: &str| {
        let token = part.strip_suffix(']').and_then(|it| it.rsplit_once('['));
        token
            .and_then(|(before, name)| Some(format!("{before}{}", value(name)?)))
            .unwrap_or_else(|| part.to_owned())
    };
    template.split_inclusive(']').map(part).collect()
}

/// The paths that a pattern gives a method: the whole one, and each that leaves a default off its end.
fn instances(pattern: &str, tokens: &Tokens) -> Vec<String> {
    let (mut segments, mut used) = (Vec::new(), 0);
    for segment in pattern.split('/') {
        let inner = segment.trim_matches(['{', '}']);
        let name = inner.split([':', '=', '?']).next().filter(|_| segment.starts_with('{'));
        match tokens.iter().find(|it| Some(it.0) == name) {
            Some((_, Some(value))) => {
                used += 1;
                segments.push((
                    value.as_str(),
                    inner.split_once('=').is_some_and(|it| it.1.eq_ignore_ascii_case(value)),
                ));
            }
            Some((_, None)) => return Vec::new(),
            None => segments.push((segment, inner.ends_with('?'))),
        }
    }
    if used < tokens.iter().filter(|it| it.1.is_some()).count() {
        return Vec::new();
    }
    let needed = segments.iter().rposition(|it| !it.1).map_or(0, |it| it + 1);
    let ends = (needed..=segments.len())
        .rev()
        .filter(|&end| segments.get(end).is_none_or(|it| !it.0.starts_with('{')));
    ends.map(|end| Vec::from_iter(segments[..end].iter().map(|it| it.0)).join("/")).collect()
}
