//! What a lookup finds.

use smallvec::{SmallVec, smallvec};

use crate::Symbol;
use crate::types::{Bindings, Foreign, Type};

/// Everything that a name or member may mean: one hit for each arm of its receiver.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning<'p> {
    pub(crate) hits: SmallVec<[Hit<'p>; 1]>,
    /// The hits are overloads instead: just one is meant, and a call's arguments say which.
    pub(crate) are_rivals: bool,
    /// A library's name is imported beside the project's own, as a fallback is, so either may be meant.
    pub(crate) is_optional: bool,
}

/// One thing that a lookup found.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hit<'p> {
    Defined(Defined<'p>),
    /// Something with a type but no definition: a module, a library's name, a computed member.
    Unnamed(Type<'p>),
    /// A member that the class does not have, as far as its bases in the project go.
    Missing {
        class: Symbol,
        name: &'p str,
        has_foreign_base: bool,
    },
    /// The lookup could not be made. Any definition of this name may be meant.
    Unknown(&'p str),
}

/// A symbol, with what the way to it says about its type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Defined<'p> {
    /// Its places; never empty.
    pub(crate) places: SmallVec<[Symbol; 2]>,
    pub(crate) bindings: Bindings<'p>,
    pub(crate) access: Access,
}

/// What stood before the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Nothing, or a module.
    Plain,
    Instance,
    Class,
}

impl<'p> Defined<'p> {
    pub(crate) fn plain(places: impl IntoIterator<Item = Symbol>) -> Self {
        Self { places: places.into_iter().collect(), bindings: Bindings::default(), access: Access::Plain }
    }

    pub(crate) fn symbol(&self) -> Symbol {
        self.places[0]
    }
}

impl<'p> Meaning<'p> {
    pub(crate) fn unknown(name: &'p str) -> Self {
        Hit::Unknown(name).into()
    }

    pub(crate) fn foreign(name: &'p str) -> Self {
        Hit::Unnamed(Foreign::path(name)).into()
    }

    pub(crate) fn defined(&self) -> impl Iterator<Item = &Defined<'p>> {
        self.hits.iter().filter_map(|hit| match hit {
            Hit::Defined(defined) => Some(defined),
            _ => None,
        })
    }

    /// Whether it holds something that the project or a prelude is known to have.
    pub(crate) fn is_found(&self) -> bool {
        self.hits.iter().any(Hit::is_found)
    }

    pub(crate) fn push(&mut self, hit: Hit<'p>) {
        if !self.hits.contains(&hit) {
            self.hits.push(hit);
        }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.are_rivals |= other.are_rivals;
        self.is_optional |= other.is_optional;
        other.hits.into_iter().for_each(|hit| self.push(hit));
    }
}

impl Hit<'_> {
    pub(crate) fn is_found(&self) -> bool {
        match self {
            Self::Defined(_) => true,
            Self::Unnamed(unnamed) => !matches!(unnamed, Type::Foreign(_) | Type::Unknown),
            Self::Missing { .. } | Self::Unknown(_) => false,
        }
    }
}

impl<'p> From<Hit<'p>> for Meaning<'p> {
    fn from(hit: Hit<'p>) -> Self {
        Self { hits: smallvec![hit], ..Self::default() }
    }
}

impl<'p> FromIterator<Meaning<'p>> for Meaning<'p> {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.extend(part));
        all
    }
}
