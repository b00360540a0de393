//! From import paths to folders, as the `go` command finds them: <https://go.dev/ref/mod>.
//!
//! A file is built with its **main modules**: the one around it and, if the nearest `go.work` uses that,
//! the others that it uses. Only their `replace` directives count, and those of `go.work` come first.

use std::collections::BTreeSet;

use crowfly_facts::KeyKind;
use crowfly_resolve::installed::{Installation, Installer, Package};
use crowfly_resolve::{Imported, Module, Project, UnreadManifest};
use rustc_hash::FxHashMap;

use super::installed::{Download, package_in};
use super::manifest::{Manifest, Replacement};
use crate::words::lists;
use crate::{files, paths};

/// The first elements of the standard library's import paths, and cgo's.
const STANDARD_LIBRARY: &str = "C archive bufio builtin bytes cmp compress container context crypto database \
    debug embed encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path \
    plugin reflect regexp runtime simd slices sort strconv strings structs sync syscall testing text time unicode \
    unique unsafe uuid weak";

/// The modules and packages of one state of a project.
#[derive(Default)]
pub(super) struct Modules {
    /// Each `go.mod` by its folder; none if it could not be read.
    manifests: FxHashMap<String, Option<Manifest>>,
    /// The folders of the modules that declare each path.
    declarers: FxHashMap<String, Vec<String>>,
    builds: Vec<Build>,
    /// The position of each module's build, by its folder.
    build_of: FxHashMap<String, usize>,
    /// The name of the package that importing each folder gives.
    packages: FxHashMap<String, String>,
    pub(super) unread: Vec<UnreadManifest>,
}

/// What some main modules are built with.
#[derive(Default)]
struct Build {
    /// The folder of its `go.work` or `go.mod`, which `vendor` is in.
    folder: String,
    /// By module path.
    sources: FxHashMap<String, Source>,
}

/// Where a module's code comes from.
enum Source {
    /// One of these. There are several where manifests conflict.
    Folders(Vec<String>),
    /// The module cache, or `vendor`.
    Download(Download),
    /// A folder outside the workspace, or one that only some machine's absolute path names.
    Elsewhere,
}

impl Modules {
    pub(super) fn read(project: &dyn Project) -> Self {
        let mut modules = Self { packages: packages(project), ..Self::default() };
        let files = files::named(project, "go.mod");
        for path in files.iter().map(|&file| project.path(file)) {
            let manifest = modules.parse(path, &project.manifest(path).unwrap_or_default());
            if let Some(module) = manifest.as_ref().map(|it| it.module.clone()) {
                modules.declarers.entry(module).or_default().push(paths::folder(path).to_owned());
            }
            modules.manifests.insert(paths::folder(path).to_owned(), manifest);
        }
        let mut workspaces = FxHashMap::default();
        for path in files.iter().map(|&file| project.path(file)) {
            // Git often ignores `go.work`.
            let nearest = paths::ancestors(path).find_map(|folder| {
                workspaces.entry(folder).or_insert_with(|| modules.add_workspace(project, folder)).clone()
            });
            let folder = paths::folder(path);
            let build = match &nearest {
                Some(Workspace::Read { members, build }) if members.iter().any(|it| it == folder) => *build,
                _ => modules.add_build(project, folder, &[folder.to_owned()], &[]),
            };
            // It may replace any other module.
            if let Some(Workspace::Unread) = nearest {
                modules.builds[build]
                    .sources
                    .retain(|_, it| matches!(it, Source::Folders(all) if all == &[folder]));
            }
            modules.build_of.insert(folder.to_owned(), build);
        }
        modules
    }

    fn parse(&mut self, path: &str, text: &str) -> Option<Manifest> {
        let parsed = Manifest::parse(text).and_then(|it| match paths::file_name(path) {
            "go.mod" if it.module.is_empty() => Err("names no module".to_owned()),
            _ => Ok(it),
        });
        parsed.map_err(|reason| self.unread.push(UnreadManifest { path: path.to_owned(), reason })).ok()
    }

    fn add_workspace(&mut self, project: &dyn Project, folder: &str) -> Option<Workspace> {
        let path = paths::join(folder, "go.work")?;
        let Some(manifest) = self.parse(&path, &project.manifest(&path)?) else {
            return Some(Workspace::Unread);
        };
        let members: Vec<String> =
            manifest.uses.iter().filter_map(|it| local_folder(project, folder, it)).collect();
        Some(Workspace::Read {
            build: self.add_build(project, folder, &members, &manifest.replacements),
            members,
        })
    }

