//! `require`, `module.exports` and `exports`.

use crowfly_facts::{
    Anchor, DefId, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, ScopeId, Span, WHOLE_EXPORT,
};
use oxc_ast::ast::{
    self, AssignmentOperator, AssignmentTarget, BindingPattern, Expression, MemberExpression,
};

use super::declarations::Slot;
use super::literals::Home;
use super::lowering::{Lowering, Receiver};
use super::modules::{IMPORTED, static_text};
use crate::kit::Expected;

const EXPORTS: &str = "exports";

impl Lowering<'_> {
    pub(super) fn is_unbound(&mut self, name: &str) -> bool {
        self.binding(name).is_none()
    }

    /// The file's own exports, as a value.
    pub(super) fn own_module(&mut self) -> ExprId {
        self.is_module = true;
        self.builder.import(Anchor::Root.at(self.path))
    }

    pub(super) fn is_own_module(&self, value: ExprId) -> bool {
        matches!(self.expr(value), Expr::Module(it) if self.builder.facts().specifier(it) == Anchor::Root.at(self.path))
    }

    pub(super) fn is_module_exports(&mut self, member: &MemberExpression) -> bool {
        member.is_specific_member_access("module", EXPORTS) && self.is_unbound("module")
    }

    /// The module that a call of `require` loads.
    pub(super) fn require(&mut self, call: &ast::CallExpression) -> Option<ExprId> {
        let specifier = required_specifier(call)?;
        self.is_module = true;
        self.used(&call.callee, Role::Call.into());
        Some(self.imported_module(specifier))
    }

    /// Binds `const a = require("…").b` and `const { a } = require("…")` as imports.
    pub(super) fn required_names(&mut self, declarator: &ast::VariableDeclarator, scope: ScopeId) -> bool {
        let Some(init) = declarator.init.as_ref().filter(|_| declarator.type_annotation.is_none()) else {
            return false;
        };
        let is_simple = match &declarator.id {
            BindingPattern::BindingIdentifier(_) => true,
            pattern => pattern.is_object_pattern(),
        };
        if !is_simple || !root_of(init).is_some_and(is_require) {
            return false;
        }
        let original = self.used(init, Role::Import.into());
        let original = self.without_flow(original);
        match &declarator.id {
            BindingPattern::ObjectPattern(pattern) => self.required_members(pattern, original, scope),
            pattern => {
                let Some(name) = pattern.get_binding_identifier() else { return true };
                self.bind_import(scope, &name.name, name.span, original);
                self.spell(name.span, Form::Alias);
            }
        }
        true
    }

    fn required_members(&mut self, pattern: &ast::ObjectPattern, module: ExprId, scope: ScopeId) {
        let binder = super::patterns::Binder { scope, kind: Kind::Constant };
        for property in &pattern.properties {
            let member = self.destructured(module, &property.key, Role::Import);
            match &property.value {
                BindingPattern::BindingIdentifier(name) if property.shorthand => {
                    self.alias(scope, &name.name, Some(name.span.start), member);
                    self.spell(name.span, Form::Shorthand);
                }
                BindingPattern::BindingIdentifier(name) if member != ExprId::UNKNOWN => {
                    self.bind_import(scope, &name.name, name.span, member);
                    self.spell(name.span, Form::Alias);
                }
                nested => self.bind(nested, member, binder),
            }
        }
        if let Some(rest) = &pattern.rest {
            self.bind(&rest.argument, module, binder);
        }
    }

    /// Lowers a value that an export only passes on: a name, a member of one, or another module.
    pub(super) fn passed_on(&mut self, value: &Expression) -> Option<ExprId> {
        let value = value.without_parentheses();
        let root = root_of(value)?;
        let is_prototype =
            value.as_member_expression().and_then(|it| it.static_property_name()) == Some("prototype");
        if is_prototype || !is_require(root) && (!root.is_identifier_reference() || root.is_undefined()) {
            return None;
        }
        if let Expression::Identifier(name) = value {
            let original = self.builder.name(&name.name, IMPORTED);
            self.refer(&name.name, name.span, Role::Import, original);
            return Some(original);
        }
        let original = self.used(value, Role::Import.into());
        Some(self.without_flow(original))
    }

    /// Lowers an assignment to the exports as a whole.
    pub(super) fn whole_assignment(&mut self, assignment: &ast::AssignmentExpression) -> Option<ExprId> {
        let (word, value) = self.whole_targets(assignment)?;
        let span = self.span(assignment.span);
        match value.get_inner_expression() {
            Expression::ObjectExpression(literal) if !value.is_typescript_syntax() => {
                self.export_properties(literal)
            }
            _ => self.export_whole(value, EXPORTS, word, span),
        }
        Some(self.own_module())
    }

    /// `var app = module.exports = {}` exports the variable.
    pub(super) fn exported_variable(&mut self, slot: Slot, init: &Expression) -> Option<DefId> {
        let Expression::AssignmentExpression(assignment) = init.without_parentheses() else { return None };
        let (_, value) = self.whole_targets(assignment)?;
        let id = self.fill(slot, Some(value));
        let variable = self.builder.add(Expr::Definition(id));
        self.alias(self.exports, WHOLE_EXPORT, None, variable);
        Some(id)
    }

    /// Lowers the targets of `module.exports = exports = value`. Gives the offset of the first word
    /// `exports`, and the value.
    fn whole_targets<'n, 'a>(
        &mut self,
        assignment: &'n ast::AssignmentExpression<'a>,
    ) -> Option<(u32, &'n Expression<'a>)> {
        let mut found = None;
        let mut next = Some(assignment);
        while let Some(link) = next.filter(|link| link.operator == AssignmentOperator::Assign) {
            let word = match &link.left {
                AssignmentTarget::AssignmentTargetIdentifier(it)
                    if it.name == EXPORTS && self.is_unbound(EXPORTS) =>
                {
                    it.span
                }
                AssignmentTarget::StaticMemberExpression(it)
                    if self.is_module_exports(link.left.to_member_expression()) =>
                {
                    it.property.span
                }
                _ => break,
            };
            self.target(link.left.to_simple_assignment_target());
            self.is_module = true;
            found = Some((found.map_or(word.start, |(first, _)| first), &link.right));
            next = match link.right.without_parentheses() {
                Expression::AssignmentExpression(inner) => Some(inner),
                _ => None,
            };
        }
        found
    }

    /// Exports each property of a literal.
    pub(super) fn export_properties(&mut self, literal: &ast::ObjectExpression) {
        let home = Home { passes_on: true, ..Home::new(self.exports, Flags::empty(), self.own_module()) };
        for source in self.properties(literal, home, None).into_iter().rev() {
            self.builder.glob(self.exports, source);
        }
    }

    /// Exports `value` under the name at `offset`.
    fn export_value(&mut self, name: &str, offset: u32, span: Span, value: &Expression) {
        if let Some(original) = self.passed_on(value) {
            return self.bind_import(self.exports, name, ast::Span::empty(offset), original);
        }
        let is_constructor = name.starts_with(char::is_uppercase);
        let receiver = (!is_constructor).then(|| Receiver::of(self.own_module()));
        let slot = Slot { receiver, ..Slot::new(self.exports, name, offset, span, Kind::Variable) };
        match value {
            Expression::ObjectExpression(literal) if self.documented_type(span).is_none() => {
                let id = self.fill(slot, None);
                self.builder[id].value = Some(self.object_with(literal, Expected::Nothing, true));
            }
            _ => _ = self.fill(slot, Some(value)),
        }
    }

    /// Named exports are also members of a function or class that is exported as a whole.
    pub(super) fn attach_exports(&mut self) {
        let name = self.builder.intern(WHOLE_EXPORT);
        let whole = self.builder.binding_in(self.exports, name).and_then(|alias| self.builder[alias].value);
        let Some(owner) = whole.and_then(|whole| self.owner_of_members(whole)) else { return };
        let facts = self.builder.facts();
        let named = facts.definitions().filter(|(_, it)| it.scope == self.exports && it.name != name);
        let named: Vec<_> = named.map(|(id, it)| (id, it.name, facts[it.name].to_owned())).collect();
        for (id, name, text) in named {
            let members = self.members(owner);
            if self.builder.binding_in(members, name).is_none() {
                let export = self.builder.add(Expr::Definition(id));
                let alias = self.alias(members, &text, None, export);
                self.builder[alias].flags |= Flags::STATIC;
            }
        }
    }

    /// `exports.name = value`.
    pub(super) fn export_assignment(
        &mut self,
        name: &str,
        offset: u32,
        assignment: &ast::AssignmentExpression,
    ) -> ExprId {
        let module = self.own_module();
        let export = self.builder.member(module, name, Namespaces::VALUE);
        let key = self.builder.intern(name);
        let is_declared = self.builder.binding_in(self.exports, key).is_some();
        let is_in_function = self.builder.facts()[self.frame.variables].local;
        if is_placeholder(&assignment.right) || is_declared && is_in_function {
            self.builder.refer(name, offset, Role::Write, export, None);
            return self.value(&assignment.right);
        }
        self.export_value(name, offset, self.span(assignment.span), &assignment.right);
        export
    }
}

/// Compilers announce exports with `exports.a = exports.b = void 0`.
fn is_placeholder(mut value: &Expression) -> bool {
    while let Expression::AssignmentExpression(inner) = value {
        value = &inner.right;
    }
    value.is_void_0() || value.is_undefined()
}

/// What a chain of plain members starts from.
fn root_of<'n, 'a>(mut value: &'n Expression<'a>) -> Option<&'n Expression<'a>> {
    while let Expression::StaticMemberExpression(member) = value {
        value = &member.object;
    }
    (!value.is_member_expression()).then_some(value)
}

fn is_require(value: &Expression) -> bool {
    matches!(value, Expression::CallExpression(call) if required_specifier(call).is_some())
}

fn required_specifier<'a>(call: &ast::CallExpression<'a>) -> Option<&'a str> {
    match &call.arguments[..] {
        [specifier] if call.callee.is_specific_id("require") => static_text(specifier.as_expression()?),
        _ => None,
    }
}
