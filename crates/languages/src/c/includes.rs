//! Following `#include`. Only the index's keys are read, never a file's facts.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::{FileId, PRELUDE_ROOT, Project};
use rustc_hash::FxHashMap;

use super::commands::Commands;
use super::is_unit;
use crate::paths;

/// How many closures are remembered. Each may list thousands of files.
const MAX_REMEMBERED: usize = 2048;
/// How many of the files that include a header stand for all of them.
const MAX_INCLUDERS: usize = 8;

/// Headers of the system whose names projects also use for something else.
const SYSTEM_HEADERS: &str = "assert complex ctype dirent elf endian err errno error fcntl features float glob \
    io inttypes limits link locale malloc math memory netdb paths poll process pthread regex sched search semaphore \
    setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads time \
    unistd utime values wait wchar windows";

/// The usual ways to start a specifier.
const SPELLINGS: [(Anchor, &str); 5] = [
    (Anchor::Folder, ""),
    (Anchor::SearchPath, ""),
    (Anchor::Folder, "./"),
    (Anchor::Folder, "../"),
    (Anchor::Folder, "../../"),
];

/// Whose includes count for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum IncludeScope {
    /// Its own.
    Own,
    /// Those that all of the files that include it have.
    AllIncluders,
    /// Those that some file that includes it has.
    SomeIncluder,
}

pub(super) struct Includes {
    pub(super) commands: Commands,
    /// More of the compiled files are C than C++.
    pub(super) is_mostly_c: bool,
    by_name: FxHashMap<Box<str>, Vec<FileId>>,
    preludes: Vec<FileId>,
    /// By file, the files that it includes directly.
    direct: Vec<OnceLock<Box<[FileId]>>>,
    closures: Mutex<Closures>,
}

type Closures = FxHashMap<(FileId, IncludeScope), Arc<[FileId]>>;

impl Includes {
    pub(super) fn new(project: &dyn Project) -> Self {
        let (files, preludes) = (project.files_under(""), project.files_under(&format!("{PRELUDE_ROOT}c/")));
        let (mut by_name, mut databases) = (FxHashMap::<Box<str>, Vec<FileId>>::default(), Vec::new());
        for &file in files.iter().filter(|&&file| project.source_root(file).is_workspace()) {
            let name = paths::file_name(project.path(file));
            if name == "compile_commands.json" {
                databases.push(file);
            } else if project
                .rules(file)
                .is_some_and(|it| it.dialect().family == super::rules::DIALECT.family)
            {
                by_name.entry(name.into()).or_default().push(file);
            }
        }
        let units = || by_name.iter().filter(|(name, _)| is_unit(name));
        Self {
            is_mostly_c: 2 * units().filter(|(name, _)| super::is_c_source(name)).count() > units().count(),
            commands: Commands::read(project, &databases),
            by_name,
            preludes,
            direct: files.iter().map(|_| OnceLock::new()).collect(),
            closures: Mutex::default(),
        }
    }

