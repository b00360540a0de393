//! ES modules, ambient modules and globals.

use crowfly_facts::{
    Anchor, DEFAULT_EXPORT, Definition, Expr, ExprId, Form, Kind, Namespaces, Role, ScopeId, ScopeKind, Span,
    WHOLE_EXPORT,
};
use oxc_ast::ast::{
    self, Declaration, ExportDefaultDeclarationKind, ImportDeclarationSpecifier, ModuleDeclaration,
    ModuleExportName, Statement,
};
use oxc_span::GetSpan;

use super::declarations::Slot;
use super::lowering::Lowering;
use super::written::Part;
use super::{GLOBALS, is_declaration_file};
use crate::kit::{Expected, FrontEnd};
use crate::paths;

/// An import takes everything that has the name.
pub(super) const IMPORTED: Namespaces =
    Namespaces::TYPE.union(Namespaces::VALUE).union(Namespaces::NAMESPACE);

impl Lowering<'_> {
    /// A relative specifier becomes a path from the root, which ends with `/` if it can only be a folder.
    pub(super) fn imported_module(&mut self, specifier: &str) -> ExprId {
        if let Some(path) = specifier.strip_prefix('/') {
            return self.builder.import(Anchor::Root.at(path));
        }
        if !matches!(specifier.split('/').next(), Some("." | "..")) {
            return self.builder.module(specifier);
        }
        let Some(path) = paths::join(paths::folder(self.path), specifier) else {
            return self.builder.import(Anchor::Outside.at(""));
        };
        let is_folder = matches!(paths::file_name(specifier), "" | "." | "..") && !path.is_empty();
        self.builder.import(Anchor::Root.at(&if is_folder { path + "/" } else { path }))
    }

    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration) {
        self.is_module = true;
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) => self.import(it),
            ModuleDeclaration::ExportDeclaration(it) => {
                self.declaration(&it.declaration, self.span(it.span));
                self.export_declared(&it.declaration);
            }
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    let original = self.builder.name(&specifier.local.name(), IMPORTED);
                    self.export_specifier(specifier, original);
                }
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                let module = self.imported_module(&it.source.value);
                for specifier in &it.specifiers {
                    let original = self.builder.member(module, &specifier.local.name(), IMPORTED);
                    self.export_specifier(specifier, original);
                }
            }
            ModuleDeclaration::ExportAllDeclaration(it) => {
                let module = self.imported_module(&it.source.value);
                match &it.exported {
                    Some(name) => {
                        self.bind_import(self.exports, &name.name(), token(name), module);
                        self.spell(token(name), Form::Alias);
                    }
                    None => self.builder.glob(self.exports, module),
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.export_default(it),
            ModuleDeclaration::TSExportAssignment(it) => {
                let span = self.span(it.span);
                self.export_whole(&it.expression, "export", span.start, span);
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(it) => self.define_label(&it.id.name, it.id.span),
        }
    }

    fn import(&mut self, import: &ast::ImportDeclaration) {
        let module = self.imported_module(&import.source.value);
        for specifier in import.specifiers.iter().flatten() {
            let local = specifier.local();
            let original = match specifier {
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    self.builder.member(module, DEFAULT_EXPORT, IMPORTED)
                }
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    let original = self.builder.member(module, &it.imported.name(), IMPORTED);
                    if it.imported.span() != local.span {
                        self.refer(&it.imported.name(), token(&it.imported), Role::Import, original);
                    }
                    original
                }
            };
            self.bind_import(self.builder.scope, &local.name, local.span, original);
            if !matches!(specifier, ImportDeclarationSpecifier::ImportSpecifier(it) if it.imported.span() == local.span)
            {
                self.spell(local.span, Form::Alias);
            }
        }
    }

    /// Defines an alias whose token is a use of the original.
    pub(super) fn bind_import(&mut self, scope: ScopeId, name: &str, token: ast::Span, original: ExprId) {
        self.alias(scope, name, Some(self.span(token).start), original);
        self.refer(name, token, Role::Import, original);
    }

    pub(super) fn import_equals(&mut self, import: &ast::TSImportEqualsDeclaration) {
        let original = match &import.module_reference {
            ast::TSModuleReference::ExternalModuleReference(it) => {
                self.is_module = true;
                self.imported_module(&it.expression.value)
            }
            ast::TSModuleReference::QualifiedName(it) => self.qualified(it, IMPORTED, Role::Import),
            ast::TSModuleReference::IdentifierReference(it) => {
                let original = self.builder.name(&it.name, IMPORTED);
                self.refer(&it.name, it.span, Role::Import, original);
                original
            }
        };
        self.bind_import(self.builder.scope, &import.id.name, import.id.span, original);
        self.spell(import.id.span, Form::Alias);
    }

    pub(super) fn dynamic_import(&mut self, import: &ast::ImportExpression) -> ExprId {
        self.value(&import.source);
        if let Some(options) = &import.options {
            self.value(options);
        }
        let module = static_text(&import.source).map_or(ExprId::UNKNOWN, |it| self.imported_module(it));
        self.container_of("Promise", module)
    }

    fn export_specifier(&mut self, specifier: &ast::ExportSpecifier, original: ExprId) {
        let is_renamed = specifier.local.span() != specifier.exported.span();
        let is_own_member =
            self.exports == self.builder.scope && matches!(self.expr(original), Expr::Name { .. });
        if is_renamed || is_own_member {
            self.refer(&specifier.local.name(), token(&specifier.local), Role::Import, original);
        }
        if is_renamed {
            self.spell(token(&specifier.exported), Form::Alias);
        }
        if is_renamed || !is_own_member {
            self.bind_import(self.exports, &specifier.exported.name(), token(&specifier.exported), original);
        }
    }

    fn export_declared(&mut self, declaration: &Declaration) {
        if let Declaration::VariableDeclaration(variables) = declaration {
            for name in variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()) {
                self.export_name(&name.name, &name.name);
            }
        } else if let Some(name) = declaration.id() {
            self.export_name(&name.name, &name.name);
        }
    }

    /// Exports whatever the current scope calls `name`. A namespace's scope is its own exports.
    pub(super) fn export_name(&mut self, name: &str, exported: &str) {
        let key = self.builder.intern(exported);
        // What `declare global` has put among the exports is no export.
        let is_global = |it: &Definition| {
            self.exports != self.builder.scope && matches!(it.kind, Kind::Module | Kind::Interface)
        };
        if self.builder.binding_in(self.exports, key).is_none_or(|it| is_global(&self.builder[it])) {
            let original = self.builder.name(name, IMPORTED);
            self.alias(self.exports, exported, None, original);
        }
    }

    fn export_default(&mut self, export: &ast::ExportDefaultDeclaration) {
        let span = self.span(export.span);
        let keyword = span.start + self.source(export.span).find(DEFAULT_EXPORT).unwrap_or(0) as u32;
        let name = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) if it.id.is_some() => {
                self.function_declaration(it, span);
                it.id.as_ref()
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) if it.id.is_some() => {
                self.class_declaration(it, span);
                it.id.as_ref()
            }
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                self.interface(it, span);
                Some(&it.id)
            }
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                let id = self.define_in(self.exports, DEFAULT_EXPORT, Kind::Function, keyword);
                self.describe(id, span);
                self.function(id, (&**it).into(), Expected::Nothing, None);
                None
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                let id = self.define_in(self.exports, DEFAULT_EXPORT, Kind::Class, keyword);
                self.describe(id, span);
                self.keeping_scope(|this| this.class(id, it));
                None
            }
            expression => return self.export_default_value(expression.to_expression(), keyword, span),
        };
        if let Some(name) = name {
            self.export_name(&name.name, DEFAULT_EXPORT);
        }
    }

    fn export_default_value(&mut self, value: &ast::Expression, keyword: u32, span: Span) {
        match self.passed_on(value) {
            Some(original) => _ = self.alias(self.exports, DEFAULT_EXPORT, None, original),
            None if self.is_component => _ = self.value(value),
            None => {
                let slot = Slot::new(self.exports, DEFAULT_EXPORT, keyword, span, Kind::Constant);
                let id = self.fill(slot, Some(value));
                self.record_initialiser(id, Part::Value(value));
            }
        }
    }

    /// Makes `value` what the module as a whole stands for. If it has no name, `word` gives it one.
    pub(super) fn export_whole(&mut self, value: &ast::Expression, word: &str, offset: u32, span: Span) {
        let has_name = match value.without_parentheses() {
            ast::Expression::FunctionExpression(it) => it.id.as_ref(),
            ast::Expression::ClassExpression(it) => it.id.as_ref(),
            _ => None,
        };
        let original = self.passed_on(value).unwrap_or_else(|| {
            let (name, offset) = has_name.map_or((word, offset), |it| (it.name.as_str(), it.span.start));
            let id = self.keeping_scope(|this| {
                let scope = this.builder.enter(ScopeKind::Module, None);
                this.fill(Slot::new(scope, name, offset, span, Kind::Constant), Some(value))
            });
            self.builder.add(Expr::Definition(id))
        });
        self.alias(self.exports, WHOLE_EXPORT, None, original);
    }

    /// Decides what other files see of this one.
    pub(super) fn publish(&mut self, program: &ast::Program) {
        self.attach_exports();
        if self.is_module {
            // A declaration file exports all that it declares.
            let implied = if is_declaration_file(self.path) { &program.body[..] } else { &[] };
            for declaration in implied.iter().filter_map(Statement::as_declaration) {
                self.export_declared(declaration);
            }
        } else if let Some(exports) = self.described_package(&program.body) {
            self.builder.set_exports(exports);
        } else {
            self.builder.set_exports(self.builder.scope);
            self.builder.set_package(GLOBALS);
            self.augment_platform(self.builder.scope, &program.body, false);
        }
    }
}

/// The name without any quotes.
fn token(name: &ModuleExportName) -> ast::Span {
    match name {
        ModuleExportName::StringLiteral(text) => text.span.shrink(1),
        _ => name.span(),
    }
}

/// The text of a string that has nothing interpolated.
pub(super) fn static_text<'a>(expression: &ast::Expression<'a>) -> Option<&'a str> {
    match expression {
        ast::Expression::StringLiteral(text) => Some(text.value.as_str()),
        ast::Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}
