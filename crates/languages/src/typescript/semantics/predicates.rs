//! "Type Predicates", written or, as since TypeScript 5.5, inferred from what a function returns.

use crowfly_facts::{Expr, ExprId, Flags, Namespaces, Test};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Callee, Evaluator, Signature, Site, Type};

use super::calls::instantiated;
use super::operators::Operators;
use crate::typescript::functions::GUARDED;

impl<'p> Operators<'_, 'p> {
    /// Whether a function may be a guard. Asking more of a lambda would need the type of its parameter.
    pub(super) fn may_guard(&self, function: Symbol) -> bool {
        self.has_flag(function, Flags::TYPE_GUARD) || self.inferred_predicate(function).is_some()
    }

    /// The type that the first argument has if the function returns true.
    pub(super) fn guarded(&self, signature: &Signature<'p>) -> Option<Type<'p>> {
        let function = signature.symbol;
        let written =
            self.definition(function).declared.filter(|_| self.has_flag(function, Flags::TYPE_GUARD));
        let predicate = written.map(|it| function.site(it)).or_else(|| self.inferred_predicate(function))?;
        Some(self.operand(predicate, &self.complete(function, &signature.bindings)))
    }

    /// Whether a function is a guard that says more than its parameter's type does.
    pub(super) fn guards(&self, signature: &Signature<'p>) -> bool {
        let Some(predicate) = self.inferred_predicate(signature.symbol) else {
            return self.has_flag(signature.symbol, Flags::TYPE_GUARD);
        };
        let (narrowed, first) = (self.annotation(predicate), self.parameter_at(signature, 0));
        narrowed != Type::Unknown
            && first.is_some_and(|it| self.parameter_type(it, &Default::default()) != narrowed)
    }

    fn inferred_predicate(&self, function: Symbol) -> Option<Site> {
        let member = *self.own_members(function, GUARDED, Namespaces::VALUE).first()?;
        Some(function.site(self.definition(member).declared?))
    }

    /// Whether a false result says something too. A comparison may fail for a value of the right type.
    fn is_two_sided(&self, function: Symbol) -> bool {
        self.inferred_predicate(function).is_none_or(|site| match self.expression(site) {
            Expr::TypeOf(narrowed) => {
                matches!(self.expression(site.with(narrowed)), Expr::Narrow { test: Test::Guard(_), .. })
            }
            _ => false,
        })
    }
}

/// The type that a call proves its first argument to have, if it calls a guard.
pub(super) fn guarded_type<'p>(cx: &Evaluator<'_, 'p>, call: Site) -> Option<Type<'p>> {
    let (operators, callees) = (Operators { cx }, cx.callees(call));
    let Callee::Known(signatures) = callees.first()? else { return None };
    let signature = signatures.iter().find(|it| operators.is_two_sided(it.symbol) && operators.guards(it))?;
    operators.guarded(&instantiated(cx, signature, || cx.arguments(call)))
}

/// A generic function's predicate is that of the guard that it calls, whatever its parameter turns out to be.
pub(super) fn forwarded<'p>(cx: &Evaluator<'_, 'p>, site: Site) -> Option<Type<'p>> {
    let Expr::Narrow { base: ExprId::UNKNOWN, test: Test::Guard(call), holds: true } = cx.expression(site)
    else {
        return None;
    };
    guarded_type(cx, site.with(call))
}
