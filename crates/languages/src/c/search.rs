//! The files that one `#include` may name.
//!
//! A compilation database says where the compiler looks. Without one, any folder may be on the search
//! path, so every file whose path ends with the name may be meant.

use std::borrow::Cow;
use std::cmp::Reverse;

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;

use super::commands::Commands;
use super::modules;
use super::options::{Chain, SearchPath};
use crate::paths;
use crate::words::lists;

/// Headers of the system whose names projects also use for something else.
const SYSTEM_HEADERS: &str = "assert complex ctype dirent elf endian err errno error fcntl features float glob \
    io inttypes limits link locale malloc math memory netdb paths poll process pthread regex sched search semaphore \
    setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads time \
    unistd utime values wait wchar windows";

/// The project's C and C++ files, and how each is compiled.
pub(super) struct Search {
    pub(super) commands: Commands,
    /// Each name is [as the file system compares it](compared).
    pub(super) by_name: FxHashMap<Box<str>, Vec<FileId>>,
}

/// One `#include`.
#[derive(Clone, Copy)]
pub(super) struct Directive<'a> {
    pub(super) file: FileId,
    pub(super) specifier: Specifier<'a>,
}

impl Search {
    /// What a directive may name when any file is compiled, the likeliest first.
    pub(super) fn in_any_unit(&self, project: &dyn Project, directive: Directive<'_>) -> Vec<FileId> {
        if let Some(found) = without_search(project, directive) {
            return found;
        }
        let named = self.by_ending(project, directive);
        let is_plain = named.len() == 1
            || named.is_empty()
                && !is_system(directive.specifier)
                && !directive.specifier.path.contains("..");
        let listed = if is_plain { None } else { along(project, self.commands.search_paths(), directive) };
        listed.filter(|it| !it.is_empty()).unwrap_or(named)
    }

    /// What a directive may name when `unit` is compiled, the likeliest first.
    pub(super) fn in_unit(
        &self,
        project: &dyn Project,
        unit: FileId,
        directive: Directive<'_>,
    ) -> Vec<FileId> {
        if let Some(found) = without_search(project, directive) {
            return found;
        }
        let own = self.commands.of(project.path(unit)).map(|it| &it.search_path);
        along(project, own, directive).unwrap_or_else(|| self.in_any_unit(project, directive))
    }

    /// Nearness only puts them in order.
    fn by_ending(
        &self,
        project: &dyn Project,
        Directive { file: from, specifier }: Directive<'_>,
    ) -> Vec<FileId> {
        let (here, wanted) = (project.path(from), specifier.path.trim_start_matches(['.', '/']));
        let is_system = is_system(specifier);
        let wanted = &*compared(project, wanted);
        let named =
            self.by_name.get(paths::file_name(wanted)).into_iter().flatten().filter(|&&it| it != from);
        let ranked = named.filter_map(|&file| {
            let path = project.path(file);
            let folder = &path[..compared(project, path).strip_suffix(wanted)?.len()];
            if !folder.is_empty() && !folder.ends_with('/') {
                return None;
            }
            let is_around = here.starts_with(folder.strip_suffix("include/").unwrap_or(folder));
            let rank = Reverse((is_around, paths::shared_depth(here, path)));
            (!is_system || is_around && folder.ends_with("include/")).then_some((rank, file))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, file)| file).collect()
    }
}

/// A path in lower case, if the file system ignores case. It keeps its length.
pub(super) fn compared<'p>(project: &dyn Project, path: &'p str) -> Cow<'p, str> {
    if project.ignores_case() { path.to_ascii_lowercase().into() } else { path.into() }
}

/// What no search path has a say in: a module's units, or a file beside this one.
fn without_search(project: &dyn Project, directive: Directive<'_>) -> Option<Vec<FileId>> {
    match directive.specifier {
        Specifier { anchor: Anchor::Top, path } => {
            Some(project.files_with_key(KeyKind::Package, &modules::package(path)).to_vec())
        }
        _ => beside(project, directive).map(|file| vec![file]),
    }
}

/// A name in quotes is first looked for beside the file that has it.
fn beside(project: &dyn Project, Directive { file, specifier }: Directive<'_>) -> Option<FileId> {
    if specifier.anchor != Anchor::Folder {
        return None;
    }
    let path = paths::join(paths::folder(project.path(file)), specifier.path)?;
    project.file(&path).or_else(|| project.respelled_file(&path)).filter(|&it| it != file)
}

/// The first file along each search path. None if there is no path, or one may have more folders.
fn along<'a>(
    project: &dyn Project,
    search_paths: impl Iterator<Item = &'a SearchPath>,
    directive: Directive<'_>,
) -> Option<Vec<FileId>> {
    let mut found = None::<Vec<FileId>>;
    for search_path in search_paths {
        if search_path.is_incomplete {
            return None;
        }
        // A header that includes its own name means the next, as with `#include_next`.
        let mut files: Vec<_> = search_path.files(project, directive.specifier).collect();
        files.drain(..files.iter().rposition(|&(_, it)| it == directive.file).map_or(0, |own| own + 1));
        let first = files.first().filter(|it| it.0 != Chain::After || !is_system(directive.specifier));
        let found = found.get_or_insert_default();
        found.extend(first.map(|&(_, file)| file).filter(|it| !found.contains(it)));
    }
    found
}

fn is_system(specifier: Specifier<'_>) -> bool {
    let is_listed = |stem| lists(SYSTEM_HEADERS, stem);
    specifier.anchor != Anchor::Folder
        && (specifier.path.starts_with("sys/") || specifier.path.strip_suffix(".h").is_some_and(is_listed))
}
