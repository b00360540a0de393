//! Expressions.

use super::tokens::Sort;
use super::types::primitive;
use super::{Mark, Parsed, Parser};
use crate::java::grammar::{Field, Syntax};

/// That of `<` and `instanceof`.
const RELATIONAL: u8 = 7;

/// A binary operator, or one that assigns.
struct Operator {
    /// None if it assigns.
    precedence: Option<u8>,
    /// None if lowering does not look at it.
    sign: Option<Syntax>,
    tokens: usize,
}

impl Parser<'_> {
    /// Whether the last node is of one of some kinds.
    pub(super) fn has_read(&self, kinds: &[Syntax]) -> bool {
        self.nodes.last().is_some_and(|it| kinds.contains(&it.kind))
    }

    pub(super) fn expression(&mut self) -> Parsed {
        if self.at_lambda() {
            return self.lambda();
        }
        let mark = self.mark();
        self.binary(0)?;
        if self.at("?") {
            self.fill(Field::Condition)?;
            self.expect("?")?;
            self.field(Field::Consequence, |it| it.nested(Self::expression))?;
            self.expect(":")?;
            // The grammar lets an assignment stand last, and Java does not.
            self.field(Field::Alternative, |it| it.nested(Self::expression))?;
            return (!self.has_read(&[Syntax::AssignmentExpression]))
                .then(|| self.close(mark, Syntax::TernaryExpression))?;
        }
        let Some(Operator { precedence: None, tokens, .. }) = self.operator() else { return Some(()) };
        self.has_read(&[Syntax::Identifier, Syntax::FieldAccess, Syntax::ArrayAccess])
            .then(|| self.fill(Field::Left))??;
        self.next += tokens;
        self.field(Field::Right, |it| it.nested(Self::expression))?;
        self.close(mark, Syntax::AssignmentExpression)
    }

    fn at_lambda(&self) -> bool {
        let last = if self.is_name(0) { 0 } else { self.peek(0).to_partner as usize };
        (last > 0 || self.is_name(0)) && self.text(last + 1) == "->"
    }

    fn lambda(&mut self) -> Parsed {
        self.node(Syntax::LambdaExpression, |it| {
            match it.text(2) {
                _ if it.is_name(0) => it.identifier()?,
                "," | ")" if it.is_name(1) => it.list(Syntax::Other, Self::identifier)?,
                _ => it.formal_parameters()?,
            }
            it.fill(Field::Parameters)?;
            it.expect("->")?;
            it.field(Field::Body, |it| if it.at("{") { it.block() } else { it.expression() })
        })
    }

    fn operator(&self) -> Option<Operator> {
        let binary = |precedence, sign| Some(Operator { precedence: Some(precedence), sign, tokens: 1 });
        match self.text(0) {
            "||" => binary(1, Some(Syntax::Or)),
            "&&" => binary(2, Some(Syntax::And)),
            "|" => binary(3, None),
            "^" => binary(4, None),
            "&" => binary(5, None),
            "==" => binary(6, Some(Syntax::Equal)),
            "!=" => binary(6, Some(Syntax::NotEqual)),
            "<" => binary(RELATIONAL, Some(Syntax::Less)),
            "<=" => binary(RELATIONAL, Some(Syntax::LessOrEqual)),
            "instanceof" => binary(RELATIONAL, None),
            "<<" => binary(8, Some(Syntax::ShiftLeft)),
            "+" => binary(9, Some(Syntax::Plus)),
            "-" => binary(9, None),
            "*" | "/" | "%" => binary(10, None),
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" => {
                Some(Operator { precedence: None, sign: None, tokens: 1 })
            }
            ">" => Some(self.greater()),
            _ => None,
        }
    }

    /// The operator that starts with `>`, whose tokens touch.
    fn greater(&self) -> Operator {
        let follows = |ahead: usize, text| {
            self.text(ahead) == text && self.peek(ahead).start == self.peek(ahead - 1).end()
        };
        let count = 1 + (1..3).take_while(|&it| follows(it, ">")).count();
        let (precedence, sign) = match (count, follows(count, "=")) {
            (1, false) => (Some(RELATIONAL), Some(Syntax::Greater)),
            (1, true) => (Some(RELATIONAL), Some(Syntax::GreaterOrEqual)),
            (2, false) => (Some(8), Some(Syntax::ShiftRight)),
            (_, false) => (Some(8), Some(Syntax::UnsignedShiftRight)),
            (_, true) => (None, None),
        };
        Operator { precedence, sign, tokens: count + usize::from(follows(count, "=")) }
    }

    /// An expression whose operators all bind more tightly than `least`.
    pub(super) fn binary(&mut self, least: u8) -> Parsed {
        let mark = self.mark();
        self.unary()?;
        while let Some(Operator { precedence: Some(precedence), sign, tokens }) = self.operator()
            && precedence > least
        {
            self.fill(Field::Left)?;
            if self.eat("instanceof") {
                self.type_test(mark)?;
                continue;
            }
            self.operator_sign(sign, tokens)?;
            self.field(Field::Right, |it| it.binary(precedence))?;
            self.close(mark, Syntax::BinaryExpression)?;
        }
        Some(())
    }

    fn operator_sign(&mut self, sign: Option<Syntax>, tokens: usize) -> Parsed {
        let Some(sign) = sign else {
            self.next += tokens;
            return Some(());
        };
        self.field(Field::Operator, |it| it.sign(sign, tokens))
    }

    fn type_test(&mut self, mark: Mark) -> Parsed {
        self.modifiers()?;
        self.field(Field::Right, Self::unannotated_type)?;
        if self.is_name(0) {
            self.name()?;
        }
        self.close(mark, Syntax::InstanceofExpression)
    }

    fn unary(&mut self) -> Parsed {
        let prefixed = |it: &mut Self, sign| {
            it.node(Syntax::UnaryExpression, |it| {
                it.operator_sign(sign, 1).and_then(|()| it.field(Field::Operand, Self::unary))
            })
        };
        match self.text(0) {
            "!" => prefixed(self, Some(Syntax::Not)),
            "+" => prefixed(self, Some(Syntax::Plus)),
            "-" | "~" => prefixed(self, None),
            sign @ ("++" | "--") => self.clause(sign, Syntax::UpdateExpression, Self::primary),
            "switch" => self.switch(),
            "(" if self.at_cast() => self.node(Syntax::CastExpression, |it| {
                it.cast_types()?;
                it.field(Field::Value, |it| if it.at_lambda() { it.lambda() } else { it.unary() })
            }),
            _ => {
                let mark = self.mark();
                self.primary()?;
                if self.eat("++") || self.eat("--") {
                    self.close(mark, Syntax::UpdateExpression)
                } else {
                    Some(())
                }
            }
        }
    }

    /// JLS 15.16: only a primitive type may stand before a sign.
    fn at_cast(&mut self) -> bool {
        let after = self.peek(self.peek(0).to_partner as usize + 1);
        let starts_operand = match after.text {
            "(" | "!" | "~" | "this" | "super" | "new" | "switch" => true,
            "+" | "-" | "++" | "--" => primitive(self.text(1)).is_some() && self.text(2) == ")",
            word => !matches!(after.sort, Sort::Fixed | Sort::End) || primitive(word).is_some(),
        };
        starts_operand && self.sees(Self::cast_types)
    }

    fn cast_types(&mut self) -> Parsed {
        self.expect("(")?;
        self.separated("&", |it| it.field(Field::Type, Self::any_type))?;
        self.expect(")")
    }

    pub(super) fn parenthesized(&mut self) -> Parsed {
        self.node(Syntax::ParenthesizedExpression, |it| {
            it.expect("(")?;
            it.expression()?;
            it.expect(")")
        })
    }

    pub(super) fn arguments(&mut self) -> Parsed {
        self.field(Field::Arguments, |it| it.list(Syntax::Other, Self::expression))
    }

    fn primary(&mut self) -> Parsed {
        let mark = self.mark();
        self.operand()?;
        loop {
            match self.text(0) {
                "." => self.selection(mark)?,
                "::" => self.method_reference(mark)?,
                // After `new int[1]` it would be a further dimension.
                "[" if !self.has_read(&[Syntax::ArrayCreationExpression]) => {
                    self.fill(Field::Array)?;
                    self.expect("[")?;
                    self.field(Field::Index, |it| it.nested(Self::expression))?;
                    self.expect("]")?;
                    self.close(mark, Syntax::ArrayAccess)?;
                }
                _ => return Some(()),
            }
        }
    }

    fn operand(&mut self) -> Parsed {
        let mark = self.mark();
        match (self.peek(0).sort, self.text(0)) {
            (Sort::Literal(kind), _) => self.leaf(kind),
            (_, "(") => self.parenthesized(),
            (_, "this") => self.leaf(Syntax::This),
            (_, "super") if matches!(self.text(1), "." | "::") => self.leaf(Syntax::Super),
            (_, "new") => self.creation(mark),
            _ if self.text(1) == "(" => self.invocation(mark),
            _ if self.at_type_operand() => {
                self.unannotated_type()?;
                if self.at("::") {
                    return Some(());
                }
                self.next += 2;
                self.close(mark, Syntax::ClassLiteral)
            }
            _ => self.identifier(),
        }
    }

    /// Whether a type comes that `.class` follows, or `::` if it can be nothing but a type.
    fn at_type_operand(&mut self) -> bool {
        let dots = (0..).take_while(|it| self.text(2 * it + 1) == "." && self.is_name(2 * it + 2)).count();
        let is_class = |it: &Self, ahead| it.text(ahead) == "." && it.text(ahead + 1) == "class";
        (matches!(self.text(2 * dots + 1), "<" | "[") || is_class(self, 2 * dots + 1))
            && self.sees(|it| it.unannotated_type().filter(|()| it.at("::") || is_class(it, 0)))
    }

    fn invocation(&mut self, mark: Mark) -> Parsed {
        self.name()?;
        self.arguments()?;
        self.close(mark, Syntax::MethodInvocation)
    }

    /// What follows a dot.
    fn selection(&mut self, mark: Mark) -> Parsed {
        if self.text(1) == "new" {
            self.expect(".")?;
            return self.creation(mark).filter(|()| self.has_read(&[Syntax::ObjectCreationExpression]));
        }
        self.fill(Field::Object)?;
        self.expect(".")?;
        if self.at("super") {
            self.leaf(Syntax::Super)?;
            self.expect(".")?;
        }
        if self.at("<") {
            self.field(Field::TypeArguments, Self::type_arguments)?;
            return self.invocation(mark);
        }
        match self.text(0) {
            "this" => self.leaf(Syntax::This)?,
            _ if self.text(1) == "(" => return self.invocation(mark),
            _ => self.identifier()?,
        }
        self.fill(Field::Field)?;
        self.close(mark, Syntax::FieldAccess)
    }

    fn method_reference(&mut self, mark: Mark) -> Parsed {
        self.expect("::")?;
        if self.at("<") {
            self.type_arguments()?;
        }
        if self.at("new") { self.sign(Syntax::New, 1) } else { self.identifier() }?;
        self.close(mark, Syntax::MethodReference)
    }

    fn creation(&mut self, mark: Mark) -> Parsed {
        self.sign(Syntax::New, 1)?;
        self.annotations()?;
        self.field(Field::Type, Self::simple_type)?;
        if self.at("(") {
            self.arguments()?;
            if self.at("{") {
                self.class_body()?;
            }
            return self.close(mark, Syntax::ObjectCreationExpression);
        }
        let sizes = self.mark();
        while self.at("[") && self.text(1) != "]" {
            self.clause("[", Syntax::DimensionsExpr, |it| it.expression().and_then(|()| it.expect("]")))?;
            self.fill(Field::Dimensions)?;
        }
        let has_sizes = self.next > sizes.token;
        self.dimensions()?;
        if !has_sizes {
            (self.next > sizes.token && self.at("{"))
                .then(|| self.field(Field::Value, Self::initial_value))??;
        }
        self.close(mark, Syntax::ArrayCreationExpression)
    }
}
