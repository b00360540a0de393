//! The last round for a question about behaviour: functions that call each other, and together have its words.

use crowfly_resolve::Symbol;
use rustc_hash::FxHashMap;

use super::Candidate;
use super::neighbours::Connection;

/// What a function gains of a neighbour's score, and again of the geometric mean of both their scores.
const NEIGHBOUR_GAIN: f32 = 0.2;
const MUTUAL_GAIN: f32 = 0.2;
/// What the second and third best neighbour count for. No more do, so that a hub does not become the answer.
const FURTHER_NEIGHBOURS: f32 = 0.3;
/// What a candidate gains by a connection to a better one, and by having only words that the better ones lack.
const CHAIN_GAIN: f32 = 0.2;
const NOVELTY_GAIN: f32 = 0.25;
/// How many places are filled one by one.
const CHOSEN: usize = 16;

/// Adds to each candidate's score a share of those of its best neighbours.
pub(super) fn propagate(ranked: &mut [Candidate], connections: &[Connection]) {
    let scores = FxHashMap::from_iter(ranked.iter().map(|it| (it.canonical, it.score)));
    let mut gains: FxHashMap<Symbol, Vec<f32>> = FxHashMap::default();
    for it in connections {
        for (near, far) in [(it.from, it.to), (it.to, it.from)] {
            let [own, other] = [near, far].map(|it| scores.get(&it).copied().unwrap_or_default());
            let gain = NEIGHBOUR_GAIN * other + MUTUAL_GAIN * (own * other).sqrt();
            gains.entry(near).or_default().push(it.strength * gain);
        }
    }
    for candidate in ranked {
        let Some(gains) = gains.get_mut(&candidate.canonical) else { continue };
        gains.sort_by(|left, right| right.total_cmp(left));
        candidate.score += gains
            .iter()
            .zip([1.0, FURTHER_NEIGHBOURS, FURTHER_NEIGHBOURS])
            .map(|(gain, share)| gain * share)
            .sum::<f32>();
    }
}

/// Fills the first places one by one, each with the candidate that adds most to those before it.
pub(super) fn choose(ranked: &mut [Candidate], connections: &[Connection]) {
    let (mut covered, mut chained) = (0_u64, FxHashMap::<Symbol, f32>::default());
    for place in 0..ranked.len().min(CHOSEN) {
        let value = |it: &Candidate| {
            let novelty = (it.terms & !covered).count_ones() as f32 / it.terms.count_ones().max(1) as f32;
            let chain = chained.get(&it.canonical).copied().unwrap_or_default();
            it.score * (1.0 + CHAIN_GAIN * chain) * (1.0 + NOVELTY_GAIN * novelty)
        };
        let best = (place..ranked.len())
            .rev()
            .max_by(|&left, &right| value(&ranked[left]).total_cmp(&value(&ranked[right])));
        ranked[place..=best.unwrap_or(place)].rotate_right(1);
        let chosen = &ranked[place];
        covered |= chosen.terms;
        for it in connections.iter().filter(|it| [it.from, it.to].contains(&chosen.canonical)) {
            let known = chained.entry(if it.from == chosen.canonical { it.to } else { it.from }).or_default();
            *known = known.max(it.strength);
        }
    }
}
