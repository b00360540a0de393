//! The files of a tree are those that git sees.

use std::fs;

use serde_json::json;

use crate::project::{Project, items};
use crate::server::Client;

const NEEDLE: &str = "def needle(): ...\n";

fn with_needles(project: &Project, paths: &[&str]) {
    paths.iter().for_each(|path| project.write(path, NEEDLE));
}

/// The files in which the needle is found.
fn found(project: &Project) -> Vec<String> {
    project.places("needle").iter().map(|place| place.trim_end_matches(":1").to_owned()).collect()
}

#[test]
fn a_tracked_file_is_ignored_only_by_a_crowflyignore() {
    let mut project = Project::committed("-- package.json --");
    with_needles(&project, &["app/a_gen.py", "app/lib/a.py", "app/lib/old/a.py", "build/a.py"]);
    project.commit();
    with_needles(&project, &["app/b_gen.py", "app/lib/b.py", "app/lib/new/a.py", "build/b.py"]);
    project.write(".gitignore", "lib/\n*_gen.py\n!b.py\nbuild\n");
    project.write(".crowflyignore", "old/");
    assert_eq!(found(&project), ["app/a_gen.py", "app/lib/a.py", "build/a.py"]);
    project.replace("app/lib/a.py", "...", "return 1");
    assert_eq!(project.json(&["impact"])["changed"][0]["path"], "app/lib/a.py");
    project.root.push("app");
    assert_eq!(found(&project), ["a_gen.py", "lib/a.py"]);
}

#[test]
fn patterns_mean_what_they_mean_to_git() {
    let project = Project::committed("-- a.txt --");
    let kept = ["a.py", "deep/top.py", "m/n/o.py", "tab.py", "vx.py", "x[.py"];
    with_needles(&project, &kept);
    with_needles(&project, &["#b.py", "last.py", "m/n.py", "space.py", "top.py", "v1.py", "{a,b}.py"]);
    let patterns =
        b"\xef\xbb\xbf{a,b}.py\r\n*.{py,js}\nv[[:digit:]].py\nx[.py\n\\#b.py\nspace.py  \ntab.py\t\n";
    project.write(".gitignore", [&patterns[..], b"/top.py\nm/*.py\n\xff\nlast.py"].concat());
    assert_eq!(found(&project), kept);
    project.commit();
    project.run_git(&["clean", "-dfxq"]);
    assert_eq!(found(&project), kept, "git disagrees");
}

#[test]
fn excludes_come_from_any_configuration_and_a_server_follows_them() {
    let project = Project::committed("-- a.txt --");
    with_needles(&project, &["local.py"]);
    project.write("../names", "LOCAL.py\n");
    project.write("../.gitconfig", "[include]\npath = more\n[core]\nignoreCase\n");
    project.run_git(&["config", "core.ignoreCase", "true"]);
    let mut client = Client::start(&project, &[]);
    let steps: [(&dyn Fn(), bool); 7] = [
        (&|| project.write("../more", "[core]\nexcludesFile = ~/names\n"), false),
        (&|| project.run_git(&["add", "--force", "local.py"]), true),
        (&|| project.run_git(&["rm", "-q", "--cached", "local.py"]), false),
        (&|| project.run_git(&["config", "core.excludesFile", "../others"]), true),
        (&|| project.write("../others", "*.py\n"), false),
        (&|| project.write(".git/info/exclude", "!local.py\n"), true),
        (&|| project.write(".gitignore", "local.py\n"), false),
    ];
    let mut is_found = || {
        let answer = client.call("query_symbol", json!({"symbol": "needle"})).unwrap();
        answer.contains("local.py")
    };
    for (number, (step, is_expected)) in steps.into_iter().enumerate() {
        // Until its files have settled, git is asked anew in any case.
        std::thread::sleep(std::time::Duration::from_millis(if number < 4 { 2100 } else { 0 }));
        (0..2).for_each(|_| assert_eq!(is_found(), !is_expected, "before step {number}"));
        step();
        assert_eq!(is_found(), is_expected, "step {number}");
    }
}

