//! How `.proto` files find each other and their packages.
//!
//! A name is looked up from the innermost message outwards, and then in the file's package and each one around
//! it: <https://protobuf.dev/programming-guides/proto3/#name-resolution>.

use std::sync::{Arc, OnceLock};

use crowfly_facts::{Anchor, KeyKind, LinkKind, ScopeId, Specifier};
use crowfly_resolve::semantics::{
    CallRules, Evaluator, MemberLookup, NameLookup, Overriding, Semantics, SymbolIdentity, TypeRules,
};
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules, Symbol};
use rustc_hash::FxHashSet;

use super::{NAME, PACKAGE_PREFIX, outwards, package};
use crate::paths::file_name;

static DIALECT: Dialect = Dialect { family: NAME, ..Dialect::PLAIN };

/// A declaration within more messages is a symbol of its own.
const MOST_OWNERS: usize = 32;

#[derive(Default)]
pub(super) struct ProtobufRules {
    /// The declared packages, and those around them.
    packages: OnceLock<FxHashSet<String>>,
}

impl Rules for ProtobufRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(ByFullName)
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        if specifier.anchor == Anchor::Top {
            return module(specifier.path);
        }
        imported(project, from, specifier.path)
            .map_or(Imported::External, |it| Imported::Module(Module::File(it)))
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        package(project.facts(file)).to_owned()
    }

    fn submodule(&self, project: &dyn Project, _from: FileId, module: &Module, name: &str) -> Imported {
        let Module::Package(key) = module else { return Imported::Unknown };
        self.within(project, key.trim_start_matches(PACKAGE_PREFIX), name).unwrap_or(Imported::External)
    }

    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let mut around = outwards(package(project.facts(from)));
        around.find_map(|it| self.within(project, it, name)).unwrap_or(Imported::External)
    }

    /// Namesakes without a package may be unrelated, so they stay two symbols.
    fn package_files(&self, project: &dyn Project, _from: FileId, package: &str, name: &str) -> Vec<FileId> {
        if package == PACKAGE_PREFIX { Vec::new() } else { project.package_definers(package, name) }
    }

    /// Those that the file imports. Failing that, any of the package may have come through an `import public`.
    fn package_scopes(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let mut files = project.package_definers(package, name);
        if files.len() > 1 || package == PACKAGE_PREFIX {
            let specifiers = project.keys_of(from, KeyKind::Imports).into_iter().map(Specifier::from_key);
            let paths = specifiers.filter(|it| it.anchor == Anchor::Folder);
            let seen = Vec::from_iter(paths.filter_map(|it| imported(project, from, it.path)));
            if package == PACKAGE_PREFIX || files.iter().any(|it| seen.contains(it)) {
                files.retain(|it| seen.contains(it));
            }
        }
        files.into_iter().map(|file| (file, ScopeId::ROOT)).collect()
    }
}

impl ProtobufRules {
    /// The package `name` within another, if the workspace has it.
    fn within(&self, project: &dyn Project, outer: &str, name: &str) -> Option<Imported> {
        let packages = self.packages.get_or_init(|| {
            let files = named(project, "");
            files.iter().flat_map(|&it| outwards(package(project.facts(it)))).map(str::to_owned).collect()
        });
        let inner = if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        packages.contains(&inner).then(|| module(&inner))
    }
}

/// Declarations with one full name are one symbol, at any depth.
struct ByFullName;

impl NameLookup<'_> for ByFullName {}
impl MemberLookup<'_> for ByFullName {}
impl TypeRules<'_> for ByFullName {}
impl CallRules<'_> for ByFullName {}
impl Overriding<'_> for ByFullName {}

impl<'p> SymbolIdentity<'p> for ByFullName {
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        let mut path =
            Vec::from_iter(std::iter::successors(Some(symbol), |&it| cx.member_of(it)).take(MOST_OWNERS));
        let Some(outermost) = path.pop().filter(|&it| cx.member_of(it).is_none()) else {
            return vec![symbol];
        };
        let descend = |top: Symbol| {
            let facts = cx.facts(top.file);
            path.iter().rev().try_fold(top, |owner, &wanted| {
                let named = facts.named_in(facts[owner.id].members?, facts.find_name(cx.name(wanted))?);
                Some(owner.with(*named.first()?))
            })
        };
        let places = Vec::from_iter(cx.plain_places(outermost).into_iter().filter_map(descend));
        if places.contains(&symbol) { places } else { vec![symbol] }
    }
}

fn module(package: &str) -> Imported {
    Imported::Module(Module::Package(format!("{PACKAGE_PREFIX}{package}").into()))
}

fn named(project: &dyn Project, name: &str) -> Arc<[FileId]> {
    project.files_with_key(KeyKind::Offers, &LinkKind::Protobuf.key(name))
}

/// The nearest file that ends in a path. Only the build knows the include paths.
fn imported(project: &dyn Project, from: FileId, path: &str) -> Option<FileId> {
    let ends_so = |&it: &FileId| {
        project.path(it).strip_suffix(path).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    let nearness = |&it: &FileId| {
        let folders = project.path(it).split('/').zip(project.path(from).split('/'));
        folders.take_while(|(left, right)| left == right).count()
    };
    named(project, file_name(path)).iter().copied().filter(ends_so).max_by_key(nearness)
}
