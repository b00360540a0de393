//! Which config a file is compiled with.
//!
//! As in the language server, the search goes outwards from the file's folder, and through each config's
//! references. A config *lists* a file by `files` or `include`, and its *program* also has all that those
//! import. A config that has the file in neither way only says what an import may mean.

use std::sync::OnceLock;

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::{FileId, Imported, Module, Project};
use rustc_hash::FxHashSet;

use super::Search;
use crate::paths;
use crate::ties::{agreed, any_of};
use crate::typescript::manifests::{Configs, Manifests};
use crate::typescript::{is_javascript, is_source};

/// What has been worked out so far.
pub(in crate::typescript) struct Ownership {
    /// By file.
    claims: Vec<OnceLock<Claims>>,
    /// By config.
    programs: Vec<OnceLock<FxHashSet<FileId>>>,
}

/// The configs that may apply to one file.
#[derive(Default)]
struct Claims {
    listing: Vec<usize>,
    /// Those that are nearer, and do not list it.
    passed: Vec<usize>,
}

impl Ownership {
    pub(in crate::typescript) fn new(project: &dyn Project, manifests: &Manifests) -> Self {
        Self {
            claims: project.files_under("").iter().map(|_| OnceLock::new()).collect(),
            programs: manifests.configs.all.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Where an import of `file` leads under the configs that have the file.
    pub(in crate::typescript) fn follow(
        &self,
        project: &dyn Project,
        manifests: &Manifests,
        file: FileId,
        specifier: Specifier<'_>,
    ) -> Imported {
        let search = Search { project, manifests, file, from: project.path(file), config: None };
        if project.source_root(file).is_installed() {
            return search.follow_installed(specifier);
        }
        let Some(claims) = self.claims.get(file.0 as usize) else { return search.follow(specifier) };
        let claims = claims.get_or_init(|| Claims::on(&manifests.configs, search.from));
        let with = |config: usize| Search { config: Some(&manifests.configs.all[config]), ..search };
        // Under a complete config that finds nothing, the file does not compile. That is no rival meaning.
        let answer = |&config: &usize| match with(config).follow(specifier) {
            Imported::Unknown if !manifests.configs.all[config].is_partial => None,
            imported => Some((config, imported)),
        };
        let listed = match claims.listing.is_empty() {
            true => search.follow(specifier),
            false => agreed(claims.listing.iter().filter_map(answer).map(|(_, it)| it))
                .unwrap_or(Imported::Unknown),
        };
        // Finding a whole program is slow, so it waits until it makes a difference.
        let dissent: Vec<_> =
            claims.passed.iter().filter_map(answer).filter(|(_, it)| *it != listed).collect();
        if dissent.is_empty() {
            return listed;
        }
        let has_file =
            |config: usize| self.programs[config].get_or_init(|| program(with(config))).contains(&file);
        let importing = dissent.iter().filter(|(config, _)| has_file(*config)).map(|(_, it)| it.clone());
        agreed(importing).unwrap_or_else(|| match claims.listing.is_empty() || listed == Imported::Unknown {
            true => any_of(dissent.into_iter().map(|(_, it)| it).chain([listed])),
            false => listed,
        })
    }
}

impl Claims {
    fn on(configs: &Configs, path: &str) -> Self {
        let mut claims = Self::default();
        let names = if is_javascript(path) {
            ["jsconfig.json", "tsconfig.json"]
        } else {
            ["tsconfig.json", "jsconfig.json"]
        };
        for folder in paths::ancestors(path) {
            let here = configs.in_folder(folder);
            let named = |name: &&str| {
                here.iter().copied().find(|&it| paths::file_name(&configs.all[it].path) == *name)
            };
            let main: Vec<usize> = names.iter().filter_map(named).collect();
            // Such as `tsconfig.test.json`, which a build names itself.
            let (further, bases): (Vec<usize>, Vec<usize>) =
                here.iter().filter(|it| !main.contains(it)).partition(|&&it| configs.all[it].selects_files());
            let groups =
                main.iter().flat_map(|&it| [configs.referenced_by(it).to_vec(), vec![it]]).chain([further]);
            let mut passed = bases;
            for group in groups {
                claims.listing = group.iter().copied().filter(|&it| configs.all[it].lists(path)).collect();
                if !claims.listing.is_empty() {
                    return claims;
                }
                passed.extend(group);
            }
            passed.retain(|&it| is_for(configs, it, folder, path) && !claims.passed.contains(&it));
            claims.passed.extend(passed);
        }
        claims
    }
}

/// Whether a config that was reached from `folder` could be meant for the file. Another package's is not.
fn is_for(configs: &Configs, config: usize, folder: &str, path: &str) -> bool {
    let config = &configs.all[config];
    let is_above = paths::is_under(path, config.folder());
    let is_beside =
        paths::folder(config.folder()) == folder && paths::file_name(&config.path) != "tsconfig.json";
    is_above || is_beside
}

/// The files that the search's config lists, and all that they import.
fn program(search: Search<'_>) -> FxHashSet<FileId> {
    let project = search.project;
    let is_listed = |path: &str| is_source(path) && search.config.is_some_and(|config| config.lists(path));
    let mut pending = project.files_under("");
    pending.retain(|&file| project.source_root(file).is_workspace() && is_listed(project.path(file)));
    let mut files: FxHashSet<FileId> = pending.iter().copied().collect();
    // Under one config, a specifier nearly always means the same in every file.
    let mut followed = FxHashSet::default();
    while let Some(file) = pending.pop() {
        for key in project.keys_of(file, KeyKind::Imports).into_iter().filter(|key| followed.insert(*key)) {
            let specifier = Specifier::from_key(key);
            if matches!(specifier.anchor, Anchor::Root | Anchor::SearchPath)
                && let Imported::Module(Module::File(target)) =
                    (Search { file, from: project.path(file), ..search }).follow(specifier)
                && project.source_root(target).is_workspace()
                && files.insert(target)
            {
                pending.push(target);
            }
        }
    }
    files
}
