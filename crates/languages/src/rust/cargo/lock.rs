//! What a `Cargo.lock` says: the version of each package, and those that it was given.

use super::manifest::Dependency;

pub(super) struct Lock {
    pub(super) folder: String,
    /// By name.
    pub(super) packages: Vec<Locked>,
}

#[derive(Default)]
pub(super) struct Locked {
    pub(super) name: String,
    pub(super) version: String,
    /// `registry+URL`, `sparse+URL` or `git+URL#COMMIT`. Empty for a package in a folder.
    pub(super) source: String,
    /// Each is a name, then its version and its source in brackets as far as those are needed.
    dependencies: Vec<String>,
}

impl Lock {
    /// Cargo writes one value a line, which is much quicker to read than TOML in general.
    pub(super) fn read(folder: &str, text: &str) -> Self {
        let mut packages = Vec::new();
        for table in text.split("[[package]]").skip(1) {
            let mut package = Locked::default();
            for line in table.lines().map(str::trim).take_while(|it| !it.starts_with('[')) {
                let mut parts = line.split('"');
                let key = parts.next().unwrap_or_default().trim_end_matches([' ', '=', '[']);
                let mut values = parts.step_by(2).map(str::to_owned);
                match key {
                    "name" => package.name = values.next().unwrap_or_default(),
                    "version" => package.version = values.next().unwrap_or_default(),
                    "source" => package.source = values.next().unwrap_or_default(),
                    "dependencies" | "" => package.dependencies.extend(values),
                    _ => {}
                }
            }
            packages.push(package);
        }
        packages.sort_by(|left, right| left.name.cmp(&right.name));
        Self { folder: folder.to_owned(), packages }
    }

    pub(super) fn named<'l>(&'l self, name: &str) -> &'l [Locked] {
        let from = &self.packages[self.packages.partition_point(|it| it.name.as_str() < name)..];
        &from[..from.partition_point(|it| it.name == name)]
    }

    /// The package that `user` was given for a dependency. None if the lock is behind the manifest.
    pub(super) fn given(&self, user: &Locked, dependency: &Dependency) -> Option<&Locked> {
        let mut found = self.named(&dependency.package).iter().filter(|package| {
            user.dependencies.iter().any(|it| package.is_meant_by(it))
                && dependency.requirement.as_ref().is_none_or(|it| may_satisfy(&package.version, it))
        });
        found.next().filter(|_| found.next().is_none())
    }
}

impl Locked {
    fn is_meant_by(&self, mention: &str) -> bool {
        let mut words = mention.split(' ');
        words.next() == Some(&self.name)
            && words.next().is_none_or(|it| it == self.version)
            && words.next().is_none_or(|it| self.source.starts_with(it.trim_matches(['(', ')'])))
    }
}

/// "Version requirement syntax": the versions agree up to the first number that is not zero, or wholly
/// after `=`. Ranges are not checked.
fn may_satisfy(version: &str, requirement: &str) -> bool {
    if requirement.contains(['<', '>', ',']) {
        return true;
    }
    let numbers = |text: &str| -> Vec<u64> {
        let parts = text.trim_start_matches(['^', '~', '=', ' ']).split(['.', '-', '+']);
        parts.take(3).map_while(|it| it.parse().ok()).collect()
    };
    let (version, least) = (numbers(version), numbers(requirement));
    let significant = least.iter().position(|&it| it != 0).filter(|_| !requirement.starts_with('='));
    version.starts_with(&least[..significant.map_or(least.len(), |it| it + 1)]) && version >= least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_takes_compatible_versions() {
        for requirement in ["0.3", "^0.3.1", "=0.3.4", "0", "0.3.*", "*", ">=0.2, <0.5"] {
            assert!(may_satisfy("0.3.4+build.7", requirement), "{requirement}");
        }
        for requirement in ["0.2", "0.3.5", "=0.3.1", "1"] {
            assert!(!may_satisfy("0.3.4", requirement), "{requirement}");
        }
    }
}
