//! Nuxt's applications and layers: their aliases, and the folders that they import from by themselves.
//! The rules are those of "Directory Structure" and "Auto-imports" in Nuxt's documentation.

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, ObjectExpression, ObjectPropertyKind, Program, Statement};
use oxc_span::SourceType;

use super::code::{Constants, property};
use super::reader::Reader;
use super::workspaces::{Location, Packages};
use crate::paths;
use crate::typescript::modules::static_text;
use crate::typescript::parse::parse;

const CONFIGS: [&str; 4] = ["nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs", "nuxt.config.mts"];
/// In Nuxt 3, `app` has only these. With anything else in it, it is Nuxt 4's source folder.
const OLD_APP_FILES: [&str; 2] = ["router.options", "spa-loading-template"];

/// Every folder with a config.
pub(in crate::typescript) struct NuxtApps {
    pub(in crate::typescript) all: Vec<Nuxt>,
}

/// One application.
pub(in crate::typescript) struct Nuxt {
    /// Itself and the layers that it extends, in falling priority.
    pub(in crate::typescript) layers: Vec<Layer>,
}

/// What one config says. Its paths start at the root.
#[derive(Clone, Default)]
pub(in crate::typescript) struct Layer {
    pub(in crate::typescript) folder: String,
    pub(in crate::typescript) source: String,
    /// What it scans besides the usual folders: folders, files or globs.
    pub(in crate::typescript) import_folders: Vec<String>,
    pub(in crate::typescript) server_import_folders: Vec<String>,
    /// The names in `imports.imports`, each with the module that it comes from, if that is a path.
    pub(in crate::typescript) listed_imports: Vec<(String, Option<String>)>,
    pub(in crate::typescript) components: Vec<ComponentFolder>,
    /// Whether it turns the scan for imports off, or cannot be read well enough to say what is scanned.
    pub(in crate::typescript) is_unscanned: bool,
    /// A target is none if it is computed.
    aliases: Vec<(String, Option<String>)>,
    extends: Vec<String>,
}

#[derive(Clone)]
pub(in crate::typescript) struct ComponentFolder {
    pub(in crate::typescript) path: String,
    pub(in crate::typescript) prefix: String,
    /// Whether the folders within it are part of a name.
    pub(in crate::typescript) has_path_prefix: bool,
}

impl NuxtApps {
    pub(super) fn read(reader: &mut Reader<'_>, packages: &Packages) -> Self {
        let configs = reader.indexed(&CONFIGS).into_iter();
        let layers: Vec<Layer> = configs.map(|path| Layer::read(reader, packages, path)).collect();
        Self { all: layers.iter().map(|own| Nuxt::of(own, &layers)).collect() }
    }

    pub(super) fn has(&self, folder: &str) -> bool {
        self.all.iter().any(|it| it.layers[0].folder == folder)
    }

    /// The applications that a file is built into: each that extends its layer, or else that layer alone.
    pub(in crate::typescript) fn around(&self, path: &str) -> impl Iterator<Item = &Nuxt> {
        self.positions_around(path).into_iter().map(|it| &self.all[it])
    }

    pub(in crate::typescript) fn positions_around(&self, path: &str) -> Vec<usize> {
        let own = |folder| self.all.iter().position(|it| it.layers[0].folder == folder);
        let Some(own) = paths::ancestors(path).find_map(own) else { return Vec::new() };
        let folder = &self.all[own].layers[0].folder;
        let extends = |&it: &usize| self.all[it].layers[1..].iter().any(|layer| layer.folder == *folder);
        let extending: Vec<usize> = (0..self.all.len()).filter(extends).collect();
        if extending.is_empty() { vec![own] } else { extending }
    }
}

impl Nuxt {
    fn of(own: &Layer, all: &[Layer]) -> Self {
        let (mut layers, mut pending) = (Vec::<Layer>::new(), vec![own]);
        while let Some(layer) = pending.pop() {
            if layers.iter().any(|it| it.folder == layer.folder) {
                continue;
            }
            layers.push(layer.clone());
            pending.extend(
                layer.extends.iter().rev().filter_map(|it| all.iter().find(|layer| layer.folder == *it)),
            );
            // Those in `layers` need no mention. The last by name has the highest priority.
            let nested = paths::join(&layer.folder, "layers").filter(|_| layers.len() == 1);
            pending.extend(all.iter().filter(|it| Some(paths::folder(&it.folder)) == nested.as_deref()));
        }
        Self { layers }
    }

