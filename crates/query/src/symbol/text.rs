//! The answer about a symbol, as text.

use std::cell::OnceCell;
use std::cmp::Reverse;

use crowfly_analysis::usages::{Mention, MentionKind};
use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::accounting::accounting;
use super::definition::{Extent, Head};
use super::{finder, gather, is_listed};
use crate::budget::Budget;
use crate::excerpt::title;
use crate::inquiry::Inquiry;
use crate::listing::{self, Detail, Entry};
use crate::outline::window;
use crate::page::{Page, Style, counted, tally};
use crate::{MAX_TOKENS, Question, Request, Shown};

/// How much is said of the definition, the exact references, the possible ones and the mentions.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Plan(Extent, Detail, Detail, Detail);

/// From the richest to the barest: detail goes before places do, and proven places go last.
const PLANS: [Plan; 10] = {
    use Detail::{Counts, Lines, Numbers, Total};
    [
        Plan(Extent::Source, Lines, Lines, Lines),
        Plan(Extent::Signature, Lines, Lines, Lines),
        Plan(Extent::Signature, Lines, Lines, Numbers),
        Plan(Extent::Signature, Lines, Numbers, Numbers),
        Plan(Extent::Signature, Lines, Numbers, Total),
        Plan(Extent::Signature, Numbers, Numbers, Numbers),
        Plan(Extent::Signature, Numbers, Numbers, Total),
        Plan(Extent::Signature, Lines, Total, Total),
        Plan(Extent::Signature, Numbers, Total, Total),
        Plan(Extent::Signature, Counts, Total, Total),
    ]
};

/// More matches than this get a line each.
const MOST_DETAILED_MATCHES: usize = 12;
/// More mentions than this are mostly noise, so they get no source lines unasked.
const MOST_DETAILED_MENTIONS: usize = 12;

struct Match {
    symbol: Symbol,
    head: OnceCell<Head>,
    exact: Vec<Entry>,
}

struct Report<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    selector: &'i str,
    shown: Option<Shown>,
    matches: Vec<Match>,
    /// Under each heading: the calls through one overridden member, or the uses of unknown target.
    possible: Vec<(Option<Symbol>, Vec<Entry>)>,
    mentions: Vec<(MentionKind, Vec<Entry>)>,
    /// What is said of the occurrences that are not listed.
    accounting: Page,
}

pub(super) fn page(
    inquiry: &Inquiry<'_>,
    selector: &str,
    symbols: &[Symbol],
    shown: Option<Shown>,
    budget: Budget,
) -> Page {
    let report = Report::new(inquiry, selector, symbols, shown);
    let offset = inquiry.request.offset;
    if report.pages_by_match()
        && (offset > 0 || report.matches.len() > MOST_DETAILED_MATCHES)
        && budget.0.is_some()
    {
        return report.briefly(budget);
    }
    let left = report.len().saturating_sub(offset);
    let plans = PLANS.iter().map(|&plan| report.adapt(plan));
    let candidates = plans.filter(|&plan| budget.may_fit(report.least_tokens(plan)));
    if let Some(page) = candidates.map(|plan| report.render(plan, left)).find(|page| budget.fits(page)) {
        return page;
    }
    if report.pages_by_match() {
        return report.briefly(budget);
    }
    let barest = report.adapt(Plan(Extent::Title, Detail::Counts, Detail::Total, Detail::Total));
    budget.longest(report.paged_len(barest).saturating_sub(offset), |count| report.render(barest, count))
}

impl<'i, 'a> Report<'i, 'a> {
    fn new(inquiry: &'i Inquiry<'a>, selector: &'i str, symbols: &[Symbol], shown: Option<Shown>) -> Self {
        let usage = gather(&mut finder(inquiry, shown), symbols, shown);
        let entries = |uses: &[_]| uses.iter().map(Entry::from).collect::<Vec<_>>();
        let matches = symbols.iter().zip(&usage.exact);
        let mut matches: Vec<Match> = matches
            .map(|(&symbol, uses)| Match { symbol, head: OnceCell::new(), exact: entries(uses) })
            .collect();
        let is_relevant = |it: &Match| inquiry.analysis.includes(it.symbol.file) || !it.exact.is_empty();
        if matches.iter().any(is_relevant) {
            matches.retain(is_relevant);
        }
        matches.sort_by_key(|it| (Reverse(it.exact.len()), it.symbol));
        let possible = usage.possible.chunk_by(|left, right| left.verdict.via() == right.verdict.via());
        let mentions = usage.mentions.chunk_by(|left, right| left.kind == right.kind);
        let mention = |&Mention { site, .. }: &Mention| Entry { site, role: None, target: None };
        Self {
            inquiry,
            selector,
            shown,
            possible: possible.map(|uses| (uses[0].verdict.via(), entries(uses))).collect(),
            mentions: mentions
                .filter(|run| is_listed(inquiry, run[0].kind, shown))
                .map(|run| (run[0].kind, run.iter().map(mention).collect()))
                .collect(),
            accounting: accounting(inquiry, &usage, symbols, shown),
            matches,
        }
    }

