//! The tables of `db/schema.rb`. Each column is also the attribute of the model whose table it is in.

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Span};

use crate::sends::{ACCESSOR, Send, generate};
use crate::spelled::{Spelled, lists};

/// The calls in a table's block that define no column.
const OTHERS: &str = "index check_constraint foreign_key unique_constraint exclusion_constraint create_table";
/// What stands before and after a column's name in the other methods that a record has for it.
const AFFIXES: [(&str, &str); 9] = [
    ("", "?"),
    ("", "_was"),
    ("", "_changed?"),
    ("", "_change"),
    ("", "_will_change!"),
    ("", "_before_last_save"),
    ("", "_previously_changed?"),
    ("saved_change_to_", "?"),
    ("will_save_change_to_", "?"),
];

pub(super) fn extend(path: &str, facts: FileFacts) -> FileFacts {
    if !path.ends_with("schema.rb") || !facts.has_name("create_table") {
        return facts;
    }
    let (calls, mut out) = (Send::all(&facts, |_| true), facts.reopen());
    for (position, call) in calls.iter().enumerate().filter(|(_, it)| it.name == "create_table") {
        let Some(name) = call.first() else { continue };
        let table = out.define(&name.text, Kind::Table, name.offset);
        out[table].span = Span::new(call.span.start, call.block.unwrap_or(call.span).end);
        out[table].namespaces = crowfly_facts::Namespaces::NAMESPACE;
        let offered = out.add(Expr::Definition(table));
        out.offer(LinkKind::Table, &name.text.to_lowercase(), offered);
        let columns = call.within(&calls[position + 1..]).iter().take_while(|it| it.name != "create_table");
        for column in columns.filter(|it| it.class.is_none() && !lists(OTHERS, &it.name)) {
            column.first().into_iter().for_each(|name| define_column(&mut out, table, name, column));
        }
    }
    out.finish()
}

fn define_column(out: &mut Builder, table: DefId, name: &Spelled, call: &Send) {
    let members = out.members(table);
    let id = out.define_in(members, &name.text, Kind::Column, name.offset);
    (out[id].span, out[id].namespaces) = (call.span, ACCESSOR);
    // A model may serialise anything into a text or a document.
    out[id].declared = Some(match call.name.as_str() {
        "string" => out.builtin("String"),
        "integer" | "bigint" => out.builtin("Integer"),
        "datetime" | "timestamp" => out.builtin("Time"),
        "boolean" => out.builtin("TrueClass"),
        _ => ExprId::UNKNOWN,
    });
    for (before, after) in AFFIXES {
        generate(out, id, &format!("{before}{}{after}", name.text), ExprId::UNKNOWN);
    }
    let record = out.add(Expr::This(table));
    for ending in ["", "!"] {
        let finder = generate(out, id, &format!("find_by_{}{ending}", name.text), record);
        out[finder].flags |= Flags::STATIC | Flags::VIRTUAL;
    }
}
