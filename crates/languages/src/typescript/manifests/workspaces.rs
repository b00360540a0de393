//! Which folder a package manager puts behind a package's name.

use crowfly_resolve::Project;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

use super::deno::Deno;
use super::package::{Package, types_package};
use super::reader::Reader;
use super::versions::{satisfies, split_range};
use crate::json::strings;
use crate::path_set::PathSet;
use crate::paths;

const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

/// Where a package is.
pub(in crate::typescript) enum Location {
    /// In this folder of the project.
    Folder(String),
    /// Elsewhere: it is a declared dependency.
    Library,
    /// Perhaps in one of these folders, if there are any.
    Unknown(Vec<String>),
}

/// Every `package.json`, and the workspaces that they form.
#[derive(Default)]
pub(in crate::typescript) struct Packages {
    pub(super) by_folder: FxHashMap<String, Package>,
    folders_by_name: FxHashMap<String, Vec<String>>,
    /// By the folder of the root.
    workspaces: FxHashMap<String, Workspace>,
    /// The folders of the workspace's other roots.
    other_roots: Vec<String>,
}

#[derive(Default)]
struct Workspace {
    /// Their folders, with the root's.
    members: FxHashSet<String>,
    /// The libraries that any member depends on. They are installed where all can import them.
    hoisted: FxHashSet<String>,
    /// pnpm links a member only to those that depend on it.
    is_isolated: bool,
    /// A version range may get the registry's package even though a member satisfies it.
    needs_protocol: bool,
    has_unread_member: bool,
    /// pnpm's settings, such as `overrides` and `catalog`.
    settings: Option<Yaml>,
}

impl Packages {
    pub(super) fn read(reader: &mut Reader<'_>, deno: &Deno) -> Self {
        let mut packages = Self { other_roots: reader.project.other_roots().to_vec(), ..Self::default() };
        for path in reader.find("package.json") {
            let package = Package::new(paths::folder(&path), reader.json(&path));
            if let Some(name) = package.name() {
                packages.folders_by_name.entry(name.to_owned()).or_default().push(package.folder.clone());
            }
            packages.by_folder.insert(package.folder.clone(), package);
        }
        // Where a folder has several of these, the later one is what its package manager reads.
        for path in reader.indexed(&["lerna.json"]) {
            let json = reader.json(path).unwrap_or_default();
            packages.add_workspace(paths::folder(path), &strings(&json["packages"]), Workspace::default());
        }
        for (folder, patterns) in deno.workspaces() {
            packages.add_workspace(folder, &patterns, Workspace::default());
        }
        let declared =
            packages.by_folder.values().map(|it| (it.folder.clone(), it.json["workspaces"].clone()));
        for (folder, list) in declared.collect::<Vec<_>>() {
            let patterns = strings(list.get("packages").unwrap_or(&list));
            packages.add_workspace(&folder, &patterns, Workspace::default());
        }
        for path in reader.indexed(&[PNPM_WORKSPACE]) {
            packages.read_pnpm_workspace(reader, path);
        }
        packages
    }

    fn read_pnpm_workspace(&mut self, reader: &mut Reader<'_>, path: &str) {
        let Some(documents) =
            reader.project.manifest(path).and_then(|it| YamlLoader::load_from_str(&it).ok())
        else {
            reader.note(path, "not valid YAML");
            // Its members are unknown, whatever another manifest of the folder says.
            self.workspaces.remove(paths::folder(path));
            return;
        };
        let settings = documents.into_iter().next().unwrap_or(Yaml::Null);
        let folder = paths::folder(path);
        let npmrc =
            paths::join(folder, ".npmrc").and_then(|it| reader.project.manifest(&it)).unwrap_or_default();
        let turns_on = |line: &str| {
            matches!(&*line.replace(' ', ""), "link-workspace-packages=true" | "link-workspace-packages=deep")
        };
        let links = &settings["linkWorkspacePackages"];
        let links =
            links.as_bool() == Some(true) || links.as_str() == Some("deep") || npmrc.lines().any(turns_on);
        let patterns = settings["packages"].as_vec().into_iter().flatten().filter_map(Yaml::as_str);
        // The file may hold nothing but settings, and the root is a member in any case.
        let patterns: Vec<&str> = patterns.chain(["."]).collect();
        let workspace = Workspace {
            is_isolated: true,
            needs_protocol: !links,
            settings: Some(settings.clone()),
            ..Workspace::default()
        };
        self.add_workspace(folder, &patterns, workspace);
    }

