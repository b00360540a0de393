//! The packages of downloaded modules, in `vendor` or in the module cache:
//! <https://go.dev/ref/mod#vendoring> and <https://go.dev/ref/mod#module-cache>.
//!
//! A package may have hundreds of files, so a look at its lines decides which are worth parsing.

use crowfly_resolve::installed::{Installed, Installer};
use crowfly_resolve::{FileId, Module, Project};

use super::{is_test_file, package_key};
use crate::paths;

/// One version of a module.
#[derive(Clone)]
pub(super) struct Download {
    pub(super) module: String,
    pub(super) version: String,
}

impl Download {
    /// Its folder in the module cache, where a capital is written as `!` and the small letter.
    pub(super) fn cached(&self, installed: &dyn Installed) -> Option<String> {
        let mut name = String::new();
        for letter in format!("{}@{}", self.module, self.version).chars() {
            name.extend(letter.is_ascii_uppercase().then_some('!'));
            name.push(letter.to_ascii_lowercase());
        }
        let caches = installed.folders(Installer::Go);
        caches.iter().find_map(|cache| Some(installed.locate(&paths::join(cache, &name)?)?.path))
    }
}

/// The package in an installed folder. Programs and tests beside it cannot be imported.
pub(super) fn package_in(installed: &dyn Installed, folder: &str) -> Option<Module> {
    let folder = installed.locate(folder)?.path;
    let name_in = |file: &String| {
        let text = installed.text(&format!("{folder}/{file}"))?;
        let name = text.lines().find_map(|line| line.strip_prefix("package "))?.split_whitespace().next()?;
        (name != "main" && !text.contains("//go:build ignore")).then(|| name.to_owned())
    };
    let name = installed.names(&folder).iter().filter(|it| is_source(it)).find_map(name_in)?;
    Some(Module::Package(package_key(&folder, &name).into()))
}

/// The files of an installed package that may declare `name` at their top level.
pub(super) fn declarers(project: &dyn Project, package: &str, name: &str) -> Vec<FileId> {
    files_with_line(project, package, name, |line| {
        let keywords = ["func ", "type ", "var ", "const "];
        // In a group, the names stand first in an indented line.
        let grouped = || line.strip_prefix('\t').or_else(|| line.strip_prefix("    "));
        let rest = keywords.iter().find_map(|it| line.strip_prefix(it)).or_else(grouped);
        rest.is_some_and(|rest| rest.split(", ").any(|it| first_word(it) == name))
    })
}

/// Those that may declare methods of the type `name`.
pub(super) fn extenders(project: &dyn Project, package: &str, name: &str) -> Vec<FileId> {
    files_with_line(project, package, name, |line| {
        let receiver = line.strip_prefix("func (").and_then(|it| it.split([')', '[']).next());
        receiver.is_some_and(|it| it.rsplit([' ', '*']).next() == Some(name))
    })
}

fn files_with_line(
    project: &dyn Project,
    package: &str,
    word: &str,
    fits: impl Fn(&str) -> bool,
) -> Vec<FileId> {
    let (installed, folder) = (project.installed(), super::split_package_key(package).unwrap_or_default().0);
    let mut paths = installed.sources_with_word(folder, word);
    paths.retain(|path| {
        is_source(path)
            && installed.text(path).is_some_and(|text| text.lines().filter(|it| it.contains(word)).any(&fits))
    });
    let files = paths.iter().filter_map(|path| project.dependency_file(path));
    files.filter(|&file| crate::packages::name_of(project, file) == package).collect()
}

fn is_source(path: &str) -> bool {
    path.ends_with(".go") && !is_test_file(path)
}

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
}
