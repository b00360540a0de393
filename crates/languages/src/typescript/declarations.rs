//! Variables, functions, enums and namespaces, and any name that is given a value.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, ScopeId, ScopeKind, Span};
use oxc_ast::ast::{self, BindingPattern, Declaration, Expression, Statement};
use oxc_span::GetSpan;

use super::ambient::declaration_in;
use super::functions::Callable;
use super::lowering::{Lowering, Receiver};
use super::patterns::Binder;
use super::written::Part;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

/// A variable that is assigned more often than this could hold anything.
const MAX_ASSIGNMENTS: usize = 16;

/// A name about to be given a value: a variable, a property or an export.
#[derive(Clone, Copy)]
pub(super) struct Slot<'n> {
    pub(super) scope: ScopeId,
    pub(super) name: &'n str,
    pub(super) offset: u32,
    pub(super) span: Span,
    /// What it is, unless its value makes it a function or a class.
    pub(super) kind: Kind,
    pub(super) flags: Flags,
    pub(super) declared: Option<ExprId>,
    pub(super) expected: Expected,
    /// What `this` is in a function stored there.
    pub(super) receiver: Option<Receiver>,
}

impl<'n> Slot<'n> {
    pub(super) fn new(scope: ScopeId, name: &'n str, offset: u32, span: Span, kind: Kind) -> Self {
        let (flags, expected) = (Flags::empty(), Expected::Nothing);
        Self { scope, name, offset, span, kind, flags, declared: None, expected, receiver: None }
    }
}

