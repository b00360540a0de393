//! How well a value suits a declared type.
//!
//! Where overloads are symbols, the choice decides what a reference means, so types are held to
//! what they declare. Elsewhere it only picks a result type, and less is ruled out.

use crowfly_facts::{Expr, Flags, Kind, Spaces};

use crate::calls::{Passed, Slot};
use crate::evaluator::Evaluator;
use crate::types::{Bindings, Foreign, Signature, Type};
use crate::{Conversion, Inheritance, Symbol};

/// How well a value suits a declared type, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    /// Too little is known to say.
    Maybe,
    /// Through a conversion of last resort.
    Boxed,
    Yes,
}

impl Fit {
    pub(crate) fn when(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    fn maybe_when(may_hold: bool) -> Self {
        if may_hold { Self::Maybe } else { Self::No }
    }

    pub(crate) fn of_all(fits: impl IntoIterator<Item = Self>) -> Self {
        let mut worst = Self::Yes;
        for fit in fits {
            worst = worst.min(fit);
            if worst == Self::No {
                break;
            }
        }
        worst
    }

    fn of_best(fits: impl IntoIterator<Item = Self>) -> Self {
        fits.into_iter().max().unwrap_or(Self::No)
    }
}

impl<'p> Evaluator<'p> {
    /// How well a value of type `actual` suits the type `declared`.
    pub(crate) fn fit(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        if actual == declared && !matches!(actual, Type::Unknown | Type::Foreign(_)) {
            return Fit::Yes;
        }
        self.nested(|| self.fit_expanded(&self.expand(actual), &self.expand(declared))).unwrap_or(Fit::Maybe)
    }

