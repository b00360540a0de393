//! The attributes, relations and scopes that the strings of a query name.
//!
//! ```text
//! Order::with('lines.product')->where('total', '>', 0)->update(['paid' => true])
//! ```

use crowfly_facts::{Builder, Expr, ExprId, FileFacts, Namespaces, Role, Shape, Written};

use super::is_facade;
use crate::php::Call;
use crate::spelled::{self, Quoted, lists};

/// The methods whose first argument is an attribute, or a list of them. Collections have most of them too.
const OF_FIRST: &str = "avg decrement firstWhere getAttribute getOriginal groupBy increment isDirty keyBy latest max min \
    oldest orWhere orWhereIn orWhereNotIn orWhereNotNull orWhereNull orderBy orderByDesc setAttribute sortBy sortByDesc \
    sum unique value wasChanged where whereBetween whereDate whereIn whereJsonContains whereLike whereNot whereNotBetween \
    whereNotIn whereNotNull whereNull";
/// Those whose every argument is.
const OF_ALL: &str = "addSelect append makeHidden makeVisible pluck select";
/// Those whose lists and strings are columns in a query, but keys in a collection.
const OF_QUERIES: &str = "first get only";
/// Those that take a path of relations first, and those that take any number.
const OF_RELATION: &str = "doesntHave has orHas orWhereHas relationLoaded setRelation whereDoesntHave whereHas \
    whereRelation withWhereHas";
const OF_RELATIONS: &str = "load loadCount loadMissing with withCount withExists without";
/// Those whose arrays have attributes as keys.
const OF_KEYS: &str = "create createOne createQuietly fill firstOrCreate firstOrNew forceCreate forceFill insert make \
    state update updateOrCreate updateQuietly";

/// The method of the stubs that leads from a receiver to its model.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    /// Models, builders, relations and factories have it.
    Query,
    /// Collections have it too.
    Rows,
}

/// A string that may name a member of a model.
pub(super) struct Named {
    text: String,
    offset: u32,
    namespaces: Namespaces,
    role: Role,
}

/// What the strings of a call belong to.
enum Owner {
    Receiver(ExprId, Marker),
    /// The table of `DB::table('orders')`.
    Table(String),
}

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    let found = Vec::from_iter(Call::all(&facts).filter_map(read));
    if found.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    for (owner, names) in found {
        for named in names {
            match &owner {
                Owner::Receiver(receiver, marker) => named.write(&mut out, *receiver, *marker),
                Owner::Table(table) => named.write_column(&mut out, table),
            }
        }
    }
    out.finish()
}

fn read(call: Call<'_>) -> Option<(Owner, Vec<Named>)> {
    let (facts, name, all) = (call.facts, call.name, call.arguments());
    let is_text = |it: &Written| matches!(it.shape, Shape::String(_) | Shape::List(_) | Shape::Object(_));
    let first = all.first().filter(|it| is_text(it)).map(std::slice::from_ref)?;
    let (receiver, arguments, marker, role) = match (facts[call.site.expression], call.receiver) {
        (Expr::New { .. }, _) => (call.site.expression, first, Marker::Query, Role::Write),
        (_, Some(receiver)) if lists(OF_KEYS, name) => (receiver, all, Marker::Query, Role::Write),
        (_, Some(receiver)) if lists(OF_FIRST, name) => (receiver, first, Marker::Rows, Role::Read),
        (_, Some(receiver))
            if lists(OF_ALL, name) || name.starts_with("load") && lists(OF_RELATIONS, name) =>
        {
            (receiver, all, Marker::Rows, Role::Read)
        }
        (_, Some(receiver)) if lists(OF_RELATIONS, name) => (receiver, all, Marker::Query, Role::Read),
        (_, Some(receiver)) if lists(OF_RELATION, name) || lists(OF_QUERIES, name) || name == "scopes" => {
            (receiver, first, Marker::Query, Role::Read)
        }
        _ => return None,
    };
    let namespaces = if name == "scopes" { Namespaces::METHOD } else { Namespaces::FIELD };
    let strings = arguments.iter().flat_map(|it| strings_of(facts, it, role));
    let names = Vec::from_iter(strings.map(|it| Named { namespaces, ..Named::attribute(it, role) }));
    if names.is_empty() {
        return None;
    }
    let table = call.chain().last().filter(|it| it.name == "table" && is_facade(facts, it.receiver, "DB"));
    let owner = match table.and_then(|it| it.string(0)) {
        Some(table) => Owner::Table(table.text.to_owned()),
        None => Owner::Receiver(receiver, marker),
    };
    Some((owner, names))
}

/// What is written has only keys. What is read may also be a string or a list.
fn strings_of<'f>(facts: &'f FileFacts, value: &'f Written, role: Role) -> Vec<Quoted<'f>> {
    match value.shape {
        Shape::Object(entries) => {
            let named = facts[entries]
                .iter()
                .filter_map(|it| it.key.map(|key| &facts[key]).or((role == Role::Read).then_some(it)));
            named.filter_map(|it| spelled::quoted(facts, it)).collect()
        }
        _ if role == Role::Read => spelled::strings(facts, value),
        _ => Vec::new(),
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

impl Named {
    /// Without an alias, the columns of a relation, or a path into JSON.
    pub(super) fn attribute(string: Quoted<'_>, role: Role) -> Self {
        let text = string.text.split([' ', ':', '-']).next().unwrap_or_default().to_owned();
        Self { text, offset: string.offset, namespaces: Namespaces::FIELD, role }
    }

    /// A dotted name is a path of relations, or a table and its column.
    pub(super) fn write(&self, out: &mut Builder, receiver: ExprId, marker: Marker) {
        let (mut owner, mut marker, mut offset) = (receiver, marker, self.offset);
        for part in self.text.split('.').take(8).take_while(|it| is_word(it)) {
            let name = match marker {
                _ if self.namespaces == Namespaces::METHOD => "__builder",
                Marker::Query => "__model",
                Marker::Rows => "__row",
            };
            let method = out.member(owner, name, Namespaces::METHOD);
            let model = out.call(method, &[]);
            (owner, marker) = (out.member(model, part, self.namespaces), Marker::Rows);
            out.refer_if_found(part, offset, self.role, owner);
            offset += part.len() as u32 + 1;
        }
        if self.text.contains('.') {
            self.write_column(out, "");
        }
    }

    fn write_column(&self, out: &mut Builder, table: &str) {
        let (table, column) = self.text.split_once('.').unwrap_or((table, &self.text));
        if is_word(table) && is_word(column) {
            let table = out.table(table);
            let lookup = out.column(table, column);
            out.refer_if_found(
                column,
                self.offset + (self.text.len() - column.len()) as u32,
                self.role,
                lookup,
            );
        }
    }
}
