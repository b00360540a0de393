//! Past the sizes at which a shortcut or a bound sets in, answers stay right. `bench/speed` has the times.

use serde_json::Value;

use crate::project::{Project, items};

fn repeated(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

/// The exported references of a name in a file.
fn references(project: &Project, options: &[&str], path: &str, name: &str) -> Vec<Value> {
    let export = project.text(&[&["export"], options].concat());
    let all = export.lines().map(|it| serde_json::from_str::<Value>(it).unwrap());
    all.filter(|it| it["type"] == "reference" && it["path"] == path && it["name"] == name).collect()
}

fn only_target(reference: &Value) -> String {
    assert_eq!(
        (&reference["resolution"], items(&reference["targets"]).len()),
        (&"exact".into(), 1),
        "{reference}"
    );
    crate::project::path_and_line(&reference["targets"][0])
}

#[test]
fn a_large_barrel_leads_to_each_name_and_through_a_nested_one() {
    let project = Project::new(&format!(
        "{}-- index.ts --\n{}export * from './inner';\n-- inner.ts --\nexport * from './deep';\n\
         -- deep.ts --\nfunction hidden() {{}}\nexport {{ hidden as renamed }};\n\
         -- use.ts --\nimport {{ f77, renamed }} from './index';\nf77();\nrenamed();",
        repeated(100, |it| format!("-- m{it}.ts --\nexport function f{it}() {{}}\n")),
        repeated(100, |it| format!("export * from './m{it}';\n")),
    ));
    assert_eq!(only_target(&references(&project, &[], "use.ts", "f77")[1]), "m77.ts:1");
    assert_eq!(only_target(&references(&project, &[], "use.ts", "renamed")[1]), "deep.ts:1");
}

#[test]
fn one_of_many_overloads_is_chosen() {
    let project = Project::new(&format!(
        "-- A.java --\nclass A {{\n{}void use(T70 exact, Heir heir) {{ take(exact); take(heir); }}\n}}\n{}class Heir extends T9 {{}}",
        repeated(100, |it| format!("void take(T{it} it) {{}}\n")),
        repeated(100, |it| format!("class T{it} {{}}\n")),
    ));
    let targets = Vec::from_iter(references(&project, &[], "A.java", "take").iter().map(only_target));
    assert_eq!(targets, ["A.java:72", "A.java:11"]);
}

#[test]
fn each_read_of_an_often_assigned_local_sees_the_last_assignment() {
    let project = Project::new(&format!(
        "-- a.py --\nclass A:\n    def run(self): ...\nclass B:\n    def run(self): ...\ndef f():\n{}",
        "    x = A()\n    x.run()\n    x = B()\n    x.run()\n".repeat(100),
    ));
    let targets = Vec::from_iter(references(&project, &[], "a.py", "run").iter().map(only_target));
    assert_eq!(targets, ["a.py:2", "a.py:4"].repeat(100));
}

#[test]
fn an_export_bounds_candidates_unless_asked_for_all() {
    let project = Project::new(&format!(
        "{}-- m99_use.py --\ndef use(it): it.run()",
        repeated(100, |it| format!("-- m{it:02}.py --\nclass C{it}:\n    def run(self): ...\n")),
    ));
    let [near, all] = [&[][..], &["--all"]].map(|it| references(&project, it, "m99_use.py", "run").remove(0));
    assert_eq!((items(&near["targets"]).len(), &near["more_targets"]), (64, &36.into()));
    assert!(items(&near["targets"]).iter().any(|it| it["path"] == "m99.py"));
    assert_eq!((items(&all["targets"]).len(), all.get("more_targets")), (100, None));
}

#[test]
fn subtypes_keep_to_the_budget_in_json() {
    let project = Project::new(&format!(
        "-- a.py --\nclass Base: ...\n{}",
        repeated(500, |it| format!("class Heir{it}(Base): ...\n"))
    ));
    assert!(project.text(&["symbol", "Base", "--json"]).len() < 2000 * 5);
    let symbol = project.json(&["symbol", "Base"])["symbols"][0].take();
    let left = symbol["not_listed"]["subtypes"].as_u64().unwrap();
    assert_eq!(items(&symbol["subtypes"]).len() as u64 + left, 500);
    assert_eq!(items(&project.symbols("Base")[0]["subtypes"]).len(), 500);
}

#[test]
fn impact_names_the_changed_bodies_whose_uses_it_leaves_out() {
    let functions = |value: u8| repeated(110, |it| format!("def f{it}(): return {value}\n"));
    let calls = repeated(110, |it| format!("lib.f{it}()\n"));
    let users = repeated(25, |it| format!("-- u{it}.py --\nimport lib\n{calls}"));
    let project = Project::committed(&format!("-- lib.py --\n{}{users}", functions(1)));
    project.write("lib.py", functions(2));
    assert!(project.text(&["impact"]).contains("Not searched: the uses of the changed bodies"));
    assert_eq!(project.json(&["impact"])["uses_not_searched"]["count"], 14);
    let whole = project.json(&["impact", "--all"]);
    assert_eq!((whole.get("uses_not_searched"), items(&whole["affected"]).len()), (None, 110 * 25));
}
