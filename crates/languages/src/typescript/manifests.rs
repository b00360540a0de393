//! What `package.json` and `tsconfig.json` say about where modules are.

use crowfly_resolve::Project;
use serde_json::Value;

use crate::paths;

/// Stops a cycle of `extends`.
const MAX_EXTENDS: usize = 8;

/// A `package.json`.
pub(super) struct Package {
    pub(super) folder: String,
    json: Value,
}

impl Package {
    pub(super) fn read(project: &dyn Project, path: &str) -> Option<Self> {
        Some(Self { folder: paths::folder(path).to_owned(), json: read_json(project, path)? })
    }

    pub(super) fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    /// The version, range or protocol with which it depends on `name`.
    pub(super) fn dependency(&self, name: &str) -> Option<&str> {
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        lists.iter().find_map(|list| self.json[list][name].as_str())
    }

    /// The paths, from the package's folder, that may hold `subpath`: `.` or `./name`.
    pub(super) fn entry_points(&self, subpath: &str) -> Vec<String> {
        let exports = &self.json["exports"];
        let has_subpaths = exports.as_object().is_some_and(|it| it.keys().any(|key| key.starts_with('.')));
        let mut targets = if has_subpaths { mapped(exports, subpath) } else { Vec::new() };
        if subpath != "." {
            targets.push(subpath.to_owned());
            return targets;
        }
        let fields = ["source", "main", "module", "types", "typings"].map(|field| &self.json[field]);
        for value in (!has_subpaths).then_some(exports).into_iter().chain(fields) {
            collect_targets(value, "", &mut targets);
        }
        targets.push("index".to_owned());
        targets
    }

    /// The targets of a `#name` import.
    pub(super) fn private_import(&self, specifier: &str) -> Vec<String> {
        mapped(&self.json["imports"], specifier)
    }
}

/// The options of a `tsconfig.json` or `jsconfig.json`, with what it extends. Paths are from the root.
#[derive(Default)]
pub(super) struct Config {
    pub(super) base_url: Option<String>,
    pub(super) out_folder: Option<String>,
    pub(super) root_folder: Option<String>,
    /// The projects that it references. A solution file leaves its options to them.
    pub(super) references: Vec<String>,
    paths: Value,
    paths_folder: String,
}

impl Config {
    /// `package_folder` finds a package of the workspace, for configs that are extended by name.
    pub(super) fn read(
        project: &dyn Project,
        path: &str,
        package_folder: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let mut config = Self::default();
        let (mut pending, mut chain) = (vec![path.to_owned()], Vec::new());
        while let Some(path) = pending.pop().filter(|_| chain.len() < MAX_EXTENDS) {
            let Some(json) = read_json(project, &path) else { continue };
            let mut extended = Vec::new();
            collect_targets(&json["extends"], "", &mut extended);
            pending
                .extend(extended.iter().filter_map(|it| extended_path(project, &path, it, package_folder)));
            chain.push((path, json));
        }
        for (extended, json) in chain.iter().rev() {
            config.apply(json, paths::folder(extended), paths::folder(path));
        }
        let references = chain.first().and_then(|(_, json)| json["references"].as_array());
        let references = references.into_iter().flatten().filter_map(|it| it["path"].as_str());
        config.references = references.filter_map(|it| paths::join(paths::folder(path), it)).collect();
        config
    }

    fn apply(&mut self, json: &Value, folder: &str, own_folder: &str) {
        let options = &json["compilerOptions"];
        let path_option = |name: &str| {
            let written = options[name].as_str()?;
            let from_own = written.strip_prefix("${configDir}");
            paths::join(if from_own.is_some() { own_folder } else { folder }, from_own.unwrap_or(written))
        };
        self.base_url = path_option("baseUrl").or(self.base_url.take());
        self.out_folder = path_option("outDir").or(self.out_folder.take());
        self.root_folder = path_option("rootDir").or(self.root_folder.take());
        if options["paths"].is_object() {
            self.paths = options["paths"].clone();
            folder.clone_into(&mut self.paths_folder);
        }
    }

    /// Where `paths` sends a specifier.
    pub(super) fn aliased(&self, specifier: &str, own_folder: &str) -> Vec<String> {
        let base = self.base_url.as_deref().unwrap_or(&self.paths_folder);
        let place = |target: &String| match target.strip_prefix("${configDir}") {
            Some(rest) => paths::join(own_folder, rest),
            None => paths::join(base, target),
        };
        mapped(&self.paths, specifier).iter().filter_map(place).collect()
    }
}

/// A bare specifier's package, and the rest as `.` or `./name`.
pub(super) fn split_package(specifier: &str) -> (&str, String) {
    let slashes = usize::from(specifier.starts_with('@'));
    let end = specifier.match_indices('/').nth(slashes).map_or(specifier.len(), |(slash, _)| slash);
    (&specifier[..end], format!(".{}", &specifier[end..]))
}

fn extended_path(
    project: &dyn Project,
    from: &str,
    specifier: &str,
    package_folder: &dyn Fn(&str) -> Option<String>,
) -> Option<String> {
    let path = if specifier.starts_with('.') {
        paths::join(paths::folder(from), specifier)?
    } else {
        let (package, subpath) = split_package(specifier);
        paths::join(&package_folder(package)?, &subpath)?
    };
    let candidates = [format!("{path}.json"), paths::join(&path, "tsconfig.json")?];
    std::iter::once(path).chain(candidates).find(|candidate| project.file(candidate).is_some())
}

fn read_json(project: &dyn Project, path: &str) -> Option<Value> {
    let text = project.text(project.file(path)?)?;
    jsonc_parser::parse_to_serde_value(&text, &jsonc_parser::ParseOptions::default()).ok()
}

/// Looks `key` up in a map whose keys may hold one `*`. An exact key wins, then the longest prefix.
fn mapped(map: &Value, key: &str) -> Vec<String> {
    let matches =
        map.as_object().into_iter().flatten().filter_map(|(pattern, value)| match pattern.split_once('*') {
            Some((prefix, suffix)) => {
                Some((prefix.len(), key.strip_prefix(prefix)?.strip_suffix(suffix)?, value))
            }
            None => (pattern == key).then_some((usize::MAX, "", value)),
        });
    let mut targets = Vec::new();
    if let Some((_, star, value)) = matches.max_by_key(|(rank, ..)| *rank) {
        collect_targets(value, star, &mut targets);
    }
    targets
}

/// Every path under any condition, in order.
fn collect_targets(value: &Value, star: &str, targets: &mut Vec<String>) {
    match value {
        Value::String(target) => targets.push(target.replace('*', star)),
        Value::Array(values) => values.iter().for_each(|value| collect_targets(value, star, targets)),
        Value::Object(values) => values.values().for_each(|value| collect_targets(value, star, targets)),
        _ => {}
    }
}
