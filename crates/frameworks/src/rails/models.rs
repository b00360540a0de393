//! A model's table, and the methods that its associations, scopes, enums and attributes define.

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, Role, ScopeId, Span};
use heck::ToSnakeCase;

use super::below;
use super::inflection::{class_name, plural, singular};
use crate::sends::{ACCESSOR, MAIN, Send, constant, generate, take_anything};
use crate::spelled::{Spelled, classes, lists, word};

const MACROS: &str = "belongs_to has_one has_many has_and_belongs_to_many scope enum attribute \
                      alias_attribute store_accessor has_one_attached has_many_attached has_rich_text";

pub(super) fn extend(path: &str, facts: FileFacts) -> FileFacts {
    let is_model = below(path, "app/models/").is_some();
    let mut calls =
        Send::all(&facts, |it| lists(MACROS, it) && (is_model || it != "attribute" && it != "enum"));
    calls.retain(|it| it.class.is_some_and(|it| it != MAIN && facts[it].kind != Kind::Object));
    let tables = Vec::from_iter(
        classes(&facts).map(|it| (it, table_names(&facts, it, is_model))).filter(|it| !it.1.is_empty()),
    );
    if calls.is_empty() && tables.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    for (class, names) in tables {
        let (mut bases, tables) =
            (out.facts()[out[class].bases].to_vec(), Vec::from_iter(names.iter().map(|it| out.table(it))));
        let superclass = bases.len().saturating_sub(1);
        bases.splice(superclass..superclass, tables);
        out[class].bases = out.expressions(bases);
    }
    for (class, call) in calls.iter().filter_map(|it| Some((it.class?, it))) {
        Model { out: &mut out, class, call }.read();
    }
    out.finish()
}

/// The tables that a class may have, of which the first that exists counts. The resolver checks that it is a model.
fn table_names(facts: &FileFacts, class: DefId, is_model: bool) -> Vec<String> {
    let Some(superclass) = facts[facts[class].bases].last().map(|&it| word(facts, it)) else {
        return Vec::new();
    };
    let name = facts[facts[class].name].to_snake_case();
    if name.is_empty() || !is_model && superclass != "Base" && !superclass.ends_with("Record") {
        return Vec::new();
    }
    if let Some(given) = given_table(facts, class) {
        return Vec::from_iter(given);
    }
    let module = facts
        .member_of(class)
        .map(|it| format!("{}_{}", facts[facts[it].name].to_snake_case(), plural(&name)));
    module.into_iter().chain([plural(&name)]).collect()
}

/// What `self.table_name =` says, if the class has that.
fn given_table(facts: &FileFacts, class: DefId) -> Option<Option<String>> {
    let name = facts.find_name("table_name")?;
    let is_own = |it: &&crowfly_facts::Reference| {
        it.name == name && it.role == Role::Write && facts.enclosing(it.offset) == Some(class)
    };
    let setter = facts.references_in(facts[class].span).iter().find(is_own)?;
    let call = facts.calls_in(Span::new(setter.offset, facts[class].span.end)).first()?;
    Some(facts[call.arguments].first().and_then(|it| facts.string(it)).map(str::to_owned))
}

/// One macro of a class.
struct Model<'o> {
    out: &'o mut Builder,
    class: DefId,
    call: &'o Send,
}

