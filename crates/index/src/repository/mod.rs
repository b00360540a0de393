//! What git knows of a tree: the files that it tracks, and the excludes of each repository.
//!
//! Git itself is asked, as only it reads every form of its index and configuration. Its answers are
//! kept for as long as the files that they came from are unchanged.

mod settings;
mod tracked;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crowfly_git::Git;
use gix_ignore::glob::pattern::Case;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use self::settings::Settings;
pub(crate) use self::tracked::Tracked;
use crate::ignore_file::{Base, IGNORE_FILES, IgnoreFile, ignoring_rule};
use crate::root::{common_git_folder, git_folder};
use crate::spelling::Folding;
use crate::stamp::Witness;

/// The repositories that earlier sweeps met, by the folder of the tree at which each starts.
#[derive(Default)]
pub(crate) struct Repositories {
    all: Mutex<FxHashMap<String, Arc<Repository>>>,
    /// The folder in which long lists of tracked files are saved.
    cache: Option<PathBuf>,
}

/// A repository around the root, or within it.
pub(crate) struct Repository {
    pub(crate) tracked: Tracked,
    /// The rules that are in force where it starts in the tree, weakest first.
    pub(crate) excludes: Vec<IgnoreFile>,
    pub(crate) case: Case,
    /// Why git did not list the tracked files.
    pub(crate) failure: Option<String>,
    pub(crate) witnesses: Vec<Witness>,
}

impl Repositories {
    pub(crate) fn saving_in(cache: Option<PathBuf>) -> Self {
        Self { cache, ..Self::default() }
    }

    /// The repository of the worktree at `top`. It covers the tree from `prefix`, which is empty or ends in `/`.
    pub(crate) fn get(&self, root: &Path, top: &Path, prefix: &str) -> Arc<Repository> {
        let all = || self.all.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(prefix).cloned();
        let holds =
            |it: &Arc<Repository>| it.failure.is_none() && it.witnesses.iter().all(Witness::is_unchanged);
        known.filter(holds).unwrap_or_else(|| {
            let repository = Arc::new(Repository::read(root, top, prefix, self.cache.as_deref()));
            all().insert(prefix.to_owned(), Arc::clone(&repository));
            repository
        })
    }
}

/// Whether git takes a folder for the top of a worktree. A stray `.git` does not make one.
pub(crate) fn is_top(folder: &Path) -> bool {
    git_folder(folder).is_some_and(|it| it.join("HEAD").is_file())
}

impl Repository {
    fn read(root: &Path, top: &Path, prefix: &str, cache: Option<&Path>) -> Self {
        let own = git_folder(top).unwrap_or_default();
        let common = common_git_folder(top).unwrap_or_else(|| own.clone());
        let (index, exclude) = (own.join("index"), common.join("info/exclude"));
        let inputs =
            [index.clone(), own.join("commondir"), own.join("config.worktree"), common.join("config")];
        // Git would wait for ever on a pipe in the place of one of these.
        let is_sound = inputs.iter().all(|it| it.is_file() || !it.exists());
        let mut witnesses = Vec::from_iter(inputs.into_iter().map(Witness::of));
        witnesses.extend(root.ancestors().take_while(|it| it.starts_with(top)).map(marker_witness));
        witnesses.push(marker_witness(top));

        let folder = root.join(prefix);
        let git = Git::read_only(&folder).confined_to(top);
        let name = format!("tracked-{:016x}", xxh3_64(folder.to_string_lossy().as_bytes()));
        let saved = cache.map(|it| it.join(name)).zip(witnesses[0].stamp());
        let list =
            || if index.is_file() { Tracked::list(&git, prefix, saved) } else { Ok(Tracked::default()) };
        let (settings, tracked) = match is_sound {
            true => rayon::join(|| Settings::read(&git, top, &own), list),
            false => (Settings::default(), Ok(Tracked::default())),
        };
        let Settings { excludes_file, case, precomposes, witnesses: more } = settings;
        witnesses.extend(more);

        let mut excludes = Vec::new();
        for path in excludes_file.into_iter().chain([exclude]) {
            witnesses.push(Witness::of(path.clone()));
            // Unlike a `.gitignore`, these may be links, as into a folder of dotfiles.
            let path = dunce::canonicalize(&path).unwrap_or(path);
            excludes.push(IgnoreFile::read(path, Base::Within(prefix.len()), case));
        }
        if prefix.is_empty() {
            excludes = descend(top, root, excludes, case, &mut witnesses);
        }
        let failure = tracked.as_ref().err().map(|why| why.to_string().lines().take(1).collect());
        let tracked =
            tracked.unwrap_or_default().folding(Folding { case: case == Case::Fold, form: precomposes });
        Self { tracked, excludes, case, failure, witnesses }
    }
}

/// Shows whether a folder has become the top of a worktree, or of another one. A `.git` folder itself
/// changes with every command.
pub(crate) fn marker_witness(folder: &Path) -> Witness {
    let marker = folder.join(".git");
    Witness::of(if marker.is_dir() { marker.join("HEAD") } else { marker })
}

/// Adds the ignore files on the way from `top` down to `root`, and makes all rules relative to `root`.
fn descend(
    top: &Path,
    root: &Path,
    mut rules: Vec<IgnoreFile>,
    case: Case,
    witnesses: &mut Vec<Witness>,
) -> Vec<IgnoreFile> {
    let (mut way, mut starts) = (String::new(), vec![0; rules.len()]);
    for name in root.strip_prefix(top).into_iter().flatten() {
        for path in IGNORE_FILES.map(|it| top.join(&way).join(it)) {
            witnesses.push(Witness::of(path.clone()));
            rules.push(IgnoreFile::read(path, Base::Within(way.len()), case));
            starts.push(way.len());
        }
        way.extend([&name.to_string_lossy(), "/"]);
        // A root that is itself ignored was asked for all the same.
        if ignoring_rule(rules.iter(), &way).is_some() {
            return Vec::new();
        }
    }
    if way.is_empty() {
        return rules;
    }
    rules
        .into_iter()
        .zip(starts)
        .map(|(it, start)| it.rebased(Base::Above(way[start..].to_owned())))
        .collect()
}
