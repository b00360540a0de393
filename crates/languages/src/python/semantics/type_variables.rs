//! Python's `T = TypeVar("T")`, which stands alone and belongs to each class or function that mentions
//! it. See "Scoping rules for type variables" in the typing specification.

use std::rc::Rc;

use crowfly_facts::{Expr, ExprId, Kind, ScopeKind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Evaluator, Program};

pub(super) fn is_type_variable(cx: &Program<'_, '_>, symbol: Symbol) -> bool {
    let definition = cx.definition(symbol);
    definition.kind == Kind::TypeParameter
        && cx.facts(symbol.file)[definition.scope].kind != ScopeKind::Header
}

/// The type variables in a definition's bases, parameters and declared type, in order.
pub(super) fn mentioned_by(cx: &Evaluator<'_, '_>, symbol: Symbol) -> Rc<[Symbol]> {
    let mut found = Vec::new();
    collect(cx, symbol, &mut found);
    found.into()
}

fn collect(cx: &Evaluator<'_, '_>, symbol: Symbol, found: &mut Vec<Symbol>) {
    let facts = cx.facts(symbol.file);
    let definition = &facts[symbol.id];
    let parameters = facts[definition.parameters].iter().filter(|_| definition.kind.is_function());
    let mentions =
        facts[definition.bases].iter().copied().chain(parameters.filter_map(|&id| facts[id].declared));
    let mut pending: Vec<ExprId> = mentions.chain(definition.declared).collect();
    pending.reverse();
    while let Some(id) = pending.pop() {
        match facts[id] {
            Expr::Apply { arguments, .. } => pending.extend(facts[arguments].iter().rev().map(|it| it.value)),
            Expr::Union(parts) | Expr::Tuple(parts) => pending.extend(facts[parts].iter().rev()),
            Expr::ClassOf(inner) => pending.push(inner),
            Expr::Definition(function) if facts[function].kind.is_function() => {
                cx.nested(|| collect(cx, symbol.with(function), found));
            }
            Expr::Name { .. } | Expr::Member { .. } => {
                let named = cx.meaning(symbol.site(id)).first();
                found.extend(named.filter(|&it| is_type_variable(cx, it) && !found.contains(&it)));
            }
            _ => {}
        }
    }
}
