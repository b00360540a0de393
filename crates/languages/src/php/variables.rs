//! Variables and assignments.
//!
//! A variable belongs to its whole function, and its first token defines it. Where the flow does not say what it
//! holds, it holds anything that the function assigns to it.

use crowfly_facts::{DefId, Expr, ExprId, Flags, FlowState, Kind, LinkKind, Namespaces, Role, ScopeId, Span};
use php_ast::{AssignExpr, AssignOp, ClosureUseVar, ExprKind};
use rustc_hash::FxHashMap;

use super::Expression;
use super::classes::Assignments;
use super::functions::Body;
use super::lowering::Lowering;
use super::written::Node;
use crate::kit::{Expected, FrontEnd};

/// One function that is being lowered.
pub(super) struct Frame<'a> {
    scope: ScopeId,
    pub(super) variables: FxHashMap<&'a str, DefId>,
    /// It is an arrow function, which has the variables of the function around it.
    pub(super) sees_outer: bool,
    /// Its own variables, each with all that is assigned to it.
    pub(super) written: FxHashMap<DefId, Vec<ExprId>>,
    /// The types that docblocks give variables which the code has not had yet.
    announced: FxHashMap<&'a str, ExprId>,
    pub(super) returned: Vec<ExprId>,
    pub(super) yielded: Vec<ExprId>,
    /// For each open `switch`, the states in which it is left.
    pub(super) breaks: Vec<Option<FlowState>>,
}

impl Frame<'_> {
    pub(super) fn new(scope: ScopeId) -> Self {
        let (variables, written, announced, returned, yielded, breaks) = Default::default();
        Self { scope, variables, sees_outer: false, written, announced, returned, yielded, breaks }
    }
}

/// Where the source seems to assign to each variable, ascending.
#[derive(Default)]
pub(super) struct Reassignments<'a>(FxHashMap<&'a str, Vec<u32>>);

impl<'a> Reassignments<'a> {
    pub(super) fn of(source: &'a str) -> Self {
        let mut all = Self::default();
        for start in memchr::memchr_iter(b'$', source.as_bytes()) {
            let (name, rest) = split_name(&source[start + 1..]);
            let operand = rest.trim_start().trim_start_matches("??").strip_prefix('=');
            if operand.is_some_and(|it| !it.starts_with(['=', '>'])) {
                all.0.entry(name).or_default().push(start as u32);
            }
        }
        all
    }

    fn is_within(&self, name: &str, span: php_ast::Span) -> bool {
        let offsets = self.0.get(name).map_or(&[][..], Vec::as_slice);
        offsets.get(offsets.partition_point(|&it| it < span.start)).is_some_and(|&it| it < span.end)
    }
}

/// The identifier that a text starts with, and the rest.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    let is_letter = |it: u8| it.is_ascii_alphanumeric() || it == b'_' || !it.is_ascii();
    text.split_at(text.bytes().take_while(|&it| is_letter(it)).count())
}

impl<'a> Lowering<'a> {
    pub(super) fn add_parameter(&mut self, name: &'a str, id: DefId, body: Body<'a>) {
        self.out[id].namespaces = Namespaces::VALUE;
        self.frame.variables.insert(name, id);
        // Branches merge only what both of them hold, so one that leaves the parameter alone must hold it too.
        if matches!(body, Body::Block(block) if self.reassignments.is_within(name, block.span)) {
            let parameter = self.name_of(id);
            self.out.assign(parameter, parameter);
        }
    }

    pub(super) fn name_of(&mut self, variable: DefId) -> ExprId {
        let (name, scope) = (self.out[variable].name, self.out[variable].scope);
        self.out.add(Expr::Name { name, scope, namespaces: Namespaces::VALUE })
    }

    pub(super) fn find_variable(&self, name: &str) -> Option<DefId> {
        for frame in [&self.frame].into_iter().chain(self.outer_frames.iter().rev()) {
            let found = frame.variables.get(name).copied();
            if found.is_some() || !frame.sees_outer {
                return found;
            }
        }
        None
    }

