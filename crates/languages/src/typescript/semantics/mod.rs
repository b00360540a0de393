//! The rules of TypeScript and JavaScript. Chapters are those of the TypeScript Handbook.

mod mapped;
mod operators;

use self::operators::Operators;
use std::sync::Arc;

use crowfly_facts::{DEFAULT_EXPORT, Expr, ExprId, Flags, Kind, Namespaces, Test, WHOLE_EXPORT};
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, CallRules, Defined, Doubt, Evaluator, Foreign, Hit, Meaning, MemberLookup,
    MemberQuery, NameLookup, Overriding, Program, Reach, Site, SymbolIdentity, Type, TypeRules, Types,
};
use crowfly_resolve::{FileId, Imported, Module, Symbol};

use super::automatic_imports;
use super::functions::RECEIVER;

pub(super) struct TypeScriptSemantics;

impl SymbolIdentity<'_> for TypeScriptSemantics {}

impl<'p> Overriding<'p> for TypeScriptSemantics {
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

impl<'p> CallRules<'p> for TypeScriptSemantics {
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
impl<'p> NameLookup<'p> for TypeScriptSemantics {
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
        cx.lexical_meaning(site)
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
        let &Module::File(file) = module else { return None };
        cx.own_export(file, WHOLE_EXPORT)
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
            let member = cx.member(&cx.value_of(&whole), name, namespaces);
            return Some(if name == DEFAULT_EXPORT && !member.is_found() { whole } else { member });
        }
        let is_complete = matches!(*module, Module::File(file) if !cx.project.source_root(file).is_stub);
        (name == DEFAULT_EXPORT && is_complete)
            .then(|| Hit::Unnamed(Type::Module(module.clone(), from)).into())
    }

    fn is_named_by_importer(&self, name: &str) -> bool {
        matches!(name, DEFAULT_EXPORT | WHOLE_EXPORT)
    }
}

impl<'p> MemberLookup<'p> for TypeScriptSemantics {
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
}

impl<'p> TypeRules<'p> for TypeScriptSemantics {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expression(site) {
            Expr::Narrow { base, test: Test::Admits(literal), .. } => {
                admitting(cx, &cx.value(site.with(base)), &cx.value(site.with(literal)))
            }
            Expr::Entry { .. } if cx.meaning(site).first().is_some() => cx.value_of(&cx.meaning(site)),
            expression if is_operator(expression) => cx.annotation(site),
            _ => cx.plain_value(site),
        }
    }

    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        if is_operator(cx.expression(site)) {
            Type::Deferred(site, Bindings::default())
        } else {
            cx.plain_annotation(site)
        }
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        mapped::retyped(cx, defined).unwrap_or_else(|| cx.plain_symbol_value(defined))
    }

    /// A library's `DeepPartial<User>` may have the very members of `User`.
    fn foreign_generic(&self, cx: &Types<'_, 'p>, _foreign: Foreign<'p>, applied: Site) -> Option<Type<'p>> {
        cx.applies_project(applied).then_some(Type::Unknown)
    }

    fn apply_operator(&self, cx: &Types<'_, 'p>, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        Operators { cx }.apply_operator(site, bindings)
    }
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

fn is_operator(expression: Expr) -> bool {
    matches!(expression, Expr::Indexed { .. } | Expr::KeyOf(_) | Expr::Conditional(_) | Expr::Mapped { .. })
}

/// "Discriminated unions": the arms of an expected type that an object literal can be, going by its
/// names and its literal values.
fn admitting<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>, literal: &Type<'p>) -> Type<'p> {
    let Type::Instance(object, _) = *literal else { return subject.clone() };
    let names = || cx.members_of(object).map(|member| cx.name(member));
    let has = |arm: &Type<'p>, name| {
        !cx.member(arm, name, Namespaces::VALUE).hits.iter().all(|hit| matches!(hit, Hit::Missing { .. }))
    };
    let agreeing = cx.keep_arms(subject, |arm| !names().any(|name| cx.tags_differ(literal, arm, name)));
    let covering = cx.keep_arms(&agreeing, |arm| names().all(|name| has(arm, name)));
    cx.keep_arms(&covering, |arm| cx.assignable(literal, arm) > Assignable::No)
}
