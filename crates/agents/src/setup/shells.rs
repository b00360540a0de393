//! The record of what was there, and empty, before setup filled it: a JSON container, a file or a folder.
//!
//! Removal takes away whatever it leaves empty, except these. Losing the record loses nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::{self, json::Shell};
use crate::machine::{Base, Machine, Place};

const RECORD: Place = Place(Base::Movable("XDG_STATE_HOME", ".local/state"), "crowfly/setup.json");

pub(super) struct Shells {
    record: PathBuf,
    /// These are never removed, nor anything above them.
    bounds: [PathBuf; 2],
    entries: Vec<Entry>,
    is_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: PathBuf,
    keys: Vec<String>,
    text: String,
}

impl Shells {
    pub(super) fn load(machine: &Machine) -> Self {
        let record = machine.path(RECORD);
        let entries =
            config::read(&record).ok().and_then(|it| serde_json::from_value(it).ok()).unwrap_or_default();
        Self { record, bounds: [machine.home.clone(), machine.project.clone()], entries, is_changed: false }
    }

    pub(super) fn note(&mut self, path: &Path, Shell { keys, text }: Shell) {
        self.take(path, &keys);
        self.entries.push(Entry { path: path.to_owned(), keys, text });
        self.is_changed = true;
    }

    /// The text that was at `keys`, which is forgotten.
    pub(super) fn take(&mut self, path: &Path, keys: &[String]) -> Option<String> {
        let position = self.entries.iter().position(|it| it.path == path && it.keys == keys)?;
        self.is_changed = true;
        Some(self.entries.remove(position).text)
    }

    /// To be called before the file at `path` is written.
    pub(super) fn note_folder_above(&mut self, path: &Path) {
        let folder = self.folders_above(path).into_iter().find(|it| it.exists());
        if let Some(folder) = folder.filter(|it| is_empty(it)) {
            self.note(folder, Shell { keys: Vec::new(), text: String::new() });
        }
    }

    pub(super) fn remove_empty_folders_above(&mut self, path: &Path) {
        for folder in self.folders_above(path) {
            if !is_empty(folder) || self.take(folder, &[]).is_some() || fs::remove_dir(folder).is_err() {
                return;
            }
        }
    }

    pub(super) fn save(mut self) {
        if !self.is_changed {
            return;
        }
        let record = self.record.clone();
        if let Some(text) = serde_json::to_string(&self.entries).ok().filter(|_| !self.entries.is_empty()) {
            // Without it, removal takes an empty container too many.
            let _ = config::write_atomically(&record, &text, true);
        } else if fs::remove_file(&record).is_ok() {
            self.remove_empty_folders_above(&record);
        }
    }

    fn folders_above<'p>(&self, path: &'p Path) -> Vec<&'p Path> {
        path.ancestors()
            .skip(1)
            .take_while(|it| !self.bounds.iter().any(|bound| bound.starts_with(it)))
            .collect()
    }
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}
