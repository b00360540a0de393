//! Where a member's type is given for another type, or another for it.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{DefId, Flags, Kind};
use crowfly_resolve::{FileId, Party, Project, StandIn, Symbol};

use super::naming;
use crate::{Analysis, View};

/// How many calls are looked through where types must be inferred, which is slow.
const MOST_INFERRED_CALLS: usize = 8000;

#[derive(Default)]
pub(super) struct Search<'a> {
    /// Each stand-in, with the first file that has it.
    pub(super) found: BTreeMap<StandIn<'a>, FileId>,
    /// How many files lay past the limit.
    pub(super) unread: usize,
}

/// The stand-ins around some members. What is left of the limit goes to the files around their `lookalikes`.
pub(super) fn around<'a>(analysis: &Analysis<'a>, members: &[Symbol], lookalikes: &[Symbol]) -> Search<'a> {
    let view = analysis.view;
    let dialect = |file: FileId| view.snapshot.rules(file).map(|it| it.dialect());
    let Some(own) = members.first().and_then(|it| dialect(it.file)) else { return Search::default() };
    let (mut seen, mut search, mut calls) = (BTreeSet::new(), Search::default(), 0);
    let is_spent = |calls: usize| own.dynamic && calls > MOST_INFERRED_CALLS;
    let is_searched = |&file: &FileId| {
        view.snapshot.source_root(file).is_workspace()
            && dialect(file).is_some_and(|it| it.family == own.family)
    };
    for (symbols, is_needed) in [(members, true), (lookalikes, false)] {
        if is_spent(calls) {
            break;
        }
        for file in
            files_around(analysis, symbols).into_iter().filter(|&it| seen.insert(it)).filter(is_searched)
        {
            if is_spent(calls) {
                search.unread += usize::from(is_needed);
                continue;
            }
            for stand_in in analysis.resolver.stand_ins(file) {
                search.found.entry(stand_in).or_insert(file);
            }
            calls += view.facts(file).calls().len();
        }
    }
    search
}

/// The files that have some members, then those that name their types, and then those that name a function
/// which takes one.
fn files_around(analysis: &Analysis<'_>, members: &[Symbol]) -> Vec<FileId> {
    let view = analysis.view;
    let owners = members.iter().filter_map(|&it| analysis.resolver.owner(it));
    let names = BTreeSet::from_iter(owners.filter(|&it| !view.has_calls(it)).map(|it| view.name(it)));
    let naming = |name| view.snapshot.files_that_may_contain(name);
    let takers = BTreeSet::from_iter(
        names.iter().flat_map(|&name| naming(name).into_iter().flat_map(move |it| takers(view, it, name))),
    );
    members.iter().map(|it| it.file).chain(names.into_iter().chain(takers).flat_map(naming)).collect()
}

/// The names of a file's functions that have a parameter of the type called `name`.
fn takers<'v>(view: &'v View<'_>, file: FileId, name: &str) -> Vec<&'v str> {
    let facts = view.facts(file);
    let is_of_type = |&id: &DefId| view.declared_name(Symbol { file, id }) == Some(name);
    let functions = facts.definitions().filter(|(_, it)| facts[it.parameters].iter().any(is_of_type));
    let named = functions.filter(|(_, it)| !it.flags.contains(Flags::UNSPELLED));
    named.map(|(id, _)| view.spelled_name(Symbol { file, id })).collect()
}

/// How some methods' types meet those of libraries, in a language whose types need not name their interfaces.
#[derive(Default)]
pub(super) struct WithLibrary {
    /// A file that gives a library's type for an interface that asks for one of the methods.
    pub(super) implementer: Option<FileId>,
    /// The libraries' types that one of their types is given for, and which may ask for the method.
    pub(super) interfaces: BTreeSet<String>,
}

pub(super) fn with_library(analysis: &Analysis<'_>, symbols: impl Iterator<Item = Symbol>) -> WithLibrary {
    let view = analysis.view;
    let methods = Vec::from_iter(symbols.filter(|&it| {
        let dialect = view.snapshot.rules(it.file).map(|rules| rules.dialect());
        view.definition(it).kind == Kind::Method
            && dialect.is_some_and(|it| it.structural_interfaces && !it.dynamic)
            && naming(view, it.file).is_some_and(|naming| (naming.is_exported)(view.name(it)))
    }));
    let has_one = |class: Symbol| {
        methods.iter().any(|&method| analysis.member(class, view.name(method)).contains(&method))
    };
    let mut found = WithLibrary::default();
    for (StandIn { given, expected, .. }, file) in around(analysis, &methods, &[]).found {
        match (given, expected) {
            (Party::Library(_), Party::Ours(it))
                if view.definition(it).kind == Kind::Interface && has_one(it) =>
            {
                found.implementer.get_or_insert(file);
            }
            (Party::Ours(it), Party::Library(name)) if has_one(it) => {
                _ = found.interfaces.insert(name.to_owned())
            }
            _ => {}
        }
    }
    found
}
