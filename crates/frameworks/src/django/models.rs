//! Models: the types of their relations, the members that their fields generate, and their columns.
//!
//! ```text
//! class Crossing(Model):                      crossing.vessel is a Vessel, and crossing.vessel_id names it too.
//!     vessel = ForeignKey(Vessel, CASCADE)    Vessel gains crossing_set, and the lookup crossing.
//! ```
//!
//! See <https://docs.djangoproject.com/en/stable/ref/models/fields/>.

use crowfly_facts::{
    Builder, CallSite, DefId, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, RelationKind, Role,
    Span,
};

use super::managers::{self, ManagerField};
use crate::spelled::{self, callee, word};

/// The key of the model that the setting of this name chooses.
pub(super) const USER_MODEL: &str = "AUTH_USER_MODEL";

pub(super) struct Model {
    pub(super) id: DefId,
    name: String,
    app: String,
    /// None if it is abstract.
    table: Option<String>,
    /// Whether it names Django's `Model` as a base.
    is_direct: bool,
    fields: Vec<Field>,
    managers: Vec<ManagerField>,
}

struct Field {
    id: DefId,
    name: String,
    column: Option<String>,
    has_choices: bool,
    relation: Option<Relation>,
}

struct Relation {
    target: Target,
    to_many: bool,
    from_many: bool,
    /// `related_name`, with its offset.
    reverse_name: Option<(String, u32)>,
    query_name: Option<String>,
}

enum Target {
    Class(ExprId),
    Itself,
    /// `"Vessel"` or `"ferry.Vessel"`, with its offset.
    Named(String, u32),
    User,
}

/// The label of an app is the name of its package, unless its configuration says otherwise.
fn app_of(path: &str) -> &str {
    let mut folders = path.rsplit('/').skip(1);
    let within_models = folders.clone().skip_while(|&it| it != "models").nth(1);
    within_models.or_else(|| folders.next()).unwrap_or_default()
}

/// The key of a model that is written as `app.Model`.
pub(super) fn key(label: &str) -> String {
    label.to_lowercase()
}

pub(super) fn read(path: &str, facts: &FileFacts) -> Vec<Model> {
    spelled::classes(facts).filter_map(|id| Model::read(facts, id, app_of(path))).collect()
}

impl Model {
    fn read(facts: &FileFacts, id: DefId, app: &str) -> Option<Self> {
        let (members, bases) = (spelled::members(facts, id), &facts[facts[id].bases]);
        let fields = Vec::from_iter(members.iter().filter_map(|&it| Field::read(facts, it)));
        let has_base = |name: &str, package| {
            bases.iter().any(|&it| word(facts, it) == name && spelled::is_from(facts, it, package))
        };
        let is_direct = has_base("Model", "django.db");
        let managers = Vec::from_iter(members.iter().filter_map(|&it| ManagerField::read(facts, it)));
        let is_user = has_base("AbstractUser", "django.contrib.auth");
        let is_heir = !managers.is_empty() && spelled::member(facts, id, "objects").is_some();
        if bases.is_empty() || fields.is_empty() && !is_direct && !is_user && !is_heir {
            return None;
        }
        let option = |name| spelled::attribute(facts, spelled::member(facts, id, "Meta")?, name);
        let text = |name| option(name).and_then(|it| facts.string(it));
        let (name, app) = (facts[facts[id].name].to_owned(), text("app_label").unwrap_or(app).to_owned());
        let table = text("db_table").map_or_else(|| format!("{app}_{name}"), str::to_owned);
        let table = option("abstract").is_none().then_some(table);
        Some(Self { id, name, app, table, is_direct, fields, managers })
    }

    pub(super) fn write(&self, out: &mut Builder) {
        let class = out.add(Expr::Definition(self.id));
        out.offer(LinkKind::Model, &key(&format!("{}.{}", self.app, self.name)), class);
        if !self.is_direct {
            // Its base may be a library's, of which nothing else says that it is a model.
            let mut bases = out.facts()[out[self.id].bases].to_vec();
            bases.push(django(out, "Model"));
            out[self.id].bases = out.expressions(bases);
        }
        self.managers.iter().for_each(|it| it.write(out, self.id));
        for field in &self.fields {
            if field.has_choices {
                let display = self.generate(out, field, &format!("get_{}_display", field.name), Kind::Method);
                out[display].declared = Some(out.builtin("str"));
            }
            if let Some(relation) = &field.relation {
                self.write_relation(out, field, relation);
            }
            if let Some((table, column)) = self.table.as_ref().zip(field.column.as_ref()) {
                let (subject, table) = (out.add(Expr::Definition(field.id)), out.table(table));
                let column = out.column(table, column);
                out.relate(RelationKind::Column, subject, column);
            }
        }
    }

    /// Adds a member whose uses are uses of the field.
    fn generate(&self, out: &mut Builder, field: &Field, name: &str, kind: Kind) -> DefId {
        let scope = out.members(self.id);
        let id = out.define_in(scope, name, kind, out[field.id].offset);
        (out[id].flags, out[id].stands_for) = (Flags::UNSPELLED, Some(field.id));
        id
    }

