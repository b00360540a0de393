//! The first round: BM25 over whole files, from the index alone.

use crowfly_index::{Frequency, for_each_term};
use crowfly_resolve::FileId;
use crowfly_text::bm25::{idf, length_norm, saturate};
use crowfly_text::for_each_word;
use rayon::prelude::*;

use super::query::{Query, QueryTerm};
use crate::{Category, View};

/// A long file holds more definitions, not wordier ones, so its length counts for less.
const FILE_LENGTH_EFFECT: f32 = 0.35;
/// What a term adds for being in the names that a file defines, in its path, and in its own name.
const IN_NAMES: f32 = 0.4;
const IN_PATH: f32 = 0.6;
const IN_FILE_NAME: f32 = 0.5;
/// What a word keeps of its worth if no name or path has it. It is rare because it is not the code's word.
const ONLY_IN_PROSE: f32 = 0.5;

/// A source file that has some term of the query.
pub(super) struct Match {
    pub(super) file: FileId,
    pub(super) category: Category,
    pub(super) score: f32,
    /// The worth of the terms that it has at all, however long it is.
    pub(super) coverage: f32,
    /// The terms in its path.
    pub(super) in_path: u64,
}

/// The terms of the query that a text has, as a mask.
pub(super) fn mask(query: &Query<'_>, text: &str) -> u64 {
    let mut mask = 0;
    for_each_word(text, |_, word| {
        for_each_term(word, true, |term| {
            mask |= query.terms.iter().position(|it| it.term == term).map_or(0, |position| 1 << position);
        });
    });
    mask
}

/// What one source file has of the query.
struct Row {
    file: FileId,
    category: Category,
    length: f32,
    frequencies: Vec<Frequency>,
    in_path: u64,
    in_file_name: u64,
}

pub(super) struct Ranking {
    /// The worth of each term of the query, which is greater the fewer files have it.
    pub(super) worths: Vec<f32>,
    pub(super) matches: Vec<Match>,
}

pub(super) fn rank(view: &View<'_>, query: &Query<'_>) -> Ranking {
    let rows = rows(view, query);
    // Tests repeat the words that users see, which would make just those words look common.
    let best = rows.iter().map(|row| row.category).min();
    let own: Vec<&Row> = rows.iter().filter(|row| Some(row.category) == best).collect();
    let worth = |(position, term): (usize, &QueryTerm<'_>)| {
        let has = |row: &&&Row| row.frequencies[position].in_text > 0 || row.in_path >> position & 1 == 1;
        let having = own.iter().filter(has).count();
        let is_in_code =
            |row: &&Row| row.frequencies[position].in_names > 0 || row.in_path >> position & 1 == 1;
        let is_prose = query.is_descriptive && term.name.is_none() && !own.iter().any(is_in_code);
        term.weight * idf(own.len(), having) * if is_prose { ONLY_IN_PROSE } else { 1.0 }
    };
    let worths: Vec<f32> = query.terms.iter().enumerate().map(worth).collect();
    let usual_length = rows.iter().map(|row| row.length).sum::<f32>().max(1.0) / rows.len() as f32;
    let matches =
        rows.iter().map(|row| row.scored(&worths, usual_length)).filter(|it| it.score > 0.0).collect();
    Ranking { worths, matches }
}

fn rows(view: &View<'_>, query: &Query<'_>) -> Vec<Row> {
    let snapshot = view.snapshot;
    // The index has whole names only where they are defined; the word filter knows where else they are.
    let files_with = |it: &QueryTerm<'_>| it.name.map(|name| snapshot.files_that_may_contain(name));
    let spelled: Vec<Vec<FileId>> = query.terms.iter().map(|it| files_with(it).unwrap_or_default()).collect();
    let row = |&file: &FileId| {
        let terms = snapshot.terms(file)?;
        let frequency = |(wanted, spelled): (&QueryTerm<'_>, &Vec<FileId>)| {
            let Frequency { in_names, in_text } = terms.frequency(wanted.term);
            Frequency { in_names, in_text: in_text.max(spelled.binary_search(&file).is_ok().into()) }
        };
        let stem = view.path(file).rsplit_once('.').map_or("", |(stem, _)| stem);
        let name = stem.rsplit('/').find(|it| !matches!(*it, "__init__" | "index" | "mod" | "lib"));
        Some(Row {
            file,
            category: Category::of_path(view, file),
            length: terms.length as f32,
            frequencies: query.terms.iter().zip(&spelled).map(frequency).collect(),
            in_path: mask(query, stem),
            in_file_name: mask(query, name.unwrap_or_default()),
        })
    };
    Vec::from_iter(snapshot.files()).par_iter().filter_map(row).collect()
}

impl Row {
    fn scored(&self, worths: &[f32], usual_length: f32) -> Match {
        let norm = length_norm(self.length, usual_length, FILE_LENGTH_EFFECT);
        let (mut score, mut coverage) = (0.0, 0.0);
        for (position, (frequency, worth)) in self.frequencies.iter().zip(worths).enumerate() {
            let has = |mask: u64| (mask >> position & 1) as f32;
            let (in_text, in_names) = (f32::from(frequency.in_text), f32::from(frequency.in_names));
            let of_content = saturate(in_text / norm) + IN_NAMES * saturate(in_names / norm.sqrt());
            score +=
                worth * (of_content + IN_PATH * has(self.in_path) + IN_FILE_NAME * has(self.in_file_name));
            coverage += worth * in_text.min(1.0);
        }
        Match { file: self.file, category: self.category, score, coverage, in_path: self.in_path }
    }
}
