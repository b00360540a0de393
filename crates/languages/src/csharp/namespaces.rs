//! Namespaces and `using`.
//!
//! Scopes spell the lookup order. A namespace is a scope that imports its package, inside the scope of
//! the `using` directives that it opens with, inside one for each namespace around it.

use crowfly_facts::{Anchor, Expr, ExprId, Form, Kind, Namespaces, Role, ScopeId, ScopeKind, Span};

use super::grammar::{Field, Node, Syntax};
use super::lower::{Lowering, word};
use super::project_file::{ANY_FRIEND, friend_name};
use super::{FRIEND, GLOBAL_USINGS, PROGRAM, TOP_LEVEL_STATEMENTS};
use crate::kit::FrontEnd;

/// A longer name is looked up only in its first parts and as a whole.
const MAX_NAMESPACE_DEPTH: usize = 24;

impl<'t> Lowering<'t> {
    pub(super) fn compilation_unit(&mut self, root: Node<'t>) {
        let usings = self.open_namespace();
        let global = self.out.import(Anchor::Implicit.at(""));
        self.namespace_body(root, usings);
        self.out.glob(usings, global);
    }

    pub(super) fn namespace_declaration(&mut self, node: Node<'t>) {
        let (outer, scope) = (self.namespace.clone(), self.out.scope);
        let words = node.field(Field::Name).map(dotted).unwrap_or_default();
        for (index, &part) in words.iter().enumerate() {
            if !self.namespace.is_empty() {
                self.namespace.push('.');
            }
            self.namespace.push_str(word(part).0);
            if index + 1 < words.len().min(MAX_NAMESPACE_DEPTH) {
                self.open_namespace();
            }
        }
        let usings = self.open_namespace();
        let package = self.out.module(&self.namespace);
        words.iter().for_each(|&part| self.refer(part, Role::Import, package, None));
        self.namespace_body(node.field(Field::Body).unwrap_or(node), usings);
        (self.namespace, self.out.scope) = (outer, scope);
    }

    /// Enters the scope of the current namespace, and gives the one for its `using` directives.
    pub(super) fn open_namespace(&mut self) -> ScopeId {
        let usings = self.out.enter(ScopeKind::Module, None);
        let (scope, package) = (self.out.enter(ScopeKind::Module, None), self.out.module(&self.namespace));
        self.out.glob(scope, package);
        usings
    }

    pub(super) fn namespace_body(&mut self, body: Node<'t>, usings: ScopeId) {
        let (scope, mut statements) = (self.out.scope, None);
        for child in body.children().filter(|it| it.role() != Some(Field::Name)) {
            match child.kind() {
                Syntax::UsingDirective => self.using(child, usings),
                // Which assembly it names is not followed, so it leads anywhere.
                Syntax::ExternAliasDirective if let Some(name) = child.child(Syntax::Identifier) => {
                    let alias = self.define_in(ScopeId::ROOT, name, Kind::Alias, Namespaces::TYPE);
                    self.out[alias].value = Some(ExprId::UNKNOWN);
                    self.refer(name, Role::Import, ExprId::UNKNOWN, None);
                }
                Syntax::GlobalStatement => {
                    self.out.scope = *statements.get_or_insert_with(|| self.open_statements());
                    self.children(child);
                    self.out.scope = scope;
                }
                _ => self.visit(child),
            }
        }
    }

    /// Top-level statements are a method of `Program`, so they see the members of its other parts.
    fn open_statements(&mut self) -> ScopeId {
        self.out.package_scope(TOP_LEVEL_STATEMENTS);
        let (members, global) = (self.out.enter(ScopeKind::Block, None), self.out.module(""));
        let program = self.out.member(global, PROGRAM, Namespaces::TYPE);
        self.out.glob(members, program);
        self.out.enter(ScopeKind::Block, None)
    }

    /// Notes the assembly that an `InternalsVisibleTo` attribute names.
    pub(super) fn befriend(&mut self, attribute: Node<'t>) {
        let is_friendship =
            attribute.field(Field::Name).is_some_and(|it| it.text().contains("InternalsVisibleTo"));
        let Some(arguments) = attribute.child(Syntax::AttributeArgumentList).filter(|_| is_friendship) else {
            return;
        };
        // Only a string that has all of the name says which.
        let name = match arguments.text().splitn(3, '"').collect::<Vec<_>>()[..] {
            [before, name, after]
                if !before.contains(['+', '$']) && (name.contains(',') || !after.contains('+')) =>
            {
                friend_name(name)
            }
            _ => ANY_FRIEND.to_owned(),
        };
        self.out.package_scope(&format!("{FRIEND}{name}"));
    }

    /// The scope in which other files find the types of the current namespace.
    pub(super) fn namespace_scope(&mut self) -> ScopeId {
        if self.namespace == super::razor::OWN {
            return self.out.facts().exports;
        }
        let scope = self.out.package_scope(&self.namespace);
        if self.out.facts().package.is_none() {
            self.out.set_package(&self.namespace);
            self.out.set_exports(scope);
        }
        scope
    }

    pub(super) fn using(&mut self, node: Node<'t>, usings: ScopeId) {
        let Some(target) = node.children().find(|it| it.role() != Some(Field::Name)) else { return };
        let scope = if node.has(Syntax::Global) { self.out.package_scope(GLOBAL_USINGS) } else { usings };
        if let Some(name) = node.field(Field::Name) {
            return self.using_alias(scope, name, target);
        }
        let source = match node.has(Syntax::Static) {
            true => self.beside_usings(|this| this.type_expression(target, Role::Import)),
            false => {
                let words = dotted(target);
                let package =
                    self.out.module(&words.iter().map(|&it| word(it).0).collect::<Vec<_>>().join("."));
                words.iter().for_each(|&part| self.refer(part, Role::Import, package, None));
                package
            }
        };
        // What only another build imports comes last.
        let is_dormant = scope == usings && self.occupied(node, Namespaces::TYPE) != Namespaces::TYPE;
        self.out.glob(if is_dormant { ScopeId::ROOT } else { scope }, source);
    }

    fn using_alias(&mut self, scope: ScopeId, name: Node<'t>, target: Node<'t>) {
        let original = self.beside_usings(|this| this.type_expression(target, Role::Import));
        let namespaces = self.occupied(name, Namespaces::TYPE | Namespaces::ATTRIBUTE);
        if !matches!(self.out.facts()[original], Expr::Name { .. } | Expr::Member { .. }) {
            let id = self.define_in(scope, name, Kind::TypeAlias, namespaces);
            self.out[id].declared = Some(original);
            return;
        }
        let alias = self.define_in(scope, name, Kind::Alias, namespaces);
        self.out[alias].value = Some(original);
        self.refer(name, Role::Import, original, None);
        self.out.spell(Span::new(self.out[alias].offset, name.span().end), Form::Alias);
        self.shorten_attribute(scope, name, original);
    }

    /// A directive does not see its siblings, only the namespace and what is around it.
    fn beside_usings(&mut self, step: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.keeping_scope(|this| {
            let outside = this.out.facts().scope_chain(this.out.scope).nth(2);
            this.out.scope = outside.unwrap_or(ScopeId::ROOT);
            this.open_namespace();
            step(this)
        })
    }
}

/// The words of `A.B.C`.
fn dotted(name: Node<'_>) -> Vec<Node<'_>> {
    let prefixes = std::iter::successors(Some(name), |prefix| prefix.field(Field::Qualifier));
    let mut words: Vec<_> = prefixes.map(|prefix| prefix.field(Field::Name).unwrap_or(prefix)).collect();
    words.reverse();
    words
}
