//! The state of lowering one file, and the step that every node goes through.

use crowfly_facts::{
    Builder, Decorator, DefId, ExprId, FileFacts, Flags, Kind, Namespaces, Role, ScopeId, Span,
};
use crowfly_resolve::PRELUDE_ROOT;

use super::directives::Directives;
use super::grammar::{Node, Syntax, Tree};
use crate::kit::{FrontEnd, Results};
use crate::syntax::deeper;
use crate::words;

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    let mut directives = Directives::read(text);
    let (tree, out) = directives.parse(text);
    let Some(tree) = &tree else { return out.finish() };
    let mut lowering = Lowering::new(out, tree, directives, path);
    lowering.compilation_unit(tree.root());
    for hidden in lowering.directives.hidden() {
        words::refer_to_all(&mut lowering.out, text, hidden);
    }
    tree.refer_to_strays(&mut lowering.out, |kind| kind == Syntax::Identifier);
    lowering.out.finish()
}

pub(super) struct Lowering<'t> {
    pub(super) out: Builder,
    tree: &'t Tree<'t>,
    directives: Directives,
    pub(super) is_prelude: bool,
    /// The full name of the namespace around the node being lowered.
    pub(super) namespace: String,
    /// The types around it, outermost first.
    pub(super) classes: Vec<DefId>,
    /// Those of the innermost type's primary constructor.
    pub(super) primary_parameters: Vec<DefId>,
    /// Of the innermost function or accessor.
    pub(super) returns: Results,
    /// That of the property whose accessors are being lowered, which C# 14's `field` has too.
    pub(super) property_type: Option<ExprId>,
    /// What stands before the innermost `?.` or `?[`.
    pub(super) conditional_receiver: ExprId,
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
    pub(super) fn new(out: Builder, tree: &'t Tree<'t>, directives: Directives, path: &str) -> Self {
        Self {
            out,
            tree,
            directives,
            is_prelude: path.starts_with(PRELUDE_ROOT),
            namespace: String::new(),
            classes: Vec::new(),
            primary_parameters: Vec::new(),
            returns: Results::default(),
            property_type: None,
            conditional_receiver: ExprId::UNKNOWN,
        }
    }

    /// Lowers any node for its definitions and references.
    pub(super) fn visit(&mut self, node: Node<'t>) {
        use Syntax::*;
        deeper(|| match node.kind() {
            UsingDirective => self.using(node, self.out.scope),
            NamespaceDeclaration | FileScopedNamespaceDeclaration => self.namespace_declaration(node),
            ClassDeclaration | StructDeclaration | InterfaceDeclaration | EnumDeclaration
            | RecordDeclaration | UnionDeclaration | DelegateDeclaration => self.type_declaration(node),
            MethodDeclaration
            | ConstructorDeclaration
            | DestructorDeclaration
            | OperatorDeclaration
            | ConversionOperatorDeclaration
            | IndexerDeclaration
            | LocalFunctionStatement => {
                self.function(node, None);
            }
            PropertyDeclaration | EventDeclaration => self.property(node),
            FieldDeclaration | EventFieldDeclaration => self.fields(node),
            EnumMemberDeclaration => self.enum_member(node),
            ExtensionDeclaration => self.extension_block(node),
            Attribute => {
                self.befriend(node);
                self.attribute(node);
            }
            Error => node.children().for_each(|child| match child.kind() {
                Identifier => child.refer_loosely(&mut self.out),
                _ => self.visit(child),
            }),
            _ => self.statement(node),
        });
    }

    pub(super) fn children(&mut self, node: Node<'t>) {
        node.children().for_each(|child| self.visit(child));
    }

    pub(super) fn attributes(&mut self, declaration: Node<'t>) -> Vec<Decorator> {
        let mut found = Vec::new();
        for node in declaration.children_of(Syntax::AttributeList).flat_map(Node::children) {
            match node.kind() {
                Syntax::Attribute => found.extend(self.attribute(node)),
                _ => self.visit(node),
            }
        }
        found
    }

    /// Lowers the attributes of a declaration, and gives them to its definition.
    pub(super) fn annotate(&mut self, id: DefId, declaration: Node<'t>) {
        let attributes = self.attributes(declaration);
        self.out.decorate(id, &attributes);
    }

    /// The namespaces that a name searches at `node`.
    pub(super) fn searched(&self, node: Node<'t>, namespaces: Namespaces) -> Namespaces {
        if self.directives.is_dormant(node.start()) { namespaces.in_any_build() } else { namespaces }
    }

    /// The namespaces that a type or member occupies at `node`.
    pub(super) fn occupied(&self, node: Node<'t>, namespaces: Namespaces) -> Namespaces {
        if self.directives.is_dormant(node.start()) { namespaces.dormant() } else { namespaces }
    }

    pub(super) fn define_in(
        &mut self,
        scope: ScopeId,
        token: Node<'t>,
        kind: Kind,
        namespaces: Namespaces,
    ) -> DefId {
        let (name, offset) = word(token);
        let id = self.out.define_in(scope, name, kind, offset);
        self.out[id].namespaces = namespaces;
        id
    }

    pub(super) fn define_member(&mut self, token: Node<'t>, kind: Kind, namespaces: Namespaces) -> DefId {
        self.define_in(self.out.scope, token, kind, self.occupied(token, namespaces))
    }

    /// Defines something that the language supplies for the code at `node`.
    pub(super) fn generate(
        &mut self,
        name: &str,
        node: Node<'t>,
        kind: Kind,
        namespaces: Namespaces,
    ) -> DefId {
        let id = self.out.define(name, kind, node.start());
        self.out[id].flags = Flags::UNSPELLED;
        self.out[id].namespaces = namespaces;
        id
    }

    /// Defines a variable that the code from here on sees.
    pub(super) fn local(
        &mut self,
        token: Node<'t>,
        declared: Option<ExprId>,
        value: Option<ExprId>,
    ) -> DefId {
        let id = self.define_in(self.out.scope, token, Kind::Variable, super::VALUE);
        self.out[id].flags = Flags::SHADOWS;
        self.out[id].declared = declared;
        self.out[id].value = value;
        self.out.visible_from_here(id);
        id
    }

    /// Fills in what answers show of a declaration.
    pub(super) fn describe(&mut self, id: DefId, declaration: Node<'t>, body: Option<Node<'t>>) {
        let attributes = declaration.children_of(Syntax::AttributeList).last();
        let start = attributes.map_or(declaration.start(), |last| self.tree.next_code(last.span().end));
        self.out[id].span = declaration.span();
        self.out[id].signature = Span::new(start, declaration.span_before(body).end);
        self.out[id].doc = self
            .tree
            .doc_before(declaration.start(), |text| text.starts_with("///") || text.starts_with("/**"));
    }

    pub(super) fn refer(&mut self, token: Node<'t>, role: Role, expression: ExprId, call: Option<ExprId>) {
        let (name, offset) = word(token);
        self.out.refer(name, offset, role, expression, call);
    }

    /// A member of `base`, or else a bare name, without a reference.
    pub(super) fn lookup(&mut self, base: Option<ExprId>, token: Node<'t>, namespaces: Namespaces) -> ExprId {
        let namespaces = self.searched(token, namespaces);
        match base {
            Some(base) => self.out.member(base, word(token).0, namespaces),
            None => self.out.name(word(token).0, namespaces),
        }
    }

    /// Like [`Self::lookup`], with its reference.
    pub(super) fn mention(
        &mut self,
        base: Option<ExprId>,
        token: Node<'t>,
        namespaces: Namespaces,
        role: Role,
    ) -> ExprId {
        let found = self.lookup(base, token, namespaces);
        self.refer(token, role, found, None);
        found
    }

    /// A call of a method that the code at `node` implies without spelling it.
    pub(super) fn imply(&mut self, node: Node<'t>, base: ExprId, name: &str, arguments: &[ExprId]) -> ExprId {
        let method = self.out.member(base, name, self.searched(node, Namespaces::METHOD));
        self.out.call(method, arguments)
    }

    /// A call of one of the functions by which the prelude types the language's operators.
    pub(super) fn operate(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let operators = self.out.builtin("__Operators");
        self.out.call_member(operators, name, arguments)
    }
}

/// The name that a token spells, and where: `@event` is `event`.
pub(super) fn word(token: Node<'_>) -> (&str, u32) {
    match token.text().strip_prefix('@') {
        Some(name) => (name, token.start() + 1),
        None => (token.text(), token.start()),
    }
}
