//! The state of lowering one file, and the step that every node goes through.
//!
//! The file's scopes spell Java's lookup order. From the outside in: wildcard imports and
//! `java.lang`, the file's own package, single imports, its own types.

use crowfly_facts::{Builder, DefId, ExprId, FileFacts, Kind, Namespaces, Role, ScopeId, ScopeKind, Span};

use super::grammar::{Node, Syntax, Tree};
use crate::kit::{FrontEnd, Results};
use crate::syntax::deeper;

pub(super) fn lower(_path: &str, text: &str) -> FileFacts {
    let mut out = Builder::default();
    let Some(tree) = super::quick::parse(text, &mut out).or_else(|| Tree::parse(text, &mut out)) else {
        return out.finish();
    };
    let own_package = out.enter(ScopeKind::Module, None);
    let single_imports = out.enter(ScopeKind::Module, None);
    let exports = out.enter(ScopeKind::Module, None);
    // JLS 7.3: what a compact file declares belongs to a class that no other file can name.
    let is_compact = !tree.root().has(Syntax::PackageDeclaration)
        && tree.root().has(Syntax::MethodDeclaration)
        && out.facts().problems.is_empty();
    out.set_exports(exports);
    if is_compact {
        out.enter(ScopeKind::Module, None);
    }
    let mut lowering = Lowering {
        out,
        tree: &tree,
        single_imports,
        classes: Vec::new(),
        returns: Results::default(),
        yields: Results::default(),
    };
    lowering.package(tree.root().child(Syntax::PackageDeclaration), own_package);
    for node in tree.root().children() {
        match node.kind() {
            Syntax::LocalVariableDeclaration if is_compact => lowering.fields(node),
            _ => lowering.visit(node),
        }
    }
    if is_compact {
        lowering.import_module(super::imports::BASE_MODULE);
    }
    tree.refer_to_strays(&mut lowering.out, is_word);
    lowering.out.finish()
}

pub(super) struct Lowering<'t> {
    pub(super) out: Builder,
    pub(super) tree: &'t Tree<'t>,
    pub(super) single_imports: ScopeId,
    /// The types around the node being lowered, outermost first.
    pub(super) classes: Vec<DefId>,
    /// Of the innermost method or lambda.
    pub(super) returns: Results,
    /// Of the innermost switch.
    pub(super) yields: Results,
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
            Syntax::PackageDeclaration => {}
            Syntax::ImportDeclaration => self.import(node),
            Syntax::ModuleDeclaration => {
                self.offer_exports(node);
                self.module_declaration(node);
            }
            Syntax::ClassDeclaration
            | Syntax::InterfaceDeclaration
            | Syntax::EnumDeclaration
            | Syntax::RecordDeclaration
            | Syntax::AnnotationTypeDeclaration => self.class(node),
            Syntax::MethodDeclaration
            | Syntax::ConstructorDeclaration
            | Syntax::CompactConstructorDeclaration
            | Syntax::AnnotationTypeElementDeclaration => self.method(node),
            Syntax::FieldDeclaration | Syntax::ConstantDeclaration => self.fields(node),
            Syntax::EnumConstant => self.enum_constant(node),
            Syntax::Annotation | Syntax::MarkerAnnotation => _ = self.annotation(node),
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

    pub(super) fn define(&mut self, token: Node<'t>, kind: Kind, namespaces: Namespaces) -> DefId {
        let id = self.out.define(token.text(), kind, token.start());
        self.out[id].namespaces = namespaces;
        id
    }

    /// Fills in what answers show of a declaration.
    pub(super) fn describe(&mut self, id: DefId, declaration: Node<'t>, body: Option<Node<'t>>) {
        let start = super::modifiers::start_after_annotations(declaration);
        self.out[id].span = declaration.span();
        self.out[id].signature = Span::new(start, declaration.span_before(body).end);
        self.out[id].doc = self
            .tree
            .doc_before(declaration.start(), |text| text.starts_with("/**") || text.starts_with("///"));
    }

    pub(super) fn refer(&mut self, token: Node<'t>, role: Role, expression: ExprId, call: Option<ExprId>) {
        self.out.refer(token.text(), token.start(), role, expression, call);
    }

    /// A bare name, with its reference.
    pub(super) fn name(&mut self, token: Node<'t>, namespaces: Namespaces, role: Role) -> ExprId {
        let name = self.out.name(token.text(), namespaces);
        self.refer(token, role, name, None);
        name
    }

    /// A member, with its reference.
    pub(super) fn member(
        &mut self,
        base: ExprId,
        token: Node<'t>,
        namespaces: Namespaces,
        role: Role,
    ) -> ExprId {
        let member = self.out.member(base, token.text(), namespaces);
        self.refer(token, role, member, None);
        member
    }
}

fn is_word(kind: Syntax) -> bool {
    matches!(kind, Syntax::Identifier | Syntax::TypeIdentifier)
}
