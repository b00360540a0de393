//! HTTP routes as entry points. They are read by the tables of `crowfly-frameworks`. A router's type is
//! not checked, so none is proven.

mod arguments;
mod declared;

use std::fmt;
use std::rc::Rc;

use crowfly_frameworks::FRAMEWORKS;
use crowfly_frameworks::routes::{METHODS, RouteStyle};
use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::declared::Reader;
use crate::{Analysis, Category, Site, View};

/// Mounts within mounts are followed this far.
const DEEPEST_MOUNT: usize = 4;

/// A path that leads to a handler.
#[derive(Clone, Debug)]
pub struct Route {
    /// Empty if it names none.
    methods: Vec<&'static str>,
    path: String,
    /// Where it is declared.
    pub site: Site,
    /// None for a function without a name.
    pub handler: Option<Symbol>,
    /// The function that runs, which may have no name. It is a class where a library's base does the work.
    pub function: Option<Symbol>,
    /// What Django's `reverse` or Flask's `url_for` knows it by.
    pub name: Option<String>,
    /// The variable that it is declared on.
    router: Option<Symbol>,
}

/// A router or module put under a prefix.
struct Mount {
    prefix: String,
    router: Option<Symbol>,
    /// The end of a module's path, without its extension.
    module: Option<String>,
    /// Where the mount itself is, which another may cover.
    holder: Route,
}

/// `GET|POST /orders/{id}`.
impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.methods.is_empty() { "" } else { " " };
        write!(formatter, "{}{space}/{}", self.methods.join("|"), self.path.trim_start_matches('/'))
    }
}

/// A route that would answer a request.
#[derive(Clone, Debug)]
pub struct Match {
    /// The route.
    pub route: Route,
    /// Whether it fits without a guess at an unknown prefix or segment.
    pub is_whole: bool,
}

/// All routes of the workspace.
pub fn table(analysis: &Analysis<'_>) -> Rc<Vec<Route>> {
    analysis.memo(|| all(analysis, |_| true))
}

/// The routes that would answer a request. The path has no host or query, and may have holes.
pub fn answering(analysis: &Analysis<'_>, method: Option<&str>, path: &str) -> Vec<Match> {
    let (table, wanted) = (table(analysis), segments(path.trim_start_matches(crate::constants::HOLE)));
    let rank = |route: &Route| route.fit(method, &wanted).map(|(is_whole, fixed)| (fixed, is_whole));
    let Some(best) = table.iter().filter_map(rank).max() else { return Vec::new() };
    let fitting = table.iter().filter(|it| rank(it) == Some(best));
    fitting.map(|it| Match { route: it.clone(), is_whole: best.1 }).collect()
}

