//! `__all__`, which says what `import *` brings.

use crowfly_facts::{DefId, Flags, NameId, Role};
use ruff_python_ast as ast;
use rustc_hash::FxHashSet;

use super::lowering::Lowering;
use crate::syntax::deeper;

/// What a module's `__all__` is known to hold.
pub(super) enum PublicNames {
    /// It has none.
    Unlisted,
    Listed(FxHashSet<NameId>),
    /// Some of it is computed, and may be any name.
    Computed,
}

impl Lowering<'_> {
    /// Notes a list that is assigned or added to `target`.
    pub(super) fn note_public_names(&mut self, target: &ast::ExprName, value: &ast::Expr) {
        let items = match value {
            ast::Expr::List(ast::ExprList { elts, .. }) | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                Some(&elts[..])
            }
            ast::Expr::BinOp(sum) if target.id == "__all__" && sum.op == ast::Operator::Add => {
                return [&sum.left, &sum.right]
                    .iter()
                    .for_each(|it| deeper(|| self.note_public_names(target, it)));
            }
            _ => None,
        };
        self.add_public_names(target, items);
    }

    /// Notes `__all__.append(…)` and `__all__.extend(…)`.
    pub(super) fn note_added_names(&mut self, call: &ast::ExprCall) {
        let Some(method) = call.func.as_attribute_expr() else { return };
        let Some(target) = method.value.as_name_expr() else { return };
        match (method.attr.as_str(), &call.arguments.args[..]) {
            ("append", item @ [_]) => self.add_public_names(target, Some(item)),
            ("insert", [_, item @ ..]) => self.add_public_names(target, Some(item)),
            ("extend", [items]) => self.note_public_names(target, items),
            _ => {}
        }
    }

    fn add_public_names(&mut self, target: &ast::ExprName, items: Option<&[ast::Expr]>) {
        if target.id != "__all__" || self.frame.class.is_some() {
            return;
        }
        for item in items.unwrap_or_default() {
            self.refer_to_quoted(item, Role::Import);
        }
        let name =
            |item: &ast::Expr| Some(self.builder.intern(item.as_string_literal_expr()?.value.to_str()));
        let names: Option<FxHashSet<NameId>> = items.and_then(|items| items.iter().map(name).collect());
        match (&mut self.public_names, names) {
            (PublicNames::Listed(known), Some(names)) => known.extend(names),
            (PublicNames::Unlisted, Some(names)) => self.public_names = PublicNames::Listed(names),
            _ => self.public_names = PublicNames::Computed,
        }
    }

    /// Keeps from `import *` what `__all__` leaves out or, without one, what starts with `_`.
    pub(super) fn hide_private_names(&mut self) {
        let facts = self.builder.facts();
        let is_private = |name: NameId| match &self.public_names {
            PublicNames::Unlisted => facts[name].starts_with('_'),
            PublicNames::Listed(names) => !names.contains(&name),
            PublicNames::Computed => false,
        };
        let top_level = facts.definitions().filter(|(_, it)| it.scope == self.module_scope);
        let private: Vec<DefId> = top_level.filter(|(_, it)| is_private(it.name)).map(|(id, _)| id).collect();
        for id in private {
            self.builder[id].flags |= Flags::PRIVATE;
        }
    }
}
