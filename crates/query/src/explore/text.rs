//! What a query found, as source to edit from.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_analysis::explore::{Candidate, Findings, Hop};
use crowfly_analysis::{Verdict, calls};
use crowfly_resolve::Symbol;

use super::wide;
use crate::budget::Budget;
use crate::excerpt::{Doc, declaration_lines, line_at, put_lines, summary, title};
use crate::inquiry::Inquiry;
use crate::outline::window;
use crate::page::{Page, Style};
use crate::{Question, Shown, route};

/// A candidate gets source if it has this share of the best score.
const SOURCE_FROM: f32 = 0.55;
/// The lines shown on each side of one that matches.
const CONTEXT: u32 = 2;
const FEW_CANDIDATES: usize = 6;

/// How many candidates get source, the most lines of the first and of the others, and how many get a line.
#[derive(Clone, Copy)]
struct Plan {
    sources: usize,
    lines: (usize, usize),
    runners_up: usize,
}

/// From the richest to the barest.
const PLANS: [Plan; 9] = [
    Plan { sources: 6, lines: (150, 80), runners_up: 12 },
    Plan { sources: 5, lines: (100, 50), runners_up: 12 },
    Plan { sources: 5, lines: (70, 35), runners_up: 12 },
    Plan { sources: 4, lines: (50, 24), runners_up: 10 },
    Plan { sources: 3, lines: (36, 16), runners_up: 8 },
    Plan { sources: 2, lines: (24, 10), runners_up: 6 },
    Plan { sources: 1, lines: (14, 0), runners_up: 4 },
    Plan { sources: 1, lines: (6, 0), runners_up: 2 },
    Plan { sources: 0, lines: (0, 0), runners_up: 1 },
];

pub(super) fn page(inquiry: &Inquiry<'_>, findings: &Findings, budget: Budget) -> Page {
    let ranked = window(&findings.ranked.items, inquiry.request.offset, usize::MAX);
    // The source of a few costs little, even if they are the wrong ones.
    if findings.is_unsure && findings.ranked.items.len() > FEW_CANDIDATES && !ranked.is_empty() {
        return wide::page(inquiry, findings, ranked, budget);
    }
    let calls = findings.calls(&inquiry.analysis, inquiry.request.offset).items;
    let unlimited = Plan { lines: (usize::MAX, usize::MAX), runners_up: usize::MAX, ..PLANS[0] };
    let plans = if budget.0.is_none() { &[unlimited][..] } else { &PLANS };
    let mut page = Page::default();
    for &plan in plans {
        page = render(inquiry, findings, ranked, &calls, plan);
        if budget.fits(&page) {
            break;
        }
    }
    page
}

fn render(
    inquiry: &Inquiry<'_>,
    findings: &Findings,
    ranked: &[Candidate],
    calls: &[Hop],
    plan: Plan,
) -> Page {
    let (view, mut page) = (inquiry.view, Page::default());
    let few = if inquiry.request.offset == 0 { plan.runners_up } else { 0 };
    findings.routes.items.iter().take(few).for_each(|it| route::put(inquiry, it, page.plain("route ")));
    for &site in findings.literals.items.iter().take(few) {
        page.plain("text ")
            .put(Style::Path, view.place(site))
            .plain(": ")
            .line(Style::Plain, line_at(view, site));
    }
    let Some(best) = ranked.first() else {
        if page.text().is_empty() {
            let scope = inquiry.narrowing();
            page.line(
                Style::Heading,
                format!(
                    "No {}definition matches{scope}. Try the words that the code would use.",
                    if findings.ranked.items.is_empty() { "" } else { "further " }
                ),
            );
            page.next(inquiry.notation, &inquiry.request.then(Question::Explore { query: String::new() }));
        }
        return page;
    };
    let deserving =
        ranked.iter().take(plan.sources).take_while(|it| it.is_named || it.score >= best.score * SOURCE_FROM);
    let (shown, rest) = ranked.split_at(deserving.count());
    let (mut printed, mut cut) = (BTreeSet::new(), None);
    for (position, candidate) in shown.iter().enumerate() {
        let is_whole = put_source(
            inquiry,
            candidate,
            if position == 0 { plan.lines.0 } else { plan.lines.1 },
            &mut printed,
            &mut page,
        );
        cut = cut.or((!is_whole && view.is_callable(candidate.symbol)).then_some(candidate.symbol));
    }
    put_calls(
        inquiry,
        window(calls, 0, plan.sources / 2 * 7),
        window(shown, 0, plan.sources / 2 * 2),
        &mut page,
    );
    let runners_up = window(rest, 0, plan.runners_up);
    if !runners_up.is_empty() {
        separate(&mut page);
        page.line(Style::Heading, if shown.is_empty() { "Matches" } else { "Also matching" });
    }
    for candidate in runners_up {
        title(inquiry, candidate.symbol, page.plain("  "));
        page.end_line();
    }
    let more = rest.len() - runners_up.len();
    if more > 0 {
        let offset = inquiry.spell_offset(inquiry.request.offset + shown.len() + runners_up.len());
        page.line(Style::Note, format!("Not shown: {more} weaker matches: {offset}."));
    }
    if let Some(symbol) = cut.or(shown.is_empty().then_some(best.symbol)) {
        let question = Question::symbol(inquiry.selector_for(symbol), Some(Shown::Definition));
        page.next(inquiry.notation, &inquiry.request.then(question));
    }
    if !calls.is_empty() && plan.sources > 1 {
        wide::put_flow_hint(inquiry, findings, window(ranked, 0, shown.len() + runners_up.len()), &mut page);
    }
    page
}

