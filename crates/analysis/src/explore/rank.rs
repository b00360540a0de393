//! Putting the rounds of ranking together.

use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{self, Match, Ranking};
use super::links::Targets;
use super::pointers::{NAME_GAIN, Pointer, Pointers};
use super::query::Query;
use super::{Candidate, Hit, symbols};
use crate::{Analysis, Bounded, Category};

/// How many files are read for their score, and how many more for having the most terms.
const BEST_FILES: usize = 24;
const FULLEST_FILES: usize = 4;
/// How many candidates have their uses followed, and how many are kept.
const RERANKED: usize = 36;
const MOST_CANDIDATES: usize = 100;
/// A candidate with less than this share of the best score is noise.
const FLOOR: f32 = 0.2;
/// The share of a user's score that its use adds.
const LINK_GAIN: f32 = 0.1;
/// The share of the best score that a symbol has at least if the query names it alone.
const LEAST_NAMED: f32 = 0.6;
/// What each further definition of a file keeps of its score.
const DECAY: f32 = 0.85;
/// What a file's second best definition adds to all of them, and the factor for a file that the query names.
const SECOND_GAIN: f32 = 0.25;
const NAMED_FILE: f32 = 2.0;

pub(super) fn rank(analysis: &Analysis<'_>, query: &Query<'_>, pointers: Pointers) -> Bounded<Candidate> {
    let view = analysis.view;
    let weight = |category| match category {
        Category::Test if query.wants_tests => 1.0,
        Category::Product => 1.0,
        Category::Example => 0.6,
        Category::Test | Category::Generated | Category::Vendored => 0.4,
    };
    let mut wanted: Vec<FileId> = pointers.symbols.iter().map(|it| it.symbol.file).collect();
    wanted.extend(&pointers.files);
    let Ranking { worths, mut matches } = files::rank(view, query);
    matches.retain(|it| analysis.includes(it.file));
    let mut want_best = |count, measure: fn(&Match) -> f32| {
        let weighted = |it: &Match| weight(it.category) * measure(it);
        matches.sort_by(|left, right| weighted(right).total_cmp(&weighted(left)));
        wanted.extend(matches.iter().take(count).map(|it| it.file));
    };
    want_best(BEST_FILES, |it| it.score);
    want_best(FULLEST_FILES, |it| it.coverage);
    let matching_files = matches.len();
    matches.retain(|it| wanted.contains(&it.file));
    let of_file = |found: &Match| {
        let mut candidates = symbols::rank(view, query, &worths, found);
        let best = candidates.iter().map(|it| it.score).fold(f32::MIN_POSITIVE, f32::max);
        let second = candidates.iter().map(|it| it.score).filter(|&it| it < best).fold(0.0, f32::max);
        let is_named = pointers.files.contains(&found.file);
        // A definition shares in its file's score as far as it is what the file has to offer.
        let factor = (1.0 + found.score / best)
            * (1.0 + SECOND_GAIN * second / best)
            * if is_named { NAMED_FILE } else { 1.0 };
        candidates.iter_mut().for_each(|it| it.score *= factor * weight(it.category));
        candidates
    };
    let mut ranked: Vec<Candidate> = matches.par_iter().flat_map_iter(of_file).collect();
    let best = ranked.iter().map(|it| it.score).fold(1.0, f32::max);
    for Pointer { symbol, gain, offset } in pointers.symbols {
        let position = ranked.iter().position(|it| it.symbol == symbol).unwrap_or_else(|| {
            ranked.push(Candidate {
                symbol,
                score: 0.0,
                category: Category::of(view, symbol),
                is_named: false,
                hits: Vec::new(),
            });
            ranked.len() - 1
        });
        let candidate = &mut ranked[position];
        // A name may be too short to be a term, or the only thing that the query says of its symbol.
        candidate.score = candidate.score.max(best * LEAST_NAMED * (gain / NAME_GAIN).min(1.0));
        candidate.score += best * gain * if offset.is_some() { weight(candidate.category) } else { 1.0 };
        candidate.is_named |= offset.is_none() && gain >= 0.5;
        candidate.hits.extend(offset.map(|offset| Hit { offset, worth: best }));
    }
    sort(&mut ranked);
    let is_truncated = matches.len() < matching_files || ranked.len() > MOST_CANDIDATES * 2;
    ranked.truncate(MOST_CANDIDATES * 2);
    // One symbol may have several places, of which the best stands for it.
    let mut seen = FxHashSet::default();
    ranked.retain(|it| seen.insert(analysis.canonical(it.symbol)));
    spread(&mut ranked);
    rerank(analysis, &mut ranked);
    let floor = ranked.first().map_or(0.0, |best| best.score * FLOOR);
    ranked.retain(|it| it.score >= floor || it.is_named);
    ranked.sort_by_key(|it| !it.is_named && weight(it.category) < 0.5);
    let mut ranked = Bounded::first(MOST_CANDIDATES, ranked);
    ranked.is_truncated |= is_truncated;
    ranked
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by(|left, right| right.score.total_cmp(&left.score).then(left.symbol.cmp(&right.symbol)));
}

/// Each further definition of a file adds less, so that one file cannot crowd out the rest.
fn spread(ranked: &mut [Candidate]) {
    let mut weights: FxHashMap<FileId, f32> = FxHashMap::default();
    for candidate in ranked.iter_mut() {
        let weight = weights.entry(candidate.symbol.file).or_insert(1.0);
        candidate.score *= *weight;
        *weight = (*weight * DECAY).max(0.5);
    }
    sort(ranked);
}

/// What a good candidate uses gains from it, as people name the surface and mean what is below. Only the
/// best user counts, so that a hub does not become the answer. Tests vouch for what they use.
fn rerank(analysis: &Analysis<'_>, ranked: &mut [Candidate]) {
    let symbols: Vec<Symbol> = ranked.iter().map(|it| analysis.canonical(it.symbol)).collect();
    let (targets, mut gains) = (Targets::new(analysis, &symbols), vec![0.0_f32; ranked.len()]);
    for user in ranked.iter().take(RERANKED) {
        for hop in targets.used_by(user.symbol) {
            let Some(used) = symbols.iter().position(|&it| it == hop.to) else { continue };
            let share = if hop.to.file == user.symbol.file { LINK_GAIN / 2.0 } else { LINK_GAIN };
            gains[used] = gains[used].max(share * user.score);
        }
    }
    ranked.iter_mut().zip(gains).for_each(|(candidate, gain)| candidate.score += gain);
    sort(ranked);
}
