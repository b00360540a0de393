//! What the manifests of a folder say: its distribution's name, its source roots and what it requires.
//!
//! Every format is read into JSON values, so that one table can list the places where tools keep a setting.

mod ini;
mod names;
mod pyproject;
mod requirements;
mod setup;

use std::collections::BTreeMap;

use crowfly_resolve::{Project, UnreadManifest};
use serde_json::Value;

pub(super) use self::names::{known_modules, likely_modules, module_key};
pub(super) use self::requirements::{Requirement, Source};
use crate::path_set::PathSet;
use crate::{files, paths};

/// Those that may be links or ignored, and are therefore looked for beside source.
const MAIN_MANIFESTS: [&str; 2] = ["pyproject.toml", "requirements.txt"];

/// All that the manifests of one folder declare.
#[derive(Default)]
pub(super) struct Manifest {
    /// The normalised name of its distribution.
    pub(super) name: Option<String>,
    pub(super) version: Option<String>,
    /// It has a manifest from which a distribution can be built.
    pub(super) is_installable: bool,
    /// It has a `setup.py`, which may compute the name.
    pub(super) runs_setup: bool,
    /// Where its distribution's modules are, if it says.
    pub(super) source_roots: Vec<SourceRoot>,
    /// What it puts on the search path of its own tests and tools, in order.
    pub(super) extra_paths: Vec<String>,
    pub(super) requirements: Vec<Requirement>,
    /// The members, if it is the root of a uv workspace.
    pub(super) workspace: Option<PathSet>,
    /// Where uv takes a requirement from, by name. A workspace's members inherit these.
    pub(super) sources: BTreeMap<String, Source>,
    /// The normalised names in its lock file, which also has the requirements of requirements.
    pub(super) locked: Vec<String>,
    pub(super) is_unread: bool,
}

/// A folder that holds modules.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct SourceRoot {
    pub(super) folder: String,
    /// The dotted name under which they are imported; mostly empty.
    pub(super) package: String,
}

impl SourceRoot {
    pub(super) fn at(folder: impl Into<String>) -> Self {
        Self { folder: folder.into(), package: String::new() }
    }
}

/// Every folder's manifest.
#[derive(Default)]
pub(super) struct Manifests {
    pub(super) by_folder: BTreeMap<String, Manifest>,
    pub(super) unread: Vec<UnreadManifest>,
}

/// One file being read into the manifest of a folder.
struct Reader<'a> {
    project: &'a dyn Project,
    folder: &'a str,
    manifest: &'a mut Manifest,
}

/// Why a file could not be followed.
type Problem = String;

/// Reads the text of the file at a path.
type Format = fn(&mut Reader<'_>, &str, &str) -> Result<(), Problem>;

impl Manifests {
    /// `folders` are those with Python files below them.
    pub(super) fn read<'a>(project: &'a dyn Project, folders: impl Iterator<Item = &'a str>) -> Self {
        let indexed = files::in_workspace(project);
        let indexed = indexed.map(|file| project.path(file)).filter(|it| format_of(it).is_some());
        let mut found: Vec<String> = indexed.map(str::to_owned).collect();
        let hidden =
            folders.flat_map(|folder| MAIN_MANIFESTS.iter().filter_map(move |it| paths::join(folder, it)));
        found.extend(hidden.filter(|it| project.file(it).is_none() && project.manifest(it).is_some()));
        found.sort_unstable();
        let mut manifests = Self::default();
        for path in &found {
            manifests.read_file(project, path);
        }
        for (folder, manifest) in &mut manifests.by_folder {
            let sources = manifest.requirements.iter_mut().map(|it| &mut it.source);
            sources
                .chain(manifest.sources.values_mut())
                .for_each(|it| it.settle(|base, path| files::reach(project, base, path)));
            let locks =
                ["uv.lock", "poetry.lock", "pdm.lock"].iter().filter_map(|it| paths::join(folder, it));
            manifest.locked =
                locks.filter_map(|it| project.manifest(&it)).flat_map(|it| locked_names(&it)).collect();
        }
        manifests.by_folder.retain(|_, it| {
            it.is_installable || it.is_unread || !it.requirements.is_empty() || !it.extra_paths.is_empty()
        });
        manifests
    }

    fn read_file(&mut self, project: &dyn Project, path: &str) {
        let Some(format) = format_of(path) else { return };
        let folder = paths::folder(path);
        let folder = if paths::file_name(folder) == "requirements" { paths::folder(folder) } else { folder };
        let manifest = self.by_folder.entry(folder.to_owned()).or_default();
        let text = project.manifest(path).ok_or_else(|| "cannot be read".to_owned());
        let mut reader = Reader { project, folder, manifest };
        if let Err(reason) = text.and_then(|text| format(&mut reader, path, &text)) {
            manifest.is_unread = true;
            self.unread.push(UnreadManifest { path: path.to_owned(), reason });
        }
    }
}

fn format_of(path: &str) -> Option<Format> {
    let name = paths::file_name(path);
    match name {
        "pyproject.toml" => Some(pyproject::read),
        "Pipfile" => Some(pyproject::read_pipfile),
        "setup.py" => Some(setup::read),
        "setup.cfg" | "pytest.ini" | "tox.ini" => Some(ini::read),
        _ if !name.ends_with(".txt") && !name.ends_with(".in") => None,
        _ if name.contains("requirements") || paths::file_name(paths::folder(path)) == "requirements" => {
            Some(requirements::read)
        }
        _ => None,
    }
}

/// Lock files are large, and written by tools in one shape, so they are not parsed.
fn locked_names(text: &str) -> Vec<String> {
    let from_registry = |entry: &&str| {
        !entry.lines().any(|line| {
            [
                "source = { editable",
                "source = { virtual",
                "source = { directory",
                "type = \"directory\"",
                "path = ",
            ]
            .iter()
            .any(|start| line.starts_with(start))
        })
    };
    let entries = text.split("[[package]]").skip(1).filter(from_registry);
    let names = entries.filter_map(|entry| entry.lines().find_map(|line| line.strip_prefix("name = ")));
    names.map(|name| names::normalise(name.trim_matches('"'))).collect()
}

impl Reader<'_> {
    fn identify(&mut self, table: &Value) {
        self.manifest.name = self.manifest.name.take().or(table["name"].as_str().map(names::normalise));
        self.manifest.version = self.manifest.version.take().or(table["version"].as_str().map(str::to_owned));
    }

    fn add_source_root(&mut self, written: &str) {
        self.add_package_folder("", written);
    }

    /// setuptools' `package_dir` may give a folder any package's name.
    fn add_package_folder(&mut self, package: &str, written: &str) {
        let Some(folder) = paths::join(self.folder, written) else { return };
        let root = SourceRoot { folder, package: package.to_owned() };
        if !self.manifest.source_roots.contains(&root) {
            self.manifest.source_roots.push(root);
        }
    }

    fn add_extra_path(&mut self, written: &str) {
        self.manifest.extra_paths.extend(paths::join(self.folder, written));
    }

    /// Takes each string within a value as a requirement.
    fn require(&mut self, value: &Value) {
        match value {
            Value::String(lines) => {
                let requirements = lines.lines().filter_map(|line| Requirement::parse(self.folder, line));
                self.manifest.requirements.extend(requirements);
            }
            Value::Array(items) => items.iter().filter(|it| !it.is_object()).for_each(|it| self.require(it)),
            Value::Object(groups) => groups.values().for_each(|it| self.require(it)),
            _ => {}
        }
    }
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
