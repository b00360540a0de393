//! Where Rust's paths start: crates, modules and macros.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crowfly_facts::{Anchor, Expr, FileFacts, KeyKind, Kind, ScopeId, Specifier};
use crowfly_resolve::installed::{self, Installation};
use crowfly_resolve::macros::Macros;
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{
    Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, RootKind, Rules, UnreadManifest,
};

use super::cargo::{Crate, Package, Packages};
use super::installed_tree::{self, InstalledTree};
use super::semantics::RustSemantics;
use super::tree::ModuleTree;
use super::{expansion, lowering};
use crate::paths;
use crate::words::lists;

pub(super) const PRELUDE: &str = "rust/std.rs";
/// Every macro that a file may use without importing it.
pub(super) const MACROS: Specifier<'_> = Anchor::Implicit.at("<macros>");
/// The module that a file is pasted into, if it is.
pub(super) const INCLUDER: Specifier<'_> = Anchor::Implicit.at("<includer>");

/// The standard modules whose items stand at the top level of the prelude.
const FLATTENED: &str = "borrow boxed btree_map cell clone cmp collections convert default ffi future hash hash_map \
    iter mem mpsc ops option path pin rc result slice string sync task thread vec";

/// The names that every module has and that the stub leaves out: primitives, the prelude, macros and tools.
const BUILT_IN: &str = "char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    AsyncFn AsyncFnMut AsyncFnOnce Copy Debug Eq Fn FnMut FnOnce IntoFuture Send Sized Sync Unpin \
    align_of align_of_val drop size_of size_of_val proc_macro test clippy diagnostic rustfmt \
    assert assert_eq assert_ne cfg cfg_select column compile_error concat dbg debug_assert debug_assert_eq \
    debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str \
    is_x86_feature_detected line matches module_path option_env panic print println stringify thread_local todo \
    try unimplemented unreachable vec write writeln";

static DIALECT: Dialect = Dialect {
    family: "rust",
    builtins: &[PRELUDE],
    separator: "::",

    dereference: Some("deref"),

    ..Dialect::PLAIN
};

#[derive(Default)]
pub(super) struct RustRules {
    tree: OnceLock<ModuleTree>,
    packages: OnceLock<Packages>,
    installed_tree: InstalledTree,
}

fn one_of(files: impl IntoIterator<Item = FileId>) -> Imported {
    Imported::one_of(files.into_iter().map(Module::File))
}

/// What an installed crate seems to lack is still none of the project's.
fn installed_or_external(file: Option<FileId>) -> Imported {
    file.map_or(Imported::External, |it| Imported::Module(Module::File(it)))
}

impl RustRules {
    /// The package of a file, if it is installed.
    fn installed_crate(&self, project: &dyn Project, file: FileId) -> Option<Arc<Crate>> {
        project
            .source_root(file)
            .is_installed()
            .then(|| self.packages(project).installed.of_file(project, file))?
    }

    /// The root of the first crate that compiles `file`.
    fn root(&self, project: &dyn Project, file: FileId) -> FileId {
        match self.installed_crate(project, file) {
            Some(own) => own.root(project).unwrap_or(file),
            None => self.tree(project).root(file),
        }
    }

    fn packages(&self, project: &dyn Project) -> &Packages {
        self.packages.get_or_init(|| Packages::read(project))
    }

    fn tree(&self, project: &dyn Project) -> &ModuleTree {
        self.tree.get_or_init(|| ModuleTree::new(project, self.packages(project)))
    }

    fn package(&self, project: &dyn Project, file: FileId) -> Option<&Package> {
        self.packages(project).of_crate(project, self.tree(project).root(file))
    }

