//! Expressions: the references in them, and their values.

use crowfly_facts::{Expr, ExprId, Form, Kind, Namespaces, Role};
use oxc_ast::ast::{self, BinaryOperator, ChainElement, Expression, MemberExpression, UnaryOperator};
use oxc_span::GetSpan;

use super::CONSTRUCTOR;
use super::conditions::is_test;
use super::lowering::{Lowering, Receiver};
use crate::kit::Expected;
use crate::syntax::deeper;

/// The member of the prelude's iterators that has the type of what they yield.
const YIELDED: &str = "[yielded]";

/// What is done with the name that an expression ends in.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub(super) role: Role,
    pub(super) call: Option<ExprId>,
}

impl From<Role> for Usage {
    fn from(role: Role) -> Self {
        Self { role, call: None }
    }
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> ExprId {
        self.expression(expression, Expected::Nothing)
    }

    pub(super) fn expression(&mut self, expression: &Expression, expected: Expected) -> ExprId {
        deeper(|| match expression {
            Expression::Identifier(_)
            | Expression::StaticMemberExpression(_)
            | Expression::ComputedMemberExpression(_)
            | Expression::PrivateFieldExpression(_) => self.used(expression, Role::Read.into()),
            Expression::StringLiteral(it) => self.literal("String", &it.value),
            Expression::NumericLiteral(it) => self.literal("Number", self.source(it.span)),
            Expression::BooleanLiteral(it) => {
                self.literal("Boolean", if it.value { "true" } else { "false" })
            }
            Expression::BigIntLiteral(_) => self.builder.primitive("BigInt"),
            Expression::RegExpLiteral(_) => self.builder.primitive("RegExp"),
            Expression::NullLiteral(_) => ExprId::NULL,
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::ThisExpression(_) => self.this(),
            Expression::Super(_) => match self.receiver.class {
                Some(class) => self.builder.add(Expr::Super(class)),
                None => ExprId::UNKNOWN,
            },
            Expression::ArrayExpression(it) => self.array(it, expected),
            Expression::ObjectExpression(it) => self.object(it, expected),
            Expression::ArrowFunctionExpression(it) => {
                self.lambda((&**it).into(), it.span, expected, Receiver::UNKNOWN)
            }
            Expression::FunctionExpression(it) => {
                self.lambda((&**it).into(), it.span, expected, Receiver::UNKNOWN)
            }
            Expression::ClassExpression(it) => self.class_expression(it),
            Expression::CallExpression(it) => self.call(it, expected),
            Expression::NewExpression(it) => self.construction(it, expected),
            Expression::TaggedTemplateExpression(it) => self.tagged_template(it),
            Expression::ImportExpression(it) => self.dynamic_import(it),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => {
                self.target(&it.argument);
                self.builder.primitive("Number")
            }
            Expression::UnaryExpression(it) => self.unary(it),
            Expression::BinaryExpression(it) if is_test(it.operator) => self.stored_comparison(it),
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::PrivateInExpression(it) => self.private_in(it),
            Expression::LogicalExpression(_) => {
                let (value, when_false) = self.test(expression, expected);
                self.builder.merge_flow(when_false);
                value
            }
            Expression::ConditionalExpression(it) => self.conditional(it, expected),
            Expression::SequenceExpression(it) => {
                it.expressions.iter().fold(ExprId::UNKNOWN, |_, part| self.value(part))
            }
            Expression::AwaitExpression(it) => {
                let promise = self.value(&it.argument);
                self.awaited(promise)
            }
            Expression::YieldExpression(it) => self.yielded(it),
            Expression::ChainExpression(it) => self.chain(it, Role::Read.into()),
            Expression::ParenthesizedExpression(it) => match self.jsdoc_cast(it) {
                Some(cast) => self.cast(&it.expression, cast),
                None => self.expression(&it.expression, expected),
            },
            Expression::TSAsExpression(it) => self.assertion(&it.expression, &it.type_annotation, expected),
            Expression::TSTypeAssertion(it) => self.assertion(&it.expression, &it.type_annotation, expected),
            Expression::TSSatisfiesExpression(it) => {
                let satisfied = self.ty(&it.type_annotation);
                self.expression(&it.expression, Expected::Type(satisfied))
            }
            Expression::TSNonNullExpression(it) => self.expression(&it.expression, expected),
            Expression::TSInstantiationExpression(it) => {
                let generic = self.value(&it.expression);
                self.applied(generic, Some(&it.type_arguments))
            }
            Expression::JSXElement(it) => self.jsx_element(it),
            Expression::JSXFragment(it) => self.jsx_fragment(it),
            Expression::ImportMeta(_) => self.foreign("ImportMeta"),
            Expression::NewTarget(_) | Expression::V8IntrinsicExpression(_) => ExprId::UNKNOWN,
        })
    }

