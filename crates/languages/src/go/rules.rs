//! Go's packages.

use std::sync::OnceLock;

use crowfly_facts::{Expr, ExprId, Flags, ScopeId, Specifier};
use crowfly_resolve::installed::{Installation, Package};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, Rules, UnreadManifest};

use super::modules::Modules;
use super::semantics::GoSemantics;
use super::{installed, is_test_file, split_package_key};
use crate::cache::Cache;
use crate::paths;

static DIALECT: Dialect = Dialect {
    family: "go",
    builtins: &["go/builtin.go"],
    structural_interfaces: true,
    line_ends_statement: true,
    ..Dialect::PLAIN
};

/// The predeclared names that the prelude leaves out.
const UNTYPED_BUILTINS: [&str; 15] = [
    "clear", "close", "complex", "delete", "false", "imag", "iota", "make", "new", "nil", "panic", "print",
    "println", "real", "true",
];

#[derive(Default)]
pub(super) struct GoRules {
    modules: OnceLock<Modules>,
    /// By the importer's folder and the import's path.
    imports: Cache<(String, String), Imported>,
    /// The files of an installed package that declare a name, and those that extend it.
    declarers: Cache<(String, String), Vec<FileId>>,
    extenders: Cache<(String, String), Vec<FileId>>,
}

impl Rules for GoRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(GoSemantics)
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        if specifier == super::OWN_PACKAGE {
            return Imported::Module(Module::Package(package_of(project, from).into()));
        }
        let specifier = specifier.path;
        let standard = specifier.strip_prefix("golang.org/x/exp/").unwrap_or(specifier);
        if let Some(prelude) = project.file(&format!("{PRELUDE_ROOT}go/{standard}.go")) {
            return Imported::Module(Module::File(prelude));
        }
        let path = project.path(from);
        let key = (paths::folder(path).to_owned(), specifier.to_owned());
        self.imports.get(key, || self.modules(project).find(project, path, specifier))
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.modules(project).unread.clone()
    }

    fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        self.modules(project).installations(project)
    }

    fn package_of(&self, project: &dyn Project, file: FileId) -> Option<Package> {
        self.modules(project).package_of(project, project.path(file))
    }

    fn installed_extenders(&self, project: &dyn Project, file: FileId, name: &str) -> Vec<FileId> {
        let package = package_of(project, file);
        self.extenders
            .get((package.to_owned(), name.to_owned()), || installed::extenders(project, package, name))
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        split_package_key(package_of(project, file)).map(|(_, name)| name.to_owned()).unwrap_or_default()
    }

    /// A generated file may add the name to one of the project's packages.
    fn submodule(&self, project: &dyn Project, _from: FileId, module: &Module, _name: &str) -> Imported {
        if self.is_library(project, module) { Imported::External } else { Imported::Unknown }
    }

    /// A builtin, a name of a library that is imported with a dot, or an imported package whose name is
    /// not the one that its path suggests.
    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        if UNTYPED_BUILTINS.contains(&name) {
            return Imported::External;
        }
        let facts = project.facts(from);
        let import = |source: ExprId| match facts[source] {
            Expr::Module(specifier) if facts.specifier(specifier).path != "builtin" => {
                Some(self.import(project, from, facts.specifier(specifier)))
            }
            _ => None,
        };
        let imports = facts.definitions_in(ScopeId::ROOT).iter().map(|&id| &facts[id]);
        let unnamed = imports.filter(|it| it.flags.contains(Flags::UNSPELLED));
        if let Some(package) =
            unnamed.clone().filter_map(|it| import(it.value?)).find(|it| is_named(it, name))
        {
            return package;
        }
        // A syntax error may have hidden the name's declaration.
        if !facts.problems.is_empty() {
            return Imported::Unknown;
        }
        // An import has to be used, so one whose usual name is not has another.
        let misnamed = unnamed.filter(|it| facts.references.iter().all(|used| used.name != it.name));
        let sources =
            facts.globs_of(ScopeId::ROOT).map(|it| it.source).chain(misnamed.filter_map(|it| it.value));
        let is_library = |it: Imported| match it {
            Imported::Module(module) => self.is_library(project, &module),
            other => other == Imported::External,
        };
        if sources.filter_map(import).any(is_library) { Imported::External } else { Imported::Unknown }
    }

    /// Only the tests of a folder see its test files. A file for the importer's platform comes first.
    fn package_files(&self, project: &dyn Project, from: FileId, package: &str, name: &str) -> Vec<FileId> {
        if name == "init" {
            return Vec::new();
        }
        let here = project.path(from);
        let mut files = match self.is_installed(project, package) {
            true => self
                .declarers
                .get((package.to_owned(), name.to_owned()), || installed::declarers(project, package, name)),
            false => self.own_definers(project, package, name),
        };
        files.retain(|&file| {
            let path = project.path(file);
            !is_test_file(path) || is_test_file(here) && paths::folder(here) == paths::folder(path)
        });
        files.sort_by_key(|&file| platform(project.path(file)) != platform(here));
        files
    }
}

impl GoRules {
    fn is_library(&self, project: &dyn Project, module: &Module) -> bool {
        match module {
            Module::Package(package) => self.is_installed(project, package),
            module => matches!(module, Module::File(_)),
        }
    }

    fn is_installed(&self, project: &dyn Project, package: &str) -> bool {
        split_package_key(package).is_some_and(|(folder, _)| !self.modules(project).is_own(folder))
    }

    fn modules(&self, project: &dyn Project) -> &Modules {
        self.modules.get_or_init(|| Modules::read(project))
    }
}

/// Whether an import may lead to a package of this name.
fn is_named(imported: &Imported, name: &str) -> bool {
    let has_name = |module: &Module| matches!(module, Module::Package(key) if split_package_key(key).is_some_and(|(_, it)| it == name));
    matches!(imported, Imported::Module(module) if module.alternatives().iter().any(has_name))
}

fn package_of(project: &dyn Project, file: FileId) -> &str {
    let facts = project.facts(file);
    facts.package.map_or("", |package| &facts[package])
}

/// The last word of a file's name, which by convention is the system or processor that it is for.
fn platform(path: &str) -> Option<&str> {
    let stem = paths::file_name(path).trim_end_matches(".go").trim_end_matches("_test");
    stem.rsplit_once('_').map(|(_, word)| word)
}
