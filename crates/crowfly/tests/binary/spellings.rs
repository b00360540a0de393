//! File names that differ only in case or in Unicode form. Where the disk decides, each test has both answers.

use std::fs;

use crate::project::{Project, items, path_and_line};

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

/// Whether the disk takes one of two names for the other.
fn are_one(project: &Project, left: &str, right: &str) -> bool {
    let folder = tempfile::tempdir_in(&project.scratch).unwrap();
    fs::write(folder.path().join(left), "").unwrap();
    folder.path().join(right).exists()
}

fn ignores_case(project: &Project) -> bool {
    are_one(project, "a", "A")
}

/// In one step, some disks would do nothing.
fn respell(project: &Project, from: &str, to: &str) {
    let between = project.root.join("between");
    fs::rename(project.root.join(from), &between).unwrap();
    fs::rename(between, project.root.join(to)).unwrap();
}

/// The `path:line` of each exact reference to one symbol.
fn exact(project: &Project, selector: &str) -> Vec<String> {
    let [symbol] = &project.symbols(selector)[..] else { panic!("{selector} is not one symbol") };
    items(&symbol["references"]).iter().filter(|it| it["resolution"] == "exact").map(path_and_line).collect()
}

fn changed(project: &Project) -> Vec<String> {
    let answer = project.json(&["impact"]);
    let mut all =
        Vec::from_iter(items(&answer["changed"]).iter().map(|it| format!("{} {}", it["path"], it["change"])));
    all.sort();
    all.into_iter().map(|it| it.replace('"', "")).collect()
}

#[test]
fn a_path_argument_may_have_another_case_or_form() {
    let path = format!("Shop/{DECOMPOSED}.py");
    let project = Project::of_files(&[
        (&path, "class Menu:\n    def json(self): ...\nMenu()\n".to_owned()),
        ("menu.json", "{}".to_owned()),
    ]);
    let other = format!("shop/{COMPOSED}.PY");
    for selector in [format!("{other}:Menu"), format!("{COMPOSED}.py:1")] {
        assert_eq!(project.places(&selector), [format!("{path}:1")], "{selector}");
    }
    for filter in ["SHOP", &other] {
        assert!(project.text(&["symbol", "Menu", "--path", filter]).starts_with("class Menu"), "{filter}");
    }
    assert!(project.text(&["debug", "resolve", &format!("{other}:3:1")]).contains("Verdict: exact"));
    assert_eq!(project.places("Menu.json"), [format!("{path}:2")]);
}

#[test]
fn a_path_argument_is_not_respelled_if_two_spellings_fit() {
    let project = Project::new("-- a/Cart.py --\nclass Cart: ...\n-- b/cart.py --\nclass Cart: ...");
    assert_eq!(project.places("cart.py:1"), ["b/cart.py:1"]);
    assert_eq!(project.run(&["symbol", "CART.py:1"]).status.code(), Some(1));
}

#[test]
fn an_import_in_another_case_leads_where_the_compiler_would_go() {
    let project = Project::new(
        "
-- web/cart.ts --
export function total() {}
-- web/parts/index.ts --
export function part() {}
-- web/use.ts --
import { total } from './Cart';
import { part } from './Parts';
-- c/near.h --
#define NEAR 1
-- c/include/far.h --
#define FAR 1
-- c/use.c --
#include \"Near.H\"
#include <FAR.h>
int both = NEAR + FAR;
-- py/order.py --
def ship(): ...
-- py/use.py --
from Order import ship",
    );
    for (name, place) in
        [("total", "web/use.ts:1"), ("part", "web/use.ts:2"), ("NEAR", "c/use.c:3"), ("FAR", "c/use.c:3")]
    {
        assert_eq!(exact(&project, name), Vec::from_iter(ignores_case(&project).then_some(place)), "{name}");
    }
    assert_eq!(exact(&project, "ship"), [""; 0], "Python minds case on every disk");
}

#[test]
fn an_import_in_another_form_leads_where_the_compiler_would_go() {
    let project = Project::of_files(&[
        (&format!("{DECOMPOSED}.ts"), "export function brew() {}".to_owned()),
        ("use.ts", format!("import {{ brew }} from './{COMPOSED}';")),
    ]);
    assert_eq!(
        exact(&project, "brew"),
        Vec::from_iter(are_one(&project, COMPOSED, DECOMPOSED).then_some("use.ts:1"))
    );
}

