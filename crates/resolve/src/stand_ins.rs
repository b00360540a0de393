//! Where a value of one type is given for another, which in a structurally typed language is all that joins them.

use crowfly_facts::{ArgumentKind, Expr, Kind};

use crate::context::Evaluator;
use crate::types::{Foreign, Site, Type};
use crate::{FileId, Symbol, narrow_context};

/// How far the comparison goes into type arguments and results.
const MAX_DEPTH: usize = 3;

/// An instance of one type is passed, returned or assigned as another. At least one is the workspace's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct StandIn<'p> {
    /// The type of the value.
    pub given: Party<'p>,
    /// The type that is expected there.
    pub expected: Party<'p>,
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

impl<'p> StandIns<'_, 'p> {
    pub(crate) fn in_file(&self, file: FileId) -> Vec<StandIn<'p>> {
        let (facts, mut found) = (self.facts(file), Vec::new());
        let at = |id| Site { file, id };
        let mut compare = |value, expected: &dyn Fn() -> Type<'p>| {
            let pairs = self.ask(|| {
                let (given, mut pairs) = (self.value(at(value)), Vec::new());
                if !given.is_vague() {
                    self.compare(&given, &expected(), MAX_DEPTH, &mut pairs);
                }
                pairs
            });
            found.extend(pairs.into_iter().flatten());
        };
        for (id, expression) in facts.expressions() {
            match *expression {
                Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
                    if let Expr::Call { callee, .. } = *expression
                        && let Expr::Member { base, .. } = facts[callee]
                    {
                        compare(base, &|| self.semantics().expected_receiver(self, &self.value(at(callee))));
                    }
                    for (index, argument) in facts[arguments].iter().enumerate() {
                        if matches!(argument.kind, ArgumentKind::Positional | ArgumentKind::Named(_)) {
                            compare(argument.value, &|| self.argument_type(at(id), index));
                        }
                    }
                }
                // In `{ size: 1, ...options }` the key is a default for what is spread after it.
                Expr::Intersection(parts) => {
                    if let [spread @ .., literal] = &facts[parts]
                        && matches!(facts[*literal], Expr::Definition(it) if facts[it].value.is_none() && facts[it].kind == Kind::Object)
                    {
                        spread.iter().for_each(|&it| compare(*literal, &|| self.value(at(it))));
                    }
                }
                Expr::Assigned { target, value } => compare(value, &|| self.value(at(target))),
                _ => {}
            }
        }
        for (_, definition) in facts.definitions() {
            if let (Some(declared), Some(value)) = (definition.declared, definition.value) {
                compare(value, &|| self.annotation(at(declared)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn compare(&self, given: &Type<'p>, expected: &Type<'p>, depth: usize, found: &mut Vec<StandIn<'p>>) {
        let (given, expected) = (self.expand(given), self.expand(expected));
        // Of several arms, nothing says which one the value is meant for.
        let mut arms = expected.arms().iter().filter(|it| !matches!(it, Type::Null | Type::Literal(..)));
        let (Some(expected), None, Some(depth)) = (arms.next(), arms.next(), depth.checked_sub(1)) else {
            return;
        };
        for given in given.arms().iter().map(|it| self.apparent(it)) {
            let given = &given;
            match (given, expected) {
                (Type::Instance(given, ours), Type::Instance(expected, theirs)) if given == expected => {
                    ours.pairs(theirs)
                        .for_each(|(given, expected)| self.compare(given, expected, depth, found));
                }
                (Type::Function(_), Type::Function(_)) => {
                    let [given, expected] = [given, expected].map(|it| self.result_without_arguments(it));
                    self.compare(&given, &expected, depth, found);
                }
                _ => match (self.party(given), self.party(expected)) {
                    (Some(Party::Library(_)), Some(Party::Library(_))) | (None, _) | (_, None) => {}
                    (Some(given), Some(expected)) => found.push(StandIn { given, expected }),
                },
            }
        }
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
