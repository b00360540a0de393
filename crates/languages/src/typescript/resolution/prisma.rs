//! The modules that Prisma generates. They lead to the schema, even where the generated files exist.
//!
//! Such a module is no file, so it is a [`Module::Package`] that is named `:prisma client 0`, after its part
//! and its schema's position. A last word names its default export.

use crowfly_facts::{Kind, ScopeId};
use crowfly_resolve::{FileId, Imported, Module, Project};

use super::files::without_extension;
use super::{Search, below, stub};
use crate::formats::prisma::{Part, SINGLE_NAMES, STUB};
use crate::paths;
use crate::typescript::manifests::Manifests;

const PREFIX: &str = ":prisma ";

impl Search<'_> {
    /// Where an import of a schema's own file leads.
    pub(super) fn within_schema(&self, path: &str) -> Option<Imported> {
        let Some(part) = Part::labelled(path) else { return stub(self.project, path) };
        let schema = self.manifests.prisma.iter().position(|it| it.files.contains(&self.file))?;
        Some(Imported::Module(module(part, schema, "")))
    }

    /// The client that `@prisma/client` is: that of the nearest package with a schema, or else of any schema.
    pub(super) fn packaged_client(&self, specifier: &str) -> Option<Imported> {
        let entry = specifier.strip_prefix("@prisma/client").or(specifier.strip_prefix(STUB))?;
        let part = entry_part(if entry.is_empty() { entry } else { entry.strip_prefix('/')? })?;
        let (schemas, packages) = (&self.manifests.prisma, &self.manifests.packages);
        let path_of = |schema: usize| self.project.path(schemas[schema].files[0]);
        let all: Vec<usize> = (0..schemas.len())
            .filter(|&it| schemas[it].is_packaged && packages.share_root(self.from, path_of(it)))
            .collect();
        let within = |folder: &str| {
            Vec::from_iter(all.iter().copied().filter(|&it| paths::is_under(path_of(it), folder)))
        };
        let nearest = packages.around(self.from).map(|it| within(&it.folder)).find(|it| !it.is_empty());
        let chosen = nearest.unwrap_or(all);
        (!chosen.is_empty()).then(|| Imported::one_of(chosen.into_iter().map(|it| module(part, it, ""))))
    }

    /// The module at a path in a generator's `output`. Generated files still import each other.
    pub(super) fn generated_at(&self, path: &str) -> Option<Imported> {
        self.manifests.prisma.first()?;
        let path = without_extension(path.trim_end_matches('/'));
        let schemas = self.manifests.prisma.iter().enumerate();
        let outputs = schemas.flat_map(|(position, it)| it.outputs.iter().map(move |it| (position, it)));
        let modules: Vec<Module> = outputs
            .filter_map(|(schema, (part, output))| {
                let entry = if path == output { "" } else { below(output, path)? };
                if below(output, without_extension(self.from)).is_some_and(|it| is_generated(*part, it)) {
                    return None;
                }
                match part {
                    Part::Zod => {
                        is_generated(*part, entry).then(|| module(*part, schema, paths::file_name(entry)))
                    }
                    _ => Some(module(entry_part(entry)?, schema, "")),
                }
            })
            .collect();
        (!modules.is_empty()).then(|| Imported::one_of(modules))
    }
}

/// What a file of the client exports, by its path in the output.
fn entry_part(entry: &str) -> Option<Part> {
    match without_extension(entry) {
        "" | "index" | "default" | "client" | "browser" | "index-browser" | "edge" | "wasm" | "enums" => {
            Some(Part::Client)
        }
        "models" | "internal/prismaNamespace" | "internal/prismaNamespaceBrowser" => Some(Part::Namespace),
        entry => entry.starts_with("models/").then_some(Part::Namespace),
    }
}

fn is_generated(part: Part, entry: &str) -> bool {
    match part {
        Part::Zod => {
            matches!(entry.split('/').next(), Some("" | "index" | "modelSchema" | "inputTypeSchemas"))
        }
        _ => entry_part(entry).is_some() || entry.starts_with("internal/"),
    }
}

fn module(part: Part, schema: usize, default: &str) -> Module {
    Module::Package(format!("{PREFIX}{} {schema} {default}", part.label()).into())
}

/// The name that a generated module also exports as its default.
pub(in crate::typescript) fn generated_default(package: &str) -> Option<&str> {
    package.strip_prefix(PREFIX)?.rsplit(' ').next().filter(|it| !it.is_empty())
}

/// The scopes that may give a generated module the name `name`. None if the package is no such module.
pub(in crate::typescript) fn generated_scopes<'m>(
    project: &dyn Project,
    manifests: impl FnOnce() -> &'m Manifests,
    package: &str,
    name: &str,
) -> Option<Vec<(FileId, ScopeId)>> {
    let mut words = package.strip_prefix(PREFIX)?.split(' ');
    let part = Part::labelled(words.next()?)?;
    let files = &manifests().prisma.get(words.next()?.parse::<usize>().ok()?)?.files;
    let is_single = SINGLE_NAMES.contains(&name);
    let own = files.iter().take(if is_single { 1 } else { files.len() }).filter_map(|&file| {
        let facts = project.facts(file);
        let scope = facts.packages.iter().find(|it| &facts[it.0] == part.label()).map(|it| it.1);
        Some((file, if part == Part::Client { facts.exports } else { scope? }))
    });
    Some(own.chain(stub_namespace(project).filter(|_| part == Part::Namespace)).collect())
}

/// What `Prisma` has whatever the schema.
fn stub_namespace(project: &dyn Project) -> Option<(FileId, ScopeId)> {
    let Imported::Module(Module::File(file)) = stub(project, STUB)? else { return None };
    let facts = project.facts(file);
    let mut named = facts.named(Part::Namespace.label()).iter().map(|&id| &facts[id]);
    Some((file, named.find(|it| it.kind == Kind::Module)?.members?))
}
