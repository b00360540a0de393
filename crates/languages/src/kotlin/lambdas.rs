//! Lambdas and callable references.

use crowfly_facts::{ArgumentKind, DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeKind};

use super::lower::{Exit, Lowering, Receiver};
use super::syntax::{Node, Syntax};
use super::{CALLABLE, RECEIVER, THIS};
use crate::kit::{Call, Callee, Expected, FrontEnd, Lambda};

impl<'t> Lowering<'t> {
    /// It defines `this` and `it` in case its place gives it a receiver or a parameter.
    pub(super) fn lambda(&mut self, node: Node<'t>, expected: Expected, label: &'t str) -> ExprId {
        let function = self.expected_value(expected);
        let lambda = Lambda::define(&mut self.out, node.span(), function);
        let expected = function.map_or(Expected::Anything, Expected::Returned);
        self.exits.push(Exit { label, is_lambda: true, expected, values: Vec::new() });
        let last = self.keeping_scope(|this| {
            this.enter_smart_cast();
            this.out.enter(ScopeKind::Block, Some(lambda.id));
            let receiver = function.map(|function| {
                let id = this.define_implied(THIS, Kind::Parameter, node.start());
                this.out[id].value = Some(this.out.member(function, RECEIVER, Namespaces::VALUE));
                Receiver { label, id }
            });
            let parameters = this.lambda_parameters(lambda, node);
            this.out[lambda.id].parameters = this.out.definitions(parameters);
            let body = |this: &mut Self| node.child(Syntax::Block).map(|it| this.expression(it, expected));
            this.with_receiver(receiver, |it| it.aside(body))
        });
        let returned = self.exits.pop().map(|it| it.values).unwrap_or_default();
        let result = self.out.union(returned.into_iter().chain(last));
        lambda.finish(&mut self.out, Some(result))
    }

    fn lambda_parameters(&mut self, lambda: Lambda, node: Node<'t>) -> Vec<DefId> {
        let Some(list) = node.child(Syntax::Parameters) else {
            let implied = lambda.argument(&mut self.out, 0).map(|value| {
                let id = self.define_implied("it", Kind::Parameter, node.start());
                self.out[id].flags |= Flags::OPTIONAL;
                self.out[id].value = Some(value);
                id
            });
            return Vec::from_iter(implied);
        };
        let parameter = |(position, node): (usize, Node<'t>)| {
            self.annotations(node);
            let (declared, value) =
                (self.type_in(node, Syntax::Declared), lambda.argument(&mut self.out, position));
            let named = self.bind(node, Kind::Parameter, declared, value);
            named.unwrap_or_else(|| self.define_implied("", Kind::Parameter, node.start()))
        };
        list.children().enumerate().map(parameter).collect()
    }

    /// `Order::class`, or a function that passes whatever it is given to what `Order::total` names.
    pub(super) fn callable_reference(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let receiver = node.within(Syntax::Receiver).map(|it| self.qualifier(it));
        let Some(word) = node.child(Syntax::Word) else {
            return self.out.add(Expr::ClassOf(receiver.unwrap_or(ExprId::UNKNOWN)));
        };
        let function = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
        let callee = match receiver {
            Some(receiver) => self.member(receiver, word.text(), CALLABLE),
            None => self.bare_name(word.text(), CALLABLE),
        };
        let mut call = Call::reserve(&mut self.out);
        self.refer(word, Role::Read, callee, Some(call.id));
        call.pass_as(ArgumentKind::Forwarded, function);
        let result = call.fill(&mut self.out, Callee::Value(callee));
        let lambda = Lambda::define(&mut self.out, node.span(), None);
        self.out[lambda.id].flags |= Flags::ANY_PARAMETERS;
        lambda.finish(&mut self.out, Some(result))
    }
}
