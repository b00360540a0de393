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
    let holder_kind = |it: Symbol| {
        let facts = view.facts(it.file);
        facts.member_of(it.id).map(|id| facts[id].kind)
    };
    let dialect = |it: Symbol| view.snapshot.rules(it.file).map(|rules| rules.dialect());
    let Some(own) = dialect(first.symbol).filter(|it| it.dynamic && holder_kind(first.symbol).is_some())
    else {
        return (Vec::new(), 0);
    };
    let namesakes = view.symbols_named(&first.old);
    if !namesakes.iter().any(|&it| holder_kind(it).is_some() && !subjects.has(it)) {
        return (Vec::new(), 0);
    }
    let members = Vec::from_iter(subjects.all.iter().map(|it| it.symbol));
    let search = meetings::around(analysis, &members, &of(analysis, subjects));
    // Between plain classes, inheritance is what joins members, and that is searched in full.
    let may_meet = namesakes.iter().any(|&it| {
        matches!(holder_kind(it), Some(Kind::Interface | Kind::Object))
            && dialect(it).is_some_and(|it| it.family == own.family)
    });
    let found = search.found.into_keys().filter_map(|it| members_that_meet(analysis, it, &first.old));
    (found.collect(), if may_meet { search.unread } else { 0 })
}

/// The members called `name` of both types, if each has one.
fn members_that_meet(analysis: &Analysis<'_>, stand_in: StandIn<'_>, name: &str) -> Option<Vec<Symbol>> {
    let view = analysis.view;
    let is_key_of = |literal: Symbol, it: Symbol| {
        it.file == literal.file && view.facts(it.file).member_of(it.id) == Some(literal.id)
    };
    if let Meeting::Spread(literal) = stand_in.meeting
        && analysis.member(literal, name).into_iter().any(|it| is_key_of(literal, it))
    {
        return None;
    }
    let (Party::Ours(given), Party::Ours(expected)) = (stand_in.given, stand_in.expected) else {
        return None;
    };
    let [ours, theirs] = [given, expected].map(|it| {
        let mut members = analysis.member(it, name);
        // It is instances that meet.
        members.retain(|&it| !view.definition(it).flags.contains(Flags::STATIC));
        members
    });
    let both = ours.iter().chain(&theirs).map(|&it| analysis.canonical(it));
    (!ours.is_empty() && !theirs.is_empty()).then(|| both.collect())
}