fn separate(page: &mut Page) {
    if !page.text().is_empty() {
        page.end_line();
    }
}

/// Prints at most about `most` lines, none of them twice. Returns whether that was all.
fn put_source(
    inquiry: &Inquiry<'_>,
    candidate: &Candidate,
    most: usize,
    printed: &mut BTreeSet<(Symbol, u32)>,
    page: &mut Page,
) -> bool {
    let (view, symbol) = (inquiry.view, candidate.symbol);
    let (source, definition) = (view.source(symbol.file), view.definition(symbol));
    let mut all = declaration_lines(view, symbol, Doc::Included);
    let mut doc = None;
    // A long doc comment makes way for the code.
    if all.len() > most || all.len() > declaration_lines(view, symbol, Doc::Omitted).len() + 8 {
        (all, doc) = (declaration_lines(view, symbol, Doc::Omitted), summary(view, symbol));
    }
    all.retain(|line| !printed.iter().any(|(other, it)| other.file == symbol.file && it == line));
    // Of a type the members that match are candidates of their own.
    let most = if definition.kind.is_class() && all.len() > most.min(40) { most.min(16) } else { most };
    let mut lines = BTreeSet::from_iter(all.iter().copied().take(if all.len() <= most { most } else { 0 }));
    if all.len() > most {
        let head = source.line(definition.signature.end.max(definition.offset));
        lines.extend(
            all.iter().filter(|&&line| line >= view.place_of(symbol).line && line <= head).take(most / 2),
        );
        let mut worths: BTreeMap<u32, f32> = BTreeMap::new();
        candidate
            .hits
            .iter()
            .for_each(|hit| *worths.entry(source.line(hit.offset)).or_default() += hit.worth);
        let mut matching: Vec<(u32, f32)> = worths.into_iter().collect();
        matching.sort_by(|left, right| right.1.total_cmp(&left.1));
        let around = matching
            .iter()
            .flat_map(|&(line, _)| [line].into_iter().chain(line.saturating_sub(CONTEXT)..=line + CONTEXT));
        let opening = all.iter().copied().filter(|_| !definition.kind.is_class());
        for line in around.filter(|line| all.binary_search(line).is_ok()).chain(opening) {
            if lines.len() < most {
                lines.insert(line);
            }
        }
    }
    separate(page);
    title(inquiry, symbol, page);
    page.line(Style::Note, if all.is_empty() { "  (shown above)" } else { "" });
    doc.into_iter().for_each(|doc| page.line(Style::Note, doc));
    for run in all.chunk_by(|left, right| lines.contains(left) == lines.contains(right)) {
        match run {
            [first, .., last] if !lines.contains(first) => {
                page.line(Style::Note, format!("… lines {first}-{last}"))
            }
            _ => put_lines(view, symbol, run, page),
        }
    }
    printed.extend(lines.iter().map(|&line| (symbol, line)));
    lines.len() == all.len()
}

fn put_calls(inquiry: &Inquiry<'_>, calls: &[Hop], shown: &[Candidate], page: &mut Page) {
    let (view, mut lines) = (inquiry.view, Page::default());
    let mut seen = BTreeSet::new();
    let mut put_handover = |symbol: Symbol, lines: &mut Page| {
        if let Some(site) =
            calls::first_stored_call(&inquiry.analysis, symbol).filter(|&site| seen.insert(site))
        {
            lines.plain("  ").put(Style::Name, inquiry.name(symbol)).plain(" -> known only at run time  ");
            lines.put(Style::Path, view.place(site)).plain(": ").line(Style::Plain, line_at(view, site));
        }
    };
    for hop in calls {
        lines
            .plain("  ")
            .put(Style::Name, inquiry.name(hop.from))
            .plain(" -> ")
            .put(Style::Name, inquiry.name(hop.to));
        lines.plain("  ").put(Style::Path, view.place(hop.site));
        lines.line(
            Style::Plain,
            match hop.verdict {
                Verdict::Exact => String::new(),
                Verdict::Via(base) => format!(" (via {})", inquiry.name(base)),
                Verdict::Possible => " (possible)".to_owned(),
            },
        );
        put_handover(hop.to, &mut lines);
    }
    shown.iter().for_each(|it| put_handover(it.symbol, &mut lines));
    if !lines.text().is_empty() {
        separate(page);
        page.line(Style::Heading, "Calls, in order");
        page.append(&lines);
    }
}
