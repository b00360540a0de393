//! Functions, closures and their parameters.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeId};

use super::grammar::{Field, Node, Syntax};
use super::items::Attributes;
use super::lowering::Lowering;
use crate::kit::{Expected, FrontEnd, Lambda};
use crate::syntax::deeper;

/// Attributes that do not hand a function to anyone who would call it.
const PLAIN_ATTRIBUTES: &[&str] = &[
    "allow",
    "cfg",
    "cfg_attr",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "inline",
    "instrument",
    "must_use",
    "skip",
    "track_caller",
    "warn",
];

impl Lowering<'_> {
    pub(super) fn function(
        &mut self,
        node: Node<'_>,
        attributes: &Attributes<'_>,
        scope: ScopeId,
    ) -> Option<()> {
        let is_member = self.is_members(scope);
        let (kind, namespaces) =
            if is_member { (Kind::Method, Namespaces::METHOD) } else { (Kind::Function, Namespaces::VALUE) };
        let id = self.define_item(scope, node, attributes, kind, namespaces)?;
        self.generics(node, id);
        let declared = self.optional_type(node.field(Field::ReturnType)).unwrap_or(ExprId::NULL);
        let is_async = node.child(Syntax::FunctionModifiers).is_some_and(|it| it.has(Syntax::Async));
        self.builder[id].declared = Some(if is_async { self.future(declared) } else { declared });

        let outer = std::mem::replace(&mut self.returns, Expected::Type(declared));
        let (unsettled, receiver) = (self.unsettled.len(), self.receiver.take());
        self.in_block(Some(id), |this| {
            let parameters = this.parameters(node);
            this.builder[id].parameters = this.builder.definitions(parameters);
            node.field(Field::Body).map(|body| deeper(|| this.expression(body, this.returns)))
        });
        self.unsettled.truncate(unsettled);
        (self.returns, self.receiver) = (outer, receiver);

        let facts = self.builder.facts();
        let has_receiver =
            facts[facts[id].parameters].first().is_some_and(|&it| facts[it].flags.contains(Flags::RECEIVER));
        let is_entry = !is_member && &facts[facts[id].name] == "main";
        let flags = &mut self.builder[id].flags;
        flags.set(Flags::STATIC, is_member && !has_receiver);
        flags.set(Flags::ABSTRACT, node.kind() == Syntax::FunctionSignatureItem);
        flags.set(Flags::TEST, attributes.named().any(|(name, _)| name.ends_with("test") || name == "bench"));
        flags.set(
            Flags::CALLED_IMPLICITLY,
            is_entry || attributes.named().any(|(name, _)| !PLAIN_ATTRIBUTES.contains(&name)),
        );
        Some(())
    }

    /// The value `self`.
    pub(super) fn receiver(&mut self) -> ExprId {
        match self.receiver.and_then(|id| self.builder[id].declared) {
            Some(declared) => self.builder.add(Expr::Instance(declared)),
            None => self.this(),
        }
    }

    /// The type of a future with this output.
    pub(super) fn future(&mut self, output: ExprId) -> ExprId {
        let future = self.builder.builtin("__Pending");
        self.builder.apply(future, &[output])
    }

    /// Binds the parameters of a function or closure in the current scope.
    fn parameters(&mut self, function: Node<'_>) -> Vec<DefId> {
        let (mut ids, mut attributes) = (Vec::new(), Attributes::default());
        for node in function.fields(Field::Parameters).flat_map(Node::children_and_tokens) {
            if attributes.take(node) || node.kind() == Syntax::Comma {
                continue;
            }
            let (pattern, declared) = match node.kind() {
                Syntax::Parameter => {
                    (node.field(Field::Pattern), self.optional_type(node.field(Field::Type)))
                }
                _ => (Some(node), None),
            };
            let id = match pattern {
                Some(name) if name.kind() == Syntax::Identifier => {
                    self.define(self.builder.scope, name, Kind::Parameter, Namespaces::VALUE)
                }
                _ => self.builder.define_unnamed("", Kind::Parameter, self.span(node.span())),
            };
            self.builder[id].declared = declared;
            match pattern {
                Some(receiver) if receiver.kind() == Syntax::SelfParameter || receiver.text() == "self" => {
                    self.builder[id].flags |= Flags::RECEIVER;
                    self.receiver = declared.map(|_| id);
                }
                Some(pattern) if pattern.kind() != Syntax::Identifier => {
                    let whole = self.builder.add(Expr::Definition(id));
                    self.pattern(pattern, whole);
                }
                _ => {}
            }
            self.annotate(id, &std::mem::take(&mut attributes));
            ids.push(id);
        }
        ids
    }

    pub(super) fn closure(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let expected = self.expected_value(expected);
        let span = self.span(node.span());
        let lambda = Lambda::define(&mut self.builder, span, expected);
        let declared = self.optional_type(node.field(Field::ReturnType));
        let outer = std::mem::replace(&mut self.returns, declared.map_or(Expected::Nothing, Expected::Type));
        let result = self.in_block(Some(lambda.id), |this| {
            let parameters = this.parameters(node);
            lambda.set_parameters(&mut this.builder, parameters);
            node.field(Field::Body).map(|body| this.expression(body, this.returns))
        });
        self.returns = outer;
        self.builder[lambda.id].declared = declared;
        lambda.finish(&mut self.builder, result)
    }

    /// `fn(A) -> B` or `Fn(A) -> B`.
    pub(super) fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.optional_type(node.field(Field::Trait));
        let id = self.builder.define_unnamed("", Kind::Function, self.span(node.span()));
        self.builder[id].declared =
            Some(self.optional_type(node.field(Field::ReturnType)).unwrap_or(ExprId::NULL));
        let ids = self.in_block(Some(id), |this| {
            let nodes = node.field(Field::Parameters).into_iter().flat_map(Node::children);
            let parameter = |node: Node<'_>| {
                let declared =
                    if node.kind() == Syntax::Parameter { node.field(Field::Type) } else { Some(node) };
                let id = this.builder.define_unnamed("", Kind::Parameter, this.span(node.span()));
                this.builder[id].declared = this.optional_type(declared);
                id
            };
            nodes.map(parameter).collect::<Vec<_>>()
        });
        self.builder[id].parameters = self.builder.definitions(ids);
        self.builder.add(Expr::Definition(id))
    }
}
