//! Messages that are not quite JSON-RPC, and results that the gateway does not expect.

use serde_json::{Value, json};

use crate::gateway::Gateway;
use crate::mocks::{Http, eventually, expect, seen, stdio};
use crate::project::{Project, items};
use crate::server::Client;
use crate::setup::Home;

/// The call that makes a `raw` server answer with this text.
fn replying(server: &str, text: &str) -> Value {
    json!({"server": server, "tool": "echo", "arguments": {"text": text}})
}

fn reply(result: impl std::fmt::Display) -> String {
    format!(r#"{{"jsonrpc": "2.0", "id": ID, "result": {result}}}"#)
}

#[test]
fn a_reply_is_mended_or_ends_its_call() {
    let home = Home::new("");
    let (events, body) = (Http::start(&home, "events raw", 0), Http::start(&home, "body raw json", 0));
    let servers = json!({"pipe": stdio("pipe raw chatty"), "events": events.entry(), "body": body.entry()});
    let mut gateway = Gateway::start(&home, servers, &[]);
    let saying = |text: &str| reply(format!(r#"{{"content": [{{"type": "text", "text": "{text}"}}]}}"#));
    let mended = [
        (saying(r"cut \ud83d"), "cut \u{fffd}"),
        (saying("a\tb"), "a\tb"),
        (format!("Working {{'on': \"it}} {} done", saying("hi")), "hi"),
        ("{'a': 1} ".repeat(99) + &saying("hi"), "hi"),
        (format!("[{}]", saying("hi")), "hi"),
        (saying("hi").replace(r#""jsonrpc": "2.0", "#, ""), "hi"),
    ];
    let broken = [
        saying(r"C:\x"),
        saying("hi").replace('"', "'"),
        reply(format!("{}1{}", "[".repeat(200), "]".repeat(200))),
        r#"{"result":{"content":[{"type":"te"#.to_owned(),
        r#"{"jsonrpc": "2.0", "id": ID, "error": "no"}"#.to_owned(),
    ];
    for server in ["pipe", "events", "body"] {
        for (text, expected) in &mended {
            assert_eq!(
                gateway.0.call("call_tool", replying(server, text)).as_deref(),
                Ok(*expected),
                "{server}"
            );
        }
        let numbers = reply(r#"{"content": [], "structuredContent": {"v": [NaN, -Infinity, 1]}}"#);
        let result = gateway.result("call_tool", replying(server, &numbers));
        assert_eq!(result["structuredContent"], json!({"v": [null, null, 1]}));
        for text in &broken {
            let error = gateway.0.call("call_tool", replying(server, text)).unwrap_err();
            expect(&error, &["its reply cannot be read", "may have taken effect"]);
        }
        let nameless = r#"{"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "what?"}}"#;
        expect(&gateway.0.call("call_tool", replying(server, nameless)).unwrap_err(), &["-32700: what?"]);
        assert_eq!(seen(&home, server, "initialize").len(), 1);
    }
    for server in ["events", "body"] {
        expect(&gateway.0.call("call_tool", replying(server, "Oops")).unwrap_err(), &["cannot be read"]);
    }
    let indented = saying("hi").replace(", ", ",\n  ").replacen('{', "{\n  ", 1).replace("]}}", "]}\n}");
    let excerpt = format!("Sending {}...\n{}", &saying("hi")[..50], saying("hi"));
    for text in [indented, excerpt] {
        assert_eq!(gateway.0.call("call_tool", replying("pipe", &text)).unwrap(), "hi");
    }
}

#[test]
fn a_broken_reply_without_an_id_fails_no_other_call() {
    let home = Home::new("");
    let mut gateway = Gateway::start(&home, json!({"pipe": stdio("pipe raw")}), &[]);
    let calls = [json!({"tool": "wait_forever"}), replying("pipe", r#"{"result":{"cont"#)];
    for (id, arguments) in calls.iter().enumerate() {
        let call = json!({"name": "call_tool", "arguments": arguments});
        gateway.0.send(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": call}));
        eventually(|| seen(&home, "pipe", "tools/call").len() > id);
    }
    gateway
        .0
        .send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 0}}));
    let reply = gateway.0.next_reply();
    assert!(reply["id"] == 1 && reply["result"]["isError"] == true, "{reply}");
}

#[test]
fn a_request_is_mended_or_refused() {
    let home = Home::new("");
    let project = Project::new("-- a.py --\ndef q(): pass");
    let servers = [
        (Client::start(&project, &[]), "explore_code"),
        (Gateway::start(&home, json!({}), &[]).0, "search_tools"),
    ];
    for (mut client, tool) in servers {
        let call = |query: &str| {
            format!(
                r#"{{"method":"tools/call","params":{{"name":"{tool}","arguments":{{"query":{query}}}}},"jsonrpc":"2.0","id":7}}"#
            )
        };
        for text in [call(r#""q \ud83d""#), format!("log: {}", call(r#""q""#))] {
            client.send(text);
            let reply = client.next_reply();
            assert!(reply["id"] == 7 && reply["result"]["content"].is_array(), "{reply}");
        }
        for (text, code) in [
            (call("NaN"), -32700),
            (call(r#""\x""#), -32700),
            (r#"{"jsonrpc": "2.0", "id": 7, "meth"#.to_owned(), -32700),
            (r#"{"jsonrpc": "2.0", "id": 7, "method": 1}"#.to_owned(), -32600),
        ] {
            client.send(text);
            let reply = client.next_reply();
            assert_eq!([&reply["id"], &reply["error"]["code"]], [7, code], "{reply}");
        }
        for text in ["hello", r#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#] {
            client.send(text);
        }
        eventually(|| {
            client.request("ping", json!({}));
            client.notices.iter().filter(|it| it["error"].is_object()).count() == 2
        });
    }
}

#[test]
fn an_unknown_block_becomes_text_and_changes_nothing_else() {
    let home = Home::new("");
    let mut gateway =
        Gateway::start(&home, json!({"old": stdio("old raw"), "new": stdio("new raw modern")}), &[]);
    let (known, unknown) =
        (json!({"type": "text", "text": "it failed"}), json!({"type": "video", "url": "a:b"}));
    let mut sent = json!({"content": [known, unknown], "structuredContent": {"a": 1}, "isError": true});
    let mut expected = sent.clone();
    expected["content"][1] = json!({"type": "text", "text": unknown.to_string()});
    assert_eq!(gateway.result("call_tool", replying("old", &reply(&sent))), expected);
    sent["resultType"] = json!("complete");
    assert_eq!(gateway.result("call_tool", replying("new", &reply(&sent))), expected);
}

#[test]
fn links_blobs_and_definitions_keep_to_the_limit() {
    let home = Home::new("");
    let schema = json!({"type": "object", "required": ["topic"]});
    let wordy = json!({"name": "lecture", "description": "lorem ipsum ".repeat(3000), "inputSchema": schema});
    home.write("wordy.tools", &json!([wordy]).to_string());
    let servers = json!({"pipe": stdio("pipe raw"), "wordy": stdio("wordy")});
    let mut gateway = Gateway::start(&home, servers, &["--max-result-tokens", "1000"]);
    let tokens = |result: &Value| tiktoken_rs::o200k_base_singleton().encode_ordinary(&shown(result)).len();
    let link = |number| json!({"type": "resource_link", "uri": format!("file:///{number}"), "name": "n"});
    let blob = json!({"type": "resource", "resource": {"uri": "a:b", "blob": "QUJD".repeat(9000)}});
    let text = |words| json!({"type": "text", "text": "word ".repeat(words)});
    let mut passed = |content: Vec<Value>| {
        let result = gateway.result("call_tool", replying("pipe", &reply(json!({"content": content}))));
        assert!(tokens(&result) <= 1000, "{result}");
        result
    };
    assert_eq!(passed(vec![text(5), link(1)])["content"], json!([text(5), link(1)]));
    expect(&shown(&passed((0..900).map(link).collect())), &["file:///3", "id=\"r1\", offset="]);
    expect(&shown(&passed(vec![text(5), blob.clone()])), &["word", "1 block", "id=\"r2\""]);
    assert!(items(&passed(vec![text(5000), link(1)])["content"]).contains(&link(1)));
    passed([text(900)].into_iter().chain((0..30).map(link)).chain([blob]).collect());
    expect(&gateway.0.call("read_result", json!({"id": "r1", "pattern": "/899"})).unwrap(), &["file:///899"]);

    assert!(tokens(&gateway.result("call_tool", json!({"server": "wordy", "tool": "lecture"}))) <= 1000);
    let found = gateway.result("search_tools", json!({"query": "lecture"}));
    assert!(tokens(&found) <= 1000);
    let found: Value = serde_json::from_str(&shown(&found)).unwrap();
    assert_eq!(found[0]["inputSchema"], schema);
    let id = found[0]["note"].as_str().unwrap().split('"').nth(1);
    expect(&gateway.0.call("read_result", json!({"id": id})).unwrap(), &[&"lorem ipsum ".repeat(100)]);
}

/// What a model gets of a result.
fn shown(result: &Value) -> String {
    items(&result["content"])
        .iter()
        .map(|it| it["text"].as_str().map_or_else(|| it.to_string(), str::to_owned))
        .collect()
}
