//! What declarations, docblocks, assignments and tests say about a value together.
//!
//! A type is *bare* if it is generic and has no arguments, as `array` is. PHP's own syntax can write no other, so a
//! bare type takes its arguments from whatever else is known.

use crowfly_facts::{Expr, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Bindings, Defined, Site, Type};

use super::Php;

impl<'p> Php<'_, 'p> {
    /// Whether it is no object, and so has no members.
    pub(super) fn is_scalar(&self, subject: &Type<'p>) -> bool {
        match subject {
            Type::Literal(..) | Type::Tuple(_) => true,
            Type::Intersection(parts) | Type::Union(parts) => parts.iter().all(|it| self.is_scalar(it)),
            &Type::Instance(class, _) if self.is_builtin(class) => {
                self.name(class).starts_with(char::is_lowercase) && self.name(class) != "stdClass"
            }
            &Type::Instance(class, _) => self.is_shape(class),
            _ => false,
        }
    }

    pub(super) fn is_shape(&self, class: Symbol) -> bool {
        let (facts, definition) = (self.facts(class.file), self.definition(class));
        definition.kind == Kind::Object
            && matches!(facts[definition.bases], [base] if matches!(facts[base], Expr::Builtin(_)))
    }

    /// Whether a value may be of this type and of an unrelated class at once.
    pub(super) fn is_contract(&self, subject: &Type<'p>) -> bool {
        self.class_behind(subject)
            .is_none_or(|it| matches!(self.definition(it).kind, Kind::Interface | Kind::Trait))
    }

    fn is_bare(&self, subject: &Type<'p>) -> bool {
        matches!(subject, Type::Instance(class, bindings) if bindings.is_empty() && !self.definition(*class).type_parameters.is_empty())
    }

    pub(super) fn says_little(&self, declared: &Type<'p>) -> bool {
        *declared == Type::Unknown || declared.arms().iter().any(|it| self.is_bare(it))
    }

    /// A declared type whose bare arms are those of `actual` that fit them.
    pub(super) fn refined(&self, declared: &Type<'p>, actual: &Type<'p>) -> Type<'p> {
        if *declared == Type::Unknown {
            return if actual.is_vague() { Type::Unknown } else { actual.clone() };
        }
        let of_arm = |arm: &Type<'p>| {
            let (&Type::Instance(class, _), true) = (arm, self.is_bare(arm)) else { return arm.clone() };
            let fitting =
                Vec::from_iter(actual.arms().iter().filter(|it| self.upcast(it, class).is_some()).cloned());
            let may_fit = |it: &Type<'p>| matches!(it, Type::Unknown | Type::Foreign(_));
            let is_open = fitting.is_empty() || actual.arms().iter().any(may_fit);
            Type::union(fitting.into_iter().chain(is_open.then(|| arm.clone())))
        };
        Type::union(declared.arms().iter().map(of_arm))
    }

    /// Nothing checks a docblock, so it counts only where it fits the type that PHP enforces.
    pub(super) fn documented_or_native(&self, documented: Type<'p>, native: Type<'p>) -> Type<'p> {
        if native == Type::Unknown || documented == native {
            return documented;
        }
        let fits = |it: &Type<'p>| *it != Type::Unknown && self.assignable(it, &native) > Assignable::No;
        let arms = documented.arms();
        // `Collection|Order[]` is an old way to write a collection of orders.
        if !arms.iter().any(fits) || !arms.iter().all(|it| fits(it) || self.is_scalar(it)) {
            return native;
        }
        match documented {
            Type::Parameter(_) if self.apparent(&documented) == Type::Unknown && !self.is_scalar(&native) => {
                Type::intersection([documented, native])
            }
            _ => documented,
        }
    }

    /// What a variable holds that a `@var` gives a type. If the code gives it an unrelated class, either may be wrong.
    pub(super) fn stated(&self, documented: Type<'p>, value: Type<'p>) -> Type<'p> {
        let is_class =
            |it: &Type<'p>| matches!(it, Type::Instance(..)) && !self.is_scalar(it) && !self.is_contract(it);
        let are_unrelated = || {
            [(&documented, &value), (&value, &documented)]
                .iter()
                .all(|it| self.assignable(it.0, it.1) == Assignable::No)
        };
        match is_class(&documented) && is_class(&value) && are_unrelated() {
            true => Type::union([value, documented]),
            false => self.refined(&documented, &value),
        }
    }

    /// The one argument of `Collection<Order>` is the type of its values, not of its keys.
    pub(super) fn with_values_only(&self, applied: Type<'p>) -> Type<'p> {
        let Type::Instance(class, bindings) = &applied else { return applied };
        match self.type_parameters(*class)[..] {
            [key, value, ..]
                if self.name(key) == "TKey"
                    && let Some(given) = bindings.get(key) =>
            {
                Type::Instance(*class, Bindings::from_iter([(value, given.clone())]))
            }
            _ => applied,
        }
    }

    /// The type of a property, a constant or a parameter, whose declaration alone gives `declared`.
    pub(super) fn completed(&self, defined: &Defined<'p>, declared: Type<'p>) -> Type<'p> {
        let (symbol, definition) = (defined.symbol(), self.definition(defined.symbol()));
        if !matches!(definition.kind, Kind::Field | Kind::Constant | Kind::Parameter)
            || !self.says_little(&declared)
        {
            return declared;
        }
        let inherited = match definition.kind {
            Kind::Parameter => self.inherited_parameter(symbol),
            _ => self.inherited(symbol).find_map(|(it, bindings)| self.informative(it, &bindings)),
        };
        let given = || {
            definition.value.filter(|_| definition.declared.is_some()).map(|it| self.value(symbol.site(it)))
        };
        match inherited.or_else(given) {
            Some(actual) => self.refined(&declared, &self.substitute(&actual, &defined.bindings)),
            None => declared,
        }
    }

    /// The members that one overrides, each with the bindings of its class. A docblock holds for overrides too.
    pub(super) fn inherited(&self, member: Symbol) -> impl Iterator<Item = (Symbol, Bindings<'p>)> {
        let (name, namespaces) = (self.name(member), self.definition(member).namespaces);
        let class = self
            .member_of(member)
            .filter(|_| self.definition(member).kind != Kind::Constructor && namespaces != Namespaces::LABEL);
        let ancestors = class.map(|it| self.mro(it).ancestors[1..].to_vec()).unwrap_or_default();
        ancestors.into_iter().filter_map(move |ancestor| {
            let found = *self
                .own_members(ancestor.holder, name, namespaces)
                .first()
                .filter(|&&it| !self.has_flag(it, Flags::PRIVATE))?;
            Some((found, ancestor.bindings.and(class.map(|it| (ancestor.holder, Type::Parameter(it))))))
        })
    }

    /// What a symbol declares, unless that says little.
    pub(super) fn informative(&self, symbol: Symbol, bindings: &Bindings<'p>) -> Option<Type<'p>> {
        let declared =
            self.substitute(&self.annotation(symbol.site(self.definition(symbol).declared?)), bindings);
        let is_foreign_parameter = |it: &Type<'p>| matches!(*it, Type::Parameter(it) if it.file == symbol.file && self.definition(it).kind == Kind::TypeParameter && self.is_in_scope_of(symbol, it));
        (!self.says_little(&declared) && !declared.any(&mut |it| is_foreign_parameter(it)))
            .then_some(declared)
    }

    fn inherited_parameter(&self, parameter: Symbol) -> Option<Type<'p>> {
        let facts = self.facts(parameter.file);
        let method = facts[facts[parameter.id].scope].owner?;
        let position = facts[facts[method].parameters].iter().take(64).position(|&it| it == parameter.id)?;
        self.inherited(parameter.with(method)).find_map(|(base, bindings)| {
            let theirs = self.facts(base.file)[self.definition(base).parameters].get(position)?;
            self.informative(base.with(*theirs), &bindings)
        })
    }

    /// What a target holds once it is assigned to. A variable takes any value, whatever its parameter declares.
    pub(super) fn held(&self, target: Site, value: Site) -> Type<'p> {
        let value = self.value(value);
        if matches!(self.expression(target), Expr::Name { .. }) {
            return value;
        }
        // Any call in between may assign a property again, so only an object says more than its declaration.
        let declared = self.value(target);
        let is_object = |it: &Type<'p>| {
            matches!(it, Type::Instance(..) | Type::Intersection(_))
                && !self.is_scalar(it)
                && !self.is_bare(it)
        };
        if value.arms().iter().all(is_object) && self.assignable(&value, &declared) > Assignable::No {
            value
        } else {
            declared
        }
    }

    /// What is left of `subject` where it is an instance of `class`, or is none.
    pub(super) fn narrowed(&self, subject: &Type<'p>, class: &Type<'p>, holds: bool) -> Type<'p> {
        let is_within = |arm: &Type<'p>| {
            !matches!(arm, Type::Variable(_) | Type::Function(_))
                && self.assignable(arm, class) == Assignable::Yes
        };
        if *subject == Type::Never || *class == Type::Unknown {
            return if holds && *subject != Type::Never {
                Type::union([subject.clone(), Type::Unknown])
            } else {
                subject.clone()
            };
        }
        let of_arm = |arm: &Type<'p>| match (is_within(arm), holds) {
            (true, true) | (false, false) => arm.clone(),
            (true, false) => Type::Never,
            _ if self.is_scalar(arm) => Type::Never,
            _ if arm.is_vague()
                || matches!(arm, Type::Function(_))
                || self.assignable(class, &self.apparent(arm)) == Assignable::Yes =>
            {
                class.clone()
            }
            _ if self.is_contract(arm) || self.is_contract(class) => {
                Type::intersection([class.clone(), arm.clone()])
            }
            _ => Type::Never,
        };
        match Type::union(subject.arms().iter().map(of_arm)) {
            Type::Never if holds => class.clone(),
            // A test that nothing seems to fail shows that the type is incomplete.
            Type::Never => Type::Unknown,
            left => left,
        }
    }
}
