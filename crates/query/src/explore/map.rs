//! A first look at a project: its parts, its entry points and its most used symbols.

use std::collections::BTreeMap;

use crowfly_facts::Role;
use crowfly_resolve::{FileId, Resolver, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::excerpt::{summary, title};
use crate::inquiry::{Inquiry, sole_target};
use crate::outline::describe;
use crate::page::{Page, Style, counted, some_of, tally};
use crate::routes::{self, Route};
use crate::select::defined_as;
use crate::standing::Standing;
use crate::view::View;
use crate::{Answer, Format};

/// The longest that a list gets within a budget.
const MOST_ITEMS: usize = 20;
/// In a larger project, uses are counted in this many evenly spaced files.
const SAMPLE: usize = 400;

/// A folder and the source files below it that no other part has.
struct Part<'a> {
    folder: &'a str,
    files: Vec<FileId>,
}

struct Map<'a> {
    files: Vec<FileId>,
    parts: Vec<Part<'a>>,
    mains: Vec<Symbol>,
    routes: Vec<Route>,
    /// With the number of other files that use each.
    most_used: Vec<(Symbol, usize)>,
    is_sampled: bool,
}

pub(super) fn answer(inquiry: &Inquiry<'_>) -> Answer {
    let view = inquiry.view;
    let files: Vec<FileId> = view.source_files().filter(|&file| inquiry.admits(file)).collect();
    let best = files.iter().map(|&file| Standing::of_path(view, file)).min();
    let own: Vec<FileId> =
        files.iter().copied().filter(|&file| Some(Standing::of_path(view, file)) == best).collect();
    let is_own = |file: FileId| own.binary_search(&file).is_ok();
    let mut mains = [defined_as(inquiry, "main"), defined_as(inquiry, "Main")].concat();
    mains.retain(|&it| is_own(it.file) && view.is_callable(it));
    mains.sort_by_key(|it| view.path(it.file).matches('/').count());
    let sample: Vec<FileId> = own.iter().copied().step_by(own.len().div_ceil(SAMPLE).max(1)).collect();
    let used: Vec<Symbol> = sample
        .par_iter()
        .map_init(|| view.resolver(), |resolver, &file| used_in(view, resolver, file))
        .flatten_iter()
        .collect();
    let map = Map {
        parts: parts(view, &files),
        mains,
        routes: routes::all(inquiry, is_own),
        most_used: tally(used.into_iter().filter(|it| is_own(it.file))),
        is_sampled: sample.len() < own.len(),
        files,
    };
    let most = if inquiry.budget.0.is_some() { MOST_ITEMS } else { usize::MAX / 4 };
    let page = match inquiry.request.format {
        Format::Json => inquiry.budget.longest(most, |count| map.json(inquiry, count)),
        _ => inquiry.compose(&[()], |(), budget| budget.longest(most, |count| map.text(inquiry, count))),
    };
    Answer::new(page, !map.files.is_empty())
}

/// The functions and types of other files that a file uses, going by the first use of each name.
fn used_in(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> FxHashSet<Symbol> {
    let mut seen = FxHashSet::default();
    let references = view.facts(file).references.iter();
    let firsts = references
        .filter(|it| matches!(it.role, Role::Call | Role::Type | Role::Inherit) && seen.insert(it.name));
    let is_outline = view.is_outline(file);
    let targets = firsts
        .filter_map(|it| sole_target(view, resolver, file, it))
        .filter(|&(_, is_proven)| is_proven || is_outline);
    targets
        .map(|(it, _)| it)
        .filter(|&it| it.file != file && (view.is_callable(it) || view.definition(it).kind.is_class()))
        .collect()
}

/// Splits the largest folder of the product for as long as the parts stay few.
fn parts<'a>(view: &View<'a>, files: &[FileId]) -> Vec<Part<'a>> {
    let (mut open, mut closed) = (vec![Part { folder: "", files: files.to_vec() }], Vec::new());
    let is_product =
        |part: &Part<'_>| part.files.iter().any(|&file| Standing::of_path(view, file) == Standing::Product);
    while let Some(part) = open.pop() {
        let mut below: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        for &file in &part.files {
            let (path, start) = (view.path(file), part.folder.len());
            below
                .entry(&path[..path[start..].find('/').map_or(start, |at| start + at + 1)])
                .or_default()
                .push(file);
        }
        let has_room =
            open.len() + closed.len() + below.len() <= MOST_ITEMS || part.files.len() * 4 > files.len();
        if below.len() > 1 && !(part.folder.is_empty() || has_room && is_product(&part)) {
            closed.push(part);
            continue;
        }
        for (folder, files) in below {
            if folder == part.folder { &mut closed } else { &mut open }.push(Part { folder, files });
        }
        open.sort_by_key(|part| part.files.len());
    }
    closed.sort_by_cached_key(|part| (!is_product(part), std::cmp::Reverse(part.files.len()), part.folder));
    closed
}

