//! What Maven and Gradle say each file is compiled against.
//!
//! A **module** is the folder of a Maven module or a Gradle project. It has **source sets**, such as
//! `main` and `test`, and each of those has a **class path** of other source sets.

mod class_path;
mod gradle;
mod maven;
mod platforms;
mod script;
mod settings;
mod source_sets;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crowfly_resolve::{FileId, Project, UnreadManifest};
use rustc_hash::FxHashMap;

use self::class_path::ClassPath;
use self::source_sets::SourceSet;
use crate::visibility::Visibility;

/// The builds of one state of a project.
pub(super) struct Builds {
    modules: Modules,
    /// By file, the source sets that have it.
    homes: Vec<OnceLock<Vec<SourceSet>>>,
    class_paths: Mutex<FxHashMap<SourceSet, Arc<ClassPath>>>,
}

/// What the manifests say.
#[derive(Default)]
struct Modules {
    by_folder: FxHashMap<String, Module>,
    /// The source sets that name each folder as a source folder.
    source_folders: FxHashMap<String, Vec<SourceSet>>,
    unread: Vec<UnreadManifest>,
}

#[derive(Default)]
struct Module {
    /// Its artifact's name, by which an exclusion names it.
    name: String,
    dependencies: Vec<Dependency>,
    gap: Gap,
}

/// Why a module may have more dependencies than are known.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    /// Only running the build would tell, or there is no build file.
    Computed,
    /// A manifest could not be read.
    Unread,
}

#[derive(Clone)]
struct Dependency {
    /// The name of the source set that has it.
    user: String,
    target: SourceSet,
    scope: Scope,
    /// Less than [`Visibility::Dependency`] if only some builds have it.
    visibility: Visibility,
    /// The modules that it does not bring along. `*` stands for all.
    exclusions: Vec<String>,
}

/// Who is compiled against a dependency besides the source set that has it, in Gradle's words.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// Nobody.
    CompileOnly,
    /// The module's tests.
    Implementation,
    /// Those, and whatever depends on the module.
    Api,
}

impl Modules {
    fn at(&mut self, folder: &str) -> &mut Module {
        self.by_folder.entry(folder.to_owned()).or_default()
    }

    fn add_gap(&mut self, folder: &str, gap: Gap) {
        let module = self.at(folder);
        module.gap = module.gap.max(gap);
    }

    fn add_unread(&mut self, path: &str, reason: &str) {
        self.unread.push(UnreadManifest { path: path.to_owned(), reason: reason.to_owned() });
    }
}

impl Builds {
    pub(super) fn read(project: &dyn Project) -> Self {
        let (mut modules, files) = (Modules::default(), project.files_under(""));
        let paths: Vec<&str> = files.iter().map(|&file| project.path(file)).collect();
        maven::read(project, &paths, &mut modules);
        gradle::read(project, &paths, &mut modules);
        Self {
            modules,
            homes: files.iter().map(|_| OnceLock::new()).collect(),
            class_paths: Mutex::default(),
        }
    }

    pub(super) fn unread(&self) -> &[UnreadManifest] {
        &self.modules.unread
    }

    /// What the build says of the classes of `file` for the file `from`. Both are the workspace's.
    pub(super) fn visibility(&self, project: &dyn Project, from: FileId, file: FileId) -> Visibility {
        let for_user = |user: &SourceSet| {
            let class_path = self.class_path(user);
            let declarers = self.homes(project, file).iter();
            declarers.map(|it| class_path.visibility(&self.modules, it)).max().unwrap_or(Visibility::Hidden)
        };
        Visibility::in_any(self.homes(project, from).iter().map(for_user))
    }

    /// Whether no build lets `from` see `file`: it is main code and the other is only for tests, or they are for
    /// different platforms.
    pub(super) fn is_out_of_reach(&self, project: &dyn Project, from: FileId, file: FileId) -> bool {
        let excludes = |user: &SourceSet| self.homes(project, file).iter().all(|it| user.excludes(it));
        self.homes(project, from).iter().all(excludes)
    }

    pub(super) fn share_module(&self, project: &dyn Project, left: FileId, right: FileId) -> bool {
        let is_unknown = |it: &SourceSet| !self.modules.by_folder.contains_key(&it.module);
        self.homes(project, left).iter().any(|ours| {
            self.homes(project, right)
                .iter()
                .any(|it| it.module == ours.module || is_unknown(it) && is_unknown(ours))
        })
    }

    fn homes(&self, project: &dyn Project, file: FileId) -> &[SourceSet] {
        let find = || source_sets::of(project, &self.modules, file);
        self.homes.get(file.0 as usize).map_or(&[], |it| it.get_or_init(find))
    }

    fn class_path(&self, user: &SourceSet) -> Arc<ClassPath> {
        let mut known = self.class_paths.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(user.clone()).or_insert_with(|| Arc::new(ClassPath::of(&self.modules, user))).clone()
    }
}
