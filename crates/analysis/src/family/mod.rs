//! What must change together with a symbol.
//!
//! A method goes with what it overrides and what overrides it, a field with its accessors and the
//! parameters that set it, and a type with its constructors. Generated members, such as Lombok's
//! getters, are not listed: their uses already count as the field's.

mod accessors;
pub(crate) mod relations;
pub(crate) mod shapes;
pub(crate) mod spelling;

use crowfly_facts::{Expr, Kind, Role};
use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use self::shapes::Fit;
use crate::{Analysis, protobuf};

/// A symbol and its relatives.
#[derive(Clone, Debug, Default)]
pub struct Family {
    /// The symbol itself first. Each is canonical, in the workspace, and here once.
    pub members: Vec<Member>,
}

/// One symbol of a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// The relative.
    pub symbol: Symbol,
    /// Why it belongs.
    pub tie: Tie,
}

/// Why a symbol belongs to a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// It was asked about.
    Itself,
    /// A chain of overriding leads to it, upwards or downwards. For a parameter, it is that of such a method.
    Override,
    /// A written getter, setter or property of the field, or an override of one.
    Accessor,
    /// A parameter of a constructor or an accessor, which bears the field's name and sets it.
    Parameter,
    /// A constructor of the type, or its destructor.
    Constructor,
    /// A field that is named by the type that it embeds.
    Embedding,
    /// A method that queries by the field, and spells it in its name.
    Query,
    /// A method that copies the field without naming it.
    Copy,
    /// The column that stores the field.
    Column,
    /// A field that the column stores.
    Stored,
    /// A method that implements the `rpc`.
    Server,
    /// What a generator makes of the symbol of a `.proto` file.
    Generated,
}

/// The family of a symbol, in the whole tree.
pub fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Family {
    let mut family = Family::default();
    let symbol = analysis.canonical(symbol);
    family.members.push(Member { symbol, tie: Tie::Itself });
    let kind = analysis.view.definition(symbol).kind;
    if kind == Kind::Parameter {
        family.add(analysis, Tie::Override, same_parameters(analysis, symbol));
    } else if kind.is_class() || kind == Kind::TypeAlias {
        family.add(analysis, Tie::Constructor, constructors(analysis, symbol));
        family.add(analysis, Tie::Embedding, embeddings(analysis, symbol));
    } else {
        family.add(analysis, Tie::Override, overriding(analysis, symbol));
    }
    if kind == Kind::Field {
        for accessor in accessors::of(analysis, symbol) {
            family.add(analysis, Tie::Accessor, [accessor].into_iter().chain(analysis.overriders(accessor)));
        }
        family.add(analysis, Tie::Parameter, accessors::setting_parameters(analysis, symbol));
    }
    for Member { symbol, tie } in relations::of(analysis, symbol) {
        family.add(
            analysis,
            tie,
            if tie == Tie::Query { overriding(analysis, symbol) } else { vec![symbol] },
        );
    }
    if protobuf::is_schema(analysis.view, symbol.file) {
        family.add(analysis, Tie::Server, protobuf::servers::of(analysis, symbol).iter().map(|it| it.symbol));
        family.add(analysis, Tie::Generated, protobuf::generated::of(analysis, symbol));
    }
    family
}

impl Family {
    /// Whether a canonical symbol is a member.
    pub fn contains(&self, symbol: Symbol) -> bool {
        self.members.iter().any(|it| it.symbol == symbol)
    }

    fn add(&mut self, analysis: &Analysis<'_>, tie: Tie, symbols: impl IntoIterator<Item = Symbol>) {
        let mut known = FxHashSet::from_iter(self.members.iter().map(|it| it.symbol));
        for symbol in symbols.into_iter().map(|it| analysis.canonical(it)) {
            if analysis.view.is_ours(symbol) && known.insert(symbol) {
                self.members.push(Member { symbol, tie });
            }
        }
    }
}

