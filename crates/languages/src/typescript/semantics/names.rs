//! What names, members and the keys of literals mean, and what an unproven one may mean.

use std::sync::Arc;

use crowfly_facts::{
    DEFAULT_EXPORT, Definition, Expr, ExprId, FileFacts, KeyKind, Kind, NameId, Namespaces, ScopeId,
    WHOLE_EXPORT,
};
use crowfly_resolve::semantics::{
    Access, Bindings, Doubt, Evaluator, Foreign, Hit, Meaning, NameLookup, Reach, Site, Type, Types,
};
use crowfly_resolve::{FileId, Imported, Module, Symbol};

use super::{TypeScriptSemantics, context, mapped};
use crate::paths;
use crate::typescript::automatic_imports;
use crate::typescript::automatic_imports::nuxt::{self, Registry};
use crate::typescript::resolution::{ambient_scopes, augmenters_in, generated_default};

/// "Modules": default exports, and `module.exports = Timer` or `export = Timer`.
impl<'p> NameLookup<'p> for TypeScriptSemantics<'p> {
    /// `require("./timer")` names the class itself, though its value also has the named exports.
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        if let Some(found) = crate::typescript::angular::meaning(cx, site) {
            return found;
        }
        if let Some(imported) = self.virtual_export(cx, site) {
            return imported;
        }
        if let Expr::Entry { base, name, .. } = cx.expression(site) {
            let found = cx.member(&cx.value(site.with(base)), &cx.facts(site.file)[name], Namespaces::VALUE);
            return if found.places().any(|it| cx.is_ours(it)) {
                found
            } else {
                Hit::Unnamed(Type::Null).into()
            };
        }
        if let Expr::Module(specifier) = cx.expression(site)
            && let Imported::Module(module) = cx.import_target(site.file, specifier)
            && let Some(whole) = self.whole_export(cx, &module)
            && whole.defined().any(|it| cx.facts(it.symbol().file).is_symbol(it.symbol().id))
        {
            return whole;
        }
        match cx.expression(site) {
            Expr::Key { expected, name } => self.key(cx, site.with(expected), &cx.facts(site.file)[name]),
            Expr::Name { name, scope, namespaces } => {
                let found = cx.lexical_meaning(site);
                let better = match cx.project.source_root(site.file).is_installed() {
                    true if !found.is_found() => in_other_blocks(cx, site.file, scope, name, namespaces),
                    false if found.first().is_some_and(|it| cx.is_installed(it)) => {
                        around_block(cx, site, scope, name, namespaces)
                    }
                    false if is_unbound(cx, site, &found) => nuxt::lookup(
                        cx,
                        self.rules,
                        site.file,
                        Registry::Imports,
                        &cx.facts(site.file)[name],
                        namespaces,
                    ),
                    _ => None,
                };
                better.unwrap_or(found)
            }
            Expr::Member { base, name, .. } => {
                let found = cx.lexical_meaning(site);
                let is_missing =
                    found.hits.iter().any(|hit| matches!(hit, Hit::Missing { .. })) && !found.is_found();
                if is_missing && is_from_library(cx, &cx.value(site.with(base))) {
                    Meaning::unknown(&cx.facts(site.file)[name])
                } else {
                    found
                }
            }
            _ => cx.lexical_meaning(site),
        }
    }

    /// What a module exports as its default is mostly imported under its own name.
    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        if *doubt.hit == Hit::Unknown(doubt.token) && is_bare_name(cx, doubt.site) {
            let automatic = automatic_imports::candidates(cx, doubt.site.file, doubt.token);
            if !automatic.is_empty() {
                return cx.plain_candidates_and(doubt, automatic);
            }
        }
        if doubt.reach == Reach::Any && matches!(last_reading(cx, doubt.site), Expr::Key { .. }) {
            return cx.plain_candidates(Doubt { reach: Reach::Field, ..doubt });
        }
        if let Some(keys) = indexed_keys(cx, doubt) {
            return Some(keys);
        }
        if *doubt.hit != Hit::Unknown(DEFAULT_EXPORT) || doubt.token == DEFAULT_EXPORT {
            return cx.plain_candidates(doubt);
        }
        Some(
            [DEFAULT_EXPORT, doubt.token]
                .map(|name| cx.candidates(name, doubt.namespaces, doubt.reach))
                .concat()
                .into(),
        )
    }

    fn whole_export(&self, cx: &Evaluator<'_, 'p>, module: &Module) -> Option<Meaning<'p>> {
        match module {
            Module::File(file) => cx.own_export(*file, WHOLE_EXPORT),
            Module::Package(package) => {
                ambient_scopes(cx.project, package, WHOLE_EXPORT)?.into_iter().find_map(|(file, scope)| {
                    let facts = cx.facts(file);
                    cx.follow_aliases(
                        file,
                        facts.named_in(scope, facts.find_name(WHOLE_EXPORT)?).into(),
                        Namespaces::all(),
                    )
                    .if_any()
                })
            }
            Module::Perhaps(_) => None,
        }
    }

    /// The members of a whole export can be imported by name. Without a default export, a default
    /// import gets the module itself, as `esModuleInterop` has it.
    fn missing_export(
        &self,
        cx: &Evaluator<'_, 'p>,
        module: &Module,
        from: FileId,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        if let (Module::Package(package), DEFAULT_EXPORT) = (module, name)
            && let Some(named) = generated_default(package)
        {
            return generated_export(cx, module, from, named);
        }
        if let Some(whole) = self.whole_export(cx, module) {
            // A value may be merged with a namespace, which then has the types.
            let namespace = whole.places().find(|&it| cx.definition(it).kind == Kind::Module);
            let inner = namespace.and_then(|it| {
                cx.member(&Type::Instance(it, Bindings::default()), name, namespaces).if_found()
            });
            let member = inner.unwrap_or_else(|| cx.member(&cx.value_of(&whole), name, namespaces));
            return Some(if name == DEFAULT_EXPORT && !member.is_found() { whole } else { member });
        }
        let is_complete = match module {
            Module::File(file) => !cx.project.source_root(*file).is_stub,
            Module::Package(package) => ambient_scopes(cx.project, package, name).is_some(),
            Module::Perhaps(_) => false,
        };
        (name == DEFAULT_EXPORT && is_complete)
            .then(|| Hit::Unnamed(Type::Module(module.clone(), from)).into())
    }

    fn is_named_by_importer(&self, name: &str) -> bool {
        matches!(name, DEFAULT_EXPORT | WHOLE_EXPORT)
    }
}

