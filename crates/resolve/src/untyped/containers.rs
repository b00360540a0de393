//! Values that go through a library's containers: the items are what is put in.

use crowfly_facts::Expr;

use super::places::container_of;
use super::values::{MAX_FOLLOWED, Point, Values, is_complete};
use super::{Origin, Pass};
use crate::meaning::Meaning;
use crate::types::{Bindings, Type};

impl<'p> Pass<'_, 'p> {
    /// The values of a type that lowering made from values, as it does for the items of an array.
    pub(super) fn instances(&self, point: Point) -> Values<'p> {
        let facts = self.facts(point.site.file);
        match (facts[point.site.id], self.annotation(point.site)) {
            (Expr::TypeOf(value), _) => self.values(point.at(value)),
            (Expr::Indexed { object, .. }, _) => {
                let items = self.instances(point.at(object)).then(|it| self.items(it).into());
                let container = container_of(facts, object).map(|it| self.meaning(point.site.with(it)));
                Values::from_iter([items, self.added(point, &container.unwrap_or_default())])
            }
            (
                Expr::Apply { arguments, .. },
                applied @ (Type::Instance(generic, _) | Type::Alias(generic, _)),
            ) => {
                let ([parameter], [argument]) = (&self.type_parameters(generic)[..], &facts[arguments])
                else {
                    return applied.into();
                };
                let Values { types, origin } = self.instances(point.at(argument.value));
                let bindings = Bindings::from_iter([(*parameter, types)]);
                let is_alias = matches!(applied, Type::Alias(..));
                let applied =
                    if is_alias { Type::Alias(generic, bindings) } else { Type::Instance(generic, bindings) };
                Values { types: self.expand(&applied), origin }
            }
            (_, declared) => self.expand(&declared).into(),
        }
    }

    /// The containers among some values, with what is put into the variable or member that holds them.
    pub(super) fn filled(&self, point: Point, values: Values<'p>, holder: &Meaning<'p>) -> Values<'p> {
        let is_open = |arm: &Type<'p>| {
            matches!(arm, Type::Instance(class, bindings) if !self.is_ours(*class) && !bindings.is_empty())
                && !is_complete(&self.items(arm))
        };
        if !values.known().any(is_open) {
            return values;
        }
        let added = self.added(point, holder);
        values.then(|arm| match arm {
            Type::Instance(class, bindings) if is_open(arm) && !added.is_empty() => {
                let items = Type::union([self.items(arm), added.types.clone()]);
                let own = Bindings::from_iter(self.type_parameters(*class).last().map(|&it| (it, items)));
                Values {
                    types: Type::Instance(*class, own.and(bindings.iter().cloned())),
                    origin: added.origin,
                }
            }
            _ => arm.clone().into(),
        })
    }

    /// What the file that defines a variable or member puts into it.
    fn added(&self, point: Point, holder: &Meaning<'p>) -> Values<'p> {
        let Some(holder) = holder.first().filter(|&it| self.is_ours(it)) else { return Values::UNKNOWN };
        let (facts, additions) = (self.facts(holder.file), self.additions(holder.file));
        let own = additions.iter().filter(|it| {
            facts.last_name(it.target.id) == Some(facts[holder.id].name)
                && self.meaning(it.target).places().any(|it| it == holder)
        });
        let values = own.take(MAX_FOLLOWED).map(|store| {
            let values = self.values_at(point.leave(store.value, 1));
            if store.is_many { values.then(|it| self.items(it).into()) } else { values }
        });
        values.collect::<Values>().by(Origin::Contained)
    }

    /// What a library's container holds: its last type argument, which for a mapping is that of the values.
    fn items(&self, container: &Type<'p>) -> Type<'p> {
        match self.apparent(container) {
            Type::Instance(class, bindings) if !self.is_ours(class) => self
                .type_parameters(class)
                .last()
                .and_then(|&it| bindings.get(it).cloned())
                .unwrap_or(Type::Unknown),
            _ => Type::Unknown,
        }
    }
}
