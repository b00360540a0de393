//! TypeScript's "Type Argument Inference": matching a *pattern*, which has variables, against an actual type.
//!
//! Each match of a variable gives it a *candidate*. It becomes the union of its candidates of the best priority.

mod patterns;
mod structure;

use crowfly_facts::Kind;
use crowfly_resolve::semantics::{Bindings, Type, Types, replace_variables};
use crowfly_resolve::{Symbol, narrow_context};
use rustc_hash::FxHashMap;

use super::context::Horizon;
use super::operators::Operators;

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

narrow_context!(Inference: Operators);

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
}
