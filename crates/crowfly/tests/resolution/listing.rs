//! A case's source, with each reference's verdict, role and targets under it:
//!
//! ```text
//!  29 |     h.Feed()
//!     |     ^ local read (28:11)
//!     |       ^^^^ exact call farm.Horse.Feed (22:16)
//! ```
//!
//! A target in another file has that file's name before its line and column. Blank lines are left out,
//! and so are files without definitions or references.

use std::fmt::Write;

use crowfly_resolve::{Project, Resolver};
use serde_json::Value;

use crate::case::Case;
use crate::common::{items, site};

const TAB: &str = "    ";

pub(crate) fn of(case: &Case<'_>) -> String {
    let mut listing = String::new();
    for (path, text) in &case.files {
        let references: Vec<&Value> = case.references.iter().filter(|it| it["path"] == *path).collect();
        if references.is_empty() && !case.definitions.values().any(|it| it["path"] == *path) {
            continue;
        }
        let further = further_candidates(case, path);
        assert_eq!(further.len(), references.len(), "`export` and the resolver differ on {path}");
        writeln!(listing, "-- {path} --").unwrap();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            writeln!(listing, "{number:3} | {}", line.trim_end().replace('\t', TAB)).unwrap();
            for (reference, further) in references.iter().zip(&further).filter(|(it, _)| it["line"] == number)
            {
                write!(listing, "    | {} {}", underline(line, reference), verdict(case, reference)).unwrap();
                if !further.is_empty() {
                    write!(listing, "; also possible {}", further.join(", ")).unwrap();
                }
                listing.push('\n');
            }
        }
    }
    listing
}

/// For each reference of a file, what else it may mean though it is proven. `export` leaves that out.
fn further_candidates(case: &Case<'_>, path: &str) -> Vec<Vec<String>> {
    // The pool's threads have the stack that deep resolution needs.
    let snapshot = &*case.snapshot;
    rayon::scope(|_| {
        let resolver = Resolver::new(snapshot);
        let resolutions = resolver.resolve_file(snapshot.file(path).unwrap()).into_iter();
        resolutions
            .map(|(_, it)| it.also_possible.iter().map(|&symbol| resolver.qualified_name(symbol)).collect())
            .collect()
    })
}

/// Carets under the reference, and its name if the source spells it otherwise.
fn underline(line: &str, reference: &Value) -> String {
    let (name, column) = (reference["name"].as_str().unwrap(), reference["column"].as_u64().unwrap());
    let (before, rest) = line.split_at(line.chars().take(column as usize - 1).map(char::len_utf8).sum());
    let indent = " ".repeat(before.replace('\t', TAB).chars().count());
    if rest.starts_with(name) {
        format!("{indent}{}", "^".repeat(name.chars().count()))
    } else {
        format!("{indent}^ `{name}`")
    }
}

fn verdict(case: &Case<'_>, reference: &Value) -> String {
    let [resolution, role] = ["resolution", "role"].map(|key| reference[key].as_str().unwrap());
    let targets: Vec<String> =
        items(&reference["targets"]).iter().map(|it| target(case, reference, it)).collect();
    format!("{resolution} {role} {}", targets.join(", ")).trim_end().to_owned()
}

fn target(case: &Case<'_>, reference: &Value, target: &Value) -> String {
    let mut place = format!("{}:{}", target["line"], target["column"]);
    if target["path"] != reference["path"] {
        place = format!("{}:{place}", short_path(case, target["path"].as_str().unwrap()));
    }
    match case.definitions.get(&site(target)) {
        Some(symbol) => format!("{} ({place})", symbol["qualified_name"].as_str().unwrap()),
        None => format!("({place})"),
    }
}

/// The file's name alone, if no other file has it.
fn short_path<'p>(case: &Case<'_>, path: &'p str) -> &'p str {
    let namesakes = case.files.iter().filter(|(other, _)| file_name(other) == file_name(path));
    if namesakes.count() == 1 { file_name(path) } else { path }
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
