//! The tree as it was at a git revision.

mod objects;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use crowfly_git::Git;
use crowfly_languages::language_of;
use crowfly_resolve::Project;

use self::objects::{Blobs, Difference, differences};
use crate::omitted::steps_to;
use crate::reader::{Text, read_bytes};
use crate::{Obstacle, Skip, Snapshot, Unread};

/// Why the tree cannot be compared with a revision.
#[derive(Debug, thiserror::Error)]
pub enum RevisionError {
    /// Git cannot be started.
    #[error("cannot run git ({0}). Install it, or ask about a changed symbol by name")]
    NoGit(#[from] io::Error),
    /// The root lies in no worktree.
    #[error("{0} is not in a git repository, so there is no change to compare. Ask about a symbol by name")]
    NoRepository(String),
    /// The base names no commit.
    #[error(
        "base {0:?} is no commit of this repository. Give a branch, tag or commit, such as main or HEAD~1"
    )]
    UnknownBase(String),
    /// The base and `HEAD` have no common ancestor.
    #[error("base {0:?} shares no history with HEAD. If the clone is shallow, fetch more of it")]
    Unrelated(String),
    /// Git refused.
    #[error("git failed: {0}")]
    Git(String),
}

impl From<crowfly_git::Error> for RevisionError {
    fn from(error: crowfly_git::Error) -> Self {
        match error {
            crowfly_git::Error::NotRun(cause) => Self::NoGit(cause),
            crowfly_git::Error::Failed(reason) => Self::Git(reason),
        }
    }
}

/// A tree beside an earlier state of it.
pub struct Revision {
    /// The commit that it is compared with; none in a repository without commits.
    pub commit: Option<String>,
    /// The tree at that commit.
    pub before: Snapshot,
    /// The paths whose text differs, or that only one of the two states has, ascending.
    pub changed: Vec<String>,
}

/// A [`Revision`], with what it takes to tell how complete it is.
#[non_exhaustive]
pub struct Comparison {
    /// The earlier tree and what differs.
    pub revision: Revision,
    /// The present tree with the changed files that a sparse checkout lacks, if there are any.
    pub after: Option<Snapshot>,
    /// What differs, or may differ, and is in neither tree. By path.
    pub uncompared: Vec<Unread>,
}

impl Snapshot {
    /// The [revision](Comparison::revision) of a [`comparison`](Self::comparison).
    pub fn compare(&self, base: Option<&str>) -> Result<Revision, RevisionError> {
        Ok(self.comparison(base)?.revision)
    }

    /// Compares the tree, untracked files included, with `HEAD` or with its merge base with `base`.
    /// A submodule is compared with the commit that it had then, and any other clone with its own `HEAD`.
    /// So is another root, unless it has a `base` of that name too.
    pub fn comparison(&self, base: Option<&str>) -> Result<Comparison, RevisionError> {
        if !is_in_repository(self.root()) {
            return Err(RevisionError::NoRepository(self.root().display().to_string()));
        }
        let git = Git::read_only(self.root()).without_filters()?;
        let commit = commit_to_compare(&git, base)?;
        let mut changes = Changes::default();
        changes.add(self, &git, "", commit.as_deref())?;
        for (top, prefix) in self.roots().all().skip(1) {
            let outcome = changes.add_root(self, top, &prefix, base);
            changes.note(&prefix, outcome);
        }
        for prefix in &self.omitted().repositories {
            let outcome = changes.add_nested(self, prefix);
            changes.note(prefix, outcome);
        }
        let Changes { mut paths, old, absent, submodules, mut uncompared } = changes;
        uncompared
            .extend(submodules.into_keys().map(|path| Unread { path, reason: Obstacle::EmptySubmodule }));
        uncompared.sort_by(|left, right| left.path.cmp(&right.path));
        let before = self.replacing(&paths, old.into_iter().collect());
        let after =
            (!absent.is_empty()).then(|| self.replacing(&BTreeSet::new(), absent.into_iter().collect()));
        paths.retain(|path| after.as_ref().unwrap_or(self).file(path).or(before.file(path)).is_some());
        let revision = Revision { commit, before, changed: paths.into_iter().collect() };
        Ok(Comparison { revision, after, uncompared })
    }
}

/// What differs, gathered repository by repository from the outside in. Paths are relative to the root.
#[derive(Default)]
struct Changes {
    paths: BTreeSet<String>,
    old: BTreeMap<String, Text>,
    /// The present texts that a sparse checkout lacks.
    absent: BTreeMap<String, Text>,
    /// The earlier commits of the submodules that have another now, until each is compared.
    submodules: BTreeMap<String, Option<String>>,
    uncompared: Vec<Unread>,
}

impl Changes {
    fn note(&mut self, prefix: &str, outcome: Result<(), RevisionError>) {
        if let Err(why) = outcome {
            let reason = Obstacle::ChangesUnknown(why.to_string().lines().take(1).collect());
            self.uncompared.push(Unread { path: prefix.to_owned(), reason });
        }
    }

    fn add_root(
        &mut self,
        now: &Snapshot,
        top: &Path,
        prefix: &str,
        base: Option<&str>,
    ) -> Result<(), RevisionError> {
        if !is_in_repository(top) {
            return Err(RevisionError::Git("it is not in a repository".to_owned()));
        }
        let git = Git::read_only(top).without_filters()?;
        let commit = commit_to_compare(&git, base).or_else(|_| commit_to_compare(&git, None))?;
        self.add(now, &git, prefix, commit.as_deref())
    }

