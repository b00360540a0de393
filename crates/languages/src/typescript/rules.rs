//! What the resolver asks of TypeScript's module system.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crowfly_facts::{Anchor, DefId, KeyKind, Kind, ScopeId, Specifier};
use crowfly_resolve::installed::{Installation, Package};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, Rules, UnreadManifest};
use rustc_hash::FxHashMap;

use super::automatic_imports::nuxt::NuxtNames;
use super::automatic_imports::{AUTOMATIC, AutomaticImports, are_added_to};
use super::components::{Framework, kebab_case};
use super::manifests::{Manifests, installations, types_package};
use super::resolution::{Ownership, ambient_scopes, augmenters, generated_scopes, stub};
use super::semantics::TypeScriptSemantics;
use super::{DIALECT, GLOBALS, globals, is_declaration_file};
use crate::paths;

#[derive(Default)]
pub(super) struct NodeRules {
    manifests: OnceLock<Manifests>,
    ownership: OnceLock<Ownership>,
    /// Where each file's specifiers lead. A search for a file's importers asks about all of them.
    followed: Mutex<FxHashMap<(FileId, String), Imported>>,
    automatic_imports: OnceLock<AutomaticImports>,
    nuxt_names: OnceLock<NuxtNames>,
    has_vue: OnceLock<bool>,
}

impl Rules for NodeRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(TypeScriptSemantics::new(self))
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        match specifier.anchor {
            Anchor::Implicit => Imported::Module(Module::Package(Arc::from(GLOBALS))),
            Anchor::Outside => Imported::External,
            _ if project.is_prelude(from) => stub(project, specifier.path).unwrap_or(Imported::External),
            _ => self.follow(project, from, specifier),
        }
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.manifests(project).unread.clone()
    }

    fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        installations(project, &self.manifests(project).packages)
    }

    fn package_of(&self, project: &dyn Project, file: FileId) -> Option<Package> {
        self.manifests(project).node_modules.package_of(project, project.path(file))
    }

    fn installed_extenders(&self, project: &dyn Project, file: FileId, name: &str) -> Vec<FileId> {
        augmenters(project, file, name)
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }

    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        if let Some(module) = self.global_module(project, from, name) {
            return module;
        }
        if !project.source_root(from).is_workspace() {
            return Imported::External;
        }
        let is_global = globals::is_provided(self.manifests(project), project.path(from), name);
        match is_global && !self.may_be_imported_automatically(project, from, name) {
            true => Imported::External,
            false => Imported::Unknown,
        }
    }

    /// A Vue template may write `PriceTag` as `price-tag`, and `Price` as `price`.
    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let is_vue = |&file: &FileId| Framework::of(project.path(file)) == Some(Framework::Vue);
        let has_vue = *self.has_vue.get_or_init(|| project.files_under("").iter().any(is_vue));
        let automatic = self.automatic_imports(project).respellings(project, name);
        let nuxt = self.nuxt_names(project).respellings(project, name);
        has_vue.then(|| kebab_case(name)).into_iter().chain(automatic).chain(nuxt).collect()
    }

    fn package_scopes(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let generated = generated_scopes(project, || self.manifests(project), package, name);
        generated.or_else(|| ambient_scopes(project, package, name)).unwrap_or_else(|| {
            let files = self.package_files(project, from, package, name);
            files.into_iter().map(|file| (file, project.facts(file).exports)).collect()
        })
    }

    /// A script's globals reach the files of its package. The prelude's reach all.
    fn package_files(&self, project: &dyn Project, from: FileId, package: &str, name: &str) -> Vec<FileId> {
        if package == AUTOMATIC {
            return self
                .automatic_imports_of(project, from)
                .map(|it| it.exporters(name).to_vec())
                .unwrap_or_default();
        }
        let preludes =
            DIALECT.builtins.iter().filter_map(|path| project.file(&format!("{PRELUDE_ROOT}{path}")));
        let preludes = preludes.filter(|_| !self.may_be_imported_automatically(project, from, name));
        let scripts = project.files_with_key(KeyKind::Package, GLOBALS);
        let definers = project.files_with_key(KeyKind::Defines, name);
        let reaches = |&file: &FileId| {
            if !project.source_root(file).is_workspace() {
                return false;
            }
            let (path, packages) = (project.path(file), &self.manifests(project).packages);
            match project.source_root(from) {
                root if root.is_workspace() => {
                    let is_near = packages
                        .around(path)
                        .next()
                        .is_none_or(|it| paths::is_under(project.path(from), &it.folder));
                    (is_near || is_declaration_file(path)) && packages.share_root(path, project.path(from))
                }
                // A library leaves a global namespace open for the project to add to.
                root => {
                    root.is_installed()
                        && project
                            .facts(file)
                            .named(name)
                            .iter()
                            .any(|&id| project.facts(file)[id].kind == Kind::Module)
                }
            }
        };
        let own = definers.iter().copied().filter(|file| scripts.binary_search(file).is_ok()).filter(reaches);
        let declaring = project.source_root(from).is_installed() && project.facts(from).package.is_some();
        preludes
            .chain(declaring.then_some(from))
            .chain(own)
            .filter(|&file| declares_global(project, file, name))
            .collect()
    }
}

