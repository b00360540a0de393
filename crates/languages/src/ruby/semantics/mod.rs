//! Ruby's rules of lookup, by `doc/syntax/modules_and_classes.rdoc` and `calling_methods.rdoc` of its source.

mod ancestors;
mod calls;
mod constants;
mod custom;
mod dispatch;
mod hosts;
mod members;
mod paths;
mod places;

use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Expr, Kind, Namespaces, Reference};
use crowfly_resolve::semantics::{
    Access, Call, CallRules, Callee, Defined, Doubt, Evaluator, Hierarchy, Meaning, MemberLookup,
    MemberQuery, Memo, NameLookup, Overriding, Program, Signature, Site, SymbolIdentity, Type, TypeRules,
    Types,
};
use crowfly_resolve::{Evidence, FileId, Symbol, narrow_context};

use self::ancestors::{Ancestors, Object};
use self::paths::Paths;
use super::{CONSTANT, READER, VARIABLE, WRITER};

#[derive(Default)]
pub(super) struct RubySemantics<'p> {
    paths: paths::Memos<'p>,
    holders: Memo<Symbol, Rc<[Symbol]>>,
    bases: Memo<Symbol, Rc<[Symbol]>>,
    ancestors: Memo<Object, Rc<Ancestors<'p>>>,
    hosts: Memo<Symbol, Rc<[Object]>>,
    members: Memo<(Type<'p>, &'p str, Namespaces), Meaning<'p>>,
    redefinitions: Memo<(Object, &'p str, Namespaces), Rc<[Symbol]>>,
    block_receivers: Memo<Site, (Type<'p>, Evidence)>,
}

/// The context of these rules.
struct Ruby<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
    memos: &'e RubySemantics<'p>,
}

narrow_context!(Ruby: Evaluator);

impl<'p> RubySemantics<'p> {
    fn with<'e>(&'e self, cx: &'e Evaluator<'e, 'p>) -> Ruby<'e, 'p> {
        Ruby { cx, memos: self }
    }
}

impl<'e, 'p> Ruby<'e, 'p> {
    fn paths(&self) -> Paths<'e, 'p> {
        Paths { cx: self.cx, memos: &self.memos.paths }
    }
}

impl<'p> NameLookup<'p> for RubySemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        let (ruby, facts) = (self.with(cx), cx.facts(site.file));
        match facts[site.id] {
            Expr::Name { name, scope, namespaces: CONSTANT } => ruby.bare_constant(site, &facts[name], scope),
            Expr::Name { name, namespaces: VARIABLE, .. } => ruby.global(&facts[name]),
            Expr::Member { base, name, namespaces: CONSTANT } => {
                ruby.qualified_constant(site.with(base), &facts[name])
            }
            Expr::Member { base, name, namespaces } => ruby.sent(site.with(base), &facts[name], namespaces),
            Expr::Keyword { call, name } => ruby.keyword(site.with(call), &facts[name]),
            Expr::Key { expected, name } => {
                ruby.named_by_symbol(&cx.value(site.with(expected)), &facts[name])
            }
            _ => cx.lexical_meaning(site),
        }
    }

    fn refine(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        self.with(cx).constructor_at(file, reference).unwrap_or(meaning)
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        self.with(cx).left_open(doubt)
    }
}

impl<'p> SymbolIdentity<'p> for RubySemantics<'p> {
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        self.with(cx).all_places(symbol)
    }

    fn parts(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Option<Rc<[Symbol]>> {
        Paths { cx, memos: &self.paths }.parts(symbol)
    }
}

impl<'p> MemberLookup<'p> for RubySemantics<'p> {
    fn own_search(
        &self,
        cx: &Evaluator<'_, 'p>,
        instance: &Type<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        Some(self.with(cx).search(instance, query))
    }

    fn after_dot(&self) -> Namespaces {
        READER | WRITER
    }
}

impl<'p> TypeRules<'p> for RubySemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expression(site) {
            Expr::BlockThis { .. } => self.with(cx).receiver(site).0,
            Expr::Call { callee, .. } if self.with(cx).may_be_redefined(site.with(callee)) => {
                Type::union([cx.plain_value(site), Type::Unknown])
            }
            _ => cx.plain_value(site),
        }
    }

    /// A type is written as a value, so a call in its place stands for the class that it gives.
    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expression(site) {
            Expr::Flow { .. } => cx.instance_of(&cx.value(site)),
            _ => cx.plain_annotation(site),
        }
    }

    fn suggested_by_name(&self, cx: &Evaluator<'_, 'p>, file: FileId, name: &str) -> Option<Type<'p>> {
        self.with(cx).suggested(file, name)
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        let own = match cx.definition(defined.symbol()).kind {
            Kind::Field => Some(self.with(cx).variable_value(defined)),
            Kind::Parameter => self.with(cx).signed_type(defined.symbol()),
            _ => None,
        };
        own.unwrap_or_else(|| cx.plain_symbol_value(defined))
    }

    /// A class within another knows nothing of that one's instance.
    fn captures(&self, cx: &Program<'_, 'p>, symbol: Symbol, parameter: Symbol) -> bool {
        !cx.definition(symbol).kind.is_class() && cx.is_in_scope_of(symbol, parameter)
    }
}

impl<'p> CallRules<'p> for RubySemantics<'p> {
    fn callees(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Rc<[Callee<'p>]> {
        self.with(cx).constructors(call).unwrap_or_else(|| cx.plain_callees(call))
    }

    fn reads_by_calling(&self) -> bool {
        true
    }

    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        calls::choose_overloads(cx, all, call)
    }

    fn is_bound(&self, _cx: &Program<'_, 'p>, _function: Symbol, _access: Access) -> bool {
        true
    }
}

impl<'p> Overriding<'p> for RubySemantics<'p> {
    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        self.with(cx).overridden(member)
    }

    fn overriders(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        self.with(cx).overriders(member)
    }
}
