//! Lists of places, grouped by file, at several levels of detail.

use std::collections::HashMap;

use crowfly_analysis::Site;
use crowfly_analysis::usages::Use;
use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use crate::excerpt::line_at;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style, counted, some_of, tally};

/// How much is said of each place, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// A line each, with the enclosing symbol and the source.
    Lines,
    /// The source alone. Lines of a file that read the same share it.
    Terse,
    /// A line for each enclosing symbol, with the line numbers in it.
    Names,
    /// The line numbers in each file.
    Numbers,
    /// How many in each file.
    Counts,
}

/// One place in a list.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) site: Site,
    pub(crate) role: Option<Role>,
    /// What it leads to, where that is to be named after the enclosing symbol.
    pub(crate) target: Option<Symbol>,
}

impl From<&Use> for Entry {
    fn from(it: &Use) -> Self {
        Self { site: it.site, role: Some(it.role), target: None }
    }
}

impl Detail {
    /// No list of these entries takes fewer tokens.
    pub(crate) fn least_tokens(self, entries: &[Entry]) -> usize {
        match self {
            Self::Lines => entries.len() * 2,
            Self::Terse | Self::Names | Self::Numbers => entries.len() / 2,
            Self::Counts => 0,
        }
    }
}

/// `2 writes, 1 read`.
pub(crate) fn roles(entries: &[Entry]) -> String {
    let counts = tally(entries.iter().filter_map(|entry| entry.role));
    let noun = |role: Role| match role {
        Role::Type => "type use",
        Role::Inherit => "subtype",
        _ => role.label(),
    };
    counts.iter().map(|&(role, count)| counted(count, noun(role))).collect::<Vec<_>>().join(", ")
}

/// The commonest receivers: `order 12, self.item 3`.
pub(crate) fn receivers(inquiry: &Inquiry<'_>, entries: &[Entry]) -> String {
    let texts = entries.iter().map(|entry| inquiry.view.receiver_at(entry.site));
    let counts = tally(texts.filter(|text| !text.is_empty()));
    some_of(counts.iter().map(|(text, count)| format!("{text} {count}")), 6)
}

/// Lists entries, which come file by file. Roles are named unless all have the role `usual`.
pub(crate) fn put(
    inquiry: &Inquiry<'_>,
    entries: &[Entry],
    detail: Detail,
    usual: Option<Role>,
    page: &mut Page,
) {
    let view = inquiry.view;
    for in_file in entries.chunk_by(|left, right| left.site.file == right.site.file) {
        let file = in_file[0].site.file;
        let line_of = |entry: &Entry| view.source(file).line(entry.site.offset);
        let lines =
            in_file.chunk_by(|left, right| line_of(left) == line_of(right) && left.target == right.target);
        match detail {
            Detail::Counts => {
                page.put(Style::Path, view.path(file)).line(Style::Plain, format!(" ({})", in_file.len()))
            }
            Detail::Numbers => {
                let mut numbers: Vec<String> = lines.map(|line| line_of(&line[0]).to_string()).collect();
                numbers.dedup();
                page.put(Style::Path, view.path(file)).plain(":").line(Style::Number, numbers.join(","));
            }
            Detail::Names => {
                page.line(Style::Path, view.path(file));
                let named: Vec<_> = lines
                    .map(|line| (line_of(&line[0]), view.enclosing(line[0].site), line[0].target))
                    .collect();
                for run in named.chunk_by(|left, right| (left.1, left.2) == (right.1, right.2)) {
                    let numbers: Vec<String> = run.iter().map(|(line, ..)| line.to_string()).collect();
                    page.plain("  ").put(Style::Number, numbers.join(","));
                    put_names(inquiry, run[0].1, run[0].2, page);
                    page.end_line();
                }
            }
            Detail::Terse => {
                page.line(Style::Path, view.path(file));
                let (mut texts, mut numbers) = (Vec::new(), HashMap::<_, Vec<String>>::new());
                for line in lines {
                    let text = format!("{}: {}", unusual_roles(line, usual), line_at(view, line[0].site));
                    texts.extend((!numbers.contains_key(&text)).then(|| text.clone()));
                    numbers.entry(text).or_default().push(line_of(&line[0]).to_string());
                }
                for text in texts {
                    page.plain("  ").put(Style::Number, numbers[&text].join(",")).line(Style::Plain, text);
                }
            }
            Detail::Lines => {
                page.line(Style::Path, view.path(file));
                for line in lines {
                    page.plain("  ").put(Style::Number, line_of(&line[0]));
                    put_line(inquiry, line, usual, page);
                }
            }
        }
    }
}

/// The entries of one line of source, after its number.
fn put_line(inquiry: &Inquiry<'_>, entries: &[Entry], usual: Option<Role>, page: &mut Page) {
    let Entry { site, target, .. } = entries[0];
    page.plain(unusual_roles(entries, usual));
    put_names(inquiry, inquiry.view.enclosing(site), target, page);
    page.plain(": ").line(Style::Plain, line_at(inquiry.view, site));
}

/// ` read+write`, or nothing if all have the role `usual`.
fn unusual_roles(entries: &[Entry], usual: Option<Role>) -> String {
    if entries.iter().all(|entry| entry.role == usual) {
        return String::new();
    }
    let roles = tally(entries.iter().filter_map(|entry| entry.role));
    let labels: Vec<&str> = roles.iter().map(|(role, _)| role.label()).collect();
    format!(" {}", labels.join("+"))
}

fn put_names(inquiry: &Inquiry<'_>, enclosing: Option<Symbol>, target: Option<Symbol>, page: &mut Page) {
    if let Some(enclosing) = enclosing.filter(|&it| !inquiry.view.is_named_as_its_file(it)) {
        page.plain(" ").put(Style::Name, inquiry.name(enclosing));
    }
    if let Some(symbol) = target {
        page.plain(" -> ").put(Style::Name, inquiry.name(symbol));
    }
}
