//! What happens from here on?

mod json;
mod lines;
mod outcomes;
mod text;

use std::collections::BTreeSet;

use crowfly_analysis::Site;
use crowfly_analysis::calls::Edge;
use crowfly_analysis::flows::{self, Flow, Step, Target};
use crowfly_resolve::Symbol;

pub(crate) use self::outcomes::effects;
use crate::callers::{choice, subjects};
use crate::inquiry::Inquiry;
use crate::suggest::Unknown;
use crate::{Answer, Error, Format, Question, selector};

/// The most callers of the start, and targets of a step, that are named.
const MOST_NAMED: usize = 4;
/// More matches than this are not taken for the layers of one operation.
pub(crate) const MOST_LAYERS: usize = 8;

/// A flow with what leads to it.
pub(crate) struct Story<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    pub(crate) flow: Flow,
    callers: Vec<Edge>,
    /// Places whose lines are shown too, where there is room.
    pub(crate) marks: BTreeSet<Site>,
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
    let part = |selector| match subjects(inquiry, selector) {
        symbols if symbols.is_empty() => Part::Unknown(Unknown::new(inquiry, selector)),
        symbols => match (symbols.len() <= MOST_LAYERS)
            .then(|| flows::through_all(&inquiry.analysis, &symbols))
            .flatten()
        {
            Some(flow) => Part::Story(Story::new(inquiry, flow)),
            None => Part::Choice(selector, symbols),
        },
    };
    let parts = Vec::from_iter(selector::split(selectors)?.into_iter().map(part));
    let page = match inquiry.request.format {
        Format::Json => json::page(inquiry, &parts),
        _ => inquiry.compose(&parts, |part, budget| match part {
            Part::Story(story) => story.page(budget),
            Part::Choice(selector, symbols) => choice(inquiry, selector, symbols, Question::flow, budget),
            Part::Unknown(unknown) => unknown.page(),
        }),
    };
    Ok(Answer::new(page, parts.iter().any(|part| !matches!(part, Part::Unknown(_)))))
}

impl<'i, 'a> Story<'i, 'a> {
    pub(crate) fn new(inquiry: &'i Inquiry<'a>, flow: Flow) -> Self {
        let callers = flows::leading_to(&inquiry.analysis, flow.hops[0].symbol);
        Self { inquiry, flow, callers, marks: BTreeSet::new() }
    }

    fn matters(&self, step: &Step, numbered: &Numbered) -> bool {
        let leads_somewhere =
            |it: &Target| numbered.number(it.hop).is_some() || !self.flow.hops[it.hop].effects.is_empty();
        step.effect.is_some() || step.is_statement || step.targets.iter().any(leads_somewhere)
    }
}

/// The hops that a page has, in the order in which the code comes to them.
pub(crate) struct Numbered(pub(crate) Vec<usize>);

impl Numbered {
    pub(crate) fn new(flow: &Flow, count: usize) -> Self {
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
