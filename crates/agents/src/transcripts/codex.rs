//! The lines of Codex's rollouts.
//!
//! A direct call is logged as the model's request, as a completed item with the same id, and as its output.
//! A call from a script of the `exec` tool is only an item. Older versions log no items.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Call, Event, Listener, Origin, Tokens, count, id, size, text, texts, time_of};

/// What earlier files said of their threads, by id.
#[derive(Default)]
pub(super) struct Families {
    conversations: HashMap<String, String>,
    lineages: HashMap<String, String>,
}

/// What the lines of one file have said so far.
pub(super) struct Rollout<'a> {
    families: &'a mut Families,
    has_begun: bool,
    conversation: String,
    subagent: Option<String>,
    /// The oldest thread whose lines this one replays. An id is unique among those who share it.
    lineage: String,
    folder: String,
    /// Lines before this one are the parent's.
    first_own_ordinal: u64,
    prompts: usize,
    has_usage_records: bool,
    /// The call of the running script while it has completed no item, and whether it applies a patch.
    idle_script: Option<(String, bool)>,
}

/// The thread that spawned the one that `meta` describes.
pub(super) fn parent_thread(meta: &Value) -> Option<&str> {
    meta["parent_thread_id"]
        .as_str()
        .or(meta["source"]["subagent"]["thread_spawn"]["parent_thread_id"].as_str())
}

impl<'a> Rollout<'a> {
    pub(super) fn new(file_name: &str, families: &'a mut Families) -> Self {
        Self {
            families,
            has_begun: false,
            conversation: file_name.to_owned(),
            subagent: None,
            lineage: file_name.to_owned(),
            folder: String::new(),
            first_own_ordinal: 0,
            prompts: 0,
            has_usage_records: false,
            idle_script: None,
        }
    }

