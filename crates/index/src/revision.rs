//! The tree as it was at a git revision.

use std::collections::BTreeSet;
use std::io;

use crowfly_git::Git;
use crowfly_resolve::Project;

use crate::skip::MAX_FILE_BYTES;
use crate::{Skip, Snapshot};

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

impl Snapshot {
    /// Compares the tree, untracked files included, with `HEAD` or with its merge base with `base`.
    pub fn compare(&self, base: Option<&str>) -> Result<Revision, RevisionError> {
        if !self.root().ancestors().any(|folder| folder.join(".git").exists()) {
            return Err(RevisionError::NoRepository(self.root().display().to_string()));
        }
        let git = Git::read_only(self.root()).without_filters()?;
        let commit = commit_to_compare(&git, base)?;
        let mut paths =
            BTreeSet::from_iter(git.list(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        let mut blobs = Vec::new();
        match &commit {
            Some(commit) => blobs = differences(&git, commit)?,
            None => paths.extend(git.list(&["ls-files", "-z"])?),
        }
        paths.extend(blobs.iter().map(|(path, _)| path.clone()));
        // What is there but not indexed is left out on both sides.
        paths.retain(|path| {
            let name = path.rsplit('/').next().unwrap_or_default();
            self.file(path).is_some()
                || Skip::by_file_name(name).is_none() && self.root().join(path).symlink_metadata().is_err()
        });
        let mut blobs: Vec<(&str, &str)> =
            blobs.iter().filter_map(|(path, id)| Some((path.as_str(), id.as_deref()?))).collect();
        blobs.retain(|(path, _)| paths.contains(*path));
        let mut texts = Vec::new();
        for (path, bytes) in read_blobs(&git, blobs)? {
            let old = self.decode(&bytes);
            if self.file(path).and_then(|file| self.text(file)).is_some_and(|new| new == old.text) {
                paths.remove(path);
            } else {
                texts.push((path.to_owned(), old));
            }
        }
        let before = self.replacing(&paths, texts);
        paths.retain(|path| self.file(path).or(before.file(path)).is_some());
        Ok(Revision { commit, before, changed: paths.into_iter().collect() })
    }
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

/// The tracked paths that differ from the commit or were only touched, each with the id of the
/// regular file that the commit has there. Unlike `diff`, `diff-index` never rewrites the index.
fn differences(git: &Git<'_>, commit: &str) -> Result<Vec<(String, Option<String>)>, RevisionError> {
    let options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=all"];
    let fields = git.list(&[&["diff-index"], &options[..], &[commit, "--"]].concat())?;
    let difference = |[details, path]: &[String; 2]| {
        let id = details.split(' ').nth(2).filter(|_| details.starts_with(":100"));
        (path.clone(), id.map(str::to_owned))
    };
    Ok(fields.as_chunks().0.iter().map(difference).collect())
}

/// For each path and id, the path and the content, unless that is past the size limit.
fn read_blobs<'b>(
    git: &Git<'_>,
    blobs: Vec<(&'b str, &str)>,
) -> Result<Vec<(&'b str, Vec<u8>)>, RevisionError> {
    let missing =
        |path| RevisionError::Git(format!("the clone lacks the earlier version of {path}. Fetch it"));
    let ids: String = blobs.iter().flat_map(|&(_, id)| [id, "\n"]).collect();
    let sizes = git.run(&["cat-file", "--batch-check=%(objectsize)"], &ids)?;
    let (mut wanted, mut ids) = (Vec::new(), String::new());
    for ((path, id), size) in blobs.into_iter().zip(String::from_utf8_lossy(&sizes).lines()) {
        let size: usize = size.parse().map_err(|_| missing(path))?;
        if size as u64 <= MAX_FILE_BYTES {
            wanted.push((path, size));
            ids.extend([id, "\n"]);
        }
    }
    // Each comes as a line with its size, its bytes and a line break.
    let output = git.run(&["cat-file", "--batch=%(objectsize)"], &ids)?;
    let mut end = 0;
    let read = |(path, size): (&'b str, usize)| {
        let start = end + size.to_string().len() + 1;
        end = start + size + 1;
        Ok((path, output.get(start..start + size).ok_or_else(|| missing(path))?.to_vec()))
    };
    wanted.into_iter().map(read).collect()
}