impl NodeRules {
    fn follow(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        let (key, followed) = ((from, specifier.key().into_owned()), || {
            self.followed.lock().unwrap_or_else(PoisonError::into_inner)
        });
        if let Some(known) = followed().get(&key) {
            return known.clone();
        }
        let manifests = self.manifests(project);
        let ownership = self.ownership.get_or_init(|| Ownership::new(project, manifests));
        let imported = ownership.follow(project, manifests, from, specifier);
        followed().insert(key, imported.clone());
        imported
    }

    /// `export as namespace React` lets every file name an installed module without importing it.
    fn global_module(&self, project: &dyn Project, from: FileId, name: &str) -> Option<Imported> {
        let package = name.to_ascii_lowercase();
        let may_be_one = match project.source_root(from) {
            root if root.is_installed() => {
                let own = self.manifests(project).node_modules.around(project, project.path(from));
                own.is_some_and(|it| it.dependency(&package).is_some())
            }
            root => {
                root.is_workspace()
                    && self
                        .manifests(project)
                        .packages
                        .depends_on(project.path(from), &[&package, &types_package(&package)])
            }
        };
        let imported = may_be_one.then(|| self.follow(project, from, Anchor::SearchPath.at(&package)))?;
        let Imported::Module(Module::File(file)) = imported else { return None };
        let facts = project.facts(file);
        let is_named = |&id: &DefId| {
            facts[id].namespaces.is_empty() && Some(facts[id].scope) == facts[facts.exports].parent
        };
        (project.source_root(file).is_installed() && facts.named(name).iter().any(is_named))
            .then_some(imported)
    }

    pub(super) fn nuxt_names(&self, project: &dyn Project) -> &NuxtNames {
        self.nuxt_names.get_or_init(|| NuxtNames::scan(project, &self.manifests(project).nuxt))
    }

    pub(super) fn manifests(&self, project: &dyn Project) -> &Manifests {
        self.manifests.get_or_init(|| Manifests::read(project))
    }

    fn automatic_imports(&self, project: &dyn Project) -> &AutomaticImports {
        self.automatic_imports.get_or_init(|| AutomaticImports::scan(project, self.manifests(project)))
    }

    /// Those that may be added to the file `from`, if any may.
    fn automatic_imports_of(&self, project: &dyn Project, from: FileId) -> Option<&AutomaticImports> {
        let has_any = project.source_root(from).is_workspace()
            && are_added_to(self.manifests(project), project.path(from));
        has_any.then(|| self.automatic_imports(project))
    }

    fn may_be_imported_automatically(&self, project: &dyn Project, from: FileId, name: &str) -> bool {
        self.automatic_imports_of(project, from).is_some_and(|it| it.may_provide(project, name))
    }
}

/// A module's ordinary exports are aliases, so anything else among them is from `declare global`.
fn declares_global(project: &dyn Project, file: FileId, name: &str) -> bool {
    let facts = project.facts(file);
    facts.named(name).iter().any(|&id| facts[id].scope == facts.exports && facts[id].kind != Kind::Alias)
}