    fn add_nested(&mut self, now: &Snapshot, prefix: &str) -> Result<(), RevisionError> {
        let (top, earlier) = (now.root().join(prefix), self.submodules.remove(prefix));
        let git = Git::read_only(&top).confined_to(&top).without_filters()?;
        let commit = earlier.map_or_else(|| commit_to_compare(&git, None), Ok)?;
        self.add(now, &git, prefix, commit.as_deref())
    }

    fn add(
        &mut self,
        now: &Snapshot,
        git: &Git<'_>,
        prefix: &str,
        commit: Option<&str>,
    ) -> Result<(), RevisionError> {
        for path in git.list(&["ls-files", "-z", "--others", "--exclude-standard"])? {
            let path = as_listed(now, [prefix, &path].concat());
            if now.file(&path).is_some() {
                self.paths.insert(path);
            } else if let Some(skip) = now.omitted().skip(&path).filter(|_| language_of(&path).is_some()) {
                self.uncompared.push(Unread::skipped(&path, skip));
            }
        }
        let (submodules, mut files): (Vec<_>, Vec<_>) =
            differences(git, prefix, commit)?.into_iter().partition(|it| it.is_submodule);
        self.submodules.extend(submodules.into_iter().map(|it| (it.path + "/", it.old)));
        // What git sees under a path that clashes is the other file.
        let clashes =
            Vec::from_iter(now.omitted().unread.iter().filter(|it| it.reason == Obstacle::NameClash));
        for clash in files.extract_if(.., |file| clashes.iter().any(|it| it.path == file.path)) {
            self.uncompared.push(Unread { path: clash.path, reason: Obstacle::NameClash });
        }
        for file in files.iter_mut().filter(|it| !it.is_deleted) {
            file.path = as_listed(now, std::mem::take(&mut file.path));
        }
        // After `git mv Cart.py cart.py`, the old path still leads to a file where case is ignored.
        let is_on_disk = |path: &str| {
            now.root().join(path).symlink_metadata().is_ok_and(|it| !it.is_dir())
                && (now.file(path).is_some() || now.respelled_file(path).is_none())
        };
        files.retain(|it| is_on_disk(&it.path) || Skip::by_path(&it.path).is_none());
        let absent = files.iter().filter(|it| !is_on_disk(&it.path)).filter_map(|it| it.new.as_deref());
        let ids = files.iter().filter_map(|it| it.old.as_deref()).chain(absent);
        let blobs = Blobs::read(git, ids)?;
        for Difference { path, old, new, .. } in files {
            let (old_bytes, new_bytes) = (blobs.get(old.as_deref()), blobs.get(new.as_deref()));
            if let Some(file) = now.file(&path) {
                if blobs.lacks(old.as_deref()) {
                    return Err(RevisionError::Git(format!(
                        "the clone lacks the earlier version of {path}. Fetch it"
                    )));
                }
                let old = old_bytes.map(|it| now.decode(it));
                if old.as_ref().is_some_and(|old| now.text(file).is_some_and(|new| new == old.text)) {
                    self.paths.remove(&path);
                    continue;
                }
                self.old.extend(old.map(|it| (path.clone(), it)));
            } else if is_on_disk(&path) {
                self.add_unindexed(now, path, old_bytes);
                continue;
            } else if blobs.lacks(old.as_deref()) || blobs.lacks(new.as_deref()) {
                let reason = Obstacle::ChangesUnknown("the clone lacks its text".to_owned());
                self.uncompared.push(Unread { path, reason });
                continue;
            } else {
                self.old.extend(old_bytes.map(|it| (path.clone(), now.decode(it))));
                self.absent.extend(new_bytes.map(|it| (path.clone(), now.decode(it))));
            }
            self.paths.insert(path);
        }
        Ok(())
    }

    /// What is there but not indexed is left out on both sides, and named unless it was only touched.
    fn add_unindexed(&mut self, now: &Snapshot, path: String, old: Option<&[u8]>) {
        let absolute = now.root().join(&path);
        let is_same =
            |old: &[u8]| read_bytes(&absolute).is_ok_and(|new| now.decode(&new).text == now.decode(old).text);
        if !old.is_some_and(is_same) {
            let skip = steps_to(&path).find_map(|it| now.omitted().skip(it)).cloned();
            self.uncompared.push(Unread { path, reason: skip.map_or(Obstacle::Ignored, Obstacle::Skipped) });
        }
    }
}

/// Git keeps the spelling that a file was added with, whatever its folder says now.
fn as_listed(now: &Snapshot, path: String) -> String {
    let respelled = if now.file(&path).is_none() { now.respelled_file(&path) } else { None };
    respelled.map_or(path, |file| now.path(file).to_owned())
}

fn is_in_repository(folder: &Path) -> bool {
    folder.ancestors().any(|it| it.join(".git").exists())
}

fn commit_to_compare(git: &Git<'_>, base: Option<&str>) -> Result<Option<String>, RevisionError> {
    git.text(&["rev-parse", "--git-dir"])?;
    let commit =
        |name: &str| git.text(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).ok();
    let Some(base) = base else { return Ok(commit("HEAD")) };
    // No revision starts with a dash, and git would take one that did as an option.
    let found = if base.starts_with(['-', '^']) { None } else { commit(base) };
    let found = found.ok_or_else(|| RevisionError::UnknownBase(base.to_owned()))?;
    git.text(&["merge-base", "HEAD", &found]).map(Some).map_err(|_| RevisionError::Unrelated(base.to_owned()))
}
