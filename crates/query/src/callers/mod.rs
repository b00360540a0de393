//! Who calls it, and what does it call?

pub(crate) mod between;
mod diagram;
pub(crate) mod open_ends;
mod paths;
mod text;
pub(crate) mod walk;

use std::cell::OnceCell;

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use self::walk::{Edge, Link, LooseEnds, Walk};
use crate::hits::Reach;
use crate::inquiry::Inquiry;
use crate::outline::{describe, window};
use crate::page::Page;
use crate::routes::{self, Route};
use crate::select::{Selected, Wanted, select};
use crate::suggest::{self, Unknown};
use crate::usage::Search;
use crate::{Answer, Direction, Error, Format, MAX_DEPTH, selector};

/// More matches than this are listed to choose from, not walked.
const MOST_WALKED: usize = 4;

/// The calls around one symbol.
struct Graph<'a> {
    symbol: Symbol,
    depth: u32,
    direction: Direction,
    callers: Walk,
    callees: Walk,
    /// Of the symbol itself, not of those further away.
    loose_ends: LooseEnds<'a>,
    /// The routes of the symbol and of its proven callers.
    routes: Vec<Route>,
}

enum Part<'t> {
    Symbol(Symbol),
    Choice(&'t str, Vec<Symbol>),
    Unknown(Unknown),
}

pub(crate) fn answer(
    inquiry: &Inquiry<'_>,
    selectors: &str,
    depth: u32,
    direction: Direction,
) -> Result<Answer, Error> {
    let depth = depth.clamp(1, MAX_DEPTH);
    let walks_all = inquiry.request.format != Format::Text || inquiry.budget.0.is_none();
    let mut parts = Vec::new();
    for selector in selector::split(selectors)? {
        let symbols = subjects(inquiry, selector);
        match symbols.len() {
            0 => parts.push(Part::Unknown(Unknown::new(inquiry, selector))),
            count if count <= MOST_WALKED || walks_all => parts.extend(symbols.into_iter().map(Part::Symbol)),
            _ => parts.push(Part::Choice(selector, symbols)),
        }
    }
    let graph = |symbol| Graph::new(inquiry, symbol, depth, direction);
    let page = match inquiry.request.format {
        Format::Json => json_page(inquiry, &parts, graph),
        Format::Diagram(syntax) if parts.iter().all(|part| matches!(part, Part::Symbol(_))) => {
            let symbols: Vec<Symbol> = parts
                .iter()
                .filter_map(|it| if let Part::Symbol(it) = it { Some(*it) } else { None })
                .collect();
            let graphs: Vec<Graph<'_>> = symbols.iter().map(|&symbol| graph(symbol)).collect();
            let edges = graphs.iter().flat_map(|it| {
                it.callers
                    .edges
                    .iter()
                    .map(|edge| (edge, false))
                    .chain(it.callees.edges.iter().map(|edge| (edge, true)))
            });
            diagram::page(inquiry, syntax, &symbols, edges)
        }
        Format::Text | Format::Diagram(_) => inquiry.compose(&parts, |part, budget| match part {
            Part::Symbol(symbol) => text::page(inquiry, &graph(*symbol), budget),
            Part::Choice(selector, symbols) => {
                text::choice(inquiry, selector, symbols, (depth, direction), budget)
            }
            Part::Unknown(unknown) => unknown.page(),
        }),
    };
    Ok(Answer::new(page, parts.iter().any(|part| !matches!(part, Part::Unknown(_)))))
}

/// What a selector means where calls are asked about: functions before their namesakes, and all of a file's.
fn subjects(inquiry: &Inquiry<'_>, selector: &str) -> Vec<Symbol> {
    let mut symbols = match select(inquiry, selector, Wanted::Function) {
        Selected::Symbols(symbols) => symbols,
        Selected::Files(files) => {
            let all = files.iter().flat_map(|&file| crate::outline::symbols_of(inquiry.view, file));
            all.map(|(symbol, _)| symbol).filter(|&it| walk::has_calls(inquiry, it)).collect()
        }
        Selected::Nothing => Vec::new(),
    };
    if symbols.iter().any(|&it| walk::has_calls(inquiry, it)) {
        symbols.retain(|&it| walk::has_calls(inquiry, it) || inquiry.view.definition(it).kind.is_class());
    }
    symbols
}

