//! Values that go through calls: from arguments to parameters, and from a function's returns to its result.

use crowfly_facts::{ArgumentKind, Expr};

use super::sources::Caller;
use super::values::{COST_OF_SEARCH, Point, Values, is_complete};
use super::{Origin, Pass};
use crate::Symbol;
use crate::calls::signatures::Invocation;
use crate::types::{Foreign, Signature, Type};

impl<'p> Pass<'_, 'p> {
    /// What the callers of its function pass for a parameter.
    pub(super) fn passed(&self, point: Point, parameter: Symbol) -> Values<'p> {
        let facts = self.facts(parameter.file);
        let Some(function) = facts[facts[parameter.id].scope].owner.map(|id| parameter.with(id)) else {
            return Values::UNKNOWN;
        };
        let from = |caller: Caller, cost| {
            self.argument(caller, parameter)
                .map_or(Type::Never.into(), |it| self.values_at(point.leave(it, cost)))
        };
        match point.caller {
            Some(caller) if caller.function == function => from(caller, 0),
            _ if point.reach < COST_OF_SEARCH => Values::UNKNOWN,
            _ => self
                .callers(function)
                .iter()
                .map(|&it| from(it, COST_OF_SEARCH))
                .collect::<Values>()
                .by(Origin::Passed),
        }
    }

    /// What the callee gives to parameter `index` of a function that is written as an argument.
    pub(super) fn offered(&self, expected: Point, index: usize) -> Values<'p> {
        let Expr::ArgumentType { call, index: position } = self.expression(expected.site) else {
            return Values::UNKNOWN;
        };
        let Expr::Call { callee, .. } = self.expression(expected.site.with(call)) else {
            return Values::UNKNOWN;
        };
        let of_signature = |signature: &Signature<'p>| {
            let slot = self.slot(expected.site.with(call), position.into());
            let Some(callback) = self.parameter_for(signature, slot) else {
                return Values::UNKNOWN;
            };
            if self.definition(callback).declared.is_some() {
                let declared = self.parameter_type(callback, &signature.bindings);
                return self.parameter_type_of(&declared, index).into();
            }
            let facts = self.facts(callback.file);
            let within = facts.references_in(self.definition(signature.symbol).span).iter();
            let calls = within.filter(|it| it.name == facts[callback.id].name).filter_map(|it| {
                match facts[it.call?] {
                    Expr::Call { arguments, .. } => facts[arguments].get(index),
                    _ => None,
                }
            });
            let passed = calls.map(|it| self.values_at(expected.leave(callback.site(it.value), 1)));
            passed.collect::<Values>().by(Origin::Passed)
        };
        self.values(expected.at(callee))
            .then(|it| self.signatures_of(it, Invocation::Call).iter().map(of_signature).collect())
    }

    pub(super) fn results(&self, call: Point, callee: &Type<'p>, invocation: Invocation) -> Values<'p> {
        if self.is_read_by_calling(callee) {
            return callee.clone().into();
        }
        if let Type::Foreign(foreign) = callee {
            return Type::Foreign(Foreign { is_path: false, ..*foreign }).into();
        }
        let signatures = self.signatures_of(callee, invocation);
        let Some(first) = signatures.first() else { return Values::UNKNOWN };
        if !self.is_ours(first.symbol) {
            return self.library_result(call, callee, first);
        }
        let of_signature = |signature: &Signature<'p>| {
            let (function, resolved) = (signature.symbol, self.expand(&self.plain_result(signature)));
            let definition = self.definition(function);
            let is_told =
                is_complete(&resolved) || signature.constructs.is_some() || definition.declared.is_some();
            let Some(returned) = definition.value.filter(|_| !is_told) else { return resolved.into() };
            let caller = Some(Caller { function, call: call.site, is_bound: signature.is_bound });
            self.values_at(call.leave(function.site(returned), 1).map(|it| Point { caller, ..it }))
        };
        signatures.iter().map(of_signature).collect()
    }

    /// A library's declarations say how its results follow from its arguments.
    fn library_result(&self, call: Point, callee: &Type<'p>, first: &Signature<'p>) -> Values<'p> {
        let facts = self.facts(call.site.file);
        let plain = self.expand(&self.plain_result(first));
        let Expr::Call { arguments, .. } = facts[call.site.id] else { return plain.into() };
        if !self.return_type(first, &self.call_bindings(first)).has_variables() {
            return plain.into();
        }
        let positional = facts[arguments].iter().take_while(|it| it.kind == ArgumentKind::Positional);
        let values = Vec::from_iter(positional.map(|it| self.values(call.at(it.value))));
        let types = Vec::from_iter(values.iter().map(|it| it.types.clone()));
        let origin = values.iter().map(|it| it.origin).max().unwrap_or_default();
        Values { types: self.expand(&self.result_with(callee, &types)), origin }
    }
}
