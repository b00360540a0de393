//! Paths as callers write them.

use std::path::Path;

use crowfly_analysis::{FilterError, PathFilter};
use crowfly_index::{Snapshot, folded};
use crowfly_resolve::Project;

use crate::Error;

/// `path` relative to the root, with `/`. One outside the workspace stays as it is, and so names none of its files.
pub(crate) fn relative(snapshot: &Snapshot, path: &str) -> String {
    let given = Path::new(path);
    let in_root = |top: &str| {
        let root = dunce::canonicalize(snapshot.root().join(top)).ok()?;
        // The caller may know the root by a name that goes through a link.
        let base = given.ancestors().find(|&it| dunce::canonicalize(it).is_ok_and(|real| real == root))?;
        Some(Path::new(top).join(given.strip_prefix(base).ok()?).to_str()?.to_owned())
    };
    let mut tops = [""].into_iter().chain(snapshot.other_roots().iter().map(String::as_str));
    let within = if given.is_absolute() { tops.find_map(in_root) } else { None };
    let path = within.as_deref().unwrap_or(path).replace('\\', "/");
    let path = path.trim_start_matches("./").trim_end_matches('/');
    if path == "." { String::new() } else { path.to_owned() }
}

/// How the workspace spells some names in a row that are given in another case or Unicode form. None if it has no
/// such names, or has them in several spellings.
pub(crate) fn respelled<'s>(snapshot: &'s Snapshot, names: &str) -> Option<&'s str> {
    let (wanted, count) = (folded(names), names.split('/').count());
    let is_wanted = |run: &&str| match run.is_ascii() {
        true => run.eq_ignore_ascii_case(&wanted),
        false => folded(run) == wanted,
    };
    let mut found = snapshot.files().flat_map(|file| runs(snapshot.path(file), count)).filter(is_wanted);
    let first = found.next()?;
    found.all(|it| it == first).then_some(first)
}

/// Each part of a path that has `count` whole names.
fn runs(path: &str, count: usize) -> impl Iterator<Item = &str> {
    let slashes = || path.match_indices('/').map(|(at, _)| at);
    let (starts, ends) = ([0].into_iter().chain(slashes().map(|it| it + 1)), slashes().chain([path.len()]));
    starts.zip(ends.skip(count - 1)).map(|(start, end)| &path[start..end])
}

/// The files that a request's `path` narrows it to.
pub(crate) fn filter(snapshot: &Snapshot, path: Option<&str>) -> Result<PathFilter, Error> {
    let path = relative(snapshot, path.unwrap_or_default().trim());
    let or_respelled = |error| PathFilter::new(snapshot, respelled(snapshot, &path).ok_or(error)?);
    PathFilter::new(snapshot, &path).or_else(or_respelled).map_err(|error| {
        Error::Argument(match error {
            FilterError::InvalidGlob(error) => format!("path is not a valid glob: {error}"),
            FilterError::NoMatch => format!(
                "path {path:?} matches no indexed file. Give a file, folder or glob within {}, or leave it out",
                snapshot.root().display()
            ),
        })
    })
}
