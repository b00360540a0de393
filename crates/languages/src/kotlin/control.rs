//! Branches, loops and jumps, and the smart casts that they lead to. Specification §14.1.

use crowfly_facts::{Expr, ExprId, FlowState, Kind, Namespaces, Test};

use super::THIS;
use super::lower::Lowering;
use super::syntax::{Node, Syntax};
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

/// How many calls and members back a safe cast is looked for.
const MAX_CHAIN: usize = 8;

/// What is known after a condition.
pub(super) struct Outcome {
    pub(super) when_true: FlowState,
    pub(super) when_false: FlowState,
}

impl Outcome {
    fn negated(self) -> Self {
        Self { when_true: self.when_false, when_false: self.when_true }
    }
}

/// The branches of an expression that have been lowered.
#[derive(Default)]
struct Branches {
    values: Vec<ExprId>,
    /// What is known after any of them.
    after: Option<FlowState>,
}

impl<'t> Lowering<'t> {
    /// Records that `subject` is a `target` from here on.
    pub(super) fn smart_cast(&mut self, subject: ExprId, target: ExprId) {
        let facts = self.out.facts();
        let plain = if let Expr::Flow { declared, .. } = facts[subject] { declared } else { subject };
        self.casts_this |= match facts[plain] {
            Expr::Name { name, .. } => &facts[name] == THIS,
            other => matches!(other, Expr::This(_)),
        };
        self.out.narrow(subject, Test::Is(target), true);
    }

