//! What to say of a selector that matches nothing.

use std::path::Path;

use crowfly_analysis::usages;
use crowfly_resolve::{FileId, Project, Symbol};

use crate::inquiry::Inquiry;
use crate::page::{Page, Style, counted, some_of};
use crate::path::relative;
use crate::route;
use crate::select::{files_and_rest, is_url};
use crate::selector::{line_and_column, name_parts, path_splits};

const MOST: usize = 5;

/// A selector that matches nothing.
pub(crate) struct Unknown {
    selector: String,
    pub(crate) reason: String,
    /// Selectors that do match something, best first.
    pub(crate) suggestions: Vec<String>,
    /// Where the name occurs all the same.
    occurrences: Option<String>,
}

impl Unknown {
    pub(crate) fn new(inquiry: &Inquiry<'_>, selector: &str) -> Self {
        let about = |reason, suggestions| Self {
            selector: selector.to_owned(),
            reason,
            suggestions,
            occurrences: None,
        };
        let name = match files_and_rest(inquiry, selector) {
            Some((files, rest)) if line_and_column(rest).is_some() => {
                let (path, lines) = (inquiry.view.path(files[0]), inquiry.view.source(files[0]).line_count());
                let reason = format!(
                    "Nothing is defined at or around {selector} ({}).",
                    counted(lines as usize, "line")
                );
                return about(reason, vec![path.to_owned()]);
            }
            Some((_, rest)) => rest,
            None if let Some(reason) = why_no_handler(inquiry, selector) => return about(reason, Vec::new()),
            None => match path_in(inquiry, selector) {
                Some(path) => return about(why_no_file(inquiry, &path), similar_files(inquiry, &path)),
                None => selector,
            },
        };
        let parts = name_parts(name);
        let name = parts.last().map_or("", String::as_str);
        Self {
            occurrences: where_it_occurs(inquiry, name),
            ..about(
                format!("No symbol {selector} is defined in this project."),
                similar_symbols(inquiry, &parts),
            )
        }
    }

    /// For a file name that too many files have.
    pub(crate) fn among_files(inquiry: &Inquiry<'_>, selector: &str, files: &[FileId]) -> Self {
        Self {
            selector: selector.to_owned(),
            reason: format!("{} files are called {selector}. Give more of the path.", files.len()),
            suggestions: files.iter().take(MOST).map(|&file| inquiry.view.path(file).to_owned()).collect(),
            occurrences: None,
        }
    }

    pub(crate) fn page(&self) -> Page {
        let mut page = Page::default();
        page.line(Style::Heading, &self.reason);
        if !self.suggestions.is_empty() {
            page.plain("Did you mean: ").line(Style::Name, self.suggestions.join(", "));
        }
        if let Some(occurrences) = &self.occurrences {
            page.line(Style::Note, occurrences);
        }
        page
    }
}

/// None if the selector is no URL, or is rather the absolute path of a file.
fn why_no_handler(inquiry: &Inquiry<'_>, selector: &str) -> Option<String> {
    let is_in_root = Path::new(selector).starts_with(inquiry.view.snapshot.root());
    if is_url(selector) && !is_in_root { route::why_unselected(inquiry, selector) } else { None }
}

/// The path that a selector starts with, if it looks like one.
fn path_in(inquiry: &Inquiry<'_>, selector: &str) -> Option<String> {
    let snapshot = inquiry.view.snapshot;
    let is_extension = |ending: &str| snapshot.files().any(|file| snapshot.path(file).ends_with(ending));
    let is_path = |path: &&str| {
        path.contains(['/', '\\']) || path.rfind('.').is_some_and(|dot| is_extension(&path[dot..]))
    };
    let shortest = path_splits(selector).map(|(path, _)| path).filter(is_path).last()?;
    Some(relative(snapshot, shortest))
}

