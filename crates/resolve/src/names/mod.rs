//! Lexical scope: a bare name is looked up from its scope outwards, and an import is an alias.

pub(crate) mod barrels;
mod columns;
mod links;
mod modules;

use crate::explanation::Traced;
use crowfly_facts::{DefId, Expr, ExprId, FileFacts, Flags, Kind, NameId, Namespaces, ScopeId, ScopeKind};
use smallvec::SmallVec;

use crate::context::{Evaluator, Program, Types};
use crate::meaning::{Access, Defined, Hit, Meaning};
use crate::types::{Bindings, Site, Type};
use crate::{Evidence, FileId, Imported, Symbol};

/// A name leads to no more assignments of one variable than this, or each use would cost as much as all of them.
pub(crate) const MAX_ASSIGNMENTS: usize = 64;

/// The first of a scope's definitions of one name, if they are too many places of one variable.
fn followed_places<'f>(facts: &FileFacts, all: &'f [DefId]) -> &'f [DefId] {
    let is_assignment =
        |&id: &DefId| facts[id].kind == Kind::Variable && !facts[id].flags.contains(Flags::SHADOWS);
    match all.split_at_checked(MAX_ASSIGNMENTS) {
        Some((first, [.., last])) if is_assignment(last) && first[1..].iter().all(is_assignment) => first,
        _ => all,
    }
}

impl<'p> Evaluator<'_, 'p> {
    /// What the expression at `site` names.
    pub fn meaning(&self, site: Site) -> Meaning<'p> {
        self.memoise(&self.state.memos.meanings, site, Meaning::default, || {
            let cx = self.in_language_of(site.file);
            let meaning = cx.semantics().meaning(&cx, site);
            self.trace(site, || Traced::Lookup(meaning.clone()));
            meaning
        })
    }

    /// The default of [`NameLookup::meaning`](crate::semantics::NameLookup::meaning).
    pub fn lexical_meaning(&self, site: Site) -> Meaning<'p> {
        let facts = self.facts(site.file);
        match facts[site.id] {
            Expr::Name { name, scope, namespaces } => self.bare_name(site, name, scope, namespaces),
            Expr::Member { base, name, namespaces } => match facts[base] {
                Expr::Super(id) => {
                    self.super_member(Symbol { file: site.file, id }, None, &facts[name], namespaces)
                }
                Expr::SuperAfter { owner, after } => {
                    let after = self.expand(&self.annotation(site.with(after)));
                    self.super_member(
                        Symbol { file: site.file, id: owner },
                        Some(&after),
                        &facts[name],
                        namespaces,
                    )
                }
                _ => self.member(&self.value(site.with(base)), &facts[name], namespaces),
            },
            Expr::Key { expected, name } => self.key(&self.value(site.with(expected)), &facts[name]),
            Expr::Keyword { call, name } => self.keyword(site.with(call), &facts[name]),
            Expr::Constructor(class) => self.constructors(&self.annotation(site.with(class))),
            Expr::Module(specifier) => self.import(site.file, specifier),
            Expr::Link { key, name } => {
                self.linked(&facts[key]).if_any().unwrap_or_else(|| Meaning::unknown(&facts[name]))
            }
            Expr::Column { tables, name } => self.column(site, &facts[tables], &facts[name]),
            Expr::Builtin(name) => self.builtin(&facts[name]),
            Expr::Definition(id) => {
                self.follow_aliases(site.file, self.siblings_in_file(site.file, id), Namespaces::all())
            }
            Expr::Apply { base, .. } | Expr::Flow { declared: base, .. } => self.meaning(site.with(base)),
            Expr::FirstKnown(parts) => {
                let is_something = |it: &Meaning| it.hits[..] != [Hit::Unnamed(Type::Null)];
                facts[parts]
                    .iter()
                    .map(|&id| self.meaning(site.with(id)))
                    .find(is_something)
                    .unwrap_or_default()
            }
            _ => Hit::Unnamed(self.value(site)).into(),
        }
    }

    fn bare_name(&self, site: Site, name: NameId, scope: ScopeId, namespaces: Namespaces) -> Meaning<'p> {
        let facts = self.facts(site.file);
        let mut otherwise = None;
        for scope in facts.scope_chain(scope) {
            let inherits = facts[scope].kind == ScopeKind::Members && self.dialect.implicit_this;
            if !inherits {
                let own =
                    self.follow_aliases(site.file, self.visible(site, scope, name, namespaces), namespaces);
                if !own.hits.is_empty() {
                    return own;
                }
            }
            if inherits || facts.globs_of(scope).next().is_some() {
                let imported = self.imported_name(site.file, scope, name, namespaces);
                if imported.is_found() {
                    return imported;
                }
                if imported.hits.iter().any(|hit| matches!(hit, Hit::Unknown(_))) {
                    otherwise = Some(imported);
                }
            }
        }
        match self.language.rules.unbound(self.project, site.file, &facts[name]) {
            Imported::External => otherwise.unwrap_or_else(|| Meaning::foreign(&facts[name])),
            imported => imported.meaning(site.file, &facts[name]),
        }
    }

    /// The definitions of one scope that the bare name at `site` can see.
    pub fn visible(
        &self,
        site: Site,
        scope: ScopeId,
        name: NameId,
        namespaces: Namespaces,
    ) -> SmallVec<[DefId; 2]> {
        let facts = self.facts(site.file);
        let mut visible = SmallVec::new();
        for &id in followed_places(facts, facts.named_in(scope, name)).iter().rev() {
            let definition = &facts[id];
            let is_hidden = definition.flags.contains(Flags::ASSIGNED)
                || definition.visible_from.is_some_and(|first| site.id < first)
                || definition.kind == Kind::Alias
                    && definition.value.is_some_and(|it| self.starts_at(site, it));
            if definition.namespaces.intersects(namespaces) && !is_hidden {
                visible.push(id);
                if definition.flags.contains(Flags::SHADOWS) {
                    break;
                }
            }
        }
        visible.reverse();
        visible
    }

    /// Whether `path` begins with the name at `site`. In `use log::log` the alias is not its own start.
    fn starts_at(&self, site: Site, mut path: ExprId) -> bool {
        while let Expr::Member { base, .. } = self.expression(site.with(path)) {
            path = base;
        }
        path == site.id
    }

    /// What definitions of one name mean, once imports among them are replaced by their originals.
    pub fn follow_aliases(
        &self,
        file: FileId,
        ids: SmallVec<[DefId; 2]>,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let facts = self.facts(file);
        let own = ids.iter().filter(|&&id| facts[id].kind != Kind::Alias).map(|&id| Symbol { file, id });
        let mut meaning =
            self.split_overloads(own.collect(), &Bindings::default(), Access::Plain).unwrap_or_default();
        for alias in ids.iter().map(|&id| &facts[id]).filter(|it| it.kind == Kind::Alias) {
            let mut original = self.meaning(Site { file, id: alias.value.unwrap_or(ExprId::UNKNOWN) });
            original.hits.retain(|hit| match hit {
                Hit::Defined(defined) => {
                    defined.places.retain(|place| self.occupies(*place, namespaces));
                    !defined.places.is_empty()
                }
                _ => true,
            });
            meaning.extend(original);
        }
        let is_outside = |hit: &Hit| match hit {
            Hit::Defined(defined) => !self.is_ours(defined.symbol()),
            hit => matches!(hit, Hit::Unnamed(Type::Foreign(_)) | Hit::Unknown(_)),
        };
        // A library's name beside our own, as a fallback is, may be the one that is meant. An import of a
        // type and a variable of its name are two things, not alternatives.
        let may_clash = self.dialect.dynamic
            && ids.len() > 1
            && ids.iter().all(|&id| facts[id].namespaces == Namespaces::all());
        if may_clash && meaning.hits.iter().any(is_outside) {
            meaning = self.unproven(meaning, Evidence::Inferred);
        }
        if meaning.defined().next().is_some() && !self.dialect.dynamic {
            let keeps_modules = namespaces.contains(Namespaces::TYPE | Namespaces::VALUE);
            meaning.hits.retain(|hit| matches!(hit, Hit::Defined(_)) || keeps_modules && hit.is_found());
        }
        meaning
    }

    fn occupies(&self, symbol: Symbol, namespaces: Namespaces) -> bool {
        let own = self.definition(symbol).namespaces;
        own.is_empty() || own.intersects(namespaces)
    }
}

