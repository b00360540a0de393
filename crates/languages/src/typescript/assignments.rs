//! Assignments, and the members that JavaScript declares by assigning them.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Role, Spaces, Span};
use oxc_ast::ast::{self, AssignmentOperator, Expression, MemberExpression, SimpleAssignmentTarget};

use super::CONSTRUCTOR;
use super::declarations::Slot;
use super::expected::Expected;
use super::functions::Callable;
use super::literals::Home;
use super::lowering::{Lowering, Receiver};
use super::modules::static_text;

/// How many variables and members are followed to find what a value is.
const MAX_STEPS: usize = 8;

/// What receives a member that is assigned to a value.
#[derive(Clone, Copy)]
enum Holder {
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
        let place = match target.as_member_expression() {
            Some(member) if is_plain || assignment.operator.is_logical() => {
                let base = self.value(member.object());
                if let Some(value) = self.declaring_assignment(base, member, assignment) {
                    return value;
                }
                self.member_of(base, member, Role::Write.into())
            }
            _ => self.target(target),
        };
        let value = self.expression(&assignment.right, Expected::Value(place));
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
        let holder = self.holder(base, MAX_STEPS)?;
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
        if self.is_declared(home, name) {
            return None;
        }
        let place = self.builder.member(base, name, Spaces::VALUE);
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
        let home = self.home(self.holder(base, MAX_STEPS)?, base, span)?;
        self.value(&member.expression);
        let place = self.builder.member(base, &name, Spaces::VALUE);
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

    fn is_declared(&mut self, home: Home, name: &str) -> bool {
        let name = self.builder.intern(name);
        self.builder.binding_in(home.members, name).is_some_and(|id| {
            let flags = self.builder[id].flags;
            !flags.contains(Flags::ASSIGNED) && flags & Flags::STATIC == home.flags
        })
    }

    /// What `value` certainly is, as far as this file tells.
    fn holder(&self, value: ExprId, steps: usize) -> Option<Holder> {
        let steps = steps.checked_sub(1)?;
        let facts = self.builder.facts();
        let id = match facts[value] {
            Expr::Module(_) => return self.is_own_module(value).then_some(Holder::Exports),
            Expr::This(owner) => return Some(Holder::Instances(owner)),
            Expr::Flow { declared, .. } => return self.holder(declared, steps),
            // `var space = space || {}`.
            Expr::Union(parts) => {
                return self.holder(*facts[parts].last()?, steps).filter(|_| !facts[self.builder.scope].local);
            }
            Expr::Instance(class) if self.is_prototype(class) => {
                return match self.holder(class, steps) {
                    Some(Holder::Statics(id)) => Some(Holder::Instances(id)),
                    _ => Some(Holder::Foreign(class)),
                };
            }
            Expr::Definition(id) => id,
            Expr::Name { name, scope, .. } => self.builder.binding(scope, name)?,
            Expr::Member { base, name, .. } => match self.holder(base, steps)? {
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
                self.holder(definition.value?, steps)
            }
            _ => None,
        }
    }

    /// Whether an instance of `class` came from `class.prototype`, rather than from a cast.
    fn is_prototype(&self, class: ExprId) -> bool {
        matches!(self.expr(class), Expr::Name { spaces, .. } | Expr::Member { spaces, .. } if spaces == Spaces::VALUE)
    }

    fn home(&mut self, holder: Holder, receiver: ExprId, span: Span) -> Option<Home> {
        let receiver = self.without_flow(receiver);
        let (owner, flags) = match holder {
            Holder::Instances(owner) => (owner, Flags::empty()),
            Holder::Statics(owner) => (owner, Flags::STATIC),
            Holder::Foreign(class) => (self.extension(class, span)?, Flags::empty()),
            Holder::Exports => return None,
        };
        Some(Home { members: self.members(owner), flags, receiver })
    }

    /// A function that patches another file's prototype is usually a test, and declares nothing.
    fn extension(&mut self, class: ExprId, span: Span) -> Option<DefId> {
        let facts = self.builder.facts();
        let name = facts[facts.last_name(class).filter(|_| !facts[self.frame.variables].local)?].to_owned();
        let id = self.builder.define_unnamed(&name, Kind::Extension, span);
        self.builder[id].declared = Some(class);
        Some(id)
    }

    fn replace_prototype(&mut self, prototype: ExprId, value: &Expression) {
        match value.without_parentheses() {
            Expression::ObjectExpression(literal) => self.merge_literal(prototype, literal),
            Expression::CallExpression(call) if call.callee.is_specific_member_access("Object", "create") => {
                let created = self.call(call);
                let Expr::Call { arguments, .. } = self.expr(created) else { return };
                if let Some(parent) = self.builder.facts()[arguments].first() {
                    self.inherit(prototype, parent.value);
                }
            }
            _ => {
                let parent = self.value(value);
                self.inherit(prototype, parent);
            }
        }
    }

    /// Makes the value `parent` the prototype of `child`.
    fn inherit(&mut self, child: ExprId, parent: ExprId) {
        let Some(Holder::Instances(id)) = self.holder(child, MAX_STEPS) else { return };
        let base = match self.expr(parent) {
            Expr::Instance(class) | Expr::New { class, .. } => class,
            Expr::Null => return,
            _ => self.type_of(parent),
        };
        let mut bases = self.builder.facts()[self.builder[id].bases].to_vec();
        bases.truncate(MAX_STEPS);
        bases.push(base);
        self.builder[id].bases = self.builder.expressions(bases);
    }

