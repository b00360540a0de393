//! `trial`, with a stand-in for Claude Code. `tests/clients/measuring.py` has the real one.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::project::Project;

/// It solves a task in 1 call if it has the graph, and otherwise makes 4. The files `hang-N` and `fail-N`
/// in the home folder spoil its Nth run.
const CLAUDE: &str = r#"#!/bin/sh
echo "$PWD $(cat) $(cat a.py) $(command -v crowfly || echo unreachable) $*" >> ~/runs
number=$(($(wc -l < ~/runs)))
echo '{"type": "system", "subtype": "init", "model": "first-model"}'
[ -e ~/fail-$number ] && echo '{"type": "result", "is_error": true, "result": "Rate limit"}' && exit 1
calls="1 2 3 4"
"$BINARY" symbol total > /dev/null 2>&1 && calls=1 && touch solved
for call in $calls; do
  echo '{"type": "assistant", "message": {"id": "'$call'", "content": [{"type": "tool_use", "id": "'$call'", "name": "Read"}]}}'
done
echo changed > a.py; git branch made-by-agent
if [ -e ~/hang-$number ]; then sleep 60 & echo $! > ~/child; kill -"$(cat ~/hang-$number)" $PPID; wait; fi
echo '{"type": "result", "modelUsage": {"m": {"inputTokens": 90, "cacheReadInputTokens": 10, "outputTokens": 5}}}'
"#;

const TASKS: &str = r#"
[[task]]
kind = "bug"
prompt = "--fix $(this)"
acceptance = """
test -e a.py
test -e solved
"""

[[task]]
kind = "feature"
prompt = "Add that"
setup = "touch prepared"
acceptance = "test -e prepared"
"#;

struct Bench(Project);

impl Bench {
    fn new(tasks: &str) -> Self {
        let project = Project::new("-- a.py --\ndef total(): ...");
        project.run_git(&["init", "--quiet"]);
        project.commit();
        project.write("../tasks.toml", tasks);
        project.write("../tmp/other", "");
        project.write("../bin/claude", CLAUDE);
        let programs = project.scratch.path().join("bin");
        fs::set_permissions(programs.join("claude"), fs::Permissions::from_mode(0o755)).unwrap();
        symlink(env!("CARGO_BIN_EXE_crowfly"), programs.join("crowfly")).unwrap();
        Self(project)
    }

    fn home(&self) -> &Path {
        self.0.scratch.path()
    }

