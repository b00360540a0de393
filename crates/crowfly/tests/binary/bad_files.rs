//! No file costs more than itself, and nothing outside the root is read out. `bench/limits` times such files.

use serde_json::json;

use crate::project::{Project, items};
use crate::server::Client;

const PLAIN: &str = "-- plain.py --\ndef plain(): ...\nplain()";

fn assert_still_answers(project: &Project) -> String {
    let answer = project.text(&["symbol", "plain"]);
    assert!(answer.contains("1 reference"), "{answer}");
    answer
}

fn skip_reason(project: &Project, path: &str) -> String {
    let status = project.json(&["status"]);
    let skipped = items(&status["skipped"]).iter().find(|it| it["path"] == path);
    skipped.map_or("", |it| it["reason"].as_str().unwrap()).to_owned()
}

#[test]
fn a_file_past_a_limit_is_skipped_and_named() {
    let (brackets, sum) = ("(".repeat(100_000) + "a" + &")".repeat(100_000), "a + ".repeat(100_000) + "a");
    let mut files = vec![("a.py", "x=1;".repeat(12_500_000), "larger than 16 MB")];
    for value in [brackets, sum] {
        let sources = [
            ("a.py", format!("x = {value}")),
            ("a.ts", format!("let x = {value};")),
            ("A.java", format!("class A {{ int x = {value}; }}")),
            ("a.go", format!("package a\nvar x = {value}")),
            ("a.rs", format!("const X: u8 = {value};")),
        ];
        files.extend(sources.map(|(path, text)| (path, text, "nested too deeply to parse")));
    }
    for (path, text, reason) in files {
        let project = Project::new(PLAIN);
        project.write(path, text);
        assert!(
            assert_still_answers(&project).contains(&format!("Not searched: {path} ({reason}).")),
            "{path}"
        );
        assert_eq!(skip_reason(&project, path), reason);
    }
}

#[test]
fn a_large_file_of_real_shape_is_read() {
    let project = Project::new(PLAIN);
    let row = format!("    ({:?}, 1),\n", "text ".repeat(100));
    project.write("table.py", format!("TABLE = [\n{}]\ndef last(): ...\n", row.repeat(18_000)));
    assert_eq!(project.places("last"), ["table.py:18003"]);
}

#[test]
fn c_and_cpp_are_read_however_they_nest() {
    let double = |level: usize| {
        format!("#define M{}(x) (M{level}(x) ? M{level}(x) : M{level}(M{level}(x)))\n", level + 1)
    };
    let bomb = format!(
        "#define M0(x) x.next\n{}static M40(it);\nint x = M40(it).last",
        (0..40).map(double).collect::<String>()
    );
    let runs =
        ["(", "a + ", "requires ", "\n#if a\n", "\n#elif a\n", "struct a {"].map(|it| it.repeat(20_000));
    for text in runs.into_iter().chain([bomb]) {
        let project = Project::new(PLAIN);
        project.write("a.hpp", "#ifndef A\n#include \"a.cpp\"\n#define A A\n#endif\nint last;");
        project.write("a.cpp", format!("#include \"a.hpp\"\nint first = last;\n{text}"));
        assert_still_answers(&project);
        assert!(project.text(&["symbol", "last"]).contains("int first = last;"), "{}", &text[..20]);
    }
}

