//! What is lowered of an installed file: its declarations, as a type checker sees them.
//!
//! A library's functions are known by their annotations alone. What their bodies seem to give is no
//! proof, as libraries lean on proxies, metaclasses and decorators.

use crowfly_facts::ExprId;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{self as ast, Stmt};

use super::lowering::{Lowering, last_name, parts, span};
use crate::syntax::deeper;

struct Body<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    parameters: &'l ast::Parameters,
}

impl Lowering<'_> {
    /// Defines the attributes that a function assigns, and notes whether it is a generator.
    pub(super) fn declarations_in(&mut self, function: &ast::StmtFunctionDef) {
        Body { lowering: self, parameters: &function.parameters }.visit_body(&function.body);
    }

    /// Lowers only the branch of `if TYPE_CHECKING` that a type checker reads, and says whether it was one.
    pub(super) fn checked_branch(&mut self, statement: &ast::StmtIf) -> bool {
        let negated = statement.test.as_unary_op_expr().filter(|it| it.op == ast::UnaryOp::Not);
        if last_name(negated.map_or(&statement.test, |it| &it.operand)) != "TYPE_CHECKING" {
            return false;
        }
        match negated {
            None => self.block(&statement.body),
            Some(_) => statement.elif_else_clauses.iter().for_each(|it| self.block(&it.body)),
        }
        true
    }
}

impl StatementVisitor<'_> for Body<'_, '_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
            Stmt::Assign(assignment) => {
                self.note_yield(&assignment.value);
                assignment.targets.iter().for_each(|it| self.assign(it, assignment));
            }
            Stmt::AnnAssign(assignment) if assignment.target.is_attribute_expr() => {
                let declared = self.lowering.annotation(&assignment.annotation);
                if let Some(id) = self.lowering.bind(&assignment.target, ExprId::UNKNOWN, span(assignment)) {
                    self.lowering.builder[id].declared = Some(declared);
                }
            }
            Stmt::Expr(alone) => self.note_yield(&alone.value),
            _ => deeper(|| walk_stmt(self, statement)),
        }
    }
}

impl Body<'_, '_> {
    /// `self.name = name` gives the attribute the type of the parameter.
    fn assign(&mut self, target: &ast::Expr, assignment: &ast::StmtAssign) {
        let is_parameter = assignment.value.as_name_expr().is_some_and(|it| self.parameters.includes(&it.id));
        for attribute in parts(target).iter().filter(|it| it.is_attribute_expr()) {
            let value = match is_parameter && target.is_attribute_expr() {
                true => self.lowering.value(&assignment.value),
                false => ExprId::UNKNOWN,
            };
            self.lowering.bind(attribute, value, span(assignment));
        }
    }

    fn note_yield(&mut self, value: &ast::Expr) {
        if value.is_yield_expr() || value.is_yield_from_expr() {
            self.lowering.frame.yields.push(ExprId::UNKNOWN);
        }
    }
}
