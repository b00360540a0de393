//! The arguments of a call, and the parameters that they fill.

use crowfly_facts::{ArgumentKind, Expr, Flags};

use crate::Symbol;
use crate::context::{Evaluator, Program, Types};
use crate::types::{Signature, Site, Type};

/// How many arguments back a spread is looked for, which keeps a call with thousands of them linear.
const SPREAD_REACH: usize = 64;

/// One argument of a call.
#[derive(Clone, Debug)]
pub struct Argument<'p> {
    /// How it finds its parameter.
    pub slot: Slot<'p>,
    /// Its type.
    pub value: Type<'p>,
}

impl<'p> Argument<'p> {
    /// Arguments of these types, in order.
    pub fn positional(types: impl IntoIterator<Item = Type<'p>>) -> Vec<Self> {
        types
            .into_iter()
            .enumerate()
            .map(|(index, value)| Self { slot: Slot::Position(index), value })
            .collect()
    }
}

/// How an argument finds its parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot<'p> {
    /// By its position.
    Position(usize),
    /// By this name.
    Name(&'p str),
    /// It fills the last, as a lambda after the parentheses does.
    Last,
    /// A spread, or an argument after one.
    Anywhere,
}

impl<'p> Evaluator<'_, 'p> {
    /// The arguments of the call at a site.
    pub fn arguments(&self, call: Site) -> Vec<Argument<'p>> {
        self.some_arguments(call, |_| true)
    }

    /// The arguments that are not wanted stay unknown, because their types may be waiting for this call.
    pub fn some_arguments(&self, call: Site, is_wanted: impl Fn(usize) -> bool) -> Vec<Argument<'p>> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return Vec::new();
        };
        let mut passed = Vec::new();
        for (index, argument) in facts[arguments].iter().enumerate() {
            let value = || self.value(call.with(argument.value));
            match argument.kind {
                ArgumentKind::Expected => {}
                ArgumentKind::Forwarded => passed.extend(self.forwarded(&value())),
                _ => {
                    let value = if is_wanted(index) { value() } else { Type::Unknown };
                    passed.push(Argument { slot: self.slot(call, index), value });
                }
            }
        }
        passed
    }

    fn forwarded(&self, callback: &Type<'p>) -> Vec<Argument<'p>> {
        let Some(signature) = self.callback_signatures(callback).into_iter().next() else {
            return vec![Argument { slot: Slot::Anywhere, value: Type::Unknown }];
        };
        Argument::positional(
            self.parameters(&signature).map(|it| self.parameter_type(it, &signature.bindings)),
        )
    }

    /// The type that the result of a call should have, if its place says.
    pub fn expected_result(&self, call: Site) -> Option<Type<'p>> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return None;
        };
        let expected = facts[arguments].last().filter(|it| it.kind == ArgumentKind::Expected)?;
        Some(self.expand(&self.value(call.with(expected.value))))
    }
}

impl<'p> Program<'_, 'p> {
    /// How the argument at `index` of a call finds its parameter.
    pub fn slot(&self, call: Site, index: usize) -> Slot<'p> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return Slot::Anywhere;
        };

        let before = facts[arguments].iter().take(index + 1).skip(index.saturating_sub(SPREAD_REACH));
        match before.clone().next_back().map(|argument| argument.kind) {
            Some(ArgumentKind::Named(name)) => Slot::Name(&facts[name]),
            Some(ArgumentKind::Trailing) => Slot::Last,
            _ if before.clone().any(|argument| argument.kind == ArgumentKind::Spread) => Slot::Anywhere,
            _ => Slot::Position(index),
        }
    }
}

impl<'p> Types<'_, 'p> {
    /// The parameter that an argument fills.
    pub fn parameter_for(&self, signature: &Signature<'p>, slot: Slot<'p>) -> Option<Symbol> {
        match slot {
            Slot::Position(position) => self.parameter_at(signature, position),
            Slot::Name(name) => self.parameter_named(signature, name).or_else(|| {
                let rest = Flags::VARIADIC | Flags::KEYWORD;
                self.parameters(signature).find(|&it| self.definition(it).flags.contains(rest))
            }),
            Slot::Last => self.parameters(signature).last(),
            Slot::Anywhere => None,
        }
    }

    pub(super) fn parameter_named(&self, signature: &Signature<'p>, name: &str) -> Option<Symbol> {
        self.parameters(signature).find(|&it| self.name(it) == name && !self.has_flag(it, Flags::VARIADIC))
    }

    /// Whether every argument has a parameter, and every required parameter an argument.
    pub fn takes_count(&self, signature: &Signature<'p>, arguments: &[Argument<'p>]) -> bool {
        if arguments.iter().any(|it| it.slot == Slot::Anywhere) {
            return true;
        }
        let filled: Option<Vec<Symbol>> =
            arguments.iter().map(|it| self.parameter_for(signature, it.slot)).collect();
        let mut required =
            self.parameters(signature).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
        filled.is_some_and(|filled| required.all(|parameter| filled.contains(&parameter)))
    }
}
