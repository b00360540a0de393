//! What a sweep saw and did not index.

use crate::{Skip, Unread};

/// The entries of the swept folders that are not indexed. Whatever else is not indexed either lies in
/// one of these or does not exist. Each list is by path, and a folder's path ends in `/`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Omitted {
    pub(crate) skipped: Vec<(String, Skip)>,
    pub(crate) ignored: Vec<String>,
    /// The source that git tracks, or may track, and that the sweep did not list.
    pub(crate) unread: Vec<Unread>,
    /// The folders within the root that have a `.git`: submodules and other clones.
    pub(crate) repositories: Vec<String>,
}

impl Omitted {
    pub(crate) fn append(&mut self, mut other: Self) {
        self.skipped.append(&mut other.skipped);
        self.ignored.append(&mut other.ignored);
        self.unread.append(&mut other.unread);
        self.repositories.append(&mut other.repositories);
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let skipped = self.skipped.iter_mut().map(|(path, _)| path);
        let unread = self.unread.iter_mut().map(|it| &mut it.path);
        skipped.chain(unread).chain(&mut self.ignored).chain(&mut self.repositories)
    }

    pub(crate) fn sort(&mut self) {
        self.skipped.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        self.ignored.sort_unstable();
        self.unread.sort_by(|left, right| left.path.cmp(&right.path));
        self.repositories.sort_unstable();
    }

    pub(crate) fn skip(&self, path: &str) -> Option<&Skip> {
        let position = self.skipped.binary_search_by(|(it, _)| it.as_str().cmp(path)).ok()?;
        Some(&self.skipped[position].1)
    }

    /// Whether the path is that of one of the entries.
    pub(crate) fn contains(&self, path: &str) -> bool {
        self.skip(path).is_some() || self.ignored.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }
}

/// The folders around a path from the outside in, each with its last `/`, and then the path.
pub(crate) fn steps_to(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..=end]).chain([path])
}
