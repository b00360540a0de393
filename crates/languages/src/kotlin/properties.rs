//! Properties, local variables, and destructuring.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeId, ScopeKind, Span};

use super::lower::{Exit, Lowering};
use super::modifiers::Modifiers;
use super::syntax::{Node, Syntax};
use crate::kit::{Expected, FrontEnd};

/// What follows a property's signature.
const VALUE_PARTS: [Syntax; 3] = [Syntax::Initialiser, Syntax::Delegate, Syntax::Accessor];

impl<'t> Lowering<'t> {
    pub(super) fn property(&mut self, node: Node<'t>) {
        let word =
            node.child(Syntax::Word).filter(|_| self.out.facts()[self.out.scope].kind != ScopeKind::Block);
        let Some(word) = word else { return self.local_variable(node) };
        let id = self.define_property(node, word);
        self.keeping_scope(|this| {
            let initialisers = this.holder().map_or(this.out.scope, |it| it.initialisers);
            this.in_callable(id, node, word.text(), |this, receiver| {
                this.out[id].parameters = this.out.definitions(receiver);
                this.out[id].declared = this.type_in(node, Syntax::Declared);
                this.keeping_scope(|this| {
                    this.out.scope = initialisers;
                    this.in_block(Some(id), |this| this.initial_value(id, node, receiver));
                });
                node.all(Syntax::Accessor).for_each(|it| this.accessor(id, it, initialisers));
            });
        });
        self.property_for_java(id, node);
    }

    /// One that only stores a value, and that nothing can override, is a field.
    fn define_property(&mut self, node: Node<'t>, word: Node<'t>) -> DefId {
        let (modifiers, mut flags) = (Modifiers::of(node), self.declaration_flags(node));
        let has_code = node.all(Syntax::Accessor).any(|it| it.child(Syntax::Parameters).is_some());
        if self.is_in_interface() && !has_code {
            flags |= Flags::ABSTRACT;
        }
        let is_virtual = flags.intersects(Flags::ABSTRACT | Flags::OVERRIDE) || modifiers.has("open");
        let kind = match self.holder() {
            _ if has_code || is_virtual || node.child(Syntax::Receiver).is_some() => Kind::Property,
            Some(_) => Kind::Field,
            None if modifiers.has("const") => Kind::Constant,
            None => Kind::Variable,
        };
        let id = self.define(word, kind, Namespaces::VALUE);
        self.out[id].flags = flags;
        self.describe(id, node, &VALUE_PARTS);
        self.annotate(id, node);
        id
    }

    /// `val total: Int` in a primary constructor. It is both the property and the parameter.
    pub(super) fn constructor_property(&mut self, node: Node<'t>, initialisers: ScopeId) -> Option<DefId> {
        let word = node.child(Syntax::Word)?;
        let id = self.define_property(node, word);
        self.parameter_type(id, node);
        self.keeping_scope(|this| {
            this.out.scope = initialisers;
            // As a parameter it comes before the members of any receiver.
            let alias = this.define_implied(word.text(), Kind::Variable, word.start());
            this.out[alias].stands_for = Some(id);
            this.out[alias].namespaces = Namespaces::empty();
            this.default_value(id, node);
        });
        self.property_for_java(id, node);
        Some(id)
    }

    fn initial_value(&mut self, id: DefId, node: Node<'t>, receiver: Option<DefId>) {
        if let Some(value) = self.value_of(node, self.out[id].declared, receiver.is_some()) {
            self.infer_type(id, value);
        }
        node.within(Syntax::Initialiser).into_iter().for_each(|it| self.record_initialiser(id, it));
    }

    /// What the initialiser or the delegate of a property gives.
    fn value_of(&mut self, node: Node<'t>, declared: Option<ExprId>, is_extension: bool) -> Option<ExprId> {
        if let Some(written) = node.within(Syntax::Initialiser) {
            return Some(self.expression(written, declared.map_or(Expected::Anything, Expected::Type)));
        }
        let written = node.within(Syntax::Delegate)?;
        let delegate = self.expression(written, Expected::Anything);
        let before = self.tree.text.get(..written.start() as usize)?.trim_end();
        let token = before.ends_with("by").then(|| Span::from(before.len() - 2..before.len()));
        let owner = match self.class.filter(|_| !is_extension) {
            Some(class) => self.out.add(Expr::This(class.id)),
            None => ExprId::UNKNOWN,
        };
        let delegate = self.implied_call(delegate, "provideDelegate", &[owner, ExprId::UNKNOWN], token);
        if node.keyword() == "var" {
            self.implied_call(delegate, "setValue", &[owner, ExprId::UNKNOWN, ExprId::UNKNOWN], token);
        }
        Some(self.implied_call(delegate, "getValue", &[owner, ExprId::UNKNOWN], token))
    }

