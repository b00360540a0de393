//! A bare constant is looked for in the classes around it, then in the ancestors of the innermost, then at the top.

use crowfly_facts::{KeyKind, Kind, ScopeId};
use crowfly_resolve::semantics::{Meaning, Site, Type};
use crowfly_resolve::{Evidence, Symbol};

use super::super::VARIABLE;
use super::Ruby;
use super::ancestors::Object;
use super::paths::{Table, join};

impl<'p> Ruby<'_, 'p> {
    pub(super) fn bare_constant(&self, site: Site, name: &'p str, scope: ScopeId) -> Meaning<'p> {
        let (paths, table) = (self.paths(), self.paths().table(name));
        let is_nested = table.keys().any(|it| !it.is_empty());
        let nested = || {
            let lexical =
                paths.nesting(site.file, scope).find_map(|it| self.constant_in(site, &table, &paths.of(it)));
            lexical.or_else(|| self.inherited_constant(site, &table, paths.nesting(site.file, scope).next()?))
        };
        let included_at_top = || self.inherited_constant(site, &table, self.root()?);
        let found = is_nested.then(nested).flatten().or_else(|| self.constant_in(site, &table, ""));
        found
            .or_else(|| is_nested.then(included_at_top)?)
            .unwrap_or_else(|| self.unfound_constant(&table, name))
    }

    /// A module that is included at run time may bring one of the workspace's constants in sight.
    fn unfound_constant(&self, table: &Table, name: &'p str) -> Meaning<'p> {
        let has_namesake = table.values().flat_map(|it| it.last()).any(|&it| self.is_ours(it));
        if has_namesake { Meaning::unknown(name) } else { Meaning::foreign(name) }
    }

    pub(super) fn qualified_constant(&self, base: Site, name: &'p str) -> Meaning<'p> {
        let (paths, table) = (self.paths(), self.paths().table(name));
        if table.is_empty() {
            return Meaning::foreign(name);
        }
        let holder = self.value(base);
        if let Some(Object { class, is_static: true }) = self.object(&holder) {
            let own = self.constant_in(base, &table, &paths.of(class));
            return match own.or_else(|| self.inherited_constant(base, &table, class)) {
                Some(found) => found,
                None if self.is_ours(class) => self.unfound_constant(&table, name),
                None => Meaning::foreign(name),
            };
        }
        // An autoloader makes a module of a folder, which no file then defines.
        let spelled = paths.spelling(base).and_then(|(scope, names)| {
            let around = paths.nesting(base.file, scope).map(|it| paths.of(it)).chain(["".into()]);
            around.into_iter().find_map(|it| self.constant_in(base, &table, &join(&it, &names.join("::"))))
        });
        spelled.unwrap_or_else(|| match holder {
            Type::Foreign(_) => Meaning::foreign(name),
            _ => self.unfound_constant(&table, name),
        })
    }

    fn inherited_constant(&self, site: Site, table: &Table, class: Symbol) -> Option<Meaning<'p>> {
        let ancestors = self.ancestors(Object { class: self.first_part(class), is_static: false });
        let paths = ancestors.links.iter().map(|it| self.paths().of(it.class));
        paths.into_iter().find_map(|it| self.constant_in(site, table, &it))
    }

    fn constant_in(&self, site: Site, table: &Table, holder: &str) -> Option<Meaning<'p>> {
        let (paths, all) = (self.paths(), table.get(holder)?);
        // In `class Error < Error` the class is not defined yet.
        let is_being_defined = |&it: &Symbol| {
            let bases = &self.facts(it.file)[self.definition(it).bases];
            it.file == site.file && self.definition(it).kind == Kind::Class && bases.last() == Some(&site.id)
        };
        if all.iter().any(is_being_defined) {
            return None;
        }
        let seen = paths.seen_from(site.file, all);
        let first = seen.iter().copied().find(|&it| self.is_ours(it)).unwrap_or(seen[0]);
        let own = (seen.len() > 1).then(|| paths.application(first.file)).flatten();
        if own.is_some() && seen.iter().any(|it| paths.application(it.file).is_some_and(|it| Some(it) != own))
        {
            return Some(
                self.unproven(seen.into_iter().map(|it| Meaning::of([it])).collect(), Evidence::Guessed),
            );
        }
        // A module may be opened in thousands of files, and one place is enough to name it.
        Some(if self.definition(first).kind.is_class() { Meaning::of([first]) } else { Meaning::of(seen) })
    }

    pub(super) fn global(&self, name: &'p str) -> Meaning<'p> {
        let named =
            self.files_with_key(KeyKind::Defines, name).into_iter().flat_map(|file| self.named(file, name));
        let is_global = |&it: &Symbol| {
            self.definition(it).scope == ScopeId::ROOT && self.definition(it).namespaces == VARIABLE
        };
        let places = Vec::from_iter(named.filter(is_global));
        if places.is_empty() { Meaning::foreign(name) } else { Meaning::of(places) }
    }
}
