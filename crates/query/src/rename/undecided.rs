//! The places that a rename leaves, as text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crowfly_analysis::rename::{Doubt, Group};
use crowfly_analysis::usages::{Estimate, Likelihood};
use crowfly_analysis::{Category, Site, View};

use super::Outcome;
use crate::estimates;
use crate::excerpt::{line_at, line_within};
use crate::page::{Page, Style, some_of};

/// The most files that are named for the lines that a group does not show.
const MOST_FILES: usize = 8;
/// The most numbers that are given of a file's lines that a group does not show.
const MOST_LINES: usize = 12;
/// A line as short as `"amount",` says little without the function around it.
const SHORT_LINE: usize = 12;

/// The bytes shown of the sample of an unlikely group.
const SAMPLE_WIDTH: usize = 50;

/// The most lines of source that a likely group shows, from the richest answer to the barest.
pub(super) const SAMPLES: [usize; 5] = [20, 8, 4, 2, 1];

/// Up to this many unlikely places are shown like the likely ones, as counting them would save little.
const FEW: usize = 6;

pub(super) fn label(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Unproven => "unproven",
        Doubt::Text => "text",
        Doubt::Comment => "comments",
        Doubt::Prose => "docs",
        Doubt::Lookalike => "lookalike",
        Doubt::Namesake => "namesake",
    }
}

/// Whether a group could break the program, and nothing speaks against it.
pub(super) fn is_likely(group: &Group) -> bool {
    let is_doubtful_code = group.doubt == Doubt::Unproven && !group.names_owner && !group.is_uncalled;
    let least = if is_doubtful_code { Likelihood::Unlikely } else { Likelihood::Open };
    match group.estimate() {
        Estimate::Likely(_) => true,
        Estimate::Open => group.doubt <= Doubt::Text && group.rank.likelihood <= least,
        Estimate::Unlikely(_) => false,
    }
}

/// Lists the likely groups with `most` lines each, and sums up the others.
pub(super) fn put(view: &View<'_>, outcome: &Outcome<'_>, groups: &[&Group], most: usize, page: &mut Page) {
    let size = |groups: &[&Group]| groups.iter().map(|it| it.edits.len()).sum::<usize>();
    for &group in groups.iter().filter(|it| is_likely(it)) {
        // One sample says enough of `ping.kind` and of the bare words of a test, and a few of one receiver.
        let lines = match &group.shape {
            _ if group.names_owner => 1,
            None if is_in_test(view, group) => 1,
            Some(_) if group.edits.len() > FEW => most.min(FEW / 2),
            _ => most,
        };
        put_group(view, outcome, group, Extent { lines, files: (most * 2).min(MOST_FILES) }, page);
    }
    let mut rest: BTreeMap<Rest, Vec<&Group>> = BTreeMap::new();
    for &group in groups.iter().filter(|it| !is_likely(it)) {
        rest.entry(Rest::of(group)).or_default().push(group);
    }
    for (kind, mut groups) in rest {
        let heading = match kind {
            Rest::Lookalikes => {
                "of types with the same shape, which must follow if one is passed as the other"
            }
            Rest::Namesakes => "of other symbols that are named after it, and may stay",
            Rest::Rivals => "that nothing ties to it",
            Rest::Unlikely => "in code that seems to mean something else",
            Rest::Remote => "in migrations, fixtures, translations, stylesheets or dumps",
            Rest::Comments => "in comments",
            Rest::Docs => "in docs",
        };
        page.put(Style::Heading, format!("{} {heading}", size(&groups))).plain(":");
        if size(&groups) <= FEW && most > 1 && kind > Rest::Namesakes {
            page.end_line();
            groups
                .iter()
                .for_each(|it| put_group(view, outcome, it, Extent { lines: most, files: FEW }, page));
            continue;
        }
        groups.sort_by_key(|it| (it.doubt, Reverse(it.edits.len())));
        // A reader who has seen nothing of a group greps for it, which costs more than a sample.
        if kind == Rest::Rivals && groups.len() <= most * 2 {
            page.end_line();
            groups.iter().for_each(|it| put_sample(view, outcome, it, page));
            continue;
        }
        let described = groups.iter().map(|it| {
            let what = it.shape.as_deref().unwrap_or_else(|| outcome.path(view, it.edits[0].site));
            match it.edits[0].site {
                site if kind == Rest::Lookalikes => format!("[{}] {what} {}", it.id, view.place(site)),
                _ => format!("[{}] {what} {}", it.id, it.edits.len()),
            }
        });
        let named = match kind {
            Rest::Lookalikes | Rest::Namesakes => most.max(FEW),
            Rest::Rivals | Rest::Unlikely => FEW,
            _ => FEW / 2,
        };
        page.plain(" ").line(Style::Note, some_of(described, named));
    }
}

/// Why a group is not likely to matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rest {
    Lookalikes,
    Namesakes,
    Rivals,
    Unlikely,
    Remote,
    Comments,
    Docs,
}

