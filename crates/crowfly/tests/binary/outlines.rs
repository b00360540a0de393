//! What the outline tier makes of each language's case.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project::{Project, items, sections};

const LANGUAGES: [&str; 6] = ["bash", "dart", "elixir", "lua", "scala", "swift"];

fn project(language: &str) -> Project {
    let case = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{language}-outline.txt"));
    let case = fs::read_to_string(case).unwrap();
    let mut files = sections(&case);
    files.pop();
    Project::of_files(&files)
}

#[test]
fn definitions_have_owners_and_no_use_is_exact() {
    let mut symbols = String::new();
    for language in LANGUAGES {
        let project = project(language);
        let status = project.json(&["status"]);
        assert_eq!(status["tiers"][language], "outline");
        assert!(items(&status["unparsed"]).is_empty(), "{status}");
        symbols += &format!("{language}\n");
        for line in project.text(&["export", "--format", "jsonl"]).lines() {
            let item: Value = serde_json::from_str(line).unwrap();
            match [&item["kind"], &item["qualified_name"]].map(Value::as_str) {
                [Some(kind), Some(name)] => symbols += &format!("  {kind} {name}\n"),
                _ => assert!(item["resolution"] == "possible" || item["resolution"] == "local", "{item}"),
            }
        }
    }
    insta::assert_snapshot!(symbols);
}

#[test]
fn calls_are_possible_in_both_directions() {
    for language in LANGUAGES {
        let project = project(language);
        for (symbol, direction, other) in [("total", "callers", "main"), ("main", "callees", "total")] {
            let answer = project.json(&["callers", symbol]);
            let mut calls = items(&answer["symbols"]).iter().flat_map(|it| items(&it[direction]));
            let is_wanted = |it: &Value| {
                it["qualified_name"].as_str().is_some_and(|it| it.ends_with(other))
                    && it["resolution"] == "possible"
            };
            assert!(calls.any(is_wanted), "{language}: {answer}");
        }
    }
}

#[test]
fn selectors_may_be_spelled_as_the_language_does() {
    assert_eq!(project("bash").places("log::warn, clean-up"), ["lib.sh:8", "lib.sh:9"]);
}

#[test]
fn a_file_does_not_claim_to_have_no_importers() {
    assert!(project("lua").text(&["symbol", "order.lua"]).contains("Importers are not known in lua"));
}

#[test]
fn explore_finds_a_function_and_impact_its_dangling_uses() {
    for language in LANGUAGES {
        let project = project(language);
        let is_total = |it: &Value| it["qualified_name"].as_str().is_some_and(|it| it.ends_with("total"));
        let found = project.json(&["explore", "total"]);
        let total = items(&found["symbols"]).iter().find(|it| is_total(it)).expect(language);
        for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "first"]] {
            project.run_git(arguments);
        }
        let path = total["path"].as_str().unwrap();
        project.write(path, fs::read_to_string(project.root.join(path)).unwrap().replace("total", "sum"));
        let impact = project.json(&["impact"]);
        let is_in_main = |it: &Value| it["path"].as_str().unwrap().to_lowercase().contains("main.");
        assert!(items(&impact["dangling"]).iter().any(is_in_main), "{language}: {impact}");
    }
}
