//! The calls around a symbol, as text.

use crowfly_analysis::Verdict;
use crowfly_analysis::calls::{Cutoff, Edge, Walk};
use crowfly_analysis::links::{self, Medium};
use crowfly_analysis::usages::Estimate;
use crowfly_facts::Role;
use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use super::{Graph, implicit_note, no_callers, put_leads};
use crate::budget::Budget;
use crate::excerpt::{signature, title};
use crate::inquiry::Inquiry;
use crate::listing::{self, Detail, Entry};
use crate::outline::window;
use crate::page::{Page, Style, counted, some_of, tally};
use crate::{Direction, Question, Request, estimates, link, route};

/// The most overrides named for one call, and the most names that lead nowhere.
const MOST_NAMES: usize = 8;

/// How much is said of direct callers, of those further away, of likely ones and of other guessed ones.
#[derive(Clone, Copy)]
struct Plan {
    direct: Detail,
    further: Detail,
    likely: Detail,
    guessed: Detail,
}

/// From the richest to the barest.
const PLANS: [Plan; 6] = {
    use Detail::{Counts, Lines, Names, Numbers};
    [
        Plan { direct: Lines, further: Lines, likely: Lines, guessed: Lines },
        Plan { direct: Lines, further: Lines, likely: Lines, guessed: Numbers },
        Plan { direct: Lines, further: Lines, likely: Numbers, guessed: Numbers },
        Plan { direct: Lines, further: Names, likely: Numbers, guessed: Numbers },
        Plan { direct: Names, further: Names, likely: Numbers, guessed: Numbers },
        Plan { direct: Names, further: Names, likely: Counts, guessed: Counts },
    ]
};

pub(super) fn page(inquiry: &Inquiry<'_>, graph: &Graph<'_>, budget: Budget) -> Page {
    let left = graph.len().saturating_sub(inquiry.request.offset);
    let selector = inquiry.selector_for(graph.symbol);
    let render = |plan, count| render(inquiry, graph, &selector, plan, count);
    let whole = PLANS.iter().filter(|_| budget.may_fit(left / 2)).map(|&plan| render(plan, left));
    whole
        .into_iter()
        .find(|page| budget.fits(page))
        .unwrap_or_else(|| budget.longest(left, |count| render(PLANS[PLANS.len() - 1], count)))
}

fn render(inquiry: &Inquiry<'_>, graph: &Graph<'_>, selector: &str, plan: Plan, count: usize) -> Page {
    let (offset, mut page) = (inquiry.request.offset, Page::default());
    let (callers, callees) = graph.window(offset, count);
    title(inquiry, graph.symbol, &mut page);
    page.end_line();
    page.line(Style::Plain, signature(inquiry.view, graph.symbol));
    if graph.direction != Direction::Callees {
        page.end_line();
        let most = if inquiry.budget.0.is_some() { MOST_NAMES.min(count.max(2)) } else { usize::MAX };
        graph.calls.routes.iter().take(most).for_each(|it| route::put(inquiry, it, page.plain("route ")));
        if graph.calls.routes.len() > most {
            page.line(Style::Note, format!("and {} more routes", graph.calls.routes.len() - most));
        }
        if let Some(keys) = link::keys(inquiry, graph.symbol, |it| it != Medium::Http) {
            page.line(Style::Plain, format!("Handles {keys}"));
        }
        put_callers(inquiry, graph, callers, plan, &mut page);
    }
    if graph.direction != Direction::Callers {
        page.end_line();
        put_callees(inquiry, graph, callees, &mut page);
    }
    let question =
        Question::Callers { symbol: selector.to_owned(), depth: graph.depth, direction: graph.direction };
    let left = graph.len().saturating_sub(offset);
    if count < left {
        page.line(
            Style::Note,
            format!("Not shown: {} more calls, and source lines. Narrow with path.", left - count),
        );
        page.next(inquiry.notation, &Request { offset: offset + count, ..inquiry.again(question) });
    } else if plan.guessed != Detail::Lines {
        page.line(Style::Note, "Not shown: some source lines. Narrow with path, or raise max_tokens.");
    }
    page
}

