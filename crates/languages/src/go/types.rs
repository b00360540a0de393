//! Type expressions, type parameters, and the members of structs and interfaces.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    pub(super) fn type_expression(&mut self, node: Node<'t>, role: Role) -> ExprId {
        deeper(|| match node.kind() {
            Syntax::TypeIdentifier | Syntax::Identifier | Syntax::PackageIdentifier => {
                self.name(node, Namespaces::TYPE, role)
            }
            Syntax::QualifiedType => {
                let package = self.type_in(node, Field::Package);
                let Some(name) = node.field(Field::Name) else { return ExprId::UNKNOWN };
                self.selected(package, name, Namespaces::TYPE, role, None)
            }
            Syntax::GenericType => {
                let base =
                    node.field(Field::Type).map_or(ExprId::UNKNOWN, |it| self.type_expression(it, role));
                let list = node.fields(Field::TypeArguments).flat_map(Node::children);
                let arguments: Vec<_> = list.map(|it| self.type_expression(it, Role::Type)).collect();
                self.out.apply(base, &arguments)
            }
            Syntax::PointerType
            | Syntax::ParenthesizedType
            | Syntax::NegatedType
            | Syntax::TypeElem
            | Syntax::TypeConstraint => {
                let role = if node.children().nth(1).is_some() { Role::Type } else { role };
                let terms: Vec<_> = node.children().map(|it| self.type_expression(it, role)).collect();
                self.out.union(terms)
            }
            Syntax::SliceType | Syntax::ArrayType | Syntax::ImplicitLengthArrayType => {
                node.fields(Field::Length).for_each(|length| self.visit(length));
                let element = self.type_in(node, Field::Element);
                self.container("__Slice", &[element])
            }
            Syntax::MapType => {
                let parts = [Field::Key, Field::Value].map(|part| self.type_in(node, part));
                self.container("__Map", &parts)
            }
            Syntax::ChannelType => {
                let element = self.type_in(node, Field::Value);
                self.container("__Channel", &[element])
            }
            Syntax::InterfaceType if node.first().is_none() => self.out.builtin("any"),
            Syntax::StructType | Syntax::InterfaceType => {
                let kind = if node.kind() == Syntax::StructType { Kind::Struct } else { Kind::Interface };
                let id = self.out.define_unnamed("", kind, node.span());
                self.members(id, node);
                self.out.add(Expr::Definition(id))
            }
            Syntax::FunctionType => self.unnamed_function(node),
            _ => self.operand(node, role, None),
        })
    }

    /// The type in a field of `node`.
    pub(super) fn type_in(&mut self, node: Node<'t>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |child| self.type_expression(child, Role::Type))
    }

    pub(super) fn container(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let class = self.out.builtin(name);
        self.out.apply(class, arguments)
    }

    /// Defines the type parameters of a declaration in the current scope.
    pub(super) fn type_parameters(&mut self, owner: DefId, declaration: Node<'t>) {
        let mut parameters = Vec::new();
        for group in declaration.fields(Field::TypeParameters).flat_map(Node::children) {
            let constraint = self.type_in(group, Field::Type);
            let is_open = group
                .field(Field::Type)
                .is_none_or(|it| matches!(it.text(), "any" | "comparable" | "interface{}"));
            let bases = self.out.expressions(Some(constraint).filter(|_| !is_open));
            for name in group.fields(Field::Name) {
                let id = self.define(name, Kind::TypeParameter, Namespaces::TYPE);
                self.out[id].bases = bases;
                parameters.push(id);
            }
        }
        self.out[owner].type_parameters = self.out.definitions(parameters);
    }

    /// Lowers the fields of a struct or the methods of an interface. What it embeds are its bases.
    pub(super) fn members(&mut self, owner: DefId, node: Node<'t>) {
        let list = if node.kind() == Syntax::StructType { node.first().unwrap_or(node) } else { node };
        let mut bases = Vec::new();
        for member in list.children() {
            match member.kind() {
                Syntax::FieldDeclaration => bases.extend(self.field(owner, member)),
                Syntax::MethodElem => self.interface_method(owner, member),
                Syntax::TypeElem if member.children().nth(1).is_none() => {
                    bases.push(self.type_expression(member, Role::Inherit));
                }
                _ => self.visit(member),
            }
        }
        self.out[owner].bases = self.out.expressions(bases);
    }

    /// Gives the field's type if it is embedded.
    fn field(&mut self, owner: DefId, node: Node<'t>) -> Option<ExprId> {
        let written = node.field(Field::Type)?;
        let is_embedded = node.field(Field::Name).is_none();
        let declared = self.type_expression(written, if is_embedded { Role::Inherit } else { Role::Type });
        let implied = type_name(written).filter(|_| is_embedded);
        let tags = self.tags(node);
        for name in node.fields(Field::Name).chain(implied) {
            let id = self.define_member(owner, name, Kind::Field, Namespaces::VALUE);
            self.out.decorate(id, &tags);
            self.out[id].declared = Some(declared);
            self.describe(id, node, written.first().filter(|_| written.kind() == Syntax::StructType));
        }
        is_embedded.then_some(declared)
    }

    fn interface_method(&mut self, owner: DefId, node: Node<'t>) {
        let Some(name) = node.field(Field::Name) else { return self.children(node) };
        let id = self.define_member(owner, name, Kind::Method, Namespaces::METHOD);
        self.out[id].flags |= Flags::ABSTRACT;
        self.describe(id, node, None);
        self.function(id, node, None);
    }
}

/// The word that names a type: `T` in `*p.T[X]`.
pub(super) fn type_name(mut node: Node<'_>) -> Option<Node<'_>> {
    loop {
        node = match node.kind() {
            Syntax::TypeIdentifier => return Some(node),
            Syntax::QualifiedType => node.field(Field::Name)?,
            Syntax::GenericType | Syntax::PointerType | Syntax::ParenthesizedType | Syntax::TypeElem => {
                node.first()?
            }
            _ => return None,
        };
    }
}
