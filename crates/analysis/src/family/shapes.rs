//! In TypeScript and Python a type may satisfy an interface or a protocol without naming it.
//!
//! The resolver knows Go's satisfiers, as their types are all written. Here only names are compared, so one
//! shared method or some shared fields may be chance. A class with several of the methods is an implementation.

use std::cell::RefCell;

use crowfly_facts::{Expr, Flags, Kind};
use crowfly_resolve::{Project, Symbol};
use rustc_hash::FxHashMap;

use crate::{Analysis, View};

/// How well a type fits an interface, of which it has every required member.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// That may be chance.
    Lookalike,
    /// It is a class, and has several of the interface's methods.
    Implementation,
}

/// A namesake whose type fits the member's interface, or whose interface the member's type fits.
pub(crate) struct Counterpart {
    pub(crate) symbol: Symbol,
    pub(crate) fit: Fit,
}

pub(crate) fn counterparts(analysis: &Analysis<'_>, own: Symbol) -> Vec<Counterpart> {
    let view = analysis.view;
    let family = |it: Symbol| {
        let dialect = view.snapshot.rules(it.file)?.dialect();
        (dialect.dynamic && view.facts(it.file).member_of(it.id).is_some()).then_some(dialect.family)
    };
    if family(own).is_none() {
        return Vec::new();
    }
    // Either it declares a member of an interface, or its counterpart does.
    let (name, known) = (view.name(own), analysis.memo(Declared::default));
    let mut namesakes = if is_of_interface(view, own) {
        view.symbols_named(name)
    } else {
        let find = || view.symbols_named(name).into_iter().filter(|&it| is_of_interface(view, it)).collect();
        known.0.borrow_mut().entry(name.to_owned()).or_insert_with(find).clone()
    };
    namesakes.retain(|&it| it != own && family(it) == family(own));
    let counterpart = |other: Symbol| {
        let fit = fit(analysis, other, own).max(fit(analysis, own, other))?;
        Some(Counterpart { symbol: analysis.canonical(other), fit })
    };
    namesakes.into_iter().filter_map(counterpart).collect()
}

/// The members of interfaces that have each name.
#[derive(Default)]
struct Declared(RefCell<FxHashMap<String, Vec<Symbol>>>);

/// A type literal counts as one.
fn is_of_interface(view: &View<'_>, member: Symbol) -> bool {
    let facts = view.facts(member.file);
    let holder = facts.member_of(member.id).map(|it| facts[it].kind);
    holder == Some(Kind::Interface) || holder == Some(Kind::Object) && facts[member.id].declared.is_some()
}

/// Whether the type that has `member` also has all that the interface with `required` asks for.
fn fit(analysis: &Analysis<'_>, member: Symbol, required: Symbol) -> Option<Fit> {
    let (view, facts) = (analysis.view, analysis.view.facts(required.file));
    if !is_of_interface(view, required) {
        return None;
    }
    let all = facts.definitions_in(facts[required.id].scope).iter().map(|&id| Symbol { id, ..required });
    let asked = Vec::from_iter(
        all.filter(|it| facts.is_symbol(it.id) && !facts[it.id].flags.contains(Flags::OPTIONAL)),
    );
    let holder = Symbol { id: view.facts(member.file).member_of(member.id)?, ..member };
    let is_answered = |&asked: &Symbol| {
        analysis.member(holder, view.name(asked)).into_iter().any(|it| takes_arguments_of(view, it, asked))
    };
    // One field makes no shape.
    let is_shape = asked.len() > 1 || asked.len() == 1 && view.is_callable(required);
    if !is_shape || !asked.iter().all(is_answered) || is_claimed(analysis, member) {
        return None;
    }
    let mut methods =
        Vec::from_iter(asked.iter().filter(|&&it| view.is_callable(it)).map(|&it| view.name(it)));
    methods.dedup();
    let is_class = view.definition(holder).kind == Kind::Class;
    Some(if is_class && methods.len() > 1 { Fit::Implementation } else { Fit::Lookalike })
}

/// Whether a member needs no more arguments than the one that it stands in for is given.
fn takes_arguments_of(view: &View<'_>, member: Symbol, asked: Symbol) -> bool {
    let count = |it: Symbol, skipped: Flags| {
        let facts = view.facts(it.file);
        facts[facts[it.id].parameters].iter().filter(|&&id| !facts[id].flags.intersects(skipped)).count()
    };
    !view.definition(asked).kind.is_function()
        || count(member, Flags::RECEIVER | Flags::OPTIONAL | Flags::VARIADIC) <= count(asked, Flags::RECEIVER)
}

/// A literal whose key fills some type's member has said what it is.
pub(super) fn is_claimed(analysis: &Analysis<'_>, key: Symbol) -> bool {
    let (view, offset) = (analysis.view, analysis.view.definition(key).offset as usize);
    view.references_in(key.file, offset..offset + 1).iter().any(|it| {
        matches!(view.facts(key.file)[it.expression], Expr::Key { .. })
            && analysis.resolver.resolve(key.file, it).certainty.is_proven()
    })
}
