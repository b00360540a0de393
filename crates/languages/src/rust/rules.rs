//! Rust's module tree and its crates.
//!
//! A declared module's path starts with the inline modules around it: `a/b` is `mod b;` inside `mod a { }`.

use std::sync::OnceLock;

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, RootKind, Rules};
use rustc_hash::FxHashMap;

use super::cargo::Packages;
use super::semantics::RustSemantics;
use crate::paths;

pub(super) const PRELUDE: &str = "rust/std.rs";
/// The package of every macro that a file may use without importing it.
const MACROS: &str = "<macros>";

/// The standard modules whose items stand at the top level of the prelude.
const FLATTENED: &str = "borrow boxed btree_map cell clone cmp collections convert default ffi future hash hash_map \
    iter mem mpsc ops option path pin rc result slice string sync task thread vec";

static DIALECT: Dialect = Dialect {
    family: "rust",
    builtins: &[PRELUDE],
    separator: "::",

    dereference: Some("deref"),

    ..Dialect::PLAIN
};

#[derive(Default)]
pub(super) struct RustRules {
    /// For each file that is a module, the file that declares it and its path there.
    parents: OnceLock<FxHashMap<FileId, (FileId, String)>>,
    packages: OnceLock<Packages>,
}

/// The file that a `mod` declaration in `from` leads to.
fn declared_module(project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Option<FileId> {
    let path = project.path(from);
    let file = |base: &str, relative: &str| {
        project.file(&paths::join(base, relative)?).filter(|&found| found != from)
    };
    let (folder, own_folder) = (paths::folder(path), path.strip_suffix(".rs")?);
    let name = match specifier.anchor {
        Anchor::Folder => return file(folder, specifier.path).or_else(|| file(own_folder, specifier.path)),
        Anchor::Child => specifier.path,
        _ => return None,
    };
    [own_folder, folder]
        .into_iter()
        .find_map(|base| file(base, &format!("{name}.rs")).or_else(|| file(base, &format!("{name}/mod.rs"))))
}

impl RustRules {
    fn packages(&self, project: &dyn Project) -> &Packages {
        self.packages.get_or_init(|| Packages::read(project))
    }

    /// The declaration of `file` as a module, then that of the declaring file, and so on up to the root.
    fn declarations(&self, project: &dyn Project, file: FileId) -> impl Iterator<Item = &(FileId, String)> {
        let parents = self.parents.get_or_init(|| {
            let mut parents = FxHashMap::default();
            for (key, files) in project.keys(KeyKind::Imports) {
                let specifier = Specifier::from_key(&key);
                for parent in files {
                    let Some(child) = declared_module(project, parent, specifier) else { continue };
                    let name = match specifier.anchor {
                        Anchor::Child => specifier.path,
                        _ => paths::file_name(project.path(child)).trim_end_matches(".rs"),
                    };
                    let declaration = (parent, name.to_owned());
                    parents
                        .entry(child)
                        .and_modify(|known: &mut (FileId, String)| {
                            *known = declaration.clone().min(known.clone())
                        })
                        .or_insert(declaration);
                }
            }
            parents
        });
        // Modules that declare each other never reach a root.
        std::iter::successors(parents.get(&file), |(parent, _)| parents.get(parent)).take(64)
    }

    fn root(&self, project: &dyn Project, file: FileId) -> FileId {
        self.declarations(project, file).last().map_or(file, |&(root, _)| root)
    }

    fn other_crate(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let root = match name {
            "std" | "core" | "alloc" => project.file(&format!("{PRELUDE_ROOT}{PRELUDE}")),
            _ => self.packages(project).library(project.path(from), name),
        };
        root.map_or(Imported::External, |root| Imported::Module(Module::File(root)))
    }
}

impl Rules for RustRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(RustSemantics)
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        let file = match specifier.anchor {
            Anchor::SearchPath => return self.other_crate(project, from, specifier.path),
            Anchor::Implicit => return Imported::Module(Module::Package(MACROS.into())),
            Anchor::Top => Some(self.root(project, from)),
            Anchor::Ancestor(0) => Some(from),
            Anchor::Ancestor(levels) => {
                let mut outside_inline =
                    self.declarations(project, from).take_while(|(_, name)| !name.contains('/'));
                outside_inline.nth(usize::from(levels) - 1).map(|&(parent, _)| parent)
            }
            _ => declared_module(project, from, specifier),
        };
        file.map_or(Imported::Unknown, |file| Imported::Module(Module::File(file)))
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        let mut names: Vec<&str> = self.declarations(project, file).map(|(_, name)| name.as_str()).collect();
        let root = project.path(self.root(project, file));
        let package = self
            .packages(project)
            .around(root)
            .filter(|_| matches!(paths::file_name(root), "lib.rs" | "main.rs"));
        names.push(
            package.map_or(paths::file_name(root).trim_end_matches(".rs"), |package| &package.library_name),
        );
        names.reverse();
        names.join("::").replace('/', "::")
    }

    fn submodule(&self, project: &dyn Project, _from: FileId, module: &Module, name: &str) -> Imported {
        let is_standard =
            matches!(module, &Module::File(file) if project.source_root(file).kind == RootKind::Builtin);
        match is_standard && FLATTENED.split_ascii_whitespace().any(|it| it == name) {
            true => Imported::Module(module.clone()),
            false => Imported::Unknown,
        }
    }

    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let is_first_edition =
            self.packages(project).around(project.path(from)).is_some_and(|it| it.is_first_edition);
        match is_first_edition
            .then(|| declared_module(project, self.root(project, from), Anchor::Child.at(name)))
            .flatten()
        {
            Some(module) => Imported::Module(Module::File(module)),
            None => self.other_crate(project, from, name),
        }
    }

    /// The files with a macro of this name: in the own crate, else in a library that it uses.
    fn package_files(&self, project: &dyn Project, from: FileId, _package: &str, name: &str) -> Vec<FileId> {
        let definers = project.files_with_key(KeyKind::Defines, name);
        let has_macro = |file| {
            project
                .facts(file)
                .named(name)
                .iter()
                .any(|&id| project.facts(file)[id].kind == crowfly_facts::Kind::Macro)
        };
        let in_crate = |root| {
            definers
                .iter()
                .copied()
                .filter(|&file| self.root(project, file) == root && has_macro(file))
                .collect::<Vec<_>>()
        };
        if definers.contains(&from) && has_macro(from) {
            return vec![from];
        }
        let roots = std::iter::once(self.root(project, from))
            .chain(self.packages(project).libraries(project.path(from)));
        roots.map(in_crate).find(|files| !files.is_empty()).unwrap_or_default()
    }
}
