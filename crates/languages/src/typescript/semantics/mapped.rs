//! TypeScript's "Mapped Types".
//!
//! A mapped type over an object is not worked out whole. It stays an instance of its **mapping**, an
//! object without members whose `declared` is the operator, and each member is made when asked for.
//!
//! Inference may need the reverse: the `T` for which `{ [K in keyof T]: Box<T[K]> }` is a given object. That
//! is an instance of the mapping too, in which the key `K` is bound to the object.

use super::inference::Inference;
use super::keys::Doubtful;
use super::operators::{Operators, rebound};
use super::relation::Relation;
use crowfly_facts::{ANY_MEMBER, ANY_POSITION, Expr, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Assignable, Bindings, Defined, Hit, Meaning, Program, Site, Type};

/// The parts of an [`Expr::Mapped`].
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub(super) key: Symbol,
    pub(super) keys: Site,
    pub(super) value: Site,
    /// The `T` of `K in keyof T`.
    pub(super) listed: Option<Site>,
    /// The type whose members keep their declarations in the result.
    pub(super) source: Option<Site>,
    /// Whether they keep their types too.
    is_identity: bool,
}

/// The type that a mapping gave a member. It keeps its declaration, and its own symbol is bound to the type.
pub(super) fn retyped<'p>(cx: &Program<'_, 'p>, member: &Defined<'p>) -> Option<Type<'p>> {
    let mapped = member.bindings.get(member.symbol())?;
    let kind = cx.definition(member.symbol()).kind;
    matches!(kind, Kind::Field | Kind::Method | Kind::Property | Kind::Constant | Kind::Variable)
        .then(|| mapped.clone())
}