    fn add_build(
        &mut self,
        project: &dyn Project,
        folder: &str,
        members: &[String],
        overrides: &[Replacement],
    ) -> usize {
        let mains = || members.iter().filter_map(|it| Some((it, self.manifests.get(it)?.as_ref()?)));
        let mut required = FxHashMap::<&str, Vec<&str>>::default();
        for requirement in mains().flat_map(|(_, it)| &it.requirements) {
            required.entry(&requirement.module).or_default().push(&requirement.version);
        }
        // Minimal version selection takes the highest that is required.
        let downloads = required.iter().filter_map(|(&module, versions)| {
            let version =
                versions.iter().max_by_key(|it| semver::Version::parse(it.trim_start_matches('v')).ok())?;
            Some((
                module.to_owned(),
                Source::Download(Download { module: module.to_owned(), version: (*version).to_owned() }),
            ))
        });
        let mut sources: FxHashMap<String, Source> = downloads.collect();
        let mut replaced = FxHashMap::default();
        for (member, manifest) in mains() {
            for (module, source) in replaced_sources(project, member, &manifest.replacements, &required) {
                match (replaced.get_mut(&module), source) {
                    (Some(Source::Folders(known)), Source::Folders(more)) if *known != more => {
                        known.extend(more)
                    }
                    (Some(Source::Folders(_)), _) => {}
                    (_, source) => _ = replaced.insert(module, source),
                }
            }
        }
        sources.extend(replaced);
        sources.extend(replaced_sources(project, folder, overrides, &required));
        sources
            .extend(mains().map(|(member, it)| (it.module.clone(), Source::Folders(vec![member.clone()]))));
        self.builds.push(Build { folder: folder.to_owned(), sources });
        self.builds.len() - 1
    }

    /// The package that the file at `from` imports as `specifier`.
    pub(super) fn find(&self, project: &dyn Project, from: &str, specifier: &str) -> Imported {
        if specifier.starts_with('.') {
            return Imported::one_of(self.package(paths::folder(from), specifier));
        }
        let build = match self.origin(project, from) {
            Some((build, _)) => Some(build),
            None => self.module_around(paths::folder(from)).map(|it| &self.builds[self.build_of[it]]),
        };
        if let Some(found) = build.and_then(|it| self.in_build(project, it, specifier)) {
            return found;
        }
        if let Some(package) = self.in_gopath(from, specifier) {
            return Imported::Module(package);
        }
        let first = specifier.split('/').next().unwrap_or_default();
        if lists(STANDARD_LIBRARY, first) {
            return Imported::External;
        }
        Imported::perhaps(self.declared(specifier))
    }

    /// The module with the longest path that has the package. None if no module's path fits.
    fn in_build(&self, project: &dyn Project, build: &Build, specifier: &str) -> Option<Imported> {
        let mut otherwise = None;
        for module in paths::prefixes(specifier) {
            let Some(source) = build.sources.get(module) else { continue };
            let rest = &specifier[module.len()..];
            // What is downloaded may be a release of one of the project's modules.
            let copies = match source {
                Source::Folders(folders) => {
                    let found: Vec<Module> =
                        folders.iter().filter_map(|it| self.in_module(it, rest)).collect();
                    match found[..] {
                        [] => otherwise = otherwise.or(Some(Imported::perhaps(self.declared(specifier)))),
                        [_] if folders.len() == 1 => return Some(Imported::one_of(found)),
                        _ => return Some(Imported::perhaps(found)),
                    }
                    continue;
                }
                Source::Download(origin) => self.declared(&[&origin.module, rest].concat()),
                Source::Elsewhere => self.declared(specifier),
            };
            let is_elsewhere = |it: &Module| {
                let Module::Package(key) = it else { return false };
                let folder = super::split_package_key(key).unwrap_or_default().0;
                files::root_of(project, folder) != files::root_of(project, &build.folder)
            };
            match &copies[..] {
                [] => {}
                // Another root stands in for any version.
                [only] if is_elsewhere(only) => return Some(Imported::one_of(copies)),
                _ => return Some(Imported::perhaps(copies)),
            }
            let vendored = format!("vendor/{specifier}");
            let installed = || {
                let cached = || match source {
                    Source::Download(it) => paths::join(&it.cached(project.installed())?, rest),
                    _ => None,
                };
                let in_folder = |folder: Option<String>| package_in(project.installed(), &folder?);
                in_folder(paths::join(&build.folder, &vendored)).or_else(|| in_folder(cached()))
            };
            if otherwise.as_ref().is_none_or(|it| *it == Imported::External) {
                let found = self.package(&build.folder, &vendored).or_else(installed);
                otherwise = Some(found.map_or(Imported::External, Imported::Module));
            }
        }
        otherwise
    }

    /// Whether a folder is one of the workspace's packages, rather than an installed one.
    pub(super) fn is_own(&self, folder: &str) -> bool {
        self.packages.contains_key(folder)
    }

