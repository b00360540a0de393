//! The occurrences of a name that an answer counts rather than lists.

use std::cmp::Reverse;

use crowfly_analysis::usages::{self, MentionKind, Other, Owner, Usages};
use crowfly_resolve::Symbol;

use super::is_listed;
use crate::Shown;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style, counted, some_of, tally};

/// Accounts for the occurrences that no list shows, so that the reader can see that nothing is missing.
pub(super) fn accounting(
    inquiry: &Inquiry<'_>,
    usage: &Usages,
    subjects: &[Symbol],
    shown: Option<Shown>,
) -> Page {
    let (view, mut page) = (inquiry.view, Page::default());
    if shown.is_some() {
        return page;
    }
    if !usage.others.is_empty() {
        let owners = other_owners(inquiry, &usage.others, subjects);
        let listed = some_of(owners.iter().map(|(owner, count)| format!("{owner} {count}")), 4);
        let this = if subjects.len() > 1 { "None of these" } else { "Not this symbol" };
        page.line(Style::Note, format!("{this}: {} ({listed}).", counted(usage.others.len(), "hit")));
    }
    let unlisted = |wanted| {
        let of_kind =
            usage.mentions.iter().filter(move |it| it.kind == wanted && !is_listed(inquiry, it.kind, shown));
        of_kind.map(|it| it.site).collect::<Vec<_>>()
    };
    let mut counts = Vec::new();
    for (kind, place) in [
        (MentionKind::Prose, "docs"),
        (MentionKind::Migration, "old migrations"),
        (MentionKind::Comment, "comments"),
    ] {
        let count = unlisted(kind).len();
        counts.extend((count > 0).then(|| format!("{count} in {place}")));
    }
    let longer = unlisted(MentionKind::LongerName);
    if !longer.is_empty() {
        let examples: Vec<&str> =
            usages::commonest_names(view, &longer).filter(|name| name.len() <= 24).take(2).collect();
        let examples =
            if examples.is_empty() { String::new() } else { format!(" ({})", examples.join(", ")) };
        counts.push(format!("{} inside longer names{examples}", longer.len()));
    }
    if !counts.is_empty() {
        page.line(Style::Note, format!("Not shown: {}: role=\"mention\".", counts.join(", ")));
    }
    // Code that could not be parsed yields mentions where it should yield references.
    let texts = usage.mentions.iter().filter(|it| it.kind == MentionKind::Text).map(|it| it.site.file);
    let mut broken = tally(texts);
    broken
        .retain(|&(file, _)| view.snapshot.language(file).is_some() && view.snapshot.trouble(file).is_some());
    if !broken.is_empty() {
        let listed = some_of(broken.iter().map(|&(file, _)| view.path(file).to_owned()), 3);
        page.line(Style::Note, format!("Not fully parsed, so a mention there may be a use: {listed}."));
    }
    page
}

/// What the other occurrences belong to, commonest first.
pub(crate) fn other_owners(
    inquiry: &Inquiry<'_>,
    others: &[Other],
    subjects: &[Symbol],
) -> Vec<(String, usize)> {
    let mut owners = std::collections::BTreeMap::new();
    for (other, count) in tally(others.iter().map(|it| it.owner)) {
        *owners.entry(other_name(inquiry, other, subjects)).or_insert(0) += count;
    }
    let mut owners: Vec<(String, usize)> = owners.into_iter().collect();
    owners.sort_by_key(|&(_, count)| Reverse(count));
    owners
}

pub(super) fn other_name(inquiry: &Inquiry<'_>, other: Owner, subjects: &[Symbol]) -> String {
    match other {
        Owner::Symbol(symbol) => {
            let symbol = inquiry.analysis.canonical(symbol);
            let name = inquiry.name(symbol);
            // The name alone may not tell it from the symbol asked about.
            match subjects.iter().find(|&&subject| inquiry.name(subject) == name) {
                Some(namesake) if namesake.file == symbol.file => "overloads".to_owned(),
                None if name != inquiry.view.name(symbol) => name,
                _ => format!("{}:{name}", inquiry.view.path(symbol.file)),
            }
        }
        Owner::Local => "locals".to_owned(),
        Owner::External => "libraries".to_owned(),
        Owner::Module => "modules".to_owned(),
        Owner::Unresolved => "others".to_owned(),
    }
}
