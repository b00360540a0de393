//! Which tests reach a change: uses followed backwards, the proven ones first.

mod entries;
mod implicit;
mod plausible;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use self::entries::Occasion;
use super::Options;
use crate::category::{holds_tests, is_inline_test};
use crate::usages::{Crowds, Finder, Use};
use crate::{Analysis, Bounded, Site, Verdict, bodies};

/// Unless the search is exhaustive, the most symbols that are followed. Finding a file's importers counts as several.
const MOST_FOLLOWED: usize = 1200;
const COST_OF_FILE: usize = 10;
/// It also stops once it has come to so many files of tests and has looked at so many hits. Whoever reads such an
/// answer runs them all.
const ENOUGH_TESTS: usize = 100;
const ENOUGH_WORK: usize = 2000;
/// How many files are searched at first, before it looks whether that is enough.
const FIRST_ROUND: usize = 150;
/// More tests than this in the files of one name do not make it a better one to follow first.
const MOST_COUNTED_TESTS: usize = 32;

/// Code that runs the change: a symbol, or the top level of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// In the present tree.
    Symbol(Symbol),
    /// The same.
    File(FileId),
}

/// How far a test is from the change. Any proven way is nearer than a possible one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Whether a step of the way is not proven.
    pub is_possible: bool,
    /// 0 for a test that has itself changed.
    pub steps: u32,
}

/// Code that has changed, or that the change has broken.
pub(super) struct Start {
    pub(super) node: Node,
    pub(super) distance: Distance,
}

/// A file of tests that reaches the change.
#[derive(Clone, Debug)]
pub struct TestFile {
    /// In the present tree.
    pub file: FileId,
    /// That of its nearest code.
    pub distance: Distance,
    /// The changed or broken code at the other end of that way. The file may reach more.
    pub origin: Node,
    /// Those of its tests that reach the change, nearest first. Tests without a name are not among them.
    pub tests: Vec<Test>,
}

/// A test that reaches the change.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    /// In the present tree.
    pub symbol: Symbol,
    /// How far it is.
    pub distance: Distance,
}

/// Where the way from the tests to a change is not known.
#[derive(Clone, Debug, Default)]
pub struct Unfollowed {
    /// What a framework calls on occasions that no link leads to.
    pub entries: Vec<Symbol>,
    /// The requests of tests that may arrive at any handler, if the change is reached from one.
    pub requests: Vec<Site>,
}

/// The test files that reach any of `starts`, nearest first.
pub(super) fn tests(
    analysis: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    starts: Vec<Start>,
    options: &Options,
) -> (Bounded<TestFile>, Unfollowed) {
    let mut walk = Walk {
        analysis,
        waiting: BTreeMap::new(),
        origins: FxHashMap::default(),
        origin: None,
        found: BTreeMap::new(),
        holds_tests: FxHashMap::default(),
        unfollowed: Unfollowed::default(),
        has_met_handler: false,
        occasions: FxHashSet::default(),
        is_exhaustive: options.is_exhaustive,
        is_truncated: false,
        reached: FxHashSet::default(),
    };
    starts.into_iter().for_each(|it| walk.add(it.node, it.distance));
    let mut room = if options.is_exhaustive { usize::MAX } else { MOST_FOLLOWED };
    while let Some((distance, nodes)) = walk.waiting.pop_first() {
        let mut symbols = Vec::new();
        for (node, origin) in nodes {
            let Entry::Vacant(unseen) = walk.origins.entry(node) else { continue };
            walk.origin = Some(*unseen.insert(origin));
            if walk.is_test(node, distance) {
                continue;
            }
            let cost = if matches!(node, Node::File(_)) { COST_OF_FILE } else { 1 };
            // The uses of what changed have been searched for already.
            let is_known = distance.steps == 0 && matches!(node, Node::Symbol(_));
            let is_left = room < cost || !is_known && walk.has_enough(finder);
            walk.is_truncated |= is_left;
            room = room.saturating_sub(cost);
            match node {
                _ if is_left => {}
                Node::Symbol(symbol) => symbols.push(symbol),
                Node::File(file) => walk.add_loaders(file, distance),
            }
        }
        walk.add_users(finder, symbols, distance);
    }
    let mut tests: Vec<TestFile> = walk.found.into_values().collect();
    tests.sort_by_key(|it| (it.distance, std::cmp::Reverse(it.tests.len())));
    (Bounded { items: tests, is_truncated: walk.is_truncated }, walk.unfollowed)
}

