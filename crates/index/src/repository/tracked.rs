//! The files in git's index.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crowfly_git::{Error, Git};
use crowfly_languages::language_of;

use crate::checked_file;
use crate::omitted::steps_to;
use crate::spelling::Folding;
use crate::stamp::Stamp;

/// The tracked paths of one repository. Its methods take and give paths relative to the root.
#[derive(Default)]
pub(crate) struct Tracked {
    /// The folder that git listed.
    prefix: String,
    listed: Paths,
    /// The same paths as git compares them with the names in folders, if that is not byte by byte.
    folded: Option<(Folding, Paths)>,
}

#[derive(Default)]
struct Paths {
    /// What git printed: for each path a tag, a space, the path and a NUL.
    listing: String,
    /// Ascending.
    ranges: Vec<Range<usize>>,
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
        let listed = Paths::new(String::from_utf8_lossy(&listing).into_owned());
        Ok(Self { prefix: prefix.to_owned(), listed, folded: None })
    }

    /// Has it take a name on disk for a tracked one that is spelled otherwise, as git is set to.
    pub(super) fn folding(self, folding: Folding) -> Self {
        let fold = || (folding, Paths::new(folding.apply(&self.listed.listing)));
        Self { folded: (folding != Folding::default()).then(fold), ..self }
    }

    /// Whether it tracks a file, or for a path that ends in `/`, a submodule or anything in a folder.
    pub(crate) fn contains(&self, path: &str) -> bool {
        path.ends_with('/') && self.any_under(path, |_| true) || self.has_entry(path)
    }

    /// Whether the index has this very path. Of folders, only submodules are in it.
    pub(crate) fn has_entry(&self, path: &str) -> bool {
        let (paths, path) = self.compared(path.trim_end_matches('/'));
        paths.starting_with(&path).next() == Some(&path)
    }

    pub(crate) fn has_source_under(&self, folder: &str) -> bool {
        self.any_under(folder, |path| language_of(path).is_some())
    }

    /// The paths that differ from another only in what git is set to ignore. The disk has one file for both.
    pub(crate) fn clashes(&self) -> Vec<String> {
        let Some((folding, folded)) = &self.folded else { return Vec::new() };
        let neighbours = folded.iter().zip(folded.iter().skip(1));
        let shared = BTreeSet::from_iter(neighbours.filter(|(left, right)| left == right).map(|it| it.0));
        let all = self.listed.iter().filter(|it| !shared.is_empty() && shared.contains(&*folding.apply(it)));
        // A file in conflict is listed once for each side, and does not clash with itself.
        let all = BTreeSet::from_iter(all);
        let has_other =
            |path: &str| all.iter().any(|it| *it != path && folding.apply(it) == folding.apply(path));
        all.iter().filter(|it| has_other(it)).map(|path| [&self.prefix, *path].concat()).collect()
    }

    /// The outermost files and folders that a sparse checkout lacks, of those with source.
    pub(crate) fn absent_sources(&self, root: &Path) -> Vec<String> {
        let Paths { listing, ranges } = &self.listed;
        let is_sparse = |it: &&Range<usize>| listing[..it.start].ends_with(SKIP_WORKTREE);
        let sparse = ranges.iter().filter(is_sparse).map(|it| &listing[it.clone()]);
        let (folder, mut absent) = (root.join(&self.prefix), Vec::<&str>::new());
        for path in sparse {
            let is_covered = absent.last().is_some_and(|last| last.ends_with('/') && path.starts_with(last));
            if !is_covered && language_of(path).is_some() {
                absent.extend(steps_to(path).find(|it| folder.join(it).symlink_metadata().is_err()));
            }
        }
        absent.into_iter().map(|path| [&self.prefix, path].concat()).collect()
    }

    fn any_under(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
        let (paths, folder) = self.compared(folder);
        paths.starting_with(&folder).any(is_wanted)
    }

    /// Where to look for a path, and how it is spelled there.
    fn compared<'p>(&self, path: &'p str) -> (&Paths, Cow<'p, str>) {
        let path = path.get(self.prefix.len()..).unwrap_or_default();
        match &self.folded {
            Some((folding, folded)) => (folded, folding.apply(path).into()),
            None => (&self.listed, path.into()),
        }
    }
}

impl Paths {
    fn new(listing: String) -> Self {
        let mut start = 0;
        let path = |end| std::mem::replace(&mut start, end + 1) + SKIP_WORKTREE.len()..end;
        let mut ranges: Vec<_> = memchr::memchr_iter(0, listing.as_bytes()).map(path).collect();
        ranges.retain(|it| listing.get(it.clone()).is_some());
        // Git's order differs only where a name is folded, or is not Unicode.
        ranges.sort_by_key(|it| &listing[it.clone()]);
        Self { listing, ranges }
    }

    fn iter(&self) -> impl Iterator<Item = &str> {
        self.ranges.iter().map(|it| &self.listing[it.clone()])
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = &str> {
        let first = self.ranges.partition_point(|it| &self.listing[it.clone()] < start);
        let paths = self.ranges[first..].iter().map(|it| &self.listing[it.clone()]);
        paths.take_while(move |path| path.starts_with(start))
    }
}
