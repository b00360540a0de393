//! Where a value of one type is given for another, which in a structurally typed language is all that joins them.

use crowfly_facts::{ArgumentKind, Expr, Kind, Namespaces};
use rustc_hash::FxHashSet;

use crate::context::Evaluator;
use crate::semantics::Assignable;
use crate::types::{Bindings, Foreign, Site, Type};
use crate::{FileId, Symbol, narrow_context};

/// How far the comparison goes into type arguments, members and signatures.
const MAX_DEPTH: usize = 4;

/// An instance of one type is passed, returned or assigned as another. At least one is the workspace's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct StandIn<'p> {
    /// The type of the value.
    pub given: Party<'p>,
    /// The type that is expected there.
    pub expected: Party<'p>,
    /// How the two come together.
    pub meeting: Meeting,
}

/// How the types of a [`StandIn`] come together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Meeting {
    /// The one must have all that the other requires.
    #[default]
    Whole,
    /// The one is spread into this literal, whose own keys hide its members.
    Spread(Symbol),
    /// The one is tested against the other, and need not pass: as one arm of a union, or as the pattern in
    /// `Extract<Event, { kind: "sent" }>`.
    Test,
}

/// One of the types of a [`StandIn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Party<'p> {
    /// A type of the workspace.
    Ours(Symbol),
    /// The name of a library's type that has no facts.
    Library(&'p str),
}

pub(crate) struct StandIns<'e, 'p> {
    pub(crate) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(StandIns: Evaluator);

/// What the comparisons in one file have found.
#[derive(Default)]
struct Found<'p> {
    pairs: Vec<StandIn<'p>>,
    /// The pairs of classes whose members have been compared.
    opened: FxHashSet<(Symbol, Symbol)>,
    /// That of the comparison under way.
    meeting: Meeting,
}

impl Found<'_> {
    fn as_meeting(&mut self, meeting: Meeting, compare: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.meeting, meeting);
        compare(self);
        self.meeting = outer;
    }
}

impl<'p> StandIns<'_, 'p> {
    pub(crate) fn in_file(&self, file: FileId) -> Vec<StandIn<'p>> {
        let (facts, mut found) = (self.facts(file), Found::default());
        let at = |id| Site { file, id };
        for (id, expression) in facts.expressions() {
            match *expression {
                Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
                    if let Expr::Call { callee, .. } = *expression
                        && let Expr::Member { base, .. } = facts[callee]
                    {
                        let receiver = || self.semantics().expected_receiver(self, &self.value(at(callee)));
                        self.give(at(base), receiver, &mut found);
                    }
                    for (index, argument) in facts[arguments].iter().enumerate() {
                        if matches!(argument.kind, ArgumentKind::Positional | ArgumentKind::Named(_)) {
                            self.give(at(argument.value), || self.argument_type(at(id), index), &mut found);
                        }
                    }
                }
                // In `{ size: 1, ...options }` the key is a default for what is spread after it.
                Expr::Intersection(parts) => {
                    if let [spread @ .., literal] = &facts[parts]
                        && matches!(facts[*literal], Expr::Definition(it) if facts[it].value.is_none() && facts[it].kind == Kind::Object)
                    {
                        spread
                            .iter()
                            .for_each(|&it| self.give(at(*literal), || self.value(at(it)), &mut found));
                    }
                }
                Expr::Assigned { target, value } => {
                    self.give(at(value), || self.value(at(target)), &mut found)
                }
                Expr::Apply { base, .. } => {
                    self.ask(|| {
                        let Some(generic) = self.meaning(at(base)).first() else { return };
                        let arguments = self.bind_arguments(generic, at(id));
                        arguments.iter().for_each(|(parameter, it)| self.bind(*parameter, it, &mut found));
                        if let Some(declared) = self.definition(generic).declared {
                            self.test(generic.site(declared), &arguments, &mut found);
                        }
                    });
                }
                Expr::Conditional(_) => _ = self.ask(|| self.test(at(id), &Bindings::default(), &mut found)),
                _ => {}
            }
        }
        for (id, definition) in facts.definitions() {
            let Some(declared) = definition.declared.map(at) else { continue };
            if definition.kind == Kind::TypeParameter {
                self.ask(|| self.bind(Symbol { file, id }, &self.annotation(declared), &mut found));
            } else if let Some(value) = definition.value {
                self.give(at(value), || self.annotation(declared), &mut found);
            }
        }
        found.pairs.sort_unstable();
        found.pairs.dedup();
        found.pairs
    }

    fn give(&self, value: Site, expected: impl FnOnce() -> Type<'p>, found: &mut Found<'p>) {
        self.ask(|| {
            let given = self.value(value);
            if !given.is_vague() {
                self.compare(&given, &expected(), MAX_DEPTH, found);
            }
        });
    }

    /// A type argument, or a default, stands in for its parameter's bounds.
    fn bind(&self, parameter: Symbol, argument: &Type<'p>, found: &mut Found<'p>) {
        self.bases(parameter).for_each(|bound| self.compare(argument, &bound, MAX_DEPTH, found));
    }

    /// A type literal that is the pattern of a conditional type names members of the type that is tested.
    fn test(&self, conditional: Site, bindings: &Bindings<'p>, found: &mut Found<'p>) {
        let Expr::Conditional(parts) = self.expression(conditional) else { return };
        let [tested, pattern, ..] = self.facts(conditional.file)[parts] else { return };
        let [tested, pattern] =
            [tested, pattern].map(|it| self.substitute(&self.annotation(conditional.with(it)), bindings));
        if matches!(pattern, Type::Instance(class, _) if self.definition(class).kind == Kind::Object) {
            found.as_meeting(Meeting::Test, |found| self.compare(&tested, &pattern, MAX_DEPTH, found));
        }
    }

    fn compare(&self, given: &Type<'p>, expected: &Type<'p>, depth: usize, found: &mut Found<'p>) {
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
                arms if self.literal(&given).is_some() => {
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
                let meeting =
                    parts.iter().find_map(|it| self.literal(it)).map_or(found.meeting, Meeting::Spread);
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
                if let Some(literal) = self.literal(given) {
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
    fn literal(&self, subject: &Type<'p>) -> Option<Symbol> {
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
