//! The uses that join the best candidates.

use crowfly_facts::Role;
use crowfly_resolve::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::callers::open_ends::{Opening, open_ends};
use crate::callers::walk::Link;
use crate::hits::Reach;
use crate::inquiry::Inquiry;
use crate::select::identity;
use crate::standing::Standing;
use crate::usage::{Search, Site};

/// The most calls of one symbol that are followed to find one between it and another.
const MOST_DETOURS: usize = 40;

/// How many calls back the way to a symbol is followed, and from how many callers on there is no one way.
const LONGEST_APPROACH: usize = 4;
const MANY_CALLERS: usize = 4;
/// For how many of the best functions a way is sought.
const APPROACHED: usize = 4;
/// A name in more files than this takes too long to search for on the side.
const MOST_SEARCHED: usize = 60;

/// One symbol using another.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) from: Symbol,
    pub(super) to: Symbol,
    pub(super) site: Site,
    pub(super) role: Role,
    pub(super) link: Link,
}

/// Finds the uses of a few symbols, resolving only what is spelled like one of them.
pub(super) struct Targets<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    by_name: FxHashMap<&'a str, Vec<Symbol>>,
}

impl<'i, 'a> Targets<'i, 'a> {
    pub(super) fn new(inquiry: &'i Inquiry<'a>, symbols: &[Symbol]) -> Self {
        let mut by_name: FxHashMap<&str, Vec<Symbol>> = FxHashMap::default();
        symbols.iter().for_each(|&it| by_name.entry(inquiry.view.name(it)).or_default().push(it));
        Self { inquiry, by_name }
    }

    /// The first use of each target in `from`. Those in the members of a type belong to the members.
    pub(super) fn used_by(&self, from: Symbol) -> Vec<Hop> {
        let (view, mut hops) = (self.inquiry.view, Vec::<Hop>::new());
        let (facts, definition) = (view.facts(from.file), view.definition(from));
        for reference in view.references_in(from.file, definition.span.range()) {
            let Some(namesakes) = self.by_name.get(&facts[reference.name]) else { continue };
            if definition.kind.is_class() && facts.enclosing(reference.offset) != Some(from.id) {
                continue;
            }
            let Some((target, is_proven)) = self.inquiry.sole_target(from.file, reference) else { continue };
            for &to in namesakes.iter().filter(|&&to| to != from) {
                let link = match (to == target, is_proven) {
                    (true, true) => Link::Exact,
                    (true, false) => Link::Possible,
                    (false, true) if self.inquiry.resolver.overridden(to).contains(&target) => {
                        Link::Via(target)
                    }
                    _ => continue,
                };
                if hops.iter().all(|hop| hop.to != to) {
                    hops.push(Hop {
                        from,
                        to,
                        site: Site { file: from.file, offset: reference.offset },
                        role: reference.role,
                        link,
                    });
                }
            }
        }
        hops
    }
}

/// The functions that lead to one, outermost first, and then itself.
fn approach(inquiry: &Inquiry<'_>, search: &mut Search<'_, '_>, function: Symbol) -> Vec<Symbol> {
    let (view, mut flow) = (inquiry.view, vec![function]);
    while let Some(&callee) = flow.first()
        && flow.len() <= LONGEST_APPROACH
        && view.snapshot.files_that_may_contain(view.spelled_name(callee)).len() <= MOST_SEARCHED
    {
        let usage = search.usage(&[callee]);
        let uses = usage.exact[0]
            .iter()
            .chain(usage.possible.iter().filter(|it| it.via.is_some() || view.is_outline(it.site.file)));
        let mut callers: Vec<Symbol> = uses
            .filter(|it| it.role == Role::Call)
            .filter_map(|it| view.enclosing(it.site.file, it.site.offset))
            .collect();
        callers.retain(|&it| {
            view.is_callable(it) && !flow.contains(&it) && Standing::of(view, it) == Standing::Product
        });
        callers.dedup();
        let Some(&caller) = callers.first().filter(|_| callers.len() < MANY_CALLERS) else { break };
        flow.insert(0, identity(inquiry, caller));
    }
    flow
}

