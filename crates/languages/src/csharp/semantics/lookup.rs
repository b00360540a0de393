//! Simple and qualified names (§7.8, §12.8.4) where the project, or code that is not there, has a say.

use std::sync::Arc;

use crowfly_facts::{Expr, ExprId, Flags, Namespaces, Role, ScopeId};
use crowfly_resolve::semantics::{Doubt, Evaluator, Foreign, Hit, Meaning, Reach, Site, Type};
use crowfly_resolve::{Evidence, FileId, Module, Symbol, narrow_context};

use super::extension_blocks::ExtensionBlocks;
use super::extension_methods::has_receiver;
use crate::csharp::project_file::UsingKind;
use crate::csharp::rules::{CSharpRules, scope_of};
use crate::csharp::{GLOBAL_USINGS, MANY_TYPE_PARAMETERS};
use crate::unbound::{
    enclosing_types, has_unknown_base, is_unbound, is_undeclared, may_inherit_own_type, with_inherited,
};
use crate::visibility::Visibility;

pub(super) struct Lookup<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) rules: &'p CSharpRules,
}

narrow_context!(Lookup: Evaluator);

impl<'p> Lookup<'_, 'p> {
    pub(super) fn meaning(&self, site: Site) -> Meaning<'p> {
        let (facts, found) = (self.facts(site.file), self.lexical_meaning(site));
        let (Expr::Name { name, namespaces, .. } | Expr::Member { name, namespaces, .. }) = facts[site.id]
        else {
            return found;
        };
        if !self.project.source_root(site.file).is_workspace() {
            return found;
        }
        let name = &facts[name];
        if !found.is_found()
            && let Some(extension) = (ExtensionBlocks { cx: self }).member(site)
        {
            return extension;
        }
        let mut found = self.global_alias(site, &found).unwrap_or(found);
        if namespaces.intersects(Namespaces::of_arity(MANY_TYPE_PARAMETERS)) {
            found = self.with_written_arity(site, name, found);
        }
        match found.hits[..] {
            _ if self.is_in_doubt(site.file, &found) => {
                // If it is not referenced after all, the search goes on.
                found.push(Hit::Unknown(name));
                self.unproven(found, Evidence::Guessed)
            }
            [Hit::Unnamed(Type::Foreign(_))] if is_unbound(self, site, &found) => {
                self.unbound(site, name, namespaces).unwrap_or(found)
            }
            // A static member of `Box<Order>` may be an `Order`.
            [Hit::Unnamed(Type::Foreign(Foreign { carries: true, .. }))]
                if namespaces.contains(Namespaces::VALUE) =>
            {
                Hit::Unnamed(Type::Unknown).into()
            }
            [Hit::Missing { class, has_foreign_base: true, .. }]
                if self.may_have_generated_members(class) =>
            {
                Hit::Unnamed(Type::Unknown).into()
            }
            _ => found,
        }
    }

    /// §14.5.2: an alias comes before the names that the directives beside it import.
    fn global_alias(&self, site: Site, found: &Meaning<'p>) -> Option<Meaning<'p>> {
        let facts = self.facts(site.file);
        let Expr::Name { name, scope, namespaces } = facts[site.id] else { return None };
        let is_top_level = |it: Symbol| self.member_of(it).is_none() && !self.facts(it.file).is_local(it.id);
        if !namespaces.contains(Namespaces::TYPE) || !found.places().all(is_top_level) {
            return None;
        }
        let aliased = self.aliased(site.file, &facts[name])?;
        // The directives of the compilation unit are in the scope just within the root.
        let inner =
            facts.scope_chain(scope).filter(|&it| facts[it].parent.is_some_and(|it| it != ScopeId::ROOT));
        let mut sources = inner.flat_map(|it| facts.globs_of(it)).map(|it| self.value(site.with(it.source)));
        let is_nearer = sources.any(|it| self.member(&it, &facts[name], namespaces).is_found());
        (is_undeclared(self, site) && !is_nearer).then_some(aliased)
    }

    /// What a `global using` or a `<Using>` makes `name` an alias of.
    fn aliased(&self, from: FileId, name: &'p str) -> Option<Meaning<'p>> {
        let assemblies = self.rules.assemblies(self.project);
        let written = assemblies.global_usings(from).find_map(|file| {
            let facts = self.facts(file);
            let ids = facts.named_in(scope_of(facts, GLOBAL_USINGS)?, facts.find_name(name)?);
            self.follow_aliases(file, ids.into(), Namespaces::TYPE).if_any()
        });
        written.or_else(|| {
            let using =
                assemblies.usings(from).find(|it| matches!(&it.kind, UsingKind::Alias(it) if it == name))?;
            if using.target.contains(['<', '(', '[']) {
                return Some(Hit::Unnamed(Type::Unknown).into());
            }
            let global = Hit::Unnamed(Type::Module(Module::Package("".into()), from)).into();
            let member = |outer, word| self.member(&self.value_of(&outer), word, Namespaces::TYPE);
            Some(using.target.split('.').fold(global, member))
        })
    }

    /// From some number of type parameters on, types share a namespace and are told apart here.
    fn with_written_arity(&self, site: Site, name: &'p str, mut found: Meaning<'p>) -> Meaning<'p> {
        let facts = self.facts(site.file);
        let later = facts.expressions().skip(site.id.index());
        let mut applied = later.filter_map(|(_, it): (ExprId, _)| match *it {
            Expr::Apply { base, arguments } if base == site.id => Some(facts[arguments].len()),
            _ => None,
        });
        let (Some(count), Some(first)) = (applied.next(), found.first()) else { return found };
        found.hits.retain_mut(|hit| {
            let Hit::Defined(defined) = hit else { return true };
            defined.places.retain(|it| self.type_parameters(*it).len() == count);
            !defined.places.is_empty()
        });
        found.if_any().unwrap_or_else(|| {
            if self.is_ours(first) { Meaning::unknown(name) } else { Meaning::foreign(name) }
        })
    }

    /// Whether the name may mean any of several types, or one that may not be referenced.
    fn is_in_doubt(&self, from: FileId, found: &Meaning<'p>) -> bool {
        let is_imported = |it: &Symbol| {
            it.file != from
                && self.definition(*it).kind.is_class()
                && self.is_ours(*it)
                && self.member_of(*it).is_none()
        };
        let Some(first) = found.places().find(is_imported) else { return false };
        let is_rival = |it: Symbol| {
            it.file != first.file
                && self.definition(it).namespaces.intersects(self.definition(first).namespaces)
                && !self.is_same_class(first, it)
        };
        found.places().filter(is_imported).any(is_rival)
            || self.rules.visibility(self.project, from, first) == Visibility::Doubtful
    }

    /// None if only a library can have the name.
    fn unbound(&self, site: Site, name: &'p str, namespaces: Namespaces) -> Option<Meaning<'p>> {
        let assemblies = self.rules.assemblies(self.project);
        // Without its project file, a file's global usings are not known.
        let may_be_imported = assemblies.has_unknown_usings(site.file)
            || assemblies.is_loose(site.file)
                && !self.candidates(name, namespaces, Reach::TopLevel).is_empty();
        let is_member = namespaces.intersects(Namespaces::VALUE | Namespaces::METHOD);
        let is_inherited = || {
            has_unknown_base(self, site)
                && (is_member || !self.candidates(name, namespaces, Reach::Any).is_empty())
        };
        if may_be_imported || is_inherited() {
            return Some(Meaning::unknown(name));
        }
        let may_hold_own_type = is_member
            && (enclosing_types(self, site).any(|it| self.may_have_generated_members(it))
                || may_inherit_own_type(self, site, name));
        may_hold_own_type.then(|| Hit::Unnamed(Type::Unknown).into())
    }

    /// A source generator may add a part to a partial type, with members of the project's types.
    fn may_have_generated_members(&self, class: Symbol) -> bool {
        self.mro(class)
            .ancestors
            .iter()
            .any(|it| self.has_flag(it.holder, Flags::PARTIAL) && self.is_ours(it.holder))
    }

    /// Where a file's usings are not all known, a bare name may be any static member.
    pub(super) fn open_symbols(&self, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let sees_anything = self.rules.assemblies(self.project).has_unknown_usings(doubt.site.file);
        match (self.expression(doubt.site), doubt.hit) {
            (Expr::Name { .. }, _) if sees_anything => {
                self.plain_candidates(Doubt { reach: Reach::Any, ..doubt })
            }
            (Expr::Member { .. }, Hit::Unnamed(_) | Hit::Missing { has_foreign_base: true, .. })
                if doubt.namespaces.intersects(Namespaces::VALUE | Namespaces::METHOD) =>
            {
                let all = self.candidates(doubt.token, Namespaces::EXTENSION, Reach::Member);
                let extensions =
                    all.iter().copied().filter(|&it| sees_anything || self.may_extend(doubt, it));
                Some(
                    extensions
                        .chain(self.plain_candidates(doubt).unwrap_or_default().iter().copied())
                        .collect(),
                )
            }
            _ => self.plain_candidates(with_inherited(self, doubt)),
        }
    }

    /// Calls of extension methods are resolved. Their groups are not, nor is a member of an
    /// `extension` block whose receiver is a library's.
    fn may_extend(&self, doubt: Doubt<'_, 'p>, extension: Symbol) -> bool {
        (!has_receiver(self, extension) || doubt.role == Role::Read)
            && self.rules.visibility(self.project, doubt.site.file, extension) > Visibility::Hidden
    }
}
