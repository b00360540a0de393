//! Whether two declarations that must agree still do.

use crowfly_facts::Flags;
use crowfly_resolve::semantics::{Assignable, Slot};

use super::contract::{Contract, Misfit, Parameter};
use super::declared::Declared;
use super::{Checker, Finding, Reason};

/// One declaration in both trees.
#[derive(Clone, Copy)]
pub(super) struct Versions<'c> {
    pub(super) was: &'c Contract,
    pub(super) is: &'c Contract,
}

/// One type of a declaration in both trees.
#[derive(Clone, Copy)]
struct Types<'c> {
    was: Option<&'c Declared>,
    is: &'c Declared,
}

impl<'c> Versions<'c> {
    fn parameter(self, position: usize) -> Types<'c> {
        let was = self.was.parameters().get(position).map(|it| &it.declared);
        Types { was, is: &self.is.parameters()[position].declared }
    }

    fn result(self) -> Types<'c> {
        Types { was: Some(&self.was.result), is: &self.is.result }
    }
}

impl Types<'_> {
    fn has_changed(self) -> bool {
        self.was != Some(self.is)
    }
}

impl Checker<'_, '_> {
    /// Whether `ours` can stand for `base`: as its override, its definition or a function that is passed as it.
    pub(super) fn matches(&self, ours: Versions<'_>, base: Versions<'_>) -> Finding {
        let fitting = self.after.resolver.fitting();
        let is_dynamic = fitting.dialect(ours.is.result.symbol.file).dynamic;
        if ours.is.parameters.is_some() != base.is.parameters.is_some() {
            return Finding::unsure(Reason::Signature);
        }
        let mut finding =
            if is_dynamic { takes_calls_of(ours, base) } else { has_shape_of(ours.is, base.is) };
        let is_plain = |it: &&Parameter| !is_dynamic || !it.flags.contains(Flags::VARIADIC);
        let count = |it: &Contract| it.parameters().iter().take_while(is_plain).count();
        for position in 0..count(ours.is).min(count(base.is)) {
            let (ours, base) = (ours.parameter(position), base.parameter(position));
            let fits = self.agree(ours, base, || match is_dynamic {
                // Some languages let a method's parameter be narrower than its base's.
                true => match fitting.passes(base.is.operand(), ours.is.operand()) {
                    Assignable::No => {
                        fitting.passes(ours.is.operand(), base.is.operand()).min(Assignable::Maybe)
                    }
                    answer => answer,
                },
                false => fitting.is_identical(ours.is.operand(), base.is.operand()),
            });
            finding = finding.or_worse(Finding::of(fits, Reason::Signature));
        }
        let result = || fitting.may_return(ours.is.result.operand(), base.is.result.operand());
        let fits = match self.agree(ours.result(), base.result(), result) {
            // An inferred result may be anything.
            _ if ours.is.result.arms.is_empty() && base.result().has_changed() => Assignable::Maybe,
            Assignable::No => result().min(Assignable::Maybe).min(Assignable::maybe_when(
                !ours.is.result.differs_by_pointer(&base.is.result)
                    && fitting.dialect(base.is.result.symbol.file).overloads_are_symbols,
            )),
            answer => answer,
        };
        finding = finding.or_worse(Finding::of(fits, Reason::Signature));
        if ours.is.modifiers != base.is.modifiers
            && (ours.was.modifiers != ours.is.modifiers || base.was.modifiers != base.is.modifiers)
        {
            finding = finding.or_worse(Finding::unsure(Reason::Signature));
        }
        finding
    }

    /// Whether two types agree, where the resolver's answer is `resolved`.
    fn agree(&self, ours: Types<'_>, base: Types<'_>, resolved: impl Fn() -> Assignable) -> Assignable {
        let is_untyped = ours.is.arms.is_empty() || base.is.arms.is_empty();
        if ours.is == base.is || is_untyped || !ours.has_changed() && !base.has_changed() {
            return Assignable::Yes;
        }
        let is_static = !self.after.resolver.fitting().dialect(ours.is.symbol.file).dynamic;
        // Two that were written alike, of which just one was rewritten.
        let has_parted = ours.was == base.was && ours.has_changed() != base.has_changed();
        match resolved() {
            Assignable::No => Assignable::No,
            _ if is_static && ours.is.differs_by_pointer(base.is) => Assignable::No,
            Assignable::Yes if ours.is.marks == base.is.marks => Assignable::Yes,
            _ if is_static && has_parted => Assignable::No,
            _ => Assignable::Maybe,
        }
    }
}

fn has_shape_of(ours: &Contract, base: &Contract) -> Finding {
    let shape =
        |it: &Contract| Vec::from_iter(it.parameters().iter().map(|it| it.flags & Flags::BY_REFERENCE));
    Finding::of(Assignable::when(shape(ours) == shape(base)), Reason::Signature)
}

/// Where types are dynamic, an override need only take the calls that its base takes.
fn takes_calls_of(ours: Versions<'_>, base: Versions<'_>) -> Finding {
    let misfit = |ours: &Contract, base: &Contract| {
        let listed =
            base.parameters().iter().enumerate().filter(|(_, it)| !it.flags.contains(Flags::VARIADIC));
        let slots: Vec<Option<Slot>> = listed
            .map(|(position, it)| {
                Some(if it.flags.contains(Flags::KEYWORD) {
                    Slot::Name(&it.name)
                } else {
                    Slot::Position(position)
                })
            })
            .collect();
        ours.bind(&slots).err()
    };
    let count = |it: &Contract| it.parameters().len();
    let has_moved = |position| {
        let successor = base.is.successor(base.was, position);
        successor.is_some_and(|it| it != position)
            && ours.is.parameters().get(position) == ours.was.parameters().get(position)
            && ours.is.parameters().get(position).is_some_and(|it| !it.flags.contains(Flags::VARIADIC))
    };
    let moved: Vec<usize> = (0..count(base.was)).filter(|&it| has_moved(it)).collect();
    let is_named_alike = |&it: &usize| ours.is.parameters()[it].name == base.was.parameters()[it].name;
    match (misfit(ours.was, base.was), misfit(ours.is, base.is)) {
        (None | Some(Misfit::Surplus), Some(Misfit::Missing)) => Finding::to_edit(Reason::Signature),
        _ if moved.iter().any(is_named_alike) => Finding::to_edit(Reason::Signature),
        _ if !moved.is_empty() => Finding::unsure(Reason::Signature),
        (None, Some(Misfit::Surplus)) => Finding::unsure(Reason::IgnoresParameter),
        (None, Some(_)) => Finding::to_edit(Reason::Signature),
        (Some(Misfit::Missing | Misfit::Keyword), Some(_)) => Finding::unsure(Reason::Signature),
        _ => Finding::done(Reason::Signature),
    }
}
