//! What happens from here on?

use std::collections::{BTreeSet, HashSet};

use crowfly_analysis::calls::Edge;
use crowfly_analysis::flows::{self, Access, Effect, Flow, Step, Target};
use crowfly_analysis::{Verdict, links};
use crowfly_resolve::{FileId, Symbol};
use serde_json::{Value, json};

use super::{MOST_WALKED, json_edge, subjects, text};
use crate::budget::Budget;
use crate::excerpt::{line_at, statement, title};
use crate::inquiry::Inquiry;
use crate::link;
use crate::outline::{describe, resolution};
use crate::page::{Page, Style, counted, some_of};
use crate::suggest::{self, Unknown};
use crate::{Answer, Error, Format, MAX_TOKENS, Question, selector};

/// The most callers of the start, targets of a step and effects of a function that are named.
const MOST_NAMED: usize = 4;
/// The same for the calls of a hop that get no line.
const MOST_ASIDES: usize = 8;
/// In bytes.
const SHORT_OUTCOME: usize = 24;

/// A flow with what leads to it.
struct Story<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    flow: Flow,
    callers: Vec<Edge>,
}

enum Part<'i, 'a> {
    Story(Story<'i, 'a>),
    Choice(&'i str, Vec<Symbol>),
    Unknown(Unknown),
}

pub(crate) fn answer<'i>(inquiry: &'i Inquiry<'_>, selectors: &'i str) -> Result<Answer, Error> {
    if let Format::Diagram(_) = inquiry.request.format {
        return Err(Error::Argument("a flow has no diagram. Ask for the callees at some depth".to_owned()));
    }
    let mut parts = Vec::new();
    for selector in selector::split(selectors)? {
        let symbols = subjects(inquiry, selector);
        let story = |start| {
            let (flow, callers) =
                (flows::from(&inquiry.analysis, start), flows::leading_to(&inquiry.analysis, start));
            Part::Story(Story { inquiry, flow, callers })
        };
        match symbols.len() {
            0 => parts.push(Part::Unknown(Unknown::new(inquiry, selector))),
            count if count == 1 || count <= MOST_WALKED && inquiry.request.format == Format::Json => {
                parts.extend(symbols.into_iter().map(story))
            }
            _ => parts.push(Part::Choice(selector, symbols)),
        }
    }
    let page = match inquiry.request.format {
        Format::Json => json_page(inquiry, &parts),
        _ => inquiry.compose(&parts, |part, budget| match part {
            Part::Story(story) => story.page(budget),
            Part::Choice(selector, symbols) => {
                text::choice(inquiry, selector, symbols, Question::flow, budget)
            }
            Part::Unknown(unknown) => unknown.page(),
        }),
    };
    Ok(Answer::new(page, parts.iter().any(|part| !matches!(part, Part::Unknown(_)))))
}

fn json_page(inquiry: &Inquiry<'_>, parts: &[Part<'_, '_>]) -> Page {
    let (mut stories, mut choices, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Story(story) => stories.push(story),
            Part::Choice(_, symbols) => choices.extend(symbols),
            Part::Unknown(it) => unknown.push(it),
        }
    }
    let longest = stories.iter().map(|it| it.flow.order.len()).chain([choices.len()]).max().unwrap_or(0);
    inquiry.budget.longest(longest, |count| {
        inquiry.json_page(json!({
            "flows": stories.iter().map(|it| it.json(count)).collect::<Value>(),
            "ambiguous": choices.iter().take(count).map(|&&it| describe(inquiry, it)).collect::<Value>(),
            "unknown": suggest::json(unknown.iter().copied()),
        }))
    })
}

/// The hops that a page has, in the order in which the code comes to them.
struct Numbered(Vec<usize>);

impl Numbered {
    fn new(flow: &Flow, count: usize) -> Self {
        let shown = &flow.order[..count.min(flow.order.len())];
        let (mut hops, mut waiting) = (Vec::new(), vec![0]);
        while let Some(position) = waiting.pop() {
            if shown.contains(&position) && !hops.contains(&position) {
                hops.push(position);
                waiting.extend(
                    flow.hops[position].steps.iter().flat_map(|it| &it.targets).rev().map(|it| it.hop),
                );
            }
        }
        Self(hops)
    }

    fn number(&self, hop: usize) -> Option<usize> {
        self.0.iter().position(|&it| it == hop).map(|it| it + 1)
    }
}

impl Story<'_, '_> {
    fn page(&self, budget: Budget) -> Page {
        budget.longest(self.flow.order.len(), |count| self.render(count))
    }

