//! Which source sets a file is in.

use crowfly_facts::KeyKind;
use crowfly_resolve::{FileId, Project};

use super::Modules;
use super::platforms::{self, Platform};
use crate::paths;

pub(super) const MAIN: &str = "main";
pub(super) const TEST: &str = "test";
pub(super) const TEST_FIXTURES: &str = "testFixtures";

/// The folders of `src/<source set>` that are compiled.
const LANGUAGES: [&str; 5] = ["java", "java-templates", "kotlin", "scala", "groovy"];

/// Sources that are compiled together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SourceSet {
    /// The folder of its module.
    pub(super) module: String,
    /// Sources that no convention or manifest accounts for are named by their folder, after a `/`.
    pub(super) name: String,
}

impl SourceSet {
    pub(super) fn new(module: &str, name: &str) -> Self {
        Self { module: module.to_owned(), name: name.to_owned() }
    }

    pub(super) fn is_main(&self) -> bool {
        self.name == MAIN
    }

    /// Its platform, if it is a source set of Kotlin Multiplatform: `jvmMain`, `commonTest`.
    pub(super) fn platform(&self) -> Option<Platform<'_>> {
        Platform::of(&self.name)
    }

    /// Whether it is never compiled against the other.
    pub(super) fn excludes(&self, declarer: &Self) -> bool {
        let is_product = self.is_main() || self.platform().is_some_and(|it| !it.is_test);
        is_product && (declarer.name == TEST || declarer.platform().is_some_and(|it| it.is_test))
            || self
                .platform()
                .zip(declarer.platform())
                .is_some_and(|(user, declarer)| user.is_apart_from(declarer))
    }

    /// Whether it may be a part of the main code, as generated sources and Android's flavours are. Tests
    /// are not, nor are resources and the classes for one release of a multi-release jar.
    pub(super) fn may_be_main(&self) -> bool {
        match self.name.split_once('/') {
            Some((set, _)) => set.is_empty(),
            None => !self.name.starts_with(TEST) && !self.name.contains("Test"),
        }
    }
}

pub(super) fn of(project: &dyn Project, modules: &Modules, file: FileId) -> Vec<SourceSet> {
    let path = project.path(file);
    let package = project.keys_of(file, KeyKind::Package).concat().replace('.', "/");
    let outer = paths::folder(path).strip_suffix(&package).filter(|it| it.is_empty() || it.ends_with('/'));
    let root = outer.map_or(paths::folder(path), |it| it.trim_end_matches('/'));
    let mut found = Vec::from_iter(conventional(root).or_else(|| platforms::by_folder(modules, path)));
    // A source folder such as `src` would otherwise take in `src/test/java`.
    let is_within = |folder: &&str| found.is_empty() || folder.len() >= root.len();
    let declared = paths::ancestors(path).take_while(is_within).find_map(|it| modules.source_folders.get(it));
    if let Some(declared) = declared {
        found.retain(|own| declared.iter().all(|it| it.module != own.module));
        found.extend(declared.iter().cloned());
    }
    if found.is_empty() {
        let module = paths::ancestors(path).find(|&it| modules.by_folder.contains_key(it));
        found.push(SourceSet::new(module.unwrap_or(root), &format!("/{root}")));
    }
    found
}

/// The source set of a folder within `<module>/src/<source set>/<language>`.
fn conventional(root: &str) -> Option<SourceSet> {
    let parts: Vec<&str> = root.split('/').collect();
    parts.windows(3).enumerate().rev().find_map(|(position, window)| {
        let &["src", set, language] = window else { return None };
        let name = match language {
            _ if LANGUAGES.contains(&language) => set.to_owned(),
            _ if language == "resources" || language.starts_with("java") => format!("{set}/{language}"),
            _ => return None,
        };
        Some(SourceSet { module: parts[..position].join("/"), name })
    })
}