impl<'p> TypeScriptSemantics<'p> {
    /// A name of one of Nuxt's virtual modules. A template tries those before it gives up on a name.
    fn virtual_export(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Option<Meaning<'p>> {
        let facts = cx.facts(site.file);
        let (base, name, namespaces, otherwise) = match facts[site.id] {
            Expr::Member { base, name, namespaces } => (base, name, namespaces, None),
            Expr::Entry { base, name, .. } => (base, name, Namespaces::VALUE, Some(Hit::Unnamed(Type::Null))),
            _ => return None,
        };
        let Expr::Module(module) = facts[base] else { return None };
        let registry = Registry::named(facts.specifier(module).path)?;
        nuxt::lookup(cx, self.rules, site.file, registry, &facts[name], namespaces)
            .or(otherwise.map(Meaning::from))
    }

    /// The member that the key of a literal fills in.
    fn key(&self, cx: &Evaluator<'_, 'p>, expected: Site, name: &'p str) -> Meaning<'p> {
        let wanted = cx.value(expected);
        let found = cx.key(&wanted, name);
        if found.first().is_some() {
            return found;
        }
        let inferred =
            cx.memoise(&self.expected, expected, || None, || context::expected_by_siblings(cx, expected));
        // The keys of another literal are no declarations, unless a mapped type makes them so, as it does those of a schema.
        let is_declared = |it: &Meaning<'p>| {
            it.defined().any(|it| mapped::retyped(cx, it).is_some())
                || it
                    .places()
                    .any(|it| cx.definition(it).value.is_none() || cx.definition(it).declared.is_some())
        };
        match inferred.map(|it| cx.key(&it, name)) {
            Some(inferred) if is_declared(&inferred) => inferred,
            _ if found.hits[..] == [Hit::Unnamed(Type::Null)] && is_from_library(cx, &wanted) => {
                Meaning::unknown(name)
            }
            _ => found,
        }
    }
}

