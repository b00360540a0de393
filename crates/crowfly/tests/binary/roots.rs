//! What the servers behind the gateway learn of where its client works.

use std::path::MAIN_SEPARATOR;

use serde_json::{Value, json};

use crate::gateway::{FILE, Gateway};
use crate::mocks::{eventually, expect, seen, stdio, with};
use crate::server::Client;
use crate::setup::Home;

const FOLDERS: &str = "-- project/.git/HEAD --\n-- project/src/a --\n-- one/a --\n-- two/a --\n-- data/a --";

/// A client of either generation, whose one root is a folder in the home folder.
struct Rooted {
    client: Client,
    is_modern: bool,
    root: String,
}

impl Rooted {
    fn start(home: &Home, servers: &Value, is_modern: bool) -> Self {
        home.write(FILE, &json!({"mcpServers": servers}).to_string());
        let mut rooted = Self {
            client: Client::unintroduced(home.0.command(&["gateway"])),
            is_modern,
            root: uri(home, "one"),
        };
        if !is_modern {
            let capabilities = json!({"roots": {"listChanged": true}});
            let hello = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
            rooted.request("initialize", hello);
            rooted.client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        }
        rooted.request("tools/list", json!({}));
        rooted
    }

    fn request(&mut self, method: &str, mut parameters: Value) -> Value {
        let roots = json!({"roots": [{"uri": self.root}]});
        if self.is_modern {
            parameters["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
            });
        }
        let mut reply = self.client.request(method, parameters.clone());
        while reply["method"] == "roots/list" {
            self.client.send(json!({"jsonrpc": "2.0", "id": reply["id"], "result": roots}));
            reply = self.client.next_reply();
        }
        if let Some(questions) = reply["result"]["inputRequests"].as_object() {
            parameters["inputResponses"] = questions.keys().map(|key| (key, roots.clone())).collect();
            parameters["requestState"] = reply["result"]["requestState"].clone();
            reply = self.client.request(method, parameters);
        }
        reply["result"].take()
    }

    fn move_to(&mut self, root: String) {
        self.root = root;
        if !self.is_modern {
            self.client.send(json!({"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}));
        }
    }

    fn echo(&mut self, server: &str) -> String {
        let arguments = json!({"server": server, "tool": "echo", "text": ""});
        let result = self.request("tools/call", json!({"name": "call_tool", "arguments": arguments}));
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }
}

fn folder(home: &Home, name: &str) -> String {
    dunce::canonicalize(home.path(name)).unwrap().to_str().unwrap().to_owned()
}

fn uri(home: &Home, name: &str) -> String {
    format!("file:///{}", folder(home, name).replace('\\', "/").trim_start_matches('/').replace(' ', "%20"))
}

/// What a mock with the trait `roots` answers if it has these.
fn listed(home: &Home, names: &[&str]) -> String {
    json!(Vec::from_iter(names.iter().map(|it| uri(home, it)))).to_string().replace("\",\"", "\", \"")
}

fn naming_a_folder(home: &Home, words: &str) -> Value {
    let mut entry = stdio(words);
    entry["args"].as_array_mut().unwrap().push(folder(home, "data").into());
    entry
}

#[test]
fn a_clients_roots_and_their_changes_reach_servers_of_either_generation() {
    for is_modern in [false, true] {
        let home = Home::new(FOLDERS);
        let servers = json!({
            "old": stdio("old roots"),
            "new": stdio("new roots modern"),
            "deaf": stdio("deaf roots deaf"),
            "own": naming_a_folder(&home, "own roots"),
            "bare": with(naming_a_folder(&home, "bare roots"), json!({"roots": true})),
            "kept": with(stdio("kept roots"), json!({"roots": false})),
        });
        let mut client = Rooted::start(&home, &servers, is_modern);
        if is_modern {
            // It has been told the project, and would not ask again.
            eventually(|| {
                seen(&home, "deaf", "reply").len() == 1 && seen(&home, "deaf", "tools/list").len() == 1
            });
        }
        assert_eq!(client.echo("deaf"), listed(&home, &["one"]));
        for root in ["one", "two"] {
            client.move_to(uri(&home, root));
            for server in ["old", "new", "bare"] {
                assert_eq!(client.echo(server), listed(&home, &[root]), "{server}, modern: {is_modern}");
            }
            assert_eq!(client.echo("own"), listed(&home, &[root, "data"]));
        }
        assert_eq!(client.echo("kept"), "null");
    }
}

#[test]
fn without_roots_servers_get_the_project_but_never_the_home_folder() {
    let home = Home::new(FOLDERS);
    let placed = with(stdio("placed"), json!({"cwd": "${workspaceFolder}"}));
    let servers = json!({"old": stdio("old roots"), "new": stdio("new roots modern"), "own": naming_a_folder(&home, "own roots"), "placed": placed});
    let mut gateway = Gateway::start(&home, servers, &[]);
    assert_eq!(gateway.call("new", "echo").unwrap(), listed(&home, &["project"]));
    assert_eq!(gateway.call("own", "echo").unwrap(), listed(&home, &["data"]));
    for (working_folder, roots) in [("project/src", &["project"][..]), ("one", &["one"]), ("", &[])] {
        let mut command = home.0.bare_command();
        command.arg("gateway").current_dir(home.path(working_folder));
        let mut gateway = Gateway(Client::connect(command));
        assert_eq!(gateway.call("old", "echo").unwrap(), listed(&home, roots));
        if roots.is_empty() {
            expect(
                &gateway.call("placed", "echo").unwrap_err(),
                &["${workspaceFolder} has no value", "--root"],
            );
        }
    }
}

#[test]
fn the_workspace_is_the_first_root_when_a_server_starts() {
    for is_modern in [false, true] {
        let home = Home::new(FOLDERS);
        let greeting = "${workspaceFolder} ${workspaceFolderBasename} ${userHome}${pathSeparator}";
        let servers = json!({"books": with(stdio("books"), json!({"env": {"GREETING": greeting}}))});
        let mut client = Rooted::start(&home, &servers, is_modern);
        for root in ["one", "two"] {
            client.move_to(uri(&home, root));
            let text = client.echo("books");
            let user_home = text.strip_prefix(&format!("{} {root} ", folder(&home, root))).expect(&text);
            assert!(
                user_home.ends_with(MAIN_SEPARATOR) && folder(&home, user_home) == folder(&home, ""),
                "{text}"
            );
        }
        let starts = seen(&home, "books", "start").len();
        assert_eq!(Gateway::start(&home, servers, &[]).search("print_ledger"), ["books.print_ledger"]);
        assert_eq!(seen(&home, "books", "start").len(), starts);
    }
}
