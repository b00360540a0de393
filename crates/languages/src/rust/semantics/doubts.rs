//! What a name may be that leads to a library, or nowhere.

use std::sync::Arc;

use crowfly_facts::{Expr, ExprId, Flags, Namespaces};
use crowfly_resolve::semantics::{Doubt, Evaluator, Foreign, Hit, Meaning, Reach, Site, Type, add_new};
use crowfly_resolve::{Evidence, Symbol};

use super::traits::Traits;

pub(super) struct Doubts<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) doubt: Doubt<'e, 'p>,
}

impl Doubts<'_, '_> {
    pub(super) fn candidates(&self) -> Option<Arc<[Symbol]>> {
        let Self { cx, doubt } = *self;
        let is_member = doubt.reach == Reach::Member;
        match doubt.hit {
            // "Method-call expressions": a library's type that holds one of ours may dereference to it.
            Hit::Unnamed(Type::Unknown | Type::Foreign(Foreign { carries: true, .. })) if is_member => {
                Some(self.with_tentative(&self.named(Reach::Member)))
            }
            Hit::Unnamed(Type::Foreign(_)) | Hit::Missing { has_foreign_base: true, .. } if is_member => {
                Some([self.trait_members(), cx.plain_candidates(doubt).unwrap_or_default()].concat().into())
            }
            _ => cx.plain_candidates(doubt).map(|found| self.with_tentative(&found)),
        }
    }

    fn named(&self, reach: Reach) -> Arc<[Symbol]> {
        self.cx.candidates(self.doubt.token, self.doubt.namespaces, reach)
    }

    /// Adds what a macro may have declared, which can be reached in any way.
    fn with_tentative(&self, found: &[Symbol]) -> Arc<[Symbol]> {
        let mut all = found.to_vec();
        add_new(
            &mut all,
            self.named(Reach::Any).iter().copied().filter(|&it| self.cx.has_flag(it, Flags::TENTATIVE)),
        );
        all.into()
    }

    /// The project may have implemented one of its traits for a library's type, perhaps by a macro.
    fn trait_members(&self) -> Arc<[Symbol]> {
        let (traits, in_macros) = (Traits { cx: self.cx }, self.with_tentative(&[]));
        let is_in_macro = in_macros.iter().any(|&it| self.cx.definition(it).kind.is_function());
        let may_apply =
            |&it: &Symbol| traits.trait_of(it).is_some_and(|it| is_in_macro || traits.may_extend_library(it));
        self.named(Reach::Member).iter().copied().filter(may_apply).collect()
    }
}

/// A macro may put a bare name anywhere, also at the end of a path to a type.
pub(super) fn widened<'a, 'p>(cx: &Evaluator<'_, 'p>, doubt: Doubt<'a, 'p>) -> Doubt<'a, 'p> {
    match cx.expression(doubt.site) {
        Expr::FirstKnown(_) => Doubt { namespaces: doubt.namespaces | Namespaces::TYPE, ..doubt },
        Expr::Union(readings)
            if let Some(&first) = cx.facts(doubt.site.file)[readings].first()
                && let Expr::Member { namespaces, .. } = cx.expression(doubt.site.with(first)) =>
        {
            Doubt { namespaces, reach: Reach::Member, ..doubt }
        }
        _ => doubt,
    }
}

/// What a token in the body of a macro means, if the site has its readings in several expansions. One token
/// cannot follow a symbol of ours while it must go on naming something else.
pub(super) fn in_every_expansion<'p>(cx: &Evaluator<'_, 'p>, site: Site) -> Option<Meaning<'p>> {
    let facts = cx.facts(site.file);
    let Expr::Union(readings) = facts[site.id] else { return None };
    let mut all: Meaning<'p> = facts[readings].iter().map(|&id| cx.meaning(site.with(id))).collect();
    let is_ours = |hit: &Hit<'p>| matches!(hit, Hit::Defined(it) if cx.is_ours(it.symbol()));
    let is_unbound = all.hits.iter().any(|it| matches!(it, Hit::Unknown(_)))
        && facts[readings].iter().any(|&it| matches!(facts[it], Expr::Name { .. }));
    if is_unbound || all.hits.iter().any(is_ours) && !all.hits.iter().all(is_ours) {
        all.evidence = Evidence::Guessed;
    }
    Some(all)
}

/// Whether an expansion declares it under a name that no token of the project spells.
pub(super) fn has_no_token(cx: &Evaluator<'_, '_>, symbol: Symbol) -> bool {
    cx.has_flag(symbol, Flags::UNSPELLED)
        && cx.is_ours(symbol)
        && !cx.facts(symbol.file).is_local(symbol.id)
        && !cx.definition(symbol).namespaces.is_empty()
        && cx.written(symbol) == symbol
}

/// The name at a site, if the tokens of a macro may have bound it anew.
pub(super) fn rebound_name(cx: &Evaluator<'_, '_>, site: Site) -> Option<Site> {
    let facts = cx.facts(site.file);
    let Expr::Union(readings) = facts[site.id] else { return None };
    let [name, ExprId::UNKNOWN] = facts[readings] else { return None };
    matches!(facts[name], Expr::Name { .. }).then(|| site.with(name))
}

/// A bare name that only the prelude has is unknown if a macro may have declared a type that hides it.
pub(super) fn unless_hidden<'p>(cx: &Evaluator<'_, 'p>, site: Site, meaning: Meaning<'p>) -> Meaning<'p> {
    let facts = cx.facts(site.file);
    let Expr::Name { name, scope, namespaces } = facts[site.id] else { return meaning };
    let is_rival = |&it: &Symbol| cx.has_flag(it, Flags::TENTATIVE) && cx.definition(it).kind.is_class();
    let is_hidden = meaning.first().is_some_and(|it| cx.is_builtin(it))
        && cx.project.source_root(site.file).is_workspace()
        && cx.candidates(&facts[name], namespaces, Reach::TopLevel).iter().any(is_rival)
        && facts.scope_chain(scope).all(|scope| facts.named_in(scope, name).is_empty());
    if is_hidden { Meaning::unknown(&facts[name]) } else { meaning }
}