    /// Lowers the token of a variable, and gives the variable's name, not what it holds there.
    fn variable_token(&mut self, name: &'a str, span: php_ast::Span, role: Role) -> (DefId, ExprId) {
        if let Some(id) = self.find_variable(name) {
            let lookup = self.name_of(id);
            self.refer(name, span, role, lookup, None);
            return (id, lookup);
        }
        let id = self.define(self.frame.scope, name, Kind::Variable, span);
        self.out[id].namespaces = Namespaces::VALUE;
        let is_generated = self.token(name, span).is_none();
        self.out[id].flags.set(Flags::UNSPELLED, is_generated);
        self.frame.variables.insert(name, id);
        // One that is read first has its value from elsewhere: a template's caller, an include, a reference.
        let given = match (self.frame.announced.remove(name), self.context) {
            (Some(documented), _) => Some(self.cast(documented, ExprId::UNKNOWN)),
            (None, Some(context)) => Some(self.item_named(context, name)),
            (None, None) => (role != Role::Write).then_some(ExprId::UNKNOWN),
        };
        self.frame.written.insert(id, Vec::from_iter(given));
        (id, self.name_of(id))
    }

    pub(super) fn read_variable(&mut self, name: &'a str, span: php_ast::Span) -> ExprId {
        let lookup = if name == "this" { self.this() } else { self.variable_token(name, span, Role::Read).1 };
        self.out.current(lookup)
    }

    /// Pest binds the closures of a test file to a test case.
    fn this(&mut self) -> ExprId {
        match &self.class {
            Some(class) => class.this,
            None if self.path.split('/').any(|it| it == "tests") => self.out.link(LinkKind::Service, "$this"),
            None => ExprId::UNKNOWN,
        }
    }

    pub(super) fn capture(&mut self, used: &ClosureUseVar<'a>) -> Option<(&'a str, DefId)> {
        let name = used.name.as_str()?;
        let (id, lookup) = self.variable_token(name, used.name.span, Role::Read);
        if used.by_ref {
            // Either side may change it at any time.
            let held = self.out.current(lookup);
            let value = self.out.union([held, ExprId::UNKNOWN]);
            self.hold(id, lookup, value);
        }
        Some((name, id))
    }

    pub(super) fn assign_variable(&mut self, name: &'a str, span: php_ast::Span, value: ExprId) -> DefId {
        let (id, lookup) = self.variable_token(name, span, Role::Write);
        self.hold(id, lookup, value);
        id
    }

    /// Gives a variable the type of a docblock, whether or not the code has had the variable yet.
    pub(super) fn declare_variable(&mut self, name: &'a str, documented: ExprId) {
        let Some(id) = self.find_variable(name) else {
            self.frame.announced.insert(name, documented);
            return;
        };
        let lookup = self.name_of(id);
        let held = self.out.current(lookup);
        let value = self.cast(documented, held);
        self.out.assign(lookup, value);
    }

    fn hold(&mut self, variable: DefId, lookup: ExprId, value: ExprId) {
        if let Some(values) = self.frame.written.get_mut(&variable) {
            values.push(value);
        }
        self.out.assign(lookup, value);
    }

    pub(super) fn settle_variables(&mut self, written: FxHashMap<DefId, Vec<ExprId>>) {
        let mut variables = Vec::from_iter(written);
        variables.sort_unstable_by_key(|it| it.0);
        for (id, values) in variables {
            self.out[id].value = Some(self.out.union(values));
        }
    }

