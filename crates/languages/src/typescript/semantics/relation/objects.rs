//! Comparing objects by their members, and functions by their signatures.

use crowfly_facts::{Expr, Flags, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Bindings, Invocation, Signature, Type};

use super::Relation;
use crate::typescript::semantics::shapes::Property;
use crate::typescript::{CALL_SIGNATURE, CONSTRUCTOR};

impl<'p> Relation<'_, 'p> {
    /// A part of an intersection is no weak type by itself.
    pub(super) fn to_part(self, source: &Type<'p>, part: &Type<'p>) -> Assignable {
        match self.expand(part) {
            Type::Unknown => Assignable::Yes,
            object @ Type::Instance(class, _) if !self.is_builtin(class) => {
                let required = if self.is_partial { Vec::new() } else { self.required_names(part) };
                self.to_members(source, &object, &required)
            }
            _ => self.relate(source, part),
        }
    }

    pub(super) fn to_object(
        self,
        source: &Type<'p>,
        target: &Type<'p>,
        class: Symbol,
        wanted: &Bindings<'p>,
    ) -> Assignable {
        if Some(class) == self.builtin_class(self.dialect.root_class) {
            return Assignable::Yes;
        }
        if Some(class) == self.builtin_class(self.dialect.function_class) {
            return self.to_function(source, &[]);
        }
        if self.definition(class).kind == Kind::Enum {
            return match source {
                Type::Instance(ours, _) if *ours == class => Assignable::Yes,
                _ => Assignable::maybe_when(self.is_primitive(source)),
            };
        }
        if self.mapping_of(class).is_none()
            && !self.name(class).is_empty()
            && let Some(given) = self.upcast(source, class)
        {
            return Assignable::of_all(given.pairs(wanted).map(
                |(ours, theirs)| match self.is_builtin(class) {
                    true => self.inner(ours, theirs),
                    false => self.either_way(ours, theirs),
                },
            ));
        }
        let required = if self.is_partial { Vec::new() } else { self.required_names(target) };
        if required.is_empty() && self.misses_weak_type(source, target, class) {
            return Assignable::No;
        }
        self.to_members(source, target, &required)
    }

    /// "Weak Type Detection": a type whose members are all optional needs one of them.
    fn misses_weak_type(self, source: &Type<'p>, target: &Type<'p>, class: Symbol) -> bool {
        let names = self.property_names(target);
        let is_empty = matches!(source, Type::Instance(..)) && self.property_names(source).is_empty();
        !names.is_empty()
            && !is_empty
            && self.is_closed(class)
            && matches!(self.property(target, CALL_SIGNATURE), Property::Absent)
            && names.iter().all(|name| matches!(self.property(source, name), Property::Absent))
    }

    fn to_members(self, source: &Type<'p>, target: &Type<'p>, required: &[&'p str]) -> Assignable {
        let presence = Assignable::of_all(required.iter().map(|name| match self.property(source, name) {
            Property::Present(_) => Assignable::Yes,
            Property::Absent => Assignable::No,
            Property::Unknown => Assignable::Maybe,
        }));
        if presence == Assignable::No {
            return presence;
        }
        for (name, invocation) in [(CALL_SIGNATURE, Invocation::Call), (CONSTRUCTOR, Invocation::New)] {
            let is_declared = matches!(target, Type::Instance(class, _) if self.definition(*class).kind != Kind::Class)
                && matches!(self.property(target, name), Property::Present(Type::Function(_)));
            if is_declared
                && self.to_function(source, &self.signatures_of(target, invocation)) == Assignable::No
            {
                return Assignable::No;
            }
        }
        let index = self.index_type(target);
        if index.is_some() && self.is_primitive(source) {
            return Assignable::No;
        }
        let is_data = |it: &Type<'p>| matches!(it, Type::Instance(class, _) if !self.is_builtin(*class));
        let names = match index {
            Some(_) if is_data(source) => self.property_names(source),
            _ => self.property_names(target),
        };
        let members = names.into_iter().map(|name| {
            let Property::Present(ours) = self.property(source, name) else { return Assignable::Yes };
            match self.property(target, name) {
                // Methods seldom tell types apart, and there are many.
                Property::Present(Type::Function(_)) => self.inner_function(&ours),
                Property::Present(theirs) => self.inner(&ours, &theirs),
                _ => Assignable::Yes,
            }
        });
        presence.min(Assignable::of_all(members))
    }

    fn inner_function(self, source: &Type<'p>) -> Assignable {
        self.builtin_class(self.dialect.function_class).map_or(Assignable::Maybe, |class| {
            self.inner(source, &Type::Instance(class, Bindings::default()))
        })
    }

    pub(super) fn to_function(self, source: &Type<'p>, wanted: &[Signature<'p>]) -> Assignable {
        let mut given = self.signatures_of(source, Invocation::Call);
        if given.is_empty() {
            given = self.signatures_of(source, Invocation::New);
        }
        let is_function_class = matches!(source, Type::Instance(class, _) if Some(*class) == self.builtin_class(self.dialect.function_class));
        match wanted.last() {
            None if is_function_class => Assignable::Yes,
            _ if given.is_empty() => {
                Assignable::maybe_when(matches!(self.property(source, CALL_SIGNATURE), Property::Unknown))
            }
            None => Assignable::Yes,
            Some(wanted) => Assignable::of_best(given.iter().map(|it| self.to_signature(it, wanted))),
        }
    }

    fn to_signature(self, given: &Signature<'p>, wanted: &Signature<'p>) -> Assignable {
        let is_guard = |it: &Signature| self.has_flag(it.symbol, Flags::TYPE_GUARD);
        let needed =
            self.parameters(given).filter(|&it| !self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
        let is_short =
            needed.count().checked_sub(1).is_some_and(|last| self.parameter_at(wanted, last).is_none());
        if is_short
            || is_guard(wanted)
                && !(if self.is_argument { self.may_guard(given.symbol) } else { self.guards(given) })
        {
            return Assignable::No;
        }
        if let (Some(ours), Some(theirs)) = (self.tested_type(given), self.tested_type(wanted)) {
            // `(<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2` asks whether `A` is `B`.
            let mutual = self.relate(&ours, &theirs).min(self.relate(&theirs, &ours));
            return if ours == theirs { mutual } else { mutual.min(Assignable::Maybe) };
        }
        let is_written = self.definition(given.symbol).declared.is_some();
        if is_guard(given)
            || is_guard(wanted)
            || self.is_argument && !is_written
            || !self.type_parameters(given.symbol).is_empty()
        {
            return Assignable::Yes;
        }
        match self.expand(&self.plain_result(wanted)) {
            Type::Null | Type::Unknown => Assignable::Yes,
            result => self.inner(&self.plain_result(given), &result),
        }
    }

    /// The `A` of `<T>() => T extends A ? 1 : 2`.
    fn tested_type(self, signature: &Signature<'p>) -> Option<Type<'p>> {
        let (symbol, facts) = (signature.symbol, self.facts(signature.symbol.file));
        let Expr::Conditional(parts) = facts[self.definition(symbol).declared?] else { return None };
        let &[check, pattern, ..] = &facts[parts] else { return None };
        let is_tested =
            self.annotation(symbol.site(check)) == Type::Parameter(*self.type_parameters(symbol).first()?);
        let is_idiom = is_tested && self.parameters(signature).next().is_none();
        is_idiom.then(|| self.expand(&self.operand(symbol.site(pattern), &signature.bindings)))
    }
}
