//! The `site-packages` folder that a project's code runs with, and the modules in it.
//!
//! It is that of the environment in the project's folder or around it; else of the one that Poetry or
//! Pipenv keeps for the project; else of the active one. Within it, PEP 561 gives the order of search.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use crowfly_resolve::installed::{Installation, Installed, Installer, Package};
use crowfly_resolve::{Module, Project};
use sha2::{Digest, Sha256};

use super::manifests::module_key;
use crate::cache::Cache;
use crate::paths;

const SITE_PACKAGES: &str = "site-packages";
/// Where a folder has several environments, these are taken first.
const USUAL_NAMES: [&str; 4] = [".venv", "venv", "env", ".env"];

/// The site of each project's folder.
#[derive(Default)]
pub(super) struct Sites(Cache<String, Option<String>>);

/// One `site-packages` folder.
#[derive(Clone, Copy)]
pub(super) struct Site<'a>(pub(super) &'a str);

impl Sites {
    /// The path of the site for the code in a project's folder.
    pub(super) fn of(&self, project: &dyn Project, folder: &str) -> Option<String> {
        self.0.get(folder.to_owned(), || find(project.installed(), folder))
    }
}

fn find(installed: &dyn Installed, folder: &str) -> Option<String> {
    let own = |folder| environment_in(installed, folder).or_else(|| kept_environment(installed, folder));
    let active = || installed.folders(Installer::ActivePython).iter().find_map(|it| site_of(installed, it));
    paths::prefixes(folder).find_map(own).or_else(active)
}

fn environment_in(installed: &dyn Installed, folder: &str) -> Option<String> {
    let names = installed.names(folder);
    let is_environment = |path: &String| {
        ["pyvenv.cfg", "conda-meta"].iter().any(|it| installed.locate(&format!("{path}/{it}")).is_some())
    };
    let names = USUAL_NAMES.into_iter().chain(names.iter().map(String::as_str)).chain([".pixi/envs/default"]);
    let mut environments = names.filter_map(|name| paths::join(folder, name)).filter(is_environment);
    environments.find_map(|it| site_of(installed, &it))
}

/// Poetry and Pipenv put a hash of the project's path, or its Pipfile's, into the environment's name.
fn kept_environment(installed: &dyn Installed, folder: &str) -> Option<String> {
    let stores = installed.folders(Installer::PythonEnvironments);
    let path = native(&installed.absolute(folder));
    let tag = |path: &str| URL_SAFE.encode(&Sha256::digest(path)[..6]);
    let poetry = format!("-{}-py", tag(&if cfg!(windows) { path.to_lowercase() } else { path.clone() }));
    let pipenv = format!("-{}", tag(&format!("{path}{}Pipfile", std::path::MAIN_SEPARATOR)));
    stores.iter().find_map(|store| {
        let names = installed.names(store);
        let name = names.iter().rfind(|it| it.contains(&poetry) || it.contains(&pipenv))?;
        site_of(installed, &format!("{store}/{name}"))
    })
}

fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// It is in `lib/python3.x`, or on Windows in `Lib`.
fn site_of(installed: &dyn Installed, environment: &str) -> Option<String> {
    let versions = installed.names(&format!("{environment}/lib"));
    let versions = versions.iter().rev().filter(|it| it.starts_with("py")).map(|it| format!("lib/{it}"));
    let mut libraries = versions.chain(["Lib".to_owned()]);
    libraries.find_map(|it| Some(installed.locate(&format!("{environment}/{it}/{SITE_PACKAGES}"))?.path))
}

impl<'a> Site<'a> {
    /// The site that an installed path lies in, and the dotted name that the path has there.
    pub(super) fn around(path: &'a str) -> Option<(Self, String)> {
        let site = paths::ancestors(path).find(|it| paths::file_name(it) == SITE_PACKAGES)?;
        let inner = &path[site.len() + 1..];
        let module = super::layout::without_extension(inner).unwrap_or(inner).trim_end_matches("/__init__");
        Some((Self(site), module.replacen("-stubs", "", 1).replace('/', ".")))
    }

    /// The module of a dotted name. Its stubs come before its code.
    pub(super) fn module(self, project: &dyn Project, dotted: &str) -> Option<Module> {
        let (top, rest) = dotted.split_at(dotted.find('.').unwrap_or(dotted.len()));
        let stems = ["-stubs", ""].map(|it| format!("{}/{top}{it}{}", self.0, rest.replace('.', "/")));
        let endings = ["/__init__.pyi", "/__init__.py", ".pyi", ".py"];
        let mut files = stems.iter().flat_map(|stem| endings.map(|ending| [stem, ending].concat()));
        // An import minds case even where the file system does not (PEP 235): `Order` is not `order.py`.
        let is_in_case = |wanted: &str, found: &str| wanted == found || !wanted.eq_ignore_ascii_case(found);
        let file =
            |path: String| project.dependency_file(&path).filter(|&it| is_in_case(&path, project.path(it)));
        files.find_map(file).map(Module::File).or_else(|| {
            let is_folder = |path: &String| {
                project.installed().locate(path).is_some_and(|it| it.is_folder && is_in_case(path, &it.path))
            };
            stems.iter().any(is_folder).then(|| Module::Package(dotted.into()))
        })
    }

    /// The distribution that installed a file.
    pub(super) fn package_of(self, installed: &dyn Installed, path: &str) -> Option<Package> {
        let inner = path.get(self.0.len() + 1..)?;
        let top = module_key(inner.split(['/', '.']).next()?);
        let mut all = self.distributions(installed);
        all.sort_by_key(|it| it.split('-').next().is_none_or(|name| module_key(name) != top));
        let lists = |folder: &&String| {
            let record = installed.text(&format!("{}/{folder}/RECORD", self.0)).unwrap_or_default();
            record.lines().any(|line| line.split(',').next() == Some(inner))
        };
        let is_namesake = |it: &&String| it.split('-').next().is_some_and(|name| module_key(name) == top);
        let folder = all.iter().find(lists).or_else(|| all.iter().find(is_namesake))?;
        let (name, version) = folder.trim_end_matches(".dist-info").split_once('-')?;
        Some(Package { name: name.replace('_', "-"), version: Some(version.to_owned()) })
    }

    pub(super) fn installation(self, installed: &dyn Installed) -> Installation {
        let packages = self.distributions(installed).len();
        Installation { folder: self.0.to_owned(), kind: "Python environment", packages }
    }

    /// The names of the `.dist-info` folders.
    fn distributions(self, installed: &dyn Installed) -> Vec<String> {
        installed.names(self.0).iter().filter(|it| it.ends_with(".dist-info")).cloned().collect()
    }
}
