//! The finished runs, kept so that a trial can go on after an interruption.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::agent::Arm;
use crate::config::{self, write_atomically};
use crate::transcripts::{Kind, Tokens};

/// A folder with `runs.json`, and each run's logs in `with` or `without`.
pub(super) struct Results {
    pub(super) folder: PathBuf,
    pub(super) runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) task: String,
    /// A hash of all that was asked. A task that is edited gets another, and runs anew.
    pub(super) fingerprint: String,
    pub(super) arm: Arm,
    pub(super) repetition: u32,
    pub(super) commit: String,
    pub(super) model: Option<String>,
    pub(super) passed: bool,
    pub(super) timed_out: bool,
    pub(super) tool_calls: u64,
    pub(super) calls_by_kind: BTreeMap<Kind, u64>,
    pub(super) tokens: Tokens,
    pub(super) seconds: f64,
    pub(super) cost_usd: Option<f64>,
}

impl Results {
    pub(super) fn read(folder: PathBuf) -> Result<Self> {
        let path = folder.join("runs.json");
        let runs = config::read_text(&path)?.map_or(Ok(Vec::new()), |text| serde_json::from_str(&text));
        let runs =
            runs.map_err(|why| anyhow!("{} is damaged: {why}. Remove it to start anew", path.display()))?;
        Ok(Self { folder, runs })
    }

    /// Keeps other trials out until the file is dropped, and reads what they have added meanwhile.
    pub(super) fn lock(&mut self) -> Result<File> {
        let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join("lock")));
        let lock = lock
            .map_err(|why| anyhow!("cannot write in {}: {why}. Give --results DIR", self.folder.display()))?;
        lock.try_lock()
            .map_err(|_| anyhow!("another trial is using {}. Wait for it", self.folder.display()))?;
        *self = Self::read(self.folder.clone())?;
        Ok(lock)
    }

    pub(super) fn find(&self, fingerprint: &str, repetition: u32, arm: Arm) -> Option<&Run> {
        self.runs
            .iter()
            .find(|it| it.fingerprint == fingerprint && it.repetition == repetition && it.arm == arm)
    }

    pub(super) fn add(&mut self, run: Run, agent_log: &Path, acceptance_log: &Path) -> Result<()> {
        let task: String =
            run.task.chars().take(40).map(|it| if it.is_alphanumeric() { it } else { '-' }).collect();
        let (folder, name) =
            (self.folder.join(run.arm.name()), format!("{task}-{}-{}", run.fingerprint, run.repetition));
        fs::create_dir_all(&folder)?;
        fs::copy(agent_log, folder.join(format!("{name}.jsonl")))?;
        fs::copy(acceptance_log, folder.join(format!("{name}.txt")))?;
        self.runs.push(run);
        Ok(write_atomically(
            &self.folder.join("runs.json"),
            &serde_json::to_string_pretty(&self.runs)?,
            false,
        )?)
    }
}
