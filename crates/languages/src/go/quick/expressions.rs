//! Expressions.

use std::ops::Range;

use crowfly_facts::Span;

use super::tokens::{self, Sort};
use super::{Mark, Parsed, Parser};
use crate::go::grammar::{Field, Syntax};
use crate::syntax::Finished;

/// A longer run of names and brackets is taken to be ambiguous without a closer look.
const LONGEST_TYPE: usize = 32;

/// Where an expression stands. In the header of a statement, a brace after a name opens the block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Header,
    Elsewhere,
}

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 3,
        "+" | "-" | "|" | "^" => 4,
        "*" | "/" | "%" | "<<" | ">>" | "&" | "&^" => 5,
        _ => return None,
    })
}

/// The node of a name that the grammar knows.
pub(super) fn predeclared(name: &str) -> Option<Syntax> {
    match name {
        "nil" => Some(Syntax::Nil),
        "true" => Some(Syntax::True),
        "false" => Some(Syntax::False),
        "iota" => Some(Syntax::Iota),
        "new" | "make" => Some(Syntax::Identifier),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn expressions(&mut self) -> Parsed {
        self.expressions_in(Place::Elsewhere)
    }

    pub(super) fn expressions_in(&mut self, place: Place) -> Parsed {
        self.node(Syntax::ExpressionList, |it| it.separated(",", |it| it.expression_in(place)))
    }

    pub(super) fn expression(&mut self) -> Parsed {
        self.expression_in(Place::Elsewhere)
    }

    pub(super) fn expression_in(&mut self, place: Place) -> Parsed {
        self.nested(|it| it.binary(0, place))
    }

    /// An expression whose operators bind tighter than `floor`.
    fn binary(&mut self, floor: u8, place: Place) -> Parsed {
        let mark = self.mark();
        self.unary(place)?;
        while let Some(level) = precedence(self.text(0)).filter(|&it| it > floor) {
            self.fill(Field::Left)?;
            self.operator()?;
            self.field(Field::Right, |it| it.binary(level, place))?;
            self.close(mark, Syntax::BinaryExpression)?;
        }
        Some(())
    }

    fn operator(&mut self) -> Parsed {
        let is_kept = matches!(self.peek(0).sort, Sort::Sign(_));
        self.expect(self.text(0))?;
        if is_kept { self.fill(Field::Operator) } else { Some(()) }
    }

    fn unary(&mut self, place: Place) -> Parsed {
        match (self.text(0), self.text(1)) {
            // The sign may be part of a type.
            ("*" | "<-", "[" | "map" | "chan" | "func" | "struct" | "interface") => None,
            ("+" | "-" | "!" | "^" | "*" | "&" | "<-", _) => self.node(Syntax::UnaryExpression, |it| {
                let is_star = it.at("*");
                it.operator().filter(|()| !(is_star && it.at("(") && it.at_parenthesized_type()))?;
                it.field(Field::Operand, |it| it.unary(place))
            }),
            _ => self.primary(place),
        }
    }

    fn primary(&mut self, place: Place) -> Parsed {
        let mark = self.mark();
        self.operand(place)?;
        loop {
            let kind = match (self.text(0), self.text(1)) {
                (".", "(") if self.text(2) == "type" => return Some(()),
                (".", "(") => {
                    self.fill(Field::Operand)?;
                    self.next += 1;
                    self.expect("(")?;
                    self.typed()?;
                    self.expect(")").map(|()| Syntax::TypeAssertionExpression)?
                }
                (".", _) => {
                    self.fill(Field::Operand)?;
                    self.next += 1;
                    self.field(Field::Field, |it| it.word(Syntax::FieldIdentifier))?;
                    Syntax::SelectorExpression
                }
                ("(", _) if self.may_be_generic(mark) => return None,
                ("(", _) => {
                    self.fill(Field::Function)?;
                    self.arguments(Self::argument).map(|()| Syntax::CallExpression)?
                }
                ("[", _) => self.subscript(mark)?,
                _ => return Some(()),
            };
            self.close(mark, kind)?;
        }
    }

    /// Whether what is about to be called has brackets that may hold type arguments.
    fn may_be_generic(&self, callee: Mark) -> bool {
        let mut before = self.tokens[callee.token..self.next].iter().rev().map(|it| it.text);
        before.find(|&it| it != ")") == Some("]") && self.ends_like_type(callee)
    }

    /// Whether the last brackets since the mark have only names in them.
    fn ends_like_type(&self, mark: Mark) -> bool {
        let inside = self.tokens[mark.token..self.next].iter().rev().take_while(|it| it.text != "[");
        inside
            .take(LONGEST_TYPE)
            .all(|it| it.sort == Sort::Name || matches!(it.text, "." | "*" | "|" | "(" | ")" | "]"))
    }

    fn subscript(&mut self, mark: Mark) -> Option<Syntax> {
        self.fill(Field::Operand)?;
        self.next += 1;
        if !self.at(":") {
            self.expression()?;
            if self.eat("]") {
                return self
                    .fill(Field::Index)
                    .filter(|()| !self.may_instantiate(mark))
                    .map(|()| Syntax::IndexExpression);
            }
        }
        self.expect(":")?;
        if !self.at("]") {
            self.expression()?;
            if self.eat(":") {
                self.expression()?;
            }
        }
        self.expect("]").map(|()| Syntax::SliceExpression)
    }

    /// Whether the grammar likes the text since the mark no less as a type, as it does `a[b.c][d.e]`.
    fn may_instantiate(&self, mark: Mark) -> bool {
        let tokens = &self.tokens[mark.token..self.next];
        let texts = || tokens.iter().take(LONGEST_TYPE).map(|it| it.text);
        let is_in_type = |at: usize| match tokens[at].text {
            "." => at < 2 || tokens[at - 2].text != "." && tokens[at - 1].sort == Sort::Name,
            text => tokens[at].sort == Sort::Name || matches!(text, "*" | "|" | "(" | ")" | "[" | "]"),
        };
        let is_qualified = texts().skip_while(|&it| it != "[").any(|it| it == ".");
        texts().filter(|&it| it == "[").count() > if is_qualified { 1 } else { 2 }
            && (0..tokens.len().min(LONGEST_TYPE)).all(is_in_type)
    }

    fn arguments(&mut self, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.node(Syntax::Other, |it| it.list(["(", ")"], item))?;
        self.fill(Field::Arguments)
    }

    fn argument(&mut self) -> Parsed {
        let mark = self.mark();
        self.expression()?;
        if self.eat("...") { self.close(mark, Syntax::VariadicArgument) } else { Some(()) }
    }

    fn operand(&mut self, place: Place) -> Parsed {
        let (mark, text, sort) = (self.mark(), self.text(0), self.peek(0).sort);
        match sort {
            Sort::Literal(Syntax::InterpretedStringLiteral | Syntax::RawStringLiteral) => self.string(),
            Sort::Literal(kind) => self.leaf(kind),
            Sort::Name => match predeclared(text) {
                Some(Syntax::Identifier) if self.text(1) == "(" => self.allocation(),
                Some(kind) => self.leaf(kind),
                None if place == Place::Elsewhere && self.at_named_literal() => {
                    self.type_name()?;
                    self.literal(mark)
                }
                None => self.leaf(Syntax::Identifier),
            },
            _ if text == "(" && !self.at_parenthesized_type() => {
                self.node(Syntax::ParenthesizedExpression, |it| {
                    it.expect("(")?;
                    it.expression()?;
                    it.expect(")")
                })
            }
            _ if text == "func" => self.node(Syntax::FuncLiteral, |it| {
                it.next += 1;
                it.signature()?;
                it.field(Field::Body, Self::block)
            }),
            _ if text == "[" && self.text(1) == "..." => {
                self.next += 2;
                self.element()?;
                self.close(mark, Syntax::ImplicitLengthArrayType)?;
                self.literal(mark)
            }
            _ if text == "~" => None,
            _ => {
                self.any_type()?;
                if self.at("{") && matches!(text, "[" | "map" | "struct") {
                    self.literal(mark)
                } else {
                    self.conversion(mark)
                }
            }
        }
    }

    fn at_named_literal(&mut self) -> bool {
        match self.text(if self.text(1) == "." { 3 } else { 1 }) {
            "{" => true,
            "[" => self.sees(|it| it.type_name().filter(|()| it.at("{"))),
            _ => false,
        }
    }

    /// Whether the parentheses hold what can only be a type.
    fn at_parenthesized_type(&mut self) -> bool {
        let head = (1..LONGEST_TYPE).map(|it| self.text(it)).find(|it| !matches!(*it, "*" | "<-"));
        matches!(head, Some("[" | "map" | "chan" | "func" | "struct" | "interface"))
            && self.sees(Self::any_type)
    }

    /// A call of `new` or `make`, whose first argument is a type.
    fn allocation(&mut self) -> Parsed {
        self.node(Syntax::CallExpression, |it| {
            it.field(Field::Function, |it| it.leaf(Syntax::Identifier))?;
            let first = it.next + 1;
            it.arguments(|it| if it.next == first { it.any_type() } else { it.expression() })
        })
    }

    /// The rest of a conversion, after its type.
    fn conversion(&mut self, mark: Mark) -> Parsed {
        self.fill(Field::Type)?;
        self.expect("(")?;
        self.field(Field::Operand, Self::expression)?;
        self.eat(",");
        self.expect(")")?;
        self.close(mark, Syntax::TypeConversionExpression)
    }

    /// The rest of a composite literal, after its type.
    fn literal(&mut self, mark: Mark) -> Parsed {
        self.fill(Field::Type)?;
        self.field(Field::Body, Self::literal_value)?;
        self.close(mark, Syntax::CompositeLiteral)
    }

    fn literal_value(&mut self) -> Parsed {
        let element = |it: &mut Self| {
            it.node(
                Syntax::LiteralElement,
                |it| if it.at("{") { it.literal_value() } else { it.expression() },
            )
        };
        self.initializer(Syntax::LiteralValue, |it| {
            let mark = it.mark();
            element(it)?;
            if !it.eat(":") {
                return Some(());
            }
            it.fill(Field::Key)?;
            it.field(Field::Value, element)?;
            it.close(mark, Syntax::KeyedElement)
        })
    }

    pub(super) fn string(&mut self) -> Parsed {
        let (mark, text, start) = (self.mark(), self.text(0), self.peek(0).start as usize);
        let Sort::Literal(kind) = self.peek(0).sort else { return None };
        let mut part = |within: Range<usize>| {
            let span = Span::from(start + within.start..start + within.end);
            self.nodes.push(Finished { kind: Syntax::Other, field: None, named: true, span, size: 1 });
        };
        match kind {
            Syntax::RawStringLiteral => part(1..text.len() - 1),
            Syntax::InterpretedStringLiteral => _ = tokens::string(text, part)?,
            _ => return None,
        }
        self.next += 1;
        self.close(mark, kind)
    }
}
