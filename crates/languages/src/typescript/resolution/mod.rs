//! Where a specifier leads. The rules are those of the TypeScript Handbook's "Modules - Reference", and
//! of Node, Deno and the frameworks where the compiler has no say.

mod ambient;
mod augmentations;
mod files;
mod installed;
mod ownership;
mod packages;
mod platforms;
mod prisma;

use crowfly_facts::{Anchor, KeyKind, Kind, Specifier};
use crowfly_resolve::{FileId, Imported, Module, PRELUDE_ROOT, Project};

pub(super) use self::ambient::ambient_scopes;
pub(super) use self::augmentations::{augmenters, augmenters_in};
pub(super) use self::ownership::Ownership;
pub(super) use self::prisma::{generated_default, generated_scopes};
use super::manifests::{Config, Location, Manifests, Mapped, split_package};
use super::{EVENTS_PRELUDE, is_source};
use crate::paths;
use crate::ties::{agreed, any_of, doubted};
use crate::words::lists;

const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process \
    punycode querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi \
    worker_threads zlib assert/strict dns/promises fs/promises inspector/promises path/posix path/win32 \
    readline/promises stream/consumers stream/promises stream/web timers/promises util/types";
/// What a runtime, a registry or a server provides.
const FOREIGN_SCHEMES: [&str; 8] = ["node", "bun", "cloudflare", "npm", "jsr", "http", "https", "data"];
/// A stub declares this type if the package's own declarations are beyond the resolver.
const PREFERRED: &str = "__PreferredToInstalled";
const ASSETS: [&str; 9] = ["json", "css", "scss", "less", "svg", "png", "jpg", "node", "wasm"];

/// The imports of one file, under one config or none.
#[derive(Clone, Copy)]
struct Search<'p> {
    project: &'p dyn Project,
    manifests: &'p Manifests,
    file: FileId,
    from: &'p str,
    config: Option<&'p Config>,
}