    /// The path that an alias gives a specifier. The inner none is a computed one.
    pub(in crate::typescript) fn aliased(&self, specifier: &str) -> Option<Option<String>> {
        let configured = self.layers.iter().flat_map(|it| &it.aliases).find_map(|(key, target)| {
            let rest = after(specifier, key)?;
            Some(target.as_ref().and_then(|it| paths::join(it, rest)))
        });
        configured.or_else(|| self.layers[0].standard_alias(specifier).map(Some))
    }
}

impl Layer {
    fn read(reader: &mut Reader<'_>, packages: &Packages, path: &str) -> Self {
        let folder = paths::folder(path).to_owned();
        let mut layer = Self { source: default_source(reader, &folder), folder, ..Self::default() };
        let (allocator, text) = (Allocator::default(), reader.project.manifest(path).unwrap_or_default());
        let program = parse(&allocator, &text, SourceType::ts().with_module(true)).ok();
        let constants = program.as_ref().map(Constants::of);
        let read = program.as_ref().zip(constants.as_ref()).and_then(|(program, constants)| {
            Config { constants, root: exported(program, constants)? }.apply(&mut layer)
        });
        if read.is_none() {
            reader.note(path, "its folders cannot be read without running it");
            (layer.is_unscanned, layer.components) = (true, Vec::new());
        }
        for base in &mut layer.extends {
            *base = match packages.locate(reader.project, path, base) {
                Location::Folder(folder) => folder,
                _ => paths::join(&layer.folder, base.trim_start_matches("~~/")).unwrap_or_default(),
            };
        }
        layer
    }

    fn standard_alias(&self, specifier: &str) -> Option<String> {
        let (first, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
        match first {
            "~" | "@" => paths::join(&self.source, rest),
            "~~" | "@@" => paths::join(&self.folder, rest),
            "#shared" | "#server" => paths::join(&self.folder, &specifier[1..]),
            _ => None,
        }
    }

    /// A path of its config, which may have an alias and otherwise starts at `base`.
    fn place(&self, base: &str, written: &str) -> Option<String> {
        self.standard_alias(written).or_else(|| paths::join(base, written))
    }
}

/// The object that a config exports.
struct Config<'e, 'a> {
    constants: &'e Constants<'e, 'a>,
    root: &'e ObjectExpression<'a>,
}

impl<'e, 'a> Config<'e, 'a> {
    /// None if its source folder is not known.
    fn apply(&self, layer: &mut Layer) -> Option<()> {
        if let Some(source) = self.at(&["srcDir"]) {
            layer.source = paths::join(&layer.folder, &self.constants.path(source)?)?;
        }
        layer.is_unscanned = self.at(&["imports", "scan"]).is_some_and(|it| !is_true(it));
        layer.import_folders = self.folders(layer, &layer.source, &["imports", "dirs"]);
        layer.server_import_folders = self.folders(layer, &layer.folder, &["nitro", "imports", "dirs"]);
        if self.texts(&["modules"]).contains(&"@pinia/nuxt") {
            let stores = self.folders(layer, &layer.folder, &["pinia", "storesDirs"]);
            let usual =
                paths::join(&layer.source, "stores").filter(|_| self.at(&["pinia", "storesDirs"]).is_none());
            layer.import_folders.extend(stores.into_iter().chain(usual));
        }
        layer.listed_imports =
            self.items(&["imports", "imports"]).filter_map(|it| self.listed(layer, it)).collect();
        layer.extends = self.items(&["extends"]).filter_map(|it| self.constants.path(it)).collect();
        layer.aliases = self.aliases(layer);
        layer.components = self.component_folders(layer);
        Some(())
    }

    fn at(&self, keys: &[&str]) -> Option<&'e Expression<'a>> {
        let (last, outer) = keys.split_last()?;
        let object = outer.iter().try_fold(self.root, |it, key| self.constants.object(property(it, key)?))?;
        property(object, last).map(|it| self.constants.value(it))
    }

    fn items(&self, keys: &[&str]) -> impl Iterator<Item = &'e Expression<'a>> + use<'e, 'a> {
        self.at(keys).map(|it| self.constants.items(it)).unwrap_or_default().into_iter().flatten()
    }

    /// An item may be a list of a text and its options.
    fn texts(&self, keys: &[&str]) -> Vec<&'a str> {
        self.items(keys).filter_map(|it| static_text((*self.constants.items(it).first()?)?)).collect()
    }

