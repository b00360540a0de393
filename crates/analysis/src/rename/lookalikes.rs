//! The members of types that have a subject's shape, which may be chance.
//!
//! Renaming one alone breaks the place where the types meet. Where such a place is found, both are renamed.
//! The others are offered, for the caller to decide.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::{Meeting, Party, Project, StandIn, Symbol};

use super::meetings;
use super::subjects::Subjects;
use crate::Analysis;
use crate::family::shapes;

pub(super) fn of(analysis: &Analysis<'_>, subjects: &Subjects) -> Vec<Symbol> {
    let all = subjects.all.iter().flat_map(|it| shapes::counterparts(analysis, it.symbol));
    let mut found = Vec::from_iter(all.map(|it| it.symbol).filter(|&it| !subjects.has(it)));
    found.sort_unstable();
    found.dedup();
    found
}

/// The members of the subjects' name that meet: the type of one is passed, returned or assigned as the other's.
/// Each list is one meeting. The number is of the files that may have more, and were not searched.
pub(super) fn meetings(analysis: &Analysis<'_>, subjects: &Subjects) -> (Vec<Vec<Symbol>>, usize) {
    let (view, first) = (analysis.view, &subjects.all[0]);
    let is_member = |it: Symbol| view.facts(it.file).member_of(it.id).is_some();
    let is_dynamic = view.snapshot.rules(first.symbol.file).is_some_and(|it| it.dialect().dynamic);
    let has_namesake =
        || view.symbols_named(&first.old).into_iter().any(|it| is_member(it) && !subjects.has(it));
    if !is_dynamic || !is_member(first.symbol) || !has_namesake() {
        return (Vec::new(), 0);
    }
    let members = Vec::from_iter(subjects.all.iter().map(|it| it.symbol));
    let meeting = |StandIn { given, expected, meeting }| {
        let is_key_of = |literal: Symbol, it: Symbol| {
            it.file == literal.file && view.facts(it.file).member_of(it.id) == Some(literal.id)
        };
        if let Meeting::Spread(literal) = meeting
            && analysis.member(literal, &first.old).into_iter().any(|it| is_key_of(literal, it))
        {
            return None;
        }
        let (Party::Ours(given), Party::Ours(expected)) = (given, expected) else { return None };
        let [ours, theirs] = [given, expected].map(|it| {
            let mut members = analysis.member(it, &first.old);
            // It is instances that meet.
            members.retain(|&it| !view.definition(it).flags.contains(Flags::STATIC));
            members
        });
        let both = ours.iter().chain(&theirs).map(|&it| analysis.canonical(it));
        (!ours.is_empty() && !theirs.is_empty()).then(|| both.collect())
    };
    let search = meetings::around(analysis, &members, &of(analysis, subjects));
    // Between plain classes, inheritance is what joins members, and that is searched in full.
    let family = |it: Symbol| view.snapshot.rules(it.file).map(|rules| rules.dialect().family);
    let is_of_shape = |it: Symbol| {
        let facts = view.facts(it.file);
        family(it) == family(first.symbol)
            && facts
                .member_of(it.id)
                .is_some_and(|id| matches!(facts[id].kind, Kind::Interface | Kind::Object))
    };
    let may_meet = search.unread > 0 && view.symbols_named(&first.old).into_iter().any(is_of_shape);
    (search.found.into_keys().filter_map(meeting).collect(), if may_meet { search.unread } else { 0 })
}
