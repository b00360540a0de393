//! Answers shrink to their budget, and say how to get the rest.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::project::{Project, items, site};
use crate::server::Client;

/// A function that each of `files` files imports and calls twice.
fn popular(files: usize) -> Project {
    let project = Project::new("-- lib.ts --\nexport function tick() {}");
    for file in 0..files {
        let text = "import { tick } from './lib';\nexport function run() {\n  tick();\n  tick();\n}\n";
        project.write(&format!("user{file}.ts"), text);
    }
    project
}

/// The tool and arguments of an answer's `Next:` line.
pub(crate) fn next_call(answer: &str) -> Option<(String, Value)> {
    let (tool, mut rest) = answer.lines().find_map(|line| line.strip_prefix("Next: "))?.split_once('(')?;
    let mut arguments = Map::new();
    rest = rest.strip_suffix(')').unwrap();
    while let Some((name, text)) = rest.split_once('=') {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        arguments.insert(name.trim_start_matches(", ").to_owned(), values.next().unwrap().unwrap());
        rest = &text[values.byte_offset()..];
    }
    Some((tool.to_owned(), arguments.into()))
}

#[test]
fn detail_goes_before_places() {
    let project = popular(30);
    let within = |tokens| project.text(&["symbol", "tick", "--max-tokens", tokens]);
    assert!(within("9000").contains("user29.ts\n  1 import"));
    assert!(within("600").contains("user29.ts:1,3,4\n"));
    assert!(within("400").contains("user29.ts (3)\n"));
}

#[test]
fn following_next_reaches_every_file_within_the_budget() {
    let project = popular(150);
    let mut client = Client::start(&project, &[]);
    for tool in ["query_symbol", "graph_callers"] {
        let mut call = Some((tool.to_owned(), json!({"symbol": "tick", "max_tokens": 400})));
        let (mut files, mut pages) = (BTreeSet::new(), 0);
        while let Some((tool, arguments)) = call {
            let answer = client.call(&tool, arguments).unwrap();
            assert!(answer.len() <= 400 * 4 && !answer.contains("Cut short"), "{answer}");
            files.extend(
                answer
                    .lines()
                    .filter_map(|line| Some(line.strip_prefix("user")?.split_once(".ts")?.0.to_owned())),
            );
            call = next_call(&answer);
            pages += 1;
            assert!(pages < 50, "{answer}");
        }
        assert!(pages > 1);
        assert_eq!(files.len(), 150, "{tool}");
    }
}

#[test]
fn json_pages_add_up_to_the_whole() {
    let project = popular(20);
    let sites =
        |answer: &Value| items(&answer["symbols"][0]["references"]).iter().map(site).collect::<Vec<_>>();
    let (mut paged, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let page = project.json(&["symbol", "tick", "--offset", &offset.to_string()]);
        assert!(sites(&page).len() < 60);
        paged.extend(sites(&page));
        offset = page["next_offset"].clone();
    }
    assert_eq!(paged.len(), 60);
    assert_eq!(paged, sites(&project.json(&["symbol", "tick", "--all"])));
}

#[test]
fn a_long_body_is_one_call_away() {
    let project = Project::new(&format!(
        "-- a.ts --\nfunction long() {{\n{}  return 42;\n}}",
        "  step();\n".repeat(60)
    ));
    let mut client = Client::start(&project, &[]);
    let answer = client.call("query_symbol", json!({"symbol": "long"})).unwrap();
    assert!(!answer.contains("return 42"));
    let (tool, arguments) = next_call(&answer).unwrap();
    assert!(client.call(&tool, arguments).unwrap().contains("62\t  return 42;"));
}
