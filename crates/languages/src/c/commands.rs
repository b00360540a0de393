//! What `compile_commands.json` says about each compiled file.

use std::sync::Arc;

use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::paths;

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    directory: String,
    file: String,
    #[serde(default)]
    command: String,
    #[serde(default)]
    arguments: Vec<String>,
}

/// The options of one compilation that bear on names. Paths are relative to the root.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Options {
    pub(super) folders: Vec<String>,
    /// The files that are included without a directive.
    pub(super) forced: Vec<FileId>,
    /// Each macro with its value.
    pub(super) macros: Vec<(String, String)>,
}

/// By the path of the compiled file, ascending.
pub(super) struct Commands(Vec<(String, Arc<Options>)>);

impl Commands {
    /// A database that cannot be read counts as absent. Where two list a file, the first by path is believed.
    pub(super) fn read(project: &dyn Project, databases: &[FileId]) -> Self {
        let entries =
            databases.iter().filter_map(|&it| serde_json::from_str::<Vec<Entry>>(&project.text(it)?).ok());
        let (mut all, mut distinct) = (Vec::new(), FxHashSet::<Arc<Options>>::default());
        for (path, options) in entries.flatten().filter_map(|entry| entry.read(project)) {
            let options = distinct.get(&options).cloned().unwrap_or_else(|| Arc::new(options));
            distinct.insert(options.clone());
            all.push((path, options));
        }
        all.sort_by(|left, right| left.0.cmp(&right.0));
        Self(all)
    }

    /// The options of a file or, as for a header, of the nearest one that has any.
    pub(super) fn nearest(&self, path: &str) -> Option<&Options> {
        let position = self.0.partition_point(|(it, _)| it.as_str() < path);
        let neighbours = self.0.iter().take(position + 1).skip(position.saturating_sub(1));
        neighbours.max_by_key(|(it, _)| paths::shared_depth(it, path)).map(|(_, options)| &**options)
    }
}

impl Entry {
    /// The tree may have moved since the database was written, so the root is whatever comes before
    /// the longest ending of the file's path that the project has.
    fn read(self, project: &dyn Project) -> Option<(String, Options)> {
        let directory = self.directory.replace('\\', "/");
        let absolute = |path: &str| {
            let path = path.replace('\\', "/");
            let is_absolute = path.starts_with('/') || path.get(1..2) == Some(":");
            paths::join("", &if is_absolute { path } else { format!("{directory}/{path}") })
        };
        let file = absolute(&self.file)?;
        let mut starts = std::iter::once(0).chain(file.match_indices('/').map(|(slash, _)| slash + 1));
        let (root, path) = file.split_at(starts.find(|&start| project.file(&file[start..]).is_some())?);
        let within = |path: &str| {
            Some(format!("{}/", absolute(path)?).strip_prefix(root)?.trim_end_matches('/').to_owned())
        };
        let words = if self.arguments.is_empty() { split(&self.command) } else { self.arguments };
        let (mut words, mut options) = (words.iter().map(String::as_str), Options::default());
        while let Some(word) = words.next() {
            const FLAGS: [&str; 10] = [
                "-include",
                "/FI",
                "-isystem",
                "-iquote",
                "-idirafter",
                "-I",
                "/I",
                "-D",
                "/D",
                "-external:I",
            ];
            let Some((flag, joined)) = FLAGS.iter().find_map(|&flag| Some((flag, word.strip_prefix(flag)?)))
            else {
                continue;
            };
            let value = if joined.is_empty() { words.next().unwrap_or_default() } else { joined };
            match flag {
                "-D" | "/D" => {
                    let (name, value) = value.split_once('=').unwrap_or((value, "1"));
                    options.macros.push((name.to_owned(), value.to_owned()));
                }
                "-include" | "/FI" => options.forced.extend(within(value).and_then(|it| project.file(&it))),
                _ => options.folders.extend(within(value)),
            }
        }
        Some((path.to_owned(), options))
    }
}

/// The words of a command. A backslash escapes only a quote or a space, so that Windows paths stay whole.
fn split(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => word.push(letters.next_if(|it| matches!(it, '"' | '\'' | ' ')).unwrap_or('\\')),
            _ if Some(letter) == quote => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(letter),
            ' ' | '\t' if quote.is_none() => words.push(std::mem::take(&mut word)),
            _ => word.push(letter),
        }
    }
    words.push(word);
    words.retain(|it| !it.is_empty());
    words
}
