//! Expressions other than calls and lambdas.

use crowfly_facts::{DefId, Expr, ExprId, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::Expected;
use crate::syntax::deeper;

/// What the word before a dot may be.
const QUALIFIER: Namespaces = Namespaces::VALUE.union(Namespaces::TYPE);

impl<'t> Lowering<'t> {
    pub(super) fn expression(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        deeper(|| match node.kind() {
            Syntax::Identifier | Syntax::FieldAccess => self.variable(node, Namespaces::VALUE, Role::Read),
            Syntax::This => self.classes.last().map_or(ExprId::UNKNOWN, |&it| self.out.add(Expr::This(it))),
            Syntax::Super => self.classes.last().map_or(ExprId::UNKNOWN, |&it| self.out.add(Expr::Super(it))),
            Syntax::MethodInvocation => self.method_call(node, expected),
            Syntax::ObjectCreationExpression => self.creation(node, expected),
            Syntax::LambdaExpression => self.lambda(node, expected),
            Syntax::MethodReference => self.method_reference(node, expected),
            Syntax::SwitchExpression => self.switch(node, expected),
            Syntax::ParenthesizedExpression => {
                node.children().fold(ExprId::UNKNOWN, |_, inner| self.expression(inner, expected))
            }
            Syntax::AssignmentExpression => self.assignment(node),
            Syntax::UpdateExpression => node.first().map_or(ExprId::UNKNOWN, |target| self.target(target)),
            Syntax::BinaryExpression => self.binary(node, expected),
            Syntax::UnaryExpression => self.unary(node, expected),
            Syntax::TernaryExpression => self.ternary(node, expected),
            Syntax::CastExpression => self.cast(node),
            Syntax::InstanceofExpression => {
                self.instance_test(node);
                self.out.primitive("boolean")
            }
            Syntax::ArrayAccess => self.array_element(node),
            Syntax::ArrayCreationExpression => self.array_creation(node),
            Syntax::ClassLiteral => self.class_literal(node),
            Syntax::TypeIdentifier
            | Syntax::ScopedTypeIdentifier
            | Syntax::ScopedIdentifier
            | Syntax::GenericType
            | Syntax::ArrayType => self.type_expression(node, Role::Type),
            Syntax::NullLiteral => ExprId::NULL,
            _ => match literal_class(node) {
                Some(class) => self.out.primitive(class),
                None => {
                    self.children(node);
                    ExprId::UNKNOWN
                }
            },
        })
    }

    /// The expression in a field of `node`.
    pub(super) fn expression_in(&mut self, node: Node<'t>, field: Field, expected: Expected) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |child| self.expression(child, expected))
    }

    /// The value of a variable of the type `declared`.
    pub(super) fn initialiser(&mut self, node: Node<'t>, declared: ExprId) {
        if node.kind() != Syntax::ArrayInitializer {
            self.expression(node, Expected::Type(declared));
            return;
        }
        let facts = self.out.facts();
        let element = match facts[declared] {
            Expr::Apply { arguments, .. } => facts[arguments].first().map_or(ExprId::UNKNOWN, |it| it.value),
            _ => ExprId::UNKNOWN,
        };
        node.children().for_each(|item| deeper(|| self.initialiser(item, element)));
    }

    /// What stands before the dot of a member: a value, a type or a package. `Outer.super.method()`
    /// has its `super` as a further child of `access`.
    pub(super) fn receiver(&mut self, access: Node<'t>, object: Node<'t>) -> ExprId {
        let base = match object.kind() {
            Syntax::Identifier | Syntax::FieldAccess => {
                let namespaces = if self.is_variable(object) { Namespaces::VALUE } else { QUALIFIER };
                let is_type =
                    namespaces == QUALIFIER && is_type_like(object.field(Field::Field).unwrap_or(object));
                self.variable(object, namespaces, if is_type { Role::Type } else { Role::Read })
            }
            _ => self.expression(object, Expected::Anything),
        };
        if object.kind() == Syntax::Super || !access.has(Syntax::Super) {
            return base;
        }
        let around = self.class_around(object);
        self.out.add(around.map_or(Expr::Instance(base), Expr::Super))
    }

    /// A variable obscures a type of its name, even a nearer one.
    fn is_variable(&mut self, word: Node<'t>) -> bool {
        if word.kind() != Syntax::Identifier || !word.text().starts_with(char::is_uppercase) {
            return false;
        }
        let name = self.out.intern(word.text());
        let mut around =
            self.out.facts().scope_chain(self.out.scope).filter_map(|it| self.out.binding_in(it, name));
        around.any(|id| self.out[id].namespaces == Namespaces::VALUE)
    }

    fn variable(&mut self, node: Node<'t>, namespaces: Namespaces, role: Role) -> ExprId {
        if node.kind() == Syntax::Identifier {
            return self.name(node, namespaces, role);
        }
        let (Some(object), Some(word)) = (node.field(Field::Object), node.field(Field::Field)) else {
            self.children(node);
            return ExprId::UNKNOWN;
        };
        let base = deeper(|| self.receiver(node, object));
        if word.kind() == Syntax::This {
            let around = self.class_around(object);
            return self.out.add(around.map_or(Expr::Instance(base), Expr::This));
        }
        self.member(base, word, namespaces, role)
    }

    /// The enclosing class that `name` spells.
    fn class_around(&self, name: Node<'t>) -> Option<DefId> {
        let word = name.field(Field::Field).unwrap_or(name).text();
        self.classes.iter().rev().copied().find(|&class| &self.out.facts()[self.out[class].name] == word)
    }

    fn target(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            Syntax::Identifier | Syntax::FieldAccess => self.variable(node, Namespaces::VALUE, Role::Write),
            _ => self.expression(node, Expected::Anything),
        }
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let target = node.field(Field::Left).map_or(ExprId::UNKNOWN, |left| self.target(left));
        self.expression_in(node, Field::Right, Expected::Value(target));
        target
    }

    fn binary(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        use Syntax::*;
        let operator = node.field(Field::Operator).map(Node::kind);
        let is_test = matches!(
            operator,
            Some(And | Or | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
        );
        if is_test || !expected.reads_value() {
            self.children(node);
            return if is_test { self.out.primitive("boolean") } else { ExprId::UNKNOWN };
        }
        let left = self.expression_in(node, Field::Left, Expected::Anything);
        let right = self.expression_in(node, Field::Right, Expected::Anything);
        let text = self.out.primitive("String");
        match operator {
            Some(Plus) if left == text || right == text => text,
            Some(Plus) => self.out.call_builtin("$add", &[left, right]),
            Some(ShiftLeft | ShiftRight | UnsignedShiftRight) => {
                self.out.call_builtin("$promote", &[left, left])
            }
            _ => self.out.call_builtin("$promote", &[left, right]),
        }
    }

    fn unary(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        if node.has(Syntax::Not) || !expected.reads_value() {
            self.children(node);
            return if node.has(Syntax::Not) { self.out.primitive("boolean") } else { ExprId::UNKNOWN };
        }
        let operand = self.expression_in(node, Field::Operand, Expected::Anything);
        self.out.call_builtin("$promote", &[operand, operand])
    }

    fn ternary(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        self.expression_in(node, Field::Condition, Expected::Nothing);
        let arms =
            [Field::Consequence, Field::Alternative].map(|arm| self.expression_in(node, arm, expected));
        if expected.reads_value() { self.out.union(arms) } else { ExprId::UNKNOWN }
    }

    fn cast(&mut self, node: Node<'t>) -> ExprId {
        let types: Vec<_> = node.fields(Field::Type).map(|it| self.type_expression(it, Role::Type)).collect();
        let target = match types[..] {
            [only] => only,
            _ => {
                let parts = self.out.expressions(types);
                self.out.add(Expr::Intersection(parts))
            }
        };
        self.expression_in(node, Field::Value, Expected::Type(target));
        self.out.add(Expr::Instance(target))
    }

    fn array_element(&mut self, node: Node<'t>) -> ExprId {
        let array = self.expression_in(node, Field::Array, Expected::Anything);
        self.expression_in(node, Field::Index, Expected::Nothing);
        self.out.member(array, "$element", Namespaces::VALUE)
    }

    fn array_creation(&mut self, node: Node<'t>) -> ExprId {
        self.annotations(node);
        let element = self.type_in(node, Field::Type);
        let array = self.with_dimensions(element, node);
        node.fields(Field::Value).for_each(|items| self.initialiser(items, array));
        self.out.add(Expr::Instance(array))
    }

    fn class_literal(&mut self, node: Node<'t>) -> ExprId {
        let named = self.types(node, Role::Type);
        let class = self.out.builtin("Class");
        let applied = self.out.apply(class, &named);
        self.out.add(Expr::Instance(applied))
    }
}

/// Whether a word is written as types are. This decides how a use is listed, never what it means.
pub(super) fn is_type_like(word: Node<'_>) -> bool {
    word.text().starts_with(char::is_uppercase) && word.text().contains(char::is_lowercase)
}

fn literal_class(node: Node<'_>) -> Option<&'static str> {
    Some(match node.kind() {
        Syntax::StringLiteral => "String",
        Syntax::CharacterLiteral => "char",
        Syntax::True | Syntax::False => "boolean",
        Syntax::DecimalIntegerLiteral
        | Syntax::HexIntegerLiteral
        | Syntax::OctalIntegerLiteral
        | Syntax::BinaryIntegerLiteral => {
            if node.text().ends_with(['l', 'L']) {
                "long"
            } else {
                "int"
            }
        }
        Syntax::DecimalFloatingPointLiteral | Syntax::HexFloatingPointLiteral => {
            if node.text().ends_with(['f', 'F']) { "float" } else { "double" }
        }
        _ => return None,
    })
}