    fn add_workspace(&mut self, root: &str, patterns: &[&str], mut workspace: Workspace) {
        if patterns.is_empty() {
            return;
        }
        let members = PathSet::members(root, patterns);
        let is_member =
            |folder: &str| folder == root || members.contains(folder) && self.share_root(root, folder);
        for package in self.by_folder.values().filter(|it| is_member(&it.folder)) {
            workspace.members.insert(package.folder.clone());
            let is_library = |name: &&String| package.dependency(name).is_some_and(|it| !is_local(it));
            workspace.hoisted.extend(package.dependencies().filter(is_library).cloned());
            workspace.has_unread_member |= package.is_unread;
        }
        self.workspaces.insert(root.to_owned(), workspace);
    }

    pub(in crate::typescript) fn in_folder(&self, folder: &str) -> Option<&Package> {
        self.by_folder.get(folder)
    }

    /// The packages that hold `path`, from the innermost out.
    pub(in crate::typescript) fn around<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a Package> {
        paths::ancestors(path).filter_map(|folder| self.by_folder.get(folder))
    }

    /// Whether a package that holds `path` depends on one of `names`.
    pub(in crate::typescript) fn depends_on(&self, path: &str, names: &[&str]) -> bool {
        self.around(path).any(|package| names.iter().any(|name| package.dependency(name).is_some()))
    }

    /// Whether two paths lie in the same root of the workspace.
    pub(in crate::typescript) fn share_root(&self, left: &str, right: &str) -> bool {
        let root = |path| paths::prefixes(path).find(|it| self.other_roots.iter().any(|root| root == it));
        self.other_roots.is_empty() || root(left) == root(right)
    }

    /// The folders in which other roots have a package of this name, unless the root of `from` has one.
    pub(in crate::typescript) fn in_other_roots(&self, from: &str, name: &str) -> &[String] {
        let folders = self.namesakes(name);
        if folders.iter().any(|it| self.share_root(from, it)) { &[] } else { folders }
    }

    /// The package that the file `from` gets under `name`.
    pub(in crate::typescript) fn locate(&self, project: &dyn Project, from: &str, name: &str) -> Location {
        // Roots are given together so that they meet, whichever version is asked for or installed.
        match self.in_other_roots(from, name) {
            [] => {}
            [only] if self.depends_on(from, &[name]) => return Location::Folder(only.clone()),
            several => return Location::Unknown(several.to_vec()),
        }
        let location = match self.around(from).find(|it| it.is_unread || it.dependency(name).is_some()) {
            Some(dependent) => match dependent.dependency(name) {
                Some(requested) => self.requested(dependent, name, requested),
                None => self.unknown(name),
            },
            None => self.undeclared(from, name),
        };
        // Each look into `node_modules` is repeated before every answer, so settled names are spared it.
        match location {
            Location::Folder(_) => location,
            Location::Library if self.namesakes(name).is_empty() => location,
            _ => installed_link(project, from, name).map_or(location, Location::Folder),
        }
    }

    fn requested(&self, dependent: &Package, name: &str, requested: &str) -> Location {
        let root = self.workspace_root(&dependent.folder);
        let workspace = root.and_then(|root| self.workspaces.get(root));
        let settings = workspace.and_then(|it| it.settings.as_ref());
        let root = root.unwrap_or(&dependent.folder);
        let overridden = settings.and_then(|it| it["overrides"][name].as_str());
        let overridden =
            overridden.or_else(|| self.in_folder(root).and_then(|it| override_of(&it.json, name)));
        let (base, requested) = overridden.map_or((&*dependent.folder, requested), |it| (root, it));
        let requested = settings.and_then(|it| catalogued(it, name, requested)).unwrap_or(requested);
        let is_path = |text: &str| text.starts_with(['.', '/']);
        match requested.split_once(':') {
            Some(("file" | "link" | "portal", path)) => self.linked(base, name, path),
            Some(("workspace", path)) if is_path(path) => self.linked(base, name, path),
            Some(("workspace", alias)) if alias.contains('@') => self.member(workspace, split_range(alias).0),
            // Yarn also takes a folder, from the root.
            Some(("workspace", path)) if path.contains('/') => self.linked(root, name, path),
            Some(("workspace", _)) => self.member(workspace, name),
            // Of the package managers, only Yarn may satisfy such an alias with a member.
            Some(("npm", alias)) => {
                let (aliased, range) = split_range(alias);
                let is_range =
                    alias.starts_with(['^', '~', '*']) || satisfies(Some("0.0.0"), alias).is_some();
                let (name, range) = if is_range { (name, alias) } else { (aliased, range) };
                match self.by_range(workspace, name, range) {
                    Location::Folder(folder) => Location::Unknown(vec![folder]),
                    location => location,
                }
            }
            None if is_path(requested) => self.linked(base, name, requested),
            Some(("catalog" | "patch", _)) | None => self.by_range(workspace, name, requested),
            // A URL or a repository.
            Some(_) => Location::Library,
        }
    }

