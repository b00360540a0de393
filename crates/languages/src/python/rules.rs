//! What the resolver asks of Python's module system.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::installed::{Installation, Package};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, Rules, UnreadManifest};

use super::environment::Environments;
use super::layout::{Layout, package_folder, without_extension};
use super::search::{Search, imported};
use super::semantics::PythonSemantics;
use super::sites::{Site, Sites};
use super::standard::{is_builtin, is_standard_module};
use crate::cache::Cache;
use crate::{files, paths};

static DIALECT: Dialect = Dialect {
    family: "python",
    builtins: &["python/builtins.pyi"],
    dynamic: true,
    structural_interfaces: true,
    line_ends_statement: true,
    untyped: Some(&super::untyped::UNTYPED),
    root_class: Some("object"),
    tuple_class: Some("tuple"),
    function_class: Some("function"),
    constructors: &["__init__", "__new__"],
    call_member: Some("__call__"),

    ..Dialect::PLAIN
};

#[derive(Default)]
pub(super) struct PythonRules {
    layout: OnceLock<Layout>,
    environments: OnceLock<Environments>,
    sites: Sites,
    /// By site and dotted name.
    installed: Cache<(String, String), Option<Module>>,
    /// By the importing file and dotted name.
    imports: Cache<(FileId, String), Imported>,
}

fn prelude(project: &dyn Project, module: &str) -> Option<Module> {
    let name = match module {
        "builtins" | "collections" | "typing" => module,
        "collections.abc" | "typing_extensions" => "typing",
        "__markers" => "markers",
        "asyncio" | "contextlib" | "contextvars" | "copy" | "dataclasses" | "datetime" | "enum"
        | "functools" | "heapq" | "io" | "itertools" | "json" | "logging" | "os" | "os.path" | "pathlib"
        | "queue" | "random" | "re" | "textwrap" | "unittest" | "weakref" => "library",
        _ => return preferred(project, module).or_else(|| stub(project, "libraries/", module)),
    };
    stub(project, "", name)
}

/// The stub of a module that says more than the library's own source, and so wins over an installed one.
fn preferred(project: &dyn Project, module: &str) -> Option<Module> {
    stub(project, "preferred/", module)
}

fn stub(project: &dyn Project, folder: &str, module: &str) -> Option<Module> {
    project.file(&format!("{PRELUDE_ROOT}python/{folder}{}.pyi", module.replace('.', "/"))).map(Module::File)
}

impl PythonRules {
    fn layout(&self, project: &dyn Project) -> &Layout {
        self.layout.get_or_init(|| Layout::of(project))
    }

    fn environments(&self, project: &dyn Project) -> &Environments {
        self.environments.get_or_init(|| Environments::read(project, self.layout(project)))
    }

    fn absolute(&self, project: &dyn Project, from: FileId, dotted: &str) -> Imported {
        let stub = || prelude(project, dotted).map(Imported::Module);
        if dotted == "builtins" || project.source_root(from).is_stub {
            return stub().unwrap_or(Imported::External);
        }
        let top = dotted.split('.').next().unwrap_or_default();
        // Type checkers count `typing_extensions` as standard, so it needs no declaring.
        let is_standard = is_standard_module(top) || top == "typing_extensions";
        let in_site = |site: Site<'_>| self.in_site(project, site, dotted).map(Imported::Module);
        if let Some((site, _)) = installed_as(project, from) {
            let installed = if is_standard { None } else { in_site(site) };
            return installed.or_else(stub).unwrap_or(Imported::External);
        }
        let (layout, environments) = (self.layout(project), self.environments(project));
        let outside = match (Search { project, layout, environments, file: from }).import(dotted) {
            outside @ (Imported::External | Imported::Unknown) => outside,
            imported => return imported,
        };
        // What is installed may be an old copy of the project's own package.
        let is_library = !is_standard && (outside == Imported::External || layout.homes(top).is_empty());
        let site = is_library.then(|| self.site(project, project.path(from))).flatten();
        site.and_then(|it| in_site(Site(&it))).or_else(stub).unwrap_or(outside)
    }

    fn in_site(&self, project: &dyn Project, site: Site<'_>, dotted: &str) -> Option<Module> {
        self.installed.get((site.0.to_owned(), dotted.to_owned()), || {
            preferred(project, dotted).or_else(|| site.module(project, dotted))
        })
    }

    /// The path of the site that a file of the workspace runs with.
    fn site(&self, project: &dyn Project, path: &str) -> Option<String> {
        let environment = self.environments(project).of(self.layout(project), path);
        self.sites.of(project, environment.map_or_else(|| files::root_of(project, path), |it| &it.folder))
    }
}

