//! From a specifier to the declarations of an installed package. The rules are those of "`node_modules`
//! package lookups" in the Handbook's "Modules - Reference". A package's JavaScript is never read.

use crowfly_facts::{Anchor, Specifier};
use crowfly_resolve::{FileId, Imported};

use super::ambient::module_in;
use super::files::without_extension;
use super::{Search, found, is_builtin, stub};
use crate::paths;
use crate::typescript::manifests::{
    ModuleResolution, Package, Subpath, folders_for, is_for_compiler, split_package, types_package,
};
use crate::typescript::{is_declaration_file, is_javascript};

impl Search<'_> {
    /// Where an import of an installed file leads. No config has a say in that.
    pub(super) fn follow_installed(&self, Specifier { anchor, path }: Specifier<'_>) -> Imported {
        if anchor == Anchor::Root {
            return self.declarations_at(path).map_or(Imported::Unknown, found);
        }
        if path.starts_with('#') {
            let package = self.manifests.node_modules.around(self.project, self.from);
            let file = package.and_then(|it| self.declared_target(&it, it.private_import(path)?));
            return file.map_or(Imported::Unknown, found);
        }
        let (name, subpath) = split_package(path);
        if let [folder] = self.manifests.packages.in_other_roots(self.from, name) {
            return self.in_package(folder, &subpath).unwrap_or(Imported::Unknown);
        }
        let client = self.packaged_client(path);
        client.or_else(|| self.installed_or(path, stub(self.project, path))).unwrap_or(Imported::External)
    }

    /// The declarations that the nearest `node_modules` has for a specifier: a package's own, or `@types`.
    pub(super) fn installed(&self, specifier: &str) -> Option<Imported> {
        let folders = folders_for(self.project, self.from);
        if is_builtin(specifier) {
            let name = specifier.strip_prefix("node:").unwrap_or(specifier);
            let file = folders.iter().find_map(|it| {
                self.project.dependency_file(&paths::join(it, &format!("@types/node/{name}.d.ts"))?)
            })?;
            return [name, specifier, &format!("node:{name}")]
                .into_iter()
                .find_map(|it| module_in(self.project, file, it));
        }
        let (name, subpath) = split_package(specifier);
        let names = [name.to_owned(), types_package(name)];
        let mut places =
            folders.iter().flat_map(|folder| names.iter().map(move |it| format!("{folder}/{it}")));
        places.find_map(|place| {
            let folder = self.project.installed().locate(&place).filter(|it| it.is_folder)?.path;
            match self.manifests.packages.in_folder(&folder) {
                Some(linked) if !folder.contains("node_modules") => self.entry_point(linked, &subpath),
                _ => module_in(self.project, self.declared_entry(&folder, &subpath)?, specifier),
            }
        })
    }

    fn declared_entry(&self, folder: &str, subpath: &str) -> Option<FileId> {
        let Some(package) = self.manifests.node_modules.in_folder(self.project, folder) else {
            return self.declarations_at(&paths::join(folder, subpath)?);
        };
        let exported = || self.declared_target(&package, package.export(subpath)?);
        let by_path = || match subpath.strip_prefix("./") {
            Some(inner) => {
                let places = package.versioned(inner);
                places.iter().find_map(|it| self.declarations_at(&paths::join(folder, it)?))
            }
            None => self.declarations_in(folder),
        };
        match self.resolution() {
            Some(ModuleResolution::Node10) => by_path().or_else(exported),
            _ => exported().or_else(by_path),
        }
    }

    /// The first target of an entry of `exports` or `imports` that has declarations.
    fn declared_target(&self, package: &Package, subpath: Subpath<'_>) -> Option<FileId> {
        let formats = match self.uses_require() {
            Some(true) => ["require", "import"],
            _ => ["import", "require"],
        };
        formats.into_iter().find_map(|format| {
            let is_set = |key: &str| {
                key == format || self.sets(key) || key.strip_prefix("types@").is_some_and(is_for_compiler)
            };
            let targets = subpath.targets(is_set);
            targets.iter().find_map(|it| self.declaration_file(&paths::join(&package.folder, it)?))
        })
    }

    fn declarations_at(&self, path: &str) -> Option<FileId> {
        match path.strip_suffix('/') {
            Some(folder) => self.declarations_in(folder),
            None => self.declaration_file(path).or_else(|| self.declarations_in(path)),
        }
    }

    /// What importing a folder gives: what its manifest names, or its index.
    fn declarations_in(&self, folder: &str) -> Option<FileId> {
        let at = |relative: &String| {
            let path = paths::join(folder, relative)?;
            self.declaration_file(&path).or_else(|| self.declaration_file(&paths::join(&path, "index")?))
        };
        let Some(package) = self.manifests.node_modules.in_folder(self.project, folder) else {
            return self.declaration_file(&paths::join(folder, "index")?);
        };
        let named = ["typings", "types", "main"].into_iter().filter_map(|it| package.field(it));
        named
            .chain(["index"])
            .find_map(|it| package.versioned(it.trim_start_matches("./")).iter().find_map(at))
    }

    /// The declarations for a path, whose extension may be missing or be that of the code.
    fn declaration_file(&self, path: &str) -> Option<FileId> {
        let stem = without_extension(path);
        let endings: &[&str] = match &path[stem.len()..] {
            _ if is_declaration_file(path) => return self.project.dependency_file(path),
            ".mjs" | ".mts" => &[".d.mts", ".mts"],
            ".cjs" | ".cts" => &[".d.cts", ".cts"],
            _ => &[".d.ts", ".ts", ".tsx"],
        };
        let file = endings.iter().find_map(|ending| self.project.dependency_file(&[stem, ending].concat()));
        file.filter(|&it| !is_javascript(self.project.path(it)))
    }
}
