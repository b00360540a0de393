//! The members of object types, as comparing and inferring by structure need them.

use crowfly_facts::{ANY_MEMBER, ANY_POSITION, ExprId, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Bindings, Hit, Type};

use super::mapped::Mapping;
use super::operators::Operators;
use crate::typescript::{CALL_SIGNATURE, CONSTRUCTOR};

const PRIMITIVES: [&str; 5] = ["String", "Number", "Boolean", "BigInt", "Symbol"];
/// How many aliases and operators in a row are looked through.
const MAX_UNFOLDED: usize = 64;

/// Whether a type has a member.
pub(super) enum Property<'p> {
    Present(Type<'p>),
    Absent,
    Unknown,
}

impl<'p> Operators<'_, 'p> {
    /// Looks through aliases and operators, up to one that `stops`. The arms of a union stay as they are.
    pub(super) fn unfold(&self, subject: &Type<'p>, stops: impl Fn(&Type<'p>) -> bool) -> Type<'p> {
        let mut current = subject.clone();
        for _ in 0..MAX_UNFOLDED {
            if stops(&current) {
                return current;
            }
            match self.expand_once(&current) {
                Some(next) => current = next,
                None => return current,
            }
        }
        Type::Unknown
    }

    /// Whether it is an application of the prelude's alias `name`.
    pub(super) fn is_utility(&self, subject: &Type<'p>, name: &str) -> bool {
        matches!(subject, Type::Alias(alias, _) if self.name(*alias) == name && self.is_builtin(*alias))
    }

    /// Whether it makes all members optional, which its expansion does not show.
    pub(super) fn is_partial(&self, subject: &Type<'p>) -> bool {
        match subject {
            Type::Deferred(site, _) => self.mapping_at(*site).is_some_and(|it| self.is_optional(it)),
            _ => self.is_utility(subject, "Partial"),
        }
    }

    pub(super) fn is_primitive(&self, subject: &Type<'p>) -> bool {
        match subject {
            Type::Instance(class, _) => self.is_builtin(*class) && PRIMITIVES.contains(&self.name(*class)),
            Type::Intersection(parts) => parts.iter().any(|it| self.is_primitive(&self.expand(it))),
            _ => matches!(subject, Type::Literal(..)),
        }
    }

    /// The names of the members that a type may have, without its signatures.
    pub(super) fn property_names(&self, subject: &Type<'p>) -> Vec<&'p str> {
        let mut names = match self.apparent(subject) {
            Type::Intersection(parts) | Type::Union(parts) => {
                parts.iter().filter_map(|it| self.nested(|| self.property_names(it))).flatten().collect()
            }
            Type::Instance(class, bindings) => {
                let mro = self.mro(class);
                let holders = mro.ancestors.iter().filter(|it| !it.is_root());
                let own = holders.flat_map(|it| self.properties_of(it.holder)).map(|it| self.name(it));
                let mapped = self.mapped_bases(class, &bindings).into_iter();
                let mapped = mapped
                    .filter_map(|(object, bindings)| self.nested(|| self.mapped_names(object, &bindings)));
                own.chain(mapped.flatten()).collect()
            }
            _ => Vec::new(),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|it| seen.insert(*it));
        names
    }

    /// Keys that are dropped or renamed are left in, as testing each costs more than a lookup that fails.
    fn mapped_names(&self, object: Symbol, bindings: &Bindings<'p>) -> Vec<&'p str> {
        let Some(mapping) = self.mapping_of(object) else { return Vec::new() };
        match (
            bindings.get(mapping.key),
            mapping.listed.or(mapping.source.filter(|_| self.is_exclusion(mapping))),
        ) {
            (Some(reversed), _) => self.property_names(reversed),
            (None, Some(source)) => self.property_names(&self.operand(source, bindings)),
            (None, None) => literal_texts(&self.expand(&self.operand(mapping.keys, bindings))),
        }
    }

    fn is_exclusion(&self, mapping: Mapping) -> bool {
        self.is_utility(&self.annotation(mapping.keys), "Exclude")
    }

    fn properties_of(&self, holder: Symbol) -> impl Iterator<Item = Symbol> {
        let is_namespace = self.definition(holder).kind == Kind::Module;
        self.members_of(holder).filter(move |&it| {
            !matches!(
                self.name(it),
                ANY_MEMBER | ANY_POSITION | CALL_SIGNATURE | CONSTRUCTOR | "" | "[yielded]"
            ) && !self.has_flag(it, Flags::STATIC)
                && !is_namespace
        })
    }

    /// The names of the members that every value of a type has.
    pub(super) fn required_names(&self, subject: &Type<'p>) -> Vec<&'p str> {
        let of = |inner: &Type<'p>| self.nested(|| self.required_names(inner)).unwrap_or_default();
        let (class, bindings) = match self.unfold(subject, |it| self.is_partial(it)) {
            Type::Intersection(parts) => return parts.iter().flat_map(of).collect(),
            Type::Instance(class, bindings) => (class, self.complete(class, &bindings)),
            _ => return Vec::new(),
        };
        if let Some(mapping) = self.mapping_of(class) {
            if self.is_optional(mapping) || bindings.get(mapping.key).is_some() {
                return Vec::new();
            }
            let keys = literal_texts(&self.keys_of(&Type::Instance(class, bindings.clone())));
            let Some(source) = mapping.source else { return keys };
            return of(&self.operand(source, &bindings)).into_iter().filter(|it| keys.contains(it)).collect();
        }
        let own = self.properties_of(class).filter(|&it| !self.has_flag(it, Flags::OPTIONAL));
        let inherited = self.bases(class).flat_map(|base| of(&self.substitute(&base, &bindings)));
        let inherited = inherited.filter(|name| self.own_members(class, name, Namespaces::VALUE).is_empty());
        own.map(|it| self.name(it)).chain(inherited).collect()
    }

    /// One member of a type. The prelude's types count as complete.
    pub(super) fn property(&self, subject: &Type<'p>, name: &'p str) -> Property<'p> {
        let found = self.member(subject, name, Namespaces::VALUE);
        if found.is_found() {
            let values = found.hits.iter().map(|hit| self.value_of(&hit.clone().into()));
            return Property::Present(
                match found.hits.len() > 1 && matches!(self.expand(subject), Type::Intersection(_)) {
                    true => Type::intersection(values),
                    false => self.value_of(&found),
                },
            );
        }
        let is_missing = |hit: &Hit| matches!(hit, Hit::Missing { has_foreign_base: false, .. });
        match found.hits.iter().all(is_missing) || self.lacks(subject, name) {
            true => Property::Absent,
            false => Property::Unknown,
        }
    }

    /// Whether a member that was not found is sure not to be there.
    fn lacks(&self, subject: &Type<'p>, name: &'p str) -> bool {
        match self.apparent(subject) {
            Type::Function(_) | Type::Class(_) => true,
            Type::Intersection(parts) => {
                parts.iter().all(|it| self.nested(|| self.lacks(it, name)) == Some(true))
            }
            Type::Instance(class, bindings) => {
                let mapped = self.mapped_member(class, &bindings, name, Namespaces::VALUE);
                self.is_closed(class)
                    && mapped.is_none_or(|it| it.hits.iter().all(|it| matches!(it, Hit::Missing { .. })))
            }
            _ => false,
        }
    }

    /// Whether all the bases of a class are known.
    pub(super) fn is_closed(&self, class: Symbol) -> bool {
        let mro = self.mro(class);
        let written = mro.ancestors.iter().filter(|it| self.mapping_of(it.holder).is_none());
        let mut bases =
            written.flat_map(|it| self.bases(it.holder).map(|base| self.substitute(&base, &it.bindings)));
        bases.all(|base| self.is_known_base(&base))
    }

    fn is_known_base(&self, base: &Type<'p>) -> bool {
        match self.expand(base) {
            Type::Intersection(parts) => {
                parts.iter().all(|it| self.nested(|| self.is_known_base(it)) == Some(true))
            }
            base => matches!(base, Type::Instance(..) | Type::Function(_) | Type::Tuple(_)),
        }
    }

    /// The type of the members that a type has under any name, if it has an index signature.
    pub(super) fn index_type(&self, subject: &Type<'p>) -> Option<Type<'p>> {
        self.has_index(subject).then(|| self.value_of(&self.member(subject, ANY_MEMBER, Namespaces::VALUE)))
    }

    fn has_index(&self, subject: &Type<'p>) -> bool {
        let Type::Instance(class, bindings) = subject else { return false };
        let Some(mapping) = self.mapping_of(*class) else {
            return !self.own_members(*class, ANY_MEMBER, Namespaces::VALUE).is_empty();
        };
        match mapping.source {
            Some(source) => {
                self.nested(|| self.has_index(&self.expand(&self.operand(source, bindings)))) == Some(true)
            }
            None if mapping.keys.id == ExprId::UNKNOWN => self.definition(mapping.key).value.is_none(),
            None => self.keys_of(subject).arms().iter().any(|it| matches!(it, Type::Instance(..))),
        }
    }
}

fn literal_texts<'p>(keys: &Type<'p>) -> Vec<&'p str> {
    let text = |key: &Type<'p>| match key {
        Type::Literal(_, text) => Some(*text),
        _ => None,
    };
    keys.arms().iter().filter_map(text).collect()
}