    fn fit_expanded(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        let is_strict = self.dialect.overloads_are_symbols;
        match (actual, declared) {
            (_, Type::Variable(variable)) => self.fit_variable(actual, *variable),
            (_, Type::Instance(class, _)) if Some(*class) == self.builtin_class(self.dialect.root_class) => {
                self.fit_any_object(actual)
            }
            (Type::Unknown | Type::Never | Type::Variable(_), _) | (_, Type::Unknown) => Fit::Maybe,
            (Type::Null, Type::Null) => Fit::Yes,
            (Type::Null, _) if is_strict => Fit::when(!self.is_primitive(declared)),
            (Type::Null, _) => Fit::Maybe,
            (_, Type::Null | Type::Never) => Fit::No,
            (Type::Union(arms), _) => {
                let fits = arms.iter().map(|arm| self.fit(arm, declared));
                let (worst, best) =
                    fits.fold((Fit::Yes, Fit::No), |(worst, best), fit| (worst.min(fit), best.max(fit)));
                if worst == Fit::No { best.min(Fit::Maybe) } else { worst }
            }
            (_, Type::Union(arms)) => Fit::of_best(arms.iter().map(|arm| self.fit(actual, arm))),
            (_, Type::Intersection(parts)) => Fit::of_all(parts.iter().map(|part| self.fit(actual, part))),
            (Type::Intersection(parts), _) => Fit::of_best(parts.iter().map(|part| self.fit(part, declared))),
            (Type::Literal(..), Type::Literal(..)) => Fit::when(actual == declared),
            (Type::Instance(class, _), Type::Literal(literal, _)) if class == literal => Fit::Maybe,
            (Type::Foreign(ours), _) => self.fit_foreign(*ours, declared),
            (_, Type::Parameter(_)) => Fit::Maybe,
            (Type::Function(given), _) => self.fit_function(given, declared),
            (Type::Class(ours), Type::Class(theirs)) => self.fit(ours, theirs),
            (Type::Class(_), _) => Fit::Maybe,
            (Type::Tuple(ours), Type::Tuple(theirs)) if ours.len() == theirs.len() => {
                Fit::of_all(ours.iter().zip(theirs.iter()).map(|(ours, theirs)| self.fit(ours, theirs)))
            }
            (Type::Parameter(_) | Type::Literal(..) | Type::Tuple(_), _) => {
                self.fit(&self.apparent(actual), declared)
            }
            (Type::Instance(ours, _), Type::Instance(theirs, wanted)) => match self.fit_class(*ours, *theirs)
            {
                Fit::Yes if is_strict && !wanted.is_empty() => {
                    self.fit_type_arguments(actual, *theirs, wanted)
                }
                fit => fit,
            },
            (Type::Instance(ours, _), Type::Foreign(theirs)) if is_strict => {
                Fit::of_best(self.foreign_bases(*ours).map(|base| self.fit(&base, &Type::Foreign(*theirs))))
            }
            (Type::Instance(ours, _), Type::Foreign(_)) => {
                Fit::maybe_when(self.lineage(*ours).has_foreign_base || self.dialect.dynamic)
            }
            (Type::Instance(..), Type::Function(_)) => {
                Fit::when(!self.signatures_of(actual, false).is_empty())
            }
            (Type::Instance(..), Type::Tuple(_)) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    fn fit_variable(&self, actual: &Type<'p>, variable: Symbol) -> Fit {
        let bounds = self.bases(variable).map(|bound| match bound {
            // A bound's arguments mention parameters that are not inferred yet.
            Type::Instance(class, _) if self.dialect.overloads_are_symbols => {
                Type::Instance(class, Bindings::default())
            }
            Type::Parameter(other) if self.dialect.overloads_are_symbols => Type::Variable(other),
            _ => bound,
        });
        Fit::of_all(bounds.map(|bound| self.fit(actual, &bound))).min(self.fit_any_object(actual))
    }

    /// A lambda takes its type from a callback parameter, which the root class is not.
    fn fit_any_object(&self, actual: &Type<'p>) -> Fit {
        match actual {
            Type::Function(_) if self.dialect.overloads_are_symbols => Fit::No,
            _ if self.is_primitive(actual) => Fit::Boxed,
            _ => Fit::Yes,
        }
    }

    /// Whether its values are not objects until they are boxed.
    fn is_primitive(&self, subject: &Type<'p>) -> bool {
        let (Type::Instance(class, _), Some(root)) = (subject, self.dialect.root_class) else { return false };
        self.rules.conversion(self.name(*class), root) == Some(Conversion::Boxing) && self.is_prelude(*class)
    }

    /// A library's value is never one of the project's classes, and if the name of its type is
    /// known, it is no builtin that cannot be extended.
    fn fit_foreign(&self, ours: Foreign<'p>, declared: &Type<'p>) -> Fit {
        match declared {
            Type::Foreign(theirs) if ours.name == theirs.name && !ours.name.is_empty() => Fit::Yes,
            Type::Instance(class, _) if !self.is_prelude(*class) => {
                Fit::maybe_when(self.is_structural(*class))
            }
            Type::Instance(class, _) if !ours.is_path && !ours.name.is_empty() => {
                Fit::maybe_when(!self.has_flag(*class, Flags::FINAL))
            }
            _ => Fit::Maybe,
        }
    }

    /// The supertypes of a class of which only the name is known, if that.
    pub(crate) fn foreign_bases(&self, class: Symbol) -> impl Iterator<Item = Type<'p>> {
        let holders: Vec<Symbol> = self.lineage(class).ancestors.iter().map(|it| it.holder).collect();
        let bases = holders.into_iter().flat_map(|holder| self.bases(holder)).map(|base| self.expand(&base));
        bases.filter(|base| matches!(base, Type::Foreign(_) | Type::Unknown))
    }

    fn fit_class(&self, ours: Symbol, theirs: Symbol) -> Fit {
        if self.inherits(ours, theirs) {
            return Fit::Yes;
        }
        let lineage = self.lineage(ours);
        let are_builtin = self.is_prelude(ours) && self.is_prelude(theirs);
        match self.rules.conversion(self.name(ours), self.name(theirs)).filter(|_| are_builtin) {
            Some(Conversion::Widening) => Fit::Yes,
            Some(Conversion::Boxing) => Fit::Boxed,
            None if self.has_flag(theirs, Flags::FINAL) => Fit::No,
            None if lineage.has_unknown_base => Fit::Maybe,
            None if self.is_structural(theirs) => self.fit_members(ours, theirs),
            None if !self.is_prelude(theirs) || are_builtin => Fit::No,
            None if self.dialect.overloads_are_symbols => {
                Fit::maybe_when(self.foreign_bases(ours).next().is_some())
            }
            None => Fit::maybe_when(lineage.has_foreign_base),
        }
    }

    /// Arrays are covariant in objects. Other arguments may stand for wildcards, so only unrelated
    /// ones rule a value out.
    fn fit_type_arguments(&self, actual: &Type<'p>, class: Symbol, wanted: &Bindings<'p>) -> Fit {
        let Some(given) = self.upcast(actual, class) else { return Fit::Yes };
        let pairs = wanted.iter().filter_map(|(parameter, theirs)| Some((given.get(*parameter)?, theirs)));
        let is_array = Some(class) == self.builtin_class(self.dialect.tuple_class);
        Fit::of_all(pairs.map(|(ours, theirs)| match self.fit(ours, theirs) {
            Fit::Maybe if is_array => Fit::Maybe,
            _ if is_array && (self.is_primitive(ours) || self.is_primitive(theirs)) => {
                Fit::when(ours == theirs)
            }
            Fit::No if is_array => Fit::No,
            Fit::No if self.fit(theirs, ours) == Fit::No => Fit::No,
            _ => Fit::Yes,
        }))
    }

    fn is_structural(&self, class: Symbol) -> bool {
        matches!(self.definition(class).kind, Kind::Interface | Kind::Object)
            && (self.dialect.dynamic || self.dialect.inheritance == Inheritance::Embedding)
    }

    /// Whether a class has every member that an interface requires, going by names.
    fn fit_members(&self, ours: Symbol, contract: Symbol) -> Fit {
        let lineage = self.lineage(ours);
        let has = |name| {
            lineage.ancestors.iter().any(|it| !self.own_members(it.holder, name, Spaces::all()).is_empty())
        };
        let mut required =
            self.members_of(contract).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::UNSPELLED));
        match required.all(|member| has(self.name(member))) {
            true => Fit::Yes,
            false => Fit::maybe_when(lineage.has_foreign_base && !self.is_prelude(ours)),
        }
    }

