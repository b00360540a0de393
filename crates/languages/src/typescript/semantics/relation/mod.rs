//! TypeScript's "Type Compatibility", as conditional types and overloads ask about it.
//!
//! The answer is `Maybe` wherever it turns on something that is not known. Within a type, an unknown
//! target is taken for the `any` that it nearly always is: `Box<Order> extends Box<any>`.

mod objects;

use crowfly_facts::{Expr, Kind};
use crowfly_resolve::narrow_context;
use crowfly_resolve::semantics::{Assignable, Type, Types};

use super::keys::Doubtful;
use super::operators::Operators;
use super::sequences::split_by_template;
use crate::typescript::NON_PRIMITIVE;
use crate::typescript::globals::is_platform_class;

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

narrow_context!(Relation: Operators);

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
}
