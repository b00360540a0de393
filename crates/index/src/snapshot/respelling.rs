//! The file that the file system opens for a path that is not its [listed spelling](crate::spelling).

use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;

use super::Snapshot;
use crate::omitted::steps_to;
use crate::spelling::{folded, without_case};

/// By folded path. None where several files have it.
pub(super) type FilesByFoldedPath = FxHashMap<String, Option<FileId>>;

impl Snapshot {
    pub(super) fn find_respelled(&self, path: &str) -> Option<FileId> {
        if path.is_ascii() && !self.ignores_case() {
            return None;
        }
        let file = (*self.state.by_folded_path.get_or_init(|| self.fold_paths()).get(&folded(path))?)?;
        // The file of an earlier revision may be gone from the disk, so that is asked only about the form.
        let is_same = self.ignores_case() && without_case(path) == without_case(self.path(file))
            || self.is_there_unlisted(path);
        is_same.then_some(file)
    }

    fn is_there_unlisted(&self, path: &str) -> bool {
        !steps_to(path).any(|it| self.omitted().contains(it))
            && self.root().join(path).symlink_metadata().is_ok()
    }

    fn fold_paths(&self) -> FilesByFoldedPath {
        let mut all = FilesByFoldedPath::default();
        for file in self.files() {
            all.entry(folded(self.path(file))).and_modify(|it| *it = None).or_insert(Some(file));
        }
        all
    }
}