    /// Returns whether the line is of a known type.
    pub(super) fn read(&mut self, line: &Value, listener: &mut Listener<'_>) -> bool {
        if line["ordinal"].as_u64().is_some_and(|it| it < self.first_own_ordinal) {
            return true;
        }
        let (payload, conversation, subagent) =
            (&line["payload"], self.conversation.clone(), self.subagent.clone());
        let origin = Origin {
            client: "Codex",
            conversation: &conversation,
            subagent: subagent.as_deref(),
            time: time_of(line),
        };
        let emit = &mut |event: Event<'_>| listener(&origin, event);
        match (text(&line["type"]), text(&payload["type"])) {
            ("session_meta", _) => self.begin(payload),
            ("turn_context", _) => {
                payload["cwd"].as_str().into_iter().for_each(|it| self.folder = it.to_owned())
            }
            ("token_usage_record", _) => {
                self.has_usage_records = true;
                let key = payload["response_id"].as_str().map_or_else(|| line.to_string(), str::to_owned);
                emit(Event::Response { id: self.id("response", &key), tokens: tokens(&payload["usage"]) });
            }
            ("event_msg", "token_count") if payload["info"].is_object() => {
                // It is sent again unchanged, and replayed by forks: the running total tells which it is.
                let id = self.id("total", &payload["info"]["total_token_usage"].to_string());
                let usage =
                    if self.has_usage_records { &Value::Null } else { &payload["info"]["last_token_usage"] };
                emit(Event::Response { id, tokens: tokens(usage) });
            }
            ("event_msg", "user_message") => self.prompt(text(&payload["message"]), emit),
            ("event_msg", "item_completed") => self.item(&payload["item"], emit),
            ("event_msg", "mcp_tool_call_end") => {
                let (call_id, result) = (text(&payload["call_id"]), &payload["result"]["Ok"]);
                self.mcp_call(call_id, &payload["invocation"], emit);
                let is_failure = result.is_null() || result["isError"] == true;
                emit(Event::Result { call_id, is_failure, bytes: size(&result["content"]) });
            }
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call") => {
                self.request(payload, emit)
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.output(payload, emit)
            }
            ("response_item" | "event_msg" | "world_state" | "compacted", _) => {}
            (other, _) => return other.starts_with("inter_agent_communication"),
        }
        true
    }

    fn begin(&mut self, meta: &Value) {
        // Any further one is an ancestor's, replayed.
        let Some(thread) = meta["id"].as_str().filter(|_| !self.has_begun) else { return };
        let eldest = |known: &mut HashMap<String, String>, parent: Option<&str>| {
            let eldest = parent.map_or(thread, |it| known.get(it).map_or(it, String::as_str)).to_owned();
            known.insert(thread.to_owned(), eldest.clone());
            eldest
        };
        self.first_own_ordinal = meta["subagent_history_start_ordinal"].as_u64().unwrap_or(0);
        let replays = self.first_own_ordinal == 0 && meta["history_base"].is_null();
        self.lineage =
            eldest(&mut self.families.lineages, meta["forked_from_id"].as_str().filter(|_| replays));
        self.conversation = eldest(&mut self.families.conversations, parent_thread(meta));
        self.subagent = parent_thread(meta).map(|_| thread.to_owned());
        (self.folder, self.has_begun) = (text(&meta["cwd"]).to_owned(), true);
    }

    fn id(&self, sort: &str, key: &str) -> u64 {
        id(&[&self.lineage, sort, key])
    }

    fn prompt(&mut self, text: &str, emit: &mut dyn FnMut(Event<'_>)) {
        self.prompts += 1;
        if self.subagent.is_none() {
            emit(Event::Prompt { id: self.id(&format!("prompt {}", self.prompts), text), text });
        }
    }

    fn call(&self, call_id: &str, tool: &str, input: &Value, emit: &mut dyn FnMut(Event<'_>)) {
        emit(Event::Call {
            id: self.id("call", call_id),
            call_id,
            call: Call::new(tool, input, &self.folder),
        });
    }

    fn mcp_call(&self, call_id: &str, call: &Value, emit: &mut dyn FnMut(Event<'_>)) {
        let tool = format!("mcp__{}__{}", text(&call["server"]), text(&call["tool"]));
        self.call(call_id, &tool, &call["arguments"], emit);
    }

    fn item(&mut self, item: &Value, emit: &mut dyn FnMut(Event<'_>)) {
        let call_id = text(&item["id"]);
        match text(&item["type"]) {
            "UserMessage" => return self.prompt(texts(&item["content"]).next().unwrap_or_default(), emit),
            "McpToolCall" => self.mcp_call(call_id, item, emit),
            "CommandExecution" => {
                let folder = text(&item["cwd"]).trim_start_matches("file://");
                self.call(
                    call_id,
                    "exec_command",
                    &json!({"command": item["command"], "workdir": folder}),
                    emit,
                );
            }
            "FileChange" => {
                let path = item["changes"].as_object().and_then(|it| it.keys().next());
                self.call(call_id, "apply_patch", &json!({"path": path}), emit);
            }
            "ImageView" => self.call(call_id, "view_image", item, emit),
            "WebSearch" => self.call(call_id, "web_search", item, emit),
            "DynamicToolCall" | "CollabAgentToolCall" => self.call(call_id, text(&item["tool"]), item, emit),
            _ => return,
        }
        self.idle_script = None;
        let is_failure = match item["exit_code"].as_i64() {
            Some(code) => is_failing_exit(code, item),
            None => {
                matches!(text(&item["status"]), "failed" | "declined") || item["result"]["isError"] == true
            }
        };
        let parts = [&item["aggregated_output"], &item["result"]["content"], &item["error"]["message"]];
        let bytes = parts.map(size).iter().sum::<u64>().max(size(&item["stdout"]));
        emit(Event::Result { call_id, is_failure, bytes });
    }

    fn request(&mut self, request: &Value, emit: &mut dyn FnMut(Event<'_>)) {
        let (call_id, name) = (text(&request["call_id"]), request["name"].as_str().unwrap_or("shell"));
        let arguments =
            serde_json::from_str(text(&request["arguments"])).unwrap_or_else(|_| request["action"].clone());
        match (name, text(&request["namespace"]).trim_end_matches('_')) {
            (_, server) if server.starts_with("mcp__") => {
                self.call(call_id, &format!("{server}__{name}"), &arguments, emit);
            }
            ("exec", _) => {
                self.idle_script =
                    Some((call_id.to_owned(), text(&request["input"]).contains("apply_patch")));
            }
            ("wait", _) if arguments["cell_id"].is_string() => {}
            _ => self.call(call_id, name, &arguments, emit),
        }
    }

    fn output(&mut self, payload: &Value, emit: &mut dyn FnMut(Event<'_>)) {
        let (call_id, output) = (text(&payload["call_id"]), &payload["output"]);
        let start = texts(output).next().unwrap_or_default();
        let script = self.idle_script.take_if(|(id, _)| id == call_id);
        // Nothing else shows a patch that does not apply, or a script that throws.
        if let Some((_, is_patch)) = script.filter(|_| start.starts_with("Script failed")) {
            self.call(call_id, if is_patch { "apply_patch" } else { "exec" }, &Value::Null, emit);
        }
        let head = || start.lines().take_while(|&it| it != "Output:").take(6);
        if head().any(|it| it.starts_with("Process running")) {
            return;
        }
        let code = head()
            .find_map(|it| it.strip_prefix("Process exited with code ").or(it.strip_prefix("Exit code: ")));
        let wrapped = || serde_json::from_str::<Value>(start).ok()?["metadata"]["exit_code"].as_i64();
        let is_failure = match code.and_then(|it| it.parse().ok()).or_else(wrapped) {
            Some(code) => code != 0,
            None => FAILURES.iter().any(|it| start.starts_with(it)),
        };
        emit(Event::Result { call_id, is_failure, bytes: size(output) });
    }
}

/// How an output begins when Codex could not carry out the call.
const FAILURES: [&str; 5] = [
    "Script failed",
    "apply_patch verification failed",
    "unsupported call",
    "failed to parse",
    "exec_command failed",
];

/// A search that finds nothing exits with 1 and has not failed. Claude Code logs it so too.
fn is_failing_exit(code: i64, item: &Value) -> bool {
    let is_empty_search = || {
        let call = Call::new("shell", &json!({"command": item["command"]}), "");
        call.kind == super::Kind::Search && text(&item["aggregated_output"]).is_empty()
    };
    code != 0 && !(code == 1 && is_empty_search())
}

fn tokens(usage: &Value) -> Tokens {
    let (read, written) = (count(&usage["cached_input_tokens"]), count(&usage["cache_write_input_tokens"]));
    let uncached = count(&usage["input_tokens"]).saturating_sub(read + written);
    Tokens::new(uncached, read, written, count(&usage["output_tokens"]))
}
