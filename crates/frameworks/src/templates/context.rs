//! The variables that a view gives a template.

use crowfly_facts::{DefId, Expr, ExprId, FileFacts, Role, Shape, Span, Written};

use super::wrappers;
use crate::spelled::{self, callee, word};

#[derive(Clone, Default)]
pub(super) struct Context {
    pub(super) variables: Vec<Variable>,
    /// There may be more, of which nothing is known.
    pub(super) is_open: bool,
    /// The function whose callers pass more of them.
    pub(super) passed_to: Option<DefId>,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    /// None if the framework chooses the name.
    pub(super) offset: Option<u32>,
    pub(super) value: Value,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    Of(ExprId),
    /// One row of a model or a queryset.
    Row(ExprId),
    Rows(ExprId),
}

impl Context {
    /// The variables of a dict that is written in place, or built in a variable.
    pub(super) fn given(facts: &FileFacts, value: Option<&Written>) -> Self {
        let Some(value) = value else { return Self::default() };
        let mut context = Self::of_value(facts, value);
        let displays =
            spelled::variable(facts, value).iter().filter_map(|&it| facts.initialiser(it)).chain([value]);
        for display in displays {
            if let Shape::Object(items) = display.shape {
                context.add(Self::unpacked(facts, &facts[items]));
            }
        }
        context
    }

    /// The variables of keywords, with those of any dict that is unpacked among them.
    pub(super) fn of_keywords(facts: &FileFacts, keywords: &[Written]) -> Self {
        let mut context = Self::of_entries(facts, keywords);
        context.add(Self::unpacked(facts, keywords));
        context
    }

    fn unpacked(facts: &FileFacts, items: &[Written]) -> Self {
        let mut context = Self::default();
        items
            .iter()
            .filter(|it| it.shape == Shape::Spread)
            .for_each(|it| context.add(Self::of_value(facts, it)));
        context
    }

    fn of_value(facts: &FileFacts, value: &Written) -> Self {
        let places = spelled::variable(facts, value);
        let Some(&first) = places.first() else { return Self::of_display(facts, Some(value)) };
        let mut context =
            Self::added_to(facts, spelled::extent(facts, first), |it| spelled::bindings(facts, it) == places);
        context.passed_to = wrappers::parameter(facts, value).map(|it| it.0);
        places.iter().for_each(|&it| context.add(Self::of_display(facts, facts.initialiser(it))));
        context
    }

    fn of_display(facts: &FileFacts, value: Option<&Written>) -> Self {
        match value.map(|it| (it.shape, facts.call_in(it))) {
            Some((Shape::Object(items), _)) => Self::of_entries(facts, &facts[items]),
            Some((_, Some(call))) if word(facts, callee(facts, call)) == "dict" => {
                Self::of_entries(facts, &facts[call.arguments])
            }
            _ => Self { is_open: true, ..Self::default() },
        }
    }

    fn of_entries(facts: &FileFacts, items: &[Written]) -> Self {
        let variables = spelled::entries(facts, items).map(|(key, value)| Variable {
            name: key.text.to_owned(),
            offset: Some(key.offset),
            value: Value::Of(spelled::expression(facts, value).unwrap_or(ExprId::UNKNOWN)),
        });
        let variables = Vec::from_iter(variables);
        Self { is_open: variables.len() < items.len(), variables, passed_to: None }
    }

    /// What the code in a span puts into a dict: `context["a"] = 1`, `context.update(b=2)`.
    pub(super) fn added_to(facts: &FileFacts, span: Span, is_dict: impl Fn(ExprId) -> bool) -> Self {
        let mut context = Self::default();
        for key in facts.references_in(span).iter().filter(|it| it.role == Role::Write) {
            let Expr::IfFound(entry) = facts[key.expression] else { continue };
            let Expr::Entry { base, .. } = facts[entry] else { continue };
            if is_dict(base) {
                let value = facts.expressions().skip(entry.index()).take(3).find_map(|(_, it)| match *it {
                    Expr::Assigned { target, value } if target == entry => Some(value),
                    _ => None,
                });
                let (name, value) = (facts[key.name].to_owned(), Value::Of(value.unwrap_or(ExprId::UNKNOWN)));
                context.variables.push(Variable { name, offset: Some(key.offset), value });
            }
        }
        for call in facts.calls_in(span).iter().filter(|it| word(facts, callee(facts, it)) == "update") {
            if spelled::receiver(facts, call).is_some_and(&is_dict) {
                context.add(match &facts[call.arguments] {
                    [only] if only.key.is_none() => Self::of_display(facts, Some(only)),
                    keywords => Self::of_entries(facts, keywords),
                });
            }
        }
        context
    }

    pub(super) fn add(&mut self, other: Self) {
        self.variables.extend(other.variables);
        self.is_open |= other.is_open;
        self.passed_to = self.passed_to.or(other.passed_to);
    }
}
