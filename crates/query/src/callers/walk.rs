//! Following calls outwards from a symbol, one depth at a time.

use std::collections::BTreeSet;

use crowfly_facts::{Kind, Reference, Role};
use crowfly_resolve::{Certainty, Symbol};
use rustc_hash::FxHashSet;

use crate::inquiry::Inquiry;
use crate::select::identity;
use crate::usage::{Search, Site, Use, is_dispatched};

/// The most symbols that a walk expands.
const MOST_EXPANDED: usize = 200;
/// A call with more candidates than this says nothing about any of them.
pub(super) const MOST_CANDIDATES: usize = 3;

/// How sure it is that a call joins two symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Link {
    Exact,
    /// The call names this member, which the callee overrides.
    Via(Symbol),
    Possible,
}

impl Link {
    /// Its resolution in JSON.
    pub(crate) fn label(self) -> &'static str {
        if self == Self::Exact { "exact" } else { "possible" }
    }
}

/// One call, or one use that may lead to a call.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) depth: u32,
    pub(super) link: Link,
    pub(super) site: Site,
    pub(super) role: Role,
    /// The end that the walk came from.
    pub(super) near: Symbol,
    /// The end that it found; none for code at the top level of a file.
    pub(super) far: Option<Symbol>,
}

/// What a walk in one direction found.
#[derive(Default)]
pub(super) struct Walk {
    /// By depth, certainty and place.
    pub(super) edges: Vec<Edge>,
    /// The depth at which the cap stopped it, and how many symbols were waiting there.
    pub(super) stopped: Option<(u32, usize)>,
}

/// Expands exact and dispatch edges only: a guess built on a guess would be noise.
pub(super) fn walk(
    inquiry: &Inquiry<'_>,
    start: Symbol,
    depth: u32,
    mut step: impl FnMut(Symbol, u32) -> Vec<Edge>,
) -> Walk {
    let mut walk = Walk::default();
    let mut seen = FxHashSet::from_iter([start]);
    let (mut frontier, mut room) = (vec![start], MOST_EXPANDED);
    for level in 1..=depth {
        if frontier.len() > room {
            walk.stopped = Some((level, frontier.len() - room));
            frontier.truncate(room);
        }
        room -= frontier.len();
        let mut edges: Vec<Edge> = frontier.iter().flat_map(|&symbol| step(symbol, level)).collect();
        edges.sort_by_key(|edge| (edge.link == Link::Possible, edge.link != Link::Exact, edge.site));
        let reached = edges.iter().filter(|edge| edge.link != Link::Possible).filter_map(|edge| edge.far);
        frontier = reached.filter(|&it| has_calls(inquiry, it) && seen.insert(it)).collect();
        walk.edges.append(&mut edges);
        if walk.stopped.is_some() {
            break;
        }
    }
    walk
}

pub(super) fn has_calls(inquiry: &Inquiry<'_>, symbol: Symbol) -> bool {
    inquiry.view.is_callable(symbol) || inquiry.view.definition(symbol).kind == Kind::Property
}

/// Who calls a function or passes it on, constructs a type, or uses anything else.
pub(super) fn callers(
    inquiry: &Inquiry<'_>,
    search: &mut Search<'_, '_>,
    near: Symbol,
    depth: u32,
) -> Vec<Edge> {
    let view = inquiry.view;
    let is_class = view.definition(near).kind.is_class();
    let counts = |it: &&Use| match it.role {
        Role::Call => true,
        Role::Read | Role::Write => !is_class,
        Role::Import | Role::Type | Role::Inherit => false,
    };
    let usage = search.usage(&[near]);
    let exact = usage.exact[0].iter().filter(counts).map(|it| (it, Link::Exact));
    let possible =
        usage.possible.iter().filter(counts).map(|it| (it, it.via.map_or(Link::Possible, Link::Via)));
    let edge = |(&Use { site, role, .. }, link): (&Use, Link)| {
        let far = view.enclosing(site.file, site.offset).map(|it| identity(inquiry, it));
        Edge { depth, link, site, role, near, far }
    };
    exact.chain(possible).map(edge).collect()
}

/// The names that a symbol calls which lead to no symbol of the project.
#[derive(Default)]
pub(super) struct LooseEnds<'a> {
    pub(super) external: BTreeSet<&'a str>,
    pub(super) unresolved: BTreeSet<&'a str>,
}

/// What the body of a symbol calls or passes on.
pub(super) fn callees<'a>(
    inquiry: &Inquiry<'a>,
    near: Symbol,
    depth: u32,
    loose: &mut LooseEnds<'a>,
) -> Vec<Edge> {
    let view = inquiry.view;
    let mut edges = Vec::new();
    for place in inquiry.resolver.places(near).into_iter().filter(|&it| view.is_ours(it)) {
        let definition = view.definition(place);
        for reference in view.references_in(place.file, definition.span.range()) {
            // A library's annotation or decorator says something about the symbol; the symbol does not call it.
            let loose =
                if reference.offset < definition.offset { &mut LooseEnds::default() } else { &mut *loose };
            let site = Site { file: place.file, offset: reference.offset };
            let targets = targets(inquiry, site, reference, loose).into_iter();
            let edge = |(far, link)| Edge { depth, link, site, role: reference.role, near, far: Some(far) };
            edges.extend(targets.filter(|(far, _)| inquiry.admits(far.file)).map(edge));
        }
    }
    edges
}

fn targets<'a>(
    inquiry: &Inquiry<'a>,
    site: Site,
    reference: &Reference,
    loose: &mut LooseEnds<'a>,
) -> Vec<(Symbol, Link)> {
    let (view, resolver) = (inquiry.view, &inquiry.resolver);
    let is_call = reference.role == Role::Call;
    if !is_call && reference.role != Role::Read {
        return Vec::new();
    }
    let facts = view.facts(site.file);
    let resolution = resolver.resolve(site.file, reference);
    let is_callee = |&it: &Symbol| {
        view.is_ours(it) && view.facts(it.file).is_symbol(it.id) && (is_call || has_calls(inquiry, it))
    };
    let mut seen = FxHashSet::default();
    let written = resolution.targets.iter().map(|&it| identity(inquiry, it)).filter(is_callee);
    let found: Vec<Symbol> = written.filter(|&it| seen.insert(it)).take(MOST_CANDIDATES * 4).collect();
    match resolution.certainty {
        Certainty::Exact | Certainty::Local if !found.is_empty() => {
            let is_virtual = |it: &&Symbol| {
                is_dispatched(facts, reference)
                    && matches!(view.definition(**it).kind, Kind::Method | Kind::Property)
            };
            let overrides = found.iter().filter(is_virtual).flat_map(|&named| {
                resolver
                    .overriders(named)
                    .into_iter()
                    .filter(|&it| view.is_ours(it))
                    .map(move |it| (it, Link::Via(named)))
            });
            found.iter().map(|&it| (it, Link::Exact)).chain(overrides).collect()
        }
        _ if !is_call => Vec::new(),
        Certainty::Possible if (1..=MOST_CANDIDATES).contains(&found.len()) => {
            found.into_iter().map(|it| (it, Link::Possible)).collect()
        }
        certainty => {
            let names =
                if certainty == Certainty::External { &mut loose.external } else { &mut loose.unresolved };
            names.insert(&facts[reference.name]);
            Vec::new()
        }
    }
}
