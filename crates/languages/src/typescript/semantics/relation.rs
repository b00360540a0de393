//! TypeScript's "Type Compatibility", as conditional types and overloads ask about it.
//!
//! The answer is `Maybe` wherever it turns on something that is not known. Within a type, an unknown
//! target is taken for the `any` that it nearly always is: `Box<Order> extends Box<any>`.

use std::ops::Deref;

use crowfly_facts::{Expr, Flags, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Bindings, Invocation, Signature, Type, Types};

use super::keys::Doubtful;
use super::operators::Operators;
use super::sequences::split_by_template;
use super::shapes::Property;
use crate::typescript::globals::is_platform_class;
use crate::typescript::{CALL_SIGNATURE, CONSTRUCTOR, NON_PRIMITIVE};

/// Types that agree this many members deep are taken to agree.
const MAX_DEPTH: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Relation<'e, 'p> {
    cx: Operators<'e, 'p>,
    /// The source is an argument. Its type may be wider than the compiler's, and its lambdas wait for the answer.
    is_argument: bool,
    /// All members of the target are optional.
    is_partial: bool,
    depth: u32,
}

impl<'e, 'p> Deref for Relation<'e, 'p> {
    type Target = Operators<'e, 'p>;

    fn deref(&self) -> &Self::Target {
        &self.cx
    }
}

impl<'e, 'p> Relation<'e, 'p> {
    pub(super) fn of_types(cx: &'e Types<'e, 'p>) -> Self {
        Self { cx: Operators { cx }, is_argument: false, is_partial: false, depth: 0 }
    }

    pub(super) fn of_arguments(cx: &'e Types<'e, 'p>) -> Self {
        Self { is_argument: true, ..Self::of_types(cx) }
    }

    /// Whether `source` is assignable to `target`.
    pub(super) fn relate(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        if source == target && *source != Type::Unknown {
            return Assignable::Yes;
        }
        self.nested(|| self.unfolded(source, target)).unwrap_or(Assignable::Maybe)
    }

    fn inner(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        if self.depth >= MAX_DEPTH {
            return Assignable::Yes;
        }
        Self { depth: self.depth + 1, is_partial: false, ..self }.relate(source, target)
    }

    /// For the arguments of a generic type, whose variance is not known, and for parameters.
    fn either_way(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        match self.inner(source, target) {
            Assignable::No => self.inner(target, source).min(Assignable::Maybe),
            answer => answer,
        }
    }

