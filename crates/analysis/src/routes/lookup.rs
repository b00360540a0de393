//! The routes that a person means by a URL or by a route's name.

use std::cmp::Reverse;

use crowfly_frameworks::routes::method_named;

use super::matching::Wanted;
use super::pattern::{Segment, Takes};
use super::{Route, answering, table};
use crate::Analysis;
use crate::constants::HOLE;

const MOST_NEAREST: usize = 3;

/// A URL in a text, and what answers it.
#[derive(Debug)]
pub struct Lookup {
    /// Its method, if it has one, and its path.
    pub request: String,
    /// The routes that answer it.
    pub routes: Vec<Route>,
    /// If there are none, the few that are most like it.
    pub nearest: Vec<Route>,
}

/// The routes that answer the first URL or URL path in a text, with the method before it.
pub fn matching(analysis: &Analysis<'_>, text: &str) -> Vec<Route> {
    lookup(analysis, text).map(|it| it.routes).unwrap_or_default()
}

/// None if the text has no URL.
pub fn lookup(analysis: &Analysis<'_>, text: &str) -> Option<Lookup> {
    let (method, written) = request_in(text)?;
    let table = table(analysis);
    // A route may be asked for as an answer has shown it.
    let is_shown_so = |it: &&Route| it.path() == written && it.allows(method) && written.contains(is_special);
    let mut routes = Vec::from_iter(table.iter().filter(is_shown_so).cloned());
    let path = with_holes(written);
    if routes.is_empty() {
        routes.extend(answering(analysis, method, &path).into_iter().map(|it| it.route));
    }
    routes.retain(|it| analysis.includes(it.site.file));
    // A line of a stack trace starts with a slash too.
    let names_source =
        written.split(':').next().is_some_and(|it| crowfly_languages::language_of(it).is_some());
    if routes.is_empty() && method.is_none() && (names_source || table.is_empty()) {
        return None;
    }
    let included = table.iter().filter(|it| analysis.includes(it.site.file));
    let nearest = if routes.is_empty() { nearest(included, method, &path) } else { Vec::new() };
    Some(Lookup {
        request: method.map_or(written.to_owned(), |it| format!("{it} {written}")),
        routes,
        nearest,
    })
}

/// The routes of a name, such as `shop:order` or the dotted path of a procedure.
pub fn named(analysis: &Analysis<'_>, name: &str) -> Vec<Route> {
    table(analysis).iter().filter(|it| it.name.as_deref() == Some(name)).cloned().collect()
}

fn request_in(text: &str) -> Option<(Option<&'static str>, &str)> {
    let words = Vec::from_iter(text.split_whitespace().map(|it| it.trim_matches(['`', '"', '\'', ',', '.'])));
    words.iter().enumerate().find_map(|(at, &word)| {
        let path = match word.split_once("://") {
            Some((_, rest)) => rest.find('/').map_or("/", |at| &rest[at..]),
            None if word.starts_with('/') && (word.len() > 1 || words.len() <= 2) => word,
            None => return None,
        };
        Some((at.checked_sub(1).and_then(|before| method_named(words[before])), path))
    })
}

fn is_special(character: char) -> bool {
    "{<:[(*…".contains(character)
}

/// The path without its query, and with a hole for each placeholder such as `{id}`.
fn with_holes(written: &str) -> String {
    let hole = HOLE.to_string();
    let segments = written.split(['?', '#']).next().unwrap_or(written).split('/');
    Vec::from_iter(segments.map(|it| if it.starts_with(['{', '<', ':', '[', '$']) { &hole } else { it }))
        .join("/")
}

/// Those that only lack the method come first, then those with the most of the same words.
fn nearest<'r>(routes: impl Iterator<Item = &'r Route>, method: Option<&str>, path: &str) -> Vec<Route> {
    let wanted = Wanted::new(path);
    let is_wanted = |own: &&str| wanted.segments.iter().any(|it| it.eq_ignore_ascii_case(own));
    let shared = |route: &Route| route.pattern.fixed().filter(is_wanted).count();
    let mut alike = Vec::from_iter(routes.filter(|it| shared(it) > 0));
    alike.sort_by_cached_key(|route| {
        let segments = &route.pattern.segments;
        let may_agree =
            |(own, text): &(&Segment, &&str)| !matches!(&own.takes, Takes::Fixed(it) if it != **text);
        let leading = segments.iter().zip(&wanted.segments).take_while(may_agree).count();
        let gap =
            route.pattern.fixed().count() - shared(route) + segments.len().abs_diff(wanted.segments.len());
        (
            route.is_test,
            wanted.fit(route).is_none(),
            Reverse((shared(route), leading)),
            gap,
            !route.allows(method),
        )
    });
    alike.into_iter().take(MOST_NEAREST).cloned().collect()
}
