//! Tests that narrow the type of a variable.

use crowfly_facts::{DefId, Expr, ExprId, FlowState, Kind, Role, Test};
use oxc_ast::ast::{self, BinaryOperator, Expression, LogicalOperator, UnaryOperator};

use super::lowering::Lowering;
use crate::kit::Expected;
use crate::syntax::deeper;

/// One side of a comparison.
#[derive(Clone, Copy)]
pub(super) enum Comparand {
    Value(ExprId),
    TypeOf(ExprId),
}

/// What a condition says about a value when it is true.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    subject: ExprId,
    test: Test,
    holds: bool,
}

impl Condition {
    fn new(subject: ExprId, test: Test) -> Self {
        Self { subject, test, holds: true }
    }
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
                (self.builder.primitive("Boolean"), self.builder.set_flow_state(when_false))
            }
            Expression::LogicalExpression(it) => self.logical(it, expected),
            Expression::BinaryExpression(it) if is_test(it.operator) => {
                let condition = self.comparison(it);
                (self.builder.primitive("Boolean"), self.split(condition))
            }
            _ => {
                let value = self.expression(condition, expected);
                let condition = self.truth(value);
                (value, self.split(condition))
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

    /// Lowers a comparison whose outcome is kept for later: `const isGroup = shape instanceof Group`.
    pub(super) fn stored_comparison(&mut self, binary: &ast::BinaryExpression) -> ExprId {
        let Some(condition) = self.comparison(binary) else { return self.builder.primitive("Boolean") };
        let outcome = self.builder.literal("Boolean", "");
        self.conditions.insert(outcome, condition);
        outcome
    }

    fn comparison(&mut self, binary: &ast::BinaryExpression) -> Option<Condition> {
        let (left, right) = (self.comparand(&binary.left), self.comparand(&binary.right));
        let condition = match (binary.operator, left, right) {
            (BinaryOperator::Instanceof, Comparand::Value(subject), Comparand::Value(class)) => {
                Condition::new(subject, Test::Is(self.without_flow(class)))
            }
            (BinaryOperator::In, Comparand::Value(key), Comparand::Value(subject)) => {
                if let Expression::StringLiteral(key) = &binary.left {
                    self.refer_to_key(subject, key, Role::Read);
                }
                let Expr::Literal { text, .. } = self.expr(key) else { return None };
                Condition::new(subject, Test::Has(text))
            }
            (_, Comparand::Value(value), subject) if matches!(self.expr(value), Expr::Literal { .. }) => {
                self.equality(subject, value)?
            }
            (_, subject, Comparand::Value(value)) => self.equality(subject, value)?,
            _ => return None,
        };
        let is_negated =
            matches!(binary.operator, BinaryOperator::Inequality | BinaryOperator::StrictInequality);
        Some(Condition { holds: !is_negated, ..condition })
    }

    pub(super) fn comparand(&mut self, side: &Expression) -> Comparand {
        match side.without_parentheses() {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::Typeof => {
                Comparand::TypeOf(self.value(&it.argument))
            }
            _ => Comparand::Value(self.value(side)),
        }
    }

    /// What it says that `subject` equals `value`.
    pub(super) fn equality(&mut self, subject: Comparand, value: ExprId) -> Option<Condition> {
        match (subject, self.expr(value)) {
            (Comparand::TypeOf(subject), Expr::Literal { text, .. }) => {
                let class = class_for_typeof(&self.builder.facts()[text])?;
                Some(Condition::new(subject, Test::Is(self.builder.builtin(class))))
            }
            (
                Comparand::Value(subject),
                Expr::Literal { .. } | Expr::Member { .. } | Expr::Name { .. } | Expr::Null,
            ) => {
                let Expr::Member { base, name, .. } = self.expr(self.through_constant(subject)) else {
                    return None;
                };
                Some(Condition::new(base, Test::Equals(name, value)))
            }
            _ => None,
        }
    }

    /// What it says that `value` is true.
    fn truth(&mut self, value: ExprId) -> Option<Condition> {
        let value = self.through_constant(value);
        match self.expr(value) {
            Expr::Member { base, name, .. } if !self.is_javascript => {
                Some(Condition::new(base, Test::Equals(name, self.literal("Boolean", "true"))))
            }
            Expr::Call { .. } => Some(Condition::new(self.guarded_by(value)?, Test::Guard(value))),
            _ => self.conditions.get(&value).copied(),
        }
    }

    /// A test of a constant is a test of what it was set to.
    fn through_constant(&self, value: ExprId) -> ExprId {
        let value = self.without_flow(value);
        let Expr::Name { name, scope, .. } = self.expr(value) else { return value };
        let constant = self.builder.binding(scope, name).map(|id| &self.builder[id]);
        let initial = constant.filter(|it| it.kind == Kind::Constant).and_then(|it| it.value);
        initial.map_or(value, |initial| self.without_flow(initial))
    }

    /// The class that a function tests its first parameter for, if that is all that it returns.
    pub(super) fn implied_guard(&self, function: DefId) -> Option<ExprId> {
        let [outcome] = self.frame.returns[..] else { return None };
        let Condition { subject, test: Test::Is(class), holds: true } = *self.conditions.get(&outcome)?
        else {
            return None;
        };
        self.is_first_parameter(subject, function).then_some(class)
    }

    /// The type of a function's first parameter where the one test that it returns is true.
    pub(super) fn inferred_predicate(&mut self, function: DefId) -> Option<ExprId> {
        let [outcome] = self.frame.returns[..] else { return None };
        let Condition { subject, test, holds } = match self.expr(outcome) {
            Expr::Call { arguments, .. } => {
                Condition::new(self.builder.facts()[arguments].first()?.value, Test::Guard(outcome))
            }
            _ => *self.conditions.get(&outcome)?,
        };
        if !self.is_first_parameter(subject, function) {
            return None;
        }
        let is_generic = !self.builder[function].type_parameters.is_empty();
        let base = if is_generic && matches!(test, Test::Guard(_)) { ExprId::UNKNOWN } else { subject };
        let narrowed = self.builder.add(Expr::Narrow { base, test, holds });
        Some(self.type_of(narrowed))
    }

    fn is_first_parameter(&self, value: ExprId, function: DefId) -> bool {
        let Expr::Name { name, scope, .. } = self.expr(value) else { return false };
        let first = self.builder.facts()[self.builder[function].parameters].first().copied();
        first.is_some() && self.builder.binding(scope, name) == first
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

    /// Flow goes on where the condition is true; the result is the state where it is false.
    pub(super) fn split(&mut self, condition: Option<Condition>) -> FlowState {
        let before = self.builder.flow_state();
        let Some(Condition { subject, test, holds }) = condition else { return before };
        // `a[key]` is tracked as the member that is named after its key.
        let subject = match self.expr(subject) {
            Expr::FirstKnown(parts) => self.builder.facts()[parts].last().copied().unwrap_or(subject),
            _ => subject,
        };
        self.builder.narrow(subject, test, !holds);
        let when_false = self.builder.set_flow_state(before);
        self.builder.narrow(subject, test, holds);
        when_false
    }
}

pub(super) fn is_test(operator: BinaryOperator) -> bool {
    operator.is_equality() || matches!(operator, BinaryOperator::Instanceof | BinaryOperator::In)
}

fn class_for_typeof(name: &str) -> Option<&'static str> {
    let classes = ["String", "Number", "Boolean", "Function", "Symbol", "BigInt"];
    classes.into_iter().find(|class| class.eq_ignore_ascii_case(name))
}
