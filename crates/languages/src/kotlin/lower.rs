//! The state of lowering one file, and the steps that all its parts share.
//!
//! From the outside in, the file's scopes are: star imports, its package, explicit imports, its own declarations.
//!
//! What a name means depends on more than the name, so its neighbours among the expressions say the rest. The
//! `Extensible` before a member has its scope, and the `Call` after a callee has its arguments.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind, Span,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::Label;
use super::modifiers::Modifiers;
use super::syntax::{Node, Syntax, Tree};
use super::{CAST_THIS, THIS};
use crate::kit::{Expected, FrontEnd};
use crate::syntax::doc_before;
use crate::words;

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    let is_script = path.ends_with(".kts");
    let (tree, mut out) = (Tree::parse(text, is_script), Builder::default());
    let own_package = out.enter(ScopeKind::Module, None);
    let imports = out.enter(ScopeKind::Module, None);
    let exports = out.enter(ScopeKind::Module, None);
    out.set_exports(exports);
    let declared = tree.nodes().filter(|it| matches!(it.kind(), Syntax::Property | Syntax::Parameter));
    let mut lowering = Lowering {
        out,
        tree: &tree,
        is_script,
        imports,
        class: None,
        receivers: Vec::new(),
        exits: Vec::new(),
        labels: Vec::new(),
        variables: declared.filter_map(|it| Some(it.child(Syntax::Word)?.text())).collect(),
        casts_this: false,
        safe_casts: FxHashMap::default(),
    };
    lowering.package(tree.root().child(Syntax::Package), own_package);
    tree.root().children().for_each(|it| _ = lowering.expression(it, Expected::Nothing));
    if !is_script {
        lowering.facade(path);
    }
    let mut out = lowering.out;
    tree.comments.iter().for_each(|&it| out.comment(it));
    tree.skipped.iter().for_each(|it| words::refer_to_all(&mut out, text, it.range()));
    tree.error.into_iter().for_each(|it| out.problem(it, "syntax error"));
    out.finish()
}

pub(super) struct Lowering<'t> {
    pub(super) out: Builder,
    pub(super) tree: &'t Tree<'t>,
    pub(super) is_script: bool,
    /// The scope of the explicit imports.
    pub(super) imports: ScopeId,
    /// The innermost class.
    pub(super) class: Option<Class>,
    /// What `this` may be, outermost first.
    pub(super) receivers: Vec<Receiver<'t>>,
    /// What `return` may leave, outermost first.
    pub(super) exits: Vec<Exit<'t>>,
    /// The labels in sight, outermost first.
    pub(super) labels: Vec<Label<'t>>,
    /// The names of all properties and parameters of the file.
    pub(super) variables: FxHashSet<&'t str>,
    /// Whether any smart cast so far was of `this`.
    pub(super) casts_this: bool,
    /// The subject and the type of each `as?` so far, by its offset.
    pub(super) safe_casts: FxHashMap<u32, (ExprId, ExprId)>,
}

#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) id: DefId,
    /// The scope of its initialisers, which see the parameters of its primary constructor.
    pub(super) initialisers: ScopeId,
    /// For a companion, the class that it belongs to.
    pub(super) outer: Option<DefId>,
}

#[derive(Clone, Copy)]
pub(super) struct Receiver<'t> {
    pub(super) label: &'t str,
    /// A class, or the definition of `this`.
    pub(super) id: DefId,
}

/// A function or a lambda.
pub(super) struct Exit<'t> {
    pub(super) label: &'t str,
    pub(super) is_lambda: bool,
    pub(super) expected: Expected,
    pub(super) values: Vec<ExprId>,
}

impl<'t> FrontEnd<'t> for Lowering<'t> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn text(&self) -> &'t str {
        self.tree.text
    }
}

impl<'t> Lowering<'t> {
    pub(super) fn define(&mut self, word: Node<'t>, kind: Kind, namespaces: Namespaces) -> DefId {
        let id = self.out.define(word.text(), kind, word.start());
        self.out[id].namespaces = namespaces;
        id
    }

