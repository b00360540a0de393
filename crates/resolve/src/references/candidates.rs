//! The definitions that an unproven reference may mean.

use std::sync::Arc;

use crowfly_facts::{Expr, Flags, KeyKind, Kind, Namespaces, Reference, Role};

use crate::context::{Program, Types};
use crate::meaning::Hit;
use crate::types::{Foreign, Site, Type};
use crate::{FileId, Symbol};

/// How a reference gets at its target, which limits what that can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// As a bare name that an import may provide.
    TopLevel,
    /// After a dot.
    Member,
    /// As the key of a literal.
    Field,
    /// As a keyword argument. In a dynamic language it may also name a constant, such as a setting.
    Keyword,
    /// In a way that could be any of these.
    Any,
    /// In a way of which nothing is known, so that even a nested function may be meant.
    Unlimited,
}

/// One hit of a reference's lookup, which may leave symbols open.
#[derive(Clone, Copy)]
pub struct Doubt<'a, 'p> {
    /// The expression that was looked up.
    pub site: Site,
    /// The reference's own text. An import may have led the lookup to another name.
    pub token: &'p str,
    /// What the lookup found.
    pub hit: &'a Hit<'p>,
    /// The namespaces that it searched.
    pub namespaces: Namespaces,
    /// How it gets at its target.
    pub reach: Reach,
    /// What it does with its target.
    pub role: Role,
}

impl<'p> Types<'_, 'p> {
    /// The [plain candidates](Self::plain_candidates), then those of `more` that they lack.
    pub fn plain_candidates_and(&self, doubt: Doubt<'_, 'p>, more: Vec<Symbol>) -> Option<Arc<[Symbol]>> {
        let plain = self.plain_candidates(doubt);
        if more.is_empty() { plain } else { Some(super::joined(plain.unwrap_or_default(), more.into())) }
    }

    /// The default of [`NameLookup::candidates`](crate::semantics::NameLookup::candidates).
    pub fn plain_candidates(&self, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let open = |name: &'p str| {
            self.candidates(if name.is_empty() { doubt.token } else { name }, doubt.namespaces, doubt.reach)
        };
        match *doubt.hit {
            Hit::Unknown(name) | Hit::Missing { name, has_foreign_base: false, .. } => Some(open(name)),
            Hit::Unnamed(Type::Foreign(Foreign { name, is_attribute: true, .. }))
                if doubt.reach == Reach::Member =>
            {
                Some(open(name))
            }
            // A subtype's members may be there at run time. Where types are static, only its overrides are.
            Hit::Missing { class, name, .. } if self.dialect.dynamic => {
                let may_be_there =
                    |&it: &Symbol| self.class_of(it).is_some_and(|owner| self.may_also_be(class, owner));
                Some(open(name).iter().copied().filter(may_be_there).collect())
            }
            Hit::Missing { .. }
            | Hit::Unnamed(Type::Foreign(Foreign { is_path: false, .. }) | Type::Unknown)
                if doubt.role == Role::Call
                    && !self.dialect.dynamic
                    && !self.dialect.structural_interfaces =>
            {
                self.unseen_overrides(doubt)
            }
            _ => None,
        }
    }
}

impl<'p> Program<'_, 'p> {
    /// The project's symbols of this name that could be reached this way.
    pub fn candidates(&self, name: &'p str, namespaces: Namespaces, reach: Reach) -> Arc<[Symbol]> {
        let namespaces = namespaces.in_any_build();
        let mut known = self.language.candidates.borrow_mut();
        let find = || {
            let files = self
                .files_with_key(KeyKind::Defines, name)
                .into_iter()
                .filter(|&it| self.project.source_root(it).is_workspace());
            let named = files.flat_map(|file| self.named(file, name));
            let reachable = named.filter(|&it| {
                self.definition(it).namespaces.intersects(namespaces) && self.is_within(it, namespaces, reach)
            });
            reachable
                .chain(self.neighbours(name, namespaces, reach))
                .map(|symbol| self.written(symbol))
                .collect()
        };
        known.entry((name, namespaces, reach)).or_insert_with(find).clone()
    }

    /// The symbols of neighbouring families that `name` may stand for. A call of a class may run any
    /// of its constructors.
    fn neighbours(&self, name: &str, namespaces: Namespaces, reach: Reach) -> Vec<Symbol> {
        let reach = if reach == Reach::Unlimited { reach } else { Reach::Any };
        let is_neighbour = |&file: &FileId| {
            let family = self.project.rules(file).map(|rules| rules.dialect().family);
            family.is_some_and(|it| self.dialect.neighbours.contains(&it))
                && self.project.source_root(file).is_workspace()
        };
        let mut found = Vec::new();
        for word in self.language.rules.neighbour_words(self.project, name) {
            for file in
                self.project.files_with_key(KeyKind::Defines, &word).iter().copied().filter(is_neighbour)
            {
                for symbol in
                    self.named(file, &word).filter(|&it| self.is_within(it, Namespaces::all(), reach))
                {
                    let members =
                        self.definition(symbol).members.filter(|_| namespaces.contains(Namespaces::METHOD));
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

    /// Whether its file gives some object a member of a nested function's name: `target.run = run`.
    fn may_be_attached(&self, function: Symbol) -> bool {
        let (facts, name) = (self.facts(function.file), self.definition(function).name);
        let attaches = |it: &Reference| {
            it.name == name && it.role == Role::Write && matches!(facts[it.expression], Expr::Member { .. })
        };
        facts.references.iter().any(attaches)
    }

    fn is_within(&self, symbol: Symbol, namespaces: Namespaces, reach: Reach) -> bool {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        if !facts.is_symbol(symbol.id) && definition.stands_for.is_none() {
            return false;
        }
        let owner = self.member_of(symbol);
        let is_top_level = owner.is_none() && !facts.is_local(symbol.id);
        match reach {
            Reach::Unlimited => true,
            Reach::Any => is_top_level || owner.is_some(),
            Reach::TopLevel => is_top_level || definition.kind == Kind::Variant,
            // A module can be passed around as an object, and a path may start at one that we lost.
            Reach::Member => {
                let is_path = namespaces == (Namespaces::VALUE | Namespaces::METHOD).in_any_build();
                owner.is_some()
                    || self.dialect.dynamic && !is_top_level && self.may_be_attached(symbol)
                    || is_top_level && (self.dialect.dynamic || is_path || definition.kind.is_class())
            }
            Reach::Keyword if is_top_level => self.dialect.dynamic && definition.kind == Kind::Constant,
            Reach::Field | Reach::Keyword => owner.is_some_and(|owner| {
                let owner = self.definition(owner);
                let is_literal = owner.kind == Kind::Object
                    && owner.namespaces.is_empty()
                    && definition.declared.is_none();
                // A type may be derived from a literal outside any function: `z.object({ name: z.string() })`.
                let may_be_schema = !facts.is_local(symbol.id);
                (!is_literal || may_be_schema)
                    && (definition.kind == Kind::Field || owner.kind == Kind::Interface)
            }),
        }
    }
}
