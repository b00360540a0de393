//! The structs that are models, with their tables and columns.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, RelationKind, ScopeId, ScopeKind,
};
use heck::ToSnakeCase;

use super::generated_name;
use crate::imports;

const MODULES: [&str; 2] = ["gorm.io/gorm", "github.com/jinzhu/gorm"];
/// The endings that a plural does not just add `s` to. The first that fits counts.
const PLURALS: [(&str, &str); 15] = [
    ("person", "people"),
    ("child", "children"),
    ("status", "statuses"),
    ("information", "information"),
    ("ay", "ays"),
    ("ey", "eys"),
    ("oy", "oys"),
    ("y", "ies"),
    ("ss", "sses"),
    ("s", "s"),
    ("index", "indices"),
    ("x", "xes"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("data", "data"),
];

pub(super) struct Model {
    id: DefId,
    /// None if it is worked out at run time.
    table: Option<String>,
    fields: Vec<(DefId, Column)>,
}

enum Column {
    ByConvention,
    Tagged(String),
    None,
}

pub(super) fn read(facts: &FileFacts) -> Vec<Model> {
    let is_gorms = |it: ExprId| imports::explicit(facts, it).is_some_and(|it| MODULES.contains(&it.path));
    let has_import = facts.expressions().any(|(id, it)| matches!(it, Expr::Module(_)) && is_gorms(id));
    let structs = facts.definitions().filter(|&(id, it)| it.kind == Kind::Struct && facts.is_symbol(id));
    let models = structs.filter_map(|(id, definition)| {
        let members = facts.definitions_in(definition.members?).iter().copied();
        let fields = members.filter(|&it| {
            facts[it].kind == Kind::Field && facts[facts[it].name].starts_with(char::is_uppercase)
        });
        let is_tagged = fields.clone().any(|it| tag(facts, it).is_some());
        let method = table_method(facts, id);
        let table = match method.map(|it| facts[it].value.map(|it| facts[it])) {
            Some(Some(Expr::Literal { text, .. })) => Some(facts[text].to_owned()),
            Some(_) => None,
            None => Some(plural(&facts[definition.name].to_snake_case())),
        };
        // An import of GORM lets a query name any struct's fields, but does not say that it has a table.
        let is_stored =
            is_tagged || method.is_some() || facts[definition.bases].iter().any(|&it| is_gorms(it));
        let fields = fields.map(|it| (it, column(tag(facts, it).unwrap_or_default()))).collect();
        (is_stored || has_import).then(|| Model { id, table: table.filter(|_| is_stored), fields })
    });
    models.collect()
}

fn tag(facts: &FileFacts, field: DefId) -> Option<&str> {
    let tag = facts.decorators(field).find(|it| &facts[it.name] == "gorm")?;
    facts.string(facts[tag.arguments].first()?)
}

fn column(tag: &str) -> Column {
    let mut settings = tag.split(';').map(|it| it.split_once(':').unwrap_or((it, "")));
    let given = settings.find_map(|(key, value)| match key.trim() {
        "-" if matches!(value, "" | "all") => Some(Column::None),
        key => key.eq_ignore_ascii_case("column").then(|| Column::Tagged(value.trim().to_owned())),
    });
    given.unwrap_or(Column::ByConvention)
}

fn table_method(facts: &FileFacts, model: DefId) -> Option<DefId> {
    let is_its =
        |&&method: &&DefId| facts.member_of(method).is_some_and(|it| facts[it].name == facts[model].name);
    facts.named("TableName").iter().filter(|&&it| facts[it].kind == Kind::Method).find(is_its).copied()
}

fn plural(name: &str) -> String {
    let special = PLURALS.iter().find_map(|(one, many)| Some(name.strip_suffix(one)?.to_owned() + many));
    special.unwrap_or_else(|| format!("{name}s"))
}

impl Model {
    pub(super) fn generate(self, out: &mut Builder) {
        let table = self.table.map(|it| out.table(it.rsplit('.').next().unwrap_or_default()));
        if let Some(table) = table {
            let model = out.add(Expr::Definition(self.id));
            out.relate(RelationKind::Column, model, table);
        }
        for (field, column) in self.fields {
            let (own, scope) = (out.facts()[out[field].name].to_owned(), out[field].scope);
            let mut followers = vec![own.clone()];
            let stored_in = match column {
                Column::ByConvention => {
                    followers.push(snake_case(&own));
                    None
                }
                Column::Tagged(name) => {
                    // The second alias makes a search look for the name. A rename leaves it.
                    alias(out, scope, &generated_name(&name), field);
                    out.scope = ScopeId::ROOT;
                    let unseen = out.enter(ScopeKind::Module, None);
                    alias(out, unseen, &name, field);
                    followers.retain(|it| *it != name);
                    table.map(|it| out.column(it, &name))
                }
                Column::None => Some(ExprId::UNKNOWN),
            };
            for word in followers {
                let id = alias(out, scope, &generated_name(&word), field);
                out[id].stands_for = Some(field);
            }
            if let Some(column) = stored_in {
                let subject = out.add(Expr::Definition(field));
                out.relate(RelationKind::Column, subject, column);
            }
        }
    }
}

/// GORM keeps the plural of an initialism whole: `UserIDs` is `user_ids`.
fn snake_case(field: &str) -> String {
    field.replace("IDs", "Ids").to_snake_case()
}

fn alias(out: &mut Builder, scope: ScopeId, name: &str, field: DefId) -> DefId {
    let (id, target) =
        (out.define_in(scope, name, Kind::Alias, out[field].offset), out.add(Expr::Definition(field)));
    (out[id].flags, out[id].namespaces, out[id].value) =
        (Flags::UNSPELLED, Namespaces::ATTRIBUTE, Some(target));
    id
}