    /// Lowers an expression whose last name, if it has one, is used in a particular way.
    pub(super) fn used(&mut self, expression: &Expression, usage: Usage) -> ExprId {
        match expression {
            Expression::Identifier(it) => self.identifier(it, usage),
            Expression::ChainExpression(it) => self.chain(it, usage),
            Expression::TSNonNullExpression(it) => deeper(|| self.used(&it.expression, usage)),
            Expression::ParenthesizedExpression(it) if !self.is_jsdoc_cast(it) => {
                deeper(|| self.used(&it.expression, usage))
            }
            // Compilers write `(0, module.name)()` to call without a receiver.
            Expression::SequenceExpression(it) if let [first, last] = &it.expressions[..] => {
                self.value(first);
                deeper(|| self.used(last, usage))
            }
            Expression::TSAsExpression(it) if usage.role == Role::Call => {
                deeper(|| self.used(&it.expression, usage));
                let cast = self.ty(&it.type_annotation);
                self.instance(cast)
            }
            _ => match expression.as_member_expression() {
                Some(member) => self.member(member, usage),
                None => self.value(expression),
            },
        }
    }

    pub(super) fn identifier(&mut self, identifier: &ast::IdentifierReference, usage: Usage) -> ExprId {
        let name = self.builder.name(&identifier.name, Namespaces::VALUE);
        self.builder.refer(&identifier.name, identifier.span.start, usage.role, name, usage.call);
        if identifier.span.size() as usize != identifier.name.len() {
            self.spell(identifier.span, Form::Plain);
        }
        match identifier.name.as_str() {
            "undefined" => ExprId::NULL,
            "exports" if self.is_unbound("exports") => self.own_module(),
            _ if usage.role == Role::Write => name,
            _ => self.current(name),
        }
    }

    pub(super) fn this(&mut self) -> ExprId {
        self.current(self.receiver.value)
    }

    /// What is known of a place here. A closure may run later, so of what was learnt outside it,
    /// it keeps only what concerns constants and parameters.
    fn current(&mut self, place: ExprId) -> ExprId {
        let read = self.builder.current(place);
        let Expr::Flow { current, .. } = self.expr(read) else { return read };
        if current > self.frame.first_expression {
            return read;
        }
        let Expr::Name { name, scope, .. } = self.expr(place) else { return place };
        match self.builder.binding(scope, name) {
            Some(id) if self.builder[id].kind != Kind::Variable => read,
            _ => place,
        }
    }

    pub(super) fn member(&mut self, member: &MemberExpression, usage: Usage) -> ExprId {
        let base = self.value(member.object());
        self.member_of(base, member, usage)
    }

    /// Finishes a member expression whose object has been lowered to `base`.
    pub(super) fn member_of(&mut self, base: ExprId, member: &MemberExpression, usage: Usage) -> ExprId {
        let Some((name, offset)) = self.member_name(member) else { return self.subscript(base, member) };
        if self.is_module_exports(member) {
            self.refer_foreign(name, ast::Span::empty(offset), usage.role);
            return self.own_module();
        }
        if name == CONSTRUCTOR {
            self.refer_foreign(name, ast::Span::empty(offset), usage.role);
            let class = self.type_of(base);
            return self.builder.add(Expr::ClassOf(class));
        }
        let reached = self.builder.member(base, name, Namespaces::VALUE);
        self.builder.refer(name, offset, usage.role, reached, usage.call);
        match name {
            "prototype" if base != ExprId::UNKNOWN => self.instance(self.without_flow(base)),
            _ if usage.role == Role::Write => reached,
            _ => self.current(reached),
        }
    }

    fn chain(&mut self, chain: &ast::ChainExpression, usage: Usage) -> ExprId {
        match &chain.expression {
            ChainElement::CallExpression(it) => self.call(it, Expected::Nothing),
            ChainElement::TSNonNullExpression(it) => self.value(&it.expression),
            member => self.member(member.to_member_expression(), usage),
        }
    }

    /// `a[key]` with a key that is not a plain name in quotes.
    fn subscript(&mut self, base: ExprId, member: &MemberExpression) -> ExprId {
        let MemberExpression::ComputedMemberExpression(member) = member else { return ExprId::UNKNOWN };
        let key = self.value(&member.expression);
        if base == ExprId::UNKNOWN {
            return base;
        }
        let (object, key) = (self.type_of(base), self.type_of(key));
        let indexed = self.builder.add(Expr::Indexed { object, key });
        let indexed = self.instance(indexed);
        let Some(name) = self.computed_name(&member.expression) else { return indexed };
        let by_symbol = self.builder.member(base, &name, Namespaces::VALUE);
        let value = self.first_known(indexed, by_symbol);
        let read = self.current(by_symbol);
        if read == by_symbol { value } else { self.first_known(read, value) }
    }

    /// The name of a member whose key is a constant, such as `[Symbol.iterator]`.
    pub(super) fn computed_name(&self, key: &Expression) -> Option<String> {
        let object = match key {
            Expression::StaticMemberExpression(member) => &member.object,
            _ => key,
        };
        object.is_identifier_reference().then(|| format!("[{}]", self.source(key.span())))
    }

    pub(super) fn template(&mut self, template: &ast::TemplateLiteral) -> ExprId {
        for part in &template.expressions {
            self.value(part);
        }
        match template.single_quasi() {
            Some(text) => self.literal("String", &text),
            None => self.builder.primitive("String"),
        }
    }

