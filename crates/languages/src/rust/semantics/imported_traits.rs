//! "Method-call expressions": a trait's methods count only where the trait is in scope.
//!
//! No key leads to the impls of an installed trait, such as `impl<S: Stream> StreamExt for S`. So they are
//! found from the other end, by the traits that the calling code imports.

use std::rc::Rc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces, ScopeId, Visibility};
use crowfly_resolve::semantics::{
    Access, Evaluator, Hit, Meaning, MemberQuery, Memo, Reach, Site, Type, add_new,
};
use crowfly_resolve::{Evidence, FileId, Module, Symbol, narrow_context};

use super::traits::{self, Traits};

/// How many modules the globs of one scope are followed into.
const MAX_MODULES: usize = 256;

/// The installed traits that each scope imports.
pub(super) type TraitsByScope = Memo<(FileId, ScopeId), Rc<[Symbol]>>;

pub(super) struct ImportedTraits<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) by_scope: &'e TraitsByScope,
}

narrow_context!(ImportedTraits: Evaluator);

impl<'p> ImportedTraits<'_, 'p> {
    /// What the expression at `site` means, given what it would if no trait had to be imported.
    pub(super) fn apply(&self, site: Site, plain: Meaning<'p>) -> Meaning<'p> {
        let facts = self.facts(site.file);
        let Expr::Member { base, name, namespaces } = facts[site.id] else { return plain };
        let name = &facts[name];
        if !namespaces.contains(Namespaces::METHOD)
            || namespaces.contains(Namespaces::TYPE)
            || name.starts_with("__")
            || !self.project.source_root(site.file).is_workspace()
        {
            return plain;
        }
        let (receiver, access) = match self.value(site.with(base)) {
            Type::Class(inner) => (self.expand(&inner), Access::Class),
            value => (self.expand(&value), Access::Instance),
        };
        let query = MemberQuery { name, namespaces, access, receiver: &receiver };
        match plain.first() {
            _ if !matches!(receiver, Type::Instance(..) | Type::Parameter(_) | Type::Intersection(_)) => {
                plain
            }
            None => self.imported_method(site, query).unwrap_or(plain),
            Some(found) => self.unless_out_of_scope(site, found, query).unwrap_or(plain),
        }
    }

    /// The receiver, and then what it points at.
    fn receivers(&self, query: MemberQuery<'_, 'p>) -> impl Iterator<Item = Type<'p>> {
        let count = if query.access == Access::Instance { usize::MAX } else { 1 };
        traits::pointees(self, query.receiver).take(count)
    }

    fn imported_method(&self, site: Site, query: MemberQuery<'_, 'p>) -> Option<Meaning<'p>> {
        let mut offered = self.in_scope(site);
        offered.retain(|&it| !self.own_members(it, query.name, query.namespaces).is_empty());
        offered.first()?;
        let found = self.receivers(query).find_map(|receiver| {
            let query = MemberQuery { receiver: &receiver, ..query };
            let extension =
                offered.iter().find_map(|&it| Traits { cx: self.cx }.installed_impl(it, &receiver))?;
            self.extension_member(extension, query)
        })?;
        // One of the project's types may have a method of its own from a macro.
        let has_rival = || {
            self.candidates(query.name, query.namespaces, Reach::Any)
                .iter()
                .any(|&it| self.has_flag(it, Flags::TENTATIVE))
        };
        (!(self.carries_project(query.receiver) && has_rival())).then_some(found)
    }

    /// A type has every trait that it implements among its ancestors. One that is not imported must not hide
    /// a method of the project's.
    fn unless_out_of_scope(
        &self,
        site: Site,
        found: Symbol,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        let holder = self.member_of(found).filter(|&it| self.is_installed(it))?;
        let contract = match self.bases(holder).next() {
            _ if self.definition(holder).kind == Kind::Trait => holder,
            Some(Type::Instance(contract, _)) if self.is_installed(contract) => contract,
            _ => return None,
        };
        let is_concrete = |it: &Type<'p>| matches!(*it, Type::Instance(class, _) if self.definition(class).kind != Kind::Trait);
        if self.candidates(query.name, query.namespaces, Reach::Member).is_empty()
            || !self.receivers(query).all(|it| is_concrete(&self.apparent(&it)))
            || self.in_scope(site).contains(&contract)
        {
            return None;
        }
        let is_ours = |it: &Meaning<'p>| it.first().is_some_and(|it| self.is_ours(it));
        let further = self.receivers(query).skip(1).map(|it| self.member(&it, query.name, query.namespaces));
        let hidden = Traits { cx: self.cx }.blanket_member(query).into_iter().chain(further).find(is_ours)?;
        // The import may be one that could not be followed.
        Some(self.unproven(hidden, Evidence::Inferred))
    }

    fn in_scope(&self, site: Site) -> Vec<Symbol> {
        let mut all = Vec::new();
        for scope in self.facts(site.file).scope_chain(self.scope_of(site)).filter(|&it| it != ScopeId::ROOT)
        {
            let imported = || self.imported_by(site.file, scope).into();
            add_new(
                &mut all,
                self.memoise(self.by_scope, (site.file, scope), Rc::default, imported).iter().copied(),
            );
        }
        all
    }

    /// A member keeps no scope, but the name that its chain starts with does.
    fn scope_of(&self, site: Site) -> ScopeId {
        let (facts, mut id) = (self.facts(site.file), site.id);
        loop {
            id = match facts[id] {
                Expr::Name { scope, .. } => return scope,
                Expr::This(owner) => return facts[owner].scope,
                Expr::Member { base, .. } | Expr::Apply { base, .. } | Expr::Part { base, .. } => base,
                Expr::Call { callee: inner, .. } | Expr::ClassOf(inner) | Expr::Instance(inner) => inner,
                _ => return facts.exports,
            };
        }
    }

    fn imported_by(&self, file: FileId, scope: ScopeId) -> Vec<Symbol> {
        let (mut scopes, mut found) = (vec![(file, scope)], Vec::new());
        for next in 0..MAX_MODULES {
            let Some(&(file, scope)) = scopes.get(next) else { break };
            let (facts, is_ours) = (self.facts(file), self.project.source_root(file).is_workspace());
            for &id in facts.definitions_in(scope) {
                let definition = &facts[id];
                if !is_ours && definition.flags.contains(Flags::ASSEMBLY_PRIVATE) {
                    continue;
                }
                match definition.value {
                    Some(id) if definition.kind == Kind::Alias && may_be_trait(&facts[definition.name]) => {
                        found.extend(self.meaning(Site { file, id }).places());
                    }
                    _ => found.push(Symbol { file, id }),
                }
            }
            for glob in facts.globs_of(scope).filter(|it| {
                (is_ours || it.visibility == Visibility::Public) && it.namespaces.contains(Namespaces::TYPE)
            }) {
                let sources = self.meaning(Site { file, id: glob.source }).hits.into_iter().filter_map(
                    |hit| match hit {
                        Hit::Unnamed(Type::Module(Module::File(file), _)) => {
                            Some((file, self.facts(file).exports))
                        }
                        Hit::Defined(it) => Some((it.symbol().file, self.definition(it.symbol()).members?)),
                        _ => None,
                    },
                );
                scopes.extend(Vec::from_iter(sources.filter(|it| !scopes.contains(it))));
            }
        }
        found.retain(|&it| self.definition(it).kind == Kind::Trait && self.is_installed(it));
        found
    }
}

/// Following an import may cost a file, and the compiler warns of a trait that is not capitalised.
fn may_be_trait(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}
