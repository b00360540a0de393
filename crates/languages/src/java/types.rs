//! Type expressions and type parameters.

use crowfly_facts::{DefId, Expr, ExprId, Kind, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    pub(super) fn type_expression(&mut self, node: Node<'t>, role: Role) -> ExprId {
        self.called_type(node, role, None)
    }

    /// A type whose last word is the callee of `call`.
    pub(super) fn called_type(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> ExprId {
        deeper(|| match node.kind() {
            Syntax::TypeIdentifier | Syntax::Identifier => {
                let name = self.out.name(node.text(), Namespaces::TYPE);
                self.refer(node, role, name, call);
                name
            }
            Syntax::ScopedTypeIdentifier | Syntax::ScopedIdentifier | Syntax::FieldAccess => {
                self.qualified_type(node, role, call)
            }
            Syntax::GenericType => {
                let base = node.first().map_or(ExprId::UNKNOWN, |base| self.called_type(base, role, call));
                self.with_type_arguments(base, node.child(Syntax::TypeArguments))
            }
            Syntax::ArrayType => {
                let element = self.type_in(node, Field::Element);
                self.with_dimensions(element, node)
            }
            Syntax::AnnotatedType | Syntax::Wildcard => {
                let mut inner = ExprId::UNKNOWN;
                for child in node.children().filter(|child| child.kind() != Syntax::Super) {
                    inner = self.called_type(child, role, call);
                }
                if node.children().all(is_annotation) { ExprId::UNKNOWN } else { inner }
            }
            Syntax::IntegralType | Syntax::FloatingPointType | Syntax::BooleanType => {
                self.out.builtin(node.text())
            }
            Syntax::VoidType => ExprId::NULL,
            Syntax::Annotation | Syntax::MarkerAnnotation => {
                self.annotation(node);
                ExprId::UNKNOWN
            }
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        })
    }

    /// The type in a field of `node`.
    pub(super) fn type_in(&mut self, node: Node<'t>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |child| self.type_expression(child, Role::Type))
    }

    /// The types among the children of `list`.
    pub(super) fn types(&mut self, list: Node<'t>, role: Role) -> Vec<ExprId> {
        list.children().map(|child| self.type_expression(child, role)).collect()
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, arguments: Option<Node<'t>>) -> ExprId {
        let arguments = arguments.map(|list| self.types(list, Role::Type)).unwrap_or_default();
        // With nothing but `?`, the arguments are their bounds, as those of a raw type are.
        if arguments.iter().all(|&it| it == ExprId::UNKNOWN) {
            base
        } else {
            self.out.apply(base, &arguments)
        }
    }

    pub(super) fn array_of(&mut self, element: ExprId) -> ExprId {
        let array = self.out.builtin("$Array");
        self.out.apply(array, &[element])
    }

    /// `element` in one array for each pair of brackets that `node` has.
    pub(super) fn with_dimensions(&mut self, mut element: ExprId, node: Node<'t>) -> ExprId {
        for dimensions in node.fields(Field::Dimensions) {
            self.children(dimensions);
            let count = match dimensions.kind() {
                Syntax::DimensionsExpr => 1,
                _ => dimensions.text().matches('[').count(),
            };
            element = (0..count).fold(element, |inner, _| self.array_of(inner));
        }
        element
    }

    /// Defines the type parameters of a declaration in the current scope.
    pub(super) fn type_parameters(&mut self, owner: DefId, declaration: Node<'t>) {
        let Some(list) = declaration.field(Field::TypeParameters) else { return };
        let parameters: Vec<DefId> = list.children().filter_map(|it| self.type_parameter(it)).collect();
        self.out[owner].type_parameters = self.out.definitions(parameters);
    }

    fn type_parameter(&mut self, node: Node<'t>) -> Option<DefId> {
        self.annotations(node);
        let id = self.define(node.child(Syntax::TypeIdentifier)?, Kind::TypeParameter, Namespaces::TYPE);
        let bounds = node.child(Syntax::TypeBound).map(|it| self.types(it, Role::Type)).unwrap_or_default();
        self.out[id].bases = self.out.expressions(bounds);
        Some(id)
    }

    fn qualified_type(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> ExprId {
        let (Some(qualifier), Some(word)) = (node.first(), node.children().last()) else {
            return ExprId::UNKNOWN;
        };
        self.annotations(node);
        let mut base = self.type_expression(qualifier, Role::Type);
        if let Expr::Apply { base: raw, .. } = self.out.facts()[base] {
            base = raw;
        }
        let member = self.out.member(base, word.text(), Namespaces::TYPE);
        self.refer(word, role, member, call);
        member
    }
}

pub(super) fn is_annotation(node: Node<'_>) -> bool {
    matches!(node.kind(), Syntax::Annotation | Syntax::MarkerAnnotation)
}

/// Whether a written type is `var`.
pub(super) fn is_inferred(written: Node<'_>) -> bool {
    written.text() == "var"
}
