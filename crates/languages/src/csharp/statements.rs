//! Statements.

use crowfly_facts::{Expr, ExprId, Kind, Namespaces, Role};

use super::expressions::operands;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::{Expected, FrontEnd};

impl<'t> Lowering<'t> {
    pub(super) fn statement(&mut self, node: Node<'t>) {
        use Syntax::*;
        match node.kind() {
            Block | ForStatement | WhileStatement | DoStatement | FixedStatement | CatchClause => {
                self.in_block(None, |this| this.children(node));
            }
            UsingStatement => self.in_block(None, |this| this.resources(node)),
            LocalDeclarationStatement if node.has(Using) => self.resources(node),
            VariableDeclaration => _ = self.locals(node),
            CatchDeclaration => _ = self.declaration(node, ExprId::UNKNOWN),
            ForeachStatement => self.in_block(None, |this| this.foreach(node)),
            SwitchStatement => self.switch(node),
            ReturnStatement => self.result(node),
            YieldStatement => {
                let expected = match self.returns.expected {
                    Expected::Type(sequence) => Expected::Type(self.first_type_argument(sequence)),
                    _ => Expected::Anything,
                };
                self.operand(node, expected);
            }
            LabeledStatement => node.children().for_each(|child| match child.kind() {
                Identifier => _ = self.define_in(self.out.scope, child, Kind::Variable, Namespaces::LABEL),
                _ => self.visit(child),
            }),
            GotoStatement | BreakStatement | ContinueStatement if !node.has(Case) => {
                node.children_of(Identifier)
                    .for_each(|it| _ = self.mention(None, it, Namespaces::LABEL, Role::Read));
            }
            _ => _ = self.expression(node, Expected::Nothing),
        }
    }

    /// `return value` or `=> value`.
    pub(super) fn result(&mut self, node: Node<'t>) {
        if operands(node).next().is_some() {
            let value = self.operand(node, self.returns.expected);
            self.returns.values.push(value);
        }
    }

    /// Defines the variables of a declaration, and gives the first as a value.
    pub(super) fn locals(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (declared, mut first) = (self.declared_type(node), None);
        for declarator in node.children_of(Syntax::VariableDeclarator) {
            let id = declarator.field(Field::Name).map(|name| self.local(name, declared, None));
            first = first.or(id);
            for value in operands(declarator).filter(|it| it.role() != Some(Field::Name)) {
                id.into_iter().for_each(|id| self.record_initialiser(id, value));
                let value = self.expression(value, declared.map_or(Expected::Anything, Expected::Type));
                id.into_iter().for_each(|id| self.out[id].value = Some(value));
            }
        }
        first.map(|id| self.out.add(Expr::Definition(id)))
    }

    fn foreach(&mut self, node: Node<'t>) {
        let collection = self.expression_in(node, Field::Right, Expected::Anything);
        self.enumerate(collection, node);
        let element = match node.has(Syntax::Await) {
            true => self.operate("AwaitedElement", &[collection]),
            false => self.element_of(node, collection),
        };
        let declared = self.declared_type(node);
        match node.field(Field::Left) {
            Some(name) if name.kind() == Syntax::Identifier => _ = self.local(name, declared, Some(element)),
            left => left.into_iter().for_each(|it| self.deconstruct(it, element)),
        }
        node.fields(Field::Body).for_each(|body| self.visit(body));
    }

    /// The sections share one scope. A pattern's variable hides that of an earlier section.
    fn switch(&mut self, node: Node<'t>) {
        let subject = self.expression_in(node, Field::Value, Expected::Anything);
        self.in_block(None, |this| {
            for section in node.fields(Field::Body).flat_map(Node::children) {
                let mut parts = section.children();
                if section.has(Syntax::Case) {
                    parts.next().into_iter().for_each(|label| this.pattern(label, subject));
                }
                parts.for_each(|it| this.visit(it));
            }
        });
    }
}
