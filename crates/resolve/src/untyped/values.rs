//! The values that reach an expression whose type the resolver could not tell.
//!
//! It walks the same expressions as the resolver, and takes the resolver's result wherever that is complete.
//! Elsewhere it goes on where the resolver must stop: from a parameter to its arguments, from `self` to the
//! subclasses, from a container to what is put in. The result is some of the values, never surely all.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces};

use super::sources::Caller;
use super::{Origin, Pass};
use crate::Symbol;
use crate::calls::signatures::Invocation;
use crate::meaning::{Defined, Hit, Meaning};
use crate::types::{Site, Type};

/// How far a walk goes. A step into another function or member costs 1, and one that searches files more.
const REACH: u8 = 7;
pub(super) const COST_OF_SEARCH: u8 = 3;
/// The most files that may have a member's name, for its receivers to be searched for.
const MAX_SEARCHED_SPREAD: usize = 150;
const MAX_ARMS: usize = 32;
/// How many places of a member, or members of a hierarchy, are followed.
pub(super) const MAX_FOLLOWED: usize = 12;

/// An expression, as one walk meets it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) site: Site,
    /// The call whose result is wanted, if the expression is in its function.
    pub(super) caller: Option<Caller>,
    pub(super) reach: u8,
}

impl Point {
    pub(super) fn at(self, id: ExprId) -> Self {
        Self { site: self.site.with(id), ..self }
    }

    /// A point in other code, if the walk can afford it.
    pub(super) fn leave(self, site: Site, cost: u8) -> Option<Self> {
        Some(Self { site, caller: None, reach: self.reach.checked_sub(cost)? })
    }
}

/// The types of some values. An unknown arm says that there are others.
#[derive(Clone)]
pub(super) struct Values<'p> {
    pub(super) types: Type<'p>,
    pub(super) origin: Origin,
}

impl<'p> Values<'p> {
    pub(super) const UNKNOWN: Self = Self { types: Type::Unknown, origin: Origin::Assigned };

    pub(super) fn known(&self) -> impl Iterator<Item = &Type<'p>> {
        self.types.arms().iter().filter(|it| !it.is_vague())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.known().next().is_none()
    }

    pub(super) fn by(self, origin: Origin) -> Self {
        if self.is_empty() { self } else { Self { origin: self.origin.max(origin), ..self } }
    }

    /// The union of what `step` gives for each arm.
    pub(super) fn then(&self, step: impl FnMut(&Type<'p>) -> Self) -> Self {
        self.types.arms().iter().map(step).collect::<Self>().by(self.origin)
    }
}

impl<'p> From<Type<'p>> for Values<'p> {
    fn from(types: Type<'p>) -> Self {
        Self { types, origin: Origin::Assigned }
    }
}

impl<'p> FromIterator<Self> for Values<'p> {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut origin = Origin::Assigned;
        let types = Type::union(parts.into_iter().map(|part| {
            origin = origin.max(part.origin);
            part.types
        }));
        let kept = || Type::union(types.arms().iter().take(MAX_ARMS).cloned().chain([Type::Unknown]));
        Self { origin, types: if types.arms().len() > MAX_ARMS { kept() } else { types } }
    }
}

pub(super) fn is_complete(subject: &Type<'_>) -> bool {
    !subject.any(&mut |it| it.is_vague())
}

