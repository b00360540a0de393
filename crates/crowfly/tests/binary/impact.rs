//! What a change breaks.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::project::{Project, items, path_and_line};
use crate::server::Client;

const CART: &str = r#"
-- cart.py --
class Cart:
    def total(self):
        return 1

    def clear(self):
        return "no items"
-- decoy.py --
class Sheet:
    def total(self):
        return 2


def add(sheet: Sheet):
    return sheet.total()
-- pay.py --
from cart import Cart


def pay(cart: Cart):
    return cart.total()


def guess(thing):
    return thing.total()
-- tests/test_cart.py --
from cart import Cart


def test_total():
    assert Cart().total()
-- tests/test_a_payment.py --
from cart import Cart
from pay import pay


def test_pay():
    assert pay(Cart())
-- tests/test_decoy.py --
from decoy import Sheet, add


def test_add():
    assert add(Sheet())
"#;

/// Each item of a list as its place and one more of its keys.
pub(crate) fn listed(answer: &Value, list: &str, key: &str) -> Vec<String> {
    items(&answer[list])
        .iter()
        .map(|it| format!("{} {}", path_and_line(it), it[key].as_str().unwrap()))
        .collect()
}

#[test]
fn a_changed_body_has_users_and_tests_nearest_first() {
    let project = Project::committed(CART);
    assert_eq!(project.run(&["impact"]).status.code(), Some(1));
    project.replace("cart.py", "return 1", "return 3");
    let answer = project.text(&["impact"]);
    assert_snapshot!(answer);
    assert_eq!(Client::start(&project, &[]).call("change_impact", json!({})).unwrap(), answer);
    assert_eq!(project.text(&["impact", "--tests"]), "tests/test_cart.py\ntests/test_a_payment.py\n");
}

#[test]
fn data_that_is_named_like_a_test_is_no_test() {
    let project =
        Project::committed(&format!("{CART}-- tests/conftest.py --\nLIMIT = 1\n-- tests/page_test.html --"));
    project.replace("tests/conftest.py", "LIMIT = 1", "LIMIT = 1\nprint(LIMIT)");
    let tests = project.text(&["impact", "--tests"]);
    assert!(tests.contains("test_cart.py") && !tests.contains("html"), "{tests}");
}

#[test]
fn a_rename_leaves_its_callers_dangling_until_they_follow() {
    let project = Project::committed(CART);
    project.replace("cart.py", "total", "sum");
    assert_snapshot!(project.text(&["impact"]));
    project.replace("pay.py", "total", "sum");
    assert_eq!(listed(&project.json(&["impact"]), "dangling", "resolution"), ["tests/test_cart.py:5 exact"]);
}

#[test]
fn a_rename_dangles_in_every_language() {
    for (own, declaration, user, usage) in [
        ("a.ts", "export class A { tally() {} }", "b.ts", "import { A } from './a'; new A().tally();"),
        ("A.java", "class A { void tally() {} }", "B.java", "class B { void run(A a) { a.tally(); } }"),
        ("A.cs", "class A { public void tally() {} }", "B.cs", "class B { void Run(A a) { a.tally(); } }"),
        (
            "a.go",
            "package p\ntype A struct{}\nfunc (A) tally() {}",
            "b.go",
            "package p; func run(a A) { a.tally() }",
        ),
        (
            "src/a.rs",
            "pub struct A; impl A { pub fn tally(&self) {} }",
            "src/lib.rs",
            "mod a; fn run(a: a::A) { a.tally() }",
        ),
    ] {
        let manifests = "-- go.mod --\nmodule p\n-- Cargo.toml --\n[package]\nname = \"p\"";
        let project =
            Project::committed(&format!("{manifests}\n-- {own} --\n{declaration}\n-- {user} --\n{usage}"));
        project.replace(own, "tally", "count_up");
        let answer = project.json(&["impact"]);
        assert_eq!(listed(&answer, "dangling", "resolution"), [format!("{user}:1 exact")]);
        assert_eq!(answer["changed"][0]["change"], "renamed", "{own}");
    }
}

#[test]
fn renaming_only_the_prototype_or_only_the_body_leaves_callers_dangling() {
    let c = "-- a.h --\nint tally(void);\n-- a.c --\n#include \"a.h\"\nint tally(void) { return 1; }
-- tests/check.c --\n#include \"../a.h\"\nint main(void) { return tally(); }";
    let cpp = "-- a.h --\nclass A { public: int tally(); };\n-- a.cc --\n#include \"a.h\"\nint A::tally() { return 1; }
-- tests/check.cc --\n#include \"../a.h\"\nint main() { A a; return a.tally(); }";
    for (fixture, own, user) in [(c, "a.c", "c"), (c, "a.h", "c"), (cpp, "a.cc", "cc"), (cpp, "a.h", "cc")] {
        let project = Project::committed(fixture);
        project.replace(own, "tally", "count_up");
        let dangling = listed(&project.json(&["impact"]), "dangling", "resolution");
        assert!(dangling.contains(&format!("tests/check.{user}:2 exact")), "{own}: {dangling:?}");
        assert_eq!(project.text(&["impact", "--tests"]), format!("tests/check.{user}\n"));
    }
}

