//! TypeScript's "Type Argument Inference": matching a *pattern*, which has variables, against an actual type.
//!
//! Each match of a variable gives it a *candidate*. It becomes the union of its candidates of the best priority.

use std::ops::Deref;

use crowfly_facts::{Expr, Flags, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{
    Argument, Bindings, Invocation, Signature, Site, Type, Types, replace_variables,
};

use rustc_hash::FxHashMap;

use super::calls::instantiated;
use super::context::Horizon;
use super::mapped::Mapping;
use super::operators::Operators;
use super::sequences::split_by_template;
use super::shapes::Property;

/// How many members deep two types are compared by structure.
const MAX_STRUCTURAL_DEPTH: usize = 4;
/// How many pairs of types one inference looks at.
const MAX_PAIRS: usize = 1000;

/// Where a candidate comes from, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Priority {
    /// A value.
    Direct,
    /// The type that a callback declares for its parameter.
    Parameter,
    /// A branch of a conditional type, a mapped type, or a value that says little, such as `[]`.
    Indirect,
    /// The type that the call's result should have.
    Expected,
    /// Nowhere: something that could not be followed may have given one.
    Unseen,
}

pub(super) struct Inference<'e, 'p> {
    cx: Operators<'e, 'p>,
    /// The bindings that the variables' defaults and bounds are read with.
    context: Bindings<'p>,
    candidates: Vec<(Symbol, Priority, Type<'p>)>,
    pub(super) horizon: Option<Horizon>,
    priority: Priority,
    /// The pairs that are being compared by structure.
    comparing: Vec<(Symbol, Option<Symbol>)>,
    /// The pairs that have been looked at, and whether each gave a candidate.
    visited: FxHashMap<(Type<'p>, Type<'p>, Priority), bool>,
    /// Counts the times that a variable was matched.
    matches: usize,
}

impl<'e, 'p> Deref for Inference<'e, 'p> {
    type Target = Operators<'e, 'p>;

    fn deref(&self) -> &Self::Target {
        &self.cx
    }
}

impl<'e, 'p> Inference<'e, 'p> {
    pub(super) fn new(cx: &'e Types<'e, 'p>, context: Bindings<'p>) -> Self {
        let (candidates, comparing, visited) = Default::default();
        let cx = Operators { cx };
        Self {
            cx,
            context,
            candidates,
            horizon: None,
            priority: Priority::Direct,
            comparing,
            visited,
            matches: 0,
        }
    }

