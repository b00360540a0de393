//! Which files are indexed.

use crate::project::{Project, items};

#[test]
fn status_names_what_is_left_out_and_why() {
    let project = Project::new(
        "-- .gitignore --\n*.gen.ts\n-- .crowflyignore --\nold/\n!kept.gen.ts\n-- package.json --\n{}",
    );
    let code = [
        "a.gen.ts",
        "kept.gen.ts",
        "old/a.ts",
        "dist/a.js",
        "src/dist/a.ts",
        "node_modules/a/a.js",
        "a.min.js",
    ];
    for path in code.into_iter().chain([
        "venv/a.ts",
        "venv/pyvenv.cfg",
        "tmp/CACHEDIR.TAG",
        ".env.local",
        "yarn.lock",
    ]) {
        project.write(path, "export const needle = 1;\n");
    }
    project.write("logo.png", b"needle\0");
    project.write("broken.ts", "\nfunction (");
    assert_eq!(project.places("needle"), ["kept.gen.ts:1", "src/dist/a.ts:1"]);
    let status = project.json(&["status"]);
    let skipped = items(&status["skipped"])
        .iter()
        .map(|it| [&it["path"], &it["reason"]].map(|it| it.as_str().unwrap()));
    assert_eq!(
        skipped.collect::<Vec<_>>(),
        [
            [".env.local", "may hold secrets"],
            ["a.min.js", "minified"],
            ["dist/", "build output"],
            ["logo.png", "binary"],
            ["node_modules/", "installed dependencies"],
            ["tmp/", "cache folder"],
            ["venv/", "virtual environment"],
            ["yarn.lock", "lock file"],
        ]
    );
    assert_eq!(status["unparsed"][0]["path"], "broken.ts");
}

#[test]
fn a_compilation_database_is_read_from_an_ignored_build_folder() {
    let project = Project::new(
        r#"-- .gitignore --
build/
-- one/port.h --
static int port;
-- two/port.h --
static int port;
-- main.c --
#include <port.h>
int main(void) { return port; }
-- build/compile_commands.json --
[{"directory": "/p/build", "file": "/p/main.c", "command": "cc -I/p/two -Dport_x -o port /p/main.c"}]"#,
    );
    let port = &project.symbols("two/port.h:port")[0];
    assert_eq!(port["references"][0]["resolution"], "exact");
    assert!(!project.text(&["symbol", "two/port.h:port"]).contains("compile_commands"));
}

/// Git sets these for its hooks, which may ask about any repository.
#[test]
fn the_variables_of_another_repository_change_no_answer() {
    let project = Project::new("-- package.json --\n{}\n-- build/a.ts --\nexport function needle() {}");
    let other = Project::new("-- other.ts --");
    for repository in [&project, &other] {
        repository.run_git(&["init", "--quiet"]);
        repository.commit();
    }
    project.replace("build/a.ts", "{}", "{ return 1; }");
    let variables = [
        ("GIT_DIR", ".git"),
        ("GIT_COMMON_DIR", ".git"),
        ("GIT_INDEX_FILE", ".git/index"),
        ("GIT_OBJECT_DIRECTORY", ".git/objects"),
        ("GIT_WORK_TREE", "."),
    ];
    for question in [&["symbol", "needle"][..], &["impact"]] {
        let expected = project.text(question);
        assert!(expected.contains("needle") && expected.contains("build/a.ts"), "{expected}");
        for (name, path) in variables {
            let output = project.command(question).env(name, other.root.join(path)).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{name}");
        }
    }
}
