//! What a token in a macro's body means at each place that expands the macro: `[cpp.rescan]`.
//!
//! A **chain** leads from the token's macro, through the macros that invoke it, to a use in ordinary code.
//! Chains are found by name, from the inside. Each is then followed from the outside, since only there
//! is it known which macro a name means.

use std::rc::Rc;

use crowfly_facts::{Expr, Namespaces, Reference, Role, ScopeId};
use crowfly_resolve::semantics::{Expanded, Hit, Meaning, Site, Type, WordSearch};
use crowfly_resolve::{Evidence, FileId, Symbol};
use rustc_hash::FxHashMap;

use super::Linkage;
use super::expansion::Expansion;
use crate::c::MACRO_NAME;

/// How many macros one chain may have.
const MAX_CHAIN: usize = 16;
/// How many invocations are followed for one token.
const MAX_INVOCATIONS: u32 = 20_000;

/// A token that spells a macro's name, and so may invoke it.
#[derive(Clone, Copy)]
struct Invocation {
    definition: Symbol,
    name: Site,
    call: Option<Site>,
    /// The macro whose body has it.
    within: Option<Symbol>,
}

/// The arguments of a call, and the expansion that they are part of.
#[derive(Clone, Copy)]
struct Arguments<'x> {
    call: Site,
    within: Option<&'x Expansion<'x>>,
}

struct Chains<'a, 'e, 'p> {
    linkage: &'a Linkage<'e, 'p>,
    search: WordSearch<'a>,
    token: Site,
    invocations: FxHashMap<Symbol, Rc<[Invocation]>>,
    steps: u32,
    found: Vec<Expanded<'p>>,
}

impl<'p> Linkage<'_, 'p> {
    /// Each distinct meaning of a reference in the expansions of the macro around it.
    pub(super) fn expanded_meanings(
        &self,
        file: FileId,
        reference: &Reference,
        search: WordSearch<'_>,
    ) -> Vec<Expanded<'p>> {
        let Some(definition) = self.macro_around(file, reference.offset) else { return Vec::new() };
        let (token, invocations) = (Site { file, id: reference.expression }, FxHashMap::default());
        let mut chains = Chains { linkage: self, search, token, invocations, steps: 0, found: Vec::new() };
        if chains.extend(definition, &mut Vec::new()).is_none() {
            chains.found.push(unknown());
        }
        chains.found
    }

    fn invocations(&self, definition: Symbol, search: WordSearch<'_>) -> Rc<[Invocation]> {
        let (word, mut found) = (self.name(definition), Vec::new());
        let is_c = |&file: &FileId| {
            self.project.rules(file).is_some_and(|it| it.dialect().family == self.dialect.family)
        };
        for file in search(word).into_iter().filter(is_c) {
            let facts = self.facts(file);
            let Some(name) = facts.find_name(word) else { continue };
            // `#ifdef` and `#undef` expand nothing, and `#if` expands no code.
            let is_directive = |it: &Reference| {
                it.role == Role::Read
                    && facts[it.expression]
                        == Expr::Name { name, scope: ScopeId::ROOT, namespaces: MACRO_NAME }
            };
            let uses = facts.references.iter().filter(|it| it.name == name && !is_directive(it));
            found.extend(uses.map(|it| Invocation {
                definition,
                name: Site { file, id: it.expression },
                call: it.call.map(|id| Site { file, id }),
                within: self.macro_around(file, it.offset),
            }));
        }
        found.into()
    }

    /// What a token means, within an expansion if it is part of one.
    fn token_in(&self, site: Site, within: Option<&Expansion<'_>>) -> Meaning<'p> {
        let Some(expansion) = within else { return self.meaning(site) };
        let facts = self.facts(site.file);
        match facts[site.id] {
            Expr::Name { .. } => self.name_in(site, expansion),
            Expr::Member { base, name, namespaces } => match self.value_in(site.with(base), within) {
                receiver if self.as_namespace(&receiver).is_some() => self.meaning(site),
                receiver => self.member_on(site, &receiver, &facts[name], namespaces),
            },
            Expr::Keyword { call, name } => self.member_as_argument(site.with(call), &facts[name], within),
            Expr::FirstKnown(readings) => {
                let mut meanings = facts[readings].iter().map(|&id| self.token_in(site.with(id), within));
                meanings.find(|it| it.hits[..] != [Hit::Unnamed(Type::Null)]).unwrap_or_default()
            }
            _ => Meaning::default(),
        }
    }

    /// The bare name that an invocation is, if it is one.
    fn name_of(&self, invocation: Invocation) -> Option<Site> {
        let name = match self.expression(invocation.name) {
            Expr::FirstKnown(readings) => {
                invocation.name.with(*self.facts(invocation.name.file)[readings].last()?)
            }
            _ => invocation.name,
        };
        matches!(self.expression(name), Expr::Name { .. }).then_some(name)
    }

    /// Whether a name is what the macro around it comes to, as in `#define alias name`.
    fn is_aliased(&self, name: Site, invocation: Invocation) -> bool {
        let body = invocation.within.and_then(|it| self.definition(it).value);
        body.is_some_and(|it| self.expression(name.with(it)) == Expr::TypeOf(name.id))
    }
}

