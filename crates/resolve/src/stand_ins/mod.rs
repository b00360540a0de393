//! Where a value of one type is given for another, which in a structurally typed language is all that joins them.

mod comparison;

use crowfly_facts::{ArgumentKind, Expr, Kind};

use self::comparison::{Found, MAX_DEPTH};
use crate::context::Evaluator;
use crate::types::{Bindings, Site, Type};
use crate::{FileId, Symbol, narrow_context};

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
}
