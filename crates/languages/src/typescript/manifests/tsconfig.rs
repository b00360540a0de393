//! `tsconfig.json` and `jsconfig.json`, with what they extend and reference.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::package::{Package, split_package};
use super::reader::Reader;
use super::workspaces::{Location, Packages};
use crate::json::strings;
use crate::path_set::{PathSet, plain_glob};
use crate::paths;

/// Stops a cycle of `extends`.
const MAX_EXTENDS: usize = 32;
/// Stands for the folder of the config that is being read, even in one that it extends.
const CONFIG_DIR: &str = "${configDir}";

/// Every config. Each is known by its position.
#[derive(Default)]
pub(in crate::typescript) struct Configs {
    pub(in crate::typescript) all: Vec<Config>,
    /// Those that are named as configs are.
    by_folder: FxHashMap<String, Vec<usize>>,
}

/// One project of the compiler. Its paths start at the root.
#[derive(Default)]
pub(in crate::typescript) struct Config {
    pub(in crate::typescript) path: String,
    /// A part that may have set `paths` could not be read.
    pub(in crate::typescript) is_partial: bool,
    pub(in crate::typescript) base_url: Option<String>,
    pub(in crate::typescript) out_folder: Option<String>,
    pub(in crate::typescript) root_folder: Option<String>,
    pub(in crate::typescript) root_dirs: Vec<String>,
    pub(in crate::typescript) module_suffixes: Vec<String>,
    pub(in crate::typescript) custom_conditions: Vec<String>,
    module: Option<String>,
    module_resolution: Option<String>,
    paths: Value,
    paths_folder: String,
    files: Option<Vec<String>>,
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    included: OnceLock<PathSet>,
    references: Vec<usize>,
    all_references: OnceLock<Vec<usize>>,
}

/// The option `moduleResolution`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::typescript) enum ModuleResolution {
    /// Knows nothing of `exports`.
    Node10,
    /// Node's own rules.
    Node16,
    Bundler,
}

impl Configs {
    /// `is_generated` says whether a framework would write a config, whose aliases are known without it.
    pub(super) fn read(
        reader: &mut Reader<'_>,
        packages: &Packages,
        is_generated: &dyn Fn(&str) -> bool,
    ) -> Self {
        let mut found = reader.find("tsconfig.json");
        found.extend(reader.find("jsconfig.json"));
        found.extend(reader.paths.iter().filter(|it| is_config(it)).map(|it| (*it).to_owned()));
        let mut queue: Vec<String> = found.into_iter().collect();
        let mut positions: FxHashMap<String, usize> = queue.iter().cloned().zip(0..).collect();
        let mut configs = Self::default();
        for (position, path) in queue.iter().enumerate() {
            configs.by_folder.entry(paths::folder(path).to_owned()).or_default().push(position);
        }
        while let Some(path) = queue.get(configs.all.len()).cloned() {
            let config = Config { path, ..Config::default() };
            let mut loader = Loader { reader, packages, is_generated, config, layers: 0 };
            for path in loader.load() {
                let position = *positions.entry(path).or_insert_with_key(|path| {
                    queue.push(path.clone());
                    queue.len() - 1
                });
                loader.config.references.push(position);
            }
            configs.all.push(loader.config);
        }
        configs
    }

    /// The configs that one references, at any depth.
    pub(in crate::typescript) fn referenced_by(&self, config: usize) -> &[usize] {
        self.all[config].all_references.get_or_init(|| {
            let (mut seen, mut pending) = (FxHashSet::from_iter([config]), vec![config]);
            let mut referenced = Vec::new();
            while let Some(config) = pending.pop() {
                for &next in self.all[config].references.iter().filter(|&&it| seen.insert(it)) {
                    referenced.push(next);
                    pending.push(next);
                }
            }
            referenced
        })
    }

    pub(in crate::typescript) fn in_folder(&self, folder: &str) -> &[usize] {
        self.by_folder.get(folder).map_or(&[], Vec::as_slice)
    }
}

fn is_config(path: &str) -> bool {
    let name = paths::file_name(path);
    name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
}

impl Config {
    pub(in crate::typescript) fn folder(&self) -> &str {
        paths::folder(&self.path)
    }

    /// Whether it says which files it has, which one that is only there to be extended does not.
    pub(in crate::typescript) fn selects_files(&self) -> bool {
        self.files.is_some() || self.include.is_some()
    }

    /// Whether `files`, or `include` less `exclude`, has the file.
    pub(in crate::typescript) fn lists(&self, path: &str) -> bool {
        // Most configs that are asked are other packages', whose patterns need not be compiled.
        let may_match =
            |pattern: &str| path.starts_with(pattern.split(['*', '?']).next().unwrap_or_default());
        let is_near =
            self.include.as_ref().map_or(may_match(self.folder()), |all| all.iter().any(|it| may_match(it)));
        self.files.iter().flatten().any(|file| file == path) || is_near && self.included().contains(path)
    }

