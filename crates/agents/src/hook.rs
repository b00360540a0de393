//! Claude Code's hook protocol, and what each conversation has been told already.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::shell;

/// A conversation that has been silent this long may be told again.
const MEMORY: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// What a client tells its hook.
pub struct HookEvent(Value);

/// Why a hook might speak.
pub enum Occasion {
    /// A subagent starts, and has not seen the server's instructions.
    Subagent,
    /// The agent has searched the text for these identifiers.
    Searched(Vec<String>),
}

impl HookEvent {
    /// The event in a hook's standard input.
    pub fn parse(input: &str) -> Option<Self> {
        serde_json::from_str(input).ok().map(Self)
    }

    /// The agent's working folder.
    pub fn folder(&self) -> PathBuf {
        self.0["cwd"].as_str().unwrap_or(".").into()
    }

    /// None for an event that is not our business.
    pub fn occasion(&self) -> Option<Occasion> {
        let input = &self.0["tool_input"];
        match (self.0["hook_event_name"].as_str()?, self.0["tool_name"].as_str()) {
            ("SubagentStart", _) => Some(Occasion::Subagent),
            ("PostToolUse" | "PreToolUse", Some("Grep")) => {
                Some(Occasion::Searched(shell::identifiers(input["pattern"].as_str()?)))
            }
            ("PostToolUse" | "PreToolUse", Some("Bash" | "PowerShell")) => {
                Some(Occasion::Searched(shell::searched_identifiers(input["command"].as_str()?)))
            }
            _ => None,
        }
    }

    /// Whether this conversation has heard about `name`. The memory is a folder in `cache`.
    pub fn was_told(&self, cache: &Path, name: &str) -> bool {
        self.marker(cache, name).exists()
    }

    /// Notes that this conversation hears about `name`. False if another hook was first, or if it
    /// cannot be noted: then the agent would hear it after every search.
    pub fn claim(&self, cache: &Path, name: &str) -> bool {
        let marker = self.marker(cache, name);
        let Some(conversation) = marker.parent() else { return false };
        if !conversation.exists() {
            let is_old = |it: &fs::DirEntry| {
                it.metadata()
                    .and_then(|it| it.modified())
                    .is_ok_and(|it| it.elapsed().unwrap_or_default() > MEMORY)
            };
            for old in fs::read_dir(cache.join("told")).into_iter().flatten().flatten().filter(is_old) {
                // What stays is tried again by the next conversation.
                let _ = fs::remove_dir_all(old.path());
            }
        }
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(conversation).and_then(|()| File::create_new(&marker)).is_ok()
    }

    /// The output that adds `context` to the conversation.
    pub fn reply(&self, context: &str) -> String {
        json!({"hookSpecificOutput": {"hookEventName": self.0["hook_event_name"], "additionalContext": context}}).to_string()
    }

    /// A subagent shares its parent's session, but not what the parent was told.
    fn marker(&self, cache: &Path, name: &str) -> PathBuf {
        let hashed = |text: &str| format!("{:016x}", xxh3_64(text.as_bytes()));
        let conversation = format!("{}{}", self.0["session_id"], self.0["agent_id"]);
        cache.join("told").join(hashed(&conversation)).join(hashed(name))
    }
}
