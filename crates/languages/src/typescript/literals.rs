//! Object and array literals, and the keys of members.

use std::borrow::Cow;

use crowfly_facts::{Expr, ExprId, Flags, Form, Kind, Role, ScopeId, Span, Test};
use oxc_ast::ast::{self, ArrayExpressionElement, ObjectPropertyKind, PropertyKey, PropertyKind};
use oxc_span::GetSpan;

use super::declarations::Slot;
use super::expressions::is_name;
use super::lowering::{Lowering, Receiver};
use crate::kit::{Expected, FrontEnd};

/// A longer array literal is a list, not a tuple.
const MAX_TUPLE_LENGTH: usize = 8;
/// An argument with up to this many strings keeps their texts, as a call such as `z.enum` makes a type of them.
const MAX_KEYS: usize = 128;

/// The name that a key gives its member.
pub(super) struct Key<'s> {
    pub(super) name: Cow<'s, str>,
    pub(super) offset: u32,
    /// Whether the text at `offset` is the name.
    pub(super) is_spelled: bool,
    /// Whether that text is one word, which a person could search for.
    pub(super) is_word: bool,
}

impl Key<'_> {
    /// The token of a key that is spelled.
    fn span(&self) -> Span {
        Span::new(self.offset, self.offset + self.name.len() as u32)
    }

    pub(super) fn flags(&self) -> Flags {
        if self.is_word { Flags::empty() } else { Flags::UNSPELLED }
    }
}

/// Where the properties of an object literal are defined.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub(super) members: ScopeId,
    pub(super) flags: Flags,
    pub(super) receiver: ExprId,
    /// Whether a property whose value is a name is only an alias of it.
    pub(super) passes_on: bool,
}

impl Home {
    pub(super) fn new(members: ScopeId, flags: Flags, receiver: ExprId) -> Self {
        Self { members, flags, receiver, passes_on: false }
    }
}

