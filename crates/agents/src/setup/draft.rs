//! Changes to files, made in memory first so that one file that cannot be parsed stops them all.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::shells::Shells;
use crate::config::{self, json, toml};
use crate::machine::Machine;

pub(super) struct Draft<'a> {
    machine: &'a Machine,
    files: BTreeMap<PathBuf, File>,
    shells: Shells,
}

/// A file's text, or none where there is no file.
struct File {
    before: Option<String>,
    after: Option<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(machine: &'a Machine) -> Self {
        Self { machine, files: BTreeMap::new(), shells: Shells::load(machine) }
    }

    /// The text that the file is going to have.
    pub(super) fn text(&mut self, path: &Path) -> Result<&mut Option<String>> {
        if !self.files.contains_key(path) {
            let before = config::read_text(path)?;
            self.files.insert(path.to_owned(), File { after: before.clone(), before });
        }
        Ok(&mut self.files.get_mut(path).expect("it was just read").after)
    }

    pub(super) fn changes(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|file| file.before != file.after)
    }

    pub(super) fn value(&mut self, path: &Path, keys: &[String]) -> Result<Value> {
        let whole = config::parse(path, self.text(path)?.as_deref().unwrap_or_default())?;
        Ok(config::at(&whole, keys).clone())
    }

    /// Adds a member to the table at `keys`, or without a name an item to the list there.
    pub(super) fn add(
        &mut self,
        path: &Path,
        keys: &[String],
        name: Option<&str>,
        value: &Value,
    ) -> Result<()> {
        let old = self.text(path)?.clone();
        let (mark, text) = config::split_mark(old.as_deref().unwrap_or_default());
        let edited = match name.filter(|_| config::is_toml(path)) {
            Some(name) => {
                let shell = text.is_empty().then(|| json::Shell { keys: Vec::new(), text: String::new() });
                toml::add(text, &keys[0], name, value).map(|text| (text, shell))
            }
            None => json::add(if old.is_some() { text } else { "{}\n" }, keys, name, value),
        };
        let (text, shell) = edited.with_context(|| format!("cannot change {}", path.display()))?;
        if let Some(shell) = shell.filter(|_| old.is_some()) {
            self.shells.note(path, shell);
        }
        self.set(path, Some([mark, &text].concat()))
    }

    /// Removes what `keys` lead to, and whatever was made only to hold it.
    pub(super) fn remove(&mut self, path: &Path, keys: &[String]) -> Result<()> {
        let old = self.text(path)?.clone().unwrap_or_default();
        let (mark, text) = config::split_mark(&old);
        let rest = if config::is_toml(path) {
            let rest = toml::remove(text, &keys[0], &keys[1])?;
            if rest.is_empty() { self.shells.take(path, &[]) } else { Some(rest) }
        } else {
            json::remove(text, keys, &mut |keys| self.shells.take(path, keys))?
        };
        // Whoever made a link wants it to lead somewhere.
        let rest = rest.or_else(|| {
            path.is_symlink().then(|| if config::is_toml(path) { "" } else { "{}\n" }.to_owned())
        });
        self.set(path, rest.map(|rest| [mark, &rest].concat()))
    }

    fn set(&mut self, path: &Path, text: Option<String>) -> Result<()> {
        config::parse(path, text.as_deref().unwrap_or_default())
            .context("crowfly's own edit went wrong; please report this")?;
        *self.text(path)? = text;
        Ok(())
    }

    /// Fails if a file that must change is marked read-only.
    pub(super) fn check(&self) -> Result<()> {
        for (path, _) in self.files.iter().filter(|(_, file)| file.before != file.after) {
            let is_read_only = fs::metadata(path).is_ok_and(|it| it.permissions().readonly());
            ensure!(!is_read_only, "{} is read-only", path.display());
        }
        Ok(())
    }

    pub(super) fn save(mut self) -> Result<()> {
        let outcome =
            self.files.iter().filter(|(_, file)| file.before != file.after).try_for_each(|(path, file)| {
                // A running client may have rewritten its file in the meantime.
                ensure!(
                    config::read_text(path)? == file.before,
                    "{} has just changed. Run setup again",
                    path.display()
                );
                let outcome = match &file.after {
                    Some(text) => {
                        self.shells.note_folder_above(path);
                        config::write_atomically(path, text, !path.starts_with(&self.machine.project))
                    }
                    None => fs::remove_file(path).map(|()| self.shells.remove_empty_folders_above(path)),
                };
                outcome.with_context(|| {
                    format!("cannot write {}. Mend that and run setup again", path.display())
                })
            });
        self.shells.save();
        outcome
    }
}
