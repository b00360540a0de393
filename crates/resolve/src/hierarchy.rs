//! Subtypes and overrides, by the bases that types name.

use std::rc::Rc;

use crowfly_facts::{Flags, KeyKind, Kind, Namespaces};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Evaluator;
use crate::members::mro::Ancestor;
use crate::members::mro::Mro;
use crate::references::candidates::Reach;
use crate::spellings::Spellings;
use crate::types::{Signature, Type};
use crate::{Symbol, narrow_context};

/// Searches the project for related types and members.
pub struct Hierarchy<'e, 'p> {
    pub(crate) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Hierarchy: Evaluator);

/// A type or an extension, and one of its bases.
pub(crate) struct Derived {
    symbol: Symbol,
    base: Symbol,
}

/// For each member of some name, those that override it, each with its position among its namesakes.
pub(crate) type Overriders = FxHashMap<Symbol, Vec<(usize, Symbol)>>;

impl<'p> Hierarchy<'_, 'p> {
    pub(crate) fn subtypes(&self, class: Symbol) -> Vec<Symbol> {
        self.semantics().subtypes(self, class)
    }

    /// A name in the body of a macro overrides what its expansions do.
    pub(crate) fn overridden(&self, member: Symbol) -> Vec<Symbol> {
        let mut members = vec![member];
        if self.has_flag(member, Flags::TENTATIVE) {
            let expansions = self.expansions_named(self.name(member)).into_iter();
            members.extend(expansions.filter(|&(_, template)| template == member).map(|(it, _)| it));
        }
        let mut found = Vec::new();
        for member in members.into_iter().filter_map(|it| self.overridable(it)) {
            let overridden = self.semantics().overridden(self, member);
            add_new(&mut found, overridden.into_iter().map(|it| self.template(it).unwrap_or(it)));
        }
        found
    }

    pub(crate) fn overriders(&self, member: Symbol) -> Vec<Symbol> {
        let overridable = self.overridable(member);
        let mut found = overridable.map(|it| self.semantics().overriders(self, it)).unwrap_or_default();
        if self.has_flag(member, Flags::TENTATIVE) {
            let named = self.candidates(self.name(member), Namespaces::all(), Reach::Member);
            let overrides = |it: &Symbol| self.ask(|| self.overridden(*it).contains(&member)) == Some(true);
            add_new(&mut found, named.iter().copied().filter(overrides));
        } else if overridable.is_none() {
            return found;
        }
        for (expansion, template) in self.expansions_named(self.name(member)) {
            let overrides = self.ask(|| self.overridden(expansion).contains(&member)) == Some(true);
            add_new(&mut found, overrides.then_some(template));
        }
        found
    }

    /// The declaration of a member, if it can take part in overriding.
    fn overridable(&self, member: Symbol) -> Option<Symbol> {
        let member = self.declaration(member);
        (self.class_of(member).is_some() && self.can_override(member)).then_some(member)
    }

    fn declaration(&self, member: Symbol) -> Symbol {
        self.semantics().declaration(self, member)
    }

    /// The members of this name in the nearest of the workspace's types that `owner` is or inherits from.
    pub(crate) fn nearest_members(&self, owner: Symbol, name: &str) -> Vec<Symbol> {
        let mro = self.mro(owner);
        let holders = mro.ancestors.iter().filter(|it| self.is_ours(it.holder));
        let members = |ancestor: &Ancestor| self.own_members(ancestor.holder, name, Namespaces::all());
        let Some(nearest) = holders.clone().find(|it| !members(it).is_empty()) else { return Vec::new() };
        holders.filter(|it| it.class == nearest.class).flat_map(members).map(|it| self.written(it)).collect()
    }

    /// The workspace's types that a type names as its bases.
    pub fn declared_supertypes(&self, class: Symbol) -> Vec<Symbol> {
        let mro = self.mro(class);
        let holders = mro.ancestors.iter().filter(|it| it.class == class).map(|it| it.holder);
        let mut found = Vec::new();
        for base in holders.flat_map(|holder| self.bases(holder)) {
            if let Type::Instance(base, _) = self.expand(&base)
                && self.is_ours(base)
                && !found.contains(&base)
            {
                found.push(base);
            }
        }

        found
    }

    /// The types that name a type as a base, directly or not, nearest first.
    pub fn declared_subtypes(&self, class: Symbol) -> Vec<Symbol> {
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
        let names = std::iter::once(self.name(class)).chain(Spellings { cx: self }.renames(&[class]));
        for name in names.filter(|it| !it.is_empty()) {
            let derived = self.derived(name);
            let mut named = Vec::from_iter(
                derived.iter().filter(|it| self.is_same_class(it.base, class)).map(|it| it.symbol),
            );
            named.dedup();
            found.extend(named.into_iter().map(|symbol| match self.expand(&self.self_type(symbol)) {
                Type::Instance(subtype, _) if self.is_ours(subtype) => subtype,
                _ => symbol,
            }));
        }
        found
    }

    /// The types and extensions of the workspace that have a base which is spelled `name`, by place.
    fn derived(&self, name: &'p str) -> Rc<[Derived]> {
        let of_symbol = |symbol: Symbol| {
            let facts = self.facts(symbol.file);
            let spelled = facts[facts[symbol.id].bases]
                .iter()
                .filter(move |&&it| facts.last_name(it).is_some_and(|it| &facts[it] == name));
            spelled.filter_map(move |&base| {
                match self.ask(|| self.expand(&self.annotation(symbol.site(base))))? {
                    Type::Instance(base, _) => Some(Derived { symbol, base }),
                    _ => None,
                }
            })
        };
        self.memoise(&self.language.derived, name, Rc::default, || {
            let files = self.files_with_key(KeyKind::Inherits, name).into_iter();
            let symbols =
                files.flat_map(|file| self.facts(file).derived_from(name).map(move |id| Symbol { file, id }));
            symbols
                .filter(|&it| self.is_ours(it) && self.definition(it).kind != Kind::TypeParameter)
                .flat_map(of_symbol)
                .collect()
        })
    }

    /// The default of [`Overriding::overridden`](crate::semantics::Overriding::overridden).
    pub fn plain_overridden(&self, member: Symbol) -> Vec<Symbol> {
        let mut found = self.overridden_in_bases(member);
        for joined in self.joined_in_subtypes(member) {
            // With `super` calls, each member of a dynamic language may pass a call on to the next.
            let position =
                joined.iter().position(|&it| it == member).filter(|&it| it == 0 || self.dialect.dynamic);
            let later = position.map_or(&[][..], |it| &joined[it + 1..]);
            add_new(
                &mut found,
                later.iter().copied().filter(|&it| self.member_of(it) != self.member_of(member)),
            );
        }
        found
    }

    /// The default of [`Overriding::overriders`](crate::semantics::Overriding::overriders).
    pub fn plain_overriders(&self, member: Symbol) -> Vec<Symbol> {
        let mut found = self.overriders_in_subtypes(member);
        let inherited = self.joined_in_subtypes(member).into_iter().map(|joined| joined[0]);
        add_new(
            &mut found,
            inherited
                .filter(|&it| self.member_of(it) != self.member_of(member) && self.is_ours(it))
                .map(|it| self.written(it)),
        );
        found
    }

    /// The members of its type's bases that a member overrides, nearest first.
    pub fn overridden_in_bases(&self, member: Symbol) -> Vec<Symbol> {
        let (Some(holder), Some(class)) = (self.member_of(member), self.class_of(member)) else {
            return Vec::new();
        };
        if !self.can_override(member) {
            return Vec::new();
        }
        let is_static_extension = self.definition(holder).kind == Kind::Extension && !self.dialect.dynamic;
        let mro = self.mro(if is_static_extension { holder } else { class });
        let own = self.places(member);
        let mut found = self.counterparts(member, &mro.ancestors, |it| it.distance > 0);
        found.retain(|it| !own.contains(it));
        self.semantics().keep_overridden(self, member, found)
    }

    /// The members of its type's subtypes that override a member.
    pub fn overriders_in_subtypes(&self, member: Symbol) -> Vec<Symbol> {
        let all = self.overriders_named(self.name(member), self.definition(member).namespaces);
        let mut found =
            Vec::from_iter(self.places(member).iter().filter_map(|it| all.get(it)).flatten().copied());
        found.sort_unstable();
        found.dedup();
        let first_place =
            |it: Symbol| Some(self.places(it)[0]).filter(|&first| self.declaration(first) == it);
        found.into_iter().filter_map(|(_, it)| self.ask(|| first_place(it))?).collect()
    }

    /// Each member of a family asks for the same, so all are found at once.
    fn overriders_named(&self, name: &'p str, namespaces: Namespaces) -> Rc<Overriders> {
        self.memoise(&self.language.overriders, (name, namespaces), Rc::default, || {
            let mut all = Overriders::default();
            for (position, &member) in self.candidates(name, namespaces, Reach::Member).iter().enumerate() {
                for overridden in self.ask(|| self.overridden_in_bases(member)).unwrap_or_default() {
                    all.entry(overridden).or_default().push((position, member));
                }
            }
            Rc::new(all)
        })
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
        let own = Signature::new(member, holder.map(|it| it.bindings.clone()).unwrap_or_default());
        let mut found = Vec::new();
        for ancestor in ancestors.iter().filter(|it| is_wanted(it)) {
            let named =
                self.own_members(ancestor.holder, self.name(member), self.definition(member).namespaces);
            found.extend(named.into_iter().filter(|&it| {
                self.can_override(it)
                    && (!self.dialect.overloads_are_symbols
                        || self.has_same_parameters(&own, &Signature::new(it, ancestor.bindings.clone())))
            }));
        }
        found
    }

    /// A subtype may implement an interface with a method that it inherits from elsewhere. Each
    /// list is such a method, then those that it answers for.
    fn joined_in_subtypes(&self, member: Symbol) -> Vec<Vec<Symbol>> {
        let can_join = self.dialect.overloads_are_symbols || self.dialect.dynamic;
        let (true, Some(class)) = (can_join, self.class_of(member)) else { return Vec::new() };
        let joins = self.joins(class);
        let joined = |subtype| self.ask(|| self.counterparts(member, &self.mro(subtype).ancestors, |_| true));
        joins
            .into_iter()
            .filter_map(joined)
            .filter(|all| all.first().is_some_and(|&it| !self.has_flag(it, Flags::WITHOUT_BODY)))
            .collect()
    }

    fn can_override(&self, member: Symbol) -> bool {
        let definition = self.definition(member);
        let is_hiding = !self.dialect.dynamic && definition.kind == Kind::Field
            || self.dialect.overloads_are_symbols && definition.flags.contains(Flags::STATIC);
        !is_hiding && definition.kind != Kind::Constructor && !definition.flags.contains(Flags::PRIVATE)
    }

    pub(crate) fn has_foreign_base(&self, member: Symbol) -> bool {
        if self.has_flag(member, Flags::TENTATIVE) {
            let mut expansions = self.expansions_named(self.name(member)).into_iter();
            if expansions.any(|(it, template)| template == member && self.has_foreign_base(it)) {
                return true;
            }
        }
        let member = self.declaration(member);
        let holder = self
            .member_of(member)
            .filter(|&it| self.definition(it).kind == Kind::Extension && !self.dialect.dynamic);
        let mro = holder.or_else(|| self.class_of(member)).map(|it| self.mro(it));
        // Without static types, an installed base may call a member by a name that it does not declare.
        let is_open =
            |it: &Mro| it.has_unknown_base || it.ancestors.iter().any(|it| self.is_installed(it.holder));
        mro.is_some_and(|it| it.has_foreign_base || self.dialect.dynamic && is_open(&it))
    }
}

/// Appends those of `more` that `found` lacks.
pub fn add_new(found: &mut Vec<Symbol>, more: impl IntoIterator<Item = Symbol>) {
    let mut seen: FxHashSet<Symbol> = found.iter().copied().collect();
    found.extend(more.into_iter().filter(|&it| seen.insert(it)));
}
