//! The uses that join the best candidates.

use crowfly_facts::Role;
use crowfly_resolve::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Target;
use crate::calls::first_stored_call;
use crate::usages::{self, Finder};
use crate::{Analysis, Category, Site, Verdict};

/// The most calls of one symbol that are followed to find one between it and another.
const MOST_DETOURS: usize = 40;

/// How many calls back the way to a symbol is followed, and from how many callers on there is no one way.
const LONGEST_APPROACH: usize = 4;
const MANY_CALLERS: usize = 4;
/// For how many of the best functions a way is term.
const APPROACHED: usize = 4;
/// A name in more files than this takes too long to search for on the side.
const MOST_SEARCHED: usize = 60;

/// One symbol using another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// The user.
    pub from: Symbol,
    /// What it uses.
    pub to: Symbol,
    /// The first such use.
    pub site: Site,
    /// What it does there.
    pub role: Role,
    /// How sure that is.
    pub verdict: Verdict,
}

/// Finds the uses of a few symbols, resolving only what is spelled like one of them.
pub(super) struct Targets<'i, 'a> {
    analysis: &'i Analysis<'a>,
    by_name: FxHashMap<&'a str, Vec<Symbol>>,
}

impl<'i, 'a> Targets<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>, symbols: &[Symbol]) -> Self {
        let mut by_name: FxHashMap<&str, Vec<Symbol>> = FxHashMap::default();
        symbols.iter().for_each(|&it| by_name.entry(analysis.view.name(it)).or_default().push(it));
        Self { analysis, by_name }
    }

    /// The first use of each target in `from`. Those in the members of a type belong to the members.
    pub(super) fn used_by(&self, from: Symbol) -> Vec<Hop> {
        let (view, mut hops) = (self.analysis.view, Vec::<Hop>::new());
        let (facts, definition) = (view.facts(from.file), view.definition(from));
        for reference in view.references_in(from.file, definition.span.range()) {
            let Some(namesakes) = self.by_name.get(&facts[reference.name]) else { continue };
            if definition.kind.is_class() && facts.enclosing(reference.offset) != Some(from.id) {
                continue;
            }
            let Some(Target { symbol: target, is_proven }) = self.analysis.sole_target(from.file, reference)
            else {
                continue;
            };
            for &to in namesakes.iter().filter(|&&to| to != from) {
                let verdict = match (to == target, is_proven) {
                    (true, true) => Verdict::Exact,
                    (true, false) => Verdict::Possible,
                    (false, true) if self.analysis.overridden(to).contains(&target) => Verdict::Via(target),
                    _ => continue,
                };
                if hops.iter().all(|hop| hop.to != to) {
                    hops.push(Hop {
                        from,
                        to,
                        site: Site { file: from.file, offset: reference.offset },
                        role: reference.role,
                        verdict,
                    });
                }
            }
        }
        hops
    }
}

/// The functions that lead to one, outermost first, and then itself.
fn approach(analysis: &Analysis<'_>, finder: &mut Finder<'_, '_>, function: Symbol) -> Vec<Symbol> {
    let (view, mut flow) = (analysis.view, vec![function]);
    while let Some(&callee) = flow.first()
        && flow.len() <= LONGEST_APPROACH
        && view.snapshot.files_that_may_contain(view.spelled_name(callee)).len() <= MOST_SEARCHED
    {
        let found = finder.find(&[callee]);
        let uses = found.uses().filter(|it| it.verdict != Verdict::Possible || view.is_outline(it.site.file));
        let mut callers: Vec<Symbol> =
            uses.filter(|it| it.role == Role::Call).filter_map(|it| view.enclosing(it.site)).collect();
        callers.retain(|&it| {
            view.is_callable(it) && !flow.contains(&it) && Category::of(view, it) == Category::Product
        });
        callers.dedup();
        if !(1..MANY_CALLERS).contains(&callers.len()) {
            break;
        }
        flow.insert(0, analysis.canonical(callers[0]));
    }
    flow
}

/// The longest way to one of the best few of `ranked`, then the functions that are called on that way and
/// hand over to one known only at run time.
pub(super) fn flow(analysis: &Analysis<'_>, ranked: &[Symbol]) -> Vec<Symbol> {
    let (view, mut finder) = (analysis.view, Finder::new(analysis, usages::Options::default()));
    let best = ranked.iter().filter(|&&it| view.is_callable(it)).take(APPROACHED);
    let ways = best.map(|&it| approach(analysis, &mut finder, it));
    // A way of two calls is good enough to prefer the better match.
    let mut flow = ways.min_by_key(|way| std::cmp::Reverse(way.len().min(3))).unwrap_or_default();
    for from in flow.clone() {
        let references = view.references_in(from.file, view.definition(from).span.range());
        for reference in references.iter().filter(|it| it.role == Role::Call).take(MOST_DETOURS) {
            if let Some(callee) = analysis.proven_target(from.file, reference)
                && !flow.contains(&callee)
                && first_stored_call(analysis, callee).is_some()
            {
                flow.push(callee);
            }
        }
    }
    flow
}

/// The calls among `symbols`, directly or through one other function, in the order in which they run.
pub(super) fn calls(analysis: &Analysis<'_>, symbols: &[Symbol]) -> Vec<Hop> {
    let (view, targets) = (analysis.view, Targets::new(analysis, symbols));
    let calls_of = |from| {
        let mut hops = targets.used_by(from);
        hops.retain(|hop| hop.role == Role::Call || hop.role == Role::Read && view.is_callable(hop.to));
        hops
    };
    let mut hops: Vec<Hop> = symbols.iter().flat_map(|&from| calls_of(from)).collect();
    for &from in symbols.iter().filter(|&&it| view.is_callable(it)) {
        let references = view.references_in(from.file, view.definition(from).span.range());
        for reference in references.iter().filter(|it| it.role == Role::Call).take(MOST_DETOURS) {
            let Some(between) = analysis.proven_target(from.file, reference) else { continue };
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
                hops.push(Hop { from, to: between, site, role: Role::Call, verdict: Verdict::Exact });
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
