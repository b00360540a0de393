//! An answer reflects every write that finished before the question.

use std::fs::{self, File};
use std::io::Write;

use serde_json::json;

use crate::project::Project;
use crate::server::Client;

/// Where the server says that the function `name` is defined.
fn place(client: &mut Client, name: &str) -> Option<String> {
    let answer = client.call("query_symbol", json!({"symbol": name})).unwrap();
    Some(answer.strip_prefix("function ")?.split_whitespace().nth(1)?.to_owned())
}

fn function(round: usize) -> String {
    format!("export function name{round:03}() {{}}\n")
}

#[test]
fn five_hundred_writes_are_each_seen_at_once() {
    let project = Project::new("-- use.ts --\nimport { aliased } from '@lib';\naliased();");
    let at = |path: &str| project.root.join(path);
    for side in ["left", "right"] {
        project.write(&format!("{side}.ts"), "export function aliased() {}");
    }
    project.run_git(&["init", "-qb", "main"]);
    for branch in ["red", "blue"] {
        project.run_git(&["checkout", "-qb", branch]);
        project.write(&format!("{branch}/a.ts"), format!("export function {branch}() {{}}"));
        project.run_git(&["add", branch]);
        project.run_git(&["commit", "-qm", branch]);
    }
    let mut client = Client::start(&project, &[]);
    let mut folder = "moved0".to_owned();
    for round in 0..500 {
        let (name, file) = (format!("name{round:03}"), format!("{folder}/deep/a.ts"));
        let previous = format!("name{:03}", round.max(1) - 1);
        let is_even_turn = round / 10 % 2 == 0;
        let (name, expected) = match round % 10 {
            0 | 1 => {
                project.write(&file, function(round));
                (name, Some(file))
            }
            2 => {
                let modified = at(&file).metadata().unwrap().modified().unwrap();
                project.write(&file, function(round));
                File::options().write(true).open(at(&file)).unwrap().set_modified(modified).unwrap();
                (name, Some(file))
            }
            3 => {
                project.write("a.ts.tmp", function(round));
                fs::rename(at("a.ts.tmp"), at(&file)).unwrap();
                (name, Some(file))
            }
            4 => {
                let moved = format!("moved{round}");
                fs::rename(at(&std::mem::replace(&mut folder, moved)), at(&folder)).unwrap();
                (previous, Some(format!("{folder}/deep/a.ts")))
            }
            5 => {
                project.write(&file, function(round));
                (name, Some(file))
            }
            6 if is_even_turn => {
                fs::remove_file(at(&file)).unwrap();
                (previous, None)
            }
            6 => {
                fs::remove_dir_all(at(&folder)).unwrap();
                (previous, None)
            }
            7 => {
                project.run_git(&["checkout", "-q", if is_even_turn { "red" } else { "blue" }]);
                ("blue".to_owned(), (!is_even_turn).then(|| "blue/a.ts".to_owned()))
            }
            8 => {
                project.write(".crowflyignore", if is_even_turn { "red/" } else { "" });
                ("red".to_owned(), (!is_even_turn).then(|| "red/a.ts".to_owned()))
            }
            _ => {
                let side = if is_even_turn { "left.ts" } else { "right.ts" };
                project.write(
                    "tsconfig.json",
                    json!({"compilerOptions": {"paths": {"@lib": [side]}}}).to_string(),
                );
                let answer =
                    client.call("query_symbol", json!({"symbol": format!("{side}:aliased")})).unwrap();
                assert!(answer.contains("2 references, all exact"), "round {round}: {answer}");
                continue;
            }
        };
        assert_eq!(place(&mut client, &name), expected.map(|path| path + ":1"), "round {round}");
    }
}

/// On Windows a folder's listing shows neither write.
#[test]
fn a_write_through_an_open_file_or_another_hard_link_is_seen() {
    let project = Project::of_files(&[("open.ts", function(0)), ("linked.ts", function(1))]);
    fs::hard_link(project.root.join("linked.ts"), project.root.join("../second-name.ts")).unwrap();
    // Until then the files are compared by content anyway.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    assert_eq!(project.places("name000"), ["open.ts:1"]);
    let mut open = File::options().append(true).open(project.root.join("open.ts")).unwrap();
    open.write_all(function(2).as_bytes()).unwrap();
    project.write("../second-name.ts", function(3));
    assert_eq!([project.places("name002"), project.places("name003")], [["open.ts:2"], ["linked.ts:1"]]);
}

#[test]
fn files_of_one_size_and_time_that_change_places_are_told_apart() {
    let project = Project::of_files(&[("a.ts", function(0)), ("b.ts", function(1))]);
    let at = |path: &str| project.root.join(path);
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(500_000_000);
    let times = fs::FileTimes::new().set_modified(time);
    #[cfg(windows)]
    let times = std::os::windows::fs::FileTimesExt::set_created(times, time);
    for path in ["a.ts", "b.ts"] {
        File::options().write(true).open(at(path)).unwrap().set_times(times).unwrap();
    }
    std::thread::sleep(std::time::Duration::from_millis(2100));
    assert_eq!(project.places("name000"), ["a.ts:1"]);
    fs::rename(at("b.ts"), at("a.ts")).unwrap();
    assert_eq!(project.places("name001"), ["a.ts:1"]);
}

