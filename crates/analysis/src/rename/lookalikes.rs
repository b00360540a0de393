//! The members of types that have a subject's shape, which may be chance.
//!
//! Renaming one alone breaks the place where the types meet. Where such a place is found, both are renamed.
//! The others are offered, for the caller to decide.

use crowfly_facts::{Expr, ExprId, Kind};
use crowfly_resolve::{Party, StandIn, Symbol};

use super::meetings;
use super::subjects::Subjects;
use crate::family::shapes;
use crate::{Analysis, View};

pub(super) fn of(analysis: &Analysis<'_>, subjects: &Subjects) -> Vec<Symbol> {
    let all = subjects.all.iter().flat_map(|it| shapes::counterparts(analysis, it.symbol));
    let mut found = Vec::from_iter(all.map(|it| it.symbol).filter(|&it| !subjects.has(it)));
    found.sort_unstable();
    found.dedup();
    found
}

/// The lookalikes whose types are proven to meet a subject's: one is passed, returned or assigned as the other.
pub(super) fn proven(analysis: &Analysis<'_>, subjects: &Subjects) -> Vec<Symbol> {
    let (view, mut lookalikes) = (analysis.view, of(analysis, subjects));
    let namesakes = subjects.all.iter().take(1).flat_map(|it| view.symbols_named(&it.old));
    lookalikes.extend(namesakes.filter(|&it| !subjects.has(it) && precedes_spread(view, it)));
    let Some(&first) = lookalikes.first() else { return Vec::new() };
    let members = Vec::from_iter(lookalikes.iter().copied().chain(subjects.all.iter().map(|it| it.symbol)));
    let mut found = Vec::new();
    for (_, StandIn { given, expected }) in meetings::around(analysis, &members) {
        let (Party::Ours(given), Party::Ours(expected)) = (given, expected) else { continue };
        let [ours, theirs] = [given, expected].map(|it| analysis.member(it, view.name(first)));
        let both = Vec::from_iter(ours.iter().chain(&theirs).map(|&it| analysis.canonical(it)));
        if !ours.is_empty() && !theirs.is_empty() && both.iter().any(|&it| subjects.has(it)) {
            found.extend(both.into_iter().filter(|&it| !subjects.has(it)));
        }
    }
    found
}

/// Whether it is the key of a literal into which something is spread afterwards.
fn precedes_spread(view: &View<'_>, key: Symbol) -> bool {
    let facts = view.facts(key.file);
    let Some(literal) = facts.member_of(key.id).filter(|&it| facts[it].kind == Kind::Object) else {
        return false;
    };
    let is_it = |part: &ExprId| facts[*part] == Expr::Definition(literal);
    facts
        .expressions()
        .any(|(_, it)| matches!(*it, Expr::Intersection(parts) if facts[parts].last().is_some_and(is_it)))
}
