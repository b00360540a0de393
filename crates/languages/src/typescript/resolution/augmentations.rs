//! "Module Augmentation" within an installed package, which adds to its own types from other files.
//!
//! The compiler sees those files that the program imports. Here all that lie near the type count.

use crowfly_facts::Kind;
use crowfly_resolve::{FileId, Project};

use crate::paths;
use crate::typescript::is_declaration_file;

/// A folder with more subfolders than this has one for each part of a large library.
const MAX_SUBFOLDERS: usize = 12;
/// A folder with more entries than this is not searched.
const MAX_ENTRIES: usize = 400;

/// The files that may add to an installed interface. Only one that is left empty for that purpose is looked for.
pub(in crate::typescript) fn augmenters(project: &dyn Project, file: FileId, name: &str) -> Vec<FileId> {
    let (facts, installed) = (project.facts(file), project.installed());
    let is_open = facts.named(name).iter().map(|&id| &facts[id]).any(|it| {
        it.kind == Kind::Interface
            && it.bases.is_empty()
            && it.members.is_none_or(|scope| facts.definitions_in(scope).is_empty())
    });
    if !is_open {
        return Vec::new();
    }
    let folder = paths::folder(project.path(file));
    let names = installed.names(folder);
    let inner = names
        .iter()
        .filter(|it| !it.contains('.') && *it != "node_modules")
        .map(|it| format!("{folder}/{it}"));
    let mut folders: Vec<String> =
        inner.filter(|it| installed.locate(it).is_some_and(|it| it.is_folder)).collect();
    if folders.len() > MAX_SUBFOLDERS {
        folders.clear();
    }
    folders.push(folder.to_owned());
    folders.iter().flat_map(|it| augmenters_in(project, it, name)).collect()
}

/// The files directly in a folder that declare a type of this name within some `declare module`.
pub(in crate::typescript) fn augmenters_in(project: &dyn Project, folder: &str, name: &str) -> Vec<FileId> {
    let names = project.installed().names(folder);
    let searched = names.iter().filter(|it| names.len() <= MAX_ENTRIES && is_declaration_file(it));
    let declarations = [format!("interface {name}"), format!("type {name}")];
    let declares = |path: &String| {
        let text = project.installed().text(path);
        text.is_some_and(|text| {
            text.contains("declare module ") && declarations.iter().any(|it| text.contains(it))
        })
    };
    searched
        .map(|it| format!("{folder}/{it}"))
        .filter(declares)
        .filter_map(|it| project.dependency_file(&it))
        .collect()
}