    /// Defines a name that no token spells.
    pub(super) fn define_implied(&mut self, name: &str, kind: Kind, offset: u32) -> DefId {
        let id = self.out.define(name, kind, offset);
        self.out[id].namespaces = Namespaces::VALUE;
        self.out[id].flags = Flags::UNSPELLED;
        id
    }

    /// Fills in what answers show of a declaration. Its signature ends before the first of some parts.
    pub(super) fn describe(&mut self, id: DefId, node: Node<'t>, rest: &[Syntax]) {
        let mut head = node.children().take_while(|it| !rest.contains(&it.kind()));
        let end = head.by_ref().last().map_or(node.span().end, |it| it.span().end);
        let start = Modifiers::of(node).start_after_annotations(self.tree.text);
        self.out[id].span = node.span();
        self.out[id].signature = Span::new(start.min(end), end);
        self.out[id].doc =
            doc_before(self.tree.text, &self.tree.comments, node.start(), |it| it.starts_with("/**"));
    }

    pub(super) fn refer(&mut self, word: Node<'t>, role: Role, expression: ExprId, call: Option<ExprId>) {
        self.out.refer(word.text(), word.start(), role, expression, call);
    }

    pub(super) fn is_local(&self) -> bool {
        self.out.facts()[self.out.scope].local
    }

    /// The class whose members are being defined.
    pub(super) fn holder(&self) -> Option<Class> {
        self.class.filter(|it| self.out[it.id].members == Some(self.out.scope))
    }

    /// A bare name, which may be a member of a receiver.
    pub(super) fn bare_name(&mut self, name: &str, namespaces: Namespaces) -> ExprId {
        self.keeping_scope(|this| {
            this.enter_smart_cast();
            this.out.name(name, namespaces)
        })
    }

    /// Opens a scope in which `this` has the type that it is known to have here, if that is not its own.
    pub(super) fn enter_smart_cast(&mut self) {
        if !self.casts_this {
            return;
        }
        let declared = self.this(None);
        let current = self.out.current(declared);
        if current != declared {
            self.out.enter(ScopeKind::Block, None);
            let id = self.define_implied(CAST_THIS, Kind::Variable, 0);
            self.out[id].value = Some(current);
        }
    }

    /// `this` or `this@label`. Whether a lambda has a receiver is only known once its place is resolved.
    pub(super) fn this(&mut self, label: Option<&str>) -> ExprId {
        let found = self.receivers.iter().rev().find(|it| label.is_none_or(|label| it.label == label));
        let scope = match found.map(|it| it.id) {
            Some(id) if self.out[id].kind.is_class() => return self.out.add(Expr::This(id)),
            Some(id) => self.out[id].scope,
            None => return ExprId::UNKNOWN,
        };
        let name = self.out.intern(THIS);
        self.out.add(Expr::Name { name, scope, namespaces: Namespaces::VALUE })
    }

    /// A member of `base`, or an extension of it that is in scope.
    pub(super) fn member(&mut self, base: ExprId, name: &str, namespaces: Namespaces) -> ExprId {
        let scope = self.keeping_scope(|this| {
            this.enter_smart_cast();
            this.out.scope
        });
        let marker = self.out.reserve();
        let member = self.out.member(base, name, namespaces);
        self.out.fill(marker, Expr::Extensible { member, scope });
        member
    }

    /// Runs `step` with one more receiver, if there is one.
    pub(super) fn with_receiver<T>(
        &mut self,
        receiver: Option<Receiver<'t>>,
        step: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let count = self.receivers.len();
        self.receivers.extend(receiver);
        let result = step(self);
        self.receivers.truncate(count);
        result
    }

    /// Runs `step` for code that need not run, so that nothing is known afterwards that was not before.
    pub(super) fn aside<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.out.flow_state();
        let result = step(self);
        self.out.set_flow_state(before);
        result
    }
}
