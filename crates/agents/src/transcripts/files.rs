//! Finding transcripts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use walkdir::WalkDir;

use super::{codex, lines, time_of};
use crate::clients::{CLAUDE_FOLDER, CODEX_FOLDER};
use crate::machine::{Machine, Place};

const STORES: [Place; 3] = [
    Place(CLAUDE_FOLDER, "projects"),
    Place(CODEX_FOLDER, "sessions"),
    Place(CODEX_FOLDER, "archived_sessions"),
];
const MOST_OPENING_LINES: usize = 50;

/// What the first lines of a transcript say.
#[derive(Default)]
struct Opening {
    path: PathBuf,
    time: Option<Timestamp>,
    folder: Option<PathBuf>,
    /// In Codex, the thread's id and that of the thread whose subagent it is.
    thread: Option<String>,
    parent: Option<String>,
}

/// Every transcript in the clients' folders.
pub(super) fn of_user(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    STORES.into_iter().flat_map(|store| below(&machine.path(store)))
}

/// The transcripts of conversations that began in the project, oldest first.
pub(crate) fn of_project(machine: &Machine) -> Vec<PathBuf> {
    let spelt = |path: &Path| path.to_string_lossy().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let own_store = machine.path(STORES[0]).join(spelt(&machine.project));
    let is_ours = |it: &Opening| {
        let folder = it.folder.as_ref().map(|it| dunce::canonicalize(it).unwrap_or_else(|_| it.clone()));
        // `a-b` and `a/b` share a store. What names neither came along when the project was moved.
        let is_namesake = folder.as_ref().is_some_and(|it| spelt(it) == spelt(&machine.project));
        folder.is_some_and(|it| it.starts_with(&machine.project))
            || it.path.starts_with(&own_store) && !is_namesake
    };
    in_order(of_user(machine).map(Opening::of).filter(is_ours).collect())
}

/// The given files with their subagents' files, and the transcripts in the given folders, oldest first.
pub(crate) fn at_paths(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut found, mut codex_folders) = (Vec::new(), BTreeSet::new());
    for path in paths {
        let metadata = path.metadata().map_err(|why| {
            anyhow!("cannot open {}: {why}. Name a transcript, or a folder of them", path.display())
        })?;
        if metadata.is_dir() {
            found.extend(below(path).map(Opening::of));
        } else if metadata.is_file() {
            let opening = Opening::of(path.clone());
            codex_folders
                .extend(opening.thread.as_ref().map(|_| Path::new(".").join(path.with_file_name(""))));
            found.push(opening);
            found.extend(below(&path.with_extension("").join("subagents")).map(Opening::of));
        } else {
            // A pipe can be read only once.
            found.push(Opening { path: path.clone(), ..Opening::default() });
        }
    }
    let beside = codex_folders.iter().flat_map(|folder| transcripts(WalkDir::new(folder).max_depth(1)));
    let mut others: Vec<Opening> = beside.map(Opening::of).filter(|it| it.parent.is_some()).collect();
    while let Some(child) = others.iter().position(|it| found.iter().any(|known| known.thread == it.parent)) {
        found.push(others.swap_remove(child));
    }
    Ok(in_order(found))
}

fn below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    transcripts(WalkDir::new(folder).follow_links(true))
}

fn transcripts(walk: WalkDir) -> impl Iterator<Item = PathBuf> {
    let is_transcript = |name: &str| name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
    let files = walk.into_iter().flatten().filter(|it| it.file_type().is_file());
    files.filter(move |it| is_transcript(&it.file_name().to_string_lossy())).map(|it| it.into_path())
}

/// Of a fork and a parent that begin alike, the parent's file is the older.
fn in_order(mut openings: Vec<Opening>) -> Vec<PathBuf> {
    openings.sort_by_cached_key(|it| {
        let written = it.path.metadata().and_then(|it| it.created().or_else(|_| it.modified())).ok();
        (it.time, written, it.path.clone())
    });
    let mut seen = BTreeSet::new();
    let paths = openings.into_iter().map(|it| it.path);
    paths.filter(|path| seen.insert(dunce::canonicalize(path).unwrap_or_else(|_| path.clone()))).collect()
}

impl Opening {
    /// Whoever reads the whole file reports its faults.
    fn of(path: PathBuf) -> Self {
        let mut opening = Self::default();
        for line in lines::of(&path).into_iter().flatten().take(MOST_OPENING_LINES).flatten().flatten() {
            let payload = &line["payload"];
            opening.time = opening.time.or_else(|| time_of(&line));
            opening.folder = line["cwd"].as_str().or(payload["cwd"].as_str()).map(PathBuf::from);
            if line["type"] == "session_meta" {
                opening.thread = payload["id"].as_str().map(str::to_owned);
                opening.parent = codex::parent_thread(payload).map(str::to_owned);
            }
            if opening.folder.is_some() {
                break;
            }
        }
        Self { path, ..opening }
    }
}
