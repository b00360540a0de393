//! Matching two types by their members and signatures.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Argument, Invocation, Signature, Type};

use super::{Inference, Priority};
use crate::typescript::semantics::calls::instantiated;
use crate::typescript::semantics::shapes::Property;

/// How many members deep two types are compared by structure.
const MAX_STRUCTURAL_DEPTH: usize = 4;

impl<'p> Inference<'_, 'p> {
    /// Matches each member of `actual`, as for an index signature.
    pub(super) fn learn_values(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
        let actual = self.expand(actual);
        if let Some(value) = self.index_type(&actual) {
            return self.learn(pattern, &value);
        }
        for name in self.property_names(&actual) {
            if let Property::Present(value) = self.property(&actual, name) {
                self.learn(pattern, &value);
            }
        }
    }

    /// Both are expanded, and neither is a union.
    pub(super) fn learn_shape(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
        match (pattern, actual) {
            (_, Type::Null | Type::Never) => {}
            (_, Type::Unknown | Type::Foreign(_) | Type::Variable(_)) => self.give_up(pattern),
            (Type::Class(ours), _) => self.learn(ours, &self.instance_of(actual)),
            (Type::Tuple(ours), _) => {
                for (position, part) in ours.iter().enumerate() {
                    self.learn(part, &self.element_at(actual, position, None));
                }
            }
            (Type::Function(wanted), _) => self.learn_function(wanted, actual),
            (Type::Instance(class, ours), _) => {
                // A literal's own keys may replace those of what it spreads.
                let has_own_keys = matches!(actual, Type::Instance(object, _)
                    if object != class && self.is_spreading(*object));
                if !has_own_keys && let Some(theirs) = self.upcast(actual, *class) {
                    return self.learn_arguments(ours, &self.complete(*class, &theirs));
                }
                // An expected type may be a base of the result.
                if let Type::Instance(base, theirs) = actual
                    && let Some(ours) = self.upcast(pattern, *base)
                {
                    return self.learn_arguments(&ours, &self.complete(*base, theirs));
                }
                // A type that comes up within itself, as fluent methods make it, has no more to say.
                let pair =
                    (*class, if let Type::Instance(theirs, _) = actual { Some(*theirs) } else { None });
                if self.comparing.len() >= MAX_STRUCTURAL_DEPTH {
                    self.give_up(pattern);
                } else if !self.comparing.contains(&pair) {
                    self.comparing.push(pair);
                    self.learn_members(pattern, actual);
                    self.comparing.pop();
                }
            }
            _ => {}
        }
    }

    fn is_spreading(&self, object: Symbol) -> bool {
        let definition = self.definition(object);
        definition.kind == Kind::Object && definition.members.is_some() && !definition.bases.is_empty()
    }

    fn learn_members(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
        let is_class =
            matches!(pattern, Type::Instance(class, _) if self.definition(*class).kind == Kind::Class);
        let lacks = |name: &&'p str| matches!(self.property(actual, name), Property::Absent);
        // A literal may get the rest from a spread, or as the children of an element.
        let is_literal = matches!(actual, Type::Instance(object, _) if self.definition(*object).kind == Kind::Object && self.mapping_of(*object).is_none());
        if self.is_primitive(actual)
            || (is_class || !is_literal) && self.required_names(pattern).iter().any(lacks)
        {
            return;
        }
        // A literal's members go in the order that they are written, as later lambdas may need earlier ones.
        let names = match actual {
            Type::Function(_) | Type::Tuple(_) => self.required_names(pattern),
            _ if is_literal => self.property_names(actual),
            Type::Instance(class, _) if self.is_builtin(*class) => self.required_names(pattern),
            _ => std::cmp::min_by_key(self.property_names(pattern), self.property_names(actual), |it| {
                (it.is_empty(), it.len())
            }),
        };
        // Each method of a named type leads to as many more, so only the outermost are compared.
        let compares_methods = self.comparing.len() <= 2;
        for name in names {
            let Property::Present(wanted) = self.property(pattern, name) else { continue };
            let is_method = matches!(wanted, Type::Function(_));
            if wanted.has_variables()
                && (!is_method || is_literal || compares_methods && self.leaves_open(&wanted))
                && let Property::Present(given) = self.property(actual, name)
            {
                self.learn(&wanted, &given);
            }
        }
        let is_anonymous = match actual {
            Type::Instance(object, _) => self.definition(*object).kind == Kind::Object,
            _ => {
                matches!(actual, Type::Intersection(parts) if parts.iter().all(|it| matches!(it, Type::Instance(object, _) if self.name(*object).is_empty())))
            }
        };
        // Only the types of literals have an implicit index signature.
        if let Some(value) = self.index_type(pattern)
            && (is_anonymous || self.index_type(actual).is_some())
        {
            self.learn_values(&value, actual);
        }
        for invocation in [Invocation::Call, Invocation::New].into_iter().filter(|_| !is_class) {
            self.learn_function(&self.signatures_of(pattern, invocation), actual);
        }
    }

    /// Of several signatures, the last is the most general.
    fn learn_function(&mut self, wanted: &[Signature<'p>], actual: &Type<'p>) {
        let Some(wanted) = wanted.last() else { return };
        let mut given = self.signatures_of(actual, Invocation::Call);
        if given.is_empty() {
            given = self.signatures_of(actual, Invocation::New);
        }
        let Some(given) = given.last() else { return };
        self.learn_parameters(wanted, given);
        if self.horizon.is_some_and(|it| it.is_before(self, given.symbol)) {
            return;
        }
        let is_guarded = self.may_guard(wanted.symbol) && self.may_guard(given.symbol);
        let returned = self
            .guarded(wanted)
            .filter(|_| is_guarded)
            .unwrap_or_else(|| self.return_type(wanted, &wanted.bindings));
        if !returned.has_variables() {
            return;
        }
        let given = instantiated(self, given, || {
            Argument::positional(
                self.parameters(wanted).map(|it| self.solve(&self.parameter_type(it, &wanted.bindings))),
            )
        });
        let result = if is_guarded { self.guarded(&given) } else { None };
        self.learn(&returned, &result.unwrap_or_else(|| self.plain_result(&given)));
    }

    fn learn_parameters(&mut self, wanted: &Signature<'p>, given: &Signature<'p>) {
        let bindings = self.complete(given.symbol, &given.bindings);
        let is_generic = bindings != given.bindings;
        let cx = self.cx;
        let declared = |parameter| cx.forget_variables(&cx.parameter_type(parameter, &bindings));
        let priority = if is_generic { Priority::Expected } else { Priority::Parameter };
        for (position, parameter) in self.parameters(wanted).enumerate() {
            let pattern = self.whole_parameter_type(parameter, &wanted.bindings);
            if !pattern.has_variables() {
                continue;
            }
            let rest: Vec<Symbol> = self.parameters(given).skip(position).collect();
            let is_variadic = |it: &Symbol| cx.has_flag(*it, Flags::VARIADIC);
            let actual = match (is_variadic(&parameter), &rest[..]) {
                (true, [only]) if is_variadic(only) => {
                    cx.forget_variables(&cx.whole_parameter_type(*only, &bindings))
                }
                (true, _) => Type::tuple(rest.iter().map(|&it| declared(it))),
                (false, [first, ..]) if cx.definition(*first).declared.is_some() => declared(*first),
                (false, _) => continue,
            };
            if !(is_generic && actual == Type::Unknown) {
                self.at(priority, |this| this.learn(&pattern, &actual));
            }
        }
    }
}
