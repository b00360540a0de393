//! The change between two sets of transcripts.

use serde_json::{Map, Value, json};

use super::{Stats, figure, percent_change};
use crate::table::{self, row};

/// Two sets of transcripts, each counted by itself.
pub struct Comparison {
    /// What the change is measured from.
    pub before: Stats,
    /// What it is measured to.
    pub after: Stats,
}

/// One figure of both sets.
pub(super) struct Change {
    pub(super) name: &'static str,
    pub(super) before: f64,
    pub(super) after: f64,
}

impl Comparison {
    /// The object that `--json` prints.
    pub fn json(&self) -> Value {
        let percent = |it: &Change| (it.name.replace(' ', "_"), json!(percent_change(it.before, it.after)));
        let changes: Map<String, Value> = self.changes().iter().map(percent).collect();
        json!({"change_percent": changes, "before": self.before, "after": self.after})
    }

    /// The report for a terminal.
    pub fn lines(&self) -> Vec<String> {
        [table::lines(&self.rows()), self.notes()].concat()
    }

    pub(super) fn changes(&self) -> Vec<Change> {
        let pairs = figures(&self.before).into_iter().zip(figures(&self.after));
        pairs.map(|((name, before), (_, after))| Change { name, before, after }).collect()
    }

    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let cells = |it: Change| vec![it.name.to_owned(), figure(it.before), figure(it.after), it.percent()];
        std::iter::once(row(&["", "before", "after", "change"]))
            .chain(self.changes().into_iter().map(cells))
            .collect()
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (side, stats) in [("Before", &self.before), ("After", &self.after)] {
            notes.extend(stats.is_empty().then(|| format!("{side}: no conversation was found.")));
            notes.extend(stats.notes().iter().map(|note| format!("{side}: {note}")));
        }
        if notes.is_empty() && self.before.total.tasks != self.after.total.tasks {
            notes.push("The numbers of tasks differ, so go by the figures per task.".to_owned());
        }
        notes
    }
}

impl Change {
    /// Blank where there is no percentage.
    pub(super) fn percent(&self) -> String {
        percent_change(self.before, self.after).map(|it| format!("{it:+}%")).unwrap_or_default()
    }
}

fn figures(stats: &Stats) -> Vec<(&'static str, f64)> {
    let total = &stats.total;
    let sizes = [
        ("conversations", stats.conversations.len() as u64),
        ("tasks", total.tasks),
        ("tool calls", total.tool_calls),
    ];
    let kinds = total.calls_by_kind.iter().map(|(kind, &calls)| (kind.name(), calls));
    let costs = [
        ("files read again", total.files_read_again),
        ("failed calls", total.failed_calls),
        ("graph calls followed by grep", total.graph_calls_followed_by_grep),
        ("input tokens", total.tokens.input),
        ("output tokens", total.tokens.output),
    ];
    let tasks = total.tasks.max(1) as f64;
    let rates = [
        ("seconds", total.seconds),
        ("calls per task", total.tool_calls as f64 / tasks),
        ("input tokens per task", total.tokens.input as f64 / tasks),
        ("seconds per task", total.seconds / tasks),
    ];
    sizes
        .into_iter()
        .chain(kinds)
        .chain(costs)
        .map(|(name, count)| (name, count as f64))
        .chain(rates)
        .collect()
}