#[test]
fn cycles_end() {
    let project = Project::new(&format!(
        "{PLAIN}
-- a.py --
from b import *
from b import B, loop
class A(B):
    def run(self): return self.other().run()
Alias = Other
Other = Alias
def use(it: Alias, a: A): it.run(); a.missing(); loop()
-- b.py --
from a import *
from a import A, loop
class B(A):
    def other(self): return self.run().other()
-- a.ts --
export * from './b';
export {{ loop }} from './b';
type T = U[]; type U = T[number];
class A extends B {{ run() {{}} }} class B extends A {{}}
declare const it: U; it.run(); new B().missing();
-- b.ts --
export * from './a';
export {{ loop }} from './a';
import {{ nothing }} from './a'; nothing();
-- tsconfig.json --
{{\"extends\": \"./tsconfig.json\"}}
-- A.java --
class A<T extends T> extends B {{ void run(T it) {{ it.run(missing()); }} }} class B extends A {{}}
-- a.go --
package a
type A struct {{ *B }}; type B struct {{ *A }}; type C = D; type D = C
func run(a A, c C) {{ a.missing(); c.run() }}
-- lib.rs --
mod a {{ pub use super::b::*; pub use super::b::run; }} mod b {{ pub use super::a::*; pub use super::a::run; }}
struct S; impl std::ops::Deref for S {{ type Target = S; }} type T = U; type U = T;
fn main(s: S, t: T) {{ a::run(); s.missing(); t.run(); }}"
    ));
    assert_still_answers(&project);
    assert!(project.text(&["export"]).contains(r#""name":"missing""#));
    assert_eq!(project.places("run").len(), 4);
    assert!(project.text(&["callers", "run", "--depth", "10"]).contains("A.run"));
}

#[test]
#[cfg(unix)]
fn link_loops_pipes_and_unreadable_files_are_stepped_over() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&format!("{PLAIN}\n-- locked.py --\n-- .git/HEAD --"));
    let at = |path: &str| project.root.join(path);
    for (link, target) in [("loop", "."), ("one.py", "two.py"), ("two.py", "one.py")] {
        symlink(target, at(link)).unwrap();
    }
    let pipes = ["a.py", ".gitignore", "package.json", ".git/commondir"].map(at);
    assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
    assert_still_answers(&project);
    assert_eq!(skip_reason(&project, "a.py"), "not a regular file");
    assert_eq!(skip_reason(&project, "loop"), "symbolic link");

    std::fs::set_permissions(at("locked.py"), PermissionsExt::from_mode(0o000)).unwrap();
    let answer = project.unprivileged(&["symbol", "plain"]).output().unwrap().stdout;
    let answer = String::from_utf8(answer).unwrap();
    assert!(
        answer.contains("1 reference") && answer.contains("locked.py (unreadable: permission denied)"),
        "{answer}"
    );
}

#[test]
fn nothing_outside_the_root_and_no_secret_is_read_out() {
    const SECRET: &str = "token = 'hunter2'\n";
    let project = Project::new(&format!(
        "{PLAIN}\n-- a.ts --\nimport {{ token }} from '../outside/a';\n-- a.c --\n#include \"../outside/a.h\""
    ));
    for path in ["../outside/a.py", "../outside/a.ts", "../outside/a.h", ".env", "deploy/id_rsa", "tls.pem"] {
        project.write(path, SECRET);
    }
    let outside = project.scratch.path().join("outside");
    #[cfg(unix)]
    for (link, target) in [("folder", outside.clone()), ("file.py", outside.join("a.py"))] {
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();
    }
    let mut client = Client::start(&project, &[]);
    let absolute = outside.join("a.py").display().to_string();
    for symbol in ["token", "../outside/a.py", &absolute, "folder/a.py:1", "file.py", ".env", "tls.pem:1"] {
        for (name, value) in
            [("path", ""), ("path", "../outside"), ("root", "../outside"), ("root", "folder")]
        {
            let (Ok(answer) | Err(answer)) =
                client.call("query_symbol", json!({"symbol": symbol, name: value}));
            assert!(!answer.contains("hunter2"), "{symbol} {name} {value}: {answer}");
        }
    }
    project.write("inside.py", SECRET);
    assert!(client.call("query_symbol", json!({"symbol": "token"})).unwrap().contains("hunter2"));
}

#[test]
#[cfg(unix)]
fn control_characters_reach_the_terminal_escaped() {
    let mut project = Project::new("");
    project.root.push("root\u{1b}[2J");
    project.write("a\u{1b}[2J\n.py", "def plain(): ... # \u{1b}]0;title\u{7} \u{9b}2J \r\nplain(");
    project.write("b\u{1b}[2J.lock", "");
    let questions: [&[&str]; 7] = [
        &["symbol", "plain"],
        &["callers", "plain"],
        &["symbol", "plain", "--path", "\u{1b}[2J"],
        &["symbol", "plain", "--json"],
        &["status"],
        &["index"],
        &["clean"],
    ];
    for arguments in questions {
        let output = project.run(arguments);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("[2J"), "{arguments:?}: {printed}");
        assert!(
            !printed.contains(|it: char| it.is_control() && !"\n\t".contains(it)),
            "{arguments:?}: {printed:?}"
        );
    }
}
