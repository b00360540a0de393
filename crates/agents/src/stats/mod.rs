//! Where an agent's calls, tokens and time went.

mod compare;
mod html;
mod tally;
mod text;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

pub use self::compare::Comparison;
use crate::machine::Machine;
use crate::transcripts::{self, Kind, Skipped, Tokens};

/// How many of the largest results, and of the files and names that recur most, are listed.
const MOST_LISTED: usize = 5;

/// What some transcripts show. It serializes to the object that `--json` prints.
#[derive(Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub(crate) total: Counts,
    calls_per_task: Option<f64>,
    /// `hardly`, `perhaps`, `yes` or `very much`.
    graph_worth_it: Option<&'static str>,
    skipped_lines: u64,
    skipped_lines_by_reason: Skipped,
    /// Each with the reason.
    skipped_files: Vec<String>,
    conversations: Vec<Conversation>,
}

#[derive(Serialize)]
struct Conversation {
    id: String,
    client: &'static str,
    started: Option<String>,
    first_prompt: String,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
pub(crate) struct Counts {
    pub(crate) tool_calls: u64,
    pub(crate) calls_by_kind: BTreeMap<Kind, u64>,
    /// Prompts that led to a call.
    tasks: u64,
    subagents: u64,
    files_read_again: u64,
    failed_calls: u64,
    graph_calls_followed_by_grep: u64,
    pub(crate) tokens: Tokens,
    /// From each prompt to the end of its answer.
    seconds: f64,
    largest_results: Vec<ToolResult>,
    most_read_again: Vec<Repeat>,
    most_grepped_after_graph: Vec<Repeat>,
}

#[derive(Clone, Serialize)]
struct ToolResult {
    bytes: u64,
    tool: String,
    detail: String,
}

#[derive(Clone, Serialize)]
struct Repeat {
    name: String,
    times: u64,
}

impl Stats {
    /// Of the transcripts of the machine's project.
    pub fn of_project(machine: &Machine) -> Self {
        tally::count(&transcripts::of_project(machine))
    }

    /// Of these transcripts and folders of transcripts.
    pub fn of_paths(paths: &[PathBuf]) -> Result<Self> {
        Ok(tally::count(&transcripts::at_paths(paths)?))
    }

    /// Whether there was no conversation.
    pub fn is_empty(&self) -> bool {
        self.conversations.is_empty()
    }
}

impl Default for Counts {
    fn default() -> Self {
        Self {
            tool_calls: 0,
            calls_by_kind: Kind::ALL.map(|kind| (kind, 0)).into(),
            tasks: 0,
            subagents: 0,
            files_read_again: 0,
            failed_calls: 0,
            graph_calls_followed_by_grep: 0,
            tokens: Tokens::default(),
            seconds: 0.0,
            largest_results: Vec::new(),
            most_read_again: Vec::new(),
            most_grepped_after_graph: Vec::new(),
        }
    }
}

fn worth(calls_per_task: f64) -> &'static str {
    match calls_per_task {
        ..10.0 => "hardly",
        10.0..=20.0 => "perhaps",
        ..=30.0 => "yes",
        _ => "very much",
    }
}

/// To one decimal place.
pub(crate) fn rounded(number: f64) -> f64 {
    // Adding zero makes a negative zero plain.
    (number * 10.0).round() / 10.0 + 0.0
}

/// With one decimal place at most, and none if it is large.
pub(crate) fn figure(number: f64) -> String {
    if number >= 1000.0 { crate::table::grouped(number.round() as u64) } else { rounded(number).to_string() }
}

/// By how many percent `after` is more than `before`. None if there was nothing before, and is now.
fn percent_change(before: f64, after: f64) -> Option<f64> {
    if before == after { Some(0.0) } else { (before > 0.0).then(|| rounded((after / before - 1.0) * 100.0)) }
}
