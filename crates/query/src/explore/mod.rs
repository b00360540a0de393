//! How does this work? From words to the code that matters.
//!
//! Files are ranked from the index, the definitions of the best files from their text, and the best
//! of those by the uses between them. Whatever the query names, quotes or requests comes first.

mod files;
mod links;
mod map;
mod query;
mod symbols;
mod text;

use crowfly_facts::KeyKind;
use crowfly_resolve::{FileId, Project, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use self::files::Match;
use self::links::Targets;
use self::query::Query;
use crate::excerpt::line_at;
use crate::inquiry::Inquiry;
use crate::outline::{describe, window};
use crate::page::Page;
use crate::routes::{self, Route};
use crate::select::{Selected, Wanted, identity, select};
use crate::standing::Standing;
use crate::usage::Site;
use crate::{Answer, Error, Format};

/// How many files are read for their score, and how many more for having the most terms.
const BEST_FILES: usize = 24;
const FULLEST_FILES: usize = 4;
/// How many candidates have their uses followed, and how many an answer can page through.
const RERANKED: usize = 36;
const MOST_CANDIDATES: usize = 100;
/// A candidate with less than this share of the best score is noise.
const FLOOR: f32 = 0.2;
/// The shares of the best score that being named in passing adds, and of a user's that its use adds.
const NAME_GAIN: f32 = 0.1;
const LINK_GAIN: f32 = 0.1;
/// The share of the best score that a symbol has at least if the query names it alone.
const LEAST_NAMED: f32 = 0.6;
/// What each further definition of a file keeps of its score.
const DECAY: f32 = 0.85;
/// What a file's second best definition adds to all of them, and the factor for a file that the query names.
const SECOND_GAIN: f32 = 0.25;
const NAMED_FILE: f32 = 2.0;
/// A name, literal or URL with more matches than this points at none of them.
const MOST_MATCHES: usize = 8;
/// The most files that are read in search of one literal.
const MOST_SEARCHED: usize = 300;

/// A definition that may be what the query is about.
struct Candidate {
    symbol: Symbol,
    score: f32,
    standing: Standing,
    /// Whether the query names it.
    is_named: bool,
    /// The bytes at which it matches, each with how much that is worth.
    hits: Vec<(u32, f32)>,
}

struct Findings {
    routes: Vec<Route>,
    /// Where a piece of the query stands verbatim.
    literals: Vec<Site>,
    /// Best first.
    ranked: Vec<Candidate>,
    wants_flow: bool,
}

pub(crate) fn answer(inquiry: &Inquiry<'_>, text: &str) -> Result<Answer, Error> {
    if text.trim().is_empty() {
        return Ok(map::answer(inquiry));
    }
    let query = Query::new(text)?;
    let mut findings = Findings {
        routes: routes::matching(inquiry, text),
        literals: literals(inquiry, &query),
        ranked: Vec::new(),
        wants_flow: query.wants_flow,
    };
    findings.routes.truncate(MOST_MATCHES);
    findings.ranked = rank(inquiry, &query, &findings);
    let page = match inquiry.request.format {
        Format::Json => json_page(inquiry, &findings),
        _ => inquiry.compose(&[()], |(), budget| text::page(inquiry, &findings, budget)),
    };
    let found = !(findings.ranked.is_empty() && findings.literals.is_empty() && findings.routes.is_empty());
    Ok(Answer::new(page, found))
}

fn literals(inquiry: &Inquiry<'_>, query: &Query<'_>) -> Vec<Site> {
    let (view, mut all) = (inquiry.view, Vec::new());
    for literal in &query.literals {
        let mut files = view.snapshot.files_that_may_contain(literal);
        files.retain(|&file| inquiry.admits(file));
        files.sort_by_cached_key(|&file| {
            (Standing::of_path(view, file), view.snapshot.language(file).is_none())
        });
        files.truncate(MOST_SEARCHED);
        let in_file = |&file: &FileId| {
            let found = memchr::memmem::find_iter(view.source(file).text.as_bytes(), literal);
            found.take(MOST_MATCHES + 1).map(move |offset| Site { file, offset: offset as u32 })
        };
        let mut sites: Vec<Site> = files.par_iter().flat_map_iter(in_file).collect();
        // Tests and translations repeat a message that the source has once.
        let rank =
            |site: &Site| (Standing::of_path(view, site.file), view.snapshot.language(site.file).is_none());
        if let Some(best) = sites.first().map(rank).filter(|_| sites.len() > MOST_MATCHES) {
            sites.retain(|site| rank(site) == best);
        }
        if sites.len() <= MOST_MATCHES {
            all.append(&mut sites);
        }
    }
    let mut seen = FxHashSet::default();
    all.retain(|site| seen.insert((site.file, view.source(site.file).line(site.offset))));
    all.truncate(MOST_MATCHES);
    all
}

/// What the query points at outright, each with the share of the best score that it gains and a byte to show.
fn pointed_at(
    inquiry: &Inquiry<'_>,
    query: &Query<'_>,
    findings: &Findings,
    files: &mut Vec<FileId>,
) -> Vec<(Symbol, f32, Option<u32>)> {
    let view = inquiry.view;
    let around = |site: Site, gain| Some((view.enclosing(site.file, site.offset)?, gain, Some(site.offset)));
    let handler = |route: &Route| route.handler.map(|it| (it, 3.0, None)).or_else(|| around(route.site, 3.0));
    let mut pointed: Vec<_> = findings.routes.iter().filter_map(handler).collect();
    pointed.extend(findings.literals.iter().filter_map(|&site| around(site, 1.0)));
    // The more of a query is names, the more it is about them and not about what it says of them.
    let pieces = query.words.iter().filter(|(_, is_filler)| !is_filler).count().max(1) as f32;
    let gain = NAME_GAIN + (query.selectors.len() as f32 / pieces).min(1.0).powi(2);
    for selector in query.selectors.iter().map(|it| within_root(inquiry, it)) {
        let name = selector.rsplit(['.', ':']).next().unwrap_or_default();
        let definers = view.snapshot.files_with_key(KeyKind::Defines, name).len();
        // Selecting loads every file that defines the name, or that has it if none does.
        if !selector.contains(['.', ':', '/']) && !(1..=MOST_MATCHES * 4).contains(&definers) {
            continue;
        }
        match select(inquiry, selector, Wanted::Function) {
            Selected::Symbols(mut symbols) => {
                let best = symbols.iter().map(|it| Standing::of_path(view, it.file)).min();
                symbols.retain(|it| Some(Standing::of_path(view, it.file)) == best);
                let gain = gain * if selector.contains(['.', ':']) { 2.0 } else { 1.0 }
                    / (symbols.len() as f32).sqrt();
                pointed.extend(
                    symbols.iter().filter(|_| symbols.len() <= MOST_MATCHES).map(|&it| (it, gain, None)),
                );
            }
            Selected::Files(named) if named.len() <= MOST_MATCHES => files.extend(named),
            _ => {}
        }
    }
    pointed.retain(|(symbol, ..)| inquiry.admits(symbol.file));
    pointed
}

/// A path from another machine, as in a stack trace, without the folders above the project.
fn within_root<'t>(inquiry: &Inquiry<'_>, selector: &'t str) -> &'t str {
    let mut endings = selector.match_indices('/').map(|(at, _)| &selector[at + 1..]);
    let is_file = |it: &&str| inquiry.view.snapshot.file(it.split(':').next().unwrap_or(it)).is_some();
    if is_file(&selector) { selector } else { endings.find(is_file).unwrap_or(selector) }
}

fn rank(inquiry: &Inquiry<'_>, query: &Query<'_>, findings: &Findings) -> Vec<Candidate> {
    let view = inquiry.view;
    let weight = |standing| match standing {
        Standing::Test if query.wants_tests => 1.0,
        Standing::Product => 1.0,
        Standing::Example => 0.6,
        Standing::Test | Standing::Generated | Standing::Vendored => 0.4,
    };
    let mut named_files = Vec::new();
    let pointed = pointed_at(inquiry, query, findings, &mut named_files);
    let mut wanted: Vec<FileId> =
        pointed.iter().map(|(symbol, ..)| symbol.file).chain(named_files.clone()).collect();
    let (worths, matches) = files::rank(view, query);
    let mut matches: Vec<(f32, Match)> = matches
        .into_iter()
        .filter(|it| inquiry.admits(it.file))
        .map(|it| (weight(it.standing), it))
        .collect();
    for (count, measure) in
        [(BEST_FILES, (|it| it.score) as fn(&Match) -> f32), (FULLEST_FILES, |it| it.coverage)]
    {
        matches.sort_by(|left, right| (right.0 * measure(&right.1)).total_cmp(&(left.0 * measure(&left.1))));
        wanted.extend(matches.iter().take(count).map(|(_, it)| it.file));
    }
    matches.retain(|(_, it)| wanted.contains(&it.file));
    let of_file = |(_, found): &(f32, Match)| {
        let mut candidates = symbols::rank(view, query, &worths, found);
        let best = candidates.iter().map(|it| it.score).fold(f32::MIN_POSITIVE, f32::max);
        let second = candidates.iter().map(|it| it.score).filter(|&it| it < best).fold(0.0, f32::max);
        let is_named = named_files.contains(&found.file);
        // A definition shares in its file's score as far as it is what the file has to offer.
        let factor = (1.0 + found.score / best)
            * (1.0 + SECOND_GAIN * second / best)
            * if is_named { NAMED_FILE } else { 1.0 };
        candidates.iter_mut().for_each(|it| it.score *= factor * weight(it.standing));
        candidates
    };
    let mut ranked: Vec<Candidate> = matches.par_iter().flat_map_iter(of_file).collect();
    let best = ranked.iter().map(|it| it.score).fold(1.0, f32::max);
    for (symbol, gain, offset) in pointed {
        let position = ranked.iter().position(|it| it.symbol == symbol).unwrap_or_else(|| {
            ranked.push(Candidate {
                symbol,
                score: 0.0,
                standing: Standing::of(view, symbol),
                is_named: false,
                hits: Vec::new(),
            });
            ranked.len() - 1
        });
        let candidate = &mut ranked[position];
        // A name may be too short to be a term, or the only thing that the query says of its symbol.
        candidate.score = candidate.score.max(best * LEAST_NAMED * (gain / NAME_GAIN).min(1.0));
        candidate.score += best * gain * if offset.is_some() { weight(candidate.standing) } else { 1.0 };
        candidate.is_named |= offset.is_none() && gain >= 0.5;
        candidate.hits.extend(offset.map(|offset| (offset, best)));
    }
    sort(&mut ranked);
    ranked.truncate(MOST_CANDIDATES * 2);
    // One symbol may have several places, of which the best stands for it.
    let mut seen = FxHashSet::default();
    ranked.retain(|it| seen.insert(identity(inquiry, it.symbol)));
    spread(&mut ranked);
    rerank(inquiry, &mut ranked);
    let floor = ranked.first().map_or(0.0, |best| best.score * FLOOR);
    ranked.retain(|it| it.score >= floor || it.is_named);
    ranked.sort_by_key(|it| !it.is_named && weight(it.standing) < 0.5);
    ranked.truncate(MOST_CANDIDATES);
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
fn rerank(inquiry: &Inquiry<'_>, ranked: &mut [Candidate]) {
    let symbols: Vec<Symbol> = ranked.iter().map(|it| identity(inquiry, it.symbol)).collect();
    let (targets, mut gains) = (Targets::new(inquiry, &symbols), vec![0.0_f32; ranked.len()]);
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

fn json_page(inquiry: &Inquiry<'_>, findings: &Findings) -> Page {
    let (view, offset) = (inquiry.view, inquiry.request.offset);
    let left = findings.ranked.len().saturating_sub(offset);
    let with_source = |site: Site| {
        let mut value = json!(view.place(site.file, site.offset));
        value["source"] = line_at(view, site).into();
        value
    };
    let calls = text::connecting_calls(inquiry, findings);
    let call = |hop: &links::Hop| {
        let mut value = json!(view.place(hop.site.file, hop.site.offset));
        (value["from"], value["to"]) = (inquiry.name(hop.from).into(), inquiry.name(hop.to).into());
        value["resolution"] = hop.link.label().into();
        value
    };
    inquiry.budget.longest(left, |count| {
        // On a page with few symbols the other lists are short too.
        let few = count.div_ceil(4).max(usize::from(left == 0) * 2);
        let few = if count == left && left > 0 { usize::MAX } else { few };
        inquiry.json_page(json!({
            "symbols": window(&findings.ranked, offset, count).iter().map(|it| describe(inquiry, it.symbol)).collect::<Value>(),
            "calls": calls.iter().take(few - usize::from(count == 1 && left > 1)).map(call).collect::<Value>(),
            "routes": findings.routes.iter().take(few).map(|it| it.json(inquiry)).collect::<Value>(),
            "literals": findings.literals.iter().take(few).map(|&it| with_source(it)).collect::<Value>(),
            "next_offset": (count < left).then_some(offset + count),
        }))
    })
}
