//! Where the steps of a flow lead, in words.

use std::collections::BTreeSet;

use crowfly_analysis::flows::{Access, Effect, Step, Target};
use crowfly_analysis::{Verdict, links};
use crowfly_resolve::{FileId, Symbol};

use super::{MOST_NAMED, Numbered, Story};
use crate::inquiry::Inquiry;
use crate::link;
use crate::page::some_of;

impl Story<'_, '_> {
    /// The outcomes of the steps of one line.
    pub(super) fn outcomes(&self, steps: &[&Step], numbered: &Numbered) -> String {
        let (tables, others): (Vec<&Step>, Vec<&Step>) = steps
            .iter()
            .partition(|it| it.targets.is_empty() && matches!(it.effect, Some(Effect::Database(..))));
        let mut outcomes = Vec::from_iter(others.iter().map(|it| self.outcome(it, it.site.file, numbered)));
        outcomes.extend(effects(self.inquiry, tables.iter().filter_map(|it| it.effect.as_ref())));
        outcomes.dedup();
        outcomes.join("; ")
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
            let effects = effects(self.inquiry, &hop.effects);
            let effects =
                if effects.is_empty() { String::new() } else { format!(" ({})", effects.join("; ")) };
            format!("{doubt}{} {place}{effects}", self.name_in(from, hop.symbol))
        };
        let targets = some_of(step.targets.iter().map(target), MOST_NAMED);
        match step.effect.as_ref().and_then(Effect::message) {
            Some(id) if step.targets.is_empty() => {
                format!("sends {}, with no known receiver here", links::message(&inquiry.analysis, id))
            }
            Some(id) => format!("{targets} {}", link::via(inquiry, id)),
            _ if step.targets.len() > 1 => format!("one of {targets}"),
            _ => targets,
        }
    }

    /// Within its own file a function needs no owner.
    pub(super) fn name_in(&self, file: FileId, symbol: Symbol) -> String {
        let name = self.inquiry.view.name(symbol);
        if symbol.file == file && !name.is_empty() { name.to_owned() } else { self.inquiry.name(symbol) }
    }
}

/// `sends event Paid`, `writes orders, items`.
pub(crate) fn effects<'e>(
    inquiry: &Inquiry<'_>,
    effects: impl IntoIterator<Item = &'e Effect>,
) -> Vec<String> {
    let (mut texts, mut tables) = (Vec::new(), [BTreeSet::new(), BTreeSet::new()]);
    for effect in effects {
        match effect {
            Effect::Message(id) | Effect::Request(id) => {
                texts.push(format!("sends {}", links::message(&inquiry.analysis, *id)))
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
