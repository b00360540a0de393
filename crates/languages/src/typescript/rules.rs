//! Where import specifiers lead, as Node, the TypeScript compiler and bundlers agree.

use std::sync::{Arc, OnceLock};

use crowfly_facts::{Anchor, KeyKind, Kind, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, PRELUDE_ROOT, Project, Rules};
use rustc_hash::FxHashMap;

use super::components::{Framework, kebab_case};
use super::manifests::{Config, Package, split_package};
use super::semantics::TypeScriptSemantics;
use super::{DIALECT, EVENTS_PRELUDE, FAMILY, GLOBALS, is_declaration_file, is_javascript};
use crate::paths;

const TYPESCRIPT_FIRST: [&str; 11] =
    [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.mts", ".d.cts"];
const JAVASCRIPT_FIRST: [&str; 11] =
    [".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".d.mts", ".d.cts"];
/// Folders that compilers write to, and that they sort their output into.
const OUTPUT_FOLDERS: [&str; 12] =
    ["dist", "build", "lib", "out", "esm", "es", "cjs", "commonjs", "mjs", "umd", "types", "typings"];
const SOURCE_FOLDERS: [&str; 4] = ["src", "source", "lib", ""];
/// A package in such a folder only pretends to be the one that it is named after.
const FIXTURE_FOLDERS: [&str; 6] = ["fixtures", "__fixtures__", "__mocks__", "test", "tests", "__tests__"];

#[derive(Default)]
pub(super) struct NodeRules {
    workspace: OnceLock<Workspace>,
    has_vue: OnceLock<bool>,
}

/// Every manifest of the project.
#[derive(Default)]
struct Workspace {
    packages: FxHashMap<String, Package>,
    folders_by_name: FxHashMap<String, Vec<String>>,
    /// By path.
    configs: FxHashMap<String, Config>,
}

/// One import being followed.
struct Search<'p> {
    project: &'p dyn Project,
    workspace: &'p Workspace,
    from: &'p str,
}

impl Rules for NodeRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(TypeScriptSemantics)
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        match specifier.anchor {
            Anchor::Implicit => Imported::Module(Module::Package(Arc::from(GLOBALS))),
            Anchor::Outside => Imported::External,
            _ => Search { project, workspace: self.workspace(project), from: project.path(from) }
                .follow(specifier),
        }
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }

    /// A Vue template may write `PriceTag` as `price-tag`, and `Price` as `price`.
    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let is_vue = |&file: &FileId| Framework::of(project.path(file)) == Some(Framework::Vue);
        let has_vue = *self.has_vue.get_or_init(|| project.files_under("").iter().any(is_vue));
        Vec::from_iter(has_vue.then(|| kebab_case(name)))
    }

    /// A script's globals reach the files of its package. The prelude's reach all.
    fn package_files(&self, project: &dyn Project, from: FileId, _package: &str, name: &str) -> Vec<FileId> {
        let preludes =
            DIALECT.builtins.iter().filter_map(|path| project.file(&format!("{PRELUDE_ROOT}{path}")));
        let scripts = project.files_with_key(KeyKind::Package, GLOBALS);
        let definers = project.files_with_key(KeyKind::Defines, name);
        let reaches = |&file: &FileId| {
            let package = self.workspace(project).packages_around(project.path(file)).next();
            let is_near = package
                .is_none_or(|it| paths::ancestors(project.path(from)).any(|folder| folder == it.folder));
            project.source_root(file).is_workspace()
                && project.source_root(from).is_workspace()
                && (is_near || is_declaration_file(project.path(file)))
        };
        let own = definers.iter().copied().filter(|file| scripts.binary_search(file).is_ok()).filter(reaches);
        preludes.chain(own).filter(|&file| declares_global(project, file, name)).collect()
    }
}

impl NodeRules {
    fn workspace(&self, project: &dyn Project) -> &Workspace {
        self.workspace.get_or_init(|| Workspace::read(project))
    }
}