fn why_no_file(inquiry: &Inquiry<'_>, path: &str) -> String {
    let snapshot = inquiry.view.snapshot;
    let covers = |skipped: &str| skipped == path || skipped.ends_with('/') && path.starts_with(skipped);
    if let Some((_, why)) = snapshot.skipped().iter().find(|(skipped, _)| covers(skipped)) {
        format!("{path} is not indexed: {why}.")
    } else if let Some(unread) = snapshot.unread().iter().find(|it| covers(&it.path)) {
        format!("{path} is not indexed: {}.", unread.reason)
    } else if snapshot.files().any(|file| snapshot.path(file).starts_with(&format!("{path}/"))) {
        format!("{path} is a folder. Give a file, or a name with this folder as path.")
    } else {
        format!("No indexed file is called {path}: it is missing, ignored or outside the root.")
    }
}

fn similar_files(inquiry: &Inquiry<'_>, path: &str) -> Vec<String> {
    let snapshot = inquiry.view.snapshot;
    let last_part = |path: &str| path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let (wanted, folder) = (last_part(path), format!("{path}/"));
    let paths = snapshot.files().map(|file| snapshot.path(file));
    let ranked = paths.filter_map(|it| {
        Some((if it.starts_with(&folder) { 0 } else { distance(&wanted, &last_part(it))? }, it))
    });
    best(ranked.collect()).map(str::to_owned).collect()
}

fn similar_symbols(inquiry: &Inquiry<'_>, parts: &[String]) -> Vec<String> {
    let Some((name, owners)) = parts.split_last() else { return Vec::new() };
    let (wanted, owner) = (name.to_lowercase(), owners.last().map_or("", String::as_str));
    let similar = |name: &str| Some((distance(&wanted, &name.to_lowercase())?, name.to_owned()));
    let mut names = inquiry.view.snapshot.scan_defined_names(similar);
    names.sort_unstable();
    names.dedup();
    let mut ranked: Vec<((usize, usize), Symbol)> = Vec::new();
    for (name_distance, name) in names.iter().take(4 * MOST) {
        for symbol in inquiry.view.symbols_named(name).into_iter().take(200) {
            let own = name_parts(&inquiry.name(symbol));
            let its_owner = own.iter().rev().nth(1).map_or("", String::as_str);
            let owner_distance =
                if owner.is_empty() { 0 } else { strsim::osa_distance(owner, its_owner).min(3) };
            ranked.push(((name_distance + owner_distance, own.len()), inquiry.analysis.canonical(symbol)));
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    let ranked = ranked.into_iter().map(|(rank, symbol)| (rank, inquiry.name(symbol)));
    best(ranked.filter(|(_, name)| seen.insert(name.clone())).collect()).collect()
}

fn best<R: Ord, T: Ord>(mut ranked: Vec<(R, T)>) -> impl Iterator<Item = T> {
    ranked.sort_unstable();
    ranked.into_iter().take(MOST).map(|(_, item)| item)
}

/// How far two lowercase names are apart, if one may be a slip for the other or a part of it.
fn distance(wanted: &str, name: &str) -> Option<usize> {
    let allowed = (wanted.len() / 4).clamp(1, 3);
    let gap = wanted.len().abs_diff(name.len());
    let edits =
        (gap <= allowed).then(|| strsim::osa_distance(wanted, name)).filter(|&edits| edits <= allowed);
    edits.or_else(|| (wanted.len() >= 4 && name.contains(wanted)).then_some(allowed + 1 + gap / 4))
}

fn where_it_occurs(inquiry: &Inquiry<'_>, name: &str) -> Option<String> {
    let view = inquiry.view;
    if name.is_empty() {
        return None;
    }
    let sites = usages::whole_words(&inquiry.analysis, name).into_iter();
    let mut places: Vec<_> =
        sites.map(|site| (site.file, view.source(site.file).line(site.offset))).collect();
    places.dedup();
    let scope = inquiry.narrowing();
    if places.is_empty() {
        return Some(format!("The word {name} occurs in no indexed file{scope}."));
    }
    let listed = some_of(places.iter().map(|&(file, line)| format!("{}:{line}", view.path(file))), MOST);
    Some(format!("The word {name} is on {}{scope}: {listed}.", counted(places.len(), "line")))
}

/// The selectors that match nothing, as JSON.
pub(crate) fn json<'u>(all: impl Iterator<Item = &'u Unknown>) -> serde_json::Value {
    all.map(
        |it| serde_json::json!({"selector": it.selector, "reason": it.reason, "suggestions": it.suggestions}),
    )
    .collect()
}
