//! The calls into and out of one symbol.

use std::collections::BTreeSet;

use crowfly_facts::{Expr, FileFacts, Flags, Kind, LinkKind, Reference, Role};
use crowfly_resolve::{Certainty, Symbol};
use rustc_hash::FxHashSet;

use crate::links::{self, Link, MessageId};
use crate::usages::{self, Estimate, Finder, Usages, Use, is_dispatched};
use crate::{Analysis, Site, Verdict, bodies, protobuf};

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
    /// What the token sends, if that is how it leads to the callee.
    pub link: Option<MessageId>,
}

impl Edge {
    /// Whether a walk goes on from its far end. A guess built on a guess would be noise, but a link that is
    /// not proven has a key that fits, and is all that joins the two sides.
    pub(crate) fn leads_on(&self) -> bool {
        self.verdict != Verdict::Possible || self.link.is_some()
    }

    fn of_link(near: Symbol, far: Option<Symbol>, direction: Direction, depth: u32, link: &Link) -> Self {
        let (site, verdict) = (link.site, link.verdict());
        Self {
            near,
            far,
            direction,
            depth,
            site,
            role: Role::Call,
            verdict,
            estimate: Estimate::Open,
            link: Some(link.message),
        }
    }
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
pub(crate) fn callers(
    analysis: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    near: Symbol,
    depth: u32,
) -> Vec<Edge> {
    let is_named = !analysis.view.definition(near).flags.contains(Flags::UNSPELLED);
    incoming(analysis, &if is_named { finder.find(&[near]) } else { Usages::default() }, near, depth)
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

pub(super) fn incoming(analysis: &Analysis<'_>, found: &Usages, near: Symbol, depth: u32) -> Vec<Edge> {
    let kind = analysis.view.definition(near).kind;
    let counts = |it: &&Use| match it.role {
        Role::Call => true,
        Role::Read | Role::Write => !kind.is_class() || kind == Kind::Table,
        Role::Import | Role::Type | Role::Inherit => false,
    };
    let caller = |site| bodies::caller(analysis, site);
    let direction = Direction::Incoming;
    let edge = |&Use { site, role, verdict, estimate }: &Use| Edge {
        near,
        far: caller(site),
        direction,
        depth,
        site,
        role,
        verdict,
        estimate,
        link: None,
    };
    let mut edges = Vec::from_iter(found.uses().filter(counts).map(edge));
    let known =
        FxHashSet::from_iter(edges.iter().filter(|it| it.verdict == Verdict::Exact).map(|it| it.site));
    let mut links = links::to(analysis, near);
    links.retain(|it| !known.contains(&it.site));
    let linked = FxHashSet::from_iter(links.iter().map(|it| it.site));
    edges.retain(|it| !linked.contains(&it.site));
    edges.extend(links.iter().map(|it| Edge::of_link(near, caller(it.site), direction, depth, it)));
    edges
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
pub(crate) fn callees<'a>(
    analysis: &Analysis<'a>,
    near: Symbol,
    depth: u32,
    unfollowed: &mut Unfollowed<'a>,
) -> Vec<Edge> {
    let view = analysis.view;
    view.note_language_of(near.file);
    let mut edges = Vec::new();
    for place in bodies::of(analysis, near) {
        let links = links::from(analysis, place.file, place.span);
        for reference in view.references_in(place.file, place.span.range()) {
            // A library's annotation or decorator says something about the symbol; the symbol does not call it.
            let unfollowed =
                if reference.offset < place.start { &mut Unfollowed::default() } else { &mut *unfollowed };
            let site = Site { file: place.file, offset: reference.offset };
            // Where a link says what a call runs, guesses by its name add nothing.
            let is_linked = links.binary_search_by_key(&site, |it| it.site).is_ok();
            let targets = targets(analysis, site, reference, unfollowed).into_iter();
            let targets = targets.filter(|it| !is_linked || it.verdict == Verdict::Exact);
            let edge = |Callee { symbol, verdict }| Edge {
                near,
                far: Some(symbol),
                direction: Direction::Outgoing,
                depth,
                site,
                role: reference.role,
                verdict,
                estimate: Estimate::Open,
                link: None,
            };
            edges.extend(targets.filter(|it| analysis.includes(it.symbol.file)).map(edge));
        }
        let included = links.iter().filter(|it| analysis.includes(it.receiver.symbol.file));
        edges.extend(
            included.map(|it| Edge::of_link(near, Some(it.receiver.symbol), Direction::Outgoing, depth, it)),
        );
    }
    edges
}

/// The same for a search for paths, which tries proven calls first.
pub(super) fn callees_by_verdict(analysis: &Analysis<'_>, near: Symbol) -> Vec<Edge> {
    let mut edges = callees(analysis, near, 0, &mut Unfollowed::default());
    edges.extend(through_rpcs(analysis, near));
    edges.sort_by_key(|edge| (edge.verdict, edge.role != Role::Call));
    edges
}

/// A link goes straight from a client to a server, but a path may also end or start at the `rpc` between them.
fn through_rpcs(analysis: &Analysis<'_>, near: Symbol) -> Vec<Edge> {
    let edge = |site, far, verdict, link| {
        let (direction, role, estimate) = (Direction::Outgoing, Role::Call, Estimate::Open);
        Edge { near, far: Some(far), direction, depth: 0, site, role, verdict, estimate, link }
    };
    let verdict = |is_proven| if is_proven { Verdict::Exact } else { Verdict::Possible };
    if protobuf::is_schema(analysis.view, near.file) {
        let (site, servers) = (analysis.view.site_of(near), protobuf::servers::of(analysis, near));
        return servers.iter().map(|it| edge(site, it.symbol, verdict(it.is_proven), None)).collect();
    }
    let sent =
        bodies::of(analysis, near).into_iter().flat_map(|it| links::sent_within(analysis, it.file, it.span));
    let to_rpc = |id| {
        let message = links::message(analysis, id);
        let rpc = message.contract.filter(|it| protobuf::is_schema(analysis.view, it.file))?;
        Some(edge(
            message.site,
            rpc,
            verdict(protobuf::clients::is_proven(analysis, message.site, rpc)),
            Some(id),
        ))
    };
    sent.filter_map(to_rpc).collect()
}

/// Whether a token of a query names a table or an entity, be it the workspace's or not.
pub(crate) fn is_in_query(facts: &FileFacts, reference: &Reference, kind: LinkKind) -> bool {
    let Expr::IfFound(lookup) = facts[reference.expression] else { return false };
    matches!(facts[lookup], Expr::Link { key, name } if facts[key] == kind.key(&facts[name]))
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
    let facts = view.facts(site.file);
    if !is_call && reference.role != Role::Read && !is_in_query(facts, reference, LinkKind::Table) {
        return Vec::new();
    }
    let crowfly_resolve::Verdict { resolution, is_text: false, .. } = resolver.judge(site.file, reference)
    else {
        return Vec::new();
    };
    let is_callee = |&it: &Symbol| {
        view.is_ours(it)
            && view.facts(it.file).is_symbol(it.id)
            && (is_call || view.has_calls(it) || view.definition(it).kind == Kind::Table)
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
