//! The rules of TypeScript and JavaScript. Chapters are those of the TypeScript Handbook.

mod calls;
mod conditional;
mod context;
mod inference;
mod keys;
mod mapped;
mod mentions;
mod operators;
mod predicates;
mod relation;
mod sequences;
mod shapes;

use self::mentions::{Mentions, Part};
use self::operators::Operators;
use std::sync::Arc;

use crowfly_facts::{
    DEFAULT_EXPORT, Expr, ExprId, Flags, Kind, NameId, Namespaces, ScopeId, Test, WHOLE_EXPORT,
};
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, Call, CallRules, Defined, Doubt, Evaluator, Foreign, Hit, Meaning,
    MemberLookup, MemberQuery, Memo, Mro, NameLookup, Overloading, Overriding, Program, Reach, Signature,
    Site, SymbolIdentity, Type, TypeRules, Types,
};
use crowfly_resolve::{FileId, Imported, Module, Symbol};

use super::automatic_imports;
use super::functions::RECEIVER;
use super::resolution::{ambient_scopes, augmenters_in};
use crate::paths;

#[derive(Default)]
pub(super) struct TypeScriptSemantics<'p> {
    /// What each operator gives under some bindings. A library's types apply the same ones over and over.
    applied: Memo<(Site, Bindings<'p>), Type<'p>>,
    /// What is expected of the literals within generic calls' arguments.
    expected: Memo<Site, Option<Type<'p>>>,
    mentions: Mentions,
}

impl<'p> TypeScriptSemantics<'p> {
    /// The member that the key of a literal fills in.
    fn key(&self, cx: &Evaluator<'_, 'p>, expected: Site, name: &'p str) -> Meaning<'p> {
        let wanted = cx.value(expected);
        let found = cx.key(&wanted, name);
        if found.first().is_some() {
            return found;
        }
        let inferred =
            cx.memoise(&self.expected, expected, || None, || context::expected_by_siblings(cx, expected));
        // The keys of another literal are no declarations.
        let is_declared = |it: &Meaning| {
            it.places().any(|it| cx.definition(it).value.is_none() || cx.definition(it).declared.is_some())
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

impl<'p> SymbolIdentity<'p> for TypeScriptSemantics<'p> {}

impl<'p> Overriding<'p> for TypeScriptSemantics<'p> {
    /// "Static Members": a class and its instances are two objects, so their members never meet.
    fn keep_overridden(
        &self,
        cx: &Program<'_, 'p>,
        member: Symbol,
        mut inherited: Vec<Symbol>,
    ) -> Vec<Symbol> {
        inherited.retain(|&it| cx.has_flag(it, Flags::STATIC) == cx.has_flag(member, Flags::STATIC));
        inherited
    }
}

impl<'p> CallRules<'p> for TypeScriptSemantics<'p> {
    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        calls::InOrder { cx }.resolve(all, call)
    }

    /// "Type Compatibility": classes are compared by their members too, and enums are numbers or strings.
    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        _value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        let kind = |of: &Type<'p>| match cx.apparent(of) {
            Type::Instance(class, _) if cx.is_ours(class) => Some(cx.definition(class).kind),
            _ => None,
        };
        match (cx.assignable(actual, declared), kind(actual), kind(declared)) {
            (Assignable::No, Some(Kind::Enum), None)
            | (Assignable::No, None, Some(Kind::Enum))
            | (Assignable::No, Some(_), Some(Kind::Class)) => Assignable::Maybe,
            (answer, ..) => answer,
        }
    }

    /// "Declaring `this` in a function".
    fn expected_receiver(&self, cx: &Evaluator<'_, 'p>, callee: &Type<'p>) -> Type<'p> {
        let Type::Function(signatures) = cx.expand(callee) else { return Type::Unknown };
        let declared = signatures.first().and_then(|it| {
            let facts = cx.facts(it.symbol.file);
            let receiver =
                facts.named_in(facts[it.symbol.id].members?, facts.find_name(RECEIVER)?).first()?;
            Some(it.symbol.site(facts[*receiver].declared?))
        });
        declared.map_or(Type::Unknown, |it| cx.annotation(it))
    }
}