/// Edges that share a heading: one depth, and either all exact, all through a base or all guesses that are as likely.
fn is_same_section(left: &Edge, right: &Edge) -> bool {
    left.depth == right.depth
        && left.link.is_some() == right.link.is_some()
        && left.estimate.order() == right.estimate.order()
        && std::mem::discriminant(&left.verdict) == std::mem::discriminant(&right.verdict)
}

fn put_callers(inquiry: &Inquiry<'_>, graph: &Graph<'_>, shown: &[Edge], plan: Plan, page: &mut Page) {
    let (all, scope) = (&graph.calls.callers.edges, inquiry.narrowing());
    if all.iter().all(|edge| edge.depth > 1 || edge.verdict != Verdict::Exact) {
        let callers = if all.is_empty() { no_callers(inquiry, &graph.leads) } else { "exact callers" };
        page.line(Style::Heading, format!("No {callers}{scope}.{}", implicit_note(inquiry, graph.symbol)));
    }
    for section in shown.chunk_by(is_same_section) {
        let Edge { depth, verdict, estimate, .. } = section[0];
        let whole: Vec<&Edge> = all.iter().filter(|edge| is_same_section(edge, &section[0])).collect();
        let callers = whole.iter().map(|edge| (edge.site.file, edge.far)).collect::<FxHashSet<_>>().len();
        let bases = tally(whole.iter().filter_map(|edge| edge.verdict.via()));
        let heading = match verdict {
            _ if section[0].link.is_some() => {
                let keys = tally(
                    whole
                        .iter()
                        .filter_map(|it| Some(links::message(&inquiry.analysis, it.link?).to_string())),
                );
                let noun = if verdict == Verdict::Exact { "caller" } else { "possible caller" };
                format!(
                    "{} via {}",
                    counted(callers, noun),
                    some_of(keys.into_iter().map(|it| it.0), MOST_NAMES / 2)
                )
            }
            Verdict::Exact => counted(callers, "caller"),
            Verdict::Via(_) => {
                let bases = some_of(bases.iter().map(|&(base, _)| inquiry.name(base)), 3);
                format!("{}, via {bases}", counted(callers, "possible caller"))
            }
            Verdict::Possible => {
                let reasons =
                    estimates::reasons(&inquiry.analysis.resolver, whole.iter().map(|it| it.estimate));
                match estimate {
                    Estimate::Likely(_) => {
                        format!("{} (not proven: {reasons})", counted(callers, "likely caller"))
                    }
                    Estimate::Open => format!("{} (target not proven)", counted(callers, "possible caller")),
                    Estimate::Unlikely(_) => format!("{} ({reasons})", counted(callers, "unlikely caller")),
                }
            }
        };
        let level = if depth > 1 { format!("Depth {depth}: ") } else { String::new() };
        if estimate.is_unlikely() && inquiry.budget.0.is_some() {
            page.line(
                Style::Note,
                format!("{level}{heading}{scope}: symbol with role=\"possible\" lists them."),
            );
            continue;
        }
        page.line(Style::Heading, format!("{level}{heading}{scope}"));
        let entry = |edge: &Edge| Entry {
            site: edge.site,
            role: Some(edge.role),
            target: (depth > 1).then_some(edge.near),
        };
        let entries: Vec<Entry> = section.iter().map(entry).collect();
        let detail = match verdict {
            Verdict::Possible if estimate.is_likely() || section[0].link.is_some() => plan.likely,
            Verdict::Possible => plan.guessed,
            _ if depth > 1 => plan.further,
            _ => plan.direct,
        };
        listing::put(inquiry, &entries, detail, Some(Role::Call), page);
    }
    put_leads(inquiry, &graph.leads, page);
    put_stop(&graph.calls.callers, page);
}

