//! The files in git's index.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crowfly_git::{Error, Git};
use crowfly_languages::language_of;

use crate::checked_file;
use crate::omitted::steps_to;
use crate::stamp::Stamp;

/// The tracked paths of one repository. Its methods take and give paths relative to the root.
#[derive(Default)]
pub(crate) struct Tracked {
    /// The folder that git listed.
    prefix: String,
    /// What git printed: for each path a tag, a space, the path and a NUL.
    listing: String,
    /// Ascending.
    paths: Vec<Range<usize>>,
}

/// The tag of a file that a sparse checkout leaves out.
const SKIP_WORKTREE: &str = "S ";
/// Git lists less than this in no more time than it takes to start.
const LEAST_SAVED_BYTES: usize = 128 << 10;

impl Tracked {
    /// `saved` is a file of the cache for git's answer, with the stamp of git's index.
    pub(super) fn list(git: &Git<'_>, prefix: &str, saved: Option<(PathBuf, Stamp)>) -> Result<Self, Error> {
        let ask = || {
            let listing = git.run(&["ls-files", "-z", "-t"], "")?;
            if let Some((file, stamp)) = saved.as_ref().filter(|_| listing.len() >= LEAST_SAVED_BYTES) {
                // Without it, the next process asks git again.
                let _ = checked_file::write(file, stamp.0, &listing);
            }
            Ok::<_, Error>(listing)
        };
        let listing = saved
            .as_ref()
            .and_then(|(file, stamp)| checked_file::read(file, stamp.0))
            .map_or_else(ask, Ok)?;
        let listing = String::from_utf8_lossy(&listing).into_owned();
        let mut start = 0;
        let path = |end| std::mem::replace(&mut start, end + 1) + SKIP_WORKTREE.len()..end;
        let mut paths: Vec<_> = memchr::memchr_iter(0, listing.as_bytes()).map(path).collect();
        paths.retain(|it| listing.get(it.clone()).is_some());
        // Git's order differs only where a name is not Unicode.
        paths.sort_by_key(|it| &listing[it.clone()]);
        Ok(Self { prefix: prefix.to_owned(), listing, paths })
    }

    /// Whether it tracks a file, or for a path that ends in `/`, a submodule or anything in a folder.
    pub(crate) fn contains(&self, path: &str) -> bool {
        path.ends_with('/') && self.under(path).next().is_some() || self.has_entry(path)
    }

    /// Whether the index has this very path. Of folders, only submodules are in it.
    pub(crate) fn has_entry(&self, path: &str) -> bool {
        let path = path[self.prefix.len()..].trim_end_matches('/');
        self.paths.binary_search_by_key(&path, |it| &self.listing[it.clone()]).is_ok()
    }

    pub(crate) fn has_source_under(&self, folder: &str) -> bool {
        self.under(folder).any(|path| language_of(path).is_some())
    }

    /// The outermost files and folders that a sparse checkout lacks, of those with source.
    pub(crate) fn absent_sources(&self, root: &Path) -> Vec<String> {
        let is_sparse = |it: &&Range<usize>| self.listing[..it.start].ends_with(SKIP_WORKTREE);
        let sparse = self.paths.iter().filter(is_sparse).map(|it| &self.listing[it.clone()]);
        let (folder, mut absent) = (root.join(&self.prefix), Vec::<&str>::new());
        for path in sparse {
            let is_covered = absent.last().is_some_and(|last| last.ends_with('/') && path.starts_with(last));
            if !is_covered && language_of(path).is_some() {
                absent.extend(steps_to(path).find(|it| folder.join(it).symlink_metadata().is_err()));
            }
        }
        absent.into_iter().map(|path| [&self.prefix, path].concat()).collect()
    }

    fn under(&self, folder: &str) -> impl Iterator<Item = &str> {
        let folder = &folder[self.prefix.len()..];
        let start = self.paths.partition_point(|it| &self.listing[it.clone()] < folder);
        let paths = self.paths[start..].iter().map(|it| &self.listing[it.clone()]);
        paths.take_while(move |path| path.starts_with(folder))
    }
}
