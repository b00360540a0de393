//! From words to the code that matters, and a first look at a project.
//!
//! Files are ranked from the index, the definitions of the best files from their text, and the best
//! of those by the uses between them. Whatever the query names, quotes or requests comes first.
//!
//! A query that *describes* behaviour, as a question or in plain words, shares few words with its answer. It also
//! gets the [words of code](vocabulary), prefers [functions](priors), and is widened to their [neighbours].

mod cohesion;
mod files;
mod groups;
mod links;
mod literals;
mod map;
mod neighbours;
mod pointers;
mod priors;
mod query;
mod rank;
mod symbols;
mod vocabulary;

use crowfly_resolve::{FileId, Symbol};

pub use self::groups::{Member, groups};
pub use self::links::Hop;
pub use self::map::{Map, Part, UsedSymbol, map};
pub use self::neighbours::Connection;
use self::query::Query;
use crate::routes::{self, Route};
use crate::{Analysis, Bounded, Category, Site, View};

/// A name, literal or URL with more matches than this points at none of them.
const MOST_MATCHES: usize = 8;
/// The best candidates, among which calls are looked for, and the most calls.
const CONNECTED: usize = 10;
const MOST_CALLS: usize = 14;
/// A candidate in one of the first places, with this share of a query's words, is likely to be what it means.
const SURE_PLACES: usize = 3;
const SURE_SHARE: f32 = 0.8;

/// What a selector such as `Order.amount` or `src/order.py:12` means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selected {
    /// At least one symbol, each by its canonical place.
    Symbols(Vec<Symbol>),
    /// At least one file.
    Files(Vec<FileId>),
    /// Nothing in the tree.
    Nothing,
}

/// A definition that may be what the query is about.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The place of it that matches best.
    pub symbol: Symbol,
    /// It means something only beside the other scores of the same search.
    pub score: f32,
    /// Whether the query names it.
    pub is_named: bool,
    /// Where in its file it matches.
    pub hits: Vec<Hit>,
    category: Category,
    canonical: Symbol,
    /// The terms of the query that it has, as a mask.
    terms: u64,
}

impl Candidate {
    /// One that has nothing of the query so far.
    fn new(view: &View<'_>, symbol: Symbol) -> Self {
        let category = Category::of(view, symbol);
        Self { symbol, score: 0.0, is_named: false, hits: Vec::new(), category, canonical: symbol, terms: 0 }
    }
}

/// A word or quotation of the query in a candidate's file.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// In bytes.
    pub offset: u32,
    /// How much it says.
    pub worth: f32,
}

/// What a search found.
#[derive(Debug)]
pub struct Findings {
    /// The routes that fit a URL in the query.
    pub routes: Bounded<Route>,
    /// Where a piece of the query stands verbatim.
    pub literals: Bounded<Site>,
    /// Best first. It is truncated too if some files with a word of the query were too weak to be read.
    pub ranked: Bounded<Candidate>,
    /// The calls and links around the best candidates, if the query describes behaviour.
    pub connections: Vec<Connection>,
    /// Whether the query describes behaviour, points at nothing, and has words that each of the best candidates lacks.
    pub is_unsure: bool,
    wants_flow: bool,
}

/// Searches for words, names, a message or a URL. `select` says what a piece that is written as code means.
pub fn search(analysis: &Analysis<'_>, text: &str, select: impl Fn(&str) -> Selected) -> Findings {
    let query = Query::new(text);
    let routes = Bounded::first(MOST_MATCHES, routes::matching(analysis, text));
    let literals = literals::find(analysis, &query);
    let pointers = pointers::find(analysis, &query, &routes.items, &literals.items, select);
    let is_pointed = !routes.items.is_empty() || !literals.items.is_empty();
    let (ranked, connections) = rank::rank(analysis, &query, pointers);
    let is_weak = |it: &Candidate| !it.is_named && query.share_of(it.terms) < SURE_SHARE;
    let is_unsure = query.is_descriptive && !is_pointed && ranked.items.iter().take(SURE_PLACES).all(is_weak);
    Findings { routes, literals, ranked, connections, is_unsure, wants_flow: query.wants_flow }
}

impl Findings {
    /// The calls among the few best candidates after the first `skip`, in the order in which they run.
    /// If the query asks how something comes about, the way to one of them comes first.
    pub fn calls(&self, analysis: &Analysis<'_>, skip: usize) -> Bounded<Hop> {
        let best = self.ranked.items.iter().skip(skip).take(CONNECTED);
        let mut best: Vec<Symbol> = best.map(|it| analysis.canonical(it.symbol)).collect();
        let flow = if self.wants_flow { links::flow(analysis, &best) } else { Vec::new() };
        best.retain(|it| !flow.contains(it));
        Bounded::first(MOST_CALLS, links::calls(analysis, &[flow, best].concat()))
    }
}
