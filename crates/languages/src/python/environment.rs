//! What is installed where a project's code runs: libraries, and other projects of the same tree.

use std::sync::OnceLock;

use crowfly_resolve::{Project, UnreadManifest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::manifests::{Manifest, Manifests, Requirement, Source, SourceRoot, known_modules, likely_modules};
use crate::paths;

/// Every project of the tree. A project is a folder with a manifest.
pub(super) struct Environments {
    manifests: Manifests,
    /// The folders of the distributions that have each name.
    by_name: FxHashMap<String, Vec<String>>,
    by_folder: FxHashMap<String, OnceLock<Environment>>,
    other_roots: Vec<String>,
}

/// What one project sees. Those around it add what they declare, as its code may run from there.
#[derive(Default)]
pub(super) struct Environment {
    pub(super) folder: String,
    /// What it puts on its own search path, in order.
    pub(super) extra_paths: Vec<SourceRoot>,
    /// Where its own modules are installed from.
    pub(super) own: Vec<SourceRoot>,
    /// Those of the projects that it requires, at any depth.
    pub(super) required: Vec<SourceRoot>,
    /// Those of the projects around it, and of the other members of its workspace.
    pub(super) shared: Vec<SourceRoot>,
    /// Those of projects that a requirement may mean, though it may also mean a registry's.
    pub(super) doubtful: Vec<SourceRoot>,
    /// The keys of its libraries' top-level modules.
    pub(super) libraries: FxHashSet<String>,
    /// Those that their names only suggest.
    pub(super) likely_libraries: FxHashSet<String>,
    /// Its manifest, or one around it, could not be read.
    pub(super) is_unread: bool,
}

impl Environment {
    /// Whether a folder is known to be on the search path: it is the project's, or a manifest puts it there.
    pub(super) fn proves(&self, root: &str) -> bool {
        let is_within = root == self.folder || paths::is_under(root, &self.folder);
        let mut declared = [&self.extra_paths, &self.own, &self.required, &self.shared].into_iter().flatten();
        !self.is_unread && (is_within || declared.any(|it| it.folder == root))
    }
}

impl Environments {
    pub(super) fn read(project: &dyn Project, layout: &Layout) -> Self {
        let manifests = Manifests::read(project, layout.with_code.iter().map(String::as_str));
        let mut by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (folder, manifest) in &manifests.by_folder {
            if let Some(name) = &manifest.name {
                by_name.entry(name.clone()).or_default().push(folder.clone());
            }
        }
        let by_folder = manifests.by_folder.keys().map(|folder| (folder.clone(), OnceLock::new())).collect();
        Self { manifests, by_name, by_folder, other_roots: project.other_roots().to_vec() }
    }

    pub(super) fn unread(&self) -> &[UnreadManifest] {
        &self.manifests.unread
    }

    /// The folders of the projects.
    pub(super) fn folders(&self) -> impl Iterator<Item = &str> {
        self.manifests.by_folder.keys().map(String::as_str)
    }

    /// That of the innermost project that holds `path`.
    pub(super) fn of(&self, layout: &Layout, path: &str) -> Option<&Environment> {
        let (folder, cell) =
            paths::ancestors(path).find_map(|folder| self.by_folder.get_key_value(folder))?;
        Some(cell.get_or_init(|| Installer::new(self, layout, folder).install()))
    }

    /// Whether `folder` lies in a project that could be behind any requirement, as its name is not known.
    pub(super) fn is_in_unnamed_project(&self, folder: &str) -> bool {
        self.around(folder).next().is_some_and(|(_, it)| (it.is_unread || it.runs_setup) && it.name.is_none())
    }

    /// Those of some projects that lie in another root than `dependent`. Such a root stands in for any version.
    fn in_other_roots<'a>(&self, dependent: &str, projects: &'a [String]) -> Vec<&'a str> {
        let root_of = |folder: &str| {
            self.other_roots.iter().position(|it| paths::prefixes(folder).any(|top| top == it))
        };
        projects.iter().map(String::as_str).filter(|it| root_of(it) != root_of(dependent)).collect()
    }

    /// The projects that hold a folder, from the innermost out.
    fn around<'a>(&'a self, folder: &str) -> impl Iterator<Item = (&'a String, &'a Manifest)> {
        paths::prefixes(folder).filter_map(|it| self.manifests.by_folder.get_key_value(it))
    }

    /// The root of the uv workspace that a project is a member of.
    fn workspace_of(&self, member: &str) -> Option<(&String, &Manifest)> {
        let has_member = |(root, it): &(&String, &Manifest)| {
            it.workspace.as_ref().is_some_and(|members| *root == member || members.contains(member))
        };
        self.around(member).find(has_member)
    }
}

/// One environment being put together.
struct Installer<'a> {
    all: &'a Environments,
    layout: &'a Layout,
    environment: Environment,
    installed: FxHashSet<&'a str>,
}

impl<'a> Installer<'a> {
    fn new(all: &'a Environments, layout: &'a Layout, folder: &str) -> Self {
        let environment = Environment { folder: folder.to_owned(), ..Environment::default() };
        Self { all, layout, environment, installed: FxHashSet::default() }
    }