    /// "Preludes": the crates that a path may start with. The root's `extern crate` adds to them.
    fn extern_prelude(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let root = self.root(project, from);
        let facts = project.facts(root);
        let aliases = facts.named(name).iter().map(|&id| &facts[id]);
        let mut specifiers =
            aliases.filter(|it| it.kind == Kind::Alias && it.scope == facts.exports).filter_map(|it| {
                let Expr::Module(id) = facts[it.value?] else { return None };
                Some(facts.specifier(id))
            });
        match specifiers.next() {
            Some(Specifier { anchor: Anchor::Top, .. }) => one_of([root]),
            Some(Specifier { anchor: Anchor::SearchPath, path }) => self.dependency(project, from, path),
            _ => self.dependency(project, from, name),
        }
    }

    fn dependency(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let packages = self.packages(project);
        match name {
            "std" | "core" | "alloc" => one_of(project.file(&format!("{PRELUDE_ROOT}{PRELUDE}"))),
            "proc_macro" | "test" => Imported::External,
            _ if let Some(own) = self.installed_crate(project, from) => {
                let used = (!lists(BUILT_IN, name)).then(|| packages.installed.used_by(project, &own, name));
                installed_or_external(used.flatten().and_then(|it| it.root(project)))
            }
            _ if let Some(own) = self.package(project, from) => match packages.extern_crate(own, name) {
                Imported::Unknown if lists(BUILT_IN, name) => Imported::Unknown,
                ours @ Imported::Module(_) => ours,
                other => packages.installed_crate(project, own, name).map_or(other, |it| one_of([it])),
            },
            _ => Imported::Unknown,
        }
    }

    /// Follows a specifier in a file of the installed package `own`.
    fn import_within(
        &self,
        project: &dyn Project,
        own: &Crate,
        from: FileId,
        specifier: Specifier<'_>,
    ) -> Imported {
        installed_or_external(match specifier.anchor {
            Anchor::SearchPath => return self.extern_prelude(project, from, specifier.path),
            Anchor::Implicit => return Imported::Module(Module::Package(specifier.path.into())),
            Anchor::Top => own.root(project),
            Anchor::Ancestor(levels) => {
                (0..levels).try_fold(from, |file, _| installed_tree::parent(project, own, file))
            }
            _ => installed_tree::declared(project, own, from, specifier),
        })
    }

    fn ancestors(&self, project: &dyn Project, from: FileId, levels: u8) -> Option<Vec<FileId>> {
        (0..levels).try_fold(vec![from], |files, _| {
            let parents = files.into_iter().map(|file| self.tree(project).parents(file));
            let mut parents = parents.collect::<Option<Vec<_>>>()?.concat();
            parents.sort_unstable();
            parents.dedup();
            Some(parents)
        })
    }

    /// The files with a macro of this name: in the own crate, else in a library that it uses.
    fn macro_definers(&self, project: &dyn Project, from: FileId, name: &str) -> Vec<FileId> {
        let has_macro = |&file: &FileId| {
            let facts = project.facts(file);
            facts.named(name).iter().any(|&id| facts[id].kind == Kind::Macro)
        };
        if project.source_root(from).is_installed() {
            return Vec::new();
        }
        let definers = project.files_with_key(KeyKind::Defines, name);
        if definers.contains(&from) && has_macro(&from) {
            return vec![from];
        }
        let tree = self.tree(project);
        let in_crate = |root| {
            definers.iter().copied().filter(|&it| tree.root(it) == root).filter(has_macro).collect::<Vec<_>>()
        };
        let libraries = self.package(project, from).map(|it| self.packages(project).libraries(it));
        let roots = std::iter::once(tree.root(from)).chain(libraries.unwrap_or_default());
        roots.map(in_crate).find(|files| !files.is_empty()).unwrap_or_default()
    }
}

