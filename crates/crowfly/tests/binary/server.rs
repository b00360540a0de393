//! The MCP server, spoken to line by line. `tests/clients` has the official clients.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, items};

const FIXTURE: &str = "-- a.ts --\nfunction inner() {}\nfunction outer() {\n  inner();\n}\nouter();";

/// The server ends when this is dropped, which closes its input.
pub(crate) struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    pub(crate) greeting: Value,
    pub(crate) notices: Vec<Value>,
}

impl Client {
    pub(crate) fn start(project: &Project, options: &[&str]) -> Self {
        Self::connect(project.command(&[&["serve"], options].concat()))
    }

    pub(crate) fn connect(command: Command) -> Self {
        Self::connect_with(command, json!({}))
    }

    /// Without a handshake, as the modern protocol has none.
    pub(crate) fn unintroduced(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { server, output, greeting: Value::Null, notices: Vec::new() }
    }

    pub(crate) fn connect_with(command: Command, capabilities: Value) -> Self {
        let mut client = Self::unintroduced(command);
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
        client.greeting = client.request("initialize", hello)["result"].take();
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    /// The text of the result, as an error if the server marked it so.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.request(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": 1}}),
        )["result"]
            .take();
        assert!(result.get("structuredContent").is_none());
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub(crate) fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": parameters}));
        self.next_reply()
    }

    pub(crate) fn next_reply(&mut self) -> Value {
        loop {
            let mut line = String::new();
            self.output.read_line(&mut line).unwrap();
            let message: Value = serde_json::from_str(&line).unwrap();
            if message.get("id").is_some() {
                return message;
            }
            self.notices.push(message);
        }
    }

    #[cfg(unix)]
    pub(crate) fn id(&self) -> u32 {
        self.server.id()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Returns once the server is gone, although its input is still open.
    #[cfg(unix)]
    pub(crate) fn wait_for_end_of_output(&mut self) {
        assert_eq!(self.output.read_line(&mut String::new()).unwrap(), 0);
    }

    pub(crate) fn send(&mut self, message: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

#[test]
fn the_server_costs_little_context() {
    let project = Project::new(FIXTURE);
    let mut client = Client::start(&project, &[]);
    let list = client.request("tools/list", json!({}))["result"].take();
    let tools = items(&list["tools"]);
    assert!(tools.len() == 5 && list.to_string().len() <= 4200, "{} bytes", list.to_string().len());
    assert!(
        tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == (tool["name"] != "rename_symbol"))
    );
    let instructions = client.greeting["instructions"].as_str().unwrap();
    assert!(instructions.len() <= 1200 && instructions.find("\n\n").unwrap() <= 250);

    let loaded = tools.iter().filter(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true);
    assert_eq!(Vec::from_iter(loaded.map(|tool| &tool["name"])), ["query_symbol", "explore_code"]);
    let deferred = Client::start(&project, &["--deferred"]).request("tools/list", json!({}));
    assert!(!deferred.to_string().contains("alwaysLoad"));
}

#[test]
fn tools_print_what_commands_print_however_arguments_are_sent() {
    let project = Project::new(FIXTURE);
    let mut client = Client::start(&project, &[]);
    let symbol = project.text(&["symbol", "inner", "--role", "call"]);
    for arguments in [
        json!({"symbol": "inner()", "role": "Calls", "path": ""}),
        json!({"name": ["inner"], "role": "call", "offset": null}),
    ] {
        assert_eq!(client.call("query_symbol", arguments).unwrap(), symbol);
    }
    let callers = project.text(&["callers", "inner", "--depth", "2"]);
    let by_place =
        json!({"file": project.root.join("a.ts"), "line": "1", "depth": 2.0, "root": project.root});
    assert_eq!(client.call("graph_callers", by_place).unwrap(), callers);
    let flow = project.text(&["callers", "inner", "--flow"]);
    assert_eq!(client.call("graph_callers", json!({"symbol": "inner", "flow": true})).unwrap(), flow);
}

#[test]
fn only_a_call_that_cannot_be_answered_is_an_error() {
    let project = Project::new(FIXTURE);
    let mut client = Client::start(&project, &[]);
    assert!(client.call("query_symbol", json!({"symbol": "iner"})).unwrap().contains("Did you mean: inner"));
    for (arguments, remedy) in [
        (json!({}), "Give a name"),
        (json!({"symbol": "inner", "role": "use"}), "call, read, write"),
        (json!({"symbol": "inner", "offset": -1}), "whole number"),
        (json!({"symbol": "inner", "root": ".."}), "is not served"),
    ] {
        assert!(client.call("query_symbol", arguments).unwrap_err().contains(remedy), "{remedy}");
    }
    assert_eq!(client.request("tools/call", json!({"name": "grep"}))["error"]["code"], -32602);
}

#[test]
fn another_served_root_has_its_own_answers() {
    let (project, other) = (Project::new(FIXTURE), Project::new("-- b.ts --\nfunction inner() {}"));
    let mut client = Client::start(&project, &["--root", other.root.to_str().unwrap()]);
    assert!(
        client
            .call("query_symbol", json!({"symbol": "inner", "root": other.root}))
            .unwrap()
            .contains("b.ts:1")
    );
    assert!(client.call("query_symbol", json!({"symbol": "inner"})).unwrap().contains("a.ts:1"));
}

#[test]
fn calls_are_logged_and_the_end_of_input_ends_the_server() {
    let project = Project::new(FIXTURE);
    let mut command = project.command(&["serve"]);
    command.env("CROWFLY_LOG", "1").stderr(Stdio::piped());
    let mut client = Client::connect(command);
    let answer = client.call("query_symbol", json!({"symbol": "inner"})).unwrap();
    let output = client.server.wait_with_output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success());
    assert!(log.starts_with(r#"crowfly: query_symbol {"symbol":"inner"} "#), "{log}");
    assert!(log.ends_with(&format!(" ms, {} bytes\n", answer.len())), "{log}");
}
