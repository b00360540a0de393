//! Exit codes, pipes, colour and the choice of root.

use std::process::Stdio;

use serde_json::Value;

use crate::project::Project;

const FIXTURE: &str = "-- package.json --\n{}\n-- src/a.ts --\nexport function alpha() {} // \u{1b}[31m";

#[test]
fn exit_codes_are_those_of_grep() {
    let project = Project::new(FIXTURE);
    let code = |arguments: &[&str]| project.run(arguments).status.code().unwrap();
    assert_eq!(code(&["symbol", "alpha"]), 0);
    assert_eq!(code(&["symbol", "beta"]), 1);
    assert_eq!(code(&["callers", "beta", "--json"]), 1);
    assert_eq!(code(&["symbol", "alpha", "--role", "use"]), 2);
    assert_eq!(code(&["symbol", "alpha", "--path", "nowhere"]), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Project::new(FIXTURE);
    for arguments in [&["export"][..], &["symbol", "alpha"], &["status"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_pipe_gets_no_escape_codes_unless_it_asks() {
    let project = Project::new(FIXTURE);
    assert!(!project.text(&["symbol", "alpha"]).contains('\u{1b}'));
    let forced = project.command(&["symbol", "alpha"]).env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(String::from_utf8(forced.stdout).unwrap().contains("\u{1b}[36malpha"));
}

#[test]
fn the_root_is_the_worktree_else_the_nearest_manifest_and_never_home() {
    let project = Project::new(FIXTURE);
    project.write("tools/package.json", "{}");
    let status_in = |folder: &str| {
        project
            .bare_command()
            .args(["status", "--json"])
            .current_dir(project.root.join(folder))
            .output()
            .unwrap()
    };
    let root_from =
        |folder| serde_json::from_slice::<Value>(&status_in(folder).stdout).unwrap()["root"].take();
    assert!(root_from("src").as_str().unwrap().ends_with("project"));
    assert!(root_from("tools").as_str().unwrap().ends_with("tools"));
    project.write(".git/HEAD", "");
    assert!(root_from("tools").as_str().unwrap().ends_with("project"));
    if cfg!(unix) {
        project.write("../package.json", "{}");
        assert!(String::from_utf8(status_in("..").stderr).unwrap().contains("pass --root"));
    }
}
