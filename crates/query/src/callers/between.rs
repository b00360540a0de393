//! How does one symbol reach another?

use crowfly_analysis::Verdict;
use crowfly_analysis::calls::{self, Edge, Incoming, IndirectCall, Indirection, Leads, OpenEnd, Paths};
use crowfly_facts::Role;
use crowfly_resolve::Symbol;
use serde_json::{Value, json};

use super::{diagram, implicit_note, json_edge, no_callers, put_leads, subjects};
use crate::excerpt::line_at;
use crate::inquiry::Inquiry;
use crate::outline::{describe, window};
use crate::page::{Page, Style, counted, some_of};
use crate::suggest::{self, Unknown};
use crate::{Answer, Error, Format, Request, link, selector};

/// The most goals, and the most callers of each, that a failed search describes.
const MOST_DESCRIBED: usize = 3;
/// The most open ends on a page. The likeliest come first, and the rest are seldom wanted.
const MOST_ENDS: usize = 10;

pub(crate) fn answer(inquiry: &Inquiry<'_>, from: &str, to: &str) -> Result<Answer, Error> {
    let mut unknown = Vec::new();
    let mut select_all = |selectors| -> Result<Vec<Symbol>, Error> {
        let mut all = Vec::new();
        for selector in selector::split(selectors)? {
            let symbols = subjects(inquiry, selector);
            unknown.extend(symbols.is_empty().then(|| Unknown::new(inquiry, selector)));
            all.extend(symbols);
        }
        Ok(all)
    };
    let (named, goals) = (select_all(from)?, select_all(to)?);
    let found =
        if unknown.is_empty() { calls::paths(&inquiry.analysis, &named, &goals) } else { Paths::default() };
    let (paths, ends) = (&found.shortest.items, &found.open_ends.items);
    let (offset, total) = (inquiry.request.offset, paths.len() + ends.len());
    let left = total.saturating_sub(offset);
    let page = match inquiry.request.format {
        Format::Json => inquiry.budget.longest(left, |count| {
            let hops = |path: &Vec<Edge>| path.iter().map(|edge| json_edge(inquiry, edge)).collect::<Value>();
            inquiry.json_page(json!({
                "symbols": named.iter().take(MOST_DESCRIBED).map(|&it| describe(inquiry, it)).collect::<Value>(),
                "paths": window(paths, offset, count).iter().map(hops).collect::<Value>(),
                "ends": window(ends, offset, count).iter().map(|end| json_end(inquiry, end)).collect::<Value>(),
                "unknown": suggest::json(unknown.iter()),
                "next_offset": (count < left).then_some(offset + count),
            }))
        }),
        _ if !unknown.is_empty() => inquiry.compose(&unknown, |it, _| it.page()),
        Format::Diagram(syntax) => diagram::page(inquiry, syntax, &named, paths.iter().flatten()),
        Format::Text => inquiry.compose(&[()], |(), budget| {
            let head = heading(inquiry, from, to, &found, &goals);
            budget.longest(if budget.0.is_some() && !ends.is_empty() { left.min(MOST_ENDS) } else { left }, |count| {
                let mut page = head.clone();
                window(paths, offset, count).iter().for_each(|path| put_path(inquiry, path, &mut page));
                put_ends(inquiry, window(ends, offset, count), &mut page);
                if count < left {
                    page.line(Style::Note, format!("Not shown: {} more.", left - count));
                    page.next(inquiry.notation, &Request { offset: offset + count, ..inquiry.request.clone() });
                }
                page
            })
        }),
    };
    Ok(Answer::new(page, !paths.is_empty()))
}