impl Rest {
    fn of(group: &Group) -> Self {
        match group.doubt {
            Doubt::Lookalike => Self::Lookalikes,
            Doubt::Namesake => Self::Namesakes,
            Doubt::Comment => Self::Comments,
            Doubt::Prose => Self::Docs,
            _ if group.estimate().is_unlikely() => Self::Unlikely,
            _ if group.rank.likelihood == Likelihood::Remote => Self::Remote,
            _ => Self::Rivals,
        }
    }
}

/// Every group with every line, for an answer without a budget.
pub(super) fn put_all(view: &View<'_>, outcome: &Outcome<'_>, page: &mut Page) {
    outcome
        .plan
        .left
        .iter()
        .for_each(|it| put_group(view, outcome, it, Extent { lines: usize::MAX, files: 0 }, page));
}

/// A group in one line.
fn put_sample(view: &View<'_>, outcome: &Outcome<'_>, group: &Group, page: &mut Page) {
    page.put(Style::Heading, format!("[{}]", group.id)).plain(format!(" {} like ", group.edits.len()));
    if let Some(shape) = group.shape.as_ref().filter(|_| group.names_owner) {
        return page.line(Style::Plain, shape);
    }
    let (view, site) = outcome.as_read(view, group.edits[0].site);
    page.put(Style::Path, view.place(site))
        .plain(": ")
        .line(Style::Plain, line_within(view, site, SAMPLE_WIDTH));
}

/// `, likely: callers pass Cart`, with a count if that holds for only some of its places.
fn estimate(view: &View<'_>, group: &Group) -> String {
    let best = group.estimate();
    let Some(reason) = estimates::reason(&view.resolver(), best) else { return String::new() };
    let alike = group.estimates().filter(|it| it.order() == best.order()).count();
    let count = if alike < group.edits.len() { format!("{alike} ") } else { String::new() };
    format!(", {count}{}: {reason}", if best.is_likely() { "likely" } else { "unlikely" })
}

fn is_in_test(view: &View<'_>, group: &Group) -> bool {
    group.doubt == Doubt::Text && Category::of_path(view, group.edits[0].site.file) == Category::Test
}

/// How much of a group is given.
#[derive(Clone, Copy)]
struct Extent {
    /// With their source.
    lines: usize,
    /// With the numbers of their other lines.
    files: usize,
}

fn put_group(view: &View<'_>, outcome: &Outcome<'_>, group: &Group, extent: Extent, page: &mut Page) {
    let line = |site: Site| view.source(site.file).line(site.offset);
    let mut sites = Vec::from_iter(group.edits.iter().map(|it| it.site));
    sites.dedup_by_key(|it| (it.file, line(*it)));
    let word = view.source(sites[0].file).shown(sites[0].offset as usize..group.edits[0].span.end as usize);
    let shape = group.shape.as_ref().map_or(String::new(), |it| format!(" {it}"));
    page.put(Style::Heading, format!("[{}]{shape}", group.id));
    page.plain(format!(" ({} {}{}) ", group.edits.len(), label(group.doubt), estimate(view, group)));
    let (shown, rest) = sites.split_at(extent.lines.min(sites.len()));
    for in_file in shown.chunk_by(|left, right| left.file == right.file) {
        page.line(Style::Path, outcome.path(view, in_file[0]));
        for &site in in_file {
            let (view, site) = outcome.as_read(view, site);
            let (place, source) = (view.place(site), line_at(view, site));
            // The column tells which of its line's words is meant, if not all are.
            let own = group
                .edits
                .iter()
                .filter(|it| it.site.file == in_file[0].file && line(it.site) == place.line);
            let is_clear = source
                .split(|it: char| !it.is_alphanumeric() && (it != '_' || !word.contains('_')))
                .filter(|it| *it == word)
                .count()
                <= own.count();
            let number =
                if is_clear { place.line.to_string() } else { format!("{}:{}", place.line, place.column) };
            page.plain("  ").put(Style::Number, number);
            if let Some(around) = view
                .enclosing(site)
                .filter(|&it| !view.is_named_as_its_file(it) && source.len() <= word.len() + SHORT_LINE)
            {
                page.plain(" ").put(Style::Name, view.name(around));
            }
            page.plain(": ").line(Style::Plain, source);
        }
    }
    let files = rest.chunk_by(|left, right| left.file == right.file).map(|in_file| {
        let is_shown = shown.last().is_some_and(|it| it.file == in_file[0].file);
        let lines = some_of(in_file.iter().map(|&it| line(it).to_string()), MOST_LINES).replace(", ", ",");
        if is_shown { lines } else { format!("{}:{lines}", outcome.path(view, in_file[0])) }
    });
    let files = Vec::from_iter(files);
    if !files.is_empty() {
        page.line(Style::Note, format!("  also {}", some_of(files.into_iter(), extent.files)));
    }
}