impl Map<'_> {
    fn text(&self, inquiry: &Inquiry<'_>, count: usize) -> Page {
        let (view, mut page) = (inquiry.view, Page::default());
        let languages = tally(self.files.iter().filter_map(|&file| view.snapshot.language(file)));
        let languages = some_of(languages.iter().map(|(name, files)| format!("{name} {files}")), 5);
        let colon = if self.files.is_empty() { "" } else { ": " };
        page.line(
            Style::Heading,
            format!("{}{}{colon}{languages}", counted(self.files.len(), "source file"), inquiry.narrowing()),
        );
        for part in self.parts.iter().take(count * 3 / 2) {
            page.plain("  ").put(Style::Path, if part.folder.is_empty() { "./" } else { part.folder });
            let standings = tally(part.files.iter().map(|&file| Standing::of_path(view, file)));
            let counts = some_of(standings.iter().map(|(it, files)| format!("{files} {}", it.label())), 5);
            let is_inside = |(it, _): &&(Symbol, usize)| part.files.binary_search(&it.file).is_ok();
            let names: Vec<String> =
                self.most_used.iter().filter(is_inside).take(3).map(|&(it, _)| inquiry.name(it)).collect();
            let noun = if part.files.len() == 1 { "file" } else { "files" };
            page.plain(format!("  {counts} {noun}{}", if names.is_empty() { "" } else { ": " }))
                .line(Style::Name, names.join(", "));
        }
        put_more(self.parts.len(), count * 3 / 2, "folders", &mut page);
        if !self.mains.is_empty() || !self.routes.is_empty() {
            page.line(Style::Heading, "Entry points");
        }
        for &main in self.mains.iter().take(count.div_ceil(2)) {
            title(inquiry, main, page.plain("  "));
            page.end_line();
        }
        put_more(self.mains.len(), count.div_ceil(2), "main functions", &mut page);
        self.routes.iter().take(count).for_each(|route| route.put(inquiry, page.plain("  ")));
        put_more(self.routes.len(), count, "routes", &mut page);
        if !self.most_used.is_empty() {
            let among =
                if self.is_sampled { format!(", in a sample of up to {SAMPLE}") } else { String::new() };
            page.line(Style::Heading, format!("Most used, by number of other files{among}"));
        }
        for &(symbol, files) in self.most_used.iter().take(count.min(MOST_ITEMS)) {
            title(inquiry, symbol, page.plain(format!("  {files} ")));
            page.line(Style::Note, summary(view, symbol).map(|it| format!("  {it}")).unwrap_or_default());
        }
        page
    }

    fn json(&self, inquiry: &Inquiry<'_>, count: usize) -> Page {
        let used = |&(symbol, files): &(Symbol, usize)| {
            let mut value = describe(inquiry, symbol);
            value["files"] = files.into();
            value
        };
        inquiry.json_page(json!({
            "symbols": self.most_used.iter().take(count.min(MOST_ITEMS)).map(used).collect::<Value>(),
            "parts": self.parts.iter().take(count).map(|it| json!({"path": it.folder, "files": it.files.len()})).collect::<Value>(),
            "entry_points": self.mains.iter().take(count).map(|&it| describe(inquiry, it)).collect::<Value>(),
            "routes": self.routes.iter().take(count).map(|it| it.json(inquiry)).collect::<Value>(),
        }))
    }
}

fn put_more(total: usize, shown: usize, what: &str, page: &mut Page) {
    if total > shown {
        page.line(Style::Note, format!("  and {} more {what}: narrow with path", total - shown));
    }
}
