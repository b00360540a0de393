//! Where a URL leads: to some of the workspace's routes, or out of it.

use crowfly_resolve::Symbol;

use super::values::NAMED;
use crate::Analysis;
use crate::constants::HOLE;
use crate::routes::{self, Route};

/// The hosts that stand for the application itself.
const OWN_HOSTS: [&str; 5] = ["localhost", "127.0.0.1", "0.0.0.0", "testserver", "test"];
/// A URL that is so little known that more routes fit says nothing about any of them.
const MOST_ROUTES: usize = 8;

/// What answers a request.
#[derive(Debug, Default)]
pub(super) struct Destination {
    pub(super) routes: Vec<Route>,
    /// Whether no part of the URL had to be supposed.
    pub(super) is_whole: bool,
    /// The host, or else the path, as it is shown where no route answers.
    pub(super) shown: String,
    /// Whether it may lead to a route though none was found.
    pub(super) is_open: bool,
}

impl Destination {
    /// The functions that its routes run, each once.
    pub(super) fn handlers(&self) -> Vec<Symbol> {
        let mut symbols = Vec::from_iter(self.routes.iter().filter_map(|it| it.function.or(it.handler)));
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }
}

pub(super) fn of(analysis: &Analysis<'_>, method: Option<&str>, url: &str) -> Destination {
    if let Some(name) = url.split(NAMED).nth(1) {
        return named(analysis, name, method);
    }
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let (host, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", url),
    };
    let host = host.rsplit('@').next().unwrap_or_default().split(':').next().unwrap_or_default();
    let is_own = host.is_empty() || OWN_HOSTS.contains(&host);
    // A name without a dot is another service's, which the workspace may hold too.
    if !is_own && host.contains('.') && !host.ends_with(".local") {
        return Destination { shown: host.replace(HOLE, "…"), ..Destination::default() };
    }
    let path = with_holes(path);
    let mut found = at(analysis, method, &path);
    found.is_whole &= is_own;
    found.shown = if path.is_empty() { "…".to_owned() } else { path.replace(HOLE, "…") };
    found
}

fn named(analysis: &Analysis<'_>, name: &str, method: Option<&str>) -> Destination {
    let allows =
        |it: &Route| method.is_none_or(|method| it.methods().is_empty() || it.methods().contains(&method));
    let mut routes = routes::namesakes(analysis, name);
    routes.retain(allows);
    // A namespace may be given where it cannot be read.
    let is_whole = routes.iter().any(|it| it.name.as_deref() == Some(name));
    routes.retain(|it| !is_whole || it.name.as_deref() == Some(name));
    Destination { is_open: routes.is_empty(), routes, is_whole, shown: name.to_owned() }
}

fn at(analysis: &Analysis<'_>, method: Option<&str>, path: &str) -> Destination {
    let is_rooted = path.starts_with('/');
    let below = |path: &str| format!("{HOLE}/{}", path.trim_start_matches([HOLE, '.', '/']));
    // What is unknown at the end may be a query. A proxy or an interceptor may put a prefix before a path.
    let short = path.trim_end_matches(HOLE);
    let readings = if is_rooted {
        vec![path.to_owned(), short.to_owned(), below(path)]
    } else {
        vec![below(path), below(short)]
    };
    let says_something = |it: &String| path == "/" && it == "/" || it.contains(char::is_alphanumeric);
    for (position, reading) in readings.iter().enumerate().filter(|(_, it)| says_something(it)) {
        let found = routes::answering(analysis, method, reading);
        if (1..=MOST_ROUTES).contains(&found.len()) {
            let is_whole = is_rooted && position == 0 && found.iter().all(|it| it.is_whole);
            let routes = found.into_iter().map(|it| it.route).collect();
            return Destination { routes, is_whole, ..Destination::default() };
        }
    }
    Destination { is_open: path.contains(HOLE), ..Destination::default() }
}

/// A client's own placeholders, `{id}` and `:id`, are filled in at run time.
fn with_holes(path: &str) -> String {
    let is_placeholder = |it: &str| it.starts_with(':') || it.starts_with('{') && it.ends_with('}');
    let segments =
        path.split('/').map(|it| if is_placeholder(it) { HOLE.to_string() } else { it.to_owned() });
    Vec::from_iter(segments).join("/")
}
