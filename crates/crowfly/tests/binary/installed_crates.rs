//! Rust's dependencies, as Cargo installs them.

use serde_json::{Value, json};

use crate::project::{Project, path_and_line};
use crate::server::Client;

const REGISTRY: &str = "../.cargo/registry/src/registry.test-01";

const APPLICATION: &str = r#"
-- Cargo.toml --
[package]
name = "app"
edition = "2021"
[dependencies]
locks = { package = "tiny-locks", version = "1" }
-- Cargo.lock --
[[package]]
name = "app"
version = "0.1.0"
dependencies = [
 "tiny-locks",
]

[[package]]
name = "lock-core"
version = "0.2.0"
source = "sparse+https://registry.test/"

[[package]]
name = "tiny-locks"
version = "1.4.0"
source = "sparse+https://registry.test/"
dependencies = [
 "lock-core",
]
-- src/main.rs --
use locks::{Lock, Sealed, prelude::*};
use settings::*;
mod settings { pub struct Limits { pub most: u8 } }
pub struct Till { cash: u8 }
impl Till {
    fn count(&self) {}
    fn poke(&self) {}
    fn hold(&self) {}
}
fn open(lock: Lock<Till>, sealed: Sealed<Till>, limits: Limits, tills: Vec<Till>) {
    lock.hold().count();
    lock.hold().cash;
    lock.hold().poke();
    sealed.count();
    limits.most;
    tills.into_iter().only().count();
    locks::fetch().unwrap().cash;
    locks::Made::new().count();
}
"#;

const LOCKS: &str = r#"
-- Cargo.toml --
[package]
name = "tiny-locks"
version = "1.4.0"
edition = "2021"
[dependencies.lock-core]
version = "0.2"
-- src/lib.rs --
on_threads! { pub use core_of_locks::Lock; }
pub mod prelude;
pub struct Sealed<T>(T);
implement_deref!(Sealed);
pub trait Stored {}
pub fn fetch<T: Stored>() -> Option<T> { None }
-- src/prelude.rs --
struct Limits { pub most: u8 }
pub trait Only: Iterator { fn only(self) -> Self::Item { todo!() } }
impl<I: Only> Only for &I {}
impl<I: Only> Only for &mut I {}
impl<I: Iterator> Only for I {}
"#;

const CORE: &str = r#"
-- Cargo.toml --
[package]
name = "lock-core"
version = "0.2.0"
edition = "2021"
[lib]
name = "core_of_locks"
-- src/lib.rs --
mod guard;
pub struct Lock<T>(T);
-- src/guard/mod.rs --
mod holding;
pub struct Guard<T> { cash: T }
impl<T> std::ops::Deref for Guard<T> { type Target = T; }
pub trait Poke { fn poke(&self); }
impl<T> Poke for Guard<T> { fn poke(&self) {} }
-- src/guard/holding.rs --
impl<T> crate::Lock<T> {
    pub fn hold(&self) -> super::Guard<T> { todo!() }
}
"#;

fn install(project: &Project, folder: &str, fixture: &str) {
    for (path, text) in crate::project::sections(fixture) {
        project.write(&format!("{folder}/{path}"), text);
    }
}

/// The verdict on the last name of a line of `main.rs`, with its target if it is exact.
fn verdicts(project: &Project, lines: &[u64]) -> Vec<String> {
    let export = project.text(&["export"]);
    let all: Vec<Value> = export.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let verdict = |&line: &u64| {
        let is_here =
            |it: &&Value| it["type"] == "reference" && it["path"] == "src/main.rs" && it["line"] == line;
        let last = all.iter().rfind(is_here).unwrap();
        match last["resolution"].as_str().unwrap() {
            "exact" => path_and_line(&last["targets"][0]),
            other => other.to_owned(),
        }
    };
    lines.iter().map(verdict).collect()
}

