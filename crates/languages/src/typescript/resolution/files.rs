//! From a path to the source file that it stands for.

use crowfly_resolve::{FileId, Imported, Module};

use super::{Search, below, found};
use crate::paths;
use crate::typescript::components::Framework;
use crate::typescript::manifests::Package;
use crate::typescript::{is_declaration_file, is_javascript, is_source};

const TYPESCRIPT_FIRST: [&str; 12] =
    [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.mts", ".d.cts", ".vue"];
const JAVASCRIPT_FIRST: [&str; 12] =
    [".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".d.mts", ".d.cts", ".vue"];
/// Folders that compilers write to, and that they sort their output into.
const OUTPUT_FOLDERS: [&str; 12] =
    ["dist", "build", "lib", "out", "esm", "es", "cjs", "commonjs", "mjs", "umd", "types", "typings"];
const SOURCE_FOLDERS: [&str; 3] = ["src", "source", "lib"];

impl Search<'_> {
    /// A file, a folder with a manifest or an index, or built output that only exists as source.
    pub(super) fn module_at(&self, path: &str) -> Option<Imported> {
        if let Some(generated) = self.generated_at(path) {
            return Some(generated);
        }
        let written = path.trim_end_matches('/');
        let is_file = written == path && !path.is_empty();
        if is_file && let Some(file) = self.file_at(path) {
            return Some(found(file));
        }
        let target = self.project.link_target(written);
        let folder = target.as_deref().unwrap_or(written);
        let packages = &self.manifests.packages;
        match packages.in_folder(folder) {
            Some(package) => self.main_of(package),
            None => self.index_in(folder).or_else(|| self.respelled(path)).map(found).or_else(|| {
                let sources = self.sources_of(packages.around(folder).next()?, folder);
                (!sources.is_empty()).then(|| Imported::one_of(sources.into_iter().map(Module::File)))
            }),
        }
    }

    pub(super) fn file_or_index(&self, path: &str) -> Option<FileId> {
        self.file_at(path).or_else(|| self.index_in(path)).or_else(|| self.respelled(path))
    }

    /// The file or index that a file system which ignores case or Unicode form would open.
    fn respelled(&self, path: &str) -> Option<FileId> {
        if path.is_ascii() && !self.project.ignores_case() {
            return None;
        }
        let at = |path: &str| self.find_source(path, |name| self.project.respelled_file(name));
        at(path).or_else(|| at(&paths::join(path.trim_end_matches('/'), "index")?))
    }

    pub(super) fn index_in(&self, folder: &str) -> Option<FileId> {
        self.file_at(&paths::join(folder, "index")?)
    }

    fn file_at(&self, path: &str) -> Option<FileId> {
        self.find_source(path, |name| self.project.file(name))
            .or_else(|| self.find_source(path, |name| self.project.file(&self.project.link_target(name)?)))
    }

    /// The source file at `path`, whose extension may be missing or be that of its compiled form.
    fn find_source(&self, path: &str, find: impl Fn(&str) -> Option<FileId>) -> Option<FileId> {
        let stem = without_extension(path);
        let extension = &path[stem.len()..];
        let typed_twins: &[&str] = match extension {
            _ if is_javascript(self.from) => &[],
            ".js" | ".jsx" => &[".ts", ".tsx", ".d.ts"],
            ".mjs" => &[".mts", ".d.mts"],
            ".cjs" => &[".cts", ".d.cts"],
            _ => &[],
        };
        let as_written = is_source(path).then_some(extension);
        let endings = typed_twins.iter().copied().chain(as_written).chain(self.endings());
        let suffixes = self.module_suffixes();
        let mut names = endings.flat_map(|ending| suffixes.iter().map(move |it| [stem, it, ending].concat()));
        names.find_map(|name| find(&name))
    }

    /// The extensions that a path without one may have, in order.
    pub(super) fn endings(&self) -> [&'static str; 12] {
        if is_javascript(self.from) { JAVASCRIPT_FIRST } else { TYPESCRIPT_FIRST }
    }

    /// What a package may build the file `built` from: as its configs say, or else as the folders' names do.
    pub(super) fn sources_of(&self, package: &Package, built: &str) -> Vec<FileId> {
        let at =
            |folder: &str, rest: &str| self.file_or_index(&paths::join(folder, without_extension(rest))?);
        let configs = &self.manifests.configs;
        let configured = configs.in_folder(&package.folder).iter().find_map(|&position| {
            let config = &configs.all[position];
            at(config.root_folder.as_deref()?, below(config.out_folder.as_deref()?, built)?)
        });
        if let Some(file) = configured {
            return vec![file];
        }
        let mut rest = below(&package.folder, built).unwrap_or_default();
        loop {
            let (first, inner) = rest.split_once('/').unwrap_or((rest, ""));
            if !OUTPUT_FOLDERS.contains(&first) {
                return Vec::new();
            }
            rest = inner;
            let folders = SOURCE_FOLDERS.iter().filter(|it| **it != first);
            let mut sources: Vec<FileId> =
                folders.filter_map(|it| at(&paths::join(&package.folder, it)?, rest)).collect();
            if sources.is_empty() {
                sources.extend(at(&package.folder, rest));
            }
            if !sources.is_empty() {
                return sources;
            }
        }
    }
}

pub(super) fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        // `./cart.svelte` may be `cart.svelte.ts`.
        _ if Framework::of(path).is_some() => path,
        Some((stem, _)) if is_declaration_file(path) => &stem[..stem.len() - ".d".len()],
        Some((stem, _)) if is_source(path) => stem,
        _ => path,
    }
}