    /// The exit code, standard output and standard error.
    fn trial(&self, options: &[&str], answer: &str) -> (i32, String, String) {
        let mut command = self.0.command(&[&["trial", "tasks.toml"], options].concat());
        command.env("PATH", format!("{}/bin:{}", self.home().display(), std::env::var("PATH").unwrap()));
        command.env("BINARY", env!("CARGO_BIN_EXE_crowfly")).env("TMPDIR", self.home().join("tmp"));
        command.current_dir(self.home()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(answer.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap_or(-1), text(output.stdout), text(output.stderr))
    }

    fn runs(&self) -> Vec<String> {
        fs::read_to_string(self.home().join("runs")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn assert_no_worktree_or_process_is_left(&self) {
        assert_eq!(fs::read_dir(self.home().join("tmp")).unwrap().count(), 1);
        if let Ok(child) = fs::read_to_string(self.home().join("child")) {
            let state = fs::read_to_string(format!("/proc/{}/stat", child.trim())).unwrap_or_default();
            assert!(!state.contains("(sleep) S"), "{state}");
        }
    }
}

#[test]
fn it_shows_the_number_of_runs_and_asks_first() {
    let bench = Bench::new(TASKS);
    for answer in ["", "n\n"] {
        let (code, _, errors) = bench.trial(&[], answer);
        assert!(code == 1 && errors.starts_with("12 runs of Claude Code"), "{errors}");
    }
    assert!(bench.runs().is_empty());
}

#[test]
fn each_run_has_a_fresh_worktree_and_only_one_arm_has_crowfly() {
    let bench = Bench::new(&format!("\u{feff}{}", TASKS.replace('\n', "\r\n")));
    bench.0.write("a.py", "uncommitted");
    let (code, table, errors) = bench.trial(&["--runs", "2"], "y\n");
    assert!(code == 0 && errors.contains("uncommitted changes are not part"), "{errors}");
    let row = "bug (2 pairs) tool calls 4 [4, 4] 1 [1, 1] -75% [-75%, -75%]";
    assert!(table.lines().any(|it| it.split_whitespace().eq(row.split(' '))), "{table}");

    let report: Value = serde_json::from_str(&bench.trial(&["--runs", "2", "--json"], "").1).unwrap();
    assert_eq!(
        report["kinds"]["bug"]["pass_rate"]["with"],
        json!({"value": 100.0, "interval": [34.2, 100.0]})
    );
    assert_eq!(report["total"]["pass_rate"]["without"]["value"], 50.0);
    assert_eq!(report["kinds"]["feature"]["input_tokens"]["with"]["value"], 100.0);

    let runs = bench.runs();
    let having = |part: &str| runs.iter().filter(|it| it.contains(part)).count();
    assert_eq!(
        [runs.len(), having("def total"), having("--fix $(this)"), having("unreachable")],
        [8, 8, 4, 4]
    );
    assert_eq!(having("--model first-model"), 7);
    assert_eq!(fs::read_to_string(bench.0.root.join("a.py")).unwrap(), "uncommitted");
    let branches = Command::new("git").arg("branch").current_dir(&bench.0.root).output().unwrap().stdout;
    assert!(!String::from_utf8(branches).unwrap().contains("made-by-agent"));
    bench.assert_no_worktree_or_process_is_left();
}

#[test]
fn it_resumes_at_the_same_commit_after_an_interruption_or_a_failure() {
    let bench = Bench::new(TASKS);
    bench.0.write("../fail-2", "");
    bench.0.write("../hang-4", "INT");
    let (code, _, errors) = bench.trial(&["-n", "1", "--yes"], "");
    assert!(
        code == 2 && errors.contains("Rate limit") && errors.contains("interrupted. Runs left: 2"),
        "{errors}"
    );
    bench.assert_no_worktree_or_process_is_left();

    bench.0.write("a.py", "later");
    bench.0.commit();
    let (code, _, errors) = bench.trial(&["-n", "1", "--yes"], "");
    assert!(code == 0 && errors.contains("Finished earlier: 2. Left: 2."), "{errors}");
    assert!(bench.runs().len() == 6 && bench.runs().iter().all(|it| it.contains("def total")));

    bench.0.write("../tasks.toml", TASKS.replace("Add that", "Add this"));
    assert!(bench.trial(&["-n", "1"], "").2.contains("Left: 2."));
}

#[test]
fn an_agent_is_stopped_at_the_time_limit() {
    let bench = Bench::new(TASKS.rsplit_once("[[task]]").unwrap().0);
    bench.0.write("../hang-1", "0");
    let (_, report, errors) = bench.trial(&["-n", "1", "--yes", "--timeout", "3", "--json"], "");
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["runs"][0]["timed_out"], true, "{errors}");
    bench.assert_no_worktree_or_process_is_left();
}

#[test]
fn a_check_finds_the_task_that_passes_untouched() {
    let bench = Bench::new(TASKS);
    let (code, output, _) = bench.trial(&["--check"], "");
    assert!(code == 1 && output.contains("task-1: fails") && output.contains("task-2: passes"), "{output}");
    assert!(bench.runs().is_empty());
}

#[test]
fn a_bad_file_is_refused_before_anything_is_spent() {
    let bench = Bench::new("");
    let cases = [
        (String::new(), "it has no tasks"),
        (TASKS.replace("kind = \"feature\"", ""), "task 2: it has no kind"),
        (TASKS.replace("\"bug\"", "bug"), "on line 3"),
        (TASKS.replace("kind", "name = 'a'\nkind"), "two tasks are named a"),
        (format!("runs = 0{TASKS}"), "runs must be"),
        (format!("setup = 'echo no disk; false'{TASKS}"), "the setup of task-1 failed: no disk"),
        (include_str!("../../../../examples/trial/flask.toml").to_owned(), "has no commit 7fff56f5"),
    ];
    for (tasks, complaint) in cases {
        bench.0.write("../tasks.toml", tasks);
        let (code, _, errors) = bench.trial(&["--yes"], "");
        assert!(code == 2 && errors.contains(complaint), "{errors}");
    }
    assert!(bench.runs().is_empty());
}
