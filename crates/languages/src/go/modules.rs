//! From import paths to folders, by the project's `go.mod` files.

use crowfly_facts::KeyKind;
use crowfly_resolve::Project;
use rustc_hash::FxHashMap;

use crate::paths;

/// The modules and packages of one state of a project.
pub(super) struct Modules {
    /// The folders that a `module` or `replace` directive gives to each module path.
    folders: FxHashMap<String, Vec<Provided>>,
    /// The name of the package that importing each folder gives.
    packages: FxHashMap<String, String>,
    manifests: Vec<String>,
}

struct Provided {
    folder: String,
    /// The `go.mod` or `go.work` that says so.
    manifest: String,
}

impl Modules {
    pub(super) fn read(project: &dyn Project) -> Self {
        let mut modules =
            Self { folders: FxHashMap::default(), packages: packages(project), manifests: Vec::new() };
        for file in ["go.mod", "go.work"].into_iter().flat_map(|name| paths::files_named(project, name)) {
            let manifest = project.path(file);
            modules.manifests.push(paths::folder(manifest).to_owned());
            for (module, relative) in directives(&project.text(file).unwrap_or_default()) {
                let folder = paths::join(paths::folder(manifest), relative);
                let provided = folder.map(|folder| Provided { folder, manifest: manifest.to_owned() });
                modules.folders.entry(module.to_owned()).or_default().extend(provided);
            }
        }
        modules
    }

    /// The key of the package that the file at `from` imports as `specifier`.
    pub(super) fn find(&self, from: &str, specifier: &str) -> Option<String> {
        let key = |folder: String| Some(super::package_key(&folder, self.packages.get(&folder)?));
        if specifier.starts_with('.') {
            return key(paths::join(paths::folder(from), specifier)?);
        }
        let prefixes = std::iter::once(specifier).chain(paths::ancestors(specifier));
        let in_module = prefixes.into_iter().find_map(|module| {
            let nearest = self.folders.get(module)?.iter().max_by_key(|it| {
                let is_around = paths::ancestors(from).any(|folder| folder == paths::folder(&it.manifest));
                (is_around, paths::shared_depth(from, &it.manifest))
            })?;
            key(paths::join(&nearest.folder, &specifier[module.len()..])?)
        });
        in_module.or_else(|| {
            let roots = paths::ancestors(from).flat_map(|folder| {
                let source = Some(folder.to_owned()).filter(|_| paths::file_name(folder) == "src");
                paths::join(folder, "vendor").into_iter().chain(source)
            });
            roots.into_iter().find_map(|root| key(paths::join(&root, specifier)?))
        })
    }

    /// Whether the path may lead into the tree although no manifest says so, as when the root lies
    /// below its `go.mod`.
    pub(super) fn may_be_inside(&self, from: &str, specifier: &str) -> bool {
        let has_manifest = paths::ancestors(from).any(|folder| self.manifests.iter().any(|it| it == folder));
        let mut tails = specifier.match_indices('/').map(|(slash, _)| &specifier[slash + 1..]);
        let is_root = self.packages.get("").is_some_and(|name| name == paths::file_name(specifier));
        !has_manifest
            && specifier.contains('/')
            && (is_root || tails.any(|tail| self.packages.contains_key(tail)))
    }
}

/// A folder may also hold an external test package and ignored programs, which cannot be imported.
fn packages(project: &dyn Project) -> FxHashMap<String, String> {
    let mut best: FxHashMap<String, ((bool, bool, usize), String)> = FxHashMap::default();
    for (key, files) in project.keys(KeyKind::Package) {
        let Some((folder, name)) = super::split_package_key(&key) else { continue };
        let rank = ((!name.ends_with("_test"), name != "main", files.len()), name.to_owned());
        if best.get(folder).is_none_or(|known| *known < rank) {
            best.insert(folder.to_owned(), rank);
        }
    }
    best.into_iter().map(|(folder, (_, name))| (folder, name)).collect()
}

/// Each module path that a manifest places, with its folder relative to the manifest's.
fn directives(manifest: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    let mut block = None;
    for line in manifest.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> =
            block.into_iter().chain(code.split_whitespace()).map(|it| it.trim_matches('"')).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["module", module] => found.push((module, ".")),
            ["replace", module, .., "=>", folder] if folder.starts_with('.') => found.push((module, folder)),
            _ => {}
        }
    }
    found
}
