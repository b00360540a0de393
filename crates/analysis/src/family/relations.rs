//! The relatives that a framework gives a field: its column, and the methods that query or copy it.
//!
//! A relation is about one field, or about a type and so each field that it has or inherits. A column's name
//! is the field's, unless the field's own file relates it to another.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crowfly_facts::{ExprId, Flags, KeyKind, Kind, Relation, RelationKind};
use crowfly_resolve::{FileId, Project, Symbol};
use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::{Member, Tie};
use crate::Analysis;

/// The relatives of a field, or the fields that a column stores.
pub(crate) fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Member> {
    let kind = analysis.view.definition(symbol).kind;
    let mut found = Vec::new();
    if is_field(kind) {
        found = of_field(analysis, symbol);
    }
    // An ORM's schema declares its columns as fields.
    if is_field(kind) || kind == Kind::Column {
        found.extend(
            stored_in(analysis, symbol).into_iter().map(|symbol| Member { symbol, tie: Tie::Stored }),
        );
    }
    found
}

pub(crate) fn is_field(kind: Kind) -> bool {
    matches!(kind, Kind::Field | Kind::Property)
}

/// The fields that are proven to be stored in a column.
pub(crate) fn stored_in(analysis: &Analysis<'_>, column: Symbol) -> Vec<Symbol> {
    let (view, name) = (analysis.view, analysis.view.name(column));
    let is_column = view.definition(column).kind == Kind::Column;
    let may_lead_here = |file, relative| {
        let mut columns = proven(analysis, file, relative);
        columns.retain(|&it| view.definition(it).kind == Kind::Column);
        columns.is_empty() || columns.contains(&column)
    };
    let subjects =
        |name: &str| stored_under(analysis, name, |file, it| !is_column || may_lead_here(file, it));
    let (mut fields, spellings) =
        (Vec::new(), BTreeSet::from([name.to_owned(), name.to_lowercase(), name.to_uppercase()]));
    for spelling in
        spellings.iter().filter(|it| !view.snapshot.files_with_key(KeyKind::Relates, it).is_empty())
    {
        if is_column {
            fields.extend(subjects(spelling));
        } else {
            let all = view.remembered(spelling, |analysis| FieldsByColumn::named(analysis, spelling));
            fields.extend(all.0.get(&column).into_iter().flatten());
        }
    }
    let table = analysis.resolver.owner(column).map(|it| view.name(it).to_lowercase());
    for class in table.iter().flat_map(|it| subjects(it)) {
        let members = analysis.with_supertypes(class).into_iter().flat_map(|it| super::members(analysis, it));
        fields.extend(members.filter(|&it| is_alike(view.name(it), name)));
    }
    fields.sort_unstable();
    fields.dedup();
    fields.retain(|&it| columns_of(analysis, it).any(|it| it == column));
    fields
}

/// The fields whose relations give one name to their columns. Any field of that name may be one of those columns,
/// so this is asked for often, and for a name such as `id` it takes long.
struct FieldsByColumn(FxHashMap<Symbol, Vec<Symbol>>);

impl FieldsByColumn {
    fn named(analysis: &Analysis<'_>, name: &str) -> Self {
        let mut found: FxHashMap<Symbol, Vec<Symbol>> = FxHashMap::default();
        for field in stored_under(analysis, name, |_, _| true) {
            columns_of(analysis, field).for_each(|column| found.entry(column).or_default().push(field));
        }
        Self(found)
    }
}

/// What is said to be stored in a column or table of some name, as far as the expression for that is wanted.
fn stored_under(
    analysis: &Analysis<'_>,
    name: &str,
    is_wanted: impl Fn(FileId, ExprId) -> bool,
) -> Vec<Symbol> {
    let mut all = naming(analysis, name, |it| it.relative);
    all.retain(|&(file, it)| it.kind == RelationKind::Column && is_wanted(file, it.relative));
    all.into_iter().flat_map(|(file, it)| proven(analysis, file, it.subject)).collect()
}

/// Canonical. None unless it is a field.
fn columns_of(analysis: &Analysis<'_>, field: Symbol) -> impl Iterator<Item = Symbol> {
    let relatives = is_field(analysis.view.definition(field).kind).then(|| of_field(analysis, field));
    relatives.into_iter().flatten().filter(|it| it.tie == Tie::Column).map(|it| analysis.canonical(it.symbol))
}

