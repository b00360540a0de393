//! Expressions other than calls, constructions and queries.

use crowfly_facts::{Expr, ExprId, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::{Lowering, word};
use super::members::operator_name;
use super::types::{arity, split_generic};
use super::{INDEXER, QUALIFIER, VALUE};
use crate::kit::{Call, Callee, Expected, FrontEnd};
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    pub(super) fn expression(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        use Syntax::*;
        deeper(|| match node.kind() {
            Identifier | GenericName | MemberAccessExpression | MemberBindingExpression => {
                self.variable(node, VALUE, Role::Read)
            }
            QualifiedName | AliasQualifiedName => self.type_name(node, QUALIFIER, Role::Type, None),
            PredefinedType | ArrayType | NullableType | TupleType => self.type_expression(node, Role::Type),
            This => self.classes.last().map_or(ExprId::UNKNOWN, |&it| self.out.add(Expr::This(it))),
            Base => self.classes.last().map_or(ExprId::UNKNOWN, |&it| self.out.add(Expr::Super(it))),
            InvocationExpression => self.invocation(node),
            ObjectCreationExpression | ImplicitObjectCreationExpression => self.creation(node, expected),
            LambdaExpression | AnonymousMethodExpression => self.lambda(node, expected),
            ParenthesizedExpression
            | CheckedExpression
            | RefExpression
            | UnsafeExpression
            | ExpressionElement
            | CollectionElement => self.operand(node, expected),
            ConditionalAccessExpression => {
                self.conditional_access(node, |this, it| this.expression(it, expected))
            }
            ElementAccessExpression | ElementBindingExpression => self.element_access(node),
            AssignmentExpression => self.assignment(node),
            BinaryExpression => self.binary(node, expected),
            PrefixUnaryExpression | PostfixUnaryExpression => self.unary(node, expected),
            ConditionalExpression => {
                self.expression_in(node, Field::Condition, Expected::Nothing);
                let arms =
                    [Field::Consequence, Field::Alternative].map(|it| self.expression_in(node, it, expected));
                self.out.union(arms)
            }
            AwaitExpression => {
                let task = self.operand(node, Expected::Anything);
                self.imply(node, task, "__Await", &[])
            }
            CastExpression => self.cast(node, Field::Value, Field::Type),
            AsExpression => self.cast(node, Field::Left, Field::Right),
            IsExpression | IsPatternExpression => self.test(node),
            SwitchExpression => self.switch_expression(node, expected),
            DefaultExpression if node.field(Field::Type).is_some() => {
                let declared = self.type_in(node, Field::Type);
                self.out.add(Expr::Instance(declared))
            }
            TypeofExpression | SizeofExpression => {
                self.type_in(node, Field::Type);
                self.out.primitive(if node.kind() == TypeofExpression { "Type" } else { "Int32" })
            }
            DeclarationExpression => {
                let value = self.expected_value(expected).unwrap_or(ExprId::UNKNOWN);
                self.declaration(node, value)
            }
            TupleExpression => self.tuple(node, expected),
            AnonymousObjectCreationExpression => self.anonymous_object(node),
            ArrayCreationExpression | StackallocExpression => self.array_creation(node),
            ImplicitArrayCreationExpression | ImplicitStackallocExpression => self.implicit_array(node),
            InitializerExpression | CollectionExpression => self.collection(node, expected),
            WithExpression => self.with(node),
            QueryExpression => self.query(node),
            NullLiteral => ExprId::NULL,
            IntegerLiteral
                if matches!(expected, Expected::Argument(..)) && integer_class(node) == "Int32" =>
            {
                self.out.literal("Int32", if node.text() == "0" { "0" } else { "1" })
            }
            _ => {
                self.children(node);
                let nothing = if node.kind() == ThrowExpression { ExprId::NULL } else { ExprId::UNKNOWN };
                literal_class(node).map_or(nothing, |class| self.out.primitive(class))
            }
        })
    }

    /// The expression in a field of `node`.
    pub(super) fn expression_in(&mut self, node: Node<'t>, field: Field, expected: Expected) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |child| self.expression(child, expected))
    }

    /// The value of the last of a node's expressions.
    pub(super) fn operand(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        operands(node).fold(ExprId::UNKNOWN, |_, inner| self.expression(inner, expected))
    }

    /// What stands before the dot, if anything does, and the simple name after it.
    pub(super) fn access(&mut self, node: Node<'t>) -> (Option<ExprId>, Node<'t>) {
        let name = node.field(Field::Name).unwrap_or(node);
        let base = match node.kind() {
            Syntax::MemberBindingExpression => Some(self.conditional_receiver),
            Syntax::MemberAccessExpression => {
                let object = node.field(Field::Expression).or(operands(node).next()).filter(|&it| it != name);
                Some(object.map_or(ExprId::UNKNOWN, |it| deeper(|| self.receiver(it, split_generic(name).0))))
            }
            _ => None,
        };
        (base, name)
    }

    /// A value, a type or a namespace, before `.member`.
    fn receiver(&mut self, object: Node<'t>, member: Node<'t>) -> ExprId {
        match object.kind() {
            Syntax::Identifier if object.text().starts_with(char::is_uppercase) => {
                let (name, member) = (self.lookup(None, object, QUALIFIER), self.out.intern(word(member).0));
                let qualifier = self.out.add(Expr::Qualifier { name, member });
                self.refer(object, Role::Read, qualifier, None);
                name
            }
            Syntax::Identifier | Syntax::GenericName | Syntax::MemberAccessExpression => {
                self.variable(object, QUALIFIER, Role::Read)
            }
            _ => self.expression(object, Expected::Anything),
        }
    }

    pub(super) fn variable(&mut self, node: Node<'t>, namespaces: Namespaces, role: Role) -> ExprId {
        let (base, name) = self.access(node);
        let (token, arguments) = split_generic(name);
        let found = match arguments.filter(|_| namespaces.contains(Namespaces::TYPE)) {
            Some(list) => self.mention(base, token, Namespaces::of_arity(arity(list)), Role::Type),
            None => self.mention(base, token, namespaces, role),
        };
        if let Some(declared) = self.property_type.filter(|_| base.is_none() && token.text() == "field") {
            // Older code may have a variable of that name.
            let name = self.out.intern("field");
            if self.out.binding(self.out.scope, name).is_none() {
                return self.out.add(Expr::Instance(declared));
            }
        }
        let position =
            token.text().strip_prefix("Item").and_then(|it| it.parse::<i16>().ok()).filter(|&it| it > 0);
        match base.zip(position) {
            Some((base, position)) => {
                self.out.add(Expr::Part { base, index: position - 1, otherwise: found })
            }
            None => self.with_type_arguments(found, arguments),
        }
    }

    fn conditional_access(
        &mut self,
        node: Node<'t>,
        rest: impl FnOnce(&mut Self, Node<'t>) -> ExprId,
    ) -> ExprId {
        let tested = self.expression_in(node, Field::Condition, Expected::Anything);
        let present = self.operate("Present", &[tested]);
        let receiver = self.out.first_known([present, tested]);
        let outer = std::mem::replace(&mut self.conditional_receiver, receiver);
        let binding = node.children().last().filter(|it| it.role() != Some(Field::Condition));
        let value = binding.map_or(ExprId::UNKNOWN, |it| rest(self, it));
        self.conditional_receiver = outer;
        let (nullable, inner) = (self.out.builtin("Nullable"), self.out.add(Expr::TypeOf(value)));
        let lifted = self.out.apply(nullable, &[inner]);
        self.out.add(Expr::Instance(lifted))
    }

    fn element_access(&mut self, node: Node<'t>) -> ExprId {
        let (base, list) = match node.field(Field::Subscript) {
            Some(list) => (self.expression_in(node, Field::Expression, Expected::Anything), list),
            None => (self.conditional_receiver, node),
        };
        let element = self.index(base, list);
        if list.first().is_some_and(|it| it.has(Syntax::RangeExpression)) { base } else { element }
    }

    pub(super) fn index(&mut self, base: ExprId, list: Node<'t>) -> ExprId {
        let callee = self.out.member(base, INDEXER, self.searched(list, Namespaces::METHOD));
        let mut call = Call::reserve(&mut self.out);
        self.arguments(&mut call, Some(list));
        call.fill(&mut self.out, Callee::Value(callee))
    }

    pub(super) fn target(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            Syntax::Identifier | Syntax::MemberAccessExpression | Syntax::MemberBindingExpression => {
                self.variable(node, VALUE, Role::Write)
            }
            Syntax::ConditionalAccessExpression => deeper(|| self.conditional_access(node, Self::target)),
            _ => self.expression(node, Expected::Anything),
        }
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(left) = node.field(Field::Left) else { return self.operand(node, Expected::Nothing) };
        if matches!(left.kind(), Syntax::TupleExpression | Syntax::DeclarationExpression) {
            let value = self.expression_in(node, Field::Right, Expected::Anything);
            self.deconstruct(left, value);
            return value;
        }
        let target = self.target(left);
        self.expression_in(node, Field::Right, Expected::Value(target));
        target
    }

    fn binary(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let Some(operator) = node.field(Field::Operator) else {
            self.children(node);
            return self.out.primitive("Boolean");
        };
        let left = self.expression_in(node, Field::Left, Expected::Anything);
        if operator.kind() == Syntax::Coalesce {
            let right = self.expression_in(node, Field::Right, Expected::Value(left));
            let present = self.operate("Present", &[left]);
            return self.out.first_known([present, right]);
        }
        let right = self.expression_in(node, Field::Right, Expected::Anything);
        let text = self.out.primitive("String");
        let builtin = match operator.kind() {
            Syntax::Plus if left == text || right == text => return text,
            _ if matches!(expected, Expected::Nothing | Expected::Type(_) | Expected::Value(_)) => {
                return ExprId::UNKNOWN;
            }
            Syntax::Plus => self.operate("Add", &[left, right]),
            Syntax::ShiftLeft | Syntax::ShiftRight | Syntax::UnsignedShiftRight => {
                self.operate("Promote", &[left, left])
            }
            _ => self.operate("Promote", &[left, right]),
        };
        let declared = self.imply(node, left, &operator_name(operator.text()), &[left, right]);
        self.out.first_known([builtin, declared])
    }

    fn unary(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        if node.has(Syntax::Increment) || node.has(Syntax::Decrement) {
            return node.first().map_or(ExprId::UNKNOWN, |it| self.target(it));
        }
        let value = self.operand(node, expected);
        match node.text().as_bytes().first().filter(|_| node.kind() == Syntax::PrefixUnaryExpression) {
            Some(b'!') => self.out.primitive("Boolean"),
            Some(b'^') => ExprId::UNKNOWN,
            Some(b'-' | b'~') if node.has(Syntax::IntegerLiteral) => {
                node.first().map_or(value, |number| self.out.primitive(integer_class(number)))
            }
            _ => value,
        }
    }

    fn cast(&mut self, node: Node<'t>, value: Field, written: Field) -> ExprId {
        let target = self.type_in(node, written);
        self.expression_in(node, value, Expected::Type(target));
        self.out.add(Expr::Instance(target))
    }
}

