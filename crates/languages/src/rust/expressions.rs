//! Blocks and expressions, lowered to what their values are.

use crowfly_facts::{Argument, ArgumentKind, Expr, ExprId, Form, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::items::Attributes;
use super::lowering::{Lowering, PATH_VALUE, word};
use super::patterns::says_little;
use super::written;
use crate::kit::{Call, Callee, Expected, FrontEnd};
use crate::syntax::deeper;

impl Lowering<'_> {
    pub(super) fn value(&mut self, node: Node<'_>) -> ExprId {
        self.expression(node, Expected::Nothing)
    }

    pub(super) fn optional_value(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.value(node))
    }

    pub(super) fn expression(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        deeper(|| match node.kind() {
            Syntax::Identifier
            | Syntax::ScopedIdentifier
            | Syntax::FieldExpression
            | Syntax::GenericFunction => self.named(node, Role::Read, None),
            Syntax::CallExpression => self.call(node, expected),
            Syntax::StructExpression => self.struct_literal(node),
            Syntax::ClosureExpression => self.closure(node, expected),
            Syntax::MacroInvocation => self.expression_macro(node),
            Syntax::Block => self.in_block(None, |this| this.statements(node, expected)),
            Syntax::IfExpression => self.branches(node, expected),
            Syntax::MatchExpression => self.cases(node, expected),
            Syntax::ForExpression | Syntax::WhileExpression => self.repetition(node),
            Syntax::LetCondition => {
                let value = self.optional_value(node.field(Field::Value));
                node.fields(Field::Pattern).for_each(|pattern| self.pattern(pattern, value));
                ExprId::NULL
            }
            Syntax::AssignmentExpression | Syntax::CompoundAssignmentExpr => self.assignment(node),
            Syntax::ParenthesizedExpression
            | Syntax::UnsafeBlock
            | Syntax::ConstBlock
            | Syntax::ElseClause
            | Syntax::ReferenceExpression => {
                node.children().last().map_or(ExprId::UNKNOWN, |inner| self.expression(inner, expected))
            }
            Syntax::ReturnExpression => {
                node.children().for_each(|inner| _ = self.expression(inner, self.returns));
                ExprId::NULL
            }
            _ => self.operation(node),
        })
    }

    fn operation(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Syntax::StringLiteral | Syntax::RawStringLiteral if !node.text().starts_with('b') => {
                return self.builder.primitive("str");
            }
            Syntax::CharLiteral if !node.text().starts_with('b') => return self.builder.primitive("char"),
            Syntax::BooleanLiteral => return self.builder.primitive("bool"),
            Syntax::StringLiteral
            | Syntax::RawStringLiteral
            | Syntax::CharLiteral
            | Syntax::IntegerLiteral
            | Syntax::FloatLiteral => {
                return self.builder.primitive("");
            }
            Syntax::TypeCastExpression => {
                self.optional_value(node.field(Field::Value));
                let target = self.optional_type(node.field(Field::Type)).unwrap_or(ExprId::UNKNOWN);
                return self.builder.add(Expr::Instance(target));
            }
            Syntax::Label | Syntax::Lifetime | Syntax::AttributeItem | Syntax::InnerAttributeItem => {
                return ExprId::NULL;
            }
            Syntax::TypeIdentifier => return self.annotation(node),
            Syntax::Other if node.text() == "self" => return self.receiver(),
            _ => {}
        }
        let operands: Vec<ExprId> = node
            .children()
            .filter(|it| it.kind() != Syntax::AttributeItem)
            .map(|it| self.value(it))
            .collect();
        let first = operands.first().copied().unwrap_or(ExprId::UNKNOWN);
        match node.kind() {
            Syntax::TryExpression => self.implied(first, "__try", &[]),
            Syntax::AwaitExpression => self.implied(first, "__await", &[]),
            Syntax::AsyncBlock => self.builder.call_builtin("__pending", &[first]),
            Syntax::IndexExpression
                if node.children().last().is_some_and(|it| it.kind() == Syntax::RangeExpression) =>
            {
                self.implied(first, "__range", &[])
            }
            Syntax::IndexExpression => self.implied(first, "index", operands.get(1..).unwrap_or_default()),
            Syntax::RangeExpression => self.builder.call_builtin("__range", &[first]),
            Syntax::ArrayExpression => self.builder.call_builtin("__array", &[first]),
            Syntax::TupleExpression => {
                let parts = self.builder.expressions(operands);
                self.builder.add(Expr::Tuple(parts))
            }
            Syntax::BinaryExpression if is_comparison(node) => self.builder.primitive("bool"),
            // References are not typed, so of two stars only the second is sure to pass through a pointer.
            Syntax::UnaryExpression if node.text().starts_with("**") => {
                let target = self.implied(first, "deref", &[]);
                self.builder.first_known([target, first])
            }
            // Arithmetic nearly always keeps the type of its left side, and `*` is left to auto-deref.
            Syntax::BinaryExpression | Syntax::UnaryExpression => first,
            Syntax::BreakExpression | Syntax::ContinueExpression | Syntax::UnitExpression => ExprId::NULL,
            _ => ExprId::UNKNOWN,
        }
    }

    /// Lowers the statements of a block in the current scope, and returns its value.
    pub(super) fn statements(&mut self, block: Node<'_>, expected: Expected) -> ExprId {
        let mut attributes = Attributes::default();
        let mut value = ExprId::NULL;
        let last = block.children().last();
        for node in block.children() {
            if attributes.take(node) || self.item(node, &std::mem::take(&mut attributes), self.builder.scope)
            {
                continue;
            }
            let is_tail = Some(node) == last && !node.has(Syntax::Semicolon);
            match node.first().filter(|_| node.kind() == Syntax::ExpressionStatement).unwrap_or(node) {
                binding if binding.kind() == Syntax::LetDeclaration => self.let_declaration(binding),
                tail if is_tail => value = self.expression(tail, expected),
                statement => _ = self.value(statement),
            }
        }
        value
    }

    /// An expression that ends in a name, which has `role`.
    fn named(&mut self, node: Node<'_>, role: Role, call: Option<ExprId>) -> ExprId {
        match node.kind() {
            Syntax::Identifier | Syntax::ScopedIdentifier => self.path(node, PATH_VALUE, role, call),
            Syntax::GenericFunction => {
                let function =
                    node.field(Field::Function).map_or(ExprId::UNKNOWN, |it| self.named(it, role, call));
                let item = self
                    .collected
                    .filter(|&(collect, _)| Some(collect) == call)
                    .map_or(ExprId::UNKNOWN, |(_, item)| item);
                self.applied(function, node.field(Field::TypeArguments), item)
            }
            Syntax::FieldExpression => {
                let base = self.optional_value(node.field(Field::Value));
                let Some(name) = node.field(Field::Field) else { return ExprId::UNKNOWN };
                if let Ok(index) = name.text().parse() {
                    return self.part(base, index);
                }
                if let Some(call) = call.filter(|_| name.text() == "collect") {
                    self.collected = Some((call, self.element(base)));
                }
                let member = self.builder.member(
                    base,
                    word(name).0,
                    if call.is_some() { Namespaces::METHOD } else { Namespaces::FIELD },
                );
                self.refer(name, role, member, call);
                member
            }
            _ => self.value(node),
        }
    }

    fn call(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let mut call = Call::reserve(&mut self.builder);
        let callee = node
            .field(Field::Function)
            .map_or(ExprId::UNKNOWN, |it| self.named(it, Role::Call, Some(call.id)));
        let nodes = || {
            node.field(Field::Arguments)
                .into_iter()
                .flat_map(Node::children)
                .filter(|it| it.kind() != Syntax::AttributeItem)
        };
        nodes().for_each(|it| call.pass(self.expression(it, call.next())));
        let facts = self.builder.facts();
        if let Expr::Member { base, name, namespaces: Namespaces::METHOD } = facts[callee]
            && matches!(&facts[name], "push" | "push_back" | "insert")
        {
            let values: Vec<ExprId> = call.arguments().iter().map(|it| it.value).collect();
            self.settle(base, |this, empty| this.implied(empty, "__holding", &values));
        }
        let is_inferred = node.field(Field::Function).is_some_and(|it| {
            matches!(it.text(), "Default::default" | "From::from" | "FromIterator::from_iter")
        });
        if is_inferred || nodes().any(|it| it.kind() == Syntax::ClosureExpression) {
            call.expect_result(self.expected_value(expected));
        }
        self.finish_call(call, Callee::Value(callee), node.span(), nodes().map(written::element))
    }

    /// A struct literal is a call of its type, with an argument for each field.
    fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let callee = node
            .field(Field::Name)
            .map_or(ExprId::UNKNOWN, |it| self.path(it, Namespaces::TYPE, Role::Call, None));
        let instance = self.builder.add(Expr::Instance(callee));
        let mut arguments = Vec::new();
        for initialiser in node.field(Field::Body).into_iter().flat_map(Node::children) {
            let (name, value) = match initialiser.kind() {
                Syntax::FieldInitializer => {
                    (initialiser.field(Field::Field), initialiser.field(Field::Value))
                }
                Syntax::ShorthandFieldInitializer => {
                    (initialiser.child(Syntax::Identifier), initialiser.child(Syntax::Identifier))
                }
                _ => (None, initialiser.first()),
            };
            let field = name.map(|name| {
                let field = self.builder.member(instance, word(name).0, Namespaces::FIELD);
                self.refer(name, Role::Write, field, None);
                if initialiser.kind() == Syntax::ShorthandFieldInitializer {
                    self.spell(name, Form::Shorthand);
                }
                field
            });
            let value = value.map_or(ExprId::UNKNOWN, |it| {
                self.expression(it, Expected::Value(field.unwrap_or(instance)))
            });
            arguments.extend(name.map(|name| Argument {
                kind: ArgumentKind::Named(self.builder.intern(word(name).0)),
                value,
            }));
        }
        let arguments = self.builder.arguments(arguments);
        self.builder.add(Expr::Call { callee, arguments })
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let mut left = node.field(Field::Left);
        while let Some(through) = left.filter(|it| it.kind() == Syntax::UnaryExpression) {
            left = through.first();
        }
        let target = left.map_or(ExprId::UNKNOWN, |it| self.named(it, Role::Write, None));
        if let Some(right) = node.field(Field::Right) {
            let value = self.expression(right, Expected::Value(target));
            if node.kind() == Syntax::AssignmentExpression && !says_little(right) {
                self.settle(target, |_, _| value);
            }
        }
        ExprId::NULL
    }

    fn branches(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let then = self.in_block(None, |this| {
            this.optional_value(node.field(Field::Condition));
            node.field(Field::Consequence).map(|block| (block, this.expression(block, expected)))
        });
        let otherwise =
            node.field(Field::Alternative).map(|clause| (clause, self.expression(clause, expected)));
        self.one_of(then.into_iter().chain(otherwise).collect())
    }

    fn cases(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let subject = self.optional_value(node.field(Field::Value));
        let arms = node
            .field(Field::Body)
            .into_iter()
            .flat_map(Node::children)
            .filter(|it| it.kind() == Syntax::MatchArm);
        let lower_arm = |arm: Node<'_>, this: &mut Self| {
            let pattern = arm.field(Field::Pattern)?;
            this.pattern(pattern, subject);
            this.optional_value(pattern.field(Field::Condition));
            Some(this.expression(arm.field(Field::Value)?, expected))
        };
        let values = arms.filter_map(|arm| {
            Some((arm.field(Field::Value)?, self.in_block(None, |this| lower_arm(arm, this))?))
        });
        let values = values.collect();
        self.one_of(values)
    }

    /// All branches have one type, so the first that says most about it is taken.
    fn one_of(&mut self, mut branches: Vec<(Node<'_>, ExprId)>) -> ExprId {
        let tail = |node| {
            std::iter::successors(Some(node), |it: &Node<'_>| {
                it.children().last().filter(|_| matches!(it.kind(), Syntax::Block | Syntax::ElseClause))
            })
            .last()
        };
        branches.sort_by_cached_key(|&(node, _)| tail(node).is_some_and(says_little));
        self.first_known(branches.into_iter().map(|(_, value)| value).collect())
    }

    fn repetition(&mut self, node: Node<'_>) -> ExprId {
        self.in_block(None, |this| {
            this.optional_value(node.field(Field::Condition));
            if let Some(iterable) = node.field(Field::Value) {
                let iterable = this.value(iterable);
                let item = this.element(iterable);
                node.fields(Field::Pattern).for_each(|pattern| this.pattern(pattern, item));
            }
            this.optional_value(node.field(Field::Body));
        });
        ExprId::NULL
    }
}

fn is_comparison(node: Node<'_>) -> bool {
    let (Some(left), Some(right)) = (node.field(Field::Left), node.field(Field::Right)) else { return false };
    let between = (left.span().end - node.start()) as usize..(right.start() - node.start()) as usize;
    matches!(
        node.text().get(between).unwrap_or_default().trim(),
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||"
    )
}