    /// Adds the properties of a literal to `target`.
    fn merge_literal(&mut self, target: ExprId, literal: &ast::ObjectExpression) {
        let holder = self.holder(target, MAX_STEPS);
        match holder.and_then(|holder| self.home(holder, target, self.span(literal.span))) {
            Some(home) => {
                for spread in self.properties(literal, home, None) {
                    self.inherit(target, spread);
                }
            }
            None if holder.is_some_and(|holder| matches!(holder, Holder::Exports)) => {
                self.export_properties(literal)
            }
            None => _ = self.object(literal, Expected::Nothing),
        }
    }

    /// Lowers the library calls that declare members or inheritance, such as
    /// `Object.assign(Timer.prototype, { … })` and `util.inherits(Timer, Emitter)`.
    pub(super) fn reflective_call(&mut self, call: &ast::CallExpression) -> Option<ExprId> {
        let name = call.callee_name().filter(|_| self.is_javascript)?;
        let arguments = || call.arguments.iter().map(ast::Argument::as_expression);
        let is_reflective = match name {
            "inherits" => call.arguments.len() == 2,
            "assign" => arguments().next().flatten().is_some_and(names_prototype_or_exports),
            "defineProperty" | "defineProperties" | "setPrototypeOf" => {
                call.callee.is_specific_member_access("Object", name)
            }
            _ => false,
        };
        let arguments: Vec<&Expression> = arguments().filter(|_| is_reflective).collect::<Option<_>>()?;
        let (first, rest) = arguments.split_first()?;
        self.used(&call.callee, Role::Call.into());
        let target = self.value(first);
        match (name, rest) {
            ("inherits", [parent]) => {
                let parent = self.used(parent, Role::Inherit.into());
                let (child, parent) = (self.instance(target), self.instance(parent));
                self.inherit(child, parent);
            }
            ("defineProperty", [key, Expression::ObjectExpression(descriptor)])
                if static_text(key).is_some() =>
            {
                let key = oxc_span::GetSpan::span(*key).shrink(1);
                self.described_property(target, self.source(key), key.start, descriptor);
            }
            ("defineProperties", [Expression::ObjectExpression(descriptors)]) => {
                self.described_properties(target, descriptors)
            }
            _ => rest.iter().for_each(|source| match source {
                Expression::ObjectExpression(literal) if name == "assign" => {
                    self.merge_literal(target, literal)
                }
                _ => {
                    let source = self.value(source);
                    if matches!(name, "assign" | "setPrototypeOf") {
                        self.inherit(target, source);
                    }
                }
            }),
        }
        Some(target)
    }

    fn described_properties(&mut self, target: ExprId, descriptors: &ast::ObjectExpression) {
        for property in &descriptors.properties {
            match property {
                ast::ObjectPropertyKind::SpreadProperty(spread) => _ = self.value(&spread.argument),
                ast::ObjectPropertyKind::ObjectProperty(it) => match (self.key(&it.key), &it.value) {
                    (Some(key), Expression::ObjectExpression(descriptor)) => {
                        self.described_property(target, &key.name, key.offset, descriptor);
                    }
                    _ => _ = self.value(&it.value),
                },
            }
        }
    }

    /// Declares a member of `target` from its property descriptor.
    fn described_property(
        &mut self,
        target: ExprId,
        name: &str,
        offset: u32,
        descriptor: &ast::ObjectExpression,
    ) {
        let span = Span::new(offset, self.span(descriptor.span).end);
        let object = self.builder.define_unnamed("", Kind::Object, self.span(descriptor.span));
        let parts = Home { members: self.builder.members(object), flags: Flags::UNSPELLED, receiver: target };
        self.properties(descriptor, parts, None);
        let is_word = super::expressions::is_name(name);
        let home = match self.holder(target, MAX_STEPS) {
            Some(Holder::Exports) => {
                Some(Home { members: self.exports, flags: Flags::empty(), receiver: target })
            }
            holder => holder.and_then(|holder| self.home(holder, target, span)),
        };
        let Some(home) = home.filter(|&home| name != "__esModule" && !self.is_declared(home, name)) else {
            let member = self.builder.member(target, name, Spaces::VALUE);
            return if is_word {
                self.builder.refer(name, offset, Role::Write, member, None)
            };
        };
        let object = self.builder.add(Expr::Definition(object));
        let (stored, got) = (
            self.builder.member(object, "value", Spaces::VALUE),
            self.builder.call_member(object, "get", &[]),
        );
        let id = self.define_in(home.members, name, Kind::Property, offset);
        self.builder[id].flags = if is_word { home.flags } else { home.flags | Flags::UNSPELLED };
        self.builder[id].span = span;
        self.builder[id].value = Some(self.first_known(stored, got));
    }
}

fn names_prototype_or_exports(target: &Expression) -> bool {
    let member = target.as_member_expression().and_then(MemberExpression::static_property_name);
    matches!(member, Some("prototype" | "exports")) || target.is_specific_id("exports")
}
