//! Calls, constructions, lambdas and method references.

use crowfly_facts::{ArgumentKind, DefId, Expr, ExprId, Flags, Kind, Namespaces, Role};

use super::expressions::is_type_like;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::written;
use crate::kit::{Call, Callee, Expected, FrontEnd, Lambda};

/// How many calls deep a lambda may lie and still have the outermost call's expected type reach it.
const MAX_TARGET_DEPTH: usize = 3;

impl<'t> Lowering<'t> {
    pub(super) fn method_call(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let Some(name) = node.field(Field::Name) else {
            self.children(node);
            return ExprId::UNKNOWN;
        };
        let method = match node.field(Field::Object) {
            Some(object) => {
                let receiver = self.receiver(node, object);
                self.out.member(receiver, name.text(), Namespaces::METHOD)
            }
            None => self.out.name(name.text(), Namespaces::METHOD),
        };
        let callee = self.with_type_arguments(method, node.field(Field::TypeArguments));
        let call = Call::reserve(&mut self.out);
        self.refer(name, Role::Call, method, Some(call.id));
        self.complete(call, Callee::Value(callee), node, expected)
    }

    pub(super) fn creation(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        self.annotations(node);
        node.fields(Field::TypeArguments).for_each(|list| self.visit(list));
        let outer = node.first().filter(|first| first.start() == node.start());
        let outer = outer.map(|outer| self.expression(outer, Expected::Anything));
        let call = Call::reserve(&mut self.out);
        let class = match (node.field(Field::Type), outer) {
            (Some(written), Some(outer)) => self.inner_class(outer, written, call.id),
            (Some(written), None) => self.called_type(written, Role::Call, Some(call.id)),
            (None, _) => ExprId::UNKNOWN,
        };
        let call = self.complete(call, Callee::New(class), node, expected);
        node.child(Syntax::ClassBody).map_or(call, |body| self.anonymous_class(class, body))
    }

    /// The class of `outer.new Inner()`, which is a member of the type of `outer`.
    fn inner_class(&mut self, outer: ExprId, written: Node<'t>, call: ExprId) -> ExprId {
        let name = written.first().unwrap_or(written);
        let class = self.out.member(outer, name.text(), Namespaces::TYPE);
        self.refer(name, Role::Call, class, Some(call));
        self.with_type_arguments(class, written.child(Syntax::TypeArguments))
    }

    /// `this(…)` or `super(…)`.
    pub(super) fn constructor_call(&mut self, node: Node<'t>) {
        let (Some(keyword), Some(&class)) = (node.field(Field::Constructor), self.classes.last()) else {
            return self.children(node);
        };
        node.fields(Field::Object).chain(node.fields(Field::TypeArguments)).for_each(|it| self.visit(it));
        let constructed = match keyword.kind() {
            Syntax::This => self.out.add(Expr::Definition(class)),
            _ => {
                let superclass = self.out.facts()[self.out[class].bases].first().copied();
                superclass.unwrap_or_else(|| self.out.builtin("Object"))
            }
        };
        let callee = self.out.add(Expr::Constructor(constructed));
        let call = Call::reserve(&mut self.out);
        self.refer(keyword, Role::Call, callee, Some(call.id));
        self.complete(call, Callee::Value(callee), node, Expected::Nothing);
    }

    /// Lowers the arguments of the call `node`, and ends it.
    pub(super) fn complete(
        &mut self,
        mut call: Call,
        callee: Callee,
        node: Node<'t>,
        expected: Expected,
    ) -> ExprId {
        if let Some(list) = node.field(Field::Arguments) {
            list.children().for_each(|argument| call.pass(self.expression(argument, call.next())));
            if holds_lambda(list, MAX_TARGET_DEPTH) || expected.reads_value() && is_bare_factory(node, list) {
                call.expect_result(self.expected_value(expected));
            }
        }
        self.finish_call(call, callee, node.span(), written::arguments(node))
    }

