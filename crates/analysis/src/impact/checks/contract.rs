//! What a declaration promises its users, in a form that can be compared between two trees.

use crowfly_facts::{Expr, Flags, Kind, Span};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::Slot;

use super::declared::{Declared, spelling};
use super::tokens::{Token, tokens};
use crate::{Analysis, View};

/// The words that decide who may use a symbol, and how.
const MODIFIERS: [&str; 6] = ["async", "static", "private", "protected", "unsafe", "throws"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parameter {
    pub(super) name: String,
    /// Those that decide how it is filled.
    pub(super) flags: Flags,
    pub(super) declared: Declared,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Contract {
    /// Without the receiver. None for what cannot be called.
    pub(super) parameters: Option<Vec<Parameter>>,
    /// The result of a call, or else the symbol's own type.
    pub(super) result: Declared,
    /// Whatever else concerns a user: `async`, the receiver, what it throws, the bounds of its type parameters.
    pub(super) modifiers: Vec<String>,
}

/// Why arguments do not fill some parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Misfit {
    Missing,
    Surplus,
    Keyword,
    /// A spread leaves it open.
    Spread,
}

impl Parameter {
    pub(super) fn is_required(&self) -> bool {
        !self.flags.intersects(Flags::OPTIONAL | Flags::VARIADIC)
    }
}

impl Contract {
    /// That of one place of a symbol. A default that its prototype gives counts for its definition too.
    pub(super) fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Self {
        let (view, mut contract) = (analysis.view, Self::of_place(analysis.view, symbol));
        let Some(own) = contract.parameters.as_mut().filter(|it| !it.is_empty()) else { return contract };
        let places = analysis.resolver.places(symbol).into_iter();
        for prototype in places.filter(|&it| view.definition(it).flags.contains(Flags::FORWARD)) {
            let theirs = Self::of_place(view, prototype).parameters.unwrap_or_default();
            for (ours, theirs) in
                own.iter_mut().zip(theirs).filter(|(ours, theirs)| ours.declared == theirs.declared)
            {
                ours.flags |= theirs.flags & Flags::OPTIONAL;
            }
        }
        contract
    }

    pub(super) fn of_place(view: &View<'_>, symbol: Symbol) -> Self {
        let Some(function) = function_of(view, symbol) else {
            return Self { parameters: None, result: Declared::of_data(view, symbol), modifiers: Vec::new() };
        };
        let (facts, definition) = (view.facts(function.file), view.definition(function));
        let all = tokens(view, function.file, header(view, symbol));
        let (receivers, own): (Vec<Symbol>, Vec<Symbol>) = facts[definition.parameters]
            .iter()
            .map(|&id| function.with(id))
            .partition(|&it| view.definition(it).flags.contains(Flags::RECEIVER));
        let name = all.iter().position(|it| it.offset >= view.definition(symbol).offset).unwrap_or(0);
        let first = own.first().map(|&it| view.definition(it).offset);
        let list = parameter_list(&all, name, first);
        let depth = all.get(list.start).map_or(0, |it| it.depth);
        let pieces: Vec<&[Token]> =
            all[list.clone()].split(|it| it.text == "," && it.depth == depth).collect();
        let piece_of = |parameter: Symbol| {
            let offset = view.definition(parameter).offset;
            let holds = |it: &&&[Token]| {
                it.first().is_some_and(|it| it.offset <= offset)
                    && it.last().is_some_and(|it| it.offset + it.text.len() as u32 >= offset)
            };
            pieces.iter().find(holds).copied()
        };
        let parameter = |&symbol: &Symbol| {
            let definition = view.definition(symbol);
            // In `a, b *T` the last name has the type of all.
            let is_bare = |it: &&[Token]| it.len() == 1 && it[0].text == view.name(symbol);
            let later = own.iter().skip_while(|&&it| it != symbol).filter_map(|&it| piece_of(it));
            let piece = match piece_of(symbol) {
                Some(piece) if is_bare(&piece) => later.clone().find(|it| it.len() > 1),
                piece => piece,
            };
            let is_of_name = |it: &Token| {
                it.text == "?" && it.offset == definition.offset + view.name(symbol).len() as u32
                    || matches!(it.text, "mut" | "*")
                        && it.offset < definition.offset
                        && piece.is_some_and(|all| all.iter().any(|it| it.text == ":"))
            };
            let declared = match piece {
                Some(piece) => Declared::new(
                    view,
                    symbol,
                    piece.iter().take_while(|it| it.text != "=").filter(|it| !is_of_name(it)),
                ),
                None if definition.kind == Kind::Parameter => Declared::new(view, symbol, [].iter()),
                None => Declared::of_data(view, symbol),
            };
            let flags = Flags::OPTIONAL | Flags::VARIADIC | Flags::KEYWORD | Flags::BY_REFERENCE;
            let mut flags = definition.flags & flags;
            // Without types any argument may be left out, but only a default says that it is meant to be.
            if definition.declared.is_none() && piece_of(symbol).is_some_and(|it| it.len() == 1) {
                flags.remove(Flags::OPTIONAL);
            }
            Parameter { name: view.name(symbol).to_owned(), flags, declared }
        };
        // Parentheses before the name hold a receiver or the arguments of an annotation.
        let head =
            all[..name].iter().filter(|it| it.depth == 0 && !(it.text == "const" && function != symbol));
        let tail = all[list.end..].iter().take_while(|it| !matches!(it.text, "throws" | "where"));
        let result = Declared::new(view, function, head.chain(tail));
        let outside = all[..list.start].iter().chain(&all[list.end..]).map(|it| it.text);
        let thrown = outside.clone().skip_while(|&it| it != "throws").filter(|it| !matches!(*it, ";" | "{"));
        let receiver = receivers.iter().filter_map(|&it| piece_of(it)).flatten().map(|it| it.text);
        let words = outside.filter(|it| MODIFIERS.contains(it)).chain(thrown).chain(receiver);
        let bounds = facts[definition.type_parameters].iter().flat_map(|&id| &facts[facts[id].bases]);
        let modifiers = words.map(str::to_owned).chain(bounds.map(|&it| spelling(view, symbol, it)));
        Self { parameters: Some(own.iter().map(parameter).collect()), result, modifiers: modifiers.collect() }
    }

    pub(super) fn parameters(&self) -> &[Parameter] {
        self.parameters.as_deref().unwrap_or_default()
    }

    /// The position of the parameter that each argument fills. One without a slot fills none.
    pub(super) fn bind(&self, slots: &[Option<Slot<'_>>]) -> Result<Vec<Option<usize>>, Misfit> {
        let all = self.parameters();
        let is_rest = |it: &Parameter| it.flags.contains(Flags::VARIADIC);
        let positional = all.iter().take_while(|it| !it.flags.contains(Flags::KEYWORD));
        let mut filled = Vec::new();
        for slot in slots {
            filled.push(match *slot {
                None | Some(Slot::Anywhere) => None,
                Some(Slot::Position(at)) => {
                    let found =
                        positional.clone().enumerate().position(|(index, it)| index == at || is_rest(it));
                    Some(found.ok_or(Misfit::Surplus)?)
                }
                Some(Slot::Last) => {
                    let last = all.len().checked_sub(1).filter(|&it| !filled.contains(&Some(it)));
                    Some(last.ok_or(Misfit::Surplus)?)
                }
                Some(Slot::Name(name)) => {
                    let named = all.iter().position(|it| it.name == name && !is_rest(it));
                    if named.is_some() && filled.contains(&named) {
                        return Err(Misfit::Keyword);
                    }
                    let rest = || {
                        all.iter().rposition(|it| {
                            is_rest(it) && (it.flags.contains(Flags::KEYWORD) || it.name == name)
                        })
                    };
                    Some(named.or_else(rest).ok_or(Misfit::Keyword)?)
                }
            });
        }
        if slots.contains(&Some(Slot::Anywhere)) {
            return Err(Misfit::Spread);
        }
        let is_missing =
            |(index, it): (usize, &Parameter)| it.is_required() && !filled.contains(&Some(index));
        if all.iter().enumerate().any(is_missing) { Err(Misfit::Missing) } else { Ok(filled) }
    }

    /// The parameter that continues the one at `position` of an `earlier` contract, though it may be renamed.
    pub(super) fn successor(&self, earlier: &Self, position: usize) -> Option<usize> {
        let (old, new) = (earlier.parameters(), self.parameters());
        let name = &old.get(position)?.name;
        let is_fresh = |it: &Parameter| it.name.is_empty() || old.iter().all(|old| old.name != it.name);
        let named = new.iter().position(|it| !name.is_empty() && it.name == *name);
        named.or_else(|| new.get(position).is_some_and(is_fresh).then_some(position))
    }

    /// Whether every list of arguments that suited an `earlier` contract suits this one.
    pub(super) fn takes_all_of(&self, earlier: &Self) -> bool {
        let (old, new) = (earlier.parameters(), self.parameters());
        let continues = |(old, new): (&Parameter, &Parameter)| {
            old.name == new.name
                && (old.flags | Flags::OPTIONAL == new.flags || old.flags == new.flags)
                && (old.declared == new.declared || new.declared.includes(&old.declared))
        };
        old.len() <= new.len()
            && old.iter().zip(new).all(continues)
            && !new[old.len()..].iter().any(Parameter::is_required)
    }
}

/// The definition that has the parameters of a symbol: itself, or the function that is its type or value.
pub(super) fn function_of(view: &View<'_>, symbol: Symbol) -> Option<Symbol> {
    let (facts, definition) = (view.facts(symbol.file), view.definition(symbol));
    if definition.kind.is_function() || definition.kind != Kind::Property && !definition.parameters.is_empty()
    {
        return Some(symbol);
    }
    match facts[definition.declared.or(definition.value)?] {
        Expr::Definition(id) if facts[id].kind.is_function() => Some(symbol.with(id)),
        _ => None,
    }
}

/// A declaration without its body.
pub(super) fn header(view: &View<'_>, symbol: Symbol) -> Span {
    let (source, definition) = (view.source(symbol.file), view.definition(symbol));
    let function = function_of(view, symbol).map_or(definition, |it| view.definition(it));
    let line = source.line_range(source.line(definition.offset));
    let own = match definition.signature.is_empty() {
        true => Span::new(line.start as u32, line.end as u32),
        false => definition.signature,
    };
    let parameters =
        view.facts(symbol.file)[function.parameters].iter().map(|&id| view.definition(symbol.with(id)));
    let listed = parameters.filter(|it| it.kind == Kind::Parameter).map(|it| it.span.end.max(it.offset));
    Span::new(own.start.min(definition.offset), listed.fold(own.end.max(function.signature.end), u32::max))
}

/// The tokens between the parentheses around the `first` parameter, or else between the first after the name.
fn parameter_list(all: &[Token<'_>], name: usize, first: Option<u32>) -> std::ops::Range<usize> {
    let depth = all.get(name).map_or(0, |it| it.depth);
    let opens = (name..all.len()).filter(|&at| all[at].text == "(" && all[at].depth <= depth);
    let mut lists = opens.map(|at| {
        at + 1..(at + 1..all.len()).find(|&end| all[end].depth <= all[at].depth).unwrap_or(all.len())
    });
    let holds = |list: &std::ops::Range<usize>| {
        first.is_none_or(|first| all.get(list.end).is_none_or(|end| first <= end.offset))
    };
    lists.find(holds).unwrap_or(all.len()..all.len())
}
