//! What selectors, pipes, inputs and outputs mean.
//!
//! A template that compiles can see a class for each of its selectors, so the only one that has a selector is
//! proven. Among several, the `imports` of the template's component decide. The scope of an `NgModule` is not followed.

use crowfly_facts::{Expr, KeyKind, LinkKind, Namespaces, Shape};
use crowfly_resolve::semantics::{Evaluator, Hit, Meaning, Site, Type};
use crowfly_resolve::{Evidence, FileId, Imported, Module, Symbol};

use super::selectors::{Match, Sought};
use super::{INPUT, OUTPUT};
use crate::typescript::resolution::stub;

/// The stub that has a class for each of Angular's own pipes, under the pipe's name.
const PIPES: &str = "@angular/common/pipes";

/// None for an expression that is no template's.
pub(in crate::typescript) fn meaning<'p>(cx: &Evaluator<'_, 'p>, site: Site) -> Option<Meaning<'p>> {
    let facts = cx.facts(site.file);
    match facts[site.id] {
        Expr::Link { name, .. } => Some(selected(cx, site.file, Sought::of_link(&facts[name])?)),
        Expr::Member { base, name, namespaces }
            if namespaces == Namespaces::ATTRIBUTE | Namespaces::VALUE =>
        {
            let word = [INPUT, OUTPUT].iter().find_map(|it| facts[name].strip_prefix(it))?;
            Some(
                port(cx, site.with(base), &facts[name], namespaces).unwrap_or_else(|| Meaning::foreign(word)),
            )
        }
        _ => None,
    }
}

fn selected<'p>(cx: &Evaluator<'_, 'p>, from: FileId, sought: Sought<'p>) -> Meaning<'p> {
    let offered = |matching| {
        let all: Meaning = sought.keys(matching).map(|key| cx.linked(&key)).collect();
        // A test declares stand-ins for the components that it leaves out.
        Vec::from_iter(all.places().filter(|it| it.file == from || !is_test(cx.project.path(it.file))))
    };
    let (mut classes, partly, builtin) = (offered(Match::Whole), offered(Match::Part), builtin(cx, sought));
    let mut is_proven = classes.len() == 1 && builtin.is_none();
    if !is_proven && !classes.is_empty() {
        let imported = imported_by_component(cx, from);
        is_proven = classes.iter().any(|it| imported.contains(it));
        classes.retain(|it| !is_proven || imported.contains(it));
    }
    if classes.is_empty() {
        classes = partly;
    }
    match classes.into_iter().map(|it| Meaning::of([it])).collect::<Meaning>().if_any() {
        Some(found) if is_proven => found,
        Some(found) => cx.unproven(found, Evidence::Guessed),
        None => builtin.unwrap_or_else(|| Meaning::foreign(sought.word())),
    }
}

fn is_test(path: &str) -> bool {
    [".spec.", ".test.", ".stories."].iter().any(|it| path.contains(it))
}

fn builtin<'p>(cx: &Evaluator<'_, 'p>, sought: Sought<'p>) -> Option<Meaning<'p>> {
    let Sought::Pipe(name) = sought else { return None };
    let Imported::Module(Module::File(file)) = stub(cx.project, PIPES)? else { return None };
    cx.own_export(file, name)
}

/// What all the components that have a template in the file list in their `imports`.
fn imported_by_component(cx: &Evaluator<'_, '_>, template: FileId) -> Vec<Symbol> {
    let key = LinkKind::Context.key(cx.project.path(template));
    let owners = cx.project.files_with_key(KeyKind::Offers, &key);
    let mut lists = Vec::new();
    for file in owners.iter().copied().chain([template]) {
        let facts = cx.facts(file);
        let has_it = |id| file == template || facts.offered(&key).any(|it| facts[it] == Expr::This(id));
        for (_, decorator) in
            facts.decorated().filter(|&(id, it)| &facts[it.name] == "Component" && has_it(id))
        {
            let imports = facts[decorator.arguments].first().and_then(|it| match it.shape {
                Shape::Object(entries) => facts.keyed(entries, "imports"),
                _ => None,
            });
            let names = imports.map_or(&[][..], |it| facts.references_in(it.span));
            let meanings: Meaning =
                names.iter().map(|it| cx.meaning(Site { file, id: it.expression })).collect();
            lists.push(Vec::from_iter(meanings.places()));
        }
    }
    let mut common = lists.pop().unwrap_or_default();
    common.retain(|class| lists.iter().all(|it| it.contains(class)));
    common
}

/// None if it is the element's own property or event, or a library's.
fn port<'p>(
    cx: &Evaluator<'_, 'p>,
    directives: Site,
    name: &'p str,
    namespaces: Namespaces,
) -> Option<Meaning<'p>> {
    let facts = cx.facts(directives.file);
    let each = match facts[directives.id] {
        Expr::Union(parts) => &facts[parts],
        _ => std::slice::from_ref(&directives.id),
    };
    let receivers = each.iter().map(|&id| cx.value(directives.with(id)));
    let receivers = receivers.filter(|it| !matches!(it, Type::Foreign(_)));
    let mut found: Meaning = receivers.map(|it| cx.member(&it, name, namespaces)).collect();
    found.hits.retain(|it| matches!(it, Hit::Defined(_) | Hit::Unknown(_)));
    found.if_any()
}
