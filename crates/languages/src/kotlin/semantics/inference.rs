//! Inferring a call's type arguments (§14.3), as far as they decide its result and the types of its lambdas.

use crowfly_facts::{Expr, Flags};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Bindings, Signature, Site, Type, replace_variables};

use super::applicability::{Passed, Source};
use super::subtyping::opaque;
use super::{Kotlin, receiver_of, value_parameters};
use crate::words::lists;

/// The interfaces of Java's library that only take values of their type parameter.
const CONSUMERS: &str = "Comparable Comparator Consumer Predicate";

/// How a type bounds a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    /// The variable is a supertype of it.
    Lower,
    /// The variable is a subtype of it, so it only counts where there is no lower bound.
    Upper,
}

/// What is known of the variables of one call.
struct Solver<'e, 'p> {
    kotlin: &'e Kotlin<'e, 'p>,
    /// The signature's own, with a variable for each open type parameter.
    bindings: Bindings<'p>,
    bounds: Vec<(Symbol, Bound, Type<'p>)>,
    /// Whether an unknown type is passed over where a variable has a bound already.
    is_lenient: bool,
}

impl<'p> Kotlin<'_, 'p> {
    fn solver(&self, signature: &Signature<'p>) -> Solver<'_, 'p> {
        let bindings = self.call_bindings(signature);
        let mut solver = Solver { kotlin: self, bindings, bounds: Vec::new(), is_lenient: false };
        if let Some(parameter) = receiver_of(self, signature.symbol)
            && let Some(actual) = signature.bindings.get(parameter)
        {
            solver.unify(&self.parameter_type(parameter, &solver.bindings), actual, Bound::Lower);
            solver.is_lenient = !solver.bounds.is_empty();
        }
        solver
    }

    /// The bindings of an extension property.
    pub(super) fn solved_by_receiver(&self, signature: &Signature<'p>) -> Bindings<'p> {
        let solver = self.solver(signature);
        solver.bindings.map(|it| solver.solve(it, &Type::Unknown))
    }

    /// The type arguments that a subtype has, given that its instance is also a `known`.
    pub(super) fn with_arguments_of(&self, known: &Type<'p>, subtype: Type<'p>) -> Type<'p> {
        let Type::Instance(class, written) = &subtype else { return subtype };
        if !written.is_empty() || self.type_parameters(*class).is_empty() {
            return subtype;
        }
        let mut solver = self.solver(&Signature::of(*class));
        let pattern = Type::Instance(*class, solver.bindings.clone());
        self.parts_of(known).iter().for_each(|it| solver.expect(&pattern, it));
        solver.solve(&pattern, &Type::Unknown)
    }

