//! A flow as text. The budget goes first to hops, and what is left to more of their source.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crowfly_analysis::Site;
use crowfly_analysis::flows::{Hop, Step};

use super::{MOST_NAMED, Numbered, Story, lines};
use crate::budget::Budget;
use crate::excerpt::{line_at, source_line, statement, title};
use crate::page::{Page, Style, counted, some_of};
use crate::{MAX_TOKENS, link};

/// The most callees of a hop that are named without their lines.
const MOST_ASIDES: usize = 8;
/// A longer outcome is given only once in a hop. In bytes.
const SHORT_OUTCOME: usize = 24;

impl Story<'_, '_> {
    pub(crate) fn page(&self, budget: Budget) -> Page {
        let (hops, order) = (&self.flow.hops, &self.flow.order);
        // A layer that only hands on has nothing more to show.
        let has_more = |&it: &usize| {
            it == 0
                || hops[it].steps.len() != 1
                || hops[it].steps[0].effect.is_some()
                || hops[it].effects.is_empty()
        };
        let fuller = Vec::from_iter(order.iter().copied().filter(has_more));
        budget.longest(order.len() + fuller.len(), |count| {
            self.render(count.min(order.len()), &fuller[..count.saturating_sub(order.len())])
        })
    }

    fn render(&self, count: usize, fuller: &[usize]) -> Page {
        let (inquiry, mut page) = (self.inquiry, Page::default());
        let (start, numbered) = (self.flow.hops[0].symbol, Numbered::new(&self.flow, count));
        title(inquiry, start, page.put(Style::Heading, "Flow from "));
        page.end_line();
        link::put_inboxes(inquiry, start, &mut page);
        self.put_callers(&mut page);
        page.end_line();
        for (index, &position) in numbered.0.iter().enumerate() {
            let hop = &self.flow.hops[position];
            let lines = inquiry.view.lines_of(hop.symbol);
            page.plain(format!("[{}] ", index + 1)).put(Style::Name, inquiry.name(hop.symbol)).plain("  ");
            page.line(
                Style::Path,
                format!("{}:{}-{}", inquiry.view.path(hop.symbol.file), lines.first, lines.last),
            );
            self.put_hop(hop, &numbered, fuller.contains(&position), &mut page);
        }
        if self.flow.hops[0].steps.is_empty() && fuller.is_empty() {
            page.line(
                Style::Note,
                "It calls no known function of the project, other than accessors and logging.",
            );
        }
        if count < self.flow.order.len() {
            let hops = counted(self.flow.order.len() - count, "lesser hop");
            let remedy =
                if inquiry.request.max_tokens < Some(MAX_TOKENS) { ", or raise max_tokens" } else { "" };
            page.line(
                Style::Note,
                format!("Not opened: {hops}. Ask for the flow of any function above{remedy}."),
            );
        }
        if self.flow.is_truncated {
            page.line(
                Style::Note,
                "The farthest functions were not read, so more effects may lie behind those above.",
            );
        }
        page
    }

    fn put_callers(&self, page: &mut Page) {
        let inquiry = self.inquiry;
        for edge in self.callers.iter().take(MOST_NAMED) {
            let caller = edge.far.map(|it| inquiry.name(it)).unwrap_or_default();
            page.plain(format!("{} is reached from ", inquiry.name(edge.near)))
                .put(Style::Name, caller)
                .plain("  ");
            page.put(Style::Path, inquiry.view.place(edge.site)).plain(link::way(inquiry, edge));
            page.plain(": ").line(Style::Plain, line_at(inquiry.view, edge.site));
        }
        if self.callers.len() > MOST_NAMED {
            page.line(Style::Note, format!("and from {} more.", self.callers.len() - MOST_NAMED));
        }
    }

    /// The lines of the steps that matter, and if `is_fuller` those around them.
    fn put_hop(&self, hop: &Hop, numbered: &Numbered, is_fuller: bool, page: &mut Page) {
        let (view, own) = (self.inquiry.view, hop.symbol.file);
        let (main, lesser): (Vec<&Step>, Vec<&Step>) =
            hop.steps.iter().partition(|it| self.matters(it, numbered));
        let mut rows: BTreeMap<_, Vec<&Step>> = BTreeMap::new();
        for step in main {
            rows.entry((step.site.file, view.source(step.site.file).line(step.span.start)))
                .or_default()
                .push(step);
        }
        let span = view.definition(hop.symbol).span;
        let marks =
            self.marks.range(Site { file: own, offset: span.start }..Site { file: own, offset: span.end });
        let chosen =
            rows.keys().filter(|it| it.0 == own).map(|it| it.1).chain(marks.map(|&it| view.place(it).line));
        let more =
            if is_fuller { lines::around(view, hop.symbol, &Vec::from_iter(chosen)) } else { Vec::new() };
        more.iter().for_each(|&line| _ = rows.entry((own, line)).or_default());
        // Closing braces are left out, so indentation alone shows the blocks.
        let indents = BTreeSet::from_iter(rows.keys().map(|&(file, line)| lines::indent(view, file, line)));
        let (mut said, mut joined) = (HashSet::new(), None);
        for (&(file, line), steps) in &rows {
            let widest = steps.iter().max_by_key(|it| it.span.end);
            if widest.is_none() && joined >= Some((file, line)) {
                continue;
            }
            if file == own {
                page.plain("  ").put(Style::Number, line);
            } else {
                page.plain("  ").put(Style::Path, format!("{}:{line}", view.path(file)));
            }
            if is_fuller {
                page.plain(" ".repeat(indents.range(..lines::indent(view, file, line)).count()));
            }
            let Some(widest) = widest else {
                page.line(Style::Plain, format!(" {}", source_line(view, file, line).trim()));
                continue;
            };
            let span = lines::statement_span(view, file, widest.span);
            joined = Some((file, view.source(file).line(span.end.saturating_sub(1))));
            page.plain(format!(" {}", statement(view, file, span)));
            let outcome = self.outcomes(steps, numbered);
            let is_repeated = !said.insert(outcome.clone()) && outcome.len() > SHORT_OUTCOME;
            page.line(Style::Note, if is_repeated { String::new() } else { format!("  -> {outcome}") });
        }
        let unseen = lesser.iter().filter(|it| !rows.contains_key(&(it.site.file, view.place(it.site).line)));
        let mut asides =
            Vec::from_iter(unseen.map(|it| self.name_in(own, self.flow.hops[it.targets[0].hop].symbol)));
        asides.retain(|it| said.insert(it.clone()));
        if !asides.is_empty() {
            page.line(Style::Note, format!("  also calls {}", some_of(asides.into_iter(), MOST_ASIDES)));
        }
    }
}
