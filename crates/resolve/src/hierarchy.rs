//! Subtypes and overrides.

mod implicit;
mod signatures;

use crowfly_facts::{Flags, KeyKind, Kind};
use rustc_hash::FxHashSet;

use crate::evaluator::Evaluator;
use crate::lineage::Ancestor;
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
        if self.is_implicit() && self.definition(class).kind != Kind::Interface {
            add_new(&mut found, self.implemented(class));
        }
        found
    }

    pub(crate) fn subtypes(&self, class: Symbol) -> Vec<Symbol> {
        let mut found = self.declared_subtypes(class);
        if self.is_implicit() && self.definition(class).kind == Kind::Interface {
            add_new(&mut found, self.implementers(class));
        }
        found
    }

    /// Whether types implement interfaces without naming them.
    fn is_implicit(&self) -> bool {
        self.dialect.inheritance == Inheritance::Embedding
    }

    fn declared_subtypes(&self, class: Symbol) -> Vec<Symbol> {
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
        let member = self.declaration(member);
        let Some(class) = self.class_of(member).filter(|_| self.can_override(member)) else {
            return Vec::new();
        };
        if self.is_implicit() {
            return self.satisfied(member);
        }
        let mut found = self.overridden_in_bases(member);
        for joined in self.joined_in_subtypes(class, member) {
            add_new(&mut found, joined.strip_prefix(&[member]).unwrap_or_default().iter().copied());
        }
        found
    }

    fn overridden_in_bases(&self, member: Symbol) -> Vec<Symbol> {
        let (Some(holder), Some(class)) = (self.member_of(member), self.class_of(member)) else {
            return Vec::new();
        };
        if !self.can_override(member) {
            return Vec::new();
        }
        let is_static_extension = self.definition(holder).kind == Kind::Extension && !self.dialect.dynamic;
        let lineage = self.lineage(if is_static_extension { holder } else { class });
        let own = self.places(member);
        let mut found = self.counterparts(member, &lineage.ancestors, |it| it.distance > 0);
        found.retain(|it| !own.contains(it));
        if self.dialect.has_linkage {
            let differs = |it: Symbol| {
                (self.definition(it).flags ^ self.definition(member).flags)
                    .contains(Flags::READ_ONLY_RECEIVER)
            };
            found.retain(|&it| !differs(it));
            // A method hides those that neither are virtual nor override one that is.
            found.truncate(
                found.iter().rposition(|&it| self.has_flag(it, Flags::VIRTUAL)).map_or(0, |last| last + 1),
            );
        }
        found
    }

    /// The members of some `ancestors` that have the name of `member` and, where overloads are
    /// symbols, its parameters.
    fn counterparts(
        &self,
        member: Symbol,
        ancestors: &[Ancestor<'p>],
        is_wanted: impl Fn(&Ancestor) -> bool,
    ) -> Vec<Symbol> {
        let holder = ancestors.iter().find(|it| Some(it.holder) == self.member_of(member));
        let bindings = holder.map(|it| it.bindings.clone()).unwrap_or_default();
        let mut found = Vec::new();
        for ancestor in ancestors.iter().filter(|it| is_wanted(it)) {
            let named = self.own_members(ancestor.holder, self.name(member), self.definition(member).spaces);
            found.extend(named.into_iter().filter(|&it| {
                self.can_override(it)
                    && (!self.dialect.overloads_are_symbols
                        || self.has_same_parameters((member, &bindings), (it, &ancestor.bindings)))
            }));
        }
        found
    }

    /// A subtype may implement an interface with a method that it inherits from elsewhere. Each
    /// list is such a method, then those that it answers for.
    fn joined_in_subtypes(&self, class: Symbol, member: Symbol) -> Vec<Vec<Symbol>> {
        if !self.dialect.overloads_are_symbols || self.dialect.has_linkage {
            return Vec::new();
        }
        let joins = self.declared_subtypes(class).into_iter().filter(|&it| self.bases(it).nth(1).is_some());
        let joined = |subtype| {
            self.tracker.ask(|| self.counterparts(member, &self.lineage(subtype).ancestors, |_| true))
        };
        joins
            .filter_map(joined)
            .filter(|all| all.first().is_some_and(|&it| !self.has_flag(it, Flags::ABSTRACT)))
            .collect()
    }

    pub(crate) fn overriders(&self, member: Symbol) -> Vec<Symbol> {
        let member = self.declaration(member);
        let Some(class) = self.class_of(member).filter(|_| self.can_override(member)) else {
            return Vec::new();
        };
        if self.is_implicit() {
            return self.satisfiers(member);
        }
        let own = self.places(member);
        let named = self.candidates(
            self.name(member),
            self.definition(member).spaces,
            crate::candidates::Reach::Member,
        );
        let overrides = |&it: &Symbol| {
            let overridden = self.tracker.ask(|| self.overridden_in_bases(it)).unwrap_or_default();
            overridden.iter().any(|it| own.contains(it)) && self.declaration(self.places(it)[0]) == it
        };
        let mut found = named.iter().copied().filter(overrides).map(|it| self.places(it)[0]).collect();
        let inherited = self.joined_in_subtypes(class, member).into_iter().map(|joined| joined[0]);
        add_new(
            &mut found,
            inherited.filter(|&it| it != member && !self.is_prelude(it)).map(|it| self.written(it)),
        );
        found
    }

    fn can_override(&self, member: Symbol) -> bool {
        let definition = self.definition(member);
        let is_hiding = !self.dialect.dynamic && definition.kind == Kind::Field
            || self.dialect.overloads_are_symbols && definition.flags.contains(Flags::STATIC);
        !is_hiding && definition.kind != Kind::Constructor && !definition.flags.contains(Flags::PRIVATE)
    }

    pub(crate) fn has_foreign_base(&self, member: Symbol) -> bool {
        let member = self.declaration(member);
        let holder = self
            .member_of(member)
            .filter(|&it| self.definition(it).kind == Kind::Extension && !self.dialect.dynamic);
        holder.or_else(|| self.class_of(member)).is_some_and(|it| self.lineage(it).has_foreign_base)
    }
}

fn add_new(found: &mut Vec<Symbol>, more: impl IntoIterator<Item = Symbol>) {
    let mut seen: FxHashSet<Symbol> = found.iter().copied().collect();
    found.extend(more.into_iter().filter(|&it| seen.insert(it)));
}
