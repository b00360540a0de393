//! The relatives that a framework gives a field: its column, and the methods that query or copy it.

use crowfly_facts::{KeyKind, Kind, Relation, RelationKind};
use crowfly_resolve::{FileId, Project, Symbol};
use heck::ToSnakeCase;

use super::{Member, Tie};
use crate::Analysis;

/// The relatives of a field, or the fields that a column stores.
pub(super) fn of(analysis: &Analysis<'_>, field: Symbol) -> Vec<Member> {
    let (view, resolver) = (analysis.view, &analysis.resolver);
    if !matches!(view.definition(field).kind, Kind::Field | Kind::Property) {
        return Vec::new();
    }
    let means = |file, expression, symbol| {
        resolver.proven_symbols(file, expression).into_iter().any(|it| analysis.canonical(it) == symbol)
    };
    let mut found = Vec::new();
    let mut add =
        |tie, symbols: Vec<Symbol>| found.extend(symbols.into_iter().map(|symbol| Member { symbol, tie }));
    for (file, Relation { kind, subject, relative }) in naming(analysis, field) {
        if means(file, subject, field) {
            add(tie_of(kind), resolver.proven_symbols(file, relative));
        } else if kind == RelationKind::Column && means(file, relative, field) {
            add(Tie::Stored, resolver.proven_symbols(file, subject));
        }
    }
    let Some(owner) = resolver.owner(field).map(|it| analysis.canonical(it)) else { return found };
    for (file, Relation { kind, subject, relative }) in naming(analysis, owner) {
        if means(file, subject, owner) {
            let mut relatives = resolver.proven_symbols(file, relative);
            if kind == RelationKind::Column {
                let name = view.name(field).to_snake_case();
                relatives = relatives.into_iter().flat_map(|table| resolver.member(table, &name)).collect();
            }
            add(tie_of(kind), relatives);
        }
    }
    found
}

fn tie_of(kind: RelationKind) -> Tie {
    match kind {
        RelationKind::Column => Tie::Column,
        RelationKind::Query => Tie::Query,
        RelationKind::Copy => Tie::Copy,
    }
}

/// The relations of which one side has the symbol's name.
fn naming(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<(FileId, Relation)> {
    let (view, name) = (analysis.view, analysis.view.name(symbol));
    let of_file = |&file: &FileId| {
        let facts = view.facts(file);
        let is_named = move |side| facts.last_name(side).is_some_and(|it| &facts[it] == name);
        facts
            .relations
            .iter()
            .filter(move |it| is_named(it.subject) || is_named(it.relative))
            .map(move |&it| (file, it))
    };
    view.snapshot.files_with_key(KeyKind::Relates, name).iter().flat_map(of_file).collect()
}
