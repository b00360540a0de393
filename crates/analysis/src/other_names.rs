//! All the names that a field has outside the program: its column, its keys in JSON, and its fields in forms.

use crowfly_facts::{DefId, Expr, ExprId, FileFacts, Kind, RelationKind, Shape, Written};
use crowfly_resolve::Symbol;

use crate::family::{Tie, relations};
use crate::wire_names::{self, Medium};
use crate::{Analysis, View};

/// One name of a field outside the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OtherName {
    /// As it is spelled there. A column that a schema has is given with its table.
    pub name: String,
    /// What it names.
    pub kind: OtherKind,
    /// Whether it is made from the field's own name, so that renaming the field changes it too.
    pub follows_field: bool,
    /// The tag, annotation or class that says so. Empty for a column that a mapper gives.
    pub origin: String,
}

/// What an [`OtherName`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OtherKind {
    /// The table of a type.
    Table,
    /// A column of a table.
    Column,
    /// A key of JSON or its like.
    Key,
    /// A field of a form.
    FormField,
}

impl OtherKind {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Column => "column",
            Self::Key => "serialised key",
            Self::FormField => "form field",
        }
    }
}

/// The endings of the bases whose `Meta` lists a model's fields.
const EXPOSERS: [(&str, OtherKind); 2] = [("Serializer", OtherKind::Key), ("Form", OtherKind::FormField)];

/// The other names of a field by kind, or the table of a type. Empty for any other symbol.
pub fn of(analysis: &Analysis<'_>, field: Symbol) -> Vec<OtherName> {
    let view = analysis.view;
    let mut names = Vec::from_iter(wire_names::of(view, field).into_iter().map(|it| OtherName {
        name: it.name,
        kind: if it.medium == Medium::Column { OtherKind::Column } else { OtherKind::Key },
        follows_field: it.follows_field,
        origin: it.marker,
    }));
    let columns = columns(analysis, field);
    if !columns.is_empty() {
        // A schema or the framework knows the spelling that a convention leads to.
        let marked = Vec::from_iter(names.extract_if(.., |it| it.kind == OtherKind::Column));
        let follows_field = marked.iter().any(|it| it.follows_field)
            || relations::has_default_column(analysis, field)
            || has_unspelled_column(view, field);
        let origin = marked.first().map_or("", |it| &it.origin);
        let column =
            |name| OtherName { name, kind: OtherKind::Column, follows_field, origin: origin.to_owned() };
        names.extend(columns.into_iter().map(column));
    }
    if names.iter().any(|it| it.origin == "Model" || it.origin == "db_column") {
        names.extend(exposed(analysis, field));
    }
    // A schema in a programming language gives each column's name to an attribute.
    if view.definition(field).kind == Kind::Column && view.snapshot.language(field.file).is_some() {
        let name = analysis.resolver.display_name(field);
        names.push(OtherName { name, kind: OtherKind::Column, follows_field: true, origin: String::new() });
    }
    names.extend(table(view, field).or_else(|| inherited_table(analysis, field)));
    names.sort_by_key(|it| it.kind);
    names
}