/// Why a symbol may run although nothing names it; empty if there is no such reason.
pub(crate) fn implicit_note(inquiry: &Inquiry<'_>, symbol: Symbol) -> &'static str {
    let (view, resolver, definition) = (inquiry.view, &inquiry.resolver, inquiry.view.definition(symbol));
    let has = |flags| resolver.places(symbol).iter().any(|&it| view.definition(it).flags.intersects(flags));
    if has(Flags::TEST) {
        return " It is a test, which the test runner calls.";
    }
    if has(Flags::CALLED_IMPLICITLY) {
        return " The language or a framework calls it without naming it.";
    }
    if !view.is_callable(symbol) || has(Flags::PRIVATE) {
        return "";
    }
    let (overridden, has_foreign_base) = (resolver.overridden(symbol), resolver.has_foreign_base(symbol));
    let overrides_library = overridden.iter().any(|&it| !view.is_ours(it))
        || has_foreign_base && overridden.is_empty() && view.says_override(symbol);
    if overrides_library && definition.kind != Kind::Constructor {
        " It overrides a method of a library, which calls it."
    } else if has_foreign_base {
        " Its type inherits from a library, which may call it."
    } else {
        ""
    }
}

impl<'a> Graph<'a> {
    fn new(inquiry: &Inquiry<'a>, symbol: Symbol, depth: u32, direction: Direction) -> Self {
        let (mut search, mut loose_ends) = (Search::new(inquiry, Reach::References), LooseEnds::default());
        let depth_unless = |excluded| if direction == excluded { 0 } else { depth };
        let callers = walk::walk(inquiry, symbol, depth_unless(Direction::Callees), |near, depth| {
            walk::callers(inquiry, &mut search, near, depth)
        });
        let callees =
            walk::walk(inquiry, symbol, depth_unless(Direction::Callers), |near, depth| match depth {
                1 => walk::callees(inquiry, near, depth, &mut loose_ends),
                _ => walk::callees(inquiry, near, depth, &mut LooseEnds::default()),
            });
        let routes = if direction == Direction::Callees {
            Vec::new()
        } else {
            routes(inquiry, &mut search, symbol, &callers)
        };
        Self { symbol, depth, direction, callers, callees, loose_ends, routes }
    }

    /// The items are the callers, then the callees.
    fn len(&self) -> usize {
        self.callers.edges.len() + self.callees.edges.len()
    }

    fn window(&self, offset: usize, count: usize) -> (&[Edge], &[Edge]) {
        let callers = window(&self.callers.edges, offset, count);
        (
            callers,
            window(
                &self.callees.edges,
                offset.saturating_sub(self.callers.edges.len()),
                count - callers.len(),
            ),
        )
    }
}

fn routes(inquiry: &Inquiry<'_>, search: &mut Search<'_, '_>, symbol: Symbol, callers: &Walk) -> Vec<Route> {
    let proven = callers.edges.iter().filter(|edge| edge.link != Link::Possible);
    let handlers: FxHashSet<Symbol> = proven.clone().filter_map(|edge| edge.far).chain([symbol]).collect();
    // A class that handles a route is passed on, which is no call of it.
    let usage = search.usage(&[symbol]);
    let users = usage.exact[0]
        .iter()
        .chain(&usage.possible)
        .filter(|it| it.role == Role::Read)
        .map(|it| it.site.file);
    let files = proven.map(|edge| edge.site.file).chain(users).chain([symbol.file]).collect();
    routes::of_handlers(inquiry, &handlers, &files)
}

fn json_page<'a>(inquiry: &Inquiry<'a>, parts: &[Part<'_>], graph: impl Fn(Symbol) -> Graph<'a>) -> Page {
    let (mut symbols, mut unknown) = (Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Symbol(symbol) => symbols.push((*symbol, OnceCell::new())),
            Part::Unknown(it) => unknown.push(it),
            Part::Choice(..) => {}
        }
    }
    inquiry.budget.longest(inquiry.budget.open_ended(), |count| {
        let mut cursor = crate::budget::Cursor::new(inquiry.request.offset, count);
        let mut listed = Vec::new();
        for (symbol, cell) in &symbols {
            let graph: &Graph<'_> = cell.get_or_init(|| graph(*symbol));
            if let Some((offset, count)) = cursor.take(graph.len()) {
                let (callers, callees) = graph.window(offset, count);
                let mut value = describe(inquiry, *symbol);
                value["callers"] = callers.iter().map(|edge| json_edge(inquiry, edge)).collect();
                value["callees"] = callees.iter().map(|edge| json_edge(inquiry, edge)).collect();
                value["routes"] = graph.routes.iter().take(count.max(1)).map(|it| it.json(inquiry)).collect();
                value["stopped_at_depth"] =
                    graph.callers.stopped.or(graph.callees.stopped).map(|it| it.0).into();
                listed.push(value);
            }
            if cursor.next_offset().is_some() {
                break;
            }
        }
        let unknown = suggest::json(unknown.iter().copied());
        inquiry.json_page(json!({"symbols": listed, "unknown": unknown, "next_offset": cursor.next_offset()}))
    })
}

fn json_edge(inquiry: &Inquiry<'_>, edge: &Edge) -> Value {
    let (view, resolver) = (inquiry.view, &inquiry.resolver);
    let mut value = json!(view.place(edge.site.file, edge.site.offset));
    let name =
        edge.far.map_or_else(|| view.path(edge.site.file).to_owned(), |far| resolver.qualified_name(far));
    value["qualified_name"] = name.into();
    value["definition"] = json!(edge.far.map(|far| view.place_of(far)));
    value["depth"] = edge.depth.into();
    value["role"] = edge.role.label().into();
    value["resolution"] = edge.link.label().into();
    if let Link::Via(via) = edge.link {
        value["via"] = resolver.qualified_name(via).into();
    }
    value["of"] = resolver.qualified_name(edge.near).into();
    value
}