/// A module's ordinary exports are aliases, so anything else among them is from `declare global`.
fn declares_global(project: &dyn Project, file: FileId, name: &str) -> bool {
    let facts = project.facts(file);
    facts.named(name).iter().any(|&id| facts[id].scope == facts.exports && facts[id].kind != Kind::Alias)
}

impl Workspace {
    fn read(project: &dyn Project) -> Self {
        let mut workspace = Self::default();
        for file in paths::files_named(project, "package.json") {
            let Some(package) = Package::read(project, project.path(file)) else { continue };
            if let Some(name) = package.name() {
                workspace.folders_by_name.entry(name.to_owned()).or_default().push(package.folder.clone());
            }
            workspace.packages.insert(package.folder.clone(), package);
        }
        let package_folder = |name: &str| workspace.folders_by_name.get(name)?.first().cloned();
        let is_config = |path: &&str| {
            let name = paths::file_name(path);
            name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
        };
        let configs = project.files_under("").into_iter().map(|file| project.path(file)).filter(is_config);
        workspace.configs =
            configs.map(|path| (path.to_owned(), Config::read(project, path, &package_folder))).collect();
        workspace
    }

    fn packages_around<'w>(&'w self, path: &'w str) -> impl Iterator<Item = &'w Package> {
        paths::ancestors(path).filter_map(|folder| self.packages.get(folder))
    }

    fn config_in(&self, folder: &str) -> Option<&Config> {
        let names = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];
        names.iter().find_map(|name| self.configs.get(&paths::join(folder, name)?))
    }
}

