//! Patterns and deconstruction.

use crowfly_facts::{Expr, ExprId, Role};

use super::expressions::operands;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::{QUALIFIER, VALUE};
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

/// The unspelled member that gives one of the values that a type deconstructs into.
pub(super) fn part_name(index: usize) -> String {
    format!("__Part{index}")
}

impl<'t> Lowering<'t> {
    /// `subject is pattern`.
    pub(super) fn test(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = operands(node);
        let subject = parts.next().map_or(ExprId::UNKNOWN, |it| self.expression(it, Expected::Anything));
        parts.for_each(|it| self.pattern(it, subject));
        self.out.primitive("Boolean")
    }

    pub(super) fn switch_expression(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let mut parts = operands(node);
        let subject = parts.next().map_or(ExprId::UNKNOWN, |it| self.expression(it, Expected::Anything));
        let mut values = Vec::new();
        for arm in parts {
            self.in_block(None, |this| {
                let mut parts = operands(arm);
                parts.next().into_iter().for_each(|it| this.pattern(it, subject));
                values.extend(parts.map(|it| this.expression(it, expected)).last());
            });
        }
        self.out.union(values)
    }

    pub(super) fn pattern(&mut self, node: Node<'t>, subject: ExprId) {
        use Syntax::*;
        deeper(|| match node.kind() {
            DeclarationPattern | VarPattern | RecursivePattern | ListPattern => {
                self.declaration(node, subject);
            }
            ConstantPattern | TypePattern | NegatedPattern | ParenthesizedPattern | AndPattern
            | OrPattern | SlicePattern => node.children().for_each(|it| self.pattern(it, subject)),
            Identifier | GenericName | MemberAccessExpression => {
                self.variable(
                    node,
                    QUALIFIER,
                    if node.kind() == MemberAccessExpression { Role::Read } else { Role::Type },
                );
            }
            // The grammar reads a positional pattern of constants as a tuple.
            TupleExpression => {
                self.take_apart(subject, node);
                self.visit(node);
            }
            _ => self.visit(node),
        });
    }

    /// An optional type, clauses that look into the value, and names for it or its parts. Gives the
    /// value if the type is written.
    pub(super) fn declaration(&mut self, node: Node<'t>, subject: ExprId) -> ExprId {
        let declared = self.declared_type(node);
        let typed = declared.map(|it| self.out.add(Expr::Instance(it)));
        let value = typed.unwrap_or(subject);
        for child in node.children().filter(|it| it.role() != Some(Field::Type)) {
            match child.kind() {
                Syntax::Identifier | Syntax::ParenthesizedVariableDesignation => self.designate(child, value),
                Syntax::PropertyPatternClause => {
                    child.children().for_each(|it| self.subpattern(it, value, None))
                }
                Syntax::PositionalPatternClause => {
                    self.take_apart(value, child);
                    child
                        .children()
                        .enumerate()
                        .for_each(|(index, it)| self.subpattern(it, value, Some(index)));
                }
                _ if node.kind() == Syntax::ListPattern && child.kind() != Syntax::SlicePattern => {
                    let element = self.element_of(node, value);
                    self.pattern(child, element);
                }
                _ => self.pattern(child, value),
            }
        }
        typed.unwrap_or(ExprId::UNKNOWN)
    }

    fn subpattern(&mut self, node: Node<'t>, whole: ExprId, position: Option<usize>) {
        let Some(pattern) = node.children().last() else { return };
        let named = node.first().filter(|&it| it != pattern).map(|it| self.member_path(it, whole));
        let part = position.map(|index| self.part(whole, index)).or(named);
        self.pattern(pattern, part.unwrap_or(ExprId::UNKNOWN));
    }

    /// `Address.City` in `{ Address.City: "Oslo" }`.
    fn member_path(&mut self, node: Node<'t>, whole: ExprId) -> ExprId {
        let base = node.field(Field::Expression).map_or(whole, |it| deeper(|| self.member_path(it, whole)));
        match node.field(Field::Name).unwrap_or(node) {
            name if name.kind() == Syntax::Identifier => self.mention(Some(base), name, VALUE, Role::Read),
            other => self.expression(other, Expected::Anything),
        }
    }

    fn designate(&mut self, node: Node<'t>, value: ExprId) {
        if node.kind() == Syntax::Identifier {
            self.local(node, None, Some(value));
        } else if node.kind() == Syntax::ParenthesizedVariableDesignation {
            self.take_apart(value, node);
        }
        for (index, inner) in node.children().enumerate() {
            let part = self.part(value, index);
            deeper(|| self.designate(inner, part));
        }
    }

    /// The left side of `(var a, b) = value`.
    pub(super) fn deconstruct(&mut self, node: Node<'t>, value: ExprId) {
        match node.kind() {
            Syntax::TupleExpression => {
                self.take_apart(value, node);
                for (index, inner) in node.children().filter_map(|it| it.children().last()).enumerate() {
                    let part = self.part(value, index);
                    deeper(|| self.deconstruct(inner, part));
                }
            }
            Syntax::DeclarationExpression => _ = self.declaration(node, value),
            _ => _ = self.target(node),
        }
    }

    fn part(&mut self, base: ExprId, index: usize) -> ExprId {
        let otherwise = self.out.member(base, &part_name(index), VALUE);
        i16::try_from(index).map_or(otherwise, |index| self.out.add(Expr::Part { base, index, otherwise }))
    }
}
