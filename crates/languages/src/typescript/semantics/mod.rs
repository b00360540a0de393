//! The rules of TypeScript and JavaScript. Chapters are those of the TypeScript Handbook.

mod calls;
mod conditional;
mod context;
mod inference;
mod keys;
mod mapped;
mod mentions;
mod names;
mod operators;
mod predicates;
mod relation;
mod sequences;
mod shapes;

use self::mentions::{Mentions, Part};
use self::operators::Operators;
use crowfly_facts::{Expr, Flags, Kind, Test};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, Call, CallRules, Defined, Evaluator, Foreign, Meaning, MemberLookup,
    MemberQuery, Memo, Mro, Overloading, Overriding, Program, Signature, Site, SymbolIdentity, Type,
    TypeRules, Types,
};

use super::functions::RECEIVER;
use super::rules::NodeRules;

pub(super) struct TypeScriptSemantics<'p> {
    rules: &'p NodeRules,
    /// What each operator gives under some bindings. A library's types apply the same ones over and over.
    applied: Memo<(Site, Bindings<'p>), Type<'p>>,
    /// What is expected of the literals within generic calls' arguments.
    expected: Memo<Site, Option<Type<'p>>>,
    mentions: Mentions,
}

impl<'p> TypeScriptSemantics<'p> {
    pub(super) fn new(rules: &'p NodeRules) -> Self {
        let (applied, expected, mentions) = Default::default();
        Self { rules, applied, expected, mentions }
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
