//! What a sample of the files uses of other files.

use crowfly_facts::Role;
use crowfly_resolve::{FileId, Resolver, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Service;
use crate::View;
use crate::analysis::sole_target;

/// In a larger project, about this many evenly spaced files are read.
const SAMPLE: usize = 400;
/// A small service gets this many all the same, unless there are very many services.
const LEAST_OF_A_SERVICE: usize = 6;

/// The functions and types of other files that each of some files uses.
#[derive(Debug)]
pub(crate) struct Uses {
    pub(crate) by_file: Vec<(FileId, FxHashSet<Symbol>)>,
    pub(crate) is_sampled: bool,
}

impl Uses {
    pub(super) fn in_sample(
        view: &View<'_>,
        services: &[Service<'_>],
        admits: impl Fn(FileId) -> bool,
    ) -> Self {
        let admitted =
            |service: &Service<'_>| Vec::from_iter(service.files.iter().copied().filter(|&it| admits(it)));
        let lists = Vec::from_iter(services.iter().map(admitted));
        let total: usize = lists.iter().map(Vec::len).sum();
        let least = (SAMPLE / services.len().max(1)).clamp(1, LEAST_OF_A_SERVICE);
        let sample = lists.iter().flat_map(|files| {
            let step = total.div_ceil(SAMPLE).min(files.len() / least).max(1);
            files.iter().copied().step_by(step)
        });
        let sample = Vec::from_iter(sample.take(SAMPLE * 3));
        let by_file =
            sample.par_iter().map_init(|| view.resolver(), |resolver, &it| (it, used_in(view, resolver, it)));
        Self { by_file: by_file.collect(), is_sampled: sample.len() < total }
    }
}

/// The functions and types of other files that a file uses, going by the first use of each name.
fn used_in(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> FxHashSet<Symbol> {
    let mut seen = FxHashSet::default();
    let references = view.facts(file).references.iter();
    let firsts = references
        .filter(|it| matches!(it.role, Role::Call | Role::Type | Role::Inherit) && seen.insert(it.name));
    let is_outline = view.is_outline(file);
    let targets =
        firsts.filter_map(|it| sole_target(view, resolver, file, it)).filter(|it| it.is_proven || is_outline);
    targets
        .map(|it| it.symbol)
        .filter(|&it| it.file != file && (view.is_callable(it) || view.definition(it).kind.is_class()))
        .collect()
}
