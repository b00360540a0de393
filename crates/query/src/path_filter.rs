//! Paths as callers write them, and narrowing an answer to some.

use std::path::Path;

use crowfly_index::Snapshot;
use crowfly_resolve::{FileId, Project};
use globset::{GlobBuilder, GlobMatcher};

use crate::Error;

/// `path` relative to `root`, with `/`. One outside the root stays as it is, and so names no file.
pub(crate) fn relative(root: &Path, path: &str) -> String {
    let given = Path::new(path);
    // The caller may know the root by a name that goes through a link.
    let base = given.is_absolute().then(|| {
        given.ancestors().find(|&it| it == root || dunce::canonicalize(it).is_ok_and(|real| real == root))
    });
    let within = base.flatten().and_then(|base| given.strip_prefix(base).ok()?.to_str());
    let path = within.unwrap_or(path).replace('\\', "/");
    let path = path.trim_start_matches("./").trim_end_matches('/');
    if path == "." { String::new() } else { path.to_owned() }
}

/// The files that an answer is narrowed to.
pub(crate) enum PathFilter {
    Everything,
    /// A file, or all below a folder.
    Under(String),
    Glob(GlobMatcher),
}

impl PathFilter {
    pub(crate) fn new(snapshot: &Snapshot, path: Option<&str>) -> Result<Self, Error> {
        let path = relative(snapshot.root(), path.unwrap_or_default().trim());
        if path.is_empty() {
            return Ok(Self::Everything);
        }
        let has_files = |filter: &Self| snapshot.files().any(|file| filter.admits(snapshot, file));
        // Literally first: real folders have names such as `[id]`.
        let literal = Self::Under(path.clone());
        if has_files(&literal) {
            return Ok(literal);
        }
        for pattern in [path.clone(), format!("**/{path}")] {
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            let glob = glob.map_err(|error| Error::Argument(format!("path is not a valid glob: {error}")))?;
            let filter = Self::Glob(glob.compile_matcher());
            if has_files(&filter) {
                return Ok(filter);
            }
        }
        Err(Error::Argument(format!(
            "path {path:?} matches no indexed file. Give a file, folder or glob within {}, or leave it out",
            snapshot.root().display()
        )))
    }

    pub(crate) fn admits(&self, snapshot: &Snapshot, file: FileId) -> bool {
        self.admits_path(snapshot.path(file))
    }

    pub(crate) fn admits_path(&self, path: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Under(top) => {
                path.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }
            Self::Glob(glob) => Path::new(path).ancestors().any(|it| glob.is_match(it)),
        }
    }
}