impl Distance {
    /// One step further. A step through an overridden member counts as proven.
    pub(super) fn next(self, verdict: Verdict) -> Self {
        Self { is_possible: self.is_possible || verdict == Verdict::Possible, steps: self.steps + 1 }
    }
}

impl Node {
    pub(super) fn around(analysis: &Analysis<'_>, site: Site) -> Self {
        let symbol = bodies::inline_receiver(analysis, site).or_else(|| bodies::user(analysis, site));
        symbol.map_or(Self::File(site.file), Self::Symbol)
    }
}

struct Walk<'i, 'a> {
    analysis: &'i Analysis<'a>,
    /// Each with the start that leads to it.
    waiting: BTreeMap<Distance, Vec<(Node, Node)>>,
    /// The same of the nodes that have been taken up.
    origins: FxHashMap<Node, Node>,
    /// That of the node whose users are being added.
    origin: Option<Node>,
    found: BTreeMap<FileId, TestFile>,
    holds_tests: FxHashMap<FileId, bool>,
    unfollowed: Unfollowed,
    has_met_handler: bool,
    occasions: FxHashSet<Occasion>,
    is_exhaustive: bool,
    is_truncated: bool,
    /// The files of tests that have a node, waiting or done.
    reached: FxHashSet<FileId>,
}

impl Walk<'_, '_> {
    fn add(&mut self, node: Node, distance: Distance) {
        let (Node::File(file) | Node::Symbol(Symbol { file, .. })) = node;
        self.reached.extend(self.analysis.view.is_test_file(file).then_some(file));
        self.waiting.entry(distance).or_default().push((node, self.origin.unwrap_or(node)));
    }

    fn has_enough(&self, finder: &Finder<'_, '_>) -> bool {
        self.analysis.view.snapshot.is_late()
            || !self.is_exhaustive && self.reached.len() >= ENOUGH_TESTS && finder.work() >= ENOUGH_WORK
    }

    fn add_users(&mut self, finder: &mut Finder<'_, '_>, symbols: Vec<Symbol>, distance: Distance) {
        let view = self.analysis.view;
        let (unnamed, mut named): (Vec<Symbol>, Vec<Symbol>) =
            symbols.into_iter().partition(|&it| view.definition(it).flags.contains(Flags::UNSPELLED));
        for symbol in unnamed {
            self.origin = Some(self.origins[&Node::Symbol(symbol)]);
            if !self.add_senders(finder, symbol, distance) {
                let holder = bodies::user(self.analysis, view.site_of(symbol));
                self.add(
                    holder.map_or(Node::File(symbol.file), Node::Symbol),
                    distance.next(Verdict::Possible),
                );
            }
        }
        // A shared use goes to the first, and the product cannot reach a test's double.
        named.sort_by_key(|it| view.is_test_file(it.file));
        let mut crowds = Crowds::among(view, &named);
        let mut costs = vec![0; named.len()];
        if !self.is_exhaustive && named.len() > MOST_COUNTED_TESTS {
            let mut priced = Vec::from_iter(named.iter().map(|&it| {
                let files = finder.files(it);
                let tests = files.iter().filter(|&&it| view.is_test_file(it)).count();
                // What it costs for each test that it may bring. The search of a name that is known is free.
                ((files.len() * 100).div_ceil(tests.min(MOST_COUNTED_TESTS) * 10 + 1), (it, files.len()))
            }));
            priced.sort_by_key(|it| it.0);
            (named, costs) = priced.into_iter().map(|it| it.1).unzip();
        }
        let (mut done, mut round) = (0, FIRST_ROUND);
        while done < named.len() {
            if self.has_enough(finder) && !finder.files(named[done]).is_empty() {
                self.is_truncated = true;
                return;
            }
            let mut files = 0;
            let fitting = costs[done + 1..].iter().take_while(|&it| {
                files += it;
                files + costs[done] <= round
            });
            let next = &named[done..=done + fitting.count()];
            finder.prefetch(next);
            next.iter().for_each(|&it| self.add_users_of(finder, &mut crowds, it, distance));
            (done, round) = (done + next.len(), round + round / 2);
        }
    }

