//! Paths as callers write them.

use std::path::Path;

use crowfly_analysis::{FilterError, PathFilter};
use crowfly_index::Snapshot;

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

/// The files that a request's `path` narrows it to.
pub(crate) fn filter(snapshot: &Snapshot, path: Option<&str>) -> Result<PathFilter, Error> {
    let path = relative(snapshot.root(), path.unwrap_or_default().trim());
    PathFilter::new(snapshot, &path).map_err(|error| {
        Error::Argument(match error {
            FilterError::InvalidGlob(error) => format!("path is not a valid glob: {error}"),
            FilterError::NoMatch => format!(
                "path {path:?} matches no indexed file. Give a file, folder or glob within {}, or leave it out",
                snapshot.root().display()
            ),
        })
    })
}
