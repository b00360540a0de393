//! Assignments, and the members that JavaScript declares by assigning them.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, Span};
use oxc_ast::ast::{self, AssignmentOperator, Expression, MemberExpression, SimpleAssignmentTarget};

use super::CONSTRUCTOR;
use super::declarations::Slot;
use super::functions::Callable;
use super::literals::Home;
use super::lowering::{Lowering, Receiver};
use crate::kit::Expected;

/// How many variables and members are followed to find what a value is.
const MAX_STEPS: usize = 8;
/// Every use lists all the places of its member, so further assignments are only writes.
const MAX_PLACES: usize = 32;

/// What receives a member that is assigned to a value.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    /// An object literal, or the instances of a class or constructor function.
    Instances(DefId),
    /// A class or function itself.
    Statics(DefId),
    /// The instances of a type from another file.
    Foreign(ExprId),
    Exports,
}

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, assignment: &ast::AssignmentExpression) -> ExprId {
        if let Some(exports) = self.whole_assignment(assignment) {
            return exports;
        }
        let Some(target) = assignment.left.as_simple_assignment_target() else {
            let value = self.value(&assignment.right);
            self.assign_to(&assignment.left, value);
            return value;
        };
        let is_plain = assignment.operator == AssignmentOperator::Assign;
        let mut receiver = Receiver::UNKNOWN;
        let place = match target.as_member_expression() {
            Some(member) if is_plain || assignment.operator.is_logical() => {
                let base = self.value(member.object());
                if let Some(value) = self.declaring_assignment(base, member, assignment) {
                    return value;
                }
                receiver = Receiver::of(base);
                self.member_of(base, member, Role::Write.into())
            }
            _ => self.target(target),
        };
        let value = match &assignment.right {
            Expression::FunctionExpression(it) => {
                self.lambda((&**it).into(), it.span, Expected::Value(place), receiver)
            }
            value => self.expression(value, Expected::Value(place)),
        };
        if is_plain {
            self.store(place, value);
            return value;
        }
        if assignment.operator.is_logical() {
            let skipped = self.builder.flow_state();
            self.store(place, value);
            self.builder.merge_flow(skipped);
        }
        place
    }

    /// Lowers a place that is written to.
    pub(super) fn target(&mut self, target: &SimpleAssignmentTarget) -> ExprId {
        let (operand, asserted) = match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => {
                return self.identifier(it, Role::Write.into());
            }
            SimpleAssignmentTarget::TSAsExpression(it) => (&it.expression, Some(&it.type_annotation)),
            SimpleAssignmentTarget::TSSatisfiesExpression(it) => (&it.expression, Some(&it.type_annotation)),
            SimpleAssignmentTarget::TSTypeAssertion(it) => (&it.expression, Some(&it.type_annotation)),
            SimpleAssignmentTarget::TSNonNullExpression(it) => (&it.expression, None),
            member => return self.member(member.to_member_expression(), Role::Write.into()),
        };
        if let Some(asserted) = asserted {
            self.ty(asserted);
        }
        self.used(operand, Role::Write.into())
    }

    pub(super) fn store(&mut self, place: ExprId, value: ExprId) {
        self.builder.assign(place, value);
        self.note_stored_item(place, value);
        if let Expr::Name { name, scope, .. } = self.expr(place)
            && let Some(variable) = self.builder.binding(scope, name)
            && let Some(values) = self.open_variables.get_mut(&variable)
        {
            values.push(value);
        }
    }

    /// Lowers `base.member = value` if it declares the member.
    fn declaring_assignment(
        &mut self,
        base: ExprId,
        member: &MemberExpression,
        assignment: &ast::AssignmentExpression,
    ) -> Option<ExprId> {
        let Some((name, offset)) = self.member_name(member) else {
            return self.symbol_assignment(base, member, assignment);
        };
        if name == "prototype" && self.is_javascript {
            let prototype = self.member_of(base, member, Role::Write.into());
            self.replace_prototype(prototype, &assignment.right);
            return Some(prototype);
        }
        let holder = self.holder(base)?;
        if matches!(holder, Holder::Exports) {
            return Some(self.export_assignment(name, offset, assignment));
        }
        let adds_to_function =
            matches!(holder, Holder::Statics(id) if self.builder[id].kind == Kind::Function);
        if !self.is_javascript && !adds_to_function || name == CONSTRUCTOR || name.starts_with('#') {
            return None;
        }
        let span = self.span(assignment.span);
        let home = self.home(holder, base, span)?;
        if self.is_declared(home, name) || self.has_enough_places(home, name) {
            return None;
        }
        let place = self.builder.member(base, name, Namespaces::VALUE);
        self.builder.refer(name, offset, Role::Write, place, None);
        Some(self.declare(
            home,
            Slot::new(home.members, name, offset, span, Kind::Field),
            place,
            &assignment.right,
        ))
    }

    /// `this[key] = value`, where `key` is a constant such as a symbol.
    fn symbol_assignment(
        &mut self,
        base: ExprId,
        member: &MemberExpression,
        assignment: &ast::AssignmentExpression,
    ) -> Option<ExprId> {
        let MemberExpression::ComputedMemberExpression(member) = member else { return None };
        let name = self.computed_name(&member.expression).filter(|_| self.is_javascript)?;
        let variable = member.expression.get_identifier_reference().and_then(|key| self.binding(&key.name));
        if variable.is_some_and(|key| self.builder.facts().is_local(key)) {
            return None;
        }
        let span = self.span(assignment.span);
        let home = self.home(self.holder(base)?, base, span)?;
        self.value(&member.expression);
        let place = self.builder.member(base, &name, Namespaces::VALUE);
        let slot =
            Slot { flags: Flags::UNSPELLED, ..Slot::new(home.members, &name, span.start, span, Kind::Field) };
        Some(self.declare(home, slot, place, &assignment.right))
    }

    fn declare(&mut self, home: Home, slot: Slot, place: ExprId, value: &Expression) -> ExprId {
        let is_constructor = slot.name.starts_with(char::is_uppercase);
        let receiver = (!is_constructor).then_some(Receiver::of(home.receiver));
        // A method on a prototype overrides an inherited one. Data is the inherited member itself.
        let is_method = Callable::of(value).is_some() && home.receiver != self.receiver.value;
        let assigned = if is_method { Flags::empty() } else { Flags::ASSIGNED };
        let id = self.fill(Slot { flags: slot.flags | home.flags | assigned, receiver, ..slot }, Some(value));
        let stored = match self.builder[id].value {
            Some(value) if self.builder[id].kind == Kind::Field => value,
            _ => self.builder.add(Expr::Definition(id)),
        };
        self.builder.assign(place, stored);
        stored
    }

    pub(super) fn is_declared(&mut self, home: Home, name: &str) -> bool {
        let name = self.builder.intern(name);
        self.builder.binding_in(home.members, name).is_some_and(|id| {
            let flags = self.builder[id].flags;
            !flags.contains(Flags::ASSIGNED) && flags & Flags::STATIC == home.flags
        })
    }

    /// Counts one more assignment. Past the limit, the member may hold anything.
    fn has_enough_places(&mut self, home: Home, name: &str) -> bool {
        let name = self.builder.intern(name);
        let count = self.assignment_counts.entry((home.members, name)).or_default();
        *count += 1;
        let Some(last) = self.builder.binding_in(home.members, name).filter(|_| *count > MAX_PLACES) else {
            return false;
        };
        self.builder[last].value = Some(ExprId::UNKNOWN);
        true
    }

    /// The function, class or object of this file that `value` is.
    pub(super) fn owner_of_members(&self, value: ExprId) -> Option<DefId> {
        match self.holder(value)? {
            Holder::Instances(id) | Holder::Statics(id) => Some(id),
            Holder::Foreign(_) | Holder::Exports => None,
        }
    }

    /// What `value` certainly is, as far as this file tells.
    pub(super) fn holder(&self, value: ExprId) -> Option<Holder> {
        self.trace(value, MAX_STEPS)
    }

    fn trace(&self, value: ExprId, steps: usize) -> Option<Holder> {
        let steps = steps.checked_sub(1)?;
        let facts = self.builder.facts();
        let id = match facts[value] {
            Expr::Module(_) => return self.is_own_module(value).then_some(Holder::Exports),
            Expr::This(owner) => return Some(Holder::Instances(owner)),
            Expr::Flow { declared, .. } => return self.trace(declared, steps),
            // `var space = space || {}`.
            Expr::Union(parts) => {
                return self.trace(*facts[parts].last()?, steps).filter(|_| !facts[self.builder.scope].local);
            }
            Expr::Instance(class) if self.is_prototype(class) => {
                return match self.trace(class, steps) {
                    Some(Holder::Statics(id)) => Some(Holder::Instances(id)),
                    _ => Some(Holder::Foreign(class)),
                };
            }
            Expr::Definition(id) => id,
            Expr::Name { name, scope, .. } => self.builder.binding(scope, name)?,
            Expr::Member { base, name, .. } => match self.trace(base, steps)? {
                Holder::Instances(owner) | Holder::Statics(owner) => {
                    self.builder.binding_in(facts[owner].members?, name)?
                }
                Holder::Exports => self.builder.binding_in(self.exports, name)?,
                Holder::Foreign(_) => return None,
            },
            _ => return None,
        };
        let definition = &facts[id];
        match definition.kind {
            Kind::Object => Some(Holder::Instances(id)),
            Kind::Class | Kind::Function | Kind::Method => Some(Holder::Statics(id)),
            Kind::Constant | Kind::Variable | Kind::Field | Kind::Alias if definition.declared.is_none() => {
                self.trace(definition.value?, steps)
            }
            _ => None,
        }
    }

    /// Whether an instance of `class` came from `class.prototype`, rather than from a cast.
    fn is_prototype(&self, class: ExprId) -> bool {
        matches!(self.expr(class), Expr::Name { namespaces, .. } | Expr::Member { namespaces, .. } if namespaces == Namespaces::VALUE)
    }

    pub(super) fn home(&mut self, holder: Holder, receiver: ExprId, span: Span) -> Option<Home> {
        let receiver = self.without_flow(receiver);
        let (owner, flags) = match holder {
            Holder::Instances(owner) => (owner, Flags::empty()),
            Holder::Statics(owner) => (owner, Flags::STATIC),
            Holder::Foreign(class) => (self.extension(class, span)?, Flags::empty()),
            Holder::Exports => return None,
        };
        Some(Home::new(self.members(owner), flags, receiver))
    }

    /// A function that patches another file's prototype is usually a test, and declares nothing.
    fn extension(&mut self, class: ExprId, span: Span) -> Option<DefId> {
        let facts = self.builder.facts();
        let name = facts[facts.last_name(class).filter(|_| !facts[self.frame.variables].local)?].to_owned();
        let id = self.builder.define_unnamed(&name, Kind::Extension, span);
        self.builder[id].declared = Some(class);
        Some(id)
    }
}
