//! Drizzle: the types of tables and queries, and the column that each key of a table is stored in.
//!
//! ```ts
//! pgTable("trees", { plantedAt: timestamp("planted"), height: integer() })   // trees.planted, trees.height
//! ```

mod conventions;

use std::collections::BTreeMap;

use crowfly_facts::{
    Builder, CallSite, DefId, Expr, ExprId, FileFacts, Kind, RelationKind, Role, ScopeId, Span,
};
use heck::ToSnakeCase;

use crate::spelled::{Spelled, spelled_strings};
use crate::stores::Store;
use crate::{Framework, Stub, imports};

/// One stub has the names of every dialect and driver.
const ENTRY: &str = r#"export * from "drizzle-orm"; type __PreferredToInstalled = true;"#;

macro_rules! stubs {
    ($($module:literal)*) => {
        &[
            Stub { path: "typescript/libraries/drizzle-orm.d.ts", text: include_str!("core.d.ts") },
            Stub { path: "typescript/libraries/drizzle-zod.d.ts", text: ENTRY },
            $(Stub { path: concat!("typescript/libraries/drizzle-orm/", $module, ".d.ts"), text: ENTRY },)*
        ]
    };
}

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["typescript", "javascript"],
    stubs: stubs!(
        "pg-core" "mysql-core" "sqlite-core" "relations" "sql" "zod"
        "node-postgres" "postgres-js" "neon-http" "neon-serverless" "vercel-postgres" "pglite" "bun-sql"
        "mysql2" "planetscale-serverless" "better-sqlite3" "libsql" "d1" "bun-sqlite" "expo-sqlite"
    ),
    extend,
    conventions: conventions::CONVENTIONS,
    store: Some(Store {
        libraries: &["drizzle-orm"],
        writes: "insert update delete",
        reads: "select* findFirst findMany",
    }),
    ..Framework::EMPTY
};

const TABLE_FUNCTIONS: [&str; 3] = ["pgTable", "mysqlTable", "sqliteTable"];

/// The members of each object literal, by its start.
type Literals = BTreeMap<u32, ScopeId>;

struct Table {
    name: Spelled,
    /// Each key, with the name that it gives its column.
    columns: Vec<(DefId, Option<Spelled>)>,
}

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !TABLE_FUNCTIONS.iter().any(|it| facts.has_name(it)) {
        return facts;
    }
    let objects = facts.definitions().map(|(_, it)| it).filter(|it| it.kind == Kind::Object);
    let literals: Literals = objects.filter_map(|it| Some((it.span.start, it.members?))).collect();
    let tables: Vec<Table> = facts.calls().iter().filter_map(|it| table(&facts, &literals, it)).collect();
    let mut builder = facts.reopen();
    for Table { name, columns } in tables {
        let table = builder.table(&name.text);
        builder.refer_if_found(&name.text, name.offset, Role::Type, table);
        columns.into_iter().for_each(|(key, name)| store(&mut builder, table, key, name));
    }
    builder.finish()
}

/// A column without a name has its key's, in snake case if the client's `casing` says so.
fn store(builder: &mut Builder, table: ExprId, key: DefId, name: Option<Spelled>) {
    let own = builder.facts()[builder[key].name].to_owned();
    let mut names = name.as_ref().map_or_else(|| vec![own.to_snake_case(), own], |it| vec![it.text.clone()]);
    names.dedup();
    let subject = builder.add(Expr::Definition(key));
    for text in names {
        let column = builder.column(table, &text);
        builder.relate(RelationKind::Column, subject, column);
        if let Some(name) = &name {
            builder.refer_if_found(&text, name.offset, Role::Read, column);
        }
    }
}

fn table(facts: &FileFacts, literals: &Literals, call: &CallSite) -> Option<Table> {
    let (Expr::Call { callee, .. }, [name, columns, ..]) = (facts[call.expression], &facts[call.arguments])
    else {
        return None;
    };
    let is_table = TABLE_FUNCTIONS.contains(&&facts[facts.last_name(callee)?])
        && imports::explicit(facts, callee).is_some_and(|it| imports::is_within(it, "drizzle-orm"));
    let name = spelled_strings(facts, name).next().filter(|_| is_table)?;
    // The literal may be the result of a function.
    let (_, &members) = literals.range(columns.span.start..).next().filter(|it| *it.0 < columns.span.end)?;
    let keys = facts.definitions_in(members).iter().filter(|&&it| facts.is_symbol(it));
    Some(Table {
        name,
        columns: keys.filter_map(|&it| Some((it, column_name(facts, facts[it].span)?))).collect(),
    })
}

/// The first argument of the call that a column's chain starts with. None if there is no such call to tell by.
fn column_name(facts: &FileFacts, entry: Span) -> Option<Option<Spelled>> {
    let first = facts.calls_in(entry).iter().min_by_key(|it| (it.span.start, it.span.end))?;
    Some(
        facts[first.arguments]
            .first()
            .filter(|it| facts.string(it).is_some())
            .and_then(|it| spelled_strings(facts, it).next()),
    )
}
