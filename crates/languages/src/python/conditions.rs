//! Tests and `match` patterns, and what they say about their subjects.

use crowfly_facts::{Expr, ExprId, FlowState, Role, Test};
use ruff_python_ast::{self as ast, CmpOp, Pattern};

use super::lowering::{Lowering, last_name, span};
use crate::syntax::deeper;

impl Lowering<'_> {
    /// Lowers a test and leaves the flow where it is true. Returns its value and the flow where it is false.
    pub(super) fn condition(&mut self, test: &ast::Expr) -> (ExprId, FlowState) {
        match test {
            ast::Expr::UnaryOp(negation) if negation.op == ast::UnaryOp::Not => {
                let (_, otherwise) = deeper(|| self.condition(&negation.operand));
                (self.builder.primitive("bool"), self.builder.set_flow_state(otherwise))
            }
            ast::Expr::BoolOp(chain) => deeper(|| self.chain(chain)),
            ast::Expr::Compare(comparison) => (self.builder.primitive("bool"), self.comparison(comparison)),
            ast::Expr::Call(call) => {
                let value = self.value(test);
                let narrowing = self.call_test(call, value);
                (value, self.split(narrowing, true))
            }
            _ => (self.value(test), self.builder.flow_state()),
        }
    }

    /// Takes the branch in which the test gives `holds`, and returns the other.
    fn split(&mut self, narrowing: Option<(ExprId, Test)>, holds: bool) -> FlowState {
        let before = self.builder.flow_state();
        let Some((subject, test)) = narrowing else { return before };
        self.builder.narrow(subject, test, !holds);
        let otherwise = self.builder.set_flow_state(before);
        self.builder.narrow(subject, test, holds);
        otherwise
    }

    fn chain(&mut self, chain: &ast::ExprBoolOp) -> (ExprId, FlowState) {
        let is_or = chain.op == ast::BoolOp::Or;
        let (mut values, mut exits) = (Vec::new(), Vec::new());
        for operand in &chain.values {
            let (value, otherwise) = self.condition(operand);
            values.push(value);
            exits.push(if is_or { self.builder.set_flow_state(otherwise) } else { otherwise });
        }
        let through = self.builder.set_flow_state(exits.pop().unwrap_or_default());
        exits.into_iter().rev().for_each(|exit| self.builder.merge_flow(exit));
        match is_or {
            true => (self.builder.union(values), through),
            // The earlier operands of `and` come out only when they are empty.
            false => (values.pop().unwrap_or(ExprId::UNKNOWN), self.builder.set_flow_state(through)),
        }
    }

    fn comparison(&mut self, comparison: &ast::ExprCompare) -> FlowState {
        let left = deeper(|| self.value(&comparison.left));
        let ([operator], [right]) = (&comparison.ops[..], &comparison.comparators[..]) else {
            for operand in &comparison.comparators {
                self.value(operand);
            }
            return self.builder.flow_state();
        };
        let is_equality = matches!(operator, CmpOp::Eq | CmpOp::NotEq | CmpOp::Is | CmpOp::IsNot);
        let facts = self.builder.facts();
        let narrowing = match (facts[left], right.is_string_literal_expr() && is_equality) {
            (Expr::Member { base, name, .. }, true) => {
                self.exact_literal(right).map(|tag| (base, Test::Equals(name, tag)))
            }
            (Expr::ClassOf(instance), false) if is_equality => {
                let (subject, class) = (facts[instance], self.value(right));
                let Expr::TypeOf(subject) = subject else { return self.builder.flow_state() };
                Some((subject, Test::Is(class)))
            }
            _ => {
                let right = self.value(right);
                if matches!(operator, CmpOp::In | CmpOp::NotIn) {
                    self.entry(right, &comparison.left, Role::Read, ExprId::UNKNOWN);
                }
                None
            }
        };
        self.split(narrowing, matches!(operator, CmpOp::Eq | CmpOp::Is))
    }

    fn call_test(&mut self, call: &ast::ExprCall, lowered: ExprId) -> Option<(ExprId, Test)> {
        let facts = self.builder.facts();
        let Expr::Call { arguments, .. } = facts[lowered] else { return None };
        let (subject, second) = (facts[arguments].first()?.value, facts[arguments].get(1).map(|it| it.value));
        let test = match last_name(&call.func) {
            "isinstance" => Test::Is(second?),
            "issubclass" => Test::Is(self.builder.add(Expr::ClassOf(second?))),
            "hasattr" => Test::Has(
                self.builder.intern(call.arguments.args.get(1)?.as_string_literal_expr()?.value.to_str()),
            ),
            "callable" => Test::Has(self.builder.intern("__call__")),
            "len" | "any" | "all" | "getattr" => return None,
            _ => Test::Guard(lowered),
        };
        Some((subject, test))
    }

    fn pattern(&mut self, pattern: &Pattern, subject: ExprId) -> ExprId {
        deeper(|| match pattern {
            Pattern::MatchValue(constant) => {
                self.value(&constant.value);
                subject
            }
            Pattern::MatchSingleton(_) => subject,
            Pattern::MatchAs(capture) => {
                let matched = capture.pattern.as_ref().map_or(subject, |inner| self.pattern(inner, subject));
                self.capture(capture.name.as_ref(), matched)
            }
            Pattern::MatchStar(rest) => self.capture(rest.name.as_ref(), subject),
            Pattern::MatchOr(choices) => {
                let arms: Vec<ExprId> =
                    choices.patterns.iter().map(|choice| self.pattern(choice, subject)).collect();
                self.builder.union(arms)
            }
            Pattern::MatchSequence(sequence) => {
                let star = sequence.patterns.iter().position(Pattern::is_match_star);
                let element = self.element(subject, false);
                for (position, part) in sequence.patterns.iter().enumerate() {
                    let value = self.unpacked(subject, element, position, star, sequence.patterns.len());
                    self.pattern(part, value);
                }
                subject
            }
            Pattern::MatchMapping(mapping) => {
                for (key, part) in mapping.keys.iter().zip(&mapping.patterns) {
                    let index = self.value(key);
                    let item = self.builder.call_member(subject, "__getitem__", &[index]);
                    let value = self.entry(subject, key, Role::Read, item);
                    self.pattern(part, value);
                }
                self.capture(mapping.rest.as_ref(), subject)
            }
            Pattern::MatchClass(class) => self.class_pattern(class, subject),
        })
    }

    fn class_pattern(&mut self, pattern: &ast::PatternMatchClass, subject: ExprId) -> ExprId {
        let class = self.annotation(&pattern.cls);
        let matched = self.builder.add(Expr::Narrow { base: subject, test: Test::Is(class), holds: true });
        for part in &pattern.arguments.patterns {
            self.pattern(part, ExprId::UNKNOWN);
        }
        for keyword in &pattern.arguments.keywords {
            let field = self.member(matched, &keyword.attr);
            self.refer(&keyword.attr, Role::Read, field, None);
            self.pattern(&keyword.pattern, field);
        }
        matched
    }

    fn capture(&mut self, name: Option<&ast::Identifier>, value: ExprId) -> ExprId {
        if let Some(name) = name {
            self.bind_name(name, value, span(name));
        }
        value
    }

    pub(super) fn cases(&mut self, statement: &ast::StmtMatch) {
        let subject = self.value(&statement.subject);
        let before = self.builder.flow_state();
        for case in &statement.cases {
            let others = self.builder.set_flow_state(before.clone());
            let matched = self.pattern(&case.pattern, subject);
            if matched != subject {
                let class = self.builder.add(Expr::TypeOf(matched));
                self.builder.narrow(subject, Test::Is(class), true);
            }
            if let Some(guard) = &case.guard {
                self.condition(guard);
            }
            self.block(&case.body);
            self.builder.merge_flow(others);
        }
    }
}