    fn fit_function(&self, given: &[Signature<'p>], declared: &Type<'p>) -> Fit {
        let expected = self.callback_signatures(declared);
        let Some(expected) = expected.first() else {
            let inherits_method = |class: Symbol| {
                self.dialect.overloads_are_symbols
                    && self.definition(class).kind == Kind::Interface
                    && self.foreign_bases(class).next().is_some()
            };
            return Fit::maybe_when(match declared {
                Type::Instance(class, _) => inherits_method(*class),
                _ => matches!(declared, Type::Foreign(_)),
            });
        };
        let is_guard = |it: &Signature| self.has_flag(it.symbol, Flags::TYPE_GUARD);
        Fit::of_best(given.iter().filter(|it| is_guard(it) || !is_guard(expected)).map(|it| {
            let is_lambda = self.definition(it.symbol).spaces.is_empty();
            match () {
                () if self.dialect.dynamic || !is_lambda => Fit::Yes,
                () if self.has_flag(it.symbol, Flags::VARIADIC) => self.fit_forwarder(it, expected),
                () if self.parameters(it).count() != self.parameters(expected).count() => Fit::No,
                () if self.dialect.overloads_are_symbols => self.fit_lambda_result(it, expected),
                () => Fit::Yes,
            }
        }))
    }

    /// Whether a callback of this type has to return something.
    pub(super) fn wants_result(&self, declared: &Type<'p>) -> Option<bool> {
        self.callback_signatures(declared).first().map(|it| !self.returns_nothing(it))
    }

    fn returns_nothing(&self, signature: &Signature<'p>) -> bool {
        self.definition(signature.symbol).declared == Some(crowfly_facts::ExprId::NULL)
    }

    /// The body can be asked what it gives only if no parameter waits for this very choice.
    fn fit_lambda_result(&self, lambda: &Signature<'p>, expected: &Signature<'p>) -> Fit {
        let has_value = self.definition(lambda.symbol).value.is_some();
        let is_optional = self.has_flag(lambda.symbol, Flags::OPTIONAL);
        if self.returns_nothing(expected) {
            return Fit::when(!has_value || is_optional);
        }
        if !is_optional || self.parameters(lambda).any(|it| self.definition(it).declared.is_none()) {
            return Fit::when(has_value);
        }
        match self.plain_result(lambda) {
            Type::Null => Fit::No,
            Type::Unknown | Type::Never | Type::Foreign(Foreign { name: "", .. }) => Fit::Maybe,
            _ => Fit::Yes,
        }
    }

    /// A function that passes its arguments on suits a callback whose parameters its callee takes.
    fn fit_forwarder(&self, forwarder: &Signature<'p>, expected: &Signature<'p>) -> Fit {
        let Some(call) = self.definition(forwarder.symbol).value.map(|it| forwarder.symbol.site(it)) else {
            return Fit::Yes;
        };
        let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = self.expression(call) else {
            return Fit::Yes;
        };
        let callees = self.signatures_of(&self.value(call.with(callee)), false);
        if callees.is_empty() {
            return Fit::Maybe;
        }
        let passed = |position| Passed { slot: Slot::Position(position), value: Type::Unknown };
        let arguments: Vec<Passed> = (0..self.parameters(expected).count()).map(passed).collect();
        let suits = |it: &Signature<'p>| {
            self.takes_count(it, &arguments) && (self.returns_nothing(expected) || !self.returns_nothing(it))
        };
        match callees.iter().any(suits) {
            true => Fit::Yes,
            // A prelude lists only some overloads.
            false => Fit::maybe_when(self.is_prelude(callees[0].symbol)),
        }
    }
}
