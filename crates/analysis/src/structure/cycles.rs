//! Which arrows close a cycle.
//!
//! In many projects nearly every folder lies on some cycle, so to mark them all would say nothing. The arrows are
//! instead added from the heaviest down, and one whose target already leads to its source is marked. Without the
//! marked arrows there is no cycle, and they are the cheapest to remove.

use std::collections::VecDeque;

use super::Arrow;

/// Sets [`Arrow::cycle`] and [`Arrow::is_backward`] on arrows that come heaviest first.
pub(super) fn mark(part_count: usize, arrows: &mut [Arrow]) {
    let graph = || vec![Vec::new(); part_count];
    // To send to code that uses one's types is no cycle, so uses and links each have a graph of their own.
    let (mut all, mut uses, mut links) = (graph(), graph(), graph());
    for arrow in arrows {
        arrow.is_backward = add(&mut all, arrow).is_some();
        if arrow.weight.proven > 0 {
            arrow.cycle =
                add(if arrow.medium.is_some() { &mut links } else { &mut uses }, arrow).unwrap_or_default();
        }
    }
}

/// Gives the way back instead, if there is one.
fn add(targets: &mut [Vec<usize>], arrow: &Arrow) -> Option<Vec<usize>> {
    let way = shortest_way(targets, arrow.to, arrow.from);
    targets[arrow.from].extend(way.is_none().then_some(arrow.to));
    way
}

fn shortest_way(targets: &[Vec<usize>], start: usize, goal: usize) -> Option<Vec<usize>> {
    let (mut previous, mut waiting) = (vec![None; targets.len()], VecDeque::from([start]));
    while let Some(part) = waiting.pop_front() {
        if part == goal {
            let mut way = Vec::from_iter(std::iter::successors(Some(goal), |&it| previous[it]));
            way.reverse();
            return Some(way);
        }
        for &next in &targets[part] {
            if previous[next].is_none() {
                previous[next] = Some(part);
                waiting.push_back(next);
            }
        }
    }
    None
}
