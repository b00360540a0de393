//! The definitions that an unproven reference may mean.

use std::sync::Arc;

use crowfly_facts::{Definition, Flags, KeyKind, Kind, Spaces};

use crate::evaluator::Evaluator;
use crate::{FileId, Symbol};

/// How a reference gets at its target, which limits what that can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// As a bare name that an import may provide.
    TopLevel,
    /// After a dot.
    Member,
    /// As a keyword argument or the key of a literal.
    Field,
    /// In a way that could be any of these.
    Any,
}

impl<'p> Evaluator<'p> {
    /// The project's symbols of this name that could be reached this way.
    pub(crate) fn candidates(&self, name: &'p str, spaces: Spaces, reach: Reach) -> Arc<[Symbol]> {
        let spaces = spaces.in_any_build();
        let mut known = self.memos.candidates.borrow_mut();
        let find = || {
            let files = self
                .files_with_key(KeyKind::Defines, name)
                .into_iter()
                .filter(|&it| !self.project.is_prelude(it));
            let named = files
                .flat_map(|file| self.facts(file).named(name).iter().map(move |&id| Symbol { file, id }));
            let reachable = named.filter(|&it| {
                self.definition(it).spaces.intersects(spaces) && self.is_within(it, spaces, reach)
            });
            reachable.chain(self.neighbours(name, spaces)).map(|symbol| self.written(symbol)).collect()
        };
        known.entry((name, spaces, reach)).or_insert_with(find).clone()
    }

    /// The symbols of neighbouring families that `name` may stand for. A call of a class may run any
    /// of its constructors.
    fn neighbours(&self, name: &str, spaces: Spaces) -> Vec<Symbol> {
        let is_neighbour = |&file: &FileId| {
            let family = self.project.rules(file).map(|rules| rules.dialect().family);
            family.is_some_and(|it| self.dialect.neighbours.contains(&it)) && !self.project.is_prelude(file)
        };
        let mut found = Vec::new();
        for word in self.rules.neighbour_words(self.project, name) {
            for file in
                self.project.files_with_key(KeyKind::Defines, &word).iter().copied().filter(is_neighbour)
            {
                let named = self.facts(file).named(&word).iter().map(|&id| Symbol { file, id });
                for symbol in named.filter(|&it| self.is_within(it, Spaces::all(), Reach::Any)) {
                    let members = self.definition(symbol).members.filter(|_| spaces.contains(Spaces::METHOD));
                    let members = members
                        .iter()
                        .flat_map(|&it| self.facts(file).definitions_in(it))
                        .map(|&id| symbol.with(id));
                    found.push(symbol);
                    found.extend(members.filter(|&it| {
                        self.definition(it).kind == Kind::Constructor && !self.has_flag(it, Flags::UNSPELLED)
                    }));
                }
            }
        }
        found
    }

    /// What stands in for a member in the builds that the default one leaves out.
    pub(crate) fn dormant_variants(&self, member: Symbol) -> impl Iterator<Item = Symbol> {
        let (facts, own) = (self.facts(member.file), self.definition(member));
        let is_variant = move |other: &Definition| {
            Spaces::DORMANT.contains(other.spaces)
                && other.spaces.intersects(own.spaces.dormant())
                && facts[other.parameters].len() == facts[own.parameters].len()
        };
        let namesakes = facts.named_in(own.scope, own.name).iter();
        namesakes.filter(move |&&id| is_variant(&facts[id])).map(move |&id| member.with(id))
    }

    fn is_within(&self, symbol: Symbol, spaces: Spaces, reach: Reach) -> bool {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        if !facts.is_symbol(symbol.id) && definition.stands_for.is_none() {
            return false;
        }
        let owner = self.member_of(symbol);
        let is_top_level = owner.is_none() && !facts.is_local(symbol.id);
        match reach {
            _ if self.dialect.matches_by_name => true,
            Reach::Any => is_top_level || owner.is_some(),
            Reach::TopLevel => is_top_level || definition.kind == Kind::Variant,
            // A module can be passed around as an object, and a path may start at one that we lost.
            Reach::Member => {
                let is_path = spaces == (Spaces::VALUE | Spaces::METHOD).in_any_build();
                owner.is_some()
                    || is_top_level && (self.dialect.dynamic || is_path || definition.kind.is_class())
            }
            Reach::Field => owner.is_some_and(|owner| {
                let owner = self.definition(owner);
                let is_literal =
                    owner.kind == Kind::Object && owner.spaces.is_empty() && definition.declared.is_none();
                !is_literal && (definition.kind == Kind::Field || owner.kind == Kind::Interface)
            }),
        }
    }

    /// The written definition that uses of a generated one are reported under.
    pub(crate) fn written(&self, symbol: Symbol) -> Symbol {
        symbol.with(self.definition(symbol).stands_for.unwrap_or(symbol.id))
    }

    /// Whether `member` belongs to a subtype of `class`, and so may be there at run time.
    pub(crate) fn is_member_of_subtype(&self, member: Symbol, class: Symbol) -> bool {
        self.class_of(member).is_some_and(|owner| self.inherits(owner, class))
    }

    /// Whether `member` belongs to a trait of the project that a library's type may have been given.
    pub(crate) fn may_extend_library(&self, member: Symbol) -> bool {
        let is_outside = |extension: Symbol| {
            self.definition(extension).kind == Kind::Extension
                && !matches!(self.expand(&self.self_type(extension)), crate::types::Type::Instance(class, _) if !self.is_prelude(class))
        };
        let Some(contract) = self.member_of(member).filter(|&it| self.definition(it).kind == Kind::Trait)
        else {
            return false;
        };
        let files = self.files_with_key(KeyKind::Inherits, self.name(contract)).into_iter();
        let mut implementations =
            files.flat_map(|file| self.facts(file).definitions().map(move |(id, _)| Symbol { file, id }));
        implementations.any(|it| is_outside(it) && self.inherits(it, contract))
    }

    /// The type that has `member`, looking through an extension.
    pub(crate) fn class_of(&self, member: Symbol) -> Option<Symbol> {
        let owner = self.member_of(member)?;
        match self.expand(&self.self_type(owner)).arms()[0] {
            crate::types::Type::Instance(class, _) => Some(class),
            _ => Some(owner),
        }
    }
}
