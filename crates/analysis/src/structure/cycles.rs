//! Which arrows close a cycle.
//!
//! In many projects nearly every folder lies on some cycle, so to mark them all would say nothing. The arrows are
//! instead added from the heaviest down, and one whose target already leads to its source is marked. Without the
//! marked arrows there is no cycle, and they are the cheapest to remove.

use std::collections::VecDeque;

use super::Arrow;

/// Sets [`Arrow::cycle`] on proven arrows, which come heaviest first.
pub(super) fn mark(part_count: usize, arrows: &mut [Arrow]) {
    let mut targets = vec![Vec::new(); part_count];
    for arrow in arrows.iter_mut().filter(|it| it.weight.proven > 0) {
        match shortest_way(&targets, arrow.to, arrow.from) {
            Some(way) => arrow.cycle = way,
            None => targets[arrow.from].push(arrow.to),
        }
    }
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
