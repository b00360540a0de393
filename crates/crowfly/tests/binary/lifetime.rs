//! How a server starts, waits and ends.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::caches::callers;
use crate::project::Project;
use crate::server::Client;

#[test]
fn a_call_that_outwaits_the_first_index_says_so_and_gives_no_partial_answer() {
    let project = callers(0);
    let body: String = (0..3000).map(|number| format!("def f{number}(a): return a.b(c, d)\n")).collect();
    (0..100).for_each(|number| {
        project.write(&format!("m{number}.py"), format!("import lib\nlib.target()\n{body}"))
    });
    let mut command = project.command(&["serve"]);
    command.env("CROWFLY_WAIT_SECONDS", "0");
    let mut client = Client::connect(command);
    let mut ask = || client.call("query_symbol", json!({"symbol": "target"}));
    let refusal = ask().unwrap_err();
    assert!(refusal.starts_with("Still indexing ") && refusal.contains("ask again"), "{refusal}");
    assert!(std::iter::repeat_with(ask).find_map(Result::ok).unwrap().contains("100 references"));
    let notice = &client.notices[0];
    assert_eq!(notice["method"], "notifications/progress");
    assert!(notice["params"]["progress"].as_f64() < notice["params"]["total"].as_f64());
}

#[test]
fn the_handshake_needs_no_tree() {
    let mut project = Project::new("");
    project.root.push("later");
    let mut client = Client::start(&project, &[]);
    let mut ask = || client.call("query_symbol", json!({"symbol": "f"}));
    assert!(ask().unwrap_err().contains("cannot read the folder"));
    project.write("a.py", "def f(): ...");
    assert!(ask().unwrap().contains("a.py:1"));
}

#[test]
fn an_oversized_argument_is_refused() {
    let project = callers(0);
    let refusal = Client::start(&project, &[]).call("query_symbol", json!({"symbol": "a".repeat(1 << 20)}));
    assert!(refusal.unwrap_err().starts_with("symbol is longer than"));
}

#[test]
#[cfg(unix)]
fn a_signal_ends_the_server() {
    let project = callers(0);
    for signal in ["INT", "TERM"] {
        // A shell starts its background jobs so.
        let mut client = Client::connect(project.wrapped("trap '' INT; exec \"$@\"", &["serve"]));
        client.signal(signal);
        client.wait_for_end_of_output();
    }
}

#[test]
#[cfg(unix)]
fn the_death_of_its_parent_ends_the_server() {
    let project = callers(0);
    let mut client = Client::connect(project.wrapped("\"$@\"; true", &["serve"]));
    client.signal("KILL");
    client.wait_for_end_of_output();
}

#[test]
fn index_watch_follows_changes() {
    let project = callers(0);
    let mut watcher = project.command(&["index", "--watch"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.nth(1).unwrap().starts_with("Watching"));
    project.write("../next", "def added(): ...");
    std::fs::rename(project.root.join("../next"), project.root.join("new.py")).unwrap();
    assert_eq!(lines.next().unwrap(), "Indexed 1 file.");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(project.text(&["index"]).contains("(0 indexed anew)"));
}

#[test]
#[cfg(target_os = "linux")]
fn no_ignored_folder_is_watched() {
    let project = Project::new("-- .gitignore --\nlogs/\n-- src/a.py --\ndef f(): ...");
    (0..30).for_each(|number| {
        ["logs", "node_modules"].iter().for_each(|top| project.write(&format!("{top}/{number}/a.js"), ""));
    });
    let mut client = Client::start(&project, &[]);
    let id = client.id();
    let watches = || {
        let files = std::fs::read_dir(format!("/proc/{id}/fdinfo")).unwrap();
        let texts = files.filter_map(|entry| std::fs::read_to_string(entry.ok()?.path()).ok());
        texts.map(|text| text.matches("inotify wd:").count()).sum::<usize>()
    };
    while watches() == 0 {
        client.call("query_symbol", json!({"symbol": "f"})).unwrap();
    }
    client.call("query_symbol", json!({"symbol": "f"})).unwrap();
    assert_eq!(watches(), 3, "the root, src, and the cookies in the cache");
}
