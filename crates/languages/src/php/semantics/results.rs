//! What a call gives where its function declares no type, a bare one, or `self` for `$this`.

use crowfly_facts::{Expr, ExprId, Flags, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Callee, Signature, Site, Type};

use super::Php;

/// The code of a method with more overrides than this says nothing of its result.
const MOST_OVERRIDES: usize = 8;

impl<'p> Php<'_, 'p> {
    pub(super) fn result(&self, call: Site) -> Type<'p> {
        let (callees, mut signatures) = (self.callees(call), Vec::new());
        let mut others = Vec::new();
        for callee in callees.iter() {
            match callee {
                Callee::Known(known) => signatures.extend(known),
                Callee::Opaque(result) => others.push(result.clone()),
            }
        }
        match signatures[..] {
            _ if !signatures.iter().any(|it| self.has_more_to_say(it)) => self.plain_value(call),
            [only] if others.is_empty() => self.better_result(only, || self.plain_value(call)),
            _ => Type::union(signatures.into_iter().map(|it| self.result_of(it)).chain(others)),
        }
    }

    /// What a signature gives when nothing is known of the arguments.
    pub(super) fn result_of(&self, signature: &Signature<'p>) -> Type<'p> {
        let plain = || self.plain_result(signature);
        if self.has_more_to_say(signature) { self.better_result(signature, plain) } else { plain() }
    }

    fn has_more_to_say(&self, signature: &Signature<'p>) -> bool {
        let (symbol, definition) = (signature.symbol, self.definition(signature.symbol));
        let says_little = |declared| {
            declared != ExprId::UNKNOWN && self.says_little(&self.annotation(symbol.site(declared)))
        };
        signature.constructs.is_none()
            && !self.is_stub(symbol)
            && (definition.declared.is_none_or(says_little) || self.returns_this(symbol))
    }

    fn returns_this(&self, method: Symbol) -> bool {
        self.definition(method)
            .value
            .is_some_and(|it| matches!(self.expression(method.site(it)), Expr::This(_)))
    }

    fn better_result(&self, signature: &Signature<'p>, plain: impl FnOnce() -> Type<'p>) -> Type<'p> {
        let (symbol, bindings) = (signature.symbol, self.call_bindings(signature));
        let bound = |it: &Type<'p>| self.forget_variables(&self.substitute(it, &bindings));
        let declared = if self.definition(symbol).declared.is_some() { plain() } else { Type::Unknown };
        if self.returns_this(symbol) && !self.says_little(&declared) {
            return bound(&self.returned(symbol));
        }
        let inherited = self.inherited(symbol).find_map(|(it, bindings)| self.informative(it, &bindings));
        let actual = match inherited {
            Some(inherited) if !self.returns_this(symbol) => bound(&inherited),
            _ => Type::union([bound(&self.returned(symbol)), self.of_overrides(signature)]),
        };
        // A recursive call adds nothing to its own result.
        if actual == Type::Never && declared == Type::Unknown && self.definition(symbol).value.is_some() {
            return actual;
        }
        self.refined(&declared, &actual)
    }

    /// What the code of a function returns.
    fn returned(&self, function: Symbol) -> Type<'p> {
        match self.definition(function).value {
            Some(value) => self.value(function.site(value)),
            None if self.is_ours(function) && self.has_flag(function, Flags::ABSTRACT) => Type::Never,
            None if self.is_ours(function) && !self.has_flag(function, Flags::FORWARD) => Type::Null,
            None => Type::Unknown,
        }
    }

    /// What the overrides return that the receiver may have.
    fn of_overrides(&self, signature: &Signature<'p>) -> Type<'p> {
        let method = signature.symbol;
        let holder = self.member_of(method).filter(|_| self.definition(method).kind == Kind::Method);
        let Some(holder) =
            holder.filter(|_| !self.has_flag(method, Flags::PRIVATE) && !self.returns_this(method))
        else {
            return Type::Never;
        };
        let class = signature.bindings.get(holder).and_then(|it| self.class_behind(it)).unwrap_or(holder);
        let mut overrides = if self.has_flag(class, Flags::FINAL) {
            Vec::new()
        } else {
            self.redefinitions(class, self.name(method))
        };
        overrides.retain(|&it| self.definition(it).kind == Kind::Method);
        if overrides.len() > MOST_OVERRIDES {
            return Type::Unknown;
        }
        let of_override =
            |it: Symbol| self.informative(it, &Default::default()).unwrap_or_else(|| self.returned(it));
        Type::union(overrides.into_iter().map(of_override))
    }
}
