//! TypeScript's "Mapped Types".
//!
//! A mapped type over an object is not worked out whole. It stays an instance of its **mapping**, an
//! object without members whose `declared` is the operator, and each member is made when asked for.

use super::operators::{Operators, rebound};
use crowfly_facts::{ANY_MEMBER, ANY_POSITION, Expr, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Bindings, Defined, Hit, Meaning, Program, Site, Type};

/// The parts of an [`Expr::Mapped`].
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    key: Symbol,
    pub(super) keys: Site,
    value: Site,
    /// The type whose members keep their declarations in the result.
    source: Option<Site>,
    /// Whether they keep their types too.
    is_identity: bool,
}

/// The type that a mapping gave a member. It keeps its declaration, and its own symbol is bound to the type.
pub(super) fn retyped<'p>(cx: &Program<'_, 'p>, member: &Defined<'p>) -> Option<Type<'p>> {
    let mapped = member.bindings.get(member.symbol())?;
    matches!(cx.definition(member.symbol()).kind, Kind::Field | Kind::Method | Kind::Property)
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
        let source = copied.or(listed).map(|id| site.with(id));
        Some(Mapping {
            key,
            keys: site.with(keys),
            value: site.with(value),
            source,
            is_identity: copied.is_some(),
        })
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
            && mapping.source.is_some_and(|it| self.annotation(it) == self.annotation(listed));
        self.distribute(listed, bindings, |source, bindings| {
            let value = |key: Type<'p>, bindings: &Bindings<'p>| {
                self.operand(mapping.value, &rebound(bindings, mapping.key, &key))
            };
            match (source, self.annotation(listed)) {
                _ if is_copy => source.clone(),
                (Type::Unknown | Type::Null | Type::Literal(..), _) => source.clone(),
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
        let keys = self.expand(&self.operand(mapping.keys, bindings));
        let offers = |key: &Type<'p>| match key {
            Type::Literal(_, text) => is_any || *text == name,
            Type::Null | Type::Never => false,
            _ => true,
        };
        if !keys.arms().iter().any(offers) {
            return Some(Hit::Missing { class: object, name, has_foreign_base: false }.into());
        }
        let key = if is_any { keys } else { self.key_type(name) };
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
        let mut found = self.member(&self.operand(source, bindings), name, namespaces);
        for hit in found.hits.iter_mut().filter(|_| !mapping.is_identity) {
            match hit {
                Hit::Defined(defined) => {
                    defined.bindings = Bindings::from_iter([(defined.symbol(), value())])
                }
                Hit::Unnamed(unnamed) => *unnamed = value(),
                Hit::Missing { .. } | Hit::Unknown(_) => {}
            }
        }
        Some(found)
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

    fn mapped_bases(&self, class: Symbol, bindings: &Bindings<'p>) -> Vec<(Symbol, Bindings<'p>)> {
        let mro = self.mro(class);
        let mappings = mro.ancestors.iter().filter(|it| self.mapping_of(it.holder).is_some());
        mappings.map(|it| (it.holder, self.rebind(it, bindings))).collect()
    }
}
