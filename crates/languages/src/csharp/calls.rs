//! Calls, constructions, attributes and lambdas.

use crowfly_facts::{
    ArgumentKind, Decorator, DefId, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, Span,
};

use super::expressions::operands;
use super::grammar::{Field, Node, Syntax};
use super::lower::{Lowering, word};
use super::modifiers::has_modifier;
use super::types::split_generic;
use super::written;
use super::{QUALIFIER, VALUE};
use crate::kit::{Call, Callee, Expected, FrontEnd, Lambda};

impl<'t> Lowering<'t> {
    pub(super) fn invocation(&mut self, node: Node<'t>) -> ExprId {
        let (Some(function), list) = (node.field(Field::Function), node.field(Field::Arguments)) else {
            return self.operand(node, Expected::Nothing);
        };
        if function.kind() == Syntax::Identifier && function.text() == "nameof" {
            self.mention(None, function, Namespaces::METHOD, Role::Call);
            list.into_iter().flat_map(Node::children).filter_map(Node::first).for_each(|it| self.named(it));
            return self.out.primitive("String");
        }
        let mut call = Call::reserve(&mut self.out);
        let callee = match function.kind() {
            Syntax::Identifier
            | Syntax::GenericName
            | Syntax::MemberAccessExpression
            | Syntax::MemberBindingExpression => self.method(function, call.id),
            _ => self.expression(function, Expected::Anything),
        };
        self.arguments(&mut call, list);
        self.finish_call(call, Callee::Value(callee), node.span(), written::arguments(list))
    }

    /// The operand of `nameof`.
    fn named(&mut self, node: Node<'t>) {
        match node.kind() {
            Syntax::Identifier | Syntax::GenericName | Syntax::MemberAccessExpression => {
                self.variable(node, QUALIFIER | VALUE, Role::Read);
            }
            _ => self.visit(node),
        }
    }

    fn method(&mut self, function: Node<'t>, call: ExprId) -> ExprId {
        let (base, name) = self.access(function);
        let (token, type_arguments) = split_generic(name);
        let mut method = self.lookup(base, token, Namespaces::METHOD);
        self.refer(token, Role::Call, method, Some(call));
        if base.is_some() {
            method = self.out.add(Expr::Extensible { member: method, scope: self.out.scope });
        }
        self.with_type_arguments(method, type_arguments)
    }

    pub(super) fn arguments(&mut self, call: &mut Call, list: Option<Node<'t>>) {
        let nodes = list.into_iter().flat_map(Node::children).filter(|it| !sets_property(*it));
        nodes.for_each(|it| self.argument(call, it));
    }

    fn argument(&mut self, call: &mut Call, node: Node<'t>) {
        let is_set = node.has(Syntax::Out) || node.has(Syntax::Ref);
        let unnamed =
            if is_set || node.has(Syntax::In) { ArgumentKind::ByReference } else { ArgumentKind::Positional };
        let kind = node.field(Field::Name).map_or(unnamed, |token| {
            let (name, start) = word(token);
            self.keyword(call, name, Span::new(start, token.span().end))
        });
        let Some(passed) = operands(node).last() else { return call.pass_as(kind, ExprId::UNKNOWN) };
        let value = match is_set {
            true if passed.kind() != Syntax::DeclarationExpression => self.target(passed),
            _ => self.expression(passed, call.next()),
        };
        // What takes its type from the call cannot help to choose among overloads.
        let is_inferred =
            matches!(passed.kind(), Syntax::ImplicitObjectCreationExpression) || passed.text() == "_";
        call.pass_as(kind, if is_inferred { ExprId::UNKNOWN } else { value });
    }

    pub(super) fn creation(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let call = self.out.reserve();
        let class = match (node.field(Field::Type), node.child(Syntax::New)) {
            (Some(written), _) => self.called_type(written, Role::Call, Some(call)),
            (None, keyword) => {
                let instance = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
                let declared = self.out.add(Expr::TypeOf(instance));
                self.constructor_word(keyword, declared, call)
            }
        };
        self.construct(call, class, node.span(), node.child(Syntax::ArgumentList));
        node.children_of(Syntax::InitializerExpression).for_each(|it| self.object_initialiser(it, call));
        call
    }

    pub(super) fn construct(&mut self, call: ExprId, class: ExprId, span: Span, list: Option<Node<'t>>) {
        let mut call = Call::reserved(call);
        self.arguments(&mut call, list);
        self.finish_call(call, Callee::New(class), span, written::arguments(list));
    }

