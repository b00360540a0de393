//! How a language is wired in. Internal: it may change in any release.

use std::collections::BTreeMap;
use std::sync::Arc;

use crowfly_facts::{FileFacts, ScopeId, Specifier};

use crate::installed::{Installation, Package};
use crate::macros::Macros;
use crate::semantics::{Plain, Semantics};
use crate::{Dialect, FileId, Project};

/// Something that can be imported.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    /// The exports of one file.
    File(FileId),
    /// The exports of several files together, or a folder of modules. The language names it.
    Package(Arc<str>),
    /// Perhaps one of these, as in a tie. What is found through it is `possible`, unless there are
    /// several and they agree. The core takes it apart, so no method of [`Rules`] is ever given it.
    Perhaps(Arc<[Module]>),
}

impl Module {
    /// The modules that it may be.
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Perhaps(modules) => modules,
            module => std::slice::from_ref(module),
        }
    }
}

/// Where an import specifier leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Imported {
    /// To a module that has facts.
    Module(Module),
    /// Out of the project, by proof: to a declared dependency or the standard library.
    External,
    /// Perhaps into the project, but the rules cannot tell where. Its names become `possible`.
    Unknown,
}

impl Imported {
    /// Leads to one of `modules`, or elsewhere, and nothing says which.
    pub fn perhaps(modules: impl IntoIterator<Item = Module>) -> Self {
        let modules: Arc<[Module]> = modules.into_iter().flat_map(|it| it.alternatives().to_vec()).collect();
        if modules.is_empty() { Self::Unknown } else { Self::Module(Module::Perhaps(modules)) }
    }

    /// Leads to one of `modules`, which is proven only if there is just one.
    pub fn one_of(modules: impl IntoIterator<Item = Module>) -> Self {
        match &modules.into_iter().collect::<Vec<_>>()[..] {
            [only] => Self::Module(only.clone()),
            several => Self::perhaps(several.iter().cloned()),
        }
    }
}

/// A manifest that could not be followed, so that what it would have proven is `possible`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadManifest {
    /// Its path.
    pub path: String,
    /// A few words for the user, such as `not valid JSON` or `extends .nuxt/tsconfig.json, which is missing`.
    pub reason: String,
}

/// The module system of a language. One value serves one state of a project, so it may cache what
/// it reads from manifests.
pub trait Rules: Send + Sync {
    /// The language's traits. Each language has a `static` of its own, by which it is told from others.
    fn dialect(&self) -> &'static Dialect;

    /// The language's own rules of lookup and typing, for one resolver.
    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(Plain)
    }

    /// Follows the specifier of an `Expr::Module` in the file `from`.
    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported;

    /// Whether a file has to import another to use it, so that its importers say who does.
    fn needs_imports(&self) -> bool {
        true
    }

    /// The manifests of this language that could not be followed.
    fn unread_manifests(&self, _project: &dyn Project) -> Vec<UnreadManifest> {
        Vec::new()
    }

    /// The folders in which this language finds installed packages.
    fn installations(&self, _project: &dyn Project) -> Vec<Installation> {
        Vec::new()
    }

    /// The package that an installed file belongs to.
    fn package_of(&self, _project: &dyn Project, _file: FileId) -> Option<Package> {
        None
    }

    /// The installed files that may extend the type `name` of the installed file `file`. No key leads to them.
    fn installed_extenders(&self, _project: &dyn Project, _file: FileId, _name: &str) -> Vec<FileId> {
        Vec::new()
    }

    /// The files that expand the macros of others, or have theirs expanded. `project` has each file's own facts.
    fn shared_macros(&self, _project: &dyn Project) -> BTreeMap<FileId, Macros> {
        BTreeMap::new()
    }

    /// The facts of one of those files. None if it cannot be lowered.
    fn lower_with_macros(&self, _path: &str, _text: &str, _macros: &Macros) -> Option<FileFacts> {
        None
    }

    /// The name that qualifies the file's top-level symbols; empty if there is none.
    fn module_name(&self, project: &dyn Project, file: FileId) -> String;

    /// What `module.name` is when the module exports no such name.
    fn submodule(&self, _project: &dyn Project, _from: FileId, _module: &Module, _name: &str) -> Imported {
        Imported::Unknown
    }

    /// What a bare name is when no scope has it, such as the first word of a package or a sibling crate.
    fn unbound(&self, _project: &dyn Project, _from: FileId, _name: &str) -> Imported {
        Imported::External
    }

    /// The files of a package that may export `name` to the file `from`.
    fn package_files(&self, project: &dyn Project, _from: FileId, package: &str, name: &str) -> Vec<FileId> {
        self.own_definers(project, package, name)
    }

    /// [`Project::package_definers`] in this family, as another's packages may have the same names.
    fn own_definers(&self, project: &dyn Project, package: &str, name: &str) -> Vec<FileId> {
        let mut files = project.package_definers(package, name);
        files.retain(|&file| {
            project.rules(file).is_some_and(|it| it.dialect().family == self.dialect().family)
        });
        files
    }

    /// The scopes that may give a package the name `name`, as the file `from` sees it.
    fn package_scopes(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let files = self.package_files(project, from, package, name);
        files.into_iter().map(|file| (file, project.facts(file).exports)).collect()
    }

    /// The words that stand for `name` in the [`Dialect::neighbours`], if the project has any of those.
    fn neighbour_words(&self, _project: &dyn Project, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// The words besides `name` that may use a symbol of that name, though no import renames it.
    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        self.neighbour_words(project, name)
    }
}