    /// Records what follows from a value not being null. In `(order as? Paid)?.total` the order is then paid.
    pub(super) fn not_null(&mut self, value: Node<'t>) {
        let inner = |it: &Node<'t>| {
            it.first().filter(|_| matches!(it.kind(), Syntax::Member | Syntax::Call | Syntax::Parenthesised))
        };
        let root = std::iter::successors(Some(value), inner)
            .take(MAX_CHAIN)
            .last()
            .filter(|it| it.kind() == Syntax::As);
        if let Some(&(subject, target)) =
            root.and_then(|it| self.safe_casts.get(&it.child(Syntax::Keyword)?.start()))
        {
            self.smart_cast(subject, target);
        }
    }

    pub(super) fn condition(&mut self, node: Node<'t>) -> Outcome {
        deeper(|| match (node.kind(), node.keyword(), node.parts(), node.last()) {
            (Syntax::Parenthesised, _, _, Some(inner)) => self.condition(inner),
            (Syntax::Prefix, "!", _, Some(inner))
                if !matches!(inner.kind(), Syntax::Word | Syntax::Member | Syntax::Call) =>
            {
                self.condition(inner).negated()
            }
            (Syntax::Is, _, Some([subject, _, _]), _) => {
                let subject = self.expression(subject, Expected::Anything);
                self.type_test(&[subject], node)
            }
            (Syntax::Binary, "&&", Some([left, _, right]), _) => {
                let left = self.condition(left);
                self.both(left, |it| it.condition(right))
            }
            (Syntax::Binary, "||", Some([left, _, right]), _) => {
                let left = self.condition(left).negated();
                self.both(left, |it| it.condition(right).negated()).negated()
            }
            (Syntax::Binary, operator @ ("==" | "!="), Some([left, _, right]), _)
                if right.kind() == Syntax::Literal =>
            {
                self.expression(left, Expected::Nothing);
                let when_false = self.out.flow_state();
                self.not_null(left);
                let outcome = Outcome { when_true: self.out.flow_state(), when_false };
                if (operator == "==") == (right.text() == "null") { outcome.negated() } else { outcome }
            }
            _ => {
                self.expression(node, Expected::Nothing);
                self.undecided()
            }
        })
    }

    fn undecided(&self) -> Outcome {
        Outcome { when_true: self.out.flow_state(), when_false: self.out.flow_state() }
    }

    /// The outcome of two conditions, of which the second is only tried if the first holds.
    fn both(&mut self, first: Outcome, second: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.out.set_flow_state(first.when_true);
        let second = second(self);
        self.out.set_flow_state(first.when_false);
        self.out.merge_flow(second.when_false);
        Outcome { when_true: second.when_true, when_false: self.out.flow_state() }
    }

    fn type_test(&mut self, subjects: &[ExprId], node: Node<'t>) -> Outcome {
        let target = node.last().map_or(ExprId::UNKNOWN, |it| self.type_expression(it));
        let when_false = self.out.flow_state();
        subjects.iter().for_each(|&it| self.smart_cast(it, target));
        let outcome = Outcome { when_true: self.out.flow_state(), when_false };
        if node.keyword() == "is" { outcome } else { outcome.negated() }
    }

    /// Lowers one more branch, from the current state.
    fn branch(&mut self, branches: &mut Branches, node: Option<Node<'t>>, expected: Expected) {
        branches.values.extend(node.map(|it| self.expression(it, expected)));
        branches.after.take().into_iter().for_each(|it| self.out.merge_flow(it));
        branches.after = Some(self.out.flow_state());
    }

    fn join(&mut self, branches: Branches, expected: Expected) -> ExprId {
        branches.after.into_iter().for_each(|it| _ = self.out.set_flow_state(it));
        if expected == Expected::Nothing { ExprId::UNKNOWN } else { self.out.union(branches.values) }
    }

    pub(super) fn if_expression(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let (mut parts, mut branches) = (node.children(), Branches::default());
        let Some(outcome) = parts.next().map(|it| self.condition(it)) else { return ExprId::UNKNOWN };
        for state in [outcome.when_true, outcome.when_false] {
            self.out.set_flow_state(state);
            self.branch(&mut branches, parts.next(), expected);
        }
        self.join(branches, expected)
    }

    pub(super) fn when(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        self.in_block(None, |this| {
            let subjects = node.first().filter(|it| it.kind() != Syntax::Branch).map(|it| this.subjects(it));
            let mut branches = Branches::default();
            let mut is_exhaustive = expected != Expected::Nothing;
            for branch in node.all(Syntax::Branch) {
                let outcome = this.branch_outcome(branch, subjects.as_deref());
                is_exhaustive |= branch.children().len() == 1;
                this.out.set_flow_state(outcome.when_true);
                this.branch(&mut branches, branch.last(), expected);
                this.out.set_flow_state(outcome.when_false);
            }
            if !is_exhaustive {
                this.branch(&mut branches, None, expected);
            }
            this.join(branches, expected)
        })
    }

    /// What the tests of a `when` narrow. In `when (val paid = order)` that is both.
    fn subjects(&mut self, node: Node<'t>) -> Vec<ExprId> {
        let value = self.expression(node, Expected::Anything);
        let Some(word) = node.child(Syntax::Word).filter(|_| node.kind() == Syntax::Property) else {
            return vec![value];
        };
        let name = self.out.intern(word.text());
        let initial = self.out.binding_in(self.out.scope, name).and_then(|it| self.out[it].value);
        [self.out.name(word.text(), Namespaces::VALUE)].into_iter().chain(initial).collect()
    }

    fn branch_outcome(&mut self, branch: Node<'t>, subjects: Option<&[ExprId]>) -> Outcome {
        let mut tests = branch.children().filter(|it| it.kind() != Syntax::Guard);
        tests.next_back();
        let mut outcome = match tests.next() {
            Some(first) => self.branch_test(first, subjects),
            None => self.undecided(),
        };
        for test in tests {
            outcome = self.both(outcome.negated(), |it| it.branch_test(test, subjects).negated()).negated();
        }
        match branch.within(Syntax::Guard) {
            Some(guard) => self.both(outcome, |it| it.condition(guard)),
            None => outcome,
        }
    }

    fn branch_test(&mut self, node: Node<'t>, subjects: Option<&[ExprId]>) -> Outcome {
        let Some(subjects @ &[subject, ..]) = subjects else { return self.condition(node) };
        match node.parts().filter(|[left, _, _]| left.kind() == Syntax::Missing) {
            Some(_) if node.kind() == Syntax::Is => return self.type_test(subjects, node),
            Some([_, keyword, collection]) => self.containment(subject, keyword, collection),
            None => _ = self.expression(node, Expected::Nothing),
        }
        self.undecided()
    }

    pub(super) fn try_expression(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let (start, mut branches) = (self.out.flow_mark(), Branches::default());
        self.branch(&mut branches, node.first(), expected);
        for handler in node.all(Syntax::Catch) {
            self.out.leave_anywhere(&start);
            self.in_block(None, |this| {
                handler
                    .all(Syntax::Parameters)
                    .flat_map(Node::children)
                    .for_each(|it| _ = this.parameter(it));
                this.branch(&mut branches, handler.last(), expected);
            });
        }
        if let Some(last) = node.child(Syntax::Finally) {
            self.out.leave_anywhere(&start);
            self.children(last);
        }
        self.join(branches, expected)
    }

    pub(super) fn for_loop(&mut self, node: Node<'t>) {
        let Some([variable, keyword, source, body]) = node.parts() else { return self.children(node) };
        let source = self.expression(source, Expected::Anything);
        let token = (keyword.kind() == Syntax::Keyword).then(|| keyword.span());
        let iterator = self.implied_call(source, "iterator", &[], token);
        let element = self.implied_call(iterator, "next", &[], None);
        let start = self.out.flow_mark();
        self.in_block(None, |this| {
            this.annotations(variable);
            let declared = this.type_in(variable, Syntax::Declared);
            this.bind(variable, Kind::Variable, declared, Some(element));
            this.expression(body, Expected::Nothing);
        });
        self.out.end_loop(&start);
    }

    /// The condition of a `do` sees the variables of its body.
    pub(super) fn while_loop(&mut self, node: Node<'t>) {
        let Some([first, second]) = node.parts() else { return self.children(node) };
        let start = self.out.flow_mark();
        self.in_block(None, |this| {
            if node.kind() == Syntax::While {
                let outcome = this.condition(first);
                this.out.set_flow_state(outcome.when_true);
            } else if first.kind() == Syntax::Block {
                this.statements(first, Expected::Nothing);
            } else {
                this.expression(first, Expected::Nothing);
            }
            this.expression(second, Expected::Nothing);
        });
        self.out.end_loop(&start);
    }

    pub(super) fn jump(&mut self, node: Node<'t>) {
        let label = self.used_label(node);
        let exit = self.exits.iter().rposition(|it| label.map_or(!it.is_lambda, |label| it.label == label));
        let exit = exit.filter(|_| node.keyword() == "return");
        if let Some(written) = node.last().filter(|it| !matches!(it.kind(), Syntax::Keyword | Syntax::Label))
        {
            let value =
                self.expression(written, exit.map_or(Expected::Nothing, |it| self.exits[it].expected));
            exit.into_iter().for_each(|it| self.exits[it].values.push(value));
        }
        self.out.stop_flow();
    }
}
