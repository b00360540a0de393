//! Which class, function or constant a full name means: the workspace's, a stub's or an installed one.

use std::rc::Rc;

use crowfly_facts::{Anchor, Expr, KeyKind, LinkKind, Namespaces, Reference, Role, Specifier};
use crowfly_resolve::semantics::{Defined, Hit, Meaning, Type};
use crowfly_resolve::{Evidence, FileId, Module, PRELUDE_ROOT, Symbol};

use super::Php;
use crate::paths;
use crate::php::composer::{Root, is_vendored};

/// A stub's file is named after the first word of its namespaces, or starts with this for the global one.
const GLOBAL_STUBS: &str = "global";

/// A namespace, a name in it and its sort.
pub(super) type Sought<'p> = (&'p str, &'p str, Namespaces);

/// What the workspace and the stubs declare under one full name. Each item has the places in one file.
pub(super) struct Declarations {
    own: Vec<Vec<Symbol>>,
    stubbed: Option<Vec<Symbol>>,
}

fn full_name(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") }
}

impl<'p> Php<'_, 'p> {
    /// A function or constant that a namespace lacks is the global one:
    /// <https://www.php.net/manual/en/language.namespaces.fallback.php>.
    pub(super) fn global(
        &self,
        specifier: Specifier<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let searched =
            [specifier.path, ""].into_iter().take(if specifier.anchor == Anchor::Implicit { 2 } else { 1 });
        let found =
            searched.into_iter().find_map(|namespace| self.declared_as((namespace, name, namespaces)));
        found.unwrap_or_else(|| self.undeclared(specifier, name, namespaces))
    }

    pub(super) fn declared_as(&self, sought @ (namespace, _, namespaces): Sought<'p>) -> Option<Meaning<'p>> {
        let declarations = self.declarations(sought);
        let in_library = || match &declarations.stubbed {
            Some(stubbed) if !namespace.is_empty() || !self.is_another_librarys(sought) => {
                Some(stubbed.clone())
            }
            _ => self.installed(sought),
        };
        if let Some(here) = declarations.own.iter().find(|it| it[0].file == self.from) {
            return Some(Meaning::of(here.iter().copied()));
        }
        match &declarations.own[..] {
            [] => in_library().map(Meaning::of),
            // A class that no autoloader finds only describes the library's, as an editor's helper file does.
            own if namespaces == Namespaces::TYPE
                && !own.iter().any(|it| self.may_be_loaded(it[0]))
                && let Some(library) = in_library() =>
            {
                Some(Meaning::of(library))
            }
            [only] => Some(Meaning::of(only.iter().copied())),
            several => Some(self.loaded_among(several)),
        }
    }

    fn roots(&self, file: FileId) -> Vec<&'p Root> {
        self.own.rules.composer(self.project).around(self.project.path(file))
    }

    fn may_be_loaded(&self, class: Symbol) -> bool {
        let roots = self.roots(class.file);
        !is_vendored(self.project.path(class.file))
            && (roots.is_empty() || roots.iter().any(|it| self.loads(it, class)))
    }

    fn loads(&self, root: &Root, symbol: Symbol) -> bool {
        let namespace = self.facts(symbol.file).package_of(symbol.id).map_or("", |it| it.0);
        root.loads(&full_name(namespace, self.name(symbol)), self.project.path(symbol.file))
    }

    /// The namesake that the autoloader of the nearest project finds, or the only one within that project.
    fn loaded_among(&self, namesakes: &[Vec<Symbol>]) -> Meaning<'p> {
        let path = |it: &[Symbol]| self.project.path(it[0].file);
        let only = |fits: &dyn Fn(&[Symbol]) -> bool| {
            let mut fitting = namesakes.iter().filter(|it| fits(it));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let of_root = |root: &Root| {
            only(&|it| self.loads(root, it[0]))
                .or_else(|| only(&|it| paths::is_under(path(it), &root.folder)))
        };
        match self.roots(self.from).into_iter().find_map(of_root) {
            Some(places) => Meaning::of(places.iter().copied()),
            None => {
                let hits = namesakes.iter().map(|it| Hit::Defined(Defined::plain(it.iter().copied())));
                Meaning { evidence: Evidence::Guessed, ..Meaning::rivals(hits) }
            }
        }
    }

    fn declarations(&self, sought @ (namespace, name, namespaces): Sought<'p>) -> Rc<Declarations> {
        if let Some(known) = self.own.globals.borrow().get(&sought) {
            return Rc::clone(known);
        }
        let is_class = namespaces == Namespaces::TYPE;
        let mut spellings = vec![name];
        if namespaces != Namespaces::VALUE {
            spellings.extend(self.own.rules.spellings(self.project).others(name, is_class));
        }
        let mut own = Vec::new();
        for spelling in spellings {
            let mut files = self.project.package_definers(namespace, spelling);
            // A namespace ignores case too.
            if files.is_empty() && is_class {
                files = self.files_with_key(KeyKind::Defines, spelling);
            }
            files.retain(|&it| self.project.source_root(it).is_workspace() && self.is_php(it));
            own.extend(
                files.into_iter().filter_map(|it| self.declared_in(it, (namespace, spelling, namespaces))),
            );
        }
        let first_word = namespace.split('.').next().filter(|it| !it.is_empty()).unwrap_or(GLOBAL_STUBS);
        let mut stubs = self.project.files_under(&format!("{PRELUDE_ROOT}php/libraries/{first_word}."));
        stubs.splice(
            0..0,
            self.project.file(&format!("{PRELUDE_ROOT}php/core.php")).filter(|_| namespace.is_empty()),
        );
        let stubbed = stubs.into_iter().find_map(|it| self.declared_in(it, sought));
        Rc::clone(
            self.own.globals.borrow_mut().entry(sought).or_insert(Rc::new(Declarations { own, stubbed })),
        )
    }

    fn is_php(&self, file: FileId) -> bool {
        crate::packages::family_of(self.project, file) == self.dialect.family
    }

    fn declared_in(&self, file: FileId, (namespace, name, namespaces): Sought<'_>) -> Option<Vec<Symbol>> {
        let facts = self.facts(file);
        let name = facts.find_name(name)?;
        let scopes = facts.packages.iter().filter(|it| facts[it.0].eq_ignore_ascii_case(namespace));
        let named = scopes
            .flat_map(|it| facts.named_in(it.1, name))
            .filter(|&&id| facts[id].namespaces == namespaces);
        let places = Vec::from_iter(named.map(|&id| Symbol { file, id }));
        (!places.is_empty()).then_some(places)
    }

    pub(super) fn installed(
        &self,
        sought @ (namespace, name, namespaces): Sought<'p>,
    ) -> Option<Vec<Symbol>> {
        self.roots(self.from).into_iter().find_map(|root| {
            let files = match namespaces {
                Namespaces::TYPE => root.installed_class(self.project, &full_name(namespace, name)),
                Namespaces::METHOD => root.installed_function(self.project, name),
                _ => Vec::new(),
            };
            files.into_iter().find_map(|it| self.declared_in(it, sought))
        })
    }

    /// Laravel's helpers have no namespace, so an installed package may have others of their names.
    fn is_another_librarys(&self, sought: Sought<'p>) -> bool {
        let is_laravels = |it: Symbol| {
            ["/Illuminate/", "/illuminate/"].iter().any(|part| self.project.path(it.file).contains(part))
        };
        sought.2 == Namespaces::METHOD
            && self.builtin(sought.1).first().is_none()
            && self.installed(sought).is_some_and(|it| !is_laravels(it[0]))
    }

    /// What no file declares is a library's, unless the workspace's own code would have to declare it.
    fn undeclared(&self, specifier: Specifier<'p>, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let full_name = full_name(specifier.path, name);
        if namespaces == Namespaces::TYPE {
            let alias =
                self.linked(&LinkKind::TypeAlias.key(&format!(".{full_name}").to_lowercase())).if_found();
            if let Some(class) =
                alias.or_else(|| specifier.path.is_empty().then(|| self.facade_alias(name))?)
            {
                return class;
            }
        }
        let is_own = specifier.anchor == Anchor::SearchPath
            && !specifier.path.is_empty()
            && self.roots(self.from).iter().any(|it| it.claims(&full_name));
        if is_own { Meaning::unknown(name) } else { Meaning::foreign(name) }
    }

    /// `use Shop\Models;` imports a namespace, which is no symbol.
    pub(super) fn imported_namespace(
        &self,
        reference: &Reference,
        meaning: &Meaning<'p>,
    ) -> Option<Meaning<'p>> {
        let facts = self.facts(self.from);
        let Expr::Member { base, name, namespaces: Namespaces::TYPE } = facts[reference.expression] else {
            return None;
        };
        let Expr::Module(module) = facts[base] else { return None };
        if reference.role != Role::Import || meaning.is_found() {
            return None;
        }
        let namespace = full_name(facts.specifier(module).path, &facts[name]);
        let is_within =
            |path: &str| path.strip_prefix(&namespace).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        let is_used = self.project.keys_of(self.from, KeyKind::Imports).into_iter().any(is_within);
        is_used.then(|| Hit::Unnamed(Type::Module(Module::Package(namespace.into()), self.from)).into())
    }
}
