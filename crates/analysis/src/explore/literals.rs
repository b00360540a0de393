//! Where a piece of the query stands verbatim.

use crowfly_resolve::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::MOST_MATCHES;
use super::query::Query;
use crate::{Analysis, Bounded, Category, Site};

/// The most files that are read in search of one literal.
const MOST_SEARCHED: usize = 300;

pub(super) fn find(analysis: &Analysis<'_>, query: &Query<'_>) -> Bounded<Site> {
    let (view, mut all, mut is_truncated) = (analysis.view, Vec::new(), false);
    for literal in &query.literals {
        let mut files = view.snapshot.files_that_may_contain(literal);
        files.retain(|&file| analysis.includes(file));
        files.sort_by_cached_key(|&file| {
            (Category::of_path(view, file), view.snapshot.language(file).is_none())
        });
        is_truncated |= files.len() > MOST_SEARCHED;
        files.truncate(MOST_SEARCHED);
        let in_file = |&file: &FileId| {
            let found = memchr::memmem::find_iter(view.source(file).text.as_bytes(), literal);
            found.take(MOST_MATCHES + 1).map(move |offset| Site { file, offset: offset as u32 })
        };
        let mut sites: Vec<Site> = files.par_iter().flat_map_iter(in_file).collect();
        is_truncated |= sites.len() > MOST_MATCHES;
        // Tests and translations repeat a message that the source has once.
        let rank =
            |site: &Site| (Category::of_path(view, site.file), view.snapshot.language(site.file).is_none());
        if sites.len() > MOST_MATCHES {
            let best = rank(&sites[0]);
            sites.retain(|site| rank(site) == best);
        }
        if sites.len() <= MOST_MATCHES {
            all.append(&mut sites);
        }
    }
    let mut seen = FxHashSet::default();
    all.retain(|site| seen.insert((site.file, view.source(site.file).line(site.offset))));
    let mut all = Bounded::first(MOST_MATCHES, all);
    all.is_truncated |= is_truncated;
    all
}
