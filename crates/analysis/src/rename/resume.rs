//! Taking up a rename that has been written, to decide what it left.
//!
//! Nothing is remembered between calls. The rename is undone in memory and planned again, which gives the
//! groups that its answer gave, under the same ids.

use crowfly_facts::Span;
use crowfly_resolve::Symbol;

use super::offsets::Origins;
use super::subjects::Subjects;
use super::{Plan, Refusal, hits, names};
use crate::usages::{Finder, Options};
use crate::{Analysis, Site, View};

/// A plan without edits, with what is left of renaming some symbols from `old` to the name that they have.
pub fn resume(analysis: &Analysis<'_>, symbols: &[Symbol], old: &str) -> Result<Plan, Refusal> {
    let view = analysis.view;
    symbols.iter().try_for_each(|&symbol| names::admit(analysis, symbol, old))?;
    let (subjects, usages) =
        Subjects::gather(analysis, &mut Finder::new(analysis, Options::ACCOUNTING), symbols, old);
    let undoing = hits::sort(analysis, &subjects, usages);
    let draft = view.snapshot.draft(&undoing.rewrites()).map_err(Refusal::Rewrite)?;
    let earlier = view.of(draft.snapshot());
    let origins = Origins::new(&undoing, view.snapshot, earlier.snapshot);

    let sites = Vec::from_iter(symbols.iter().map(|&it| Some(view.site_of(it))));
    let (then, originals) =
        (Analysis::new(&earlier), named_at(&earlier, old, |it| sites.contains(&origins.of(it))));
    let Some(&first) = symbols.first().filter(|_| !originals.is_empty()) else { return Ok(Plan::default()) };
    let mut finder = Finder::new(&then, Options::ACCOUNTING);
    let (subjects, usages) = Subjects::gather(&then, &mut finder, &originals, view.spelled_name(first));
    let mut again = hits::sort(&then, &subjects, usages);
    again.offer_namesakes(&then, &mut finder, &subjects);
    let mut left = again.left;
    for group in &mut left {
        group.edits.retain_mut(|edit| {
            let Some(site) = origins.of(edit.site) else { return false };
            let start = site.offset.saturating_sub(edit.site.offset - edit.span.start);
            let span = Span::new(start, start + (edit.span.end - edit.span.start));
            let is_untouched = view.source(site.file).slice(span.range())
                == earlier.source(edit.site.file).slice(edit.span.range())
                && undoing.edits.binary_search_by_key(&site, |it| it.site).is_err();
            (edit.site, edit.span) = (site, span);
            is_untouched
        });
    }
    left.retain(|it| !it.edits.is_empty());
    let mut subjects = undoing.subjects;
    subjects.iter_mut().for_each(|it| std::mem::swap(&mut it.old, &mut it.new));
    Ok(Plan { subjects, left, ..Plan::default() })
}

fn named_at(view: &View<'_>, name: &str, is_wanted: impl Fn(Site) -> bool) -> Vec<Symbol> {
    let files = view.snapshot.files_that_may_contain(name).into_iter();
    let named =
        files.flat_map(|file| view.facts(file).named(name).iter().map(move |&id| Symbol { file, id }));
    named.filter(|&it| view.definition(it).stands_for.is_none() && is_wanted(view.site_of(it))).collect()
}
