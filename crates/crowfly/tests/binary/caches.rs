//! Whatever happens to a cache, and however many use it, the answer is right.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use serde_json::json;

use crate::project::Project;
use crate::server::Client;

const QUESTION: [&str; 3] = ["symbol", "target", "--all"];

/// `count` files that each call `target`.
pub(crate) fn callers(count: usize) -> Project {
    let project = Project::new("-- lib.py --\ndef target(): ...");
    for number in 0..count {
        project.write(
            &format!("p{}/m{number}.py", number % 20),
            "from lib import target\ndef call(): target()\n",
        );
    }
    project
}

fn store(project: &Project) -> PathBuf {
    project.json(&["status"])["cache"].as_str().unwrap().into()
}

fn cache_count(project: &Project) -> usize {
    fs::read_dir(project.scratch.path().join("cache")).unwrap().count()
}

#[test]
fn a_kill_at_any_moment_of_indexing_costs_no_answer() {
    let project = callers(800);
    let started = Instant::now();
    project.text(&["index"]);
    let (whole, answer) = (started.elapsed(), project.text(&QUESTION));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        project.text(&["clean"]);
        let mut indexer = project.command(&["index"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole.mul_f64(random.f64()));
        indexer.kill().unwrap();
        indexer.wait().unwrap();
        assert_eq!(project.text(&QUESTION), answer);
    }
}

/// The catalogs and the segments.
fn files_of(store: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(store.parent().unwrap()).unwrap().map(|it| it.unwrap().path());
    let mut files = Vec::from_iter(all.filter(|it| it.with_extension("") == store));
    files.sort_by_key(|it| it.metadata().unwrap().len());
    files
}

/// Damages each file of the cache in each way, and asks twice after each.
fn damage_and_ask(project: &Project, ask: &mut dyn FnMut() -> String) {
    let store = store(project);
    project.write("later.py", "import lib\nlib.target()\n");
    let (answer, mut random) = (ask(), fastrand::Rng::with_seed(2));
    assert!(answer.contains("101 references") && files_of(&store).len() >= 4, "{:?}", files_of(&store));
    for round in 0..40 {
        let files = files_of(&store);
        let file = &files[round / 5 % files.len()];
        let mut bytes = fs::read(file).unwrap();
        let at = random.usize(..bytes.len().max(1));
        match round % 5 {
            0 => bytes.truncate(at),
            1 => random.fill(&mut bytes),
            2 => random.fill(&mut bytes[at..]),
            3 => bytes.iter_mut().skip(at % 97).step_by(97).for_each(|it| *it ^= 1),
            _ => {}
        }
        if round % 5 == 4 { fs::remove_file(file) } else { fs::write(file, bytes) }.unwrap();
        assert_eq!(ask(), answer, "round {round}");
        assert_eq!(ask(), answer, "round {round}");
    }
}

#[test]
fn a_damaged_cache_costs_no_answer() {
    let project = callers(50);
    damage_and_ask(&project, &mut || project.text(&QUESTION));
}

#[test]
fn damage_under_a_running_server_costs_no_answer() {
    let project = callers(50);
    project.text(&["index"]);
    let mut client = Client::start(&project, &[]);
    damage_and_ask(&project, &mut || client.call("query_symbol", json!({"symbol": "target"})).unwrap());
}

#[test]
fn many_edits_leave_few_files_and_the_answer_of_a_fresh_index() {
    let project = callers(60);
    let (store, mut random) = (store(&project), fastrand::Rng::with_seed(3));
    for round in 0..50 {
        let number = random.usize(..80);
        let path = format!("p{}/m{number}.py", number % 20);
        if round % 4 > 0 || fs::remove_file(project.root.join(&path)).is_err() {
            project.write(&path, format!("import lib\n{}", "lib.target()\n".repeat(round)));
        }
        project.text(&["index"]);
        assert!(files_of(&store).len() <= 12, "round {round}: {:?}", files_of(&store));
    }
    let updated = project.text(&["export"]);
    project.text(&["clean"]);
    assert_eq!(project.text(&["export"]), updated);
}

#[test]
fn a_folder_whose_names_are_remembered_still_shows_a_new_file() {
    let project = Project::new("-- lib.py --\ndef target(): ...");
    (0..100).for_each(|it| project.write(&format!("p{it}/a.py"), ""));
    // Times that are newer than two seconds prove nothing, and are not remembered.
    std::thread::sleep(std::time::Duration::from_millis(2200));
    project.text(&["index"]);
    let folder = project.root.join("p7");
    let before = folder.metadata().unwrap().modified().unwrap();
    project.write("p7/b.py", "import lib\nlib.target()\n");
    // As an archiver does. Windows cannot open a folder so, and remembers no names.
    let _ = fs::File::open(folder).and_then(|it| it.set_modified(before));
    std::thread::sleep(std::time::Duration::from_millis(2200));
    assert!(project.text(&QUESTION).contains("b.py"));
}

