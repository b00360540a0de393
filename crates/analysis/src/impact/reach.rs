//! Which tests reach a change: uses followed backwards, the proven ones first.

use std::collections::BTreeMap;

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Project, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::Occasion;
use super::{Options, entries, plausible};
use crate::calls::{ImplicitCaller, implicit_caller};
use crate::category::{holds_tests, is_inline_test};
use crate::usages::{Finder, Use};
use crate::{Analysis, Bounded, Category, Site, Verdict, bodies, links};

/// Unless the search is exhaustive, the most symbols that are followed. Finding a file's importers counts as several.
const MOST_FOLLOWED: usize = 1200;
const COST_OF_FILE: usize = 10;

/// Code that runs the change: a symbol, or the top level of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Node {
    Symbol(Symbol),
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
        found: BTreeMap::new(),
        holds_tests: FxHashMap::default(),
        unfollowed: Unfollowed::default(),
        has_met_handler: false,
        occasions: FxHashSet::default(),
    };
    starts.into_iter().for_each(|it| walk.add(it.node, it.distance));
    let mut room = if options.is_exhaustive { usize::MAX } else { MOST_FOLLOWED };
    let (mut seen, mut is_truncated) = (FxHashSet::default(), false);
    while let Some((distance, mut nodes)) = walk.waiting.pop_first() {
        nodes.retain(|&node| seen.insert(node));
        let mut symbols = Vec::new();
        for node in nodes {
            if walk.is_test(node, distance) {
                continue;
            }
            let cost = if matches!(node, Node::File(_)) { COST_OF_FILE } else { 1 };
            is_truncated |= room < cost;
            room = room.saturating_sub(cost);
            match node {
                _ if is_truncated => {}
                Node::Symbol(symbol) => symbols.push(symbol),
                Node::File(file) => walk.add_loaders(file, distance),
            }
        }
        walk.add_users(finder, symbols, distance);
    }
    let mut tests: Vec<TestFile> = walk.found.into_values().collect();
    tests.sort_by_key(|it| (it.distance, std::cmp::Reverse(it.tests.len())));
    (Bounded { items: tests, is_truncated }, walk.unfollowed)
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
    waiting: BTreeMap<Distance, Vec<Node>>,
    found: BTreeMap<FileId, TestFile>,
    holds_tests: FxHashMap<FileId, bool>,
    unfollowed: Unfollowed,
    has_met_handler: bool,
    occasions: FxHashSet<Occasion>,
}

impl Walk<'_, '_> {
    fn add(&mut self, node: Node, distance: Distance) {
        self.waiting.entry(distance).or_default().push(node);
    }

    fn add_users(&mut self, finder: &mut Finder<'_, '_>, symbols: Vec<Symbol>, distance: Distance) {
        let view = self.analysis.view;
        let (unnamed, named): (Vec<Symbol>, Vec<Symbol>) =
            symbols.into_iter().partition(|&it| view.definition(it).flags.contains(Flags::UNSPELLED));
        for symbol in unnamed {
            if !self.add_senders(finder, symbol, distance) {
                let holder = bodies::user(self.analysis, view.site_of(symbol));
                self.add(
                    holder.map_or(Node::File(symbol.file), Node::Symbol),
                    distance.next(Verdict::Possible),
                );
            }
        }
        finder.prefetch(&named);
        for symbol in named {
            let found = finder.find(&[symbol]);
            let uses = &found.exact[0];
            let is_linked = self.add_senders(finder, symbol, distance);
            // Registering a handler does not run it, and every test loads the code that does so.
            let is_registration = |it: &&Use| {
                is_linked
                    && it.role == Role::Read
                    && Category::of_path(view, it.site.file) != Category::Test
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
            for it in plausible::uses(self.analysis, symbol, found.possible) {
                self.add_use(&it, distance.next(it.verdict));
            }
        }
    }

    /// Adds what sends messages to a symbol, and returns whether anything does.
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
        if links.is_empty() && is_handler {
            self.unfollowed.entries.push(symbol);
        } else if links.is_empty() && receivers.iter().any(|&it| analysis.view.runs_code(it)) {
            self.add_occasion(symbol, Occasion::AnyRequest, distance);
        }
        !links.is_empty()
    }

