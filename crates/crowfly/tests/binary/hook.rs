//! `crowfly hook`, as Claude Code runs it.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::project::Project;

const FIXTURE: &str = "-- pyproject.toml --
-- src/order.py --
class Order:
    amount: int
def due(order: Order, other):
    amount = order.amount + other.amount  # the amount
    return amount";

/// The context that the hook adds. It must succeed, and print no error.
fn hook(project: &Project, arguments: &[&str], input: &str) -> Option<String> {
    let mut command = project.bare_command();
    command.arg("hook").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let reply: Value = serde_json::from_slice(Some(&output.stdout).filter(|it| !it.is_empty())?).unwrap();
    Some(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned())
}

fn after(project: &Project, session: &str, tool: &str, input: Value) -> Option<String> {
    let folder = project.root.join("src");
    let event = json!({"hook_event_name": "PostToolUse", "session_id": session, "cwd": folder, "tool_name": tool, "tool_input": input});
    hook(project, &[], &event.to_string())
}

#[test]
fn a_search_for_a_symbol_gets_one_hint_in_each_conversation() {
    let project = Project::new(FIXTURE);
    let grep = |session, command: &str| after(&project, session, "Bash", json!({"command": command}));
    assert_eq!(grep("one", "grep -rn amount ."), None, "there is no index yet");
    project.text(&["index"]);
    let hint = grep("one", "grep -rn amount .").unwrap();
    assert_eq!(
        hint,
        "code-graph: amount is defined as Order.amount src/order.py:2 (1 use). Of 6 whole-word hits: 1 proven use, 1 possible, \
         1 definition. query_symbol(symbol=\"Order.amount\") lists them."
    );
    assert_eq!(grep("one", "rg -w amount"), None);
    assert_eq!(after(&project, "two", "Grep", json!({"pattern": "\\bamount\\b"})), Some(hint));
    for command in ["grep nothing src", "grep 'the amount' src", "ls due"] {
        assert_eq!(grep("three", command), None);
    }
}

#[test]
fn a_subagent_is_told_and_nothing_else_is_ever_an_error() {
    let project = Project::new("");
    assert!(hook(&project, &[], r#"{"hook_event_name": "SubagentStart"}"#).unwrap().contains("query_symbol"));
    for input in
        ["", "not json", "[]", r#"{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": 1}"#]
    {
        assert_eq!(hook(&project, &["--unknown", "x"], input), None);
    }
}
