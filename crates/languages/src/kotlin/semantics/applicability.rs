//! Whether a function takes a call's arguments (§11.3), and which of several is the most specific (§11.4).

use crowfly_facts::{ArgumentKind, Expr, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Bindings, MAX_CANDIDATES, Match, Signature, Site, Type};

use super::callables::Candidate;
use super::subtyping::{opaque, primitive_name, unboxed};
use super::{Kotlin, receiver_of, value_parameters};

/// The JVM allows no more parameters. Of the arguments of a `vararg`, only the first are looked at.
pub(super) const MAX_ARGUMENTS: usize = 256;

/// An argument. Its type is only worked out when it is needed.
#[derive(Clone)]
pub(super) struct Passed<'p> {
    pub(super) kind: ArgumentKind,
    pub(super) name: Option<&'p str>,
    pub(super) source: Source<'p>,
}

#[derive(Clone)]
pub(super) enum Source<'p> {
    Written(Site),
    /// A parameter of the type that is expected of a callable reference.
    Forwarded(Type<'p>),
}

/// Why a candidate does not apply, the least doubtful first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Misfit {
    /// It is a variable of a library's type, which is not seen to have an `invoke`.
    Unseen,
    Types,
    /// The arguments do not pair with its parameters.
    Shape,
    Receiver,
}

/// How a candidate applies.
#[derive(Clone)]
pub(super) struct Fit<'p> {
    pub(super) misfit: Option<Misfit>,
    pub(super) receiver: Assignable,
    /// Its receiver has members that facts do not show, which come before any extension.
    pub(super) is_on_library: bool,
    /// It is a variable of unknown type.
    pub(super) is_unread: bool,
    /// The receiver comes first, if it has one.
    pub(super) matched: Match<'p>,
    /// For each of those, whether it has just the type of its parameter.
    pub(super) are_exact: Vec<bool>,
    /// What counts against it among equally specific ones: conversions, type parameters, a `vararg`, defaults.
    pub(super) costs: [usize; 4],
}

impl Default for Fit<'_> {
    fn default() -> Self {
        let (misfit, is_on_library, is_unread, matched, are_exact, costs) = Default::default();
        Self { misfit, receiver: Assignable::Yes, is_on_library, is_unread, matched, are_exact, costs }
    }
}

impl<'p> Fit<'p> {
    pub(super) fn worst(&self) -> Assignable {
        Assignable::of_all(self.matched.assignable.iter().copied()).min(self.receiver)
    }

    fn add(&mut self, actual: &Type<'p>, expected: Type<'p>, assignable: Assignable) {
        self.are_exact.push(match (actual, &expected) {
            (Type::Foreign(_), Type::Foreign(_)) => assignable == Assignable::Yes,
            _ => *actual == expected && !actual.is_vague(),
        });
        self.costs[0] += usize::from(assignable == Assignable::Converted);
        self.matched.expected.push(expected);
        self.matched.assignable.push(assignable);
    }
}