/// The site of an installed file, and its dotted name.
fn installed_as(project: &dyn Project, file: FileId) -> Option<(Site<'_>, String)> {
    if project.source_root(file).is_installed() { Site::around(project.path(file)) } else { None }
}

impl Rules for PythonRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(PythonSemantics::default())
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        match specifier.anchor {
            Anchor::AnyFolderAbove => Imported::Module(Module::Package(specifier.key().into())),
            Anchor::Root if project.source_root(from).is_installed() => Site::around(specifier.path)
                .and_then(|(site, dotted)| self.in_site(project, site, &dotted))
                .map_or(Imported::External, Imported::Module),
            Anchor::Root => {
                self.layout(project).entry(project, specifier.path).map_or(Imported::Unknown, imported)
            }
            _ => self
                .imports
                .get((from, specifier.path.to_owned()), || self.absolute(project, from, specifier.path)),
        }
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.environments(project).unread().to_vec()
    }

    fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        let roots = project.other_roots().iter().map(String::as_str).chain([""]);
        let folders = self.environments(project).folders().chain(roots);
        let sites: BTreeSet<String> = folders.filter_map(|it| self.sites.of(project, it)).collect();
        sites.iter().map(|it| Site(it).installation(project.installed())).collect()
    }

    fn package_of(&self, project: &dyn Project, file: FileId) -> Option<Package> {
        installed_as(project, file)?.0.package_of(project.installed(), project.path(file))
    }

    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        if is_builtin(name) || project.source_root(from).is_stub {
            Imported::External
        } else {
            Imported::Unknown
        }
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        if let Some((_, dotted)) = installed_as(project, file) {
            return dotted;
        }
        let path = project.path(file);
        let path_in_root = path[files::root_of(project, path).len()..].trim_start_matches('/');
        let module = without_extension(path).unwrap_or(path);
        let layout = self.layout(project);
        let outermost = paths::ancestors(path).filter(|it| layout.is_package(it)).last();
        let below_root = outermost
            .map_or(without_extension(path_in_root).unwrap_or(path_in_root), |package| {
                module[paths::folder(package).len()..].trim_start_matches('/')
            });
        below_root.trim_start_matches("src/").trim_end_matches("/__init__").replace('/', ".")
    }

    fn submodule(&self, project: &dyn Project, from: FileId, module: &Module, name: &str) -> Imported {
        if let Module::File(file) = module
            && let Some((site, dotted)) = installed_as(project, *file)
        {
            // A name that its declarations lack may come from compiled code or a `__getattr__`.
            return self
                .in_site(project, site, &format!("{dotted}.{name}"))
                .map_or(Imported::External, Imported::Module);
        }
        let folder = match module {
            Module::File(file) if project.source_root(*file).is_stub => {
                let nested = match name {
                    "abc" => prelude(project, "collections.abc"),
                    "path" => prelude(project, "os.path"),
                    _ => None,
                };
                let package = project.path(*file).strip_suffix(".pyi").and_then(|it| {
                    Some(it.split_once("/libraries/").or_else(|| it.split_once("/preferred/"))?.1)
                });
                let below = || package.and_then(|it| prelude(project, &format!("{it}.{name}")));
                return nested.or_else(below).map_or(Imported::External, Imported::Module);
            }
            Module::File(file) => package_folder(project.path(*file)),
            Module::Package(package) => {
                match (package.strip_suffix('/'), Specifier::from_key(package).anchor) {
                    (None, Anchor::SearchPath) => {
                        return self.absolute(project, from, &format!("{package}.{name}"));
                    }
                    (folder, _) => folder,
                }
            }
            Module::Perhaps(_) => None,
        };
        folder
            .and_then(|it| self.layout(project).entry_in(project, it, name))
            .map_or(Imported::Unknown, imported)
    }

    fn package_files(&self, project: &dyn Project, from: FileId, package: &str, name: &str) -> Vec<FileId> {
        let Specifier { anchor: Anchor::AnyFolderAbove, path: module } = Specifier::from_key(package) else {
            return Vec::new();
        };
        let file_name = format!("{module}.py");
        let definers = project.files_with_key(KeyKind::Defines, name);
        let above =
            paths::ancestors(project.path(from)).filter_map(|it| project.file(&paths::join(it, &file_name)?));
        above.filter(|file| *file != from && definers.contains(file)).take(1).collect()
    }
}