impl Lowering<'_> {
    /// `span` includes any `export` in front.
    pub(super) fn declaration(&mut self, declaration: &Declaration, span: Span) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it, span),
            Declaration::FunctionDeclaration(it) => self.function_declaration(it, span),
            Declaration::ClassDeclaration(it) => self.class_declaration(it, span),
            Declaration::TSTypeAliasDeclaration(it) => self.type_alias(it, span),
            Declaration::TSInterfaceDeclaration(it) => _ = self.interface(it, span),
            Declaration::TSEnumDeclaration(it) => self.enumeration(it, span),
            Declaration::TSNamespaceDeclaration(it) => self.namespace(it, span),
            Declaration::TSExternalModuleDeclaration(it) => self.ambient_module(it),
            Declaration::TSGlobalDeclaration(it) => self.global_block(it),
            Declaration::TSImportEqualsDeclaration(it) => self.import_equals(it),
        }
    }

    /// Defines functions ahead of the code that may already be adding members to them.
    pub(super) fn hoist_functions(&mut self, statements: &[Statement]) {
        if !self.is_javascript {
            return;
        }
        for statement in statements {
            if let Statement::FunctionDeclaration(function) = statement
                && let Some(name) = &function.id
            {
                let id = self.define(name, Kind::Function);
                self.hoisted.insert(name.span.start, id);
            }
        }
    }

    pub(super) fn function_declaration(&mut self, function: &ast::Function, span: Span) {
        let Some(name) = &function.id else { return };
        let id = self.hoisted.remove(&name.span.start).unwrap_or_else(|| self.define(name, Kind::Function));
        self.describe(id, span);
        self.builder[id].flags.set(Flags::OVERLOAD, function.body.is_none());
        self.function(id, function.into(), Expected::Nothing, None);
    }

    pub(super) fn variables(&mut self, declaration: &ast::VariableDeclaration, span: Span) {
        let binder = self.variable_binder(declaration.kind);
        for (position, declarator) in declaration.declarations.iter().enumerate() {
            let own = self.span(declarator.span);
            let start = if position == 0 { span.start } else { own.start };
            let end = if position + 1 == declaration.declarations.len() { span.end } else { own.end };
            if !self.required_names(declarator, binder.scope) {
                self.declarator(declarator, binder, Span::new(start, end));
            }
        }
    }

    fn declarator(&mut self, declarator: &ast::VariableDeclarator, binder: Binder, span: Span) {
        let declared = self.annotation(declarator.type_annotation.as_deref());
        let BindingPattern::BindingIdentifier(name) = &declarator.id else {
            let declared = declared.or_else(|| self.documented_type(span));
            let expected = declared.map_or(Expected::Nothing, Expected::Type);
            let value =
                declarator.init.as_ref().map_or(ExprId::UNKNOWN, |init| self.expression(init, expected));
            let value = declared.map_or(value, |declared| self.instance(declared));
            return self.bind(&declarator.id, value, binder);
        };
        let slot =
            Slot { declared, ..Slot::new(binder.scope, &name.name, name.span.start, span, binder.kind) };
        let id = match &declarator.init {
            Some(init) => self.exported_variable(slot, init).unwrap_or_else(|| self.fill(slot, Some(init))),
            None => self.fill(slot, None),
        };
        if let Some(init) = &declarator.init {
            self.record_initialiser(id, Part::Value(init));
        }
        let definition = &self.builder[id];
        match (definition.declared, definition.value) {
            (None, None | Some(ExprId::NULL)) if definition.kind == Kind::Variable => {
                self.open_variables.insert(id, Vec::new());
            }
            (Some(declared), Some(value))
                if !definition.kind.is_function() && matches!(self.expr(declared), Expr::Union(_)) =>
            {
                let place = self.builder.name(&name.name, Namespaces::VALUE);
                self.builder.assign(place, value);
            }
            _ => {}
        }
    }

    /// Gives each variable that started empty everything that was assigned to it.
    pub(super) fn close_variables(&mut self) {
        let mut variables = Vec::from_iter(std::mem::take(&mut self.open_variables));
        variables.sort_unstable_by_key(|(id, _)| *id);
        for (id, values) in variables {
            let is_known = (1..=MAX_ASSIGNMENTS).contains(&values.len());
            self.builder[id].value = is_known.then(|| self.builder.union(values));
        }
    }

    /// Defines a slot. A function or class stored in it takes its name.
    pub(super) fn fill(&mut self, slot: Slot, value: Option<&Expression>) -> DefId {
        let callable = value.and_then(Callable::of).filter(|_| slot.declared.is_none());
        let class = value.and_then(|value| match value.without_parentheses() {
            Expression::ClassExpression(class) if slot.declared.is_none() => Some(class),
            _ => None,
        });
        let kind = match (callable, class, slot.kind) {
            (Some(_), _, Kind::Field) => Kind::Method,
            (Some(_), _, Kind::Variable | Kind::Constant) => Kind::Function,
            (_, Some(_), _) => Kind::Class,
            _ => slot.kind,
        };
        let id = self.define_in(slot.scope, slot.name, kind, slot.offset);
        self.builder[id].flags = slot.flags;
        self.describe(id, slot.span);
        self.keeping_scope(|this| match (callable, class) {
            (Some(callable), _) => {
                this.inner_name(id, callable.name);
                deeper(|| this.function(id, callable, slot.expected, slot.receiver));
            }
            (_, Some(class)) => {
                this.inner_name(id, class.id.as_ref());
                deeper(|| this.class(id, class));
            }
            _ => this.initialise(id, slot, value),
        });
        id
    }

    pub(super) fn initialise(&mut self, id: DefId, slot: Slot, value: Option<&Expression>) {
        let declared = slot.declared.or_else(|| self.documented_type(slot.span));
        let expected = declared.map_or(slot.expected, Expected::Type);
        self.builder[id].declared = declared;
        self.builder[id].value = value.map(|value| self.expression(value, expected));
    }

    /// In `const outer = function inner() {}` the body knows the function under a second name.
    fn inner_name(&mut self, id: DefId, name: Option<&ast::BindingIdentifier>) {
        let Some(name) = name.filter(|name| name.span.start != self.builder[id].offset) else { return };
        let scope = self.builder.enter(ScopeKind::Module, None);
        let definition = self.builder.add(Expr::Definition(id));
        self.alias(scope, &name.name, Some(name.span.start), definition);
        self.refer(&name.name, name.span, Role::Import, definition);
        if self.builder.facts()[self.builder[id].name] != *name.name {
            self.spell(name.span, Form::Alias);
        }
    }

    fn enumeration(&mut self, source: &ast::TSEnumDeclaration, span: Span) {
        let id = self.define(&source.id, Kind::Enum);
        self.describe(id, span);
        self.sign(id, source.body.span.start);
        let outer = self.builder.scope;
        self.builder.scope = self.builder.members(id);
        for member in &source.body.members {
            let is_quoted = !matches!(member.id, ast::TSEnumMemberName::Identifier(_));
            let (name, offset) = (member.id.static_name(), member.id.span().start + u32::from(is_quoted));
            let variant = self.define_in(self.builder.scope, &name, Kind::Variant, offset);
            self.builder[variant].flags = Flags::STATIC;
            self.describe(variant, self.span(member.span));
            if let Some(initializer) = &member.initializer {
                self.value(initializer);
                self.record_initialiser(variant, Part::Value(initializer));
            }
            // Each variant is a literal of its own, so that it can tell the arms of a union apart.
            let class = if member.initializer.as_ref().is_some_and(Expression::is_string_literal) {
                "String"
            } else {
                "Number"
            };
            self.builder[variant].value = Some(match &member.initializer {
                Some(Expression::StringLiteral(text)) => self.literal(class, &text.value),
                _ => self.literal(class, &name),
            });
        }
        self.builder.scope = outer;
    }

    fn namespace(&mut self, source: &ast::TSNamespaceDeclaration, span: Span) {
        let name = self.builder.intern(&source.id.name);
        let earlier = self.builder.binding_in(self.builder.scope, name);
        let id = self.define(&source.id, Kind::Module);
        self.describe(id, span);
        if let Some(earlier) = earlier.filter(|&earlier| self.builder[earlier].kind == Kind::Module) {
            self.builder[id].members = self.builder[earlier].members;
        }
        if !has_values(source) {
            self.builder[id].namespaces = Namespaces::NAMESPACE;
        }
        let members = self.builder.members(id);
        self.inside_module(members, members, |this| match &source.body {
            ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => this.statements(&block.body),
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                deeper(|| this.namespace(inner, this.span(inner.span)));
            }
        });
    }

    /// Runs `step` with `scope` as the top level, and `exports` as where it exports to.
    pub(super) fn inside_module(&mut self, scope: ScopeId, exports: ScopeId, step: impl FnOnce(&mut Self)) {
        let outer = (self.builder.scope, self.frame.variables, self.exports, self.is_module);
        (self.builder.scope, self.frame.variables, self.exports) = (scope, scope, exports);
        step(self);
        (self.builder.scope, self.frame.variables, self.exports, self.is_module) = outer;
    }
}

/// Whether a namespace exists at run time.
fn has_values(namespace: &ast::TSNamespaceDeclaration) -> bool {
    let ast::TSNamespaceDeclarationBody::TSModuleBlock(block) = &namespace.body else { return true };
    block.body.iter().any(|statement| {
        !matches!(
            declaration_in(statement),
            Some(Declaration::TSInterfaceDeclaration(_) | Declaration::TSTypeAliasDeclaration(_))
        )
    })
}
