//! TypeScript's "Conditional Types". One whose test cannot be decided is the union of its branches.

use crowfly_facts::{Expr, ExprId};
use crowfly_resolve::semantics::{Assignable, Bindings, Site, Type};

use super::inference::Inference;
use super::operators::Operators;
use super::relation::Relation;

impl<'p> Operators<'_, 'p> {
    /// `parts` are those of the [`Expr::Conditional`] at `site`.
    pub(super) fn conditional(&self, site: Site, parts: &[ExprId], bindings: &Bindings<'p>) -> Type<'p> {
        let &[check, pattern, then, otherwise, ref inferred @ ..] = parts else { return Type::Unknown };
        let [check, pattern, then, otherwise] = [check, pattern, then, otherwise].map(|id| site.with(id));
        let parameters = inferred.iter().filter_map(|&id| match self.annotation(site.with(id)) {
            Type::Parameter(parameter) => Some((parameter, Type::Variable(parameter))),
            _ => None,
        });
        let variables: Bindings = parameters.collect();
        let takes_all = pattern.id == ExprId::UNKNOWN || inferred == [pattern.id];
        self.distribute(check, bindings, |actual, bindings| {
            let with = |own: Bindings<'p>| own.and(bindings.iter().cloned());
            let unmatched = || self.operand(otherwise, bindings);
            let extends = match actual {
                _ if takes_all => Assignable::Yes,
                // A text that is not known cannot be taken apart, and such types go on letter by letter.
                _ if matches!(self.expression(pattern), Expr::Template(_))
                    && !inferred.is_empty()
                    && (*actual == Type::Unknown || *actual == self.key_type("")) =>
                {
                    return Type::union([Type::Unknown, unmatched()]);
                }
                // The second branch serves a type parameter better than guesses at what it may contain.
                Type::Parameter(_)
                    if self.apparent(actual) == Type::Unknown
                        && self.annotation(then) != Type::Never
                        && unmatched() == *actual =>
                {
                    Assignable::No
                }
                _ => {
                    let wanted = self.operand(pattern, &with(variables.map(|_| Type::Unknown)));
                    self.extends([check, pattern], actual, &wanted)
                }
            };
            if extends == Assignable::No {
                return unmatched();
            }
            let open = with(variables.clone());
            let mut inference = Inference::new(self.cx, open.clone());
            if !inferred.is_empty() {
                inference.learn(&self.operand(pattern, &open), actual);
            }
            let solved = with(variables.map(|variable| inference.solve(variable)));
            let within_bounds = variables.iter().flat_map(|(variable, _)| {
                let solution = self.substitute(&Type::Parameter(*variable), &solved);
                let bounds = self.bases(*variable).map(|it| self.substitute(&it, &solved));
                bounds.map(move |bound| Relation::of_types(self.cx).relate(&solution, &bound))
            });
            match extends.min(Assignable::of_all(within_bounds)) {
                Assignable::Yes => self.operand(then, &solved),
                Assignable::No => unmatched(),
                _ => Type::union([self.operand(then, &solved), unmatched()]),
            }
        })
    }

    /// Types here keep neither `unknown` nor the null in a union, so how a test is written decides some.
    fn extends(&self, [check, pattern]: [Site; 2], actual: &Type<'p>, wanted: &Type<'p>) -> Assignable {
        let facts = self.facts(check.file);
        let is_known =
            || !self.expand(wanted).arms().iter().any(|it| matches!(it, Type::Unknown | Type::Variable(_)));
        let lists_null =
            matches!(facts[pattern.id], Expr::Union(arms) if facts[arms].contains(&ExprId::NULL));
        let is_literal = |arm: &Type<'p>| matches!(arm, Type::Literal(..) | Type::Never);
        match actual {
            Type::Unknown if check.id == ExprId::UNKNOWN && is_known() => Assignable::No,
            Type::Null if lists_null || pattern.id == ExprId::NULL => Assignable::Yes,
            Type::Null if check.id == ExprId::NULL && self.expand(wanted) != Type::Null => Assignable::Maybe,
            Type::Instance(..)
                if matches!(facts[check.id], Expr::Builtin(_))
                    && self.expand(wanted).arms().iter().all(is_literal) =>
            {
                Assignable::No
            }
            _ => Relation::of_types(self.cx).relate(actual, wanted),
        }
    }
}