    fn render(&self, count: usize) -> Page {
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
            self.put_steps(hop.symbol, &hop.steps, &numbered, &mut page);
        }
        if self.flow.hops[0].steps.is_empty() {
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

    /// A line for each step that matters, and the names of the other callees.
    fn put_steps(&self, symbol: Symbol, steps: &[Step], numbered: &Numbered, page: &mut Page) {
        let (view, mut asides, mut said) = (self.inquiry.view, Vec::new(), HashSet::new());
        let line_of = |step: &Step| (step.site.file, view.source(step.site.file).line(step.span.start));
        for on_line in steps.chunk_by(|left, right| line_of(left) == line_of(right)) {
            let (main, lesser): (Vec<&Step>, Vec<&Step>) =
                on_line.iter().partition(|it| self.matters(it, numbered));
            asides.extend(
                lesser.iter().map(|it| self.name_in(symbol.file, self.flow.hops[it.targets[0].hop].symbol)),
            );
            let Some(widest) = main.iter().max_by_key(|it| it.span.end) else { continue };
            let (file, line) = line_of(widest);
            if file == symbol.file {
                page.plain("  ").put(Style::Number, line);
            } else {
                page.plain("  ").put(Style::Path, format!("{}:{line}", view.path(file)));
            }
            let (tables, others): (Vec<&Step>, Vec<&Step>) = main
                .iter()
                .partition(|it| it.targets.is_empty() && matches!(it.effect, Some(Effect::Database(..))));
            let mut outcomes = Vec::from_iter(others.iter().map(|it| self.outcome(it, file, numbered)));
            outcomes.extend(self.effects(tables.iter().filter_map(|it| it.effect.as_ref())));
            outcomes.dedup();
            page.plain(format!(" {}", statement(view, file, widest.span)));
            // A second call of the same function needs no second description.
            let outcome = outcomes.join("; ");
            let is_repeated = !said.insert(outcome.clone()) && outcome.len() > SHORT_OUTCOME;
            page.line(Style::Note, if is_repeated { String::new() } else { format!("  -> {outcome}") });
        }
        let mut seen = HashSet::new();
        asides.retain(|it| seen.insert(it.clone()));
        if !asides.is_empty() {
            page.line(Style::Note, format!("  also calls {}", some_of(asides.into_iter(), MOST_ASIDES)));
        }
    }

    fn matters(&self, step: &Step, numbered: &Numbered) -> bool {
        let leads_somewhere =
            |it: &Target| numbered.number(it.hop).is_some() || !self.flow.hops[it.hop].effects.is_empty();
        step.effect.is_some() || step.is_statement || step.targets.iter().any(leads_somewhere)
    }

    /// Where a step leads: `[2] via POST /orders`, `writes orders`, `Cart.total cart.py:12 (reads prices)`.
    fn outcome(&self, step: &Step, from: FileId, numbered: &Numbered) -> String {
        let inquiry = self.inquiry;
        let target = |it: &Target| {
            let hop = &self.flow.hops[it.hop];
            let doubt = if it.verdict == Verdict::Possible { "possibly " } else { "" };
            if let Some(number) = numbered.number(it.hop) {
                return format!("{doubt}[{number}]");
            }
            let place = inquiry.view.place_of(hop.symbol);
            let place =
                if hop.symbol.file == from { format!("line {}", place.line) } else { place.to_string() };
            let effects = self.effects(&hop.effects);
            let effects =
                if effects.is_empty() { String::new() } else { format!(" ({})", effects.join("; ")) };
            format!("{doubt}{} {place}{effects}", self.name_in(from, hop.symbol))
        };
        let targets = some_of(step.targets.iter().map(target), MOST_NAMED);
        match &step.effect {
            Some(Effect::Message(id)) if step.targets.is_empty() => {
                format!("sends {}, with no known receiver here", links::message(&inquiry.analysis, *id))
            }
            Some(Effect::Message(id)) => format!("{targets} {}", link::via(inquiry, *id)),
            _ if step.targets.len() > 1 => format!("one of {targets}"),
            _ => targets,
        }
    }

    /// Within its own file a function needs no owner.
    fn name_in(&self, file: FileId, symbol: Symbol) -> String {
        let name = self.inquiry.view.name(symbol);
        if symbol.file == file && !name.is_empty() { name.to_owned() } else { self.inquiry.name(symbol) }
    }

    /// `sends event Paid`, `writes orders, items`.
    fn effects<'e>(&self, effects: impl IntoIterator<Item = &'e Effect>) -> Vec<String> {
        let (mut texts, mut tables) = (Vec::new(), [BTreeSet::new(), BTreeSet::new()]);
        for effect in effects {
            match effect {
                Effect::Message(id) => {
                    texts.push(format!("sends {}", links::message(&self.inquiry.analysis, *id)))
                }
                Effect::Database(access, table) => {
                    tables[usize::from(*access == Access::Read)]
                        .insert(table.as_deref().unwrap_or("the database"));
                }
            }
        }
        let accessed = ["writes", "reads"].into_iter().zip(tables).filter(|(_, it)| !it.is_empty());
        texts.extend(accessed.map(|(verb, tables)| format!("{verb} {}", Vec::from_iter(tables).join(", "))));
        texts.dedup();
        texts
    }

    fn json(&self, count: usize) -> Value {
        let (inquiry, numbered) = (self.inquiry, Numbered::new(&self.flow, count));
        let target = |it: &Target| {
            let hop = &self.flow.hops[it.hop];
            json!({
                "qualified_name": inquiry.qualified_name(hop.symbol),
                "definition": inquiry.view.place_of(hop.symbol),
                "resolution": resolution(it.verdict),
                "hop": numbered.number(it.hop),
                "effects": self.effects(&hop.effects),
            })
        };
        let step = |it: &Step| {
            let mut value = json!(inquiry.view.place(it.site));
            value["source"] = statement(inquiry.view, it.site.file, it.span).into();
            value["targets"] = it.targets.iter().map(target).collect();
            value["effect"] = self.effects(&it.effect).pop().into();
            if let Some(Effect::Message(id)) = it.effect {
                link::mark(inquiry, id, &mut value);
            }
            value
        };
        let hop = |&position: &usize| {
            let hop = &self.flow.hops[position];
            let mut value = describe(inquiry, hop.symbol);
            value["steps"] = hop.steps.iter().filter(|it| self.matters(it, &numbered)).map(step).collect();
            value
        };
        json!({
            "reached_from": self.callers.iter().take(MOST_NAMED).map(|it| json_edge(inquiry, it)).collect::<Value>(),
            "hops": numbered.0.iter().map(hop).collect::<Value>(),
            "complete": count >= self.flow.order.len() && !self.flow.is_truncated,
        })
    }
}