impl Rules for RustRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::<RustSemantics>::default()
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        if let Some(own) = self.installed_crate(project, from) {
            return self.import_within(project, &own, from, specifier);
        }
        let tree = self.tree(project);
        match specifier.anchor {
            Anchor::SearchPath => self.extern_prelude(project, from, specifier.path),
            Anchor::Implicit => match tree.declarations(from) {
                [only] if specifier == INCLUDER && only.path.is_empty() => one_of([only.parent]),
                _ => Imported::Module(Module::Package(specifier.path.into())),
            },
            // The path is that of the file whose macro says `$crate`.
            Anchor::Top => one_of(tree.roots(project.file(specifier.path).unwrap_or(from))),
            Anchor::Ancestor(levels) => one_of(self.ancestors(project, from, levels).unwrap_or_default()),
            _ => one_of(tree.declared(project, from, specifier)),
        }
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.packages(project).unread.clone()
    }

    fn shared_macros(&self, project: &dyn Project) -> BTreeMap<FileId, Macros> {
        expansion::imported_macros(project, &|from, name| self.macro_definers(project, from, name))
    }

    fn lower_with_macros(&self, path: &str, text: &str, macros: &Macros) -> Option<FileFacts> {
        std::panic::catch_unwind(|| lowering::lower_with(path, text, macros)).ok()
    }

    fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        self.packages(project).installed.installations(project)
    }

    fn package_of(&self, project: &dyn Project, file: FileId) -> Option<installed::Package> {
        let own = self.installed_crate(project, file)?;
        Some(installed::Package { name: own.name.clone(), version: own.version.clone() })
    }

    fn installed_extenders(&self, project: &dyn Project, file: FileId, name: &str) -> Vec<FileId> {
        let own = self.installed_crate(project, file);
        own.map(|own| self.installed_tree.implementers(project, &own, file, name)).unwrap_or_default()
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        if let Some(own) = self.installed_crate(project, file) {
            return installed_tree::module_name(&own, project.path(file));
        }
        let tree = self.tree(project);
        let mut names: Vec<&str> =
            tree.way_up(file).map(|it| it.path.as_str()).filter(|it| !it.is_empty()).collect();
        let root = paths::file_name(project.path(tree.root(file)));
        let package = self.package(project, file).filter(|_| matches!(root, "lib.rs" | "main.rs"));
        names.push(package.map_or(root.trim_end_matches(".rs"), |package| &package.library_name));
        names.reverse();
        names.join("::").replace('/', "::")
    }

    fn submodule(&self, project: &dyn Project, _from: FileId, module: &Module, name: &str) -> Imported {
        let &Module::File(file) = module else { return Imported::Unknown };
        match project.source_root(file).kind {
            RootKind::Builtin if lists(FLATTENED, name) => Imported::Module(module.clone()),
            // A macro may have declared it.
            RootKind::Dependency => Imported::External,
            _ => Imported::Unknown,
        }
    }

    /// Any other name may be one that a macro declares.
    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        if let Some(own) = self.installed_crate(project, from) {
            let root = own.root(project).filter(|_| own.is_first_edition);
            let module =
                root.and_then(|root| installed_tree::declared(project, &own, root, Anchor::Child.at(name)));
            return module.map_or_else(|| self.extern_prelude(project, from, name), |it| one_of([it]));
        }
        if !project.source_root(from).is_workspace() && !matches!(name, "std" | "core" | "alloc") {
            return Imported::External;
        }
        let tree = self.tree(project);
        if self.package(project, from).is_some_and(|it| it.is_first_edition)
            && let Some(module) = tree.declared(project, tree.root(from), Anchor::Child.at(name))
        {
            return one_of([module]);
        }
        match self.extern_prelude(project, from, name) {
            Imported::Unknown if lists(BUILT_IN, name) => Imported::External,
            imported => imported,
        }
    }

    fn package_scopes(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        if package == INCLUDER.path {
            let declarations = self.tree(project).declarations(from).iter();
            return declarations.filter_map(|it| Some((it.parent, it.included_in?))).collect();
        }
        let files = self.macro_definers(project, from, name).into_iter();
        files.map(|file| (file, project.facts(file).exports)).collect()
    }
}
