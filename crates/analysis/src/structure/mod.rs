//! What uses what, one level of the project at a time: its services, a folder, a file.
//!
//! A [`Level`] divides a [`Scope`] into [`Part`]s, and sums up the uses and [links](crate::links) between them as
//! [`Arrow`]s. Unlike [`services`](crate::services), which reads a sample for a quick answer, it resolves every
//! reference.

mod cycles;
mod dependencies;
mod parts;
mod table;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::dependencies::Dependency;
pub use self::table::Sample;
use self::table::Table;
use crate::Analysis;
use crate::links::Medium;
use crate::services::ServiceKind;

/// What a level shows. A folder has a `/` at its end, and the root is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope<'a> {
    /// All below a folder.
    Folder(&'a str),
    /// The files of a folder, without its subfolders.
    Loose(&'a str),
    /// The symbols of a file.
    File(FileId),
}

/// One piece of a level.
#[derive(Clone, Debug)]
pub enum Part<'a> {
    /// Several files, which are a level of their own.
    Group {
        /// That level.
        scope: Scope<'a>,
        /// What sets them apart.
        kind: ServiceKind,
        /// Ascending.
        files: Vec<FileId>,
    },
    /// One file.
    File(FileId),
    /// A symbol of the file that the level is about.
    Symbol(Symbol),
}

/// How many places lead from one part to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    /// Those that are proven to.
    pub proven: usize,
    /// Links that may, and uses in a language without types.
    pub possible: usize,
}

/// All uses, or all messages of one kind, that lead from one part to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// The position of the part that uses or sends.
    pub from: usize,
    /// The position of the other.
    pub to: usize,
    /// None for uses in code.
    pub medium: Option<Medium>,
    /// How many there are.
    pub weight: Weight,
    /// If it is the lightest arrow of a cycle, the parts on the way back from `to` to `from`, with both.
    pub cycle: Vec<usize>,
    /// Whether it runs against the heavier arrows, of whatever kind. The others form no cycle.
    pub is_backward: bool,
}

/// A file or folder outside the scope that it uses, or that uses it.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour<'a> {
    /// The outermost that does not hold the scope.
    pub path: &'a str,
    /// In the one direction.
    pub weight: Weight,
}

/// The parts of a scope, and what leads from one to another.
#[derive(Debug)]
pub struct Level<'a> {
    /// Folders, the largest first, and files. Or symbols, in the order of the text.
    pub parts: Vec<Part<'a>>,
    /// The heaviest first.
    pub arrows: Vec<Arrow>,
    /// What the scope uses, the heaviest first.
    pub used: Vec<Neighbour<'a>>,
    /// What uses it. None in a project that is too large to be read whole.
    pub users: Option<Vec<Neighbour<'a>>>,
    /// How many source files in the scope are no part of it: tests, examples, migrations and vendored code.
    pub left_out: usize,
    /// Set if only some files were read, so that weights are too low and light arrows may be missing.
    pub sample: Option<Sample>,
    scope: Scope<'a>,
    table: Arc<Table>,
}

/// Divides a scope, and weighs what leads between its parts.
pub fn level<'a>(analysis: &Analysis<'a>, scope: Scope<'a>) -> Level<'a> {
    let view = analysis.view;
    let selection = parts::Selection::of(view, scope);
    let parts = parts::of(analysis, scope, &selection.files);
    let table = Table::around(analysis, scope, selection.category);
    let positions = positions(&parts);
    let sum_of = |from: FileId, to: FileId, medium| match (scope.holds(view, from), scope.holds(view, to)) {
        (true, true) => Some(Sum::Arrow(*positions.get(&from)?, *positions.get(&to)?, medium)),
        (true, false) => Some(Sum::Used(scope.outermost_beside(view.path(to)))),
        (false, true) => Some(Sum::User(scope.outermost_beside(view.path(from)))),
        (false, false) => None,
    };
    let mut sums: BTreeMap<Sum<'_>, Weight> = BTreeMap::new();
    for (sum, row) in table.rows.iter().filter_map(|it| Some((sum_of(it.from, it.to, None)?, it))) {
        sums.entry(sum).or_default().add(row.weight);
    }
    let messages =
        table.messages.iter().filter_map(|&it| Some((sum_of(it.site.file, it.target.file, it.medium)?, it)));
    for (sum, it) in each_once(messages.chain(within(analysis, scope, &parts))) {
        sums.entry(sum).or_default().add(it.weight());
    }
    let (mut arrows, mut used, mut users) = (Vec::new(), Vec::new(), Vec::new());
    for (sum, weight) in sums {
        match sum {
            Sum::Arrow(from, to, _) if from == to => {}
            Sum::Arrow(from, to, medium) => {
                arrows.push(Arrow { from, to, medium, weight, cycle: Vec::new(), is_backward: false })
            }
            Sum::Used(path) => used.push(Neighbour { path, weight }),
            Sum::User(path) => users.push(Neighbour { path, weight }),
        }
    }
    arrows.sort_by_key(|it| Reverse(it.weight));
    cycles::mark(parts.len(), &mut arrows);
    [&mut used, &mut users].into_iter().for_each(|all| all.sort_by_key(|it| Reverse(it.weight)));
    let users = table.is_whole.then_some(users);
    Level { parts, arrows, used, users, left_out: selection.left_out, sample: table.sample, scope, table }
}

