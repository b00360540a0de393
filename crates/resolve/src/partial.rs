//! Types and methods that are declared in parts, in any number of files.

use std::rc::Rc;

use crowfly_facts::{Flags, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::types::Bindings;

impl<'p> Evaluator<'p> {
    /// The part that stands for a whole type.
    pub(crate) fn first_part(&self, symbol: Symbol) -> Symbol {
        if self.has_flag(symbol, Flags::PARTIAL) { self.parts(symbol)[0] } else { symbol }
    }

    /// Every part of a partial type or method, ascending.
    pub(crate) fn parts(&self, symbol: Symbol) -> Rc<[Symbol]> {
        let find = || {
            let (own, none) = (self.definition(symbol), Bindings::default());
            let mut parts = self.named_alike(symbol);
            parts.retain(|&other| {
                self.has_flag(other, Flags::PARTIAL)
                    && self.definition(other).spaces.intersects(own.spaces.in_any_build() - Spaces::MACRO)
                    && (!own.kind.is_function() || self.has_same_parameters((symbol, &none), (other, &none)))
            });
            parts.push(symbol);
            parts.sort_unstable();
            parts.dedup();
            parts.into()
        };
        self.memoise(&self.memos.parts, symbol, || Rc::from([symbol]), find)
    }

    /// What has the name of `symbol` in any part of its type, or in its namespace.
    fn named_alike(&self, symbol: Symbol) -> Vec<Symbol> {
        let name = self.name(symbol);
        if let Some(owner) = self.member_of(symbol) {
            return self
                .parts(owner)
                .iter()
                .flat_map(|&it| self.own_members(it, name, Spaces::all()))
                .collect();
        }
        let Some((namespace, _)) = self.facts(symbol.file).namespace_of(symbol.id) else { return Vec::new() };
        let scopes = self.rules.package_scopes(self.project, symbol.file, namespace, name).into_iter();
        let named = scopes.flat_map(|(file, scope)| {
            let facts = self.facts(file);
            facts
                .named(name)
                .iter()
                .filter(move |&&id| facts[id].scope == scope)
                .map(move |&id| Symbol { file, id })
        });
        named.collect()
    }
}
