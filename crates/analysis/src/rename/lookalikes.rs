//! Where types are compared by shape, one may stand in for another without saying so.
//!
//! Nothing then joins their members, and yet renaming one alone breaks the place where they meet. Where
//! such a place is found, both are renamed. Any other type that has the shape is offered, for the caller to decide.

use crowfly_facts::{Expr, ExprId, Flags, Kind};
use crowfly_resolve::{Party, Project, StandIn, Symbol};

use super::meetings;
use super::subjects::Subjects;
use super::tokens::Token;
use crate::{Analysis, View};

pub(super) fn of(analysis: &Analysis<'_>, subjects: &Subjects) -> Vec<Symbol> {
    let view = analysis.view;
    let dialect = |it: Symbol| view.snapshot.rules(it.file).map(|rules| rules.dialect());
    let mut found = Vec::new();
    for own in subjects.all.iter().map(|it| it.symbol) {
        // A static language's satisfiers are all known, and so are of the family.
        let Some(family) = dialect(own).filter(|it| it.dynamic).map(|it| it.family) else { continue };
        found.extend(view.symbols_named(view.name(own)).into_iter().filter(|&other| {
            dialect(other).is_some_and(|it| it.family == family)
                && !subjects.has(other)
                && (stands_in(analysis, other, own) || stands_in(analysis, own, other))
        }));
    }
    found.iter_mut().for_each(|it| *it = analysis.canonical(*it));
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether the type that has `member` also has all that the interface with `required` asks for.
fn stands_in(analysis: &Analysis<'_>, member: Symbol, required: Symbol) -> bool {
    let (view, facts) = (analysis.view, analysis.view.facts(required.file));
    let (Some(holder), Some(contract)) =
        (view.facts(member.file).member_of(member.id), facts.member_of(required.id))
    else {
        return false;
    };
    let is_type_literal = facts[contract].kind == Kind::Object && facts[required.id].declared.is_some();
    if facts[contract].kind != Kind::Interface && !is_type_literal {
        return false;
    }
    let all = facts.definitions_in(facts[required.id].scope).iter();
    let asked =
        Vec::from_iter(all.filter(|&&id| facts.is_symbol(id) && !facts[id].flags.contains(Flags::OPTIONAL)));
    let holder = Symbol { id: holder, ..member };
    // A literal that fills some type's member has said what it is.
    let is_claimed = || {
        let token = Token::at(analysis, view.site_of(member));
        token.references.iter().any(|(it, verdict)| {
            matches!(view.facts(member.file)[it.expression], Expr::Key { .. })
                && verdict.resolution.certainty.is_proven()
        })
    };
    // One field makes no shape.
    (asked.len() > 1 || asked.len() == 1 && view.is_callable(required))
        && asked.iter().all(|&&id| !analysis.member(holder, &facts[facts[id].name]).is_empty())
        && !is_claimed()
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
