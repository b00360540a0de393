//! Statements and the variables that they declare.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeKind};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::FrontEnd;

impl<'t> Lowering<'t> {
    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            Syntax::IfStatement if node.field(Field::Initializer).is_none() => self.children(node),
            Syntax::Block
            | Syntax::IfStatement
            | Syntax::ForStatement
            | Syntax::ExpressionSwitchStatement
            | Syntax::ExpressionCase
            | Syntax::DefaultCase
            | Syntax::CommunicationCase => self.in_block(None, |this| this.children(node)),
            Syntax::TypeSwitchStatement => self.in_block(None, |this| this.type_switch(node)),
            Syntax::ShortVarDeclaration | Syntax::AssignmentStatement | Syntax::ReceiveStatement => {
                let count = node.fields(Field::Left).flat_map(Node::children).count();
                let values = self.values(node.field(Field::Right), count);
                self.bind(node, &values);
            }
            Syntax::RangeClause => self.range(node),
            Syntax::IncStatement | Syntax::DecStatement => {
                node.children().for_each(|target| _ = self.operand(target, Role::Write, None));
            }
            Syntax::LabelName if node.role() == Some(Field::Label) => {
                let id = self.out.define_in(self.function, node.text(), Kind::Variable, node.start());
                self.out[id].namespaces = Namespaces::LABEL;
            }
            Syntax::LabelName => _ = self.name(node, Namespaces::LABEL, Role::Read),
            _ => _ = self.expression(node),
        }
    }

    /// The values that the right side of an assignment gives to `count` targets.
    pub(super) fn values(&mut self, right: Option<Node<'t>>, count: usize) -> Vec<ExprId> {
        let Some(right) = right else { return Vec::new() };
        let mut values: Vec<ExprId> = match right.kind() {
            Syntax::ExpressionList => right.children().map(|value| self.expression(value)).collect(),
            _ => vec![self.expression(right)],
        };
        if let ([base], 2..) = (&values[..], count) {
            let base = *base;
            // Anything but a call gives its value and whether it had one.
            values = match self.out.facts()[base] {
                Expr::Call { .. } | Expr::FirstKnown(_) => {
                    let part = |index| self.out.add(Expr::Part { base, index, otherwise: ExprId::UNKNOWN });
                    (0..=i16::MAX).take(count).map(part).collect()
                }
                _ => vec![base, ExprId::NULL],
            };
        }
        values
    }

    /// Declares or assigns the left side of a statement. `:=` assigns what its own scope already has.
    fn bind(&mut self, statement: Node<'t>, values: &[ExprId]) {
        let declares = statement.has(Syntax::Declare);
        let lists = statement.fields(Field::Right).filter(|it| it.kind() == Syntax::ExpressionList);
        let mut written = lists.flat_map(Node::children);
        for (position, target) in statement.fields(Field::Left).flat_map(Node::children).enumerate() {
            let value = written.next();
            if declares && target.kind() == Syntax::Identifier && !self.is_declared_here(target) {
                let id = self.variable(target, Kind::Variable, values.get(position).copied());
                value.into_iter().for_each(|value| self.record_initialiser(id, value));
            } else {
                self.operand(target, Role::Write, None);
            }
        }
    }

    fn is_declared_here(&mut self, token: Node<'t>) -> bool {
        let name = self.out.intern(token.text());
        let known = self.out.binding_in(self.out.scope, name);
        token.text() == "_" || known.is_some_and(|id| self.out[id].namespaces != Namespaces::LABEL)
    }

    /// A function that is ranged over passes the loop's variables to its callback.
    fn range(&mut self, node: Node<'t>) {
        let subject = self.expression_in(node, Field::Right);
        let callback = self.out.add(Expr::ParameterType { function: subject, index: 0 });
        let values = [("__key", 0), ("__element", 1)].map(|(member, index)| {
            let stored = self.out.member(subject, member, Namespaces::VALUE);
            let yielded = self.out.add(Expr::ParameterType { function: callback, index });
            self.out.first_known([yielded, stored])
        });
        self.bind(node, &values);
    }

    /// In a clause with one type, the switch's variable has that type.
    fn type_switch(&mut self, node: Node<'t>) {
        node.fields(Field::Initializer).for_each(|initializer| self.visit(initializer));
        let subject = self.expression_in(node, Field::Value);
        self.out.enter(ScopeKind::Block, None);
        let alias = node.field(Field::Alias).and_then(Node::first);
        let shared = alias.map(|alias| self.variable(alias, Kind::Variable, Some(subject)));
        for clause in node.children().filter(|child| child.role().is_none()) {
            self.in_block(None, |this| {
                let types: Vec<_> = clause.fields(Field::Type).collect();
                let lowered: Vec<_> = types.iter().map(|&it| this.type_expression(it, Role::Type)).collect();
                if let (Some(alias), [only]) = (alias, &lowered[..])
                    && types[0].text() != "nil"
                {
                    let narrowed = this.variable(alias, Kind::Variable, None);
                    this.out[narrowed].declared = Some(*only);
                    this.out[narrowed].flags |= Flags::UNSPELLED;
                    this.out[narrowed].stands_for = shared;
                }
                clause.children().filter(|child| child.role().is_none()).for_each(|child| this.visit(child));
            });
        }
    }
}
