//! Calls, constructions, lambdas and method references.

use crowfly_facts::{
    Argument, ArgumentKind, DefId, Expr, ExprId, Flags, Kind, List, Role, ScopeKind, Spaces,
};

use super::expressions::is_type_like;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::written;
use crate::expected::{Expected, Results};
use crate::kit::FrontEnd;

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
                self.out.member(receiver, name.text(), Spaces::METHOD)
            }
            None => self.out.name(name.text(), Spaces::METHOD),
        };
        let callee = self.with_type_arguments(method, node.field(Field::TypeArguments));
        let call = self.out.reserve();
        self.refer(name, Role::Call, method, Some(call));
        let arguments = self.arguments(call, node, expected);
        self.out.fill(call, Expr::Call { callee, arguments })
    }

    pub(super) fn creation(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        self.annotations(node);
        node.fields(Field::TypeArguments).for_each(|list| self.visit(list));
        let outer = node.first().filter(|first| first.start() == node.start());
        let outer = outer.map(|outer| self.expression(outer, Expected::Anything));
        let call = self.out.reserve();
        let class = match (node.field(Field::Type), outer) {
            (Some(written), Some(outer)) => self.inner_class(outer, written, call),
            (Some(written), None) => self.called_type(written, Role::Call, Some(call)),
            (None, _) => ExprId::UNKNOWN,
        };
        let arguments = self.arguments(call, node, expected);
        self.out.fill(call, Expr::New { class, arguments });
        node.child(Syntax::ClassBody).map_or(call, |body| self.anonymous_class(class, body))
    }

    /// The class of `outer.new Inner()`, which is a member of the type of `outer`.
    fn inner_class(&mut self, outer: ExprId, written: Node<'t>, call: ExprId) -> ExprId {
        let name = written.first().unwrap_or(written);
        let class = self.out.member(outer, name.text(), Spaces::TYPE);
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
        let call = self.out.reserve();
        self.refer(keyword, Role::Call, callee, Some(call));
        let arguments = self.arguments(call, node, Expected::Nothing);
        self.out.fill(call, Expr::Call { callee, arguments });
    }

    /// What is expected of the call's result is passed along only where it may decide a type.
    pub(super) fn arguments(&mut self, call: ExprId, node: Node<'t>, expected: Expected) -> List<Argument> {
        let Some(list) = node.field(Field::Arguments) else { return List::EMPTY };
        let mut arguments: Vec<Argument> = list
            .children()
            .enumerate()
            .map(|(index, argument)| {
                let expected =
                    u16::try_from(index).map_or(Expected::Anything, |it| Expected::Argument(call, it));
                self.expression(argument, expected).into()
            })
            .collect();
        self.record_call(call, node.span(), written::arguments(node));
        if (holds_lambda(list, MAX_TARGET_DEPTH) || expected.reads_value() && is_bare_factory(node, list))
            && let Some(value) = expected.instance(&mut self.out)
        {
            arguments.push(Argument { kind: ArgumentKind::Expected, value });
        }
        self.out.arguments(arguments)
    }

    pub(super) fn lambda(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let function = expected.instance(&mut self.out).unwrap_or(ExprId::UNKNOWN);
        let id = self.out.define_unnamed("", Kind::Function, node.span());
        self.within(ScopeKind::Block, Some(id), |this| {
            this.lambda_parameters(id, node, function);
            let results = Results { expected: Expected::Returned(function), values: Vec::new() };
            let around = std::mem::replace(&mut this.returns, results);
            node.fields(Field::Body).for_each(|body| this.lambda_body(id, body));
            let values = std::mem::replace(&mut this.returns, around).values;
            this.out[id].value = (!values.is_empty()).then(|| this.out.union(values));
        });
        self.out.add(Expr::Definition(id))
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
                self.out[id].flags |= Flags::OPTIONAL;
            }
            return;
        }
        self.children(body);
        if self.returns.values.is_empty()
            && body.children().last().is_some_and(|last| last.kind() == ThrowStatement)
        {
            self.returns.values.push(ExprId::UNKNOWN);
            self.out[id].flags |= Flags::OPTIONAL;
        }
    }

    fn lambda_parameters(&mut self, id: DefId, lambda: Node<'t>, function: ExprId) {
        let Some(list) = lambda.field(Field::Parameters) else { return };
        let alone = Some(list).filter(|list| list.kind() == Syntax::Identifier);
        let mut parameters = Vec::new();
        for (node, index) in list.children().chain(alone).zip(0..=u16::MAX) {
            let parameter = match node.kind() {
                Syntax::Identifier => Some(self.define(node, Kind::Parameter, Spaces::VALUE)),
                _ => self.parameter(node, Kind::Parameter),
            };
            if let Some(inferred) = parameter.filter(|&it| self.out[it].declared.is_none()) {
                self.out[inferred].value = Some(self.out.add(Expr::ParameterType { function, index }));
            }
            parameters.extend(parameter);
        }
        self.out[id].parameters = self.out.definitions(parameters);
    }

    /// A function that passes whatever it is given to a method or constructor.
    pub(super) fn method_reference(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let Some(owner) = node.first() else { return ExprId::UNKNOWN };
        let value = expected.instance(&mut self.out).unwrap_or(ExprId::UNKNOWN);
        let arguments = self.out.arguments([Argument { kind: ArgumentKind::Forwarded, value }]);
        let call = self.out.reserve();
        let name = node.children().skip(1).find(|child| child.kind() == Syntax::Identifier);
        node.child(Syntax::TypeArguments).into_iter().for_each(|list| self.visit(list));
        let expression = match name {
            Some(name) => {
                let receiver = self.receiver(node, owner);
                let callee = self.out.member(receiver, name.text(), Spaces::METHOD);
                self.refer(name, Role::Read, callee, Some(call));
                Expr::Call { callee, arguments }
            }
            None if owner.kind() == Syntax::ArrayType => {
                Expr::Instance(self.type_expression(owner, Role::Type))
            }
            None => Expr::New { class: self.called_type(owner, Role::Call, Some(call)), arguments },
        };
        let id = self.out.define_unnamed("", Kind::Function, node.span());
        self.out[id].flags |= Flags::VARIADIC;
        self.out[id].value = Some(self.out.fill(call, expression));
        self.out.add(Expr::Definition(id))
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
