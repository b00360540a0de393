//! The functions that the best matches call and are called by. They may have none of the question's words.

use crowfly_facts::{Flags, KeyKind, Role};
use crowfly_index::Term;
use crowfly_resolve::{Project, Symbol};
use crowfly_text::parts_of;
use rustc_hash::FxHashSet;

use super::priors::has_logic;
use crate::links::{self, Link, MessageId};
use crate::usages::{self, Finder};
use crate::{Analysis, Category, Site, Verdict, View};

/// For how many of the best matches callers are searched, if no more files than this have the name.
const WITH_CALLERS: usize = 8;
const MOST_SEARCHED: usize = 40;
/// The most calls of one function that are resolved, and the most implementations of one method.
const MOST_CALLS: usize = 60;
const MOST_IMPLEMENTATIONS: usize = 4;
/// A function whose name more files have is a utility, and says less about any one flow.
const UTILITY_FILES: f32 = 20.0;
/// The strength of a call between functions whose names have nothing in common.
const PLAIN_CALL: f32 = 0.6;

/// A call or a link between two functions of the product.
#[derive(Clone, Copy, Debug)]
pub struct Connection {
    /// The caller or sender.
    pub from: Symbol,
    /// What it runs.
    pub to: Symbol,
    /// What is sent, if it is no call.
    pub message: Option<MessageId>,
    /// Whether it is proven to lead there, or to a method that `to` implements.
    pub is_proven: bool,
    /// How much it suggests that both do one job. About 1.
    pub(super) strength: f32,
}

/// The connections of some functions, of which the best come first. Each pair is there once.
pub(super) fn around(analysis: &Analysis<'_>, functions: &[Symbol]) -> Vec<Connection> {
    let view = analysis.view;
    let mut all = Vec::from_iter(functions.iter().flat_map(|&it| outgoing(analysis, it)));
    let mut searched = Vec::from_iter(functions.iter().copied().take(WITH_CALLERS));
    searched.retain(|&it| files_naming(view, it) <= MOST_SEARCHED);
    let mut finder = Finder::new(analysis, usages::Options::default());
    finder.prefetch(&searched);
    all.extend(searched.iter().flat_map(|&it| incoming(analysis, &mut finder, it)));
    let is_wanted = |it: Symbol| {
        view.facts(it.file).is_symbol(it.id)
            && has_logic(view, it)
            && analysis.includes(it.file)
            && Category::of_path(view, it.file) == Category::Product
            && Category::of(view, it) == Category::Product
    };
    let mut seen = FxHashSet::default();
    all.retain(|it| {
        it.from != it.to && seen.insert((it.from, it.to)) && is_wanted(it.from) && is_wanted(it.to)
    });
    for connection in &mut all {
        connection.strength = strength(view, connection);
    }
    all
}

fn outgoing(analysis: &Analysis<'_>, from: Symbol) -> Vec<Connection> {
    let (view, facts) = (analysis.view, analysis.view.facts(from.file));
    let span = view.definition(from).span;
    let calls = facts.references_in(span).iter().filter(|it| {
        it.role == Role::Call && !view.snapshot.files_with_key(KeyKind::Defines, &facts[it.name]).is_empty()
    });
    let mut found = Vec::new();
    for target in calls.take(MOST_CALLS).filter_map(|it| analysis.sole_target(from.file, it)) {
        let is_abstract = view.definition(target.symbol).flags.contains(Flags::ABSTRACT);
        let callees = if is_abstract { analysis.overriders(target.symbol) } else { vec![target.symbol] };
        if callees.len() <= MOST_IMPLEMENTATIONS {
            found.extend(callees.into_iter().map(|to| Connection::call(from, to, target.is_proven)));
        }
    }
    found.extend(links::from(analysis, from.file, span).into_iter().map(|it| Connection::link(from, it)));
    found
}

/// Links are not followed backwards, which would read every file that may send one.
fn incoming(analysis: &Analysis<'_>, finder: &mut Finder<'_, '_>, to: Symbol) -> Vec<Connection> {
    let caller = |site: Site| analysis.view.enclosing(site).map(|it| analysis.canonical(it));
    let found = finder.find(&[to]);
    let calls = found.uses().filter(|it| matches!(it.role, Role::Call | Role::Read));
    calls
        .filter_map(|it| Some(Connection::call(caller(it.site)?, to, it.verdict != Verdict::Possible)))
        .collect()
}

impl Connection {
    fn call(from: Symbol, to: Symbol, is_proven: bool) -> Self {
        Self { from, to, message: None, is_proven, strength: 0.0 }
    }

    fn link(from: Symbol, link: Link) -> Self {
        Self {
            message: Some(link.message),
            ..Self::call(from, link.receiver.symbol, link.receiver.is_proven)
        }
    }
}

/// Layers hand a job down under much the same name: `CreateOrder`, `create_order`, `insertOrder`.
fn strength(view: &View<'_>, connection: &Connection) -> f32 {
    let terms = |it| FxHashSet::from_iter(parts_of(view.name(it)).map(Term::of));
    let (from, to) = (terms(connection.from), terms(connection.to));
    let likeness = from.intersection(&to).count() as f32 / from.union(&to).count().max(1) as f32;
    match connection.message {
        Some(_) => 1.0 + likeness,
        None => {
            (PLAIN_CALL + likeness)
                * (UTILITY_FILES / files_naming(view, connection.to).max(1) as f32).min(1.0)
        }
    }
}

fn files_naming(view: &View<'_>, symbol: Symbol) -> usize {
    view.snapshot.files_that_may_contain(view.spelled_name(symbol)).len()
}
