//! The undecided places, in groups that a reader can decide at once.
//!
//! Places belong together if they are reached alike: `ping.kind` wherever it stands, or `kind=` in the calls
//! of one function. A bare word is grouped with the others of its file.

use std::collections::BTreeMap;

use crowfly_facts::Expr;
use crowfly_resolve::FileId;
use rustc_hash::FxHashSet;

use super::{Edit, Plan};
use crate::{Analysis, Category, Site, View};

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
    /// How much speaks for them.
    pub closeness: Closeness,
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
}

/// How much speaks for a place being a subject, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// Its line names the subject's owner.
    Named,
    /// Its file does, or uses the subject.
    Near,
    /// Only the word is the same.
    Far,
}

pub(super) fn of(analysis: &Analysis<'_>, plan: &Plan, undecided: Vec<Undecided>) -> Vec<Group> {
    let view = analysis.view;
    let users: FxHashSet<FileId> = plan.edits.iter().map(|it| it.site.file).collect();
    let owners = plan.subjects.iter().filter_map(|it| analysis.resolver.owner(it.symbol));
    let mut owners = Vec::from_iter(owners.map(|it| folded(view.name(it))).filter(|it| !it.is_empty()));
    owners.sort_unstable();
    owners.dedup();
    let names_owner = |text: &str| {
        let text = folded(text);
        owners.iter().any(|it| text.contains(it))
    };
    let mut near_files = BTreeMap::new();
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for Undecided { edit, doubt } in undecided {
        let (site, source) = (edit.site, view.source(edit.site.file));
        let shape = if doubt <= Doubt::Text { shape(view, &edit) } else { None };
        let is_near = || {
            users.contains(&site.file)
                || Category::of_path(view, site.file) < Category::Generated
                    && (owners.is_empty() || names_owner(view.path(site.file)) || names_owner(&source.text))
        };
        let closeness = if shape.as_deref().is_some_and(names_owner) {
            Closeness::Named
        } else if *near_files.entry(site.file).or_insert_with(is_near) {
            Closeness::Near
        } else {
            Closeness::Far
        };
        let key = match &shape {
            Some(shape) => format!("{doubt:?} {shape}"),
            None => format!("{doubt:?} in {}", view.path(site.file)),
        };
        let new = |key: &String| Group { id: id_of(key), doubt, shape, closeness, edits: Vec::new() };
        let group = groups.entry(key).or_insert_with_key(new);
        group.closeness = group.closeness.min(closeness);
        group.edits.push(edit);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.iter_mut().for_each(|it| it.edits.sort_by_key(|it| it.site));
    groups.sort_by_key(|it| (it.doubt > Doubt::Text, it.closeness, it.doubt, it.edits[0].site));
    groups
}

/// `OrderLine`, `order_line` and `order-line` are one name here.
fn folded(text: &str) -> String {
    text.chars().filter(|it| !matches!(it, '_' | '-')).map(|it| it.to_ascii_lowercase()).collect()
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

fn shape(view: &View<'_>, Edit { site, span, .. }: &Edit) -> Option<String> {
    let source = view.source(site.file);
    let line = source.line_range(source.line(site.offset));
    let start = source.text.ceil_char_boundary((site.offset as usize).saturating_sub(60).max(line.start));
    let (before, word) =
        (source.shown(start..site.offset as usize), source.shown(site.offset as usize..span.end as usize));
    let receiver = qualifier(before).filter(|it| !matches!(*it, "self" | "this" | "cls"));
    match receiver {
        Some(receiver) => Some(format!("{receiver}.{word}")),
        None => callee(view, *site).map(|callee| format!("{callee}({word}=)")),
    }
}

/// What is called, where a site is a keyword of the call.
fn callee<'v>(view: &'v View<'_>, Site { file, offset }: Site) -> Option<&'v str> {
    let facts = view.facts(file);
    let reference = view.references_in(file, offset as usize..offset as usize + 1).first()?;
    let Expr::Keyword { call, .. } = facts[reference.expression] else { return None };
    let text = view.source(file).shown(facts.call(call)?.span.range());
    text.split('(').next().filter(|it| it.len() <= 60 && !it.contains('\n'))
}
