//! The written members through which a field is read and set.
//!
//! A name alone makes no accessor: it must be a member of the field's own type, and be proven to use the field.

use crowfly_facts::{Flags, Kind, Reference, Role};
use crowfly_resolve::Symbol;
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use super::spelling::{capitalised, stems};
use crate::Analysis;

const VERBS: [&str; 6] = ["get", "set", "is", "has", "with", "mutable"];

pub(super) fn of(analysis: &Analysis<'_>, field: Symbol) -> Vec<Symbol> {
    let (view, resolver) = (analysis.view, &analysis.resolver);
    let Some(class) = resolver.owner(field).filter(|_| view.facts(field.file).member_of(field.id).is_some())
    else {
        return Vec::new();
    };
    let class = analysis.canonical(class);
    let mut found = Vec::new();
    for name in names(view.name(field)) {
        found.extend(view.symbols_named(&name).into_iter().filter(|&it| {
            is_shaped_like_one(analysis, it)
                && resolver.owner(it).map(|owner| analysis.canonical(owner)) == Some(class)
                && uses_of(analysis, field, it).next().is_some()
        }));
    }
    found
}

/// The names that the accessors of a field go by, in any language's style.
fn names(field: &str) -> Vec<String> {
    let mut names = Vec::new();
    for stem in stems(field) {
        let (snake, pascals) = (stem.to_snake_case(), [capitalised(stem), stem.to_upper_camel_case()]);
        names.extend([stem.to_owned(), stem.to_lower_camel_case(), format!("{snake}_mut")]);
        // Go writes `id` as `ID`.
        for pascal in pascals.into_iter().chain([stem.to_uppercase()]) {
            names.extend(
                VERBS.iter().flat_map(|verb| [verb.to_string(), capitalised(verb)]).map(|it| it + &pascal),
            );
            names.push(pascal);
        }
        names.extend(VERBS.map(|verb| format!("{verb}_{snake}")));
    }
    names.sort_unstable();
    names.dedup();
    names
}

fn is_shaped_like_one(analysis: &Analysis<'_>, member: Symbol) -> bool {
    let (facts, definition) = (analysis.view.facts(member.file), analysis.view.definition(member));
    let parameters =
        facts[definition.parameters].iter().filter(|&&id| !facts[id].flags.contains(Flags::RECEIVER));
    facts.is_symbol(member.id)
        && (definition.kind == Kind::Property || definition.kind == Kind::Method && parameters.count() <= 1)
}

/// The proven uses of a field within one declaration.
fn uses_of<'i, 'a>(
    analysis: &'i Analysis<'a>,
    field: Symbol,
    function: Symbol,
) -> impl Iterator<Item = &'a Reference> + 'i {
    let (view, facts) = (analysis.view, analysis.view.facts(function.file));
    facts.references_in(view.definition(function).span).iter().filter(move |it| {
        &facts[it.name] == view.name(field) && analysis.proven_target(function.file, it) == Some(field)
    })
}

/// The parameters of the type's constructors and the field's accessors that have its name and go into it.
pub(super) fn setting_parameters(analysis: &Analysis<'_>, field: Symbol) -> Vec<Symbol> {
    let view = analysis.view;
    let constructors = analysis.resolver.owner(field).map(|class| super::constructors(analysis, class));
    let functions = constructors.into_iter().flatten().chain(of(analysis, field));
    let own = stems(view.name(field))[0];
    let mut found = Vec::new();
    for function in functions.flat_map(|it| analysis.resolver.places(it)).filter(|&it| view.is_ours(it)) {
        let (facts, source) = (view.facts(function.file), view.source(function.file));
        let writes = uses_of(analysis, field, function).filter(|it| it.role == Role::Write);
        let lines = Vec::from_iter(writes.map(|it| source.line(it.offset)));
        let goes_in = |parameter: Symbol| {
            facts.references_in(view.definition(function).span).iter().any(|it| {
                lines.contains(&source.line(it.offset))
                    && analysis.proven_target(function.file, it) == Some(parameter)
            })
        };
        let parameters =
            facts[view.definition(function).parameters].iter().map(|&id| Symbol { id, ..function });
        found.extend(
            parameters.filter(|&it| stems(view.name(it))[0].eq_ignore_ascii_case(own) && goes_in(it)),
        );
    }
    found
}
