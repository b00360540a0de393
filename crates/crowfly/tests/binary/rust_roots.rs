//! Crates of several roots that depend on each other.

use crate::project::{Project, items, path_and_line};

const CRATES: &str = r#"
-- Cargo.toml --
[package]
name = "shop"
edition = "2021"
[dependencies]
cash = { package = "acme-money", SOURCE }
-- src/lib.rs --
pub struct Till { pub coins: cash::Coins }
pub fn sum(till: Till) { till.coins.total() }
-- ../money/Cargo.toml --
[package]
name = "acme-money"
edition = "2021"
[dev-dependencies]
shop = { path = "../project" }
-- ../money/src/lib.rs --
pub struct Coins;
impl Coins { pub fn total(&self) {} }
-- ../money/tests/till.rs --
fn check(till: shop::Till) { till.coins.total() }
"#;

fn exact_uses(project: &Project, selector: &str) -> Vec<String> {
    let other = project.scratch.path().join("money").display().to_string();
    let answer = project.json(&["symbol", selector, "--all", "--root", &other]);
    let uses = items(&answer["symbols"][0]["references"]).iter();
    let mut places = Vec::from_iter(uses.filter(|it| it["resolution"] == "exact").map(path_and_line));
    places.sort();
    places
}

#[test]
fn a_dependency_of_any_kind_leads_to_the_root_that_provides_it() {
    for source in [r#"version = "1""#, r#"git = "https://git.test/money""#, r#"path = "../money""#] {
        let project = Project::new(&CRATES.replace("SOURCE", source));
        assert_eq!(
            exact_uses(&project, "Coins::total"),
            ["../money/tests/till.rs:1", "src/lib.rs:2"],
            "{source}"
        );
    }
}

#[test]
fn two_packages_of_one_name_prove_nothing() {
    let project = Project::new(&CRATES.replace("SOURCE", r#"version = "1""#));
    project.write("../money/old/Cargo.toml", "[package]\nname = \"acme-money\"");
    project.write("../money/old/src/lib.rs", "");
    assert_eq!(exact_uses(&project, "Coins::total"), [""; 0]);
}
