//! The names that Nuxt imports by itself, worked out as it does when it generates `.nuxt`.

use crowfly_facts::{DEFAULT_EXPORT, KeyKind, Namespaces};
use crowfly_resolve::semantics::{Evaluator, Meaning, Type};
use crowfly_resolve::{Evidence, FileId, Module, Project};
use rustc_hash::FxHashMap;

use super::component_names::name_in;
use super::default_name;
use crate::path_set::PathSet;
use crate::paths;
use crate::typescript::components::{Framework, kebab_case};
use crate::typescript::manifests::{Layer, Nuxt, NuxtApps};
use crate::typescript::rules::NodeRules;
use crate::typescript::{globals, is_declaration_file, is_source};

const LAZY: &str = "Lazy";

/// One of Nuxt's virtual modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::typescript) enum Registry {
    Imports,
    Components,
}

impl Registry {
    pub(in crate::typescript) fn specifier(self) -> &'static str {
        match self {
            Self::Imports => "#imports",
            Self::Components => "#components",
        }
    }

    pub(in crate::typescript) fn named(specifier: &str) -> Option<Self> {
        [Self::Imports, Self::Components].into_iter().find(|it| it.specifier() == specifier)
    }
}

/// The names of each application, in the order of [`NuxtApps::all`].
pub(in crate::typescript) struct NuxtNames(Vec<Vec<LayerNames>>);

struct LayerNames {
    app: Exports,
    server: Exports,
    shared: Exports,
    components: FxHashMap<String, Vec<FileId>>,
}

/// Some scanned files.
#[derive(Default)]
struct Exports {
    named: FxHashMap<String, Vec<FileId>>,
    /// By the name that the file gives its default export.
    defaults: FxHashMap<String, Vec<FileId>>,
    /// Those with an `export *`, which may have any name.
    barrels: Vec<FileId>,
}

impl NuxtNames {
    pub(in crate::typescript) fn scan(project: &dyn Project, apps: &NuxtApps) -> Self {
        let of_app = |app: &Nuxt| {
            let is_scanned = !app.layers[0].is_unscanned;
            app.layers
                .iter()
                .map(|it| LayerNames::scan(project, it, is_scanned && !it.is_unscanned))
                .collect()
        };
        Self(apps.all.iter().map(of_app).collect())
    }

    /// The names that Nuxt gives the default exports whose symbols are called `name`.
    pub(in crate::typescript) fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let mut found = Vec::new();
        for layer in self.0.iter().flatten() {
            let definers = project.files_with_key(KeyKind::Defines, name);
            let is_own = |&(_, files): &(&String, &Vec<FileId>)| {
                files
                    .iter()
                    .any(|file| definers.binary_search(file).is_ok() && is_default(project, *file, name))
            };
            let tags = layer
                .components
                .iter()
                .filter(is_own)
                .flat_map(|it| [it.0.clone(), format!("{LAZY}{}", it.0)]);
            found.extend(tags.flat_map(|it| [kebab_case(&it), it]));
            let defaults = [&layer.app, &layer.server, &layer.shared].into_iter().flat_map(|it| &it.defaults);
            found.extend(defaults.filter(is_own).map(|it| it.0.clone()));
        }
        found.sort_unstable();
        found
    }
}

fn is_default(project: &dyn Project, file: FileId, name: &str) -> bool {
    let facts = project.facts(file);
    let mut defaults = facts.named(DEFAULT_EXPORT).iter().filter_map(|&it| facts.last_name(facts[it].value?));
    name == DEFAULT_EXPORT || defaults.any(|it| facts[it] == *name)
}

impl LayerNames {
    fn scan(project: &dyn Project, layer: &Layer, is_scanned: bool) -> Self {
        let exports = |base: &str, usual: &[&str], more: &[String]| {
            let usual = usual.iter().filter_map(|it| paths::join(base, it));
            let places = usual.chain(more.iter().cloned()).filter(|_| is_scanned);
            Exports::scan(project, &places.collect::<Vec<_>>())
        };
        Self {
            app: exports(&layer.source, &["composables", "utils"], &layer.import_folders),
            server: exports(&server_folder(project, layer), &["utils/**"], &layer.server_import_folders),
            shared: exports(&layer.folder, &["shared/utils", "shared/types"], &[]),
            components: components(project, layer),
        }
    }
}

/// Nuxt 3 has it in the source folder.
fn server_folder(project: &dyn Project, layer: &Layer) -> String {
    let [old, new] = [&layer.source, &layer.folder].map(|it| paths::join(it, "server").unwrap_or_default());
    if project.files_under(&format!("{old}/")).is_empty() { new } else { old }
}

