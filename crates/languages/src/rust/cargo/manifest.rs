//! What one `Cargo.toml` says.

use toml::{Table, Value};

use crate::paths;

pub(super) const MANIFEST: &str = "Cargo.toml";
const DEPENDENCY_TABLES: [&str; 5] =
    ["dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies", "build_dependencies"];

/// A manifest, with the folder that its paths start from.
#[derive(Clone, Copy)]
pub(super) struct Manifest<'m> {
    pub(super) folder: &'m str,
    pub(super) toml: &'m Value,
}

/// "Specifying Dependencies".
pub(super) struct Dependency {
    /// Its key, as code spells it.
    pub(super) name: String,
    pub(super) package: String,
    /// Otherwise code knows it by its library's own name.
    pub(super) is_renamed: bool,
    /// The versions that will do, if it says.
    pub(super) requirement: Option<String>,
    pub(super) source: Source,
}

pub(super) enum Source {
    /// A registry, a git repository, or a folder outside the root.
    Outside,
    Folder(String),
    /// It is inherited from a workspace that could not be read.
    Unknown,
}

pub(super) fn parse(text: &str) -> Option<Value> {
    text.parse::<Table>().ok().map(Value::Table)
}

impl<'m> Manifest<'m> {
    pub(super) fn get(self, keys: &[&str]) -> Option<&'m Value> {
        keys.iter().try_fold(self.toml, |table, key| table.get(key))
    }

    pub(super) fn text(self, keys: &[&str]) -> Option<&'m str> {
        self.get(keys)?.as_str()
    }

    pub(super) fn library_name(self) -> Option<String> {
        Some(self.text(&["lib", "name"]).or(self.text(&["package", "name"]))?.replace('-', "_"))
    }

    pub(super) fn library_path(self) -> Option<String> {
        paths::join(self.folder, self.text(&["lib", "path"]).unwrap_or("src/lib.rs"))
    }

    /// In the 2015 edition, a `use` path starts at the crate's root.
    pub(super) fn is_first_edition(self) -> bool {
        self.get(&["package", "edition"]).is_none_or(|it| it.as_str() == Some("2015"))
    }

    /// The crate roots that it gives a path for.
    pub(super) fn target_paths(self) -> impl Iterator<Item = String> {
        let lists = ["bin", "example", "test", "bench"]
            .into_iter()
            .filter_map(move |kind| self.get(&[kind])?.as_array());
        let targets = lists.flatten().chain(self.get(&["lib"])).filter_map(|it| it.get("path")?.as_str());
        targets.chain(self.text(&["package", "build"])).filter_map(move |path| paths::join(self.folder, path))
    }

    /// Those of every kind and platform.
    pub(super) fn dependencies(self, workspace: Option<Self>) -> Vec<Dependency> {
        let sections = std::iter::once(self.toml).chain(tables(self.get(&["target"])));
        let lists = sections.flat_map(|it| DEPENDENCY_TABLES.map(|kind| it.get(kind)));
        let entries = lists.flatten().filter_map(Value::as_table).flatten();
        entries.map(|(key, entry)| self.dependency(key, entry, workspace)).collect()
    }

    /// "Overriding Dependencies": only the workspace's root may patch one.
    fn dependency(self, key: &str, entry: &Value, workspace: Option<Self>) -> Dependency {
        let declared = match entry.get("workspace") {
            Some(_) => workspace.and_then(|it| Some((it, it.get(&["workspace", "dependencies", key])?))),
            None => Some((self, entry)),
        };
        let entry = declared.map_or(entry, |(_, entry)| entry);
        let package = package_name(key, entry);
        let patched = || {
            let root = workspace.unwrap_or(self);
            let mut patches = tables(root.get(&["patch"])).filter_map(Value::as_table).flatten();
            root.source(patches.find(|(key, patch)| package_name(key, patch) == package)?.1)
        };
        Dependency {
            name: key.replace('-', "_"),
            package: package.to_owned(),
            is_renamed: package != key,
            requirement: entry.get("version").unwrap_or(entry).as_str().map(str::to_owned),
            source: declared.map_or(Source::Unknown, |(declarer, _)| {
                declarer.source(entry).or_else(patched).unwrap_or(Source::Outside)
            }),
        }
    }

    /// Where the `path` of an entry leads, if it has one.
    fn source(self, entry: &Value) -> Option<Source> {
        let folder = paths::join(self.folder, &entry.get("path")?.as_str()?.replace('\\', "/"));
        Some(folder.map_or(Source::Outside, Source::Folder))
    }
}

fn tables(parent: Option<&Value>) -> impl Iterator<Item = &Value> {
    parent.and_then(Value::as_table).into_iter().flat_map(Table::values)
}

fn package_name<'v>(key: &'v str, entry: &'v Value) -> &'v str {
    entry.get("package").and_then(Value::as_str).unwrap_or(key)
}