/// The routes that lead to a function or a class.
pub fn of_handler(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Route> {
    table(analysis).iter().filter(|it| [it.function, it.handler].contains(&Some(symbol))).cloned().collect()
}

/// The requests that a file's interfaces declare, as Feign's do. Each has its method as the handler.
pub fn declared_requests(_analysis: &Analysis<'_>, _file: FileId) -> Vec<Route> {
    Vec::new()
}

impl Route {
    /// In capitals. Empty if it takes all.
    pub fn methods(&self) -> &[&'static str] {
        &self.methods
    }

    /// As its framework writes it, with all prefixes.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How well the route fits a request: whether it covers the whole path, and by how many fixed parts.
    fn fit(&self, method: Option<&str>, wanted: &[&str]) -> Option<(bool, usize)> {
        let own = segments(&self.path);
        let is_open =
            own.last().is_some_and(|it| it.contains('*') || it.starts_with("<path:") || it.ends_with("...}"));
        // A prefix that could not be followed leaves only the end of the path to compare.
        let compared = if is_open {
            wanted.get(..own.len())?
        } else {
            &wanted[wanted.len().checked_sub(own.len())?..]
        };
        let mut fixed = 0;
        for (own, wanted) in own.iter().zip(compared) {
            match (is_parameter(own), own.eq_ignore_ascii_case(wanted)) {
                (true, _) => {}
                (false, true) => fixed += 1,
                (false, false) => return None,
            }
        }
        let is_whole = is_open || own.len() == wanted.len();
        let allows = method.is_none_or(|method| self.methods.is_empty() || self.methods.contains(&method));
        (allows && (is_whole || fixed > 0)).then_some((is_whole, fixed))
    }
}

impl Mount {
    fn covers(&self, analysis: &Analysis<'_>, route: &Route) -> bool {
        let view = analysis.view;
        let stem = view.path(route.site.file).rsplit_once('.').map_or("", |(stem, _)| stem);
        let is_module = |module: &String| {
            let ending = format!("/{}", module.trim_start_matches('/'));
            [stem, stem.trim_end_matches("/index")].iter().any(|stem| format!("/{stem}").ends_with(&ending))
        };
        let around = view.enclosing(route.site).filter(|&it| Some(it) != route.handler);
        route.site != self.holder.site
            && (self.module.iter().any(is_module)
                || self.router.is_some_and(|it| [route.router, around].contains(&Some(it))))
    }
}

/// The routes of the files that `admits` lets through, in the order of places.
pub(crate) fn all(analysis: &Analysis<'_>, admits: impl Fn(FileId) -> bool) -> Vec<Route> {
    mounted(analysis, declared(analysis, admits))
}

/// The routes in some files that lead to one of some handlers.
pub(crate) fn of_handlers(
    analysis: &Analysis<'_>,
    handlers: &FxHashSet<Symbol>,
    files: &FxHashSet<FileId>,
) -> Vec<Route> {
    let mut routes = declared(analysis, |file| files.contains(&file));
    routes.retain(|route| route.handler.is_some_and(|it| handlers.contains(&analysis.canonical(it))));
    mounted(analysis, routes)
}

/// The routes that best fit the first URL or URL path in a text, and the method before it.
pub fn matching(analysis: &Analysis<'_>, text: &str) -> Vec<Route> {
    let words: Vec<&str> =
        text.split_whitespace().map(|it| it.trim_matches(['`', '"', '\'', ',', '.', '?'])).collect();
    let path_of = |word: &str| match word.split_once("://") {
        Some((_, rest)) => Some(rest.find('/').map_or("/", |at| &rest[at..]).to_owned()),
        None => (word.starts_with('/') && (word.len() > 1 || words.len() <= 2)).then(|| word.to_owned()),
    };
    let Some((position, path)) = words.iter().enumerate().find_map(|(at, word)| Some((at, path_of(word)?)))
    else {
        return Vec::new();
    };
    let method =
        METHODS.into_iter().find(|method| position > 0 && words[position - 1].eq_ignore_ascii_case(method));
    let wanted = segments(path.split_once('?').filter(|it| !it.0.ends_with('(')).map_or(&path, |it| it.0));
    let mut routes = all(analysis, |file| analysis.includes(file));
    let rank = |route: &Route| {
        let (is_whole, fixed) = route.fit(method, &wanted)?;
        Some((Category::of_path(analysis.view, route.site.file) != Category::Test, fixed, is_whole))
    };
    let best = routes.iter().filter_map(rank).max();
    routes.retain(|route| best.is_some() && rank(route) == best);
    routes
}

/// The routes of some files without the prefixes of mounts, in the order of places.
fn declared(analysis: &Analysis<'_>, admits: impl Fn(FileId) -> bool) -> Vec<Route> {
    let (mut routes, mut taken) = (Vec::new(), FxHashSet::default());
    for reader in readers(analysis, admits) {
        // Several frameworks may spell a route alike. The first that reads it has it.
        let mut own = reader.routes();
        own.retain(|route| !taken.contains(&route.site));
        taken.extend(own.iter().map(|route| route.site));
        routes.append(&mut own);
    }
    routes.sort_by_key(|route| route.site);
    routes
}

fn readers<'i, 'a>(analysis: &'i Analysis<'a>, admits: impl Fn(FileId) -> bool) -> Vec<Reader<'i, 'a>> {
    let snapshot = analysis.view.snapshot;
    let files = snapshot.files().filter(|&file| admits(file));
    let files = Vec::from_iter(files.filter_map(|file| Some((file, snapshot.language(file)?))));
    let mut readers = Vec::new();
    for framework in FRAMEWORKS.iter().filter(|it| !it.routes.is_empty()) {
        let own = files.iter().filter(|(_, language)| framework.languages.contains(language));
        let own = Vec::from_iter(own.map(|&(file, _)| file));
        for style in framework.routes {
            readers.extend(marked(analysis.view, style, &own).into_iter().map(|file| Reader {
                analysis,
                style,
                file,
            }));
        }
    }
    readers
}

/// Those of `files` that have one of a style's markers, with their facts loaded.
fn marked(view: &View<'_>, style: &RouteStyle, files: &[FileId]) -> Vec<FileId> {
    if files.is_empty() {
        return Vec::new();
    }
    let marked = Vec::from_iter(style.markers.iter().map(|it| view.snapshot.files_that_may_contain(it)));
    let is_marked = |file: &FileId| marked.iter().any(|marked| marked.binary_search(file).is_ok());
    let files = Vec::from_iter(files.iter().copied().filter(is_marked));
    // Loading facts is most of the work, and the only part that can be shared among threads.
    files.par_iter().for_each(|&file| _ = view.facts(file));
    files
}

/// Puts the prefixes of mounts before the paths. A router that is mounted twice has each route twice.
fn mounted(analysis: &Analysis<'_>, routes: Vec<Route>) -> Vec<Route> {
    if routes.is_empty() {
        return routes;
    }
    let is_test = |file| Category::of_path(analysis.view, file) == Category::Test;
    let mounts: Vec<Mount> =
        readers(analysis, |file| !is_test(file)).into_iter().flat_map(Reader::mounts).collect();
    let with_prefixes = |route: Route| {
        let outermost = prefixes(analysis, &mounts, &route, DEEPEST_MOUNT).into_iter();
        outermost.map(move |prefix| Route {
            path: join(&prefix, &route.path),
            function: route.handler,
            ..route.clone()
        })
    };
    routes.into_iter().flat_map(with_prefixes).collect()
}

fn prefixes(analysis: &Analysis<'_>, mounts: &[Mount], route: &Route, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for mount in mounts.iter().filter(|mount| depth > 0 && mount.covers(analysis, route)).take(DEEPEST_MOUNT)
    {
        let own = join(&mount.holder.path, &mount.prefix);
        found.extend(
            prefixes(analysis, mounts, &mount.holder, depth - 1).iter().map(|outer| join(outer, &own)),
        );
    }
    if found.is_empty() { vec![String::new()] } else { found }
}

/// Joins two paths, without the anchors of one that is a regular expression.
fn join(prefix: &str, path: &str) -> String {
    let (prefix, path) = (prefix.trim_start_matches('^'), path.trim_start_matches('^').trim_end_matches('$'));
    if prefix.is_empty() || path.trim_start_matches('/').is_empty() {
        return if prefix.is_empty() { path } else { prefix }.to_owned();
    }
    format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
}

/// Splits at the slashes outside brackets, as `(?P<name>[^/]+)` has one inside.
fn segments(path: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        character == '/' && depth <= 0
    };
    path.split(is_separator).filter(|it| !it.is_empty()).collect()
}

fn is_parameter(segment: &str) -> bool {
    segment.contains(['{', '<', ':', '*', '(', '['])
}
