//! Which hops of a flow matter most.
//!
//! Going from a hop to a callee has a cost, and hops are taken cheapest first. The way to a write or a
//! message costs least. A read is the point where nothing is changed, and else an aside. A callee that is
//! named after its caller costs little, as the layers of one operation are named so.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use heck::ToSnakeCase;

use super::{Access, Effect, Hop, Step};
use crate::{Analysis, Verdict};

const OF_LAYER: u32 = 1;
const OF_CHANGE: u32 = 4;
const OF_READ: u32 = 7;
const OF_STATEMENT: u32 = 9;
/// A request that only reads, in a flow that changes something.
const OF_ASIDE: u32 = 18;
/// What a guess adds.
const OF_DOUBT: u32 = 6;
/// A hop that costs more to reach is no part of the story.
const MOST_COST: u32 = 20;

pub(super) fn of(analysis: &Analysis<'_>, hops: &[Hop]) -> Vec<usize> {
    let (mut order, mut is_taken) = (Vec::new(), vec![false; hops.len()]);
    let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((spent, position))) = waiting.pop().filter(|it| it.0.0 <= MOST_COST) {
        let hop = &hops[position];
        if std::mem::replace(&mut is_taken[position], true) {
            continue;
        }
        order.push(position);
        for step in &hop.steps {
            // Every receiver of a message runs. Of a method's implementations, one shows the way.
            let count = if step.effect.is_some() { step.targets.len() } else { 1 };
            for target in step.targets.iter().take(count) {
                let doubt =
                    if target.verdict == Verdict::Possible && step.effect.is_none() { OF_DOUBT } else { 0 };
                let cost = cost(analysis, &hops[0], hop, step, &hops[target.hop]);
                waiting.extend(cost.map(|it| Reverse((spent + it + doubt, target.hop))));
            }
        }
    }
    order
}

/// None for a callee that is worth no more than its name.
fn cost(analysis: &Analysis<'_>, start: &Hop, caller: &Hop, step: &Step, callee: &Hop) -> Option<u32> {
    let words = |hop: &Hop| {
        let name = analysis.view.name(hop.symbol).to_snake_case();
        BTreeSet::from_iter(name.split('_').map(|it| it.trim_end_matches('s').to_owned()))
    };
    let (own, other) = (words(caller), words(callee));
    let is_layer = caller.steps.len() == 1 || own.intersection(&other).count() >= own.len().min(2);
    let has_lines = !callee.effects.is_empty() || callee.steps.iter().any(|it| it.is_statement);
    if changes(callee) {
        Some(if is_layer || step.effect.is_some() { OF_LAYER } else { OF_CHANGE })
    } else if step.effect.is_some() {
        Some(if changes(start) && !callee.effects.is_empty() { OF_ASIDE } else { OF_CHANGE })
    } else if is_layer && has_lines && !changes(caller) {
        Some(OF_LAYER)
    } else if !callee.effects.is_empty() && !changes(start) {
        Some(OF_READ)
    } else if step.is_statement || start.effects.is_empty() && !callee.steps.is_empty() {
        Some(OF_STATEMENT)
    } else {
        None
    }
}

pub(super) fn changes(hop: &Hop) -> bool {
    matches!(hop.effects.first(), Some(Effect::Message(_) | Effect::Database(Access::Write, _)))
}