    /// What a call gives. Without arguments, a variable that nothing bounds is whatever its place needs.
    pub(super) fn result(&self, signature: &Signature<'p>, call: Site) -> Type<'p> {
        let result = self.as_operand(self.return_type(signature, &self.call_bindings(signature)));
        if !result.has_variables() {
            return result;
        }
        let (mut solver, arguments) = (self.solver(signature), self.passed(call));
        solver.learn_from(signature.symbol, &arguments, &self.variables_in(&result), None);
        let is_free = matches!(self.expression(call), Expr::Call { arguments, .. } if arguments.is_empty());
        solver.solve(&result, if is_free && solver.bounds.is_empty() { &Type::Null } else { &Type::Unknown })
    }

    /// What a call expects for one argument. The inputs of a lambda may be left to the type that is expected of
    /// the call itself, as in `sortedWith(compareBy { it.total })`.
    pub(super) fn expected_argument(&self, signature: &Signature<'p>, call: Site, index: usize) -> Type<'p> {
        let arguments = self.passed(call);
        let parameter = self.pair(signature.symbol, &arguments).and_then(|it| it.get(index).copied());
        let Some(parameter) = parameter else { return Type::Unknown };
        let declared = self.expected_for(parameter, &arguments[index], &self.call_bindings(signature));
        if self.is_catch_all(parameter) {
            return Type::Unknown;
        } else if !declared.has_variables() {
            return declared;
        }
        let function = self.function_of(&declared).filter(|_| self.is_function(&arguments[index]));
        let wanted = function.map_or_else(
            || self.variables_in(&declared),
            |it| self.inputs(&it).flat_map(|it| self.variables_in(&it)).collect(),
        );
        let mut solver = self.solver(signature);
        solver.learn_from(signature.symbol, &arguments, &wanted, Some(index));
        if wanted.iter().any(|&it| solver.solution(it).is_none())
            && (self.definition(signature.symbol).declared.is_some() || signature.constructs.is_some())
            && let Some(expected) = self.expected_result(call)
        {
            solver.expect(&self.return_type(signature, &solver.bindings), &expected);
        }
        solver.solve(&declared, &Type::Unknown)
    }

    /// Whether an argument is a lambda or a callable reference, whose types may wait for this very call.
    fn is_function(&self, argument: &Passed<'p>) -> bool {
        let Source::Written(site) = argument.source else { return false };
        matches!(self.expression(site), Expr::Definition(id) if self.facts(site.file)[id].kind.is_function())
    }

    /// The types of a function's receiver and parameters.
    pub(super) fn inputs(&self, function: &Signature<'p>) -> impl Iterator<Item = Type<'p>> {
        let parameters =
            receiver_of(self, function.symbol).into_iter().chain(value_parameters(self, function.symbol));
        parameters.map(|it| self.parameter_type(it, &function.bindings))
    }

    /// The variables that a type mentions. A function carries bindings of those that it does not mention, too.
    fn variables_in(&self, subject: &Type<'p>) -> Vec<Symbol> {
        let inner = |it: &Type<'p>| {
            if it.has_variables() {
                self.nested(|| self.variables_in(it)).unwrap_or_default()
            } else {
                Vec::new()
            }
        };
        match subject {
            Type::Variable(variable) => vec![*variable],
            Type::Instance(_, bindings) | Type::Alias(_, bindings) => {
                bindings.iter().flat_map(|it| inner(&it.1)).collect()
            }
            Type::Intersection(parts) | Type::Union(parts) => parts.iter().flat_map(inner).collect(),
            Type::Function(signatures) => {
                let parts = signatures
                    .iter()
                    .flat_map(|it| self.inputs(it).chain([self.return_type(it, &it.bindings)]));
                parts.flat_map(|it| inner(&it)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<'p> Solver<'_, 'p> {
    /// Values come first, as the parameters of lambdas may be typed by them. A lambda's body is only
    /// evaluated if its result is `wanted`, and for the argument at `asked` only those before it are.
    fn learn_from(
        &mut self,
        function: Symbol,
        arguments: &[Passed<'p>],
        wanted: &[Symbol],
        asked: Option<usize>,
    ) {
        let kotlin = self.kotlin;
        let parameters = kotlin.pair(function, arguments).unwrap_or_default();
        let pairs = arguments.iter().zip(parameters).enumerate();
        let (functions, values): (Vec<_>, Vec<_>) = pairs.partition(|(_, (it, _))| kotlin.is_function(it));
        for (index, (argument, parameter)) in values {
            let pattern = kotlin.expected_for(parameter, argument, &self.bindings);
            if pattern.has_variables() && Some(index) != asked {
                self.unify(&pattern, &kotlin.type_passed(argument), Bound::Lower);
            }
        }
        self.is_lenient = true;
        for (index, (argument, parameter)) in functions {
            let (pattern, actual) =
                (kotlin.expected_for(parameter, argument, &self.bindings), kotlin.type_passed(argument));
            let Some((expected, given)) = kotlin.function_of(&pattern).zip(kotlin.function_of(&actual))
            else {
                self.unify(&pattern, &actual, Bound::Lower);
                continue;
            };
            self.unify_inputs(&expected, &given);
            let result = kotlin.return_type(&expected, &expected.bindings);
            let is_needed =
                |it: &Symbol| wanted.contains(it) && (asked.is_none() || self.solution(*it).is_none());
            if asked.is_none_or(|it| index < it) && kotlin.variables_in(&result).iter().any(is_needed) {
                self.unify(&result, &kotlin.as_operand(kotlin.plain_result(&given)), Bound::Lower);
            }
        }
    }

    /// Learns from the type that a result should have.
    fn expect(&mut self, result: &Type<'p>, expected: &Type<'p>) {
        let widened = match expected {
            Type::Instance(class, _) if !matches!(result, Type::Variable(_)) => {
                self.kotlin.upcast(result, *class).map(|it| Type::Instance(*class, it))
            }
            _ => None,
        };
        self.unify(widened.as_ref().unwrap_or(result), expected, Bound::Upper);
    }

    fn unify(&mut self, pattern: &Type<'p>, actual: &Type<'p>, bound: Bound) {
        let kotlin = self.kotlin;
        if pattern.has_variables() && !matches!(actual, Type::Null | Type::Never) {
            kotlin.nested(|| self.unify_step(&kotlin.expand(pattern), &kotlin.expand(actual), bound));
        }
    }

    fn unify_step(&mut self, pattern: &Type<'p>, actual: &Type<'p>, bound: Bound) {
        let kotlin = self.kotlin;
        match (pattern, actual) {
            (Type::Variable(variable), _) => self.learn(*variable, actual, bound),
            (Type::Instance(class, ours), _)
                if let Some(theirs) = kotlin.supertype_arguments(actual, *class) =>
            {
                let is_consumer = kotlin.is_builtin(*class) && lists(CONSUMERS, kotlin.name(*class));
                for (parameter, pattern) in ours.iter() {
                    let is_input = is_consumer || kotlin.has_flag(*parameter, Flags::CONTRAVARIANT);
                    let actual = theirs.get(*parameter).unwrap_or(&Type::Unknown);
                    self.unify(pattern, actual, if is_input { Bound::Upper } else { bound });
                }
            }
            _ if let Some((expected, given)) =
                kotlin.function_of(pattern).zip(kotlin.function_of(actual)) =>
            {
                self.unify_inputs(&expected, &given);
                self.unify(
                    &kotlin.return_type(&expected, &expected.bindings),
                    &kotlin.plain_result(&given),
                    bound,
                );
            }
            _ => {
                let is_librarys = matches!(actual, Type::Foreign(it) if !it.carries);
                let part = if is_librarys { opaque("", false) } else { Type::Unknown };
                kotlin.variables_in(pattern).into_iter().for_each(|it| self.learn(it, &part, bound));
            }
        }
    }

    /// Only the types that a function declares count.
    fn unify_inputs(&mut self, expected: &Signature<'p>, given: &Signature<'p>) {
        let kotlin = self.kotlin;
        let theirs = kotlin.facts(given.symbol.file)[kotlin.definition(given.symbol).parameters].iter();
        let ours = Vec::from_iter(kotlin.inputs(expected));
        for (pattern, &id) in ours.iter().rev().zip(theirs.rev()) {
            if kotlin.definition(given.symbol.with(id)).declared.is_some() {
                self.unify(
                    pattern,
                    &kotlin.parameter_type(given.symbol.with(id), &given.bindings),
                    Bound::Upper,
                );
            }
        }
    }

    fn learn(&mut self, variable: Symbol, actual: &Type<'p>, bound: Bound) {
        let is_first = !self.bounds.iter().any(|it| it.0 == variable);
        let is_unknown =
            *actual == Type::Unknown || matches!(actual, Type::Foreign(it) if it.name.is_empty());
        if is_first || !(is_unknown && self.is_lenient) {
            self.bounds.push((variable, bound, self.kotlin.forget_variables(actual)));
        }
        // `C : Collection<T>` says what `T` is.
        for declared in self.kotlin.bases(variable).filter(|_| is_first) {
            self.unify(&self.kotlin.substitute(&declared, &self.bindings), actual, Bound::Upper);
        }
    }

    fn solution(&self, variable: Symbol) -> Option<Type<'p>> {
        let of = |bound| {
            self.bounds.iter().filter(move |it| it.0 == variable && it.1 == bound).map(|it| it.2.clone())
        };
        match of(Bound::Lower).next() {
            Some(_) => Some(self.kotlin.common(of(Bound::Lower))),
            None => of(Bound::Upper).min_by_key(Type::is_vague),
        }
    }

    fn solve(&self, subject: &Type<'p>, otherwise: &Type<'p>) -> Type<'p> {
        replace_variables(subject, &|it| self.solution(it).unwrap_or_else(|| otherwise.clone()))
    }
}
