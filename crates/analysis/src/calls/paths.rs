//! The shortest call paths from some symbols to others, or where the trail ends.

use crowfly_resolve::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::callbacks::{callback_edges, storing_fields};
use super::edges::{Edge, callees_by_verdict};
use super::indirect::{IndirectCall, Indirection, indirect_calls};
use crate::{Analysis, Bounded, Site, Verdict};

/// The most symbols that a search expands, and the most paths that it gives.
const MOST_EXPANDED: usize = 3000;
const MOST_PATHS: usize = 20;
/// The nearest symbols, among which open ends are looked for.
const MOST_INSPECTED: usize = 200;

/// What a search for paths found.
#[derive(Debug, Default)]
pub struct Paths {
    /// The shortest paths to a goal, the surest first. They have possible calls only if no path is proven.
    pub shortest: Bounded<Vec<Edge>>,
    /// The symbols whose calls were followed, nearest first. If it is truncated, a path may have been missed.
    pub reached: Bounded<Symbol>,
    /// Without a path, the calls behind which one may hide, likeliest first.
    pub open_ends: Bounded<OpenEnd>,
}

/// A call whose target is not known, with the way to it.
#[derive(Debug)]
pub struct OpenEnd {
    /// From a start to the function that makes the call.
    pub chain: Vec<Symbol>,
    /// The call.
    pub call: IndirectCall,
}

/// Looks for a proven path from any of `from` to any of `goals`, and only then for one with unproven calls.
pub fn paths(analysis: &Analysis<'_>, from: &[Symbol], goals: &[Symbol]) -> Paths {
    // What a call of an interface's method runs is its implementations.
    let overriders = from.iter().flat_map(|&it| analysis.overriders(it));
    let mut starts = from.to_vec();
    starts.extend(overriders.filter(|&it| analysis.view.is_ours(it) && !from.contains(&it)));
    let search = best_search(analysis, &starts, goals);
    let open_ends =
        if search.paths.items.is_empty() { search.open_ends(analysis, goals) } else { Bounded::default() };
    Paths { shortest: search.paths, reached: search.reached, open_ends }
}

fn best_search(analysis: &Analysis<'_>, starts: &[Symbol], goals: &[Symbol]) -> Search {
    let mut known = FxHashMap::default();
    let mut proven =
        Search::run(analysis, starts, goals, &mut known, |edge| edge.verdict != Verdict::Possible);
    if !proven.paths.items.is_empty() {
        return proven;
    }
    let linked = Search::run(analysis, starts, goals, &mut known, Edge::leads_on);
    if !linked.paths.items.is_empty() {
        return linked;
    }
    proven = linked;
    for edge in callback_edges(analysis, goals) {
        known.entry(edge.near).or_insert_with(|| callees_by_verdict(analysis, edge.near)).push(edge);
    }
    let guessed = Search::run(analysis, starts, goals, &mut known, |_| true);
    proven.reached.is_truncated |= guessed.reached.is_truncated;
    if guessed.paths.items.is_empty() && proven.reached.items.len() > starts.len() { proven } else { guessed }
}

/// One breadth-first search from the starts.
#[derive(Default)]
struct Search {
    paths: Bounded<Vec<Edge>>,
    reached: Bounded<Symbol>,
    /// The last calls of the shortest paths to each symbol.
    arrivals: FxHashMap<Symbol, Vec<Edge>>,
}

impl Search {
    fn run(
        analysis: &Analysis<'_>,
        starts: &[Symbol],
        goals: &[Symbol],
        known: &mut FxHashMap<Symbol, Vec<Edge>>,
        follows: impl Fn(&Edge) -> bool,
    ) -> Self {
        let mut search = Self::default();
        let (mut frontier, mut seen) = (starts.to_vec(), FxHashSet::from_iter(starts.iter().copied()));
        for depth in 1.. {
            search.reached.is_truncated = search.reached.items.len() + frontier.len() > MOST_EXPANDED;
            if frontier.is_empty() || search.reached.is_truncated {
                break;
            }
            let mut found = Vec::new();
            for &near in &frontier {
                for edge in known
                    .entry(near)
                    .or_insert_with(|| callees_by_verdict(analysis, near))
                    .iter()
                    .filter(|it| follows(it))
                {
                    // A start counts as unseen where it is a goal too, which finds recursion.
                    let Some(far) = edge.far.filter(|far| !seen.contains(far) || goals.contains(far)) else {
                        continue;
                    };
                    let arrivals = search.arrivals.entry(far).or_default();
                    found.extend(arrivals.is_empty().then_some(far));
                    if arrivals.last().is_none_or(|last| last.near != near) {
                        arrivals.push(Edge { depth, ..*edge });
                    }
                }
            }
            search.reached.items.append(&mut frontier);
            let paths =
                found.iter().filter(|it| goals.contains(it)).flat_map(|&it| search.paths_to(it, depth));
            search.paths = Bounded::first(MOST_PATHS, paths.take(MOST_PATHS + 1).collect());
            if !search.paths.items.is_empty() {
                break;
            }
            seen.extend(&found);
            let is_linked = |it: &Symbol| search.arrivals[it].iter().any(|edge| edge.link.is_some());
            frontier = found.into_iter().filter(|it| analysis.view.runs_code(*it) || is_linked(it)).collect();
        }
        search
            .paths
            .items
            .sort_by_key(|path| path.iter().filter(|edge| edge.verdict != Verdict::Exact).count());
        search
    }

    fn paths_to(&self, symbol: Symbol, depth: u32) -> Vec<Vec<Edge>> {
        if depth == 0 {
            return vec![Vec::new()];
        }
        let extended = self.arrivals[&symbol].iter().flat_map(|&edge| {
            self.paths_to(edge.near, depth - 1).into_iter().map(move |path| [path, vec![edge]].concat())
        });
        // One more than is kept shows whether there are more.
        extended.take(MOST_PATHS + 1).collect()
    }

    /// The open ends among what was reached: first those that call what is kept where a goal may be, then
    /// other calls of values, and of each kind the nearest.
    fn open_ends(&self, analysis: &Analysis<'_>, goals: &[Symbol]) -> Bounded<OpenEnd> {
        let (mut ends, mut seen) = (Vec::new(), FxHashSet::default());
        for &symbol in self.reached.items.iter().take(MOST_INSPECTED) {
            let back = std::iter::successors(Some(symbol), |it| Some(self.arrivals.get(it)?[0].near));
            let mut chain: Vec<Symbol> = back.collect();
            chain.reverse();
            let own = indirect_calls(analysis, symbol).into_iter().filter(|it| seen.insert(it.site));
            ends.extend(own.map(|call| OpenEnd { chain: chain.clone(), call }));
        }
        let (view, stores) = (
            analysis.view,
            if ends.is_empty() { FxHashSet::default() } else { storing_fields(analysis, goals) },
        );
        let reads_store = |Site { file, offset }: Site| {
            let line = view.source(file).line_range(view.source(file).line(offset));
            view.references_in(file, line).iter().any(|it| stores.contains(&view.facts(file)[it.name]))
        };
        ends.sort_by_cached_key(|end| (end.call.kind == Indirection::Receiver, !reads_store(end.call.site)));
        Bounded {
            items: ends,
            is_truncated: self.reached.is_truncated || self.reached.items.len() > MOST_INSPECTED,
        }
    }
}
