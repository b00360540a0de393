//! A server that its client has started outside the project. `tests/clients` has the official clients' roots.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::mocks::eventually;
use crate::server::Client;
use crate::setup::Home;

const PROJECTS: &str = "-- a b/.git/HEAD --\n-- a b/src/first.py --\ndef total(): ...
-- code/other/go.mod --\nmodule other\n-- code/other/second.py --\ndef total(): ...\ndef only(): ...";

fn serve_in(home: &Home, folder: &str) -> Command {
    let mut command = home.0.bare_command();
    command.arg("serve").current_dir(home.path(folder));
    command
}

fn total(client: &mut Client, root: Option<&Path>) -> Result<String, String> {
    client.call("query_symbol", json!({"symbol": "total", "root": root}))
}

fn listing(home: &Home, folders: &[&str]) -> Value {
    let root = |it: &&str| json!({"uri": url::Url::from_file_path(home.path(it)).unwrap().as_str()});
    json!({"roots": Vec::from_iter(folders.iter().map(root))})
}

fn answer_roots(client: &mut Client, roots: Value) {
    let request = client.next_reply();
    assert_eq!(request["method"], "roots/list");
    client.send(json!({"jsonrpc": "2.0", "id": request["id"], "result": roots}));
}

#[test]
fn the_clients_variable_names_the_project_unless_it_was_not_expanded() {
    let home = Home::new(PROJECTS);
    let cases =
        [("", home.path("a b/src")), ("code/other", "~/a b".into()), ("a b", "${workspaceFolder}".into())];
    for (folder, value) in cases {
        let mut command = serve_in(&home, folder);
        command.env("CROWFLY_WORKSPACE", value);
        assert!(total(&mut Client::connect(command), None).unwrap().contains("src/first.py:1"));
    }
}

#[test]
fn a_legacy_clients_roots_name_the_project_and_may_change() {
    let home = Home::new(PROJECTS);
    for folder in ["", "code/other"] {
        let mut client =
            Client::connect_with(serve_in(&home, folder), json!({"roots": {"listChanged": true}}));
        answer_roots(&mut client, listing(&home, &["a b"]));
        assert!(total(&mut client, None).unwrap().contains("src/first.py:1"));
        assert!(total(&mut client, Some(&home.path("code/other"))).unwrap_err().contains("is not served"));

        client.send(json!({"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}));
        answer_roots(&mut client, json!({"roots": [{"uri": home.path("code/other")}]}));
        assert!(total(&mut client, None).unwrap().contains("second.py:1"));
    }
}

#[test]
fn a_modern_client_is_asked_in_the_call_and_its_folders_form_one_graph() {
    let home = Home::new(PROJECTS);
    let mut client = Client::unintroduced(serve_in(&home, ""));
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
    });
    let mut call = json!({"name": "query_symbol", "arguments": {"symbol": "total,only"}, "_meta": meta});
    let result = client.request("tools/call", call.clone())["result"].take();
    assert_eq!(result["resultType"], "input_required");
    let (key, question) = result["inputRequests"].as_object().unwrap().iter().next().unwrap();
    assert_eq!(question["method"], "roots/list");
    call["inputResponses"] = json!({key: listing(&home, &["a b", "code/other", "gone"])});
    let text = client.request("tools/call", call)["result"]["content"][0]["text"].to_string();
    assert!(text.contains("src/first.py:1") && text.contains("second.py:2"), "{text}");
}

#[test]
fn a_client_in_a_project_keeps_it_if_it_lists_more_or_until_it_answers() {
    let home = Home::new(PROJECTS);
    let start = || Client::connect_with(serve_in(&home, "a b/src"), json!({"roots": {}}));
    let mut client = start();
    answer_roots(&mut client, listing(&home, &["code", "a b/src"]));
    assert!(!total(&mut client, None).unwrap().contains("second.py"));
    assert!(total(&mut client, Some(&home.path("code/other"))).unwrap().contains("second.py:1"));

    let mut silent = start();
    let request = silent.next_reply();
    assert!(total(&mut silent, None).unwrap().contains("src/first.py:1"));
    silent.send(json!({"jsonrpc": "2.0", "id": request["id"], "result": listing(&home, &["code/other"])}));
    eventually(|| total(&mut silent, None).unwrap().contains("second.py:1"));
}

#[test]
fn where_nothing_names_the_project_each_call_does() {
    let home = Home::new(PROJECTS);
    let mut client = Client::connect(serve_in(&home, ""));
    assert!(total(&mut client, Some(&home.path("a b/src"))).unwrap().contains("src/first.py:1"));
    assert!(total(&mut client, Some(&home.path("code/other"))).unwrap().contains("second.py:1"));
    assert!(total(&mut client, None).unwrap_err().contains("absolute path as root"));
    assert!(total(&mut client, Some(&home.path(""))).unwrap_err().contains("is not in a project"));
}

#[test]
fn with_any_root_an_answer_says_which_project_it_has_assumed() {
    let home = Home::new(PROJECTS);
    let mut command = serve_in(&home, "code/other");
    command.arg("--any-root");
    let mut client = Client::connect(command);
    let assumed = total(&mut client, None).unwrap();
    assert!(assumed.lines().next().unwrap().ends_with("other. For another project, give its path as root."));
    assert!(
        total(&mut client, Some(&home.path("a b"))).unwrap().starts_with("function total  src/first.py:1")
    );
}
