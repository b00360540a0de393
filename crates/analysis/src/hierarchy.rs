//! What a symbol extends or overrides, and what extends or overrides it.

use crowfly_facts::Kind;
use crowfly_resolve::Symbol;

use crate::Analysis;

/// A symbol's places and relatives, as far as they are in the tree.
#[derive(Clone, Debug)]
pub struct Hierarchy {
    /// Where the symbol is written, the place with a body first. Never empty.
    pub places: Vec<Symbol>,
    /// What is above and below it.
    pub relatives: Relatives,
}

/// The relatives that a symbol has depend on what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relatives {
    /// Those of a class, an interface or their like.
    Type {
        /// What it directly extends or implements.
        supertypes: Vec<Symbol>,
        /// What extends or implements it, directly or not, nearest first.
        subtypes: Vec<Symbol>,
    },
    /// Those of a method or field.
    Member {
        /// What it overrides or implements, nearest first.
        overrides: Vec<Symbol>,
        /// What overrides or implements it.
        overridden_by: Vec<Symbol>,
        /// The subtypes of its owner that have it as it is.
        inherited_by: Vec<Symbol>,
    },
    /// It takes no part in inheritance.
    None,
}

/// Looks up and down from a symbol, in the whole tree.
pub fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Hierarchy {
    let (view, resolver) = (analysis.view, &analysis.resolver);
    let ours = |mut symbols: Vec<Symbol>| {
        symbols.retain(|&it| view.is_ours(it));
        symbols
    };
    let mut places = ours(resolver.places(symbol));
    places.retain(|&it| view.definition(it).stands_for.is_none());
    let size = |it: &Symbol| view.definition(*it).span.range().len();
    let fullest =
        places.iter().copied().filter(|&it| view.definition(it).kind.is_function()).max_by_key(size);
    let main = fullest.unwrap_or(symbol);
    places.retain(|&it| it != main);
    places.insert(0, main);

    let kind = view.definition(symbol).kind;
    let relatives = if kind.is_class() {
        Relatives::Type {
            supertypes: ours(analysis.supertypes(symbol)),
            subtypes: ours(analysis.subtypes(symbol)),
        }
    } else if kind != Kind::Constructor && view.facts(symbol.file).member_of(symbol.id).is_some() {
        let mut inherited_by =
            resolver.owner(symbol).map(|owner| analysis.subtypes(owner)).unwrap_or_default();
        inherited_by.retain(|&subtype| {
            view.facts(subtype.file).is_symbol(subtype.id)
                && analysis.member(subtype, view.name(symbol)).iter().any(|it| places.contains(it))
        });
        Relatives::Member {
            overrides: ours(analysis.overridden(symbol)),
            overridden_by: ours(analysis.overriders(symbol)),
            inherited_by,
        }
    } else {
        Relatives::None
    };
    Hierarchy { places, relatives }
}
