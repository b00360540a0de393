//! Calls, constructions and decorators.

use crowfly_facts::{Argument, ArgumentKind, Decorator, Expr, ExprId, List, Role};
use oxc_ast::ast::{self, Expression};

use super::expected::Expected;
use super::expressions::Usage;
use super::lowering::Lowering;
use super::written::{self, extent};
use crate::kit::FrontEnd;

impl Lowering<'_> {
    pub(super) fn call(&mut self, source: &ast::CallExpression, expected: Expected) -> ExprId {
        if let Some(value) = self.require(source).or_else(|| self.reflective_call(source)) {
            return value;
        }
        let call = self.builder.reserve();
        let callee = match &source.callee {
            Expression::Super(keyword) => self.super_constructor(keyword.span, call),
            callee => self.used(callee, Usage { role: Role::Call, call: Some(call) }),
        };
        let applied = self.applied(callee, source.type_arguments.as_deref());
        let arguments = self.arguments(&source.arguments, call, expected);
        self.record_call(call, extent(source.span), source.arguments.iter().map(written::argument));
        self.builder.fill(call, Expr::Call { callee: applied, arguments });
        match (source.callee_name(), self.expr(callee)) {
            (Some("call" | "apply"), Expr::Member { base, .. }) => {
                let result = self.builder.add(Expr::ReturnType(base));
                self.first_known(call, result)
            }
            (Some("bind"), Expr::Member { base, .. }) if source.arguments.len() == 1 => {
                self.first_known(call, base)
            }
            _ => call,
        }
    }

    pub(super) fn construction(&mut self, source: &ast::NewExpression, expected: Expected) -> ExprId {
        let call = self.builder.reserve();
        let class = self.used(&source.callee, Usage { role: Role::Call, call: Some(call) });
        let class = self.applied(class, source.type_arguments.as_deref());
        let arguments = self.arguments(&source.arguments, call, expected);
        self.record_call(call, extent(source.span), source.arguments.iter().map(written::argument));
        self.builder.fill(call, Expr::New { class, arguments })
    }

    pub(super) fn tagged_template(&mut self, source: &ast::TaggedTemplateExpression) -> ExprId {
        let tag = self.used(&source.tag, Role::Call.into());
        let callee = self.applied(tag, source.type_arguments.as_deref());
        self.template(&source.quasi);
        let arguments =
            self.builder.arguments([Argument { kind: ArgumentKind::Spread, value: ExprId::UNKNOWN }]);
        self.builder.add(Expr::Call { callee, arguments })
    }

    pub(super) fn decorators(&mut self, decorators: &[ast::Decorator]) -> Vec<Decorator> {
        let lower = |decorator: &ast::Decorator| {
            let value = self.used(&decorator.expression, Role::Call.into());
            self.builder.decorator(self.span(decorator.span), value)
        };
        decorators.iter().map(lower).collect()
    }

    fn super_constructor(&mut self, keyword: ast::Span, call: ExprId) -> ExprId {
        let bases = self.receiver.class.map(|class| self.builder[class].bases);
        let base = bases.and_then(|bases| self.builder.facts()[bases].first().copied());
        let constructor = self.builder.add(Expr::Constructor(base.unwrap_or(ExprId::UNKNOWN)));
        self.builder.refer("super", keyword.start, Role::Call, constructor, Some(call));
        constructor
    }

    fn arguments(&mut self, sources: &[ast::Argument], call: ExprId, result: Expected) -> List<Argument> {
        let mut arguments = Vec::with_capacity(sources.len());
        for (index, source) in sources.iter().enumerate() {
            arguments.push(match source {
                ast::Argument::SpreadElement(spread) => {
                    Argument { kind: ArgumentKind::Spread, value: self.value(&spread.argument) }
                }
                _ => {
                    let expected =
                        u16::try_from(index).map_or(Expected::Nothing, |it| Expected::Argument(call, it));
                    self.expression(source.to_expression(), expected).into()
                }
            });
        }
        if sources.iter().any(asks_for_type)
            && let Some(value) = self.expected_value(result)
        {
            arguments.push(Argument { kind: ArgumentKind::Expected, value });
        }
        self.builder.arguments(arguments)
    }
}

/// Whether an argument is of a kind that takes types from its context.
fn asks_for_type(argument: &ast::Argument) -> bool {
    matches!(
        argument,
        ast::Argument::ObjectExpression(_)
            | ast::Argument::ArrayExpression(_)
            | ast::Argument::ArrowFunctionExpression(_)
            | ast::Argument::FunctionExpression(_)
    )
}