    fn accessor(&mut self, property: DefId, node: Node<'t>, initialisers: ScopeId) {
        self.annotations(node);
        self.keeping_scope(|this| {
            let declared = this.type_in(node, Syntax::Declared);
            if node.keyword() == "field" {
                this.out.scope = initialisers;
                this.value_of(node, declared, false);
                return;
            }
            this.out.enter(ScopeKind::Block, None);
            let own = this.out.add(Expr::Definition(property));
            let field = this.define_implied("field", Kind::Variable, node.start());
            this.out[field].value = Some(own);
            for parameter in node.all(Syntax::Parameters).flat_map(Node::children) {
                this.parameter(parameter).into_iter().for_each(|it| this.out[it].value = Some(own));
            }
            if node.keyword() == "get" {
                this.out[property].declared = this.out[property].declared.or(declared);
                return this.body(property, node, "");
            }
            this.exits.push(Exit {
                label: "",
                is_lambda: false,
                expected: Expected::Nothing,
                values: Vec::new(),
            });
            let body = node.child(Syntax::Block).or(node.within(Syntax::Initialiser));
            this.aside(|this| body.map(|it| this.expression(it, Expected::Nothing)));
            this.exits.pop();
        });
    }

    fn local_variable(&mut self, node: Node<'t>) {
        let annotations = self.annotations(node);
        // Only a property whose name is yet to be typed has these.
        let generic = node.child(Syntax::TypeParameters).or(node.child(Syntax::Receiver));
        if let Some(part) = generic {
            let owner = self.out.define_unnamed("", Kind::Function, part.span());
            self.in_block(Some(owner), |this| {
                this.type_parameters(owner, node);
                this.type_in(node, Syntax::Receiver);
            });
        }
        let declared = self.type_in(node, Syntax::Declared);
        let value = self.value_of(node, declared, false);
        if let Some(id) = self.bind(node, Kind::Variable, declared, value) {
            self.out.decorate(id, &annotations);
            node.within(Syntax::Initialiser).into_iter().for_each(|it| self.record_initialiser(id, it));
        }
        node.all(Syntax::Accessor).for_each(|it| self.children(it));
    }

    /// Defines the variable that a declaration, a loop or a lambda names. Destructuring names several.
    pub(super) fn bind(
        &mut self,
        node: Node<'t>,
        kind: Kind,
        declared: Option<ExprId>,
        value: Option<ExprId>,
    ) -> Option<DefId> {
        if let Some(list) = node.child(Syntax::Destructuring) {
            let whole = declared.map(|it| self.out.add(Expr::Instance(it))).or(value);
            self.destructure(list, whole.unwrap_or(ExprId::UNKNOWN));
        }
        let id = self.define(node.child(Syntax::Word)?, kind, Namespaces::VALUE);
        self.out[id].declared = declared;
        self.out[id].value = value;
        if kind == Kind::Variable {
            self.out[id].flags = Flags::SHADOWS;
            self.out.visible_from_here(id);
        }
        if self.is_script && !self.is_local() {
            self.out[id].flags |= Flags::PRIVATE;
        }
        Some(id)
    }

    /// Each call of a `component…()` is listed at the bracket or the comma before its variable.
    fn destructure(&mut self, list: Node<'t>, whole: ExprId) {
        let mut end = list.start();
        for (position, part) in list.children().enumerate() {
            let gap = self.tree.text.get(end as usize..part.start() as usize).unwrap_or_default();
            let token = gap.find(['(', '[', ',']).map(|at| Span::new(end + at as u32, end + at as u32 + 1));
            end = part.span().end;
            self.annotations(part);
            let declared = self.type_in(part, Syntax::Declared);
            let is_skipped = part.child(Syntax::Word).is_some_and(|it| it.text() == "_");
            let value = (!is_skipped)
                .then(|| self.implied_call(whole, &format!("component{}", position + 1), &[], token));
            crate::syntax::deeper(|| self.bind(part, Kind::Variable, declared, value));
        }
    }
}
