//! Branches, loops and jumps, and what they say of the variables.

use crowfly_facts::{Expr, ExprId, Test};
use ruby_prism::{
    ArgumentsNode, BeginNode, CaseMatchNode, CaseNode, ElseNode, ForNode, Node, RescueNode, StatementsNode,
};

use super::expressions::dispatch;
use super::lowering::Lowering;
use super::tokens::word;

/// A variable, and the class that a condition says it is an instance of.
#[derive(Clone, Copy)]
struct Narrowing {
    variable: ExprId,
    class: ExprId,
    /// The outcome of the condition that says so.
    outcome: bool,
}

impl Lowering<'_> {
    pub(super) fn control(&mut self, node: &Node<'_>) -> Option<ExprId> {
        dispatch! { node, it:
            as_if_node => Some(self.branch(&it.predicate(), true, it.statements(), it.subsequent())),
            as_unless_node =>
                Some(self.branch(&it.predicate(), false, it.statements(), it.else_clause().map(|it| it.as_node()))),
            as_else_node => Some(self.statements(it.statements())),
            as_and_node => Some(self.short_circuit(&it.left(), true, &it.right())),
            as_or_node => Some(self.short_circuit(&it.left(), false, &it.right())),
            as_case_node => Some(self.case(&it)),
            as_case_match_node => Some(self.case_match(&it)),
            as_while_node | as_until_node => Some(self.repeat(Some(it.predicate()), it.statements())),
            as_for_node => Some(self.for_loop(&it)),
            as_begin_node => Some(self.begin(&it)),
            as_rescue_modifier_node => Some(self.rescue_modifier(&it.expression(), &it.rescue_expression())),
            as_return_node => Some(self.jump(it.arguments(), |this| &mut this.method.returns)),
            as_next_node => Some(self.jump(it.arguments(), |this| &mut this.block_results)),
            as_break_node => Some(self.leave_loop(it.arguments())),
        }
        None
    }

    fn condition(&mut self, node: &Node<'_>) -> (ExprId, Option<Narrowing>) {
        // Asking whether there is a block does not let it escape.
        let escapes = self.method.block_escapes;
        let value = self.expression(node);
        if self.is_block_parameter(node) {
            self.method.block_escapes = escapes;
        }
        (value, self.narrowing(value))
    }

    /// What `x.is_a?(Order)` says, also after a `!`.
    fn narrowing(&self, mut value: ExprId) -> Option<Narrowing> {
        let facts = self.out.facts();
        for outcome in [true, false] {
            let Expr::Call { callee, arguments } = facts[value] else { return None };
            let Expr::Member { base, name, .. } = facts[callee] else { return None };
            match (&facts[name], &facts[arguments]) {
                ("is_a?" | "kind_of?" | "instance_of?", [class]) => {
                    return Some(Narrowing { variable: base, class: class.value, outcome });
                }
                ("!", []) => value = base,
                _ => return None,
            }
        }
        None
    }

    fn assume(&mut self, narrowing: Option<Narrowing>, outcome: bool) {
        if let Some(it) = narrowing.filter(|it| it.outcome == outcome) {
            self.out.narrow(it.variable, Test::Is(it.class), true);
        }
    }

    fn branch(
        &mut self,
        test: &Node<'_>,
        outcome: bool,
        then: Option<StatementsNode<'_>>,
        otherwise: Option<Node<'_>>,
    ) -> ExprId {
        let (_, narrowing) = self.condition(test);
        let before = self.out.flow_state();
        self.assume(narrowing, outcome);
        let first = self.statements(then);
        let after_first = self.out.set_flow_state(before);
        self.assume(narrowing, !outcome);
        let second = self.optional(otherwise);
        self.out.merge_flow(after_first);
        self.out.union([first, second])
    }

    /// `right` runs if `left` has the `outcome`.
    fn short_circuit(&mut self, left: &Node<'_>, outcome: bool, right: &Node<'_>) -> ExprId {
        let (first, narrowing) = self.condition(left);
        let before = self.out.flow_state();
        self.assume(narrowing, outcome);
        let second = self.expression(right);
        self.out.merge_flow(before);
        if outcome { second } else { self.out.union([first, second]) }
    }

    fn case(&mut self, node: &CaseNode<'_>) -> ExprId {
        let subject = self.optional(node.predicate());
        self.arms(node.conditions().iter(), node.else_clause(), |this, arm| {
            let Some(arm) = arm.as_when_node() else { return this.expression(arm) };
            let patterns = Vec::from_iter(arm.conditions().iter().map(|it| this.expression(&it)));
            if arm.conditions().iter().all(|it| is_class_name(&it)) {
                let class = this.out.union(patterns);
                this.out.narrow(subject, Test::Is(class), true);
            }
            this.statements(arm.statements())
        })
    }

    fn case_match(&mut self, node: &CaseMatchNode<'_>) -> ExprId {
        let subject = self.optional(node.predicate());
        self.arms(node.conditions().iter(), node.else_clause(), |this, arm| {
            let Some(arm) = arm.as_in_node() else { return this.expression(arm) };
            let pattern = this.expression(&arm.pattern());
            if is_class_name(&arm.pattern()) {
                this.out.narrow(subject, Test::Is(pattern), true);
            }
            this.statements(arm.statements())
        })
    }

    fn arms<'n>(
        &mut self,
        arms: impl Iterator<Item = Node<'n>>,
        otherwise: Option<ElseNode<'_>>,
        lower: impl Fn(&mut Self, &Node<'n>) -> ExprId,
    ) -> ExprId {
        let (before, mut values, mut ends) = (self.out.flow_state(), Vec::new(), Vec::new());
        for arm in arms {
            values.push(lower(self, &arm));
            ends.push(self.out.set_flow_state(before.clone()));
        }
        values.push(self.statements(otherwise.and_then(|it| it.statements())));
        ends.into_iter().for_each(|it| self.out.merge_flow(it));
        self.out.union(values)
    }

    fn repeat(&mut self, test: Option<Node<'_>>, body: Option<StatementsNode<'_>>) -> ExprId {
        let mark = self.out.flow_mark();
        self.optional(test);
        self.statements(body);
        self.out.end_loop(&mark);
        ExprId::UNKNOWN
    }

    fn for_loop(&mut self, node: &ForNode<'_>) -> ExprId {
        let collection = self.expression(&node.collection());
        let item = self.out.call_member(collection, "first", &[]);
        self.target(&node.index(), item);
        self.repeat(None, node.statements())
    }

    fn begin(&mut self, node: &BeginNode<'_>) -> ExprId {
        let mark = self.out.flow_mark();
        let mut values = vec![self.statements(node.statements())];
        if let Some(clause) = node.else_clause() {
            values = vec![self.statements(clause.statements())];
        }
        for clause in std::iter::successors(node.rescue_clause(), RescueNode::subsequent) {
            let others = self.out.flow_state();
            self.out.leave_anywhere(&mark);
            values.push(self.rescue(&clause));
            self.out.merge_flow(others);
        }
        if let Some(clause) = node.ensure_clause() {
            self.out.leave_anywhere(&mark);
            self.statements(clause.statements());
        }
        self.out.union(values)
    }

    fn rescue(&mut self, clause: &RescueNode<'_>) -> ExprId {
        let classes = Vec::from_iter(clause.exceptions().iter().map(|it| self.expression(&it)));
        if let Some(variable) = clause.reference() {
            let class = if classes.is_empty() { ExprId::UNKNOWN } else { self.out.union(classes) };
            let error = self.out.add(Expr::Instance(class));
            self.target(&variable, error);
        }
        self.statements(clause.statements())
    }

    fn rescue_modifier(&mut self, tried: &Node<'_>, otherwise: &Node<'_>) -> ExprId {
        let mark = self.out.flow_mark();
        let values = [self.expression(tried), self.expression(otherwise)];
        self.out.leave_anywhere(&mark);
        self.out.union(values)
    }

    fn jump(
        &mut self,
        arguments: Option<ArgumentsNode<'_>>,
        results: fn(&mut Self) -> &mut Vec<ExprId>,
    ) -> ExprId {
        let values = self.values(arguments);
        let value = match values[..] {
            [] => ExprId::NULL,
            [only] => only,
            _ => {
                let parts = self.out.expressions(values);
                self.out.add(Expr::Tuple(parts))
            }
        };
        results(self).push(value);
        self.out.stop_flow();
        ExprId::NULL
    }

    fn leave_loop(&mut self, arguments: Option<ArgumentsNode<'_>>) -> ExprId {
        self.values(arguments);
        self.out.stop_flow();
        ExprId::NULL
    }

    pub(super) fn values(&mut self, arguments: Option<ArgumentsNode<'_>>) -> Vec<ExprId> {
        arguments.iter().flat_map(|it| it.arguments().iter()).map(|it| self.expression(&it)).collect()
    }
}

/// Whether a node is a constant that is not all in capitals.
pub(super) fn is_class_name(node: &Node<'_>) -> bool {
    let name =
        node.as_constant_read_node().map(|it| it.name()).or_else(|| node.as_constant_path_node()?.name());
    name.is_some_and(|it| word(&it).contains(char::is_lowercase))
}
