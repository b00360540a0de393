//! The calls into and out of one symbol.

use std::collections::BTreeSet;

use crowfly_facts::{Kind, Reference, Role};
use crowfly_resolve::{Certainty, Symbol};
use rustc_hash::FxHashSet;

use crate::usages::{self, Estimate, Finder, Usages, Use, is_dispatched};
use crate::{Analysis, Site, Verdict};

/// A call with more candidates than this says nothing about any of them.
pub(super) const MOST_CANDIDATES: usize = 3;

/// One call, or one use that may lead to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The end that the search came from.
    pub near: Symbol,
    /// The end that it found; none for code at the top level of a file.
    pub far: Option<Symbol>,
    /// Which of the two calls the other.
    pub direction: Direction,
    /// How many calls from where the search began, from 1.
    pub depth: u32,
    /// The token, in the caller.
    pub site: Site,
    /// A call, or a read where a function is passed on.
    pub role: Role,
    /// How sure it is that the token leads to the callee.
    pub verdict: Verdict,
    /// What speaks for or against that, if it is only possible.
    pub estimate: Estimate,
}

/// Which way an edge points, seen from its near end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The far end is the caller.
    Incoming,
    /// The far end is the callee.
    Outgoing,
}

/// Who calls a function or passes it on, constructs a type, or uses anything else.
pub(super) fn callers(
    analysis: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    near: Symbol,
    depth: u32,
) -> Vec<Edge> {
    incoming(analysis, &finder.find(&[near]), near, depth)
}

/// The direct [`callers`], with an estimate for each possible one.
pub(super) fn estimated_callers(
    analysis: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    near: Symbol,
) -> Vec<Edge> {
    let mut found = finder.find(&[near]);
    usages::estimate(analysis, &[near], &mut found.possible);
    incoming(analysis, &found, near, 1)
}

fn incoming(analysis: &Analysis<'_>, found: &Usages, near: Symbol, depth: u32) -> Vec<Edge> {
    let view = analysis.view;
    let is_class = view.definition(near).kind.is_class();
    let counts = |it: &&Use| match it.role {
        Role::Call => true,
        Role::Read | Role::Write => !is_class,
        Role::Import | Role::Type | Role::Inherit => false,
    };
    let edge = |&Use { site, role, verdict, estimate }: &Use| {
        let far = view.enclosing(site).map(|it| analysis.canonical(it));
        Edge { near, far, direction: Direction::Incoming, depth, site, role, verdict, estimate }
    };
    found.uses().filter(counts).map(edge).collect()
}

/// The names that a symbol calls which lead to no symbol of the project.
#[derive(Debug, Default)]
pub struct Unfollowed<'a> {
    /// Those that are proven to be a library's.
    pub external: BTreeSet<&'a str>,
    /// Those that have no candidate, or too many.
    pub unresolved: BTreeSet<&'a str>,
}

/// What the body of a symbol calls or passes on.
pub(super) fn callees<'a>(
    analysis: &Analysis<'a>,
    near: Symbol,
    depth: u32,
    unfollowed: &mut Unfollowed<'a>,
) -> Vec<Edge> {
    let view = analysis.view;
    view.note_language_of(near.file);
    let mut edges = Vec::new();
    for place in analysis.resolver.places(near).into_iter().filter(|&it| view.is_ours(it)) {
        let definition = view.definition(place);
        for reference in view.references_in(place.file, definition.span.range()) {
            // A library's annotation or decorator says something about the symbol; the symbol does not call it.
            let unfollowed = if reference.offset < definition.offset {
                &mut Unfollowed::default()
            } else {
                &mut *unfollowed
            };
            let site = Site { file: place.file, offset: reference.offset };
            let targets = targets(analysis, site, reference, unfollowed).into_iter();
            let edge = |Callee { symbol, verdict }| Edge {
                near,
                far: Some(symbol),
                direction: Direction::Outgoing,
                depth,
                site,
                role: reference.role,
                verdict,
                estimate: Estimate::Open,
            };
            edges.extend(targets.filter(|it| analysis.includes(it.symbol.file)).map(edge));
        }
    }
    edges
}

/// The same for a search for paths, which tries proven calls first.
pub(super) fn callees_by_verdict(analysis: &Analysis<'_>, near: Symbol) -> Vec<Edge> {
    let mut edges = callees(analysis, near, 0, &mut Unfollowed::default());
    edges.sort_by_key(|edge| (edge.verdict, edge.role != Role::Call));
    edges
}

struct Callee {
    symbol: Symbol,
    verdict: Verdict,
}

fn targets<'a>(
    analysis: &Analysis<'a>,
    site: Site,
    reference: &Reference,
    unfollowed: &mut Unfollowed<'a>,
) -> Vec<Callee> {
    let (view, resolver) = (analysis.view, &analysis.resolver);
    let is_call = reference.role == Role::Call;
    if !is_call && reference.role != Role::Read {
        return Vec::new();
    }
    let facts = view.facts(site.file);
    let crowfly_resolve::Verdict { resolution, is_text: false, .. } = resolver.judge(site.file, reference)
    else {
        return Vec::new();
    };
    let is_callee = |&it: &Symbol| {
        view.is_ours(it) && view.facts(it.file).is_symbol(it.id) && (is_call || analysis.view.has_calls(it))
    };
    let mut seen = FxHashSet::default();
    let written = resolution.targets.iter().map(|&it| analysis.canonical(it)).filter(is_callee);
    let found: Vec<Symbol> = written.filter(|&it| seen.insert(it)).take(MOST_CANDIDATES * 4).collect();
    match resolution.certainty {
        Certainty::Exact | Certainty::Local if !found.is_empty() => {
            let is_virtual = |it: &&Symbol| {
                is_dispatched(facts, reference)
                    && matches!(view.definition(**it).kind, Kind::Method | Kind::Property)
            };
            let overrides = found.iter().filter(is_virtual).flat_map(|&named| {
                analysis
                    .overriders(named)
                    .into_iter()
                    .filter(|&it| view.is_ours(it))
                    .map(move |symbol| Callee { symbol, verdict: Verdict::Via(named) })
            });
            found.iter().map(|&symbol| Callee { symbol, verdict: Verdict::Exact }).chain(overrides).collect()
        }
        _ if !is_call => Vec::new(),
        Certainty::Possible if (1..=MOST_CANDIDATES).contains(&found.len()) => {
            found.into_iter().map(|symbol| Callee { symbol, verdict: Verdict::Possible }).collect()
        }
        certainty => {
            let names = if certainty == Certainty::External {
                &mut unfollowed.external
            } else {
                &mut unfollowed.unresolved
            };
            names.insert(&facts[reference.name]);
            Vec::new()
        }
    }
}
