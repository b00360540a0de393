//! Patterns, and the variables that they bind.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, Test};

use super::grammar::{Field, Node, Syntax};
use super::lowering::{Lowering, PATH_VALUE, word};
use super::written::Part;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

impl Lowering<'_> {
    pub(super) fn let_declaration(&mut self, node: Node<'_>) {
        let (pattern, initialiser) = (node.field(Field::Pattern), node.field(Field::Value));
        let annotation = node.field(Field::Type);
        // A type with a `_` needs the value first; any other tells the value what is expected.
        let has_hole = annotation.is_some_and(|it| {
            // That of `Fn(&Order) -> _` leaves the parameters known.
            let text =
                it.text().rsplit_once("->").filter(|it| it.1.trim() == "_").map_or(it.text(), |it| it.0);
            text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == "_")
        });
        let declared = self.optional_type(annotation.filter(|_| !has_hole));
        let value = initialiser.map_or(ExprId::UNKNOWN, |it| {
            self.expression(it, declared.map_or(Expected::Nothing, Expected::Type))
        });
        let declared = declared.or_else(|| {
            let annotation = annotation?;
            let item = self
                .collected
                .filter(|&(call, _)| call == value)
                .map(|(_, item)| item)
                .unwrap_or_else(|| self.element(value));
            Some(self.annotation_as(annotation, Role::Type, item))
        });
        self.optional_value(node.field(Field::Alternative));
        let value = declared.map_or(value, |declared| self.builder.add(Expr::Instance(declared)));
        match pattern {
            Some(name) if name.kind() == Syntax::Identifier => {
                let id = self.variable(name, value);
                self.builder[id].span = self.span(node.span());
                initialiser.into_iter().for_each(|it| self.record_initialiser(id, Part::Value(it)));
                self.unsettled
                    .extend((declared.is_none() && initialiser.is_none_or(says_little)).then_some(id));
            }
            Some(pattern) => self.pattern(pattern, value),
            None => {}
        }
    }

    fn variable(&mut self, name: Node<'_>, value: ExprId) -> DefId {
        if let Some(id) = self.bound_by_earlier_alternative(name) {
            let variable = self.builder.name(word(name).0, Namespaces::VALUE);
            self.refer(name, Role::Write, variable, None);
            return id;
        }
        let id = self.define(self.builder.scope, name, Kind::Variable, Namespaces::VALUE);
        self.builder[id].value = Some(value);
        self.builder[id].flags |= Flags::SHADOWS;
        self.builder.visible_from_here(id);
        id
    }

    /// The alternatives of a pattern all bind the same variables.
    fn bound_by_earlier_alternative(&mut self, name: Node<'_>) -> Option<DefId> {
        let (start, name) = (self.alternatives_start?, self.builder.intern(word(name).0));
        self.builder.binding_in(self.builder.scope, name).filter(|&id| self.builder[id].offset >= start)
    }

    /// Gives an unsettled variable the type that its first use implies. `refine` makes that from the old one.
    pub(super) fn settle(&mut self, variable: ExprId, refine: impl FnOnce(&mut Self, ExprId) -> ExprId) {
        let Expr::Name { name, scope, .. } = self.builder.facts()[variable] else { return };
        let id = self.builder.binding(scope, name);
        let Some(position) = self.unsettled.iter().rposition(|&it| Some(it) == id) else { return };
        let id = self.unsettled.remove(position);
        let before = self.builder[id].value.unwrap_or(ExprId::UNKNOWN);
        let refined = refine(self, before);
        self.builder[id].value = Some(self.first_known(vec![refined, before]));
    }

    pub(super) fn pattern(&mut self, node: Node<'_>, subject: ExprId) {
        deeper(|| match node.kind() {
            // Variables are lower case by convention; the rest are constants and unit variants.
            Syntax::Identifier if !word(node).0.starts_with(char::is_uppercase) => {
                self.variable(node, subject);
            }
            Syntax::Identifier | Syntax::ScopedIdentifier => {
                self.path(node, PATH_VALUE, Role::Read, None);
            }
            Syntax::TuplePattern if !node.has(Syntax::Comma) => {
                node.children().for_each(|inner| self.pattern(inner, subject))
            }
            Syntax::TuplePattern => self.positional_patterns(node, subject),
            Syntax::TupleStructPattern => {
                let matched = self.matched_as(node, subject);
                self.positional_patterns(node, matched);
            }
            Syntax::StructPattern => {
                let matched = self.matched_as(node, subject);
                node.children()
                    .filter(|it| it.kind() == Syntax::FieldPattern)
                    .for_each(|field| self.field_pattern(field, matched));
            }
            Syntax::OrPattern if self.alternatives_start.is_none() => {
                self.alternatives_start = Some(self.offset(node.start()));
                node.children().for_each(|inner| self.pattern(inner, subject));
                self.alternatives_start = None;
            }
            Syntax::SlicePattern => {
                let element = self.element(subject);
                for part in node.children() {
                    self.pattern(part, if part.text().ends_with("..") { subject } else { element });
                }
            }
            Syntax::MacroInvocation | Syntax::ConstBlock => {
                self.value(node);
            }
            _ => node
                .children()
                .filter(|it| it.role() != Some(Field::Condition))
                .for_each(|inner| self.pattern(inner, subject)),
        });
    }

    /// The subject as the struct or variant that the pattern names.
    fn matched_as(&mut self, pattern: Node<'_>, subject: ExprId) -> ExprId {
        let shape = pattern
            .field(Field::Type)
            .map_or(ExprId::UNKNOWN, |it| self.annotation_as(it, Role::Read, ExprId::UNKNOWN));
        self.builder.add(Expr::Narrow { base: subject, test: Test::Is(shape), holds: true })
    }

    fn positional_patterns(&mut self, list: Node<'_>, whole: ExprId) {
        let is_part = |it: &Node<'_>| it.role() != Some(Field::Type) && it.kind() != Syntax::Comma;
        let parts: Vec<Node<'_>> = list.children_and_tokens().filter(is_part).collect();
        let rest = parts.iter().position(|it| it.kind() == Syntax::RemainingFieldPattern);
        for (position, &part) in parts.iter().enumerate().filter(|(_, it)| it.kind() != Syntax::Underscore) {
            let from_end = if rest.is_some_and(|rest| position > rest) { parts.len() } else { 0 };
            let index = i16::try_from(position as i64 - from_end as i64);
            let value = index.map_or(ExprId::UNKNOWN, |index| self.part(whole, index));
            self.pattern(part, value);
        }
    }

    fn field_pattern(&mut self, node: Node<'_>, whole: ExprId) {
        let Some(name) = node.field(Field::Name) else { return };
        let field = self.builder.member(whole, word(name).0, Namespaces::FIELD);
        self.refer(name, Role::Read, field, None);
        match node.field(Field::Pattern) {
            Some(pattern) => self.pattern(pattern, field),
            None => {
                self.variable(name, field);
                self.spell(name, Form::Shorthand);
            }
        }
    }
}

/// Whether an expression leaves its type arguments open, as `None` and `Vec::new()` do.
pub(super) fn says_little(value: Node<'_>) -> bool {
    let text = value.text();
    let is_empty =
        ["::new()", "::default()", "vec![]"].iter().any(|ending| text.ends_with(ending)) && text.len() < 64;
    let callee = value.field(Field::Function).map_or("", Node::text);
    text == "None" || is_empty || callee == "Err" || callee.ends_with("::with_capacity")
}
