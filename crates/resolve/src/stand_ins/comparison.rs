//! Taking two types apart, down to the pairs of classes that meet.

use crowfly_facts::{Kind, Namespaces};
use rustc_hash::FxHashSet;

use super::{Meeting, Party, StandIn, StandIns};
use crate::Symbol;
use crate::semantics::Assignable;
use crate::types::{Foreign, Type};

/// How far the comparison goes into type arguments, members and signatures.
pub(super) const MAX_DEPTH: usize = 4;

/// What the comparisons in one file have found.
#[derive(Default)]
pub(super) struct Found<'p> {
    pub(super) pairs: Vec<StandIn<'p>>,
    /// The pairs of classes whose members have been compared.
    opened: FxHashSet<(Symbol, Symbol)>,
    /// That of the comparison under way.
    meeting: Meeting,
}

impl Found<'_> {
    pub(super) fn as_meeting(&mut self, meeting: Meeting, compare: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.meeting, meeting);
        compare(self);
        self.meeting = outer;
    }
}

impl<'p> StandIns<'_, 'p> {
    pub(super) fn compare(&self, given: &Type<'p>, expected: &Type<'p>, depth: usize, found: &mut Found<'p>) {
        if depth == 0 || given == expected {
            return;
        }
        let expected = self.expand(expected);
        for given in self.expand(given).arms().iter().map(|it| self.expand(it)) {
            let compare = |arm: &Type<'p>, found: &mut Found<'p>| {
                self.nested(|| self.compare_arms(&given, arm, depth, found));
            };
            match &self.arms_that_take(&given, &expected)[..] {
                [only] => compare(only, found),
                // A literal's key means the member of every arm, as it would if it were written there.
                arms if self.object_literal(&given).is_some() => {
                    found.as_meeting(Meeting::Test, |found| arms.iter().for_each(|it| compare(it, found)));
                }
                arms => self.common_base(arms).iter().for_each(|it| compare(it, found)),
            }
        }
    }

    /// Takes intersections, tuples and spreads apart.
    fn compare_arms(&self, given: &Type<'p>, expected: &Type<'p>, depth: usize, found: &mut Found<'p>) {
        match (given, expected) {
            (_, Type::Intersection(parts)) => {
                parts.iter().for_each(|it| self.compare(given, it, depth, found))
            }
            (Type::Intersection(parts), _) => {
                let meeting = parts
                    .iter()
                    .find_map(|it| self.object_literal(it))
                    .map_or(found.meeting, Meeting::Spread);
                let fits = |it: &&Type<'p>| {
                    meeting != Meeting::Whole || self.assignable(it, expected) > Assignable::No
                };
                found.as_meeting(meeting, |found| {
                    parts.iter().filter(fits).for_each(|it| self.compare(it, expected, depth, found));
                });
            }
            (Type::Tuple(ours), Type::Tuple(theirs)) => {
                ours.iter()
                    .zip(theirs.iter())
                    .for_each(|(ours, theirs)| self.compare(ours, theirs, depth - 1, found));
            }
            (Type::Parameter(_), _) => self.compare(&self.apparent(given), expected, depth - 1, found),
            _ => {
                self.compare_plain(&self.apparent(given), expected, depth - 1, found);
                // What is spread before a literal's keys is its base.
                if let Some(literal) = self.object_literal(given) {
                    found.as_meeting(Meeting::Spread(literal), |found| {
                        self.bases(literal).for_each(|it| self.compare(&it, expected, depth - 1, found));
                    });
                }
            }
        }
    }

    fn arms_that_take(&self, given: &Type<'p>, expected: &Type<'p>) -> Vec<Type<'p>> {
        let arms = expected.arms().iter().filter(|it| !matches!(it, Type::Null | Type::Literal(..)));
        let mut arms = Vec::from_iter(arms.map(|it| self.expand(it)));
        if arms.len() > 1 {
            arms.retain(|it| self.conformance(given, it) > Assignable::No);
        }
        arms
    }

    fn common_base(&self, arms: &[Type<'p>]) -> Option<Type<'p>> {
        let [Type::Instance(first, _), ..] = *arms else { return None };
        let mro = self.mro(first);
        let mut bases = mro.ancestors.iter().map(|it| it.holder);
        let base = bases.find(|&base| arms.iter().all(|it| self.upcast(it, base).is_some()))?;
        Some(Type::Instance(base, self.upcast(&arms[0], base)?))
    }

    fn compare_plain(&self, given: &Type<'p>, expected: &Type<'p>, depth: usize, found: &mut Found<'p>) {
        match (self.party(given), self.party(expected)) {
            (Some(Party::Library(_)), Some(Party::Library(_))) | (None, _) | (_, None) => {}
            (Some(given), Some(expected)) if given == expected => {}
            (Some(given), Some(expected)) => {
                found.pairs.push(StandIn { given, expected, meeting: found.meeting })
            }
        }
        match (given, expected) {
            _ if found.meeting != Meeting::Whole => {}
            (Type::Instance(ours, _), Type::Instance(theirs, wanted)) => match self.upcast(given, *theirs) {
                Some(arguments) => {
                    arguments
                        .pairs(wanted)
                        .for_each(|(ours, theirs)| self.compare(ours, theirs, depth, found));
                }
                None => {
                    let is_structural = self.dialect.dynamic && self.is_ours(*ours) && self.is_ours(*theirs);
                    if is_structural && depth > 0 && found.opened.insert((*ours, *theirs)) {
                        self.compare_members(*ours, given, expected, depth, found);
                    }
                }
            },
            (Type::Function(_), Type::Function(wanted)) => {
                let results = [given, expected].map(|it| self.result_without_arguments(it));
                self.compare(&results[0], &results[1], depth, found);
                // Arguments go the other way, from the caller's type into the given function.
                for position in 0..wanted.first().map_or(0, |it| self.parameters(it).count()) {
                    let [ours, theirs] = [given, expected].map(|it| self.parameter_type_of(it, position));
                    self.compare(&theirs, &ours, depth, found);
                }
            }
            _ => {}
        }
    }

    fn compare_members(
        &self,
        class: Symbol,
        given: &Type<'p>,
        expected: &Type<'p>,
        depth: usize,
        found: &mut Found<'p>,
    ) {
        let mro = self.mro(class);
        let holders = mro.ancestors.iter().map(|it| it.holder).filter(|&it| self.is_ours(it));
        for name in holders.flat_map(|it| self.members_of(it)).map(|it| self.name(it)) {
            let wanted = self.member(expected, name, Namespaces::VALUE);
            if wanted.is_found() {
                let own = self.value_of(&self.member(given, name, Namespaces::VALUE));
                self.compare(&own, &self.value_of(&wanted), depth, found);
            }
        }
    }

    /// The object literal that has a type. Unlike a type literal's, its members have no written types.
    fn object_literal(&self, subject: &Type<'p>) -> Option<Symbol> {
        let Type::Instance(class, _) = *subject else { return None };
        let is_untyped = || {
            self.members_of(class)
                .all(|it| self.definition(it).kind != Kind::Field || self.definition(it).declared.is_none())
        };
        (self.definition(class).kind == Kind::Object && is_untyped()).then_some(class)
    }

    fn party(&self, subject: &Type<'p>) -> Option<Party<'p>> {
        match *subject {
            Type::Instance(class, _) if self.is_ours(class) => Some(Party::Ours(class)),
            Type::Foreign(Foreign { name, is_path: false, is_attribute: false, .. }) if !name.is_empty() => {
                Some(Party::Library(name))
            }
            _ => None,
        }
    }
}
