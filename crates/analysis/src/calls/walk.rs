//! Following calls outwards from a symbol, one depth at a time.

use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use super::Edge;
use crate::{Analysis, Verdict};

/// The most symbols that a walk expands.
const MOST_EXPANDED: usize = 200;

/// What a walk in one direction found.
#[derive(Debug, Default)]
pub struct Walk {
    /// By depth, verdict, estimate and place.
    pub edges: Vec<Edge>,
    /// Where it stopped at its limit, if it did.
    pub cutoff: Option<Cutoff>,
}

/// Where a walk stopped before the depth that was asked for was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cutoff {
    /// The depth that is incomplete.
    pub depth: u32,
    /// How many symbols were not followed there.
    pub pending: usize,
}

pub(super) fn walk(
    analysis: &Analysis<'_>,
    start: Symbol,
    depth: u32,
    mut step: impl FnMut(Symbol, u32) -> Vec<Edge>,
) -> Walk {
    let mut walk = Walk::default();
    let mut seen = FxHashSet::from_iter([start]);
    let (mut frontier, mut room) = (vec![start], MOST_EXPANDED);
    for level in 1..=depth {
        if frontier.len() > room {
            walk.cutoff = Some(Cutoff { depth: level, pending: frontier.len() - room });
            frontier.truncate(room);
        }
        room -= frontier.len();
        let mut edges: Vec<Edge> = frontier.iter().flat_map(|&symbol| step(symbol, level)).collect();
        edges.sort_by_key(|edge| {
            (
                edge.link.is_some(),
                edge.verdict == Verdict::Possible,
                edge.verdict != Verdict::Exact,
                edge.estimate.order(),
                edge.site,
            )
        });
        let reached = edges.iter().filter(|edge| edge.leads_on()).filter_map(|edge| edge.far);
        frontier = reached.filter(|&it| analysis.view.runs_code(it) && seen.insert(it)).collect();
        walk.edges.append(&mut edges);
        if walk.cutoff.is_some() {
            break;
        }
    }
    walk
}
