//! One `package.json`. Its `exports` and `imports` follow Node's "Resolution Algorithm Specification".

use serde_json::Value;

use super::tsconfig::substitutions;
use super::versions::is_for_compiler;

const DEPENDENCY_LISTS: [&str; 4] =
    ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

pub(in crate::typescript) struct Package {
    pub(in crate::typescript) folder: String,
    /// Its manifest is broken, so it may have any name and any dependency.
    pub(in crate::typescript) is_unread: bool,
    pub(super) json: Value,
}

/// The entry of `exports` or `imports` that a specifier matches.
#[derive(Clone, Copy)]
pub(in crate::typescript) struct Subpath<'a> {
    target: &'a Value,
    /// What the key's `*` matched.
    star: &'a str,
    /// A target may be another package, as only those of `imports` may.
    pub(in crate::typescript) may_name_packages: bool,
}

impl Package {
    pub(super) fn new(folder: &str, json: Option<Value>) -> Self {
        Self { folder: folder.to_owned(), is_unread: json.is_none(), json: json.unwrap_or_default() }
    }

    pub(in crate::typescript) fn field(&self, name: &str) -> Option<&str> {
        self.json[name].as_str()
    }

    pub(in crate::typescript) fn name(&self) -> Option<&str> {
        self.field("name")
    }

    /// The version, range or protocol with which it depends on `name`.
    pub(in crate::typescript) fn dependency(&self, name: &str) -> Option<&str> {
        DEPENDENCY_LISTS.iter().find_map(|list| self.json[list][name].as_str())
    }

    /// The names of its dependencies.
    pub(super) fn dependencies(&self) -> impl Iterator<Item = &String> {
        DEPENDENCY_LISTS.iter().filter_map(|list| self.json[list].as_object()).flat_map(|it| it.keys())
    }

    pub(in crate::typescript) fn has_exports(&self) -> bool {
        !self.json["exports"].is_null()
    }

    /// What it exports as `.` or `./name`.
    pub(in crate::typescript) fn export<'a>(&'a self, subpath: &'a str) -> Option<Subpath<'a>> {
        let exports = &self.json["exports"];
        if exports.as_object().is_some_and(|it| it.keys().any(|key| key.starts_with('.'))) {
            return Subpath::find(exports, subpath);
        }
        (subpath == "." && self.has_exports()).then_some(Subpath::new(exports, ""))
    }

    /// What `#name` stands for within it.
    pub(in crate::typescript) fn private_import<'a>(&'a self, specifier: &'a str) -> Option<Subpath<'a>> {
        Some(Subpath { may_name_packages: true, ..Subpath::find(&self.json["imports"], specifier)? })
    }

    /// The paths that `typesVersions` puts in the place of one within the package, then that one.
    pub(in crate::typescript) fn versioned(&self, path: &str) -> Vec<String> {
        let mut tables = self.json["typesVersions"].as_object().into_iter().flatten();
        let redirected =
            tables.find(|(range, _)| is_for_compiler(range)).and_then(|(_, it)| substitutions(it, path));
        redirected.into_iter().flatten().chain([path.to_owned()]).collect()
    }

    /// The paths that may hold a subpath where `exports` does not apply, the best first.
    pub(in crate::typescript) fn entry_points(&self, subpath: &str) -> Vec<String> {
        if let Some(inner) = subpath.strip_prefix("./") {
            return self.versioned(inner);
        }
        let fields = ["source", "main", "module", "types", "typings"];
        fields.iter().filter_map(|field| self.field(field)).map(str::to_owned).collect()
    }
}

impl<'a> Subpath<'a> {
    fn new(target: &'a Value, star: &'a str) -> Self {
        Self { target, star, may_name_packages: false }
    }

    /// `PATTERN_KEY_COMPARE`: an exact key wins, then the longest prefix, then the longest key.
    fn find(map: &'a Value, specifier: &'a str) -> Option<Self> {
        let map = map.as_object()?;
        if let Some(target) = map.get(specifier) {
            return Some(Self::new(target, ""));
        }
        let matches = map.iter().filter_map(|(key, target)| {
            let (prefix, suffix) = key.split_once('*')?;
            let star = specifier.strip_prefix(prefix)?.strip_suffix(suffix)?;
            (!star.is_empty()).then_some(([prefix.len(), key.len()], Self::new(target, star)))
        });
        matches.max_by_key(|(rank, _)| *rank).map(|(_, subpath)| subpath)
    }

    /// The targets under the conditions that are set. As for the compiler, each stands in for missing ones before it.
    pub(in crate::typescript) fn targets(self, is_set: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut targets, mut pending) = (Vec::new(), vec![self.target]);
        while let Some(value) = pending.pop() {
            match value {
                Value::String(target) => targets.push(target.replace('*', self.star)),
                Value::Array(values) => pending.extend(values.iter().rev().filter(|it| !it.is_null())),
                Value::Object(branches) => {
                    let taken = branches.iter().filter(|(key, _)| *key == "default" || is_set(key));
                    pending.extend(taken.rev().map(|(_, value)| value));
                }
                // `null` closes the subpath.
                _ => break,
            }
        }
        targets
    }
}

/// A bare specifier's package, and the rest as `.` or `./name`.
pub(in crate::typescript) fn split_package(specifier: &str) -> (&str, String) {
    let slashes = usize::from(specifier.starts_with('@'));
    let end = specifier.match_indices('/').nth(slashes).map_or(specifier.len(), |(slash, _)| slash);
    (&specifier[..end], format!(".{}", &specifier[end..]))
}

/// The package that DefinitelyTyped has for another: `@types/scope__name` for `@scope/name`.
pub(in crate::typescript) fn types_package(name: &str) -> String {
    format!("@types/{}", name.trim_start_matches('@').replace('/', "__"))
}
