//! Diagrams and exports, read back as other tools would read them.

use crate::project::Project;

const FIXTURE: &str = "-- a.py --
class Größe:
    def __call__(self): ...
    def grow(self): ...
def run(size: Größe, other):
    size.__call__()
    other.grow()
";

#[test]
fn diagrams_dash_what_is_not_proven() {
    let project = Project::new(FIXTURE);
    insta::assert_snapshot!(project.text(&["callers", "run", "--format", "mermaid"]), @r#"
    flowchart LR
      n0["run a.py:4"]
      n1["Größe.#95;#95;call#95;#95; a.py:2"]
      n2["Größe.grow a.py:3"]
      n0 --> n1
      n0 -.-> n2
    "#);
    insta::assert_snapshot!(project.text(&["callers", "run", "--to", "grow", "--format", "dot"]), @r#"
    digraph calls { rankdir=LR; node [shape=box];
      n0 [label="run a.py:4"];
      n1 [label="Größe.grow a.py:3"];
      n0 -> n1 [style=dashed];
    }
    "#);
}

#[test]
fn sqlite_joins_calls_to_symbols() {
    let project = Project::new(FIXTURE);
    let path = project.scratch.path().join("graph.sqlite");
    project.text(&["export", "--format", "sqlite", "--output", path.to_str().unwrap()]);
    let database = rusqlite::Connection::open(path).unwrap();
    let rows = |query| -> Vec<String> {
        database
            .prepare(query)
            .unwrap()
            .query_map([], |row| row.get(0))
            .unwrap()
            .map(Result::unwrap)
            .collect()
    };
    let calls = "SELECT a.name || ' ' || b.qualified_name || ' ' || resolution FROM calls
        JOIN symbols a ON a.id = caller JOIN symbols b ON b.id = callee ORDER BY calls.line";
    assert_eq!(rows(calls), ["run a.Größe.__call__ exact", "run a.Größe.grow possible"]);
    assert_eq!(rows("SELECT name FROM refs WHERE target IS NOT NULL ORDER BY line"), ["Größe", "__call__"]);
}

#[cfg(unix)]
#[test]
fn names_stay_text() {
    let name = "a\"]; `<b>\\'\u{9b}\n.py";
    let project = Project::of_files(&[(name, "def run(): run()".to_owned())]);
    for format in ["mermaid", "dot"] {
        let diagram = project.text(&["callers", "run", "--format", format]);
        assert!(diagram.matches('"').count() == 2 && !diagram.contains(['<', '`', '\u{9b}']), "{diagram}");
    }
    for arguments in [&["export"][..], &["symbol", "run", "--json"], &["explore", "run", "--json"]] {
        let text = project.text(arguments);
        assert!(!text.contains('\u{9b}') && text.contains("\\u009b"), "{text}");
    }
    assert_eq!(project.symbols("run")[0]["path"], name);
    let index = crate::scip_index::export(&project);
    let symbol = scip::symbol::parse_symbol(&index.documents[0].symbols[0].symbol).unwrap();
    assert_eq!(Vec::from_iter(symbol.descriptors.iter().map(|it| &it.name)), [name, "run"]);
}