    fn included(&self) -> &PathSet {
        self.included.get_or_init(|| {
            let everything = Vec::from_iter(self.files.is_none().then(|| self.folder().to_owned()));
            let output = Vec::from_iter(self.out_folder.clone());
            let is_folder = |pattern: &&String| !paths::file_name(pattern).contains(['*', '?']);
            let include = self.include.as_ref().unwrap_or(&everything);
            let exclude = self.exclude.as_ref().unwrap_or(&output);
            let included = include
                .iter()
                .map(|it| plain_glob(it))
                .chain(include.iter().filter(is_folder).map(|it| below(it)));
            let excluded = exclude.iter().flat_map(|it| [plain_glob(it), below(it)]);
            PathSet::new(&included.collect::<Vec<_>>(), &excluded.collect::<Vec<_>>())
        })
    }

    /// Where `paths` sends a specifier, or else `baseUrl`.
    pub(in crate::typescript) fn places(&self, specifier: &str) -> Vec<String> {
        let Some(targets) = substitutions(&self.paths, specifier) else {
            return Vec::from_iter(self.base_url.as_ref().and_then(|base| paths::join(base, specifier)));
        };
        let base = self.base_url.as_deref().unwrap_or(&self.paths_folder);
        targets.iter().filter_map(|target| self.place(base, target)).collect()
    }

    /// None where the config leaves it to a default, which differs between the compiler's versions.
    pub(in crate::typescript) fn module_resolution(&self) -> Option<ModuleResolution> {
        match self.module_resolution.as_deref().or(self.module.as_deref())? {
            "node" | "node10" => Some(ModuleResolution::Node10),
            "bundler" | "preserve" => Some(ModuleResolution::Bundler),
            name => name.starts_with("node").then_some(ModuleResolution::Node16),
        }
    }

    /// Whether imports become calls of `require`. None where each file's format decides.
    pub(in crate::typescript) fn emits_require(&self) -> Option<bool> {
        self.module.as_deref().filter(|it| !it.starts_with("node")).map(|module| module == "commonjs")
    }

    fn place(&self, base: &str, written: &str) -> Option<String> {
        match written.strip_prefix(CONFIG_DIR) {
            Some(rest) => paths::join(self.folder(), rest),
            None => paths::join(base, written),
        }
    }

    /// Takes over what one file in `folder` sets. A list replaces an inherited one, and `null` unsets it.
    fn apply(&mut self, json: &Value, folder: &str) {
        let selection =
            ["files", "include", "exclude"].into_iter().filter_map(|key| Some((key, json.get(key)?)));
        let options = json["compilerOptions"].as_object().into_iter().flatten();
        for (key, value) in selection.chain(options.map(|(key, value)| (key.as_str(), value))) {
            let places = || strings(value).into_iter().filter_map(|it| self.place(folder, it));
            let list = || value.is_array().then(|| places().collect());
            let words = || strings(value).into_iter().map(str::to_owned).collect();
            match key {
                "files" => self.files = list(),
                "include" => self.include = list(),
                "exclude" => self.exclude = list(),
                "baseUrl" => self.base_url = { places() }.next(),
                "outDir" => self.out_folder = { places() }.next(),
                "rootDir" => self.root_folder = { places() }.next(),
                "rootDirs" => self.root_dirs = places().collect(),
                "moduleSuffixes" => self.module_suffixes = words(),
                "customConditions" => self.custom_conditions = words(),
                "module" => self.module = value.as_str().map(str::to_lowercase),
                "moduleResolution" => self.module_resolution = value.as_str().map(str::to_lowercase),
                "paths" => {
                    self.paths = value.clone();
                    self.is_partial = false;
                    folder.clone_into(&mut self.paths_folder);
                }
                _ => {}
            }
        }
    }
}

fn below(folder: &str) -> String {
    if folder.is_empty() { "**".to_owned() } else { plain_glob(folder) + "/**" }
}

/// The targets of a table like `paths`, if a key matches. An exact key wins, then the first of the
/// longest prefixes.
pub(super) fn substitutions(table: &Value, specifier: &str) -> Option<Vec<String>> {
    let matches = table.as_object()?.iter().filter_map(|(key, targets)| match key.split_once('*') {
        Some((prefix, suffix)) => {
            Some((prefix.len(), specifier.strip_prefix(prefix)?.strip_suffix(suffix)?, targets))
        }
        None => (key == specifier).then_some((usize::MAX, "", targets)),
    });
    let (_, star, targets) = matches.rev().max_by_key(|(rank, ..)| *rank)?;
    Some(strings(targets).into_iter().map(|target| target.replacen('*', star, 1)).collect())
}