impl Search<'_> {
    fn follow(&self, Specifier { anchor, path }: Specifier<'_>) -> Imported {
        // Bundlers allow a query after the path.
        let path = path.split_once('?').map_or(path, |(path, _)| path);
        let imported = match anchor {
            Anchor::Root => self.relative(path).unwrap_or(Imported::Unknown),
            Anchor::Top => return self.within_schema(path).unwrap_or(Imported::Unknown),
            _ => self.bare(path),
        };
        let is_asset = || path.rsplit_once('.').is_some_and(|(_, extension)| ASSETS.contains(&extension));
        match imported {
            Imported::Module(Module::File(file)) if !is_source(self.project.path(file)) => Imported::External,
            Imported::Module(Module::File(file)) => self.on_each_platform(path, file),
            Imported::Unknown if is_asset() => Imported::External,
            imported => imported,
        }
    }

    /// `rootDirs` are laid over one another.
    fn relative(&self, path: &str) -> Option<Imported> {
        self.module_at(path).or_else(|| {
            let roots = &self.config?.root_dirs;
            let rest = roots.iter().filter_map(|root| below(root, path)).min_by_key(|rest| rest.len())?;
            roots.iter().find_map(|root| self.module_at(&paths::join(root, rest)?))
        })
    }

    fn bare(&self, specifier: &str) -> Imported {
        if let Some(imported) = self.by_deno(specifier).or_else(|| self.by_svelte_kit(specifier)) {
            return imported;
        }
        let places = self.config.map(|config| config.places(specifier)).unwrap_or_default();
        let aliased = places.iter().find_map(|path| self.module_at(path)).or_else(|| self.by_nuxt(specifier));
        if aliased.is_none() && is_builtin(specifier) {
            return self.library(specifier);
        }
        let imported = aliased.unwrap_or_else(|| match specifier.starts_with('#') {
            true => self.private_import(specifier).unwrap_or(Imported::Unknown),
            false => self.package(specifier),
        });
        // An alias that could not be read may take any name.
        let kit = paths::ancestors(self.from).find_map(|folder| self.manifests.svelte_kits.get(folder));
        let is_partial = self.config.is_some_and(|it| it.is_partial) || kit.is_some_and(|it| it.is_partial);
        if is_partial { doubted(imported) } else { imported }
    }

    fn by_deno(&self, specifier: &str) -> Option<Imported> {
        let imported = match self.manifests.deno.map(self.from, specifier)? {
            Mapped::Path(path) => self.module_at(&path),
            Mapped::Member(package, subpath) => self.entry_point(package, &subpath),
            Mapped::Library => Some(self.library(specifier)),
            Mapped::Unknown if is_builtin(specifier) && !specifier.starts_with("jsr:") => return None,
            Mapped::Unknown => None,
        };
        Some(imported.unwrap_or(Imported::Unknown))
    }

    fn by_svelte_kit(&self, specifier: &str) -> Option<Imported> {
        let kits = &self.manifests.svelte_kits;
        let (folder, kit) = paths::ancestors(self.from).find_map(|folder| kits.get_key_value(folder))?;
        if matches!(split_package(specifier).0, "$app" | "$env" | "$service-worker") {
            return Some(Imported::External);
        }
        match kit.aliased(specifier)? {
            Some(path) => Some(
                paths::join(folder, &path).and_then(|it| self.module_at(&it)).unwrap_or(Imported::Unknown),
            ),
            None => Some(Imported::Unknown),
        }
    }

    /// A layer's aliases lead into the application that extends it, so it may have several meanings.
    fn by_nuxt(&self, specifier: &str) -> Option<Imported> {
        let places = self.manifests.nuxt.around(self.from).filter_map(|it| it.aliased(specifier));
        agreed(places.filter_map(|place| place.map_or(Some(Imported::Unknown), |it| self.module_at(&it))))
    }

    fn package(&self, specifier: &str) -> Imported {
        if let Some(client) = self.packaged_client(specifier) {
            return client;
        }
        let (name, subpath) = split_package(specifier);
        match self.manifests.packages.locate(self.project, self.from, name) {
            Location::Folder(folder) => self.in_package(&folder, &subpath).unwrap_or(Imported::Unknown),
            Location::Library => self.library(specifier),
            Location::Unknown(folders) if folders.is_empty() => {
                // Loose files have no manifest in which to declare a framework.
                let is_loose = self.manifests.packages.around(self.from).next().is_none();
                let stub =
                    stub(self.project, specifier).filter(|_| is_loose || self.installed(specifier).is_some());
                self.described(specifier, stub).unwrap_or(Imported::Unknown)
            }
            Location::Unknown(folders) => {
                any_of(folders.iter().filter_map(|it| self.in_package(it, &subpath)))
            }
        }
    }

    fn library(&self, specifier: &str) -> Imported {
        self.described(specifier, stub(self.project, specifier)).unwrap_or(Imported::External)
    }

    /// The declarations of a library. As for the compiler, the project's own hide those that are installed.
    fn described(&self, specifier: &str, stub: Option<Imported>) -> Option<Imported> {
        match self.ambient(specifier) {
            None => self.installed_or(specifier, stub),
            ambient => stub.or(ambient),
        }
    }

    /// An installed package wins over its stub, unless the stub says otherwise.
    fn installed_or(&self, specifier: &str, stub: Option<Imported>) -> Option<Imported> {
        match stub {
            Some(Imported::Module(Module::File(file)))
                if self.project.facts(file).find_name(PREFERRED).is_some() =>
            {
                stub
            }
            _ => self.installed(specifier).or(stub),
        }
    }

    /// A package that a script describes with `declare module`. Among several in one file, it has no
    /// exports of its own to point at.
    fn ambient(&self, specifier: &str) -> Option<Imported> {
        self.project.files_with_key(KeyKind::Defines, specifier).iter().find_map(|&file| {
            if !self.manifests.packages.share_root(self.from, self.project.path(file)) {
                return None;
            }
            let facts = self.project.facts(file);
            let mut named = facts.named(specifier).iter().map(|&id| &facts[id]);
            let module = named.find(|it| it.kind == Kind::Module && it.namespaces.is_empty())?;
            if module.members == Some(facts.exports) {
                return Some(found(file));
            }
            (module.scope == facts.exports).then_some(Imported::Unknown)
        })
    }
}

/// The stub of one of Node's modules, or of a library's, which is named after its specifier.
pub(super) fn stub(project: &dyn Project, specifier: &str) -> Option<Imported> {
    let path = match specifier {
        "events" | "node:events" => format!("{PRELUDE_ROOT}{EVENTS_PRELUDE}"),
        _ => format!("{PRELUDE_ROOT}typescript/libraries/{specifier}.d.ts"),
    };
    project.file(&path).map(found)
}

fn is_builtin(specifier: &str) -> bool {
    match specifier.split_once(':') {
        Some((scheme, _)) => FOREIGN_SCHEMES.contains(&scheme),
        None => lists(NODE_MODULES, specifier),
    }
}

fn found(file: FileId) -> Imported {
    Imported::Module(Module::File(file))
}

/// The rest of a path that lies in `folder`.
fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}
