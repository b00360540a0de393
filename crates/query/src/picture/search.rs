//! What the text in the search box means: one picture, or some to choose from.

use std::collections::BTreeSet;

use crowfly_analysis::explore::{self, Selected};
use crowfly_analysis::{Category, routes};
use crowfly_resolve::{Project, Symbol};

use super::code::{Code, last_names, located, locator};
use super::way::{Means, Way};
use super::{Action, Address, Picture, Row, Scene, Section};
use crate::excerpt::signature;
use crate::inquiry::Inquiry;
use crate::library::select_with_libraries;
use crate::page::counted;
use crate::path::relative;
use crate::select::{Wanted, files_and_rest, is_url, select};
use crate::suggest::Unknown;

const ADVICE: &str = "Try a name such as Order.total, a path, a route such as GET /orders, or a few words.";

pub(super) fn sole_meaning(inquiry: &Inquiry<'_>, text: &str) -> Option<Scene> {
    if let Some((from, to)) = text.split_once(" -> ").or_else(|| text.split_once('→')) {
        return Some(Scene::Flow { from: from.trim().to_owned(), to: to.trim().to_owned() });
    }
    let (snapshot, path) = (inquiry.view.snapshot, relative(inquiry.view.snapshot, text));
    let folder = format!("{path}/");
    let is_folder = snapshot.files().any(|it| snapshot.path(it).starts_with(&folder));
    match selected(inquiry, text) {
        _ if path.is_empty() && text != "/" => Some(Scene::project("")),
        _ if is_folder && text.contains(['/', '\\']) => Some(Scene::project(&folder)),
        Selected::Nothing if is_folder => Some(Scene::project(&folder)),
        Selected::Files(files) if files.len() == 1 => Some(Code::File(files[0]).scene(inquiry)),
        Selected::Symbols(_) if is_url(text) && files_and_rest(inquiry, text).is_none() => {
            Some(Scene::flow(text.to_owned()))
        }
        Selected::Symbols(symbols) if symbols.len() == 1 && !is_folder => {
            Some(Code::Symbol(symbols[0]).scene(inquiry))
        }
        _ => None,
    }
}

/// A selector is read leniently, so that a sentence would mean its last word.
fn is_selector(inquiry: &Inquiry<'_>, text: &str) -> bool {
    let head = text.split(['(', '<']).next().unwrap_or(text).trim();
    !head.contains(char::is_whitespace)
        || is_url(text) && text.split_whitespace().count() == 2
        || files_and_rest(inquiry, text).is_some()
}

fn selected(inquiry: &Inquiry<'_>, text: &str) -> Selected {
    match located(inquiry, text) {
        Some(symbol) => Selected::Symbols(vec![symbol]),
        None if is_selector(inquiry, text) => select_with_libraries(inquiry, text, Wanted::Anything),
        None => Selected::Nothing,
    }
}

pub(super) fn results(inquiry: &Inquiry<'_>, address: &Address, text: &str) -> Picture {
    let symbols = if let Selected::Symbols(symbols) = selected(inquiry, text) { symbols } else { Vec::new() };
    let mut picture = choose(inquiry, address, text, &symbols, Scene::symbol);
    picture.lists.extend(Section::of(address, "Files and folders", paths_like(inquiry, text), |path| Row {
        text: path.to_owned(),
        action: Some(Action::Go(Scene::project(path))),
        ..Row::default()
    }));
    let (table, wanted) = (routes::table(&inquiry.analysis), text.to_lowercase());
    let routes = table.iter().filter(|it| it.to_string().to_lowercase().contains(&wanted));
    picture.lists.extend(Section::of(address, "Routes", routes, |it| super::routes::row(inquiry, it)));
    let findings = explore::search(&inquiry.analysis, text, |it| select(inquiry, it, Wanted::Function));
    let ranked = findings.ranked.items.iter().map(|it| inquiry.analysis.canonical(it.symbol));
    let ranked = ranked.filter(|it| !symbols.contains(it));
    picture
        .lists
        .extend(Section::of(address, "Code about these words", ranked, |it| row(inquiry, it, Scene::symbol)));
    let literal = |&site| Way::new(site, true, Means::Other("")).row(inquiry);
    picture.lists.extend(Section::of(address, "This very text", &findings.literals.items, literal));
    if !is_selector(inquiry, text) || !picture.lists.is_empty() && symbols.is_empty() && !is_url(text) {
        let found = if picture.lists.is_empty() {
            format!("Nothing was found. {ADVICE}")
        } else {
            "Choose one to see its picture.".to_owned()
        };
        picture.summary = vec![found];
    }
    picture
}

/// What stands in place of a picture whose selector means several symbols, or none. `scene` gives that of one.
pub(super) fn choose(
    inquiry: &Inquiry<'_>,
    address: &Address,
    selector: &str,
    symbols: &[Symbol],
    scene: impl Fn(String) -> Scene,
) -> Picture {
    let mut picture = Picture::new(address, selector);
    if !symbols.is_empty() {
        let mut symbols = symbols.to_vec();
        symbols.sort_by_key(|it| Category::of_path(inquiry.view, it.file));
        let verb = if symbols.len() == 1 { "matches" } else { "match" };
        picture.summary.push(format!("{} {verb}. Choose one.", counted(symbols.len(), "symbol")));
        picture.lists.extend(Section::of(address, "Symbols", symbols, |it| row(inquiry, it, &scene)));
    } else if is_selector(inquiry, selector) {
        let Unknown { reason, suggestions, .. } = Unknown::new(inquiry, selector);
        picture.summary.extend([reason, ADVICE.to_owned()]);
        picture.lists.extend(Section::of(address, "Similar names", suggestions, |text| {
            let is_file = inquiry.view.snapshot.file(&text).is_some();
            let scene = if is_file { Scene::project(&text) } else { scene(text.clone()) };
            Row { text, action: Some(Action::Go(scene)), ..Row::default() }
        }));
    } else {
        picture.summary.push(format!("No symbol is called so. {ADVICE}"));
    }
    picture
}

fn row(inquiry: &Inquiry<'_>, symbol: Symbol, scene: impl Fn(String) -> Scene) -> Row {
    let action = Some(Action::Go(scene(locator(inquiry, symbol))));
    Row { action, source: signature(inquiry.view, symbol), ..Code::Symbol(symbol).row(inquiry) }
}

/// The source files and their folders whose names have a text, the shortest names first.
fn paths_like<'a>(inquiry: &Inquiry<'a>, text: &str) -> Vec<&'a str> {
    let (view, wanted) = (inquiry.view, text.to_lowercase());
    let with_folders = |path: &'a str| path.match_indices('/').map(move |(at, _)| &path[..=at]).chain([path]);
    let end = |path| last_names(path, wanted.trim_end_matches('/').split('/').count());
    let all = BTreeSet::from_iter(view.source_files().flat_map(|it| with_folders(view.path(it))));
    let mut found = Vec::from_iter(all.into_iter().filter(|it| end(it).to_lowercase().contains(&wanted)));
    found.sort_by_key(|it| (end(it).len(), it.len()));
    found
}
