//! Conditions, and what they say of the variables that they test.

use crowfly_facts::{ExprId, FlowState, Namespaces, Role, Test};
use php_ast::{Arg, BinaryOp, ExprKind, MatchExpr, TernaryExpr, UnaryPrefixOp};

use super::lowering::Lowering;
use super::names::Path;
use super::{Expression, Name};

impl<'a> Lowering<'a> {
    /// Lowers a condition. The flow goes on as if it held. Gives the state in which it does not.
    pub(super) fn condition(&mut self, node: &'a Expression<'a>) -> FlowState {
        self.deeper(|this| this.condition_step(node))
    }

    fn condition_step(&mut self, node: &'a Expression<'a>) -> FlowState {
        match &node.kind {
            ExprKind::Parenthesized(inner) => self.condition(inner),
            ExprKind::UnaryPrefix(unary) if unary.op == UnaryPrefixOp::BooleanNot => {
                self.negation(unary.operand)
            }
            ExprKind::Binary(binary) => match (binary.op, &binary.left.kind, &binary.right.kind) {
                (BinaryOp::BooleanAnd | BinaryOp::LogicalAnd, ..) => {
                    let (first, second) = (self.condition(binary.left), self.condition(binary.right));
                    let holding = self.out.set_flow_state(second);
                    self.out.merge_flow(first);
                    self.out.set_flow_state(holding)
                }
                (BinaryOp::BooleanOr | BinaryOp::LogicalOr, ..) => {
                    let first = self.negation(binary.left);
                    let otherwise = self.condition(binary.right);
                    self.out.merge_flow(first);
                    otherwise
                }
                (BinaryOp::Identical, _, ExprKind::Bool(false)) => self.negation(binary.left),
                (BinaryOp::Identical, ExprKind::Bool(false), _) => self.negation(binary.right),
                (BinaryOp::Instanceof, _, right) => {
                    self.read(binary.left);
                    let class = match right {
                        ExprKind::Name(name) => self.class_type(name, Role::Type),
                        // A value that holds a class stands for it as a type.
                        _ => self.read(binary.right),
                    };
                    self.test(binary.left, class)
                }
                _ => self.plain_condition(node),
            },
            _ => self.plain_condition(node),
        }
    }

    fn negation(&mut self, node: &'a Expression<'a>) -> FlowState {
        let otherwise = self.condition(node);
        self.out.set_flow_state(otherwise)
    }

    fn plain_condition(&mut self, node: &'a Expression<'a>) -> FlowState {
        self.read(node);
        if let ExprKind::FunctionCall(call) = &node.kind
            && matches!(&call.name.kind, ExprKind::Name(name) if Path::of(name).is("is_a"))
            && let [value, class] = Vec::from_iter(call.args.iter().filter_map(Arg::value))[..]
            && let Some(class) = self.class_named_by(class)
        {
            return self.test(value, class);
        }
        self.out.flow_state()
    }

    fn test(&mut self, subject: &'a Expression<'a>, class: ExprId) -> FlowState {
        let (subject, before) = (self.peek(subject), self.out.flow_state());
        self.out.narrow(subject, Test::Is(class), false);
        let otherwise = self.out.set_flow_state(before);
        self.out.narrow(subject, Test::Is(class), true);
        otherwise
    }

    /// After an assertion of PHPUnit or of its like, a value is of the class that it was tested for.
    pub(super) fn asserted(&mut self, method: &str, arguments: &'a [Arg<'a, 'a>]) -> Option<()> {
        let argument = |position: usize| arguments.get(position)?.value();
        let (value, class) = match (method, &argument(0)?.kind) {
            ("assertInstanceOf", _) => (argument(1)?, self.class_named_by(argument(0)?)?),
            ("isInstanceOf", _) => (argument(0)?, self.class_named_by(argument(1)?)?),
            ("assertTrue", ExprKind::Binary(test))
                if let (BinaryOp::Instanceof, ExprKind::Name(class)) = (test.op, &test.right.kind) =>
            {
                (test.left, self.class_at(class))
            }
            _ => return None,
        };
        let subject = self.peek(value);
        self.out.narrow(subject, Test::Is(class), true);
        Some(())
    }

    /// The type that `Order::class` names.
    fn class_named_by(&mut self, node: &'a Expression<'a>) -> Option<ExprId> {
        let ExprKind::ClassConstAccess(access) = &node.kind else { return None };
        let (ExprKind::Name(name), Some("class")) = (&access.class.kind, access.member.name_str()) else {
            return None;
        };
        Some(self.class_at(name))
    }

    /// The type of a name whose token is already recorded.
    fn class_at(&mut self, name: &Name<'a>) -> ExprId {
        self.relative_class(Path::of(name))
            .unwrap_or_else(|| self.resolve(Path::of(name), Namespaces::TYPE).0)
    }

    pub(super) fn ternary(&mut self, node: &'a TernaryExpr<'a, 'a>) -> ExprId {
        let (otherwise, first) = match node.then_expr {
            Some(then) => (self.condition(node.condition), self.read(then)),
            None => {
                let value = self.read(node.condition);
                (self.out.flow_state(), value)
            }
        };
        let after_first = self.out.set_flow_state(otherwise);
        let second = self.read(node.else_expr);
        self.out.merge_flow(after_first);
        self.out.union([first, second])
    }

    /// Lowers what leads to one arm of a `match` or a `switch`, like a condition.
    pub(super) fn arm_condition(
        &mut self,
        subject: &'a Expression<'a>,
        values: impl Iterator<Item = &'a Expression<'a>>,
    ) -> FlowState {
        let mut entries = Vec::new();
        for value in values {
            let otherwise = match subject.kind {
                ExprKind::Bool(true) => self.condition(value),
                _ => self.plain_condition(value),
            };
            entries.push(self.out.set_flow_state(otherwise));
        }
        let otherwise = self.out.flow_state();
        if !entries.is_empty() {
            self.out.stop_flow();
        }
        entries.into_iter().for_each(|it| self.out.merge_flow(it));
        otherwise
    }

    pub(super) fn match_arms(&mut self, node: &'a MatchExpr<'a, 'a>) -> ExprId {
        self.read(node.subject);
        let (mut values, mut ends) = (Vec::new(), None);
        for arm in node.arms.iter() {
            let otherwise = self.arm_condition(node.subject, arm.conditions.iter().flat_map(|it| it.iter()));
            values.push(self.read(&arm.body));
            ends.take().into_iter().for_each(|it| self.out.merge_flow(it));
            ends = Some(self.out.set_flow_state(otherwise));
        }
        ends.into_iter().for_each(|it| _ = self.out.set_flow_state(it));
        self.out.union(values)
    }
}
