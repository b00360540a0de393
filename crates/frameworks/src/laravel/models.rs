//! What a class has if it is a model: its table, its scopes, its accessors and its casts.
//! `languages/src/php/semantics/eloquent.rs` says how the generated members are found.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, RelationKind, Role, Shape, Written,
};
use heck::{ToLowerCamelCase, ToSnakeCase};

use super::queries::{Marker, Named};
use super::words::plural;
use crate::php;
use crate::spelled::{self, lists};

/// The properties that list attributes or relations.
const LISTS: [&str; 9] =
    ["appends", "dates", "fillable", "guarded", "hidden", "touches", "visible", "with", "withCount"];
/// How the names of bases end whose subclasses work with models and are none.
const OTHER_BASES: [&str; 7] =
    ["Builder", "Collection", "Controller", "Factory", "Provider", "Request", "Resource"];
const DATE_CASTS: &str = "date datetime immutable_date immutable_datetime";

enum Addition {
    Table(DefId, String),
    /// A scope or an accessor, with the name that it is used by.
    Generated(DefId, &'static str, String),
    /// The class of a cast, if it is no date.
    Cast(DefId, String, Option<ExprId>),
    /// A string that names an attribute of the class's model.
    Attribute(DefId, Named),
}

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    let (mut additions, mut is_of_models) = (Vec::new(), None);
    for (id, class) in facts.definitions().filter(|it| matches!(it.1.kind, Kind::Class | Kind::Trait)) {
        if class.kind == Kind::Class && class.bases.is_empty() {
            continue;
        }
        additions.extend(spelled::members(&facts, id).iter().flat_map(|&it| generated(&facts, it)));
        additions.extend(listed(&facts, id));
        if *is_of_models.get_or_insert_with(|| may_have_models(&facts)) {
            additions.extend(table(&facts, id).map(|it| Addition::Table(id, it)));
        }
    }
    if additions.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    additions.into_iter().for_each(|it| it.write(&mut out));
    out.finish()
}

fn may_have_models(facts: &FileFacts) -> bool {
    ["Model", "fillable", "table", "casts"].iter().any(|it| facts.has_name(it))
        || facts.packages.iter().any(|it| facts[it.0].split('.').any(|it| it == "Models"))
        || ["Illuminate.Database.Eloquent", "Illuminate.Foundation.Auth"]
            .iter()
            .any(|it| php::uses_namespace(facts, it))
}

fn table(facts: &FileFacts, id: DefId) -> Option<String> {
    let class = &facts[id];
    if let Some(property) = spelled::members(facts, id)
        .iter()
        .find(|&&it| facts[it].kind == Kind::Field && &facts[facts[it].name] == "table")
    {
        return facts.string(facts.initialiser(*property)?)?.rsplit('.').next().map(str::to_owned);
    }
    let mut bases = facts[class.bases].iter().map(|&it| spelled::word(facts, it));
    let is_other = bases.any(|base| base != "HasFactory" && OTHER_BASES.iter().any(|it| base.ends_with(it)));
    let has_own = class.kind == Kind::Class && !class.flags.contains(Flags::ABSTRACT) && !is_other;
    has_own.then(|| plural(&facts[class.name].to_snake_case()))
}

fn generated(facts: &FileFacts, id: DefId) -> Vec<Addition> {
    let (method, name) = (&facts[id], &facts[facts[id].name]);
    if method.kind != Kind::Method || method.flags.intersects(Flags::STATIC | Flags::FORWARD) {
        return Vec::new();
    }
    let capitalised = |it: &&str| it.starts_with(char::is_uppercase);
    let is_eloquents = |expression, namespace: &str, name| {
        php::full_name(facts, expression).is_some_and(|it| {
            it.1 == name && it.0.strip_prefix("Illuminate.Database.Eloquent.") == Some(namespace)
        })
    };
    if let Some(scope) = name.strip_prefix("scope").filter(capitalised) {
        let (first, rest) = scope.split_at(scope.ceil_char_boundary(1));
        return vec![Addition::Generated(id, "scope", first.to_lowercase() + rest)];
    }
    if facts.decorators(id).any(|it| is_eloquents(it.expression, "Attributes", "Scope")) {
        return vec![Addition::Generated(id, "scope", name.to_owned())];
    }
    let native =
        method.declared.map(|it| if let Expr::FirstKnown(both) = facts[it] { facts[both][1] } else { it });
    let older = ["get", "set"]
        .iter()
        .find_map(|it| name.strip_prefix(it)?.strip_suffix("Attribute"))
        .filter(capitalised);
    let Some(attribute) = older.or(native.filter(|&it| is_eloquents(it, "Casts", "Attribute")).map(|_| name))
    else {
        return Vec::new();
    };
    let mut names = vec![attribute.to_snake_case(), attribute.to_lower_camel_case()];
    names.dedup();
    names.into_iter().map(|it| Addition::Generated(id, "attribute", it)).collect()
}

