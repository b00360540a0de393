//! The members that a type newly requires of its implementations and literals.

use crowfly_facts::{Expr, Flags, Kind, Span};
use crowfly_resolve::Symbol;

use super::Checker;
use super::contract::{Contract, header};
use super::creations::{constructors, is_positional};
use super::edits::squeezed;
use super::initialisers::initialiser;
use super::tokens::tokens;
use crate::impact::FilePair;
use crate::{Analysis, View};

/// A type in both trees, and the members of the present one that it requires and did not.
pub(super) struct Requirement {
    pub(super) old: Symbol,
    pub(super) new: Symbol,
    pub(super) gained: Vec<Symbol>,
}

impl Checker<'_, '_> {
    pub(super) fn requirements(&self, asked: &[FilePair]) -> Vec<Requirement> {
        let (view, mut found) = (self.before.view, Vec::new());
        let files = asked.iter().filter(|it| it.new.is_some()).filter_map(|it| it.old);
        for file in files.filter(|&it| !view.is_outline(it)) {
            for (id, definition) in view.facts(file).definitions() {
                let is_type = definition.kind.is_class() || definition.kind == Kind::TypeAlias;
                if is_type && view.facts(file).is_symbol(id) && self.edits.touches(file, definition.span) {
                    found.extend(self.requirement(Symbol { file, id }));
                }
            }
        }
        found
    }

    fn requirement(&self, old: Symbol) -> Option<Requirement> {
        let (before, after, new) = (self.before, self.after, self.counterpart(old)?);
        let (mut lost, mut gained) = (required(before, old), required(after, new));
        // What is left of both lists was not just given other parameters, nor only another name.
        let has_name = |old, new| before.view.name(old) == after.view.name(new);
        let has_contract = |old, new| Contract::of(before, old) == Contract::of(after, new);
        let is_same = |old, new| has_name(old, new) && has_contract(old, new);
        let is_renamed = |old, new| {
            has_contract(old, new) && after.member(owner_of(after, new), before.view.name(old)).is_empty()
        };
        for is_pair in [&is_same as &dyn Fn(Symbol, Symbol) -> bool, &has_name, &is_renamed] {
            gained.retain(|&new| {
                lost.iter().position(|&old| is_pair(old, new)).map(|it| lost.remove(it)).is_none()
            });
        }
        if constructors(before.view, old).is_empty() {
            gained.extend(constructors(after.view, new).first());
        }
        (!gained.is_empty()).then_some(Requirement { old, new, gained })
    }
}

fn owner_of(analysis: &Analysis<'_>, member: Symbol) -> Symbol {
    analysis.resolver.owner(member).unwrap_or(member)
}

/// A type, and all that it names as bases, directly or not.
pub(super) fn lineage(analysis: &Analysis<'_>, class: Symbol) -> Vec<Symbol> {
    let (mut found, mut next) = (vec![class], 0);
    while let Some(&it) = found.get(next) {
        let facts = analysis.view.facts(it.file);
        let named = Vec::from_iter(facts[facts[it.id].bases].iter().filter_map(|&id| facts.last_name(id)));
        let is_named = |base: Symbol| named.iter().any(|&name| facts[name] == *analysis.view.name(base));
        // Where no type names its interfaces, one that it stops fitting asks nothing of it.
        let is_nominal = !analysis.resolver.fitting().dialect(it.file).structural_interfaces;
        for base in analysis.supertypes(it) {
            if !found.contains(&base) && (is_nominal && !named.is_empty() || is_named(base)) {
                found.push(base);
            }
        }
        next += 1;
    }
    found
}

/// The members that a type declares itself. Those of an alias are those of the type literals in it.
pub(super) fn own_members(view: &View<'_>, class: Symbol) -> Vec<Symbol> {
    let (facts, definition) = (view.facts(class.file), view.definition(class));
    let mut scopes = Vec::from_iter(definition.members);
    let mut parts = Vec::from_iter(definition.declared.filter(|_| definition.kind == Kind::TypeAlias));
    while let Some(part) = parts.pop() {
        match facts[part] {
            Expr::Definition(id) if facts[id].kind == Kind::Object => scopes.extend(facts[id].members),
            Expr::Union(more) | Expr::Intersection(more) => parts.extend(&facts[more]),
            _ => {}
        }
    }
    let ids = scopes.into_iter().flat_map(|it| facts.definitions_in(it));
    ids.filter(|id| !facts[definition.type_parameters].contains(id)).map(|&id| class.with(id)).collect()
}

fn required(analysis: &Analysis<'_>, class: Symbol) -> Vec<Symbol> {
    let members = lineage(analysis, class).into_iter().flat_map(|it| own_members(analysis.view, it));
    let is_variant = |it: Symbol| analysis.view.definition(it).kind == Kind::Variant;
    members
        .filter(|&it| {
            is_required(analysis, it)
                || is_variant(it)
                || is_positional(analysis.view, it)
                || has_modifier(analysis.view, it, "required")
                || is_final_and_blank(analysis.view, it)
        })
        .collect()
}

/// Whether others have to supply a member.
pub(super) fn is_required(analysis: &Analysis<'_>, member: Symbol) -> bool {
    let (view, facts) = (analysis.view, analysis.view.facts(member.file));
    let (definition, Some(owner)) = (&facts[member.id], facts.member_of(member.id)) else { return false };
    let is_dynamic = analysis.resolver.fitting().dialect(member.file).dynamic;
    let text = || squeezed(view.source(member.file).slice(definition.span.range()));
    match (facts[owner].kind, definition.kind) {
        (_, kind) if kind.is_class() || definition.flags.contains(Flags::OPTIONAL) => false,
        _ if definition.flags.contains(Flags::ABSTRACT) => true,
        _ if definition.flags.contains(Flags::VIRTUAL) => text().trim_end_matches(';').ends_with("=0"),
        (Kind::Class, Kind::Field) if has_modifier(view, member, "abstract") => true,
        (Kind::Trait, Kind::Constant | Kind::TypeParameter) => !text().contains('='),
        (Kind::Interface, _) => is_dynamic && !definition.flags.contains(Flags::UNSPELLED),
        (Kind::Object, Kind::Field) => {
            is_dynamic && definition.declared.is_some() && definition.value.is_none()
        }
        (_, Kind::Field) => {
            facts[owner].flags.contains(Flags::RECORD) && !definition.flags.contains(Flags::ASSIGNED)
        }
        _ => false,
    }
}

/// Whether every constructor has to assign a field.
pub(super) fn is_final_and_blank(view: &View<'_>, field: Symbol) -> bool {
    let (definition, span) = (view.definition(field), header(view, field));
    let facts = view.facts(field.file);
    let is_component = facts
        .member_of(field.id)
        .is_some_and(|it| facts[it].kind == Kind::Class && facts[it].signature.contains(definition.offset));
    let is_final = definition.flags & (Flags::ASSIGNED_ONCE | Flags::STATIC) == Flags::ASSIGNED_ONCE
        && has_modifier(view, field, "final");
    definition.kind == Kind::Field && (is_component || is_final && initialiser(view, field, span).is_empty())
}

pub(super) fn has_modifier(view: &View<'_>, member: Symbol, word: &str) -> bool {
    let definition = view.definition(member);
    let head = Span::new(definition.span.start.min(definition.offset), definition.offset);
    matches!(definition.kind, Kind::Field | Kind::Property)
        && tokens(view, member.file, head).iter().any(|it| it.text == word)
}
