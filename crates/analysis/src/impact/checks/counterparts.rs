//! Which present declaration is an earlier one, whatever has become of its signature.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::{FileId, Project, Symbol};

use super::Checker;
use super::contract::Contract;
use super::edits::Fate;
use crate::Analysis;

impl Checker<'_, '_> {
    pub(super) fn counterpart(&self, old: Symbol) -> Option<Symbol> {
        let (before, after) = (self.before, self.after);
        let file = after.view.snapshot.file(before.view.path(old.file))?;
        if !self.edits.has_changed(file) {
            return Some(Symbol { file, ..old });
        }
        let (mut olds, mut news) = (self.namesakes(old, before, old.file), self.namesakes(old, after, file));
        // Overloads that kept their signature find each other first. Lambdas and locals have only their order.
        if olds.len().max(news.len()) > 1
            && !before.view.facts(old.file).is_local(old.id)
            && !before.view.name(old).is_empty()
        {
            let mut contracts: Vec<Contract> = news.iter().map(|&it| Contract::of(after, it)).collect();
            let is_as_many = olds.len() == news.len();
            // Of several with one signature, as for several platforms, each stays in its place.
            for position in (0..olds.len()).rev().filter(|_| is_as_many) {
                if Contract::of(before, olds[position]) == contracts[position] {
                    contracts.remove(position);
                    let present = news.remove(position);
                    if olds.remove(position) == old {
                        return Some(present);
                    }
                }
            }
            for earlier in std::mem::take(&mut olds) {
                let contract = Contract::of(before, earlier);
                match contracts.iter().position(|it| *it == contract) {
                    Some(position) if earlier == old => return Some(news[position]),
                    Some(position) => _ = (contracts.remove(position), news.remove(position)),
                    None => olds.push(earlier),
                }
            }
        }
        if olds.len() == news.len() {
            return news.get(olds.iter().position(|&it| it == old)?).copied();
        }
        let fate = self.edits.fate(before.view.site_of(old));
        news.into_iter().find(|&it| match fate {
            Fate::Kept(site) => after.view.site_of(it) == site,
            Fate::Replaced(_, span) => span.contains(after.view.definition(it).offset),
            Fate::Gone => false,
        })
    }

    /// The definitions in a file of either tree that have the name, owner and sort of an earlier one.
    fn namesakes(&self, old: Symbol, tree: &Analysis<'_>, file: FileId) -> Vec<Symbol> {
        let key = |tree: &Analysis<'_>, it: Symbol| {
            let definition = tree.view.definition(it);
            let flags = definition.flags & (Flags::FORWARD | Flags::OVERLOAD);
            let kind = if definition.kind == Kind::Constant { Kind::Variable } else { definition.kind };
            (kind, flags, tree.resolver.display_name(it))
        };
        let (wanted, name) = (key(self.before, old), self.before.view.name(old));
        let mut named = tree.view.facts(file).named(name).to_vec();
        named.sort_unstable();
        let mut found: Vec<Symbol> =
            named.into_iter().map(|id| Symbol { file, id }).filter(|&it| key(tree, it) == wanted).collect();
        found.sort_by_key(|&it| tree.view.definition(it).offset);
        found
    }
}