/// A field's columns, as SQL declares them. Failing that as an ORM's schema does, or as its own file names them.
fn columns(analysis: &Analysis<'_>, field: Symbol) -> Vec<String> {
    let view = analysis.view;
    let mut symbols = relations::of(analysis, field);
    symbols.retain(|it| it.tie == Tie::Column);
    if symbols.iter().any(|it| view.definition(it.symbol).kind == Kind::Column) {
        symbols.retain(|it| view.definition(it.symbol).kind == Kind::Column);
    }
    let mut names = Vec::from_iter(symbols.iter().map(|it| analysis.resolver.display_name(it.symbol)));
    if names.is_empty() {
        names.extend(own_columns(view.facts(field.file), field.id).map(|(_, name)| name.to_owned()));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The columns that a field's own file gives it, each with its name.
fn own_columns(facts: &FileFacts, field: DefId) -> impl Iterator<Item = (ExprId, &str)> {
    let own = facts
        .relations
        .iter()
        .filter(move |it| it.kind == RelationKind::Column && facts[it.subject] == Expr::Definition(field));
    own.filter_map(|it| Some((it.relative, &facts[facts.last_name(it.relative)?])))
}

/// Whether a field's declaration gives it a column without naming that.
fn has_unspelled_column(view: &View<'_>, field: Symbol) -> bool {
    let declaration = view.source(field.file).slice(view.definition(field).span.range());
    own_columns(view.facts(field.file), field.id).any(|(_, name)| !gives(declaration, name))
}

/// Whether a text gives a name as a value: in quotes, or after the key of an option.
fn gives(text: &str, name: &str) -> bool {
    let (text, name) = (text.to_lowercase(), name.to_lowercase());
    text.match_indices(&name).any(|(start, _)| {
        ["\"", "'", "`", "column:", "name = "].iter().any(|it| text[..start].ends_with(it))
            && !text[start + name.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_')
    })
}

/// The table whose columns a class has as attributes, as a model of Rails does.
fn inherited_table(analysis: &Analysis<'_>, class: Symbol) -> Option<OtherName> {
    let (view, facts) = (analysis.view, analysis.view.facts(class.file));
    facts[facts[class.id].bases].iter().find(|&&it| matches!(facts[it], Expr::Link { .. }))?;
    let table = analysis
        .resolver
        .supertypes(class)
        .into_iter()
        .find(|&it| view.definition(it).kind == Kind::Table)?;
    let (name, declaration) = (view.name(table), view.source(class.file).slice(facts[class.id].span.range()));
    Some(OtherName {
        name: name.to_owned(),
        kind: OtherKind::Table,
        follows_field: !declaration.contains("table_name"),
        origin: String::new(),
    })
}

/// The table of a type whose fields are given columns in its own file.
fn table(view: &View<'_>, class: Symbol) -> Option<OtherName> {
    let (facts, definition) = (view.facts(class.file), view.definition(class));
    let fields = facts.definitions_in(definition.members.filter(|_| !facts.relations.is_empty())?);
    let name = fields.iter().flat_map(|&it| own_columns(facts, it)).find_map(|(column, _)| {
        let Expr::Column { tables, .. } = facts[column] else { return None };
        Some(&facts[facts.last_name(*facts[tables].first()?)?])
    })?;
    // A link has the name in lower case.
    let name = if name.eq_ignore_ascii_case(view.name(class)) { view.name(class) } else { name };
    // Go names a table in a method, outside the type.
    let text = &view.source(class.file).text;
    let declaration = if text.contains("TableName()") { text } else { text.get(definition.span.range())? };
    Some(OtherName {
        name: name.to_owned(),
        kind: OtherKind::Table,
        follows_field: !gives(declaration, name),
        origin: String::new(),
    })
}

/// The names that Django's forms and serializers give a model's field, by listing it or by taking all.
fn exposed(analysis: &Analysis<'_>, field: Symbol) -> Vec<OtherName> {
    let (view, name) = (analysis.view, analysis.view.name(field));
    let Some(owner) = analysis.resolver.owner(field) else { return Vec::new() };
    let models = [vec![owner], analysis.resolver.subtypes(owner)].concat();
    let files = view.files_with_any(models.iter().map(|&it| view.name(it)));
    let mut found = Vec::new();
    for (file, facts) in files.into_iter().map(|it| (it, view.facts(it))) {
        for &meta in facts.named("Meta").iter().filter(|&&it| facts[it].kind == Kind::Class) {
            let Some(class) = facts.member_of(meta) else { continue };
            let bases = || facts[facts[class].bases].iter().filter_map(|&it| facts.last_name(it));
            let kind = EXPOSERS.iter().find(|(ending, _)| bases().any(|it| facts[it].ends_with(ending)));
            let model = option(facts, meta, "model").and_then(|it| facts.references_in(it.span).last());
            let is_ours = || {
                model.and_then(|it| analysis.proven_target(file, it)).is_some_and(|it| models.contains(&it))
            };
            if let Some(&(_, kind)) = kind.filter(|_| takes(facts, meta, name) && is_ours()) {
                let origin = facts[facts[class].name].to_owned();
                found.push(OtherName { name: name.to_owned(), kind, follows_field: true, origin });
            }
        }
    }
    found
}

fn option<'f>(facts: &'f FileFacts, meta: DefId, name: &str) -> Option<&'f Written> {
    facts.initialiser(*facts.named_in(facts[meta].members?, facts.find_name(name)?).first()?)
}

fn takes(facts: &FileFacts, meta: DefId, name: &str) -> bool {
    let has = |list: &Written| match list.shape {
        Shape::List(items) => facts[items].iter().any(|it| facts.string(it) == Some(name)),
        _ => facts.string(list) == Some("__all__"),
    };
    option(facts, meta, "fields")
        .map_or_else(|| option(facts, meta, "exclude").is_some_and(|it| !has(it)), has)
}
