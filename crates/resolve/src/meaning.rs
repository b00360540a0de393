//! What a lookup finds.

use smallvec::{SmallVec, smallvec};

use crate::types::{Bindings, Foreign, Type};
use crate::{Evidence, Symbol};

/// Everything that a name or member may mean: one hit for each arm of its receiver.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meaning<'p> {
    /// What was found.
    pub hits: SmallVec<[Hit<'p>; 1]>,
    /// The hits are overloads instead: just one is meant, and a call's arguments say which.
    pub are_rivals: bool,
    /// How the hits are known.
    pub evidence: Evidence,
}

/// One thing that a lookup found.
#[derive(Clone, Debug, PartialEq)]
pub enum Hit<'p> {
    /// A symbol.
    Defined(Defined<'p>),
    /// Something with a type but no definition: a module, a library's name, a computed member.
    Unnamed(Type<'p>),
    /// A member that the class does not have, as far as its bases in the project go.
    Missing {
        /// The class.
        class: Symbol,
        /// The member's name.
        name: &'p str,
        /// A library may have given it the member.
        has_foreign_base: bool,
    },
    /// The lookup could not be made. Any definition of this name may be meant.
    Unknown(&'p str),
}

/// A symbol, with what the way to it says about its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Defined<'p> {
    /// Its places; never empty.
    pub places: SmallVec<[Symbol; 2]>,
    /// What the type parameters around it stand for.
    pub bindings: Bindings<'p>,
    /// How it was reached.
    pub access: Access,
}

/// What stood before the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing, or a module.
    Plain,
    /// A value.
    Instance,
    /// A type.
    Class,
}

impl<'p> Defined<'p> {
    /// A symbol that was reached by its bare name.
    pub fn plain(places: impl IntoIterator<Item = Symbol>) -> Self {
        Self { places: places.into_iter().collect(), bindings: Bindings::default(), access: Access::Plain }
    }

    /// Its first place.
    pub fn symbol(&self) -> Symbol {
        self.places[0]
    }
}

impl<'p> Meaning<'p> {
    /// Overloads, of which a call runs one.
    pub fn rivals(hits: impl IntoIterator<Item = Hit<'p>>) -> Self {
        Self { hits: hits.into_iter().collect(), are_rivals: true, ..Self::default() }
    }

    /// One symbol, reached by its bare name.
    pub fn of(places: impl IntoIterator<Item = Symbol>) -> Self {
        Hit::Defined(Defined::plain(places)).into()
    }

    /// A lookup that could not be made.
    pub fn unknown(name: &'p str) -> Self {
        Hit::Unknown(name).into()
    }

    /// A library's name.
    pub fn foreign(name: &'p str) -> Self {
        Hit::Unnamed(Foreign::path(name)).into()
    }

    /// The symbols among the hits.
    pub fn defined(&self) -> impl Iterator<Item = &Defined<'p>> {
        self.hits.iter().filter_map(|hit| match hit {
            Hit::Defined(defined) => Some(defined),
            _ => None,
        })
    }

    /// Every place of those symbols.
    pub fn places(&self) -> impl Iterator<Item = Symbol> {
        self.defined().flat_map(|it| it.places.iter().copied())
    }

    /// The first place of the first of them.
    pub fn first(&self) -> Option<Symbol> {
        self.places().next()
    }

    /// Itself, if it [is found](Self::is_found).
    pub fn if_found(self) -> Option<Self> {
        self.is_found().then_some(self)
    }

    /// Itself, if it has any hit.
    pub fn if_any(self) -> Option<Self> {
        (!self.hits.is_empty()).then_some(self)
    }

    /// Whether it holds something that a file with facts is known to have.
    pub fn is_found(&self) -> bool {
        self.hits.iter().any(Hit::is_found)
    }

    /// Adds a hit, unless it is there.
    pub fn push(&mut self, hit: Hit<'p>) {
        if !self.hits.contains(&hit) {
            self.hits.push(hit);
        }
    }

    /// Adds the hits of another lookup. The whole is known no better than its weakest part.
    pub fn extend(&mut self, other: Self) {
        self.are_rivals |= other.are_rivals;
        self.evidence = self.evidence.min(other.evidence);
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
