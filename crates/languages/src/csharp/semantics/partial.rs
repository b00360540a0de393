//! C#'s partial types (§15.2.7) and methods (§15.6.9), which are declared in any number of files.

use crate::csharp::rules::CSharpRules;
use std::rc::Rc;

use crowfly_facts::{Flags, Namespaces};
use crowfly_resolve::semantics::{Memo, Signature, Types};
use crowfly_resolve::{Rules, Symbol};

pub(super) struct Partial<'p> {
    rules: &'p CSharpRules,
    parts: Memo<Symbol, Rc<[Symbol]>>,
}

impl<'p> Partial<'p> {
    pub(super) fn new(rules: &'p CSharpRules) -> Self {
        Self { rules, parts: Memo::default() }
    }

    /// Every part of a type or method, ascending.
    pub(super) fn parts(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Rc<[Symbol]> {
        let find = || {
            let own = cx.definition(symbol);
            let mut parts = self.namesakes(cx, symbol);
            parts.retain(|&other| {
                cx.has_flag(other, Flags::PARTIAL)
                    && cx
                        .definition(other)
                        .namespaces
                        .intersects(own.namespaces.in_any_build() - Namespaces::ATTRIBUTE)
                    && cx.type_parameters(other).len() == cx.type_parameters(symbol).len()
                    && (!own.kind.is_function()
                        || cx.has_same_parameters(&Signature::of(symbol), &Signature::of(other)))
            });
            parts.push(symbol);
            parts.sort_unstable();
            parts.dedup();
            parts.into()
        };
        cx.memoise(&self.parts, symbol, || Rc::from([symbol]), find)
    }

    /// What has the name of `symbol` in any part of its type, or in its namespace.
    fn namesakes(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        let name = cx.name(symbol);
        if let Some(owner) = cx.member_of(symbol) {
            return self
                .parts(cx, owner)
                .iter()
                .flat_map(|&it| cx.own_members(it, name, Namespaces::all()))
                .collect();
        }
        let facts = cx.facts(symbol.file);
        let namespace =
            facts.package_of(symbol.id).map(|(it, _)| it).or_else(|| Some(&facts[facts.package?]));
        let Some(namespace) = namespace else { return Vec::new() };
        let scopes = self.rules.package_scopes(cx.project, symbol.file, namespace, name).into_iter();
        scopes
            .flat_map(|(file, scope)| {
                cx.named(file, name).filter(move |&it| cx.definition(it).scope == scope)
            })
            .collect()
    }
}