/// The member, and all of the workspace that overriding joins it with. A library's member joins nothing:
/// two classes do not belong together because both have `toString`.
fn overriding(analysis: &Analysis<'_>, member: Symbol) -> Vec<Symbol> {
    let view = analysis.view;
    let (mut found, mut next) = (vec![member], 0);
    if view.definition(member).kind == Kind::Constructor {
        return found;
    }
    // Where a method implements by its name alone, each of many may be joined with all the others.
    let dialect = analysis.resolver.fitting().dialect(member.file);
    let is_by_name = dialect.structural_interfaces && !dialect.dynamic;
    let most = if is_by_name { view.symbols_named(view.name(member)).len() } else { usize::MAX };
    let mut seen = FxHashSet::from_iter([member]);
    while let Some(&current) = found.get(next).filter(|_| found.len() < most) {
        let unnamed =
            shapes::counterparts(analysis, current).into_iter().filter(|it| it.fit == Fit::Implementation);
        let named = [analysis.overridden(current), analysis.overriders(current)].concat();
        for relative in named.into_iter().chain(unnamed.map(|it| it.symbol)) {
            let relative = analysis.canonical(relative);
            // In `{ ...given, size }` the key belongs to the type that it fills, not to what it hides.
            if seen.contains(&relative)
                || shapes::is_claimed(analysis, current)
                || shapes::is_claimed(analysis, relative)
            {
                continue;
            }
            if view.is_ours(relative) && seen.insert(relative) {
                found.push(relative);
            }
        }
        next += 1;
    }
    found
}

/// The function that has a parameter.
pub(crate) fn function_of(analysis: &Analysis<'_>, parameter: Symbol) -> Option<Symbol> {
    let facts = analysis.view.facts(parameter.file);
    let (id, _) = facts.definitions().find(|(_, it)| facts[it.parameters].contains(&parameter.id))?;
    Some(Symbol { id, ..parameter })
}

/// The parameters of its name in the other declarations and the overrides of its function.
fn same_parameters(analysis: &Analysis<'_>, parameter: Symbol) -> Vec<Symbol> {
    let view = analysis.view;
    let Some(function) = function_of(analysis, parameter) else { return Vec::new() };
    let places = overriding(analysis, function).into_iter().flat_map(|it| analysis.resolver.places(it));
    let parameters = places.flat_map(|place| {
        view.facts(place.file)[view.definition(place).parameters]
            .iter()
            .map(move |&id| Symbol { id, ..place })
    });
    parameters.filter(|&it| view.name(it) == view.name(parameter)).collect()
}

/// The written members of a type, in all its parts.
pub(crate) fn members(analysis: &Analysis<'_>, class: Symbol) -> Vec<Symbol> {
    let mut found = Vec::new();
    for part in analysis.resolver.places(class) {
        let facts = analysis.view.facts(part.file);
        let all = facts[part.id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
        found.extend(all.iter().filter(|&&id| facts.is_symbol(id)).map(|&id| Symbol { id, ..part }));
    }
    found
}

fn constructors(analysis: &Analysis<'_>, class: Symbol) -> Vec<Symbol> {
    let view = analysis.view;
    let mut found = members(analysis, class);
    found.retain(|&it| {
        view.definition(it).kind == Kind::Constructor
            || view.name(it).strip_prefix('~') == Some(view.name(class))
    });
    found
}

/// The fields whose token is also a use of the type.
fn embeddings(analysis: &Analysis<'_>, class: Symbol) -> Vec<Symbol> {
    let view = analysis.view;
    let mut found = view.symbols_named(view.name(class));
    found.retain(|&field| {
        let (facts, offset) = (view.facts(field.file), view.definition(field).offset as usize);
        view.definition(field).kind == Kind::Field
            && view.references_in(field.file, offset..offset + 1).iter().any(|it| {
                matches!(it.role, Role::Type | Role::Inherit)
                    && !matches!(facts[it.expression], Expr::Key { .. })
                    && analysis.proven_target(field.file, it) == Some(class)
            })
    });
    found
}
