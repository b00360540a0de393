//! The file of tasks.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use crate::config;

const FORM: &str = "A task is a [[task]] table with a prompt, a kind and an acceptance command";
const ACCEPTANCE: [&str; 6] = ["acceptance", "acceptance_command", "accept", "check", "verify", "command"];

/// What the file says.
pub(super) struct TaskFile {
    pub(super) folder: PathBuf,
    pub(super) model: Option<String>,
    pub(super) revision: Option<String>,
    pub(super) runs: Option<u32>,
    pub(super) tasks: Vec<Task>,
    /// The keys that mean nothing, each with its place.
    pub(super) unknown_keys: Vec<String>,
}

pub(super) struct Task {
    pub(super) name: String,
    pub(super) kind: String,
    pub(super) prompt: String,
    pub(super) acceptance: String,
    /// The file's command and then the task's own.
    pub(super) setup: Vec<String>,
}

/// A table whose keys are taken out one by one. Each has several spellings.
struct Table(Map<String, Value>);

impl TaskFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = config::read_text(path).map_err(|error| anyhow!("{error:#}"))?;
        let text = text.with_context(|| format!("there is no file {}. {FORM}", path.display()))?;
        let folder = std::path::absolute(path)?.with_file_name("");
        Self::parse(&text, folder).map_err(|error| anyhow!("{}: {error:#}", path.display()))
    }

    fn parse(text: &str, folder: PathBuf) -> Result<Self> {
        // A shell would take a carriage return as part of a word.
        let content = config::parse(Path::new("tasks.toml"), &text.replace("\r\n", "\n"));
        let mut top = Table::of(content.map_err(|error| anyhow!("{}", error.root_cause()))?)?;
        let setup = top.text(&["setup"])?;
        let entries = match top.take(&["task", "tasks"]) {
            Some(Value::Array(entries)) if !entries.is_empty() => entries,
            _ => bail!("it has no tasks. {FORM}"),
        };
        let (mut tasks, mut unknown_keys) = (Vec::<Task>::new(), Vec::new());
        for (entry, number) in entries.into_iter().zip(1..) {
            let mut table = Table::of(entry)?;
            let task = table.task(number, &setup).with_context(|| format!("task {number}"))?;
            ensure!(
                tasks.iter().all(|it| it.name != task.name),
                "two tasks are named {}. Rename one",
                task.name
            );
            unknown_keys.extend(table.0.keys().map(|key| format!("{key} in {}", task.name)));
            tasks.push(task);
        }
        let count = |runs: Value| runs.as_u64().filter(|it| (1..=1000).contains(it)).map(|it| it as u32);
        let runs = top
            .take(&["runs", "repeat", "repeats"])
            .map(|it| count(it).context("runs must be from 1 to 1000"));
        let (model, revision) = (top.text(&["model"])?, top.text(&["revision"])?);
        unknown_keys.extend(top.0.keys().cloned());
        Ok(Self { folder, model, revision, runs: runs.transpose()?, tasks, unknown_keys })
    }
}

impl Table {
    fn of(value: Value) -> Result<Self> {
        let Value::Object(table) = value else { bail!("{FORM}") };
        Ok(Self(table))
    }

    fn task(&mut self, number: usize, shared_setup: &Option<String>) -> Result<Task> {
        let mut required =
            |keys: &[&str]| self.text(keys)?.with_context(|| format!("it has no {}. {FORM}", keys[0]));
        let (prompt, kind, acceptance) =
            (required(&["prompt"])?, required(&["kind"])?, required(&ACCEPTANCE)?);
        let name = self.text(&["name", "id"])?.unwrap_or_else(|| format!("task-{number}"));
        let setup = shared_setup.iter().cloned().chain(self.text(&["setup"])?).collect();
        Ok(Task { name, kind, prompt, acceptance, setup })
    }

    fn take(&mut self, keys: &[&str]) -> Option<Value> {
        keys.iter().find_map(|&key| self.0.shift_remove(key))
    }

    /// None if it is missing or blank.
    fn text(&mut self, keys: &[&str]) -> Result<Option<String>> {
        match self.take(keys) {
            Some(Value::String(text)) => Ok(Some(text.trim().to_owned()).filter(|it| !it.is_empty())),
            Some(_) => bail!("{} must be text in quotes", keys[0]),
            None => Ok(None),
        }
    }
}
