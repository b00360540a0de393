//! Resolving the tree as a plan would leave it, and comparing that with the tree as it is.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{Flags, Form};
use crowfly_index::Draft;
use crowfly_resolve::{Certainty, FileId, Project, Symbol};
use rayon::prelude::*;

use super::offsets::Origins;
use super::{Cause, Doubt, Plan, Refusal, expansions};
use crate::{Analysis, Site, View};

/// A plan that may be written.
pub struct Checked {
    /// Its files, in memory.
    pub draft: Draft,
    /// The uses that were proven, and are not afterwards because they hang on a place that is left.
    pub unconfirmed: Vec<Site>,
}

/// What one token leads to.
#[derive(Default)]
struct Meaning {
    /// Where its proven targets are defined, in the tree as it is.
    targets: BTreeSet<Site>,
    is_external: bool,
}

/// Refuses unless every edited file still parses, every edited use leads to what it led to, and so does
/// every other use of an old or a new name.
pub fn check(analysis: &Analysis<'_>, plan: &Plan) -> Result<Checked, Refusal> {
    let view = analysis.view;
    let draft = view.snapshot.draft(&plan.rewrites()).map_err(Refusal::Rewrite)?;
    let after = View::new(draft.snapshot());
    let origins = Origins::new(plan, view.snapshot, after.snapshot);
    let mut words =
        BTreeSet::from_iter(plan.subjects.iter().flat_map(|it| [it.old.as_str(), it.new.as_str()]));
    for edits in plan.edits.chunk_by(|left, right| left.site.file == right.site.file) {
        let file = edits[0].site.file;
        let path = plan.moves.get(&file).map_or(view.path(file), String::as_str);
        let problems = after.snapshot.file(path).map(|it| after.facts(it).problems.len());
        if problems.is_none_or(|it| it > view.facts(file).problems.len()) {
            return Err(Refusal::Unparsable(file));
        }
        words
            .extend(edits.iter().flat_map(|it| [view.source(file).slice(it.span.range()), it.text.as_str()]));
    }
    let (was, is) = (meanings(view, &words, &Some), meanings(&after, &words, &|it| origins.of(it)));
    let chosen = plan.edits.iter().filter(|it| it.cause == Cause::Included);
    let chosen = BTreeSet::from_iter(chosen.map(|it| it.site));
    let mut unconfirmed = Vec::new();
    for (&site, was) in was.iter().filter(|(site, _)| !chosen.contains(site)) {
        let none = BTreeSet::new();
        let now = is.get(&site).map_or(&none, |it| &it.targets);
        if !now.is_subset(&was.targets) && (was.is_external || !was.targets.is_empty()) {
            return Err(Refusal::Capture(site));
        }
        unconfirmed.extend((!now.is_superset(&was.targets)).then_some(site));
    }
    if let Some(&lost) = unconfirmed.first().filter(|_| !plan.left.iter().any(|it| it.doubt <= Doubt::Text)) {
        return Err(Refusal::Lost(lost));
    }
    keeps_overrides(analysis, &Analysis::new(&after), plan, &origins)?;
    Ok(Checked { draft, unconfirmed })
}

/// What each token that spells one of some words leads to, by its place in the tree as it is.
fn meanings(
    view: &View<'_>,
    words: &BTreeSet<&str>,
    origin: &(dyn Fn(Site) -> Option<Site> + Sync),
) -> BTreeMap<Site, Meaning> {
    let files = view.files_with_any(words);
    let in_files = |files: &[FileId]| {
        let (resolver, mut found) = (view.resolver(), BTreeMap::<Site, Meaning>::new());
        for &file in files {
            let facts = view.facts(file);
            let names = Vec::from_iter(words.iter().filter_map(|it| facts.find_name(it)));
            for reference in
                facts.references.iter().filter(|it| names.contains(&it.name) && it.form != Form::Implicit)
            {
                let Some(site) = origin(Site { file, offset: reference.offset }) else { continue };
                let (resolution, meaning) = (
                    expansions::judge(view, &resolver, file, reference).resolution,
                    found.entry(site).or_default(),
                );
                meaning.is_external |= resolution.certainty == Certainty::External;
                if resolution.certainty.is_proven() {
                    meaning
                        .targets
                        .extend(resolution.targets.iter().filter_map(|&it| origin(view.site_of(it))));
                }
            }
        }
        found
    };
    files
        .par_chunks(files.len().div_ceil(rayon::current_num_threads()).max(1))
        .flat_map_iter(in_files)
        .collect()
}

/// Refuses if a subject would override something new, or be overridden by it.
fn keeps_overrides(
    before: &Analysis<'_>,
    after: &Analysis<'_>,
    plan: &Plan,
    origins: &Origins<'_>,
) -> Result<(), Refusal> {
    let relatives = |analysis: &Analysis<'_>, symbol: Symbol| {
        [analysis.overridden(symbol), analysis.overriders(symbol)].concat()
    };
    for subject in &plan.subjects {
        let (site, kind) = (before.view.site_of(subject.symbol), before.view.definition(subject.symbol).kind);
        let is_it = |&it: &Symbol| {
            let definition = after.view.definition(it);
            definition.kind == kind
                && !definition.flags.contains(Flags::UNSPELLED)
                && origins.of(after.view.site_of(it)) == Some(site)
        };
        let Some(renamed) = after.view.symbols_named(&subject.new).into_iter().find(is_it) else { continue };
        // A type that comes to satisfy one more interface loses nothing by it.
        let dialect = before.view.snapshot.rules(site.file).map(|it| it.dialect());
        if dialect.is_some_and(|it| it.structural_interfaces && !it.dynamic) {
            continue;
        }
        let known = Vec::from_iter(
            relatives(before, subject.symbol).into_iter().map(|it| Some(before.view.site_of(it))),
        );
        if relatives(after, renamed)
            .into_iter()
            .any(|it| !known.contains(&origins.of(after.view.site_of(it))))
        {
            return Err(Refusal::Overriding(subject.symbol));
        }
    }
    Ok(())
}
