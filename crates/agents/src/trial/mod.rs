//! Running the same tasks with the graph and without it.
//!
//! An *arm* is one of those two conditions. A *slot* is one repetition of one task in one arm, and a *run*
//! is what came of it.

mod agent;
mod estimate;
mod process;
mod report;
mod results;
mod tasks;
mod worktree;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use xxhash_rust::xxh3::xxh3_64;

pub use self::agent::OFF_SWITCH;
use self::agent::{Agent, Arm};
use self::results::{Results, Run};
use self::tasks::{Task, TaskFile};
use self::worktree::{Repository, Worktree};
use crate::Machine;
use crate::stats::{Stats, rounded};
use crate::table::counted;

const USUAL_REPETITIONS: u32 = 3;
/// So many failures of Claude Code in a row are not the fault of one task.
const MOST_FAILURES: usize = 3;

/// What the command line says. It overrides the file.
pub struct TrialSettings {
    /// How often each task runs in each arm.
    pub runs: Option<u32>,
    /// Without one, all runs get the model that Claude Code chooses for the first.
    pub model: Option<String>,
    /// Where finished runs are kept. Without one, in the repository's git folder.
    pub results: Option<PathBuf>,
    /// For the agent, and for each of a task's commands.
    pub time_limit: Duration,
}

/// A file of tasks, and those of its runs that have finished.
pub struct Trial {
    file: TaskFile,
    /// One for each task.
    fingerprints: Vec<String>,
    repetitions: u32,
    time_limit: Duration,
    repository: Repository,
    commit: String,
    results: Results,
    agent: Result<Agent>,
}

#[derive(Clone, Copy)]
struct Slot {
    task: usize,
    repetition: u32,
    arm: Arm,
}

impl Trial {
    /// Reads the tasks and any earlier runs. It starts and writes nothing.
    pub fn plan(machine: &Machine, path: &Path, settings: TrialSettings) -> Result<Self> {
        let mut file = TaskFile::read(path)?;
        file.model = settings.model.or(file.model);
        let repository = Repository::around(&machine.project)?;
        let usual =
            || repository.git_folder.join("crowfly-trials").join(path.file_stem().unwrap_or_default());
        let results = Results::read(std::path::absolute(settings.results.unwrap_or_else(usual))?)?;
        let fingerprint = |Task { name, prompt, acceptance, setup, .. }: &Task| {
            let asked = serde_json::json!([name, prompt, acceptance, setup, file.model, file.revision]);
            format!("{:016x}", xxh3_64(asked.to_string().as_bytes()))
        };
        let fingerprints: Vec<String> = file.tasks.iter().map(fingerprint).collect();
        // The user may have committed since the trial began.
        let begun_at =
            results.runs.iter().find(|it| fingerprints.contains(&it.fingerprint)).map(|it| &it.commit);
        let commit = repository.commit(begun_at.or(file.revision.as_ref()).map_or("HEAD", String::as_str))?;
        let repetitions = settings.runs.or(file.runs).unwrap_or(USUAL_REPETITIONS);
        let (time_limit, agent) = (settings.time_limit, Agent::find(machine));
        Ok(Self { file, fingerprints, repetitions, time_limit, repository, commit, results, agent })
    }

    /// How many runs are still to be paid for.
    pub fn remaining(&self) -> usize {
        self.slots().count() - self.finished().count()
    }

    /// What the user must know before they agree.
    pub fn announcement(&self) -> Result<Vec<String>> {
        let (planned, left) = (self.slots().count(), self.remaining());
        let mut lines = vec![format!(
            "{} of Claude Code: {}, {} each with the graph and without it, at commit {}.",
            counted(planned as u64, "run"),
            counted(self.file.tasks.len() as u64, "task"),
            counted(self.repetitions.into(), "time"),
            &self.commit[..10],
        )];
        if left < planned {
            let (done, folder) = (planned - left, self.results.folder.display());
            lines.push(format!("Finished earlier: {done}. Left: {left}. To start anew, remove {folder}"));
        }
        lines.extend(self.file.unknown_keys.iter().map(|key| format!("Ignored: the unknown key {key}.")));
        if left > 0 {
            if self.repository.has_changes()? {
                lines.push("Your uncommitted changes are not part of it.".to_owned());
            }
            let model = self.model().unwrap_or("Claude Code's default model");
            lines.push(format!("Each run spends your money or your plan's allowance, on {model}."));
            lines.push(
                "The agent works in a throwaway worktree, and runs shell commands without asking.".to_owned(),
            );
        }
        Ok(lines)
    }

