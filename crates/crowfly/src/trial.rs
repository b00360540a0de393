//! `crowfly trial`: the same tasks with the graph and without it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::{Args, value_parser};
use crowfly_agents::{Trial, TrialSettings};
use crowfly_query::Page;

use crate::{agents, lifetime, terminal};

const FORM: &str = r#"The file has one or more of these:
  [[task]]
  kind = "bug"
  prompt = "A refund ignores the voucher. Fix that."
  acceptance = "pytest tests/test_refunds.py"

Finished runs are kept, so after an interruption the same command goes on."#;

#[derive(Args)]
#[command(after_help = FORM)]
pub(crate) struct TrialOptions {
    /// The tasks
    #[arg(value_name = "TASKS.toml")]
    tasks: PathBuf,
    /// How often each task runs with the graph, and how often without [default: the file's, else 3]
    #[arg(long, short = 'n', alias = "repeat", value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    runs: Option<u32>,
    /// The model of every run [default: the file's, else Claude Code's choice for the first run]
    #[arg(long)]
    model: Option<String>,
    /// Start without asking
    #[arg(long, short)]
    yes: bool,
    /// Run no agent: only check that each acceptance command fails on the untouched project
    #[arg(long, conflicts_with = "json")]
    check: bool,
    /// The time limit of each agent, setup and acceptance command
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// Keep the runs and their logs here [default: in the repository's .git folder]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Returns false if the user declined, or a task failed its check.
pub(crate) fn run(root: Option<PathBuf>, options: TrialOptions) -> Result<bool> {
    let TrialOptions { tasks, runs, model, yes, check, timeout, results, json } = options;
    let settings = TrialSettings { runs, model, results, time_limit: Duration::from_secs(timeout.into()) };
    let mut trial = Trial::plan(&agents::machine(root)?, &tasks, settings)?;
    if check {
        return until_interrupted(trial.check(|line| drop(terminal::say(line))));
    }
    trial.announcement()?.into_iter().for_each(tell);
    if trial.remaining() > 0 && !yes && !agrees()? {
        tell("Nothing was run. Answer y, or give --yes.".to_owned());
        return Ok(false);
    }
    let outcome = if trial.remaining() > 0 { until_interrupted(trial.run(tell)) } else { Ok(()) };
    if json {
        terminal::print_json(&trial.json())?;
    } else {
        trial.lines().into_iter().try_for_each(terminal::say)?;
    }
    let left = trial.remaining();
    outcome
        .map(|()| true)
        .map_err(|why| anyhow!("{why}. Runs left: {left}. The same command goes on with them"))
}

fn agrees() -> io::Result<bool> {
    write!(io::stderr(), "Start? [y/N] ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Progress goes to standard error. A run that is paid for goes on though nobody listens.
fn tell(line: String) {
    let _ = io::stderr().write_all(Page::of_line(line).text().as_bytes());
}

fn until_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    agents::block_on(async {
        let signalled = lifetime::signalled()?;
        tokio::select! {
            biased;
            () = signalled => bail!("interrupted"),
            _ = tokio::signal::ctrl_c() => bail!("interrupted"),
            outcome = work => outcome,
        }
    })?
}
