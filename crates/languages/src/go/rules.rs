//! Go's packages.

use std::sync::OnceLock;

use crowfly_facts::{Expr, Flags, ScopeId, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, Rules};

use super::modules::Modules;
use super::semantics::GoSemantics;
use super::{is_test_file, split_package_key};
use crate::paths;

static DIALECT: Dialect =
    Dialect { family: "go", builtins: &["go/builtin.go"], structural_interfaces: true, ..Dialect::PLAIN };

#[derive(Default)]
pub(super) struct GoRules {
    modules: OnceLock<Modules>,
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
        let (modules, here) = (self.modules.get_or_init(|| Modules::read(project)), project.path(from));
        match modules.find(here, specifier) {
            Some(package) => Imported::Module(Module::Package(package.into())),
            None if modules.may_be_inside(here, specifier) => Imported::Unknown,
            None => Imported::External,
        }
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        split_package_key(package_of(project, file)).map(|(_, name)| name.to_owned()).unwrap_or_default()
    }

    fn submodule(&self, _project: &dyn Project, _from: FileId, _module: &Module, _name: &str) -> Imported {
        Imported::External
    }

    /// An imported package whose name is not the one that its path suggests.
    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let facts = project.facts(from);
        let imports = facts.definitions_in(ScopeId::ROOT).iter().map(|&id| &facts[id]);
        let mut unnamed = imports.filter(|it| it.flags.contains(Flags::UNSPELLED)).filter_map(|it| {
            let Expr::Module(specifier) = facts[it.value?] else { return None };
            Some(self.import(project, from, facts.specifier(specifier)))
        });
        let has_name = |imported: &Imported| match imported {
            Imported::Module(Module::Package(key)) => {
                split_package_key(key).is_some_and(|(_, it)| it == name)
            }
            _ => false,
        };
        // A syntax error may have hidden the name's declaration.
        unnamed.find(has_name).unwrap_or(if facts.problems.is_empty() {
            Imported::External
        } else {
            Imported::Unknown
        })
    }

    /// Only the tests of a folder see its test files. A file for the importer's platform comes first.
    fn package_files(&self, project: &dyn Project, from: FileId, package: &str, name: &str) -> Vec<FileId> {
        if name == "init" {
            return Vec::new();
        }
        let here = project.path(from);
        let mut files = self.own_definers(project, package, name);
        files.retain(|&file| {
            let path = project.path(file);
            !is_test_file(path) || is_test_file(here) && paths::folder(here) == paths::folder(path)
        });
        files.sort_by_key(|&file| platform(project.path(file)) != platform(here));
        files
    }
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
