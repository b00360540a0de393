//! What a schema writes: models, enums, and the names in their attributes.

use crowfly_facts::{
    Anchor, Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, RelationKind, Role, ScopeId,
    Span,
};
use rustc_hash::FxHashMap;

use super::Part;
use super::client::{Client, Link, Model, listed};
use super::syntax::{self, Attribute, Block, Entry, Sort, Token};
use crate::words;

/// A model's type has no relations, which only the results of queries have. So no lookup of a value finds them here.
const RELATION: Namespaces = Namespaces::FIELD;
const ANY_FIELD: Namespaces = Namespaces::VALUE.union(RELATION);
/// The attributes of a model that list its fields.
const KEYS: [&str; 4] = ["id", "unique", "index", "fulltext"];

struct Lowering<'s> {
    builder: Builder,
    text: &'s str,
    comments: &'s [Token<'s>],
    /// The keyword of each type in this file.
    keywords: FxHashMap<&'s str, &'s str>,
}

pub(super) fn lower(text: &str) -> FileFacts {
    let schema = syntax::parse(text);
    let types = || schema.blocks.iter().filter(|it| words::lists("model view type enum", it.keyword));
    let keywords = types().map(|it| (it.name.text, it.keyword)).collect();
    let mut builder = Builder::default();
    schema.comments.iter().for_each(|it| builder.comment(it.span()));
    let others = Part::Client.import(&mut builder);
    builder.glob(ScopeId::ROOT, others);
    let client = Client::declare(&mut builder);
    let mut lowering = Lowering { builder, text, comments: &schema.comments, keywords };
    for block in types() {
        if block.keyword == "enum" {
            let id = lowering.enumeration(block);
            client.add_enum(&mut lowering.builder, id);
        } else {
            let model = lowering.model(block);
            client.add_model(&mut lowering.builder, &model);
        }
    }
    lowering.builder.finish()
}

impl<'s> Lowering<'s> {
    fn define(&mut self, scope: ScopeId, name: Token<'_>, kind: Kind, span: Span) -> DefId {
        let id = self.builder.define_in(scope, name.text, kind, name.offset);
        self.builder[id].span = span;
        self.builder[id].doc = self.comments_above(span.start);
        id
    }

    fn enumeration(&mut self, block: &Block<'s>) -> DefId {
        let id = self.define(ScopeId::ROOT, block.name, Kind::Enum, block.span);
        self.builder[id].namespaces = Namespaces::TYPE | Namespaces::VALUE | Namespaces::NAMESPACE;
        let members = self.builder.members(id);
        for entry in &block.entries {
            let variant = self.define(members, entry.name, Kind::Variant, entry.span);
            self.builder[variant].namespaces = Namespaces::TYPE | Namespaces::VALUE;
            self.builder[variant].flags = Flags::STATIC;
            self.builder[variant].value = Some(self.builder.literal("String", entry.name.text));
        }
        id
    }

    fn model(&mut self, block: &Block<'s>) -> Model {
        let id = self.define(ScopeId::ROOT, block.name, Kind::Interface, block.span);
        self.builder[id].namespaces = Namespaces::TYPE;
        let is_stored = block.keyword != "type";
        let mut model = Model { id, is_stored, links: Vec::new(), compounds: Vec::new() };
        let own = self.builder.add(Expr::Definition(id));
        let instance = self.builder.add(Expr::Instance(own));
        let mapped = mapped_name(&block.attributes);
        let table = is_stored.then(|| self.builder.table(mapped.unwrap_or(block.name).text));
        if let (Some(table), Some(name)) = (table, mapped) {
            self.builder.refer_if_found(name.text, name.offset, Role::Type, table);
        }
        for entry in &block.entries {
            let Some(written) = entry.value else { continue };
            let field = self.field(&mut model, entry, written);
            entry.attributes.iter().for_each(|it| self.field_attribute(it, instance, written));
            if let Some(table) = table.filter(|_| self.builder[field].namespaces != RELATION) {
                self.store(field, entry, table);
            }
        }
        for key in block.attributes.iter().filter(|it| KEYS.contains(&it.name)) {
            self.key(&mut model, key, instance);
        }
        model
    }

    fn field(&mut self, model: &mut Model, entry: &Entry<'s>, written: Token<'s>) -> DefId {
        let members = self.builder.members(model.id);
        let id = self.define(members, entry.name, Kind::Field, entry.span);
        let keyword = self.keywords.get(written.text).copied();
        let is_relation = matches!(keyword, Some("model" | "view"))
            || entry.attributes.iter().any(|it| it.name == "relation");
        self.builder[id].namespaces = if is_relation { RELATION } else { Namespaces::VALUE };
        // Prisma wants both ends of a relation, whether or not a query uses them.
        self.builder[id].flags.set(Flags::OPTIONAL | Flags::CALLED_IMPLICITLY, is_relation);
        let element = self.scalar(written.text).unwrap_or_else(|| {
            // A type of another file may be a model, a composite type or an enum. A link serves each.
            if keyword != Some("enum") {
                model.links.push(Link { field: id, target: written.text.to_owned(), is_list: entry.is_list });
            }
            let named = self.builder.name(written.text, Namespaces::TYPE);
            self.builder.refer(written.text, written.offset, Role::Type, named, None);
            named
        });
        let element = self.documented_type(id).unwrap_or(element);
        self.builder[id].declared = Some(listed(&mut self.builder, element, entry.is_list));
        id
    }

