//! Declarations about code that lies elsewhere: `declare global` and `declare module`.
//!
//! An interface there adds to a type of the same name, so it also becomes an extension of that type.

use crowfly_facts::{DefId, Expr, ExprId, Kind, Namespaces, ScopeId};
use oxc_ast::ast::{self, Declaration, Statement, TSNamespaceDeclarationBody};

use super::GLOBALS;
use super::lowering::Lowering;

/// The platform's interfaces that projects add to, and the objects that have those types.
const PLATFORM_OBJECTS: [(&str, &[&str]); 5] = [
    ("Window", &["window", "self", "globalThis"]),
    ("Document", &["document"]),
    ("Navigator", &["navigator"]),
    ("ProcessEnv", &["env"]),
    ("ImportMetaEnv", &["env"]),
];

impl Lowering<'_> {
    /// Its names join the file's exports, where the rules tell them from aliases.
    pub(super) fn global_block(&mut self, block: &ast::TSGlobalDeclaration) {
        // Within `declare module` it uses that module's names, so it stays among them.
        let scope = self.builder.scope;
        if self.builder.facts()[scope].owner.is_some() {
            self.statements(&block.body.body);
            return self.augment_platform(scope, &block.body.body, false);
        }
        self.builder.set_package(GLOBALS);
        let exports = self.builder.facts().exports;
        self.inside_module(exports, exports, |this| this.statements(&block.body.body));
        self.augment_platform(exports, &block.body.body, true);
    }

    pub(super) fn ambient_module(&mut self, source: &ast::TSExternalModuleDeclaration) {
        let Some(block) = &source.body else { return };
        let name = source.id.span.shrink(1);
        let id = self.define_in(self.builder.scope, self.source(name), Kind::Module, name.start);
        self.builder[id].namespaces = Namespaces::empty();
        self.builder[id].span = self.span(source.span);
        let module = self.imported_module(&source.id.value);
        let members = self.builder.members(id);
        self.builder.glob(members, module);
        self.inside_module(members, members, |this| this.statements(&block.body));
        for (name, addition) in self.interfaces(members, &block.body) {
            let original = self.builder.member(module, name, Namespaces::TYPE);
            self.extend(name, original, addition);
        }
    }

    /// The exports of a script that does nothing but describe one package.
    pub(super) fn described_package(&mut self, statements: &[Statement]) -> Option<ScopeId> {
        let [Statement::TSExternalModuleDeclaration(only)] = statements else { return None };
        let id = self.defined_in(self.builder.scope, &only.id.value)?;
        self.builder[id].members
    }

    /// Makes the global interfaces among `statements` extend the platform's. Unless `is_deliberate`,
    /// most are the project's own, and only the well-known ones do.
    pub(super) fn augment_platform(&mut self, scope: ScopeId, statements: &[Statement], is_deliberate: bool) {
        if self.path.starts_with(crowfly_resolve::PRELUDE_ROOT) {
            return;
        }
        for (name, addition) in self.interfaces(scope, statements) {
            let objects =
                PLATFORM_OBJECTS.iter().find(|(known, _)| *known == name).map(|(_, objects)| *objects);
            for object in objects.unwrap_or_default() {
                let original = self.foreign(object);
                self.extend(object, original, addition);
            }
            if is_deliberate || objects.is_some() {
                let name = name.strip_suffix("Constructor").unwrap_or(name);
                let is_nested = self.builder.facts()[scope].owner.is_some();
                let original = if is_nested { self.foreign(name) } else { self.builder.builtin(name) };
                self.extend(name, original, addition);
            }
        }
        for declaration in statements.iter().filter_map(declaration_in) {
            if let Declaration::TSNamespaceDeclaration(namespace) = declaration
                && let TSNamespaceDeclarationBody::TSModuleBlock(block) = &namespace.body
                && let Some(members) =
                    self.defined_in(scope, &namespace.id.name).and_then(|id| self.builder[id].members)
                && self.builder.facts()[scope].owner.is_none()
            {
                self.augment_platform(members, &block.body, is_deliberate || namespace.id.name == "Express");
            }
        }
    }

    fn defined_in(&mut self, scope: ScopeId, name: &str) -> Option<DefId> {
        let name = self.builder.intern(name);
        self.builder.binding_in(scope, name)
    }

    /// The interfaces that `statements` have defined in `scope`.
    fn interfaces<'a>(&mut self, scope: ScopeId, statements: &[Statement<'a>]) -> Vec<(&'a str, DefId)> {
        let names = statements.iter().filter_map(|statement| match declaration_in(statement)? {
            Declaration::TSInterfaceDeclaration(interface) => Some(interface.id.name.as_str()),
            _ => None,
        });
        names.filter_map(|name| Some((name, self.defined_in(scope, name)?))).collect()
    }

    fn extend(&mut self, name: &str, original: ExprId, addition: DefId) {
        let extension = self.builder.define_unnamed(name, Kind::Extension, self.builder[addition].span);
        let parameters = self.builder[addition].type_parameters;
        let arguments = self.builder.facts()[parameters].to_vec();
        let arguments: Vec<ExprId> =
            arguments.into_iter().map(|id| self.builder.add(Expr::Definition(id))).collect();
        let addition = self.builder.add(Expr::Definition(addition));
        let addition = self.builder.apply(addition, &arguments);
        self.builder[extension].type_parameters = parameters;
        self.builder[extension].declared = Some(self.builder.apply(original, &arguments));
        self.builder[extension].bases = self.builder.expressions([addition]);
    }
}

/// What a statement declares, exported or not.
pub(super) fn declaration_in<'n, 'a>(statement: &'n Statement<'a>) -> Option<&'n Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}
