//! Following `#include`. Only the index's keys are read, never a file's facts.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crowfly_facts::{Anchor, KeyKind, Specifier};
use crowfly_resolve::{FileId, PRELUDE_ROOT, Project};
use rustc_hash::FxHashMap;

use super::commands::Commands;
use super::is_unit;
use super::modules::PACKAGE_PREFIX;
use super::search::{Directive, Search};
use crate::paths;

/// How many closures are remembered. Each may list thousands of files.
const MAX_REMEMBERED: usize = 2048;
/// How many pairs of a file and a search path are.
const MAX_REMEMBERED_DIRECT: usize = 1 << 17;
/// How many of the files that include a header stand for all of them.
const MAX_INCLUDERS: usize = 8;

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
    /// Those of its own that can only name one file.
    Certain,
    /// Those that all of the files that include it have.
    AllIncluders,
    /// Those that some file that includes it has.
    SomeIncluder,
}

pub(super) struct Includes {
    pub(super) search: Search,
    /// More of the compiled files are C than C++.
    pub(super) is_mostly_c: bool,
    preludes: Vec<FileId>,
    /// By file, what it includes directly when any file is compiled.
    direct: Vec<OnceLock<Arc<Direct>>>,
    /// The same for the compiled files that share their search paths.
    listed: Mutex<FxHashMap<IncludedFile, Arc<Direct>>>,
    closures: Mutex<Closures>,
}

/// The files that one file's directives may name.
#[derive(Default)]
pub(super) struct Direct {
    pub(super) all: Vec<FileId>,
    /// Those that are the only one for some directive.
    certain: Vec<FileId>,
}

/// A file as it is read under some search paths.
#[derive(PartialEq, Eq, Hash)]
struct IncludedFile {
    file: FileId,
    search_paths: Vec<usize>,
}

type Closures = FxHashMap<(FileId, IncludeScope), Arc<[FileId]>>;

impl Includes {
    pub(super) fn new(project: &dyn Project) -> Self {
        let (files, preludes) = (project.files_under(""), project.files_under(&format!("{PRELUDE_ROOT}c/")));
        let mut by_name = FxHashMap::<Box<str>, Vec<FileId>>::default();
        for &file in files.iter().filter(|&&file| project.source_root(file).is_workspace()) {
            if crate::packages::family_of(project, file) == super::rules::DIALECT.family {
                let name = super::search::compared(project, paths::file_name(project.path(file)));
                by_name.entry(name.into()).or_default().push(file);
            }
        }
        let units = || by_name.values().map(|it| project.path(it[0])).filter(|it| is_unit(it));
        Self {
            is_mostly_c: 2 * units().filter(|it| super::is_c_source(it)).count() > units().count(),
            search: Search { commands: Commands::read(project), by_name },
            preludes,
            direct: files.iter().map(|_| OnceLock::new()).collect(),
            listed: Mutex::default(),
            closures: Mutex::default(),
        }
    }

    /// What `file` includes directly when `unit` is compiled.
    pub(super) fn direct(&self, project: &dyn Project, unit: FileId, file: FileId) -> Arc<Direct> {
        let find = || {
            let mut direct = Direct::default();
            for specifier in project.keys_of(file, KeyKind::Imports).into_iter().map(Specifier::from_key) {
                let found = self.search.in_unit(project, unit, Directive { file, specifier });
                direct.certain.extend(found.first().filter(|_| found.len() == 1));
                direct.all.extend(found);
            }
            Arc::new(direct)
        };
        let search_paths = self.search.commands.search_path_ids(project.path(unit));
        if search_paths.is_empty() {
            return self.direct[file.0 as usize].get_or_init(find).clone();
        }
        let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        if listed.len() >= MAX_REMEMBERED_DIRECT {
            listed.clear();
        }
        listed.entry(IncludedFile { file, search_paths }).or_insert_with(find).clone()
    }

    pub(super) fn visible(&self, project: &dyn Project, from: FileId, within: IncludeScope) -> Arc<[FileId]> {
        let closures = || self.closures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = closures().get(&(from, within)) {
            return known.clone();
        }
        let found: Arc<[FileId]> = match within {
            IncludeScope::Own | IncludeScope::Certain => self.closure(project, from, within),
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

    /// The files that one may include without a directive.
    pub(super) fn implied(&self, project: &dyn Project, from: FileId) -> Vec<FileId> {
        let (commands, mut files) = (&self.search.commands, self.preludes.clone());
        let mut own = commands.of(project.path(from)).peekable();
        if own.peek().is_none() && project.source_root(from).is_workspace() {
            files.extend(&commands.forced);
        }
        files.extend(own.flat_map(|it| &it.forced));
        files
    }

    fn closure(&self, project: &dyn Project, from: FileId, within: IncludeScope) -> Vec<FileId> {
        let mut pending = self.implied(project, from);
        if within == IncludeScope::Certain {
            let own = || self.search.commands.of(project.path(from));
            pending.retain(|file| own().next().is_some() && own().all(|it| it.forced.contains(file)));
        }
        pending.push(from);
        let (mut is_seen, mut found) = (vec![false; self.direct.len()], Vec::new());
        while let Some(file) = pending.pop() {
            if !std::mem::replace(&mut is_seen[file.0 as usize], true) {
                found.push(file);
                let direct = self.direct(project, from, file);
                let next = if within == IncludeScope::Certain { &direct.certain } else { &direct.all };
                pending.extend(next.iter().filter(|it| !is_seen[it.0 as usize]));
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
            (0..having.len()).map(move |at| having[at]).filter(move |&it| {
                self.search
                    .in_unit(project, it, Directive { file: it, specifier: anchor.at(&path) })
                    .contains(&file)
            })
        })
    }

    pub(super) fn is_included(&self, project: &dyn Project, file: FileId) -> bool {
        let is_module =
            || project.keys_of(file, KeyKind::Package).iter().any(|it| it.starts_with(PACKAGE_PREFIX));
        !is_unit(project.path(file)) || is_module() || self.includers(project, file).next().is_some()
    }
}
