//! Which definition of a macro is in force: `[cpp.replace]`, `[cpp.scope]`.

use super::lookup::Lookup;
use super::{Linkage, MAX_VARIANTS};
use std::cmp::Reverse;

use crowfly_facts::{DefId, ExprId, Kind, Namespaces};
use crowfly_resolve::semantics::{Hit, Meaning, Site};
use crowfly_resolve::{Evidence, FileId, Symbol};

impl<'p> Linkage<'_, 'p> {
    /// A macro comes before whatever else has its name, unless no likely build defines it. Either
    /// way, the loser is a variant of the winner.
    pub(super) fn with_macros(
        &self,
        lookup: Lookup<'p>,
        otherwise: impl FnOnce() -> Option<Meaning<'p>>,
    ) -> Option<Meaning<'p>> {
        let Lookup { site, namespaces, .. } = lookup;
        let mut macros = self.macros(lookup);
        let Some(&best) = macros.first() else { return otherwise() };
        if self.is_built(site.file, best) {
            let is_variant = |&it: &Symbol| {
                namespaces.contains(Namespaces::VALUE)
                    && self.definition(it).kind == Kind::Function
                    && self.is_ours(it)
                    && self.path_of(it).is_some_and(|it| it.is_empty())
            };
            macros.extend(
                self.visible_declarations(site.file, lookup.within, lookup.name)
                    .iter()
                    .copied()
                    .filter(is_variant),
            );
            let evidence = if self.is_ours(best) { Evidence::Proven } else { Evidence::Guessed };
            return Some(self.unproven(Meaning::of(macros), evidence));
        }
        let is_use_built = self.is_site_built(site);
        let is_ours = |found: &Meaning| found.defined().any(|it| self.is_ours(it.symbol()));
        let Some(mut found) = otherwise().filter(|found| is_use_built || is_ours(found)) else {
            // Where the code is built but the macro is not, a library may supply the name.
            let is_doubted = is_use_built && namespaces.contains(Namespaces::TYPE) && macros.len() < 2;
            return Some(self.unproven(
                Meaning::of(macros),
                if is_doubted { Evidence::Guessed } else { Evidence::Proven },
            ));
        };
        let evidence = if is_ours(&found) { Evidence::Proven } else { Evidence::Guessed };
        if let ([Hit::Defined(only)], false) = (&mut found.hits[..], found.are_rivals)
            && self.path_of(only.symbol()).is_some()
        {
            only.places.extend(macros);
        }
        Some(self.unproven(found, evidence))
    }

    /// The macros that a name may mean, the one in force first.
    fn macros(&self, lookup: Lookup<'p>) -> Vec<Symbol> {
        let Lookup { site, name, namespaces, within, in_macro, .. } = lookup;
        let is_later = |it: Symbol| {
            it.file == site.file && self.definition(it).visible_from.is_some_and(|first| site.id < first)
        };
        let is_wanted = |&it: &Symbol| {
            let definition = self.definition(it);
            definition.kind == Kind::Macro
                && definition.namespaces.intersects(namespaces)
                && in_macro.map_or(!is_later(it), |outer| self.name(outer) != name)
        };
        let declared = self.visible_declarations(site.file, within, name);
        let mut macros: Vec<Symbol> = declared.iter().copied().filter(is_wanted).collect();
        if macros.len() > 1 {
            let rivals = macros[..macros.len().min(MAX_VARIANTS)].to_vec();
            macros.sort_by_cached_key(|&it| self.precedence(site, it, &rivals));
        }
        macros
    }

    fn precedence(&self, site: Site, candidate: Symbol, rivals: &[Symbol]) -> Precedence {
        let is_here = candidate.file == site.file;
        let position = if is_here {
            self.definition(candidate).visible_from
        } else {
            self.inclusion(site.file, candidate.file)
        };
        Precedence {
            is_left_out: !self.is_built(site.file, candidate),
            is_never_included: position.is_none(),
            comes_later: position > Some(site.id),
            position: Reverse(position),
            rivals_before: Reverse(
                rivals.iter().filter(|it| is_here || self.sees(candidate.file, it.file)).count(),
            ),
            file: candidate.file,
            id: Reverse(candidate.id),
        }
    }

    /// References and expressions come in nearly the same order, which places the site well enough.
    fn is_site_built(&self, site: Site) -> bool {
        let references = &self.facts(site.file).references;
        let position = references.partition_point(|it| it.expression < site.id);
        references
            .get(position)
            .is_none_or(|it| self.rules.is_built(self.project, site.file, site.file, it.offset))
    }
}

/// The least is in force: the latest so far, where a header comes after those that it includes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    is_left_out: bool,
    is_never_included: bool,
    comes_later: bool,
    position: Reverse<Option<ExprId>>,
    rivals_before: Reverse<usize>,
    file: FileId,
    id: Reverse<DefId>,
}
