//! Types, generics and bounds. References and pointers are their targets.

use crowfly_facts::{Argument, ArgumentKind, DefId, Expr, ExprId, Kind, Namespaces, Role, ScopeKind};

use super::grammar::{Field, Node, Syntax};
use super::lowering::{Lowering, word};
use crate::syntax::deeper;

/// Bounds that give a type no members worth finding.
const MARKERS: &[&str] = &["Copy", "Eq", "RefUnwindSafe", "Send", "Sized", "Sync", "Unpin", "UnwindSafe"];

impl Lowering<'_> {
    pub(super) fn annotation(&mut self, node: Node<'_>) -> ExprId {
        self.annotation_as(node, Role::Type, ExprId::UNKNOWN)
    }

    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> Option<ExprId> {
        node.map(|node| self.annotation(node))
    }

    /// Lowers a type whose name has `role`. A `_` among its arguments is the type of the value `item`.
    pub(super) fn annotation_as(&mut self, node: Node<'_>, role: Role, item: ExprId) -> ExprId {
        let inner = |this: &mut Self, field| {
            node.field(field).map_or(ExprId::UNKNOWN, |it| this.annotation_as(it, role, item))
        };
        deeper(|| match node.kind() {
            Syntax::TypeIdentifier if node.text() == "_" => self.builder.add(Expr::TypeOf(item)),
            Syntax::TypeIdentifier | Syntax::Identifier if node.text() == "Self" => self.this(),
            Syntax::TypeIdentifier
            | Syntax::ScopedTypeIdentifier
            | Syntax::Identifier
            | Syntax::ScopedIdentifier
            | Syntax::PrimitiveType => self.path(node, Namespaces::TYPE, role, None),
            Syntax::GenericType | Syntax::GenericTypeWithTurbofish => {
                let base = inner(self, Field::Type);
                self.applied(base, node.field(Field::TypeArguments), item)
            }
            Syntax::ReferenceType | Syntax::PointerType | Syntax::HigherRankedTraitBound => {
                inner(self, Field::Type)
            }
            Syntax::AbstractType | Syntax::DynamicType => inner(self, Field::Trait),
            Syntax::ArrayType => {
                self.optional_value(node.field(Field::Length));
                let (slice, element) = (self.builder.builtin("__Slice"), inner(self, Field::Element));
                self.builder.apply(slice, &[element])
            }
            Syntax::TupleType => match node.first().filter(|_| !node.has(Syntax::Comma)) {
                Some(parenthesized) => self.annotation_as(parenthesized, role, item),
                None => {
                    let parts: Vec<ExprId> = node.children().map(|part| self.annotation(part)).collect();
                    let parts = self.builder.expressions(parts);
                    self.builder.add(Expr::Tuple(parts))
                }
            },
            Syntax::BoundedType | Syntax::TraitBounds => {
                let bounds = self.bounds(Some(node), role);
                let bounds = self.builder.expressions(bounds);
                self.builder.add(Expr::Intersection(bounds))
            }
            Syntax::FunctionType => self.function_type(node),
            Syntax::BracketedType => node.first().map_or(ExprId::UNKNOWN, |it| self.annotation(it)),
            Syntax::QualifiedType => {
                inner(self, Field::Alias);
                inner(self, Field::Type)
            }
            Syntax::MacroInvocation => self.type_macro(node),
            Syntax::UnitType | Syntax::NeverType => ExprId::NULL,
            _ => {
                self.value(node);
                ExprId::UNKNOWN
            }
        })
    }

    /// The type `Self`, or a value of it.
    pub(super) fn this(&mut self) -> ExprId {
        self.owner.map_or(ExprId::UNKNOWN, |owner| self.builder.add(Expr::This(owner)))
    }

    /// `base` with the type arguments in `list`.
    pub(super) fn applied(&mut self, base: ExprId, list: Option<Node<'_>>, item: ExprId) -> ExprId {
        let facts = self.builder.facts();
        let name = facts.last_name(base).map_or("", |name| &facts[name]);
        let (is_fallible, is_map) = (matches!(name, "Result" | "Option"), name.ends_with("Map"));
        let mut arguments: Vec<Argument> = Vec::new();
        for node in list.into_iter().flat_map(Node::children).filter(|it| it.kind() != Syntax::Lifetime) {
            // Collecting into a result unwraps each item, and into a map splits it.
            let item = match arguments.len() {
                0 if is_fallible => self.implied(item, "__try", &[]),
                position @ (0 | 1) if is_map => self.part(item, position as i16),
                0 => item,
                _ => ExprId::UNKNOWN,
            };
            arguments.push(match node.field(Field::Name).filter(|_| node.kind() == Syntax::TypeBinding) {
                Some(name) => {
                    let associated = self.builder.member(base, word(name).0, Namespaces::TYPE);
                    self.refer(name, Role::Type, associated, None);
                    let value = self.optional_type(node.field(Field::Type)).unwrap_or(ExprId::UNKNOWN);
                    Argument { kind: ArgumentKind::Named(self.builder.intern(word(name).0)), value }
                }
                None => self.annotation_as(node, Role::Type, item).into(),
            });
        }
        if arguments.is_empty() {
            return base;
        }
        let arguments = self.builder.arguments(arguments);
        self.builder.add(Expr::Apply { base, arguments })
    }

    /// The traits in `A + B + 'a`.
    pub(super) fn bounds(&mut self, list: Option<Node<'_>>, role: Role) -> Vec<ExprId> {
        let mut bounds = Vec::new();
        for node in list.into_iter().flat_map(Node::children) {
            match node.kind() {
                Syntax::Lifetime | Syntax::Other => {}
                Syntax::BoundedType => bounds.extend(deeper(|| self.bounds(Some(node), role))),
                _ => {
                    let bound = self.annotation_as(node, role, ExprId::UNKNOWN);
                    bounds.extend((!MARKERS.contains(&node.text())).then_some(bound));
                }
            }
        }
        bounds
    }

    pub(super) fn add_bases(&mut self, id: DefId, more: impl IntoIterator<Item = ExprId>) {
        let mut bases = self.builder.facts()[self.builder[id].bases].to_vec();
        bases.extend(more);
        self.builder[id].bases = self.builder.expressions(bases);
    }

    /// Opens the header scope of `owner` with the type parameters and the `where` clause of its `item`.
    pub(super) fn generics(&mut self, item: Node<'_>, owner: DefId) {
        let header = self.builder.enter(ScopeKind::Header, Some(owner));
        let mut parameters = Vec::new();
        for node in item.field(Field::TypeParameters).into_iter().flat_map(Node::children) {
            let name = node
                .field(Field::Name)
                .filter(|_| matches!(node.kind(), Syntax::TypeParameter | Syntax::ConstParameter));
            parameters.extend(name.map(|name| {
                (node, self.define(header, name, Kind::TypeParameter, Namespaces::TYPE | Namespaces::VALUE))
            }));
        }
        self.builder[owner].type_parameters = self.builder.definitions(parameters.iter().map(|&(_, id)| id));
        for (node, id) in parameters {
            let bounds = self.bounds(node.field(Field::Bounds), Role::Type);
            self.add_bases(id, bounds);
            self.optional_type(node.field(Field::Type));
            self.builder[id].declared = self.optional_type(node.field(Field::DefaultType));
        }
        for predicate in item.child(Syntax::WhereClause).into_iter().flat_map(Node::children) {
            let subject = predicate
                .field(Field::Left)
                .filter(|it| it.kind() != Syntax::Lifetime)
                .map(|it| self.annotation(it));
            let bounds = self.bounds(predicate.field(Field::Bounds), Role::Type);
            if let Some(Expr::Name { name, scope, .. }) = subject.map(|it| self.builder.facts()[it])
                && let Some(id) = self
                    .builder
                    .binding(scope, name)
                    .filter(|&id| self.builder[id].kind == Kind::TypeParameter)
            {
                self.add_bases(id, bounds);
            }
        }
    }
}