fn from_registry() -> Project {
    let project = Project::new(APPLICATION);
    install(&project, &format!("{REGISTRY}/tiny-locks-1.4.0"), LOCKS);
    install(&project, &format!("{REGISTRY}/lock-core-0.2.0"), CORE);
    project
}

#[test]
fn types_flow_through_crates_their_dependencies_and_imported_traits() {
    assert_eq!(verdicts(&Project::new(APPLICATION), &[11, 16]), ["possible"; 2]);
    assert_eq!(verdicts(&from_registry(), &[11, 16]), ["src/main.rs:6"; 2]);
}

#[test]
fn what_a_crate_keeps_to_itself_hides_nothing() {
    assert_eq!(verdicts(&from_registry(), &[12, 13, 15]), ["src/main.rs:4", "possible", "src/main.rs:3"]);
}

#[test]
fn what_a_crate_seems_to_lack_rules_nothing_out() {
    assert_eq!(verdicts(&from_registry(), &[14, 17, 18]), ["possible"; 3]);
}

#[test]
fn a_crate_that_was_half_unpacked_is_read_again_when_cargo_is_done() {
    let (project, folder) = (from_registry(), format!("{REGISTRY}/lock-core-0.2.0"));
    project.write(&format!("{folder}/src/guard/holding.rs"), "");
    // Until its files have settled, they are all compared in any case.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let mut client = Client::start(&project, &[]);
    let mut ask = || client.call("query_symbol", json!({"symbol": "Till.cash"})).unwrap();
    let before = ask();
    assert_eq!(ask(), before);
    project.write(&format!("{folder}/src/guard/holding.rs"), CORE.rsplit("--\n").next().unwrap());
    project.write(&format!("{folder}/.cargo-ok"), "");
    let after = ask();
    assert_ne!(after, before);
    assert_eq!(after.trim(), project.text(&["symbol", "Till.cash"]).trim());
}

#[test]
fn only_the_locked_version_counts() {
    let project = from_registry();
    project.replace("Cargo.lock", "1.4.0", "1.5.0");
    assert_eq!(verdicts(&project, &[11]), ["possible"]);
    install(&project, &format!("{REGISTRY}/tiny-locks-1.5.0"), LOCKS);
    assert_eq!(verdicts(&project, &[11]), ["src/main.rs:6"]);
    project.replace("Cargo.toml", "\"1\"", "\"2\"");
    assert_eq!(verdicts(&project, &[11]), ["possible"]);
}

#[test]
fn a_git_checkout_may_hold_a_workspace() {
    let project = Project::new(APPLICATION);
    project.replace(
        "Cargo.lock",
        "sparse+https://registry.test/",
        "git+https://git.test/locks.git?tag=v1#abcdef012345",
    );
    let checkout = "../.cargo/git/checkouts/locks-77/abcdef0";
    let workspace = "[workspace.dependencies]\nlock-core = { path = \"crates/core\" }";
    project.write(&format!("{checkout}/Cargo.toml"), workspace);
    install(
        &project,
        &format!("{checkout}/crates/locks"),
        &LOCKS.replace("version = \"0.2\"", "workspace = true"),
    );
    install(&project, &format!("{checkout}/crates/core"), CORE);
    assert_eq!(verdicts(&project, &[11]), ["src/main.rs:6"]);
}

#[test]
fn an_ignored_vendor_folder_is_installed() {
    let project = Project::committed(&format!("{APPLICATION}-- .gitignore --\n/vendor\n"));
    install(&project, "vendor/tiny-locks", LOCKS);
    install(&project, "vendor/lock-core-0.2.0", CORE);
    assert_eq!(verdicts(&project, &[11, 12]), ["src/main.rs:6", "src/main.rs:4"]);
}

#[test]
fn a_method_of_an_installed_trait_keeps_its_name() {
    let project = from_registry();
    project.replace("src/main.rs", "fn open", "impl Only for Till { fn only(self) {} }\nfn open");
    assert_eq!(project.run(&["rename", "Till::only", "sole"]).status.code(), Some(2));
}
