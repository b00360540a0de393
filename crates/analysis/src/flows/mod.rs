//! What happens from an entry point on: the calls and links in order, down to the SQL, the outgoing request
//! or the event.
//!
//! A [`Hop`] is one function with its [`Step`]s. All that can be reached is read first, so that each hop knows
//! which [`Effect`]s lie behind it. Those decide which hops matter, as no answer has room for all.

mod effects;
mod folding;
mod order;
mod steps;

use crowfly_facts::Span;
pub use crowfly_frameworks::stores::Access;
use crowfly_resolve::Symbol;
use rustc_hash::FxHashMap;

pub use self::folding::{is_logging, is_noise};
pub use self::steps::implementations;
use crate::calls::{self, Edge};
use crate::links::MessageId;
use crate::usages::{self, Finder};
use crate::{Analysis, Category, Site, Verdict, protobuf};

/// The most functions that are read for one flow.
const MOST_HOPS: usize = 600;
/// The most callers that are named before a flow's start.
const MOST_CALLERS: usize = 4;

/// The functions that one leads to.
#[derive(Debug)]
pub struct Flow {
    /// The start, and then the others by their distance from it.
    pub hops: Vec<Hop>,
    /// The positions of the hops worth opening, those that matter most first. Each comes after a caller.
    pub order: Vec<usize>,
    /// Whether functions were left unread.
    pub is_truncated: bool,
}

/// One function of a flow.
#[derive(Debug)]
pub struct Hop {
    /// It has no name if it is an inline handler.
    pub symbol: Symbol,
    /// In the order of the source, without accessors, logging and the making of data.
    pub steps: Vec<Step>,
    /// The first of the effects that it has or leads to, weightiest first.
    pub effects: Vec<Effect>,
}

/// One thing that a function does.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its token.
    pub site: Site,
    /// The call, or the part of a query that names its tables. Else the token.
    pub span: Span,
    /// The functions that it may run.
    pub targets: Vec<Target>,
    /// What it does outside the code.
    pub effect: Option<Effect>,
    /// Whether its result is dropped, so that it is there for what it does.
    pub is_statement: bool,
}

/// A function that a step runs.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its position among the hops.
    pub hop: usize,
    /// How sure it is that the step runs it.
    pub verdict: Verdict,
}

/// What a flow does outside the code, from the weightiest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It sends an event or a job, or asks something outside the workspace to act.
    Message(MessageId),
    /// It goes to the database, and to this table if SQL names one.
    Database(Access, Option<String>),
    /// It sends a request that changes nothing by itself: one that the workspace answers, or a `GET`.
    Request(MessageId),
}

impl Effect {
    /// What it sends, if anything.
    pub fn message(&self) -> Option<MessageId> {
        match *self {
            Self::Message(id) | Self::Request(id) => Some(id),
            Self::Database(..) => None,
        }
    }
}

/// The flow that starts at a function.
pub fn from(analysis: &Analysis<'_>, start: Symbol) -> Flow {
    let mut reader = Reader { hops: Vec::new(), positions: FxHashMap::default() };
    reader.position(start);
    let keeps_tests = analysis.view.is_test_file(start.file);
    let mut next = 0;
    while let Some(hop) = reader.hops.get(next).filter(|_| next < MOST_HOPS) {
        reader.hops[next].steps = steps::of(analysis, hop.symbol, keeps_tests, &mut |it| reader.position(it));
        next += 1;
    }
    let mut hops = reader.hops;
    effects::spread(&mut hops);
    folding::fold(analysis, &mut hops);
    Flow { order: order::of(analysis, &hops), is_truncated: hops.len() > MOST_HOPS, hops }
}

/// The flow from one of some functions that passes through all the others, as the layers of one operation do
/// that share its name.
pub fn through_all(analysis: &Analysis<'_>, symbols: &[Symbol]) -> Option<Flow> {
    let mut wanted = symbols.to_vec();
    wanted.retain(|&it| !steps::is_declared(analysis, it));
    let starts = if wanted.is_empty() { symbols } else { &wanted };
    starts
        .iter()
        .map(|&it| from(analysis, it))
        .find(|flow| starts.iter().all(|&it| flow.position(it).is_some()))
}

impl Flow {
    /// Where a function is among the hops.
    pub fn position(&self, symbol: Symbol) -> Option<usize> {
        self.hops.iter().position(|it| it.symbol == symbol)
    }

    /// Whether it writes or sends anything.
    pub fn writes_or_sends(&self) -> bool {
        order::changes(&self.hops[0]) || self.hops[0].effects.iter().any(|it| it.message().is_some())
    }
}

/// The calls and links of the product that lead to a function. While there is only one, it goes on to those
/// that lead to that one's caller.
pub fn leading_to(analysis: &Analysis<'_>, start: Symbol) -> Vec<Edge> {
    let (mut finder, mut found) = (Finder::new(analysis, usages::Options::default()), Vec::new());
    let mut next = Some(start);
    while let Some(near) = next.take().filter(|_| found.len() < MOST_CALLERS) {
        let mut edges = calls::callers(analysis, &mut finder, near, 1);
        // An `rpc` and its generated dispatcher only stand between a client and its server.
        let is_contract = |it: &Edge| {
            protobuf::is_schema(analysis.view, it.site.file)
                || protobuf::generated::sources_of(analysis, it.site.file).is_some()
        };
        edges.retain(|it| {
            let is_caller = it.far.is_some_and(|far| far != near && analysis.view.runs_code(far));
            is_caller
                && it.leads_on()
                && Category::of_file(analysis.view, it.site.file) != Category::Test
                && !is_contract(it)
        });
        edges.dedup_by_key(|it| it.far);
        if let [only] = edges[..] {
            next = only.far;
        }
        found.append(&mut edges);
    }
    found
}

struct Reader {
    hops: Vec<Hop>,
    positions: FxHashMap<Symbol, usize>,
}

impl Reader {
    fn position(&mut self, symbol: Symbol) -> usize {
        *self.positions.entry(symbol).or_insert_with(|| {
            self.hops.push(Hop { symbol, steps: Vec::new(), effects: Vec::new() });
            self.hops.len() - 1
        })
    }
}
