//! `crowfly stats`: where an agent's calls, tokens and time went.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use crowfly_agents::{Comparison, Stats};
use serde_json::{Value, json};

use crate::{agents, terminal};

#[derive(Args)]
pub(crate) struct StatsOptions {
    /// Transcripts, or folders of them [default: this project's]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show the changes in percent between two transcripts or folders
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"], conflicts_with = "paths", action = clap::ArgAction::Set)]
    compare: Vec<PathBuf>,
    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Returns whether there were conversations.
pub(crate) fn run(root: Option<PathBuf>, options: StatsOptions) -> Result<bool> {
    ensure!(
        options.html.as_ref().and_then(|it| it.extension()).is_none_or(|it| it != "jsonl"),
        "--html would write over a transcript. Give it the page's name, such as --html stats.html"
    );
    if let [before, after] = &options.compare[..] {
        let of = |path| Stats::of_paths(std::slice::from_ref(path));
        let both = Comparison { before: of(before)?, after: of(after)? };
        options.report(|| both.html(), || both.json(), || both.lines())?;
        return Ok(!both.before.is_empty() && !both.after.is_empty());
    }
    let stats = match &options.paths[..] {
        [] => Stats::of_project(&agents::machine(root)?),
        paths => Stats::of_paths(paths)?,
    };
    options.report(|| stats.html(), || json!(stats), || stats.lines())?;
    Ok(!stats.is_empty())
}

impl StatsOptions {
    fn report(
        &self,
        html: impl FnOnce() -> String,
        json: impl FnOnce() -> Value,
        lines: impl FnOnce() -> Vec<String>,
    ) -> Result<()> {
        if let Some(path) = &self.html {
            fs::write(path, html()).map_err(|why| anyhow!("cannot write {}: {why}", path.display()))?;
        }
        if self.json {
            return Ok(terminal::print_json(&json())?);
        }
        let written = self.html.iter().map(|path| format!("Wrote {}", path.display()));
        Ok(lines().into_iter().chain(written).try_for_each(terminal::say)?)
    }
}
