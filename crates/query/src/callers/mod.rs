//! Who calls it, and what does it call?

pub(crate) mod between;
mod diagram;
mod text;

use std::cell::OnceCell;

use crowfly_analysis::Verdict;
use crowfly_analysis::calls::{self, Depths, Edge, ImplicitCaller, Leads};
use crowfly_analysis::explore::Selected;
use crowfly_resolve::Symbol;

use serde_json::{Value, json};

pub(crate) use self::text::choice;
use crate::inquiry::Inquiry;
use crate::library::select_with_libraries;
use crate::outline::{describe, resolution, window};
use crate::page::{Page, Style, counted};
use crate::select::Wanted;
use crate::suggest::{self, Unknown};
use crate::{
    Answer, Direction, Error, Format, MAX_DEPTH, Question, caveats, estimates, link, route, selector,
};

/// More matches than this are listed to choose from, not walked.
const MOST_WALKED: usize = 4;

/// The calls around one symbol.
struct Graph<'a> {
    symbol: Symbol,
    depth: u32,
    direction: Direction,
    calls: calls::Graph<'a>,
    /// Sought only for a symbol without exact callers.
    leads: Leads,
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
            let edges =
                graphs.iter().flat_map(|it| it.calls.callers.edges.iter().chain(&it.calls.callees.edges));
            diagram::page(inquiry, syntax, &symbols, edges)
        }
        Format::Text | Format::Diagram(_) => inquiry.compose(&parts, |part, budget| match part {
            Part::Symbol(symbol) => text::page(inquiry, &graph(*symbol), budget),
            Part::Choice(selector, symbols) => choice(
                inquiry,
                selector,
                symbols,
                |symbol| Question::Callers { symbol, depth, direction },
                budget,
            ),
            Part::Unknown(unknown) => unknown.page(),
        }),
    };
    Ok(Answer::new(page, parts.iter().any(|part| !matches!(part, Part::Unknown(_)))))
}

/// What a selector means where calls are asked about: functions before their namesakes, and all of a file's.
pub(crate) fn subjects(inquiry: &Inquiry<'_>, selector: &str) -> Vec<Symbol> {
    let mut symbols = match select_with_libraries(inquiry, selector, Wanted::Function) {
        Selected::Symbols(symbols) => symbols,
        Selected::Files(files) => {
            let all = files.iter().flat_map(|&file| inquiry.view.symbols_in(file));
            all.filter(|&it| inquiry.view.has_calls(it)).collect()
        }
        Selected::Nothing => Vec::new(),
    };
    if symbols.iter().any(|&it| inquiry.view.has_calls(it)) {
        symbols.retain(|&it| inquiry.view.has_calls(it) || inquiry.view.definition(it).kind.is_class());
    }
    symbols
}

/// Why a symbol may run although nothing names it; empty if there is no such reason.
pub(crate) fn implicit_note(inquiry: &Inquiry<'_>, symbol: Symbol) -> &'static str {
    match calls::implicit_caller(&inquiry.analysis, symbol) {
        Some(ImplicitCaller::TestRunner) => " It is a test, which the test runner calls.",
        Some(ImplicitCaller::Runtime) => " The language or a framework calls it without naming it.",
        Some(ImplicitCaller::LibraryOverride) => " It overrides a method of a library, which calls it.",
        Some(ImplicitCaller::LibraryBase) => " Its type inherits from a library, which may call it.",
        None => "",
    }
}

/// What to say of a symbol for which no call was found. That there is none takes proof.
pub(crate) fn no_callers(inquiry: &Inquiry<'_>, leads: &Leads) -> &'static str {
    if leads.is_empty() && inquiry.view.gaps().is_empty() { "callers" } else { "known callers" }
}

fn put_leads(inquiry: &Inquiry<'_>, Leads { mentions, handovers }: &Leads, page: &mut Page) {
    if !mentions.is_empty() {
        let (count, places) = (counted(mentions.len(), "mention"), caveats::places(inquiry.view, mentions));
        page.line(Style::Note, format!("{count} in strings and other files may reach it: {places}."));
    }
    if !handovers.is_empty() {
        let places = caveats::places(inquiry.view, handovers);
        page.line(Style::Note, format!("It may be constructed where it is passed on or extended: {places}."));
    }
}

impl<'a> Graph<'a> {
    fn new(inquiry: &Inquiry<'a>, symbol: Symbol, depth: u32, direction: Direction) -> Self {
        let depth_unless = |excluded| if direction == excluded { 0 } else { depth };
        let depths =
            Depths { callers: depth_unless(Direction::Callees), callees: depth_unless(Direction::Callers) };
        let calls = calls::graph(&inquiry.analysis, symbol, depths);
        let is_settled =
            depths.callers == 0 || calls.callers.edges.iter().any(|it| it.verdict == Verdict::Exact);
        let leads = if is_settled { Leads::default() } else { Leads::to(&inquiry.analysis, symbol) };
        Self { symbol, depth, direction, calls, leads }
    }

    /// The items are the callers, then the callees.
    fn len(&self) -> usize {
        self.calls.callers.edges.len() + self.calls.callees.edges.len()
    }

    fn window(&self, offset: usize, count: usize) -> (&[Edge], &[Edge]) {
        let callers = window(&self.calls.callers.edges, offset, count);
        (
            callers,
            window(
                &self.calls.callees.edges,
                offset.saturating_sub(self.calls.callers.edges.len()),
                count - callers.len(),
            ),
        )
    }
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
                value["routes"] =
                    graph.calls.routes.iter().take(count.max(1)).map(|it| route::json(inquiry, it)).collect();
                value["stopped_at_depth"] =
                    graph.calls.callers.cutoff.or(graph.calls.callees.cutoff).map(|it| it.depth).into();
                for (key, sites) in
                    [("mentions", &graph.leads.mentions), ("handovers", &graph.leads.handovers)]
                {
                    if !sites.is_empty() {
                        value[key] = caveats::places_json(inquiry, sites);
                    }
                }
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

pub(crate) fn json_edge(inquiry: &Inquiry<'_>, edge: &Edge) -> Value {
    let (view, resolver) = (inquiry.view, &inquiry.analysis.resolver);
    let mut value = json!(view.place(edge.site));
    let name =
        edge.far.map_or_else(|| view.path(edge.site.file).to_owned(), |far| inquiry.qualified_name(far));
    value["qualified_name"] = name.into();
    value["definition"] = json!(edge.far.map(|far| view.place_of(far)));
    value["depth"] = edge.depth.into();
    value["role"] = edge.role.label().into();
    value["resolution"] = resolution(edge.verdict).into();
    if let Some(via) = edge.verdict.via() {
        value["via"] = resolver.qualified_name(via).into();
    }
    estimates::mark(resolver, edge.estimate, &mut value);
    if let Some(id) = edge.link {
        link::mark(inquiry, id, &mut value);
    }
    value["of"] = inquiry.qualified_name(edge.near).into();
    value
}
