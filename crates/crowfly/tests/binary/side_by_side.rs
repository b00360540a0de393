//! No question waits for another, and neither a limit nor a busy file costs more than its own part.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::project::{Project, items};
use crate::server::Client;

const FIXTURE: &str =
    "-- core.py --\ndef target(): ...\ndef spare(): ...\n-- user.py --\nimport core\ncore.target()";

/// A server in which `change_impact` has begun, with the id `slow`, and waits in git for a file named `go`.
#[cfg(unix)]
fn stuck_server(project: &Project) -> Client {
    use std::os::unix::fs::PermissionsExt;
    let script = r#"#!/bin/sh
case "$*" in *diff-index*) : > "$HOME/begun"; while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.02; done;; esac
PATH="${PATH#*:}" exec git "$@"
"#;
    project.write("../bin/git", script);
    let home = project.scratch.path();
    std::fs::set_permissions(home.join("bin/git"), std::fs::Permissions::from_mode(0o755)).unwrap();
    project.replace("core.py", "target(): ...", "target(): return 1");
    let mut client = Client::connect(project.wrapped(r#"PATH="$HOME/bin:$PATH" exec "$@""#, &["serve"]));
    let call = json!({"name": "change_impact", "arguments": {}});
    client.send(json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": call}));
    while !home.join("begun").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    client
}

#[test]
#[cfg(unix)]
fn a_question_is_answered_from_new_files_while_an_earlier_one_runs() {
    let project = Project::committed(FIXTURE);
    let mut client = stuck_server(&project);
    project.write("late.py", "def just_written(): ...\n");
    assert!(client.call("query_symbol", json!({"symbol": "just_written"})).unwrap().contains("late.py:1"));
    project.write("../go", "");
    let reply = client.next_reply();
    assert!(reply["id"] == "slow" && reply.to_string().contains("user.py"), "{reply}");
}

#[test]
#[cfg(unix)]
fn a_cancelled_question_costs_no_later_one() {
    let project = Project::committed(FIXTURE);
    let mut client = stuck_server(&project);
    client.send(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}}),
    );
    project.write("../go", "");
    let call = json!({"name": "change_impact", "arguments": {}});
    let mut reply = client.request("tools/call", call);
    if reply["id"] == "slow" {
        reply = client.next_reply();
    }
    assert!(reply.to_string().contains("user.py"), "{reply}");
}

#[test]
fn past_the_limit_on_work_an_answer_says_that_it_is_a_part() {
    let project = Project::committed(FIXTURE);
    project.replace("core.py", "target(): ...", "target(needed): ...");
    let ask = |arguments: &[&str]| {
        let output = project.command(arguments).env("CROWFLY_WORK_SECONDS", "0").output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    for question in [&["symbol", "target"][..], &["callers", "target"], &["impact"], &["unused"]] {
        let part = ask(question);
        assert!(part.contains("Stopped at the limit on work"), "{part}");
        let object: Value = serde_json::from_str(&ask(&[question, &["--json"]].concat())).unwrap();
        assert!(!items(&object["past_limit"]["searches"]).is_empty(), "{object}");
        let whole = [question, &["--all"]].concat();
        assert_eq!(ask(&whole), project.text(&whole));
    }
    assert!(ask(&["symbol", "target"]).contains("core.py:1") && !ask(&["unused"]).contains("target"));
}

#[test]
fn a_growing_log_fails_no_question() {
    let project = Project::committed(FIXTURE);
    project.replace("core.py", "target(): ...", "target(): return 1");
    project.write("nohup.out", "INFO core.target took 3 ms\n".repeat(5000));
    let (mut client, is_over) = (Client::start(&project, &[]), AtomicBool::new(false));
    let answers = std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut log = std::fs::File::options().append(true).open(project.root.join("nohup.out")).unwrap();
            while !is_over.load(Ordering::Relaxed) {
                log.write_all(b"INFO core.target 200\n").unwrap();
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        });
        let questions = [("query_symbol", json!({"symbol": "target"})), ("change_impact", json!({}))];
        let answers =
            Vec::from_iter(questions.iter().cycle().take(6).map(|it| client.call(it.0, it.1.clone())));
        is_over.store(true, Ordering::Relaxed);
        answers
    });
    let answers = Vec::from_iter(answers.into_iter().map(Result::unwrap));
    assert!(answers.iter().all(|it| it.contains("user.py")), "{answers:?}");
    assert!(answers.iter().any(|it| it.contains("as of this question: nohup.out")), "{answers:?}");
}
