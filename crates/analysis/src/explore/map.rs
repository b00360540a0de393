//! A first look at a project: its parts, its entry points and its most used symbols.

use std::collections::BTreeMap;

use crowfly_resolve::{FileId, Symbol};

use crate::routes::{self, Route};
use crate::{Analysis, Category, View, services};

/// Folders are split until there are about this many parts.
const MOST_PARTS: usize = 20;

/// A folder and the source files below it that no other part has.
#[derive(Debug)]
pub struct Part<'a> {
    /// With a `/` at its end; empty for the root.
    pub folder: &'a str,
    /// Ascending.
    pub files: Vec<FileId>,
}

/// A function or type that other files use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsedSymbol {
    /// Its canonical place.
    pub symbol: Symbol,
    /// How many other files use it.
    pub files: usize,
}

/// A project at a glance. Entry points and uses are those of the best [`Category`] that it has.
#[derive(Debug)]
pub struct Map<'a> {
    /// The source files.
    pub files: Vec<FileId>,
    /// Those of the product first, then by size.
    pub parts: Vec<Part<'a>>,
    /// The functions called `main`, those nearest to the root first.
    pub mains: Vec<Symbol>,
    /// By place.
    pub routes: Vec<Route>,
    /// The most used first.
    pub most_used: Vec<UsedSymbol>,
    /// How many files uses were counted in, if the project has more.
    pub sample_size: Option<usize>,
    /// What calls what.
    pub services: services::Graph<'a>,
}

/// Maps the files that the analysis includes.
pub fn map<'a>(analysis: &Analysis<'a>) -> Map<'a> {
    let view = analysis.view;
    let files: Vec<FileId> = view.source_files().filter(|&file| analysis.includes(file)).collect();
    let best = files.iter().map(|&file| Category::of_path(view, file)).min();
    let own: Vec<FileId> =
        files.iter().copied().filter(|&file| Some(Category::of_path(view, file)) == best).collect();
    let is_own = |file: FileId| own.binary_search(&file).is_ok();
    let mut mains = [analysis.view.symbols_named("main"), analysis.view.symbols_named("Main")].concat();
    mains.retain(|&it| is_own(it.file) && view.is_callable(it));
    mains.sort_by_key(|it| view.path(it.file).matches('/').count());
    let services = services::graph(analysis);
    let used = services.uses.by_file.iter().flat_map(|(_, used)| used).copied();
    let mut counts: BTreeMap<Symbol, usize> = BTreeMap::new();
    used.filter(|it| is_own(it.file)).for_each(|it| *counts.entry(it).or_default() += 1);
    let mut most_used =
        Vec::from_iter(counts.into_iter().map(|(symbol, files)| UsedSymbol { symbol, files }));
    most_used.sort_by_key(|it| std::cmp::Reverse(it.files));
    Map {
        parts: parts(view, &files),
        mains,
        routes: routes::all(analysis, is_own),
        most_used,
        sample_size: services.uses.is_sampled.then_some(services.uses.by_file.len()),
        services,
        files,
    }
}

/// Splits the largest folder of the product for as long as the parts stay few.
fn parts<'a>(view: &View<'a>, files: &[FileId]) -> Vec<Part<'a>> {
    let (mut open, mut closed) = (vec![Part { folder: "", files: files.to_vec() }], Vec::new());
    let is_product =
        |part: &Part<'_>| part.files.iter().any(|&file| Category::of_path(view, file) == Category::Product);
    while let Some(part) = open.pop() {
        let mut below: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        for &file in &part.files {
            let (path, start) = (view.path(file), part.folder.len());
            below
                .entry(&path[..path[start..].find('/').map_or(start, |at| start + at + 1)])
                .or_default()
                .push(file);
        }
        let has_room =
            open.len() + closed.len() + below.len() <= MOST_PARTS || part.files.len() * 4 > files.len();
        if below.len() > 1 && !(part.folder.is_empty() || has_room && is_product(&part)) {
            closed.push(part);
            continue;
        }
        for (folder, files) in below {
            if folder == part.folder { &mut closed } else { &mut open }.push(Part { folder, files });
        }
        open.sort_by_key(|part| part.files.len());
    }
    closed.sort_by_cached_key(|part| (!is_product(part), std::cmp::Reverse(part.files.len()), part.folder));
    closed
}