    /// An ambiguous name pages through its matches, unless a list that they share was asked for.
    fn pages_by_match(&self) -> bool {
        self.matches.len() > 1 && !matches!(self.shown, Some(Shown::Possible | Shown::Mention))
    }

    /// Every list, with the detail that `plan` gives it.
    fn lists(&self, Plan(_, exact, possible, mentions): Plan) -> impl Iterator<Item = (&[Entry], Detail)> {
        let exact = self.matches.iter().map(move |it| (&it.exact[..], exact));
        let possible = self.possible.iter().map(move |(_, entries)| (&entries[..], possible));
        exact.chain(possible).chain(self.mentions.iter().map(move |(_, entries)| (&entries[..], mentions)))
    }

    fn len(&self) -> usize {
        self.paged_len(PLANS[0])
    }

    fn paged_len(&self, plan: Plan) -> usize {
        self.lists(plan)
            .filter(|&(_, detail)| detail != Detail::Total)
            .map(|(entries, _)| entries.len())
            .sum()
    }

    fn least_tokens(&self, plan: Plan) -> usize {
        let mut skip = self.inquiry.request.offset;
        let least = |(entries, detail): (&[Entry], Detail)| {
            let rest = window(entries, skip, usize::MAX);
            skip -= entries.len() - rest.len();
            detail.least_tokens(rest)
        };
        self.lists(plan).map(least).sum()
    }

    /// Fits a plan to what was asked for. A list asked for by role is treated as the exact one is.
    fn adapt(&self, Plan(extent, exact, possible, mentions): Plan) -> Plan {
        let is_first_look = self.shown.is_none() && self.inquiry.request.offset == 0;
        let extent = match self.shown {
            Some(Shown::Definition) => extent,
            _ if !is_first_look => Extent::Title,
            _ if self.matches.len() > 1 => extent.max(Extent::Signature),
            _ => extent,
        };
        let is_noisy = self.inquiry.budget.0.is_some()
            && self.mentions.iter().any(|it| it.1.len() > MOST_DETAILED_MENTIONS);
        match self.shown {
            Some(Shown::Possible | Shown::Mention) => Plan(extent, exact, exact, exact),
            _ if is_noisy => Plan(extent, exact, possible, mentions.max(Detail::Numbers)),
            _ => Plan(extent, exact, possible, mentions),
        }
    }

    /// The answer with `count` items from the request's offset on.
    fn render(&self, plan: Plan, count: usize) -> Page {
        let (inquiry, mut page) = (self.inquiry, Page::default());
        let (mut skip, mut room) = (inquiry.request.offset, count);
        let mut list = |entries: &[Entry], detail: Detail, usual: Option<Role>, page: &mut Page| {
            if detail != Detail::Total {
                let listed = window(entries, skip, room);
                (skip, room) = (skip.saturating_sub(entries.len()), room - listed.len());
                listing::put(inquiry, listed, detail, usual, page);
            }
        };
        let is_ambiguous = self.matches.len() > 1;
        if is_ambiguous {
            page.line(Style::Heading, format!("{} symbols match {}.", self.matches.len(), self.selector));
        }
        let mut is_head_cut = false;
        for it in self.matches.iter().filter(|_| !is_ambiguous || self.pages_by_match()) {
            if is_ambiguous {
                page.end_line();
            }
            is_head_cut |=
                it.head.get_or_init(|| Head::new(inquiry, it.symbol)).put(inquiry, plan.0, &mut page);
            if matches!(self.shown, None | Some(Shown::Role(_))) {
                if !is_ambiguous {
                    page.end_line();
                }
                page.line(Style::Heading, self.exact_heading(it));
                list(&it.exact, plan.1, sole_role(&it.exact), &mut page);
            }
        }
        if is_ambiguous {
            page.end_line();
        }
        for (via, entries) in &self.possible {
            page.line(Style::Heading, self.possible_heading(*via, entries, plan.2));
            list(entries, plan.2, sole_role(entries).filter(|&role| role == Role::Call), &mut page);
        }
        for (kind, entries) in &self.mentions {
            page.line(Style::Heading, mention_heading(*kind, entries, plan.3));
            list(entries, plan.3, None, &mut page);
        }
        if let Some(shown @ (Shown::Possible | Shown::Mention)) = self.shown.filter(|_| self.len() == 0) {
            let what = if shown == Shown::Possible { "possible references" } else { "mentions" };
            page.line(Style::Heading, format!("No {what}{}.", inquiry.narrowing()));
        }
        page.append(&self.accounting);
        self.put_next(plan, count, is_head_cut, &mut page);
        page
    }

    fn exact_heading(&self, it: &Match) -> String {
        let scope = self.inquiry.narrowing();
        let noun = if self.possible.is_empty() { "reference" } else { "exact reference" };
        match (it.exact.len(), self.shown) {
            (0, Some(shown)) => format!("No {noun}s with role {}{scope}.", shown.label()),
            (0, None) => {
                format!("No {noun}s{scope}.{}", crate::callers::implicit_note(self.inquiry, it.symbol))
            }
            (count @ 2.., None) if self.possible.is_empty() => {
                format!("{}{scope}, all exact: {}", counted(count, noun), listing::roles(&it.exact))
            }
            (count, _) => format!("{}{scope}: {}", counted(count, noun), listing::roles(&it.exact)),
        }
    }