    /// The files that a specifier may name, nearest first. There are several where each platform has its own.
    pub(super) fn find(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Vec<FileId> {
        let (here, wanted) = (project.path(from), specifier.path);
        let Some(named) = self.by_name.get(paths::file_name(wanted)) else { return Vec::new() };
        let is_quoted = specifier.anchor == Anchor::Folder;
        let listed = self.commands.nearest(here).into_iter().flat_map(|it| &it.folders).map(String::as_str);
        let mut folders = is_quoted.then(|| paths::folder(here)).into_iter().chain(listed);
        if let Some(file) =
            folders.find_map(|it| project.file(&paths::join(it, wanted)?).filter(|&file| file != from))
        {
            return vec![file];
        }
        let wanted = wanted.trim_start_matches(['.', '/']);
        let is_system = !is_quoted
            && (wanted.starts_with("sys/")
                || wanted
                    .strip_suffix(".h")
                    .is_some_and(|stem| SYSTEM_HEADERS.split(' ').any(|it| it == stem)));
        let mut ranked: Vec<_> = named
            .iter()
            .filter(|&&file| file != from)
            .filter_map(|&file| {
                let folder = project
                    .path(file)
                    .strip_suffix(wanted)
                    .filter(|it| it.is_empty() || it.ends_with('/'))?;
                let (base, is_public) =
                    folder.strip_suffix("include/").map_or((folder, false), |base| (base, true));
                let is_around = here.starts_with(base);
                (!is_system || is_public && is_around)
                    .then(|| ((is_around, paths::shared_depth(here, project.path(file))), file))
            })
            .collect();
        let best = ranked.iter().map(|&(rank, _)| rank).max();
        ranked.retain(|&(rank, _)| Some(rank) == best);
        ranked.into_iter().map(|(_, file)| file).collect()
    }

    pub(super) fn direct(&self, project: &dyn Project, file: FileId) -> &[FileId] {
        self.direct[file.0 as usize].get_or_init(|| {
            let specifiers = project.keys_of(file, KeyKind::Imports).into_iter().map(Specifier::from_key);
            specifiers.flat_map(|it| self.find(project, file, it)).collect()
        })
    }

    pub(super) fn visible(&self, project: &dyn Project, from: FileId, within: IncludeScope) -> Arc<[FileId]> {
        let closures = || self.closures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = closures().get(&(from, within)) {
            return known.clone();
        }
        let found: Arc<[FileId]> = match within {
            IncludeScope::Own => self.closure(project, from),
            IncludeScope::AllIncluders => self.shared_by_includers(project, from),
            IncludeScope::SomeIncluder => self.seen_by_some_includer(project, from),
        }
        .into();
        let mut closures = closures();
        if closures.len() >= MAX_REMEMBERED {
            closures.clear();
        }
        closures.insert((from, within), found.clone());
        found
    }

    /// The files that one includes without a directive.
    pub(super) fn implied(&self, project: &dyn Project, from: FileId) -> impl Iterator<Item = FileId> {
        let options =
            self.commands.nearest(project.path(from)).filter(|_| project.source_root(from).is_workspace());
        self.preludes.iter().chain(options.into_iter().flat_map(|it| &it.forced)).copied()
    }

    fn closure(&self, project: &dyn Project, from: FileId) -> Vec<FileId> {
        let mut pending: Vec<FileId> = self.implied(project, from).chain([from]).collect();
        let (mut is_seen, mut found) = (vec![false; self.direct.len()], Vec::new());
        while let Some(file) = pending.pop() {
            if !std::mem::replace(&mut is_seen[file.0 as usize], true) {
                found.push(file);
                pending.extend(self.direct(project, file).iter().filter(|it| !is_seen[it.0 as usize]));
            }
        }
        found.sort_unstable();
        found
    }

    /// What all of the compiled files that include a header see. A header may rely on that.
    fn shared_by_includers(&self, project: &dyn Project, header: FileId) -> Vec<FileId> {
        let (mut met, mut next, mut units) = (vec![header], 0, Vec::new());
        while let Some(&file) = met.get(next).filter(|_| units.len() < MAX_INCLUDERS && next < 64) {
            for includer in self.includers(project, file).take(4 * MAX_INCLUDERS) {
                if !met.contains(&includer) {
                    met.push(includer);
                    units.extend((!self.is_included(project, includer)).then_some(includer));
                }
            }
            next += 1;
        }
        let closures =
            units.iter().take(MAX_INCLUDERS).map(|&it| self.visible(project, it, IncludeScope::Own).to_vec());
        let shared = |mut all: Vec<FileId>, more: Vec<FileId>| {
            all.retain(|it| more.binary_search(it).is_ok());
            all
        };
        closures.reduce(shared).unwrap_or_default()
    }

    fn seen_by_some_includer(&self, project: &dyn Project, header: FileId) -> Vec<FileId> {
        let includers = self.includers(project, header).take(4 * MAX_INCLUDERS);
        let mut all: Vec<FileId> =
            includers.flat_map(|it| self.visible(project, it, IncludeScope::Own).to_vec()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The files that include one directly, by any of the usual spellings.
    fn includers<'a>(&'a self, project: &'a dyn Project, file: FileId) -> impl Iterator<Item = FileId> + 'a {
        let path = project.path(file);
        let endings = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([path]);
        let spellings =
            endings.flat_map(|ending| SPELLINGS.map(|(anchor, start)| (anchor, [start, ending].concat())));
        spellings.flat_map(move |(anchor, path)| {
            let having = project.files_with_key(KeyKind::Imports, &anchor.at(&path).key());
            (0..having.len())
                .map(move |at| having[at])
                .filter(move |&it| self.find(project, it, anchor.at(&path)).contains(&file))
        })
    }

    pub(super) fn is_included(&self, project: &dyn Project, file: FileId) -> bool {
        !is_unit(project.path(file)) || self.includers(project, file).next().is_some()
    }
}