    /// `documented` is the type that a docblock gives the target.
    pub(super) fn assignment(
        &mut self,
        node: &'a AssignExpr<'a, 'a>,
        whole: php_ast::Span,
        documented: Option<ExprId>,
    ) -> ExprId {
        let mut value = self.expression(node.value, Expected::Anything);
        match node.op {
            AssignOp::Assign => {}
            AssignOp::Coalesce => {
                let held = self.peek(node.target);
                value = self.out.union([held, value]);
            }
            AssignOp::Concat => value = self.out.primitive("string"),
            _ => value = self.peek(node.target),
        }
        if let Some(documented) = documented {
            value = self.cast(documented, value);
        }
        let defined = self.store(node.target, value);
        if let Some(id) = defined.filter(|_| node.op == AssignOp::Assign) {
            self.out[id].span = self.span(whole);
            self.record_initialiser(id, Node::Value(node.value));
        }
        value
    }

    /// A value of a docblock's type, or `value` if that type is unknown.
    pub(super) fn cast(&mut self, documented: ExprId, value: ExprId) -> ExprId {
        let stated = self.out.add(Expr::Instance(documented));
        self.out.first_known([stated, value])
    }

    /// What a target holds, without recording its tokens.
    pub(super) fn peek(&mut self, target: &'a Expression<'a>) -> ExprId {
        let lookup = match &target.kind {
            ExprKind::Variable(name) if name.as_str() == "this" => self.this(),
            ExprKind::Variable(name) => match self.find_variable(name) {
                Some(id) => self.name_of(id),
                None => return self.context.map_or(ExprId::NULL, |it| self.item_named(it, name)),
            },
            ExprKind::PropertyAccess(access) | ExprKind::NullsafePropertyAccess(access)
                if let ExprKind::Identifier(name) = &access.property.kind =>
            {
                let object = self.deeper(|this| this.peek(access.object));
                self.out.member(object, name, Namespaces::FIELD)
            }
            ExprKind::Assign(assignment) => return self.deeper(|this| this.peek(assignment.target)),
            ExprKind::Parenthesized(inner) => return self.deeper(|this| this.peek(inner)),
            _ => return ExprId::UNKNOWN,
        };
        self.out.current(lookup)
    }

    /// Lowers a target that is given `value`. Gives the variable, if this defines one.
    pub(super) fn store(&mut self, target: &'a Expression<'a>, value: ExprId) -> Option<DefId> {
        match &target.kind {
            ExprKind::Variable(name) if name.as_str() != "this" => {
                let is_new = self.find_variable(name).is_none();
                let id = self.assign_variable(name, target.span, value);
                return is_new.then_some(id);
            }
            ExprKind::PropertyAccess(access) => {
                let property = self.property_access(access, Role::Write);
                self.out.assign(property, value);
                self.note_assigned(target, value);
            }
            ExprKind::StaticPropertyAccess(access) => {
                _ = self.static_member(access, Namespaces::FIELD, Role::Write)
            }
            ExprKind::ArrayAccess(access) => self.deeper(|this| this.store_item(access, value)),
            ExprKind::Array(elements) => self.destructure(elements, value),
            _ => _ = self.expression(target, Expected::Anything),
        }
        None
    }

    fn note_assigned(&mut self, target: &'a Expression<'a>, value: ExprId) {
        if let ExprKind::PropertyAccess(access) = &target.kind
            && let (ExprKind::Variable(object), ExprKind::Identifier(name)) =
                (&access.object.kind, &access.property.kind)
        {
            let (offset, is_own) = (self.token(name, access.property.span), object.as_str() == "this");
            let Some(class) = self.class.as_mut() else { return };
            // Another instance of the class may be given its value here, as a clone is.
            let entry =
                class.assigned.entry(name).or_insert(Assignments { offset: None, values: Vec::new() });
            entry.offset = entry.offset.or(offset.filter(|_| is_own));
            entry.values.push(value);
        }
    }

    /// The string of `compact('total')` is a use of `$total`.
    pub(super) fn quoted_variable(&mut self, name: &'a str, span: Span) -> ExprId {
        let Some(id) = self.find_variable(name) else { return ExprId::UNKNOWN };
        let lookup = self.name_of(id);
        self.out.refer_if_found(name, span.start, Role::Read, lookup);
        self.out.current(lookup)
    }
}
