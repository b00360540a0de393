//! Statements and the flow between them.

use crowfly_facts::{Expr, ExprId, Role};
use ruff_python_ast::{self as ast, Stmt};

use super::lowering::{Lowering, parts, span};
use super::written::Part;
use crate::Extent;
use crate::kit::FrontEnd;
use crate::syntax::deeper;

impl Lowering<'_> {
    pub(super) fn block(&mut self, body: &[Stmt]) {
        for statement in body {
            deeper(|| self.statement(statement));
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::TypeAlias(alias) => self.type_alias(alias),
            Stmt::Assign(assignment) => self.assignment(assignment),
            Stmt::AnnAssign(assignment) => self.annotated_assignment(assignment),
            Stmt::AugAssign(assignment) => self.augmented_assignment(assignment),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::If(branches) => self.branches(branches),
            Stmt::Match(cases) => self.cases(cases),
            Stmt::For(each) => self.for_loop(each),
            Stmt::While(repeat) => {
                let mark = self.builder.flow_mark();
                self.condition(&repeat.test);
                self.block(&repeat.body);
                self.builder.end_loop(&mark);
                self.loop_else(&repeat.orelse);
            }
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::With(with) => self.with(with),
            Stmt::Return(returned) => {
                let value = returned.value.as_ref().map_or(ExprId::NULL, |value| self.value(value));
                returned.value.iter().for_each(|it| self.expect_keys(it, self.frame.result));
                self.frame.returns.push(value);
                returned.value.iter().for_each(|it| self.record_returned(Part::Value(it)));
                self.builder.stop_flow();
            }
            Stmt::Raise(raise) => {
                for part in [&raise.exc, &raise.cause].into_iter().flatten() {
                    self.value(part);
                }
                self.builder.stop_flow();
            }
            Stmt::Break(_) | Stmt::Continue(_) => self.builder.stop_flow(),
            Stmt::Assert(assertion) => {
                self.condition(&assertion.test);
                self.optional_value(assertion.msg.as_deref());
            }
            Stmt::Delete(delete) => {
                for target in delete.targets.iter().flat_map(parts) {
                    self.used_as(target, Role::Write, None);
                }
            }
            Stmt::Global(global) => self.outer_names(&global.names, true),
            Stmt::Nonlocal(nonlocal) => self.outer_names(&nonlocal.names, false),
            Stmt::Expr(alone) if alone.value.is_string_literal_expr() => self.builder.comment(span(alone)),
            Stmt::Expr(alone) => {
                self.value(&alone.value);
            }
            Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
    }

    fn branches(&mut self, statement: &ast::StmtIf) {
        if self.extent == Extent::Declarations && self.checked_branch(statement) {
            return;
        }
        let first = (Some(&*statement.test), &statement.body[..]);
        let others =
            statement.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
        let mut ends = Vec::new();
        for (test, body) in std::iter::once(first).chain(others) {
            let otherwise = test.map(|test| self.condition(test).1);
            self.block(body);
            ends.extend(otherwise.map(|otherwise| self.builder.set_flow_state(otherwise)));
        }
        ends.into_iter().rev().for_each(|end| self.builder.merge_flow(end));
    }

    fn for_loop(&mut self, each: &ast::StmtFor) {
        let iterable = self.value(&each.iter);
        let mark = self.builder.flow_mark();
        let item = self.element(iterable, each.is_async);
        self.bind(&each.target, item, span(&*each.target));
        self.block(&each.body);
        self.builder.end_loop(&mark);
        self.loop_else(&each.orelse);
    }

    /// A `break` skips it, so the flow goes on even if it does not.
    fn loop_else(&mut self, body: &[Stmt]) {
        if !body.is_empty() {
            let broken = self.builder.flow_state();
            self.block(body);
            self.builder.merge_flow(broken);
        }
    }

    fn attempt(&mut self, attempt: &ast::StmtTry) {
        let mark = self.builder.flow_mark();
        self.block(&attempt.body);
        let succeeded = self.builder.flow_state();
        self.builder.leave_anywhere(&mark);
        let failed = self.builder.set_flow_state(succeeded);
        self.block(&attempt.orelse);
        for ast::ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let others = self.builder.set_flow_state(failed.clone());
            let caught = handler.type_.as_ref().map_or(ExprId::UNKNOWN, |classes| self.classes(classes));
            if let Some(name) = &handler.name {
                let exception = self.instance_of(caught);
                self.bind_name(name, exception, span(name));
            }
            self.block(&handler.body);
            self.builder.merge_flow(others);
        }
        self.block(&attempt.finalbody);
    }

    fn with(&mut self, with: &ast::StmtWith) {
        for item in &with.items {
            let manager = self.value(&item.context_expr);
            if let Some(target) = &item.optional_vars {
                let entered = self.builder.call_member(
                    manager,
                    if with.is_async { "__aenter__" } else { "__enter__" },
                    &[],
                );
                let entered = if with.is_async { self.awaited(entered) } else { entered };
                self.bind(target, entered, span(&**target));
            }
        }
        self.block(&with.body);
    }

    fn outer_names(&mut self, names: &[ast::Identifier], is_global: bool) {
        for identifier in names {
            let name = self.builder.intern(identifier);
            let enclosing = self.builder.binding(self.frame.scope, name).map(|id| self.builder[id].scope);
            let scope = enclosing.filter(|_| !is_global).unwrap_or(if is_global {
                self.module_scope
            } else {
                self.frame.scope
            });
            self.frame.outer_names.push((name, scope));
            let expression =
                self.builder.add(Expr::Name { name, scope, namespaces: crowfly_facts::Namespaces::all() });
            self.refer(identifier, Role::Read, expression, None);
        }
    }
}