impl Search<'_> {
    fn follow(&self, Specifier { anchor, path }: Specifier<'_>) -> Imported {
        // Bundlers allow a query after the path.
        let path = path.split_once('?').map_or(path, |(path, _)| path);
        let found = match anchor {
            Anchor::Root => self.module_at(path).or_else(|| self.source_of(path)),
            _ if self.from.starts_with(PRELUDE_ROOT) => prelude_for(self.project, path),
            _ => self.bare(path),
        };
        match found {
            Some(file) => Imported::Module(Module::File(file)),
            None if self.may_be_ours(anchor.at(path)) => Imported::Unknown,
            None if anchor == Anchor::Root => Imported::External,
            None => self.ambient(path).unwrap_or(Imported::External),
        }
    }

    fn bare(&self, specifier: &str) -> Option<FileId> {
        let configured = self.configured(specifier);
        configured
            .or_else(|| self.private_import(specifier))
            .or_else(|| self.svelte_library(specifier))
            .or_else(|| {
                let (name, subpath) = split_package(specifier);
                self.entry_point(self.package_named(name)?, &subpath)
            })
            .or_else(|| prelude_for(self.project, specifier))
    }

    /// A package that a script describes with `declare module`. Among several in one file, it has no
    /// exports of its own to point at.
    fn ambient(&self, specifier: &str) -> Option<Imported> {
        self.project.files_with_key(KeyKind::Defines, specifier).iter().find_map(|&file| {
            let facts = self.project.facts(file);
            let mut named = facts.named(specifier).iter().map(|&id| &facts[id]);
            let module = named.find(|it| it.kind == Kind::Module && it.namespaces.is_empty())?;
            if module.members == Some(facts.exports) {
                return Some(Imported::Module(Module::File(file)));
            }
            (module.scope == facts.exports).then_some(Imported::Unknown)
        })
    }

    /// Follows `paths` and `baseUrl`: those of the nearest config, then of the ones it references.
    fn configured(&self, specifier: &str) -> Option<FileId> {
        let in_folder = |folder| Some((folder, self.workspace.config_in(folder)?));
        paths::ancestors(self.from).filter_map(in_folder).find_map(|(folder, nearest)| {
            let referenced = nearest.references.iter().filter(|path| paths::folder(path) == folder);
            let referenced = referenced.filter_map(|path| self.workspace.configs.get(path));
            std::iter::once(nearest).chain(referenced).find_map(|config| {
                let from_base = config.base_url.as_ref().and_then(|base| paths::join(base, specifier));
                let mut places = config.aliased(specifier, folder).into_iter().chain(from_base);
                places.find_map(|path| self.module_at(&path).or_else(|| self.source_of(&path)))
            })
        })
    }

    /// SvelteKit writes this alias into a config that is generated and ignored.
    fn svelte_library(&self, specifier: &str) -> Option<FileId> {
        let rest = specifier.strip_prefix("$lib").filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        let package = self.workspace.packages_around(self.from).next()?;
        package.dependency("@sveltejs/kit")?;
        self.module_at(&paths::join(&package.folder, &format!("src/lib{rest}"))?)
    }

    fn private_import(&self, specifier: &str) -> Option<FileId> {
        let package =
            self.workspace.packages_around(self.from).next().filter(|_| specifier.starts_with('#'))?;
        self.first_target(package, &package.private_import(specifier))
    }

    /// The package of the project that a name means here.
    fn package_named(&self, name: &str) -> Option<&Package> {
        let mut around = self.workspace.packages_around(self.from);
        let dependent = around.find(|it| it.name() == Some(name) || it.dependency(name).is_some());
        let version = dependent.and_then(|package| package.dependency(name)).unwrap_or_default();
        let linked = ["file:", "link:", "portal:"].iter().find_map(|protocol| version.strip_prefix(protocol));
        if let Some(dependent) = dependent {
            match linked {
                Some(path) => return self.workspace.packages.get(&paths::join(&dependent.folder, path)?),
                None if version.is_empty() => return Some(dependent),
                None if version.starts_with("npm:") => return None,
                None => {}
            }
        }
        let is_real = |folder: &&String| !folder.split('/').any(|part| FIXTURE_FOLDERS.contains(&part));
        let folders = self.workspace.folders_by_name.get(name)?.iter();
        let folders = folders.filter(|folder| version.starts_with("workspace:") || is_real(folder));
        let nearest =
            folders.rev().max_by_key(|folder| paths::shared_depth(&format!("{folder}/"), self.from))?;
        self.workspace.packages.get(nearest)
    }

    fn entry_point(&self, package: &Package, subpath: &str) -> Option<FileId> {
        self.first_target(package, &package.entry_points(subpath))
    }

    /// Source is better than a declaration file, whichever the manifest lists first.
    fn first_target(&self, package: &Package, targets: &[String]) -> Option<FileId> {
        let places = targets.iter().filter_map(|target| paths::join(&package.folder, target));
        let files: Vec<FileId> = places
            .flat_map(|path| {
                [self.file_at(&path).or_else(|| self.index_in(&path)), self.source_in(package, &path)]
            })
            .flatten()
            .collect();
        let is_wanted = |file: &&FileId| {
            let path = self.project.path(**file);
            !is_declaration_file(path) && (is_javascript(self.from) || !is_javascript(path))
        };
        let is_typed = |file: &&FileId| !is_javascript(self.project.path(**file));
        files.iter().find(is_wanted).or_else(|| files.iter().find(is_typed)).or(files.first()).copied()
    }

    fn module_at(&self, path: &str) -> Option<FileId> {
        let folder = path.trim_end_matches('/');
        let as_file = if folder == path && !path.is_empty() { self.file_at(path) } else { None };
        as_file
            .or_else(|| self.entry_point(self.workspace.packages.get(folder)?, "."))
            .or_else(|| self.index_in(folder))
    }

    fn index_in(&self, folder: &str) -> Option<FileId> {
        self.file_at(&paths::join(folder, "index")?)
    }

    /// The source file at `path`, whose extension may be missing or be that of its compiled form.
    fn file_at(&self, path: &str) -> Option<FileId> {
        let endings = if is_javascript(self.from) { JAVASCRIPT_FIRST } else { TYPESCRIPT_FIRST };
        let stem = without_extension(path);
        let exact = self.project.file(path).filter(|_| stem != path || Framework::of(path).is_some());
        let typed_twins: &[&str] = match &path[stem.len()..] {
            _ if is_javascript(self.from) => &[],
            ".js" | ".jsx" => &[".ts", ".tsx", ".d.ts"],
            ".mjs" => &[".mts", ".d.mts"],
            ".cjs" => &[".cts", ".d.cts"],
            _ => &[],
        };
        let with_ending = |endings: &[&str]| {
            endings.iter().find_map(|ending| self.project.file(&format!("{stem}{ending}")))
        };
        with_ending(typed_twins)
            .or(exact)
            .or_else(|| with_ending(&endings))
            .or_else(|| with_ending(&[".vue"]))
    }

    /// The source of built output that is not in the tree.
    fn source_of(&self, path: &str) -> Option<FileId> {
        let package = self.workspace.packages_around(path).next()?;
        let inner = path[package.folder.len()..].trim_start_matches('/');
        self.source_in(package, path)
            .filter(|_| inner.split('/').next().is_some_and(|it| OUTPUT_FOLDERS.contains(&it)))
    }

    fn source_in(&self, package: &Package, built: &str) -> Option<FileId> {
        let at = |folder: &str, rest: &str| {
            let path = paths::join(folder, without_extension(rest))?;
            self.file_at(&path).or_else(|| self.index_in(&path))
        };
        let configured = self.workspace.config_in(&package.folder).and_then(|config| {
            let rest = built.strip_prefix(config.out_folder.as_deref()?)?.strip_prefix('/')?;
            at(config.root_folder.as_deref()?, rest)
        });
        let inner = built.strip_prefix(&package.folder)?.trim_start_matches('/');
        let mut rests = std::iter::successors(Some(inner), |rest| {
            let (first, rest) = rest.split_once('/').unwrap_or((rest, ""));
            OUTPUT_FOLDERS.contains(&first).then_some(rest)
        });
        configured.or_else(|| {
            rests.find_map(|rest| {
                SOURCE_FOLDERS.iter().find_map(|it| at(&paths::join(&package.folder, it)?, rest))
            })
        })
    }

    /// Whether a specifier that leads nowhere could still mean code of the project: a file that is
    /// missing or generated, or an alias that only a bundler's config knows.
    fn may_be_ours(&self, Specifier { anchor, path: specifier }: Specifier<'_>) -> bool {
        let extension = paths::file_name(specifier).rsplit_once('.').map(|(_, extension)| extension);
        if extension.is_some_and(|it| {
            ["json", "css", "scss", "less", "svg", "png", "jpg", "node", "wasm"].contains(&it)
        }) {
            return false;
        }
        let (name, _) = split_package(specifier);
        if anchor == Anchor::Root
            || specifier.starts_with(['~', '#', '$'])
            || specifier.starts_with("@/")
            || self.package_named(name).is_some()
        {
            return true;
        }
        if self.workspace.packages_around(self.from).any(|package| package.dependency(name).is_some()) {
            return false;
        }
        let unscoped = specifier.trim_start_matches('@');
        specifier.contains('/')
            && paths::ancestors(self.from)
                .any(|folder| paths::join(folder, unscoped).is_some_and(|it| self.module_at(&it).is_some()))
    }
}

/// The stub of one of Node's modules, or of a library's, which is named after its specifier.
fn prelude_for(project: &dyn Project, specifier: &str) -> Option<FileId> {
    let path = match specifier {
        "events" | "node:events" => format!("{PRELUDE_ROOT}{EVENTS_PRELUDE}"),
        _ => format!("{PRELUDE_ROOT}typescript/libraries/{specifier}.d.ts"),
    };
    project.file(&path)
}

fn without_extension(path: &str) -> &str {
    let extensions = || FAMILY.languages.iter().flat_map(|language| language.extensions);
    match path.rsplit_once('.') {
        // `./cart.svelte` may be `cart.svelte.ts`.
        _ if Framework::of(path).is_some() => path,
        Some((stem, _)) if is_declaration_file(path) => &stem[..stem.len() - ".d".len()],
        Some((stem, extension)) if extensions().any(|known| *known == extension) => stem,
        _ => path,
    }
}