/// The table that stores a class's instances.
pub(crate) fn table_of(analysis: &Analysis<'_>, class: Symbol) -> Option<Symbol> {
    let mut relations = about(analysis, class);
    relations.retain(|(_, it)| it.kind == RelationKind::Column);
    // The class's own word goes before a convention's.
    relations.sort_by_key(|&(file, _)| file != class.file);
    let &(file, relation) = relations.first()?;
    proven(analysis, file, relation.relative)
        .into_iter()
        .find(|&it| analysis.view.definition(it).kind == Kind::Table)
}

/// The classes whose instances a table stores.
pub(crate) fn stored_as(analysis: &Analysis<'_>, table: Symbol) -> Vec<Symbol> {
    let relations = naming(analysis, &analysis.view.name(table).to_lowercase(), |it| it.relative);
    let classes = relations.into_iter().flat_map(|(file, it)| proven(analysis, file, it.subject));
    classes.filter(|&it| table_of(analysis, it) == Some(table)).collect()
}

fn of_field(analysis: &Analysis<'_>, field: Symbol) -> Vec<Member> {
    let of_relation = |(file, it): (FileId, Relation)| {
        proven(analysis, file, it.relative).into_iter().map(move |symbol| member(it.kind, symbol))
    };
    about(analysis, field).into_iter().flat_map(of_relation).chain(through_types(analysis, field)).collect()
}

/// What mappers and annotations call a field's column, whether or not a schema has it.
pub(crate) fn column_names<'a>(analysis: &Analysis<'a>, field: Symbol) -> Vec<&'a str> {
    let mut relations = about(analysis, field);
    relations.retain(|(_, it)| it.kind == RelationKind::Column);
    relations.into_iter().filter_map(|(file, it)| relative_name(analysis, file, it)).collect()
}

/// Whether a field is tied to a column by nothing but its name, so that renaming it undoes that.
pub(crate) fn has_default_column(analysis: &Analysis<'_>, field: Symbol) -> bool {
    is_field(analysis.view.definition(field).kind)
        && own_column(analysis, field).is_none()
        && through_types(analysis, field).iter().any(|it| it.tie == Tie::Column)
}

/// The relation by which a field's own file gives it a column, or says that it has none.
fn own_column(analysis: &Analysis<'_>, field: Symbol) -> Option<Relation> {
    let mut relations = about(analysis, field).into_iter();
    Some(relations.find(|&(file, it)| file == field.file && it.kind == RelationKind::Column)?.1)
}

fn relative_name<'a>(analysis: &Analysis<'a>, file: FileId, relation: Relation) -> Option<&'a str> {
    let facts = analysis.view.facts(file);
    Some(&facts[facts.last_name(relation.relative)?])
}

/// The relatives that a field has through its type, or a subtype.
fn through_types(analysis: &Analysis<'_>, field: Symbol) -> Vec<Member> {
    let (view, mut found) = (analysis.view, Vec::new());
    let owner =
        analysis.resolver.owner(field).filter(|_| !view.definition(field).flags.contains(Flags::STATIC));
    let Some(owner) = owner.map(|it| analysis.canonical(it)) else { return found };
    let name = view.name(field);
    let column_name =
        own_column(analysis, field).map_or(Some(name), |it| relative_name(analysis, field.file, it));
    for class in [owner].into_iter().chain(analysis.resolver.subtypes(owner)) {
        let mut relations = about(analysis, class);
        // A class that names its own table is not in the one that a convention would give it.
        if relations.iter().any(|&(file, it)| file == class.file && it.kind == RelationKind::Column) {
            relations.retain(|&(file, it)| file == class.file || it.kind != RelationKind::Column);
        }
        for (file, relation @ Relation { kind, relative, .. }) in relations {
            let relatives = proven(analysis, file, relative);
            let relatives = match (kind, column_name) {
                (RelationKind::Column, Some(name)) => columns(analysis, &relatives, name),
                (RelationKind::Column, None) => continue,
                (RelationKind::Copy, _) if !copies(analysis, file, relation, name) => continue,
                _ => relatives,
            };
            found.extend(relatives.into_iter().map(|it| member(kind, it)));
        }
    }
    found
}