#[test]
fn eight_processes_ask_while_files_change() {
    const ROUNDS: usize = 60;
    let project = callers(100);
    let written = AtomicUsize::new(0);
    // Each version of the file has one more call than the last.
    let check = |ask: &mut dyn FnMut() -> String| loop {
        let before = written.load(Ordering::SeqCst);
        let answer = ask();
        let count = answer.lines().find_map(|line| line.split_once(" references, all exact"));
        let calls = count.unwrap_or_else(|| panic!("{answer}")).0.parse::<usize>().unwrap() - 200;
        assert!((before..=written.load(Ordering::SeqCst) + 1).contains(&calls), "{calls} after {before}");
        assert!(!answer.contains("not saved"), "{answer}");
        if before == ROUNDS {
            break;
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| check(&mut || project.text(&["symbol", "target"])));
            scope.spawn(|| {
                let mut client = Client::start(&project, &[]);
                check(&mut || client.call("query_symbol", json!({"symbol": "target"})).unwrap());
            });
        }
        for round in 1..=ROUNDS {
            project.write("../next", format!("import lib\n{}", "lib.target()\n".repeat(round)));
            fs::rename(project.root.join("../next"), project.root.join("changing.py")).unwrap();
            written.store(round, Ordering::SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
    });
}

#[test]
fn a_new_worktree_starts_from_its_sibling_and_has_its_own_answers() {
    let project = callers(10);
    project.run_git(&["init", "-q"]);
    project.run_git(&["add", "."]);
    project.run_git(&["commit", "-qm", "all"]);
    project.text(&["index"]);
    project.run_git(&["worktree", "add", "-q", "../other"]);
    project.write("../other/lib.py", "\ndef target(): ...");
    let other = project.root.join("../other");
    let indexed = project.bare_command().arg("index").current_dir(&other).output().unwrap();
    assert!(String::from_utf8(indexed.stdout).unwrap().contains("(1 indexed anew)"));

    let mut client = Client::start(&project, &[]);
    let mut ask = |root| client.call("query_symbol", json!({"symbol": "target", "root": root})).unwrap();
    assert!(ask(&other).contains("lib.py:2") && ask(&project.root).contains("lib.py:1"));
    assert_eq!(cache_count(&project), 2);
    drop(client);
    fs::remove_dir_all(other).unwrap();
    project.text(&["index"]);
    assert_eq!(cache_count(&project), 1);
}

#[test]
fn clean_removes_caches_and_nothing_else() {
    let project = callers(1);
    project.text(&["index"]);
    project.bare_command().args(["index", "--root"]).arg(project.root.join("p0")).output().unwrap();
    project.write("../cache/notes-0123456789abcdef/root", "/somewhere/that/is/gone");
    assert!(project.text(&["clean"]).starts_with("Removed the cache of "));
    assert_eq!(cache_count(&project), 2);
    project.text(&["clean", "--all"]);
    assert_eq!(cache_count(&project), 1);
    assert_eq!(project.text(&["clean"]), "There is no cache to remove.\n");
}

#[test]
#[cfg(unix)]
fn a_cache_is_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let project = callers(1);
    let store = store(&project);
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&store), mode(store.parent().unwrap())), (0o600, 0o700));
}

#[test]
#[cfg(unix)]
fn a_cache_that_cannot_be_written_costs_only_a_note() {
    let project = callers(300);
    let answer = project.text(&QUESTION);
    let check = |output: std::process::Output| {
        let output = String::from_utf8(output.stdout).unwrap();
        let note = output.strip_prefix(&answer).unwrap_or_else(|| panic!("{output}"));
        assert!(note.starts_with("The index is not saved") && note.contains("CROWFLY_CACHE_DIR"), "{note}");
    };
    let cache = project.scratch.path().join("cache");
    let chmod = |mode| std::process::Command::new("chmod").args(["-R", mode]).arg(&cache).status().unwrap();
    chmod("a=rX");
    project.write("new.py", "");
    check(project.unprivileged(&QUESTION).output().unwrap());
    chmod("u+w");

    // A limit on the size of files fails writes as a full disk does.
    project.text(&["clean"]);
    check(project.wrapped("trap '' XFSZ; ulimit -f 128; exec \"$@\"", &QUESTION).output().unwrap());
}