/// The children that are expressions: the named ones, `this` and `base`.
pub(super) fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children_and_tokens().filter(|it| it.is_named() || matches!(it.kind(), Syntax::This | Syntax::Base))
}

fn literal_class(node: Node<'_>) -> Option<&'static str> {
    use Syntax::*;
    Some(match node.kind() {
        StringLiteral | VerbatimStringLiteral | RawStringLiteral if node.text().ends_with('8') => {
            return None;
        }
        StringLiteral | VerbatimStringLiteral | RawStringLiteral | InterpolatedStringExpression => "String",
        CharacterLiteral => "Char",
        BooleanLiteral => "Boolean",
        IntegerLiteral => integer_class(node),
        RealLiteral if node.text().ends_with(['f', 'F']) => "Single",
        RealLiteral if node.text().ends_with(['m', 'M']) => "Decimal",
        RealLiteral => "Double",
        _ => return None,
    })
}

/// The first type that holds the number and suits its suffix.
fn integer_class(node: Node<'_>) -> &'static str {
    let text = node.text().to_ascii_lowercase().replace('_', "");
    let digits = text.trim_end_matches(['u', 'l']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (digits, 10),
    };
    let bits = u64::from_str_radix(digits, radix).map_or(64, |value| 64 - value.leading_zeros());
    match (text.contains('u'), text.contains('l')) {
        (false, false) if bits < 32 => "Int32",
        (_, false) if bits <= 32 => "UInt32",
        (false, _) if bits < 64 => "Int64",
        _ => "UInt64",
    }
}
