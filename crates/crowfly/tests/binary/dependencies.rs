//! Installed packages: where they are found, what is said of them, and what stays unread.

use serde_json::json;

use crate::project::Project;
use crate::server::Client;

const SITE: &str = ".venv/lib/python3.12/site-packages";

const APP: &str = "
-- .gitignore --
.venv
-- requirements.txt --
store
-- app.py --
from store import Session

class Order:
    amount = 0
class Refund:
    amount = 0

def show(session: Session, anything, table: dict):
    print(session.load(Order, Refund).amount)
    anything.load()
";

/// A package whose `load` gives an instance of its `first` or its `second` argument.
fn install(project: &Project, site: &str, version: &str, result: &str) {
    project.write(
        &format!("{site}/store/__init__.py"),
        "from .session import Session\nfrom .pool import Pool\n",
    );
    project.write(&format!("{site}/store/pool.py"), "class Pool:\n    def drain(self): ...\n");
    project.write(
        &format!("{site}/store/session.py"),
        format!(
            "class Session:\n    def load[A, B](self, first: type[A], second: type[B]) -> {result}: ...\n    \
             def close(self): ...\n"
        ),
    );
    project.write(&format!("{site}/store-{version}.dist-info/RECORD"), "store/session.py,,\n");
}

fn with_environment() -> Project {
    let project = Project::new(APP);
    project.write(".venv/pyvenv.cfg", "");
    install(&project, SITE, "1.2.0", "A");
    project
}

fn uses(project: &Project, selector: &str) -> Vec<String> {
    let answer = project.json(&["symbol", selector, "--all"]);
    let uses = answer["symbols"][0]["references"].as_array().unwrap().iter();
    uses.map(|it| {
        format!("{}:{} {}", it["path"].as_str().unwrap(), it["line"], it["resolution"].as_str().unwrap())
    })
    .collect()
}

#[test]
fn installing_and_upgrading_show_in_a_servers_next_answer() {
    let project = Project::new(APP);
    let mut client = Client::start(&project, &[]);
    let mut ask = |symbol: &str| client.call("query_symbol", json!({"symbol": symbol})).unwrap();
    assert!(ask("Order.amount").contains("possible"));
    project.write(".venv/pyvenv.cfg", "");
    for (result, used, unused) in
        [("A", "Order.amount", "Refund.amount"), ("B", "Refund.amount", "Order.amount")]
    {
        install(&project, SITE, "1.2.0", result);
        let (used, unused) = (ask(used), ask(unused));
        assert!(used.contains("session.load") && !used.contains("possible"), "{used}");
        assert!(!unused.contains("session.load"), "{unused}");
    }
    std::fs::remove_dir_all(project.root.join(".venv")).unwrap();
    assert!(ask("Order.amount").contains("possible"));
}

#[test]
fn a_library_name_gives_its_installed_declaration_and_the_projects_uses() {
    let project = with_environment();
    for selector in ["load", "Session.load", "store.Session.load", &format!("{SITE}/store/session.py:2")] {
        assert_eq!(uses(&project, selector), ["app.py:9 exact", "app.py:10 possible"], "{selector}");
    }
    let text = project.text(&["symbol", "Session.load"]);
    assert!(text.contains("session.py:2  (installed: store 1.2.0)") && text.contains("-> A"), "{text}");
    let session = &project.json(&["symbol", "Session"])["symbols"][0];
    assert_eq!(session["package"], json!({"name": "store", "version": "1.2.0"}));
    assert_eq!(session["qualified_name"], "store.session.Session");
    // The project uses none of these.
    for selector in ["Session.close", "store.Pool", "store.Pool.drain"] {
        assert!(uses(&project, selector).is_empty(), "{selector}");
    }
}

#[test]
fn a_library_is_never_renamed() {
    let project = with_environment();
    for selector in ["Session.load", &format!("{SITE}/store/session.py:2")] {
        let output = project.command(&["rename", selector, "fetch", "--write"]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("store 1.2.0"), "{output:?}");
    }
}

#[test]
fn status_says_what_was_found() {
    let project = with_environment();
    let found = json!([{"path": SITE, "kind": "Python environment", "packages": 1}]);
    assert_eq!(project.json(&["status"])["dependencies"], found);
    assert!(project.text(&["status"]).contains(&format!("  {SITE}: Python environment, 1 package\n")));
    assert_eq!(Project::new(APP).json(&["status"])["dependencies"], json!([]));
}

#[test]
fn the_active_environment_serves_a_project_without_its_own() {
    let project = Project::new(APP);
    install(&project, "../active/lib/python3.12/site-packages", "1.2.0", "A");
    assert_eq!(uses(&project, "Order.amount"), ["app.py:9 possible"]);
    let mut command = project.command(&["symbol", "Order.amount"]);
    let output = command.env("VIRTUAL_ENV", project.scratch.path().join("active")).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("session.load") && !text.contains("possible"), "{text}");
}

