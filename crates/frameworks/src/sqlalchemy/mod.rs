//! SQLAlchemy: the rows that a session gives, relationships by name, and columns.
//!
//! See <https://docs.sqlalchemy.org/en/20/orm/declarative_tables.html>.

mod conventions;

use crowfly_facts::{
    Builder, CallSite, DefId, Expr, ExprId, FileFacts, LinkKind, Namespaces, RelationKind, Role, Shape,
};

use crate::spelled::{self, callee, word};
use crate::stores::Store;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    stubs: &[
        Stub { path: "python/libraries/sqlalchemy.pyi", text: include_str!("sqlalchemy.pyi") },
        Stub { path: "python/libraries/sqlalchemy/ext/asyncio.pyi", text: include_str!("asyncio.pyi") },
        Stub { path: "python/libraries/sqlalchemy/future.pyi", text: "from sqlalchemy import select\n" },
        Stub { path: "python/libraries/sqlalchemy/orm.pyi", text: include_str!("orm.pyi") },
        Stub { path: "python/libraries/flask_sqlalchemy.pyi", text: include_str!("flask.pyi") },
    ],
    extend,
    conventions: conventions::CONVENTIONS,
    store: Some(Store {
        libraries: &["sqlalchemy", "flask_sqlalchemy", "sqlmodel"],
        writes: "add add_all delete merge commit",
        reads: "execute exec scalar scalars get get_or_404 query paginate",
    }),
    ..Framework::EMPTY
};

/// A class that is mapped to a table.
struct Entity {
    id: DefId,
    table: Option<String>,
    /// The fields that are columns, each with its column's name.
    columns: Vec<(DefId, String)>,
    relationships: Vec<Relationship>,
}

struct Relationship {
    id: DefId,
    /// The class at its other end, by name, with the offset of the string that has it.
    named: Option<(String, u32)>,
    class: Option<ExprId>,
    /// `back_populates`, with its offset.
    opposite: Option<(String, u32)>,
}

fn extend(_: &str, facts: FileFacts) -> FileFacts {
    if !["Column", "mapped_column", "sqlmodel"].iter().any(|it| facts.has_name(it)) {
        return facts;
    }
    let entities = Vec::from_iter(spelled::classes(&facts).filter_map(|it| Entity::read(&facts, it)));
    if entities.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    entities.iter().for_each(|it| it.write(&mut out));
    out.finish()
}

/// Flask-SQLAlchemy has the same names as members of the project's `db`.
fn is_call_of(facts: &FileFacts, call: &CallSite, names: &[&str]) -> bool {
    let callee = callee(facts, call);
    names.contains(&word(facts, callee))
        && (spelled::receiver(facts, call).is_some_and(|it| word(facts, it) == "db")
            || ["sqlalchemy", "sqlmodel"].iter().any(|it| spelled::is_from(facts, callee, it)))
}

impl Entity {
    fn read(facts: &FileFacts, id: DefId) -> Option<Self> {
        let (mut columns, mut relationships) = (Vec::new(), Vec::new());
        let table = spelled::attribute(facts, id, "__tablename__").and_then(|it| facts.string(it));
        // Each annotated field of SQLModel's is a column.
        let is_model = table.is_some() && facts.find_name("sqlmodel").is_some();
        for &field in spelled::members(facts, id) {
            let (name, call) = (&facts[facts[field].name], spelled::initial_call(facts, field));
            let is_mapped = facts[field].declared.is_some_and(|it| word(facts, it) == "Mapped" || is_model);
            match call {
                Some(call) if is_call_of(facts, call, &["relationship", "Relationship"]) => {
                    relationships.push(Relationship::read(facts, field, call));
                }
                Some(call) if is_call_of(facts, call, &["Column", "mapped_column"]) => {
                    let given = spelled::argument(facts, call, 0, "name").and_then(|it| facts.string(it));
                    columns.push((field, given.unwrap_or(name).to_owned()));
                }
                _ if is_mapped => columns.push((field, name.to_owned())),
                _ => {}
            }
        }
        let entity = Self { id, table: table.map(str::to_owned), columns, relationships };
        (!entity.columns.is_empty() || !entity.relationships.is_empty()).then_some(entity)
    }

    fn write(&self, out: &mut Builder) {
        let (class, name) = (out.add(Expr::Definition(self.id)), out.facts()[out[self.id].name].to_owned());
        out.offer(LinkKind::Model, &key(&name), class);
        if let Some(table) = self.table.as_ref().map(|it| out.table(it)) {
            for (field, column) in &self.columns {
                let (field, column) = (out.add(Expr::Definition(*field)), out.column(table, column));
                out.relate(RelationKind::Column, field, column);
            }
        }
        self.relationships.iter().for_each(|it| it.write(out));
    }
}

fn key(class: &str) -> String {
    format!("mapped {class}")
}

impl Relationship {
    fn read(facts: &FileFacts, id: DefId, call: &CallSite) -> Self {
        let owned = |value| spelled::quoted(facts, value).map(|it| (it.text.to_owned(), it.offset));
        let target = spelled::argument(facts, call, 0, "argument");
        Self {
            id,
            named: target.and_then(owned),
            class: target.filter(|it| it.shape == Shape::Other).and_then(|it| spelled::expression(facts, it)),
            opposite: facts.keyed(call.arguments, "back_populates").and_then(owned),
        }
    }

    fn write(&self, out: &mut Builder) {
        let named = self.named.as_ref().map(|(name, offset)| {
            let link = out.link(LinkKind::Model, &key(name));
            out.refer_if_found(name, *offset, Role::Type, link);
            link
        });
        let row = match named.or(self.class) {
            Some(class) => out.add(Expr::Instance(class)),
            None => {
                let (own, name) = (out.facts().member_of(self.id), out.facts()[out[self.id].name].to_owned());
                let own = own.map_or(ExprId::UNKNOWN, |it| out.add(Expr::This(it)));
                let value = out.member(own, &name, Namespaces::all());
                let items = out.call_member(value, "__iter__", &[]);
                let item = out.call_member(items, "__next__", &[]);
                out.first_known([item, value])
            }
        };
        if out[self.id].declared.is_none() && row != ExprId::UNKNOWN {
            // The foreign keys decide whether it holds one row or a list.
            let rows = out.call_builtin("__list", &[row]);
            out[self.id].value = Some(out.union([row, rows]));
        }
        if let Some((name, offset)) = &self.opposite {
            let opposite = out.member(row, name, Namespaces::all());
            out.refer_if_found(name, *offset, Role::Read, opposite);
        }
    }
}
