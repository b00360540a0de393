//! Candidates arranged as the flows that they belong to.

use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use super::{Candidate, Connection};

/// A candidate's place in a [group](groups).
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The candidate.
    pub symbol: Symbol,
    /// How many calls below the head of its group it is.
    pub depth: usize,
    /// What leads to it from the member above; none for a head.
    pub reached_by: Option<Connection>,
}

/// Some candidates by what connects them, the group of the best first. Within one, each caller is followed
/// by what it runs, and the way to the group's best member comes first.
pub fn groups(candidates: &[Candidate], connections: &[Connection]) -> Vec<Vec<Member>> {
    let rank = |symbol: Symbol| candidates.iter().position(|it| it.canonical == symbol);
    let mut edges =
        Vec::from_iter(connections.iter().filter_map(|it| Some((rank(it.from)?, rank(it.to)?, *it))));
    edges.sort_by_key(|&(from, to, _)| (from, to));
    let (mut groups, mut seen) = (Vec::new(), FxHashSet::default());
    for best in 0..candidates.len() {
        if seen.contains(&best) {
            continue;
        }
        let mut way = vec![best];
        while let Some(&(caller, ..)) = edges.iter().find(|(from, to, it)| {
            it.is_proven && way.last() == Some(to) && !way.contains(from) && !seen.contains(from)
        }) {
            way.push(caller);
        }
        let (mut group, mut waiting) = (Vec::new(), vec![(way[way.len() - 1], 0, None)]);
        while let Some((position, depth, reached_by)) = waiting.pop() {
            if seen.insert(position) {
                group.push(Member { symbol: candidates[position].symbol, depth, reached_by });
                let mut onward = Vec::from_iter(edges.iter().filter(|it| it.0 == position));
                onward.sort_by_key(|it| !way.contains(&it.1));
                waiting.extend(onward.into_iter().rev().map(|&(_, to, it)| (to, depth + 1, Some(it))));
            }
        }
        groups.push(group);
    }
    groups
}