    /// Replaces the variables in `subject` by what was inferred, else by their defaults or bounds.
    pub(super) fn solve(&self, subject: &Type<'p>) -> Type<'p> {
        self.solve_without(subject, &[])
    }

    /// A default or bound may mention other variables, but none of those that are `waiting` for it.
    fn solve_without(&self, subject: &Type<'p>, waiting: &[Symbol]) -> Type<'p> {
        replace_variables(subject, &|variable| {
            let unspecified = || match waiting.contains(&variable) {
                true => Type::Unknown,
                false => self.solve_without(
                    &self.unspecified(variable, &self.context),
                    &[waiting, &[variable]].concat(),
                ),
            };
            match self.best(variable) {
                None => unspecified(),
                Some(Priority::Unseen)
                    if self.definition(variable).declared.is_none()
                        && !self.unspecified(variable, &self.context).has_variables() =>
                {
                    Type::Unknown
                }
                Some(Priority::Unseen) => Type::union([unspecified(), Type::Unknown]),
                Some(best) => {
                    let own = self.candidates.iter().filter(|it| (it.0, it.1) == (variable, best));
                    Type::union(own.map(|it| it.2.clone()))
                }
            }
        })
    }

    fn best(&self, variable: Symbol) -> Option<Priority> {
        self.candidates.iter().filter(|it| it.0 == variable).map(|it| it.1).min()
    }

    /// Whether a type has a variable that no argument has settled.
    pub(super) fn leaves_open(&self, subject: &Type<'p>) -> bool {
        let is_open = |variable| self.best(variable).is_none_or(|it| it > Priority::Indirect);
        subject.any(&mut |inner| matches!(inner, Type::Variable(it) if is_open(*it)))
    }

    /// Runs `step` with no better priority than this.
    pub(super) fn at(&mut self, priority: Priority, step: impl FnOnce(&mut Self)) {
        let outer = self.priority;
        self.priority = outer.max(priority);
        step(self);
        self.priority = outer;
    }

    /// Learns about the variables in `pattern` from a value of type `actual` being given as it.
    pub(super) fn learn(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
        if !pattern.has_variables() {
            return;
        }
        if let Type::Variable(variable) = pattern {
            return self.add(*variable, actual);
        }
        let (cx, before, pair) = (self.cx, self.matches, (pattern.clone(), actual.clone(), self.priority));
        if let Some(&is_match) = self.visited.get(&pair) {
            self.matches += usize::from(is_match);
            return;
        }
        if self.visited.len() >= MAX_PAIRS {
            return self.give_up(pattern);
        }
        self.visited.insert(pair.clone(), false);
        if cx.nested(|| self.step(pattern, actual)).is_none() {
            self.give_up(pattern);
        }
        self.visited.insert(pair, self.matches > before);
    }

    fn give_up(&mut self, pattern: &Type<'p>) {
        pattern.any(&mut |inner| {
            if let Type::Variable(variable) = *inner
                && self.best(variable).is_none()
                && (self.priority < Priority::Expected || self.definition(variable).declared.is_none())
            {
                self.candidates.push((variable, Priority::Unseen, Type::Unknown));
            }
            false
        });
    }

    fn add(&mut self, variable: Symbol, actual: &Type<'p>) {
        let says_little = match actual {
            _ if self.horizon.is_some_and(|it| it.hides(self, actual)) => return,
            Type::Unknown => return self.give_up(&Type::Variable(variable)),
            Type::Null | Type::Never | Type::Variable(_) => true,
            Type::Instance(object, _) if self.definition(*object).kind == Kind::Object => {
                self.definition(*object).members.is_none() && self.definition(*object).bases.is_empty()
            }
            _ => *actual == self.array_of(Type::Unknown),
        };
        let priority = if says_little { self.priority.max(Priority::Indirect) } else { self.priority };
        // A class that is passed as a value has variables of its own.
        let actual =
            if matches!(actual, Type::Class(_)) { self.forget_variables(actual) } else { actual.clone() };
        self.candidates.push((variable, priority, actual));
        self.matches += 1;
    }

    fn step(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
        match pattern {
            Type::Alias(..) if self.is_utility(pattern, "NoInfer") => {}
            Type::Alias(alias, ours) => {
                match self.unfold(actual, |it| matches!(it, Type::Alias(same, _) if same == alias)) {
                    Type::Alias(_, theirs) => self.learn_arguments(ours, &self.complete(*alias, &theirs)),
                    _ => self.learn(&self.expand_once(pattern).unwrap_or(Type::Unknown), actual),
                }
            }
            Type::Deferred(site, bindings) => self.learn_operator(pattern, *site, bindings, actual),
            Type::Union(arms) => self.learn_union(arms, actual),
            Type::Intersection(parts) => parts.iter().for_each(|part| self.learn(part, actual)),
            _ => self.expand(actual).arms().iter().for_each(|arm| self.learn_shape(pattern, arm)),
        }
    }

    fn learn_arguments(&mut self, ours: &Bindings<'p>, theirs: &Bindings<'p>) {
        theirs.pairs(ours).for_each(|(actual, pattern)| self.learn(pattern, actual));
    }

    /// In `Promise<T> | T`, the bare variable takes only what the other arms do not match.
    fn learn_union(&mut self, arms: &[Type<'p>], actual: &Type<'p>) {
        let (bare, shaped): (Vec<_>, Vec<_>) = arms.iter().partition(|arm| matches!(arm, Type::Variable(_)));
        let (open, fixed): (Vec<_>, Vec<_>) = shaped.into_iter().partition(|arm| arm.has_variables());
        let fixed = self.expand(&Type::union(fixed.into_iter().cloned()));
        let whole = self.expand(actual);
        let mut left = Vec::new();
        for arm in whole.arms() {
            if fixed.arms().contains(arm)
                || matches!(arm, Type::Literal(..)) && fixed.arms().contains(&self.apparent(arm))
            {
                continue;
            }
            let before = self.matches;
            let given = if matches!(whole, Type::Union(_)) { arm } else { actual };
            let alike: Vec<&Type> =
                open.iter().copied().filter(|pattern| self.is_same_kind(pattern, arm)).collect();
            (if alike.is_empty() { &open } else { &alike })
                .iter()
                .for_each(|pattern| self.learn(pattern, given));
            if self.matches == before && alike.is_empty() {
                left.push(arm.clone());
            }
        }
        match bare.first() {
            Some(variable) if left == whole.arms() => self.learn(variable, actual),
            Some(variable) => left.iter().for_each(|arm| self.learn(variable, arm)),
            None => {}
        }
    }

    fn is_same_kind(&self, pattern: &Type<'p>, actual: &Type<'p>) -> bool {
        match self.unfold(pattern, |it| matches!(it, Type::Deferred(..))) {
            Type::Instance(class, _) => self.upcast(actual, class).is_some(),
            pattern => matches!((pattern, actual), (Type::Function(_), Type::Function(_))),
        }
    }

    fn learn_operator(&mut self, pattern: &Type<'p>, site: Site, bindings: &Bindings<'p>, actual: &Type<'p>) {
        if let Some(variadic) = self.variadic(pattern) {
            match self.expand(actual) {
                Type::Tuple(parts) => {
                    variadic
                        .pairs(&parts)
                        .iter()
                        .flatten()
                        .for_each(|(ours, theirs)| self.learn(ours, theirs));
                }
                list => {
                    let element = self.element(&list);
                    variadic.before.iter().chain(&variadic.after).for_each(|it| self.learn(it, &element));
                    self.learn(&variadic.rest, &list);
                }
            }
        } else if let Some(parts) = self.template(pattern) {
            let Type::Literal(_, text) = self.expand(actual) else { return self.give_up(pattern) };
            for (part, text) in parts.iter().zip(split_by_template(&parts, text).unwrap_or_default()) {
                self.learn(part, &self.key_type(text));
            }
        } else if let Some(mapping) = self.mapping_at(site)
            && self.learn_mapping(mapping, bindings, actual)
        {
        } else if let Some(applied) = self.expand_once(pattern) {
            match self.expression(site) {
                Expr::Conditional(_) => {
                    self.at(Priority::Indirect, |this| {
                        applied.arms().iter().for_each(|it| this.learn(it, actual))
                    });
                }
                _ => self.learn(&applied, actual),
            }
        }
    }

    /// Says whether the mapping's keys are a variable's, so that it cannot be applied yet.
    fn learn_mapping(&mut self, mapping: Mapping, bindings: &Bindings<'p>, actual: &Type<'p>) -> bool {
        if let Some(listed) = mapping.listed
            && let variable @ Type::Variable(_) = self.expand(&self.operand(listed, bindings))
        {
            if !self.horizon.is_some_and(|it| it.hides(self, actual)) {
                let reversed = self.reversed(mapping, bindings, actual);
                self.at(Priority::Indirect, |this| this.learn(&variable, &reversed));
            }
            return true;
        }
        let keys @ Type::Variable(_) = self.operand(mapping.keys, bindings) else { return false };
        self.at(Priority::Indirect, |this| this.learn(&keys, &this.keys_of(actual)));
        match mapping.source {
            Some(source) => {
                self.at(Priority::Indirect, |this| this.learn(&this.operand(source, bindings), actual))
            }
            None => self.learn_values(&self.operand(mapping.value, bindings), actual),
        }
        true
    }

    /// Matches each member of `actual`, as for an index signature.
    fn learn_values(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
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
    fn learn_shape(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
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
                if let Some(theirs) = self.upcast(actual, *class) {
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
