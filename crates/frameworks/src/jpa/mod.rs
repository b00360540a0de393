//! JPA: the tables and columns of entities, the properties that annotations name, and JPQL.
//!
//! Spring Data's JDBC and R2DBC modules have a `@Table` and a `@Column` that mean the same.

mod criteria;
mod queries;

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Kind, LinkKind, RelationKind, Role};
use crowfly_languages::sql::element_of;
use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use crate::annotations::{Annotations, SqlName, Word, annotated, decapitalised, map_field, name_of};
use crate::stores::Store;
use crate::{Framework, JVM};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: JVM,
    stubs: criteria::STUBS,
    extend,
    read_queries: queries::read,
    store: Some(Store {
        libraries: &["jakarta.persistence", "javax.persistence"],
        writes: "persist merge remove executeUpdate",
        reads: "find getResultList getSingleResult",
    }),
    ..Framework::EMPTY
};

const PACKAGES: &[&str] =
    &["jakarta.persistence", "javax.persistence", "org.springframework.data.relational"];
const NAME_KEYS: &[&str] = &["name", "value"];
const TO_ONE: &[&str] = &["ManyToOne", "OneToOne"];
const TO_MANY: &[&str] = &["OneToMany", "ManyToMany", "ElementCollection"];

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    let facts = criteria::extend(facts);
    if !facts.has_name("persistence") && !facts.has_name("relational") {
        return facts;
    }
    let annotated = annotated(&facts, PACKAGES);
    let fields = Vec::from_iter(annotated.iter().filter_map(|(id, it)| Some((field_of(&facts, *id)?, it))));
    let (mut out, mut tables) = (facts.reopen(), FxHashMap::default());
    for (id, annotations) in annotated.iter().filter(|it| it.1.find(&["Entity", "Table"]).is_some()) {
        tables.insert(*id, entity(&mut out, *id, annotations));
    }
    for (field, annotations) in fields {
        let table = out.facts().member_of(field).and_then(|it| tables.get(&it).copied());
        let name = column_name(name_of(out.facts(), field), annotations);
        map_field(&mut out, field, table.unwrap_or(ExprId::UNKNOWN), &name);
        association(&mut out, field, annotations);
    }
    out.finish()
}

/// The field that a declaration is, or is the getter of.
fn field_of(facts: &FileFacts, id: DefId) -> Option<DefId> {
    if matches!(facts[id].kind, Kind::Field | Kind::Property) {
        return Some(id);
    }
    let word = ["get", "is"].iter().find_map(|it| name_of(facts, id).strip_prefix(it))?;
    let named = facts.named_in(facts[id].scope, facts.find_name(&decapitalised(word))?);
    named.iter().copied().find(|&it| facts[it].kind == Kind::Field)
}

/// Offers an entity to queries, and gives its table.
fn entity(out: &mut Builder, id: DefId, annotations: &Annotations) -> ExprId {
    let (class, own) = (out.add(Expr::Definition(id)), name_of(out.facts(), id).to_owned());
    let name = annotations.find(&["Entity"]).and_then(|it| it.string("name")).map_or(&own, |it| &it.text);
    out.offer(LinkKind::Entity, name, class);
    if !annotations.find(&["Entity"]).is_some_and(|it| it.has("name")) {
        out.offer(LinkKind::Entity, &format!("class {name}"), class);
    }
    let given = annotations.find(&["Table"]).map_or(SqlName::Default, |it| it.sql_name(NAME_KEYS));
    let name = match &given {
        SqlName::Default => name,
        SqlName::Given(name) => &name.text,
        SqlName::Unknown => return ExprId::UNKNOWN,
    };
    // Hibernate keeps a name as it is, and Spring Boot has it put in underscores.
    let (kept, snake) = (out.table(name), out.table(&name.to_snake_case()));
    out.relate(RelationKind::Column, class, kept);
    if name.to_snake_case() != name.to_lowercase() {
        out.relate(RelationKind::Column, class, snake);
    }
    if let SqlName::Given(name) = &given {
        name.refer(out, Role::Read, kept);
    }
    kept
}

fn column_name(field: &str, annotations: &Annotations) -> SqlName {
    let to_one = annotations.find(TO_ONE);
    let is_elsewhere = annotations.find(TO_MANY).or(annotations.find(&["Transient", "JoinTable"])).is_some()
        || annotations.find(&["Column"]).is_some_and(|it| it.has("table"))
        || to_one.is_some_and(|it| it.has("mappedBy"));
    match annotations.find(&["Column", "JoinColumn"]).map_or(SqlName::Default, |it| it.sql_name(NAME_KEYS)) {
        _ if is_elsewhere => SqlName::Unknown,
        SqlName::Default if to_one.is_some() => {
            SqlName::Given(Word { text: format!("{}_id", field.to_snake_case()), offset: None })
        }
        name => name,
    }
}

/// Refers to the properties of the other entity that a field's annotations name.
fn association(out: &mut Builder, field: DefId, annotations: &Annotations) {
    let Some(relation) = annotations.find(TO_ONE).or(annotations.find(TO_MANY)) else { return };
    let mut other = out.add(Expr::Definition(field));
    if annotations.find(TO_MANY).is_some() {
        let values = out.call_member(other, "values", &[]);
        let elements = [other, values].map(|it| element_of(out, it));
        other = out.first_known(elements);
    }
    let orders =
        annotations.find(&["OrderBy"]).and_then(|it| it.string("value")).map(|it| it.split(&[',', ' ']));
    let key = annotations.find(&["MapKey"]).and_then(|it| it.string("name"));
    for path in orders.iter().flatten().chain(relation.string("mappedBy")).chain(key) {
        path.refer_to_path(out, Role::Read, other);
    }
}
