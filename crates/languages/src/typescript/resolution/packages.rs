//! From a package of the project to the file that it offers under a subpath.

use crowfly_resolve::{FileId, Imported, Module};

use super::{Search, found, is_builtin};
use crate::paths;
use crate::ties::{agreed, doubted};
use crate::typescript::manifests::{ModuleResolution, Package, Subpath};
use crate::typescript::{is_declaration_file, is_javascript};

impl Search<'_> {
    pub(super) fn in_package(&self, folder: &str, subpath: &str) -> Option<Imported> {
        let target = self.project.link_target(folder);
        match self.manifests.packages.in_folder(target.as_deref().unwrap_or(folder)) {
            Some(package) => self.entry_point(package, subpath),
            None => self.module_at(&paths::join(folder, subpath)?),
        }
    }

    pub(super) fn entry_point(&self, package: &Package, subpath: &str) -> Option<Imported> {
        let exported = || self.conditional(package, package.export(subpath)?);
        let by_path = || match subpath {
            "." => self.main_of(package),
            _ => self.best_target(package, &package.entry_points(subpath)).or_else(|| {
                let nested = self.manifests.packages.in_folder(&paths::join(&package.folder, subpath)?)?;
                self.main_of(nested)
            }),
        };
        // A package may be published from its source folder.
        let guessed =
            || self.file_or_index(&paths::join(&package.folder, &format!("src/{subpath}"))?).map(found);
        let imported = match self.resolution() {
            _ if !package.has_exports() => by_path(),
            Some(ModuleResolution::Node10) => by_path().or_else(exported),
            _ => exported().or_else(|| by_path().map(doubted)),
        };
        match imported {
            Some(imported) if !package.is_unread => Some(imported),
            imported => imported.or_else(guessed).map(doubted),
        }
    }

    /// What importing the package's folder gives. `exports` has no say in that.
    pub(super) fn main_of(&self, package: &Package) -> Option<Imported> {
        let main = self.best_target(package, &package.entry_points("."));
        let main = main.or_else(|| self.index_in(&package.folder).map(found));
        if package.is_unread { main.map(doubted) } else { main }
    }

    pub(super) fn private_import(&self, specifier: &str) -> Option<Imported> {
        let package = self.manifests.packages.around(self.from).next()?;
        self.conditional(package, package.private_import(specifier)?)
    }

    /// Follows an entry of `exports` or `imports` under the conditions that this file is compiled with.
    fn conditional(&self, package: &Package, subpath: Subpath<'_>) -> Option<Imported> {
        let under = |format: &str| {
            let target = |further: &str| {
                let targets = subpath.targets(|key| key == format || key == further || self.sets(key));
                match targets.first().filter(|it| subpath.may_name_packages && !it.starts_with('.')) {
                    Some(bare) if is_builtin(bare) => Some(self.library(bare)),
                    Some(bare) => Some(self.package(bare)),
                    None => self.best_target(package, &targets),
                }
            };
            let on_device = if self.is_react_native() { target("react-native") } else { None };
            agreed(target("").or_else(|| target("source")).into_iter().chain(on_device))
        };
        let (imported, required) = (under("import"), under("require"));
        let chosen = match imported == required {
            true => imported,
            false => match self.uses_require() {
                Some(true) => required.or(imported),
                Some(false) => imported.or(required),
                None => agreed(imported.into_iter().chain(required)),
            },
        };
        // A bundler may set any condition.
        chosen.or_else(|| self.best_target(package, &subpath.targets(|_| true)).map(doubted))
    }

    pub(super) fn sets(&self, condition: &str) -> bool {
        match condition {
            "types" => true,
            "node" => self.resolution() != Some(ModuleResolution::Bundler),
            _ => self.config.is_some_and(|config| config.custom_conditions.iter().any(|it| it == condition)),
        }
    }

    pub(super) fn resolution(&self) -> Option<ModuleResolution> {
        self.config?.module_resolution()
    }

    /// Whether the file's imports are calls of `require` when it runs. None if only some may be.
    pub(super) fn uses_require(&self) -> Option<bool> {
        let package = self.manifests.packages.around(self.from).next();
        let is_module = package.is_some_and(|it| it.field("type") == Some("module"));
        let spells_require = self.project.facts(self.file).find_name("require").is_some();
        let is_commonjs = match self.from.rsplit('.').next() {
            Some("cts" | "cjs") => true,
            Some("mts" | "mjs") => false,
            _ if is_javascript(self.from) => !is_module && spells_require,
            _ if self.resolution() == Some(ModuleResolution::Node16) => !is_module,
            _ => self.config.and_then(|it| it.emits_require()).unwrap_or(false),
        };
        (is_commonjs || !spells_require).then_some(is_commonjs)
    }

    /// Source is better than a declaration file, whichever the manifest lists first.
    fn best_target(&self, package: &Package, targets: &[String]) -> Option<Imported> {
        let places = targets.iter().filter_map(|target| paths::join(&package.folder, target));
        if let Some(generated) = places.clone().find_map(|path| self.generated_at(&path)) {
            return Some(generated);
        }
        let choices = places
            .flat_map(|path| [Vec::from_iter(self.file_or_index(&path)), self.sources_of(package, &path)]);
        let choices: Vec<Vec<FileId>> = choices.filter(|files| !files.is_empty()).collect();
        let rank = |files: &Vec<FileId>| match self.project.path(files[0]) {
            path if is_declaration_file(path) => 1,
            path if is_javascript(path) && !is_javascript(self.from) => 2,
            _ => 0,
        };
        choices
            .into_iter()
            .min_by_key(rank)
            .map(|files| Imported::one_of(files.into_iter().map(Module::File)))
    }
}
