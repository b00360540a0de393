//! Dividing a project's files among its services.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crowfly_resolve::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Service, ServiceKind};
use crate::View;

const MANIFESTS: &str = "package.json project.json deno.json go.mod Cargo.toml pom.xml build.gradle build.gradle.kts \
    build.sbt pyproject.toml setup.py requirements.txt composer.json Gemfile Package.swift pubspec.yaml mix.exs";
const MANIFEST_ENDINGS: [&str; 2] = [".csproj", ".fsproj"];
const ENTRY_POINTS: [&str; 7] =
    ["main.go", "main.rs", "main.py", "__main__.py", "manage.py", "main.c", "Program.cs"];
/// A folder with more than this share of the project's files is no module, but holds the modules.
const LARGEST_SHARE: f32 = 0.6;

/// The services that some files below a folder form, the largest first.
pub(crate) fn split<'a>(view: &View<'a>, parent: &'a str, files: &[FileId]) -> Vec<Service<'a>> {
    let mut marked = marked_folders(view);
    marked.retain(|it, _| it.len() > parent.len());
    let mut held: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for &file in files {
        let folder = folders_above(view.path(file)).find(|it| marked.contains_key(it));
        held.entry(folder.unwrap_or(parent)).or_default().push(file);
    }
    let is_alone = held.len() == 1;
    let mut services = Vec::new();
    for (folder, held) in held {
        match marked.get(folder) {
            Some(&kind) if !is_alone => services.push(Service { folder, kind, files: held }),
            _ => services.extend(modules(view, folder, held)),
        }
    }
    services.sort_by_key(|it| (Reverse(it.files.len()), it.folder));
    services
}

/// The folders below the root that have a manifest, or an entry point that is one of several.
fn marked_folders<'a>(view: &View<'a>) -> FxHashMap<&'a str, ServiceKind> {
    let (mut marked, mut programs) = (FxHashMap::default(), Vec::new());
    for path in view.snapshot.files().map(|it| view.path(it)) {
        let Some(folder) = folders_above(path).next() else { continue };
        let name = &path[folder.len()..];
        if crowfly_languages::lists(MANIFESTS, name) || MANIFEST_ENDINGS.iter().any(|it| name.ends_with(it)) {
            marked.insert(folder, ServiceKind::Package);
        } else if ENTRY_POINTS.contains(&name) {
            programs.push(folder);
        }
    }
    // An entry point within a package or another program is that one's, and an only one is the whole project's.
    let all = FxHashSet::from_iter(programs.iter().copied());
    programs.retain(|it| {
        !folders_above(it).any(|above| marked.contains_key(above) || above != *it && all.contains(above))
    });
    if programs.len() > 1 {
        marked.extend(programs.into_iter().map(|it| (it, ServiceKind::Program)));
    }
    marked
}

/// The folders in a path, each with its `/`, innermost first. The root is not among them.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at])
}

/// The top folders of some files, below those such as `src/` that hold nearly all of them.
fn modules<'a>(view: &View<'a>, mut parent: &'a str, mut files: Vec<FileId>) -> Vec<Service<'a>> {
    let (total, mut modules) = (files.len() as f32, Vec::new());
    while !files.is_empty() {
        let mut below: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        for file in std::mem::take(&mut files) {
            let (path, start) = (view.path(file), parent.len());
            below
                .entry(&path[..path[start..].find('/').map_or(start, |at| start + at + 1)])
                .or_default()
                .push(file);
        }
        let own = parent;
        for (folder, held) in below {
            if folder != own && held.len() as f32 > total * LARGEST_SHARE {
                (parent, files) = (folder, held);
            } else {
                modules.push(Service { folder, kind: ServiceKind::Module, files: held });
            }
        }
    }
    modules
}
