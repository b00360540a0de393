//! Members that hold data, which serialisers and binders reach without naming them.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;

use super::{Context, holder};
use crate::{View, wire_names};

/// By these an enum's own methods go through its variants.
const ALL_VARIANTS: [&str; 4] = ["values", "valueOf", "entries", "cls"];

/// Whether a field, an accessor or a variant may be read or filled by reflection.
pub(super) fn is_bound(context: &Context<'_, '_>, symbol: Symbol) -> bool {
    let (view, definition) = (context.analysis.view, context.analysis.view.definition(symbol));
    let Some(owner) = holder(view, symbol) else { return false };
    if definition.kind == Kind::Variant
        || definition.kind == Kind::Field && is_variant_by_base(view, symbol, owner)
    {
        return is_iterated(context, owner);
    }
    if definition.flags.contains(Flags::STATIC) {
        return false;
    }
    // What implements the interface has the field, or the event, under a symbol of its own.
    if definition.kind == Kind::Field && view.definition(owner).kind == Kind::Interface {
        return true;
    }
    let (facts, is_private) = (view.facts(symbol.file), definition.flags.contains(Flags::PRIVATE));
    let has_wire_name = |it| !wire_names::of(view, it).is_empty();
    let has_accessor = || view.declared_in(owner).any(|it| facts[it.id].stands_for == Some(symbol.id));
    match (definition.kind, view.snapshot.language(symbol.file).unwrap_or_default()) {
        // Reflection sees only exported fields, and tags say that it is used on the struct.
        (Kind::Field, "go") => {
            view.name(symbol).starts_with(char::is_uppercase) && view.declared_in(owner).any(has_wire_name)
        }
        (Kind::Field, "rust") => has_wire_name(symbol) || is_derived(view, owner),
        // Each has accessors, so they say nothing.
        (Kind::Field, "kotlin") => {
            let is_object =
                view.definition(owner).flags.contains(Flags::SINGLETON) || !facts.is_symbol(owner.id);
            let is_decorated = facts.decorators(owner.id).next().is_some();
            has_wire_name(symbol)
                || !is_private && !is_object && (is_decorated || holds_only_data(view, owner))
        }
        (Kind::Field, _) => {
            has_wire_name(symbol) || has_accessor() || !is_private && holds_only_data(view, owner)
        }
        (Kind::Property, "c#") => !is_private,
        (Kind::Property, _) => has_wire_name(symbol),
        (Kind::Method, "java") => !is_private && is_bean_accessor(view, symbol),
        _ => false,
    }
}

pub(super) fn is_enum(view: &View<'_>, class: Symbol) -> bool {
    let (facts, definition) = (view.facts(class.file), view.definition(class));
    let mut bases = facts[definition.bases].iter().filter_map(|&it| facts.last_name(it));
    definition.kind == Kind::Enum
        || bases.any(|it| facts[it].ends_with("Enum") || facts[it].ends_with("Flag"))
}

/// Python's variants are the attributes of a class with a certain base.
fn is_variant_by_base(view: &View<'_>, field: Symbol, owner: Symbol) -> bool {
    view.snapshot.language(field.file) == Some("python") && is_enum(view, owner)
}

fn is_iterated(context: &Context<'_, '_>, owner: Symbol) -> bool {
    let (view, facts) = (context.analysis.view, context.analysis.view.facts(owner.file));
    let inside = facts.references_in(view.definition(owner).span);
    // Variants with a code each, as in `PAID(2)`, stand for values that are stored or sent.
    let has_codes = || {
        view.declared_in(owner).any(|it| {
            matches!(view.snapshot.language(it.file), Some("java" | "kotlin"))
                && view.definition(it).kind == Kind::Field
                && !view.definition(it).flags.contains(Flags::UNSPELLED)
        })
    };
    context.survey.is_taken_whole(owner)
        || has_codes()
        || is_derived(view, owner)
        || inside.iter().any(|it| ALL_VARIANTS.contains(&&facts[it.name]))
}

/// Whether it derives a library's trait, which the standard ones are not. That may go through all its members.
fn is_derived(view: &View<'_>, owner: Symbol) -> bool {
    const STANDARD: [&str; 10] =
        ["derive", "Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];
    view.facts(owner.file).decorators(owner.id).any(|decorator| {
        let text = view.source(owner.file).slice(decorator.span.range());
        text.split(|it: char| !it.is_alphanumeric()).any(|it| !it.is_empty() && !STANDARD.contains(&it))
    })
}

/// Such a type describes a message, a row or a layout, in which a field has its place even if nothing reads it.
fn holds_only_data(view: &View<'_>, owner: Symbol) -> bool {
    view.definition(owner).flags.contains(Flags::RECORD)
        || view.declared_in(owner).all(|it| {
            let definition = view.definition(it);
            definition.kind != Kind::Method
                || definition.flags.intersects(Flags::UNSPELLED | Flags::STATIC)
                || is_bean_accessor(view, it)
        })
}

/// `getTotal()`, `isPaid()` or `setTotal(total)`, by which Java's libraries find a property.
fn is_bean_accessor(view: &View<'_>, method: Symbol) -> bool {
    let parameters = view.facts(method.file)[view.definition(method).parameters].len();
    [("get", 0), ("is", 0), ("set", 1)].into_iter().any(|(prefix, count)| {
        parameters == count
            && view.name(method).strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_uppercase))
    })
}