/// "Modules": default exports, and `module.exports = Timer` or `export = Timer`.
impl<'p> NameLookup<'p> for TypeScriptSemantics<'p> {
    /// `require("./timer")` names the class itself, though its value also has the named exports.
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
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
            Expr::Name { name, scope, namespaces } if cx.project.source_root(site.file).is_installed() => {
                let found = cx.lexical_meaning(site);
                if found.is_found() {
                    found
                } else {
                    in_other_blocks(cx, site.file, scope, name, namespaces).unwrap_or(found)
                }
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

impl<'p> MemberLookup<'p> for TypeScriptSemantics<'p> {
    /// "Static Members": they are not reached through an instance, nor the others through the class.
    fn is_out_of_reach(&self, cx: &Program<'_, 'p>, member: &Defined<'p>) -> bool {
        cx.has_flag(member.symbol(), Flags::STATIC) != (member.access == Access::Class)
    }

    fn implied_member(
        &self,
        cx: &Types<'_, 'p>,
        subject: &Type<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        let Type::Instance(class, bindings) = subject else { return None };
        Operators { cx }.mapped_member(*class, bindings, query.name, query.namespaces)
    }

    /// The bases of an installed type that are out of sight may be ones that the project adds to.
    fn may_have_foreign_members(&self, cx: &Program<'_, 'p>, class: Symbol, mro: &Mro<'p>) -> bool {
        mro.has_foreign_base && !cx.is_installed(class)
    }
}

impl<'p> TypeRules<'p> for TypeScriptSemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expression(site) {
            Expr::Narrow { base, test: Test::Admits(literal), .. } => {
                context::admitting(cx, &cx.value(site.with(base)), &cx.value(site.with(literal)))
            }
            Expr::Narrow { .. } if let Some(guarded) = predicates::forwarded(cx, site) => guarded,
            Expr::Call { .. } | Expr::New { .. } => calls::result(cx, site),
            Expr::ArgumentType { call, index } => context::expected_argument(cx, site, call, index.into()),
            Expr::ParameterType { function, index } => {
                context::parameter_type(cx, site.with(function), index.into())
            }
            Expr::Entry { .. } if cx.meaning(site).first().is_some() => cx.value_of(&cx.meaning(site)),
            _ if is_operator(cx, site) => cx.annotation(site),
            _ => cx.plain_value(site),
        }
    }

    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        if is_operator(cx, site) {
            Type::Deferred(site, Bindings::default())
        } else {
            cx.plain_annotation(site)
        }
    }

    fn captures(&self, cx: &Program<'_, 'p>, symbol: Symbol, parameter: Symbol) -> bool {
        cx.is_in_scope_of(symbol, parameter) && self.mentions.include(cx, Part::Definition(symbol), parameter)
    }

    fn operator_captures(&self, cx: &Program<'_, 'p>, operator: Site, parameter: Symbol) -> bool {
        self.mentions.include(cx, Part::Operator(operator), parameter)
    }

    fn guarded_type(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Option<Type<'p>> {
        predicates::guarded_type(cx, call)
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        mapped::retyped(cx, defined).unwrap_or_else(|| cx.plain_symbol_value(defined))
    }

    /// A library's `DeepPartial<User>` may have the very members of `User`.
    fn foreign_generic(&self, cx: &Types<'_, 'p>, _foreign: Foreign<'p>, applied: Site) -> Option<Type<'p>> {
        cx.applies_project(applied).then_some(Type::Unknown)
    }

    fn apply_operator(&self, cx: &Types<'_, 'p>, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        let apply = || Operators { cx }.apply_operator(site, bindings);
        cx.memoise(&self.applied, (site, bindings.clone()), || Type::Unknown, apply)
    }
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
    let mut owners = facts.scope_chain(scope).filter_map(|it| facts[it].owner).map(|it| &facts[it]);
    let block = owners.find(|it| it.kind == Kind::Module && it.namespaces.is_empty())?;
    let files = augmenters_in(cx.project, paths::folder(cx.project.path(file)), &facts[name]);
    let mut blocks = files.into_iter().flat_map(|it| cx.named(it, &facts[block.name]));
    blocks.find_map(|it| {
        cx.split_overloads(cx.own_members(it, &facts[name], namespaces), &Bindings::default(), Access::Plain)
    })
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

fn is_operator(cx: &Program<'_, '_>, site: Site) -> bool {
    let facts = cx.facts(site.file);
    match facts[site.id] {
        Expr::Tuple(parts) => facts[parts].iter().any(|&it| matches!(facts[it], Expr::Spread(_))),
        Expr::Indexed { .. }
        | Expr::KeyOf(_)
        | Expr::Conditional(_)
        | Expr::Mapped { .. }
        | Expr::Template(_) => true,
        _ => false,
    }
}

/// Whether an installed package had a say in a type. What such a type seems to lack may be our failure to follow it.
fn is_from_library<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>) -> bool {
    subject.any(&mut |inner| match inner {
        Type::Instance(symbol, _) | Type::Alias(symbol, _) => cx.is_installed(*symbol),
        Type::Deferred(site, _) => cx.project.source_root(site.file).is_installed(),
        _ => false,
    })
}
