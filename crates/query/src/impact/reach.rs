//! Which tests reach a change: uses followed backwards, the proven ones first.

use std::collections::BTreeMap;

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Project, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::callers::implicit_note;
use crate::inquiry::Inquiry;
use crate::select::identity;
use crate::standing::{Standing, holds_tests, is_inline_test};
use crate::usage::{Search, Site, Use};

/// Within a budget, the most symbols that are followed. Finding a file's importers counts as several.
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
pub(super) struct Distance {
    pub(super) is_possible: bool,
    /// 0 for a test that has itself changed.
    pub(super) steps: u32,
}

/// A file of tests that reaches the change.
pub(super) struct Tests {
    pub(super) file: FileId,
    pub(super) distance: Distance,
    /// Those of its symbols that do, nearest first.
    pub(super) symbols: Vec<(Symbol, Distance)>,
}

/// The test files, nearest first, and whether the search stopped before it had followed everything.
pub(super) fn tests(
    inquiry: &Inquiry<'_>,
    search: &mut Search<'_, '_>,
    starts: Vec<(Node, Distance)>,
) -> (Vec<Tests>, bool) {
    let mut walk =
        Walk { inquiry, waiting: BTreeMap::new(), found: BTreeMap::new(), holds_tests: FxHashMap::default() };
    starts.into_iter().for_each(|(node, distance)| walk.add(node, distance));
    let mut room = if inquiry.budget.0.is_some() { MOST_FOLLOWED } else { usize::MAX };
    let (mut seen, mut is_capped) = (FxHashSet::default(), false);
    while let Some((distance, mut nodes)) = walk.waiting.pop_first() {
        nodes.retain(|&node| seen.insert(node));
        let mut symbols = Vec::new();
        for node in nodes {
            if walk.is_test(node, distance) {
                continue;
            }
            let cost = if matches!(node, Node::File(_)) { COST_OF_FILE } else { 1 };
            is_capped |= room < cost;
            room = room.saturating_sub(cost);
            match node {
                _ if is_capped => {}
                Node::Symbol(symbol) => symbols.push(symbol),
                Node::File(file) => walk.add_loaders(file, distance),
            }
        }
        let usage = search.usage(&symbols);
        for (&symbol, uses) in symbols.iter().zip(&usage.exact) {
            uses.iter().for_each(|it| walk.add_use(it, distance.next(false)));
            walk.add_implicit_users(symbol, uses.is_empty(), distance);
        }
        usage.possible.iter().for_each(|it| walk.add_use(it, distance.next(it.via.is_none())));
    }
    let mut tests: Vec<Tests> = walk.found.into_values().collect();
    tests.sort_by_key(|it| (it.distance, std::cmp::Reverse(it.symbols.len())));
    (tests, is_capped)
}

impl Distance {
    pub(super) fn next(self, is_guess: bool) -> Self {
        Self { is_possible: self.is_possible || is_guess, steps: self.steps + 1 }
    }
}

impl Node {
    pub(super) fn around(inquiry: &Inquiry<'_>, site: Site) -> Self {
        let symbol = inquiry.view.enclosing(site.file, site.offset);
        symbol.map_or(Self::File(site.file), Self::Symbol)
    }
}

struct Walk<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    waiting: BTreeMap<Distance, Vec<Node>>,
    found: BTreeMap<FileId, Tests>,
    holds_tests: FxHashMap<FileId, bool>,
}

impl Walk<'_, '_> {
    fn add(&mut self, node: Node, distance: Distance) {
        self.waiting.entry(distance).or_default().push(node);
    }

    fn add_use(&mut self, it: &Use, distance: Distance) {
        // Importing a symbol does not run it.
        if it.role != Role::Import {
            self.add(Node::around(self.inquiry, it.site), distance);
        }
    }

    /// Notes the node if it is test code. Returns whether it is a test, which nothing else calls.
    fn is_test(&mut self, node: Node, distance: Distance) -> bool {
        let view = self.inquiry.view;
        let (file, symbol) = match node {
            Node::Symbol(symbol) => (symbol.file, Some(symbol)),
            Node::File(file) => (file, None),
        };
        let is_test_code = Standing::of_path(view, file) == Standing::Test
            || symbol.is_some_and(|it| is_inline_test(view, it));
        if !is_test_code || !*self.holds_tests.entry(file).or_insert_with(|| holds_tests(view, file)) {
            return false;
        }
        let tests = self.found.entry(file).or_insert(Tests { file, distance, symbols: Vec::new() });
        let is_test = |it: &Symbol| view.definition(*it).flags.contains(Flags::TEST);
        tests.symbols.extend(symbol.filter(is_test).map(|it| (it, distance)));
        symbol.is_none_or(|it| is_test(&it))
    }

    /// What runs a symbol without naming it.
    fn add_implicit_users(&mut self, symbol: Symbol, is_unnamed: bool, distance: Distance) {
        let (view, owner) = (self.inquiry.view, self.inquiry.resolver.owner(symbol));
        let is_implicit = !implicit_note(self.inquiry, symbol).is_empty();
        let is_callable = view.is_callable(symbol) || view.definition(symbol).kind == Kind::Property;
        let holder = match owner.filter(|&it| view.is_ours(it) && view.definition(it).kind != Kind::Module) {
            Some(owner) if view.facts(symbol.file).is_local(symbol.id) => {
                return self.add(Node::Symbol(identity(self.inquiry, owner)), distance);
            }
            // Whoever has an instance may hand it to a library, and a field's initialiser runs for each.
            Some(owner) if is_implicit || is_unnamed || !is_callable => {
                Node::Symbol(identity(self.inquiry, owner))
            }
            None if is_implicit || is_unnamed && !is_callable => Node::File(symbol.file),
            _ => return,
        };
        self.add(holder, distance.next(true));
    }

    /// The files whose loading runs this one's top level.
    fn add_loaders(&mut self, file: FileId, distance: Distance) {
        let (view, facts) = (self.inquiry.view, self.inquiry.view.facts(file));
        let mut loaders = self.inquiry.resolver.importers(file);
        let (folder, name) = view.path(file).split_at(view.path(file).rfind('/').map_or(0, |at| at + 1));
        if name == "conftest.py" {
            loaders.extend(
                view.snapshot
                    .files_under(folder)
                    .into_iter()
                    .filter(|&it| Standing::of_path(view, it) == Standing::Test),
            );
        } else if let Some(package) = facts.package {
            let siblings = view.snapshot.files_with_key(crowfly_facts::KeyKind::Package, &facts[package]);
            loaders.extend(siblings.iter().filter(|&&it| Standing::of_path(view, it) == Standing::Test));
        }
        loaders.into_iter().for_each(|loader| self.add(Node::File(loader), distance.next(true)));
    }
}
