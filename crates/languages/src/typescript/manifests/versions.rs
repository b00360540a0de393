//! npm's version ranges.

use semver::{Version, VersionReq};

/// The compiler that packages are taken to offer their declarations to.
const COMPILER_VERSION: &str = "5.9.0";

/// Whether a range of `typesVersions` or of a `types@` condition applies.
pub(in crate::typescript) fn is_for_compiler(range: &str) -> bool {
    satisfies(Some(COMPILER_VERSION), range) == Some(true)
}

/// `name@range` as its name and its range, which is `*` if none is given.
pub(super) fn split_range(requested: &str) -> (&str, &str) {
    match requested.rsplit_once('@') {
        Some((name, range)) if !name.is_empty() => (name, range),
        _ => (requested, "*"),
    }
}

/// Whether a version is within a range. None if either cannot be understood, as a tag cannot.
pub(super) fn satisfies(version: Option<&str>, range: &str) -> Option<bool> {
    if matches!(range.trim(), "" | "*") {
        return Some(true);
    }
    let version = Version::parse(version?).ok()?;
    let alternatives: Option<Vec<VersionReq>> = range.split("||").map(requirement).collect();
    Some(alternatives?.iter().any(|it| it.matches(&version)))
}

/// The crate has Cargo's syntax, in which commas join comparators and a bare version is a caret range.
fn requirement(range: &str) -> Option<VersionReq> {
    if let Some((lowest, highest)) = range.split_once(" - ") {
        return VersionReq::parse(&format!(">={lowest},<={highest}")).ok();
    }
    let (mut comparators, mut operator) = (Vec::new(), "");
    for word in range.split_whitespace() {
        if word.chars().all(|it| "<>=~^".contains(it)) {
            operator = word;
            continue;
        }
        let is_bare = operator.is_empty() && word.starts_with(|it: char| it.is_ascii_digit());
        comparators.push(format!("{}{word}", if is_bare { "=" } else { operator }));
        operator = "";
    }
    VersionReq::parse(&comparators.join(",")).ok()
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    #[test]
    fn ranges_are_read_as_npm_reads_them() {
        for range in ["*", "1.4.2", "1.x", "^1.0.0", "~1.4", ">= 1.2 <2", "1.0.0 - 1.5", "^3 || ^1"] {
            assert_eq!(satisfies(Some("1.4.2"), range), Some(true), "{range}");
        }
        for range in ["1.4.0", "^2.0.0", "~1.3", ">=1 <1.4"] {
            assert_eq!(satisfies(Some("1.4.2"), range), Some(false), "{range}");
        }
        assert_eq!(satisfies(Some("1.4.2"), "latest"), None);
        assert_eq!(satisfies(None, "^1"), None);
    }
}
