//! Arrays, which are lists, maps and records at once.
//!
//! A short list is a tuple, and an array with written keys is a *shape*: an object that inherits from `array`.
//! What is read from one, or put in, is a call of an [`Operation`], which the semantics work out.

use crowfly_facts::{Builder, Expr, ExprId, Flags, Kind, Namespaces, Span};
use php_ast::{ArrayAccessExpr, ArrayElement, ExprKind};

use super::Expression;
use super::lowering::Lowering;
use crate::kit::Expected;

const LONGEST_TUPLE: usize = 8;
const MOST_KEYS: usize = 64;

/// The builtins that stand for what PHP does with arrays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// `$array[$key]`, of the array and the key.
    Item,
    /// The values that `foreach` gives.
    Values,
    /// The keys that it gives.
    Keys,
    /// An array of its argument.
    ArrayOf,
    /// The first argument, once the array that is the second has been stored in it.
    With,
}

impl Operation {
    const NAMES: [(Self, &'static str); 5] = [
        (Self::Item, "__item"),
        (Self::Values, "__values"),
        (Self::Keys, "__keys"),
        (Self::ArrayOf, "__array_of"),
        (Self::With, "__with"),
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub(super) fn of(self, out: &mut Builder, arguments: &[ExprId]) -> ExprId {
        match arguments {
            [ExprId::UNKNOWN, ..] if self != Self::ArrayOf => ExprId::UNKNOWN,
            _ => out.call_builtin(Self::NAMES[self as usize].1, arguments),
        }
    }
}

/// The text of a string without interpolations.
pub(super) fn string<'a>(node: &'a Expression<'a>) -> Option<&'a str> {
    if let ExprKind::String(text) = &node.kind { text.to_str() } else { None }
}

impl<'a> Lowering<'a> {
    pub(super) fn array_of(&mut self, element: ExprId) -> ExprId {
        Operation::ArrayOf.of(&mut self.out, &[element])
    }

    pub(super) fn item_named(&mut self, array: ExprId, key: &str) -> ExprId {
        let key = self.out.literal("string", key);
        Operation::Item.of(&mut self.out, &[array, key])
    }

    pub(super) fn array(
        &mut self,
        elements: &'a [ArrayElement<'a, 'a>],
        span: php_ast::Span,
        expected: Expected,
    ) -> ExprId {
        let (mut values, mut keys, mut is_list) = (Vec::new(), Vec::new(), true);
        for element in elements {
            element.key.iter().for_each(|it| _ = self.expression(it, Expected::Anything));
            let value = self.expression(element.value(), Expected::Anything);
            let is_spread = element.is_spread();
            values.push(if is_spread { Operation::Values.of(&mut self.out, &[value]) } else { value });
            keys.extend(element.key.as_ref().and_then(string));
            is_list &= element.key.is_none() && !is_spread;
        }
        if let ([owner, method], true) = (elements, is_list) {
            self.callable_pair(owner.value(), values[0], method.value(), expected);
        }
        let is_data =
            values.iter().all(|&it| matches!(self.out.facts()[it], Expr::Literal { .. } | Expr::Null));
        if is_list && (1..=LONGEST_TUPLE).contains(&values.len()) && !is_data {
            let parts = self.out.expressions(values);
            return self.out.add(Expr::Tuple(parts));
        }
        if keys.len() == values.len()
            && (1..=MOST_KEYS).contains(&keys.len())
            && (!is_data || keys.len() <= LONGEST_TUPLE)
        {
            return self.shape(keys.into_iter().zip(values).collect(), self.span(span));
        }
        values.sort_unstable();
        let element = self.out.union(values);
        self.array_of(element)
    }

    /// An array with these keys and values.
    pub(super) fn shape(&mut self, entries: Vec<(&str, ExprId)>, span: Span) -> ExprId {
        let id = self.out.define_unnamed("", Kind::Object, span);
        let scope = self.out.members(id);
        for &(key, value) in &entries {
            let field = self.out.define_in(scope, key, Kind::Field, span.start);
            (self.out[field].flags, self.out[field].namespaces) = (Flags::UNSPELLED, Namespaces::LABEL);
            self.out[field].value = Some(value);
        }
        let array = self.out.builtin("array");
        self.out[id].bases = self.out.expressions([array]);
        self.out.add(Expr::Definition(id))
    }

    pub(super) fn item(&mut self, access: &'a ArrayAccessExpr<'a, 'a>) -> ExprId {
        let array = self.expression(access.array, Expected::Anything);
        let key = access.index.map_or(ExprId::UNKNOWN, |it| self.operand(it, Expected::Anything));
        Operation::Item.of(&mut self.out, &[array, key])
    }

    /// `$array[$key] = $value` gives the array a new value, and so on outwards.
    pub(super) fn store_item(&mut self, access: &'a ArrayAccessExpr<'a, 'a>, value: ExprId) {
        access.index.iter().for_each(|it| _ = self.expression(it, Expected::Anything));
        let added = match access.index.and_then(string) {
            Some(key) => self.shape(vec![(key, value)], self.span(access.array.span)),
            None => self.array_of(value),
        };
        self.add_to(access.array, added);
    }

    pub(super) fn add_to(&mut self, array: &'a Expression<'a>, added: ExprId) {
        let held = self.peek(array);
        let changed = Operation::With.of(&mut self.out, &[held, added]);
        self.store(array, changed);
    }

    pub(super) fn destructure(&mut self, elements: &'a [ArrayElement<'a, 'a>], array: ExprId) {
        for (position, element) in elements.iter().enumerate() {
            let key = match &element.key {
                Some(key) => self.operand(key, Expected::Anything),
                None => self.out.literal("int", &position.to_string()),
            };
            let item = Operation::Item.of(&mut self.out, &[array, key]);
            self.store(element.value(), item);
        }
    }
}
