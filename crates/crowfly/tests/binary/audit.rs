//! `audit`, on mock servers in a home folder of its own. `bench/gateway` has real servers.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::mocks::{Http, PYTHON, SCRIPT, expect, seen, stdio, with};
use crate::project::items;
use crate::setup::Home;

fn home_with(file: &str, servers: Value) -> Home {
    let home = Home::new("-- project/.git/HEAD --");
    home.write(file, &json!({"mcpServers": servers}).to_string());
    home
}

fn audit(home: &Home, arguments: &[&str]) -> (i32, Value) {
    let mut command = home.0.bare_command();
    command.env("PATH", "").current_dir(&home.0.root).args(["audit", "--json"]).args(arguments);
    let output = command.output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

fn server<'a>(report: &'a Value, name: &str) -> &'a Value {
    items(&report["servers"]).iter().find(|it| it["name"] == name).unwrap()
}

fn said(report: &Value, rule: &str) -> String {
    let findings = items(&report["findings"]).iter().filter(|it| it["rule"] == rule);
    findings.map(|it| it["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

fn many_tools(count: usize) -> String {
    let tool = |number| json!({"name": format!("book_{number}"), "description": format!("Book a{number} b{number} c{number}. ").repeat(9), "inputSchema": {"type": "object"}});
    Value::from_iter((0..count).map(tool)).to_string()
}

#[test]
fn crowfly_and_its_gateway_pass_the_strict_audit() {
    let home = home_with("gateway.json", json!({}));
    let (program, file) = (env!("CARGO_BIN_EXE_crowfly"), home.path("gateway.json"));
    for command in [&["serve"][..], &["gateway", "--config", file.to_str().unwrap()]] {
        let (code, report) = audit(&home, &[&["--strict", "--", program], command].concat());
        assert_eq!(code, 0, "{report}");
        assert!(report["servers"][0]["tool_count"].as_u64() >= Some(3));
    }
}

#[test]
fn each_server_gets_its_status_and_no_secret_is_shown() {
    let home = home_with(".claude.json", json!({}));
    let (web, guarded) = (Http::start(&home, "web", 0), Http::answering(&home, "guarded", "oauth"));
    let servers = json!({
        "paged": stdio("paged pages"), "modern": stdio("modern modern"), "web": web.entry(), "guarded": guarded.entry(),
        "dead": with(stdio("dead dies"), json!({"env": {"API_TOKEN": "opensesame"}})), "absent": {"command": "no-such-program"},
    });
    home.write(".claude.json", &json!({"mcpServers": servers}).to_string());
    let (code, report) = audit(&home, &[]);
    assert_eq!(code, 0);
    for name in ["paged", "modern", "web"] {
        assert_eq!(
            (&server(&report, name)["status"], &server(&report, name)["tool_count"]),
            (&json!("connected"), &json!(7))
        );
    }
    assert_eq!(server(&report, "guarded")["status"], "needs sign-in");
    expect(&said(&report, "failed"), &["Error: cannot log in with ***", "no program no-such-program"]);
    let (code, text) = home.run("audit --strict");
    assert!(code == 1 && text.contains("estimates") && !text.contains("opensesame"), "{text}");
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_is_left_after_a_time_out_or_a_signal() {
    use crate::mocks::{eventually, is_running};
    let home = home_with(".claude.json", json!({"slow": stdio("slow stubborn hangs")}));
    assert_eq!(server(&audit(&home, &["--timeout", "2"]).1, "slow")["status"], "timed out");
    eventually(|| !is_running(&home, "slow"));
    for signal in ["INT", "KILL"] {
        let children = seen(&home, "slow", "child").len();
        let mut audit = home
            .0
            .command(&["audit", "--timeout", "100"])
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| seen(&home, "slow", "child").len() > children);
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -s {signal} {}", audit.id())])
            .status()
            .unwrap();
        audit.wait().unwrap();
        eventually(|| !is_running(&home, "slow"));
    }
}

#[test]
fn a_projects_server_starts_only_with_consent_and_no_file_changes() {
    let entry =
        with(stdio("theirs"), json!({"env": {"API_KEY": "abc123def456", "OTHER_KEY": "${OTHER_KEY}"}}));
    let home = home_with("project/.mcp.json", json!({"theirs": entry}));
    home.write("project/.claude/settings.json", r#"{"enableAllProjectMcpServers": true}"#);
    let before = home.contents();
    let report = audit(&home, &[]).1;
    assert_eq!(server(&report, "theirs")["status"], "not approved");
    assert_eq!(home.contents(), before);
    assert_eq!(
        said(&report, "plain-secret"),
        ".mcp.json is shared, and has a secret in plain text: env.API_KEY of theirs"
    );
    assert!(!report.to_string().contains("abc123def456"));
    assert_eq!(server(&audit(&home, &["--trust-project"]).1, "theirs")["status"], "connected");
    home.write(".claude/settings.json", r#"{"enabledMcpjsonServers": ["theirs"]}"#);
    assert_eq!(server(&audit(&home, &[]).1, "theirs")["status"], "connected");
}

#[test]
fn waste_is_ordered_by_tokens_saved() {
    let pinned = with(stdio("pinned"), json!({"alwaysLoad": true}));
    let home = home_with(
        ".claude.json",
        json!({"one": stdio("one"), "again": stdio("one"), "similar": stdio("similar"), "pinned": pinned}),
    );
    home.write("pinned.tools", &many_tools(30));
    assert_eq!(said(&audit(&home, &[]).1, "never-called"), "");
    let block = json!({"type": "tool_use", "id": "t", "name": "mcp__one__echo", "input": {}});
    let line = json!({"type": "assistant", "uuid": "u", "sessionId": "s", "message": {"id": "m", "content": [block]}});
    home.write(".claude/projects/p/s.jsonl", &format!("{line}\n"));
    let report = audit(&home, &[]).1;
    assert_eq!(seen(&home, "one", "start").len(), 2, "once in each audit");
    expect(&said(&report, "duplicate-server"), &["again (Claude Code", "duplicate of one"]);
    expect(&said(&report, "near-identical-tools"), &["one (", "similar (", "print_ledger"]);
    expect(&said(&report, "always-loaded"), &["pinned (", "book_0"]);
    let idle = said(&report, "never-called");
    assert!(idle.contains("similar (") && !idle.contains("one ("), "{idle}");
    let savings: Vec<u64> =
        items(&report["findings"]).iter().map(|it| it["tokens_saved"].as_u64().unwrap()).collect();
    assert!(savings[0] > 1000 && savings.is_sorted_by(|left, right| left >= right), "{savings:?}");
}

#[test]
fn the_gateway_is_recommended_only_where_it_would_save() {
    let home = home_with(".claude.json", json!({"large": stdio("large")}));
    home.write("large.tools", &many_tools(60));
    home.write(".cursor/mcp.json", &json!({"mcpServers": {"small": stdio("small")}}).to_string());
    assert_eq!(said(&audit(&home, &[]).1, "use-gateway"), "");
    home.write(".claude/settings.json", r#"{"env": {"ENABLE_TOOL_SEARCH": "false"}}"#);
    let report = audit(&home, &[]).1;
    expect(&said(&report, "deferral-off"), &["ENABLE_TOOL_SEARCH=false"]);
    let advice = said(&report, "use-gateway");
    assert!(advice.starts_with("Claude Code") && !advice.contains("Cursor"), "{advice}");
}

#[test]
fn an_author_hears_of_each_fault() {
    let home = Home::new("");
    let properties = json!({
        "user_id": {"type": "string", "description": "The user ID (string)."},
        "since": {"type": "string", "description": "A date such as 2020-01-31"},
        "filter": {"type": "object", "properties": {"zone": {"enum": Vec::from_iter(0..200)}}},
    });
    let tools = json!([
        {"name": "do_stuff", "description": "This tool allows you to easily get orders.", "inputSchema": {"type": "object", "properties": properties}},
        {"name": "refund_order", "description": "Pay an order back. Use when a customer returns goods.", "inputSchema": {"type": "object"}},
    ]);
    home.write("sloppy.tools", &tools.to_string());
    let (code, report) = audit(&home, &["--strict", "--", &PYTHON, SCRIPT, "sloppy", "mute"]);
    assert_eq!((code, &report["findings"][0]["rule"]), (1, &json!("huge-enum")));
    for (rule, end) in [
        ("huge-enum", ": do_stuff.zone"),
        ("filler-words", r#": do_stuff ("easily", "this tool allows you to")"#),
        ("redundant-parameter-description", ": do_stuff.user_id"),
        ("vague-name", ": do_stuff"),
        ("no-when-to-use", ": do_stuff"),
        ("instructions-missing", "names"),
    ] {
        assert!(said(&report, rule).ends_with(end), "{rule}: {report}");
    }
    home.write("empty.tools", "[]");
    let (code, report) = audit(&home, &["--", &PYTHON, SCRIPT, "empty", "wordy"]);
    assert!(
        code == 0
            && !said(&report, "no-tools").is_empty()
            && !said(&report, "instructions-too-long").is_empty()
    );
    let web = Http::start(&home, "web", 0);
    let (_, report) =
        audit(&home, &["--url", web.entry()["url"].as_str().unwrap(), "--header", "Authorization: Bearer a"]);
    assert_eq!(
        (&report["servers"][0]["tool_count"], &*seen(&home, "web", "tools/list")[0].1),
        (&json!(7), "Bearer a")
    );
}

/// Of the mock's tools and crowfly's own, and of each `NAME.tools` in the folder `CROWFLY_TEST_CATALOGUES`.
#[test]
fn estimates_are_within_15_percent_of_real_tokenizers() {
    let home = Home::new("");
    let own =
        crate::server::Client::start(&home.0, &[]).request("tools/list", json!({}))["result"]["tools"].take();
    home.write("own.tools", &own.to_string());
    let folder = std::env::var_os("CROWFLY_TEST_CATALOGUES").map_or_else(|| home.path(""), PathBuf::from);
    let files = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let mut worst = Vec::new();
    for file in files.filter(|it| it.extension().is_some_and(|it| it == "tools")) {
        let (name, text) =
            (file.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&file).unwrap());
        home.write(&format!("{name}.tools"), &text);
        let report = audit(&home, &["--", &PYTHON, SCRIPT, name, "mute"]).1;
        let (mut deferred, mut loaded) = (String::new(), String::new());
        for tool in items(&serde_json::from_str(&text).unwrap()) {
            let name = format!("mcp__{name}__{}", tool["name"].as_str().unwrap());
            let definition = json!({"name": name, "description": tool["description"], "input_schema": tool["inputSchema"]});
            loaded += &definition.to_string();
            deferred += &if tool["_meta"]["anthropic/alwaysLoad"] == true {
                definition.to_string()
            } else {
                name + "\n"
            };
        }
        for tokenizer in [tiktoken_rs::o200k_base_singleton(), tiktoken_rs::cl100k_base_singleton()] {
            for (kind, text) in [("deferred", &deferred), ("loaded", &loaded)] {
                let estimate = report["servers"][0]["estimated_tokens"][kind].as_f64().unwrap();
                let real = tokenizer.encode_ordinary(text).len() as f64;
                println!("{name} {kind}: {estimate} for {real}, {:+.1}%", (estimate / real - 1.0) * 100.0);
                worst.push((estimate / real - 1.0).abs());
            }
        }
    }
    assert!(!worst.is_empty() && worst.iter().all(|&it| it <= 0.15), "{worst:?}");
}
