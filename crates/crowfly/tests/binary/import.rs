//! `gateway import`: a copy works as the original did, or the original stays.

use serde_json::{Value, json};

use crate::mocks::{Http, PYTHON, SCRIPT, expect, stdio, with};
use crate::server::Client;
use crate::setup::Home;

const FILE: &str = ".config/crowfly/gateway.json";
const PROJECT: &str = "-- project/.git/HEAD --";

fn servers(home: &Home) -> Value {
    home.json(FILE)["mcpServers"].take()
}

fn greeting(text: &str) -> Value {
    with(stdio("books"), json!({"env": {"GREETING": text}}))
}

/// What the server `books` is greeted with, behind a gateway in `folder`.
fn greeted(home: &Home, folder: &str) -> String {
    let mut command = home.0.bare_command();
    command.arg("gateway").env("WORD", "later").current_dir(home.path(folder));
    let call = json!({"server": "books", "tool": "echo", "arguments": {"text": ""}});
    Client::connect(command).call("call_tool", call).unwrap()
}

#[test]
fn it_copies_what_can_move_and_changes_no_client() {
    let home = Home::new(&format!(
        "-- project/.cursor/mcp.json --\n{}\n{PROJECT}",
        json!({"mcpServers": {"theirs": {"command": "theirs"}}})
    ));
    expect(&home.run("gateway status").1, &["gateway import"]);
    let docs = Http::answering(&home, "docs", "200");
    let url = &docs.entry()["url"];
    home.write(
        ".codex/config.toml",
        &format!("[mcp_servers.docs]\nurl = {url}\nbearer_token_env_var = 'DOCS'\ndisabled_tools = ['drop']"),
    );
    let books = with(stdio("books"), json!({"env": {"API_KEY": "abc123def456", "B": "${env:B:-b}"}}));
    home.write(".cursor/mcp.json", &json!({"mcpServers": {"books": books}}).to_string());
    let before = home.contents();
    let (code, text) = home.run("gateway import --client cursor");
    expect(&text, &["--trust-project", "Remove books from", "\"gateway\": {"]);
    assert!(code == 0 && !text.contains("abc123def456"));
    let (_, text) = home.run_with("gateway import", &[("DOCS", "a-token")]);
    expect(&text, &["already there as books", "[mcp_servers.gateway]", "env_vars = [\"DOCS\"]"]);
    let after = home.contents();
    assert!(before.iter().all(|(path, text)| path.ends_with("docs.log") || after[path] == *text));
    let docs =
        json!({"type": "http", "url": url, "headers": {"Authorization": "Bearer ${DOCS}"}, "deny": ["drop"]});
    let books = with(books, json!({"env": {"API_KEY": "abc123def456", "B": "${B:-b}"}}));
    assert_eq!(servers(&home), json!({"books": books, "docs": docs}));
}

#[test]
fn a_disabled_twin_is_no_copy_and_a_dry_run_says_that_it_is_one() {
    let home = Home::new(PROJECT);
    home.write(".claude.json", &json!({"mcpServers": {"books": stdio("books")}}).to_string());
    home.write(
        FILE,
        &json!({"mcpServers": {"books": with(stdio("books"), json!({"disabled": true}))}}).to_string(),
    );
    let before = home.read(FILE);
    expect(
        &home.succeed("gateway import --dry-run"),
        &["copied as books-claude", "before you remove anything"],
    );
    assert_eq!(home.read(FILE), before);
}

