//! Ways to a symbol that no reference shows: decorators, base classes, interfaces and reflection.

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{Project, RootKind, Symbol};

use super::{Context, holder};
use crate::origins::{self, Root};
use crate::usages::{Owner, Usages};
use crate::{Analysis, View};

/// Where a program can search itself for the subtypes of a type.
const REFLECTIVE: [&str; 7] = ["python", "java", "kotlin", "scala", "c#", "php", "ruby"];
/// The most supertypes that are looked at. They may form a cycle.
const MOST_ANCESTORS: usize = 32;

pub(super) fn may_be_reached(context: &Context<'_, '_>, symbol: Symbol) -> bool {
    let (view, definition) = (context.analysis.view, context.analysis.view.definition(symbol));
    // A script's variables may be meant for the programs that it starts.
    let is_environment = view.is_outline(symbol.file) && matches!(definition.kind, Kind::Variable);
    is_environment
        || may_be_callback(view, symbol)
        || is_registered(context, symbol)
        || definition.kind.is_class() && may_be_discovered(context, symbol)
        || holder(view, symbol).is_some_and(|owner| may_be_dispatched(context, symbol, owner))
}

/// In Objective-C a delegate's method or an override looks like any other. Only the interface says which methods are
/// the class's own, so those are listed there.
fn may_be_callback(view: &View<'_>, symbol: Symbol) -> bool {
    view.snapshot.language(symbol.file) == Some("objective-c") && {
        let text = view.source(symbol.file).slice(view.definition(symbol).span.range());
        text.starts_with(['-', '+']) && text.ends_with('}')
    }
}

/// Whatever decorates a declaration may register it.
fn is_registered(context: &Context<'_, '_>, symbol: Symbol) -> bool {
    let (view, definition) = (context.analysis.view, context.analysis.view.definition(symbol));
    if view.is_outline(symbol.file) {
        return definition.flags.contains(Flags::DECORATED);
    }
    match view.snapshot.language(symbol.file).unwrap_or_default() {
        // Their front ends have flagged what an attribute or a decorator calls.
        "rust" | "go" | "c" | "c++" => false,
        "python" | "java" | "kotlin" if view.has_calls(symbol) => false,
        _ => {
            let mut decorators = view.facts(symbol.file).decorators(symbol.id);
            decorators.any(|it| !context.conventions.is_passive(context.analysis, symbol.file, it))
        }
    }
}

/// Whether a search for the subtypes of some type may find a class.
fn may_be_discovered(context: &Context<'_, '_>, class: Symbol) -> bool {
    let (analysis, view) = (context.analysis, context.analysis.view);
    if !view.snapshot.language(class.file).is_some_and(|it| REFLECTIVE.contains(&it)) {
        return false;
    }
    let mut waiting = vec![class];
    for _ in 0..MOST_ANCESTORS {
        let Some(Symbol { file, id }) = waiting.pop() else { return false };
        let facts = view.facts(file);
        for &base in &facts[facts[id].bases] {
            let Some(name) = facts.last_name(base).map(|it| &facts[it]) else { continue };
            let reference = facts
                .references_in(facts[id].span)
                .iter()
                .find(|it| it.role == Role::Inherit && &facts[it.name] == name);
            let target =
                reference.and_then(|it| analysis.resolver.resolve(file, it).targets.first().copied());
            let is_searched = match target {
                Some(own) if view.is_ours(own) => {
                    waiting.push(own);
                    context.survey.is_taken_whole(own) || has_subclass_hook(view, own)
                }
                _ if name.ends_with("TestCase") => true,
                Some(other) if is_standard(view, other) => false,
                None if facts[id].kind == Kind::Enum && reference.is_none() => false,
                _ if name.ends_with("Exception") || name.ends_with("Error") => false,
                _ => context.conventions.may_search_for(&origins::of(analysis, file, base), name),
            };
            if is_searched {
                return true;
            }
        }
    }
    true
}

fn is_standard(view: &View<'_>, symbol: Symbol) -> bool {
    let path = view.path(symbol.file);
    view.snapshot.source_root(symbol.file).kind == RootKind::Builtin
        && !path.contains("/libraries/")
        && !path.contains("/preferred/")
}

fn has_subclass_hook(view: &View<'_>, class: Symbol) -> bool {
    view.definition(class).flags.contains(Flags::HAS_METACLASS)
        || view.declared_in(class).any(|it| view.name(it) == "__init_subclass__")
}

/// Whether a library may look a member up, or a call of a related member stands for it.
fn may_be_dispatched(context: &Context<'_, '_>, member: Symbol, owner: Symbol) -> bool {
    let (analysis, view) = (context.analysis, context.analysis.view);
    // The language's own base of an enum calls no variant.
    if view.definition(member).kind != Kind::Method && super::data::is_enum(view, owner) {
        return false;
    }
    let is_python = view.snapshot.language(member.file) == Some("python");
    let inherits_from_library =
        |class| view.declared_in(class).next().is_some_and(|it| analysis.has_foreign_base(it));
    // `class Meta` within a model, a mixin of a library's class, and a class that is handed to one.
    let is_read_by_library = || {
        holder(view, owner).is_some()
            || context.survey.is_taken_whole(owner) && !view.name(member).starts_with('_')
            || analysis.resolver.subtypes(owner).into_iter().any(inherits_from_library)
    };
    // All that an `impl` of a trait has is the trait's, even if that cannot be found.
    let is_of_trait = view.definition(owner).kind == Kind::Extension
        && !view.facts(owner.file)[view.definition(owner).bases].is_empty();
    is_of_trait
        || analysis.has_foreign_base(member)
        || context.conventions.is_implemented(analysis, owner)
        || !analysis.overridden(member).is_empty()
        || is_python && is_read_by_library()
        || is_seal(view, member, owner)
        || analysis.overriders(member).into_iter().any(|it| context.is_used(it) || context.is_entry_point(it))
}

/// A method such as `isNode()` in a Go interface is there to limit what implements it.
fn is_seal(view: &View<'_>, method: Symbol, owner: Symbol) -> bool {
    view.snapshot.language(method.file) == Some("go")
        && view.definition(owner).kind == Kind::Interface
        && view.name(method).starts_with(char::is_lowercase)
        && view.facts(method.file)[view.definition(method).parameters].is_empty()
}

/// Go's methods implement a library's interface without saying so. The signs are a library's method of the
/// same name, an exported method on a type that is not exported, and a library's type in the signature.
pub(super) fn may_implement(analysis: &Analysis<'_>, symbol: Symbol, found: &Usages) -> bool {
    let (view, definition) = (analysis.view, analysis.view.definition(symbol));
    let is_exported = |it| view.name(it).starts_with(char::is_uppercase);
    // The standard library's paths have no host.
    let is_third_party = |root| matches!(root, Root::Import(path) if path.split('/').next().is_some_and(|it: &str| it.contains('.')));
    let names_library = || {
        let mut types = view.facts(symbol.file).references_in(definition.signature).iter();
        types.any(|it| is_third_party(origins::of(analysis, symbol.file, it.expression).root))
    };
    view.snapshot.language(symbol.file) == Some("go")
        && definition.kind == Kind::Method
        && is_exported(symbol)
        && (found.others.iter().any(|it| it.owner == Owner::External)
            || !analysis.resolver.owner(symbol).is_some_and(is_exported)
            || names_library())
}
