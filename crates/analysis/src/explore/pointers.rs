//! What a query points at outright, by a name, a quotation or a URL.

use crowfly_facts::KeyKind;
use crowfly_resolve::{FileId, Project, Symbol};

use super::query::Query;
use super::{MOST_MATCHES, Selected};
use crate::routes::Route;
use crate::{Analysis, Category, Site};

/// The shares of the best score that a symbol gains by being named in passing, by holding a quotation, and
/// by handling the URL.
pub(super) const NAME_GAIN: f32 = 0.1;
const LITERAL_GAIN: f32 = 1.0;
const ROUTE_GAIN: f32 = 3.0;

pub(super) struct Pointers {
    pub(super) symbols: Vec<Pointer>,
    pub(super) files: Vec<FileId>,
}

pub(super) struct Pointer {
    pub(super) symbol: Symbol,
    /// The share of the best score that it gains.
    pub(super) gain: f32,
    /// The byte inside it that is pointed at, unless the symbol is meant as a whole.
    pub(super) offset: Option<u32>,
}

pub(super) fn find(
    analysis: &Analysis<'_>,
    query: &Query<'_>,
    routes: &[Route],
    literals: &[Site],
    select: impl Fn(&str) -> Selected,
) -> Pointers {
    let (view, mut files) = (analysis.view, Vec::new());
    let around =
        |site: Site, gain| Some(Pointer { symbol: view.enclosing(site)?, gain, offset: Some(site.offset) });
    let handler = |route: &Route| match route.handler {
        Some(symbol) => Some(Pointer { symbol, gain: ROUTE_GAIN, offset: None }),
        None => around(route.site, ROUTE_GAIN),
    };
    let mut pointers: Vec<Pointer> = routes.iter().filter_map(handler).collect();
    pointers.extend(literals.iter().filter_map(|&site| around(site, LITERAL_GAIN)));
    // The more of a query is names, the more it is about them and not about what it says of them.
    let pieces = query.words.iter().filter(|word| !word.is_filler).count().max(1) as f32;
    let gain = NAME_GAIN + (query.selectors.len() as f32 / pieces).min(1.0).powi(2);
    for selector in query.selectors.iter().map(|it| within_root(analysis, it)) {
        let name = selector.rsplit(['.', ':']).next().unwrap_or_default();
        let definers = view.snapshot.files_with_key(KeyKind::Defines, name).len();
        // Selecting loads every file that defines the name, or that has it if none does.
        if !selector.contains(['.', ':', '/']) && !(1..=MOST_MATCHES * 4).contains(&definers) {
            continue;
        }
        match select(selector) {
            Selected::Symbols(mut symbols) => {
                let best = symbols.iter().map(|it| Category::of_path(view, it.file)).min();
                symbols.retain(|it| Some(Category::of_path(view, it.file)) == best);
                let gain = gain * if selector.contains(['.', ':']) { 2.0 } else { 1.0 }
                    / (symbols.len() as f32).sqrt();
                if symbols.len() <= MOST_MATCHES {
                    pointers.extend(symbols.iter().map(|&symbol| Pointer { symbol, gain, offset: None }));
                }
            }
            Selected::Files(named) if named.len() <= MOST_MATCHES => files.extend(named),
            _ => {}
        }
    }
    pointers.retain(|it| analysis.includes(it.symbol.file));
    Pointers { symbols: pointers, files }
}

/// A path from another machine, as in a stack trace, without the folders above the project.
fn within_root<'t>(analysis: &Analysis<'_>, selector: &'t str) -> &'t str {
    let mut endings = selector.match_indices('/').map(|(at, _)| &selector[at + 1..]);
    let is_file = |it: &&str| analysis.view.snapshot.file(it.split(':').next().unwrap_or(it)).is_some();
    if is_file(&selector) { selector } else { endings.find(is_file).unwrap_or(selector) }
}
