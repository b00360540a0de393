//! The folders that make up one workspace: the root, and the others that are joined to it.
//!
//! A file of another root is known by its path from the root, such as `../billing/src/lib.rs`. So every
//! path can still be joined to the root, and handed to an editor that works there.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use crate::spelling;

/// A root and the roots that are joined to it.
pub(crate) struct Roots {
    /// The root first.
    folders: Vec<PathBuf>,
    /// The path of each of the others from the root.
    others: Vec<String>,
    ignores_case: OnceLock<bool>,
}

impl Roots {
    /// The folders have no links. One that overlaps an earlier one, or is on another drive, is left out.
    pub(crate) fn new(root: PathBuf, others: Vec<PathBuf>) -> Self {
        let mut roots = Self { folders: vec![root], others: Vec::new(), ignores_case: OnceLock::new() };
        for other in others {
            let overlaps = roots.folders.iter().any(|it| it.starts_with(&other) || other.starts_with(it));
            if let Some(path) = way(roots.root(), &other).filter(|_| !overlaps) {
                roots.others.push(path);
                roots.folders.push(other);
            }
        }
        roots
    }

    pub(crate) fn root(&self) -> &Path {
        &self.folders[0]
    }

    /// Whether the root's file system does.
    pub(crate) fn ignores_case(&self) -> bool {
        *self.ignores_case.get_or_init(|| spelling::ignores_case(self.root()))
    }

    pub(crate) fn others(&self) -> &[String] {
        &self.others
    }

    /// Each root's folder, with what the paths of its files start with: nothing, or a path and a `/`.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&Path, String)> {
        let prefixes = std::iter::once(String::new()).chain(self.others.iter().map(|it| format!("{it}/")));
        self.folders.iter().map(PathBuf::as_path).zip(prefixes)
    }

    /// The folder of the root that a path starts in, and the rest of the path.
    pub(crate) fn split<'a>(&self, path: &'a str) -> (&Path, &'a str) {
        let mut others = self.others.iter().zip(&self.folders[1..]);
        others
            .find_map(|(top, folder)| Some((folder.as_path(), below(top, path)?)))
            .unwrap_or((self.root(), path))
    }

    /// The path of what lies in one of the roots, without `.` and `..`. It is absolute or starts at the root.
    pub(crate) fn path_of(&self, path: &Path) -> Option<String> {
        let mut absolute = PathBuf::new();
        for component in self.root().join(path).components() {
            match component {
                Component::ParentDir => _ = absolute.pop(),
                _ => absolute.push(component),
            }
        }
        let (inner, prefix) =
            self.all().find_map(|(it, prefix)| Some((absolute.strip_prefix(it).ok()?, prefix)))?;
        let names: Vec<&str> = inner.iter().map(|it| it.to_str()).collect::<Option<_>>()?;
        // On Windows, a drive in the middle of a path would replace the root when the path is joined to it.
        let is_plain = !cfg!(windows) || !names.iter().any(|name| name.contains(':'));
        is_plain.then(|| (prefix + &names.join("/")).trim_end_matches('/').to_owned())
    }
}

/// What follows `folder` in `path`, if that is the folder or lies in it.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The relative path from one folder to another.
fn way(from: &Path, to: &Path) -> Option<String> {
    let (up, shared) = from.ancestors().enumerate().find(|(_, it)| to.starts_with(it))?;
    let down = to.strip_prefix(shared).ok()?.iter().map(|it| it.to_str());
    Some(std::iter::repeat_n(Some(".."), up).chain(down).collect::<Option<Vec<_>>>()?.join("/"))
}