    pub(super) fn lambda(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let function = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
        let lambda = Lambda::define(&mut self.out, node.span(), Some(function));
        let result = self.in_block(Some(lambda.id), |this| {
            let parameters = this.lambda_parameters(node);
            lambda.set_parameters(&mut this.out, parameters);
            let body =
                |this: &mut Self| node.fields(Field::Body).for_each(|it| this.lambda_body(lambda.id, it));
            this.collect(|this| &mut this.returns, Expected::Returned(function), body)
        });
        lambda.finish(&mut self.out, result)
    }

    /// A body that is a statement, or that only throws, suits callbacks with and without a result.
    fn lambda_body(&mut self, id: DefId, body: Node<'t>) {
        use Syntax::*;
        if body.kind() != Block {
            let value = self.expression(body, self.returns.expected);
            self.returns.values.push(value);
            if matches!(
                body.kind(),
                MethodInvocation | ObjectCreationExpression | AssignmentExpression | UpdateExpression
            ) {
                self.out[id].flags |= Flags::DISCARDABLE_RESULT;
            }
            return;
        }
        self.children(body);
        if self.returns.values.is_empty()
            && body.children().last().is_some_and(|last| last.kind() == ThrowStatement)
        {
            self.returns.values.push(ExprId::UNKNOWN);
            self.out[id].flags |= Flags::DISCARDABLE_RESULT;
        }
    }

    fn lambda_parameters(&mut self, lambda: Node<'t>) -> Vec<DefId> {
        let Some(list) = lambda.field(Field::Parameters) else { return Vec::new() };
        let alone = (list.kind() == Syntax::Identifier).then_some(list);
        let parameter = |node: Node<'t>| match node.kind() {
            Syntax::Identifier => Some(self.define(node, Kind::Parameter, Namespaces::VALUE)),
            _ => self.parameter(node, Kind::Parameter),
        };
        list.children().chain(alone).filter_map(parameter).collect()
    }

    /// A function that passes whatever it is given to a method or constructor.
    pub(super) fn method_reference(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let Some(owner) = node.first() else { return ExprId::UNKNOWN };
        let value = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
        let mut call = Call::reserve(&mut self.out);
        call.pass_as(ArgumentKind::Forwarded, value);
        let name = node.children().skip(1).find(|child| child.kind() == Syntax::Identifier);
        node.child(Syntax::TypeArguments).into_iter().for_each(|list| self.visit(list));
        let result = match name {
            Some(name) => {
                let receiver = self.receiver(node, owner);
                let callee = self.out.member(receiver, name.text(), Namespaces::METHOD);
                self.refer(name, Role::Read, callee, Some(call.id));
                call.fill(&mut self.out, Callee::Value(callee))
            }
            None if owner.kind() == Syntax::ArrayType => {
                let array = self.type_expression(owner, Role::Type);
                self.out.fill(call.id, Expr::Instance(array))
            }
            None => {
                let class = self.called_type(owner, Role::Call, Some(call.id));
                call.fill(&mut self.out, Callee::New(class))
            }
        };
        let lambda = Lambda::define(&mut self.out, node.span(), None);
        self.out[lambda.id].flags |= Flags::ANY_PARAMETERS;
        lambda.finish(&mut self.out, Some(result))
    }
}

fn holds_lambda(arguments: Node<'_>, depth: usize) -> bool {
    arguments.children().any(|argument| match argument.kind() {
        Syntax::LambdaExpression | Syntax::MethodReference => true,
        Syntax::MethodInvocation | Syntax::ObjectCreationExpression if depth > 1 => {
            argument.field(Field::Arguments).is_some_and(|inner| holds_lambda(inner, depth - 1))
        }
        _ => false,
    })
}

/// A call such as `toList()` or `Optional.empty()`, which has only its place to take a type from.
fn is_bare_factory(call: Node<'_>, arguments: Node<'_>) -> bool {
    call.kind() == Syntax::MethodInvocation
        && arguments.first().is_none()
        && call.field(Field::Object).is_none_or(|it| it.kind() == Syntax::Identifier && is_type_like(it))
}
