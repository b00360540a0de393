//! Claude Code's and Codex's transcripts, as one stream of events.
//!
//! Both clients repeat themselves: within a file, and in forks, which copy their parent. So each event
//! has an id that its copies share, and whoever counts must count an id once.

mod call;
mod claude;
mod codex;
mod files;
mod lines;

use std::collections::BTreeSet;
use std::io;
use std::ops::AddAssign;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::call::{Call, Kind};
pub(crate) use self::files::{at_paths, of_project};
use crate::machine::Machine;

/// Something that an agent or its user did.
pub(crate) enum Event<'a> {
    /// The user asked for something.
    Prompt {
        id: u64,
        text: &'a str,
    },
    Call {
        id: u64,
        call_id: &'a str,
        call: Call,
    },
    Result {
        call_id: &'a str,
        is_failure: bool,
        bytes: u64,
    },
    /// One response of the model. A later copy may have more output tokens.
    Response {
        id: u64,
        tokens: Tokens,
    },
    /// The client's own sum for the conversation, in a log that lacks the figures of each response.
    Total(Tokens),
}

/// Where and when an event happened.
pub(crate) struct Origin<'a> {
    pub(crate) client: &'static str,
    /// A subagent's is its parent's.
    pub(crate) conversation: &'a str,
    pub(crate) subagent: Option<&'a str>,
    pub(crate) time: Option<Timestamp>,
}

/// Tokens as the model's provider counted them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Tokens {
    /// The sum of the next three.
    pub(crate) input: u64,
    pub(crate) uncached_input: u64,
    pub(crate) cache_read: u64,
    pub(crate) cache_write: u64,
    pub(crate) output: u64,
}

/// The lines that were passed over.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Skipped {
    /// Cut off, not JSON, or too long.
    pub(crate) broken: u64,
    /// JSON that neither client is known to write.
    pub(crate) unknown: u64,
}

/// Reads transcripts one after another, parents before their forks.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) skipped: Skipped,
    families: codex::Families,
}

type Listener<'a> = dyn FnMut(&Origin<'_>, Event<'_>) + 'a;

impl Reader {
    pub(crate) fn read(&mut self, path: &Path, listener: &mut Listener<'_>) -> io::Result<()> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut rollout = codex::Rollout::new(&name, &mut self.families);
        for line in lines::of(path)? {
            let Some(line) = line? else {
                self.skipped.broken += 1;
                continue;
            };
            let is_known = match line.get("payload") {
                Some(_) => rollout.read(&line, listener),
                None => claude::read(&line, &name, listener),
            };
            self.skipped.unknown += u64::from(!is_known);
        }
        Ok(())
    }
}

/// The MCP servers that the user's agents have called in any project, as tool names spell them. None if
/// there are no transcripts.
pub(crate) fn called_servers(machine: &Machine) -> Option<BTreeSet<String>> {
    let (mut reader, mut servers, mut has_events) = (Reader::default(), BTreeSet::new(), false);
    for path in files::of_user(machine) {
        // A file that cannot be read shows no call.
        let _ = reader.read(&path, &mut |_, event| {
            has_events = true;
            if let Event::Call { call, .. } = event {
                servers.extend(call::server_and_tool(&call.tool).map(|(server, _)| server.to_owned()));
            }
        });
    }
    has_events.then_some(servers)
}

impl Tokens {
    fn new(uncached_input: u64, cache_read: u64, cache_write: u64, output: u64) -> Self {
        Self {
            input: uncached_input + cache_read + cache_write,
            uncached_input,
            cache_read,
            cache_write,
            output,
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input += other.input;
        self.uncached_input += other.uncached_input;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.output += other.output;
    }
}

fn id(parts: &[&str]) -> u64 {
    parts.iter().fold(0, |seed, part| xxhash_rust::xxh3::xxh3_64_with_seed(part.as_bytes(), seed))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A count of tokens. One too large to be true is none, so that sums cannot overflow.
fn count(value: &Value) -> u64 {
    value.as_u64().filter(|&count| count < 1 << 40).unwrap_or(0)
}

fn time_of(line: &Value) -> Option<Timestamp> {
    line["timestamp"].as_str()?.parse().ok()
}

/// The text of a string, or of a list of blocks.
fn texts(content: &Value) -> impl Iterator<Item = &str> {
    content
        .as_str()
        .into_iter()
        .chain(crate::config::items(content).iter().filter_map(|it| it["text"].as_str()))
}

fn size(content: &Value) -> u64 {
    texts(content).map(|text| text.len() as u64).sum()
}