pub(crate) fn heading(inquiry: &Inquiry<'_>, from: &str, to: &str, found: &Paths, goals: &[Symbol]) -> Page {
    let mut page = Page::default();
    if let Some(path) = found.shortest.items.first() {
        let is_guess = path.iter().any(|edge| edge.verdict == Verdict::Possible);
        let paths =
            counted(found.shortest.items.len(), if is_guess { "possible path" } else { "shortest path" });
        let lead = if is_guess { "No path is proven. " } else { "" };
        page.line(
            Style::Heading,
            format!("{lead}{paths} from {from} to {to}, of {}", counted(path.len(), "call")),
        );
        return page;
    }
    let extent =
        if found.reached.is_truncated { "The search stopped after" } else { "The search followed all of" };
    let reached = counted(found.reached.items.len(), "symbol");
    let is_proven =
        found.open_ends.items.is_empty() && !found.open_ends.is_truncated && inquiry.view.gaps().is_empty();
    let known = if is_proven { "" } else { " is known" };
    page.line(
        Style::Heading,
        format!("No path from {from} to {to}{}{known}. {extent} {reached}.", inquiry.narrowing()),
    );
    let goals = window(goals, 0, MOST_DESCRIBED);
    for (&goal, Incoming { callers, routes }) in goals.iter().zip(calls::incoming(&inquiry.analysis, goals)) {
        let place = |edge: &Edge| {
            let verb = if edge.role == Role::Call { "called" } else { "passed on" };
            let doubt = if edge.verdict == Verdict::Exact { "" } else { "possibly " };
            let verb = if edge.link.is_some() { "reached" } else { verb };
            format!("{doubt}{verb} at {}", inquiry.view.place(edge.site))
        };
        let leads = if callers.is_empty() { Leads::to(&inquiry.analysis, goal) } else { Leads::default() };
        let uses = match (routes.first(), &callers[..]) {
            (Some(route), _) => format!("handles {route}, so a router calls it."),
            (None, []) => format!("has no {}.{}", no_callers(inquiry, &leads), implicit_note(inquiry, goal)),
            (None, _) => format!("is {}.", some_of(callers.iter().map(place), MOST_DESCRIBED)),
        };
        page.line(Style::Plain, format!("{} {uses}", inquiry.label(goal)));
        put_leads(inquiry, &leads, &mut page);
    }
    page
}

fn put_path(inquiry: &Inquiry<'_>, path: &[Edge], page: &mut Page) {
    page.end_line();
    for edge in path {
        page.put(Style::Name, inquiry.name(edge.near)).plain("  ");
        page.put(Style::Path, inquiry.view.place(edge.site));
        page.plain(link::way(inquiry, edge));
        page.plain(": ").line(Style::Plain, line_at(inquiry.view, edge.site));
    }
    if let Some(goal) = path.last().and_then(|edge| edge.far) {
        page.put(Style::Name, inquiry.name(goal)).plain("  ").line(Style::Path, inquiry.view.place_of(goal));
    }
}

fn put_ends(inquiry: &Inquiry<'_>, ends: &[OpenEnd], page: &mut Page) {
    if !ends.is_empty() {
        page.end_line();
        page.line(
            Style::Heading,
            "The trail ends at calls whose target is known only at run time, likeliest first",
        );
    }
    for of_one in ends.chunk_by(|left, right| left.chain == right.chain) {
        let names: Vec<String> = of_one[0].chain.iter().map(|&it| inquiry.name(it)).collect();
        page.line(Style::Name, names.join(" -> "));
        for OpenEnd { call: IndirectCall { site, kind }, .. } in of_one {
            page.plain("  ").put(Style::Path, inquiry.view.place(*site));
            page.line(Style::Plain, format!(" {}: {}", reason(*kind), line_at(inquiry.view, *site)));
        }
    }
}

fn json_end(inquiry: &Inquiry<'_>, end: &OpenEnd) -> Value {
    let mut value = json!(inquiry.view.place(end.call.site));
    value["reason"] = reason(end.call.kind).into();
    value["chain"] = end.chain.iter().map(|&it| inquiry.analysis.resolver.qualified_name(it)).collect();
    value
}

pub(crate) fn reason(kind: Indirection) -> &'static str {
    match kind {
        Indirection::Value => "calls a stored function",
        Indirection::Parameter => "calls its parameter",
        Indirection::Receiver => "receiver unknown",
    }
}
