//! Calls, both those that are written and those that operators stand for.

use crowfly_facts::{ArgumentKind, Expr, ExprId, Role, Span};

use super::labels::Label;
use super::lower::Lowering;
use super::syntax::{Node, Syntax};
use super::{CALLABLE, written};
use crate::kit::{Call, Callee, Expected, FrontEnd, Item};
use crate::words::lists;

/// How many calls deep a lambda may lie and still have the outermost call's expected type reach it.
const MAX_TARGET_DEPTH: usize = 3;

/// The functions of the standard library that return only if their first argument is true.
const ASSERTIONS: &str = "assertTrue check require";
/// Those that never return.
const FAILURES: &str = "TODO error fail";

impl<'t> Lowering<'t> {
    pub(super) fn call(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let Some(written) = node.first() else { return ExprId::UNKNOWN };
        if node.last().is_some_and(|it| it.kind() == Syntax::TypeArguments) {
            let class = self.qualifier(written);
            return self.with_type_arguments(class, node.last());
        }
        let (callee, word) = match (written.kind(), written.parts()) {
            (Syntax::Word, _) => (self.bare_name(written.text(), CALLABLE), Some(written)),
            (Syntax::Member, Some([receiver, word])) if word.kind() == Syntax::Word => {
                let base = self.qualifier(receiver);
                (self.member(base, word.text(), CALLABLE), Some(word))
            }
            _ => (self.expression(written, Expected::Anything), None),
        };
        let call = Call::reserve(&mut self.out);
        word.into_iter().for_each(|it| self.refer(it, Role::Call, callee, Some(call.id)));
        if word.is_none_or(|it| self.variables.contains(it.text())) {
            self.refer_to_invoke(node, call.id);
        }
        let callee = self.with_type_arguments(callee, node.child(Syntax::TypeArguments));
        let result = self.complete(call, Callee::Value(callee), node, expected);
        if written.kind() == Syntax::Word && lists(FAILURES, written.text()) {
            self.out.stop_flow();
        }
        result
    }

    /// Calling a value runs its `invoke`, which is listed at the bracket.
    fn refer_to_invoke(&mut self, node: Node<'t>, call: ExprId) {
        if let Some(bracket) = node.child(Syntax::Arguments).or(node.child(Syntax::Trailing)).map(Node::start)
        {
            self.out.refer_implicitly("invoke", Span::new(bracket, bracket + 1), call, Some(call));
        }
    }

    /// Lowers the arguments of the call `node`, and ends it.
    pub(super) fn complete(
        &mut self,
        mut call: Call,
        callee: Callee,
        node: Node<'t>,
        expected: Expected,
    ) -> ExprId {
        let name =
            node.first().map(|it| if it.kind() == Syntax::Member { it.last().unwrap_or(it) } else { it });
        let text = name.filter(|it| it.kind() == Syntax::Word).map_or("", Node::text);
        let label = Label { text, named: self.named_by(callee) };
        for argument in node.all(Syntax::Arguments).flat_map(Node::children) {
            let kind = match argument.child(Syntax::Label) {
                Some(key) => self.keyword(&call, key.text(), key.span()),
                None if argument.child(Syntax::Star).is_some() => ArgumentKind::Spread,
                None => ArgumentKind::Positional,
            };
            let value = match argument.last() {
                Some(test) if call.arguments().is_empty() && is_test(test) && lists(ASSERTIONS, text) => {
                    let outcome = self.condition(test);
                    self.out.set_flow_state(outcome.when_true);
                    self.out.primitive("boolean")
                }
                value => value.map_or(ExprId::UNKNOWN, |it| self.argument(it, call.next(), label)),
            };
            call.pass_as(kind, value);
        }
        if let Some(lambda) = node.within(Syntax::Trailing) {
            let value = self.argument(lambda, call.next(), label);
            call.pass_as(ArgumentKind::Trailing, value);
        }
        self.cast_by_assertion(text, &call, callee);
        if holds_lambda(node, MAX_TARGET_DEPTH) {
            call.expect_result(self.expected_value(expected));
        }
        self.finish_call(call, callee, node.span(), written::arguments(node))
    }