impl<'p> Types<'_, 'p> {
    /// One hit for the places of a symbol, or one for each where they are rival overloads.
    pub fn split_overloads(
        &self,
        places: SmallVec<[Symbol; 2]>,
        bindings: &Bindings<'p>,
        access: Access,
    ) -> Option<Meaning<'p>> {
        let hit = |places| Hit::Defined(Defined { places, bindings: bindings.clone(), access });
        let cx = self.in_language_of(places.first()?.file);
        if let Some(definitions) = cx.semantics().definitions(&cx, places[0]) {
            return Some(hit(definitions.into()).into());
        }
        if cx.dialect.overloads_are_symbols && places.iter().any(|&it| self.definition(it).kind.is_function())
        {
            return Some(Meaning::rivals(places.into_iter().map(|place| hit(smallvec::smallvec![place]))));
        }
        Some(hit(places).into())
    }

    /// A top-level name of the language's builtins.
    pub fn builtin(&self, name: &'p str) -> Meaning<'p> {
        if let Some(known) = self.language.builtins.borrow().get(name) {
            return known.clone();
        }
        let files = self.dialect.builtins.iter();
        let found = files
            .filter_map(|path| self.project.file(&format!("{}{path}", crate::PRELUDE_ROOT)))
            .find_map(|file| {
                let facts = self.facts(file);
                let places = facts.named_in(facts.exports, facts.find_name(name)?);
                let places = places.iter().map(|&id| Symbol { file, id });
                self.split_overloads(places.collect(), &Bindings::default(), Access::Plain)
            });
        let meaning = found.unwrap_or_else(|| Meaning::foreign(name));
        self.language.builtins.borrow_mut().insert(name, meaning.clone());
        meaning
    }

    /// The builtin class of this name.
    pub fn builtin_class(&self, name: Option<&'p str>) -> Option<Symbol> {
        self.builtin(name?).places().find(|&place| self.definition(place).kind.is_class())
    }
}

impl<'p> Program<'_, 'p> {
    /// A result with no more than this evidence for choosing among its alternatives. If none of them
    /// is the workspace's, it is still proven that none of the workspace's symbols is meant.
    pub fn unproven(&self, mut meaning: Meaning<'p>, evidence: Evidence) -> Meaning<'p> {
        if meaning.places().any(|it| self.is_ours(it)) {
            meaning.evidence = meaning.evidence.min(evidence);
        }
        meaning
    }
}
