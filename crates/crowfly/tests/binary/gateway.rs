//! The gateway, in front of mock servers. `bench/gateway` has real servers, and `tests/clients` a real client.

use std::fs;

use serde_json::{Value, json};

use crate::mocks::{Http, eventually, expect, seen, stdio, with};
use crate::project::items;
use crate::server::Client;
use crate::setup::Home;

pub(crate) const FILE: &str = ".config/crowfly/gateway.json";
const DELAY: f64 = 0.04;

pub(crate) struct Gateway(pub(crate) Client);

impl Gateway {
    pub(crate) fn start(home: &Home, servers: Value, options: &[&str]) -> Self {
        home.write(FILE, &format!("\u{feff}// Mine\r\n{}", json!({"mcpServers": servers})));
        let mut command =
            home.0.command(&[&["gateway", "--retry-delay", &DELAY.to_string()], options].concat());
        command.env("WORD", "hello");
        Self(Client::connect(command))
    }

    pub(crate) fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.0.request(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": "mine"}}),
        )["result"]
            .take()
    }

    pub(crate) fn call(&mut self, server: &str, tool: &str) -> Result<String, String> {
        self.0.call("call_tool", json!({"server": server, "tool": tool, "arguments": {"text": "hi"}}))
    }

    pub(crate) fn search(&mut self, query: &str) -> Vec<String> {
        let found = serde_json::from_str(&self.0.call("search_tools", json!({"query": query})).unwrap())
            .unwrap_or(json!([]));
        let name =
            |it: &Value| format!("{}.{}", it["server"].as_str().unwrap(), it["name"].as_str().unwrap());
        items(&found).iter().inspect(|it| assert!(it["inputSchema"].is_object())).map(name).collect()
    }

    fn tools(&mut self) -> Vec<String> {
        let list = self.0.request("tools/list", json!({}));
        items(&list["result"]["tools"]).iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
    }
}

fn status(home: &Home, name: &str) -> Value {
    let status = home.0.json(&["gateway", "status"]);
    items(&status["servers"]).iter().find(|it| it["name"] == name).unwrap().clone()
}

/// Each wait between these handshakes is at least as long as the rule says.
fn assert_doubling(times: &[(f64, String)], first: f64) {
    for (retry, pair) in times.windows(2).enumerate() {
        assert!(pair[1].0 - pair[0].0 >= first * f64::from(1 << retry), "{times:?}");
    }
}

#[test]
fn a_cached_server_is_searched_without_starting_and_starts_on_its_first_call() {
    let home = Home::new("");
    let books = with(stdio("books pages"), json!({"env": {"GREETING": "${WORD} ${UNSET:-dear} "}}));
    let servers = json!({"books": books, "twin": books, "slow": stdio("slow hangs"), "broken": {"command": "${UNSET}"}});
    let mut gateway = Gateway::start(&home, servers.clone(), &[]);
    assert_eq!(gateway.tools(), ["search_tools", "call_tool", "read_result"]);
    assert_eq!(gateway.call("twin", "echo").unwrap(), "hello dear hi");
    expect(&gateway.call("broken", "echo").unwrap_err(), &["UNSET is not set"]);
    eventually(|| {
        ["books", "slow", "broken"].map(|it| status(&home, it)["status"].take())
            == ["connected", "pending", "failed"]
    });
    drop(gateway);

    let mut gateway = Gateway::start(&home, json!({"books": books, "twin": books}), &[]);
    expect(gateway.0.greeting["instructions"].as_str().unwrap(), &["books: Keeps the books of books."]);
    assert_eq!(gateway.search("show me a picture")[0], "books.draw_chart");
    assert_eq!(gateway.search("print_ledger"), ["books.print_ledger"]);
    assert_eq!(gateway.search("select:mcp__books__echo,crash"), ["books.echo", "books.crash"]);
    eventually(|| status(&home, "books")["status"] == "idle");
    assert_eq!(seen(&home, "books", "start").len(), 1);
    gateway.call("books", "echo").unwrap();
    assert_eq!(seen(&home, "books", "start").len(), 2);
}

