//! Which files are indexed, and that answers follow them.

use std::fs;

use serde_json::json;

use crate::project::{Project, items};
use crate::server::Client;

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
fn a_running_server_sees_each_write_at_once() {
    let project = Project::new("");
    let mut client = Client::start(&project, &[]);
    let mut is_found =
        |name: &str| client.call("query_symbol", json!({"symbol": name})).unwrap().starts_with("function");
    for round in 0..10 {
        project.write("a.ts", format!("function name{round}() {{}}"));
        assert!(is_found(&format!("name{round}")));
    }
    project.write(".gitignore", "a.ts");
    assert!(!is_found("name9"));
    fs::rename(project.root.join("a.ts"), project.root.join("b.ts")).unwrap();
    assert!(is_found("name9"));
    fs::remove_file(project.root.join("b.ts")).unwrap();
    assert!(!is_found("name9"));
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let text = "const é = 1;\nexport function f() {\n  return é + é;\n}\n";
    let export = |bytes: Vec<u8>| {
        let project = Project::new("");
        project.write("a.ts", bytes);
        project.text(&["export"])
    };
    let clean = export(text.into());
    assert!(clean.contains(r#""line":3,"column":14"#));
    assert_eq!(export(format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into()), clean);
    assert_eq!(export(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
}

#[test]
fn answers_survive_a_damaged_or_missing_cache() {
    let project = Project::new("-- a.ts --\nfunction f() {}\nf();");
    let answer = project.text(&["symbol", "f"]);
    let cache = project.json(&["status"])["cache"].as_str().unwrap().to_owned();
    fs::write(&cache, "garbage".repeat(5000)).unwrap();
    assert_eq!(project.text(&["symbol", "f"]), answer);
    assert!(fs::read(&cache).unwrap().starts_with(b"SQLite"));

    let folder = project.scratch.path().join("cache");
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "a file where the folder should be").unwrap();
    assert_eq!(project.text(&["symbol", "f"]), answer);
    assert!(project.text(&["status"]).contains("Cache: not saved"));
}
