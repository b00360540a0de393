//! Which parts and arrows of a level are drawn.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crowfly_analysis::structure::{Arrow, Level, Part};

use crate::picture::canvas::room_for;

pub(super) const LIMITS: [Limits; 3] = [
    Limits { parts: 18, symbols: 15, extra_arrows: 8, heaviest: 8, links: 16, cycles: 3 },
    Limits { parts: 14, symbols: 12, extra_arrows: 5, heaviest: 6, links: 10, cycles: 2 },
    Limits { parts: 10, symbols: 9, extra_arrows: 3, heaviest: 5, links: 6, cycles: 1 },
];
/// How many arrows of its cycle a selected one brings into the picture, with itself.
const MOST_OF_CYCLE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    parts: usize,
    /// Their names are longer than those of folders.
    symbols: usize,
    /// Beyond one for each part. Links and a few cycles come first, and then the heaviest.
    extra_arrows: usize,
    /// Drawn in any case.
    heaviest: usize,
    links: usize,
    cycles: usize,
}

/// Positions in the level.
pub(super) struct Drawn {
    pub(super) parts: BTreeSet<usize>,
    pub(super) arrows: BTreeSet<usize>,
}

impl Drawn {
    /// The selected arrow is always among them.
    pub(super) fn of(level: &Level<'_>, limits: Limits, selected: Option<usize>) -> Self {
        let mut parts = busiest(level, limits);
        let is_within = |it: &Arrow| parts.contains(&it.from) && parts.contains(&it.to);
        let within = Vec::from_iter((0..level.arrows.len()).filter(|&it| is_within(&level.arrows[it])));
        let those = |keep: &dyn Fn(&Arrow) -> bool| {
            Vec::from_iter(within.iter().copied().filter(|&it| keep(&level.arrows[it])))
        };
        // No part looks as if it stood alone for want of room.
        let mut arrows = BTreeSet::from_iter(
            parts.iter().filter_map(|&part| those(&|it| it.from == part || it.to == part).first().copied()),
        );
        arrows.extend(within.iter().take(limits.heaviest));
        arrows.extend(those(&|it| it.medium.is_some()).into_iter().take(limits.links));
        let mut closing = those(&|it| !it.cycle.is_empty() && it.cycle.iter().all(|it| parts.contains(it)));
        closing.sort_by_key(|&it| level.arrows[it].cycle.len());
        for position in closing.into_iter().take(limits.cycles) {
            arrows.extend(with_cycle(level, position));
        }
        for position in those(&|it| it.cycle.is_empty()) {
            arrows.extend((arrows.len() < parts.len() + limits.extra_arrows).then_some(position));
        }
        for position in selected.into_iter().flat_map(|it| with_cycle(level, it)).take(MOST_OF_CYCLE) {
            arrows.insert(position);
            parts.extend([level.arrows[position].from, level.arrows[position].to]);
        }
        Self { parts, arrows }
    }
}

/// All parts if they are few, else those with the most going in and out.
fn busiest(level: &Level<'_>, limits: Limits) -> BTreeSet<usize> {
    let mut traffic = vec![0; level.parts.len()];
    for arrow in &level.arrows {
        traffic[arrow.from] += arrow.weight.total();
        traffic[arrow.to] += arrow.weight.total();
    }
    let mut all = Vec::from_iter(0..level.parts.len());
    all.sort_by_key(|&it| Reverse(traffic[it]));
    let has_symbols = matches!(level.parts.first(), Some(Part::Symbol(_)));
    all.truncate(room_for(all.len(), if has_symbols { limits.symbols } else { limits.parts }));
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
