//! Counting events, each once.
//!
//! Memory holds a hash of each event and the figures of each conversation, but no transcript's text.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use jiff::Timestamp;

use super::{Conversation, Counts, MOST_LISTED, Repeat, Stats, ToolResult, rounded, worth};
use crate::table;
use crate::transcripts::{Call, Event, Kind, Origin, Reader, Tokens};

const MOST_PROMPT_CHARACTERS: usize = 120;
/// A graph call is forgotten after so many more.
const MOST_QUESTIONS: usize = 100;

#[derive(Default)]
struct Tally {
    seen: HashMap<u64, Sighting>,
    drafts: HashMap<String, Draft>,
    /// The number of the file in hand, and its agents by conversation and subagent.
    file: u32,
    agents: HashMap<(String, Option<String>), Agent>,
}

#[derive(Clone, Copy)]
struct Sighting {
    file: u32,
    output_tokens: u32,
}

/// A conversation that further files may add to.
#[derive(Default)]
struct Draft {
    client: &'static str,
    first_prompt: String,
    counts: Counts,
    own_total: Option<Tokens>,
    has_responses: bool,
    subagents: BTreeSet<String>,
    /// When it worked. Subagents' spans overlap their parent's.
    spans: Vec<(Timestamp, Timestamp)>,
    read_again: BTreeMap<String, u64>,
    grepped: BTreeMap<String, u64>,
}

/// What one agent has in its context. A fork has what it copied.
#[derive(Default)]
struct Agent {
    files_read: HashSet<PathBuf>,
    /// The names of this task's graph calls that no grep has followed.
    questions: Vec<Vec<String>>,
    /// The calls that await a result, each with the files that it was the first to read.
    open_calls: HashMap<String, Call>,
    has_unanswered_prompt: bool,
    span: Option<usize>,
}

pub(super) fn count(paths: &[PathBuf]) -> Stats {
    let (mut reader, mut tally, mut skipped_files) = (Reader::default(), Tally::default(), Vec::new());
    for path in paths {
        if path.extension().is_some_and(|it| it == "zst") {
            skipped_files.push(format!("{}: it is compressed. Unpack it with zstd -d", path.display()));
        } else if let Err(why) = reader.read(path, &mut |origin, event| tally.add(origin, event)) {
            skipped_files.push(format!("{}: {why}", path.display()));
        }
        tally.file += 1;
        tally.agents.clear();
    }
    let mut drafts: Vec<_> = tally.drafts.into_iter().filter(|(_, it)| !it.is_empty()).collect();
    drafts.sort_by_cached_key(|(id, it)| (it.spans.iter().min().copied(), id.clone()));
    let mut whole = Draft::default();
    let conversations = drafts.into_iter().map(|(id, draft)| draft.finish(id, &mut whole)).collect();
    let total = whole.into_counts();
    let calls_per_task = (total.tasks > 0).then(|| total.tool_calls as f64 / total.tasks as f64);
    Stats {
        total,
        calls_per_task: calls_per_task.map(rounded),
        graph_worth_it: calls_per_task.map(worth),
        skipped_lines: reader.skipped.broken + reader.skipped.unknown,
        skipped_lines_by_reason: reader.skipped,
        skipped_files,
        conversations,
    }
}

impl Tally {
    fn add(&mut self, origin: &Origin<'_>, event: Event<'_>) {
        let key = (origin.conversation.to_owned(), origin.subagent.map(str::to_owned));
        let draft = self.drafts.entry(key.0.clone()).or_default();
        let agent = self.agents.entry(key).or_default();
        draft.client = origin.client;
        let file = self.file;
        let mut sight = |id| match self.seen.entry(id) {
            Entry::Vacant(entry) => (true, *entry.insert(Sighting { file, output_tokens: 0 })),
            Entry::Occupied(entry) => (false, *entry.get()),
        };
        let is_own = match event {
            Event::Prompt { id, text } => {
                let (is_new, _) = sight(id);
                if is_new {
                    (agent.has_unanswered_prompt, agent.span) = (true, None);
                    agent.questions.clear();
                }
                if is_new && draft.counts.tasks == 0 {
                    draft.first_prompt = table::shortened(text, MOST_PROMPT_CHARACTERS);
                }
                is_new
            }
            Event::Call { id, call_id, call } => {
                let (is_new, _) = sight(id);
                if is_new {
                    draft.add_call(agent, call_id, call);
                } else {
                    agent.files_read.extend(call.files_read);
                }
                is_new
            }
            Event::Result { call_id, is_failure, bytes } => {
                let Some(Call { tool, detail, files_read, .. }) = agent.open_calls.remove(call_id) else {
                    return;
                };
                if is_failure {
                    draft.counts.failed_calls += 1;
                    for file in &files_read {
                        agent.files_read.remove(file);
                    }
                }
                draft.counts.add_results([ToolResult { bytes, tool, detail }]);
                true
            }
            Event::Response { id, tokens } => {
                let (is_new, earlier) = sight(id);
                let output_tokens =
                    u32::try_from(tokens.output).unwrap_or(u32::MAX).max(earlier.output_tokens);
                self.seen.insert(id, Sighting { output_tokens, ..earlier });
                let output = u64::from(output_tokens - earlier.output_tokens);
                draft.counts.tokens += Tokens { output, ..if is_new { tokens } else { Tokens::default() } };
                draft.has_responses |= is_new;
                earlier.file == file
            }
            Event::Total(tokens) => {
                draft.own_total = Some(tokens);
                false
            }
        };
        if is_own {
            draft.subagents.extend(origin.subagent.map(str::to_owned));
            origin.time.into_iter().for_each(|time| draft.work_until(agent, time));
        }
    }
}