/// Whether nothing in its file, and no global of the workspace, has the bare name at `site`.
fn is_unbound<'p>(cx: &Evaluator<'_, 'p>, site: Site, found: &Meaning<'p>) -> bool {
    let facts = cx.facts(site.file);
    let Expr::Name { name, scope, namespaces } = facts[site.id] else { return false };
    !found.is_found() && facts.scope_chain(scope).all(|it| cx.visible(site, it, name, namespaces).is_empty())
}

/// What a generated module exports under a name that no file need have.
fn generated_export<'p>(
    cx: &Evaluator<'_, 'p>,
    module: &Module,
    from: FileId,
    name: &str,
) -> Option<Meaning<'p>> {
    let definer =
        cx.files_with_key(KeyKind::Defines, name).into_iter().find_map(|it| cx.named(it, name).next())?;
    cx.member(&Type::Module(module.clone(), from), cx.name(definer), Namespaces::VALUE).if_found()
}

/// Whether an installed package had a say in a type. What such a type seems to lack may be our failure to follow it.
fn is_from_library<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>) -> bool {
    subject.any(&mut |inner| match inner {
        Type::Instance(symbol, _) | Type::Alias(symbol, _) => cx.is_installed(*symbol),
        Type::Deferred(site, _) => cx.project.source_root(site.file).is_installed(),
        _ => false,
    })
}

/// "Module Augmentation": the blocks that a package has for one module share their names, from file to file.
fn in_other_blocks<'p>(
    cx: &Evaluator<'_, 'p>,
    file: FileId,
    scope: ScopeId,
    name: NameId,
    namespaces: Namespaces,
) -> Option<Meaning<'p>> {
    let facts = cx.facts(file);
    let block = module_block(facts, scope)?;
    let files = augmenters_in(cx.project, paths::folder(cx.project.path(file)), &facts[name]);
    let mut blocks = files.into_iter().flat_map(|it| cx.named(it, &facts[block.name]));
    blocks.find_map(|it| {
        cx.split_overloads(cx.own_members(it, &facts[name], namespaces), &Bindings::default(), Access::Plain)
    })
}

/// What a file itself has under a name that it uses in `declare module`. The module's re-exports do not hide that.
fn around_block<'p>(
    cx: &Evaluator<'_, 'p>,
    site: Site,
    scope: ScopeId,
    name: NameId,
    namespaces: Namespaces,
) -> Option<Meaning<'p>> {
    let outer = module_block(cx.facts(site.file), scope)?.scope;
    cx.follow_aliases(site.file, cx.visible(site, outer, name, namespaces), namespaces).if_any()
}

/// The `declare module` around a scope.
fn module_block(facts: &FileFacts, scope: ScopeId) -> Option<&Definition> {
    let mut owners = facts.scope_chain(scope).filter_map(|it| facts[it].owner).map(|it| &facts[it]);
    owners.find(|it| it.kind == Kind::Module && it.namespaces.is_empty())
}

/// In a template, a name that the script lacks is lowered as a member of something unknown.
fn is_bare_name(cx: &Evaluator<'_, '_>, site: Site) -> bool {
    matches!(last_reading(cx, site), Expr::Name { .. } | Expr::Member { base: ExprId::UNKNOWN, .. })
}

/// How a name in a template is read if the component does not declare it.
fn last_reading(cx: &Evaluator<'_, '_>, site: Site) -> Expr {
    let facts = cx.facts(site.file);
    match facts[site.id] {
        Expr::FirstKnown(readings) => facts[readings].last().map_or(Expr::Unknown, |&it| facts[it]),
        only => only,
    }
}

/// "Index Signatures": a member of a `Record<string, T>` may be a key of any literal that was taken as one.
fn indexed_keys<'p>(cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
    let (Hit::Unnamed(value), Reach::Member) = (doubt.hit, doubt.reach) else { return None };
    if matches!(value, Type::Module(..) | Type::Foreign(Foreign { is_path: true, .. })) {
        return None;
    }
    let is_key =
        |&it: &Symbol| cx.member_of(it).is_some_and(|owner| cx.definition(owner).kind == Kind::Object);
    Some(cx.candidates(doubt.token, doubt.namespaces, doubt.reach).iter().copied().filter(is_key).collect())
}