/// The first places that an arrow of a level sums up.
pub fn behind(analysis: &Analysis<'_>, level: &Level<'_>, arrow: &Arrow, most: usize) -> Vec<Dependency> {
    let (view, positions) = (analysis.view, positions(&level.parts));
    let wanted = Sum::Arrow(arrow.from, arrow.to, arrow.medium);
    let (scope, table) = (level.scope, &level.table);
    let joins = |from, to| [from, to].map(|it| positions.get(&it)) == [Some(&arrow.from), Some(&arrow.to)];
    let rows = table.rows.iter().filter(|it| arrow.medium.is_none() && joins(it.from, it.to));
    let mut files = Vec::from_iter(rows.map(|it| it.from));
    files.dedup();
    let uses = files.into_iter().flat_map(|it| dependencies::uses(view, &analysis.resolver, it));
    let between = uses.chain(table.messages.iter().copied());
    let between = between.filter(|it| it.medium == arrow.medium && joins(it.site.file, it.target.file));
    let all = between.map(|it| (wanted, it)).chain(within(analysis, scope, &level.parts));
    each_once(all).filter(|it| it.0 == wanted).map(|it| it.1).take(most).collect()
}

/// What a place counts towards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sum<'a> {
    Arrow(usize, usize, Option<Medium>),
    Used(&'a str),
    User(&'a str),
}

/// A message with several receivers in one part counts once.
fn each_once<'a>(
    all: impl Iterator<Item = (Sum<'a>, Dependency)>,
) -> impl Iterator<Item = (Sum<'a>, Dependency)> {
    let mut seen = FxHashSet::default();
    all.filter(move |&(sum, it)| it.link.is_none_or(|message| seen.insert((sum, message))))
}

/// The position of the part that holds each file.
fn positions(parts: &[Part<'_>]) -> FxHashMap<FileId, usize> {
    let held = parts
        .iter()
        .enumerate()
        .flat_map(|(position, part)| part.files().iter().map(move |&it| (it, position)));
    held.collect()
}

/// What leads from one symbol to another, if the scope is a file.
fn within(analysis: &Analysis<'_>, scope: Scope<'_>, parts: &[Part<'_>]) -> Vec<(Sum<'static>, Dependency)> {
    let (view, Scope::File(file)) = (analysis.view, scope) else { return Vec::new() };
    let symbols = parts.iter().enumerate().filter_map(|(position, part)| match part {
        Part::Symbol(symbol) => Some((*symbol, position)),
        _ => None,
    });
    let symbols = FxHashMap::from_iter(symbols);
    let holder = |symbol: Symbol| {
        let owners = std::iter::successors(Some(symbol), |&it| analysis.resolver.owner(it));
        owners.take(parts::MOST_OWNERS).find_map(|it| symbols.get(&it).copied())
    };
    let all =
        [dependencies::uses(view, &analysis.resolver, file), dependencies::messages(analysis, file)].concat();
    let placed = |it: Dependency| {
        Some((Sum::Arrow(holder(view.enclosing(it.site)?)?, holder(it.target)?, it.medium), it))
    };
    all.into_iter().filter(|it| it.target.file == file).filter_map(placed).collect()
}

impl Part<'_> {
    /// None for a symbol.
    pub fn files(&self) -> &[FileId] {
        match self {
            Self::Group { files, .. } => files,
            Self::File(file) => std::slice::from_ref(file),
            Self::Symbol(_) => &[],
        }
    }
}

impl Weight {
    /// The proven and the possible.
    pub fn total(self) -> usize {
        self.proven + self.possible
    }

    fn add(&mut self, other: Self) {
        self.proven += other.proven;
        self.possible += other.possible;
    }
}