#[test]
fn a_modern_server_is_subscribed_to_for_changes_of_its_tools() {
    let home = Home::new("");
    let mut gateway = Gateway::start(&home, json!({"books": stdio("books modern grows")}), &[]);
    eventually(|| seen(&home, "books", "subscriptions/listen").len() == 1);
    gateway.0.call("call_tool", json!({"tool": "echo", "text": "shred_files"})).unwrap();
    eventually(|| gateway.search("shred_files") == ["books.shred_files"]);
}

#[test]
fn the_instructions_name_every_server_within_their_limit() {
    let entry = |number| {
        (
            format!("server{number}"),
            json!({"command": format!("absent{number}"), "description": "é long ".repeat(99)}),
        )
    };
    let gateway = Gateway::start(&Home::new(""), Value::Object((0..60).map(entry).collect()), &[]);
    let text = gateway.0.greeting["instructions"].as_str().unwrap();
    assert!(text.chars().count() <= 2000 && text.contains("server59: é long"), "{text}");
}

#[test]
fn tools_are_listed_allowed_and_denied_by_name() {
    let home = Home::new("");
    let one = with(stdio("one"), json!({"alwaysLoad": true, "allow": ["echo", "*_c*"], "deny": ["draw_*"]}));
    let two = with(stdio("two"), json!({"alwaysLoad": ["echo", "reject"], "deny": ["crash"]}));
    let mut gateway = Gateway::start(&home, json!({"one": one, "two": two}), &[]);
    assert_eq!(gateway.call("one", "echo").and(gateway.call("two", "echo")).unwrap(), "hi");
    assert_eq!(gateway.tools()[3..], ["one__echo", "two__echo", "reject"]);
    assert_eq!(gateway.0.call("two__echo", json!({"text": "direct"})).unwrap(), "direct");
    assert_eq!(gateway.search("draw_chart"), ["two.draw_chart"]);
    for (server, tool) in
        [("one", "draw_chart"), ("one", "crash"), ("two", "crash"), ("two", "CRASH"), ("two", "two.crash")]
    {
        gateway.call(server, tool).unwrap_err();
    }
    assert_eq!([seen(&home, "one", "tools/call").len(), seen(&home, "two", "tools/call").len()], [1, 2]);
}

#[test]
fn arguments_are_taken_as_models_send_them_and_wrong_ones_get_the_schema() {
    let home = Home::new("");
    let mut gateway = Gateway::start(&home, json!({"books": stdio("books modern")}), &[]);
    for arguments in [
        json!({"server": "Books", "tool": "echo", "arguments": "{\"text\": \"hi\"}"}),
        json!({"tool": "mcp__books__echo", "args": {"text": "hi"}}),
        json!({"server": null, "name": "echo", "text": "hi"}),
    ] {
        assert_eq!(gateway.0.call("call_tool", arguments).unwrap(), "hi");
    }
    for (tool, arguments) in
        [("echo", json!({})), ("echo", json!({"text": 1})), ("echo", json!("{")), ("reject", json!({}))]
    {
        let result =
            gateway.result("call_tool", json!({"server": "books", "tool": tool, "arguments": arguments}));
        assert!(result["isError"] == true && result.to_string().contains("inputSchema"), "{result}");
    }
    expect(&gateway.call("books", "ecko").unwrap_err(), &["no tool ecko", "echo"]);
    expect(&gateway.call("cooks", "echo").unwrap_err(), &["no server cooks", "books"]);
}

