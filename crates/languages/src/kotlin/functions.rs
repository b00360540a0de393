//! Functions and their parameters.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeKind};

use super::THIS;
use super::classes::callable_namespace;
use super::lower::{Exit, Lowering, Receiver};
use super::modifiers::Modifiers;
use super::syntax::{Node, Syntax};
use crate::kit::{Expected, FrontEnd, Lambda};

impl<'t> Lowering<'t> {
    /// A declaration, or an anonymous function. Gives its value.
    pub(super) fn function(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let word = node.child(Syntax::Word);
        let id = match word {
            Some(word) => self.define_function(node, word),
            None => self.out.define_unnamed("", Kind::Function, node.span()),
        };
        let label = word.map_or("", Node::text);
        let expected = self.expected_value(expected).filter(|_| word.is_none());
        self.annotate(id, node);
        self.in_callable(id, node, label, |this, receiver| {
            this.parameters(id, node, receiver);
            if expected.is_some() && receiver.is_none() {
                let parameters = this.out.facts()[this.out[id].parameters].to_vec();
                Lambda { id, expected }.set_parameters(&mut this.out, parameters);
            }
            this.out[id].declared = this.type_in(node, Syntax::Declared);
            if this.out[id].declared.is_none() && node.child(Syntax::Initialiser).is_none() {
                this.out[id].declared = Some(ExprId::NULL);
            }
            this.body(id, node, label);
        });
        if word.is_some() {
            self.function_for_java(id, node);
        }
        self.out.add(Expr::Definition(id))
    }

    fn define_function(&mut self, node: Node<'t>, word: Node<'t>) -> DefId {
        let kind = if self.holder().is_some() { Kind::Method } else { Kind::Function };
        let id = self.define(word, kind, callable_namespace(node));
        let has_body = node.child(Syntax::Block).or(node.child(Syntax::Initialiser)).is_some();
        self.out[id].flags = self.declaration_flags(node) | Modifiers::of(node).caller_flags(word.text());
        if self.is_in_interface() && !has_body {
            self.out[id].flags |= Flags::ABSTRACT;
        }
        if self.is_named_as_test(node, word) {
            self.out[id].flags |= Flags::TEST | Flags::CALLED_IMPLICITLY;
        }
        if kind == Kind::Function && self.is_local() {
            self.out.visible_from_here(id);
        }
        self.describe(id, node, &[Syntax::Block, Syntax::Initialiser]);
        id
    }

    pub(super) fn is_in_interface(&self) -> bool {
        self.holder().is_some_and(|it| self.out[it.id].kind == Kind::Interface)
    }

    /// JUnit 3 runs each `test…()` of a `TestCase`.
    fn is_named_as_test(&self, node: Node<'t>, word: Node<'t>) -> bool {
        let Some(class) = self.holder().map(|it| &self.out[it.id]) else { return false };
        word.text().starts_with("test")
            && !class.bases.is_empty()
            && self.out.facts()[class.name].contains("Test")
            && node.within(Syntax::Parameters).is_none()
            && !Modifiers::of(node).has("private")
    }

    /// Runs `step` in the scope of a function or a property, with its type parameters and its receiver.
    pub(super) fn in_callable(
        &mut self,
        id: DefId,
        node: Node<'t>,
        label: &'t str,
        step: impl FnOnce(&mut Self, Option<DefId>),
    ) {
        self.keeping_scope(|this| {
            if node.child(Syntax::TypeParameters).is_some() {
                this.out.enter(ScopeKind::Header, Some(id));
                this.type_parameters(id, node);
            }
            this.out.enter(ScopeKind::Block, Some(id));
            let receiver = this.receiver(node);
            Modifiers::of(node)
                .all(Syntax::Parameters)
                .flat_map(Node::children)
                .for_each(|it| this.context(it));
            let own = this.label_of(id, label);
            this.with_receiver(receiver.map(|id| Receiver { label, id }), |it| {
                it.labelled(own, |it| it.aside(|it| step(it, receiver)))
            });
        });
    }

    /// A context parameter or, without a name, a context receiver.
    fn context(&mut self, node: Node<'t>) {
        if self.parameter(node).is_none() {
            let id = self.define_implied(THIS, Kind::Parameter, node.start());
            self.out[id].declared = self.type_in(node, Syntax::Declared);
        }
    }

    pub(super) fn parameters(&mut self, id: DefId, node: Node<'t>, receiver: Option<DefId>) {
        let written = node.all(Syntax::Parameters).flat_map(Node::children);
        let all = Vec::from_iter(receiver.into_iter().chain(written.filter_map(|it| self.parameter(it))));
        self.out[id].parameters = self.out.definitions(all);
    }

    pub(super) fn parameter(&mut self, node: Node<'t>) -> Option<DefId> {
        let id = self.define(node.child(Syntax::Word)?, Kind::Parameter, Namespaces::VALUE);
        self.annotate(id, node);
        self.parameter_type(id, node);
        self.default_value(id, node);
        Some(id)
    }

    pub(super) fn parameter_type(&mut self, id: DefId, node: Node<'t>) {
        self.out[id].declared = self.type_in(node, Syntax::Declared);
        if let Some(element) = self.out[id].declared.filter(|_| Modifiers::of(node).has("vararg")) {
            let array = self.array_of(element);
            self.out[id].flags |= Flags::VARIADIC;
            self.out[id].value = Some(self.out.add(Expr::Instance(array)));
        }
    }

    pub(super) fn default_value(&mut self, id: DefId, node: Node<'t>) {
        if let Some(value) = node.within(Syntax::Initialiser) {
            self.out[id].flags |= Flags::OPTIONAL;
            let expected = self.out[id].declared.map_or(Expected::Nothing, Expected::Type);
            self.aside(|it| it.expression(value, expected));
        }
    }

    /// The block or the expression of a function, which gives its type if it declares none.
    pub(super) fn body(&mut self, id: DefId, node: Node<'t>, label: &'t str) {
        let expected = self.out[id].declared.map_or(Expected::Anything, Expected::Type);
        self.exits.push(Exit { label, is_lambda: false, expected, values: Vec::new() });
        self.aside(|this| {
            node.all(Syntax::Block).for_each(|it| _ = this.expression(it, Expected::Nothing));
            if let Some(written) = node.within(Syntax::Initialiser) {
                let value = this.expression(written, expected);
                this.infer_type(id, value);
            }
        });
        self.exits.pop();
    }

    /// Gives a declaration its value. Where others can see it, an object literal has the type of its base.
    pub(super) fn infer_type(&mut self, id: DefId, mut value: ExprId) {
        let facts = self.out.facts();
        if let Expr::Definition(object) = facts[value]
            && facts[object].kind == Kind::Object
            && !facts.is_local(id)
            && !facts[id].flags.contains(Flags::PRIVATE)
            && let Some(&base) = facts[facts[object].bases].first()
        {
            value = self.out.add(Expr::Instance(base));
        }
        self.out[id].value.get_or_insert(value);
    }
}
