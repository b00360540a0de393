//! The state of lowering one Rust file, and its entry point.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Form, Kind, Namespaces, Role, ScopeId, ScopeKind, Span,
};
use crowfly_resolve::macros::Macros;

use super::expansion::Expansions;
use super::grammar::{Field, Node, Syntax, Tree};
use super::items::Attributes;
use super::rules::{INCLUDER, MACROS};
use super::tentative::Subject;
use super::token_bindings::TokenBinding;
use crate::kit::{Expected, FrontEnd};

/// What the last segment of a path in an expression can name. Fields are not among them.
pub(super) const PATH_VALUE: Namespaces = Namespaces::VALUE.union(Namespaces::METHOD);

pub(super) struct Lowering<'t> {
    pub(super) builder: Builder,
    pub(super) path: &'t str,
    pub(super) file: &'t Tree<'t>,
    /// What to add to a node's offsets: not zero while a macro's arguments are lowered.
    pub(super) shift: i64,
    pub(super) macro_depth: u32,
    pub(super) expansions: Expansions<'t>,
    /// The inline modules around this point.
    pub(super) modules: Vec<DefId>,
    /// The type, trait or impl that `Self` means.
    pub(super) owner: Option<DefId>,
    /// The parameter `self`, if it has a declared type such as `Arc<Self>`.
    pub(super) receiver: Option<DefId>,
    /// The type that the function being lowered returns.
    pub(super) returns: Expected,
    /// Variables such as `Vec::new()`, whose first use will say what they hold.
    pub(super) unsettled: Vec<DefId>,
    /// What macros may have been asked to declare.
    pub(super) subjects: Vec<Subject>,
    /// What the unparsed tokens that are being read may bind.
    pub(super) token_bindings: Vec<TokenBinding>,
    pub(super) scopes_with_globs: Vec<ScopeId>,
    /// Where the outermost `A | B` pattern around this point starts.
    pub(super) alternatives_start: Option<u32>,
    /// The latest `collect` call, and the item that it collects.
    pub(super) collected: Option<(ExprId, ExprId)>,
}

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    lower_with(path, text, &Macros::default())
}

pub(super) fn lower_with(path: &str, text: &str, shared: &Macros) -> FileFacts {
    let mut builder = Builder::default();
    let Some(file) = Tree::parse(text, &mut builder) else { return builder.finish() };
    let (includer, standard, macros) =
        (builder.import(INCLUDER), builder.module("std"), builder.import(MACROS));
    builder.glob(ScopeId::ROOT, includer);
    builder.glob(ScopeId::ROOT, standard);
    builder.glob_of(ScopeId::ROOT, macros, Namespaces::MACRO);
    let exports = builder.enter(ScopeKind::Module, None);
    builder.set_exports(exports);
    let mut lowering = Lowering {
        builder,
        path,
        file: &file,
        shift: 0,
        macro_depth: 0,
        expansions: Expansions::new(shared),
        modules: Vec::new(),
        owner: None,
        receiver: None,
        returns: Expected::Nothing,
        unsettled: Vec::new(),
        subjects: Vec::new(),
        token_bindings: Vec::new(),
        scopes_with_globs: Vec::new(),
        alternatives_start: None,
        collected: None,
    };
    lowering.items(file.root(), exports);
    lowering.declare_subjects();
    lowering.settle_bodies();
    file.refer_to_strays(&mut lowering.builder, |kind| {
        matches!(kind, Syntax::Identifier | Syntax::FieldIdentifier | Syntax::TypeIdentifier)
    });
    if matches!(crate::paths::file_name(path), "lib.rs" | "main.rs") {
        // `#[macro_export]` puts a macro at the crate's root, wherever it is written.
        lowering.builder.glob_of(exports, macros, Namespaces::MACRO);
    }
    lowering.builder.finish()
}

/// A name token's text and start, without the `r#` of a raw identifier.
pub(super) fn word(token: Node<'_>) -> (&str, u32) {
    token.text().strip_prefix("r#").map_or((token.text(), token.start()), |name| (name, token.start() + 2))
}

pub(super) fn is_public(modifier: Option<Node<'_>>) -> bool {
    modifier.is_some_and(|it| it.text() == "pub")
}

impl<'t> FrontEnd<'t> for Lowering<'t> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn text(&self) -> &'t str {
        self.file.text()
    }

    fn locate(&self, span: Span) -> Span {
        self.span(span)
    }
}

