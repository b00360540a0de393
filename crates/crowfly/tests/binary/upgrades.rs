//! `setup` in a home folder that the first release has set up.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::mocks::expect;
use crate::project::sections;
use crate::setup::{Home, PROGRAM};

/// The user's own files, and the same after that release's `setup`. There HOME stands for the home folder.
const BEFORE: &str = include_str!("../homes/before.txt");
const SET_UP: &str = include_str!("../homes/0.1.0.txt");
/// Its name needs quotes in a shell.
const OLD_PROGRAM: &str = "old tools/crowfly";

fn set_up_by_the_first_release() -> (Home, BTreeMap<PathBuf, Option<String>>) {
    let home = Home::new(BEFORE);
    home.write(OLD_PROGRAM, "");
    let before = home.contents();
    let folder = home.0.scratch.path().to_str().unwrap().replace('\\', "/");
    sections(SET_UP).iter().for_each(|(path, text)| home.write(path, &text.replace("HOME", &folder)));
    for skills in [".claude", ".agents", ".copilot"] {
        home.write(
            &format!("{skills}/skills/codebase-explorer/SKILL.md"),
            include_str!("../skills/0.1.0.md"),
        );
    }
    (home, before)
}

#[test]
fn setup_upgrades_it_and_removal_leaves_nothing_of_either_release() {
    let (home, before) = set_up_by_the_first_release();
    expect(
        &home.succeed("setup"),
        &["pointed the server code-graph at this program", "updated the hooks", "updated the skill"],
    );
    assert!(home.contents().values().flatten().all(|text| !text.contains("old tools")));
    let program = dunce::canonicalize(PROGRAM).unwrap();
    let cursor =
        json!({"command": program, "args": ["serve"], "env": {"CROWFLY_WORKSPACE": "${workspaceFolder}"}});
    assert_eq!(home.json(".cursor/mcp.json")["mcpServers"]["code-graph"], cursor);
    assert_eq!(
        home.json(".claude/settings.json")["hooks"]["PostToolUse"][1]["matcher"],
        "Grep|Bash|PowerShell"
    );
    assert!(home.succeed("setup").ends_with("Nothing changed.\n"));
    let findings = home.succeed("doctor");
    assert!(
        findings.matches("answers: version").count() == 6 && !findings.contains("outdated"),
        "{findings}"
    );
    fs::remove_dir_all(home.path("cache")).unwrap();
    home.succeed("setup --remove");
    assert_eq!(home.contents(), before);
}

#[test]
fn removal_finds_what_was_written_without_regard_to_copilot_home() {
    for commands in [&["setup --remove"][..], &["setup", "setup --remove"]] {
        let (home, before) = set_up_by_the_first_release();
        let moved = home.path("moved");
        for command in commands {
            let clients = if *command == "setup" { " --client copilot-cli" } else { "" };
            let (code, text) =
                home.run_with(&format!("{command}{clients}"), &[("COPILOT_HOME", moved.to_str().unwrap())]);
            assert!(code == 0 && moved.join("mcp-config.json").exists() == (*command == "setup"), "{text}");
        }
        assert_eq!(home.contents(), before);
    }
}

#[test]
fn an_entry_or_a_hook_that_the_user_has_edited_stays() {
    let (home, _) = set_up_by_the_first_release();
    let edit = |file, pointer, value: Value| {
        let mut content = home.json(file);
        *content.pointer_mut(pointer).unwrap() = value;
        home.write(file, &content.to_string());
        content
    };
    let cursor = edit(".cursor/mcp.json", "/mcpServers/code-graph/args", json!(["serve", "--deferred"]));
    let claude = edit(".claude/settings.json", "/hooks/PostToolUse/1/matcher", json!("Grep"));
    home.succeed("setup");
    assert_eq!(home.json(".cursor/mcp.json"), cursor);
    assert_eq!(home.json(".claude/settings.json")["hooks"]["PostToolUse"], claude["hooks"]["PostToolUse"]);
}
