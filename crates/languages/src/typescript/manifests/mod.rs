//! What a project's manifests say about where modules are. They are read once for each snapshot.

mod code;
mod deno;
mod installed;
mod nuxt;
mod package;
mod prisma;
mod reader;
mod sveltekit;
mod tsconfig;
mod versions;
mod workspaces;

use crowfly_resolve::{Project, UnreadManifest};
use rustc_hash::FxHashMap;

pub(super) use self::deno::{Deno, Mapped};
pub(super) use self::installed::{NodeModules, folders_for, installations};
pub(super) use self::nuxt::{ComponentFolder, Layer, Nuxt, NuxtApps};
pub(super) use self::package::{Package, Subpath, split_package, types_package};
use self::prisma::PrismaSchema;
use self::reader::Reader;
pub(super) use self::sveltekit::SvelteKit;
pub(super) use self::tsconfig::{Config, Configs, ModuleResolution};
pub(super) use self::versions::is_for_compiler;
pub(super) use self::workspaces::{Location, Packages};
use crate::paths;

/// Every manifest of the project.
pub(super) struct Manifests {
    pub(super) packages: Packages,
    pub(super) node_modules: NodeModules,
    pub(super) configs: Configs,
    pub(super) deno: Deno,
    /// By the application's folder.
    pub(super) svelte_kits: FxHashMap<String, SvelteKit>,
    pub(super) nuxt: NuxtApps,
    pub(super) prisma: Vec<PrismaSchema>,
    pub(super) unread: Vec<UnreadManifest>,
}

impl Manifests {
    pub(super) fn read(project: &dyn Project) -> Self {
        let mut reader = Reader::new(project);
        let deno = Deno::read(&mut reader);
        let packages = Packages::read(&mut reader, &deno);
        let svelte_kits = SvelteKit::read_all(&mut reader, &packages);
        let nuxt = NuxtApps::read(&mut reader, &packages);
        let is_generated = |path: &str| {
            let (folder, name) = (paths::folder(paths::folder(path)), paths::file_name(paths::folder(path)));
            name == ".svelte-kit" && svelte_kits.contains_key(folder) || name == ".nuxt" && nuxt.has(folder)
        };
        let configs = Configs::read(&mut reader, &packages, &is_generated);
        let node_modules = NodeModules::default();
        Self {
            packages,
            node_modules,
            configs,
            deno,
            svelte_kits,
            nuxt,
            prisma: PrismaSchema::read_all(&reader),
            unread: reader.into_unread(),
        }
    }
}
