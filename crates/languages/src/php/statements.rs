//! Statements, and how control flows through them.

use crowfly_facts::{ExprId, Kind, Namespaces, Role};
use php_ast::{ConstItem, ExprKind, ForStmt, ForeachStmt, IfStmt, StmtKind, SwitchStmt, TryCatchStmt};

use super::arrays::Operation;
use super::docblock::Docblock;
use super::lowering::Lowering;
use super::{Expression, Statement};

impl<'a> Lowering<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement<'a>]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, node: &'a Statement<'a>) {
        let doc = self.docblock(node.doc_comment, None);
        match &node.kind {
            StmtKind::Expression(value) if let ExprKind::Assign(assignment) = &value.kind => {
                let name =
                    if let ExprKind::Variable(name) = &assignment.target.kind { name.as_str() } else { "" };
                self.declare_variables(&doc, name);
                let documented = self.documented_variable(&doc, Some(name));
                self.assignment(assignment, value.span, documented);
                if matches!(assignment.target.kind, ExprKind::Array(_)) {
                    self.declare_variables(&doc, name);
                }
            }
            StmtKind::Foreach(foreach) => self.deeper(|this| this.foreach(foreach, &doc)),
            _ => {
                self.declare_variables(&doc, "");
                self.deeper(|this| this.plain_statement(node, &doc));
            }
        }
    }

    fn plain_statement(&mut self, node: &'a Statement<'a>, doc: &Docblock<'a>) {
        match &node.kind {
            StmtKind::Expression(value) => _ = self.read(value),
            StmtKind::Echo(values) => self.read_all(values),
            StmtKind::Return(value) => {
                value.iter().for_each(|it| self.give_back(it));
                if let Some(documented) = self.documented_variable(doc, Some(""))
                    && let Some(returned) = self.frame.returned.pop()
                {
                    let value = self.cast(documented, returned);
                    self.frame.returned.push(value);
                }
                self.out.stop_flow();
            }
            StmtKind::Throw(thrown) => _ = self.leaving(Some(thrown)),
            StmtKind::Break(_) | StmtKind::Continue(_) => self.jump(),
            StmtKind::Block(block) => self.statements(&block.stmts),
            StmtKind::If(branches) => self.branches(branches),
            StmtKind::While(repeated) => self.repeat(|this| {
                this.condition(&repeated.condition);
                this.statement(repeated.body);
            }),
            StmtKind::DoWhile(repeated) => self.repeat(|this| {
                this.statement(repeated.body);
                this.read(&repeated.condition);
            }),
            StmtKind::For(repeated) => self.counted(repeated),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::TryCatch(attempt) => self.attempt(attempt),
            StmtKind::Declare(declare) => declare.body.iter().for_each(|it| self.statement(it)),
            StmtKind::Unset(targets) => targets.iter().for_each(|it| self.unset(it)),
            StmtKind::Global(names) => names.iter().for_each(|it| _ = self.store(it, ExprId::UNKNOWN)),
            StmtKind::StaticVar(variables) => {
                for variable in variables.iter() {
                    variable.default.iter().for_each(|it| _ = self.read(it));
                    let Some(name) = variable.name.as_str() else { continue };
                    self.assign_variable(name, variable.name.span, ExprId::UNKNOWN);
                }
            }
            StmtKind::Function(function) => self.function_declaration(function, node.span),
            StmtKind::Namespace(namespace) => self.enter_namespace(namespace),
            StmtKind::Use(imports) => self.imports(imports),
            StmtKind::Const(constants) => constants.iter().for_each(|it| self.constant(it)),
            _ => self.type_declaration(node),
        }
    }

    fn read_all(&mut self, values: &'a [Expression<'a>]) {
        values.iter().for_each(|it| _ = self.read(it));
    }

    fn unset(&mut self, target: &'a Expression<'a>) {
        match &target.kind {
            ExprKind::PropertyAccess(access) => _ = self.property_access(access, Role::Write),
            _ => _ = self.read(target),
        }
    }

    fn constant(&mut self, constant: &'a ConstItem<'a, 'a>) {
        let Some(name) = constant.name.as_str() else { return };
        let scope = self.namespace_scope();
        let id = self.define(scope, name, Kind::Constant, constant.name.span);
        self.out[id].namespaces = Namespaces::VALUE;
        self.docblock(constant.doc_comment.as_ref(), Some(id));
        let decorators = self.attributes(&constant.attributes);
        self.describe(id, constant.span, None, &decorators);
        self.initialise(id, &constant.value);
    }

    fn branches(&mut self, node: &'a IfStmt<'a, 'a>) {
        let further = node.elseif_branches.iter().map(|it| (&it.condition, &it.body));
        let mut ends = None;
        for (condition, body) in [(&node.condition, node.then_branch)].into_iter().chain(further) {
            let otherwise = self.condition(condition);
            self.statement(body);
            ends.take().into_iter().for_each(|it| self.out.merge_flow(it));
            ends = Some(self.out.set_flow_state(otherwise));
        }
        node.else_branch.iter().for_each(|it| self.statement(it));
        ends.into_iter().for_each(|it| self.out.merge_flow(it));
    }

    fn repeat(&mut self, round: impl FnOnce(&mut Self)) {
        let mark = self.out.flow_mark();
        // What leaves a loop is not kept, as the state after one allows for any such jump.
        self.frame.breaks.push(None);
        round(self);
        self.frame.breaks.pop();
        self.out.end_loop(&mark);
    }

    fn jump(&mut self) {
        let here = self.out.flow_state();
        if let Some(earlier) = self.frame.breaks.last_mut().map(Option::take) {
            earlier.into_iter().for_each(|it| self.out.merge_flow(it));
            self.frame.breaks.pop();
            self.frame.breaks.push(Some(self.out.set_flow_state(here)));
        }
        self.out.stop_flow();
    }

    fn counted(&mut self, node: &'a ForStmt<'a, 'a>) {
        self.read_all(&node.init);
        self.repeat(|this| {
            node.condition.iter().for_each(|it| _ = this.condition(it));
            this.statement(node.body);
            this.read_all(&node.update);
        });
    }

    fn foreach(&mut self, node: &'a ForeachStmt<'a, 'a>, doc: &Docblock<'a>) {
        self.declare_variables(doc, "");
        let items = self.read(&node.expr);
        self.repeat(|this| {
            if let Some(target) = &node.key {
                let key = Operation::Keys.of(&mut this.out, &[items]);
                this.store(target, key);
            }
            let value = Operation::Values.of(&mut this.out, &[items]);
            this.store(&node.value, value);
            this.declare_variables(doc, "");
            this.statement(node.body);
        });
    }

    fn switch(&mut self, node: &'a SwitchStmt<'a, 'a>) {
        self.read(&node.expr);
        self.frame.breaks.push(None);
        let mut fallen = None;
        for case in node.body.cases.iter() {
            let otherwise = self.arm_condition(&node.expr, case.value.iter());
            fallen.take().into_iter().for_each(|it| self.out.merge_flow(it));
            self.statements(&case.body);
            fallen = Some(self.out.set_flow_state(otherwise));
        }
        if node.body.cases.iter().any(|it| it.value.is_none()) {
            self.out.stop_flow();
        }
        let left = self.frame.breaks.pop().flatten();
        fallen.into_iter().chain(left).for_each(|it| self.out.merge_flow(it));
    }

    fn attempt(&mut self, node: &'a TryCatchStmt<'a, 'a>) {
        let mark = self.out.flow_mark();
        self.statements(&node.body.stmts);
        let mut ends = self.out.flow_state();
        self.out.leave_anywhere(&mark);
        let thrown = self.out.flow_state();
        for catch in node.catches.iter() {
            self.out.set_flow_state(thrown.clone());
            let classes = Vec::from_iter(catch.types.iter().map(|it| self.class_type(it, Role::Type)));
            if let Some((name, span)) = catch.var.and_then(|it| Some((it.as_str()?, it.span))) {
                let class = self.out.union(classes);
                let caught = self.out.add(crowfly_facts::Expr::Instance(class));
                self.assign_variable(name, span, caught);
            }
            self.statements(&catch.body.stmts);
            self.out.merge_flow(ends);
            ends = self.out.flow_state();
        }
        if let Some(finally) = &node.finally {
            self.out.leave_anywhere(&mark);
            self.statements(&finally.stmts);
        }
        self.out.set_flow_state(ends);
    }
}
