//! Which hops of a flow matter most.
//!
//! Going from a hop to a callee has a cost, and hops are taken cheapest first. The way to a write or a
//! message costs least. A read is the point where nothing is changed, and else an aside. A callee that is
//! named after its caller costs little, as the layers of one operation are named so.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use heck::ToSnakeCase;

use super::{Access, Effect, Hop, Step, Target};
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
/// The most calls within one flow of a function that is a part of it.
const MOST_CALLS: usize = 2;

pub(super) fn of(analysis: &Analysis<'_>, hops: &[Hop]) -> Vec<usize> {
    let (mut order, mut is_taken) = (Vec::new(), vec![false; hops.len()]);
    let name = |it: &Target| analysis.resolver.display_name(hops[it.hop].symbol);
    let mut calls = vec![0; hops.len()];
    hops.iter().flat_map(|it| &it.steps).flat_map(|it| &it.targets).for_each(|it| calls[it.hop] += 1);
    let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((spent, position))) = waiting.pop().filter(|it| it.0.0 <= MOST_COST) {
        let hop = &hops[position];
        if std::mem::replace(&mut is_taken[position], true) {
            continue;
        }
        order.push(position);
        for step in &hop.steps {
            for (rank, target) in step.targets.iter().enumerate() {
                let (callee, is_call) = (&hops[target.hop], step.effect.is_none());
                // Every receiver of a message runs. Of the drivers of one database, one shows the way.
                let is_alike = |it: &Target| {
                    hops[it.hop].effects.first() == callee.effects.first() && name(it) == name(target)
                };
                if is_call && step.targets[..rank].iter().any(is_alike)
                    || is_call && rank > 0 && !changes(callee)
                {
                    continue;
                }
                // What is called all over and has no effect is a utility.
                if is_call && callee.effects.is_empty() && calls[target.hop] > MOST_CALLS {
                    continue;
                }
                let doubt = if target.verdict == Verdict::Possible && is_call { OF_DOUBT } else { 0 };
                let cost = cost(analysis, &hops[0], hop, step, callee);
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
