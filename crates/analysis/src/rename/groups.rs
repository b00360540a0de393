//! The undecided places, in groups that a reader can decide at once.
//!
//! Places belong together if they are reached alike: `ping.kind` wherever it stands, or `kind=` in the calls
//! of one function. A bare word is grouped with the others of its file.

use std::collections::BTreeMap;

use crowfly_facts::{Kind, Role, Shape, Written};
use rustc_hash::FxHashSet;

use super::namesakes::Namesake;
use super::{Edit, Plan};
use crate::usages::{Context, Likelihood, Rank, Ranking, context_at};
use crate::{Analysis, Category, Site, View};

/// How much of what stands before a word goes into its shape.
const MOST_BYTES: usize = 60;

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
    let mut ranking = Ranking::new(analysis, &Vec::from_iter(plan.subjects.iter().map(|it| it.symbol)));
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
        };
        let group = groups.entry(key).or_insert_with_key(new);
        group.rank = group.rank.min(rank);
        group.is_uncalled &= is_uncalled;
        group.edits.push(edit);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.iter_mut().for_each(|it| it.edits.sort_by_key(|it| it.site));
    groups
        .sort_by_key(|it| (it.doubt > Doubt::Text, it.rank.likelihood, it.doubt, it.rank, it.edits[0].site));
    groups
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

/// The word before a dot or its like at the end of a text.
pub(super) fn qualifier(before: &str) -> Option<&str> {
    let head = ["?.", "!.", ".", "->", "::", "#"].iter().find_map(|it| before.strip_suffix(it))?;
    let word = &head[head.trim_end_matches(|it: char| it.is_alphanumeric() || "_$".contains(it)).len()..];
    (!word.is_empty()).then_some(word)
}

/// What stands before a place on its line, and its word.
fn around<'v>(view: &'v View<'_>, Edit { site, span, .. }: &Edit) -> [&'v str; 2] {
    let (source, offset) = (view.source(site.file), site.offset as usize);
    let line = source.line_range(source.line(site.offset));
    let start = source.text.ceil_char_boundary(offset.saturating_sub(MOST_BYTES).max(line.start));
    [source.shown(start..offset), source.shown(offset..span.end as usize)]
}

/// How a place is reached, if that tells it from others in any file: `ping.kind`, `Ping.objects.create(kind=)`.
fn reached(view: &View<'_>, edit: &Edit) -> Option<String> {
    let [before, word] = around(view, edit);
    match (qualifier(before), context_at(view, edit.site)) {
        (Some("self" | "this" | "cls"), _) => None,
        (Some(receiver), _) => Some(format!("{receiver}.{word}")),
        (None, Context::Callee(callee)) => Some(format!("{callee}({word}=)")),
        _ => taker_of_literal(view, edit.site).map(|callee| format!("{callee}({{{word}:}})")),
    }
}

/// What is called with the literal whose key is at a site.
fn taker_of_literal<'v>(view: &'v View<'_>, Site { file, offset }: Site) -> Option<&'v str> {
    let facts = view.facts(file);
    let has_key = |argument: &Written| {
        let Shape::Object(entries) = argument.shape else { return false };
        facts[entries].iter().any(|it| it.key.is_some_and(|key| facts[key].span.contains(offset)))
    };
    let later = &facts.calls()[facts.calls().partition_point(|it| it.span.end <= offset)..];
    let call = later
        .iter()
        .find(|it| it.span.start <= offset)
        .filter(|it| facts[it.arguments].iter().any(has_key))?;
    let (head, _) = view.source(file).shown(call.span.range()).split_once('(')?;
    (head.len() <= MOST_BYTES && !head.contains('\n')).then_some(head)
}

fn is_called(view: &View<'_>, Site { file, offset }: Site) -> bool {
    view.references_in(file, offset as usize..offset as usize + 1).iter().any(|it| it.role == Role::Call)
}

/// Whether a bare word in a text is most likely there by chance. `kind-simple` is a name of its own. An ordinary
/// word means nothing unless something points at it, or it is all of a string in the product's code.
fn is_incidental(view: &View<'_>, Edit { site, span, .. }: &Edit, likelihood: Likelihood) -> bool {
    let text = &view.source(site.file).text;
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let is_hyphenated = before.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_alphabetic))
        || after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let is_key = before.ends_with(['"', '\'', '_'])
        && after.starts_with(['"', '\'', '_'])
        && view.snapshot.language(site.file).is_some()
        && Category::of_path(view, site.file) == Category::Product;
    let is_ordinary = crowfly_text::parts_of(&text[span.range()]).nth(1).is_none();
    is_hyphenated || likelihood == Likelihood::Open && is_ordinary && !is_key
}

/// The mark that tells a word from others in its file: `property="amount"`, `#{amount}`.
fn marked(view: &View<'_>, edit: &Edit) -> Option<String> {
    let [before, word] = around(view, edit);
    if let Some(opening) = ["#{", "${"].into_iter().find(|it| before.ends_with(it)) {
        return Some(format!("{opening}{word}}}"));
    }
    let head = before.strip_suffix(['"', '\''])?.strip_suffix('=')?;
    let attribute =
        &head[head.trim_end_matches(|it: char| it.is_alphanumeric() || "_-:".contains(it)).len()..];
    (!attribute.is_empty()).then(|| format!("{attribute}=\"{word}\""))
}
