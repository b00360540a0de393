//! Types computed from other types: indexed, key-of, conditional and mapped.

use crowfly_facts::{ANY_MEMBER, Expr, ExprId, Spaces};

use crate::evaluator::Evaluator;
use crate::overloads::Fit;
use crate::types::{Bindings, Site, Type};

impl<'p> Evaluator<'p> {
    /// The type that the operator at `site` gives under `bindings`.
    pub(crate) fn apply_operator(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        let facts = self.facts(site.file);
        let operand = |id: ExprId| self.substitute(&self.annotation(site.with(id)), bindings);
        match facts[site.id] {
            Expr::Indexed { object, key } => self.indexed(&operand(object), &self.expand(&operand(key))),
            Expr::Conditional(parts) => match facts[parts] {
                [check, pattern, then, otherwise] => match self.fit(&operand(check), &operand(pattern)) {
                    Fit::Yes => operand(then),
                    Fit::No => operand(otherwise),
                    _ => Type::union([operand(then), operand(otherwise)]),
                },
                _ => Type::Unknown,
            },
            // Members keep their declarations only in a mapping over the keys of another type.
            Expr::Mapped { keys, .. } => match facts[keys] {
                Expr::KeyOf(source) => operand(source),
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn indexed(&self, object: &Type<'p>, keys: &Type<'p>) -> Type<'p> {
        Type::union(keys.arms().iter().map(|key| {
            let name = match key {
                Type::Literal(_, name) => name,
                _ => ANY_MEMBER,
            };
            self.value_of(&self.member(object, name, Spaces::VALUE))
        }))
    }
}
