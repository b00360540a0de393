//! Possible uses by what they hang on, so that a reader can decide many at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crowfly_analysis::usages::{self, Context, Rank, Ranking};

use crate::excerpt::line_at;
use crate::inquiry::Inquiry;
use crate::listing::{self, Detail, Entry};
use crate::page::{Page, Style, counted, some_of, tally};

/// The groups that get a sample when there is no room for all places.
const MOST_SAMPLES: usize = 8;

/// The uses on one receiver, or among the keywords of one callee.
pub(super) struct Group {
    label: String,
    /// The likeliest of them.
    sample: Entry,
    /// The others, by place.
    rest: Vec<Entry>,
    /// That of the middle one.
    rank: Rank,
}

/// The groups of some uses, likeliest first.
pub(super) fn groups(inquiry: &Inquiry<'_>, entries: &[Entry], ranking: &mut Ranking<'_>) -> Vec<Group> {
    let mut by_context: BTreeMap<Context<'_>, Vec<Entry>> = BTreeMap::new();
    for &entry in entries {
        by_context.entry(usages::context_at(inquiry.view, entry.site)).or_default().push(entry);
    }
    let groups = by_context.into_iter().map(|(context, mut rest)| {
        rest.sort_by_cached_key(|it| (ranking.rank(it.site), it.site));
        let (rank, sample) = (ranking.rank(rest[rest.len() / 2].site), rest.remove(0));
        rest.sort_by_key(|it| it.site);
        let label = match context {
            Context::Receiver(receiver) => format!("on {receiver}"),
            Context::Callee(callee) => format!("in {callee}(…)"),
            Context::Other => "elsewhere".to_owned(),
        };
        Group { label, sample, rest, rank }
    });
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|it| (it.rank.likelihood, Reverse(it.rest.len())));
    groups
}

/// Each group with its sample and its other places.
pub(super) fn put_groups(inquiry: &Inquiry<'_>, groups: &[Group], page: &mut Page) {
    for group in groups {
        group.put_sample(inquiry, "", page);
        listing::put(inquiry, &group.rest, Detail::Numbers, None, page);
    }
}

/// The likeliest groups with their samples, and the names of the others.
pub(super) fn put_samples(inquiry: &Inquiry<'_>, groups: &[Group], page: &mut Page) {
    let (shown, others) = groups.split_at(groups.len().min(MOST_SAMPLES));
    for group in shown {
        let files = tally(group.rest.iter().chain([&group.sample]).map(|it| it.site.file)).len();
        let spread = if files > 1 { format!(" in {}", counted(files, "file")) } else { String::new() };
        group.put_sample(inquiry, &spread, page);
    }
    if !others.is_empty() {
        let others = others.iter().map(|it| format!("{} {}", it.rest.len() + 1, it.label));
        page.line(Style::Note, format!("Also {}.", some_of(others, MOST_SAMPLES)));
    }
}

impl Group {
    fn put_sample(&self, inquiry: &Inquiry<'_>, spread: &str, page: &mut Page) {
        let like = if self.rest.is_empty() { "at" } else { "as at" };
        page.put(Style::Name, format!("{} {}", self.rest.len() + 1, self.label))
            .plain(format!("{spread}, {like} "));
        page.put(Style::Path, inquiry.view.place(self.sample.site)).plain(": ");
        page.line(Style::Plain, line_at(inquiry.view, self.sample.site));
    }
}
