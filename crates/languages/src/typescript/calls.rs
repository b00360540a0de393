//! Calls, constructions and decorators.

use crowfly_facts::{ArgumentKind, Decorator, Expr, ExprId, Role};
use oxc_ast::ast::{self, Expression};

use super::expressions::Usage;
use super::lowering::Lowering;
use super::written::{self, extent};
use crate::kit::{Call, Callee, Expected, FrontEnd};

impl Lowering<'_> {
    pub(super) fn call(&mut self, source: &ast::CallExpression, expected: Expected) -> ExprId {
        let items = source.arguments.iter().map(written::argument);
        let special = self.require(source).or_else(|| self.reflective_call(source));
        if let Some(value) = special.or_else(|| self.compiler_macro(source)) {
            // Its value is not that of a call, but it is still written as one.
            let call = Call::reserve(&mut self.builder);
            self.finish_call(call, Callee::Value(ExprId::UNKNOWN), extent(source.span), items);
            return value;
        }
        let mut call = Call::reserve(&mut self.builder);
        let callee = match &source.callee {
            Expression::Super(keyword) => self.super_constructor(keyword.span, call.id),
            callee => self.used(callee, Usage { role: Role::Call, call: Some(call.id) }),
        };
        let applied = self.applied(callee, source.type_arguments.as_deref());
        self.note_emitted(source);
        self.arguments(&mut call, &source.arguments, expected);
        let call = self.finish_call(call, Callee::Value(applied), extent(source.span), items);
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
        let mut call = Call::reserve(&mut self.builder);
        let class = self.used(&source.callee, Usage { role: Role::Call, call: Some(call.id) });
        let class = self.applied(class, source.type_arguments.as_deref());
        self.arguments(&mut call, &source.arguments, expected);
        let items = source.arguments.iter().map(written::argument);
        self.finish_call(call, Callee::New(class), extent(source.span), items)
    }

    pub(super) fn tagged_template(&mut self, source: &ast::TaggedTemplateExpression) -> ExprId {
        let mut call = Call::reserve(&mut self.builder);
        let tag = self.used(&source.tag, Role::Call.into());
        let callee = self.applied(tag, source.type_arguments.as_deref());
        let text = self.builder.primitive("String");
        call.pass(self.container_of("Array", text));
        for part in &source.quasi.expressions {
            call.pass(self.expression(part, call.next()));
        }
        call.fill(&mut self.builder, Callee::Value(callee))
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

    fn arguments(&mut self, call: &mut Call, sources: &[ast::Argument], result: Expected) {
        for source in sources {
            match source {
                ast::Argument::SpreadElement(it) => {
                    call.pass_as(ArgumentKind::Spread, self.value(&it.argument))
                }
                _ => call.pass(self.expression(source.to_expression(), call.next())),
            }
        }
        // An operator such as `delay(10)` has only the call that it is passed to for its type.
        if sources.iter().any(asks_for_type) || matches!(result, Expected::Argument(..)) {
            call.expect_result(self.wanted(result));
        }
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