/// The attributes that a model's properties list, and those that a factory defines.
fn listed(facts: &FileFacts, class: DefId) -> Vec<Addition> {
    let value_of = |name| {
        let member = spelled::member(facts, class, name)?;
        facts.initialiser(member).or(facts.returned_in(facts[member].span).first())
    };
    let entries = |name| match value_of(name) {
        Some(&Written { shape: Shape::Object(entries), .. }) => {
            Vec::from_iter(spelled::entries(facts, &facts[entries]))
        }
        _ => Vec::new(),
    };
    let strings = LISTS.into_iter().filter_map(value_of).flat_map(|it| spelled::strings(facts, it));
    let (casts, defaults) = (entries("casts"), [entries("attributes"), entries("definition")].concat());
    let read = strings.chain(casts.iter().map(|it| it.0)).map(|it| Named::attribute(it, Role::Read));
    let written = defaults.into_iter().map(|it| Named::attribute(it.0, Role::Write));
    let mut found = Vec::from_iter(read.chain(written).map(|it| Addition::Attribute(class, it)));
    for (name, cast) in casts {
        let named = facts
            .references_in(cast.span)
            .first()
            .map(|it| it.expression)
            .filter(|_| cast.shape == Shape::Other);
        let is_date =
            facts.string(cast).and_then(|it| it.split(':').next()).is_some_and(|it| lists(DATE_CASTS, it));
        found
            .extend((named.is_some() || is_date).then(|| Addition::Cast(class, name.text.to_owned(), named)));
    }
    found
}

impl Addition {
    fn write(self, out: &mut Builder) {
        match self {
            Self::Table(class, name) => {
                let (class, table) = (out.add(Expr::Definition(class)), out.table(&name));
                out.relate(RelationKind::Column, class, table);
            }
            Self::Generated(method, word, name) => write_generated(out, method, word, &name),
            Self::Cast(class, name, named) => {
                let scope = out.members(class);
                let id = out.define_in(scope, &format!("cast {name}"), Kind::Field, out[class].offset);
                (out[id].flags, out[id].namespaces) = (Flags::UNSPELLED, Namespaces::LABEL);
                out[id].declared = Some(named.unwrap_or_else(|| php::class(out, "Carbon\\Carbon")));
            }
            Self::Attribute(class, named) => {
                // An older factory names its model in a property.
                let (scope, model) = (out.members(class), out.intern("model"));
                let model = out.binding_in(scope, model).filter(|&it| out.facts().initialiser(it).is_some());
                let owner = match model.filter(|_| out.facts()[out[class].name].ends_with("Factory")) {
                    Some(property) => out.add(Expr::Definition(property)),
                    None => out.add(Expr::This(class)),
                };
                named.write(out, owner, Marker::Query);
            }
        }
    }
}

fn write_generated(out: &mut Builder, method: DefId, word: &str, name: &str) {
    let Some(class) = out.facts().member_of(method) else { return };
    let id = out.define_in(out[method].scope, &format!("{word} {name}"), Kind::Method, out[method].offset);
    (out[id].flags, out[id].namespaces, out[id].stands_for) =
        (Flags::UNSPELLED, Namespaces::LABEL, Some(method));
    let parameters = out.facts()[out[method].parameters].to_vec();
    if let ("scope", Some((&query, others))) = (word, parameters.split_first()) {
        // The lookup makes `static` the builder, which a scope's call gives whatever the method returns.
        let this = out.add(Expr::This(class));
        (out[id].declared, out[id].parameters) = (Some(this), out.definitions(others.iter().copied()));
        let builder = out.member(this, "newQuery", Namespaces::METHOD);
        out[query].value = Some(out.call(builder, &[]));
    }
}
