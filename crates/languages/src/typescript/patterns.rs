//! Destructuring, in declarations and in assignments.

use crowfly_facts::{ExprId, Form, Kind, Namespaces, Role, ScopeId};
use oxc_ast::ast::{self, AssignmentTarget, AssignmentTargetMaybeDefault, BindingPattern, PropertyKey};
use oxc_span::GetSpan;

use super::lowering::Lowering;
use crate::kit::Expected;
use crate::syntax::deeper;

/// Where and as what a pattern defines its names.
#[derive(Clone, Copy)]
pub(super) struct Binder {
    pub(super) scope: ScopeId,
    pub(super) kind: Kind,
}

impl Lowering<'_> {
    pub(super) fn binder(&self, kind: Kind) -> Binder {
        Binder { scope: self.builder.scope, kind }
    }

    pub(super) fn variable_binder(&self, keyword: ast::VariableDeclarationKind) -> Binder {
        match keyword {
            ast::VariableDeclarationKind::Var => Binder { scope: self.frame.variables, kind: Kind::Variable },
            ast::VariableDeclarationKind::Let => self.binder(Kind::Variable),
            _ => self.binder(Kind::Constant),
        }
    }

    /// Defines the names of a pattern that is matched against `value`.
    pub(super) fn bind(&mut self, pattern: &BindingPattern, value: ExprId, binder: Binder) {
        deeper(|| match pattern {
            BindingPattern::BindingIdentifier(name) => {
                let id = self.define_in(binder.scope, &name.name, binder.kind, self.span(name.span).start);
                self.builder[id].value = Some(value);
            }
            BindingPattern::AssignmentPattern(it) => {
                let value = self.with_default(value, &it.right);
                self.bind(&it.left, value, binder);
            }
            BindingPattern::ObjectPattern(it) => {
                for property in &it.properties {
                    let member = self.destructured(value, &property.key, Role::Read);
                    self.bind(&property.value, member, binder);
                    if property.shorthand {
                        self.spell(property.key.span(), Form::Shorthand);
                    }
                }
                if let Some(rest) = &it.rest {
                    self.bind(&rest.argument, value, binder);
                }
            }
            BindingPattern::ArrayPattern(it) => {
                for (index, element) in it.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let part = self.part(value, index);
                        self.bind(element, part, binder);
                    }
                }
                if let Some(rest) = &it.rest {
                    let remainder = self.remainder(value);
                    self.bind(&rest.argument, remainder, binder);
                }
            }
        });
    }

    /// Assigns the parts of `value` to the targets of a pattern.
    pub(super) fn assign_to(&mut self, target: &AssignmentTarget, value: ExprId) {
        deeper(|| match target {
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                for (index, element) in it.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let part = self.part(value, index);
                        self.assign_or_default(element, part);
                    }
                }
                if let Some(rest) = &it.rest {
                    let remainder = self.remainder(value);
                    self.assign_to(&rest.target, remainder);
                }
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => {
                for property in &it.properties {
                    self.assign_property(property, value);
                }
                if let Some(rest) = &it.rest {
                    self.assign_to(&rest.target, value);
                }
            }
            simple => {
                let place = self.target(simple.to_simple_assignment_target());
                self.store(place, value);
            }
        });
    }

    fn assign_property(&mut self, property: &ast::AssignmentTargetProperty, object: ExprId) {
        match property {
            ast::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let place = self.identifier(&it.binding, Role::Write.into());
                let member = self.builder.member(object, &it.binding.name, Namespaces::VALUE);
                self.refer(&it.binding.name, it.binding.span, Role::Read, member);
                self.spell(it.binding.span, Form::Shorthand);
                let value = it.init.as_ref().map_or(member, |default| self.with_default(member, default));
                self.store(place, value);
            }
            ast::AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                let member = self.destructured(object, &it.name, Role::Read);
                self.assign_or_default(&it.binding, member);
            }
        }
    }

    fn assign_or_default(&mut self, target: &AssignmentTargetMaybeDefault, value: ExprId) {
        if let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) = target {
            let value = self.with_default(value, &it.init);
            self.assign_to(&it.binding, value);
        } else {
            self.assign_to(target.to_assignment_target(), value);
        }
    }

    /// The member of `object` that a pattern's key takes.
    pub(super) fn destructured(&mut self, object: ExprId, key: &PropertyKey, role: Role) -> ExprId {
        let Some(key) = self.key(key) else { return ExprId::UNKNOWN };
        let member = self.builder.member(object, &key.name, Namespaces::VALUE);
        if key.is_word {
            self.refer(&key.name, ast::Span::empty(key.offset), role, member);
        }
        member
    }

    /// A default must fit the type of what it stands in for, so it adds nothing to that type.
    fn with_default(&mut self, value: ExprId, default: &ast::Expression) -> ExprId {
        self.expression(default, Expected::Value(value));
        value
    }

    fn remainder(&mut self, collection: ExprId) -> ExprId {
        let element = self.element(collection);
        self.container_of("Array", element)
    }
}