    fn unfolded(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        let is_special = |it: &Type<'p>| {
            self.cx.is_partial(it)
                || self.is_utility(it, NON_PRIMITIVE)
                || matches!(it, Type::Deferred(site, _) if matches!(self.expression(*site), Expr::Template(_)))
                || self.variadic(it).is_some()
        };
        let target = self.unfold(target, is_special);
        if target == Type::Unknown {
            return if self.depth > 0 { Assignable::Yes } else { Assignable::Maybe };
        }
        if self.cx.is_partial(&target) {
            let whole = self.expand_once(&target).unwrap_or(Type::Unknown);
            return Self { is_partial: true, ..self }.relate(source, &whole);
        }
        match self.reduced(source, Doubtful::Unknown) {
            Type::Union(arms) => self.of_union(&arms, &target),
            source => self.of_arm(&source, &target),
        }
    }

    /// A union may have arms that the compiler's lacks, as undecided tests leave them. Literals seldom are such.
    fn of_union(self, arms: &[Type<'p>], target: &Type<'p>) -> Assignable {
        let answers: Vec<Assignable> = arms.iter().map(|arm| self.relate(arm, target)).collect();
        let is_exact = !self.is_argument && arms.iter().all(|it| matches!(it, Type::Literal(..)));
        match Assignable::of_all(answers.iter().copied()) {
            Assignable::No if !is_exact => Assignable::of_best(answers).min(Assignable::Maybe),
            worst => worst,
        }
    }

    fn of_arm(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        match (source, target) {
            (Type::Never, _) | (Type::Null, Type::Null) => Assignable::Yes,
            (Type::Unknown | Type::Variable(_), _) | (_, Type::Variable(_) | Type::Parameter(_)) => {
                Assignable::Maybe
            }
            (_, Type::Never | Type::Null) if !matches!(source, Type::Parameter(_)) => Assignable::No,
            // The target may have been a union with null.
            (Type::Null, _) => Assignable::maybe_when(
                self.is_argument
                    || self.depth > 0
                    || self.expand(target).arms().iter().any(|it| self.is_primitive(it)),
            ),
            (Type::Parameter(_), _) => self.relate(&self.apparent(source), target),
            (_, Type::Union(arms)) => self.to_union(source, arms),
            // `0 extends 1 & T` asks whether `T` is `any`.
            (Type::Literal(..), Type::Intersection(parts))
                if parts.iter().any(|it| self.expand(it) == Type::Unknown) =>
            {
                Assignable::Maybe
            }
            (_, Type::Intersection(parts)) => {
                Assignable::of_all(parts.iter().map(|it| self.to_part(source, it)))
            }
            (_, Type::Alias(..)) => match source {
                Type::Foreign(foreign) if !is_platform_class(foreign.name) => Assignable::Maybe,
                _ => Assignable::when(!self.is_primitive(source)),
            },
            (Type::Foreign(ours), Type::Foreign(theirs)) if ours.name == theirs.name => Assignable::Yes,
            (Type::Foreign(ours), _) => {
                Assignable::maybe_when(!(is_platform_class(ours.name) && self.is_primitive(target)))
            }
            (_, Type::Foreign(theirs)) => {
                let is_closed = match self.apparent(source) {
                    Type::Instance(class, _) => self.is_closed(class),
                    source => matches!(source, Type::Function(_)),
                };
                Assignable::maybe_when(!(is_closed && is_platform_class(theirs.name)))
            }
            (_, Type::Instance(class, bindings)) if !self.is_primitive(target) => {
                self.to_object(source, target, *class, bindings)
            }
            (_, Type::Function(wanted)) => self.to_function(source, wanted),
            (Type::Intersection(parts), _) => {
                Assignable::of_best(parts.iter().map(|it| self.relate(it, target)))
            }
            (Type::Class(ours), Type::Class(theirs)) => self.relate(ours, theirs),
            (Type::Function(_), Type::Class(_)) => Assignable::No,
            (_, Type::Class(_) | Type::Module(..)) => Assignable::maybe_when(!self.is_primitive(source)),
            (_, Type::Deferred(..) | Type::Tuple(_)) => self.to_sequence(source, target),
            _ => self.to_primitive(source, target),
        }
    }

    /// A part of an intersection is no weak type by itself.
    fn to_part(self, source: &Type<'p>, part: &Type<'p>) -> Assignable {
        match self.expand(part) {
            Type::Unknown => Assignable::Yes,
            object @ Type::Instance(class, _) if !self.is_builtin(class) => {
                let required = if self.is_partial { Vec::new() } else { self.required_names(part) };
                self.to_members(source, &object, &required)
            }
            _ => self.relate(source, part),
        }
    }

    fn to_union(self, source: &Type<'p>, arms: &[Type<'p>]) -> Assignable {
        let has = |text| arms.contains(&self.literal("Boolean", text));
        if arms.contains(source) || *source == self.literal("Boolean", "") && has("true") && has("false") {
            return Assignable::Yes;
        }
        let mut best = Assignable::No;
        for arm in arms {
            best = match (source, arm) {
                (Type::Literal(..), Type::Literal(..)) => best,
                _ => best.max(self.relate(source, arm)),
            };
            if best == Assignable::Yes {
                break;
            }
        }
        best
    }

    /// A string may be a literal that is too long to keep, or a template. An enum's members are literals.
    fn to_primitive(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        match (source, target) {
            (Type::Literal(ours, _) | Type::Instance(ours, _), Type::Instance(theirs, _))
                if ours == theirs =>
            {
                Assignable::Yes
            }
            (Type::Instance(ours, _), Type::Literal(theirs, _)) if ours == theirs => Assignable::Maybe,
            (Type::Instance(class, _), _) => {
                Assignable::maybe_when(self.definition(*class).kind == Kind::Enum)
            }
            _ => Assignable::when(source == target),
        }
    }

    fn to_sequence(self, source: &Type<'p>, target: &Type<'p>) -> Assignable {
        if let Some(parts) = self.template(target) {
            let Type::Literal(_, text) = source else {
                return self.to_primitive(source, &self.literal("String", "")).min(Assignable::Maybe);
            };
            let is_plain = |it: &Type<'p>| {
                matches!(it, Type::Literal(..) | Type::Unknown) || *it == self.literal("String", "")
            };
            return match split_by_template(&parts, text) {
                _ if !parts.iter().all(is_plain) => Assignable::Maybe,
                taken => Assignable::when(taken.is_some()),
            };
        }
        let Type::Tuple(parts) = source else {
            // A long array literal is no tuple here.
            let array = self.builtin_class(self.dialect.tuple_class);
            return Assignable::maybe_when(array.is_some_and(|it| self.upcast(source, it).is_some()));
        };
        let pairs = match (target, self.variadic(target)) {
            (Type::Tuple(wanted), _) if wanted.len() == parts.len() => {
                Some(wanted.iter().cloned().zip(parts.iter().cloned()).collect())
            }
            // The parts that are left may be optional.
            (Type::Tuple(wanted), _) => {
                return Assignable::maybe_when(self.is_argument && wanted.len() > parts.len());
            }
            (_, variadic) => variadic.and_then(|it| it.pairs(parts)),
        };
        pairs.map_or(Assignable::No, |pairs| {
            Assignable::of_all(pairs.iter().map(|(wanted, part)| self.inner(part, wanted)))
        })
    }

    fn to_object(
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

    fn to_function(self, source: &Type<'p>, wanted: &[Signature<'p>]) -> Assignable {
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