    fn possible_heading(&self, via: Option<Symbol>, entries: &[Entry], detail: Detail) -> String {
        let mut heading = match via {
            Some(via) => format!("{} possible, via {}", entries.len(), self.inquiry.name(via)),
            None => format!("{} possible (target not proven)", entries.len()),
        };
        let receivers =
            if detail == Detail::Lines { String::new() } else { listing::receivers(self.inquiry, entries) };
        if !receivers.is_empty() {
            heading += &format!(", on {receivers}");
        }
        heading + if detail == Detail::Total { ": role=\"possible\" lists them." } else { "" }
    }

    /// Says what was left out, and the call that adds most.
    fn put_next(&self, plan: Plan, count: usize, is_head_cut: bool, page: &mut Page) {
        let (inquiry, request) = (self.inquiry, self.inquiry.request);
        let again = |shown| inquiry.again(Question::symbol(self.selector.to_owned(), shown));
        let (end, total) = (request.offset.saturating_add(count), self.paged_len(plan));
        let has_lost = |wanted: Detail| {
            self.lists(plan)
                .take(self.matches.len() + self.possible.len())
                .any(|(entries, detail)| !entries.is_empty() && detail >= wanted)
        };
        let is_main_cut = plan.1 != Detail::Lines && total > 0;
        if request.offset > 0 && request.offset >= total {
            page.line(
                Style::Note,
                format!(
                    "{} is past the end: the list has {}.",
                    inquiry.spell_offset(request.offset),
                    counted(total, "item")
                ),
            );
        } else if end < total {
            page.line(
                Style::Note,
                format!("Not shown: {} more, and line numbers. Narrow with path or role.", total - end),
            );
            page.next(inquiry.notation, &Request { offset: end, ..again(self.shown) });
        } else if is_main_cut {
            let lost = if plan.1 == Detail::Counts { "line numbers" } else { "source lines" };
            page.line(
                Style::Note,
                format!("Not shown: {lost}. Narrow with path or role, or raise max_tokens."),
            );
            let files = tally(
                self.lists(plan)
                    .filter(|it| it.1 == plan.1)
                    .flat_map(|(entries, _)| entries)
                    .map(|it| it.site.file),
            );
            if total * 40 < MAX_TOKENS && request.max_tokens < Some(MAX_TOKENS) {
                page.next(inquiry.notation, &Request { max_tokens: Some(MAX_TOKENS), ..again(self.shown) });
            } else if let [(busiest, _), _, ..] = files[..] {
                page.next(
                    inquiry.notation,
                    &Request { path: Some(inquiry.view.path(busiest).to_owned()), ..again(self.shown) },
                );
            }
        } else if has_lost(Detail::Numbers) {
            page.next(inquiry.notation, &again(Some(Shown::Possible)));
        } else if is_head_cut && self.matches.len() == 1 && self.shown.is_none() && request.offset == 0 {
            page.next(
                inquiry.notation,
                &request.then(Question::symbol(self.selector.to_owned(), Some(Shown::Definition))),
            );
        }
    }

    /// One line for each match, most used first.
    fn briefly(&self, budget: Budget) -> Page {
        let (inquiry, offset) = (self.inquiry, self.inquiry.request.offset);
        let left = self.matches.len().saturating_sub(offset);
        let first = self.matches.get(offset).map(|it| inquiry.selector_for(it.symbol));
        budget.longest(left, |count| {
            let mut page = Page::default();
            let total = self.matches.len();
            page.line(Style::Heading, format!("{total} symbols match {}, most used first.", self.selector));
            for it in window(&self.matches, offset, count) {
                title(inquiry, it.symbol, &mut page);
                page.line(
                    Style::Plain,
                    if it.exact.is_empty() {
                        String::new()
                    } else {
                        format!("  {}", listing::roles(&it.exact))
                    },
                );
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
            let possible: usize = self.possible.iter().map(|(_, entries)| entries.len()).sum();
            if possible > 0 {
                page.line(
                    Style::Note,
                    format!("{possible} possible references may mean any of them: role=\"possible\"."),
                );
            }
            if let Some(first) = &first {
                page.next(inquiry.notation, &inquiry.again(Question::symbol(first.clone(), self.shown)));
            }
            page
        })
    }
}

fn sole_role(entries: &[Entry]) -> Option<Role> {
    let role = entries.first()?.role;
    role.filter(|_| entries.iter().all(|entry| entry.role == role))
}

fn mention_heading(kind: MentionKind, entries: &[Entry], detail: Detail) -> String {
    let place = match kind {
        MentionKind::Text => "in strings and other files",
        MentionKind::Prose => "in docs",
        MentionKind::Comment => "in comments",
        MentionKind::LongerName => "inside longer names",
    };
    let how = if detail == Detail::Total { ": role=\"mention\" lists them." } else { "" };
    format!("{} {place}{how}", counted(entries.len(), "mention"))
}
