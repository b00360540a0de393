//! Ranking tools for a query: BM25 over their names, descriptions and parameters.

use std::collections::{BTreeSet, HashMap};

use crowfly_text::bm25;
use rmcp::model::Tool;
use serde_json::Value;

use crate::config::items;
use crate::words::{self, stems};

const MOST_QUERY_WORDS: usize = 64;
const MOST_ENUM_VALUES: usize = 12;
const LENGTH_EFFECT: f32 = 0.6;
const NAME_WEIGHT: f32 = 3.0;
const PARAMETER_WEIGHT: f32 = 0.3;
const SYNONYM_WEIGHT: f32 = 0.6;
/// Words that requests and the authors of tools use for one another.
const SYNONYMS: [&str; 18] = [
    "create add make new",
    "delete remove erase forget drop",
    "get read show view retrieve fetch see print",
    "list show enumerate",
    "search find query lookup look",
    "update edit change modify patch replace",
    "write save store",
    "send post",
    "run execute evaluate",
    "move rename",
    "directory folder dir",
    "repository repo",
    "database db",
    "issue bug ticket",
    "navigate go visit open",
    "memory remember recall",
    "image picture photo screenshot",
    "reply answer respond",
];

/// A tool, and the server that has it.
pub(super) struct Candidate<'a> {
    pub(super) server: &'a str,
    /// The server's other names and what the user says of it.
    pub(super) context: &'a str,
    pub(super) tool: &'a Tool,
}

impl Candidate<'_> {
    /// Whether `word` is its name, alone or after its server's.
    fn is_called(&self, word: &str) -> bool {
        let (mut parts, name) = (words::parts(word), words::parts(&self.tool.name));
        let owner: Vec<String> = parts.drain(..parts.len().saturating_sub(name.len())).collect();
        let owner = owner.strip_prefix(&["mcp".to_owned()]).unwrap_or(&owner);
        parts == name && (owner.is_empty() || owner == words::parts(self.server))
    }

    fn description(&self) -> &str {
        self.tool.description.as_deref().unwrap_or_default()
    }

    /// How often it has each stem. A word counts for less in a longer text.
    fn frequencies(&self, usual_length: f32) -> HashMap<String, f32> {
        let mut frequencies: HashMap<String, f32> = HashMap::new();
        let mut add = |text: &str, weight: f32, usual_length: f32| {
            let stems = stems(text);
            let weight = weight / bm25::length_norm(stems.len() as f32, usual_length, LENGTH_EFFECT);
            stems.into_iter().for_each(|stem| *frequencies.entry(stem).or_default() += weight);
        };
        let hint = self.tool.meta.as_ref().and_then(|it| it.0.get("anthropic/searchHint")?.as_str());
        let properties =
            self.tool.input_schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let parameters = properties.flat_map(|(name, it)| {
            let texts = items(&it["enum"]).iter().take(MOST_ENUM_VALUES).chain([&it["description"]]);
            texts.filter_map(Value::as_str).chain([name.as_str()])
        });
        add(&self.tool.name, NAME_WEIGHT, 3.0);
        add(&[self.server, self.context].join(" "), 1.0, 3.0);
        add(&[self.tool.title.as_deref(), hint].map(Option::unwrap_or_default).join(" "), 1.0, 4.0);
        add(self.description(), 1.0, usual_length);
        add(&parameters.collect::<Vec<&str>>().join(" "), PARAMETER_WEIGHT, usual_length);
        frequencies
    }
}

/// The tools that the query names exactly, if it is nothing but such names. `select:` is Claude Code's habit.
pub(super) fn named<'c, 'a>(candidates: &'c [Candidate<'a>], query: &str) -> Vec<&'c Candidate<'a>> {
    let names = query.trim_start_matches("select:").split([',', ' ']).filter(|it| !it.is_empty());
    let found = |name| {
        Some(candidates.iter().filter(|it| it.is_called(name)).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    };
    names.take(MOST_QUERY_WORDS).map(found).collect::<Option<Vec<_>>>().unwrap_or_default().concat()
}

/// Those that have any word of the query, best first.
pub(super) fn ranked<'c, 'a>(candidates: &'c [Candidate<'a>], query: &str) -> Vec<&'c Candidate<'a>> {
    let count = candidates.len() as f32;
    let usual_length =
        candidates.iter().map(|it| it.description().split_whitespace().count()).sum::<usize>() as f32 / count;
    let documents: Vec<_> = candidates.iter().map(|it| it.frequencies(usual_length.max(1.0))).collect();
    let synonyms = SYNONYMS.map(stems);
    let mut scores = vec![0.0; candidates.len()];
    for word in stems(query).into_iter().take(MOST_QUERY_WORDS).collect::<BTreeSet<_>>() {
        let others = synonyms.iter().filter(|it| it.contains(&word)).flatten().map(|it| (it, SYNONYM_WEIGHT));
        let mut best = vec![0.0_f32; candidates.len()];
        for (stem, weight) in others.chain([(&word, 1.0)]) {
            let holders = documents.iter().filter(|it| it.contains_key(stem)).count();
            let idf = bm25::idf(documents.len(), holders);
            for (best, document) in best.iter_mut().zip(&documents) {
                let frequency = document.get(stem).copied().unwrap_or_default();
                *best = best.max(weight * idf * bm25::saturate(frequency));
            }
        }
        scores.iter_mut().zip(best).for_each(|(score, best)| *score += best);
    }
    // A name such as get_user is meant as a name, whatever stands around it.
    let names: Vec<&str> =
        query.split([',', ' ']).filter(|it| words::parts(it).len() > 1).take(MOST_QUERY_WORDS).collect();
    let is_named = |it: &Candidate<'_>| it.is_called(query) || names.iter().any(|name| it.is_called(name));
    let mut scored: Vec<_> =
        candidates.iter().zip(scores).map(|(it, score)| (is_named(it), score, it)).collect();
    scored.retain(|&(is_named, score, _)| is_named || score > 0.0);
    scored.sort_by(|left, right| right.0.cmp(&left.0).then(right.1.total_cmp(&left.1)));
    scored.into_iter().map(|(.., it)| it).collect()
}
