//! Putting changes on disk, so that no failure loses text.
//!
//! 1. **Stage.** Each new version is written and synced beside its file. A full disk shows here.
//! 2. **Swap.** Each new version is renamed over its file, which is atomic. Then the files that move are
//!    renamed. If a step fails, the earlier ones are taken back, last first.
//! 3. **Settle.** The folders are synced, and only then are the old versions removed.
//!
//! So at every moment each file has all of its old text or all of its new text, under a name of its own.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::RewriteError;
use super::change::{Change, check_way, holds, is_respelling};
use super::staging::Versions;
use crate::patience::patiently;

/// Changes that are staged, and not yet made.
pub(super) struct Transaction<'a> {
    root: &'a Path,
    changes: &'a [Change],
    /// One for each change that is an edit.
    versions: Vec<Versions>,
}

/// A step that was taken.
enum Step<'a> {
    Swapped { change: &'a Change, old: TempPath },
    MadeFolder(PathBuf),
    Moved(&'a Change),
}

impl<'a> Transaction<'a> {
    pub(super) fn stage(root: &'a Path, changes: &'a [Change]) -> Result<Self, RewriteError> {
        changes.iter().try_for_each(|it| it.check(root))?;
        let versions = changes.iter().filter(|it| it.is_edit()).map(|it| Versions::stage(root, it));
        Ok(Self { root, changes, versions: versions.collect::<Result<_, _>>()? })
    }

    pub(super) fn commit(self) -> Result<(), RewriteError> {
        let (root, changes, mut steps) = (self.root, self.changes, Vec::new());
        if let Err(cause) = self.swap(&mut steps) {
            return Err(roll_back(root, steps, cause));
        }
        sync_folders(root, changes);
        drop(steps);
        for change in changes.iter().filter(|it| it.moved_to.is_some()) {
            // This removes only the folders that the move left empty.
            _ = folders_around(root, &change.path).rev().try_for_each(fs::remove_dir);
        }
        Ok(())
    }

    fn swap(self, steps: &mut Vec<Step<'a>>) -> Result<(), RewriteError> {
        let Self { root, changes, versions } = self;
        for (change, Versions { new, old }) in changes.iter().filter(|it| it.is_edit()).zip(versions) {
            // Syncing took a while, in which an editor may have saved the file.
            let swap = || match change.check(root) {
                Ok(()) => fs::rename(&new, root.join(&change.path)).map(Ok),
                refusal => Ok(refusal),
            };
            patiently(swap).map_err(|cause| change.failure(cause))??;
            // What was written into the file since that check is in the old version now.
            let is_unchanged = holds(&old, &change.before);
            steps.push(Step::Swapped { change, old });
            if !is_unchanged {
                return Err(RewriteError::Changed { path: change.path.clone() });
            }
        }
        for change in changes {
            let Some(target) = &change.moved_to else { continue };
            check_way(root, &change.path).and(check_way(root, target))?;
            for folder in folders_around(root, target).filter(|it| !it.is_dir()) {
                fs::create_dir(&folder).map_err(|cause| change.failure(cause))?;
                steps.push(Step::MadeFolder(folder));
            }
            move_file(&root.join(&change.path), &root.join(target)).map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists => {
                    RewriteError::Exists { path: change.path.clone(), target: target.clone() }
                }
                _ => change.failure(cause),
            })?;
            steps.push(Step::Moved(change));
        }
        Ok(())
    }
}

fn roll_back(root: &Path, steps: Vec<Step<'_>>, cause: RewriteError) -> RewriteError {
    let left = Vec::from_iter(steps.into_iter().rev().filter_map(|step| step.undo(root).err()));
    if left.is_empty() { cause } else { RewriteError::NotUndone { cause: Box::new(cause), left } }
}

impl Step<'_> {
    /// An error says what is left to restore.
    fn undo(self, root: &Path) -> Result<(), String> {
        match self {
            Self::Swapped { change, mut old } => {
                let file = root.join(&change.path);
                // Text that someone saved over the new version must not be lost either.
                if holds(&file, &change.after) && patiently(|| fs::rename(&old, &file)).is_ok() {
                    return Ok(());
                }
                old.disable_cleanup(true);
                let kept = old.strip_prefix(root).unwrap_or(&old);
                Err(format!("the old text of {} is in {}", change.path, kept.display()))
            }
            Self::MadeFolder(folder) => {
                _ = fs::remove_dir(folder);
                Ok(())
            }
            Self::Moved(change) => move_file(&root.join(change.final_path()), &root.join(&change.path))
                .map_err(|_| format!("{} is now {}", change.path, change.final_path())),
        }
    }
}

