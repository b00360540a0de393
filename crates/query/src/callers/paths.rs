//! The shortest call paths from some symbols to others, or where the trail ends.

use crowfly_facts::{Kind, Role};
use crowfly_resolve::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::open_ends::{Opening, open_ends};
use super::walk::{self, Edge, Link, LooseEnds};
use crate::brackets::bracketed;
use crate::hits::Reach;
use crate::inquiry::Inquiry;
use crate::usage::{Search, Site};

/// The most symbols that a search expands, and the most paths that it gives.
const MOST_EXPANDED: usize = 3000;
const MOST_PATHS: usize = 20;
/// The nearest symbols, among which open ends are looked for.
const MOST_INSPECTED: usize = 200;
/// The most functions that are read for where they store a function.
const MOST_STORING: usize = 12;
/// How far back the call that a function is passed to may start, in references.
const LONGEST_CALL: usize = 32;

/// What a search from the starts reached.
#[derive(Default)]
pub(super) struct Trail {
    /// The shortest paths to a goal; empty if none was reached.
    pub(super) paths: Vec<Vec<Edge>>,
    /// Nearest first.
    pub(super) reached: Vec<Symbol>,
    /// The last calls of the shortest paths to each symbol.
    arrivals: FxHashMap<Symbol, Vec<Edge>>,
    pub(super) is_capped: bool,
}

/// A call whose target is not known, with the way to it.
pub(super) struct End {
    pub(super) chain: Vec<Symbol>,
    pub(super) site: Site,
    pub(super) opening: Opening,
}

/// Looks for a proven path first, and only then for one with unproven calls.
pub(super) fn find(inquiry: &Inquiry<'_>, starts: &[Symbol], goals: &[Symbol]) -> Trail {
    let mut known = FxHashMap::default();
    let proven = Trail::search(inquiry, starts, goals, &mut known, |edge| edge.link != Link::Possible);
    if !proven.paths.is_empty() {
        return proven;
    }
    for edge in callbacks(inquiry, goals) {
        known.entry(edge.near).or_insert_with(|| calls(inquiry, edge.near)).push(edge);
    }
    let guessed = Trail::search(inquiry, starts, goals, &mut known, |_| true);
    if guessed.paths.is_empty() && proven.reached.len() > starts.len() { proven } else { guessed }
}

fn calls(inquiry: &Inquiry<'_>, near: Symbol) -> Vec<Edge> {
    let mut edges = walk::callees(inquiry, near, 0, &mut LooseEnds::default());
    edges.sort_by_key(|edge| (edge.link, edge.role != Role::Call));
    edges
}

/// Each function that a goal is handed to, as an argument or by a decorator, with that goal.
fn takers(inquiry: &Inquiry<'_>, goals: &[Symbol]) -> Vec<(Symbol, Symbol)> {
    let (view, mut takers) = (inquiry.view, Vec::new());
    let usage = Search::new(inquiry, Reach::References).usage(goals);
    for (&goal, uses) in goals.iter().zip(usage.exact) {
        let passing = uses.iter().filter(|it| it.role == Role::Read).filter_map(|it| {
            let Site { file, offset } = it.site;
            let before = view.references_in(file, 0..offset as usize).iter().rev().take(LONGEST_CALL);
            let around = before.filter(|it| it.role == Role::Call).find(|it| {
                let brackets = bracketed(view, file, it.offset as usize + view.facts(file)[it.name].len());
                brackets.is_some_and(|brackets| brackets.end > offset as usize)
            });
            Some((file, around?))
        });
        let head = view.references_in(
            goal.file,
            view.definition(goal).span.start as usize..view.definition(goal).offset as usize,
        );
        let decorating = head.iter().filter(|it| it.role == Role::Call).map(|it| (goal.file, it));
        takers.extend(
            passing
                .chain(decorating)
                .filter_map(|(file, call)| Some((inquiry.sole_target(file, call)?.0, goal))),
        );
    }
    takers.sort_unstable();
    takers.dedup();
    takers
}

/// An edge to a goal from each function that is handed it and calls a parameter.
fn callbacks(inquiry: &Inquiry<'_>, goals: &[Symbol]) -> Vec<Edge> {
    let edge = |(near, goal)| {
        let (site, _) = open_ends(inquiry, near).into_iter().find(|(_, it)| *it == Opening::Parameter)?;
        Some(Edge { depth: 0, link: Link::Possible, site, role: Role::Call, near, far: Some(goal) })
    };
    takers(inquiry, goals).into_iter().filter_map(edge).collect()
}

