//! Subtypes and overrides.

use crowfly_facts::{Flags, KeyKind, Kind};
use rustc_hash::FxHashSet;

use crate::evaluator::Evaluator;
use crate::types::Type;
use crate::{Inheritance, Symbol};

impl<'p> Evaluator<'p> {
    pub(crate) fn supertypes(&self, class: Symbol) -> Vec<Symbol> {
        let lineage = self.lineage(class);
        let holders = lineage.ancestors.iter().filter(|it| it.class == class).map(|it| it.holder);
        let mut found = Vec::new();
        for base in holders.flat_map(|holder| self.bases(holder)) {
            if let Type::Instance(base, _) = self.expand(&base)
                && !self.is_prelude(base)
                && !found.contains(&base)
            {
                found.push(base);
            }
        }
        found
    }

    pub(crate) fn subtypes(&self, class: Symbol) -> Vec<Symbol> {
        let mut found = vec![class];
        let mut seen = FxHashSet::from_iter([class]);
        let mut next = 0;
        while let Some(&base) = found.get(next) {
            found.extend(self.direct_subtypes(base).into_iter().filter(|&it| seen.insert(it)));
            next += 1;
        }
        found.split_off(1)
    }

    fn direct_subtypes(&self, class: Symbol) -> Vec<Symbol> {
        let mut found = Vec::new();
        for name in
            std::iter::once(self.name(class)).chain(self.renames(&[class])).filter(|it| !it.is_empty())
        {
            for file in self.files_with_key(KeyKind::Inherits, name) {
                let facts = self.facts(file);
                for (id, definition) in facts.definitions().filter(|(_, it)| it.kind != Kind::TypeParameter) {
                    let symbol = Symbol { file, id };
                    let mut named = facts[definition.bases]
                        .iter()
                        .filter(|&&base| facts.last_name(base).is_some_and(|it| &facts[it] == name));
                    let is_class = |&base: &_| matches!(self.tracker.ask(|| self.expand(&self.annotation(symbol.site(base)))), Some(Type::Instance(it, _)) if self.is_same_class(it, class));
                    if named.any(is_class) && !self.is_prelude(symbol) {
                        found.push(match self.expand(&self.self_type(symbol)) {
                            Type::Instance(subtype, _) if !self.is_prelude(subtype) => subtype,
                            _ => symbol,
                        });
                    }
                }
            }
        }
        found
    }

    pub(crate) fn overridden(&self, member: Symbol) -> Vec<Symbol> {
        let (Some(holder), Some(class)) = (self.member_of(member), self.class_of(member)) else {
            return Vec::new();
        };
        if !self.can_override(member) || self.dialect.inheritance == Inheritance::Embedding {
            return Vec::new();
        }
        let definition = self.definition(member);
        let is_static_extension = self.definition(holder).kind == Kind::Extension && !self.dialect.dynamic;
        let lineage = self.lineage(if is_static_extension { holder } else { class });
        let own = self.places(member);
        let inherited = lineage.ancestors.iter().filter(|it| it.distance > 0);
        let named =
            inherited.flat_map(|it| self.own_members(it.holder, self.name(member), definition.spaces));
        named
            .filter(|&it| !own.contains(&it) && self.can_override(it) && self.has_same_arity(member, it))
            .collect()
    }

    pub(crate) fn overriders(&self, member: Symbol) -> Vec<Symbol> {
        if self.member_of(member).is_none() || !self.can_override(member) {
            return Vec::new();
        }
        let own = self.places(member);
        let named = self.candidates(
            self.name(member),
            self.definition(member).spaces,
            crate::candidates::Reach::Member,
        );
        let overrides = |&it: &Symbol| {
            let overridden = self.tracker.ask(|| self.overridden(it)).unwrap_or_default();
            overridden.iter().any(|it| own.contains(it)) && self.places(it)[0] == it
        };
        named.iter().copied().filter(overrides).collect()
    }

    fn can_override(&self, member: Symbol) -> bool {
        let definition = self.definition(member);
        let is_hiding = !self.dialect.dynamic && definition.kind == Kind::Field
            || self.dialect.overloads_are_symbols && definition.flags.contains(Flags::STATIC);
        !is_hiding && definition.kind != Kind::Constructor && !definition.flags.contains(Flags::PRIVATE)
    }

    fn has_same_arity(&self, ours: Symbol, theirs: Symbol) -> bool {
        let count = |it: Symbol| self.facts(it.file)[self.definition(it).parameters].len();
        !self.dialect.overloads_are_symbols || count(ours) == count(theirs)
    }

    pub(crate) fn has_foreign_base(&self, member: Symbol) -> bool {
        let holder = self
            .member_of(member)
            .filter(|&it| self.definition(it).kind == Kind::Extension && !self.dialect.dynamic);
        holder.or_else(|| self.class_of(member)).is_some_and(|it| self.lineage(it).has_foreign_base)
    }
}