#[test]
fn an_installed_module_is_not_taken_for_a_name_in_another_case() {
    let project = Project::new(
        "
-- .venv/pyvenv.cfg --
-- .venv/lib/python3.12/site-packages/store/__init__.py --
from .session import Session
-- .venv/lib/python3.12/site-packages/store/session.py --
class Session:
    def close(self): ...
-- app.py --
import store.Session
store.Session.Session",
    );
    let steps = project.text(&["debug", "resolve", "app.py:1:14"]);
    assert!(!steps.contains("Session.py") && !steps.contains("Verdict: exact"), "{steps}");
}

#[test]
fn a_tracked_file_is_known_in_the_spellings_that_git_is_set_to_accept() {
    let project = Project::committed(&format!(
        "-- gen/Cart.py --\nclass Cart: ...\n-- gen/{COMPOSED}.py --\nclass Menu: ..."
    ));
    project.write(".gitignore", "gen/\nGen/\n");
    let rename = |from: &str, to: &str| respell(&project, from, to);
    rename("gen/Cart.py", "gen/cart.py");
    rename(&format!("gen/{COMPOSED}.py"), &format!("gen/{DECOMPOSED}.py"));
    rename("gen", "Gen");
    for (setting, name) in [("core.ignoreCase", "Cart"), ("core.precomposeUnicode", "Menu")] {
        project.run_git(&["config", setting, "false"]);
        assert!(project.places(name).is_empty(), "{setting}");
        project.run_git(&["config", setting, "true"]);
        assert_eq!(project.places(name).len(), 1, "{setting}");
    }
}

#[test]
fn impact_sees_a_move_that_changes_only_case() {
    let project = Project::committed("-- Cart.py --\ndef total(): ...\n-- use.py --\nfrom Cart import total");
    project.run_git(&["mv", "Cart.py", "between"]);
    project.run_git(&["mv", "between", "cart.py"]);
    let answer = project.json(&["impact"]);
    assert_eq!(
        items(&answer["dangling"]).iter().map(path_and_line).next().as_deref(),
        Some("use.py:1"),
        "{answer}"
    );
}

#[test]
fn impact_sees_an_edit_to_a_file_that_git_knows_in_another_case() {
    let project = Project::committed("-- Cart.py --\ndef total(): ...\ndef count(): ...");
    respell(&project, "Cart.py", "cart.py");
    project.replace("cart.py", "total()", "total(tax)");
    let changed = changed(&project);
    assert!(changed.iter().any(|it| it.starts_with("cart.py ")), "{changed:?}");
    assert!(!ignores_case(&project) || changed == ["cart.py signature"], "{changed:?}");
}

#[test]
fn of_two_tracked_files_that_share_one_on_disk_the_other_is_named() {
    let project = Project::committed("-- cart.py --\ndef total(): ...\n-- other.txt --\ndef count(): ...");
    let text = project.git_text(&["rev-parse", "HEAD:other.txt"]);
    project.run_git(&["update-index", "--add", "--cacheinfo", &format!("100644,{},Cart.py", text.trim())]);
    project.run_git(&["commit", "--quiet", "--message", "Clash"]);
    project.run_git(&["checkout-index", "--force", "Cart.py"]);
    project.run_git(&["checkout-index", "--force", "cart.py"]);
    let answer = project.text(&["symbol", "total"]);
    assert_eq!(answer.contains("Cart.py (this disk takes its name for"), ignores_case(&project), "{answer}");
    assert_eq!(changed(&project), [""; 0]);
}

#[test]
fn a_class_and_its_file_are_renamed_to_another_case() {
    let project = Project::new("-- URL.java --\npublic class URL {}");
    project.text(&["rename", "URL", "Url", "--write"]);
    let names = Vec::from_iter(fs::read_dir(&project.root).unwrap().map(|it| it.unwrap().file_name()));
    assert_eq!(names, ["Url.java"]);
    assert_eq!(project.places("Url"), ["Url.java:1"]);
    let device = project.run(&["rename", "Url", "Aux"]);
    assert_eq!(device.status.success(), !cfg!(windows), "{device:?}");
}

#[test]
fn a_credential_file_is_one_in_any_case() {
    let files = [".ENV", ".Npmrc", "ID_RSA", ".SSH/config", "notes.txt"].map(|it| (it, "needle".to_owned()));
    let project = Project::of_files(&files);
    project.write("a.py", "def needle(): ...");
    let answer = project.text(&["symbol", "needle", "--all"]);
    assert_eq!(Vec::from_iter(files.iter().map(|it| it.0).filter(|it| answer.contains(it))), ["notes.txt"]);
}
