//! Requirements as PEP 508 and pip's requirements files write them.

use std::cmp::Ordering;

use super::names::normalise;
use super::{Problem, Reader};
use crate::paths;

/// Stops files that include one another.
const MAX_INCLUDED: usize = 32;

pub(in crate::python) struct Requirement {
    /// Normalised. Empty if only a path is given.
    pub(in crate::python) name: String,
    /// Such as `>=1.2,<2`.
    pub(super) versions: String,
    pub(in crate::python) source: Source,
}

/// Where a requirement is installed from.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::python) enum Source {
    /// Nothing says, so it is whatever has the name.
    Unstated,
    Folder(String),
    /// A member of the uv workspace.
    Workspace,
    /// A folder as a manifest writes it. Once all are read, it is one of the others.
    Written {
        base: String,
        path: String,
    },
    /// A registry, a URL, an archive, or a folder outside the workspace.
    Elsewhere,
}

impl Source {
    pub(super) fn at(folder: &str, path: &str) -> Self {
        let is_archive = [".whl", ".tar.gz", ".zip"].iter().any(|ending| path.ends_with(ending));
        if is_archive || path.starts_with('/') {
            return Self::Elsewhere;
        }
        Self::Written { base: folder.to_owned(), path: path.to_owned() }
    }

    /// Finds the folder that is written. `reach` follows a path from a folder.
    pub(super) fn settle(&mut self, reach: impl Fn(&str, &str) -> Option<String>) {
        if let Self::Written { base, path } = self {
            *self = reach(base, path).map_or(Self::Elsewhere, Self::Folder);
        }
    }

    /// PDM and Hatch each have a placeholder for the project's folder.
    fn of_url(folder: &str, url: &str) -> Self {
        let starts = ["file:///${PROJECT_ROOT}/", "{root:uri}/", "file://", "file:"];
        match starts.iter().find_map(|start| url.strip_prefix(start)) {
            None if url.contains(':') => Self::Elsewhere,
            path => Self::at(folder, path.unwrap_or(url).split(['[', '#']).next().unwrap_or_default()),
        }
    }
}

impl Requirement {
    /// Paths start at `folder`.
    pub(super) fn parse(folder: &str, line: &str) -> Option<Self> {
        let line = line.split(" #").next()?.split(';').next()?.trim();
        let line = ["-e ", "--editable ", "--editable="]
            .iter()
            .find_map(|it| line.strip_prefix(it))
            .unwrap_or(line)
            .trim();
        let is_name = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
        let (name, rest) = line.split_at(line.find(|it| !is_name(it)).unwrap_or(line.len()));
        if name.starts_with('.') || !name.is_empty() && rest.starts_with(['/', ':', '+']) {
            let name = line.split_once("#egg=").and_then(|(_, egg)| egg.split(|it| !is_name(it)).next());
            let source = Source::of_url(folder, line);
            return Some(Self { name: normalise(name.unwrap_or_default()), versions: String::new(), source });
        }
        if !name.starts_with(|it: char| it.is_ascii_alphanumeric()) {
            return None;
        }
        let rest = rest.trim_start();
        let rest = rest
            .strip_prefix('[')
            .and_then(|it| it.split_once(']'))
            .map_or(rest, |(_, rest)| rest.trim_start());
        let (versions, source) = match rest.strip_prefix('@') {
            Some(url) => ("", Source::of_url(folder, url.trim())),
            None => (rest.split("--").next()?.trim_matches(['(', ')', '\\', ' ']), Source::Unstated),
        };
        // A text file about requirements may be prose.
        let is_valid = versions.is_empty() || versions.starts_with(['<', '>', '=', '!', '~']);
        is_valid.then(|| Self { name: normalise(name), versions: versions.to_owned(), source })
    }

    /// Whether a version is known to meet it. Of PEP 440, only plain release numbers are understood.
    pub(in crate::python) fn admits(&self, version: Option<&str>) -> bool {
        let mut clauses = self.versions.split(',').map(str::trim).filter(|it| !it.is_empty());
        clauses.all(|clause| version.and_then(|it| meets(it, clause)) == Some(true))
    }
}

fn meets(version: &str, clause: &str) -> Option<bool> {
    let (operator, wanted) = clause.split_at(clause.find(|it: char| it.is_ascii_digit())?);
    if wanted == version && matches!(operator.trim(), "==" | ">=" | "~=") {
        return Some(true);
    }
    let numbers = |text: &str| text.split('.').map(|it| it.parse().ok()).collect::<Option<Vec<u64>>>();
    let (mut version, mut bound) = (numbers(version)?, numbers(wanted.trim_end_matches(".*"))?);
    let written = bound.len();
    version.resize(version.len().max(written), 0);
    bound.resize(version.len(), 0);
    let shares = |count: usize| version[..count] == bound[..count];
    let is_equal = shares(if wanted.ends_with(".*") { written } else { bound.len() });
    match (operator.trim(), version.cmp(&bound)) {
        ("==" | "===", _) => Some(is_equal),
        ("!=", _) => Some(!is_equal),
        ("~=", order) => Some(order.is_ge() && shares(written - 1)),
        (">=", order) => Some(order.is_ge()),
        ("<=", order) => Some(order.is_le()),
        (">", order) => Some(order == Ordering::Greater),
        ("<", order) => Some(order == Ordering::Less),
        _ => None,
    }
}

pub(super) fn read(reader: &mut Reader<'_>, path: &str, text: &str) -> Result<(), Problem> {
    let mut files = vec![(path.to_owned(), text.to_owned())];
    let mut next = 0;
    while let Some((path, text)) = files.get(next).cloned() {
        next += 1;
        for line in text.lines().map(str::trim) {
            let Some(written) = ["--requirement", "-r"].iter().find_map(|it| line.strip_prefix(it)) else {
                reader.manifest.requirements.extend(Requirement::parse(reader.folder, line));
                continue;
            };
            let written = written.trim_start_matches('=').split_whitespace().next().unwrap_or_default();
            let included = paths::join(paths::folder(&path), written);
            if files.len() < MAX_INCLUDED && files.iter().all(|(known, _)| Some(known) != included.as_ref()) {
                let text = included.as_ref().and_then(|it| reader.project.manifest(it));
                files
                    .push(included.zip(text).ok_or_else(|| format!("includes {written}, which is missing"))?);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_by_their_release_numbers() {
        let admits = |line| Requirement::parse("", line).unwrap().admits(Some("1.4.2"));
        for line in ["a", "a[b]>=1.4,<2 ; os_name == 'nt'", "a==1.4.*", "a~=1.2", "a (>1)", "a==1.4.2 \\"] {
            assert!(admits(line), "{line}");
        }
        for line in ["a>=5", "a==1.4", "a~=1.3.0", "a!=1.4.2", "a<1.4.2", "a>=2.0rc1"] {
            assert!(!admits(line), "{line}");
        }
    }

    #[test]
    fn a_requirement_may_be_a_folder() {
        let source = |line| {
            let mut source = Requirement::parse("apps/till", line).unwrap().source;
            source.settle(paths::join);
            source
        };
        for line in ["-e ../coins", "../coins[test]", "coins @ file:../coins", "coins @ {root:uri}/../coins"]
        {
            assert!(source(line) == Source::Folder("apps/coins".to_owned()), "{line}");
        }
        for line in ["git+https://example.com/coins#egg=coins", "./coins-1.0.whl", "-e ../../../coins"] {
            assert!(source(line) == Source::Elsewhere, "{line}");
        }
    }
}
