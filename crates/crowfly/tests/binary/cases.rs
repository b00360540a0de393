//! Runs the resolution cases in `tests/cases`. `CASE=java` runs only those whose name has `java`.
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
//! Each is checked from the site (`export`) and from the definition (`symbol`). Besides, the two
//! commands must agree on every exact reference of the case.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, panic};

use rayon::prelude::*;
use serde_json::Value;

use crate::project::{Project, columns_of, items, path_and_line, sections, site};

/// The most selectors that one call takes.
const SELECTORS_PER_CALL: usize = 20;

#[test]
fn every_case_holds() {
    let filter = env::var("CASE").unwrap_or_default();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let name = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().into_owned();
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| name(path).ends_with(".txt") && name(path).contains(&filter));
    paths.sort();
    assert!(!paths.is_empty(), "no case is named like {filter:?}");
    let failures = paths.par_iter().flat_map_iter(|path| {
        let failures = panic::catch_unwind(|| failures(&fs::read_to_string(path).unwrap()));
        let failures = failures.unwrap_or_else(|_| vec!["could not be run; see the panic above".to_owned()]);
        failures.into_iter().map(move |failure| format!("{}: {failure}", name(path)))
    });
    let failures: Vec<String> = failures.collect();
    assert!(
        failures.is_empty(),
        "{} failures in {} cases\n{}",
        failures.len(),
        paths.len(),
        failures.join("\n")
    );
}

#[test]
fn wrong_expectations_are_reported() {
    let files = "-- a.ts --\nfunction f() {}\nfunction g() {}\nf();\n-- expect --\n";
    assert_eq!(failures(&format!("{files}a.ts:3 f -> a.ts:1")), [""; 0]);
    for wrong in ["-> a.ts:2", "~> a.ts:2", "-> none", "-> external", "-> local", "-> possible"] {
        assert_eq!(failures(&format!("{files}a.ts:3 f {wrong}")).len(), 1, "{wrong}");
    }
}

fn failures(case: &str) -> Vec<String> {
    let mut files = sections(case);
    let (_, expectations) =
        files.pop_if(|(name, _)| *name == "expect").expect("a case ends with its expectations");
    let project = Project::of_files(&files);
    let export = project.text(&["export", "--format", "jsonl"]);
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let references = lines.filter(|it| it["type"] == "reference").map(|it| (site(&it), it)).collect();
    let case = Case { files, project, references };
    let expectations = expectations.lines().filter(|line| !line.trim().is_empty());
    let unmet = expectations.filter_map(|line| Some(format!("{line}, but {}", case.check(line).err()?)));
    unmet.chain(case.disagreements()).collect()
}

struct Case<'a> {
    files: Vec<(&'a str, String)>,
    project: Project,
    /// What `export` says, by site.
    references: BTreeMap<String, Value>,
}

impl Case<'_> {
    fn check(&self, expectation: &str) -> Result<(), String> {
        let [place, name, arrow @ ("->" | "~>"), wanted] =
            expectation.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err("that is no expectation".to_owned());
        };
        let at = format!("{place}:{}", self.column(place, name).ok_or("that line has no such name")?);
        let listed = |only_exact: bool| {
            let symbols = self.project.symbols(&wanted.replace('|', ","));
            let mut uses =
                symbols.iter().flat_map(|it| items(&it["references"]).iter().chain(items(&it["mentions"])));
            let is_listed = uses.any(|it| site(it) == at && (!only_exact || it["resolution"] == "exact"));
            is_listed.then_some(()).ok_or_else(|| "`symbol` does not list it".to_owned())
        };
        if arrow == "~>" {
            return listed(false);
        }
        let reference = self.references.get(&at).ok_or("it is no reference")?;
        let resolution = reference["resolution"].as_str().unwrap();
        let targets: Vec<String> = items(&reference["targets"]).iter().map(path_and_line).collect();
        match wanted {
            "none" if resolution != "exact" => Ok(()),
            _ if wanted == resolution => Ok(()),
            _ if resolution == "exact"
                && wanted.split('|').any(|it| targets.first().is_some_and(|first| first == it)) =>
            {
                listed(true)
            }
            _ => Err(format!("it is {resolution} {}", targets.join(" "))),
        }
    }

    fn column(&self, place: &str, name: &str) -> Option<usize> {
        let (path, line) = place.rsplit_once(':')?;
        let (_, text) = self.files.iter().find(|(it, _)| *it == path)?;
        let line = text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
        columns_of(name, line, |it| it.is_alphanumeric() || it == '_' || it == '$').first().copied()
    }

    /// The exact references that only one of the two commands knows.
    fn disagreements(&self) -> Vec<String> {
        let mut sites_by_target: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for (at, reference) in self.references.iter().filter(|(_, it)| it["resolution"] == "exact") {
            sites_by_target.entry(site(&reference["targets"][0])).or_default().insert(at);
        }
        let mut disagreements = Vec::new();
        for batch in Vec::from_iter(sites_by_target).chunks(SELECTORS_PER_CALL) {
            let symbols = self
                .project
                .symbols(&batch.iter().map(|(target, _)| &**target).collect::<Vec<_>>().join(","));
            for (target, sites) in batch {
                let is_target = |it: &&Value| items(&it["places"]).iter().any(|place| site(place) == *target);
                // A generated member has no place of its own: it is answered under a written one.
                let has_place = symbols.iter().any(|it| is_target(&it));
                let listed = exact_sites(symbols.iter().filter(|it| !has_place || is_target(it)));
                let missing = sites.iter().filter(|&&at| !listed.contains(at));
                disagreements.extend(
                    missing.map(|at| format!("`symbol {target}` lacks {at}, which `export` points at it")),
                );
            }
            let is_proven = |at: &String| {
                self.references
                    .get(at)
                    .is_some_and(|it| it["resolution"] == "exact" || it["resolution"] == "local")
            };
            let extra = exact_sites(symbols.iter()).into_iter().filter(|at| !is_proven(at));
            disagreements
                .extend(extra.map(|at| format!("`symbol` has {at} as exact, and `export` does not")));
        }
        disagreements
    }
}

fn exact_sites<'a>(symbols: impl Iterator<Item = &'a Value>) -> BTreeSet<String> {
    symbols
        .flat_map(|it| items(&it["references"]))
        .filter(|it| it["resolution"] == "exact")
        .map(site)
        .collect()
}
