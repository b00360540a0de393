//! An answer says "none" only where that is proven.

use serde_json::json;

use crate::impact::listed;
use crate::project::Project;

const CART: &str = "-- cart.py --\nclass Cart:\n    def total(self): return 1\n";
const ALL_CLEAR: &str = "No use is left dangling.";

/// The project after `Cart.total` has been renamed at its definition.
fn renamed(others: &str) -> Project {
    let project = Project::committed(&format!("{CART}{others}"));
    project.replace("cart.py", "def total", "def sum_up");
    project
}

fn dangling(project: &Project) -> Vec<String> {
    assert!(!project.text(&["impact"]).contains(ALL_CLEAR));
    listed(&project.json(&["impact"]), "dangling", "resolution")
}

#[test]
fn a_rename_that_leaves_nothing_behind_is_cleared() {
    let project = renamed("-- sheet.py --\nclass Sheet:\n    def total(self): ...\nSheet().total()");
    assert!(project.text(&["impact"]).contains(ALL_CLEAR));
    assert_eq!(project.json(&["impact"])["dangling_complete"], true);
}

#[test]
fn possible_uses_of_the_old_name_dangle_whether_old_edited_or_new() {
    let project = renamed("-- a.py --\ndef a(it): it.total()\n-- b.py --\ndef b(it): it.total()");
    project.write("b.py", "def b(other): other.total()");
    project.write("c.py", "def c(it): it.total()");
    assert_eq!(dangling(&project), ["a.py:1 possible", "b.py:1 possible", "c.py:1 possible"]);
}

#[test]
fn a_mention_in_the_edited_file_dangles() {
    assert_eq!(dangling(&renamed("methodcaller('total')")), ["cart.py:3 mention"]);
    assert_eq!(dangling(&renamed("getattr(Cart(), 'total')")), ["cart.py:3 exact"]);
}

#[test]
fn a_mention_of_a_shared_name_is_undecided() {
    let project = renamed("-- sheet.py --\ndef total(): ...\n-- cart.html --\n{{ cart.total }}");
    assert!(dangling(&project).is_empty());
    assert!(project.text(&["impact"]).contains("1 mention may mean Cart.total, or another symbol"));
    assert_eq!(project.json(&["impact"])["undecided"]["places"][0]["path"], "cart.html");
}

#[test]
fn a_field_is_left_behind_in_an_assignment_and_in_a_lookup() {
    let project = Project::committed(
        "-- a.py --\nclass Order:\n    amount = 0\nclass Refund(Order):\n    def void(self): self.amount = 0
-- b.py --\ndef large(rows): return rows.filter(amount__gt=1, net_amount=1)",
    );
    project.replace("a.py", "    amount = 0", "    cents = 0");
    assert_eq!(dangling(&project), ["a.py:4 exact", "b.py:1 possible"]);
}

#[test]
fn an_import_of_a_removed_file_dangles() {
    let project = Project::committed(
        "-- setup.ts --\nfunction run() {}\nrun();\n-- main.ts --\n// The setup.\nimport './setup';
-- shop/__init__.py --\n-- shop/signals.py --\ndef on_save(): ...\n-- shop/apps.py --\nfrom . import signals",
    );
    project.run_git(&["rm", "-q", "setup.ts", "shop/signals.py"]);
    assert_eq!(dangling(&project), ["main.ts:2 exact", "shop/apps.py:1 exact"]);
}

#[test]
fn unread_source_withholds_every_all_clear() {
    let project = renamed("");
    project.write("wide.py", b"t\0o\0t\0a\0l\0");
    assert!(dangling(&project).is_empty());
    assert_eq!(project.json(&["impact"])["dangling_complete"], false);
    assert!(project.text(&["callers", "sum_up"]).contains("No known callers."));
    assert!(project.text(&["unused"]).starts_with("1 symbol with no known use"));
}

#[test]
fn a_change_that_cannot_be_read_is_still_a_change() {
    let project = Project::committed("-- a.min.js --\na()\n-- yarn.lock --\n1");
    project.write("a.min.js", "a()\n");
    assert!(project.text(&["impact"]).starts_with("Nothing differs"));
    project.write("a.min.js", "b()\n");
    project.write("yarn.lock", "2");
    assert!(project.text(&["impact"]).starts_with("No indexed file differs"));
    assert_eq!(project.json(&["impact"])["not_compared"]["paths"], json!(["a.min.js", "yarn.lock"]));
}

#[test]
fn no_callers_is_not_said_of_what_is_mentioned_or_passed_on() {
    let project = Project::new(&format!("{CART}def idle(): ...\nKINDS = [Cart]\n-- jobs.yml --\nrun: total"));
    assert!(project.text(&["callers", "idle"]).contains("No callers."));
    for (name, lead, key) in [("total", "jobs.yml:1", "mentions"), ("Cart", "cart.py:4", "handovers")] {
        let answer = project.text(&["callers", name]);
        assert!(answer.contains("No known callers.") && answer.contains(lead), "{answer}");
        assert_eq!(project.json(&["callers", name])["symbols"][0][key]["count"], 1);
    }
}

#[test]
fn an_import_that_cannot_be_followed_may_take_a_default_export() {
    let project = Project::new(
        "-- src/units.ts --\nexport default function toMiles() {}\n-- src/idle.ts --\nexport default function rest() {}
-- main.ts --\nimport convert from '~/units';\nconvert();\nimport { named } from '~/idle';",
    );
    let answer = project.text(&["callers", "toMiles"]);
    assert!(
        answer.contains("No known callers.") && answer.contains("default export: main.ts:1."),
        "{answer}"
    );
    assert_eq!(project.json(&["symbol", "toMiles"])["unfollowed_imports"]["count"], 1);
    assert!(project.text(&["callers", "rest"]).contains("No callers."));
    let unused = project.text(&["unused"]);
    assert!(unused.contains("rest") && !unused.contains("toMiles"), "{unused}");
}

#[test]
fn a_manifest_that_cannot_be_read_is_named_to_its_own_language() {
    let project =
        Project::new(&format!("{CART}-- Cargo.toml --\n[package\n-- src/lib.rs --\npub fn idle() {{}}"));
    let answer = project.text(&["callers", "idle"]);
    assert!(answer.contains("No known callers.") && answer.contains("missing: Cargo.toml ("), "{answer}");
    assert_eq!(project.json(&["symbol", "idle"])["unread_manifests"]["manifests"][0]["path"], "Cargo.toml");
    assert_eq!(project.json(&["status"])["unread_manifests"][0]["path"], "Cargo.toml");
    assert!(project.text(&["status"]).contains("1 manifest not followed"));
    assert!(!project.text(&["callers", "total"]).contains("Cargo.toml"));
}

#[test]
fn the_path_of_an_import_is_no_mention() {
    let project = Project::committed(
        "-- tax.ts --\nexport function tax() {}\n-- pay.ts --\nimport { tax } from './tax';",
    );
    project.replace("tax.ts", "tax", "duty");
    project.replace("pay.ts", "{ tax }", "{ duty }");
    assert!(project.text(&["impact"]).contains(ALL_CLEAR));
}