    fn folders(&self, layer: &Layer, base: &str, keys: &[&str]) -> Vec<String> {
        self.items(keys).filter_map(|it| self.place(layer, base, it)).collect()
    }

    /// A path that is put together by a call starts at the config's folder.
    fn place(&self, layer: &Layer, base: &str, written: &Expression<'a>) -> Option<String> {
        let base = if self.constants.value(written).is_call_expression() { &layer.folder } else { base };
        layer.place(base, &self.constants.path(written)?)
    }

    fn listed(&self, layer: &Layer, import: &'e Expression<'a>) -> Option<(String, Option<String>)> {
        let import = self.constants.object(import)?;
        let text = |key| static_text(property(import, key)?);
        let module = text("from").filter(|_| text("as").is_none()).and_then(|it| layer.standard_alias(it));
        Some((text("as").or(text("name"))?.to_owned(), module))
    }

    /// An alias of one package for another is left to the packages.
    fn aliases(&self, layer: &Layer) -> Vec<(String, Option<String>)> {
        let table = self.at(&["alias"]).and_then(|it| self.constants.object(it));
        let entries =
            table.into_iter().flat_map(|it| &it.properties).filter_map(ObjectPropertyKind::as_property);
        let is_package = |value| {
            static_text(value).is_some_and(|it| !it.starts_with(['.', '/', '~']) && !it.starts_with("@/"))
        };
        entries
            .filter(|it| !is_package(&it.value))
            .filter_map(|it| {
                Some((it.key.static_name()?.into_owned(), self.place(layer, &layer.folder, &it.value)))
            })
            .collect()
    }

    /// A list in the config replaces the usual folders. Nested folders come first.
    fn component_folders(&self, layer: &Layer) -> Vec<ComponentFolder> {
        let plain = |path| ComponentFolder { path, prefix: String::new(), has_path_prefix: true };
        let keys: &[&str] = match self.at(&["components"]) {
            Some(Expression::ObjectExpression(it)) if property(it, "dirs").is_some() => {
                &["components", "dirs"]
            }
            Some(Expression::ObjectExpression(it)) if property(it, "path").is_some() => &["components"],
            Some(it) if !matches!(it, Expression::ObjectExpression(_)) && !is_true(it) => &["components"],
            _ => {
                let usual = ["components/islands", "components/global", "components"];
                return usual
                    .into_iter()
                    .filter_map(|it| paths::join(&layer.source, it))
                    .map(plain)
                    .collect();
            }
        };
        let folder = |item: &'e Expression<'a>| {
            let Some(options) = self.constants.object(item) else {
                return self.place(layer, &layer.source, item).map(plain);
            };
            Some(ComponentFolder {
                path: self.place(layer, &layer.source, property(options, "path")?)?,
                prefix: property(options, "prefix").map_or(Some(""), static_text)?.to_owned(),
                has_path_prefix: property(options, "pathPrefix").is_none_or(is_true),
            })
        };
        let mut folders: Vec<_> = self.items(keys).filter_map(folder).collect();
        folders.sort_by_key(|it| std::cmp::Reverse(it.path.matches('/').count()));
        folders
    }
}

/// The argument of `export default defineNuxtConfig(…)`, or a plain default export.
fn exported<'e, 'a>(
    program: &'e Program<'a>,
    constants: &'e Constants<'e, 'a>,
) -> Option<&'e ObjectExpression<'a>> {
    let default = program.body.iter().find_map(|statement| match statement {
        Statement::ExportDefaultDeclaration(it) => it.declaration.as_expression(),
        _ => None,
    })?;
    match constants.value(default) {
        Expression::CallExpression(call) => constants.object(call.arguments.first()?.as_expression()?),
        value => constants.object(value),
    }
}

fn default_source(reader: &Reader<'_>, folder: &str) -> String {
    let app = paths::join(folder, "app").unwrap_or_default();
    let is_new = |path: &&str| {
        after(path, &app).is_some_and(|rest| !OLD_APP_FILES.iter().any(|it| rest.starts_with(it)))
    };
    if reader.paths.iter().any(is_new) { app } else { folder.to_owned() }
}

fn is_true(expression: &Expression<'_>) -> bool {
    matches!(expression, Expression::BooleanLiteral(it) if it.value)
}

/// What follows `prefix` and a slash.
fn after<'t>(path: &'t str, prefix: &str) -> Option<&'t str> {
    let rest = path.strip_prefix(prefix)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
