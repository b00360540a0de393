//! The tables and sentences of a report, which the terminal and the page share.

use super::{Counts, Repeat, Stats};
use crate::table::{self, counted, grouped, row};
use crate::transcripts::Kind;

/// A title, and rows of which the first is the heading.
pub(super) type Section = (&'static str, Vec<Vec<String>>);

impl Stats {
    /// The report for a terminal.
    pub fn lines(&self) -> Vec<String> {
        if self.is_empty() {
            let advice = "No Claude Code or Codex conversation was found. Run this in a project where an agent \
                has worked, or name transcripts or their folder.";
            return [vec![advice.to_owned()], self.notes()].concat();
        }
        let mut lines = Vec::new();
        for (title, rows) in self.sections(40) {
            lines.push(title.to_owned());
            lines.extend(table::lines(&rows).iter().map(|line| format!("  {line}")));
            lines.push(String::new());
        }
        lines.extend([self.summary(), self.verdict()].into_iter().chain(self.notes()));
        lines
    }

    pub(super) fn summary(&self) -> String {
        let Counts { tool_calls, tasks, subagents, tokens, seconds, .. } = &self.total;
        format!(
            "{} in {}, with {} and {}: {} input tokens ({} read from the cache), {} output tokens, {}.",
            counted(*tool_calls, "tool call"),
            counted(self.conversations.len() as u64, "conversation"),
            counted(*tasks, "task"),
            counted(*subagents, "subagent"),
            grouped(tokens.input),
            grouped(tokens.cache_read),
            grouped(tokens.output),
            duration(*seconds),
        )
    }

    pub(super) fn verdict(&self) -> String {
        let (Some(calls), Some(worth)) = (self.calls_per_task, self.graph_worth_it) else {
            return "Is a graph worth it here? Hardly: no tool was called.".to_owned();
        };
        let kinds = &self.total.calls_by_kind;
        let share = 100 * (kinds[&Kind::Search] + kinds[&Kind::Read]) / self.total.tool_calls;
        let worth = worth[..1].to_uppercase() + &worth[1..];
        format!(
            "Is a graph worth it here? {worth}: {calls} calls a task, {share}% of them to search or read."
        )
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let reasons = self.skipped_lines_by_reason;
        let lines = (self.skipped_lines > 0).then(|| {
            let lines = counted(self.skipped_lines, "line");
            format!("Skipped {lines}: {} cut off or broken, {} unknown.", reasons.broken, reasons.unknown)
        });
        lines.into_iter().chain(self.skipped_files.iter().map(|it| format!("Skipped {it}"))).collect()
    }

    pub(super) fn sections(&self, prompt_width: usize) -> Vec<Section> {
        let heading = [
            &["id", "started (UTC)", "calls"][..],
            &Kind::ALL.map(Kind::name),
            &["reread", "failed", "regrep", "tokens in", "out", "time", "first prompt"],
        ];
        let mut conversations = vec![row(&heading.concat())];
        for it in &self.conversations {
            // The start of a Codex id is a time, which neighbours share.
            let id: Vec<char> = it.id.chars().collect();
            let short = if it.client == "Codex" { id.rchunks(8).next() } else { id.chunks(8).next() };
            let started =
                it.started.as_deref().and_then(|it| it.get(..16)).unwrap_or_default().replace('T', " ");
            let prompt = table::shortened(&it.first_prompt, prompt_width);
            let label = vec![short.unwrap_or_default().iter().collect(), started];
            conversations.push([label, it.counts.cells(), vec![prompt]].concat());
        }
        conversations.push([row(&["total", ""]), self.total.cells()].concat());
        let results = self
            .total
            .largest_results
            .iter()
            .map(|it| vec![it.tool.clone(), grouped(it.bytes), it.detail.clone()]);
        let repeats = |heading: &str, repeats: &[Repeat]| {
            let rows = repeats.iter().map(|it| vec![it.name.clone(), grouped(it.times)]);
            std::iter::once(row(&[heading, "times"])).chain(rows).collect()
        };
        let mut sections = vec![
            ("Conversations", conversations),
            (
                "Largest tool results",
                std::iter::once(row(&["tool", "bytes", "call"])).chain(results).collect(),
            ),
            ("Files read again (reread)", repeats("file", &self.total.most_read_again)),
            (
                "Graph calls followed by a grep for the same name (regrep)",
                repeats("name", &self.total.most_grepped_after_graph),
            ),
        ];
        sections.retain(|(_, rows)| rows.len() > 1);
        sections
    }
}

impl Counts {
    fn cells(&self) -> Vec<String> {
        let waste = [self.files_read_again, self.failed_calls, self.graph_calls_followed_by_grep];
        let calls = std::iter::once(self.tool_calls).chain(self.calls_by_kind.values().copied());
        let figures = calls.chain(waste).chain([self.tokens.input, self.tokens.output]);
        figures.map(grouped).chain([duration(self.seconds)]).collect()
    }
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..60 => format!("{whole}s"),
        whole @ ..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        whole => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
    }
}