#[test]
fn a_worktree_has_its_own_index_and_shares_the_excludes() {
    let mut project = Project::committed("-- a.txt --");
    project.write(".git/info/exclude", "*.py");
    project.run_git(&["worktree", "add", "-q", "../second"]);
    project.root.set_file_name("second");
    with_needles(&project, &["a.py", "b.py"]);
    project.run_git(&["add", "--force", "a.py"]);
    assert_eq!(found(&project), ["a.py"]);
}

#[test]
fn ignored_files_are_in_doubt_if_git_fails() {
    let project = Project::committed("-- a.py --\ndef needle(): ...\n-- .gitignore --\nlib/");
    with_needles(&project, &["lib/a.py"]);
    project.write(".git/index", "damaged");
    assert!(
        project.text(&["symbol", "needle"]).contains("Not searched: ./ (ignored files that git may track")
    );
}

#[test]
fn a_sparse_checkout_is_named_and_its_changes_are_read_from_git() {
    let project = Project::committed(
        "-- lib/rates.py --\ndef rate(): return 1\ndef tax(): return 1\n-- docs/a.md --
-- app/pay.py --\nfrom lib.rates import rate, tax\ndef pay(): return rate() + tax()",
    );
    project.run_git(&["checkout", "-qb", "topic"]);
    project.write("lib/rates.py", "def rate(): return 2\ndef duty(): return 1\n");
    project.commit();
    project.run_git(&["sparse-checkout", "set", "app"]);
    let callers = project.text(&["callers", "pay"]);
    assert!(callers.contains("No known callers."), "{callers}");
    assert!(callers.contains("Not searched: lib/ (outside the sparse checkout)."), "{callers}");
    assert!(project.text(&["impact"]).starts_with("Nothing differs"));
    let impact = project.json(&["impact", "main"]);
    assert_eq!(
        crate::impact::listed(&impact, "changed", "change"),
        ["lib/rates.py:2 renamed", "lib/rates.py:1 body"]
    );
    assert_eq!(items(&impact["dangling"]).len(), 2);
    project.run_git(&["sparse-checkout", "disable"]);
    assert!(project.text(&["callers", "pay"]).contains("No callers."));
}

#[test]
fn a_nul_or_a_long_line_does_not_hide_written_source() {
    let project = Project::new("-- draw.js --\nexport function draw() {}");
    let table = format!("[{}]", "1,".repeat(9000));
    for (path, value) in
        [("zero.js", "'\0'"), ("logo.js", &format!("'{}'", "A".repeat(60_000))), ("table.js", &table)]
    {
        project.write(
            path,
            format!("import {{ draw }} from './draw.js';\nconst data = {value};\ndraw(data);\n"),
        );
    }
    let answer = project.text(&["symbol", "draw"]);
    assert!(answer.contains("6 references, all exact") && !answer.contains("Not searched"), "{answer}");
}

#[test]
fn skipped_source_is_named_where_it_could_matter() {
    let project = Project::committed("-- a.js --\nexport function draw() {}\nexport function fill() {}");
    project.write("bundle.js", format!("/*!\n a banner\n*/\n{}", "a(function(){draw()});".repeat(900)));
    project.write("small.min.js", "draw()");
    let not_searched = |arguments: &[&str]| project.json(arguments)["not_searched"]["paths"].clone();
    assert_eq!(not_searched(&["symbol", "draw"]), json!(["bundle.js", "small.min.js"]));
    assert_eq!(not_searched(&["symbol", "fill"]), json!(null));
    let unused = project.text(&["unused"]);
    assert!(unused.contains("fill") && !unused.contains("draw") && unused.contains("(minified)"), "{unused}");

    fs::remove_file(project.root.join("bundle.js")).unwrap();
    project.write("wide.js", b"f\0i\0l\0l\0(\0)\0");
    project.write("node_modules/own/a.js", "fill()");
    assert_eq!(not_searched(&["symbol", "fill"]), json!(["wide.js"]));
    project.commit();
    assert_eq!(not_searched(&["symbol", "fill"]), json!(["node_modules/", "wide.js"]));
}
