//! Files whose extension does not say what they are: scripts, well-known names, attributes and notebooks.

use std::fs;

use crate::project::{Project, items};

const STOCK: &str = "-- stock.py --\ndef recount(): ...\n";
const USER: &str = "from stock import recount\nrecount()\n";

fn exact_uses(project: &Project) -> Vec<String> {
    let symbols = project.symbols("recount");
    let calls = items(&symbols[0]["references"])
        .iter()
        .filter(|it| it["role"] == "call" && it["resolution"] == "exact");
    calls.map(|it| it["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_script_is_in_the_language_of_its_first_line_for_as_long_as_it_has_one() {
    let project = Project::new(STOCK);
    project.write("stocktake", format!("#!/usr/bin/env python3\n{USER}"));
    project.write("stocktake.j2", format!("#!/usr/bin/env python3\n{USER}"));
    assert_eq!(exact_uses(&project), ["stocktake"]);
    project.write("stocktake", USER);
    assert!(exact_uses(&project).is_empty());
}

#[test]
fn a_script_alone_brings_the_stubs_of_its_language() {
    let project = Project::new(
        "-- run-tests --\n#!/usr/bin/env node\nclass Jar { open() {} }\n[new Jar()].forEach((it) => it.open());\n",
    );
    assert_eq!(project.symbols("open")[0]["references"][0]["resolution"], "exact");
}

#[test]
fn a_loop_over_the_arguments_of_a_shell_script_is_no_error() {
    let status = Project::new("-- gradlew --\n#!/bin/sh\nfor arg do\n  echo $arg\ndone\n").json(&["status"]);
    assert!(status["files"]["bash"] == 1 && items(&status["unparsed"]).is_empty(), "{status}");
}

#[test]
fn well_known_names_have_a_language() {
    let project = Project::new("-- Rakefile --\ndef sweep; end\n-- SConstruct --\ndef build(): ...\n");
    assert_eq!(project.places("sweep, build"), ["Rakefile:1", "SConstruct:1"]);
}

#[test]
fn an_attribute_gives_a_language_to_a_name_that_has_none() {
    let project = Project::new(STOCK);
    for path in ["a.tac", "b.tac", "notes.txt", "README"] {
        project.write(path, USER);
    }
    assert!(exact_uses(&project).is_empty());
    let python =
        "* linguist-language=Python\n*.tac linguist-language=Python\n*.txt linguist-language=Python\n";
    project.write(".gitattributes", format!("{python}*.py linguist-language=Java\n"));
    assert_eq!(exact_uses(&project), ["a.tac", "b.tac"]);
    project.write(".gitattributes", format!("{python}b.tac -linguist-language\n"));
    assert_eq!(exact_uses(&project), ["a.tac"]);
}

const NOTEBOOK: &str = r#"-- study.ipynb --
{"cells": [
 {"cell_type": "markdown", "source": []},
 {"cell_type": "code", "outputs": [{"text": ["password = \"hunter2hunter2\" recount"]}], "source": [
  "from stock import recount\n",
  "if \"caf\u00e9\":\n",
  "\trecount()"
 ]}
]}
"#;

#[test]
fn a_use_in_a_notebook_names_its_cell_and_is_renamed_in_place() {
    let project = Project::new(&format!("{STOCK}{NOTEBOOK}"));
    let answer = project.text(&["symbol", "recount"]);
    assert!(answer.contains("cell 2") && !answer.contains("hunter2"), "{answer}");
    project.text(&["rename", "recount", "tally", "--write"]);
    let saved = fs::read_to_string(project.root.join("study.ipynb")).unwrap();
    let notebook: serde_json::Value = serde_json::from_str(&saved).unwrap();
    assert_eq!(
        notebook["cells"][1]["source"],
        serde_json::json!(["from stock import tally\n", "if \"café\":\n", "\ttally()"])
    );
}

#[test]
fn a_notebook_that_is_no_json_is_named() {
    let status = Project::new("-- study.ipynb --\n{\"cells\": [\n<<<<<<< HEAD\n").json(&["status"]);
    assert_eq!(status["unparsed"][0]["reason"], "not the JSON of a notebook");
}