impl<'p> Kotlin<'_, 'p> {
    pub(super) fn passed(&self, call: Site) -> Vec<Passed<'p>> {
        let facts = self.facts(call.file);
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call.id] else {
            return Vec::new();
        };
        let written = facts[arguments]
            .iter()
            .filter(|it| !matches!(it.kind, ArgumentKind::Expected | ArgumentKind::Forwarded));
        let passed = written.take(MAX_ARGUMENTS).map(|it| Passed {
            kind: it.kind,
            name: if let ArgumentKind::Named(name) = it.kind { Some(&facts[name]) } else { None },
            source: Source::Written(call.with(it.value)),
        });
        passed.collect()
    }

    /// The arguments of a callable reference, if its place says what they are.
    pub(super) fn forwarded(&self, call: Site) -> Option<Vec<Passed<'p>>> {
        let facts = self.facts(call.file);
        let Expr::Call { arguments, .. } = facts[call.id] else { return None };
        let function = self.function_of(&self.value(call.with(facts[arguments].first()?.value)))?;
        let parameters =
            receiver_of(self, function.symbol).into_iter().chain(value_parameters(self, function.symbol));
        let passed = |it| Passed {
            kind: ArgumentKind::Positional,
            name: None,
            source: Source::Forwarded(self.forget_variables(&self.parameter_type(it, &function.bindings))),
        };
        Some(parameters.map(passed).collect())
    }

    pub(super) fn type_passed(&self, argument: &Passed<'p>) -> Type<'p> {
        match &argument.source {
            Source::Written(site) => self.operand(*site),
            Source::Forwarded(known) => known.clone(),
        }
    }

    /// The parameter of each argument. None if one has none, or if a parameter that needs one has none.
    pub(super) fn pair(&self, function: Symbol, arguments: &[Passed<'p>]) -> Option<Vec<Symbol>> {
        let definition = self.definition(function);
        if definition.kind.is_class() {
            // The constructor of a functional interface takes its function as if that were an instance.
            let count = usize::from(definition.kind == Kind::Interface);
            return (arguments.len() == count).then(|| vec![function; count]);
        }
        let mut parameters = Vec::from_iter(value_parameters(self, function).take(MAX_ARGUMENTS));
        if definition.namespaces.is_empty() && arguments.len() > parameters.len() {
            parameters.splice(0..0, receiver_of(self, function));
        }
        let (mut paired, mut position) = (Vec::new(), 0);
        for argument in arguments {
            let at = match argument.kind {
                ArgumentKind::Named(_) => {
                    let named = parameters.iter().position(|&it| Some(self.name(it)) == argument.name);
                    named.or_else(|| parameters.iter().position(|&it| self.is_catch_all(it)))?
                }
                ArgumentKind::Trailing
                    if parameters
                        .last()
                        .is_some_and(|&it| self.has_flag(it, Flags::VARIADIC) && !self.is_stub(it)) =>
                {
                    return None;
                }
                ArgumentKind::Trailing => parameters.len().checked_sub(1)?,
                _ => position,
            };
            let parameter = *parameters.get(at)?;
            if self.has_flag(parameter, Flags::VARIADIC) {
                position = at;
            } else if argument.kind == ArgumentKind::Spread || paired.contains(&parameter) {
                return None;
            } else if at == position {
                position += 1;
            }
            paired.push(parameter);
        }
        let mut missing = parameters.iter().enumerate().filter(|(_, it)| !paired.contains(it));
        missing
            .all(|(at, &it)| {
                self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC) || self.inherits_default(function, at)
            })
            .then_some(paired)
    }

    /// Whether it stands for the parameters that a stub leaves out.
    pub(super) fn is_catch_all(&self, parameter: Symbol) -> bool {
        self.has_flag(parameter, Flags::VARIADIC) && self.is_stub(parameter) && self.name(parameter) == "any"
    }

    /// An override has the defaults of what it overrides, and an `actual` those of its `expect`.
    fn inherits_default(&self, function: Symbol, position: usize) -> bool {
        let count = value_parameters(self, function).len();
        let has_default = |it: Symbol| {
            let mut parameters = value_parameters(self, it);
            parameters.len() == count
                && parameters.nth(position).is_some_and(|it| self.has_flag(it, Flags::OPTIONAL))
        };
        let in_bases = |class: Symbol| {
            let mro = self.mro(class);
            let mut named = mro
                .ancestors
                .iter()
                .flat_map(|it| self.own_members(it.holder, self.name(function), Namespaces::METHOD));
            named.any(has_default)
        };
        self.own.counterparts(self, function).into_iter().any(has_default)
            || self.has_flag(function, Flags::OVERRIDE) && self.member_of(function).is_some_and(in_bases)
    }

    /// The type that an argument must have.
    pub(super) fn expected_for(
        &self,
        parameter: Symbol,
        argument: &Passed<'p>,
        bindings: &Bindings<'p>,
    ) -> Type<'p> {
        match argument.kind {
            ArgumentKind::Spread | ArgumentKind::Named(_) => self.whole_parameter_type(parameter, bindings),
            _ => self.parameter_type(parameter, bindings),
        }
    }

    pub(super) fn fit(
        &self,
        signature: &Signature<'p>,
        receiver: Option<&Type<'p>>,
        arguments: Option<&[Passed<'p>]>,
    ) -> Fit<'p> {
        let (function, bindings, mut fit) = (signature.symbol, self.call_bindings(signature), Fit::default());
        let misfit = |fit, misfit| Fit { misfit: Some(misfit), ..fit };
        if let Some((actual, parameter)) = receiver.zip(receiver_of(self, function)) {
            let expected = self.parameter_type(parameter, &bindings);
            fit.receiver =
                self.assignable(if *actual == Type::Null { &Type::Unknown } else { actual }, &expected);
            fit.add(actual, expected, fit.receiver);
            if fit.receiver == Assignable::No {
                return misfit(fit, Misfit::Receiver);
            }
        }
        fit.costs[1] = usize::from(!self.definition(function).type_parameters.is_empty());
        let Some(arguments) = arguments else { return fit };
        let Some(parameters) = self.pair(function, arguments) else {
            // A stub leaves constructors out, and the names of parameters.
            let is_unseen =
                self.definition(function).kind.is_class() && self.may_have_other_constructors(function);
            return if is_unseen {
                Fit { receiver: Assignable::Maybe, ..fit }
            } else {
                misfit(fit, Misfit::Shape)
            };
        };
        for (argument, &parameter) in arguments.iter().zip(&parameters) {
            let (actual, expected) =
                (self.type_passed(argument), self.expected_for(parameter, argument, &bindings));
            let mut assignable = self.passes(argument, &actual, &expected);
            if self.is_catch_all(parameter) {
                assignable = assignable.min(Assignable::Maybe);
            }
            fit.add(&actual, expected, assignable);
            if assignable == Assignable::No {
                return misfit(fit, Misfit::Types);
            }
        }
        fit.costs[2] =
            usize::from(value_parameters(self, function).any(|it| self.has_flag(it, Flags::VARIADIC)));
        fit.costs[3] = value_parameters(self, function).len().saturating_sub(arguments.len());
        fit
    }

    fn may_have_other_constructors(&self, class: Symbol) -> bool {
        let is_annotation = || {
            self.bases(class)
                .any(|it| matches!(it, Type::Instance(base, _) if self.name(base) == "$Annotation"))
        };
        self.is_stub(class) && self.definition(class).kind != Kind::Interface || is_annotation()
    }

    /// An integer literal suits every integer type. What a library's function gives may be inferred from its
    /// place, as that of `mock()` is.
    fn passes(&self, argument: &Passed<'p>, actual: &Type<'p>, expected: &Type<'p>) -> Assignable {
        let Source::Written(site) = argument.source else { return self.assignable(actual, expected) };
        match (self.expression(site), primitive_name(self, expected)) {
            (Expr::Literal { .. }, Some("long" | "short" | "byte"))
                if primitive_name(self, actual) == Some("int") =>
            {
                Assignable::Converted
            }
            (Expr::Null, Some(_)) => Assignable::when(*expected != unboxed(self, expected.clone())),
            (Expr::Call { .. }, _) if *actual == opaque("", false) => {
                self.assignable(&Type::Unknown, expected)
            }
            _ => self.assignable(actual, expected),
        }
    }

    /// Those that no other is preferred to, whatever the unknown types turn out to be.
    pub(super) fn most_specific(&self, all: Vec<Candidate<'p>>) -> Vec<Candidate<'p>> {
        if all.len() < 2 || all.len() > MAX_CANDIDATES {
            return all;
        }
        let is_beaten = |loser: &Candidate<'p>| {
            all.iter().any(|winner| !std::ptr::eq(winner, loser) && self.is_better(&winner.fit, &loser.fit))
        };
        let best = Vec::from_iter(all.iter().filter(|it| !is_beaten(it)).cloned());
        if best.is_empty() { all } else { best }
    }

    fn is_better(&self, winner: &Fit<'p>, loser: &Fit<'p>) -> bool {
        winner.matched.expected.len() == loser.matched.expected.len()
            && winner.matched.applies_with(&loser.matched)
            && (winner.receiver > Assignable::Maybe || !winner.matched.expected.is_empty())
            && match (self.is_as_specific_as(winner, loser), self.is_as_specific_as(loser, winner)) {
                (true, true) => winner.costs < loser.costs,
                (false, false) => winner.costs[0] < loser.costs[0],
                (is_more_specific, _) => is_more_specific,
            }
    }

    /// §11.4.2. Of the types that an integer literal suits, `Int` is preferred.
    fn is_as_specific_as(&self, ours: &Fit<'p>, theirs: &Fit<'p>) -> bool {
        let mut pairs = ours.matched.expected.iter().zip(&theirs.matched.expected).zip(&ours.are_exact);
        pairs.all(|((ours, theirs), &is_exact)| is_exact || self.is_as_specific(ours, theirs))
    }
}
