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

use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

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
}

/// Divides a scope, and weighs what leads between its parts.
pub fn level<'a>(analysis: &Analysis<'a>, scope: Scope<'a>) -> Level<'a> {
    let view = analysis.view;
    let selection = parts::Selection::of(view, scope);
    let parts = parts::of(view, scope, &selection.files);
    let table = Table::around(analysis, scope, selection.category);
    let positions = positions(&parts);
    let mut weights: BTreeMap<(usize, usize, Option<Medium>), Weight> = BTreeMap::new();
    let mut outside = [BTreeMap::new(), BTreeMap::new()];
    for row in &table.rows {
        let [from, to] = [row.from, row.to].map(|it| view.path(it));
        let weight = match (scope.holds(view, row.from), scope.holds(view, row.to)) {
            (true, true) => match (positions.get(&row.from), positions.get(&row.to)) {
                (Some(&from), Some(&to)) if from != to => weights.entry((from, to, row.medium)).or_default(),
                _ => continue,
            },
            (true, false) => outside[0].entry(scope.outermost_beside(to)).or_default(),
            (false, true) => outside[1].entry(scope.outermost_beside(from)).or_default(),
            (false, false) => continue,
        };
        weight.add(row.weight);
    }
    if let Scope::File(file) = scope {
        for (from, to, it) in within(analysis, file, &parts) {
            weights.entry((from, to, it.medium)).or_default().add(it.weight());
        }
    }
    let arrow = |((from, to, medium), weight)| Arrow { from, to, medium, weight, cycle: Vec::new() };
    let mut arrows = Vec::from_iter(weights.into_iter().map(arrow));
    arrows.sort_by_key(|it| Reverse(it.weight));
    cycles::mark(parts.len(), &mut arrows);
    let [used, users] = outside.map(|weights: BTreeMap<&str, Weight>| {
        let mut all = Vec::from_iter(weights.into_iter().map(|(path, weight)| Neighbour { path, weight }));
        all.sort_by_key(|it| Reverse(it.weight));
        all
    });
    let users = table.is_whole.then_some(users);
    Level { parts, arrows, used, users, left_out: selection.left_out, sample: table.sample }
}

/// The first places that an arrow of a level sums up.
pub fn behind(
    analysis: &Analysis<'_>,
    scope: Scope<'_>,
    level: &Level<'_>,
    arrow: &Arrow,
    most: usize,
) -> Vec<Dependency> {
    if let Scope::File(file) = scope {
        let all = within(analysis, file, &level.parts).into_iter();
        let own =
            all.filter(|(from, to, it)| (*from, *to, it.medium) == (arrow.from, arrow.to, arrow.medium));
        return own.map(|(.., it)| it).take(most).collect();
    }
    let positions = positions(&level.parts);
    let arrives = |file, medium| positions.get(&file) == Some(&arrow.to) && medium == arrow.medium;
    let table = Table::around(analysis, scope, parts::Selection::of(analysis.view, scope).category);
    let rows = table.rows.iter().filter(|it| positions.get(&it.from) == Some(&arrow.from));
    let mut files = Vec::from_iter(rows.filter(|it| arrives(it.to, it.medium)).map(|it| it.from));
    files.dedup();
    let all = files.into_iter().flat_map(|file| dependencies::of(analysis, file));
    all.filter(|it| arrives(it.target.file, it.medium)).take(most).collect()
}

/// The position of the part that holds each file.
fn positions(parts: &[Part<'_>]) -> FxHashMap<FileId, usize> {
    let held = parts
        .iter()
        .enumerate()
        .flat_map(|(position, part)| part.files().iter().map(move |&it| (it, position)));
    held.collect()
}

/// What leads from one symbol of a file to another, with the positions of the two.
fn within(analysis: &Analysis<'_>, file: FileId, parts: &[Part<'_>]) -> Vec<(usize, usize, Dependency)> {
    let view = analysis.view;
    let symbols = parts.iter().enumerate().filter_map(|(position, part)| match part {
        Part::Symbol(symbol) => Some((*symbol, position)),
        _ => None,
    });
    let symbols = FxHashMap::from_iter(symbols);
    let holder = |symbol: Symbol| {
        let owners = std::iter::successors(Some(symbol), |&it| analysis.resolver.owner(it));
        owners.take(parts::MOST_OWNERS).find_map(|it| symbols.get(&it).copied())
    };
    let own = dependencies::of(analysis, file).into_iter().filter(|it| it.target.file == file);
    let placed = own.filter_map(|it| Some((holder(view.enclosing(it.site)?)?, holder(it.target)?, it)));
    placed.filter(|(from, to, _)| from != to).collect()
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
