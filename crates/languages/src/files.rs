//! Finding a project's files by their paths.

use crowfly_resolve::{FileId, Project};

use crate::paths;

/// The project's own files, without stubs.
pub(crate) fn in_workspace(project: &dyn Project) -> impl Iterator<Item = FileId> {
    project.files_under("").into_iter().filter(|&file| project.source_root(file).is_workspace())
}

/// The folder of the root that a path of the workspace lies in. It is empty for the root that was asked about.
pub(crate) fn root_of<'p>(project: &'p dyn Project, path: &str) -> &'p str {
    project
        .other_roots()
        .iter()
        .find(|it| path == *it || paths::is_under(path, it))
        .map_or("", String::as_str)
}

/// The folder of the workspace that `relative` leads to from `base`, even if it is in another root.
pub(crate) fn reach(project: &dyn Project, base: &str, relative: &str) -> Option<String> {
    let joined = paths::join(base, relative).filter(|it| root_of(project, it) == root_of(project, base));
    joined.filter(|it| !paths::is_outside(it) || !root_of(project, it).is_empty()).or_else(|| {
        let path = if base.is_empty() { relative.to_owned() } else { format!("{base}/{relative}") };
        let found = (!project.other_roots().is_empty()).then(|| project.installed().locate(&path))??;
        std::path::Path::new(&found.path).is_relative().then_some(found.path)
    })
}

/// Every file called `name`, such as each `go.mod`.
pub(crate) fn named(project: &dyn Project, name: &str) -> Vec<FileId> {
    let mut files = project.files_under("");
    files.retain(|&file| paths::file_name(project.path(file)) == name);
    files
}

/// The file at a path, as a compiler would open it: through a link, or in a spelling that the file system takes.
pub(crate) fn at(project: &dyn Project, path: &str) -> Option<FileId> {
    let linked = || project.file(&project.link_target(path)?);
    project.file(path).or_else(linked).or_else(|| project.respelled_file(path))
}

/// Whether there is a manifest at a path, even one that is ignored. One that is indexed is not read.
pub(crate) fn has_manifest(project: &dyn Project, path: &str) -> bool {
    project.file(path).is_some() || project.manifest(path).is_some()
}
