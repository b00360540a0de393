//! How much each file uses each other, worked out once for a state of the tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use crowfly_resolve::FileId;

use super::dependencies::{self, Dependency};
use super::{Scope, Weight};
use crate::services::is_in_service;
use crate::{Analysis, Category};

/// A larger project is read one folder at a time, and of a larger folder this many evenly spaced files.
const MOST_FILES: usize = 3_000;
/// The same for tests and their like, which are not read ahead of time.
const MOST_OTHER_FILES: usize = 150;

/// How many of a folder's files were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// Those that were.
    pub read: usize,
    /// All of them.
    pub total: usize,
}

#[derive(Debug)]
pub(super) struct Table {
    /// The uses in code. The rows of one file are together.
    pub(super) rows: Vec<Row>,
    /// Each message with each of its receivers.
    pub(super) messages: Vec<Dependency>,
    /// Whether it has every file of the project.
    pub(super) is_whole: bool,
    pub(super) sample: Option<Sample>,
}

#[derive(Debug)]
pub(super) struct Row {
    pub(super) from: FileId,
    pub(super) to: FileId,
    pub(super) weight: Weight,
}

impl Table {
    /// That of the whole project if it is small enough, so that going down a level costs nothing.
    pub(super) fn around(analysis: &Analysis<'_>, scope: Scope<'_>, category: Option<Category>) -> Arc<Self> {
        let view = analysis.view;
        let mut files = Vec::from_iter(view.source_files().filter(|&it| is_in_service(view, it, category)));
        let most = if category == Some(Category::Product) { MOST_FILES } else { MOST_OTHER_FILES };
        let is_whole = files.len() <= most;
        files.retain(|&it| is_whole || scope.holds(view, it));
        let key = format!("{category:?} {:?}", (!is_whole).then_some(scope));
        view.shared(&key, |analysis| {
            let read = Vec::from_iter(files.iter().copied().step_by(files.len().div_ceil(most).max(1)));
            let sample =
                (read.len() < files.len()).then_some(Sample { read: read.len(), total: files.len() });
            let rows = analysis.map_files(
                &read,
                |&it| it,
                |view, resolver, &it| sum(it, &dependencies::uses(view, resolver, it)),
            );
            read.iter().for_each(|&it| analysis.view.note_language_of(it));
            let messages = read.iter().flat_map(|&it| dependencies::messages(analysis, it)).collect();
            Self { rows: rows.into_iter().flatten().collect(), messages, is_whole, sample }
        })
    }
}

fn sum(from: FileId, dependencies: &[Dependency]) -> Vec<Row> {
    let mut weights: BTreeMap<FileId, Weight> = BTreeMap::new();
    for it in dependencies.iter().filter(|it| it.target.file != from) {
        weights.entry(it.target.file).or_default().add(it.weight());
    }
    weights.into_iter().map(|(to, weight)| Row { from, to, weight }).collect()
}
