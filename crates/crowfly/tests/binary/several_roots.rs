//! Several roots as one graph.

use serde_json::json;

use crate::project::{Project, sections};
use crate::server::Client;

const LIBRARY: &str = "
-- pyproject.toml --
[project]
name = \"acme-money\"
version = \"2.0.0\"
-- src/money/__init__.py --
from .prices import total
-- src/money/prices.py --
def total(items):
    return sum(items)
";

const SERVICE: &str = "
-- requirements.txt --
acme-money==1.4.0
-- billing/invoice.py --
from money import total

def bill():
    return total([1])
";

/// A committed project with another repository beside it, in `../service`.
fn beside(project: &str, other: &str) -> Project {
    let project = Project::committed(project);
    sections(other).iter().for_each(|(path, text)| project.write(&format!("../service/{path}"), text));
    for arguments in [&["init", "-q"][..], &["add", "--all"], &["commit", "-qm", "Start"]] {
        project.run_git(&[&["-C", "../service"], arguments].concat());
    }
    project
}

fn other(project: &Project) -> String {
    project.scratch.path().join("service").display().to_string()
}

fn joined(project: &Project, arguments: &[&str]) -> String {
    project.text(&[arguments, &["--root", &other(project)]].concat())
}

#[test]
fn a_librarys_uses_in_another_root_are_exact_whatever_version_it_pins() {
    let project = beside(LIBRARY, SERVICE);
    let text = joined(&project, &["symbol", "total"]);
    assert!(text.contains("../service/billing/invoice.py") && !text.contains("possible"), "{text}");
    assert!(!project.text(&["symbol", "total"]).contains("service"));
    assert!(joined(&project, &["status"]).contains("Joined: ../service\n"));
}

#[test]
fn a_server_follows_edits_in_each_root_and_answers_from_either() {
    let project = beside(LIBRARY, SERVICE);
    let mut client = Client::start(&project, &["--root", &other(&project)]);
    assert!(client.call("query_symbol", json!({"symbol": "total"})).unwrap().contains("total([1])"));
    project.replace("../service/billing/invoice.py", "[1]", "[2]");
    assert!(client.call("query_symbol", json!({"symbol": "total"})).unwrap().contains("total([2])"));
    let text = client.call("query_symbol", json!({"symbol": "total", "root": other(&project)})).unwrap();
    assert!(
        text.contains("../project/src/money/prices.py:1") && text.contains("\nbilling/invoice.py"),
        "{text}"
    );
}

#[test]
fn impact_crosses_over_in_both_directions() {
    let project = beside(LIBRARY, SERVICE);
    project.replace("src/money/prices.py", "(items):", "(items, currency):");
    let text = joined(&project, &["impact"]);
    assert!(text.contains("../service/billing/invoice.py") && text.contains("currency"), "{text}");

    let project = beside(SERVICE, LIBRARY);
    project.replace("../service/src/money/prices.py", "(items):", "(items, currency):");
    let text = joined(&project, &["impact"]);
    assert!(text.contains("billing/invoice.py") && text.contains("currency"), "{text}");
}

#[test]
fn a_rename_is_written_to_every_root() {
    let project = beside(LIBRARY, SERVICE);
    joined(&project, &["rename", "total", "gross", "--write"]);
    let text = std::fs::read_to_string(project.root.join("../service/billing/invoice.py")).unwrap();
    assert!(text.contains("import gross") && text.contains("gross([1])"), "{text}");
}

#[test]
fn a_root_that_does_not_depend_on_the_library_proves_no_use() {
    let project = beside(LIBRARY, &SERVICE.replace("acme-money==1.4.0", "requests"));
    let answer = project.json(&["symbol", "total", "--root", &other(&project)]);
    let uses = answer["symbols"][0]["references"].as_array().unwrap();
    let in_service = Vec::from_iter(uses.iter().filter(|it| it["path"].as_str().unwrap().starts_with("..")));
    assert!(in_service.len() == 2 && in_service.iter().all(|it| it["resolution"] == "possible"), "{answer}");
}

#[test]
fn a_requirement_by_path_reaches_another_root() {
    let project = beside(&SERVICE.replace("acme-money==1.4.0", "-e ../service"), LIBRARY);
    let text = joined(&project, &["symbol", "total"]);
    assert!(text.contains("total([1])") && !text.contains("possible"), "{text}");
}

#[test]
fn a_missing_root_is_named() {
    let project = Project::new(LIBRARY);
    assert!(joined(&project, &["symbol", "total"]).contains("../service/"));
}

#[test]
#[cfg(feature = "go")]
fn a_go_module_resolves_to_the_root_that_declares_it() {
    let library =
        "-- go.mod --\nmodule example.com/money\n-- money.go --\npackage money\n\nfunc Total() {}\n";
    let service = "-- go.mod --\nmodule service\nrequire example.com/money v1.0.0\n\
                   -- main.go --\npackage main\n\nimport \"example.com/money\"\n\nfunc main() { money.Total() }\n";
    for (first, second) in [(library, service), (service, library)] {
        let text = joined(&beside(first, second), &["symbol", "Total"]);
        assert!(text.contains("money.Total()") && !text.contains("possible"), "{text}");
    }
}

#[test]
#[cfg(feature = "java")]
fn a_maven_artifact_resolves_to_the_root_that_builds_it() {
    let library = "-- pom.xml --
<project><groupId>acme</groupId><artifactId>money</artifactId><version>2</version></project>
-- src/main/java/money/Price.java --
package money; public class Price { public int cents; }";
    let service = "-- pom.xml --
<project><artifactId>billing</artifactId><dependencies><dependency>
<groupId>acme</groupId><artifactId>money</artifactId><version>1</version>
</dependency></dependencies></project>
-- src/main/java/billing/Bill.java --
package billing; class Bill { int due(money.Price price) { return price.cents; } }";
    let text = joined(&beside(library, service), &["symbol", "Price.cents"]);
    assert!(text.contains("price.cents") && !text.contains("possible"), "{text}");
}
