//! Holds a case to its expectations, and `export` and `symbol` to one another.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::case::Case;
use crate::common::{columns_of, items, path_and_line, site};

/// The most selectors that one question takes.
const SELECTORS_PER_QUESTION: usize = 20;

pub(crate) fn failures(case: &mut Case<'_>) -> Vec<String> {
    let mut failures = Vec::new();
    for line in case.expectations.clone() {
        failures.extend(check(case, &line).err().map(|found| format!("{line}, but {found}")));
    }
    failures.extend(disagreements(case));
    failures
}

fn check(case: &mut Case<'_>, expectation: &str) -> Result<(), String> {
    let [place, name, arrow @ ("->" | "~>"), wanted] = expectation.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return Err("that is no expectation".to_owned());
    };
    let at = format!("{place}:{}", column(case, place, name).ok_or("that line has no such name")?);
    let is_listed = if arrow == "~>" {
        !uses_at(case, wanted, &at).is_empty()
    } else {
        let reference = case.reference(&at).ok_or("it is no reference")?;
        let resolution = reference["resolution"].as_str().unwrap();
        if wanted == resolution || wanted == "none" && resolution != "exact" {
            return Ok(());
        }
        let targets: Vec<String> = items(&reference["targets"]).iter().map(path_and_line).collect();
        let is_wanted = |target: &String| wanted.split('|').any(|it| it == target);
        if resolution != "exact" || !targets.first().is_some_and(is_wanted) {
            return Err(format!("it is {resolution} {}", targets.join(" ")));
        }
        uses_at(case, wanted, &at).iter().any(|it| it["resolution"] == "exact")
    };
    if is_listed { Ok(()) } else { Err("`symbol` does not list it".to_owned()) }
}

/// The references and mentions that `symbol` has at a site, for any of the alternatives.
fn uses_at(case: &mut Case<'_>, alternatives: &str, at: &str) -> Vec<Value> {
    let symbols = case.symbols(&alternatives.replace('|', ","));
    let uses = symbols.iter().flat_map(|it| items(&it["references"]).iter().chain(items(&it["mentions"])));
    uses.filter(|it| site(it) == at).cloned().collect()
}

fn column(case: &Case<'_>, place: &str, name: &str) -> Option<usize> {
    let (path, line) = place.rsplit_once(':')?;
    let (_, text) = case.files.iter().find(|(it, _)| *it == path)?;
    let line = text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?;
    columns_of(name, line, |it| it.is_alphanumeric() || it == '_' || it == '$').first().copied()
}

/// The exact references that only one of the two commands knows.
fn disagreements(case: &mut Case<'_>) -> Vec<String> {
    let mut sites_by_target: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for reference in case.references.iter().filter(|it| it["resolution"] == "exact") {
        sites_by_target.entry(site(&reference["targets"][0])).or_default().insert(site(reference));
    }
    let mut disagreements = Vec::new();
    for batch in Vec::from_iter(sites_by_target).chunks(SELECTORS_PER_QUESTION) {
        let symbols = case.symbols(&batch.iter().map(|(target, _)| &**target).collect::<Vec<_>>().join(","));
        for (target, sites) in batch {
            let is_target = |it: &&Value| items(&it["places"]).iter().any(|place| site(place) == *target);
            // A generated member has no place of its own: it is answered under a written one.
            let has_place = symbols.iter().any(|it| is_target(&it));
            let listed = exact_sites(symbols.iter().filter(|it| !has_place || is_target(it)));
            for at in sites.difference(&listed) {
                disagreements.push(format!("`symbol {target}` lacks {at}, which `export` points at it"));
            }
        }
        let is_proven = |it: &Value| it["resolution"] == "exact" || it["resolution"] == "local";
        for at in exact_sites(symbols.iter()) {
            if !case.reference(&at).is_some_and(is_proven) {
                disagreements.push(format!("`symbol` has {at} as exact, and `export` does not"));
            }
        }
    }
    disagreements
}

fn exact_sites<'a>(symbols: impl Iterator<Item = &'a Value>) -> BTreeSet<String> {
    let references = symbols.flat_map(|it| items(&it["references"]));
    references.filter(|it| it["resolution"] == "exact").map(site).collect()
}
