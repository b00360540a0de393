//! Tools such as Nuxt import a project's exports wherever their names are used.
//!
//! Which exports they take is up to their configs, of which only [Nuxt's](nuxt) are read. The rest is no proof.
//! An unbound name may mean any top-level symbol of that name anyway. This adds the exports that go by another
//! name than their symbol's.

mod component_names;
pub(super) mod nuxt;

use crowfly_facts::{DEFAULT_EXPORT, KeyKind, Kind};
use crowfly_resolve::semantics::Evaluator;
use crowfly_resolve::{FileId, Project, Symbol};
use rustc_hash::FxHashMap;

use super::components::{Framework, camel_case};
use super::is_source;
use super::manifests::Manifests;
use crate::paths;

/// The package whose files are those that a name may be imported from automatically.
pub(super) const AUTOMATIC: &str = ":automatic";

const TOOLS: [&str; 7] = ["nuxt", "nuxt3", "nitro", "nitropack", "unimport", "unplugin-auto-import", "wxt"];
/// Where they look unless they are told otherwise.
const FOLDERS: [&str; 4] = ["composables", "hooks", "stores", "utils"];

/// The files that such a tool may scan, by the names that it would give their exports.
#[derive(Default)]
pub(super) struct AutomaticImports {
    exporters: FxHashMap<String, Vec<FileId>>,
    /// The name of each file's default export.
    default_names: FxHashMap<FileId, String>,
}

impl AutomaticImports {
    pub(super) fn scan(project: &dyn Project, manifests: &Manifests) -> Self {
        let mut found = Self::default();
        for file in project.files_under("") {
            let path = project.path(file);
            let is_scanned = is_source(path)
                && Framework::of(path).is_none()
                && path.split('/').any(|part| FOLDERS.contains(&part))
                && are_added_to(manifests, path);
            if !is_scanned {
                continue;
            }
            let facts = project.facts(file);
            for &id in facts.definitions_in(facts.exports) {
                let name = match &facts[facts[id].name] {
                    DEFAULT_EXPORT => found.default_names.entry(file).or_insert_with(|| default_name(path)),
                    name => name,
                };
                found.exporters.entry(name.to_owned()).or_default().push(file);
            }
        }
        found
    }

    pub(super) fn exporters(&self, name: &str) -> &[FileId] {
        self.exporters.get(name).map_or(&[], Vec::as_slice)
    }

    /// The names under which a symbol called `name` may be imported as its file's default export.
    pub(super) fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let definers = project.files_with_key(KeyKind::Defines, name);
        definers.iter().filter_map(|file| self.default_names.get(file)).cloned().collect()
    }

    /// Whether an export of the project may take this name, and so hide a global.
    pub(super) fn may_provide(&self, project: &dyn Project, name: &str) -> bool {
        let is_exporter = |&file: &FileId| {
            let is_ours = project.source_root(file).is_workspace() && is_source(project.path(file));
            is_ours && {
                let facts = project.facts(file);
                facts
                    .named(name)
                    .iter()
                    .any(|&id| facts[id].scope == facts.exports && facts[id].kind == Kind::Alias)
            }
        };
        self.exporters.contains_key(name)
            || project.files_with_key(KeyKind::Defines, name).iter().any(is_exporter)
    }
}

/// Whether a tool may add imports to the file at `path`.
pub(super) fn are_added_to(manifests: &Manifests, path: &str) -> bool {
    manifests.packages.depends_on(path, &TOOLS) || manifests.nuxt.around(path).next().is_some()
}

/// The symbols that a tool may import into the file `from` under `name`.
pub(super) fn candidates<'p>(cx: &Evaluator<'_, 'p>, from: FileId, name: &'p str) -> Vec<Symbol> {
    let files = cx.project.rules(from).map(|rules| rules.package_files(cx.project, from, AUTOMATIC, name));
    let export = |file| cx.own_export(file, name).or_else(|| cx.own_export(file, DEFAULT_EXPORT));
    let exports: Vec<_> = files.into_iter().flatten().filter_map(export).collect();
    exports.iter().flat_map(|it| it.places()).filter(|&it| cx.is_ours(it)).collect()
}

/// `useBasket` for `use-basket.ts` and for `useBasket/index.ts`.
fn default_name(path: &str) -> String {
    let name = paths::file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem = if stem == "index" { paths::file_name(paths::folder(path)) } else { stem };
    camel_case(&stem.replace(['.', '_'], "-"))
}
