//! MyBatis-Plus: its mappers and services, the tables of its entities, and the columns that wrappers name.
//!
//! An entity with `@TableName` gets the member `$table`, and the stubs give each wrapper that takes strings
//! the member `$row`. So `wrapper.eq("status", 1)` names the column `status` of `wrapper.$row.$table`.

use crowfly_facts::{
    Builder, CallSite, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, RelationKind, Role,
};
use crowfly_languages::mapper::table_member;
use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use crate::annotations::{Annotations, SqlName, Word, annotated, held_type, is_from, map_field, name_of};
use crate::spelled::{lists, method_call};
use crate::stores::Store;
use crate::{Framework, JVM, Stub};

macro_rules! stubs {
    ($($name:literal),*) => {
        &[$(Stub {
            path: concat!("java/libraries/mybatis-plus-", $name, ".java"),
            text: include_str!(concat!("stubs/", $name, ".java")),
        }),*]
    };
}

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: JVM,
    stubs: stubs![
        "conditions",
        "mapper",
        "metadata",
        "page",
        "query",
        "query-chain",
        "service",
        "service-impl",
        "toolkit",
        "update",
        "update-chain"
    ],
    extend,
    store: Some(Store {
        libraries: &["com.baomidou.mybatisplus"],
        writes: "insert* save* update* delete* remove*",
        reads: "select* getOne getById list* page* count one",
    }),
    ..Framework::EMPTY
};

const PACKAGES: &[&str] = &["com.baomidou.mybatisplus"];
/// The methods of a wrapper that take one column, by how many values follow it. A condition may come first.
const COMPARISONS: [(&str, usize); 3] = [
    ("isNull isNotNull", 0),
    ("eq ne gt ge lt le like notLike likeLeft likeRight in notIn inSql notInSql set", 1),
    ("between notBetween", 2),
];
/// Those whose strings are all columns.
const LISTS: &str = "select groupBy orderBy orderByAsc orderByDesc";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name("baomidou") {
        return facts;
    }
    let annotated = annotated(&facts, PACKAGES);
    let columns = Vec::from_iter(facts.calls().iter().filter_map(|it| named_columns(&facts, it)));
    let bases = facts.definitions().flat_map(|(id, it)| facts[it.bases].iter().map(move |&base| (id, base)));
    let is_mapper = |&(_, base): &(DefId, ExprId)| {
        facts.last_name(base).is_some_and(|it| &facts[it] == "BaseMapper") && is_from(&facts, base, PACKAGES)
    };
    let entities = Vec::from_iter(bases.filter(is_mapper).map(|(id, base)| (id, held_type(&facts, base))));
    let mut out = facts.reopen();
    map_entities(&mut out, &annotated);
    for (mapper, entity) in entities {
        let Some(name) = out.facts().last_name(entity).map(|it| out.facts()[it].to_owned()) else { continue };
        let table = out.table(&name.to_snake_case());
        out.relate(RelationKind::Column, entity, table);
        define_table(&mut out, mapper, &table_member(&name), table);
    }
    for (wrapper, names) in columns {
        let row = out.member(wrapper, "$row", Namespaces::VALUE);
        let table = out.member(row, "$table", Namespaces::VALUE);
        for name in names {
            let column = out.column(table, &name.text);
            name.refer(&mut out, Role::Read, column);
        }
    }
    out.finish()
}

fn map_entities(out: &mut Builder, annotated: &[(DefId, Annotations)]) {
    let mut tables = FxHashMap::default();
    for (id, annotations) in annotated {
        if let Some(name) = annotations.find(&["TableName"]).map(|it| it.sql_name(&["value"])) {
            tables.insert(*id, map_entity(out, *id, &name));
        }
    }
    for (id, annotations) in annotated {
        let Some(field) = annotations.find(&["TableField", "TableId"]) else { continue };
        let name = if field.is("exist", false) { SqlName::Unknown } else { field.sql_name(&["value"]) };
        let table = out.facts().member_of(*id).and_then(|it| tables.get(&it).copied());
        map_field(out, *id, table.unwrap_or(ExprId::UNKNOWN), &name);
    }
}

fn map_entity(out: &mut Builder, class: DefId, name: &SqlName) -> ExprId {
    let table = match name {
        SqlName::Default => out.table(&name_of(out.facts(), class).to_snake_case()),
        SqlName::Given(name) => out.table(&name.text),
        SqlName::Unknown => ExprId::UNKNOWN,
    };
    if let SqlName::Given(name) = name {
        name.refer(out, Role::Read, table);
    }
    let entity = out.add(Expr::Definition(class));
    out.relate(RelationKind::Column, entity, table);
    define_table(out, class, "$table", table);
    table
}

fn define_table(out: &mut Builder, owner: DefId, name: &str, table: ExprId) {
    let members = out.members(owner);
    let alias = out.define_in(members, name, Kind::Alias, out[owner].offset);
    (out[alias].flags, out[alias].value) = (Flags::UNSPELLED, Some(table));
}

/// The receiver of a call that may be a wrapper's, with the strings that are then columns.
fn named_columns(facts: &FileFacts, call: &CallSite) -> Option<(ExprId, Vec<Word>)> {
    let (base, name) = method_call(facts, call)?;
    let arguments = &facts[call.arguments];
    let columns = match COMPARISONS.iter().find(|it| lists(it.0, name)) {
        Some(&(_, values)) => {
            let has_condition = arguments.len() == values + 2 && facts.string(&arguments[0]).is_none();
            std::slice::from_ref(arguments.get(usize::from(has_condition))?)
        }
        None if lists(LISTS, name) => arguments,
        None => return None,
    };
    let names =
        columns.iter().filter_map(|it| Word::of(facts, it)).filter(|it| !it.text.contains(['.', '(']));
    let names =
        names.flat_map(|it| it.split(&[','])).filter_map(|it| it.split(&[' ', '`']).into_iter().next());
    Some((base, Vec::from_iter(names))).filter(|it| !it.1.is_empty())
}
