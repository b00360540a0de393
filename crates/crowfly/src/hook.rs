//! `crowfly hook`: a word to the agent at the moment that the graph would help.
//!
//! It runs after every shell command, and a client takes exit code 2 as a veto. So whatever goes wrong,
//! and whatever takes long, ends in silence.

use std::io::{self, Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crowfly_agents::{HookEvent, Occasion};
use crowfly_index::{Options, find_root};
use crowfly_query::Workspace;

use crate::notation::ToolCalls;

const PATIENCE: Duration = Duration::from_millis(1500);
const MOST_INPUT_BYTES: u64 = 32 << 20;
/// An index that lacks more files than this is still being built.
const MOST_NEW_FILES: usize = 100;

const FOR_SUBAGENTS: &str = "This project has a code graph, the code-graph MCP server. Ask it before grep or reading \
    files: query_symbol for where a name is defined and used, explore_code for how something works, graph_callers \
    for call chains, change_impact after editing, rename_symbol to rename. Its exact references are proven and always current.";

pub(crate) fn run() {
    std::panic::set_hook(Box::new(|_| {}));
    let (sender, replies) = mpsc::channel();
    let quitter = sender.clone();
    thread::spawn(move || sender.send(reply(move || drop(quitter.send(None)))));
    if let Ok(Some(reply)) = replies.recv_timeout(PATIENCE) {
        // A client that has stopped listening needs no hint.
        let _ = writeln!(io::stdout(), "{reply}");
    }
}

fn reply(give_up: impl Fn() + Send + 'static) -> Option<String> {
    let event = HookEvent::parse(&io::read_to_string(io::stdin().take(MOST_INPUT_BYTES)).ok()?)?;
    let mut names = match event.occasion()? {
        Occasion::Subagent => return Some(event.reply(FOR_SUBAGENTS)),
        Occasion::Searched(names) => names,
    };
    let options = Options::from_environment();
    let cache = options.cache.clone()?;
    names.retain(|name| !event.was_told(&cache, name));
    let root = find_root(&event.folder(), &options).ok().filter(|root| options.has_index(root))?;
    let mut workspace = Workspace::new(Some(root), options);
    workspace.set_notation(ToolCalls);
    workspace.on_progress(move |progress| {
        if progress.indexed > MOST_NEW_FILES {
            give_up();
        }
    });
    let (name, hint) = names.iter().find_map(|name| Some((name, workspace.hint(name).ok()??)))?;
    // The process is about to end, and freeing an index piece by piece would only delay that.
    std::mem::forget(workspace);
    event.claim(&cache, name).then(|| event.reply(hint.text().trim_end()))
}