impl<'s> Lowering<'s> {
    /// Lowers a key. One that is computed at run time has no name.
    pub(super) fn key(&mut self, key: &PropertyKey) -> Option<Key<'s>> {
        let (span, is_word) = match key {
            PropertyKey::StaticIdentifier(_) | PropertyKey::PrivateIdentifier(_) => (key.span(), true),
            PropertyKey::StringLiteral(text) => (text.span.shrink(1), is_name(&text.value)),
            PropertyKey::NumericLiteral(number) => (number.span, false),
            _ => {
                let expression = key.to_expression();
                if self.comment_shift.is_none() {
                    self.value(expression);
                }
                let name = self.computed_name(expression)?;
                let offset = self.span(key.span()).start.saturating_sub(1);
                let is_spelled = self.text.get(offset as usize..).is_some_and(|text| text.starts_with(&name));
                return Some(Key { name: name.into(), offset, is_spelled, is_word: false });
            }
        };
        Some(Key { name: self.source(span).into(), offset: self.span(span).start, is_spelled: true, is_word })
    }

    pub(super) fn unnamed_key(&self, span: ast::Span) -> Key<'s> {
        Key { name: "".into(), offset: span.start, is_spelled: false, is_word: false }
    }

    pub(super) fn object(&mut self, literal: &ast::ObjectExpression, expected: Expected) -> ExprId {
        self.object_with(literal, expected, false)
    }

    /// With `passes_on`, a property whose value is a name is an alias of it, as in a module's exports.
    pub(super) fn object_with(
        &mut self,
        literal: &ast::ObjectExpression,
        expected: Expected,
        passes_on: bool,
    ) -> ExprId {
        let id = self.builder.define_unnamed("", Kind::Object, self.span(literal.span));
        let value = self.builder.add(Expr::Definition(id));
        if literal.properties.is_empty() {
            return value;
        }
        let wanted = self.wanted(expected).map(|wanted| self.admitting(wanted, value));
        let is_declared = matches!(expected, Expected::Type(_));
        let receiver = wanted.filter(|_| is_declared).unwrap_or(value);
        let members = self.keeping_scope(|this| {
            if let Some((_, outer)) = this.frame.declared_literal.filter(|it| it.0 == literal.span.start) {
                this.builder.scope = outer;
            }
            this.builder.members(id)
        });
        let home = Home { passes_on, ..Home::new(members, Flags::empty(), receiver) };
        let mut leading = self.properties(literal, home, wanted);
        // The literal's own keys hide what is spread before them. What comes after may replace them.
        let hidden = literal
            .properties
            .iter()
            .rposition(|it| !it.is_spread())
            .map_or(0, |last| literal.properties[..last].iter().filter(|it| it.is_spread()).count());
        let trailing = leading.split_off(hidden);
        let bases: Vec<ExprId> = leading.into_iter().rev().map(|value| self.type_of(value)).collect();
        self.builder[id].bases = self.builder.expressions(bases);
        if trailing.is_empty() {
            return value;
        }
        let parts = self.builder.expressions(trailing.into_iter().rev().chain([value]));
        self.builder.add(Expr::Intersection(parts))
    }

    /// The arms of the expected value `wanted` that `literal` can be.
    pub(super) fn admitting(&mut self, wanted: ExprId, literal: ExprId) -> ExprId {
        self.builder.add(Expr::Narrow { base: wanted, test: Test::Admits(literal), holds: true })
    }

    /// Defines the properties of a literal, and gives the values that it spreads.
    pub(super) fn properties(
        &mut self,
        literal: &ast::ObjectExpression,
        home: Home,
        wanted: Option<ExprId>,
    ) -> Vec<ExprId> {
        let mut spread = Vec::new();
        for property in &literal.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(it) => self.property(it, home, wanted),
                ObjectPropertyKind::SpreadProperty(it) => {
                    spread.push(
                        self.expression(&it.argument, wanted.map_or(Expected::Nothing, Expected::Value)),
                    );
                }
            }
        }
        spread
    }

    fn property(&mut self, property: &ast::ObjectProperty, home: Home, wanted: Option<ExprId>) {
        let key = self.key(&property.key).unwrap_or_else(|| self.unnamed_key(property.span));
        if property.shorthand {
            self.spell(property.key.span(), Form::Shorthand);
        }
        if home.passes_on
            && key.is_word
            && let Some(original) = self.passed_on(&property.value)
        {
            self.alias(home.members, &key.name, Some(key.offset), original);
            if !property.shorthand {
                self.builder.refer(&key.name, key.offset, Role::Import, original, None);
                self.builder.spell(key.span(), Form::Alias);
            }
            return;
        }
        let name = self.builder.intern(&key.name);
        let kind = match property.kind {
            PropertyKind::Init if home.members == self.exports => Kind::Variable,
            PropertyKind::Init => Kind::Field,
            PropertyKind::Get | PropertyKind::Set => Kind::Property,
        };
        let slot = Slot {
            flags: home.flags | key.flags(),
            expected: wanted.map_or(Expected::Nothing, |object| Expected::Member(object, name)),
            receiver: Some(Receiver::of(home.receiver)),
            ..Slot::new(home.members, &key.name, key.offset, self.span(property.span), kind)
        };
        let id = self.fill(slot, Some(&property.value));
        if property.kind == PropertyKind::Set {
            self.setter(id);
        }
        // The parts of a property descriptor are the platform's words, not symbols.
        if home.flags.contains(Flags::UNSPELLED) && key.is_word {
            self.refer_foreign(&key.name, ast::Span::empty(key.offset), Role::Write);
        }
        if let Some(expected) = wanted.filter(|_| key.is_word) {
            self.fill_key(expected, &key.name, key.span());
        }
    }

    pub(super) fn array(&mut self, literal: &ast::ArrayExpression, expected: Expected) -> ExprId {
        let wanted = if literal.elements.is_empty() { None } else { self.wanted(expected) };
        let mut is_tuple = (1..=MAX_TUPLE_LENGTH).contains(&literal.elements.len());
        let may_be_keys = matches!(expected, Expected::Argument(..)) && literal.elements.len() <= MAX_KEYS;
        let mut elements = Vec::with_capacity(literal.elements.len());
        for (index, element) in literal.elements.iter().enumerate() {
            elements.push(match element {
                ArrayExpressionElement::Elision(_) => ExprId::NULL,
                ArrayExpressionElement::SpreadElement(spread) => {
                    is_tuple = false;
                    let collection =
                        self.expression(&spread.argument, wanted.map_or(Expected::Nothing, Expected::Value));
                    self.element(collection)
                }
                ArrayExpressionElement::StringLiteral(_) if !is_tuple && !may_be_keys => {
                    self.builder.primitive("String")
                }
                ArrayExpressionElement::NumericLiteral(_) if !is_tuple => self.builder.primitive("Number"),
                _ => {
                    let expected = wanted.map_or(Expected::Nothing, |array| Expected::Part(array, index));
                    self.expression(element.to_expression(), expected)
                }
            });
        }
        if is_tuple {
            let parts = self.builder.expressions(elements);
            return self.builder.add(Expr::Tuple(parts));
        }
        let element = if elements.is_empty() { ExprId::UNKNOWN } else { self.builder.union(elements) };
        self.container_of("Array", element)
    }
}