impl<'p> Operators<'_, 'p> {
    pub(super) fn mapping_at(&self, site: Site) -> Option<Mapping> {
        let facts = self.facts(site.file);
        let Expr::Mapped { key, keys, value } = facts[site.id] else { return None };
        let key = Symbol { file: site.file, id: key };
        let copied = match facts[value] {
            Expr::Indexed { object, key: index }
                if self.annotation(site.with(index)) == Type::Parameter(key) =>
            {
                Some(object)
            }
            _ => None,
        };
        let listed = match facts[keys] {
            Expr::KeyOf(source) => Some(source),
            _ => None,
        };
        let source = copied.or(listed).map(|id| site.with(id)).or_else(|| self.picked_from(site.with(keys)));
        Some(Mapping {
            key,
            keys: site.with(keys),
            value: site.with(value),
            listed: listed.map(|id| site.with(id)),
            source,
            is_identity: copied.is_some(),
        })
    }

    /// The `T` of keys that are a parameter `K extends keyof T`.
    fn picked_from(&self, keys: Site) -> Option<Site> {
        let Type::Parameter(parameter) = self.annotation(keys) else { return None };
        let facts = self.facts(parameter.file);
        let Expr::KeyOf(source) = facts[*facts[facts[parameter.id].bases].first()?] else { return None };
        Some(parameter.site(source))
    }

    /// Whether the members that it makes may be left out.
    pub(super) fn is_optional(&self, mapping: Mapping) -> bool {
        self.has_flag(mapping.key, Flags::OPTIONAL)
    }

    pub(super) fn keys_of_mapping(&self, mapping: Mapping, bindings: &Bindings<'p>) -> Type<'p> {
        match bindings.get(mapping.key) {
            Some(reversed) => self.keys_of(reversed),
            None if self.definition(mapping.key).value.is_none() => {
                self.reduced(&self.operand(mapping.keys, bindings), Doubtful::Unknown)
            }
            None => {
                let keys = self.expand(&self.operand(mapping.keys, bindings));
                Type::union(keys.arms().iter().filter(|it| self.keeps(mapping, bindings, it)).cloned())
            }
        }
    }

    /// "Key Remapping via `as`" drops the keys that it turns into `never`.
    fn keeps(&self, mapping: Mapping, bindings: &Bindings<'p>, key: &Type<'p>) -> bool {
        let Some(renaming) = self.definition(mapping.key).value else { return true };
        self.expand(&self.operand(mapping.key.site(renaming), &rebound(bindings, mapping.key, key)))
            != Type::Never
    }

    /// Whether a name may be among some keys. They are not listed where a lookup can say, as there may be hundreds.
    fn offers(&self, keys: &Type<'p>, name: &'p str) -> bool {
        let is_keyof = |it: &Type<'p>| matches!(it, Type::Deferred(site, _) if matches!(self.expression(*site), Expr::KeyOf(_)));
        let offers = |inner: &Type<'p>| self.nested(|| self.offers(inner, name)).unwrap_or(true);
        match self.unfold(keys, |it| is_keyof(it) || self.is_utility(it, "Exclude")) {
            Type::Literal(_, text) => text == name,
            Type::Null | Type::Never => false,
            Type::Union(arms) => arms.iter().any(offers),
            Type::Intersection(parts) => parts.iter().all(offers),
            Type::Deferred(site, bindings) if let Expr::KeyOf(object) = self.expression(site) => {
                let found = self.member(&self.operand(site.with(object), &bindings), name, Namespaces::VALUE);
                let is_missing = |hit: &Hit| matches!(hit, Hit::Missing { has_foreign_base: false, .. });
                found.hits.is_empty() || !found.hits.iter().all(is_missing)
            }
            Type::Alias(alias, bindings) if let [all, dropped] = self.type_parameters(alias)[..] => {
                let [all, dropped] = [all, dropped].map(|it| bindings.get(it).unwrap_or(&Type::Unknown));
                Relation::of_types(self.cx).relate(&self.key_type(name), dropped) != Assignable::Yes
                    && offers(all)
            }
            _ => true,
        }
    }

    /// The type that the mapping turns into `result`.
    pub(super) fn reversed(&self, mapping: Mapping, bindings: &Bindings<'p>, result: &Type<'p>) -> Type<'p> {
        let facts = self.facts(mapping.key.file);
        let Some(object) = facts[facts[mapping.key.id].scope].owner else { return Type::Unknown };
        let bindings = bindings.map(|it| self.forget_variables(it));
        let array = self.builtin_class(self.dialect.tuple_class);
        match self.expand(result) {
            _ if mapping.is_identity => result.clone(),
            Type::Tuple(parts) => {
                Type::tuple(parts.iter().map(|it| self.reversed_member(mapping, &bindings, it)))
            }
            list @ Type::Instance(class, _) if Some(class) == array => {
                self.array_of(self.reversed_member(mapping, &bindings, &self.element(&list)))
            }
            whole @ (Type::Instance(..) | Type::Intersection(_)) if !self.is_primitive(&whole) => {
                Type::Instance(mapping.key.with(object), rebound(&bindings, mapping.key, &whole))
            }
            Type::Unknown | Type::Foreign(_) | Type::Union(_) | Type::Parameter(_) => Type::Unknown,
            _ => Type::Never,
        }
    }

    /// The `T[K]` that the mapping turns into `result`.
    fn reversed_member(&self, mapping: Mapping, bindings: &Bindings<'p>, result: &Type<'p>) -> Type<'p> {
        let Some(Type::Parameter(whole)) = mapping.listed.map(|it| self.annotation(it)) else {
            return Type::Unknown;
        };
        let variable = Type::Variable(mapping.key);
        let open =
            rebound(&rebound(bindings, mapping.key, &Type::Unknown), whole, &Type::tuple([variable.clone()]));
        let mut inference = Inference::new(self.cx, Bindings::default());
        inference.learn(&self.operand(mapping.value, &open), result);
        if inference.leaves_open(&variable) { Type::Unknown } else { inference.solve(&variable) }
    }

    pub(super) fn mapping_of(&self, object: Symbol) -> Option<Mapping> {
        let definition = self.definition(object);
        self.mapping_at(object.site(definition.declared.filter(|_| definition.kind == Kind::Object)?))
    }

    pub(super) fn mapped(&self, mapping: Mapping, bindings: &Bindings<'p>) -> Type<'p> {
        let facts = self.facts(mapping.key.file);
        let Some(object) = facts[facts[mapping.key.id].scope].owner else { return Type::Unknown };
        let lazy = |bindings: &Bindings<'p>| {
            self.named_type(mapping.key.with(object), Bindings::default(), bindings)
        };
        let Expr::KeyOf(listed) = facts[mapping.keys.id] else { return lazy(bindings) };
        let listed = mapping.keys.with(listed);
        let is_copy = mapping.is_identity
            && self.definition(mapping.key).value.is_none()
            && mapping.source.is_some_and(|it| self.annotation(it) == self.annotation(listed));
        self.distribute(listed, bindings, |source, bindings| {
            let value = |key: Type<'p>, bindings: &Bindings<'p>| {
                self.operand(mapping.value, &rebound(bindings, mapping.key, &key))
            };
            match (source, self.annotation(listed)) {
                _ if is_copy => source.clone(),
                (Type::Unknown | Type::Null, _) => source.clone(),
                _ if self.is_primitive(source) => source.clone(),
                // Each part is mapped as the only one of its tuple, which any key selects.
                (Type::Tuple(parts), Type::Parameter(whole)) => Type::tuple(parts.iter().map(|part| {
                    value(Type::Unknown, &rebound(bindings, whole, &Type::tuple([part.clone()])))
                })),
                (Type::Instance(class, elements), _)
                    if Some(*class) == self.builtin_class(self.dialect.tuple_class) =>
                {
                    Type::Instance(
                        *class,
                        self.complete(*class, elements).map(|_| value(Type::Unknown, bindings)),
                    )
                }
                _ => lazy(bindings),
            }
        })
    }

    fn member_of_mapping(
        &self,
        object: Symbol,
        bindings: &Bindings<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let mapping = self.mapping_of(object)?;
        let is_any = matches!(name, ANY_MEMBER | ANY_POSITION);
        if let Some(result) = bindings.get(mapping.key) {
            let found = self.member(result, name, namespaces);
            let member = self.value_of(&found);
            return Some(with_type(found, || self.reversed_member(mapping, bindings, &member)));
        }
        let key = if is_any { self.keys_of_mapping(mapping, bindings) } else { self.key_type(name) };
        // The lookup in the source says whether it has the key.
        let is_homomorphic = mapping.listed.is_some()
            && mapping.listed.map(|it| self.annotation(it)) == mapping.source.map(|it| self.annotation(it));
        let is_offered = match is_any {
            true => !matches!(key, Type::Null | Type::Never),
            false => {
                (is_homomorphic || self.offers(&self.operand(mapping.keys, bindings), name))
                    && self.keeps(mapping, bindings, &key)
            }
        };
        if !is_offered {
            return Some(Hit::Missing { class: object, name, has_foreign_base: false }.into());
        }
        let value = || self.operand(mapping.value, &rebound(bindings, mapping.key, &key));
        let Some(source) = mapping.source.filter(|_| !is_any) else {
            let is_call = Some(name) == self.dialect.call_member || self.dialect.constructors.contains(&name);
            let value = value();
            return Some(if value.is_vague() || is_call {
                Meaning::unknown(name)
            } else {
                Hit::Unnamed(value).into()
            });
        };
        let found = self.member(&self.operand(source, bindings), name, namespaces);
        Some(if mapping.is_identity { found } else { with_type(found, value) })
    }

    /// The member that an instance of `class` has because it is a mapping or extends one.
    pub(super) fn mapped_member(
        &self,
        class: Symbol,
        bindings: &Bindings<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        self.mapped_bases(class, bindings).iter().find_map(|(object, bindings)| {
            let found = self.member_of_mapping(*object, bindings, name, namespaces)?;
            (*object == class || found.hits.iter().any(|hit| !matches!(hit, Hit::Missing { .. })))
                .then_some(found)
        })
    }

    pub(super) fn keys_of_mapped_bases(&self, class: Symbol, bindings: &Bindings<'p>) -> Type<'p> {
        let bases = self.mapped_bases(class, bindings).into_iter();
        Type::union(bases.map(|(object, bindings)| self.keys_of(&Type::Instance(object, bindings))))
    }

    pub(super) fn mapped_bases(&self, class: Symbol, bindings: &Bindings<'p>) -> Vec<(Symbol, Bindings<'p>)> {
        let mro = self.mro(class);
        let mappings = mro.ancestors.iter().filter(|it| self.mapping_of(it.holder).is_some());
        mappings.map(|it| (it.holder, self.rebind(it, bindings))).collect()
    }
}

/// The same members with another type.
fn with_type<'p>(mut found: Meaning<'p>, value: impl Fn() -> Type<'p>) -> Meaning<'p> {
    for hit in &mut found.hits {
        match hit {
            Hit::Defined(defined) => defined.bindings = Bindings::from_iter([(defined.symbol(), value())]),
            Hit::Unnamed(unnamed) => *unnamed = value(),
            Hit::Missing { .. } | Hit::Unknown(_) => {}
        }
    }
    found
}
