//! `stats`. The files in `tests/transcripts` are trimmed from those that the real clients write in
//! `tests/clients/measuring.py`, whose scripts give the counts.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::project::{Project, items};

fn fixtures(client: &str) -> String {
    format!("{}/tests/transcripts/{client}", env!("CARGO_MANIFEST_DIR"))
}

fn files(client: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(fixtures(client)).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|it| it.is_file());
    paths.sort();
    paths
}

/// Calls by kind, then subagents, files read again, failures, greps after the graph, and tokens.
fn figures(counts: &Value) -> String {
    let kinds = counts["calls_by_kind"].as_object().unwrap().values().map(Value::to_string);
    let others = ["subagents", "files_read_again", "failed_calls", "graph_calls_followed_by_grep"];
    let (kinds, others) =
        (kinds.collect::<Vec<_>>().join(" "), others.map(|it| counts[it].to_string()).join(" "));
    format!("{kinds} | {others} | {} {}", counts["tokens"]["input"], counts["tokens"]["output"])
}

/// A conversation of one prompt and a Bash call a second, each of which prints its own command.
fn conversation(id: &str, folder: &str, prompt: &str, commands: &[&str]) -> String {
    let line = |second: usize, role: &str, message: Value| {
        let (uuid, time) = (format!("{id}{role}{second}"), format!("2026-01-01T10:00:{second:02}Z"));
        json!({"type": role, "sessionId": id, "cwd": folder, "uuid": uuid, "timestamp": time, "message": message})
    };
    let mut lines = vec![line(0, "user", json!({"content": prompt}))];
    for (command, number) in commands.iter().zip(1..) {
        let call_id = format!("{id}-{number}");
        let call = json!({"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}});
        let usage = json!({"input_tokens": 10, "output_tokens": 2});
        lines.push(line(number, "assistant", json!({"id": call_id, "content": [call], "usage": usage})));
        let result = json!({"type": "tool_result", "tool_use_id": call_id, "content": command});
        lines.push(line(number, "user", json!({"content": [result]})));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn saved(project: &Project, name: &str, text: &str) -> String {
    project.write(name, text);
    project.root.join(name).display().to_string()
}

#[test]
fn real_transcripts_give_their_known_counts() {
    let project = Project::new("");
    let known = [
        ("claude", 10, ["2 3 1 1 1 1 | 1 1 1 1 | 4200 70", "0 1 0 0 0 0 | 0 1 0 0 | 840 14"]),
        ("codex", 11, ["2 2 2 1 1 2 | 1 1 2 1 | 4400 77", "0 1 0 0 0 0 | 0 0 0 0 | 800 14"]),
    ];
    for (client, calls, parent_and_fork) in known {
        let stats = project.json(&["stats", &fixtures(client)]);
        assert_eq!(items(&stats["conversations"]).iter().map(figures).collect::<Vec<_>>(), parent_and_fork);
        assert_eq!([&stats["tool_calls"], &stats["tasks"], &stats["skipped_lines"]], [calls, 2, 0]);
        assert_eq!(stats["most_grepped_after_graph"], json!([{"name": "reprice", "times": 1}]));

        // Every file again, with each line twice, as an editor on Windows would save it.
        for (number, path) in files(client).iter().enumerate() {
            let text = fs::read_to_string(path).unwrap();
            let doubled: String = text.lines().map(|line| format!("{line}\r\n{line}\r\n")).collect();
            project.write(&format!("{client}/{number}.jsonl"), format!("\u{feff}{doubled}"));
        }
        let again = project.json(&["stats", &fixtures(client), project.root.join(client).to_str().unwrap()]);
        assert_eq!(
            (figures(&again), &again["tasks"], &again["skipped_lines"]),
            (figures(&stats), &json!(2), &json!(0))
        );
    }
}

#[test]
fn a_named_transcript_brings_its_subagents() {
    let claude = files("claude").into_iter().find(|it| it.with_extension("").is_dir()).unwrap();
    for (parent, calls) in [(&claude, 9), (&files("codex")[0], 10)] {
        let stats = Project::new("").json(&["stats", parent.to_str().unwrap()]);
        assert_eq!([&stats["tool_calls"], &stats["subagents"]], [calls, 1]);
    }
}

#[test]
fn an_older_codex_fork_replays_its_parent_and_counts_once() {
    let line = |kind: &str, payload: Value| format!("{}\n", json!({"type": kind, "payload": payload}));
    let turn = |number: u64| {
        let (id, arguments) = (number.to_string(), r#"{"command": ["bash", "-lc", "cat a"]}"#);
        let info = json!({"total_token_usage": {"input_tokens": 9 * number}, "last_token_usage": {"input_tokens": 9}});
        let output = r#"{"output": "no", "metadata": {"exit_code": 1}}"#;
        line(
            "response_item",
            json!({"type": "function_call", "name": "shell", "call_id": id, "arguments": arguments}),
        ) + &line("response_item", json!({"type": "function_call_output", "call_id": id, "output": output}))
            + &line("event_msg", json!({"type": "token_count", "info": info})).repeat(2)
    };
    let (project, parent) = (Project::new(""), line("session_meta", json!({"id": "a"})) + &turn(1));
    let fork = line("session_meta", json!({"id": "b", "forked_from_id": "a"})) + &parent + &turn(2);
    let stats =
        project.json(&["stats", &saved(&project, "a.jsonl", &parent), &saved(&project, "b.jsonl", &fork)]);
    assert_eq!(figures(&stats), "0 2 0 0 0 0 | 0 1 2 0 | 18 0");
}

#[test]
fn without_a_path_it_reads_this_projects_transcripts() {
    let project = Project::new("-- src/a.py --");
    let empty = project.run(&["stats", "--json"]);
    assert_eq!(empty.status.code(), Some(1));
    assert_eq!(serde_json::from_slice::<Value>(&empty.stdout).unwrap()["tool_calls"], 0);
    if cfg!(windows) {
        // There the home folder is not the one that HOME names.
        return;
    }
    let root = project.root.canonicalize().unwrap().display().to_string();
    for (id, folder) in
        [("top", root.clone()), ("below", format!("{root}/src")), ("beside", format!("{root}-src"))]
    {
        let store = folder.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        project.write(
            &format!("../.claude/projects/{store}/{id}.jsonl"),
            conversation(id, &folder, "Go", &["ls"]),
        );
    }
    let rollout = fs::read_to_string(&files("codex")[2]).unwrap();
    project.write("../.codex/sessions/2026/01/01/elsewhere.jsonl", &rollout);
    assert_eq!(project.json(&["stats"])["tool_calls"], 2);
    project.write("../.codex/sessions/2026/01/01/here.jsonl", rollout.replace("/shop", &root));
    assert_eq!(project.json(&["stats"])["tool_calls"], 3);
}

#[test]
fn bad_lines_are_counted_and_passed_over() {
    let project = Project::new("");
    let whole = conversation("a", "/", "Go", &["ls", "echo HALF", "make"]).replace("HALF", r"\ud83d");
    let text = format!("{{\"type\": \"novel\"}}\n[1]\n\nprose\n{}", &whole[..whole.len() - 9]);
    let path = saved(&project, "a.jsonl", &text);
    let stats = project.json(&["stats", &path]);
    assert_eq!([&stats["tool_calls"], &stats["skipped_lines"]], [3, 4]);
    assert!(project.text(&["stats", &path]).contains("Skipped 4 lines: 2 cut off or broken, 2 unknown."));
    assert_eq!(project.run(&["stats", "missing.jsonl"]).status.code(), Some(2));
}

#[test]
fn the_verdict_follows_the_calls_a_task() {
    let project = Project::new("");
    let verdicts =
        [(9, "hardly"), (10, "perhaps"), (20, "perhaps"), (21, "yes"), (30, "yes"), (31, "very much")];
    for (calls, verdict) in verdicts {
        let text = conversation("a", "/", "Go", &vec!["ls"; calls]) + &conversation("b", "/", "Thanks", &[]);
        let stats = project.json(&["stats", &saved(&project, "a.jsonl", &text)]);
        assert_eq!((&stats["graph_worth_it"], &stats["seconds"]), (&json!(verdict), &json!(calls as f64)));
    }
}

#[test]
fn a_comparison_gives_the_changes_in_percent() {
    let project = Project::new("");
    let before =
        saved(&project, "a.jsonl", &conversation("a", "/", "Go", &["rg x", "rg y", "cat a", "make"]));
    let after =
        saved(&project, "b.jsonl", &conversation("b", "/", "Go", &["crowfly symbol x", "cat a", "make"]));
    let changes = &project.json(&["stats", "--compare", &before, &after])["change_percent"];
    assert_eq!([&changes["tool_calls"], &changes["search"], &changes["read"]], [-25.0, -100.0, 0.0]);
    assert!(changes["graph"].is_null());
    let text = project.text(&["stats", "--compare", &before, &after]);
    assert!(
        text.lines().any(|it| it.split_whitespace().eq(["input", "tokens", "40", "30", "-25%"])),
        "{text}"
    );
}

#[test]
fn transcript_text_stays_text() {
    let (project, markup) = (Project::new(""), "\u{1b}[2J</td><script>alert(1)</script>");
    let read = format!("cat '{markup}'");
    let path = saved(&project, "a.jsonl", &conversation("<script>", "/", markup, &[&read, &read]));
    let page = project.root.join("stats.html");
    assert!(!project.text(&["stats", &path, "--html", page.to_str().unwrap()]).contains('\u{1b}'));
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)") && page.contains("<rect"));
    assert!(!page.contains("<script") && !page.contains("://"));
    assert_eq!(project.run(&["stats", "--html", &path]).status.code(), Some(2));
}
