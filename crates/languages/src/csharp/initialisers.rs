//! Object and collection initialisers, arrays, tuples and anonymous objects.

use crowfly_facts::{Expr, ExprId, Form, Namespaces, Role};

use super::VALUE;
use super::expressions::operands;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::types::Element;
use crate::kit::{Call, Callee, Expected, FrontEnd};
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    /// The braces that fill in `object`.
    pub(super) fn initialiser(&mut self, node: Node<'t>, object: ExprId) {
        let mut element = None;
        for item in node.children() {
            match item.kind() {
                Syntax::AssignmentExpression if node.kind() == Syntax::InitializerExpression => {
                    self.setting(item, object)
                }
                Syntax::InitializerExpression => self.entry(item, object),
                _ => {
                    let element = *element.get_or_insert_with(|| self.element_of(node, object));
                    match item.kind() {
                        Syntax::LambdaExpression => self.added_lambda(item, object, element),
                        _ => _ = self.expression(item, Expected::Value(element)),
                    }
                }
            }
        }
    }

    /// What `Add` takes need not be what the collection holds.
    fn added_lambda(&mut self, lambda: Node<'t>, object: ExprId, element: ExprId) {
        let mut call = Call::reserve(&mut self.out);
        let callee = self.out.member(object, "Add", self.searched(lambda, Namespaces::METHOD));
        let taken = self.expected_value(call.next()).unwrap_or(ExprId::UNKNOWN);
        let expected = self.out.first_known([taken, element]);
        call.pass(self.expression(lambda, Expected::Value(expected)));
        call.fill(&mut self.out, Callee::Value(callee));
    }

    /// `{ key, value }`, which are the arguments of an `Add` that is not spelled.
    fn entry(&mut self, node: Node<'t>, object: ExprId) {
        let mut call = Call::reserve(&mut self.out);
        let callee = self.out.member(object, "Add", self.searched(node, Namespaces::METHOD));
        operands(node).for_each(|it| call.pass(self.expression(it, call.next())));
        call.fill(&mut self.out, Callee::Value(callee));
    }

    /// `Name = value` or `[key] = value`, said of `object`.
    pub(super) fn setting(&mut self, node: Node<'t>, object: ExprId) {
        let node =
            node.child(Syntax::AssignmentExpression).filter(|it| it.span() == node.span()).unwrap_or(node);
        let mut parts = operands(node);
        let target = parts.next().map_or(ExprId::UNKNOWN, |key| match key.kind() {
            Syntax::Identifier => self.mention(Some(object), key, VALUE, Role::Write),
            Syntax::ElementBindingExpression => self.index(object, key),
            _ => self.target(key),
        });
        for value in parts {
            self.expression(value, Expected::Value(target));
        }
    }

    /// `[a, b]`, or braces without a `new` before them.
    pub(super) fn collection(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let object = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
        deeper(|| self.initialiser(node, object));
        ExprId::UNKNOWN
    }

    pub(super) fn with(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = operands(node);
        let original = parts.next().map_or(ExprId::UNKNOWN, |it| self.expression(it, Expected::Anything));
        parts.for_each(|it| self.setting(it, original));
        original
    }

    pub(super) fn array_creation(&mut self, node: Node<'t>) -> ExprId {
        let declared = self.type_in(node, Field::Type);
        let array = self.out.add(Expr::Instance(declared));
        node.children_of(Syntax::InitializerExpression).for_each(|it| self.initialiser(it, array));
        array
    }

    pub(super) fn implicit_array(&mut self, node: Node<'t>) -> ExprId {
        let items = node.children().flat_map(operands).map(|it| self.expression(it, Expected::Anything));
        let items: Vec<ExprId> = items.collect();
        let element = self.out.union(items.into_iter().take(8));
        self.operate("ArrayOf", &[element])
    }

    pub(super) fn tuple(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let whole = self.expected_value(expected);
        let mut elements: Vec<Element> = Vec::new();
        for (argument, index) in node.children().zip(0..) {
            let Some(value) = operands(argument).last() else { continue };
            let part = whole.map(|base| self.part_of(base, index));
            let given = self.expression(value, part.map_or(Expected::Anything, Expected::Value));
            let name = argument.field(Field::Name).or_else(|| self.lend_name(value));
            elements.push((name, self.out.add(Expr::TypeOf(given))));
        }
        let declared = self.tuple_type(node, &elements);
        self.out.add(Expr::Instance(declared))
    }

    pub(super) fn anonymous_object(&mut self, node: Node<'t>) -> ExprId {
        let mut members: Vec<Element> = Vec::new();
        let mut parts =
            node.children_and_tokens().filter(|it| it.is_named() || it.kind() == Syntax::Assign).peekable();
        while let Some(first) = parts.next() {
            let (name, value) = match parts.next_if(|it| it.kind() == Syntax::Assign) {
                Some(_) => (Some(first), parts.next_if(|it| it.start() > first.start())),
                None if first.kind() == Syntax::AssignmentExpression => {
                    (first.field(Field::Left), first.field(Field::Right))
                }
                None => (self.lend_name(first), Some(first)),
            };
            let value = value.map_or(ExprId::UNKNOWN, |it| self.expression(it, Expected::Anything));
            members.push((name, self.out.add(Expr::TypeOf(value))));
        }
        let object = self.object(node, &members);
        self.out.add(Expr::Definition(object))
    }

    /// The name that a part without one takes from its value: `Id` in `new { order.Id }`.
    fn lend_name(&mut self, value: Node<'t>) -> Option<Node<'t>> {
        let name =
            if value.kind() == Syntax::MemberAccessExpression { value.field(Field::Name)? } else { value };
        (name.kind() == Syntax::Identifier).then(|| {
            self.out.spell(name.span(), Form::Shorthand);
            name
        })
    }

    /// What a loop over `collection` gives.
    pub(super) fn element_of(&mut self, node: Node<'t>, collection: ExprId) -> ExprId {
        let enumerator = self.imply(node, collection, "GetEnumerator", &[]);
        let current = self.out.member(enumerator, "Current", VALUE);
        let inherited = self.operate("Element", &[collection]);
        self.out.first_known([current, inherited])
    }
}
