//! What the model is told up front. Every byte is paid for in every request.

use std::sync::Arc;

use rmcp::model::{JsonObject, MetaObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::upstream::Upstream;
use crate::connection::Catalogue;
use crate::servers::ALWAYS_LOAD_MARK;
use crate::table::shortened;
use crate::tokens;

pub(super) const SEARCH: &str = "search_tools";
pub(super) const CALL: &str = "call_tool";
pub(super) const READ: &str = "read_result";

const PREAMBLE: &str = "For these servers, find a tool with search_tools, then run it with call_tool.";
const MOST_INSTRUCTION_CHARACTERS: usize = 2000;
const MOST_PURPOSE_CHARACTERS: usize = 160;
const LAST_LINE: &str = "\nand more: search_tools with an empty query lists all.";

pub(super) fn own_tools() -> Vec<Tool> {
    let tool = |name, description, properties: Value, required: &[&str]| {
        let schema = object(json!({"type": "object", "properties": properties, "required": required}));
        always_loaded(Tool::new(name, description, schema))
    };
    let search = tool(
        SEARCH,
        "Find tools of the servers behind this gateway. Gives the best few with their input schemas. Use before \
         call_tool, and when you seem to lack a tool.",
        json!({"query": {"type": "string", "description": "Keywords or an exact tool name; empty lists every server's tools"}}),
        &["query"],
    );
    let call = tool(
        CALL,
        "Run a server's tool, after search_tools has given its schema.",
        json!({"server": {"type": "string"}, "tool": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}}),
        &["server", "tool"],
    );
    let read = tool(
        READ,
        "Page or filter a result, when its note says that it was cut.",
        json!({
            "id": {"type": "string"},
            "offset": {"type": "integer", "description": "In characters"},
            "pattern": {"type": "string", "description": "Only lines that match this regex"},
        }),
        &["id"],
    );
    let read_only = |tool: Tool| tool.with_annotations(ToolAnnotations::new().read_only(true));
    vec![read_only(search), call, read_only(read)]
}

/// Marked so that a client with tool search of its own does not defer it again.
pub(super) fn always_loaded(mut tool: Tool) -> Tool {
    tool.meta
        .get_or_insert_with(|| MetaObject(JsonObject::new()))
        .0
        .insert(ALWAYS_LOAD_MARK.to_owned(), true.into());
    tool
}

/// About what a gateway for this many servers costs up front.
pub(crate) fn tokens_up_front(servers: usize) -> u64 {
    let characters = (PREAMBLE.len() + servers * MOST_PURPOSE_CHARACTERS).min(MOST_INSTRUCTION_CHARACTERS);
    tokens::estimate(&json!(own_tools()).to_string()) + characters as u64 / 4
}

/// The names come first; the purposes share what room is left.
pub(super) fn instructions(upstreams: &[Arc<Upstream>]) -> String {
    let length = |text: &str| text.chars().count();
    let names: usize = upstreams.iter().map(|it| length(it.name()) + "\n: ".len()).sum();
    let room = (MOST_INSTRUCTION_CHARACTERS - PREAMBLE.len() - LAST_LINE.len()).saturating_sub(names);
    let share = (room / upstreams.len().max(1)).min(MOST_PURPOSE_CHARACTERS);
    let mut text = PREAMBLE.to_owned();
    for upstream in upstreams {
        let purpose =
            upstream.entry.description.clone().or_else(|| upstream.state().catalogue.map(|it| purpose(&it)));
        let purpose = purpose
            .filter(|it| share >= 8 && !it.is_empty())
            .map(|it| format!(": {}", shortened(&it, share)));
        let line = format!("\n{}{}", upstream.name(), purpose.unwrap_or_default());
        if length(&text) + length(&line) + LAST_LINE.len() > MOST_INSTRUCTION_CHARACTERS {
            return text + LAST_LINE;
        }
        text += &line;
    }
    text
}

/// The server's own first sentence about itself, and the names of its tools.
fn purpose(catalogue: &Catalogue) -> String {
    let described = catalogue.identity.as_ref().and_then(|it| it.description.as_deref());
    let prose = catalogue.instructions.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let sentence = described.or(prose).and_then(|it| it.split_inclusive(". ").next()).unwrap_or_default();
    let names: Vec<&str> = catalogue.tools.iter().map(|it| &*it.name).collect();
    format!("{sentence} {}", names.join(", ")).trim().to_owned()
}

fn object(value: Value) -> JsonObject {
    if let Value::Object(object) = value { object } else { JsonObject::new() }
}
