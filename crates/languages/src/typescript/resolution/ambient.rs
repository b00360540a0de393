//! "Ambient modules" of installed packages: `declare module "fs"`, perhaps in several files.
//!
//! Such a module is no file, so it is a [`Module::Package`] that is named `fs in path/to/fs.d.ts`.

use crowfly_facts::{DEFAULT_EXPORT, Kind, ScopeId, WHOLE_EXPORT};
use crowfly_resolve::{FileId, Imported, Module, Project};

use crate::paths;
use crate::typescript::is_declaration_file;

const SEPARATOR: &str = " in ";

/// What importing `specifier` gives, if it leads to `file`. A script is no module unless it declares that one.
pub(super) fn module_in(project: &dyn Project, file: FileId, specifier: &str) -> Option<Imported> {
    let facts = project.facts(file);
    let is_module = facts[facts.exports].owner.is_none() && facts.scope_chain(facts.exports).count() > 2;
    if is_module {
        return Some(Imported::Module(Module::File(file)));
    }
    let name = [specifier, SEPARATOR, project.path(file)].concat();
    blocks(project, file, specifier).next().map(|_| Imported::Module(Module::Package(name.into())))
}

/// The blocks that may give an ambient module the name `name`. None if the package is no such module.
pub(in crate::typescript) fn ambient_scopes(
    project: &dyn Project,
    package: &str,
    name: &str,
) -> Option<Vec<(FileId, ScopeId)>> {
    let (specifier, path) = package.split_once(SEPARATOR)?;
    let entry = project.dependency_file(path)?;
    let mut scopes = Vec::from_iter(blocks(project, entry, specifier));
    // Each of Node's modules has a file of its own. Another package's may be spread over a folder.
    if paths::file_name(path).starts_with("index.") && !matches!(name, WHOLE_EXPORT | DEFAULT_EXPORT) {
        let others = project.installed().sources_with_word(paths::folder(path), name);
        let others = others.iter().filter(|it| *it != path && is_declaration_file(it));
        scopes.extend(
            others.filter_map(|it| project.dependency_file(it)).flat_map(|it| blocks(project, it, specifier)),
        );
    }
    Some(scopes)
}

fn blocks<'p>(
    project: &'p dyn Project,
    file: FileId,
    specifier: &str,
) -> impl Iterator<Item = (FileId, ScopeId)> + use<'p> {
    let facts = project.facts(file);
    let named = facts.named(specifier).iter().map(|&id| &facts[id]);
    let modules = named.filter(|it| it.kind == Kind::Module && it.namespaces.is_empty());
    modules.filter_map(move |it| Some((file, it.members?)))
}
