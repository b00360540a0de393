//! Java's rules of typing and overloading. Sections are those of the Java Language Specification.

mod conversions;
mod functional;
mod mappers;
mod names;
mod overloads;

use std::sync::Arc;

pub(crate) use self::functional::function_type;
use self::mappers::Mappers;
use self::names::Names;
use self::overloads::MostSpecificMethod;
use super::rules::JavaRules;
use crate::unbound;
use crowfly_facts::{Kind, Namespaces};
use crowfly_resolve::semantics::{
    Assignable, Call, CallRules, Doubt, Evaluator, Hierarchy, Meaning, MemberLookup, NameLookup, Overloading,
    Overriding, Signature, Site, SymbolIdentity, Type, TypeRules, Types,
};
use crowfly_resolve::{FileId, Module, Symbol};

pub(super) struct JavaSemantics<'p> {
    pub(super) rules: &'p JavaRules,
}

impl<'p> NameLookup<'p> for JavaSemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        let mappers = Mappers { cx, rules: self.rules };
        mappers.own_meaning(site).unwrap_or_else(|| Names { cx, rules: self.rules }.meaning(site))
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        cx.plain_candidates(unbound::with_inherited(cx, doubt))
    }

    fn missing_export(
        &self,
        cx: &Evaluator<'_, 'p>,
        module: &Module,
        from: FileId,
        name: &'p str,
        _namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let Module::Package(package) = module else { return None };
        Names { cx, rules: self.rules }.missing_class(package, from, name)
    }
}

impl SymbolIdentity<'_> for JavaSemantics<'_> {}
impl MemberLookup<'_> for JavaSemantics<'_> {}

impl<'p> Overriding<'p> for JavaSemantics<'p> {
    /// An accessor that Kotlin generates stands for its property.
    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        let is_property = |it: Symbol| cx.definition(it).kind == Kind::Property;
        let written = |it| Some(cx.written(it)).filter(|&it| is_property(it)).unwrap_or(it);
        cx.plain_overridden(member).into_iter().map(written).collect()
    }
}

impl<'p> TypeRules<'p> for JavaSemantics<'p> {
    fn assignable(&self, cx: &Evaluator<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        match actual {
            Type::Function(given) => functional::assignable(cx, given, declared),
            _ => conversions::assignable(cx, actual, declared),
        }
    }

    /// §8.4.2: signatures are compared after erasure, which leaves only arrays their element types.
    fn is_same_type(&self, cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        match (ours, theirs) {
            (Type::Instance(left, _), Type::Instance(right, _))
                if left == right && !conversions::is_array(cx, *left) =>
            {
                true
            }
            _ => cx.is_plainly_same_type(ours, theirs),
        }
    }
}

impl<'p> CallRules<'p> for JavaSemantics<'p> {
    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        MostSpecificMethod { cx }.resolve(all, call)
    }

    fn accepts(&self, cx: &Types<'_, 'p>, overloads: &[Signature<'p>], call: Call<'_, 'p>) -> bool {
        let arguments = call.arguments();
        let is_applicable =
            |it| !MostSpecificMethod { cx }.candidates(std::slice::from_ref(it), &arguments).is_empty();
        overloads.iter().any(|it| cx.takes_count(it, &arguments) && is_applicable(it))
    }

    fn callback_signatures(&self, cx: &Types<'_, 'p>, expected: &Type<'p>) -> Vec<Signature<'p>> {
        functional::function_type(cx, expected)
    }
}
