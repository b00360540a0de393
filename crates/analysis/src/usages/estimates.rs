//! Which possible uses are likely and which are unlikely, by [the second pass](crowfly_resolve::untyped).

use crowfly_resolve::untyped::{Estimate, Estimator, Survey};
use crowfly_resolve::{FileId, Resolver, Symbol};
use rayon::prelude::*;

use super::{Use, Verdict};
use crate::{Analysis, Category, Site, View};

/// Below this many uses, what one estimator remembers is worth more than threads.
const PARALLEL_FROM: usize = 100;
/// Among more subjects than this, that a use is likely to mean one of them says little, and costs much.
const MOST_SUBJECTS: usize = 12;

impl Survey for View<'_> {
    fn files_with_word(&self, word: &str) -> Vec<FileId> {
        self.snapshot.files_that_may_contain(word)
    }

    fn is_aside(&self, file: FileId) -> bool {
        matches!(Category::of_path(self, file), Category::Test | Category::Example)
    }
}

/// Gives each use of unknown target its estimate, unless its lookup has made it likely already.
pub(crate) fn estimate(analysis: &Analysis<'_>, subjects: &[Symbol], uses: &mut [Use]) {
    if subjects.len() > MOST_SUBJECTS {
        return;
    }
    let is_open = |it: &&mut Use| it.verdict == Verdict::Possible && it.estimate == Estimate::Open;
    let open = Vec::from_iter(uses.iter_mut().filter(is_open));
    let found = estimates_at(analysis, subjects, open.iter().map(|it| it.site).collect());
    open.into_iter().zip(found).for_each(|(it, (_, estimate))| it.estimate = estimate);
}

/// Each site with the best of its estimates for the subjects.
pub(crate) fn estimates_at<'a>(
    analysis: &Analysis<'a>,
    subjects: &[Symbol],
    sites: Vec<Site>,
) -> impl Iterator<Item = (Site, Estimate)> + use<> {
    let view = analysis.view;
    let run = |resolver: &Resolver<'a>, sites: &[Site]| {
        let estimator = resolver.estimator(view);
        Vec::from_iter(sites.iter().map(|&site| best(view, &estimator, site, subjects)))
    };
    let found = if sites.len() < PARALLEL_FROM {
        run(&analysis.resolver, &sites)
    } else {
        let share = sites.len().div_ceil(rayon::current_num_threads());
        sites.par_chunks(share).flat_map_iter(|sites| run(&view.resolver(), sites)).collect()
    };
    sites.into_iter().zip(found)
}

fn best(view: &View<'_>, estimator: &Estimator<'_, '_>, site: Site, subjects: &[Symbol]) -> Estimate {
    // An estimate only orders the uses, so leaving it out loses none.
    if view.snapshot.is_late() {
        return Estimate::Open;
    }
    let (facts, start) = (view.facts(site.file), site.offset as usize);
    let estimates = view.references_in(site.file, start..start + 1).iter().flat_map(|reference| {
        let named = subjects.iter().filter(move |&&it| view.name(it) == &facts[reference.name]);
        named.map(move |&it| estimator.estimate(site.file, reference, it))
    });
    estimates.min().unwrap_or(Estimate::Open)
}