    /// Adds what may run a function or a class that the product's code never names.
    fn add_registrations(&mut self, symbol: Symbol, distance: Distance) {
        let analysis = self.analysis;
        let paths = entries::dotted_paths(analysis, symbol);
        let (settings, others): (Vec<Site>, Vec<Site>) =
            paths.iter().partition(|it| entries::is_settings(analysis, it.file));
        self.add_possible(others, distance);
        let occasion = if settings.is_empty() {
            entries::by_decorator(analysis, symbol)
        } else {
            Some(Occasion::AnyRequest)
        };
        occasion.into_iter().for_each(|it| self.add_occasion(symbol, it, distance));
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
        let is_test_code = Category::of_path(view, file) == Category::Test
            || symbol.is_some_and(|it| is_inline_test(view, it));
        if !is_test_code || !*self.holds_tests.entry(file).or_insert_with(|| holds_tests(view, file)) {
            return false;
        }
        let found = self.found.entry(file).or_insert(TestFile { file, distance, tests: Vec::new() });
        let is_test = |it: &Symbol| view.definition(*it).flags.contains(Flags::TEST);
        found.tests.extend(symbol.filter(is_test).map(|symbol| Test { symbol, distance }));
        symbol.is_none_or(|it| is_test(&it))
    }

    /// What runs a symbol without naming it.
    fn add_implicit_users(&mut self, symbol: Symbol, uses: &[Use], distance: Distance) {
        let (view, owner) = (self.analysis.view, self.analysis.resolver.owner(symbol));
        let is_used = uses
            .iter()
            .any(|it| it.role != Role::Import && Category::of_path(view, it.site.file) != Category::Test);
        let is_implicit = match (implicit_caller(self.analysis, symbol), owner) {
            (Some(ImplicitCaller::LibraryBase), Some(owner)) if is_used => {
                !entries::is_own_to_model(self.analysis, symbol, owner)
            }
            (caller, _) => caller.is_some(),
        };
        if view.is_named_as_its_file(symbol) {
            let built = entries::built_names(self.analysis, symbol.file);
            if built.is_empty() && !is_used {
                self.add_occasion(symbol, Occasion::AnyRequest, distance);
            }
            self.add_possible(built, distance);
        }
        if is_implicit && uses.iter().any(|it| view.snapshot.format(it.site.file).is_some()) {
            self.add_possible(entries::named_in_tests(self.analysis, symbol), distance);
        }
        let is_entry = view.definition(symbol).kind.is_class() || view.is_callable(symbol);
        if !is_used
            && is_entry
            && owner.is_none()
            && Category::of_path(view, symbol.file) != Category::Test
            && links::inboxes(self.analysis, symbol).is_empty()
        {
            self.add_registrations(symbol, distance);
        }
        let is_callable = view.has_calls(symbol);
        let holder = match owner.filter(|&it| view.is_ours(it) && view.definition(it).kind != Kind::Module) {
            Some(owner) if view.facts(symbol.file).is_local(symbol.id) => {
                return self.add(Node::Symbol(self.analysis.canonical(owner)), distance);
            }
            // Whoever has an instance may hand it to a library, and a field's initialiser runs for each.
            Some(owner)
                if is_implicit
                    || uses.is_empty()
                    || !is_callable && !view.definition(symbol).kind.is_class() =>
            {
                Node::Symbol(self.analysis.canonical(owner))
            }
            // A function that the product uses is decorated to be wrapped, not to be found.
            None if is_implicit && !(is_used && is_callable) || uses.is_empty() && !is_callable => {
                Node::File(symbol.file)
            }
            _ => return,
        };
        self.add(holder, distance.next(Verdict::Possible));
    }

    /// The files whose loading runs this one's top level.
    fn add_loaders(&mut self, file: FileId, distance: Distance) {
        let (view, facts) = (self.analysis.view, self.analysis.view.facts(file));
        let mut loaders = self.analysis.importers(file);
        if loaders.iter().all(|&it| Category::of_path(view, it) == Category::Test) {
            self.add_possible(entries::runs_by_name(self.analysis, file), distance);
        }
        let (folder, name) = view.path(file).split_at(view.path(file).rfind('/').map_or(0, |at| at + 1));
        if name == "conftest.py" {
            loaders.extend(
                view.snapshot
                    .files_under(folder)
                    .into_iter()
                    .filter(|&it| Category::of_path(view, it) == Category::Test),
            );
        } else if let Some(package) = facts.package {
            let siblings = view.snapshot.files_with_key(crowfly_facts::KeyKind::Package, &facts[package]);
            loaders.extend(siblings.iter().filter(|&&it| Category::of_path(view, it) == Category::Test));
        }
        loaders.into_iter().for_each(|loader| self.add(Node::File(loader), distance.next(Verdict::Possible)));
    }
}