/// None of these makes an event in a watched folder, and all happen to a tree that has been at rest.
#[test]
#[cfg(unix)]
fn changes_that_a_watcher_cannot_hear_are_seen_too() {
    let project = Project::new("-- package.json --\n{}\n-- env/pyvenv.cfg --");
    let at = |path: &str| project.root.join(path);
    for (round, path) in
        ["linked.ts", "excluded.ts", "env/a.ts", "build/a.ts", "restored.ts"].iter().enumerate()
    {
        project.write(path, function(round));
    }
    project.run_git(&["init", "-q"]);
    fs::hard_link(at("linked.ts"), at("../second-name.ts")).unwrap();
    // Until then the files are compared by content anyway.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let modified = at("restored.ts").metadata().unwrap().modified().unwrap();
    let changes: [(&dyn Fn(), &str, bool); 4] = [
        (&|| project.write("../second-name.ts", function(9)), "name009", true),
        (&|| project.write(".git/info/exclude", "excluded.ts"), "name001", false),
        (&|| fs::remove_file(at("env/pyvenv.cfg")).unwrap(), "name002", true),
        (&|| project.run_git(&["add", "build"]), "name003", true),
    ];
    assert_eq!(project.places("name004"), ["restored.ts:1"]);
    for (change, name, is_found) in changes {
        let mut client = Client::start(&project, &[]);
        for _ in 0..3 {
            assert_eq!(place(&mut client, name).is_some(), !is_found, "{name}");
        }
        change();
        assert_eq!(place(&mut client, name).is_some(), is_found, "{name}");
        std::thread::sleep(std::time::Duration::from_millis(2100));
    }
    project.write("restored.ts", function(8));
    File::options().write(true).open(at("restored.ts")).unwrap().set_modified(modified).unwrap();
    assert_eq!(project.places("name008"), ["restored.ts:1"]);
}

#[test]
#[cfg(unix)]
fn a_root_that_was_replaced_is_read_afresh() {
    let mut project = Project::new("");
    project.root = project.root.join("parent/root");
    project.write("a.ts", function(0));
    let mut client = Client::start(&project, &[]);
    (0..3).for_each(|_| assert!(place(&mut client, "name000").is_some()));
    let parent = project.root.parent().unwrap();
    fs::rename(parent, parent.with_file_name("old")).unwrap();
    for round in 1..4 {
        project.write("a.ts", function(round));
        assert!(place(&mut client, &format!("name{round:03}")).is_some());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_the_watcher_lost_in_an_overflow_is_seen() {
    use std::io::Write;
    let project =
        Project::new("-- .gitignore --\n*.log\n-- a.log --\n-- b.log --\n-- a.ts --\nfunction old() {}");
    let mut client = Client::start(&project, &[]);
    (0..3).for_each(|_| assert!(place(&mut client, "old").is_some()));
    let queue = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    client.signal("STOP");
    let logs = ["a.log", "b.log"].map(|name| File::create(project.root.join(name)).unwrap());
    // Only equal events in a row are merged.
    for mut log in logs.iter().cycle().take(queue.trim().parse::<usize>().unwrap() + 1000) {
        log.write_all(b".").unwrap();
    }
    project.write("a.ts", function(1));
    client.signal("CONT");
    assert!(place(&mut client, "name001").is_some());
}

#[test]
fn after_any_edits_the_index_equals_a_fresh_one() {
    const PATHS: [&str; 8] =
        ["a.py", "b.py", "p/__init__.py", "p/a.py", "q/b.py", "a.ts", "p/index.ts", "q/b.ts"];
    const PYTHON: [&str; 6] = [
        "class A:\n    def run(self): ...",
        "from a import A",
        "from p import *",
        "from .a import A as B",
        "class B(A):\n    def run(self): super().run()",
        "def use(it: B): it.run(); A().run(",
    ];
    const TYPESCRIPT: [&str; 5] = [
        "export class A { run() {} }",
        "export * from '../a';",
        "import { A } from '../p';",
        "import { A } from '@/b';",
        "new A().run();",
    ];
    const SETTINGS: [(&str, &str); 4] = [
        (".gitignore", "p/"),
        (".gitignore", "b.*"),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["q/*"]}}}"#),
        ("tsconfig.json", "{}"),
    ];
    for seed in 0..3 {
        let (project, mut random) = (Project::new(""), fastrand::Rng::with_seed(seed));
        // A server writes to the same cache meanwhile.
        let mut client = Client::start(&project, &[]);
        for step in 0..40 {
            let [path, other] = [(); 2].map(|()| random.choice(PATHS).unwrap());
            let at = |path: &str| project.root.join(path);
            // Removing or moving what is not there is one more edit that changes nothing.
            match random.u8(..10) {
                0 => drop(fs::remove_file(at(path))),
                1 => drop(fs::rename(at(path), at(other))),
                2 => drop(fs::rename(at("p"), at("q")).or_else(|_| fs::remove_dir_all(at("q")))),
                3 => random.choice(SETTINGS).into_iter().for_each(|(path, text)| project.write(path, text)),
                _ => {
                    let lines = if path.ends_with("py") { &PYTHON[..] } else { &TYPESCRIPT[..] };
                    project.write(path, [(); 3].map(|()| *random.choice(lines).unwrap()).join("\n"));
                }
            }
            let served = client.call("query_symbol", json!({"symbol": "run"})).unwrap();
            if step % 4 == 3 {
                let fresh = |arguments: &[&str]| {
                    let cache = tempfile::TempDir::new().unwrap();
                    let output = project.command(arguments).env("CROWFLY_CACHE_DIR", cache.path()).output();
                    String::from_utf8(output.unwrap().stdout).unwrap()
                };
                assert_eq!(project.text(&["export"]), fresh(&["export"]), "seed {seed}, step {step}");
                assert_eq!(served, fresh(&["symbol", "run"]), "seed {seed}, step {step}");
            }
        }
    }
}