impl Exports {
    /// A folder is scanned at its top level only.
    fn scan(project: &dyn Project, places: &[String]) -> Self {
        let globs: Vec<String> = places.iter().flat_map(|it| [it.clone(), format!("{it}/*")]).collect();
        let scanned = PathSet::new(&globs, &[]);
        let starts = places.iter().filter_map(|it| it.split(['*', '{', '?']).next());
        let mut files: Vec<FileId> = starts.flat_map(|it| project.files_under(it)).collect();
        files.sort_unstable();
        files.dedup();
        let mut found = Self::default();
        for file in files {
            let path = project.path(file);
            if is_source(path) && Framework::of(path).is_none() && scanned.contains(path) {
                found.add(project, file);
            }
        }
        found
    }

    fn add(&mut self, project: &dyn Project, file: FileId) {
        let facts = project.facts(file);
        for &id in facts.definitions_in(facts.exports) {
            match &facts[facts[id].name] {
                DEFAULT_EXPORT => {
                    self.defaults.entry(default_name(project.path(file))).or_default().push(file)
                }
                name => self.named.entry(name.to_owned()).or_default().push(file),
            }
        }
        self.barrels.extend(facts.globs_of(facts.exports).next().map(|_| file));
    }

    /// The files that may provide a name, each with the name of its export.
    fn providers<'n>(&self, name: &'n str) -> impl Iterator<Item = (FileId, &'n str)> {
        let named =
            self.named.get(name).into_iter().flatten().chain(&self.barrels).map(move |&it| (it, name));
        named.chain(self.defaults.get(name).into_iter().flatten().map(|&it| (it, DEFAULT_EXPORT)))
    }
}

/// A file belongs to the first folder that has it.
fn components(project: &dyn Project, layer: &Layer) -> FxHashMap<String, Vec<FileId>> {
    let mut found: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
    for (position, folder) in layer.components.iter().enumerate() {
        let prefix = format!("{}/", folder.path);
        for file in project.files_under(&prefix) {
            let path = project.path(file);
            let is_taken = layer.components[..position].iter().any(|it| paths::is_under(path, &it.path));
            let is_ignored =
                [".stories.", ".spec.", ".test."].iter().any(|it| paths::file_name(path).contains(it));
            if is_source(path) && !is_declaration_file(path) && !is_taken && !is_ignored {
                found.entry(name_in(folder, &path[prefix.len()..])).or_default().push(file);
            }
        }
    }
    found
}

/// What Nuxt imports into the file `from` under `name`. It is proven if there is one such symbol.
pub(in crate::typescript) fn lookup<'p>(
    cx: &Evaluator<'_, 'p>,
    rules: &NodeRules,
    from: FileId,
    registry: Registry,
    name: &'p str,
    namespaces: Namespaces,
) -> Option<Meaning<'p>> {
    let (apps, path) = (&rules.manifests(cx.project).nuxt, cx.project.path(from));
    if apps.all.is_empty() || !cx.project.source_root(from).is_workspace() {
        return None;
    }
    let export =
        |(file, name)| cx.member(&Type::Module(Module::File(file), file), name, namespaces).if_found();
    let in_app = |position: usize| {
        let (app, layers) = (&apps.all[position], &rules.nuxt_names(cx.project).0[position]);
        let is_server = app.layers.iter().any(|it| paths::is_under(path, &server_folder(cx.project, it)));
        // Scripts and service workers are not built by Nuxt, so a global is the platform's there.
        let is_built = is_server || app.layers.iter().any(|it| paths::is_under(path, &it.source));
        if !is_built && globals::is_provided(rules.manifests(cx.project), path, name) {
            return None;
        }
        layers.iter().find_map(|layer| {
            let mut providers = layer.providers(registry, is_server, name);
            providers.retain(|it| {
                registry == Registry::Components || is_listed_source(app, name, cx.project.path(it.0))
            });
            providers.into_iter().filter_map(export).collect::<Meaning>().if_any()
        })
    };
    let found = apps.positions_around(path).into_iter().filter_map(in_app).collect::<Meaning>().if_any()?;
    let is_one = found.defined().all(|it| found.first().is_some_and(|first| first.file == it.symbol().file));
    Some(if is_one { found } else { cx.unproven(found, Evidence::Guessed) })
}

impl LayerNames {
    fn providers<'n>(&self, registry: Registry, is_server: bool, name: &'n str) -> Vec<(FileId, &'n str)> {
        if registry == Registry::Components {
            let files = self.components.get(name).or_else(|| self.components.get(name.strip_prefix(LAZY)?));
            return files.into_iter().flatten().map(|&it| (it, DEFAULT_EXPORT)).collect();
        }
        let own = if is_server { &self.server } else { &self.app };
        own.providers(name).chain(self.shared.providers(name)).collect()
    }
}

/// Whether a file may provide a name, given what the configs list under `imports.imports`.
fn is_listed_source(app: &Nuxt, name: &str, path: &str) -> bool {
    let mut listed = app.layers.iter().flat_map(|it| &it.listed_imports).filter(|it| it.0 == name);
    listed.all(|(_, module)| module.as_ref().is_some_and(|it| path.starts_with(it)))
}