impl Model<'_> {
    fn read(&mut self) {
        let call = self.call;
        match (call.name.as_str(), call.first()) {
            ("enum", _) => self.enumeration(),
            ("belongs_to" | "has_one", Some(name)) => self.single(name),
            ("has_many" | "has_and_belongs_to_many", Some(name)) => self.collection(name),
            ("scope", Some(name)) => _ = self.scope(&name.text, name.offset, call.span),
            ("store_accessor", _) => call.names().skip(1).for_each(|it| _ = self.attribute(it)),
            ("attribute", Some(name)) if !self.is_current() => _ = self.attribute(name),
            ("attribute", _) => call.names().for_each(|it| _ = self.attribute(it)),
            (_, Some(name)) => _ = self.attribute(name),
            (_, None) => {}
        }
    }

    /// Whether the class is a `CurrentAttributes`, whose `attribute` takes several names and no type.
    fn is_current(&self) -> bool {
        let facts = self.out.facts();
        facts[facts[self.class].bases].iter().any(|&it| word(facts, it) == "CurrentAttributes")
    }

    fn attribute(&mut self, name: &Spelled) -> DefId {
        let members = self.out.members(self.class);
        let id = self.out.define_in(members, &name.text, Kind::Property, name.offset);
        self.out[id].namespaces = ACCESSOR;
        id
    }

    fn association(&mut self, name: &Spelled, declared: ExprId) -> DefId {
        let id = self.attribute(name);
        (self.out[id].span, self.out[id].declared) = (self.call.span, Some(declared));
        id
    }

    fn single(&mut self, name: &Spelled) {
        if self.call.name == "belongs_to" {
            self.foreign_key(name);
        }
        let record = self.record(name, &name.text);
        let id = self.association(name, record);
        for (before, after) in [("build_", ""), ("create_", ""), ("create_", "!"), ("reload_", "")] {
            generate(self.out, id, &format!("{before}{}{after}", name.text), record);
        }
    }

    fn foreign_key(&mut self, name: &Spelled) {
        let (call, this) = (self.call, self.out.add(Expr::This(self.class)));
        let key = call.text("foreign_key").map_or_else(|| format!("{}_id", name.text), str::to_owned);
        let column = self.out.member(this, &key, Namespaces::METHOD);
        match call.spelled("foreign_key") {
            Some(given) => self.out.refer_if_found(&key, given.offset, Role::Read, column),
            None => self.out.refer_implicitly(
                &key,
                Span::new(call.span.start + 1, call.span.start + 2),
                column,
                None,
            ),
        }
    }

    fn collection(&mut self, name: &Spelled) {
        let one = singular(&name.text);
        let record = self.record(name, &one);
        let records = self.relation(record);
        let id = self.association(name, records);
        generate(self.out, id, &format!("{one}_ids"), ExprId::UNKNOWN);
    }

    /// The type of an association's records.
    fn record(&mut self, name: &Spelled, one: &str) -> ExprId {
        let (call, scope) = (self.call, self.out.members(self.class));
        if let Some(given) = call.spelled("class_name").or_else(|| call.spelled("source_type")) {
            let (class, last) =
                (constant(self.out, scope, &given.text), given.text.rsplit("::").next().unwrap_or_default());
            self.out.refer_if_found(
                last,
                given.offset + (given.text.len() - last.len()) as u32,
                Role::Type,
                class,
            );
            return class;
        }
        if call.option("class_name").is_some() || call.is_set("polymorphic") {
            return ExprId::UNKNOWN;
        }
        if let Some(through) = call.text("through") {
            return self.through(
                through,
                call.text("source").map_or(vec![one, &name.text], |it| vec![it]),
                call.spelled("source"),
            );
        }
        let (word, colon) = (class_name(one), name.offset.saturating_sub(1));
        let class = constant(self.out, scope, &word);
        self.out.refer_implicitly(&word, Span::new(colon, name.offset), class, None);
        class
    }

    /// The records of the first of some `sources` that the records of another association have.
    fn through(&mut self, through: &str, sources: Vec<&str>, spelled: Option<&Spelled>) -> ExprId {
        let this = self.out.add(Expr::This(self.class));
        let middle = self.records_of(this, through);
        if let Some(source) = spelled {
            let member = self.out.member(middle, &source.text, Namespaces::METHOD);
            self.out.refer_if_found(&source.text, source.offset, Role::Read, member);
        }
        let records = Vec::from_iter(sources.into_iter().map(|it| self.records_of(middle, it)));
        let record = self.out.first_known(records);
        self.out.add(Expr::TypeOf(record))
    }

    /// One record of an association, whether it has one or many.
    fn records_of(&mut self, owner: ExprId, association: &str) -> ExprId {
        let value = self.out.member(owner, association, Namespaces::METHOD);
        let first = self.out.call_member(value, "sole", &[]);
        self.out.first_known([first, value])
    }

    fn relation(&mut self, record: ExprId) -> ExprId {
        let relation = constant(self.out, ScopeId::ROOT, "ActiveRecord::Relation");
        self.out.apply(relation, &[record])
    }

    fn scope(&mut self, name: &str, offset: u32, span: Span) -> DefId {
        let (members, this) = (self.out.members(self.class), self.out.add(Expr::This(self.class)));
        let (id, records) = (self.out.define_in(members, name, Kind::Method, offset), self.relation(this));
        // In a concern it is a method of each class that includes that.
        let passed_on =
            if self.out[self.class].kind == Kind::Mixin { Flags::VIRTUAL } else { Flags::empty() };
        take_anything(self.out, id);
        let definition = &mut self.out[id];
        (definition.flags, definition.namespaces) = (Flags::STATIC | passed_on, Namespaces::METHOD);
        (definition.span, definition.declared) = (span, Some(records));
        id
    }

    /// `enum :status, [:open, :paid]`, or `enum status: { open: 0 }`. Each value is a scope and a question.
    fn enumeration(&mut self) {
        let call = self.call;
        let Some(first) = call.arguments.first() else { return };
        let Some(attribute) = first.key.as_ref().or(first.texts.first()) else { return };
        let listed = if first.key.is_some() {
            Some(first)
        } else {
            call.arguments.get(1).filter(|it| it.key.is_none())
        };
        let keywords = call
            .arguments
            .iter()
            .filter_map(|it| it.key.as_ref())
            .filter(|it| !lists("prefix suffix default scopes validate instance_methods", &it.text));
        let values = match listed {
            Some(listed) => Vec::from_iter(
                listed.texts.iter().chain(listed.entries.iter().filter_map(|it| it.key.as_ref())),
            ),
            None => keywords.collect(),
        };
        let affix = |keys: [&str; 2]| {
            keys.into_iter().find_map(|key| call.text(key).or(call.is_set(key).then_some(&attribute.text)))
        };
        let (prefix, suffix) = (affix(["prefix", "_prefix"]), affix(["suffix", "_suffix"]));
        for value in values {
            let name =
                Vec::from_iter(prefix.into_iter().chain([value.text.as_str()]).chain(suffix)).join("_");
            let id = self.scope(
                &name,
                value.offset,
                Span::new(value.offset, value.offset + value.text.len() as u32),
            );
            // The column holds it, whether or not any code asks.
            self.out[id].flags |= Flags::CALLED_IMPLICITLY;
            let records = self.out[id].declared.unwrap_or(ExprId::UNKNOWN);
            generate(self.out, id, &format!("not_{name}"), records);
            for mark in ["?", "!"] {
                let method = generate(self.out, id, &format!("{name}{mark}"), ExprId::UNKNOWN);
                self.out[method].flags = Flags::UNSPELLED;
            }
        }
    }
}
