//! The state of lowering one file, its imports, and the step that every node goes through.
//!
//! The file's scopes, from the outside in: imports and builtins, the package, its own declarations.

use crowfly_facts::{
    Builder, DefId, ExprId, FileFacts, Flags, Form, Kind, Namespaces, Role, ScopeId, ScopeKind,
};
use rustc_hash::FxHashMap;

use super::grammar::{Field, Node, Syntax, Tree};
use super::new_syntax::{self, Trees};
use crate::kit::FrontEnd;
use crate::syntax::deeper;
use crate::{Extent, paths};

/// Everything but labels. Go has one namespace, but a type is never looked up as a variable.
pub(super) const ANY: Namespaces = Namespaces::TYPE.union(Namespaces::VALUE).union(Namespaces::METHOD);

/// Builtins that newer versions of Go added. A file that only older versions build may supply
/// them, but the rest of its package means the builtin.
const BACKPORTED: &[&str] = &["any", "clear", "comparable", "max", "min"];

pub(super) fn lower(path: &str, text: &str, extent: Extent) -> FileFacts {
    let mut out = Builder::default();
    let Some(Trees { whole: tree, receivers }) = new_syntax::parse(text, &mut out) else {
        return out.finish();
    };
    let name = tree.root().child(Syntax::PackageClause).and_then(Node::first);
    out.set_package(&super::package_key(paths::folder(path), name.map_or("", Node::text)));
    let builtins = out.module("builtin");
    out.glob(ScopeId::ROOT, builtins);
    let (package, package_scope) = (out.import(super::OWN_PACKAGE), out.enter(ScopeKind::Module, None));
    out.glob(package_scope, package);
    if let Some(name) = name {
        out.refer(name.text(), name.start(), Role::Import, package, None);
    }
    let exports = out.enter(ScopeKind::Module, None);
    out.set_exports(exports);
    let header = text.get(..name.map_or(0, Node::start) as usize).unwrap_or_default();
    let mut lowering = Lowering {
        out,
        tree: &tree,
        extent,
        is_test: super::is_test_file(path),
        is_for_old_versions: header
            .lines()
            .any(|line| line.starts_with("//go:build !go1.") && !line.contains("||")),
        function: exports,
        extensions: FxHashMap::default(),
        generic_methods: receivers
            .iter()
            .flat_map(|it| it.root().children())
            .map(|it| (it.start(), it))
            .collect(),
    };
    lowering.children(tree.root());
    if extent == Extent::Whole {
        tree.refer_to_strays(&mut lowering.out, is_word);
    }
    lowering.out.finish()
}

pub(super) struct Lowering<'t> {
    pub(super) out: Builder,
    pub(super) tree: &'t Tree<'t>,
    pub(super) extent: Extent,
    pub(super) is_test: bool,
    is_for_old_versions: bool,
    /// The scope of the innermost function, which holds its labels.
    pub(super) function: ScopeId,
    /// The extension that holds this file's methods of each type that is not generic.
    pub(super) extensions: FxHashMap<&'t str, DefId>,
    /// The receiver and name of each method that the tree has as a function, by where it starts.
    generic_methods: FxHashMap<u32, Node<'t>>,
}

impl<'t> FrontEnd<'t> for Lowering<'t> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn text(&self) -> &'t str {
        self.tree.text()
    }
}

impl<'t> Lowering<'t> {
    /// Lowers any node for its definitions and references.
    pub(super) fn visit(&mut self, node: Node<'t>) {
        deeper(|| match node.kind() {
            Syntax::PackageClause => {}
            Syntax::ImportSpec => self.import(node),
            Syntax::FunctionDeclaration => match self.generic_methods.get(&node.start()) {
                Some(head) => self.method(node, head.field(Field::Receiver)),
                None => self.function_declaration(node),
            },
            Syntax::MethodDeclaration => self.method(node, node.field(Field::Receiver)),
            Syntax::TypeDeclaration => self.type_declaration(node),
            Syntax::VarDeclaration | Syntax::ConstDeclaration => self.value_declaration(node),
            Syntax::Error => node.children().for_each(|child| match child.kind() {
                kind if is_word(kind) => child.refer_loosely(&mut self.out),
                _ => self.visit(child),
            }),
            _ => self.statement(node),
        });
    }