    fn unary(&mut self, unary: &ast::UnaryExpression) -> ExprId {
        let role = if unary.operator == UnaryOperator::Delete { Role::Write } else { Role::Read };
        self.used(&unary.argument, role.into());
        match unary.operator {
            UnaryOperator::Void => ExprId::NULL,
            UnaryOperator::Typeof => self.builder.primitive("String"),
            UnaryOperator::LogicalNot | UnaryOperator::Delete => self.builder.primitive("Boolean"),
            _ => self.builder.primitive("Number"),
        }
    }

    fn binary(&mut self, binary: &ast::BinaryExpression) -> ExprId {
        self.value(&binary.left);
        self.value(&binary.right);
        match binary.operator {
            BinaryOperator::Addition => {
                let sums = [self.builder.primitive("String"), self.builder.primitive("Number")];
                self.builder.union(sums)
            }
            operator if operator.is_compare() => self.builder.primitive("Boolean"),
            _ => self.builder.primitive("Number"),
        }
    }

    fn private_in(&mut self, test: &ast::PrivateInExpression) -> ExprId {
        let name = self.source(test.left.span);
        let member = self.builder.member(self.receiver.value, name, Namespaces::VALUE);
        self.refer(name, test.left.span, Role::Read, member);
        self.value(&test.right);
        self.builder.primitive("Boolean")
    }

    fn conditional(&mut self, conditional: &ast::ConditionalExpression, expected: Expected) -> ExprId {
        let when_false = self.branch(&conditional.test);
        let consequent = self.expression(&conditional.consequent, expected);
        let after_consequent = self.builder.set_flow_state(when_false);
        let alternate = self.expression(&conditional.alternate, expected);
        self.builder.merge_flow(after_consequent);
        self.builder.union([consequent, alternate])
    }

    fn yielded(&mut self, expression: &ast::YieldExpression) -> ExprId {
        if let Some(argument) = &expression.argument {
            let expected = if expression.delegate { Expected::Nothing } else { self.frame.expected_yield };
            let value = self.expression(argument, expected);
            let value = if expression.delegate { self.async_element(value) } else { value };
            self.frame.yields.push(value);
        }
        ExprId::UNKNOWN
    }

    fn assertion(&mut self, operand: &Expression, asserted: &ast::TSType, expected: Expected) -> ExprId {
        if asserted.is_const_type_reference() {
            return self.expression(operand, expected);
        }
        let asserted = self.ty(asserted);
        self.cast(operand, asserted)
    }

    fn cast(&mut self, operand: &Expression, asserted: ExprId) -> ExprId {
        let value = self.instance(asserted);
        self.expression(operand, Expected::Value(value));
        value
    }

    pub(super) fn awaited(&mut self, value: ExprId) -> ExprId {
        if value <= ExprId::NULL { value } else { self.container_of("Awaited", value) }
    }

    /// What iterating over `collection` gives.
    pub(super) fn element(&mut self, collection: ExprId) -> ExprId {
        self.yielded_by(collection, "[Symbol.iterator]")
    }

    /// What `for await` gives.
    pub(super) fn async_element(&mut self, collection: ExprId) -> ExprId {
        let streamed = self.yielded_by(collection, "[Symbol.asyncIterator]");
        let listed = self.element(collection);
        let listed = self.awaited(listed);
        self.first_known(streamed, listed)
    }

    fn yielded_by(&mut self, collection: ExprId, method: &str) -> ExprId {
        match self.builder.call_member(collection, method, &[]) {
            ExprId::UNKNOWN => ExprId::UNKNOWN,
            iterator => self.builder.member(iterator, YIELDED, Namespaces::VALUE),
        }
    }

    /// The value at a position of a tuple or other collection.
    pub(super) fn part(&mut self, base: ExprId, index: usize) -> ExprId {
        let otherwise = self.element(base);
        match i16::try_from(index) {
            Ok(index) if base != ExprId::UNKNOWN => self.builder.add(Expr::Part { base, index, otherwise }),
            _ => otherwise,
        }
    }
}

impl<'s> Lowering<'s> {
    /// The name and offset of the member in `a.b`, `a.#b` or `a["b"]`.
    pub(super) fn member_name(&self, member: &MemberExpression) -> Option<(&'s str, u32)> {
        let span = match member {
            MemberExpression::StaticMemberExpression(it) => it.property.span,
            MemberExpression::PrivateFieldExpression(it) => it.field.span,
            MemberExpression::ComputedMemberExpression(it) => match &it.expression {
                Expression::StringLiteral(key) if is_name(&key.value) => key.span.shrink(1),
                Expression::TemplateLiteral(key) if key.single_quasi().is_some_and(|it| is_name(&it)) => {
                    key.span.shrink(1)
                }
                _ => return None,
            },
        };
        Some((self.source(span), span.start))
    }
}

/// Whether a string could be written as an identifier.
pub(super) fn is_name(text: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    text.chars().all(is_part) && text.starts_with(|first: char| !first.is_numeric())
}
