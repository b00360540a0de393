//! Which hops of a flow matter most.
//!
//! Going from a hop to a callee has a cost, and hops are taken cheapest first. The way to a write or a
//! message costs least. So does a callee that is named after its caller, as the layers of one operation are.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use heck::ToSnakeCase;

use super::{Access, Effect, Hop, Step};
use crate::{Analysis, Verdict};

const OF_CHANGE: u32 = 2;
const OF_STATEMENT: u32 = 6;
const OF_READ: u32 = 8;
const OF_HELPER: u32 = 16;
/// What a guess adds, and each further implementation of one method.
const OF_DOUBT: u32 = 10;
/// A hop that costs more to reach is no part of the story.
const MOST_COST: u32 = 26;

pub(super) fn of(analysis: &Analysis<'_>, hops: &[Hop]) -> Vec<usize> {
    let words = |hop: &Hop| {
        let name = analysis.view.name(hop.symbol).to_snake_case();
        BTreeSet::from_iter(name.split('_').map(|it| it.trim_end_matches('s').to_owned()))
    };
    let (mut order, mut is_taken) = (Vec::new(), vec![false; hops.len()]);
    let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((cost, position))) = waiting.pop().filter(|it| it.0.0 <= MOST_COST) {
        let hop = &hops[position];
        if std::mem::replace(&mut is_taken[position], true) || hop.steps.is_empty() && position > 0 {
            continue;
        }
        order.push(position);
        let own = words(hop);
        for step in &hop.steps {
            for (rank, target) in step.targets.iter().enumerate() {
                let callee = &hops[target.hop];
                let shared = words(callee).intersection(&own).count();
                let is_alike = shared > 1 || shared == 1 && own.len() == 1;
                let base = if is_alike || hop.steps.len() == 1 {
                    cost_of(step, callee) / 4
                } else {
                    cost_of(step, callee)
                };
                let is_doubtful = step.effect.is_none() && (target.verdict == Verdict::Possible || rank > 0);
                waiting.push(Reverse((cost + base + if is_doubtful { OF_DOUBT } else { 0 }, target.hop)));
            }
        }
    }
    order
}

fn cost_of(step: &Step, callee: &Hop) -> u32 {
    match step.effect.as_ref().or(callee.effects.first()) {
        Some(Effect::Message(_) | Effect::Database(Access::Write, _)) => OF_CHANGE,
        _ if step.is_statement => OF_STATEMENT,
        Some(Effect::Database(Access::Read, _)) => OF_READ,
        None => OF_HELPER,
    }
}