impl<'p> Chains<'_, '_, 'p> {
    /// Follows every chain that goes on from `chain` with an invocation of `definition`. None if that ran
    /// into a limit.
    fn extend(&mut self, definition: Symbol, chain: &mut Vec<Invocation>) -> Option<()> {
        let (linkage, search) = (self.linkage, self.search);
        let invocations =
            self.invocations.entry(definition).or_insert_with(|| linkage.invocations(definition, search));
        for &invocation in invocations.clone().iter() {
            self.steps += 1;
            if self.steps > MAX_INVOCATIONS || chain.len() >= MAX_CHAIN {
                return None;
            }
            chain.push(invocation);
            match invocation.within {
                // A macro is not expanded within itself.
                Some(outer) if chain.iter().any(|it| it.definition == outer) => {}
                Some(outer) => self.extend(outer, chain)?,
                None => match linkage.ask(|| self.follow(chain, None, None))? {
                    Some(found) if !self.found.contains(&found) => self.found.push(found),
                    _ => {}
                },
            }
            chain.pop();
        }
        Some(())
    }

    /// None if a name of the chain is proven to mean something other than its macro. `passed_on` are the
    /// arguments after a macro that takes none itself.
    fn follow<'x>(
        &self,
        chain: &[Invocation],
        within: Option<&'x Expansion<'x>>,
        passed_on: Option<Arguments<'x>>,
    ) -> Option<Expanded<'p>> {
        let linkage = self.linkage;
        let Some((&invocation, inner)) = chain.split_last() else {
            return Some(Expanded { meaning: linkage.token_in(self.token, within), is_certain: true });
        };
        let (definition, named) = (invocation.definition, linkage.token_in(invocation.name, within));
        let is_proven = named.evidence == Evidence::Proven
            && !named.hits.is_empty()
            && !named.hits.iter().any(|it| matches!(it, Hit::Unknown(_)));
        if is_proven && !named.places().any(|it| it == definition) {
            return None;
        }
        let Some(name) = linkage.name_of(invocation) else { return Some(unknown()) };
        let own = invocation.call.map(|call| Arguments { call, within });
        let arguments = own.or(passed_on.filter(|_| linkage.is_aliased(name, invocation)));
        let (expansion, passed_on) = match arguments {
            _ if linkage.definition(definition).namespaces != Namespaces::FUNCTION_MACRO => {
                (Expansion::of(definition, name, within), arguments)
            }
            Some(Arguments { call, within }) => (Expansion::of(definition, call, within), None),
            None => return Some(unknown()),
        };
        // A variant for another build is expanded in that build. One that was defined anew may never be.
        let is_in_force =
            named.first() == Some(definition) || !linkage.is_built(expansion.outermost().file, definition);
        let found = self.follow(inner, Some(&expansion), passed_on)?;
        Some(Expanded { is_certain: found.is_certain && is_proven && is_in_force, ..found })
    }
}

/// An expansion that cannot be followed.
fn unknown<'p>() -> Expanded<'p> {
    Expanded { meaning: Meaning::default(), is_certain: false }
}
