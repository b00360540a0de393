//! What a tool call is for, whichever client made it.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{text, texts};
use crate::config::items;
use crate::{SERVER_NAME, TOOL_NAMES, shell, table};

const MOST_DETAIL_CHARACTERS: usize = 100;

/// What a call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Search,
    Read,
    Edit,
    Run,
    Graph,
    /// Subagents, plans, the web and other MCP servers.
    Other,
}

/// One use of a tool.
pub(crate) struct Call {
    /// An MCP tool is `mcp__SERVER__TOOL`.
    pub(crate) tool: String,
    pub(crate) kind: Kind,
    /// The start of its command, path or query.
    pub(crate) detail: String,
    pub(crate) files_read: Vec<PathBuf>,
    /// The identifiers that it asks the graph about, or searches for.
    pub(crate) names: Vec<String>,
}

impl Kind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Search, Self::Read, Self::Edit, Self::Run, Self::Graph, Self::Other];

    pub(crate) fn name(self) -> &'static str {
        ["search", "read", "edit", "run", "graph", "other"][self as usize]
    }
}

impl Call {
    /// A call of `tool` by an agent that works in `folder`.
    pub(super) fn new(tool: &str, input: &Value, folder: &str) -> Self {
        let first = |keys: &[&str]| keys.iter().find_map(|&key| input[key].as_str()).unwrap_or_default();
        let path = first(&["file_path", "notebook_path", "path"]);
        let subject = first(&["symbol", "pattern", "query", "url", "description", "skill"]);
        let mut detail = if subject.is_empty() { path } else { subject }.to_owned();
        let (mut files, mut names) = (Vec::new(), Vec::new());
        let kind = match tool {
            "Bash" | "PowerShell" | "exec_command" | "shell" | "shell_command" => {
                detail = command_line(input.get("cmd").unwrap_or(&input["command"]));
                let purpose = shell::purpose(&detail);
                files = purpose.files;
                names = match purpose.kind {
                    Kind::Graph => asked_names(&purpose.question),
                    _ => shell::searched_identifiers(&detail),
                };
                purpose.kind
            }
            "Grep" | "grep_files" => {
                names = shell::identifiers(subject);
                Kind::Search
            }
            "Glob" | "LS" | "list_dir" => Kind::Search,
            "Read" | "NotebookRead" | "read_file" | "view_image" => {
                files.extend((!path.is_empty()).then(|| path.to_owned()));
                Kind::Read
            }
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "apply_patch" => Kind::Edit,
            "BashOutput" | "write_stdin" => Kind::Run,
            _ if is_graph(tool) => {
                let asked = ["symbol", "to", "query"].iter().flat_map(|&key| texts(&input[key]));
                names = asked.flat_map(asked_names).collect();
                Kind::Graph
            }
            _ => Kind::Other,
        };
        let folder = Path::new(folder).join(text(&input["workdir"]));
        Self {
            tool: tool.to_owned(),
            kind,
            detail: table::shortened(&detail, MOST_DETAIL_CHARACTERS),
            files_read: files.iter().map(|file| tidy(&folder.join(file))).collect(),
            names,
        }
    }
}

pub(super) fn server_and_tool(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.split_once("__")
}

/// The user may have registered crowfly under any name. Other servers have a `rename_symbol` too, so that
/// tool is known by its server alone.
fn is_graph(name: &str) -> bool {
    server_and_tool(name).is_some_and(|(server, tool)| {
        server.replace('_', "-").ends_with(SERVER_NAME)
            || server.ends_with("crowfly")
            || TOOL_NAMES.iter().any(|it| tool.ends_with(it))
    })
}

/// A command is a line, or a list of words.
fn command_line(command: &Value) -> String {
    let words: Vec<String> = items(command).iter().map(|word| text(word).to_owned()).collect();
    match command.as_str().or(shell::script_of(&words)) {
        Some(line) => line.to_owned(),
        None => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
    }
}

/// The last name of each selector or word: `amount` of `src/a.py:Order.amount`.
fn asked_names(question: &str) -> Vec<String> {
    let selectors = question.split([',', ' ']).filter_map(|it| it.rsplit([':', '#']).next());
    selectors.flat_map(shell::identifiers).collect()
}

/// The path without `.` and `..`. The file may be gone, or on another machine.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|&it| it != Component::CurDir) {
        if part != Component::ParentDir || !tidy.pop() {
            tidy.push(part);
        }
    }
    tidy
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_rename_is_a_graph_call_only_on_our_server() {
        let input = json!({"symbol": "Order.amount", "to": "price", "write": true});
        let call = |server| Call::new(&format!("mcp__{server}__rename_symbol"), &input, "/shop");
        let kinds = ["code-graph", "plugin_crowfly_code-graph", "crowfly", "editor"].map(|it| call(it).kind);
        assert_eq!(kinds, [Kind::Graph, Kind::Graph, Kind::Graph, Kind::Other]);
        assert_eq!(call("code-graph").names, ["amount", "price"]);
    }
}
