//! Intersections of sets of keys, such as `keyof A & keyof B` and `K & string`.

use crowfly_resolve::semantics::Type;

use super::operators::Operators;

/// What to make of a literal that a set of unknown keys may or may not have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubtful {
    /// The code indexes by it, so it is there.
    Kept,
    Unknown,
}

impl<'p> Operators<'_, 'p> {
    /// Expands a type, and works out its intersections of literals.
    pub(super) fn reduced(&self, subject: &Type<'p>, doubtful: Doubtful) -> Type<'p> {
        let whole = self.expand(subject);
        if !whole.arms().iter().any(|it| matches!(it, Type::Intersection(_))) {
            return whole;
        }
        let of_arm = |arm: &Type<'p>| {
            let Type::Intersection(parts) = arm else { return arm.clone() };
            let parts: Vec<Type> = parts
                .iter()
                .map(|it| self.nested(|| self.reduced(it, doubtful)).unwrap_or(Type::Unknown))
                .collect();
            let is_key = |it: &Type<'p>| {
                matches!(it, Type::Unknown) || !matches!(it, Type::Intersection(_)) && self.is_primitive(it)
            };
            match &parts[..] {
                _ if parts.contains(&Type::Never) => Type::Never,
                [first, rest @ ..] if parts.iter().all(|it| it.arms().iter().all(is_key)) => {
                    rest.iter().fold(first.clone(), |common, part| common_keys(&common, part, doubtful))
                }
                _ => arm.clone(),
            }
        };
        Type::union(whole.arms().iter().map(of_arm))
    }
}

fn common_keys<'p>(left: &Type<'p>, right: &Type<'p>, doubtful: Doubtful) -> Type<'p> {
    let is_within = |key: &Type<'p>, set: &Type<'p>| {
        set.arms().iter().any(|arm| match (key, arm) {
            (Type::Literal(class, _), Type::Instance(whole, _)) => class == whole,
            (_, Type::Unknown) => doubtful == Doubtful::Kept,
            _ => key == arm,
        })
    };
    let ours = left.arms().iter().filter(|it| is_within(it, right));
    let theirs = right.arms().iter().filter(|it| is_within(it, left));
    let known: Vec<Type> = ours.chain(theirs).cloned().collect();
    let is_open =
        doubtful == Doubtful::Unknown && [left, right].iter().any(|it| it.arms().contains(&Type::Unknown));
    Type::union(known.into_iter().chain(is_open.then_some(Type::Unknown)))
}