#[test]
fn a_removed_file_leaves_imports_and_uses_dangling() {
    let project = Project::committed(CART);
    fs::remove_file(project.root.join("pay.py")).unwrap();
    let answer = project.json(&["impact"]);
    assert_eq!(listed(&answer, "changed", "change"), ["pay.py:4 removed", "pay.py:8 removed"]);
    assert_eq!(
        listed(&answer, "dangling", "of"),
        ["tests/test_a_payment.py:2 pay.pay", "tests/test_a_payment.py:6 pay.pay"]
    );
}

#[test]
fn only_code_counts_as_a_change() {
    for (old, new, expected) in [
        ("total(self)", "total(self, tax)", &["cart.py:2 signature"][..]),
        ("no items", "no  items", &["cart.py:5 body"]),
        ("        return 1\n", "        # One.\n\n        return   1  # Still one.\n", &[]),
        ("\n", "\r\n", &[]),
        ("class Cart", "\u{feff}class Cart", &[]),
    ] {
        let project = Project::committed(CART);
        project.replace("cart.py", old, new);
        assert_eq!(listed(&project.json(&["impact"]), "changed", "change"), expected, "{new:?}");
    }
}

#[test]
fn importing_a_name_from_elsewhere_is_a_change() {
    let project = Project::committed(CART);
    project.replace("pay.py", "from cart import Cart", "from decoy import Sheet as Cart");
    assert_eq!(project.text(&["impact", "--tests"]), "tests/test_a_payment.py\n");
}

#[test]
fn a_base_means_the_merge_base_and_untracked_files_count() {
    let project = Project::committed(CART);
    project.run_git(&["branch", "topic"]);
    project.replace("decoy.py", "return 2", "return 4");
    project.commit();
    project.run_git(&["checkout", "-q", "topic"]);
    project.replace("cart.py", "return 1", "return 3");
    project.commit();
    project.write("new.py", "def fresh(): ...");
    assert_eq!(listed(&project.json(&["impact"]), "changed", "change"), ["new.py:1 added"]);
    let since_main = project.json(&["impact", "--base", "main"]);
    assert_eq!(listed(&since_main, "changed", "change"), ["cart.py:2 body", "new.py:1 added"]);
}

#[test]
fn what_cannot_be_compared_is_said() {
    let error = |project: &Project, base| {
        Client::start(project, &[]).call("change_impact", json!({"base": base})).unwrap_err()
    };
    assert!(error(&Project::new(CART), "").contains("not in a git repository"));
    let project = Project::committed(CART);
    for base in ["nowhere", "--output=written", "-h", "HEAD:cart.py"] {
        assert!(error(&project, base).contains("is no commit"), "{base}");
    }
    assert!(!project.root.join("written").exists());
}

#[test]
fn secrets_are_not_read_from_a_revision() {
    let project = Project::committed(&format!("{CART}-- .env --\nKEY=total"));
    project.write("key.py", "-----BEGIN PRIVATE KEY-----\ndef hidden(): ...");
    project.commit();
    for path in [".env", "key.py"] {
        fs::remove_file(project.root.join(path)).unwrap();
    }
    assert!(project.text(&["impact"]).starts_with("Nothing differs from HEAD"));
}

#[cfg(unix)]
#[test]
fn git_runs_nothing_that_the_repository_names() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::committed(&format!("{CART}-- .gitattributes --\n*.py filter=own diff=own"));
    let (script, trace) =
        (project.root.join(".git/hooks/post-index-change"), project.scratch.path().join("ran"));
    project.write(".git/hooks/post-index-change", format!("#!/bin/sh\ntouch '{}'\ncat", trace.display()));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    for key in
        ["core.fsmonitor", "filter.own.clean", "filter.own.smudge", "diff.external", "diff.own.textconv"]
    {
        project.run_git(&["config", key, script.to_str().unwrap()]);
    }
    project.replace("cart.py", "return 1", "return 3");
    assert_eq!(listed(&project.json(&["impact"]), "changed", "change"), ["cart.py:2 body"]);
    assert!(!trace.exists());
    project.run_git(&["add", "cart.py"]);
    assert!(trace.exists(), "git itself would have run it");
}

#[test]
fn every_form_of_answer_names_the_code_that_was_skipped() {
    let project = Project::committed(CART);
    project.replace("cart.py", "return 1", "return 3");
    project.write("huge.py", "x = 1\n".repeat(3 << 20));
    for arguments in [
        &["impact"][..],
        &["explore"],
        &["explore", "total"],
        &["unused"],
        &["callers", "pay", "--to", "Cart.total"],
    ] {
        assert!(project.text(arguments).contains("Not searched: huge.py"), "{arguments:?}");
        assert_eq!(project.json(arguments)["not_searched"]["paths"], json!(["huge.py"]));
    }
    for arguments in [&["impact", "--tests"][..], &["callers", "pay", "--format", "dot"]] {
        assert!(project.run(arguments).stderr.starts_with(b"Not searched: huge.py"), "{arguments:?}");
    }
}

#[test]
fn a_librarys_namesake_in_a_new_file_does_not_dangle() {
    let project = Project::committed(
        "-- forms.py --\nclass Request: pass\n-- old.py --\nfrom forms import Request\ndef read(it: Request): pass\n",
    );
    fs::remove_file(project.root.join("old.py")).unwrap();
    for (module, expected) in
        [("urllib.request", &[][..]), ("unheard_of", &["guard.py:1 possible", "guard.py:2 possible"])]
    {
        project
            .write("guard.py", format!("from {module} import Request\ndef admit(request: Request): pass\n"));
        assert_eq!(listed(&project.json(&["impact"]), "dangling", "resolution"), expected);
    }
}
