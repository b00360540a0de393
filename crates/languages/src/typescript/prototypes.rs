//! Inheritance and members that JavaScript sets up through prototypes and library calls.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces, Role, Span};
use oxc_ast::ast::{self, Expression, MemberExpression};
use oxc_span::GetSpan;

use super::CONSTRUCTOR;
use super::assignments::Holder;
use super::expressions::is_name;
use super::literals::Home;
use super::lowering::Lowering;
use super::modules::static_text;
use crate::kit::Expected;

/// A type that mixes in more than this has an unknown base instead of the rest.
const MAX_BASES: usize = 64;

impl Lowering<'_> {
    pub(super) fn replace_prototype(&mut self, prototype: ExprId, value: &Expression) {
        match value.without_parentheses() {
            Expression::ObjectExpression(literal) => self.merge_literal(prototype, literal),

            _ => {
                let parent = self.value(value);
                self.inherit(prototype, parent);
            }
        }
    }

    /// Makes the value `parent` the prototype of `child`.
    fn inherit(&mut self, child: ExprId, parent: ExprId) {
        let Some(Holder::Instances(id)) = self.holder(child) else { return };
        let base = match self.expr(parent) {
            Expr::Instance(class) | Expr::New { class, .. } => class,
            Expr::Null => return,
            Expr::Definition(object) if self.builder[object].kind == Kind::Object => parent,
            _ => self.type_of(parent),
        };
        let mut bases = self.builder.facts()[self.builder[id].bases].to_vec();
        bases.truncate(MAX_BASES);
        bases.push(if bases.len() < MAX_BASES { base } else { ExprId::UNKNOWN });
        self.builder[id].bases = self.builder.expressions(bases);
    }

    /// Adds the properties of a literal to `target`.
    fn merge_literal(&mut self, target: ExprId, literal: &ast::ObjectExpression) {
        let holder = self.holder(target);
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
            "create" | "defineProperty" | "defineProperties" | "setPrototypeOf" => {
                call.callee.is_specific_member_access("Object", name)
            }
            _ => false,
        };
        let arguments: Vec<&Expression> = arguments().filter(|_| is_reflective).collect::<Option<_>>()?;
        let (first, rest) = arguments.split_first()?;
        self.used(&call.callee, Role::Call.into());
        let mut target = self.value(first);
        if name == "create" {
            target = self.object_inheriting(target, call.span);
        }
        match (name, rest) {
            ("inherits", [parent]) => {
                let parent = self.used(parent, Role::Inherit.into());
                let (child, parent) = (self.instance(target), self.instance(parent));
                self.inherit(child, parent);
            }
            ("defineProperty", [key, descriptor]) if static_text(key).is_some() => {
                let key = key.span().shrink(1);
                self.described_property(target, self.source(key), key.start, descriptor);
            }
            ("create" | "defineProperties", [Expression::ObjectExpression(descriptors)]) => {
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

    fn object_inheriting(&mut self, parent: ExprId, span: ast::Span) -> ExprId {
        let object = self.builder.define_unnamed("", Kind::Object, self.span(span));
        let object = self.builder.add(Expr::Definition(object));
        self.inherit(object, parent);
        object
    }

    fn described_properties(&mut self, target: ExprId, descriptors: &ast::ObjectExpression) {
        for property in &descriptors.properties {
            match property {
                ast::ObjectPropertyKind::SpreadProperty(spread) => _ = self.value(&spread.argument),
                ast::ObjectPropertyKind::ObjectProperty(it) => match self.key(&it.key) {
                    Some(key) => self.described_property(target, &key.name, key.offset, &it.value),
                    None => _ = self.value(&it.value),
                },
            }
        }
    }

    /// Declares a member of `target` from its property descriptor.
    fn described_property(&mut self, target: ExprId, name: &str, offset: u32, descriptor: &Expression) {
        let span = Span::new(offset, self.span(descriptor.span()).end);
        let descriptor = match descriptor {
            Expression::ObjectExpression(literal) => {
                let object = self.builder.define_unnamed("", Kind::Object, self.span(literal.span));
                let parts = Home::new(self.builder.members(object), Flags::UNSPELLED, target);
                self.properties(literal, parts, None);
                self.builder.add(Expr::Definition(object))
            }
            _ => self.value(descriptor),
        };
        let home = match self.holder(target) {
            Some(Holder::Exports) => Some(Home::new(self.exports, Flags::empty(), target)),
            holder => holder.and_then(|holder| self.home(holder, target, span)),
        };
        if !is_name(name) || name == "__esModule" {
            return;
        }
        let Some(home) = home.filter(|&home| name != CONSTRUCTOR && !self.is_declared(home, name)) else {
            let member = self.builder.member(target, name, Namespaces::VALUE);
            return self.builder.refer(name, offset, Role::Write, member, None);
        };
        let stored = self.builder.member(descriptor, "value", Namespaces::VALUE);
        let got = self.builder.call_member(descriptor, "get", &[]);
        let id = self.define_in(home.members, name, Kind::Property, offset);
        self.builder[id].flags = home.flags;
        self.builder[id].span = span;
        self.builder[id].value = Some(self.first_known(stored, got));
    }
}

fn names_prototype_or_exports(target: &Expression) -> bool {
    let member = target.as_member_expression().and_then(MemberExpression::static_property_name);
    matches!(member, Some("prototype" | "exports")) || target.is_specific_id("exports")
}