    /// Makes the runs that are left, and saves each as it ends. Dropping the future stops the one in hand.
    pub async fn run(&mut self, say: impl Fn(String)) -> Result<()> {
        let _lock = self.results.lock()?;
        let yard = worktree::yard(&self.results.folder)?;
        let slots: Vec<Slot> = self.slots().filter(|&it| self.run_of(it).is_none()).collect();
        let (mut failures_in_a_row, mut last_failure) = (0, None);
        for (&slot, number) in slots.iter().zip(1..) {
            let agent = self.agent.as_ref().map_err(|why| anyhow!("{why}"))?;
            let task = &self.file.tasks[slot.task];
            let label = format!("[{number}/{}] {}, {} the graph", slots.len(), task.name, slot.arm.name());
            let worktree = self.prepare(task, yard.path()).await?;
            let ending =
                match agent.run(&worktree, slot.arm, &task.prompt, self.model(), self.time_limit).await {
                    Ok(ending) => ending,
                    Err(why) => {
                        say(format!("{label}: not counted: {why}"));
                        (failures_in_a_row, last_failure) = (failures_in_a_row + 1, Some(why));
                        if failures_in_a_row == MOST_FAILURES { break } else { continue }
                    }
                };
            failures_in_a_row = 0;
            let (passed, acceptance_log) = self.shell(&task.acceptance, &worktree).await?;
            let counts = Stats::of_paths(std::slice::from_ref(&ending.log))?.total;
            let verdict = if passed { "passed" } else { "failed" };
            let summary =
                format!("{label}: {verdict}, {}, {:.0}s", counted(counts.tool_calls, "call"), ending.seconds);
            let run = Run {
                task: task.name.clone(),
                fingerprint: self.fingerprints[slot.task].clone(),
                arm: slot.arm,
                repetition: slot.repetition,
                commit: self.commit.clone(),
                model: ending.model,
                passed,
                timed_out: ending.timed_out,
                tool_calls: counts.tool_calls,
                calls_by_kind: counts.calls_by_kind,
                tokens: counts.tokens,
                seconds: rounded(ending.seconds),
                cost_usd: ending.cost_usd,
            };
            self.results.add(run, &ending.log, &acceptance_log)?;
            say(summary);
        }
        last_failure.map_or(Ok(()), Err)
    }

    /// Runs each acceptance command with no agent. Returns whether they all fail, as they must to prove anything.
    pub async fn check(&mut self, say: impl Fn(String)) -> Result<bool> {
        let _lock = self.results.lock()?;
        let (yard, mut are_sound) = (worktree::yard(&self.results.folder)?, true);
        for task in &self.file.tasks {
            let worktree = self.prepare(task, yard.path()).await?;
            let (passed, log) = self.shell(&task.acceptance, &worktree).await?;
            are_sound &= !passed;
            say(match passed {
                true => format!("{}: passes untouched, so it proves nothing", task.name),
                false => {
                    format!("{}: fails untouched, as it should: {}", task.name, process::last_words(&log))
                }
            });
        }
        Ok(are_sound)
    }

    async fn prepare(&self, task: &Task, yard: &Path) -> Result<Worktree> {
        let worktree = self.repository.worktree(&self.commit, yard)?;
        for line in &task.setup {
            let (succeeded, log) = self.shell(line, &worktree).await?;
            ensure!(succeeded, "the setup of {} failed: {}", task.name, process::last_words(&log));
        }
        Ok(worktree)
    }

    /// Whether the line succeeded, and where its output is.
    async fn shell(&self, line: &str, worktree: &Worktree) -> Result<(bool, PathBuf)> {
        let log = worktree.scratch.path().join("output");
        let mut shell = process::shell(line, &worktree.folder, &log)?;
        shell.env("TASKS_DIR", &self.file.folder);
        Ok((process::run(shell, self.time_limit).await?.is_some_and(|it| it.success()), log))
    }

    /// Every task runs once before any runs twice, so that a part of a trial is a fair one. The arms take turns
    /// to go first, since the second may find the prompt cached.
    fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        let tasks = self.file.tasks.len();
        (1..=self.repetitions).flat_map(move |repetition| {
            (0..tasks).flat_map(move |task| {
                let mut arms = [Arm::With, Arm::Without];
                arms.rotate_left((task + repetition as usize) % 2);
                arms.map(|arm| Slot { task, repetition, arm })
            })
        })
    }

    fn run_of(&self, slot: Slot) -> Option<&Run> {
        self.results.find(&self.fingerprints[slot.task], slot.repetition, slot.arm)
    }

    fn finished(&self) -> impl Iterator<Item = &Run> {
        self.slots().filter_map(|slot| self.run_of(slot))
    }

    fn model(&self) -> Option<&str> {
        self.file.model.as_deref().or_else(|| self.finished().find_map(|run| run.model.as_deref()))
    }
}