/// Renames a file without replacing another. A rename would replace one, where making a link fails.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    if is_respelling(from, to) {
        return respell(from, to);
    }
    match fs::hard_link(from, to) {
        Ok(()) => patiently(|| fs::remove_file(from)).inspect_err(|_| _ = fs::remove_file(to)),
        Err(_) if to.symlink_metadata().is_ok() => Err(io::ErrorKind::AlreadyExists.into()),
        // The file system has no hard links.
        Err(_) => patiently(|| fs::rename(from, to)),
    }
}

/// Some file systems that ignore case take this for a rename of a file to itself, and do nothing.
fn respell(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))?;
    if !is_respelling(from, to) {
        return Ok(());
    }
    let between = to.with_added_extension("crowfly-moved");
    move_file(from, &between)?;
    move_file(&between, to).inspect_err(|_| _ = move_file(&between, from))
}

/// Makes the renames outlast a loss of power. Not every system can sync a folder, and the text is safe anyway.
fn sync_folders(root: &Path, changes: &[Change]) {
    let paths = changes.iter().flat_map(|it| [it.path.as_str(), it.final_path()]);
    for folder in BTreeSet::from_iter(paths.filter_map(|path| Path::new(path).parent())) {
        _ = File::open(root.join(folder)).and_then(|it| it.sync_all());
    }
}

/// The folders between the root and a file, from the outside in.
fn folders_around(root: &Path, path: &str) -> impl DoubleEndedIterator<Item = PathBuf> {
    path.match_indices('/').map(|(end, _)| root.join(&path[..end]))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// `a` and `b` are edited, `b` moves to `new/folder/b`, and then `c` moves to `d`.
    fn tree() -> (TempDir, [Change; 3]) {
        let folder = TempDir::new().unwrap();
        let changes = [("a", "new", None), ("b", "new", Some("new/folder/b")), ("c", "old", Some("d"))];
        let changes = changes.map(|(path, after, moved_to)| {
            fs::write(folder.path().join(path), "old").unwrap();
            let moved_to = moved_to.map(str::to_owned);
            Change { path: path.to_owned(), before: b"old".to_vec(), after: after.into(), moved_to }
        });
        (folder, changes)
    }

    fn contents(root: &Path) -> String {
        let entries = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().flatten();
        let entries = entries.map(|it| {
            format!("{}={}", it.file_name().display(), fs::read_to_string(it.path()).unwrap_or_default())
        });
        Vec::from_iter(entries).join(" ")
    }

    #[test]
    fn a_swap_that_fails_takes_back_the_earlier_ones() {
        let (folder, changes) = tree();
        let transaction = Transaction::stage(folder.path(), &changes).unwrap();
        fs::remove_file(&transaction.versions[1].new).unwrap();
        assert!(matches!(transaction.commit(), Err(RewriteError::Write { path, .. }) if path == "b"));
        assert_eq!(contents(folder.path()), "a=old b=old c=old");
    }

    #[test]
    fn a_file_saved_after_staging_keeps_its_text() {
        let (folder, changes) = tree();
        let transaction = Transaction::stage(folder.path(), &changes).unwrap();
        fs::write(folder.path().join("b"), "own").unwrap();
        assert!(matches!(transaction.commit(), Err(RewriteError::Changed { path }) if path == "b"));
        assert_eq!(contents(folder.path()), "a=old b=own c=old");
    }

    #[test]
    fn a_target_taken_after_staging_takes_back_swaps_moves_and_folders() {
        let (folder, changes) = tree();
        let transaction = Transaction::stage(folder.path(), &changes).unwrap();
        fs::write(folder.path().join("d"), "own").unwrap();
        assert!(matches!(transaction.commit(), Err(RewriteError::Exists { target, .. }) if target == "d"));
        assert_eq!(contents(folder.path()), "a=old b=old c=old d=own");
    }

    #[test]
    fn a_file_that_cannot_be_put_back_keeps_both_texts() {
        let (folder, changes) = tree();
        let (root, mut steps) = (folder.path(), Vec::new());
        Transaction::stage(root, &changes).unwrap().swap(&mut steps).unwrap();
        fs::write(root.join("a"), "own").unwrap();
        let message = roll_back(root, steps, RewriteError::Changed { path: "c".to_owned() }).to_string();
        let (_, kept) = message.split_once("the old text of a is in ").unwrap();
        assert_eq!(contents(root), format!("{kept}=old a=own b=old c=old"));
    }

    #[test]
    fn a_process_killed_after_staging_has_changed_no_file() {
        let (folder, changes) = tree();
        std::mem::forget(Transaction::stage(folder.path(), &changes).unwrap());
        let contents = contents(folder.path());
        assert!(contents.ends_with(" a=old b=old c=old"), "{contents}");
        assert_eq!([".new=new", ".old=old"].map(|it| contents.matches(it).count()), [2, 2]);
    }
}