#[test]
#[cfg(unix)]
fn no_link_or_path_makes_anything_else_readable() {
    let project = with_environment();
    let outside = project.scratch.path().join("outside");
    install(&project, "../outside/site-packages", "9.0", "A");
    std::fs::remove_dir_all(project.root.join(SITE).join("store")).unwrap();
    std::os::unix::fs::symlink(outside.join("site-packages/store"), project.root.join(SITE).join("store"))
        .unwrap();
    project.write(".venv/private.py", "class Private: ...\n");
    assert_eq!(uses(&project, "Order.amount"), ["app.py:9 possible"]);
    let absolute = format!("{}/site-packages/store/session.py:1", outside.display());
    let linked = format!("{SITE}/store/session.py:1");
    for selector in
        ["Session", "../outside/site-packages/store/session.py:1", &absolute, &linked, ".venv/private.py:1"]
    {
        let output = project.command(&["symbol", selector]).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{selector}");
    }
}

#[test]
fn saved_facts_are_shared_by_projects_and_survive_damage() {
    let project = with_environment();
    let (before, shared) =
        (uses(&project, "Order.amount"), project.scratch.path().join("cache/crowfly-dependencies"));
    assert_eq!(before, ["app.py:9 exact"]);
    let entries = Vec::from_iter(std::fs::read_dir(&shared).unwrap().map(|it| it.unwrap().path()));
    assert_eq!(entries.len(), 2, "only the modules that the question led to are read");
    entries.iter().for_each(|it| std::fs::write(it, "not what was saved").unwrap());
    assert_eq!(uses(&project, "Order.amount"), before);
    project.text(&["clean", "--all"]);
    assert!(!shared.exists());
}

#[cfg(feature = "go")]
mod go {
    use super::*;

    const APP: &str = "
-- go.mod --
module shop

require (
    example.com/Boxes v1.2.0
    example.com/inner v0.1.0 // indirect
)
-- main.go --
package main

import \"example.com/Boxes/box-go\"

type Order struct{ Amount int }
type Refund struct{ Amount int }

func main() { println(box.New(Order{}).Lid().Open().Amount) }
";

    fn install(project: &Project, boxes: &str, inner: &str) {
        let new = "package box\n\ntype Box[T any] struct{}\n\nfunc New[T any](it T) *Box[T] { return nil }\n";
        let lid = "package box\n\nimport \"example.com/inner\"\n\nfunc (b *Box[T]) Lid() inner.Lid[T] { panic(0) }\n";
        project.write(&format!("{boxes}/box-go/box.go"), new);
        project.write(&format!("{boxes}/box-go/lid.go"), lid);
        project.write(
            &format!("{inner}/lid.go"),
            "package inner\n\ntype Lid[T any] interface {\n\tOpen() T\n}\n",
        );
    }

    #[test]
    fn the_required_version_is_found_in_the_module_cache() {
        let project = Project::new(APP);
        install(
            &project,
            "../go/pkg/mod/example.com/!boxes@v1.3.0",
            "../go/pkg/mod/example.com/inner@v0.1.0",
        );
        assert_eq!(uses(&project, "Order.Amount"), ["main.go:8 possible"]);
        project.replace("go.mod", "v1.2.0", "v1.3.0");
        assert_eq!(uses(&project, "Order.Amount"), ["main.go:8 exact"]);
        assert!(uses(&project, "Refund.Amount").is_empty());
        assert!(project.text(&["symbol", "Box.Lid"]).contains("(installed: example.com/Boxes v1.3.0)"));
        assert_eq!(project.json(&["status"])["dependencies"][0]["packages"], 2);
    }

    #[test]
    fn a_call_through_an_installed_interface_may_reach_the_projects_method() {
        let project = Project::new(APP);
        install(
            &project,
            "../go/pkg/mod/example.com/!boxes@v1.2.0",
            "../go/pkg/mod/example.com/inner@v0.1.0",
        );
        project.write(
            "jar.go",
            "package main\n\ntype Jar struct{}\n\nfunc (Jar) Open() Order { return Order{} }\n",
        );
        assert_eq!(uses(&project, "Jar.Open"), ["main.go:8 possible"]);
        let plan = project.run(&["rename", "Jar.Open", "Unscrew"]);
        assert!(String::from_utf8_lossy(&plan.stderr).contains("must keep its name"), "{plan:?}");
    }

    #[test]
    fn a_committed_vendor_folder_is_read_and_never_searched() {
        let project = Project::committed(APP);
        install(&project, "vendor/example.com/Boxes", "vendor/example.com/inner");
        project.write("vendor/modules.txt", "# example.com/Boxes v1.2.0\n# example.com/inner v0.1.0\n");
        project.commit();
        assert_eq!(uses(&project, "Order.Amount"), ["main.go:8 exact"]);
        assert_eq!(uses(&project, "box.New"), ["main.go:8 exact"]);
        let text = project.text(&["symbol", "Order.Amount"]);
        assert!(!text.contains("vendor"), "{text}");
    }
}
