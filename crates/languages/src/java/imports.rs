//! Package declarations, imports and `module-info.java`.

use crowfly_facts::{ExprId, Kind, LinkKind, Namespaces, Role, ScopeId};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;

pub(super) const BASE_MODULE: &str = "java.base";
/// Its packages that have stubs. A name of any other is a library's either way.
const BASE_PACKAGES: &str = "io lang.annotation lang.ref lang.reflect math net nio nio.charset nio.file time util \
    util.concurrent util.concurrent.atomic util.function util.regex util.stream";

impl<'t> Lowering<'t> {
    pub(super) fn package(&mut self, declaration: Option<Node<'t>>, own_package: ScopeId) {
        let words = declaration.map(dotted_name).unwrap_or_default();
        self.out.set_package(&join(&words));
        let package = self.package_name(&words);
        self.out.glob(own_package, package);
        let language = self.out.module("java.lang");
        self.out.glob(ScopeId::ROOT, language);
        for annotation in declaration.iter().flat_map(|it| it.children()).filter(|&it| !is_name(it)) {
            self.visit(annotation);
        }
    }

    pub(super) fn import(&mut self, node: Node<'t>) {
        let words = dotted_name(node);
        let Some((&last, qualifier)) = words.split_last() else { return };
        if node.has(Syntax::Module) {
            words.iter().for_each(|&word| self.refer(word, Role::Import, ExprId::NULL, None));
            return self.import_module(&join(&words));
        }
        let is_static = node.has(Syntax::Static);
        if node.has(Syntax::Asterisk) {
            let source = self.qualified(&words, usize::from(is_static), Role::Import);
            return self.out.glob(ScopeId::ROOT, source);
        }
        let owner = self.qualified(qualifier, usize::from(is_static), Role::Import);
        let namespaces = if is_static {
            Namespaces::TYPE | Namespaces::VALUE | Namespaces::METHOD
        } else {
            Namespaces::TYPE
        };
        let original = self.member(owner, last, namespaces, Role::Import);
        let alias = self.out.define_in(self.single_imports, last.text(), Kind::Alias, last.start());
        self.out[alias].namespaces = namespaces;
        self.out[alias].value = Some(original);
    }

    /// JLS 7.5.5: all packages that a module exports, also those of the modules that it requires transitively.
    pub(super) fn import_module(&mut self, name: &str) {
        for source in self.exported_packages(name) {
            self.out.glob(ScopeId::ROOT, source);
        }
    }

    fn exported_packages(&mut self, module: &str) -> Vec<ExprId> {
        match module {
            BASE_MODULE | "java.se" => {
                BASE_PACKAGES.split(' ').map(|it| self.out.module(&format!("java.{it}"))).collect()
            }
            _ if module.starts_with("java.") || module.starts_with("jdk.") => Vec::new(),
            _ => vec![self.out.link(LinkKind::Module, module)],
        }
    }

    /// Offers what a module passes on to the files that import it.
    pub(super) fn offer_exports(&mut self, module: Node<'t>) {
        let name = join(&dotted_name(module));
        for directive in module.fields(Field::Body).flat_map(Node::children) {
            let named = join(&dotted_name(directive));
            let is_transitive =
                directive.children_of(Syntax::RequiresModifier).any(|it| it.text() == "transitive");
            let sources = match directive.kind() {
                Syntax::ExportsModuleDirective => vec![self.out.module(&named)],
                _ if is_transitive => self.exported_packages(&named),
                _ => Vec::new(),
            };
            sources.into_iter().for_each(|source| self.out.offer(LinkKind::Module, &name, source));
        }
    }

    pub(super) fn module_declaration(&mut self, node: Node<'t>) {
        let names_types =
            matches!(node.kind(), Syntax::UsesModuleDirective | Syntax::ProvidesModuleDirective);
        for child in node.children() {
            match child.kind() {
                Syntax::Identifier | Syntax::ScopedIdentifier if names_types => {
                    self.type_expression(child, Role::Type);
                }
                Syntax::Identifier | Syntax::ScopedIdentifier => {
                    self.package_name(&words(child));
                }
                _ if node.kind() == Syntax::ModuleDeclaration && child.role() != Some(Field::Body) => {
                    self.visit(child);
                }
                _ => crate::syntax::deeper(|| self.module_declaration(child)),
            }
        }
    }

    /// A full name whose last `types` words are known to be types. Capitals only suggest where the
    /// package ends: a member that a package lacks is looked up as a package too.
    fn qualified(&mut self, words: &[Node<'t>], types: usize, role: Role) -> ExprId {
        let longest = words.len().saturating_sub(types);
        let length = (1..longest).find(|&position| is_capitalised(words[position])).unwrap_or(longest);
        let package = self.package_name(&words[..length]);
        words[length..].iter().fold(package, |base, &word| self.member(base, word, Namespaces::TYPE, role))
    }

    fn package_name(&mut self, words: &[Node<'t>]) -> ExprId {
        let package = self.out.module(&join(words));
        words.iter().for_each(|&word| self.refer(word, Role::Import, package, None));
        package
    }
}

fn is_capitalised(word: Node<'_>) -> bool {
    word.text().starts_with(char::is_uppercase)
}

fn is_name(node: Node<'_>) -> bool {
    matches!(node.kind(), Syntax::Identifier | Syntax::ScopedIdentifier)
}

fn dotted_name(declaration: Node<'_>) -> Vec<Node<'_>> {
    declaration.children().find(|&child| is_name(child)).map(words).unwrap_or_default()
}

fn words(name: Node<'_>) -> Vec<Node<'_>> {
    let prefixes = std::iter::successors(Some(name), |prefix| prefix.first());
    let mut words: Vec<_> = prefixes.map(|prefix| prefix.field(Field::Name).unwrap_or(prefix)).collect();
    words.reverse();
    words
}

fn join(words: &[Node<'_>]) -> String {
    words.iter().map(|word| word.text()).collect::<Vec<_>>().join(".")
}