/// One config being read.
struct Loader<'a, 'p> {
    reader: &'a mut Reader<'p>,
    packages: &'a Packages,
    is_generated: &'a dyn Fn(&str) -> bool,
    config: Config,
    layers: usize,
}

/// What `extends` names.
enum Base {
    File(String),
    /// Something that gives the project no aliases that are not known otherwise.
    Harmless,
    /// Why it cannot be read.
    Unread(&'static str),
}

impl Loader<'_, '_> {
    /// Returns the paths of the configs that it references.
    fn load(&mut self) -> Vec<String> {
        let path = self.config.path.clone();
        if !self.reader.exists(&path) {
            // The config that references it has been noted.
            self.config.is_partial = true;
            self.config.files = Some(Vec::new());
            return Vec::new();
        }
        let json = self.layer(&path);
        let mut references = Vec::new();
        for written in
            json["references"].as_array().into_iter().flatten().filter_map(|it| it["path"].as_str())
        {
            let ending = if written.ends_with(".json") { "" } else { "/tsconfig.json" };
            let Some(referenced) = paths::join(paths::folder(&path), &format!("{written}{ending}")) else {
                continue;
            };
            if !self.reader.exists(&referenced) && (self.is_generated)(&referenced) {
                continue;
            }
            if !self.reader.exists(&referenced) && references.iter().all(|it: &String| self.reader.exists(it))
            {
                self.reader.note(&path, format!("references {referenced}, which is missing"));
            }
            references.push(referenced);
        }
        references
    }

    /// Applies a file after all that it extends.
    fn layer(&mut self, path: &str) -> Value {
        self.layers += 1;
        let Some(json) = self.reader.json(path) else {
            self.config.is_partial = true;
            return Value::Null;
        };
        for specifier in strings(&json["extends"]) {
            let base = if self.layers < MAX_EXTENDS {
                self.base(path, specifier)
            } else {
                Base::Unread("leads in a circle")
            };
            match base {
                Base::File(base) => _ = self.layer(&base),
                Base::Harmless => {}
                Base::Unread(reason) => {
                    let shown = specifier.trim_start_matches("./");
                    self.reader.note(path, format!("extends {shown}, which {reason}"));
                    self.config.is_partial = true;
                }
            }
        }
        self.config.apply(&json, paths::folder(path));
        json
    }

    fn base(&mut self, from: &str, specifier: &str) -> Base {
        if specifier.starts_with(['.', '/']) {
            let Some(path) =
                paths::join(paths::folder(from), specifier).filter(|_| !specifier.starts_with('/'))
            else {
                return Base::Unread("is outside the root");
            };
            return match self.first_of([format!("{path}.json"), path.clone()]) {
                Some(path) => Base::File(path),
                None if (self.is_generated)(&path) => Base::Harmless,
                None => Base::Unread("is missing"),
            };
        }
        let (name, subpath) = split_package(specifier);
        let location = self.packages.locate(self.reader.project, from, name);
        let found = match &location {
            Location::Folder(folder) => self.in_package(folder, &subpath),
            _ => paths::ancestors(from).find_map(|folder| {
                let installed = paths::join(folder, &format!("node_modules/{name}"))?;
                self.in_package(&self.reader.project.link_target(&installed).unwrap_or(installed), &subpath)
            }),
        };
        match (found, location) {
            (Some(path), _) => Base::File(path),
            // A library's config knows nothing of the project's folders.
            (None, Location::Library) => Base::Harmless,
            (None, Location::Folder(_)) => Base::Unread("is missing"),
            (None, Location::Unknown(_)) => Base::Unread("is not installed"),
        }
    }

    fn in_package(&mut self, folder: &str, subpath: &str) -> Option<String> {
        let manifest = paths::join(folder, "package.json")?;
        let json = if self.reader.exists(&manifest) { self.reader.json(&manifest) } else { None };
        let package = Package::new(folder, json);
        let exported =
            package.export(subpath).map(|it| it.targets(|key| matches!(key, "require" | "types" | "node")));
        let plain = match subpath {
            "." => {
                [package.field("tsconfig").unwrap_or("tsconfig.json").to_owned(), "tsconfig.json".to_owned()]
                    .to_vec()
            }
            _ => [subpath.to_owned(), format!("{subpath}.json"), format!("{subpath}/tsconfig.json")].to_vec(),
        };
        let targets = exported.into_iter().flatten().chain(plain).filter(|it| it.ends_with(".json"));
        self.first_of(targets.filter_map(|it| paths::join(folder, &it)))
    }

    fn first_of(&self, paths: impl IntoIterator<Item = String>) -> Option<String> {
        paths.into_iter().find(|path| self.reader.exists(path))
    }
}