impl<'p> Pass<'_, 'p> {
    /// The values of the receiver of a member. A common name has so many uses that they get no searches.
    pub(super) fn receivers(&self, site: Site, member: &'p str) -> Values<'p> {
        let is_common = || self.survey.files_with_word(member).len() > MAX_SEARCHED_SPREAD;
        let is_common = self.memoise(&self.memos.common_names, member, bool::default, is_common);
        self.values(Point { site, caller: None, reach: if is_common { COST_OF_SEARCH - 1 } else { REACH } })
    }

    pub(super) fn values(&self, point: Point) -> Values<'p> {
        let resolved = self.expand(&self.value(point.site));
        // A library's method may be that of a container, whose items are yet to be found.
        let is_settled = match &resolved {
            Type::Function(signatures) => signatures.iter().all(|it| self.is_ours(it.symbol)),
            other => matches!(other, Type::Class(_)),
        };
        if is_settled || is_complete(&resolved) {
            return resolved.into();
        }
        let compute =
            || Some(self.named(point.site, self.follow(point, &resolved))).filter(|it| !it.is_empty());
        self.memoise(
            &self.memos.values,
            point,
            || Type::Never.into(),
            || compute().unwrap_or(resolved.clone().into()),
        )
    }

    /// What the name of an expression suggests, unless the values that were `found` say otherwise.
    fn named(&self, site: Site, found: Values<'p>) -> Values<'p> {
        let facts = self.facts(site.file);
        let name = facts
            .last_name(site.id)
            .filter(|_| !is_complete(&found.types) || found.origin == Origin::Estimated);
        let suggested = name.and_then(|it| self.semantics().suggested_by_name(self, site.file, &facts[it]));
        let Some(types) = suggested else { return found };
        let class = |it: &Type<'p>| self.class_of_value(it);
        let agrees = |arm: &&Type<'p>| {
            class(arm).zip(class(&types)).is_some_and(|(own, named)| self.inherits(own, named))
        };
        if found.is_empty() || found.origin == Origin::Estimated {
            return Values { types, origin: Origin::Named };
        }
        // Where both agree, the name speaks for the values that were not found too.
        let agreeing = Type::union(found.known().filter(agrees).cloned());
        if agreeing == Type::Never {
            found
        } else {
            Values { types: Type::union([agreeing, types]), origin: found.origin }
        }
    }

    pub(super) fn values_at(&self, point: Option<Point>) -> Values<'p> {
        point.map_or(Values::UNKNOWN, |it| self.values(it))
    }

    fn follow(&self, point: Point, resolved: &Type<'p>) -> Values<'p> {
        let (site, facts) = (point.site, self.facts(point.site.file));
        let values = |id| self.values(point.at(id));
        match facts[site.id] {
            Expr::Name { .. } | Expr::Definition(_) => self.held(point, &self.meaning(site)),
            Expr::Member { base, .. } if matches!(facts[base], Expr::Super(_) | Expr::SuperAfter { .. }) => {
                self.held(point, &self.meaning(site))
            }
            Expr::Member { base, name, .. } => self.member_values(point, &values(base), &facts[name]),
            Expr::Call { callee, .. } => values(callee).then(|it| self.results(point, it, Invocation::Call)),
            Expr::New { class, .. } => values(class).then(|it| self.results(point, it, Invocation::New)),
            Expr::Flow { declared, current } => {
                self.filled(point, values(current), &self.meaning(site.with(declared)))
            }
            Expr::Narrow { holds: true, .. } if !resolved.arms().iter().any(Type::is_vague) => {
                resolved.clone().into()
            }
            Expr::Assigned { value: inner, .. }
            | Expr::Narrow { base: inner, .. }
            | Expr::Entry { otherwise: inner, .. }
            | Expr::IfFound(inner) => values(inner),
            Expr::Union(parts) | Expr::FirstKnown(parts) => {
                facts[parts].iter().map(|&it| values(it)).collect()
            }
            Expr::Tuple(parts) => {
                let parts = Vec::from_iter(facts[parts].iter().map(|&it| values(it)));
                let origin = parts.iter().map(|it| it.origin).max().unwrap_or_default();
                Values { types: Type::tuple(parts.into_iter().map(|it| it.types)), origin }
            }
            Expr::Part { base, index, otherwise } => values(base).then(|arm| match arm {
                Type::Tuple(parts) => {
                    let part = usize::try_from(index).ok().and_then(|it| parts.get(it));
                    part.map_or(Values::UNKNOWN, |it| it.clone().into())
                }
                _ => values(otherwise),
            }),
            Expr::Instance(annotation) => self.instances(point.at(annotation)),
            Expr::ClassOf(annotation) => {
                self.instances(point.at(annotation)).then(|it| Type::class(it.clone()).into())
            }
            Expr::ParameterType { function, index } => self.offered(point.at(function), index.into()),
            _ => Values::UNKNOWN,
        }
    }

    fn member_values(&self, point: Point, receivers: &Values<'p>, name: &'p str) -> Values<'p> {
        let found = receivers.then(|arm| {
            let own = self.held(point, &self.member(arm, name, Namespaces::all()));
            let Some(class) = self.class_of_value(arm).filter(|_| self.is_polymorphic(arm)) else {
                return own;
            };
            let inherited = self.nearest(class, name);
            let subclasses = self.subclasses(class);
            let others =
                subclasses.iter().filter(|&&it| self.nearest(it, name) != inherited).take(MAX_FOLLOWED);
            let others = others
                .map(|&it| self.held(point, &self.member(&self.self_type(it), name, Namespaces::all())));
            others.map(|it| it.by(Origin::Subclass)).chain([own]).collect()
        });
        if !found.is_empty() || point.reach < COST_OF_SEARCH {
            return found;
        }
        let shortlist = self.shortlist(point.site, None);
        let classes = shortlist.chosen.iter().take(MAX_FOLLOWED).map(|it| it.class);
        let members = classes.map(|it| self.member(&Type::Parameter(it), name, Namespaces::all()));
        members.map(|it| self.held(point, &it)).collect::<Values>().by(Origin::Estimated)
    }

    /// The values of what a lookup found.
    fn held(&self, point: Point, meaning: &Meaning<'p>) -> Values<'p> {
        let of_hit = |hit: &Hit<'p>| {
            let resolved = self.expand(&self.value_of(&hit.clone().into()));
            match hit {
                Hit::Defined(defined) if !is_complete(&resolved) && self.is_open(defined) => {
                    let followed = self.stored(point, defined);
                    if followed.is_empty() { resolved.into() } else { followed }
                }
                _ => resolved.into(),
            }
        };
        self.filled(point, meaning.hits.iter().map(of_hit).collect(), meaning)
    }

    /// Whether it holds data of the workspace, and declares no type for it.
    fn is_open(&self, defined: &Defined<'p>) -> bool {
        use Kind::{Constant, Field, Parameter, Property, Variable};
        let is_data = matches!(
            self.definition(defined.symbol()).kind,
            Constant | Field | Parameter | Property | Variable
        );
        is_data
            && self.is_ours(defined.symbol())
            && self.declared_type(&defined.places).is_none_or(|it| it.is_vague())
    }

    fn stored(&self, point: Point, defined: &Defined<'p>) -> Values<'p> {
        let of_place = |&place: &Symbol| {
            let definition = self.definition(place);
            let initial = definition.value.map(|id| match self.facts(place.file).is_local(place.id) {
                true => Some(Point { site: place.site(id), ..point }),
                false => point.leave(place.site(id), 1),
            });
            let initial = initial.map_or(Type::Never.into(), |it| self.values_at(it));
            let takes_one = definition.kind == Kind::Parameter
                && !definition.flags.intersects(Flags::VARIADIC | Flags::RECEIVER);
            if takes_one { Values::from_iter([initial, self.passed(point, place)]) } else { initial }
        };
        let own: Values = defined.places.iter().take(MAX_FOLLOWED).map(of_place).collect();
        if !own.is_empty()
            || self.definition(defined.symbol()).kind != Kind::Field
            || point.reach < COST_OF_SEARCH
        {
            return own;
        }
        let writes = self.writes(self.name(defined.symbol()));
        let writes =
            writes.iter().filter(|it| self.meaning(it.target).places().any(|it| it == defined.symbol()));
        writes.map(|it| self.values_at(point.leave(it.value, COST_OF_SEARCH))).chain([own]).collect()
    }
}
