//! Assignments, and the names and attributes that they define.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Role, ScopeId, Span};
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::annotations::is_type_expression;
use super::lowering::{Lowering, last_name, span};
use super::written::Part;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, assignment: &ast::StmtAssign) {
        if let [ast::Expr::Name(name)] = &assignment.targets[..] {
            let (value, statement) = (&*assignment.value, span(assignment));
            self.note_assigned_names(name, value);
            if self.type_variable(name, value, statement) || self.typed_dict(name, value, statement) {
                return self.note_own_name(name, value);
            }
            if self.frame.scope == self.module_scope && is_type_expression(&assignment.value) {
                return self.alias_of_type(name, &assignment.value, span(assignment));
            }
        }
        let value = self.value(&assignment.value);
        let mut written = None;
        for target in &assignment.targets {
            if let Some(id) = self.bind_whole(target, assignment, value) {
                let written =
                    *written.get_or_insert_with(|| self.record_value(Part::Value(&assignment.value)));
                self.builder.initialise(id, written);
                self.note_value(id, &assignment.value, value);
            }
            if let ast::Expr::Name(name) = target {
                self.note_own_name(name, &assignment.value);
            }
        }
    }

    /// Like [`Self::bind`], for a target whose type is expected of the assignment's `value`.
    fn bind_whole(
        &mut self,
        target: &ast::Expr,
        assignment: &ast::StmtAssign,
        value: ExprId,
    ) -> Option<DefId> {
        if let ast::Expr::Subscript(item) = target {
            let item = self.bind_item(item);
            self.note_stored_item(item, value);
            self.expect_keys(&assignment.value, Expected::Value(item));
            return None;
        }
        let defined = self.bind(target, value, span(assignment));
        // A name that is bound for the first time has no reference, and no declared type.
        let last = self.builder.facts().references.last();
        if let Some(written) = last.filter(|it| it.role == Role::Write && it.end() == span(target).end) {
            self.expect_keys(&assignment.value, Expected::Value(written.expression));
        }
        defined
    }

    /// Records what the form of its value says of a variable.
    fn note_value(&mut self, id: DefId, written: &ast::Expr, value: ExprId) {
        let is_symbol = self.builder.facts().is_symbol(id);
        let is_attribute = self.builder[id].flags.contains(Flags::ASSIGNED);
        let forwards = written.is_attribute_expr() || written.is_name_expr() && !is_attribute;
        self.builder[id].flags.set(Flags::FORWARDS, is_symbol && forwards);
        self.note_container(id, written, value);
    }

    pub(super) fn annotated_assignment(&mut self, assignment: &ast::StmtAnnAssign) {
        let declared = self.annotation(&assignment.annotation);
        if let (ast::Expr::Name(name), Some(value)) = (&*assignment.target, &assignment.value) {
            self.note_assigned_names(name, value);
            if last_name(&assignment.annotation) == "TypeAlias" {
                return self.alias_of_type(name, value, span(assignment));
            }
        }
        let value = assignment.value.as_ref().map_or(ExprId::UNKNOWN, |value| self.value(value));
        if let Some(value) = &assignment.value {
            self.expect_keys(value, Expected::Type(declared));
        }
        let Some(id) = self.bind(&assignment.target, value, span(assignment)) else { return };
        if let Some(value) = &assignment.value {
            self.record_initialiser(id, Part::Value(value));
        }
        let is_bare_qualifier = !assignment.annotation.is_subscript_expr()
            && matches!(last_name(&assignment.annotation), "Final" | "ClassVar");
        self.builder[id].declared = (!is_bare_qualifier).then_some(declared);
        self.builder[id].flags.set(Flags::OPTIONAL, assignment.value.is_some());
        if let Some(class) =
            self.frame.class.as_mut().filter(|_| last_name(&assignment.annotation) != "ClassVar")
        {
            class.fields.push(id);
        }
    }

    pub(super) fn augmented_assignment(&mut self, assignment: &ast::StmtAugAssign) {
        if let ast::Expr::Name(name) = &*assignment.target {
            self.note_public_names(name, &assignment.value);
        }
        self.note_growth(&assignment.target);
        self.used_as(&assignment.target, Role::Write, None);
        self.value(&assignment.value);
    }

    /// Lowers the target of an assignment, and returns the definition that it makes.
    pub(super) fn bind(&mut self, target: &ast::Expr, value: ExprId, statement: Span) -> Option<DefId> {
        match target {
            ast::Expr::Name(name) => return Some(self.bind_name(name, value, statement)),
            ast::Expr::Attribute(attribute) => return self.bind_attribute(attribute, value, statement),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                let star = elts.iter().position(ast::Expr::is_starred_expr);
                let element = self.element(value, false);
                for (position, part) in elts.iter().enumerate() {
                    let value = self.unpacked(value, element, position, star, elts.len());
                    deeper(|| {
                        self.bind(part.as_starred_expr().map_or(part, |it| &it.value), value, statement)
                    });
                }
            }
            ast::Expr::Subscript(item) => _ = self.bind_item(item),
            _ => _ = self.value(target),
        }
        None
    }

    fn bind_item(&mut self, item: &ast::ExprSubscript) -> ExprId {
        self.note_growth(&item.value);
        self.subscript(item, Role::Write)
    }

    /// What one of `count` targets gets from `whole`, where the one at `star` takes the rest.
    pub(super) fn unpacked(
        &mut self,
        whole: ExprId,
        element: ExprId,
        position: usize,
        star: Option<usize>,
        count: usize,
    ) -> ExprId {
        let index = match star {
            _ if whole == ExprId::UNKNOWN => return whole,
            Some(star) if position == star => return self.builder.call_builtin("__list", &[element]),
            Some(star) if position > star => i16::try_from(count - position).map(|index| -index),
            _ => i16::try_from(position),
        };
        index.map_or(element, |index| self.builder.add(Expr::Part { base: whole, index, otherwise: element }))
    }

    pub(super) fn bind_name(&mut self, token: impl Ranged, value: ExprId, statement: Span) -> DefId {
        let name = self.text.get(span(&token).range()).unwrap_or_default();
        let outer = self.outer_scope(name);
        let is_comprehension = self.builder.scope != self.frame.scope;
        let scope = outer.unwrap_or(self.builder.scope);
        let class = self.frame.class.as_ref().filter(|_| outer.is_none() && !is_comprehension);
        let kind = match class {
            Some(class) if class.is_enum && !name.starts_with('_') => Kind::Variant,
            Some(_) => Kind::Field,
            None if scope == self.module_scope && is_upper_case(name) => Kind::Constant,
            None => Kind::Variable,
        };
        let owner = class.map(|class| class.id);
        let earlier = self.earlier_binding(scope, name);
        let id = self.builder.define_in(scope, name, kind, span(&token).start);
        self.builder[id].span = statement;
        self.builder[id].value = Some(value);
        if let Some(owner) = owner.filter(|_| kind == Kind::Variant) {
            self.builder[id].declared = Some(self.builder.add(Expr::Definition(owner)));
        }
        // A class body sees only its earlier names, and a parameter is not what is assigned to it later.
        let follows_parameter = earlier.is_some_and(|it| {
            self.builder[it].kind == Kind::Parameter || self.builder[it].visible_from.is_some()
        });
        if owner.is_some() || follows_parameter {
            self.builder.visible_from_here(id);
        }
        let target = self.name(name);
        if earlier.is_some() {
            self.refer(token, Role::Write, target, None);
        }
        self.builder.assign(target, value);
        id
    }

    fn earlier_binding(&mut self, scope: ScopeId, name: &str) -> Option<DefId> {
        let name = self.builder.intern(name);
        self.builder.binding_in(scope, name)
    }

    fn bind_attribute(
        &mut self,
        attribute: &ast::ExprAttribute,
        value: ExprId,
        statement: Span,
    ) -> Option<DefId> {
        let base = self.value(&attribute.value);
        let target = self.member(base, &attribute.attr);
        self.refer(&attribute.attr, Role::Write, target, None);
        self.builder.assign(target, value);
        let (receiver, class) = self.frame.receiver?;
        attribute
            .value
            .as_name_expr()
            .filter(|it| it.id == self.builder.facts()[receiver] && !attribute.attr.is_empty())?;
        let members = self.builder.members(class);
        let id = self.builder.define_in(members, &attribute.attr, Kind::Field, span(&attribute.attr).start);
        self.builder[id].flags |= Flags::ASSIGNED;
        self.builder[id].span = statement;
        self.builder[id].value = Some(value);
        Some(id)
    }
}

fn is_upper_case(name: &str) -> bool {
    name.chars().any(char::is_uppercase) && !name.chars().any(char::is_lowercase)
}
