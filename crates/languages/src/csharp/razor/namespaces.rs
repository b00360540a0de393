//! The namespace of each Razor file, and the files whose directives it takes over.
//! See <https://learn.microsoft.com/aspnet/core/blazor/components/#component-name-class-name-and-namespace>.

use crowfly_facts::{KeyKind, ScopeId};
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;

use super::{IMPORTS, NAMED, OWN, class_name, identifier, imports_of, is_component, is_imports};
use crate::csharp::assemblies::Assemblies;
use crate::csharp::rules::scope_of;
use crate::paths;

#[derive(Default)]
pub(in crate::csharp) struct Namespaces {
    by_file: FxHashMap<FileId, Placed>,
    /// By the name of their class.
    components: FxHashMap<String, Vec<FileId>>,
}

struct Placed {
    namespace: String,
    /// Nearest first.
    imports: Vec<FileId>,
}

impl Namespaces {
    pub(in crate::csharp) fn read(project: &dyn Project, assemblies: &Assemblies) -> Self {
        let mut all = Self::default();
        for &file in project.files_with_key(KeyKind::Package, OWN).iter() {
            let (path, root) = (project.path(file), assemblies.root_namespace(file));
            let folders =
                paths::ancestors(path).filter(|it| root.is_none_or(|(top, _)| it.len() >= top.len()));
            let imports =
                Vec::from_iter(folders.filter_map(|it| project.file(&paths::join(it, imports_of(path))?)));
            let namespace = namespace_of(project, file, &imports, root);
            all.by_file.insert(file, Placed { namespace, imports });
            if is_component(path) && !is_imports(path) {
                all.components.entry(class_name(path)).or_default().push(file);
            }
        }
        all
    }

    pub(in crate::csharp) fn of(&self, file: FileId) -> Option<&str> {
        self.by_file.get(&file).map(|it| it.namespace.as_str())
    }

    pub(in crate::csharp) fn all(&self) -> impl Iterator<Item = &str> {
        self.by_file.values().map(|it| it.namespace.as_str())
    }

    /// The files of the components that have a name in a namespace.
    pub(in crate::csharp) fn components(&self, namespace: &str, name: &str) -> impl Iterator<Item = FileId> {
        self.components
            .get(name)
            .into_iter()
            .flatten()
            .copied()
            .filter(move |&it| self.of(it) == Some(namespace))
    }

    /// The scopes of what a file takes over: `@using` directives, and the members that `@inject` adds.
    pub(in crate::csharp) fn imported(&self, project: &dyn Project, file: FileId) -> Vec<(FileId, ScopeId)> {
        let scopes = |&file: &FileId| {
            let facts = project.facts(file);
            let class = facts.definitions_in(facts.exports).first();
            [scope_of(facts, IMPORTS), class.and_then(|&id| facts[id].members)].map(|it| Some((file, it?)))
        };
        self.by_file.get(&file).iter().flat_map(|it| &it.imports).flat_map(scopes).flatten().collect()
    }
}

/// `root` is the folder of the file's project, and its root namespace.
fn namespace_of(
    project: &dyn Project,
    file: FileId,
    imports: &[FileId],
    root: Option<(&str, &str)>,
) -> String {
    let path = project.path(file);
    let given = [file].into_iter().chain(imports.iter().copied()).find_map(|it| {
        let facts = project.facts(it);
        let name = facts.packages.iter().find_map(|&(name, _)| facts[name].strip_prefix(NAMED))?;
        Some((paths::folder(project.path(it)), name))
    });
    // The two parts of a component agree, or it would not compile.
    let behind = || {
        let facts = project.facts(project.file(&format!("{path}.cs"))?);
        Some((paths::folder(path), &facts[facts.package?]))
    };
    let Some((top, name)) = given.or_else(|| is_component(path).then(|| behind().or(root)).flatten()) else {
        return String::new();
    };
    let below = paths::folder(path).get(top.len()..).unwrap_or_default().split(['/', '.']);
    let parts = [name.to_owned()].into_iter().chain(below.filter(|it| !it.is_empty()).map(identifier));
    Vec::from_iter(parts.filter(|it| !it.is_empty())).join(".")
}