#[test]
fn a_large_result_is_cut_and_nothing_is_lost() {
    let home = Home::new("");
    let mut gateway = Gateway::start(&home, json!({"books": stdio("books")}), &[]);
    let mut result = gateway.result("call_tool", json!({"server": "books", "tool": "print_ledger"}));
    assert!(
        result["structuredContent"].is_null()
            && result["content"][2]["text"].as_str().unwrap().contains("r2")
    );
    let mut whole = String::new();
    loop {
        let [page, note] = [0, 1].map(|it| result["content"][it]["text"].as_str().unwrap());
        let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(&[page, note].concat()).len();
        whole += page;
        let Some((_, rest)) = note.split_once("offset=") else { break };
        assert!((7000..=10_000).contains(&tokens), "{tokens}");
        result = gateway.result("read_result", json!({"id": "r1", "offset": rest.split(')').next()}));
    }
    assert_eq!(
        whole,
        String::from_iter((0..5000).map(|it| format!("entry {it}: café paid {} cents\n", it * 7)))
    );
    let mut read = |id, pattern| gateway.0.call("read_result", json!({"id": id, "pattern": pattern}));
    let offset = whole[..whole.find("entry 4999").unwrap()].chars().count();
    assert_eq!(read("r1", "^ENTRY 4999:").unwrap(), format!("{offset}: entry 4999: café paid 34993 cents\n"));
    expect(&read("r1", "paid (").unwrap(), &["No line"]);
    let around = read("r2", "entry 2500:").unwrap();
    assert!(around.contains("entry 2500:") && around.len() < 1000);
    expect(&read("r3", "x").unwrap_err(), &["no result r3"]);
}

#[test]
fn images_structure_errors_progress_and_cancellation_pass_through() {
    let home = Home::new("");
    let mut gateway = Gateway::start(&home, json!({"books": stdio("books")}), &[]);
    let image = json!({"type": "image", "data": "QUJD".repeat(50_000), "mimeType": "image/png"});
    let result = gateway.result("call_tool", json!({"server": "books", "tool": "draw_chart"}));
    assert!(result == json!({"content": [image], "structuredContent": {"bars": 3}, "isError": true}));
    gateway.result("call_tool", json!({"server": "books", "tool": "count_slowly"}));
    let notices: Vec<&Value> = gateway.0.notices.iter().map(|it| &it["params"]).collect();
    assert_eq!(
        notices,
        [1.0, 2.0, 3.0].map(|it| json!({"progressToken": "mine", "progress": it})).each_ref()
    );
    let call = json!({"name": "call_tool", "arguments": {"server": "books", "tool": "wait_forever"}});
    gateway.0.send(json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": call}));
    eventually(|| seen(&home, "books", "tools/call").len() == 3);
    assert_eq!(gateway.call("books", "echo").unwrap(), "hi");
    gateway.0.send(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}}),
    );
    eventually(|| seen(&home, "books", "notifications/cancelled").len() == 1);
}

#[test]
fn at_start_only_what_may_pass_is_retried_three_times() {
    let home = Home::new("");
    let cases = [
        ("503", 4, "HTTP 503"),
        ("401", 1, "Check the headers. If it uses OAuth, run `crowfly gateway login 401`"),
        ("403", 1, "HTTP 403"),
        ("404", 1, "HTTP 404"),
        ("oauth", 1, "OAuth sign-in"),
    ];
    let mocks = cases.map(|(status, ..)| (status, Http::answering(&home, status, status)));
    let mut servers = Value::from_iter(mocks.iter().map(|(name, it)| (*name, it.entry())));
    servers["gone"] = Http::start(&home, "gone", 0).entry();
    servers["fine"] = stdio("fine");
    let mut gateway = Gateway::start(&home, servers, &[]);
    for (name, attempts, cause) in cases {
        eventually(|| status(&home, name)["status"] == "failed");
        expect(status(&home, name)["error"].as_str().unwrap(), &[cause]);
        assert_eq!(seen(&home, name, "").len(), 1 + attempts, "{name}");
    }
    assert_doubling(&seen(&home, "503", "initialize"), DELAY);
    expect(&gateway.call("gone", "echo").unwrap_err(), &["refused", "after 3 retries", "not sent"]);
    assert_eq!(gateway.call("fine", "echo").unwrap(), "hi");
    fs::remove_file(home.path("503.status")).unwrap();
    assert_eq!(gateway.call("503", "echo").unwrap(), "hi");
}

