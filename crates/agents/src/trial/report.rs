//! What the finished runs show, by kind of task.

use serde_json::{Map, Value, json};

use super::Trial;
use super::agent::Arm;
use super::estimate::Estimate;
use super::results::Run;
use crate::stats::figure;
use crate::table::{self, counted, row};
use crate::transcripts::Kind;

/// A repetition of a task, without the graph and with it.
type Pair<'a> = [&'a Run; 2];
type Measure = (&'static str, fn(&Run) -> f64);

const AMOUNTS: [Measure; 4] = [
    ("tool calls", |run| run.tool_calls as f64),
    ("input tokens", |run| run.tokens.input as f64),
    ("output tokens", |run| run.tokens.output as f64),
    ("seconds", |run| run.seconds),
];

/// One measure of one group of pairs.
struct Finding {
    name: &'static str,
    unit: &'static str,
    arms: [Estimate; 2],
    change: Option<Estimate>,
}

impl Trial {
    /// The object that `--json` prints.
    pub fn json(&self) -> Value {
        let group = |pairs: &[Pair<'_>]| {
            let entry = |Finding { name, arms, change, .. }| {
                (
                    name.replace(' ', "_"),
                    json!({"without": arms[0], "with": arms[1], "change_percent": change}),
                )
            };
            let size = ("runs_per_arm".to_owned(), pairs.len().into());
            Value::Object(std::iter::once(size).chain(findings(pairs).into_iter().map(entry)).collect())
        };
        let kinds: Map<_, _> =
            self.by_kind().iter().map(|(kind, pairs)| ((*kind).to_owned(), group(pairs))).collect();
        json!({
            "model": self.model(),
            "commit": self.commit,
            "runs_planned": self.slots().count(),
            "runs_finished": self.finished().count(),
            "total": group(&self.pairs(None)),
            "kinds": kinds,
            "runs": self.finished().collect::<Vec<_>>(),
            "results_folder": self.results.folder.display().to_string(),
        })
    }

    /// The report for a terminal.
    pub fn lines(&self) -> Vec<String> {
        let (mut groups, all) = (self.by_kind(), self.pairs(None));
        if all.is_empty() {
            return vec!["No task has run both with the graph and without it yet.".to_owned()];
        }
        groups.extend((groups.len() > 1).then_some(("all", all)));
        let mut rows =
            vec![row(&["kind", "per run", "without the graph", "", "with the graph", "", "change", ""])];
        for (kind, pairs) in &groups {
            let mut label = format!("{kind} ({})", counted(pairs.len() as u64, "pair"));
            for Finding { name, unit, arms, change } in findings(pairs) {
                let arms = arms.map(|arm| cells(arm, |it| format!("{}{unit}", figure(it))));
                let change = change.map(|change| cells(change, |it| format!("{it:+}%"))).unwrap_or_default();
                rows.push(
                    [vec![std::mem::take(&mut label), name.to_owned()], arms.concat(), change].concat(),
                );
            }
        }
        [table::lines(&rows), self.remarks()].concat()
    }

    fn remarks(&self) -> Vec<String> {
        let with = || self.finished().filter(|it| it.arm == Arm::With);
        let users =
            with().filter(|it| it.calls_by_kind.get(&Kind::Graph).is_some_and(|&calls| calls > 0)).count();
        let late = self.finished().filter(|it| it.timed_out).count() as u64;
        let cost = self.finished().filter_map(|it| it.cost_usd).reduce(|sum, cost| sum + cost);
        let remarks = [
            Some(String::new()),
            Some("Means, with 95% intervals. A change whose interval includes 0% may be chance.".to_owned()),
            Some(format!(
                "The agent used the graph in {users} of the {} that had it.",
                counted(with().count() as u64, "run")
            )),
            (late > 0).then(|| {
                format!("{} reached the time limit, with what was spent until then.", counted(late, "run"))
            }),
            self.model().map(|model| format!("Model: {model}.")),
            cost.map(|cost| format!("Claude Code puts the cost at ${cost:.2}.")),
            Some(format!("Logs: {}", self.results.folder.display())),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// In the order of the file.
    fn by_kind(&self) -> Vec<(&str, Vec<Pair<'_>>)> {
        let mut groups: Vec<(&str, Vec<Pair<'_>>)> = Vec::new();
        for kind in self.file.tasks.iter().map(|task| task.kind.as_str()) {
            if groups.iter().all(|(known, _)| *known != kind) {
                groups.push((kind, self.pairs(Some(kind))));
            }
        }
        groups.retain(|(_, pairs)| !pairs.is_empty());
        groups
    }

    /// A run whose counterpart is missing would tilt the means, so it is left out.
    fn pairs(&self, kind: Option<&str>) -> Vec<Pair<'_>> {
        let slots = self.slots().filter(|it| it.arm == Arm::With);
        let slots = slots.filter(|it| kind.is_none_or(|kind| self.file.tasks[it.task].kind == kind));
        slots
            .filter_map(|it| Some([self.run_of(super::Slot { arm: Arm::Without, ..it })?, self.run_of(it)?]))
            .collect()
    }
}

fn findings(pairs: &[Pair<'_>]) -> Vec<Finding> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let samples =
        |of: fn(&Run) -> f64| [0, 1].map(|arm| pairs.iter().map(|pair| of(pair[arm])).collect::<Vec<_>>());
    let amounts = AMOUNTS.map(|(name, of)| {
        let [without, with] = samples(of);
        let change = Estimate::change(&without, &with);
        Finding { name, unit: "", arms: [Estimate::mean(&without), Estimate::mean(&with)], change }
    });
    let arms = samples(|run| run.passed.into()).map(|it| Estimate::rate(&it));
    amounts.into_iter().chain([Finding { name: "pass rate", unit: "%", arms, change: None }]).collect()
}

fn cells(estimate: Estimate, shown: impl Fn(f64) -> String) -> Vec<String> {
    let interval = estimate.interval.map(|[low, high]| format!("[{}, {}]", shown(low), shown(high)));
    vec![shown(estimate.value), interval.unwrap_or_default()]
}