    /// Makes `new`, `this` or `base` a call of the constructors of the type `declared`.
    fn constructor_word(&mut self, keyword: Option<Node<'t>>, declared: ExprId, call: ExprId) -> ExprId {
        let constructors = self.out.add(Expr::Constructor(declared));
        if let Some(keyword) = keyword {
            self.refer(keyword, Role::Call, constructors, Some(call));
            self.out.spell(keyword.span(), Form::Implicit);
        }
        constructors
    }

    /// `: this(…)` or `: base(…)`.
    pub(super) fn constructor_call(&mut self, node: Node<'t>) {
        let Some(&class) = self.classes.last() else { return self.children(node) };
        let declared = match node.has(Syntax::This) {
            true => self.out.add(Expr::Definition(class)),
            false => self.out.facts()[self.out[class].bases].first().copied().unwrap_or(ExprId::UNKNOWN),
        };
        let call = self.out.reserve();
        let constructors = self.constructor_word(operands(node).next(), declared, call);
        self.construct(call, constructors, node.span(), node.child(Syntax::ArgumentList));
    }

    pub(super) fn attribute(&mut self, node: Node<'t>) -> Option<Decorator> {
        let Some(name) = node.field(Field::Name) else {
            self.children(node);
            return None;
        };
        let (call, list) = (self.out.reserve(), node.child(Syntax::AttributeArgumentList));
        let class = self.type_name(name, Namespaces::ATTRIBUTE, Role::Call, Some(call));
        self.construct(call, class, node.span(), list);
        let attribute = self.out.decorator(node.span(), call);
        for setting in list.into_iter().flat_map(Node::children).filter(|it| sets_property(*it)) {
            self.setting(setting, call);
        }
        Some(attribute)
    }

    pub(super) fn lambda(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let function = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
        let lambda = Lambda::define(&mut self.out, node.span(), Some(function));
        let (id, is_async) = (lambda.id, has_modifier(node, "async"));
        self.annotate(id, node);
        self.out[id].declared = node.field(Field::Type).map(|it| self.type_expression(it, Role::Type));
        // `delegate { … }` takes any parameters.
        self.out[id].flags.set(Flags::ANY_PARAMETERS, node.field(Field::Parameters).is_none());
        let mut result = self.in_block(Some(id), |this| {
            let parameters = this.lambda_parameters(node);
            lambda.set_parameters(&mut this.out, parameters);
            let mut expected = Expected::Returned(function);
            if is_async {
                let task = this.out.add(Expr::ReturnType(function));
                expected = Expected::Value(this.imply(node, task, "__Await", &[]));
            }
            let body = node.field(Field::Body).or(node.child(Syntax::Block));
            this.collect(
                |this| &mut this.returns,
                expected,
                |this| body.into_iter().for_each(|it| this.lambda_body(id, it)),
            )
        });
        if is_async {
            self.out[id].flags |= Flags::DISCARDABLE_RESULT;
            result = Some(self.operate("Promise", result.as_slice()));
        }
        lambda.finish(&mut self.out, result)
    }

    /// A body that is a statement, or that only throws, suits delegates with and without a result.
    fn lambda_body(&mut self, id: DefId, body: Node<'t>) {
        use Syntax::*;
        let throws = body.kind() == ThrowExpression
            || body.children().last().is_some_and(|it| it.kind() == ThrowStatement);
        if body.kind() == Block || throws {
            self.visit(body);
        } else {
            let value = self.expression(body, self.returns.expected);
            self.returns.values.push(value);
        }
        let never_returns = throws && self.returns.values.is_empty();
        self.returns.values.extend(never_returns.then_some(ExprId::UNKNOWN));
        let is_statement = matches!(
            body.kind(),
            InvocationExpression
                | ObjectCreationExpression
                | AssignmentExpression
                | AwaitExpression
                | PrefixUnaryExpression
                | PostfixUnaryExpression
                | ConditionalAccessExpression
        );
        if is_statement || never_returns {
            self.out[id].flags |= Flags::DISCARDABLE_RESULT;
        }
    }

    fn lambda_parameters(&mut self, lambda: Node<'t>) -> Vec<DefId> {
        let mut parameters = self.parameters(lambda.child(Syntax::ParameterList), None);
        for token in lambda.children_of(Syntax::ImplicitParameter) {
            parameters.push(self.define_in(self.out.scope, token, Kind::Parameter, VALUE));
        }
        parameters
    }
}

/// `Name = value` among the arguments of an attribute.
fn sets_property(argument: Node<'_>) -> bool {
    argument.kind() == Syntax::AttributeArgument
        && (argument.has(Syntax::Assign) || argument.has(Syntax::AssignmentExpression))
}
