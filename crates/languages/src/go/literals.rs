//! Composite literals, whose keys are fields in a struct and expressions in anything else.

use crowfly_facts::{Expr, ExprId, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::{ANY, Lowering};
use super::types::type_name;
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    pub(super) fn composite_literal(&mut self, node: Node<'t>) -> ExprId {
        let Some(written) = node.field(Field::Type) else { return ExprId::UNKNOWN };
        let is_named = type_name(written).is_some();
        let declared = self.type_expression(written, if is_named { Role::Call } else { Role::Type });
        let instance = self.out.add(Expr::Instance(declared));
        node.fields(Field::Body).for_each(|body| self.elements(body, instance, Some(written)));
        instance
    }

    /// `written` is the literal's type, where the source spells it.
    fn elements(&mut self, body: Node<'t>, instance: ExprId, written: Option<Node<'t>>) {
        let written = written.map(|it| it.first().filter(|_| it.kind() == Syntax::PointerType).unwrap_or(it));
        let keys = || body.children().filter_map(|element| element.field(Field::Key)?.first());
        let may_be_struct = written
            .is_none_or(|it| it.kind() == Syntax::StructType || type_name(it).is_some())
            && keys().all(|key| key.kind() == Syntax::Identifier);
        let key_type = written.and_then(|it| it.field(Field::Key));
        let element_type = written.and_then(|it| it.field(Field::Element).or_else(|| it.field(Field::Value)));
        for element in body.children() {
            if element.kind() != Syntax::KeyedElement {
                element.children().for_each(|it| self.item(it, instance, "__element", element_type));
                continue;
            }
            for key in element.fields(Field::Key).flat_map(Node::children) {
                match may_be_struct {
                    true => self.field_key(key, instance),
                    false => self.item(key, instance, "__key", key_type),
                }
            }
            let values = element.fields(Field::Value).flat_map(Node::children);
            values.for_each(|value| self.item(value, instance, "__element", element_type));
        }
    }

    /// A literal without a type has that of the `part` of its container.
    fn item(&mut self, node: Node<'t>, container: ExprId, part: &str, written: Option<Node<'t>>) {
        if node.kind() != Syntax::LiteralValue {
            return self.visit(node);
        }
        let instance = self.out.member(container, part, ANY);
        deeper(|| self.elements(node, instance, written));
    }

    /// A named type may turn out to be a map or an array, and the key a variable or constant.
    fn field_key(&mut self, key: Node<'t>, expected: ExprId) {
        let name = self.out.intern(key.text());
        let readings = [self.out.add(Expr::Key { expected, name }), self.out.name(key.text(), ANY)];
        let either = self.out.first_known(readings);
        self.refer(key, Role::Write, either, None);
    }
}