#[test]
fn each_clients_variables_stay_variables() {
    let cases = [
        ("gemini", ".gemini/settings.json", "$WORD ${WORD} pa$sword", "later later pa$sword"),
        ("qwen", ".qwen/settings.json", "$WORD", "later"),
        ("copilot-cli", ".copilot/mcp-config.json", "$WORD", "later"),
        ("claude", ".claude.json", "$WORD ${WORD}", "$WORD later"),
        ("windsurf", ".codeium/windsurf/mcp_config.json", "${env:WORD}", "later"),
        ("cursor", ".cursor/mcp.json", "${workspaceFolderBasename} ${env:WORD}", "second later"),
    ];
    for (client, file, written, seen) in cases {
        let home = Home::new(&format!("{PROJECT}\n-- second/.git/HEAD --"));
        home.write(file, &json!({"mcpServers": {"books": greeting(written)}}).to_string());
        let (_, text) = home.run_with(&format!("gateway import {client}"), &[("WORD", "now")]);
        expect(&text, &["Remove books from"]);
        // Gemini CLI withholds variables that an entry does not name.
        assert!(client != "gemini" || text.contains(r#""env":{"WORD":"${WORD}"}"#), "{text}");
        assert_eq!(greeted(&home, "second"), seen);
    }
}

#[test]
fn the_home_folder_and_the_workspace_are_not_frozen() {
    let home = Home::new(&format!("{PROJECT}\n-- project/sub/a --"));
    let mut books = with(greeting("${userHome}${/}"), json!({"cwd": "sub"}));
    books["args"].as_array_mut().unwrap().extend([json!("~/data"), json!("${workspaceFolder}")]);
    home.write(".cursor/mcp.json", &json!({"mcpServers": {"books": books}}).to_string());
    expect(&home.succeed("gateway import"), &["Remove books from"]);
    let copy = servers(&home)["books"].take();
    assert!(copy["args"].to_string().ends_with(r#""${userHome}/data","${workspaceFolder}"]"#), "{copy}");
    assert_eq!(copy["cwd"], "${workspaceFolder}/sub");
    assert_eq!(greeted(&home, "project"), home.path("").to_str().unwrap());
}

#[test]
fn no_original_is_to_be_removed_unless_its_copy_answers() {
    let home = Home::new(PROJECT);
    let (guarded, events) =
        (Http::answering(&home, "guarded", "oauth"), Http::answering(&home, "events", "405"));
    let originals = json!({
        "guarded": guarded.entry(), "events": events.entry(), "dead": stdio("dead dies"), "unset": greeting("$TOKEN"),
    });
    home.write(".gemini/settings.json", &json!({"mcpServers": originals}).to_string());
    home.write(".codex/config.toml", "[mcp_servers.script]\ncommand = 'sh'\nargs = ['-c', 'run ${OWN}']");
    let own = json!({"command": "node", "args": ["${workspaceFolder}/server.js"]});
    home.write(
        "project/.vscode/mcp.json",
        &json!({"servers": {"own": own, "asked": greeting("${input:key}")}}).to_string(),
    );
    let text = home.succeed("gateway import --trust-project");
    let outcomes = [
        ("guarded", "run crowfly gateway login guarded"),
        ("events", "left with the client, because it does not speak Streamable HTTP"),
        ("dead", "the copy does not answer: it exited"),
        ("unset", "TOKEN is not set"),
        ("script", "left with the client, because the client passes its ${…} on as text"),
        ("own", "left with the client, because it is this project's"),
        ("asked", "left with the client, because the client supplies"),
    ];
    for (name, outcome) in outcomes {
        expect(text.lines().find(|it| it.starts_with(name)).unwrap(), &[outcome]);
    }
    assert!(!text.contains("Remove"), "{text}");
    assert_eq!(Vec::from_iter(servers(&home).as_object().unwrap().keys()), ["guarded", "dead", "unset"]);
}

#[test]
fn each_clients_denials_are_carried_over_and_its_confirmations_keep_the_server() {
    let books = stdio("books");
    let listed = json!({"type": "local", "command": [*PYTHON, SCRIPT, "books"]});
    let usual = json!({"mcpServers": {"books": books}});
    let zed = if cfg!(windows) { "AppData/Roaming/Zed/settings.json" } else { ".config/zed/settings.json" };
    let claude = |list: &str, rule| {
        let settings = json!({"permissions": {list: [rule, "Bash(rm:*)", "mcp__other__echo"]}});
        format!("-- .claude.json --\n{usual}\n-- project/.claude/settings.json --\n{settings}")
    };
    let one = |path, more| format!("-- {path} --\n{}", with(usual.clone(), more));
    let opencode = |permission| {
        format!(
            "-- .config/opencode/opencode.json --\n{}",
            json!({"mcp": {"books": listed}, "permission": permission})
        )
    };
    let policy = |rule| {
        format!(
            "{}\n-- .gemini/policies/a.toml --\n[[rule]]\nmcpName = 'books'\n{rule}",
            one(".gemini/settings.json", json!({}))
        )
    };
    let in_zed = |verdict| {
        let agent = json!({"tool_permissions": {"tools": {"mcp:books:crash": {"default": verdict}}}});
        format!("-- {zed} --\n{}", json!({"context_servers": {"books": books}, "agent": agent}))
    };
    let denying = [
        claude("deny", "mcp__books__crash"),
        claude("deny", "mcp__*__crash"),
        one(".gemini/settings.json", json!({"tools": {"exclude": ["crash", "run_shell_command"]}})),
        policy("toolName = ['crash']\ndecision = 'deny'"),
        one(".qwen/settings.json", json!({"permissions": {"deny": ["mcp__books__crash"]}})),
        opencode(json!({"*": "ask", "books_crash": "deny"})),
        in_zed("deny"),
        one(".cursor/mcp.json", json!({}))
            + "\n-- .cursor/cli-config.json --\n{\"permissions\": {\"deny\": [\"Mcp(books:crash)\"]}}",
        one(
            ".kiro/settings/mcp.json",
            json!({"mcpServers": {"books": with(books.clone(), json!({"disabledTools": ["crash"]}))}}),
        ),
    ];
    for fixture in denying {
        let home = Home::new(&format!("{fixture}\n{PROJECT}"));
        expect(&home.succeed("gateway import"), &["Remove books"]);
        assert_eq!(servers(&home)["books"]["deny"], json!(["crash"]), "{fixture}");
    }
    let keeping = [
        (claude("deny", "mcp__books"), "denies all its tools"),
        (claude("ask", "mcp__books__crash"), "the rule for mcp__books__crash"),
        (claude("deny", "x") + " broken", "its rules are not known"),
        (policy("toolName = 'crash'\nargsPattern = 'x'\ndecision = 'deny'"), "the rule for mcp_books_crash"),
        (opencode(json!({"books_*": "ask"})), "the rule for books_*"),
        (in_zed("confirm"), "the rule for mcp:books:crash"),
    ];
    for (fixture, why) in keeping {
        let home = Home::new(&format!("{fixture}\n{PROJECT}"));
        expect(&home.succeed("gateway import"), &["left with the client", why, "was not changed"]);
    }
}