    /// A callee without its type arguments.
    fn named_by(&self, callee: Callee) -> Option<ExprId> {
        let Callee::Value(callee) = callee else { return None };
        Some(if let Expr::Apply { base, .. } = self.out.facts()[callee] { base } else { callee })
    }

    /// A lambda has the name of the function that it is given to as its label.
    pub(super) fn argument(&mut self, node: Node<'t>, expected: Expected, label: Label<'t>) -> ExprId {
        if node.kind() == Syntax::Lambda {
            self.labelled(label, |this| this.lambda(node, expected, label.text))
        } else {
            self.expression(node, expected)
        }
    }

    /// `assertIs<Paid>(order)`.
    fn cast_by_assertion(&mut self, name: &str, call: &Call, callee: Callee) {
        if let ("assertIs", Callee::Value(callee), Some(subject)) = (name, callee, call.arguments().first())
            && let Expr::Apply { arguments, .. } = self.out.facts()[callee]
            && let Some(&target) = self.out.facts()[arguments].first()
        {
            self.smart_cast(subject.value, target.value);
        }
    }

    /// `left name right`.
    pub(super) fn infix_call(
        &mut self,
        [left, word, right]: [Node<'t>; 3],
        node: Node<'t>,
        expected: Expected,
    ) -> ExprId {
        let base = self.expression(left, Expected::Anything);
        let callee = self.member(base, word.text(), CALLABLE);
        let mut call = Call::reserve(&mut self.out);
        self.refer(word, Role::Call, callee, Some(call.id));
        call.pass(self.argument(right, call.next(), Label { text: word.text(), named: Some(callee) }));
        if right.kind() == Syntax::Lambda {
            call.expect_result(self.expected_value(expected));
        }
        self.finish_call(call, Callee::Value(callee), node.span(), [Item::plain(right)])
    }

    /// Starts the call of an operator, which is listed at `token`. Gives the callee too.
    pub(super) fn start_operator(&mut self, base: ExprId, name: &str, token: Option<Span>) -> (Call, Callee) {
        let callee = self.member(base, name, CALLABLE);
        let call = Call::reserve(&mut self.out);
        token.into_iter().for_each(|it| self.out.refer_implicitly(name, it, callee, Some(call.id)));
        (call, Callee::Value(callee))
    }

    /// The call of an operator whose operands are yet to be lowered.
    pub(super) fn operator(
        &mut self,
        base: ExprId,
        name: &str,
        operands: impl IntoIterator<Item = Node<'t>>,
        token: Span,
    ) -> ExprId {
        let (mut call, callee) = self.start_operator(base, name, Some(token));
        operands.into_iter().for_each(|it| call.pass(self.expression(it, call.next())));
        call.fill(&mut self.out, callee)
    }

    /// The same for operands that are lowered.
    pub(super) fn implied_call(
        &mut self,
        base: ExprId,
        name: &str,
        operands: &[ExprId],
        token: Option<Span>,
    ) -> ExprId {
        let (mut call, callee) = self.start_operator(base, name, token);
        operands.iter().for_each(|&it| call.pass(it));
        call.fill(&mut self.out, callee)
    }
}

fn is_test(node: Node<'_>) -> bool {
    node.kind() == Syntax::Is || node.kind() == Syntax::Binary && node.keyword() == "&&"
}

fn holds_lambda(call: Node<'_>, depth: usize) -> bool {
    let mut arguments = call.all(Syntax::Arguments).flat_map(Node::children).filter_map(Node::last);
    call.child(Syntax::Trailing).is_some()
        || arguments.any(|it| match it.kind() {
            Syntax::Lambda | Syntax::Reference | Syntax::Function => true,
            Syntax::Call => depth > 1 && holds_lambda(it, depth - 1),
            _ => false,
        })
}