    pub(super) fn children(&mut self, node: Node<'t>) {
        node.children().for_each(|child| self.visit(child));
    }

    fn import(&mut self, node: Node<'t>) {
        let Some(path) = node.field(Field::Path) else { return };
        let specifier = path.text().trim_matches(['"', '`']);
        let module = self.out.module(specifier);
        let alias = match node.field(Field::Name) {
            Some(name) if name.kind() == Syntax::Dot => return self.out.glob(ScopeId::ROOT, module),
            Some(name) if name.text() == "_" => return,
            Some(name) => {
                self.refer(name, Role::Import, module, None);
                self.out.spell(name.span(), Form::Alias);
                self.out.define_in(ScopeId::ROOT, name.text(), Kind::Alias, name.start())
            }
            None => {
                let alias =
                    self.out.define_in(ScopeId::ROOT, usual_name(specifier), Kind::Alias, path.start());
                self.out[alias].flags = Flags::UNSPELLED;
                alias
            }
        };
        self.out[alias].namespaces = ANY;
        self.out[alias].value = Some(module);
    }

    pub(super) fn is_local(&self) -> bool {
        self.out.facts()[self.out.scope].local
    }

    /// Defines a name in the current scope. No name finds the blank identifier.
    pub(super) fn define(&mut self, token: Node<'t>, kind: Kind, namespaces: Namespaces) -> DefId {
        if token.text() == "_" {
            return self.out.define_unnamed("", kind, token.span());
        }
        let id = self.out.define(token.text(), kind, token.start());
        self.out[id].namespaces = namespaces;
        if self.is_for_old_versions && BACKPORTED.contains(&token.text()) {
            self.out[id].flags |= Flags::PRIVATE;
        }
        id
    }

    /// Defines a field or method. No bare name finds it, so the current scope stays as it is.
    pub(super) fn define_member(
        &mut self,
        owner: DefId,
        token: Node<'t>,
        kind: Kind,
        namespaces: Namespaces,
    ) -> DefId {
        let outer = self.out.scope;
        self.out.scope = self.out.members(owner);
        let id = self.define(token, kind, namespaces);
        self.out.scope = outer;
        id
    }

    /// Fills in what answers show of a declaration.
    pub(super) fn describe(&mut self, id: DefId, declaration: Node<'t>, body: Option<Node<'t>>) {
        self.out[id].span = declaration.span();
        self.out[id].signature = declaration.span_before(body);
        self.out[id].doc = self.tree.doc_before(declaration.start(), |_| true);
    }

    pub(super) fn refer(&mut self, token: Node<'t>, role: Role, expression: ExprId, call: Option<ExprId>) {
        self.out.refer(token.text(), token.start(), role, expression, call);
    }

    /// A bare name, with its reference.
    pub(super) fn name(&mut self, token: Node<'t>, namespaces: Namespaces, role: Role) -> ExprId {
        if token.text() == "_" {
            return ExprId::UNKNOWN;
        }
        let name = self.out.name(token.text(), namespaces);
        self.refer(token, role, name, None);
        name
    }
}

/// The name that a package at this path has by convention. Where the project's package has
/// another, the rules find it by that name.
fn usual_name(specifier: &str) -> &str {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok_and(|it| it > 1));
    let last = specifier.rsplit('/').find(|part| !is_version(part)).unwrap_or(specifier);
    last.split(['.', '-']).find(|&word| word != "go").unwrap_or(last)
}

fn is_word(kind: Syntax) -> bool {
    matches!(
        kind,
        Syntax::Identifier | Syntax::TypeIdentifier | Syntax::FieldIdentifier | Syntax::PackageIdentifier
    )
}
