//! Changing files of a tree: all of them or none.
//!
//! A [`Rewrite`] says what one file is to become. [`Snapshot::draft`] applies some in memory, so that the
//! result can be resolved before anything is touched, and [`Draft::write`] puts that on disk.

mod change;
mod error;
mod staging;
mod transaction;

use std::collections::BTreeSet;

use crowfly_facts::Span;
use crowfly_resolve::{FileId, Project};

use self::change::Change;
pub use self::error::RewriteError;
use self::transaction::Transaction;
use crate::spelling::folded;
use crate::{Original, Skip, Snapshot};

/// What one file is to become.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// A file of the workspace.
    pub file: FileId,
    /// Spans of its text in any order, each with what replaces it. They must not overlap.
    pub edits: Vec<(Span, String)>,
    /// Its new path from the root, with `/` between the names. Missing folders are made.
    pub moved_to: Option<String>,
}

/// Rewrites that are checked and applied in memory.
pub struct Draft {
    snapshot: Snapshot,
    changes: Vec<Change>,
}

impl Snapshot {
    /// Applies rewrites, one for each file, in memory. It refuses what [`Draft::write`] is known to refuse.
    pub fn draft(&self, rewrites: &[Rewrite]) -> Result<Draft, RewriteError> {
        let (mut changes, mut sources, mut targets) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for rewrite in rewrites {
            let change = self.change(rewrite)?;
            if !sources.insert(change.path.clone()) {
                return Err(RewriteError::Conflict { path: change.path });
            }
            // Some file systems take names that differ only in case or Unicode form for one.
            if let Some(target) = &change.moved_to
                && !targets.insert(folded(target))
            {
                return Err(RewriteError::Exists { path: change.path, target: target.clone() });
            }
            changes.push(change);
        }
        let texts = changes.iter().map(|it| (it.final_path().to_owned(), self.decode(&it.after)));
        let snapshot = self.replacing(&sources, texts.collect());
        changes.retain(|it| it.is_edit() || it.moved_to.is_some());
        changes.iter().try_for_each(|it| it.check(self.root()))?;
        Ok(Draft { snapshot, changes })
    }

    fn change(&self, rewrite: &Rewrite) -> Result<Change, RewriteError> {
        let path = self.path(rewrite.file).to_owned();
        if !self.source_root(rewrite.file).is_workspace() {
            return Err(RewriteError::Outside { path });
        }
        change::check_way(self.root(), &path)?;
        let Some(original) = self.original(rewrite.file) else { return Err(RewriteError::Changed { path }) };
        let after = edited(&path, &original, &rewrite.edits)?;
        let moved_to = rewrite.moved_to.clone().filter(|target| *target != path);
        if let Some(target) = &moved_to {
            let (from, (to, within)) = (self.roots().split(&path).0, self.roots().split(target));
            if from != to || within.starts_with("..") {
                return Err(RewriteError::Outside { path: target.clone() });
            }
        }
        if moved_to.is_some()
            && let Some(link) = self.link_to(&path)
        {
            return Err(RewriteError::Linked { path, link: link.to_owned() });
        }
        Ok(Change { path, before: original.bytes().to_vec(), after, moved_to })
    }

    /// A symbolic link of the tree that leads to a file.
    fn link_to(&self, path: &str) -> Option<&str> {
        let links = self.skipped().iter().filter(|(_, skip)| *skip == Skip::Link);
        links.map(|(link, _)| link.as_str()).find(|link| self.link_target(link).as_deref() == Some(path))
    }
}

fn edited(path: &str, original: &Original, edits: &[(Span, String)]) -> Result<Vec<u8>, RewriteError> {
    let mut edits = Vec::from_iter(edits.iter().map(|(span, new)| (*span, new.as_str())));
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    edits.dedup();
    let is_in_text = |span: &Span| original.text().get(span.start as usize..span.end as usize).is_some();
    if !edits.iter().all(|(span, _)| is_in_text(span))
        || edits.windows(2).any(|it| it[0].0.end > it[1].0.start)
    {
        return Err(RewriteError::Conflict { path: path.to_owned() });
    }
    let unencodable = || RewriteError::Encoding { path: path.to_owned(), encoding: original.encoding() };
    original.edited(&edits).ok_or_else(unencodable)
}

impl Draft {
    /// The tree as it would be. It numbers its files afresh, so find them by their paths.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Writes every file. After an error all are as they were, unless it is [`RewriteError::NotUndone`].
    pub fn write(self) -> Result<(), RewriteError> {
        // A file that read as empty may have held what the rewrites should have covered.
        if let Some(path) = self.snapshot.outdated_paths().into_iter().min() {
            return Err(RewriteError::Changed { path });
        }
        if self.snapshot.is_outdated() {
            return Err(RewriteError::Changed {
                path: self.snapshot.cache().unwrap_or(self.snapshot.root()).display().to_string(),
            });
        }
        Transaction::stage(self.snapshot.root(), &self.changes)?.commit()
    }
}
