//! Object and collection initialisers, arrays, tuples and anonymous objects.

use crowfly_facts::{Expr, ExprId, Form, Role};

use super::VALUE;
use super::expressions::operands;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::types::Element;
use crate::kit::{Call, Expected, FrontEnd};
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    /// The braces after `new`, or after a member's name within those. They set members or add items.
    pub(super) fn object_initialiser(&mut self, node: Node<'t>, object: ExprId) {
        let mut element = None;
        for item in node.children() {
            if item.kind() == Syntax::AssignmentExpression {
                self.setting(item, object);
                continue;
            }
            let mut call = Call::reserve(&mut self.out);
            if item.kind() == Syntax::InitializerExpression {
                operands(item).for_each(|it| self.added(&mut call, it, None));
            } else {
                let element = *element.get_or_insert_with(|| self.element_of(node, object));
                self.added(&mut call, item, Some(element));
            }
            self.add_to(object, item, call);
        }
    }

    /// One argument of `Add`. What that takes need not be the `element` that the collection holds.
    fn added(&mut self, call: &mut Call, item: Node<'t>, element: Option<ExprId>) {
        let expected = match element {
            Some(element) if item.kind() == Syntax::LambdaExpression => {
                let taken = self.expected_value(call.next()).unwrap_or(ExprId::UNKNOWN);
                Expected::Value(self.out.first_known([taken, element]))
            }
            Some(element) if !item.text().starts_with(|it: char| it.is_ascii_digit()) => {
                Expected::Value(element)
            }
            _ => call.next(),
        };
        let value = self.expression(item, expected);
        // What takes its type from the call cannot help to choose among overloads.
        call.pass(if item.kind() == Syntax::ImplicitObjectCreationExpression {
            ExprId::UNKNOWN
        } else {
            value
        });
    }

    /// The items of an array or of a collection expression.
    fn items(&mut self, node: Node<'t>, collection: ExprId) {
        let mut element = None;
        for item in node.children() {
            let element = *element.get_or_insert_with(|| self.element_of(node, collection));
            // The rows of an array with several dimensions hold its elements.
            let is_row = item.kind() == Syntax::InitializerExpression;
            self.expression(item, Expected::Value(if is_row { collection } else { element }));
        }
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
            match value.kind() {
                Syntax::InitializerExpression => deeper(|| self.object_initialiser(value, target)),
                _ => _ = self.expression(value, Expected::Value(target)),
            }
        }
    }

    /// `[a, b]`, or braces without a `new` before them.
    pub(super) fn collection(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let object = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
        deeper(|| self.items(node, object));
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
        node.children_of(Syntax::InitializerExpression).for_each(|it| self.items(it, array));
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
