//! The tables and columns that migrations declare: <https://laravel.com/docs/migrations#creating-columns>.
//!
//! As in SQL, each migration that gives a table a column is a place of the table, and a dropped column stays a symbol.

use crowfly_facts::{Builder, Expr, FileFacts, Flags, Kind, LinkKind, Namespaces, Role, Span};
use heck::ToSnakeCase;

use super::is_facade;
use crate::php::{self, Call};
use crate::spelled::{self, Quoted, Spelled, lists};

/// The methods that add a column, by how their names end in lower case.
const TYPES: &str = "address binary boolean char date datetime datetimetz decimal double enum float foreignid geography \
    geometry increments integer json jsonb set softdeletes string text time timestamp timestamptz timetz ulid uuid vector year";
/// Those whose strings are columns that the table has.
const USES: &str =
    "after dropColumn dropConstrainedForeignId foreign fullText index primary renameColumn unique";

struct Table {
    name: Spelled,
    span: Span,
    is_created: bool,
    columns: Vec<Column>,
    used: Vec<Spelled>,
}

struct Column {
    name: String,
    /// None if no string spells it.
    offset: Option<u32>,
    span: Span,
    is_date: bool,
}

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    if !facts.has_name("Schema") {
        return facts;
    }
    let tables = Vec::from_iter(Call::all(&facts).filter_map(read));
    let is_schemas = |it: &Call<'_>| it.name == "rename" && is_facade(&facts, it.receiver, "Schema");
    let renamed = Call::all(&facts)
        .filter(is_schemas)
        .filter_map(|it| Some((it.string(0)?.text.to_owned(), owned(it.string(1)?), it.site.span)));
    let renamed = Vec::from_iter(renamed);
    if tables.is_empty() && renamed.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    tables.iter().for_each(|it| it.write(&mut out));
    for (former, name, span) in renamed {
        let id =
            Table { name, span, is_created: false, columns: Vec::new(), used: Vec::new() }.define(&mut out);
        out[id].value = Some(out.table(&former));
    }
    out.finish()
}

fn owned(string: Quoted<'_>) -> Spelled {
    Spelled { text: string.text.to_owned(), offset: string.offset }
}

fn read(call: Call<'_>) -> Option<Table> {
    let (facts, body) = (call.facts, call.arguments().get(1)?.span);
    if !matches!(call.name, "create" | "table") || !is_facade(facts, call.chain().last()?.receiver, "Schema")
    {
        return None;
    }
    let (name, span) = (owned(call.string(0)?), call.site.span);
    let mut table =
        Table { name, span, is_created: call.name == "create", columns: Vec::new(), used: Vec::new() };
    let is_blueprint = |it: &Call<'_>| {
        let variables = it.receiver.map_or(&[][..], |it| spelled::bindings(facts, it));
        variables.iter().any(|&it| facts[it].kind == Kind::Parameter && body.contains(facts[it].offset))
    };
    for inner in facts.calls_in(body).iter().map(|it| Call::new(facts, it)) {
        if lists(USES, inner.name) {
            table
                .used
                .extend(inner.arguments().iter().take(1).flat_map(|it| spelled::spelled_strings(facts, it)));
        }
        if is_blueprint(&inner) {
            table.columns.extend(columns(inner));
        }
    }
    Some(table)
}

fn columns(call: Call<'_>) -> Vec<Column> {
    let method = call.name.to_lowercase();
    let is_date = ["date", "timestamp", "softdeletes"].iter().any(|it| method.contains(it));
    let column = |name: &str, offset| Column { name: name.to_owned(), offset, span: call.site.span, is_date };
    let implied = |names: &[&str]| names.iter().map(|it| column(it, None)).collect();
    match (method.as_str(), call.string(usize::from(method == "renamecolumn"))) {
        (_, _) if method.starts_with("drop") => Vec::new(),
        (_, Some(name)) if method.ends_with("morphs") => {
            implied(&[&format!("{}_id", name.text), &format!("{}_type", name.text)])
        }
        (_, Some(name))
            if ["id", "renamecolumn"].contains(&&*method)
                || TYPES.split(' ').any(|it| method.ends_with(it)) =>
        {
            vec![column(name.text, Some(name.offset))]
        }
        ("foreignidfor", _) => match (call.string(1), call.arguments().first().and_then(|it| call.value(it)))
        {
            (Some(name), _) => vec![column(name.text, Some(name.offset))],
            (None, model) => implied(&[&format!(
                "{}_id",
                model.map_or("", |it| spelled::word(call.facts, it)).to_snake_case()
            )]),
        },
        ("id", _) => implied(&["id"]),
        ("timestamps" | "timestampstz" | "nullabletimestamps", _) => implied(&["created_at", "updated_at"]),
        ("softdeletes" | "softdeletestz", _) => implied(&["deleted_at"]),
        ("remembertoken", _) => implied(&["remember_token"]),
        _ => Vec::new(),
    }
}

impl Table {
    fn define(&self, out: &mut Builder) -> crowfly_facts::DefId {
        let id = out.define(&self.name.text, Kind::Table, self.name.offset);
        (out[id].span, out[id].namespaces) = (self.span, Namespaces::empty());
        out[id].flags.set(Flags::PARTIAL, !self.is_created);
        let table = out.add(Expr::Definition(id));
        out.offer(LinkKind::Table, &self.name.text.to_lowercase(), table);
        id
    }

    fn write(&self, out: &mut Builder) {
        let table = out.table(&self.name.text);
        for Spelled { text, offset } in &self.used {
            let column = out.column(table, text);
            out.refer_if_found(text, *offset, Role::Read, column);
        }
        if self.columns.is_empty() {
            return out.refer_if_found(&self.name.text, self.name.offset, Role::Write, table);
        }
        let id = self.define(out);
        let scope = out.members(id);
        for column in &self.columns {
            let id =
                out.define_in(scope, &column.name, Kind::Column, column.offset.unwrap_or(column.span.start));
            (out[id].span, out[id].namespaces) = (column.span, Namespaces::FIELD);
            out[id].flags.set(Flags::UNSPELLED, column.offset.is_none());
            out[id].declared = column.is_date.then(|| php::class(out, "Carbon\\Carbon"));
        }
    }
}
