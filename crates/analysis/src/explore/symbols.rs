//! The second round: BM25 over the definitions of one file, from its text.

use crowfly_facts::{DefId, FileFacts, Flags, Kind};
use crowfly_index::Term;
use crowfly_resolve::Symbol;
use crowfly_text::bm25::{length_norm, saturate};
use crowfly_text::{for_each_word, parts_of};
use rustc_hash::FxHashMap;

use super::files::{Match, mask};
use super::query::{MOST_TERMS, Query};
use super::{Candidate, Hit};
use crate::View;

/// The words in a definition of the usual size.
const USUAL_LENGTH: f32 = 80.0;
/// The usual `b` of BM25.
const LENGTH_EFFECT: f32 = 0.75;
/// How many occurrences a term counts as in the definition's name, in those of its owners, and in its path.
const IN_NAME: f32 = 4.0;
const IN_OWNER: f32 = 1.5;
const IN_PATH: f32 = 1.0;
/// The share of their worth that terms add again for making up the whole name, and for being quoted.
const WHOLE_NAME: f32 = 0.3;
const QUOTATION: f32 = 0.5;
/// What data and abstract members keep of their score.
const WITHOUT_LOGIC: f32 = 0.8;
/// From this many words in the order of the query on, a text quotes it.
const SHORTEST_RUN: u8 = 3;
/// Of a longer file, only this much is read for ranking.
const LONGEST_TEXT: usize = 1 << 20;

/// What the text of one definition has, without that of the definitions inside it.
#[derive(Default)]
struct Tally {
    length: u32,
    hits: Vec<WordHit>,
    /// Its longest quotation of the query.
    run: Run,
}

/// A word that has terms of the query.
struct WordHit {
    offset: u32,
    terms: u64,
}

/// Words in the order in which the query has them.
#[derive(Clone, Copy, Default)]
struct Run {
    words: u8,
    terms: u64,
    /// The offset of the last word.
    end: u32,
}

/// The definitions of a file that have a term of the query.
pub(super) fn rank(view: &View<'_>, query: &Query<'_>, worths: &[f32], found: &Match) -> Vec<Candidate> {
    let facts = view.facts(found.file);
    let worth_of = |mask: u64| {
        worths.iter().enumerate().filter(|(at, _)| mask >> at & 1 == 1).map(|(_, it)| it).sum::<f32>()
    };
    let candidate = |(id, tally): (DefId, Tally)| {
        let (definition, name) = (&facts[id], &facts[facts[id].name]);
        let owners =
            facts.scope_chain(definition.scope).filter_map(|scope| facts[scope].owner).filter(|&it| it != id);
        let (in_name, in_owners) =
            (mask(query, name), owners.fold(0, |all, it| all | mask(query, &facts[facts[it].name])));
        let relative_length = tally.length as f32 / USUAL_LENGTH;
        let norm = length_norm(relative_length, 1.0, LENGTH_EFFECT).max(0.7);
        let mut score = 0.0;
        for (position, worth) in worths.iter().enumerate() {
            let has = |mask: u64| (mask >> position & 1) as f32;
            let in_text: f32 = tally.hits.iter().map(|hit| has(hit.terms)).sum();
            score += worth
                * saturate(
                    in_text / norm
                        + IN_NAME * has(in_name)
                        + IN_OWNER * has(in_owners)
                        + IN_PATH * has(found.in_path),
                );
        }
        // A name that says nothing else is more likely what is meant.
        let parts = parts_of(name).count().max(1) as f32;
        let share = parts_of(name).filter(|part| mask(query, part) != 0).count() as f32 / parts;
        score += WHOLE_NAME * share * share * worth_of(in_name);
        let mut hits: Vec<Hit> =
            tally.hits.iter().map(|hit| Hit { offset: hit.offset, worth: worth_of(hit.terms) }).collect();
        if tally.run.words >= SHORTEST_RUN {
            let worth = worth_of(tally.run.terms);
            score += QUOTATION * worth;
            hits.push(Hit { offset: tally.run.end, worth });
        }
        let symbol = Symbol { file: found.file, id };
        let has_logic =
            view.is_callable(symbol) || definition.kind.is_class() || definition.kind == Kind::Property;
        let is_concrete = has_logic && !definition.flags.intersects(Flags::WITHOUT_BODY);
        score *= if is_concrete || query.is_descriptive { 1.0 } else { WITHOUT_LOGIC };
        let terms = tally.hits.iter().fold(in_name | in_owners | found.in_path, |all, it| all | it.terms);
        Candidate { score, hits, terms, ..Candidate::new(view, symbol) }
    };
    let mut tallies = tallies(view, query, found);
    // Where only the path matches, every definition does.
    if found.in_path == 0 || tallies.values().any(|it| !it.hits.is_empty()) {
        tallies.retain(|_, it| !it.hits.is_empty());
    }
    tallies.into_iter().map(candidate).collect()
}

fn tallies(view: &View<'_>, query: &Query<'_>, found: &Match) -> FxHashMap<DefId, Tally> {
    let (facts, text) = (view.facts(found.file), &view.source(found.file).text);
    let sequence: Vec<Term> = query.words.iter().take(MOST_TERMS).map(|word| Term::of(word.text)).collect();
    let mut starts: Vec<(u32, DefId)> = facts
        .definitions()
        .filter(|&(id, _)| facts.is_symbol(id))
        .map(|(id, it)| (it.span.start, id))
        .collect();
    starts.sort_unstable();
    let (mut tallies, mut known) = (FxHashMap::<DefId, Tally>::default(), FxHashMap::default());
    // The places in the query at which a run that ends with the last word ends.
    let (mut ends, mut run) = (0_u64, Run::default());
    for_each_word(&text[..text.floor_char_boundary(LONGEST_TEXT)], |offset, word| {
        let &mut (terms, places) = known.entry(word).or_insert_with(|| {
            let term = Term::of(word);
            let places = sequence.iter().enumerate().filter(|(_, it)| **it == term);
            (mask(query, word), places.fold(0_u64, |all, (place, _)| all | 1 << place))
        });
        let offset = offset as u32;
        (ends, run) = match ends << 1 & places {
            0 => (places, Run { words: 1, terms, end: offset }),
            continued => (continued, Run { words: run.words + 1, terms: run.terms | terms, end: offset }),
        };
        let Some(owner) = described(facts, &starts, offset) else { return };
        let tally = tallies.entry(owner).or_default();
        tally.length += 1;
        tally.hits.extend((terms != 0).then_some(WordHit { offset, terms }));
        if run.words > tally.run.words && run.terms.count_ones() > 1 {
            tally.run = run;
        }
    });
    tallies
}

/// The definition that a word speaks of: the one around it, or the one that its comment stands above.
fn described(facts: &FileFacts, starts: &[(u32, DefId)], offset: u32) -> Option<DefId> {
    let around = facts.enclosing(offset);
    if around.is_some_and(|id| facts[id].kind.is_function() || facts[id].doc.contains(offset))
        || !facts.in_comment(offset)
    {
        return around;
    }
    let &(start, next) = starts.get(starts.partition_point(|&(start, _)| start < offset))?;
    let code = facts.references.get(facts.references.partition_point(|it| it.offset < offset));
    let is_above =
        code.is_none_or(|it| it.offset >= start) && around.is_none_or(|id| facts[id].span.contains(start));
    if is_above { Some(next) } else { around }
}
