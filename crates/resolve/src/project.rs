//! What the resolver needs from a store of facts.

use std::sync::Arc;

use crowfly_facts::{DefId, FileFacts, KeyKind};

use crate::installed::{Installed, Nothing};
use crate::{PRELUDE_ROOT, RootKind, Rules, SourceRoot};

/// A file of one [`Project`]. Sorting by handles is reproducible: those of the workspace and the stubs
/// ascend with the path, and those of [dependencies](Project::dependency_file) come after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// One definition of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    /// The file.
    pub file: FileId,
    /// The definition within it.
    pub id: DefId,
}

/// An unchanging view of a tree: its source files, its other text files, and the stubs of its
/// languages and libraries. Paths are relative to the root, with `/`.
pub trait Project: Sync {
    /// The facts of a file; empty ones if it is not source.
    fn facts(&self, file: FileId) -> &FileFacts;

    /// The path of a file.
    fn path(&self, file: FileId) -> &str;

    /// The file at a path.
    fn file(&self, path: &str) -> Option<FileId>;

    /// For a path that no file has: the file that the file system takes it for, whose own path is in another case
    /// or Unicode form.
    fn respelled_file(&self, _path: &str) -> Option<FileId> {
        None
    }

    /// Whether the file system takes names that differ only in case for one.
    fn ignores_case(&self) -> bool {
        false
    }

    /// The files whose path starts with `prefix`, ascending.
    fn files_under(&self, prefix: &str) -> Vec<FileId>;

    /// The files that have a key, ascending. Called often, so worth caching.
    fn files_with_key(&self, kind: KeyKind, key: &str) -> Arc<[FileId]>;

    /// Every key of one kind, with the files that have it.
    fn keys(&self, kind: KeyKind) -> Vec<(String, Vec<FileId>)>;

    /// The keys of one kind that a file has. A store can say without loading its facts.
    fn keys_of(&self, file: FileId, kind: KeyKind) -> Vec<&str> {
        let keys = self.facts(file).keys().into_iter();
        keys.filter_map(|(it, key)| (it == kind).then_some(key)).collect()
    }

    /// The text of a file, for rules that read manifests.
    fn text(&self, file: FileId) -> Option<String>;

    /// The text of the manifest at a path within the root, even if it is ignored or behind a link.
    fn manifest(&self, path: &str) -> Option<String> {
        self.text(self.file(path)?)
    }

    /// The names of the folders in a folder, ignored ones too, for finding a manifest that a build wrote.
    fn subfolders(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// Where a path leads, if it goes through a link to a place within the root. It need not exist.
    fn link_target(&self, _path: &str) -> Option<String> {
        None
    }

    /// The rules of the file's language, if it is source.
    fn rules(&self, file: FileId) -> Option<&dyn Rules>;

    /// The files of a package that define `name` at any depth, ascending, in any language.
    fn package_definers(&self, package: &str, name: &str) -> Vec<FileId> {
        let members = self.files_with_key(KeyKind::Package, package);
        let definers = self.files_with_key(KeyKind::Defines, name);
        let (few, many) =
            if members.len() < definers.len() { (members, definers) } else { (definers, members) };
        few.iter().copied().filter(|file| many.binary_search(file).is_ok()).collect()
    }

    /// The packages that are installed for it.
    #[doc(hidden)]
    fn installed(&self) -> &dyn Installed {
        &Nothing
    }

    /// The folders of the other roots that are part of the workspace, such as `../billing`. The paths of
    /// their files start so.
    fn other_roots(&self) -> &[String] {
        &[]
    }

    /// The source file that a path leads to: the workspace's, or else an installed one, which joins the
    /// project when it is first asked for. Such a file is in no list that the other methods give.
    fn dependency_file(&self, _path: &str) -> Option<FileId> {
        None
    }

    /// Whose code the file is.
    fn source_root(&self, file: FileId) -> SourceRoot {
        if self.is_prelude(file) { SourceRoot::stub(RootKind::Builtin) } else { SourceRoot::WORKSPACE }
    }

    /// Whether the file is one of crowfly's stubs. [`Self::source_root`] says more.
    fn is_prelude(&self, file: FileId) -> bool {
        self.path(file).starts_with(PRELUDE_ROOT)
    }
}