/// The longest way to one of the best few of `ranked`, then the functions that are called on that way and
/// hand over to one known only at run time.
pub(super) fn flow(inquiry: &Inquiry<'_>, ranked: &[Symbol]) -> Vec<Symbol> {
    let (view, mut search) = (inquiry.view, Search::new(inquiry, Reach::References));
    let best = ranked.iter().filter(|&&it| view.is_callable(it)).take(APPROACHED);
    let ways = best.map(|&it| approach(inquiry, &mut search, it));
    // A way of two calls is good enough to prefer the better match.
    let mut flow = ways.min_by_key(|way| std::cmp::Reverse(way.len().min(3))).unwrap_or_default();
    for from in flow.clone() {
        let references = view.references_in(from.file, view.definition(from).span.range());
        for reference in references.iter().filter(|it| it.role == Role::Call).take(MOST_DETOURS) {
            if let Some((callee, true)) = inquiry.sole_target(from.file, reference)
                && !flow.contains(&callee)
                && handover(inquiry, callee).is_some()
            {
                flow.push(callee);
            }
        }
    }
    flow
}

/// Where a function first calls a function that is stored somewhere.
pub(super) fn handover(inquiry: &Inquiry<'_>, symbol: Symbol) -> Option<Site> {
    let ends = if inquiry.view.is_callable(symbol) { open_ends(inquiry, symbol) } else { Vec::new() };
    ends.into_iter().find(|&(_, opening)| opening == Opening::Value).map(|(site, _)| site)
}

/// The calls among `symbols`, directly or through one other function, in the order in which they run.
pub(super) fn calls(inquiry: &Inquiry<'_>, symbols: &[Symbol]) -> Vec<Hop> {
    let (view, targets) = (inquiry.view, Targets::new(inquiry, symbols));
    let calls_of = |from| {
        let mut hops = targets.used_by(from);
        hops.retain(|hop| hop.role == Role::Call || hop.role == Role::Read && view.is_callable(hop.to));
        hops
    };
    let mut hops: Vec<Hop> = symbols.iter().flat_map(|&from| calls_of(from)).collect();
    for &from in symbols.iter().filter(|&&it| view.is_callable(it)) {
        let references = view.references_in(from.file, view.definition(from).span.range());
        for reference in references.iter().filter(|it| it.role == Role::Call).take(MOST_DETOURS) {
            let Some((between, true)) = inquiry.sole_target(from.file, reference) else { continue };
            if symbols.contains(&between)
                || !view.is_callable(between)
                || hops.iter().any(|hop| hop.to == between)
            {
                continue;
            }
            let mut onward = calls_of(between);
            onward.retain(|next| next.to != from && hops.iter().all(|hop| hop.to != next.to));
            if !onward.is_empty() {
                let site = Site { file: from.file, offset: reference.offset };
                hops.push(Hop { from, to: between, site, role: Role::Call, link: Link::Exact });
                hops.append(&mut onward);
            }
        }
    }
    hops.sort_by_key(|hop| hop.site);
    let is_called = |symbol: &&Symbol| hops.iter().any(|hop| hop.to == **symbol);
    let (mut ordered, mut seen) = (Vec::new(), FxHashSet::default());
    for &start in symbols.iter().filter(|it| !is_called(it)).chain(symbols) {
        descend(&hops, start, &mut seen, &mut ordered);
    }
    ordered
}

fn descend(hops: &[Hop], from: Symbol, seen: &mut FxHashSet<Symbol>, ordered: &mut Vec<Hop>) {
    if seen.insert(from) {
        for hop in hops.iter().filter(|hop| hop.from == from) {
            ordered.push(*hop);
            descend(hops, hop.to, seen, ordered);
        }
    }
}