    fn scalar(&mut self, name: &str) -> Option<ExprId> {
        let class = match name {
            "String" | "Boolean" | "BigInt" => name,
            "Int" | "Float" => "Number",
            "DateTime" => "Date",
            "Bytes" => "Uint8Array",
            "Decimal" => return Some(self.builder.import(Anchor::Outside.at(""))),
            "Json" | "Unsupported" => return Some(ExprId::UNKNOWN),
            _ => return None,
        };
        Some(self.builder.builtin(class))
    }

    /// `prisma-json-types-generator` gives a field with the comment `/// [Flags]` the global type `PrismaJson.Flags`.
    fn documented_type(&mut self, field: DefId) -> Option<ExprId> {
        let (doc, end) = (self.builder[field].doc, self.builder[field].span.end as usize);
        let after = self.text[end..].lines().next().unwrap_or_default();
        let mut lines = self.text[doc.range()].lines().chain([after]);
        let name = lines.find_map(|it| it.trim().strip_prefix("///")?.trim().strip_prefix('['))?;
        let name = name.split_once(']').filter(|it| it.0.chars().all(words::is_letter))?.0;
        let globals = self.builder.import(Anchor::Implicit.at(""));
        let namespace = self.builder.member(globals, "PrismaJson", Namespaces::NAMESPACE);
        Some(self.builder.member(namespace, name, Namespaces::TYPE))
    }

    fn field_attribute(&mut self, attribute: &Attribute<'s>, model: ExprId, written: Token<'s>) {
        match attribute.name {
            "relation" => {
                let named = self.builder.name(written.text, Namespaces::TYPE);
                let other = self.builder.add(Expr::Instance(named));
                attribute.labelled("fields").for_each(|it| self.refer_to_member(model, it));
                attribute.labelled("references").for_each(|it| self.refer_to_member(other, it));
            }
            "default" if self.scalar(written.text).is_none() => {
                let enumeration = self.builder.name(written.text, Namespaces::VALUE);
                let values = attribute.main("value").filter(|it| it.text != "dbgenerated");
                values.for_each(|it| self.refer_to_member(enumeration, it));
            }
            _ => {}
        }
    }

    /// The client names a unique key of several fields after them, unless it has a `name`.
    fn key(&mut self, model: &mut Model, key: &Attribute<'s>, instance: ExprId) {
        let names: Vec<Token> = key.main("fields").filter(|it| it.sort == Sort::Word).collect();
        names.iter().for_each(|&it| self.refer_to_member(instance, it));
        if names.len() < 2 || !matches!(key.name, "id" | "unique") {
            return;
        }
        if let Some(name) = key.labelled("name").next() {
            return model.compounds.push((name.text.to_owned(), None));
        }
        let joined = names.iter().map(|it| it.text).collect::<Vec<_>>().join("_");
        let members = self.builder.members(model.id);
        for name in names {
            let name = self.builder.intern(name.text);
            model.compounds.push((joined.clone(), self.builder.binding_in(members, name)));
        }
    }

    fn refer_to_member(&mut self, base: ExprId, token: Token<'_>) {
        if token.sort == Sort::Word {
            let member = self.builder.member(base, token.text, ANY_FIELD);
            self.builder.refer(token.text, token.offset, Role::Read, member, None);
        }
    }

    fn store(&mut self, field: DefId, entry: &Entry<'s>, table: ExprId) {
        let mapped = mapped_name(&entry.attributes);
        let column = self.builder.column(table, mapped.unwrap_or(entry.name).text);
        let subject = self.builder.add(Expr::Definition(field));
        self.builder.relate(RelationKind::Column, subject, column);
        if let Some(name) = mapped {
            self.builder.refer_if_found(name.text, name.offset, Role::Read, column);
        }
    }

    /// The comments on lines of their own that end on the line before `offset`.
    fn comments_above(&self, offset: u32) -> Span {
        let mut doc = Span::new(offset, offset);
        for comment in self.comments[..self.comments.partition_point(|it| it.offset < offset)].iter().rev() {
            let gap = self.text.get(comment.span().end as usize..doc.start as usize).unwrap_or("?");
            let before = self.text[..comment.offset as usize].trim_end_matches([' ', '\t']);
            let is_alone = before.is_empty() || before.ends_with('\n');
            if !is_alone || !gap.trim_start().is_empty() || gap.matches('\n').count() > 1 {
                break;
            }
            doc = Span::new(comment.offset, if doc.is_empty() { comment.span().end } else { doc.end });
        }
        if doc.is_empty() { Span::default() } else { doc }
    }
}

/// The name in the database that `@map` or `@@map` gives.
fn mapped_name<'s>(attributes: &[Attribute<'s>]) -> Option<Token<'s>> {
    attributes.iter().find(|it| it.name == "map")?.main("name").find(|it| it.sort == Sort::String)
}
