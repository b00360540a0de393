//! `debug resolve`: each step towards one reference's target, with its evidence.

use serde_json::Value;

use crate::project::{Project, items};

const ORDERS: &str = "-- orders.py --
class Order:
    amount: int

def find(number: int) -> list[Order]: ...
-- report.py --
import requests
from orders import find

def total(unknown):
    größe = find(7).pop().amount
    return unknown.amount + requests.codes
";

fn explained(project: &Project, place: &str) -> Value {
    project.json(&["debug", "resolve", place])["references"][0].clone()
}

/// Each step as `name: lookup, evidence`.
fn steps(explained: &Value) -> Vec<String> {
    let text = |step: &Value, key: &str| step[key].as_str().unwrap().to_owned();
    let line = |it| format!("{}: {}, {}", text(it, "name"), text(it, "lookup"), text(it, "evidence"));
    items(&explained["steps"]).iter().map(line).collect()
}

#[test]
fn a_reference_is_traced_from_its_import_to_its_target() {
    let project = Project::new(ORDERS);
    let text = project.text(&["debug", "resolve", "report.py:5:27"]);
    insta::assert_snapshot!(text);
    assert_eq!(project.text(&["debug", "resolve", "./report.py:5:32"]), text, "any column of the name");
}

#[test]
fn the_step_that_failed_is_shown() {
    let project = Project::new(ORDERS);
    let amount = explained(&project, "report.py:6:20");
    assert_eq!(steps(&amount), ["unknown: name in scope, proven", "amount: member of unknown, unknown"]);
    assert_eq!((&amount["resolution"], &amount["likely"]), (&"possible".into(), &true.into()));
    assert_eq!(amount["estimates"][0]["reason"], "no other class has the name");
    assert_eq!(amount["targets"][0]["name"], "Order.amount");
    assert_eq!(explained(&project, "report.py:6:38")["resolution"], "external");
}

#[test]
fn what_is_not_proven_is_likely_at_best() {
    let project = Project::new(
        "-- requirements.txt --
ujson
-- codec.py --
try:
    from ujson import dumps
except ImportError:
    def dumps(value): ...
dumps(1)
",
    );
    let call = explained(&project, "codec.py:5:1");
    assert_eq!(steps(&call).last().unwrap(), "dumps: name in scope, inferred");
    assert_eq!((&call["resolution"], &call["likely"]), (&"possible".into(), &true.into()));
    let symbols = project.symbols("dumps");
    let reference = items(&symbols[0]["references"]).last().unwrap();
    assert_eq!((&reference["resolution"], &reference["likely"]), (&"possible".into(), &true.into()));
}

#[test]
fn a_shorthand_has_two_references() {
    let project = Project::new(
        "-- a.ts --
interface Order { amount: number }
const amount = 1;
const order: Order = { amount };
",
    );
    let answer = project.json(&["debug", "resolve", "a.ts:3:24"]);
    let mut targets =
        Vec::from_iter(items(&answer["references"]).iter().map(|it| it["targets"][0]["name"].as_str()));
    targets.sort_unstable();
    assert_eq!(targets, [Some("Order.amount"), Some("amount")]);
}

#[test]
fn a_wrong_place_is_refused_with_a_remedy() {
    let project = Project::new(ORDERS);
    let cases = [
        ("report.py:5", "Give PATH:LINE:COLUMN"),
        ("missing.py:1:1", "missing.py is not an indexed source file"),
        ("report.py:5:1", "The line has find at column 13, pop at column 21, amount at column 27"),
        ("report.py:99:1", "line 99 of report.py has no reference"),
        ("report.py:0:0", "line 0 of report.py has no reference"),
    ];
    for (place, message) in cases {
        let output = project.run(&["debug", "resolve", place]);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && errors.contains(message), "{place}: {errors}");
    }
}
