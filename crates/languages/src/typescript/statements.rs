//! Statements, and how control flows through them.

use crowfly_facts::{ExprId, Kind, Namespaces, Role, ScopeKind};
use oxc_ast::ast::{self, Statement};
use oxc_span::GetSpan;

use super::lowering::Lowering;
use super::written::Part;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

impl Lowering<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        self.hoist_functions(statements);
        for statement in statements {
            self.statement(statement);
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        self.keeping_scope(|this| {
            if statements.iter().any(Statement::is_declaration) {
                this.builder.enter(ScopeKind::Block, None);
            }
            this.statements(statements);
        });
    }

    fn statement(&mut self, statement: &Statement) {
        deeper(|| match statement {
            Statement::ExpressionStatement(it) => self.expression_statement(&it.expression),
            Statement::BlockStatement(it) => self.block(&it.body),
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::SwitchStatement(it) => self.keeping_scope(|this| this.switch(it)),
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::ReturnStatement(it) => {
                if let Some(argument) = &it.argument {
                    self.returned(argument);
                }
                self.builder.stop_flow();
            }
            Statement::ThrowStatement(it) => {
                self.value(&it.argument);
                self.builder.stop_flow();
            }
            Statement::BreakStatement(it) => {
                if let (None, Some(breaks)) = (&it.label, &mut self.frame.breaks) {
                    breaks.push(self.builder.flow_state());
                }
                self.jump(it.label.as_ref());
            }
            Statement::ContinueStatement(it) => self.jump(it.label.as_ref()),
            Statement::LabeledStatement(it) => self.keeping_scope(|this| this.labeled(it)),
            Statement::WhileStatement(it) => self.repeat(|this| {
                this.branch(&it.test);
                this.statement(&it.body);
            }),
            Statement::DoWhileStatement(it) => self.repeat(|this| {
                this.statement(&it.body);
                this.value(&it.test);
            }),
            Statement::ForStatement(it) => self.keeping_scope(|this| this.for_statement(it)),
            Statement::ForInStatement(it) => {
                self.value(&it.right);
                let key = self.builder.primitive("String");
                self.for_each(&it.left, key, &it.body);
            }
            Statement::ForOfStatement(it) => {
                let collection = self.value(&it.right);
                let element =
                    if it.r#await { self.async_element(collection) } else { self.element(collection) };
                self.for_each(&it.left, element, &it.body);
            }
            Statement::WithStatement(it) => {
                self.value(&it.object);
                self.statement(&it.body);
            }
            _ => {
                if let Some(declaration) = statement.as_declaration() {
                    self.declaration(declaration, self.span(statement.span()));
                } else if let Some(declaration) = statement.as_module_declaration() {
                    self.module_declaration(declaration);
                }
            }
        });
    }

    pub(super) fn returned(&mut self, argument: &ast::Expression) {
        let value = self.expression(argument, self.frame.expected_result);
        self.frame.returns.push(value);
        self.record_returned(Part::Value(argument));
    }

    fn if_statement(&mut self, statement: &ast::IfStatement) {
        let otherwise = self.branch(&statement.test);
        self.statement(&statement.consequent);
        let after_then = self.builder.set_flow_state(otherwise);
        if let Some(alternate) = &statement.alternate {
            self.statement(alternate);
        }
        self.builder.merge_flow(after_then);
    }

    fn switch(&mut self, switch: &ast::SwitchStatement) {
        let subject = self.comparand(&switch.discriminant);
        let tests_conditions =
            matches!(&switch.discriminant, ast::Expression::BooleanLiteral(it) if it.value);
        self.builder.enter(ScopeKind::Block, None);
        let outer_breaks = self.frame.breaks.replace(Vec::new());
        let mut unmatched = self.builder.flow_state();
        self.builder.stop_flow();
        for case in &switch.cases {
            let fallen_through = self.builder.set_flow_state(unmatched);
            unmatched = match &case.test {
                Some(test) if tests_conditions => self.branch(test),
                Some(test) => {
                    let value = self.value(test);
                    let condition = self.equality(subject, value);
                    self.split(condition)
                }
                None => self.builder.flow_state(),
            };
            self.builder.merge_flow(fallen_through);
            self.statements(&case.consequent);
        }
        let breaks = std::mem::replace(&mut self.frame.breaks, outer_breaks).unwrap_or_default();
        let has_default = switch.cases.iter().any(|case| case.test.is_none());
        for state in breaks.into_iter().chain((!has_default).then_some(unmatched)) {
            self.builder.merge_flow(state);
        }
    }

    fn try_statement(&mut self, statement: &ast::TryStatement) {
        let mark = self.builder.flow_mark();
        self.block(&statement.block.body);
        if let Some(handler) = &statement.handler {
            let after_try = self.builder.flow_state();
            self.builder.leave_anywhere(&mark);
            self.keeping_scope(|this| {
                this.builder.enter(ScopeKind::Block, None);
                if let Some(parameter) = &handler.param {
                    this.annotation(parameter.type_annotation.as_deref());
                    this.bind(&parameter.pattern, ExprId::UNKNOWN, this.binder(Kind::Variable));
                }
                this.statements(&handler.body.body);
            });
            self.builder.merge_flow(after_try);
        }
        if let Some(finalizer) = &statement.finalizer {
            self.builder.leave_anywhere(&mark);
            self.block(&finalizer.body);
        }
    }

    fn labeled(&mut self, statement: &ast::LabeledStatement) {
        self.builder.enter(ScopeKind::Block, None);
        let label = self.builder.define(&statement.label.name, Kind::Variable, statement.label.span.start);
        self.builder[label].namespaces = Namespaces::LABEL;
        let mark = self.builder.flow_mark();
        self.statement(&statement.body);
        self.builder.leave_anywhere(&mark);
    }

    fn jump(&mut self, label: Option<&ast::LabelIdentifier>) {
        if let Some(label) = label {
            let name = self.builder.name(&label.name, Namespaces::LABEL);
            self.refer(&label.name, label.span, Role::Read, name);
        }
        self.builder.stop_flow();
    }

    fn repeat(&mut self, round: impl FnOnce(&mut Self)) {
        let outer_breaks = self.frame.breaks.take();
        let mark = self.builder.flow_mark();
        round(self);
        self.builder.end_loop(&mark);
        self.frame.breaks = outer_breaks;
    }

    fn for_statement(&mut self, statement: &ast::ForStatement) {
        self.builder.enter(ScopeKind::Block, None);
        match &statement.init {
            Some(ast::ForStatementInit::VariableDeclaration(it)) => self.variables(it, self.span(it.span)),
            Some(other) => _ = self.value(other.to_expression()),
            None => {}
        }
        self.repeat(|this| {
            if let Some(test) = &statement.test {
                this.branch(test);
            }
            let continued = this.builder.flow_state();
            this.statement(&statement.body);
            if let Some(update) = &statement.update {
                this.builder.merge_flow(continued);
                this.expression(update, Expected::Nothing);
            }
        });
    }

    fn for_each(&mut self, left: &ast::ForStatementLeft, element: ExprId, body: &Statement) {
        let outer = self.builder.scope;
        self.builder.enter(ScopeKind::Block, None);
        self.repeat(|this| {
            if let ast::ForStatementLeft::VariableDeclaration(declaration) = left {
                for declarator in &declaration.declarations {
                    this.bind(&declarator.id, element, this.variable_binder(declaration.kind));
                }
            } else {
                this.assign_to(left.to_assignment_target(), element);
            }
            this.statement(body);
        });
        self.builder.scope = outer;
    }
}
