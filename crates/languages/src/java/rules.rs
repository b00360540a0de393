//! Java's packages, which Kotlin shares.

use std::sync::OnceLock;

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, Rules, UnreadManifest};
use rustc_hash::FxHashSet;

use super::build_tools::Builds;
use super::semantics::JavaSemantics;
use crate::neighbours::{Neighbours, property_names};
use crate::packages;
use crate::visibility::Visibility;

static DIALECT: Dialect = Dialect {
    family: "java",
    neighbours: &["scala"],
    builtins: &["java/builtins.java", "java/lang.java"],
    implicit_this: true,
    overloads_are_symbols: true,
    root_class: Some("Object"),
    tuple_class: Some("$Array"),
    constructors: &[super::CONSTRUCTOR],
    ..Dialect::PLAIN
};

pub(crate) struct JavaRules {
    /// Every declared package and every prefix of one.
    packages: OnceLock<FxHashSet<String>>,
    builds: OnceLock<Builds>,
    neighbours: Neighbours,
}

impl Default for JavaRules {
    fn default() -> Self {
        Self { packages: OnceLock::new(), builds: OnceLock::new(), neighbours: Neighbours::of(&DIALECT) }
    }
}

impl Rules for JavaRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(JavaSemantics { rules: self })
    }

    fn import(&self, project: &dyn Project, _from: FileId, specifier: Specifier<'_>) -> Imported {
        if self.packages(project).contains(specifier.path) || is_within_workspace(project, specifier.path) {
            Imported::Module(Module::Package(specifier.path.into()))
        } else {
            Imported::External
        }
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.builds(project).unread().to_vec()
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        packages::name_of(project, file)
    }

    fn submodule(&self, project: &dyn Project, _from: FileId, module: &Module, name: &str) -> Imported {
        match module {
            Module::Package(package) => {
                let inner = format!("{package}.{name}");
                if self.packages(project).contains(&inner) {
                    Imported::Module(Module::Package(inner.into()))
                } else if self.neighbours.may_define(project, name) {
                    Imported::Unknown
                } else {
                    Imported::External
                }
            }
            Module::File(_) | Module::Perhaps(_) => Imported::External,
        }
    }

    /// A syntax error may have hidden the name's declaration.
    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        match self.import(project, from, Anchor::SearchPath.at(name)) {
            Imported::External if !project.facts(from).problems.is_empty() => Imported::Unknown,
            Imported::External if self.neighbours.may_define(project, name) => Imported::Unknown,
            imported => imported,
        }
    }

    fn neighbour_words(&self, project: &dyn Project, name: &str) -> Vec<String> {
        self.neighbours.words(project, name)
    }

    /// Kotlin spells a getter or a setter as a property.
    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let mut words = self.neighbour_words(project, name);
        let properties = property_names(name);
        if !properties.is_empty() && project.file(&format!("{PRELUDE_ROOT}kotlin/builtins.kt")).is_some() {
            words.extend(properties);
        }
        words
    }

    /// The classes on the file's class path that no other one is sure to hide.
    fn package_files(&self, project: &dyn Project, from: FileId, package: &str, name: &str) -> Vec<FileId> {
        let mut files = self.declarers(project, package, name);
        let is_ours = |file: FileId| project.source_root(file).is_workspace();
        let rated: Vec<_> = files
            .iter()
            .filter(|&&it| is_ours(it) && is_ours(from))
            .map(|&it| (it, self.visibility(project, from, it)))
            .collect();
        match rated.iter().map(|&(_, visibility)| visibility).max().filter(|&it| it > Visibility::Hidden) {
            Some(best) => {
                let kept = rated.into_iter().filter(|&(_, it)| it > Visibility::Hidden && !best.hides(it));
                kept.map(|(file, _)| file).collect()
            }
            None => {
                // A stub must not stand for a library that may be a release of the workspace's class.
                let may_be_ours = is_ours(from) && self.is_off_class_path(project, from, package, name);
                files.retain(|&it| !is_ours(it) && !may_be_ours);
                files
            }
        }
    }
}

impl JavaRules {
    pub(crate) fn visibility(&self, project: &dyn Project, from: FileId, file: FileId) -> Visibility {
        if from == file { Visibility::Own } else { self.builds(project).visibility(project, from, file) }
    }

    /// Whether no build lets `from` see `file`, whatever its scripts do.
    pub(crate) fn is_out_of_reach(&self, project: &dyn Project, from: FileId, file: FileId) -> bool {
        self.builds(project).is_out_of_reach(project, from, file)
    }

    /// Whether two files are parts of one module, or no build says.
    pub(crate) fn share_module(&self, project: &dyn Project, left: FileId, right: FileId) -> bool {
        self.builds(project).share_module(project, left, right)
    }

    /// Whether the workspace has a class that `from` was not found to be compiled against. A build may
    /// get at it in ways that are not followed, such as by a published copy.
    pub(super) fn is_off_class_path(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> bool {
        self.declarers(project, package, name).into_iter().any(|file| {
            project.source_root(file).is_workspace() && !self.is_out_of_reach(project, from, file)
        })
    }

    /// Whether a name that no file declares is in one of the workspace's packages, or below one.
    pub(crate) fn may_generate(&self, project: &dyn Project, package: &str, name: &str) -> bool {
        is_within_workspace(project, package)
            && !self.packages(project).contains(&format!("{package}.{name}"))
            && !self.neighbours.may_define(project, name)
    }

    pub(super) fn declares(&self, project: &dyn Project, package: &str, name: &str) -> bool {
        !self.declarers(project, package, name).is_empty()
    }

    /// The files that have a top-level type of this name.
    fn declarers(&self, project: &dyn Project, package: &str, name: &str) -> Vec<FileId> {
        let mut files = self.own_definers(project, package, name);
        files.retain(|&file| {
            let facts = project.facts(file);
            facts.find_name(name).is_some_and(|name| !facts.named_in(facts.exports, name).is_empty())
        });
        files
    }

    fn packages(&self, project: &dyn Project) -> &FxHashSet<String> {
        let families = [&[DIALECT.family], DIALECT.neighbours];
        self.packages.get_or_init(|| packages::with_prefixes(project, &families.concat()))
    }

    fn builds(&self, project: &dyn Project) -> &Builds {
        self.builds.get_or_init(|| Builds::read(project))
    }
}

/// Whether the workspace has files in a package, or in one that its name starts with.
fn is_within_workspace(project: &dyn Project, package: &str) -> bool {
    let mut outwards = std::iter::successors(Some(package), |inner| Some(inner.rsplit_once('.')?.0));
    outwards.any(|it| {
        project.files_with_key(KeyKind::Package, it).iter().any(|&file| {
            project.source_root(file).is_workspace() && packages::family_of(project, file) == DIALECT.family
        })
    })
}
