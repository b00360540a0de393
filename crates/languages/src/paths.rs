//! Arithmetic on root-relative paths with `/`. The root itself is the empty path.
//!
//! The path of a file in another root starts with `../`, and that of an installed one may be absolute.
//! Neither the root nor a folder above it counts among the folders around such a path.

/// Whether a path lies outside the root.
pub(crate) fn is_outside(path: &str) -> bool {
    path == ".." || path.starts_with("../") || std::path::Path::new(path).is_absolute()
}

/// The folder that holds `path`.
pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of `path`.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders around `path`, from the one that holds it out to the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    prefixes(folder(path))
}

/// `path` itself, then the folders around it.
pub(crate) fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    let is_outside = is_outside(path);
    std::iter::successors(Some(path), |&inner| (!inner.is_empty()).then(|| folder(inner)))
        .filter(move |it| !(is_outside && matches!(file_name(it), "" | "..")))
}

/// Whether `folder` is one of the folders around `path`.
pub(crate) fn is_under(path: &str, folder: &str) -> bool {
    ancestors(path).any(|it| it == folder)
}

/// `relative` as seen from `base`, without `.` and `..`; none if it leaves the root.
pub(crate) fn join(base: &str, relative: &str) -> Option<String> {
    let mut joined = base.to_owned();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() || file_name(&joined) == ".." => return None,
            ".." if is_outside(&joined) && folder(&joined).is_empty() => return None,
            ".." => joined.truncate(folder(&joined).len()),
            _ if joined.is_empty() => joined.push_str(part),
            _ => joined.extend(["/", part]),
        }
    }
    Some(joined)
}

/// How many folders, from the root down, two files have in common.
pub(crate) fn shared_depth(left: &str, right: &str) -> usize {
    folder(left).split('/').zip(folder(right).split('/')).take_while(|(a, b)| a == b && !a.is_empty()).count()
}