    fn linked(&self, base: &str, name: &str, path: &str) -> Location {
        let is_archive = [".tgz", ".tar.gz", ".tar"].iter().any(|ending| path.ends_with(ending));
        match paths::join(base, path) {
            Some(folder) if !is_archive && !path.starts_with('/') => Location::Folder(folder),
            // It may have been packed from the project's own source.
            _ if !self.namesakes(name).is_empty() => self.unknown(name),
            _ => Location::Library,
        }
    }

    /// `workspace:` asks for a package of the repository, even if the workspace is declared out of sight.
    fn member(&self, workspace: Option<&Workspace>, name: &str) -> Location {
        match self.members_named(workspace, name)[..] {
            [only] => Location::Folder(only.folder.clone()),
            _ => self.unknown(name),
        }
    }

    fn by_range(&self, workspace: Option<&Workspace>, name: &str, range: &str) -> Location {
        let fits = |package: &Package| satisfies(package.field("version"), range);
        let mut members = self.members_named(workspace, name);
        members.retain(|it| fits(it) != Some(false));
        match (workspace, &members[..]) {
            (Some(workspace), [only]) if !workspace.needs_protocol && fits(only) == Some(true) => {
                Location::Folder(only.folder.clone())
            }
            (_, []) if !workspace.is_some_and(|it| it.has_unread_member) => Location::Library,
            _ => Location::Unknown(members.iter().map(|it| it.folder.clone()).collect()),
        }
    }

    fn undeclared(&self, from: &str, name: &str) -> Location {
        let own = self.around(from).next();
        if let Some(own) = own.filter(|it| it.name() == Some(name) && it.has_exports()) {
            return Location::Folder(own.folder.clone());
        }
        let workspace = paths::ancestors(from).find_map(|folder| self.workspaces.get(folder));
        let types = types_package(name);
        let is_hoisted = |it: &Workspace| it.hoisted.contains(name) && !it.has_unread_member;
        match (workspace, &self.members_named(workspace, name)[..]) {
            (Some(workspace), [only]) if !workspace.is_isolated => Location::Folder(only.folder.clone()),
            (_, []) if workspace.is_some_and(is_hoisted) => Location::Library,
            (_, []) if self.depends_on(from, &[&types]) => Location::Library,
            _ => self.unknown(name),
        }
    }

    fn workspace_root<'a>(&self, folder: &'a str) -> Option<&'a str> {
        let roots = paths::prefixes(folder);
        // A member may be the root of a workspace of its own, and the outermost one is installed.
        roots.filter(|root| self.workspaces.get(*root).is_some_and(|it| it.members.contains(folder))).last()
    }

    /// Without a workspace, any package of the name may be meant.
    fn members_named(&self, workspace: Option<&Workspace>, name: &str) -> Vec<&Package> {
        let folders = self.namesakes(name).iter();
        let folders = folders.filter(|folder| workspace.is_none_or(|it| it.members.contains(*folder)));
        folders.filter_map(|folder| self.in_folder(folder)).collect()
    }

    fn namesakes(&self, name: &str) -> &[String] {
        self.folders_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    fn unknown(&self, name: &str) -> Location {
        Location::Unknown(self.namesakes(name).to_vec())
    }
}

fn is_local(requested: &str) -> bool {
    ["file:", "link:", "portal:", "workspace:", "."].iter().any(|start| requested.starts_with(start))
}

/// What the root's manifest puts in the place of every dependency on `name`. `$name` keeps the root's own.
fn override_of<'a>(root: &'a Value, name: &str) -> Option<&'a str> {
    let tables = [&root["pnpm"]["overrides"], &root["overrides"], &root["resolutions"]];
    tables.iter().find_map(|table| table[name].as_str()).filter(|it| !it.starts_with('$'))
}

fn catalogued<'a>(settings: &'a Yaml, name: &str, requested: &str) -> Option<&'a str> {
    match requested.strip_prefix("catalog:")? {
        "" | "default" => {
            settings["catalog"][name].as_str().or(settings["catalogs"]["default"][name].as_str())
        }
        catalog => settings["catalogs"][catalog][name].as_str(),
    }
}

/// The folder of the project that `node_modules` links to under this name.
fn installed_link(project: &dyn Project, from: &str, name: &str) -> Option<String> {
    let mut places = paths::ancestors(from).filter_map(|it| paths::join(it, &format!("node_modules/{name}")));
    let target = places.find_map(|place| project.link_target(&place))?;
    target.split('/').all(|part| part != "node_modules").then_some(target)
}
