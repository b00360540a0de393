//! The lines of Claude Code's transcripts, and of its `--output-format stream-json`.

use serde_json::Value;

use super::{Call, Event, Listener, Origin, Tokens, count, id, size, text, texts, time_of};
use crate::config::items;

/// The types of lines that have nothing to count.
const BOOKKEEPING: &str = "agent-name ai-title api-request api-request-blob api-request-route api-request-shape \
    atis-latch attachment call-started cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link \
    progress queue-operation rate_limit_event stream_event summary system tag tool_progress tools-used";
/// How the client's own messages begin, which it files as the user's.
const NOTICES: [&str; 5] =
    ["<task-notification>", "<local-command-", "<system-reminder>", "<bash-", "[Request interrupted"];

/// Returns whether the line is of a known type.
pub(super) fn read(line: &Value, file_name: &str, listener: &mut Listener<'_>) -> bool {
    let first = |keys: &[&str]| keys.iter().find_map(|&key| line[key].as_str());
    let origin = Origin {
        client: "Claude Code",
        conversation: first(&["sessionId", "session_id"]).unwrap_or(file_name),
        subagent: first(&["parent_tool_use_id", "agentId"]).or((line["isSidechain"] == true).then_some("")),
        time: time_of(line),
    };
    let message = &line["message"];
    let blocks = |kind: &'static str| items(&message["content"]).iter().filter(move |it| it["type"] == kind);
    let line_id = || first(&["uuid"]).map_or_else(|| line.to_string(), str::to_owned);
    match text(&line["type"]) {
        "assistant" if message.is_object() => {
            let message_id = message["id"].as_str().map_or_else(line_id, str::to_owned);
            let used = |key: &str| count(&message["usage"][key]);
            let tokens = Tokens::new(
                used("input_tokens"),
                used("cache_read_input_tokens"),
                used("cache_creation_input_tokens"),
                used("output_tokens"),
            );
            // The client makes up such messages itself, as when it resumes a conversation days later.
            if message["model"] != "<synthetic>" {
                listener(&origin, Event::Response { id: id(&[&message_id]), tokens });
            }
            for block in blocks("tool_use") {
                let call = Call::new(text(&block["name"]), &block["input"], text(&line["cwd"]));
                let call_id = text(&block["id"]);
                listener(&origin, Event::Call { id: id(&[&message_id, call_id]), call_id, call });
            }
        }
        "user" if message.is_object() => {
            for block in blocks("tool_result") {
                let (is_failure, bytes) = (block["is_error"] == true, size(&block["content"]));
                listener(&origin, Event::Result { call_id: text(&block["tool_use_id"]), is_failure, bytes });
            }
            let is_users = origin.subagent.is_none()
                && blocks("tool_result").next().is_none()
                && ["isMeta", "isSynthetic", "isCompactSummary"].iter().all(|&key| line[key] != true);
            let prompt =
                texts(&message["content"]).filter(|it| !NOTICES.iter().any(|start| it.starts_with(start)));
            if let Some(text) = prompt.last().filter(|_| is_users) {
                listener(&origin, Event::Prompt { id: id(&[&line_id()]), text });
            }
        }
        "result" => {
            let mut total = Tokens::default();
            for usage in line["modelUsage"].as_object().into_iter().flat_map(|it| it.values()) {
                let used = |key: &str| count(&usage[key]);
                let (read, written) = (used("cacheReadInputTokens"), used("cacheCreationInputTokens"));
                total += Tokens::new(used("inputTokens"), read, written, used("outputTokens"));
            }
            if total.input > 0 {
                listener(&origin, Event::Total(total));
            }
        }
        other => return BOOKKEEPING.split(' ').any(|it| it == other),
    }
    true
}