fn member(kind: RelationKind, symbol: Symbol) -> Member {
    let tie = match kind {
        RelationKind::Column => Tie::Column,
        RelationKind::Query => Tie::Query,
        RelationKind::Copy => Tie::Copy,
    };
    Member { symbol, tie }
}

/// The columns that are named after a field, in whichever style the tables use.
fn columns(analysis: &Analysis<'_>, tables: &[Symbol], name: &str) -> Vec<Symbol> {
    let (view, snake) = (analysis.view, name.to_snake_case());
    let mut found = Vec::from_iter(tables.iter().flat_map(|&it| super::members(analysis, it)));
    found.retain(|&it| is_alike(view.name(it), name));
    if found.iter().any(|&it| view.name(it) == snake) {
        found.retain(|&it| view.name(it).eq_ignore_ascii_case(&snake));
    }
    found.extend(tables.iter().flat_map(|&it| analysis.resolver.member(it, &snake)));
    found
}

/// Whether two names differ only in case and underscores.
fn is_alike(left: &str, right: &str) -> bool {
    let letters = |name: &'_ str| {
        Vec::from_iter(name.bytes().filter(|&it| it != b'_').map(|it| it.to_ascii_lowercase()))
    };
    letters(left) == letters(right)
}

/// Whether a method copies a field unnamed: another of its types has one of that name, or may have.
fn copies(analysis: &Analysis<'_>, file: FileId, relation: Relation, name: &str) -> bool {
    let facts = analysis.view.facts(file);
    let is_named = proven(analysis, file, relation.relative).into_iter().any(|method| {
        let facts = analysis.view.facts(method.file);
        facts
            .decorators(method.id)
            .flat_map(|it| facts.references_in(it.span))
            .any(|it| &facts[it.name] == name)
    });
    let has_it = |other: &Relation| {
        let classes = proven(analysis, file, other.subject);
        classes.is_empty() || classes.iter().any(|&it| !analysis.resolver.member(it, name).is_empty())
    };
    let mut others =
        facts.relations.iter().filter(|it| it.relative == relation.relative && **it != relation).peekable();
    !is_named && (others.peek().is_none() || others.any(has_it))
}

/// The canonical symbols that an expression is proven to name.
fn proven(analysis: &Analysis<'_>, file: FileId, expression: ExprId) -> Vec<Symbol> {
    let symbols = analysis.resolver.proven_symbols(file, expression);
    let mut found = Vec::from_iter(symbols.into_iter().map(|it| analysis.canonical(it)));
    found.dedup();
    found
}

/// The relations whose subject is a symbol.
fn about(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<(FileId, Relation)> {
    let (name, known) = (analysis.view.name(symbol), analysis.memo(Subjects::default));
    let mut known = known.0.borrow_mut();
    let by_subject = known.entry(name.to_owned()).or_insert_with(|| {
        let mut by_subject = BySubject::default();
        for (file, relation) in naming(analysis, name, |it| it.subject) {
            for subject in BTreeSet::from_iter(proven(analysis, file, relation.subject)) {
                by_subject.entry(subject).or_default().push((file, relation));
            }
        }
        by_subject
    });
    by_subject.get(&symbol).cloned().unwrap_or_default()
}

/// The relations that have been resolved, by the name of their subjects.
#[derive(Default)]
struct Subjects(RefCell<FxHashMap<String, BySubject>>);

type BySubject = FxHashMap<Symbol, Vec<(FileId, Relation)>>;

/// The relations of which one side ends in a name.
fn naming(analysis: &Analysis<'_>, name: &str, side: fn(&Relation) -> ExprId) -> Vec<(FileId, Relation)> {
    let view = analysis.view;
    let of_file = |&file: &FileId| {
        let facts = view.facts(file);
        let is_named = move |it: &&Relation| facts.last_name(side(it)).is_some_and(|it| &facts[it] == name);
        facts.relations.iter().filter(is_named).map(move |&it| (file, it))
    };
    view.snapshot.files_with_key(KeyKind::Relates, name).iter().flat_map(of_file).collect()
}