    fn add_users_of(
        &mut self,
        finder: &mut Finder<'_, '_>,
        crowds: &mut Crowds,
        symbol: Symbol,
        distance: Distance,
    ) {
        let view = self.analysis.view;
        self.origin = Some(self.origins[&Node::Symbol(symbol)]);
        let (found, is_shared) = finder.find_one_of(symbol, crowds);
        let uses = &found.exact[0];
        if self.has_enough(finder) {
            self.is_truncated = true;
            let proven = found.uses().filter(|it| it.verdict != Verdict::Possible);
            return proven.for_each(|it| self.add_use(it, distance.next(it.verdict)));
        }
        let is_linked = self.add_senders(finder, symbol, distance);
        // Registering a handler does not run it, and every test loads the code that does so.
        let is_registration = |it: &&Use| {
            is_linked
                && it.role == Role::Read
                && !view.is_test_file(it.site.file)
                && entries::is_registration(self.analysis, symbol, it.site)
        };
        let runs = Vec::from_iter(uses.iter().filter(|it| !is_registration(it)));
        runs.into_iter().for_each(|it| self.add_use(it, distance.next(Verdict::Exact)));
        if !is_linked {
            let dispatched = found.possible.iter().filter(|it| it.verdict != Verdict::Possible);
            self.add_implicit_users(
                symbol,
                &Vec::from_iter(uses.iter().chain(dispatched).copied()),
                distance,
            );
        }
        if view.definition(symbol).kind == Kind::Constructor {
            self.add_possible(entries::handovers(self.analysis, finder, symbol), distance);
        }
        // What speaks against one of a crowd need not speak against the others.
        let possible =
            if is_shared { found.possible } else { plausible::uses(self.analysis, symbol, found.possible) };
        possible.iter().for_each(|it| self.add_use(it, distance.next(it.verdict)));
    }

    /// Adds what sends messages to a symbol, and returns whether that is how the tests come to it. Where no
    /// test is seen to request a handler, they may do so in a way that is not known.
    fn add_senders(&mut self, finder: &mut Finder<'_, '_>, symbol: Symbol, distance: Distance) -> bool {
        let analysis = self.analysis;
        let receivers = entries::receivers(analysis, symbol);
        let links = entries::links_to(analysis, &receivers);
        links.iter().for_each(|it| self.add(Node::around(analysis, it.site), distance.next(it.verdict())));
        let is_handler = receivers.iter().any(|&it| entries::handles_requests(analysis, it));
        if is_handler && !std::mem::replace(&mut self.has_met_handler, true) {
            self.unfollowed.requests = entries::open_requests(analysis, finder);
            self.add_possible(self.unfollowed.requests.clone(), distance);
        }
        let is_followed = links.iter().any(|it| !is_handler || analysis.view.is_test_file(it.site.file));
        if is_handler && !is_followed {
            self.unfollowed.entries.push(symbol);
        } else if links.is_empty() && receivers.iter().any(|&it| analysis.view.runs_code(it)) {
            self.add_occasion(symbol, Occasion::AnyRequest, distance);
        }
        is_followed
    }

    fn add_occasion(&mut self, symbol: Symbol, occasion: Occasion, distance: Distance) {
        let requests = entries::requests(self.analysis, occasion);
        self.unfollowed.entries.extend((!requests.is_empty()).then_some(symbol));
        if self.occasions.insert(occasion) {
            self.add_possible(requests, distance);
        }
    }

    fn add_possible(&mut self, sites: Vec<Site>, distance: Distance) {
        sites
            .into_iter()
            .for_each(|it| self.add(Node::around(self.analysis, it), distance.next(Verdict::Possible)));
    }

    fn add_use(&mut self, it: &Use, distance: Distance) {
        // Importing a symbol does not run it.
        if it.role != Role::Import {
            self.add(Node::around(self.analysis, it.site), distance);
        }
    }

    /// Notes the node if it is test code. Returns whether it is a test, which nothing else calls.
    fn is_test(&mut self, node: Node, distance: Distance) -> bool {
        let view = self.analysis.view;
        let (file, symbol) = match node {
            Node::Symbol(symbol) => (symbol.file, Some(symbol)),
            Node::File(file) => (file, None),
        };
        let is_test_code = view.is_test_file(file) || symbol.is_some_and(|it| is_inline_test(view, it));
        if !is_test_code || !*self.holds_tests.entry(file).or_insert_with(|| holds_tests(view, file)) {
            return false;
        }
        let origin = self.origins[&node];
        let found = self.found.entry(file).or_insert(TestFile { file, distance, origin, tests: Vec::new() });
        let is_test = |it: &Symbol| view.definition(*it).flags.contains(Flags::TEST);
        found.tests.extend(symbol.filter(is_test).map(|symbol| Test { symbol, distance }));
        symbol.is_none_or(|it| is_test(&it))
    }
}
