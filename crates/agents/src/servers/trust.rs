//! Whether the user has told a client to trust this project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::clients::{CODEX_FOLDER, COPILOT_FOLDER, GEMINI_HOME};
use crate::config::{self, items};
use crate::machine::{Machine, Place};

/// A worktree without a word of its own has its repository's.
pub(super) fn codex(machine: &Machine) -> bool {
    let projects = read(machine, Place(CODEX_FOLDER, "config.toml"))["projects"].take();
    let level = |folder: &&PathBuf| {
        let mut projects = projects.as_object()?.iter();
        projects.find(|(path, _)| real(Path::new(path)).as_ref() == Some(folder))?.1["trust_level"].as_str()
    };
    [&machine.project, &machine.main_worktree].iter().find_map(level) == Some("trusted")
}

pub(super) fn copilot(machine: &Machine) -> bool {
    let folders = read(machine, Place(COPILOT_FOLDER, "config.json"))["trustedFolders"].take();
    items(&folders).iter().filter_map(Value::as_str).any(|it| covers(machine, Path::new(it)))
}

/// Of the rules that cover the folder, the one with the longest path decides.
pub(crate) fn gemini(machine: &Machine) -> bool {
    let settings = read(machine, Place(GEMINI_HOME, ".gemini/settings.json"));
    if settings["security"]["folderTrust"]["enabled"] == false {
        return true;
    }
    let rules = read(machine, Place(GEMINI_HOME, ".gemini/trustedFolders.json"));
    let covering = rules.as_object().into_iter().flatten().filter(|&(path, level)| {
        Path::new(path)
            .ancestors()
            .nth(usize::from(level == "TRUST_PARENT"))
            .is_some_and(|it| covers(machine, it))
    });
    covering.max_by_key(|(path, _)| path.len()).is_some_and(|(_, level)| level != "DO_NOT_TRUST")
}

fn covers(machine: &Machine, folder: &Path) -> bool {
    real(folder).is_some_and(|it| machine.working_folder.starts_with(it))
}

fn real(folder: &Path) -> Option<PathBuf> {
    dunce::canonicalize(folder).ok()
}

/// A file that cannot be read trusts nothing.
fn read(machine: &Machine, place: Place) -> Value {
    config::read(&machine.path(place)).unwrap_or_default()
}
