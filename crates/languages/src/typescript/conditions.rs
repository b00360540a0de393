//! Tests that narrow the type of a variable.

use crowfly_facts::{Expr, ExprId, FlowState, Test};
use oxc_ast::ast::{self, BinaryOperator, Expression, LogicalOperator, UnaryOperator};

use super::expected::Expected;
use super::lowering::Lowering;
use crate::syntax::deeper;

/// One side of a comparison.
#[derive(Clone, Copy)]
pub(super) enum Comparand {
    Value(ExprId),
    TypeOf(ExprId),
}

impl Lowering<'_> {
    /// Lowers a condition. Flow goes on where it is true; the result is the state where it is false.
    pub(super) fn branch(&mut self, condition: &Expression) -> FlowState {
        self.test(condition, Expected::Nothing).1
    }

    /// Like [`Self::branch`], and also gives the condition's value.
    pub(super) fn test(&mut self, condition: &Expression, expected: Expected) -> (ExprId, FlowState) {
        deeper(|| match condition {
            Expression::ParenthesizedExpression(it) if !self.is_jsdoc_cast(it) => {
                self.test(&it.expression, expected)
            }
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                let when_false = self.branch(&it.argument);
                (self.primitive("Boolean"), self.builder.set_flow_state(when_false))
            }
            Expression::LogicalExpression(it) => self.logical(it, expected),
            Expression::BinaryExpression(it) if is_test(it.operator) => {
                (self.primitive("Boolean"), self.comparison(it))
            }
            _ => {
                let value = self.expression(condition, expected);
                (value, self.truthiness(value))
            }
        })
    }

    fn logical(&mut self, logical: &ast::LogicalExpression, expected: Expected) -> (ExprId, FlowState) {
        if logical.operator == LogicalOperator::And {
            let left_false = self.branch(&logical.left);
            let (value, right_false) = self.test(&logical.right, expected);
            let both_true = self.builder.set_flow_state(right_false);
            self.builder.merge_flow(left_false);
            return (value, self.builder.set_flow_state(both_true));
        }
        let (left, left_false) = self.test(&logical.left, expected);
        let left_true = self.builder.set_flow_state(left_false);
        let (right, both_false) = self.test(&logical.right, expected);
        self.builder.merge_flow(left_true);
        (self.builder.union([left, right]), both_false)
    }

    fn comparison(&mut self, binary: &ast::BinaryExpression) -> FlowState {
        let (left, right) = (self.comparand(&binary.left), self.comparand(&binary.right));
        let when_unequal = match (binary.operator, left, right) {
            (BinaryOperator::Instanceof, Comparand::Value(subject), Comparand::Value(class)) => {
                let class = self.without_flow(class);
                return self.split(subject, Test::Is(class));
            }
            (BinaryOperator::In, Comparand::Value(key), Comparand::Value(subject)) => {
                let Expr::Literal { text, .. } = self.expr(key) else { return self.builder.flow_state() };
                return self.split(subject, Test::Has(text));
            }
            (_, Comparand::Value(value), subject) if matches!(self.expr(value), Expr::Literal { .. }) => {
                self.branch_on_equality(subject, value)
            }
            (_, subject, Comparand::Value(value)) => self.branch_on_equality(subject, value),
            _ => self.builder.flow_state(),
        };
        match binary.operator {
            BinaryOperator::Inequality | BinaryOperator::StrictInequality => {
                self.builder.set_flow_state(when_unequal)
            }
            _ => when_unequal,
        }
    }

    pub(super) fn comparand(&mut self, side: &Expression) -> Comparand {
        match side.without_parentheses() {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::Typeof => {
                Comparand::TypeOf(self.value(&it.argument))
            }
            _ => Comparand::Value(self.value(side)),
        }
    }

    /// Flow goes on where `subject` equals `value`; the result is the state where it does not.
    pub(super) fn branch_on_equality(&mut self, subject: Comparand, value: ExprId) -> FlowState {
        match (subject, self.expr(value)) {
            (Comparand::TypeOf(subject), Expr::Literal { text, .. }) => {
                if let Some(class) = class_for_typeof(&self.builder.facts()[text]) {
                    let class = self.builder.builtin(class);
                    return self.split(subject, Test::Is(class));
                }
            }
            (
                Comparand::Value(subject),
                Expr::Literal { .. } | Expr::Member { .. } | Expr::Name { .. } | Expr::Null,
            ) => {
                if let Expr::Member { base, name, .. } = self.expr(self.without_flow(subject)) {
                    return self.split(base, Test::Equals(name, value));
                }
            }
            _ => {}
        }
        self.builder.flow_state()
    }

    fn truthiness(&mut self, value: ExprId) -> FlowState {
        match self.expr(self.without_flow(value)) {
            Expr::Member { base, name, .. } if !self.is_javascript => {
                let truth = self.literal("Boolean", "true");
                self.split(base, Test::Equals(name, truth))
            }
            _ => match self.guarded_by(value) {
                Some(subject) => self.split(subject, Test::Guard(value)),
                None => self.builder.flow_state(),
            },
        }
    }

    /// What a call could be a type guard for: its first argument, or else its receiver.
    fn guarded_by(&self, call: ExprId) -> Option<ExprId> {
        let Expr::Call { callee, arguments } = self.expr(call) else { return None };
        match (self.builder.facts()[arguments].first(), self.expr(callee)) {
            (Some(first), _) => Some(first.value),
            (None, Expr::Member { base, .. }) => Some(base),
            _ => None,
        }
    }

    /// A call on its own line narrows only if it asserts. Which functions do is not known here, so
    /// only those named for it are followed up.
    pub(super) fn expression_statement(&mut self, expression: &Expression) {
        let value = self.value(expression);
        if let Expression::CallExpression(call) = expression
            && call.callee_name().is_some_and(|name| name.starts_with("assert"))
            && let Some(subject) = self.guarded_by(value)
        {
            self.builder.narrow(subject, Test::Guard(value), true);
        }
    }

    fn split(&mut self, subject: ExprId, test: Test) -> FlowState {
        // `a[key]` is tracked as the member that is named after its key.
        let subject = match self.expr(subject) {
            Expr::FirstKnown(parts) => self.builder.facts()[parts].last().copied().unwrap_or(subject),
            _ => subject,
        };
        let before = self.builder.flow_state();
        self.builder.narrow(subject, test, false);
        let when_false = self.builder.set_flow_state(before);
        self.builder.narrow(subject, test, true);
        when_false
    }
}

fn is_test(operator: BinaryOperator) -> bool {
    operator.is_equality() || matches!(operator, BinaryOperator::Instanceof | BinaryOperator::In)
}

fn class_for_typeof(name: &str) -> Option<&'static str> {
    let classes = ["String", "Number", "Boolean", "Function", "Symbol", "BigInt"];
    classes.into_iter().find(|class| class.eq_ignore_ascii_case(name))
}