    /// The module that an installed file belongs to, and the first build that has it.
    fn origin(&self, project: &dyn Project, path: &str) -> Option<(&Build, &Download)> {
        if self.is_own(paths::folder(path)) {
            return None;
        }
        let cache =
            project.installed().folders(Installer::Go).into_iter().find(|it| paths::is_under(path, it));
        self.builds.iter().find_map(|build| {
            let download = |module: &str| match build.sources.get(module)? {
                Source::Download(download) => Some(download),
                _ => None,
            };
            if cache.is_none() {
                let inner = path.strip_prefix(&paths::join(&build.folder, "vendor")?)?.strip_prefix('/')?;
                return Some((build, paths::ancestors(inner).find_map(download)?));
            }
            let top = paths::ancestors(path).find(|it| paths::file_name(it).contains('@'))?;
            let is_it = |it: &&Download| {
                top.ends_with(&it.version) && it.cached(project.installed()).as_deref() == Some(top)
            };
            Some((build, build.sources.keys().filter_map(|it| download(it)).find(is_it)?))
        })
    }

    pub(super) fn package_of(&self, project: &dyn Project, path: &str) -> Option<Package> {
        let (_, Download { module, version }) = self.origin(project, path)?;
        Some(Package { name: module.clone(), version: Some(version.clone()) })
    }

    pub(super) fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        let (installed, mut found) = (project.installed(), Vec::new());
        let mut cached = BTreeSet::new();
        for build in &self.builds {
            let vendor = paths::join(&build.folder, "vendor").unwrap_or_default();
            if let Some(list) = installed.text(&format!("{vendor}/modules.txt")) {
                let packages = list.lines().filter(|it| it.starts_with("# ")).count();
                found.push(Installation { folder: vendor, kind: "vendored Go modules", packages });
                continue;
            }
            cached.extend(build.sources.values().filter_map(|source| match source {
                Source::Download(download) => download.cached(installed),
                _ => None,
            }));
        }
        let caches = installed.folders(Installer::Go).into_iter().filter(|_| !cached.is_empty());
        found.extend(caches.map(|folder| Installation {
            folder,
            kind: "Go module cache",
            packages: cached.len(),
        }));
        found
    }

    /// The search from before modules, by which the standard library is still built.
    fn in_gopath(&self, from: &str, specifier: &str) -> Option<Module> {
        let manifest = self.module_around(paths::folder(from)).map(|it| &self.manifests[it]);
        if manifest.is_some_and(|it| it.as_ref().is_none_or(|it| !matches!(&*it.module, "std" | "cmd"))) {
            return None;
        }
        paths::ancestors(from).find_map(|folder| {
            let vendored = self.package(folder, &format!("vendor/{specifier}"));
            vendored.or_else(|| self.package(folder, specifier).filter(|_| paths::file_name(folder) == "src"))
        })
    }

    /// The packages that have this import path by their own `go.mod`, whether a build uses them or not.
    fn declared(&self, specifier: &str) -> Vec<Module> {
        let in_declarers = |module: &str| {
            let (folders, rest) = (self.declarers.get(module), &specifier[module.len()..]);
            folders.into_iter().flatten().filter_map(move |it| self.in_module(it, rest))
        };
        paths::prefixes(specifier).flat_map(in_declarers).collect()
    }

    /// A module leaves out the modules within it.
    fn in_module(&self, folder: &str, relative: &str) -> Option<Module> {
        let owner = self.module_around(&paths::join(folder, relative)?).map(str::len);
        if owner > Some(folder.len()) { None } else { self.package(folder, relative) }
    }

    fn module_around<'a>(&self, folder: &'a str) -> Option<&'a str> {
        paths::prefixes(folder).find(|&it| self.manifests.contains_key(it))
    }

    fn package(&self, folder: &str, relative: &str) -> Option<Module> {
        let folder = paths::join(folder, relative)?;
        Some(Module::Package(super::package_key(&folder, self.packages.get(&folder)?).into()))
    }
}

/// One `go.work`.
#[derive(Clone)]
enum Workspace {
    Read {
        /// The folders that it uses.
        members: Vec<String>,
        build: usize,
    },
    Unread,
}

/// What the replacements of the manifest in `folder` make of modules that are `required` in some versions.
fn replaced_sources(
    project: &dyn Project,
    folder: &str,
    replacements: &[Replacement],
    required: &FxHashMap<&str, Vec<&str>>,
) -> FxHashMap<String, Source> {
    let applies = |it: &&Replacement| match (&it.version, required.get(&*it.module)) {
        (Some(version), Some(versions)) => versions.contains(&&**version),
        _ => true,
    };
    let source = |it: &Replacement| match &it.target_version {
        Some(version) => Source::Download(Download { module: it.target.clone(), version: version.clone() }),
        None => local_folder(project, folder, &it.target)
            .map_or(Source::Elsewhere, |it| Source::Folders(vec![it])),
    };
    // The replacement of one version overrides that of all.
    let mut applying: Vec<&Replacement> = replacements.iter().filter(applies).collect();
    applying.sort_by_key(|it| it.version.is_some());
    applying.into_iter().map(|it| (it.module.clone(), source(it))).collect()
}

fn local_folder(project: &dyn Project, base: &str, written: &str) -> Option<String> {
    let written = written.replace('\\', "/");
    if written.starts_with('/') || written.contains(':') {
        None
    } else {
        files::reach(project, base, &written)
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