    fn write_relation(&self, out: &mut Builder, field: &Field, relation: &Relation) {
        let (target, label) = self.target(out, &relation.target);
        if out[field.id].declared.is_none() {
            out[field.id].declared = Some(if relation.to_many { managers::of(out, target) } else { target });
        }
        if !relation.to_many {
            self.generate(out, field, &format!("{}_id", field.name), Kind::Field);
        }
        // `+` asks for no reverse name, and `%(class)s` for one in each subclass.
        let is_plain = relation.reverse_name.as_ref().is_none_or(|it| !it.0.contains(['+', '%']));
        if self.table.is_some() && is_plain {
            out.scope = out[self.id].scope;
            let extension = out.define_unnamed(&label, Kind::Extension, Span::default());
            out[extension].declared = Some(target);
            self.write_reverse(out, extension, relation);
        }
    }

    /// Gives the model at the other end its attribute, and the name that its lookups use.
    fn write_reverse(&self, out: &mut Builder, extension: DefId, relation: &Relation) {
        let (scope, class, own) =
            (out.members(extension), out.add(Expr::Definition(self.id)), self.name.to_lowercase());
        let declared = Some(if relation.from_many { managers::of(out, class) } else { class });
        let generate = |out: &mut Builder, name: &str, origin: DefId| {
            let id = out.define_in(scope, name, Kind::Field, out[origin].offset);
            (out[id].flags, out[id].stands_for, out[id].declared) =
                (Flags::UNSPELLED, Some(origin), declared);
        };
        match &relation.reverse_name {
            Some((name, offset)) => {
                let id = out.define_in(scope, name, Kind::Field, *offset);
                out[id].declared = declared;
            }
            None if relation.from_many => generate(out, &format!("{own}_set"), self.id),
            None => generate(out, &own, self.id),
        }
        if relation.query_name.is_some() || relation.reverse_name.is_none() && relation.from_many {
            generate(out, &format!("lookup {}", relation.query_name.as_ref().unwrap_or(&own)), self.id);
        }
    }

    /// The type at the other end of a relation, and the name by which its extension is found.
    fn target(&self, out: &mut Builder, target: &Target) -> (ExprId, String) {
        match target {
            Target::Class(class) => (*class, word(out.facts(), *class).to_owned()),
            Target::Itself => (out.add(Expr::Definition(self.id)), self.name.clone()),
            Target::Named(label, offset) => {
                let (app, name) = label.rsplit_once('.').unwrap_or((&self.app, label));
                let link = out.link(LinkKind::Model, &key(&format!("{app}.{name}")));
                out.refer_if_found(name, offset + (label.len() - name.len()) as u32, Role::Type, link);
                (link, name.to_owned())
            }
            Target::User => {
                let auth = out.module("django.contrib.auth");
                (out.call_member(auth, "get_user_model", &[]), "User".to_owned())
            }
        }
    }
}

/// A name of `django.db.models`.
pub(super) fn django(out: &mut Builder, name: &str) -> ExprId {
    let module = out.module("django.db.models");
    out.member(module, name, Namespaces::all())
}

impl Field {
    fn read(facts: &FileFacts, id: DefId) -> Option<Self> {
        let call = spelled::initial_call(facts, id).filter(|_| !facts[id].flags.contains(Flags::ASSIGNED))?;
        let (class, name) = (spelled::original_word(facts, callee(facts, call)), &facts[facts[id].name]);
        let packages = ["django.db", "django.contrib.postgres.fields", "django.contrib.gis.db"];
        let is_field = class.ends_with("Field") || class == "ForeignKey";
        if !is_field || !packages.iter().any(|it| spelled::is_from(facts, callee(facts, call), it)) {
            return None;
        }
        let relation = Relation::read(facts, call, class);
        let column = match (facts.keyed(call.arguments, "db_column"), class) {
            (Some(column), _) => facts.string(column).map(str::to_owned),
            (None, "ManyToManyField") => None,
            (None, "ForeignKey" | "OneToOneField") => Some(format!("{name}_id")),
            (None, _) => Some(name.to_owned()),
        };
        let has_choices = facts.keyed(call.arguments, "choices").is_some();
        Some(Self { id, name: name.to_owned(), column, has_choices, relation })
    }
}

impl Relation {
    fn read(facts: &FileFacts, call: &CallSite, class: &str) -> Option<Self> {
        let (to_many, from_many) = match class {
            "ForeignKey" => (false, true),
            "OneToOneField" => (false, false),
            "ManyToManyField" => (true, true),
            _ => return None,
        };
        let to = spelled::argument(facts, call, 0, "to")?;
        let target = match (spelled::quoted(facts, to), spelled::expression(facts, to)) {
            (Some(name), _) if name.text == "self" => Target::Itself,
            (Some(name), _) => Target::Named(name.text.to_owned(), name.offset),
            (None, Some(class))
                if word(facts, class) == USER_MODEL
                    || facts
                        .call_in(to)
                        .is_some_and(|it| word(facts, callee(facts, it)) == "get_user_model") =>
            {
                Target::User
            }
            (None, class) => Target::Class(class?),
        };
        let option = |key| spelled::quoted(facts, facts.keyed(call.arguments, key)?);
        let reverse_name = option("related_name").map(|it| (it.text.to_owned(), it.offset));
        let query_name = option("related_query_name").map(|it| it.text.to_owned());
        Some(Self { target, to_many, from_many, reverse_name, query_name })
    }
}
