//! diesel: the modules that `table!` declares, and the structs that are their rows.
//! See <https://docs.rs/diesel/latest/diesel/macro.table.html>.
//!
//! It is read here, as only tokens hold it. `table! { orders { total -> Integer } }` declares about this:
//!
//! ```text
//! mod orders { struct table; struct total; mod dsl { use super::{total, table as orders}; } }
//! ```

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, RelationKind, Role, ScopeId, Span};
use heck::ToSnakeCase;

use super::grammar::{Field, Node, Syntax};
use super::items::Attributes;
use super::lowering::{Lowering, PATH_VALUE, word};
use super::macros::{text_after, text_before};
use crate::words::lists;

/// The derives that name a table after their struct, unless it says which.
const ROW_DERIVES: &str = "AsChangeset Identifiable Insertable Selectable";
/// A column is a unit struct.
const COLUMN: Namespaces = PATH_VALUE.union(Namespaces::TYPE);

impl Lowering<'_> {
    /// None if the macro is not one of diesel's, or its arguments have another shape.
    pub(super) fn diesel_macro(&mut self, name: &str, call: Node<'_>, scope: ScopeId) -> Option<()> {
        let tree = call.child(Syntax::TokenTree).filter(|_| self.may_be_diesels(name, call))?;
        match name {
            "table" | "view" => self.diesel_table(tree, scope),
            "joinable" => {
                let key = tree.child(Syntax::TokenTree)?.child(Syntax::Identifier)?;
                let &child = self.listed_paths(tree, tree.children()).first()?;
                self.segment(Some(child), key, COLUMN, Role::Read, None);
                Some(())
            }
            "allow_tables_to_appear_in_same_query" => {
                self.listed_paths(tree, tree.children());
                Some(())
            }
            _ => None,
        }
    }

    /// A macro without a path or an import comes by a glob, or by `#[macro_use]`.
    fn may_be_diesels(&mut self, name: &str, call: Node<'_>) -> bool {
        if let Some(path) = call.field(Field::Macro).and_then(|it| it.field(Field::Path)) {
            return path.text().trim_start_matches("::").starts_with("diesel");
        }
        let name = self.builder.intern(name);
        let facts = self.builder.facts();
        self.builder.binding(self.builder.scope, name).is_none_or(|id| {
            let path = std::iter::successors(facts[id].value, |&it| match facts[it] {
                Expr::Member { base, .. } => Some(base),
                _ => None,
            });
            path.last().and_then(|it| facts.last_name(it)).is_some_and(|it| &facts[it] == "diesel")
        })
    }

    fn diesel_table(&mut self, tree: Node<'_>, scope: ScopeId) -> Option<()> {
        let body = tree.children().last().filter(|it| it.text().starts_with('{'))?;
        let name = tree.children_of(Syntax::Identifier).last()?;
        let is_column =
            |it: &Node<'_>| it.kind() == Syntax::Identifier && text_after(body, *it).starts_with("->");
        body.children().find(is_column)?;
        let module = self.define(scope, name, Kind::Module, Namespaces::TYPE);
        self.builder[module].span = self.span(Span::new(name.start(), body.span().end));
        let (members, opaque) = (self.builder.members(module), self.builder.primitive(""));
        let table = self.builder.table(tree.children().find_map(sql_name).unwrap_or(word(name).0));
        let mut renamed = None;
        for token in body.children() {
            renamed = sql_name(token).or(renamed);
            if is_column(&token) {
                let id = self.define(members, token, Kind::Field, COLUMN);
                self.builder[id].value = Some(opaque);
                self.store_in(id, table, renamed.take().unwrap_or(word(token).0));
            }
        }
        let own = self.builder.add(Expr::Definition(module));
        for key in tree.children().filter(|it| it.text().starts_with('(')).flat_map(Node::children) {
            self.segment(Some(own), key, COLUMN, Role::Read, None);
        }
        self.generate_beside_columns(module, word(name).0);
        Some(())
    }

    fn generate_beside_columns(&mut self, module: DefId, table: &str) {
        let (members, offset) = (self.builder.members(module), self.builder[module].offset);
        let (own, opaque) = (self.builder.add(Expr::Definition(module)), self.builder.primitive(""));
        let generate = |this: &mut Self, scope, name: &str, kind, value| {
            let id = this.builder.define_in(scope, name, kind, offset);
            (this.builder[id].flags, this.builder[id].namespaces) = (Flags::UNSPELLED, COLUMN);
            this.builder[id].value = Some(value);
            id
        };
        for name in ["table", "all_columns", "star", "SqlType", "AllColumns", "BoxedQuery"] {
            generate(self, members, name, Kind::Alias, opaque);
        }
        for name in ["columns", "dsl"] {
            let id = generate(self, members, name, Kind::Module, opaque);
            self.builder[id].stands_for = Some(module);
            let scope = self.builder.members(id);
            self.builder.glob(scope, own);
            if name == "dsl" {
                let alias = generate(self, scope, table, Kind::Constant, opaque);
                (self.builder[alias].stands_for, self.builder[alias].namespaces) = (Some(module), PATH_VALUE);
            }
        }
    }

    /// Relates the fields of a struct to the columns of its table, if it has one.
    pub(super) fn diesel_row(&mut self, row: DefId, attributes: &Attributes<'_>, fields: Node<'_>) {
        let Some(module) = self.table_of(row, attributes) else { return };
        let facts = self.builder.facts();
        let name = facts.last_name(module).map(|it| facts[it].to_owned()).unwrap_or_default();
        let (table, members) = (self.builder.table(&name), self.builder.members(row));
        for (_, attribute) in attributes.named().filter(|(name, _)| *name == "diesel") {
            self.keys(attribute, module);
        }
        let mut attributes = Attributes::default();
        for node in fields.children() {
            attributes.take(node);
            let Some(own) = node.field(Field::Name) else { continue };
            let given = option(&std::mem::take(&mut attributes), "column_name");
            let token = given.and_then(|(_, mut tokens)| tokens.pop());
            let column = token.map_or(word(own).0, |it| word(it).0.trim_matches('"'));
            let declared = match token.filter(|it| it.kind() == Syntax::Identifier) {
                Some(token) => self.segment(Some(module), token, COLUMN, Role::Read, None),
                None => self.builder.member(module, column, COLUMN),
            };
            let own = self.builder.intern(word(own).0);
            if let Some(field) = self.builder.binding_in(members, own) {
                let subject = self.store_in(field, table, column);
                self.builder.relate(RelationKind::Column, subject, declared);
            }
        }
    }

    /// The module of a struct's table.
    fn table_of(&mut self, row: DefId, attributes: &Attributes<'_>) -> Option<ExprId> {
        if let Some((tree, tokens)) = option(attributes, "table_name") {
            return match tokens[..] {
                [name] if name.kind() == Syntax::StringLiteral => {
                    Some(self.builder.name(name.text().trim_matches('"'), Namespaces::TYPE))
                }
                _ => self.listed_paths(tree, tokens.into_iter()).pop(),
            };
        }
        let derives = attributes.named().filter(|(name, _)| *name == "derive");
        let mut derives = derives.filter_map(|(_, it)| it.field(Field::Arguments)).flat_map(Node::children);
        derives.find(|it| lists(ROW_DERIVES, it.text()))?;
        let name = self.builder.facts()[self.builder[row].name].to_snake_case() + "s";
        Some(self.builder.name(&name, Namespaces::TYPE))
    }

    /// The columns in `primary_key(a, b)` and `belongs_to(Parent, foreign_key = c)`.
    fn keys(&mut self, attribute: Node<'_>, module: ExprId) {
        let Some(options) = attribute.field(Field::Arguments) else { return };
        for list in options.children_of(Syntax::TokenTree) {
            let is_key = |it: &Node<'_>| {
                text_before(options, list).ends_with("primary_key")
                    || text_before(list, *it).trim_end_matches(['=', ' ']).ends_with("foreign_key")
            };
            for key in list.children_of(Syntax::Identifier).filter(is_key) {
                self.segment(Some(module), key, COLUMN, Role::Read, None);
            }
        }
    }

    /// Relates a field to a column of SQL's, and gives the field.
    fn store_in(&mut self, field: DefId, table: ExprId, column: &str) -> ExprId {
        let (subject, column) =
            (self.builder.add(Expr::Definition(field)), self.builder.column(table, column));
        self.builder.relate(RelationKind::Column, subject, column);
        subject
    }

    /// Lowers the paths of modules among some tokens of `tree`.
    fn listed_paths<'n>(&mut self, tree: Node<'n>, tokens: impl Iterator<Item = Node<'n>>) -> Vec<ExprId> {
        let mut paths = Vec::new();
        for token in
            tokens.filter(|it| matches!(it.kind(), Syntax::Identifier | Syntax::Crate | Syntax::Super))
        {
            let base = paths.pop_if(|_| text_before(tree, token).ends_with("::"));
            paths.push(self.segment(base, token, Namespaces::TYPE, Role::Type, None));
        }
        paths
    }
}

/// The name in `[sql_name = "type"]`.
fn sql_name(attribute: Node<'_>) -> Option<&str> {
    attribute.first().filter(|it| it.text() == "sql_name")?;
    Some(attribute.child(Syntax::StringLiteral)?.text().trim_matches('"'))
}

/// The tokens of the value in `#[diesel(key = value)]` or the older `#[key = "value"]`, with their tree.
fn option<'n>(attributes: &Attributes<'n>, key: &str) -> Option<(Node<'n>, Vec<Node<'n>>)> {
    attributes.named().find_map(|(name, attribute)| {
        if name == key {
            return Some((attribute, vec![attribute.field(Field::Value)?]));
        }
        let tree = attribute.field(Field::Arguments).filter(|_| name == "diesel")?;
        let value = tree.children_and_tokens().skip_while(|it| it.text() != key).skip(1);
        let value =
            Vec::from_iter(value.take_while(|it| it.kind() != Syntax::Comma).filter(|it| it.is_named()));
        (!value.is_empty()).then_some((tree, value))
    })
}
