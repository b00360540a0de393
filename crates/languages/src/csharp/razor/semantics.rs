//! What a Razor file's words mean where that depends on other files.

use crowfly_facts::{Expr, Flags};
use crowfly_resolve::semantics::{Evaluator, Meaning, Site, Type};
use crowfly_resolve::{Evidence, Symbol};

use crate::paths;

/// None for an expression that is not Razor's. Lowering C# makes none of these kinds.
pub(in crate::csharp) fn meaning<'p>(cx: &Evaluator<'_, 'p>, site: Site) -> Option<Meaning<'p>> {
    match cx.expression(site) {
        Expr::Assigned { target, value } => Some(plain_value(cx, site.with(target), site.with(value))),
        Expr::Entry { base, otherwise, .. } => {
            let parameter = cx.meaning(site.with(base));
            let takes_content = parameter.places().any(|it| takes_content(cx, it));
            Some(if takes_content { parameter } else { cx.meaning(site.with(otherwise)) })
        }
        Expr::Link { name, .. } if cx.facts(site.file)[name].starts_with(&super::view_key("")) => {
            Some(view(cx, site, &cx.facts(site.file)[name]))
        }
        _ => None,
    }
}

/// A name in an attribute's value without `@`.
fn plain_value<'p>(cx: &Evaluator<'_, 'p>, parameter: Site, name: Site) -> Meaning<'p> {
    let name = match cx.expression(name) {
        Expr::Qualifier { name: inner, .. } => name.with(inner),
        _ => name,
    };
    match cx.expand(&cx.value(parameter)) {
        Type::Instance(class, _) if Some(class) == cx.builtin_class(Some("String")) => Meaning::default(),
        _ if cx.meaning(parameter).is_found() => cx.meaning(name),
        _ => cx.unproven(cx.meaning(name), Evidence::Inferred),
    }
}

fn takes_content(cx: &Evaluator<'_, '_>, member: Symbol) -> bool {
    let facts = cx.facts(member.file);
    let mut written = facts.references_in(facts[member.id].signature).iter();
    cx.has_flag(member, Flags::DECORATED) && written.any(|it| &facts[it.name] == "RenderFragment")
}

/// A partial view without a path is looked for beside its user, and then in the folders above and their `Shared`.
/// See <https://learn.microsoft.com/aspnet/core/mvc/views/partial#partial-view-discovery>.
fn view<'p>(cx: &Evaluator<'_, 'p>, site: Site, name: &str) -> Meaning<'p> {
    let all = cx.lexical_meaning(site);
    let in_folder = |folder: &str| all.places().find(|it| paths::folder(cx.project.path(it.file)) == folder);
    let mut around = paths::ancestors(cx.project.path(site.file)).filter(|_| !name.contains('/'));
    match around.find_map(|it| in_folder(it).or_else(|| in_folder(&paths::join(it, "Shared")?))) {
        Some(nearest) => Meaning::of([nearest]),
        None if all.places().count() == 1 => all,
        None => cx.unproven(all, Evidence::Guessed),
    }
}