#[test]
fn a_time_out_at_start_is_retried_three_times() {
    let home = Home::new("");
    let silent = Http::answering(&home, "silent", "silent");
    let mut gateway = Gateway::start(&home, json!({"silent": silent.entry()}), &["--timeout", "0.5"]);
    expect(&gateway.call("silent", "echo").unwrap_err(), &["timed out", "after 3 retries"]);
    eventually(|| seen(&home, "silent", "initialize").len() == 4);
}

#[test]
fn a_dropped_http_server_is_retried_five_times_and_no_call_is_sent_twice() {
    let home = Home::new("");
    let web = Http::start(&home, "web", 0);
    let entry = with(web.entry(), json!({"headers": {"Authorization": "Bearer ${WORD}"}}));
    let mut gateway = Gateway::start(&home, json!({"web": entry}), &[]);
    expect(&gateway.call("web", "crash").unwrap_err(), &["during the call", "not sent again"]);
    assert_eq!(gateway.call("web", "echo").unwrap(), "hi");
    home.write("web.status", "forgetful");
    assert_eq!(gateway.call("web", "echo").unwrap(), "hi");
    assert_eq!(
        Vec::from_iter(seen(&home, "web", "tools/call").into_iter().map(|it| it.1)),
        ["Bearer hello"; 3]
    );

    fs::remove_file(home.path("web.log")).unwrap();
    home.write("web.status", "502");
    expect(&gateway.call("web", "echo").unwrap_err(), &["HTTP 502", "after 5 retries", "not sent"]);
    assert_eq!(seen(&home, "web", "initialize").len(), 5);
    assert_doubling(&seen(&home, "web", ""), DELAY);

    fs::remove_file(home.path("web.status")).unwrap();
    gateway.call("web", "echo").unwrap();
    let port = web.port;
    drop(web);
    expect(&gateway.call("web", "echo").unwrap_err(), &["refused", "after 5 retries"]);
    let _web = Http::start(&home, "web", port);
    assert_eq!(gateway.call("web", "echo").unwrap(), "hi");
}

#[test]
fn a_server_that_dies_in_a_call_starts_again_on_the_next() {
    let home = Home::new("");
    let mut gateway =
        Gateway::start(&home, json!({"books": stdio("books stubborn"), "other": stdio("other")}), &[]);
    expect(&gateway.call("books", "crash").unwrap_err(), &["out of coffee", "not sent again"]);
    assert_eq!(gateway.call("other", "echo").and(gateway.call("books", "echo")).unwrap(), "hi");
    assert_eq!(
        [("books", "start"), ("books", "tools/call"), ("other", "start")]
            .map(|(name, it)| seen(&home, name, it).len()),
        [2, 2, 1]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_the_gateway() {
    for signal in [None, Some("TERM"), Some("KILL")] {
        let home = Home::new("");
        let mut gateway = Gateway::start(&home, json!({"books": stdio("books stubborn")}), &[]);
        gateway.call("books", "echo").unwrap();
        match signal {
            Some(signal) => gateway.0.signal(signal),
            None => drop(gateway),
        }
        eventually(|| !crate::mocks::is_running(&home, "books"));
    }
}

#[test]
fn a_file_that_names_its_own_gateway_fails_that_entry_only() {
    let home = Home::new("");
    let servers = json!({"self": {"command": env!("CARGO_BIN_EXE_crowfly"), "args": ["gateway"]}, "books": stdio("books")});
    let mut gateway = Gateway::start(&home, servers, &[]);
    expect(&gateway.call("self", "search_tools").unwrap_err(), &["names the gateway itself"]);
    assert_eq!(gateway.call("books", "echo").unwrap(), "hi");
}