impl Draft {
    fn add_call(&mut self, agent: &mut Agent, call_id: &str, mut call: Call) {
        let counts = &mut self.counts;
        counts.tool_calls += 1;
        *counts.calls_by_kind.entry(call.kind).or_default() += 1;
        counts.tasks += u64::from(std::mem::take(&mut agent.has_unanswered_prompt));
        call.files_read.retain(|file| {
            let is_first = agent.files_read.insert(file.clone());
            if !is_first {
                counts.files_read_again += 1;
                *self.read_again.entry(file.display().to_string()).or_default() += 1;
            }
            is_first
        });
        if call.kind == Kind::Graph {
            agent.questions.insert(0, call.names.clone());
            agent.questions.truncate(MOST_QUESTIONS);
        } else {
            agent.questions.retain(|asked| {
                let Some(name) = asked.iter().find(|it| call.names.contains(it)) else { return true };
                counts.graph_calls_followed_by_grep += 1;
                *self.grepped.entry(name.clone()).or_default() += 1;
                false
            });
        }
        agent.open_calls.insert(call_id.to_owned(), call);
    }

    fn work_until(&mut self, agent: &mut Agent, time: Timestamp) {
        let span = *agent.span.get_or_insert_with(|| {
            self.spans.push((time, time));
            self.spans.len() - 1
        });
        self.spans[span].1 = self.spans[span].1.max(time);
    }

    /// A fork that has added nothing is not another conversation.
    fn is_empty(&self) -> bool {
        !self.has_responses && self.counts.tool_calls == 0 && self.first_prompt.is_empty()
    }

    /// Adds it to the `whole` too.
    fn finish(mut self, id: String, whole: &mut Self) -> Conversation {
        self.spans.sort();
        let mut reached = Timestamp::MIN;
        for &(start, end) in &self.spans {
            self.counts.seconds += end.duration_since(start.max(reached)).as_secs_f64().max(0.0);
            reached = reached.max(end);
        }
        // A log may begin after its prompt.
        self.counts.tasks = self.counts.tasks.max(self.counts.tool_calls.min(1));
        self.counts.subagents = self.subagents.len() as u64;
        self.counts.tokens = self.own_total.unwrap_or(self.counts.tokens);
        whole.counts.add(&self.counts);
        for (sums, own) in [(&mut whole.read_again, &self.read_again), (&mut whole.grepped, &self.grepped)] {
            own.iter().for_each(|(name, times)| *sums.entry(name.clone()).or_default() += times);
        }
        Conversation {
            id,
            client: self.client,
            started: self.spans.first().map(|(start, _)| format!("{start:.0}")),
            first_prompt: std::mem::take(&mut self.first_prompt),
            counts: self.into_counts(),
        }
    }

    fn into_counts(self) -> Counts {
        let commonest = |times: BTreeMap<String, u64>| {
            let mut repeats: Vec<Repeat> =
                times.into_iter().map(|(name, times)| Repeat { name, times }).collect();
            repeats.sort_by_key(|it| Reverse(it.times));
            repeats[..repeats.len().min(MOST_LISTED)].to_vec()
        };
        Counts {
            seconds: rounded(self.counts.seconds),
            most_read_again: commonest(self.read_again),
            most_grepped_after_graph: commonest(self.grepped),
            ..self.counts
        }
    }
}

impl Counts {
    fn add(&mut self, other: &Self) {
        self.tool_calls += other.tool_calls;
        self.calls_by_kind.iter_mut().for_each(|(kind, calls)| *calls += other.calls_by_kind[kind]);
        self.tasks += other.tasks;
        self.subagents += other.subagents;
        self.files_read_again += other.files_read_again;
        self.failed_calls += other.failed_calls;
        self.graph_calls_followed_by_grep += other.graph_calls_followed_by_grep;
        self.tokens += other.tokens;
        self.seconds += other.seconds;
        self.add_results(other.largest_results.iter().cloned());
    }

    fn add_results(&mut self, results: impl IntoIterator<Item = ToolResult>) {
        self.largest_results.extend(results.into_iter().filter(|it| it.bytes > 0));
        self.largest_results.sort_by_key(|it| Reverse(it.bytes));
        self.largest_results.truncate(MOST_LISTED);
    }
}