impl Lowering<'_> {
    /// Where a node's offset is in the file's text, or in that of the expansion that is being lowered.
    pub(super) fn shifted(&self, within_tree: u32) -> u32 {
        (i64::from(within_tree) + self.shift).max(0) as u32
    }

    pub(super) fn offset(&self, within_tree: u32) -> u32 {
        self.expansions.offset(self.shifted(within_tree))
    }

    pub(super) fn span(&self, within_tree: Span) -> Span {
        self.span_around(within_tree, within_tree.start)
    }

    /// A span of an expansion may be written in several places. This is the one that has the offset `with`.
    fn span_around(&self, Span { start, end }: Span, with: u32) -> Span {
        self.expansions.span(Span::new(self.shifted(start), self.shifted(end)), self.shifted(with))
    }

    pub(super) fn refer(&mut self, token: Node<'_>, role: Role, expression: ExprId, call: Option<ExprId>) {
        let (name, start) = word(token);
        self.builder.refer(name, self.offset(start), role, expression, call);
    }

    /// Gives the references at a token their form.
    pub(super) fn spell(&mut self, token: Node<'_>, form: Form) {
        if self.expansions.is_as_written(self.shifted(token.start())) {
            self.builder.spell(self.span(Span::new(word(token).1, token.span().end)), form);
        }
    }

    pub(super) fn define(
        &mut self,
        scope: ScopeId,
        token: Node<'_>,
        kind: Kind,
        namespaces: Namespaces,
    ) -> DefId {
        let (name, start) = word(token);
        let id = self.builder.define_in(scope, name, kind, self.offset(start));
        self.builder[id].namespaces = namespaces;
        self.note_origin(id, token);
        id
    }

    /// Defines the item that `node` declares.
    pub(super) fn define_item(
        &mut self,
        scope: ScopeId,
        node: Node<'_>,
        attributes: &Attributes<'_>,
        kind: Kind,
        namespaces: Namespaces,
    ) -> Option<DefId> {
        let name = node.field(Field::Name)?;
        let id = self.define(scope, name, kind, namespaces);
        self.annotate(id, attributes);
        if kind != Kind::Macro {
            self.set_visibility(id, node.child(Syntax::VisibilityModifier));
        }
        let within = node.child(Syntax::VisibilityModifier).and_then(Node::first);
        if let Some(module) = within.filter(|it| it.kind() == Syntax::ScopedIdentifier) {
            self.path(module, Namespaces::TYPE, Role::Type, None);
        }
        let whole = self.span_around(Span::new(attributes.start(node), node.span().end), name.start());
        let signature = self.span_around(node.span_before(node.field(Field::Body)), name.start());
        let is_doc = |comment: &str| comment.starts_with("///") || comment.starts_with("/**");
        let doc = Some(self.file.doc_before(whole.start, is_doc)).filter(|doc| !doc.is_empty());
        let doc = doc.unwrap_or_else(|| self.file.doc_before(signature.start, is_doc));
        let definition = &mut self.builder[id];
        (definition.span, definition.doc) = (whole, doc);
        if kind.is_function() && kind != Kind::Macro || kind.is_class() {
            definition.signature = signature;
        }
        Some(id)
    }

    /// "Visibility and privacy": other crates see what is `pub`, and all that a trait or an enum has.
    pub(super) fn set_visibility(&mut self, id: DefId, modifier: Option<Node<'_>>) {
        let facts = self.builder.facts();
        let is_inherited = facts.member_of(id).is_some_and(|holder| match facts[holder].kind {
            Kind::Struct => false,
            Kind::Extension => !facts[holder].bases.is_empty() || facts[id].kind == Kind::TypeAlias,
            _ => true,
        });
        self.builder[id].flags.set(Flags::ASSEMBLY_PRIVATE, !is_inherited && !is_public(modifier));
    }

    /// A call of a method that the source implies. A field of the same name is not meant.
    pub(super) fn implied(&mut self, receiver: ExprId, method: &str, arguments: &[ExprId]) -> ExprId {
        if receiver == ExprId::UNKNOWN {
            return receiver;
        }
        let callee = self.builder.member(receiver, method, Namespaces::METHOD);
        self.builder.call(callee, arguments)
    }

    /// One item of what a loop runs over.
    pub(super) fn element(&mut self, iterable: ExprId) -> ExprId {
        let iterator = self.implied(iterable, "into_iter", &[]);
        let next = self.implied(iterator, "next", &[]);
        self.implied(next, "__try", &[])
    }

    /// Part `index` of a tuple or a tuple struct.
    pub(super) fn part(&mut self, base: ExprId, index: i16) -> ExprId {
        if base == ExprId::UNKNOWN {
            return base;
        }
        let otherwise = self.builder.member(base, &index.to_string(), Namespaces::FIELD);
        self.builder.add(Expr::Part { base, index, otherwise })
    }

    pub(super) fn first_known(&mut self, mut values: Vec<ExprId>) -> ExprId {
        values.retain(|&value| value != ExprId::NULL);
        match values[..] {
            [] => ExprId::NULL,
            [only] => only,
            _ => self.builder.first_known(values),
        }
    }
}
