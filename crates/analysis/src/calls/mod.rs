//! Who calls a symbol, what does it call, and how does one symbol reach another?
//!
//! Passing a function on as a value counts as a call of it, as that is where its call can be traced to.

mod callbacks;
mod edges;
mod implicit;
mod indirect;
mod leads;
mod paths;
mod walk;

use crowfly_resolve::Symbol;

pub use self::edges::{Direction, Edge, Unfollowed};
pub(crate) use self::edges::{callees, callers, is_in_query};
pub use self::implicit::{ImplicitCaller, implicit_caller};
pub use self::indirect::{IndirectCall, Indirection, first_stored_call};
pub use self::leads::Leads;
pub use self::paths::{OpenEnd, Paths, paths};
pub use self::walk::{Cutoff, Walk};
pub use crate::bodies::caller;
use crate::routes::{self, Route};
use crate::usages::{self, Finder};
use crate::{Analysis, Verdict};

/// How many calls away to go in each direction; 0 for not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    /// Towards what calls the symbol.
    pub callers: u32,
    /// Towards what the symbol calls.
    pub callees: u32,
}

/// The calls around one symbol.
#[derive(Debug)]
pub struct Graph<'a> {
    /// What leads to it.
    pub callers: Walk,
    /// What it leads to.
    pub callees: Walk,
    /// Of the symbol itself, not of those further away.
    pub unfollowed: Unfollowed<'a>,
    /// The routes of the symbol and of its proven callers.
    pub routes: Vec<Route>,
}

/// What leads to a symbol in one step.
#[derive(Debug)]
pub struct Incoming {
    /// The exact calls, then the others.
    pub callers: Vec<Edge>,
    /// The routes that it handles itself.
    pub routes: Vec<Route>,
}

/// Follows calls outwards from a symbol.
pub fn graph<'a>(analysis: &Analysis<'a>, symbol: Symbol, depths: Depths) -> Graph<'a> {
    let (mut finder, mut unfollowed) =
        (Finder::new(analysis, usages::Options::default()), Unfollowed::default());
    let callers = walk::walk(analysis, symbol, depths.callers, |near, depth| match depth {
        1 => edges::estimated_callers(analysis, &mut finder, near),
        _ => edges::callers(analysis, &mut finder, near, depth),
    });
    let callees = walk::walk(analysis, symbol, depths.callees, |near, depth| match depth {
        1 => edges::callees(analysis, near, depth, &mut unfollowed),
        _ => edges::callees(analysis, near, depth, &mut Unfollowed::default()),
    });
    let routes = if depths.callers == 0 { Vec::new() } else { routes_to(analysis, symbol, &callers) };
    Graph { callers, callees, unfollowed, routes }
}

/// The direct callers of a symbol, given its usages.
pub fn callers_among(analysis: &Analysis<'_>, usages: &usages::Usages, symbol: Symbol) -> Vec<Edge> {
    edges::incoming(analysis, usages, symbol, 1)
}

/// What leads to each of some symbols in one step.
pub fn incoming(analysis: &Analysis<'_>, symbols: &[Symbol]) -> Vec<Incoming> {
    let mut finder = Finder::new(analysis, usages::Options::default());
    let of_symbol = |&symbol: &Symbol| {
        let callers = edges::callers(analysis, &mut finder, symbol, 1);
        Incoming { routes: routes::of_handler(analysis, symbol), callers }
    };
    symbols.iter().map(of_symbol).collect()
}

fn routes_to(analysis: &Analysis<'_>, symbol: Symbol, callers: &Walk) -> Vec<Route> {
    let proven = callers.edges.iter().filter(|edge| edge.verdict != Verdict::Possible);
    routes::of_handlers(analysis, proven.filter_map(|edge| edge.far).chain([symbol]))
}