    fn install(mut self) -> Environment {
        let (all, folder) = (self.all, self.environment.folder.clone());
        // A folder such as `tests` may have requirements of its own and still belong to the project around it.
        let mut is_own = true;
        for (outer, manifest) in all.around(&folder) {
            let extra_paths = manifest.extra_paths.iter().map(SourceRoot::at);
            let roots = self.roots(outer);
            if is_own {
                self.environment.extra_paths.extend(extra_paths);
                self.environment.own.extend(roots);
            } else {
                self.environment.shared.extend(extra_paths.chain(roots));
            }
            is_own &= !manifest.is_installable;
            self.environment.is_unread |= manifest.is_unread;
            manifest
                .locked
                .iter()
                .filter(|it| !all.by_name.contains_key(*it))
                .for_each(|it| self.add_library(it));
            for required in self.require_all(outer) {
                let roots = self.roots(required);
                let is_direct = *outer == folder || all.manifests.by_folder[&folder].name.is_none();
                if is_direct { &mut self.environment.required } else { &mut self.environment.shared }
                    .extend(roots);
            }
        }
        // A workspace has one environment for all of its members.
        if let Some(members) =
            all.around(&folder).find_map(|(it, _)| all.workspace_of(it)?.1.workspace.as_ref())
        {
            for member in all.manifests.by_folder.keys().filter(|it| members.contains(it)) {
                let roots = self.roots(member);
                self.environment.shared.extend(roots);
            }
        }
        self.environment
    }

    /// Adds the libraries that a project requires, and returns the projects, at any depth.
    fn require_all(&mut self, folder: &'a str) -> Vec<&'a str> {
        self.installed.insert(folder);
        let (mut pending, mut required) = (vec![folder], Vec::new());
        while let Some(dependent) = pending.pop() {
            let Some(manifest) = self.all.manifests.by_folder.get(dependent) else { continue };
            for requirement in &manifest.requirements {
                if let Some(project) = self.provider(dependent, manifest, requirement)
                    && self.installed.insert(project)
                {
                    pending.push(project);
                    required.push(project);
                }
            }
        }
        required
    }

    /// The project that meets a requirement, if it is no library.
    fn provider(
        &mut self,
        dependent: &str,
        manifest: &'a Manifest,
        requirement: &'a Requirement,
    ) -> Option<&'a str> {
        let (all, name) = (self.all, &requirement.name);
        // One extra may require another of the same project.
        if manifest.name.as_ref() == Some(name) {
            return None;
        }
        let workspace = all.workspace_of(dependent).map(|(_, root)| root);
        // Poetry may give the path of what `project.dependencies` only names.
        let is_same_by_path = |it: &&Requirement| it.name == *name && matches!(it.source, Source::Folder(_));
        let namesakes = all.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let by_path = manifest.requirements.iter().filter(|_| !namesakes.is_empty()).find(is_same_by_path);
        let source = manifest.sources.get(name).or_else(|| workspace?.sources.get(name));
        let source = match &requirement.source {
            Source::Unstated => source.or(by_path.map(|it| &it.source)).unwrap_or(&Source::Unstated),
            stated => stated,
        };
        let members = workspace.and_then(|it| it.workspace.as_ref());
        let is_member = |folder: &str| {
            members.is_none()
                || all
                    .workspace_of(folder)
                    .is_some_and(|(_, it)| workspace.is_some_and(|own| std::ptr::eq(own, it)))
        };
        let fits = |folder: &&String| match source {
            Source::Workspace => is_member(folder),
            Source::Unstated => {
                is_member(folder) && requirement.admits(all.manifests.by_folder[*folder].version.as_deref())
            }
            Source::Folder(_) | Source::Written { .. } | Source::Elsewhere => false,
        };
        match (source, &namesakes.iter().filter(fits).collect::<Vec<_>>()[..]) {
            (Source::Folder(folder), _) => return Some(folder),
            (_, [only]) => return Some(only),
            (Source::Workspace, _) => {}
            _ if let [only] = all.in_other_roots(dependent, namesakes)[..] => return Some(only),
            _ => self.add_library(name),
        }
        for namesake in namesakes {
            let roots = self.roots(namesake);
            self.environment.doubtful.extend(roots);
        }
        None
    }

    fn add_library(&mut self, name: &str) {
        self.environment.libraries.extend(known_modules(name));
        self.environment.likely_libraries.extend(likely_modules(name));
    }

    /// A project's source roots. Unless it says otherwise, build tools look in `src`, or else in its own folder.
    fn roots(&self, folder: &str) -> Vec<SourceRoot> {
        match self.all.manifests.by_folder.get(folder) {
            Some(manifest) if !manifest.source_roots.is_empty() => manifest.source_roots.clone(),
            _ => {
                let is_root = |it: &String| self.layout.is_plain(it);
                vec![SourceRoot::at(paths::join(folder, "src").filter(is_root).unwrap_or(folder.to_owned()))]
            }
        }
    }
}
