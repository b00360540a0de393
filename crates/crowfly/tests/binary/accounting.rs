//! Nothing is silently missed: each whole-word hit of a name is accounted for exactly once.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::project::{Project, columns_of, items, sections, site};

const NAMES_PER_CASE: usize = 6;

#[test]
fn every_whole_word_hit_is_accounted_for_once() {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let cases: Vec<_> = cases.map(|entry| entry.unwrap().path()).collect();
    let hits: usize = cases.par_iter().map(|path| check(path)).sum();
    assert!(hits > cases.len());
}

/// Returns how many hits it checked.
fn check(case: &Path) -> usize {
    let text = fs::read_to_string(case).unwrap();
    let mut files = sections(&text);
    files.pop();
    let project = Project::of_files(&files);
    let skipped = project.json(&["status"])["skipped"].take();
    files
        .retain(|(path, _)| !items(&skipped).iter().any(|it| path.starts_with(it["path"].as_str().unwrap())));
    let export = project.text(&["export"]);
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut places: Vec<String> = lines.filter(|it| it["type"] == "symbol").map(|it| site(&it)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    places.truncate(NAMES_PER_CASE);

    let mut checked = 0;
    for symbol in if places.is_empty() { Vec::new() } else { project.symbols(&places.join(",")) } {
        let lists = ["definitions", "references", "mentions", "others"].map(|key| items(&symbol[key]));
        let accounted: Vec<String> = lists.iter().copied().flatten().map(site).collect();
        let name = symbol["name"].as_str().unwrap();
        for (path, text) in &files {
            for (number, line) in (1..).zip(text.lines()) {
                for column in columns_of(name, line, |it| it.is_alphanumeric() || it == '_') {
                    let hit = format!("{path}:{number}:{column}");
                    let times = accounted.iter().filter(|&it| *it == hit).count();
                    assert_eq!(times, 1, "{}: {name} at {hit}, asking for {}", case.display(), site(&symbol));
                    checked += 1;
                }
            }
        }
    }
    checked
}