fn put_callees(inquiry: &Inquiry<'_>, graph: &Graph<'_>, shown: &[Edge], page: &mut Page) {
    if graph.calls.callees.edges.is_empty() {
        let known = if graph.calls.unfollowed.unresolved.is_empty() { "" } else { "known " };
        page.line(Style::Heading, format!("Calls no {known}symbol of the project{}.", inquiry.narrowing()));
    }
    for level in shown.chunk_by(|left, right| left.depth == right.depth) {
        let mut edges = level.to_vec();
        edges.sort_by_key(|edge| edge.near);
        for of_one in edges.chunk_by(|left, right| left.near == right.near) {
            let Edge { depth, near, .. } = of_one[0];
            let heading = if depth > 1 {
                format!("Depth {depth}: {} calls", inquiry.name(near))
            } else {
                "Calls".to_owned()
            };
            page.line(Style::Heading, heading);
            put_calls(inquiry, of_one, page);
        }
    }
    let unfollowed = &graph.calls.unfollowed;
    for (heading, names) in [
        ("Calls with no known target", &unfollowed.unresolved),
        ("Calls into libraries", &unfollowed.external),
    ] {
        if !names.is_empty() {
            page.line(
                Style::Note,
                format!("{heading}: {}.", some_of(names.iter().map(|&it| it.to_owned()), MOST_NAMES)),
            );
        }
    }
    put_stop(&graph.calls.callees, page);
}

/// A line for each callee of one function, with the lines that call it.
fn put_calls(inquiry: &Inquiry<'_>, edges: &[Edge], page: &mut Page) {
    let view = inquiry.view;
    let mut by_callee: Vec<&Edge> = edges.iter().collect();
    let key = |edge: &Edge| {
        (edge.link, edge.verdict, if matches!(edge.verdict, Verdict::Via(_)) { None } else { edge.far })
    };
    by_callee.sort_by_key(|edge| (key(edge), edge.site));
    let mut groups: Vec<&[&Edge]> = by_callee.chunk_by(|left, right| key(left) == key(right)).collect();
    groups.sort_by_key(|group| group[0].site);
    for group in groups {
        let mut lines: Vec<String> =
            group.iter().map(|it| view.source(it.site.file).line(it.site.offset).to_string()).collect();
        lines.dedup();
        page.plain("  ").put(Style::Number, lines.join(","));
        match group[0].verdict {
            verdict if let Some(id) = group[0].link => {
                let doubt = if verdict == Verdict::Exact { "" } else { "possible, " };
                page.plain(format!(" {doubt}{}: ", link::via(inquiry, id)))
            }
            Verdict::Exact if group.iter().any(|edge| edge.role == Role::Write) => page.plain(" write "),
            Verdict::Exact if group.iter().all(|edge| edge.role != Role::Call) => page.plain(" read "),
            Verdict::Exact => page.plain(" "),
            Verdict::Via(base) => page.plain(format!(" possible, via {}: ", inquiry.name(base))),
            Verdict::Possible => page.plain(" possible: "),
        };
        let callees = tally(group.iter().filter_map(|edge| edge.far));
        let most = if inquiry.budget.0.is_some() { MOST_NAMES / 2 } else { usize::MAX };
        page.line(Style::Plain, some_of(callees.iter().map(|&(callee, _)| inquiry.label(callee)), most));
    }
}

fn put_stop(walk: &Walk, page: &mut Page) {
    if let Some(Cutoff { depth, pending }) = walk.cutoff {
        let waiting = counted(pending, "symbol");
        page.line(
            Style::Note,
            format!("Stopped at depth {depth} with {waiting} not followed. Start from one of those listed."),
        );
    }
}

/// The matches of an ambiguous selector, to choose from.
pub(crate) fn choice(
    inquiry: &Inquiry<'_>,
    selector: &str,
    symbols: &[Symbol],
    question: impl Fn(String) -> Question,
    budget: Budget,
) -> Page {
    let offset = inquiry.request.offset;
    let left = symbols.len().saturating_sub(offset);
    let first = symbols.get(offset).map(|&symbol| inquiry.selector_for(symbol));
    budget.longest(left, |count| {
        let mut page = Page::default();
        page.line(Style::Heading, format!("{} symbols match {selector}. Choose one.", symbols.len()));
        for &symbol in window(symbols, offset, count) {
            title(inquiry, symbol, &mut page);
            page.end_line();
        }
        if count < left {
            page.line(
                Style::Note,
                format!(
                    "Not shown: {} more symbols: {}.",
                    left - count,
                    inquiry.spell_offset(offset + count)
                ),
            );
        }
        if let Some(symbol) = first.clone() {
            page.next(inquiry.notation, &inquiry.again(question(symbol)));
        }
        page
    })
}
