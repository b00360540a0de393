//! Paths and `use` declarations.

use crowfly_facts::{Anchor, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, Visibility};

use super::grammar::{Field, Node, Syntax};
use super::lowering::{Lowering, is_public, word};
use crate::syntax::deeper;

impl Lowering<'_> {
    /// Lowers a path as a value. Its last name is looked up in `namespaces` and has `role`.
    pub(super) fn path(
        &mut self,
        node: Node<'_>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        self.path_after(None, node, namespaces, role, call)
    }

    /// Like [`Self::path`], for one that continues `prefix`, as those in a `use` list do.
    fn path_after(
        &mut self,
        prefix: Option<ExprId>,
        node: Node<'_>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        if let Some(levels) = levels_up(node).filter(|_| prefix.is_none()) {
            return self.enclosing_module(levels);
        }
        let qualifier_role = if role == Role::Import { role } else { Role::Type };
        match node.kind() {
            Syntax::ScopedIdentifier | Syntax::ScopedTypeIdentifier => {
                let qualifier = node
                    .field(Field::Path)
                    .map(|it| deeper(|| self.path_after(prefix, it, Namespaces::TYPE, qualifier_role, None)));
                let Some(name) = node.field(Field::Name) else { return ExprId::UNKNOWN };
                match qualifier.or(prefix) {
                    Some(base) => self.segment(Some(base), name, namespaces, role, call),
                    None => self.external_crate(name),
                }
            }
            Syntax::Identifier
            | Syntax::TypeIdentifier
            | Syntax::PrimitiveType
            | Syntax::Crate
            | Syntax::Super
            | Syntax::Metavariable => self.segment(prefix, node, namespaces, role, call),
            _ if node.text() == "self" => prefix.unwrap_or(ExprId::UNKNOWN),
            Syntax::GenericType | Syntax::GenericTypeWithTurbofish => {
                let base = node
                    .field(Field::Type)
                    .map_or(ExprId::UNKNOWN, |it| self.path(it, Namespaces::TYPE, role, call));
                self.applied(base, node.field(Field::TypeArguments), ExprId::UNKNOWN)
            }
            _ => {
                let annotation = self.annotation(node);
                self.builder.add(Expr::ClassOf(annotation))
            }
        }
    }

    /// One name of a path.
    pub(super) fn segment(
        &mut self,
        base: Option<ExprId>,
        token: Node<'_>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        let named = match (word(token).0, base) {
            ("crate" | "$crate", _) => return self.top_module(token),
            ("self", None) => return self.enclosing_module(0),
            ("super", None) => return self.enclosing_module(1),
            ("Self", _) => {
                let own_type = self.this();
                return self.builder.add(Expr::ClassOf(own_type));
            }
            (name, _) if name == "super" || name.starts_with('$') => return ExprId::UNKNOWN,
            (name, Some(base)) => self
                .own_associated_type(base, name)
                .unwrap_or_else(|| self.builder.member(base, name, namespaces)),
            (name, None) => self
                .hygienic_name(name, token, namespaces)
                .unwrap_or_else(|| self.builder.name(name, namespaces)),
        };
        self.refer(token, role, named, call);
        named
    }

    /// `Self::Item` is this trait's or impl's own, whatever other impls call theirs.
    fn own_associated_type(&mut self, base: ExprId, name: &str) -> Option<ExprId> {
        let name = self.builder.intern(name);
        let facts = self.builder.facts();
        let Expr::ClassOf(inner) = facts[base] else { return None };
        let Expr::This(owner) = facts[inner] else { return None };
        let id = self.builder.binding_in(facts[owner].members?, name)?;
        matches!(facts[id].kind, Kind::TypeAlias | Kind::TypeParameter)
            .then(|| self.builder.add(Expr::Definition(id)))
    }

    /// The module that is `levels` above this point.
    fn enclosing_module(&mut self, levels: usize) -> ExprId {
        match self.modules.len().checked_sub(levels + 1) {
            Some(inline) => self.builder.add(Expr::Definition(self.modules[inline])),
            None => {
                let levels = u8::try_from(levels - self.modules.len()).unwrap_or(u8::MAX);
                self.builder.import(Anchor::Ancestor(levels).at(""))
            }
        }
    }

    fn external_crate(&mut self, name: Node<'_>) -> ExprId {
        let module = self.builder.module(word(name).0);
        self.refer(name, Role::Import, module, None);
        module
    }

    pub(super) fn extern_crate(&mut self, node: Node<'_>) -> Option<()> {
        let name = node.field(Field::Name)?;
        let module = if name.text() == "self" {
            self.builder.import(Anchor::Top.at(""))
        } else {
            self.external_crate(name)
        };
        let visibility = node.child(Syntax::VisibilityModifier);
        self.import(node.field(Field::Alias).unwrap_or(name), module, Namespaces::TYPE, visibility);
        Some(())
    }

    pub(super) fn use_tree(&mut self, node: Node<'_>, prefix: Option<ExprId>, visibility: Option<Node<'_>>) {
        let path = |this: &mut Self, path: Node<'_>, namespaces| {
            this.path_after(prefix, path, namespaces, Role::Import, None)
        };
        match node.kind() {
            Syntax::UseList => {
                node.children().for_each(|child| deeper(|| self.use_tree(child, prefix, visibility)))
            }
            Syntax::ScopedUseList => {
                let prefix = node.field(Field::Path).map(|it| path(self, it, Namespaces::TYPE)).or(prefix);
                node.fields(Field::List).for_each(|list| self.use_tree(list, prefix, visibility));
            }
            Syntax::UseWildcard => {
                let source = node.first().map(|it| path(self, it, Namespaces::TYPE)).or(prefix);
                self.scopes_with_globs.push(self.builder.scope);
                let (scope, source) = (self.builder.scope, source.unwrap_or(ExprId::UNKNOWN));
                let visibility = match visibility {
                    None => Visibility::Module,
                    modifier if is_public(modifier) => Visibility::Public,
                    Some(_) => Visibility::Package,
                };
                self.builder.glob_with(scope, source, visibility);
            }
            Syntax::UseAsClause => {
                let original =
                    node.field(Field::Path).map_or(ExprId::UNKNOWN, |it| path(self, it, Namespaces::all()));
                if let Some(alias) = node.field(Field::Alias).filter(|alias| alias.text() != "_") {
                    self.refer(alias, Role::Import, original, None);
                    self.spell(alias, Form::Alias);
                    self.import(alias, original, Namespaces::all(), visibility);
                } else {
                    // "Underscore imports": it binds no name, but brings a trait into scope.
                    self.import_unspelled(node, original, Namespaces::empty(), visibility);
                }
            }
            // As in `use std::fmt::{self, Write}`.
            _ if node.text() == "self" => {
                self.import_unspelled(node, prefix.unwrap_or(ExprId::UNKNOWN), Namespaces::TYPE, visibility);
            }
            _ => {
                let original = path(self, node, Namespaces::all() - Namespaces::FIELD);
                self.import(node.field(Field::Name).unwrap_or(node), original, Namespaces::all(), visibility);
            }
        }
    }

    fn import(
        &mut self,
        token: Node<'_>,
        original: ExprId,
        namespaces: Namespaces,
        visibility: Option<Node<'_>>,
    ) {
        let alias = self.define(self.builder.scope, token, Kind::Alias, namespaces);
        self.builder[alias].value = Some(original);
        self.set_visibility(alias, visibility);
    }

    /// Imports something under its own name, which `node` does not spell.
    fn import_unspelled(
        &mut self,
        node: Node<'_>,
        original: ExprId,
        namespaces: Namespaces,
        visibility: Option<Node<'_>>,
    ) {
        let facts = self.builder.facts();
        let Some(name) = facts.last_name(original).map(|name| facts[name].to_owned()) else { return };
        let alias = self.builder.define(&name, Kind::Alias, self.offset(node.start()));
        let definition = &mut self.builder[alias];
        (definition.value, definition.namespaces, definition.flags) =
            (Some(original), namespaces, Flags::UNSPELLED);
        self.set_visibility(alias, visibility);
    }
}

/// How many modules up a path of nothing but `self` and `super` leads.
fn levels_up(node: Node<'_>) -> Option<usize> {
    let text = Some(node.text()).filter(|text| text.len() < 256)?;
    text.split("::").try_fold(0, |levels, word| match word.trim() {
        "super" => Some(levels + 1),
        "self" => Some(levels),
        _ => None,
    })
}
