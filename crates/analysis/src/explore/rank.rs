//! Putting the rounds of ranking together.

use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{self, Match, Ranking};
use super::links::Targets;
use super::pointers::{NAME_GAIN, Pointer, Pointers};
use super::query::Query;
use super::{Candidate, Connection, Hit, cohesion, neighbours, priors, symbols};
use crate::{Analysis, Bounded, Category, View};

/// How many files are read for their score, and how many more for having the most terms.
const BEST_FILES: usize = 24;
const FULLEST_FILES: usize = 4;
/// How many candidates have their uses followed, and how many are kept.
const RERANKED: usize = 36;
const MOST_CANDIDATES: usize = 100;
/// How many functions have their neighbours added, and how many more files are read to score those.
const WIDENED: usize = 16;
const NEIGHBOURING_FILES: usize = 16;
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

/// The candidates, best first, and for a descriptive query the connections around the best.
pub(super) fn rank(
    analysis: &Analysis<'_>,
    query: &Query<'_>,
    pointers: Pointers,
) -> (Bounded<Candidate>, Vec<Connection>) {
    let Ranking { worths, mut matches } = files::rank(analysis.view, query);
    matches.retain(|it| analysis.includes(it.file));
    let scorer = Scorer { view: analysis.view, query, worths, named_files: &pointers.files };
    let wanted = scorer.files_to_read(&mut matches, &pointers.symbols);
    let (read, unread): (Vec<Match>, Vec<Match>) =
        matches.into_iter().partition(|it| wanted.contains(&it.file));
    let mut ranked: Vec<Candidate> = read.par_iter().flat_map_iter(|it| scorer.definitions(it)).collect();
    scorer.add_pointers(&mut ranked, &pointers.symbols);
    sort(&mut ranked);
    let is_truncated = !unread.is_empty() || ranked.len() > MOST_CANDIDATES * 2;
    ranked.truncate(MOST_CANDIDATES * 2);
    // One symbol may have several places, of which the best stands for it.
    let mut seen = FxHashSet::default();
    ranked.iter_mut().for_each(|it| it.canonical = analysis.canonical(it.symbol));
    ranked.retain(|it| seen.insert(it.canonical));
    let mut connections = Vec::new();
    if query.is_descriptive {
        connections = widen(analysis, &scorer, &unread, &mut ranked);
        cohesion::propagate(&mut ranked, &connections);
        sort(&mut ranked);
    } else {
        spread(&mut ranked);
        rerank(analysis, &mut ranked);
    }
    let share = if query.is_descriptive { FLOOR / 2.0 } else { FLOOR };
    let floor = ranked.first().map_or(0.0, |best| best.score * share);
    ranked.retain(|it| it.score >= floor || it.is_named);
    if query.is_descriptive {
        cohesion::choose(&mut ranked, &connections);
    }
    ranked.sort_by_key(|it| !it.is_named && scorer.weight(it.category) < 0.5);
    let mut ranked = Bounded::first(MOST_CANDIDATES, ranked);
    ranked.is_truncated |= is_truncated;
    (ranked, connections)
}

/// Scores files and definitions by their words.
struct Scorer<'i> {
    view: &'i View<'i>,
    query: &'i Query<'i>,
    worths: Vec<f32>,
    named_files: &'i [FileId],
}

impl Scorer<'_> {
    fn weight(&self, category: Category) -> f32 {
        match category {
            Category::Test if self.query.wants_tests => 1.0,
            Category::Product => 1.0,
            Category::Example => 0.6,
            Category::Test | Category::Generated | Category::Vendored => 0.4,
        }
    }

    fn files_to_read(&self, matches: &mut [Match], pointers: &[Pointer]) -> Vec<FileId> {
        let mut wanted = Vec::from_iter(pointers.iter().map(|it| it.symbol.file));
        wanted.extend(self.named_files);
        let mut want_best = |count, measure: fn(&Match) -> f32| {
            let weighted = |it: &Match| self.weight(it.category) * measure(it);
            matches.sort_by(|left, right| weighted(right).total_cmp(&weighted(left)));
            wanted.extend(matches.iter().take(count).map(|it| it.file));
        };
        want_best(BEST_FILES, |it| it.score);
        want_best(FULLEST_FILES, |it| it.coverage);
        wanted
    }

    fn definitions(&self, found: &Match) -> Vec<Candidate> {
        let mut candidates = symbols::rank(self.view, self.query, &self.worths, found);
        let best = candidates.iter().map(|it| it.score).fold(f32::MIN_POSITIVE, f32::max);
        let second = candidates.iter().map(|it| it.score).filter(|&it| it < best).fold(0.0, f32::max);
        // A definition shares in its file's score as far as it is what the file has to offer.
        let factor = (1.0 + found.score / best)
            * (1.0 + SECOND_GAIN * second / best)
            * if self.named_files.contains(&found.file) { NAMED_FILE } else { 1.0 };
        for it in &mut candidates {
            let prior = if self.query.is_descriptive { priors::of(self.view, it.symbol) } else { 1.0 };
            it.score *= factor * prior * self.weight(it.category);
        }
        candidates
    }

    fn add_pointers(&self, ranked: &mut Vec<Candidate>, pointers: &[Pointer]) {
        let best = ranked.iter().map(|it| it.score).fold(1.0, f32::max);
        for &Pointer { symbol, gain, offset } in pointers {
            let position = ranked.iter().position(|it| it.symbol == symbol).unwrap_or_else(|| {
                ranked.push(Candidate::new(self.view, symbol));
                ranked.len() - 1
            });
            let candidate = &mut ranked[position];
            // A name may be too short to be a term, or the only thing that the query says of its symbol.
            candidate.score = candidate.score.max(best * LEAST_NAMED * (gain / NAME_GAIN).min(1.0));
            candidate.score +=
                best * gain * if offset.is_some() { self.weight(candidate.category) } else { 1.0 };
            candidate.is_named |= offset.is_none() && gain >= 0.5;
            candidate.hits.extend(offset.map(|offset| Hit { offset, worth: best }));
        }
    }
}

/// Makes candidates of the neighbours of the best functions, and gives the connections to them.
fn widen(
    analysis: &Analysis<'_>,
    scorer: &Scorer<'_>,
    unread: &[Match],
    ranked: &mut Vec<Candidate>,
) -> Vec<Connection> {
    let view = analysis.view;
    let functions =
        ranked.iter().filter(|it| it.category == Category::Product && priors::has_logic(view, it.symbol));
    let connections =
        neighbours::around(analysis, &Vec::from_iter(functions.take(WIDENED).map(|it| it.canonical)));
    let mut known = FxHashSet::from_iter(ranked.iter().map(|it| it.canonical));
    let added =
        Vec::from_iter(connections.iter().flat_map(|it| [it.from, it.to]).filter(|&it| known.insert(it)));
    let mut files =
        Vec::from_iter(unread.iter().filter(|found| added.iter().any(|it| it.file == found.file)));
    files.sort_by(|left, right| right.score.total_cmp(&left.score));
    files.truncate(NEIGHBOURING_FILES);
    let scored: Vec<Candidate> = files.par_iter().flat_map_iter(|it| scorer.definitions(it)).collect();
    let mut scored = FxHashMap::from_iter(scored.into_iter().map(|it| (it.symbol, it)));
    ranked.extend(added.into_iter().map(|it| scored.remove(&it).unwrap_or_else(|| Candidate::new(view, it))));
    connections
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
    let symbols: Vec<Symbol> = ranked.iter().map(|it| it.canonical).collect();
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
