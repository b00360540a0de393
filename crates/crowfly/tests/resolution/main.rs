//! Makes a test of each resolution case in `tests/cases`, named as its file is.
//!
//! A case is a description, then `-- path --` sections that hold its files, then `-- expect --`:
//!
//! ```text
//! path:line name -> path:line   an exact reference to that definition (alternatives joined by |)
//! path:line name -> none        a reference, but not an exact one
//! path:line name -> external    just that kind of reference; also `local` and `possible`
//! path:line name ~> path:line   at least a possible reference or a mention
//! ```
//!
//! The expectations say what the case is about. Each is checked from the site (`export`) and from the
//! definition (`symbol`), and the two must agree on every exact reference. Every reference, expected
//! or not, must also resolve as the case's file in `snapshots` shows.
//!
//! To add a case, drop its file into `tests/cases`. The second command writes its snapshot, and also
//! accepts a change to one. Read the snapshot's diff before you commit it.
//!
//! ```sh
//! cargo test --test resolution go-embedding
//! INSTA_UPDATE=always cargo test --test resolution go-embedding
//! ```

mod case;
#[path = "../common/mod.rs"]
mod common;
mod expectations;
mod listing;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use crate::case::Case;

const CASES: &str = "cases";
const SNAPSHOTS: &str = "resolution/snapshots";

fn main() -> ExitCode {
    let cases = names(CASES, "txt").into_iter().map(|name| Trial::test(name.clone(), move || check(&name)));
    let of_the_harness = [
        ("wrong_expectations_are_reported", wrong_expectations_are_reported as fn()),
        ("an_edge_without_an_expectation_is_listed", an_edge_without_an_expectation_is_listed),
        ("every_snapshot_has_its_case", every_snapshot_has_its_case),
    ];
    let of_the_harness = of_the_harness.map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), cases.chain(of_the_harness).collect()).exit_code()
}

fn check(name: &str) -> Result<(), Failed> {
    let text = fs::read_to_string(folder(CASES).join(format!("{name}.txt")))?;
    let mut case = Case::new(&text);
    // First, so that no snapshot is accepted that contradicts its case.
    let failures = expectations::failures(&mut case);
    if !failures.is_empty() {
        return Err(failures.join("\n").into());
    }
    let listing = listing::of(&case);
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, listing);
    });
    Ok(())
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// The files of a folder that have the extension, without it.
fn names(within: &str, extension: &str) -> BTreeSet<String> {
    let paths = fs::read_dir(folder(within)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

fn wrong_expectations_are_reported() {
    let failures = |expectation: &str| {
        let files = "-- a.ts --\nfunction f() {}\nfunction g() {}\nf();\n";
        expectations::failures(&mut Case::new(&format!("{files}-- expect --\n{expectation}")))
    };
    assert_eq!(failures("a.ts:3 f -> a.ts:1"), [""; 0]);
    for wrong in ["-> a.ts:2", "~> a.ts:2", "-> none", "-> external", "-> local", "-> possible", "=> a.ts:1"]
    {
        assert_eq!(failures(&format!("a.ts:3 f {wrong}")).len(), 1, "{wrong}");
    }
    assert_eq!(failures("a.ts:3 g -> a.ts:2").len(), 1);
}

/// The source stays the same and only a manifest changes, so nothing but the edge can differ.
fn an_edge_without_an_expectation_is_listed() {
    let listing = |module: &str| {
        let text = format!(
            r#"-- tsconfig.json --
{{"compilerOptions": {{"paths": {{"lib": ["./{module}"]}}}}}}
-- one.ts --
export function f() {{}}
-- two.ts --
export function f() {{}}
-- main.ts --
import * as lib from "lib";
lib.f();
-- expect --
"#
        );
        let mut case = Case::new(&text);
        assert_eq!(expectations::failures(&mut case), [""; 0]);
        listing::of(&case)
    };
    let (before, after) = (listing("one"), listing("two"));
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
    assert_eq!(
        changed,
        [("    |     ^ exact call f (one.ts:1:17)", "    |     ^ exact call f (two.ts:1:17)")]
    );
}

fn every_snapshot_has_its_case() {
    let orphans = &names(SNAPSHOTS, "snap") - &names(CASES, "txt");
    assert!(orphans.is_empty(), "no case is named {orphans:?}. Rename or remove the snapshot");
}
