//! Which parts and arrows of a level are drawn.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crowfly_analysis::structure::{Arrow, Level, Part};

use crate::picture::canvas::room_for;

const MOST_PARTS: usize = 18;
/// Their names are longer than those of folders.
const MOST_SYMBOLS: usize = 13;
/// Beyond one arrow for each part there are this many more: first links, then a few cycles, then the heaviest.
const EXTRA_ARROWS: usize = 8;
const MOST_LINKS: usize = 16;
const MOST_CYCLES: usize = 3;

/// Positions in the level.
pub(super) struct Drawn {
    pub(super) parts: BTreeSet<usize>,
    pub(super) arrows: BTreeSet<usize>,
}

impl Drawn {
    /// The selected arrow is always among them.
    pub(super) fn of(level: &Level<'_>, selected: Option<usize>) -> Self {
        let mut parts = busiest(level);
        let is_within = |it: &Arrow| parts.contains(&it.from) && parts.contains(&it.to);
        let within = Vec::from_iter((0..level.arrows.len()).filter(|&it| is_within(&level.arrows[it])));
        let those = |keep: &dyn Fn(&Arrow) -> bool| {
            Vec::from_iter(within.iter().copied().filter(|&it| keep(&level.arrows[it])))
        };
        // No part looks as if it stood alone for want of room.
        let mut arrows = BTreeSet::from_iter(
            parts.iter().filter_map(|&part| those(&|it| it.from == part || it.to == part).first().copied()),
        );
        arrows.extend(those(&|it| it.medium.is_some()).into_iter().take(MOST_LINKS));
        let mut closing = those(&|it| !it.cycle.is_empty() && it.cycle.iter().all(|it| parts.contains(it)));
        closing.sort_by_key(|&it| level.arrows[it].cycle.len());
        for position in closing.into_iter().take(MOST_CYCLES) {
            arrows.extend(with_cycle(level, position));
        }
        for position in those(&|it| it.cycle.is_empty()) {
            arrows.extend((arrows.len() < parts.len() + EXTRA_ARROWS).then_some(position));
        }
        for position in selected.into_iter().flat_map(|it| with_cycle(level, it)).take(EXTRA_ARROWS / 2) {
            arrows.insert(position);
            parts.extend([level.arrows[position].from, level.arrows[position].to]);
        }
        Self { parts, arrows }
    }
}

/// All parts if they are few, else those with the most going in and out.
fn busiest(level: &Level<'_>) -> BTreeSet<usize> {
    let mut traffic = vec![0; level.parts.len()];
    for arrow in &level.arrows {
        traffic[arrow.from] += arrow.weight.total();
        traffic[arrow.to] += arrow.weight.total();
    }
    let mut all = Vec::from_iter(0..level.parts.len());
    all.sort_by_key(|&it| Reverse(traffic[it]));
    let has_symbols = matches!(level.parts.first(), Some(Part::Symbol(_)));
    all.truncate(room_for(all.len(), if has_symbols { MOST_SYMBOLS } else { MOST_PARTS }));
    all.into_iter().collect()
}

/// An arrow, and the others of the cycle that it closes.
fn with_cycle(level: &Level<'_>, position: usize) -> impl Iterator<Item = usize> {
    let between = move |pair: &[usize]| {
        level.arrows.iter().position(|it| {
            [it.from, it.to] == pair && it.medium.is_some() == level.arrows[position].medium.is_some()
        })
    };
    [position].into_iter().chain(level.arrows[position].cycle.windows(2).filter_map(between))
}
