//! Project files: which project a source file is in, what that references, and what it imports everywhere.

use crowfly_resolve::{FileId, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths;

/// What the SDKs import into every file. Code that compiles without them means the same with them.
const IMPLICIT_USINGS: [&str; 16] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Net.Http.Json",
    "System.Threading",
    "System.Threading.Tasks",
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.Logging",
];

/// The project files of a tree, by folder.
#[derive(Default)]
pub(super) struct Projects {
    by_folder: FxHashMap<String, Manifest>,
}

#[derive(Default)]
struct Manifest {
    is_project: bool,
    /// The folders of the projects that it references.
    references: Vec<String>,
    usings: Vec<String>,
}

impl Projects {
    pub(super) fn read(project: &dyn Project) -> Self {
        let mut projects = Self::default();
        for file in project.files_under("") {
            let path = project.path(file);
            let is_project = path.ends_with(".csproj");
            if !is_project && !paths::file_name(path).starts_with("Directory.Build.") {
                continue;
            }
            let (text, folder) = (project.text(file).unwrap_or_default(), paths::folder(path));
            let manifest = projects.by_folder.entry(folder.to_owned()).or_default();
            manifest.is_project |= is_project;
            manifest.usings.extend(included(&text, "<Using ").map(str::to_owned));
            let references = included(&text, "<ProjectReference ")
                .filter_map(|it| paths::join(folder, &it.replace('\\', "/")));
            manifest.references.extend(references.map(|it| paths::folder(&it).to_owned()));
        }
        projects
    }

    /// The folder of the project that a file is in.
    pub(super) fn folder_of<'p>(&self, project: &'p dyn Project, file: FileId) -> Option<&'p str> {
        paths::ancestors(project.path(file))
            .find(|&folder| self.by_folder.get(folder).is_some_and(|it| it.is_project))
    }

    /// Whether the project in one folder references that in another, directly or not.
    pub(super) fn references(&self, from: &str, to: &str) -> bool {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(folder) = pending.pop() {
            let references = self.by_folder.get(folder).into_iter().flat_map(|it| &it.references);
            pending.extend(references.map(String::as_str).filter(|&it| seen.insert(it)));
        }
        seen.contains(to)
    }

    /// The namespaces that a file sees without any `using` directive.
    pub(super) fn usings<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let manifests = paths::ancestors(path).filter_map(|folder| self.by_folder.get(folder));
        manifests.flat_map(|it| &it.usings).map(String::as_str).chain(IMPLICIT_USINGS)
    }
}

/// The `Include` attribute of each element that starts with `opening`.
fn included<'t>(text: &'t str, opening: &'t str) -> impl Iterator<Item = &'t str> {
    let elements = text.split(opening).skip(1).filter_map(|rest| rest.split('>').next());
    elements.filter_map(|element| element.split_once("Include=")?.1.split(['"', '\'']).nth(1))
}