/// The names of the fields in which the goals may be kept: those that their takers touch, or have others touch.
fn stores<'a>(inquiry: &Inquiry<'a>, goals: &[Symbol]) -> FxHashSet<&'a str> {
    let (view, mut names) = (inquiry.view, FxHashSet::default());
    let mut functions: Vec<Symbol> = takers(inquiry, goals).into_iter().map(|(taker, _)| taker).collect();
    for position in 0..MOST_STORING {
        let Some(&function) = functions.get(position) else { break };
        for reference in view.references_in(function.file, view.definition(function).span.range()) {
            let field = inquiry
                .sole_target(function.file, reference)
                .filter(|&(it, _)| view.definition(it).kind == Kind::Field);
            names.extend(field.map(|(it, _)| view.name(it)));
        }
        for callee in calls(inquiry, function).into_iter().filter_map(|it| it.far) {
            if walk::has_calls(inquiry, callee) && !functions.contains(&callee) {
                functions.push(callee);
            }
        }
    }
    names
}

impl Trail {
    fn search(
        inquiry: &Inquiry<'_>,
        starts: &[Symbol],
        goals: &[Symbol],
        known: &mut FxHashMap<Symbol, Vec<Edge>>,
        follows: impl Fn(&Edge) -> bool,
    ) -> Self {
        let mut trail = Self::default();
        let (mut frontier, mut seen) = (starts.to_vec(), FxHashSet::from_iter(starts.iter().copied()));
        for depth in 1.. {
            trail.is_capped = trail.reached.len() + frontier.len() > MOST_EXPANDED;
            if frontier.is_empty() || trail.is_capped {
                break;
            }
            let mut found = Vec::new();
            for &near in &frontier {
                for edge in
                    known.entry(near).or_insert_with(|| calls(inquiry, near)).iter().filter(|it| follows(it))
                {
                    // A start counts as unseen where it is a goal too, which finds recursion.
                    let Some(far) = edge.far.filter(|far| !seen.contains(far) || goals.contains(far)) else {
                        continue;
                    };
                    let arrivals = trail.arrivals.entry(far).or_default();
                    found.extend(arrivals.is_empty().then_some(far));
                    if arrivals.last().is_none_or(|last| last.near != near) {
                        arrivals.push(Edge { depth, ..*edge });
                    }
                }
            }
            trail.reached.append(&mut frontier);
            trail.paths = found
                .iter()
                .filter(|it| goals.contains(it))
                .flat_map(|&it| trail.paths_to(it, depth))
                .take(MOST_PATHS)
                .collect();
            if !trail.paths.is_empty() {
                break;
            }
            seen.extend(&found);
            frontier = found.into_iter().filter(|&it| walk::has_calls(inquiry, it)).collect();
        }
        trail.paths.sort_by_key(|path| path.iter().filter(|edge| edge.link != Link::Exact).count());
        trail
    }

    fn paths_to(&self, symbol: Symbol, depth: u32) -> Vec<Vec<Edge>> {
        if depth == 0 {
            return vec![Vec::new()];
        }
        let extended = self.arrivals[&symbol].iter().flat_map(|&edge| {
            self.paths_to(edge.near, depth - 1).into_iter().map(move |path| [path, vec![edge]].concat())
        });
        extended.take(MOST_PATHS).collect()
    }

    /// The open ends among what was reached: first those that call what is kept where a goal may be, then
    /// other calls of values, and of each kind the nearest.
    pub(super) fn ends(&self, inquiry: &Inquiry<'_>, goals: &[Symbol]) -> Vec<End> {
        let (mut ends, mut seen) = (Vec::new(), FxHashSet::default());
        for &symbol in self.reached.iter().take(MOST_INSPECTED) {
            let back = std::iter::successors(Some(symbol), |it| Some(self.arrivals.get(it)?[0].near));
            let mut chain: Vec<Symbol> = back.collect();
            chain.reverse();
            let own = open_ends(inquiry, symbol).into_iter().filter(|(site, _)| seen.insert(*site));
            ends.extend(own.map(|(site, opening)| End { chain: chain.clone(), site, opening }));
        }
        let (view, stores) =
            (inquiry.view, if ends.is_empty() { FxHashSet::default() } else { stores(inquiry, goals) });
        let reads_store = |Site { file, offset }: Site| {
            let line = view.source(file).line_range(view.source(file).line(offset));
            view.references_in(file, line).iter().any(|it| stores.contains(&view.facts(file)[it.name]))
        };
        ends.sort_by_cached_key(|end| (end.opening == Opening::Receiver, !reads_store(end.site)));
        ends
    }
}
