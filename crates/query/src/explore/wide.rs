//! What a query found when no match is sure: many candidates, a line each, as the flows that they form.

use crowfly_analysis::explore::{self, Candidate, Findings, Member};
use crowfly_analysis::links;
use crowfly_resolve::Symbol;

use crate::Question;
use crate::budget::Budget;
use crate::excerpt::{summary, title};
use crate::inquiry::Inquiry;
use crate::page::{Page, Style};

/// The most candidates within a budget, and how many of the best get the first sentence of their doc.
const MOST_LINES: usize = 30;
const SUMMARISED: usize = 12;
const DEEPEST_INDENT: usize = 6;

pub(super) fn page(inquiry: &Inquiry<'_>, findings: &Findings, ranked: &[Candidate], budget: Budget) -> Page {
    let most = if budget.0.is_some() { ranked.len().min(MOST_LINES) } else { ranked.len() };
    budget.longest(most, |count| render(inquiry, findings, ranked, count))
}

fn render(inquiry: &Inquiry<'_>, findings: &Findings, ranked: &[Candidate], count: usize) -> Page {
    let (shown, mut page) = (&ranked[..count], Page::default());
    page.line(Style::Heading, "No sure match. The likeliest first, with what each calls below it");
    put_groups(inquiry, findings, shown, &mut page);
    if count < ranked.len() {
        let offset = inquiry.spell_offset(inquiry.request.offset + count);
        page.line(Style::Note, format!("Not shown: {} weaker matches: {offset}.", ranked.len() - count));
    }
    page.line(Style::Note, "If none fits, ask again in the words that the code would use.");
    put_flow_hint(inquiry, findings, shown, &mut page);
    page
}

pub(super) fn put_groups(inquiry: &Inquiry<'_>, findings: &Findings, shown: &[Candidate], page: &mut Page) {
    for member in explore::groups(shown, &findings.connections).iter().flatten() {
        let is_summarised = shown.iter().take(SUMMARISED).any(|it| it.symbol == member.symbol);
        put_member(inquiry, member, page);
        let summary = if is_summarised { summary(inquiry.view, member.symbol) } else { None };
        page.line(Style::Note, summary.map(|it| format!("  {it}")).unwrap_or_default());
    }
}

fn put_member(inquiry: &Inquiry<'_>, member: &Member, page: &mut Page) {
    title(inquiry, member.symbol, page.plain("  ".repeat(member.depth.min(DEEPEST_INDENT))));
    let Some(connection) = member.reached_by else { return };
    if let Some(id) = connection.message {
        page.plain(format!(" (via {})", links::message(&inquiry.analysis, id)));
    }
    if !connection.is_proven {
        page.plain(" (possible)");
    }
}

/// Suggests following the flow of the best function from its head.
pub(super) fn put_flow_hint(
    inquiry: &Inquiry<'_>,
    findings: &Findings,
    shown: &[Candidate],
    page: &mut Page,
) {
    let groups = explore::groups(shown, &findings.connections);
    let mut heads = groups.iter().filter_map(|it| it.first()).map(|it| it.symbol);
    if let Some(head) = heads.find(|&it: &Symbol| inquiry.view.is_callable(it)) {
        page.next(inquiry.notation, &inquiry.request.then(Question::flow(inquiry.selector_for(head))));
    }
}
