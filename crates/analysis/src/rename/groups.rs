//! The undecided places, in groups that a reader can decide at once.
//!
//! Places belong together if they are reached alike: `ping.kind` wherever it stands, or `kind=` in the calls
//! of one function. A bare word is grouped with the others of its file.

use std::collections::BTreeMap;

use crowfly_facts::Kind;
use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use super::namesakes::Namesake;
use super::surroundings::{is_called, is_incidental, marked, reached};
use super::{Edit, Plan};
use crate::usages::{self, Estimate, Likelihood, Rank, Ranking};
use crate::{Analysis, Site};

/// A place that may be a subject.
pub(super) struct Undecided {
    pub(super) edit: Edit,
    pub(super) doubt: Doubt,
}

/// Places that are likely to be the same thing.
#[derive(Clone, Debug)]
pub struct Group {
    /// Made from what the places have in common, so that it stays the same while others are edited.
    pub id: String,
    /// Why they are not edited.
    pub doubt: Doubt,
    /// How they all read, such as `ping.kind`. None if they only share a file.
    pub shape: Option<String>,
    /// Whether the shape names the subject's owner or a namesake's, and so says enough by itself.
    pub names_owner: bool,
    /// Whether the subject is a method, and these read or write the name without calling it.
    pub is_uncalled: bool,
    /// That of its likeliest place.
    pub rank: Rank,
    /// What including each would do, by place.
    pub edits: Vec<Edit>,
    estimates: BTreeMap<Site, Estimate>,
}

impl Group {
    /// What speaks for or against one of its places. It orders them, and decides nothing.
    pub fn estimate_at(&self, site: Site) -> Estimate {
        self.estimates.get(&site).copied().unwrap_or(Estimate::Open)
    }

    /// The estimate of each of its places.
    pub fn estimates(&self) -> impl Iterator<Item = Estimate> {
        self.edits.iter().map(|it| self.estimate_at(it.site))
    }

    /// That of its likeliest place.
    pub fn estimate(&self) -> Estimate {
        self.estimates().min().unwrap_or(Estimate::Open)
    }
}

/// Why a place is not edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// It is an identifier whose target is not proven.
    Unproven,
    /// It is in a string, or in a file that is not source.
    Text,
    /// It is in a comment, and may be an ordinary word or a namesake.
    Comment,
    /// It is in documentation.
    Prose,
    /// It is the member of another type, which has the shape to stand in for the subject's. The group is all of it.
    Lookalike,
    /// It is another symbol of the name, which is declared in terms of the subject. The group is all of it.
    Namesake,
}

pub(super) fn of(analysis: &Analysis<'_>, plan: &Plan, undecided: Vec<Undecided>) -> Vec<Group> {
    let view = analysis.view;
    let symbols = Vec::from_iter(plan.subjects.iter().map(|it| it.symbol));
    let (mut ranking, estimates) =
        (Ranking::new(analysis, &symbols), estimates(analysis, &symbols, &undecided));
    let is_method = plan.subjects.iter().all(|it| view.definition(it.symbol).kind == Kind::Method);
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for Undecided { edit, doubt } in undecided {
        let (mut rank, path) = (ranking.rank(edit.site), view.path(edit.site.file));
        let reached = if doubt <= Doubt::Text { reached(view, &edit) } else { None };
        let named = reached.as_deref().and_then(|it| ranking.of_words(it));
        if let Some(likelihood) = named.filter(|_| rank.likelihood != Likelihood::Remote) {
            rank.likelihood = likelihood;
        }
        let marked = if doubt == Doubt::Text { marked(view, &edit) } else { None };
        if doubt == Doubt::Text && reached.is_none() && is_incidental(view, &edit, rank.likelihood) {
            rank.likelihood = rank.likelihood.max(Likelihood::Unlikely);
        }
        let is_uncalled = is_method && doubt == Doubt::Unproven && !is_called(view, edit.site);
        if is_uncalled && named != Some(Likelihood::Likely) {
            rank.likelihood = rank.likelihood.max(Likelihood::Unlikely);
        }
        let class = rank.likelihood.max(Likelihood::Open);
        let key = match &reached {
            Some(shape) => format!("{doubt:?} {class:?} {shape}"),
            None => format!("{doubt:?} {class:?} {} in {path}", marked.as_deref().unwrap_or_default()),
        };
        let (shape, names_owner) = (reached.or(marked), named.is_some());
        let new = |key: &String| Group {
            id: id_of(key),
            doubt,
            shape,
            names_owner,
            is_uncalled,
            rank,
            edits: Vec::new(),
            estimates: BTreeMap::new(),
        };
        let group = groups.entry(key).or_insert_with_key(new);
        group.rank = group.rank.min(rank);
        group.is_uncalled &= is_uncalled;
        group.estimates.extend(estimates.get_key_value(&edit.site));
        group.edits.push(edit);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.iter_mut().for_each(|it| it.edits.sort_by_key(|it| it.site));
    groups.sort_by_cached_key(|it| {
        (
            it.doubt > Doubt::Text,
            it.estimate().order(),
            it.rank.likelihood,
            it.doubt,
            it.rank,
            it.edits[0].site,
        )
    });
    groups
}

fn estimates(
    analysis: &Analysis<'_>,
    subjects: &[Symbol],
    undecided: &[Undecided],
) -> BTreeMap<Site, Estimate> {
    let unproven = undecided.iter().filter(|it| it.doubt == Doubt::Unproven).map(|it| it.edit.site);
    usages::estimates_at(analysis, subjects, unproven.collect()).collect()
}

pub(super) fn of_namesake(
    analysis: &Analysis<'_>,
    Namesake { symbol, edits }: Namesake,
    doubt: Doubt,
) -> Group {
    let (name, site) = (analysis.resolver.display_name(symbol), analysis.view.site_of(symbol));
    Group {
        id: id_of(&format!("{name} at {}", analysis.view.place(site))),
        doubt,
        shape: Some(name),
        names_owner: true,
        is_uncalled: false,
        rank: Ranking::new(analysis, &[]).rank(site),
        edits,
        estimates: BTreeMap::new(),
    }
}

/// Two groups must never answer to one id.
pub(super) fn tell_apart(groups: &mut [Group]) {
    let mut taken = FxHashSet::default();
    for group in groups {
        while !taken.insert(group.id.clone()) {
            group.id.push('x');
        }
    }
}

/// Four letters from FNV-1a, which unlike the standard hashers is the same everywhere.
fn id_of(key: &str) -> String {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
    let hash =
        key.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let digits = std::iter::successors(Some(hash as usize), |it| Some(it / LETTERS.len()));
    digits.take(4).map(|it| char::from(LETTERS[it % LETTERS.len()])).collect()
}
